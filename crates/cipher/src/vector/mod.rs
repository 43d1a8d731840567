//! The x86-64 back ends: one body of code over registers of 16 or 32 bytes.
//!
//! A batch is turned into 16 *planes*: plane `p` is a register that holds byte `p` of every
//! block. Keys, constants and matrix entries are then the same in all positions of a register.
//! The 32-bit ciphers do the same with [`words`] in place of bytes.
//! Branches and addresses depend on the parameters and the length alone.
//!
//! Everything below [`run`] must be inlined into the function that enables the instructions.
//! That is why it is all `#[inline(always)]`, and has loops where closures would be usual.

mod linear;
mod nonlinear;
mod register;
mod words;

pub(crate) use linear::Shuffles;
use nonlinear::Nonlinear;
pub(crate) use register::is_available;
use register::{Kernel, Register};

use crate::layers::{Job, Outer};
use crate::{Backend, ElementOrder, Params};

type Planes<R> = [R; 16];

/// The blocks in a batch of the widest register.
const MAX_BATCH: usize = 32;

/// Runs `job` on whole blocks.
pub(crate) fn run(backend: Backend, job: &Job<'_>, blocks: &mut [u8]) {
    match job.params.algorithm().element_bytes() {
        1 => register::dispatch(backend, Batches::<1> { job, blocks }),
        2 => register::dispatch(backend, Batches::<2> { job, blocks }),
        3 => register::dispatch(backend, Batches::<3> { job, blocks }),
        _ => register::dispatch(backend, words::Words { job, blocks }),
    }
}

/// A job on elements of 1 to 3 bytes.
struct Batches<'a, const W: usize> {
    job: &'a Job<'a>,
    blocks: &'a mut [u8],
}

impl<const W: usize> Kernel for Batches<'_, W> {
    #[inline(always)]
    fn run<R: Register>(self, zero: R) {
        let block_bytes = 16 / W * W;
        let sbox = Nonlinear::<R, W>::new(self.job, zero);
        for batch in self.blocks.chunks_mut(R::BYTES * block_bytes) {
            // Short batches and 15-byte blocks are spread out to the full size.
            let mut padded = [[0; 16]; MAX_BATCH];
            for (slot, block) in padded.iter_mut().zip(batch.chunks_exact(block_bytes)) {
                slot[..block_bytes].copy_from_slice(block);
            }
            let mut planes = [zero; 16];
            for (i, plane) in planes.iter_mut().enumerate() {
                *plane = zero.load(&padded.as_flattened()[i * R::BYTES..]);
            }
            planes = interleave(planes, 4);
            layers(self.job, &sbox, &mut planes, batch.len() / block_bytes);
            for (i, blocks) in interleave(planes, 4).into_iter().enumerate() {
                blocks.store(&mut padded.as_flattened_mut()[i * R::BYTES..]);
            }
            for (slot, block) in padded.iter().zip(batch.chunks_exact_mut(block_bytes)) {
                block.copy_from_slice(&slot[..block_bytes]);
            }
        }
    }
}

#[inline(always)]
fn layers<R: Register, const W: usize>(
    job: &Job<'_>,
    sbox: &Nonlinear<'_, R, W>,
    planes: &mut Planes<R>,
    blocks: usize,
) {
    let params = job.params;
    for (round, layer) in job.layers() {
        match layer {
            Outer::Nonlinear => sbox.apply(round, planes, blocks),
            Outer::Linear => {
                low_byte_first::<R, W>(params, planes);
                linear::apply::<R, W>(params, job.direction, planes);
                low_byte_first::<R, W>(params, planes);
            }
            Outer::Affine => {
                for (index, element) in elements::<R, W>(planes).iter_mut().enumerate() {
                    add_word(element, params.constant(W, round, index));
                }
            }
        }
    }
}

/// The planes, grouped by element.
#[inline(always)]
fn elements<R, const W: usize>(planes: &mut Planes<R>) -> &mut [[R; W]] {
    planes.as_chunks_mut().0
}

/// Adds byte `i` of `word` to plane `i`.
#[inline(always)]
fn add_word<R: Register, const W: usize>(element: &mut [R; W], word: u32) {
    let word = element[0].splat_word(word);
    for (i, plane) in element.iter_mut().enumerate() {
        *plane = plane.xor(word.pick(word.splat(i as u8)));
    }
}

/// Its own inverse.
#[inline(always)]
fn low_byte_first<R: Register, const W: usize>(params: &Params, planes: &mut Planes<R>) {
    if params.element_order() == ElementOrder::Big {
        for element in elements::<R, W>(planes) {
            element.reverse();
        }
    }
}

/// Write a byte's address as its register's number, then its four bits of position. Each pass
/// turns that address left by one bit, so four passes over 16 registers transpose them.
#[inline(always)]
fn interleave<R: Register, const N: usize>(mut registers: [R; N], passes: usize) -> [R; N] {
    for _ in 0..passes {
        let before = registers;
        for i in 0..N / 2 {
            (registers[2 * i], registers[2 * i + 1]) = before[i].zip(before[i + N / 2]);
        }
    }
    registers
}
