//! Registers of 16 bytes, with SSSE3 and AES-NI.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::interface::{Kernel, Register};

#[target_feature(enable = "ssse3,aes")]
fn run_enabled(kernel: impl Kernel<Xmm>) {
    kernel.run(Xmm(_mm_setzero_si128()));
}

/// The first value is made in [`run_enabled`] and all others from it, so a value proves that the
/// processor has the features.
#[derive(Clone, Copy)]
pub(in crate::vector) struct Xmm(__m128i);

impl Register for Xmm {
    const BYTES: usize = 16;

    fn is_available() -> bool {
        is_x86_feature_detected!("ssse3") && is_x86_feature_detected!("aes")
    }

    fn run(kernel: impl Kernel<Self>) {
        assert!(Self::is_available());
        // SAFETY: the processor has the features, as just checked.
        unsafe { run_enabled(kernel) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves the features; the slice is long enough, and may be unaligned.
        Self(unsafe { _mm_loadu_si128(bytes[..Self::BYTES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves the features; the slice is long enough, and may be unaligned.
        unsafe { _mm_storeu_si128(bytes[..Self::BYTES].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self {
        // SAFETY: `self` proves the features; 16 bytes are read, with no need of alignment.
        Self(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_xor_si128(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_and_si128(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_sub_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub_saturating(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_subs_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn top_bits(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_cmpgt_epi8(_mm_setzero_si128(), self.0) })
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_sll_epi16(self.0, _mm_cvtsi32_si128(bits)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_srl_epi16(self.0, _mm_cvtsi32_si128(bits)) })
    }

    #[inline(always)]
    fn pick(self, indices: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            (Self(_mm_unpacklo_epi8(self.0, other.0)), Self(_mm_unpackhi_epi8(self.0, other.0)))
        }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn top_bits_of_words(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_srai_epi32::<31>(self.0) })
    }

    #[inline(always)]
    fn zip_words(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            (Self(_mm_unpacklo_epi32(self.0, other.0)), Self(_mm_unpackhi_epi32(self.0, other.0)))
        }
    }

    #[inline(always)]
    fn aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_aesenc_si128(self.0, key.0) })
    }

    #[inline(always)]
    fn aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_aesenclast_si128(self.0, key.0) })
    }

    #[inline(always)]
    fn inverse_aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_aesdec_si128(self.0, key.0) })
    }

    #[inline(always)]
    fn inverse_aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { _mm_aesdeclast_si128(self.0, key.0) })
    }
}
