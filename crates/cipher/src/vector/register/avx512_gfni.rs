//! Registers of 64 bytes, with AVX-512, VAES and GFNI.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::interface::{Kernel, Register};

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,vaes,gfni")]
fn run_enabled(kernel: impl Kernel<Zmm>) {
    kernel.run(Zmm(_mm512_setzero_si512()));
}

/// The first value is made in [`run_enabled`] and all others from it, so a value proves that the
/// processor has the features.
#[derive(Clone, Copy)]
pub(in crate::vector) struct Zmm(__m512i);

impl Zmm {
    /// Multiplies each byte by a matrix of 8 by 8 bits, whose top byte gives the lowest bit.
    #[inline(always)]
    pub(in crate::vector) fn map(self, matrix: u64) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe {
            _mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(matrix as i64))
        })
    }

    /// Inverts each byte in the field of AES, then does as [`map`](Self::map).
    #[inline(always)]
    pub(in crate::vector) fn invert_and_map(self, matrix: u64) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe {
            _mm512_gf2p8affineinv_epi64_epi8::<0>(self.0, _mm512_set1_epi64(matrix as i64))
        })
    }

    /// Replaces each byte by its entry in a table of 256.
    #[inline(always)]
    pub(in crate::vector) fn look_up(self, table: &[Self; 4]) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe {
            let low = _mm512_permutex2var_epi8(table[0].0, self.0, table[1].0);
            let high = _mm512_permutex2var_epi8(table[2].0, self.0, table[3].0);
            _mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), low, high)
        })
    }

    /// The lowest 32 bits.
    #[inline(always)]
    pub(in crate::vector) fn first_word(self) -> u32 {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_cvtsi512_si32(self.0) as u32 }
    }
}

impl Register for Zmm {
    const BYTES: usize = 64;

    fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("aes")
            && is_x86_feature_detected!("vaes")
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("gfni")
    }

    fn run(kernel: impl Kernel<Self>) {
        assert!(Self::is_available());
        // SAFETY: the processor has the features, as just checked.
        unsafe { run_enabled(kernel) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves the features; the slice is long enough, and may be unaligned.
        Self(unsafe { _mm512_loadu_si512(bytes[..Self::BYTES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves the features; the slice is long enough, and may be unaligned.
        unsafe { _mm512_storeu_si512(bytes[..Self::BYTES].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self {
        // SAFETY: `self` proves the features; 16 bytes are read, with no need of alignment.
        Self(unsafe { _mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast())) })
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_sub_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub_saturating(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_subs_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn top_bits(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_movm_epi8(_mm512_movepi8_mask(self.0)) })
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_sll_epi16(self.0, _mm_cvtsi32_si128(bits)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_srl_epi16(self.0, _mm_cvtsi32_si128(bits)) })
    }

    #[inline(always)]
    fn pick(self, indices: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            (
                Self(_mm512_unpacklo_epi8(self.0, other.0)),
                Self(_mm512_unpackhi_epi8(self.0, other.0)),
            )
        }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn top_bits_of_words(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_srai_epi32::<31>(self.0) })
    }

    #[inline(always)]
    fn zip_words(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            (
                Self(_mm512_unpacklo_epi32(self.0, other.0)),
                Self(_mm512_unpackhi_epi32(self.0, other.0)),
            )
        }
    }

    #[inline(always)]
    fn aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_aesenc_epi128(self.0, key.0) })
    }

    #[inline(always)]
    fn aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_aesenclast_epi128(self.0, key.0) })
    }

    #[inline(always)]
    fn inverse_aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_aesdec_epi128(self.0, key.0) })
    }

    #[inline(always)]
    fn inverse_aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm512_aesdeclast_epi128(self.0, key.0) })
    }
}
