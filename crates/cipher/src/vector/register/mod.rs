//! The instructions that the ciphers need, behind a safe interface. The crate's only `unsafe`
//! code is in its implementations.

#[cfg(target_arch = "x86_64")]
pub(super) mod aes_ni;
#[cfg(target_arch = "x86_64")]
pub(super) mod avx2_vaes;
#[cfg(target_arch = "x86_64")]
pub(super) mod avx512_gfni;
mod interface;
#[cfg(target_arch = "aarch64")]
pub(super) mod neon;

pub(super) use interface::{Kernel, Register};
