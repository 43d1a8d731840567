//! The kinds of code that run a cipher: portable, or for one processor's vectors.

/// The code that runs a [`Cipher`](crate::Cipher). All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// x86-64 with AVX2 and VAES.
    Avx2Vaes,
    /// x86-64 with SSSE3 and AES-NI.
    AesNi,
    /// Safe Rust for any processor. It looks up tables at secret addresses.
    Portable,
    /// x86-64 with AVX-512 (F, BW and VBMI), VAES and GFNI.
    Avx512Gfni,
    /// 64-bit ARM with NEON and the AES instructions.
    Neon,
}

impl Backend {
    /// Every back end, the fastest first.
    pub const ALL: &[Self] =
        &[Self::Avx512Gfni, Self::Avx2Vaes, Self::AesNi, Self::Neon, Self::Portable];

    /// The environment variable that forces a back end by its [name](Self::name).
    pub const VARIABLE: &str = "WBSIM_CIPHER_BACKEND";

    /// The name in the environment and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512Gfni => "avx512-gfni",
            Self::Neon => "neon",
            Self::Avx2Vaes => "avx2-vaes",
            Self::AesNi => "aes-ni",
            Self::Portable => "portable",
        }
    }
}
