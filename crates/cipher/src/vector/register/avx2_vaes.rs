//! Registers of 32 bytes, with AVX2 and VAES.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::interface::{Kernel, Register};

#[target_feature(enable = "avx2,aes,vaes")]
fn run_enabled(kernel: impl Kernel<Ymm>) {
    kernel.run(Ymm(_mm256_setzero_si256()));
}

/// The first value is made in [`run_enabled`] and all others from it, so a value proves that the
/// processor has the features.
#[derive(Clone, Copy)]
pub(in crate::vector) struct Ymm(__m256i);

impl Register for Ymm {
    const BYTES: usize = 32;

    fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("aes")
            && is_x86_feature_detected!("vaes")
    }

    fn run(kernel: impl Kernel<Self>) {
        assert!(Self::is_available());
        // SAFETY: the processor has the features, as just checked.
        unsafe { run_enabled(kernel) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves the features; the slice is long enough, and may be unaligned.
        Self(unsafe { _mm256_loadu_si256(bytes[..Self::BYTES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves the features; the slice is long enough, and may be unaligned.
        unsafe { _mm256_storeu_si256(bytes[..Self::BYTES].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self {
        // SAFETY: `self` proves the features; 16 bytes are read, with no need of alignment.
        Self(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) })
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_sub_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub_saturating(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_subs_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn top_bits(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_cmpgt_epi8(_mm256_setzero_si256(), self.0) })
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_sll_epi16(self.0, _mm_cvtsi32_si128(bits)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits)) })
    }

    #[inline(always)]
    fn pick(self, indices: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            (
                Self(_mm256_unpacklo_epi8(self.0, other.0)),
                Self(_mm256_unpackhi_epi8(self.0, other.0)),
            )
        }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn top_bits_of_words(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_srai_epi32::<31>(self.0) })
    }

    #[inline(always)]
    fn zip_words(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            (
                Self(_mm256_unpacklo_epi32(self.0, other.0)),
                Self(_mm256_unpackhi_epi32(self.0, other.0)),
            )
        }
    }

    #[inline(always)]
    fn aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_aesenc_epi128(self.0, key.0) })
    }

    #[inline(always)]
    fn aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_aesenclast_epi128(self.0, key.0) })
    }

    #[inline(always)]
    fn inverse_aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_aesdec_epi128(self.0, key.0) })
    }

    #[inline(always)]
    fn inverse_aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm256_aesdeclast_epi128(self.0, key.0) })
    }
}
