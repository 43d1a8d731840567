//! The vector back ends: one body of code over registers of 16, 32 or 64 bytes.
//!
//! Blocks are turned into [`planes`] of bytes, or for the 32-bit ciphers into [`words`].
//! Branches and addresses depend on the parameters and the length alone.
//!
//! Everything below [`run`] must be inlined into the function that enables the instructions.
//! That is why it is all `#[inline(always)]`, and has loops where closures would be usual.

mod columns;
#[cfg(target_arch = "x86_64")]
mod gfni;
mod linear;
mod nonlinear;
mod planes;
mod register;
mod words;

use std::sync::OnceLock;

use self::nonlinear::Shuffling;
use self::planes::{Batches, Method};
use self::register::Register;
#[cfg(target_arch = "aarch64")]
use self::register::neon::Neon;
#[cfg(target_arch = "x86_64")]
use self::register::{aes_ni::Xmm, avx2_vaes::Ymm, avx512_gfni::Zmm};
use crate::layers::Job;
use crate::{Algorithm, Backend};

/// The forms of one matrix that these back ends make on first use.
#[derive(Default)]
pub(crate) struct MatrixForms {
    shuffles: OnceLock<linear::Shuffles>,
    #[cfg(target_arch = "x86_64")]
    bit_matrices: OnceLock<gfni::BitMatrices>,
}

pub(crate) fn is_available(backend: Backend) -> bool {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512Gfni => Zmm::is_available(),
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2Vaes => Ymm::is_available(),
        #[cfg(target_arch = "x86_64")]
        Backend::AesNi => Xmm::is_available(),
        #[cfg(target_arch = "aarch64")]
        Backend::Neon => Neon::is_available(),
        _ => false,
    }
}

/// Runs `job` on whole blocks.
pub(crate) fn run(backend: Backend, job: &Job<'_>, blocks: &mut [u8]) {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512Gfni if gfni::pays(job, blocks.len()) => {
            run_on::<Zmm, gfni::Gfni<'_>>(job, blocks)
        }
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512Gfni | Backend::Avx2Vaes => run_on::<Ymm, Shuffling<'_, _>>(job, blocks),
        #[cfg(target_arch = "x86_64")]
        Backend::AesNi => run_on::<Xmm, Shuffling<'_, _>>(job, blocks),
        #[cfg(target_arch = "aarch64")]
        Backend::Neon => run_on::<Neon, Shuffling<'_, _>>(job, blocks),
        _ => unreachable!("{} was checked to be available", backend.name()),
    }
}

fn run_on<'a, R: Register, M: Method<'a, R>>(job: &'a Job<'a>, blocks: &'a mut [u8]) {
    let algorithm = job.params.algorithm();
    match algorithm.element_bytes() {
        1 => R::run(Batches::<M, 1>::new(job, blocks)),
        2 => R::run(Batches::<M, 2>::new(job, blocks)),
        3 => R::run(Batches::<M, 3>::new(job, blocks)),
        // The code in `words` has SPNbox-32's published matrix and field built in.
        _ if algorithm == Algorithm::Spnbox32 && job.params.has_custom_matrix() => {
            R::run(Batches::<M, 4>::new(job, blocks))
        }
        _ => R::run(words::Words { job, blocks }),
    }
}
