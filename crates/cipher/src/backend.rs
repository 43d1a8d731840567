//! The choice between portable and vector code.

use std::sync::OnceLock;

use crate::Error;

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

    /// Whether this processor can run it.
    pub fn is_available(self) -> bool {
        self == Self::Portable || crate::vector::is_available(self)
    }

    /// The back end that [`VARIABLE`](Self::VARIABLE) names or, if that is unset or empty, the
    /// fastest available.
    ///
    /// New ciphers use this one, as first read. They cannot report a bad value and take the
    /// fastest instead, so a program should call this at its start.
    pub fn from_environment() -> Result<Self, Error> {
        let value = std::env::var_os(Self::VARIABLE).unwrap_or_default();
        if value.is_empty() {
            return Ok(Self::fastest());
        }
        let named = Self::ALL.iter().find(|backend| value.eq_ignore_ascii_case(backend.name()));
        named.ok_or_else(|| Error::UnknownBackend(value.to_string_lossy().into()))?.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        if self.is_available() { Ok(self) } else { Err(Error::UnavailableBackend(self)) }
    }

    pub(crate) fn preferred() -> Self {
        static PREFERRED: OnceLock<Backend> = OnceLock::new();
        *PREFERRED.get_or_init(|| Self::from_environment().unwrap_or_else(|_| Self::fastest()))
    }

    fn fastest() -> Self {
        Self::ALL.iter().copied().find(|backend| backend.is_available()).unwrap_or(Self::Portable)
    }
}
