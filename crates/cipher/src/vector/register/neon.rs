//! Registers of 16 bytes on 64-bit ARM, with NEON and its AES instructions.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::interface::{Kernel, Register};

#[target_feature(enable = "neon,aes")]
fn run_enabled(kernel: impl Kernel<Neon>) {
    kernel.run(Neon(vdupq_n_u8(0)));
}

/// The first value is made in [`run_enabled`] and all others from it, so a value proves that the
/// processor has the features.
#[derive(Clone, Copy)]
pub(in crate::vector) struct Neon(uint8x16_t);

// ARM's AES instructions add their key first and x86's add it last. So they are given a key of
// zero here, and the real one is added after them.
impl Register for Neon {
    const BYTES: usize = 16;

    fn is_available() -> bool {
        std::arch::is_aarch64_feature_detected!("neon")
            && std::arch::is_aarch64_feature_detected!("aes")
    }

    fn run(kernel: impl Kernel<Self>) {
        assert!(Self::is_available());
        // SAFETY: the processor has the features, as just checked.
        unsafe { run_enabled(kernel) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        // SAFETY: `self` proves the features; the slice is long enough.
        Self(unsafe { vld1q_u8(bytes[..Self::BYTES].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves the features; the slice is long enough.
        unsafe { vst1q_u8(bytes[..Self::BYTES].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self {
        self.load(bytes)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vdupq_n_u8(byte) })
    }

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vreinterpretq_u8_u32(vdupq_n_u32(word)) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { veorq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vandq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vaddq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vsubq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub_saturating(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe {
            vreinterpretq_u8_s8(vqsubq_s8(
                vreinterpretq_s8_u8(self.0),
                vreinterpretq_s8_u8(other.0),
            ))
        })
    }

    #[inline(always)]
    fn top_bits(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vcltzq_s8(vreinterpretq_s8_u8(self.0)) })
    }

    #[inline(always)]
    fn shift_left(self, bits: i32) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vshlq_u8(self.0, vdupq_n_s8(bits as i8)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: i32) -> Self {
        self.shift_left(-bits)
    }

    #[inline(always)]
    fn pick(self, indices: Self) -> Self {
        // The instruction gives zero for any index above 15, not only for the top bit.
        let indices = indices.and(self.splat(0x8f));
        // SAFETY: `self` proves the features.
        Self(unsafe { vqtbl1q_u8(self.0, indices.0) })
    }

    #[inline(always)]
    fn zip(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe { (Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))) }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe {
            vreinterpretq_u8_u32(vaddq_u32(
                vreinterpretq_u32_u8(self.0),
                vreinterpretq_u32_u8(other.0),
            ))
        })
    }

    #[inline(always)]
    fn top_bits_of_words(self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vreinterpretq_u8_u32(vcltzq_s32(vreinterpretq_s32_u8(self.0))) })
    }

    #[inline(always)]
    fn zip_words(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves the features.
        unsafe {
            let (a, b) = (vreinterpretq_u32_u8(self.0), vreinterpretq_u32_u8(other.0));
            (
                Self(vreinterpretq_u8_u32(vzip1q_u32(a, b))),
                Self(vreinterpretq_u8_u32(vzip2q_u32(a, b))),
            )
        }
    }

    #[inline(always)]
    fn aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vaesmcq_u8(vaeseq_u8(self.0, self.splat(0).0)) }).xor(key)
    }

    #[inline(always)]
    fn aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vaeseq_u8(self.0, self.splat(0).0) }).xor(key)
    }

    #[inline(always)]
    fn inverse_aes_round(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vaesimcq_u8(vaesdq_u8(self.0, self.splat(0).0)) }).xor(key)
    }

    #[inline(always)]
    fn inverse_aes_last(self, key: Self) -> Self {
        // SAFETY: `self` proves the features.
        Self(unsafe { vaesdq_u8(self.0, self.splat(0).0) }).xor(key)
    }
}
