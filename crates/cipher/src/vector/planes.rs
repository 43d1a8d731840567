//! Blocks in batches of 16 *planes*: plane `p` is a register that holds byte `p` of every block.
//! Keys, constants and matrix entries are then the same in all positions of a register.

use std::marker::PhantomData;

use super::register::{Kernel, Register};
use crate::layers::{Job, Outer};
use crate::{ElementOrder, Params};

pub(super) type Planes<R> = [R; 16];

/// The blocks in a batch of the widest register.
const MAX_BATCH: usize = 64;

/// A way to compute a job's S-box and matrix product, on elements of `W` bytes.
pub(super) trait Method<'a, R> {
    fn new<const W: usize>(job: &'a Job<'a>, zero: R) -> Self;
    /// Only the first `blocks` blocks of the batch need to come out right.
    fn nonlinear<const W: usize>(&self, round: u32, planes: &mut Planes<R>, blocks: usize);
    /// Each element has its low byte first.
    fn linear<const W: usize>(&self, planes: &mut Planes<R>);
}

/// A job on elements of `W` bytes, done by method `M`.
pub(super) struct Batches<'a, M, const W: usize> {
    job: &'a Job<'a>,
    blocks: &'a mut [u8],
    method: PhantomData<M>,
}

impl<'a, M, const W: usize> Batches<'a, M, W> {
    pub(super) fn new(job: &'a Job<'a>, blocks: &'a mut [u8]) -> Self {
        Self { job, blocks, method: PhantomData }
    }
}

impl<'a, R: Register, M: Method<'a, R>, const W: usize> Kernel<R> for Batches<'a, M, W> {
    #[inline(always)]
    fn run(self, zero: R) {
        let block_bytes = 16 / W * W;
        let method = M::new::<W>(self.job, zero);
        // Short batches and 15-byte blocks are spread out to the full size.
        let mut padded = [[0; 16]; MAX_BATCH];
        for batch in self.blocks.chunks_mut(R::BYTES * block_bytes) {
            for (slot, block) in padded.iter_mut().zip(batch.chunks_exact(block_bytes)) {
                slot[..block_bytes].copy_from_slice(block);
            }
            let mut planes = [zero; 16];
            for (i, plane) in planes.iter_mut().enumerate() {
                *plane = zero.load(&padded.as_flattened()[i * R::BYTES..]);
            }
            planes = interleave(planes, 4);
            layers::<R, W>(self.job, &method, &mut planes, batch.len() / block_bytes);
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
fn layers<'a, R: Register, const W: usize>(
    job: &Job<'_>,
    method: &impl Method<'a, R>,
    planes: &mut Planes<R>,
    blocks: usize,
) {
    let params = job.params;
    for (round, layer) in job.layers() {
        match layer {
            Outer::Nonlinear => method.nonlinear::<W>(round, planes, blocks),
            Outer::Linear => {
                low_byte_first::<R, W>(params, planes);
                method.linear::<W>(planes);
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
pub(super) fn elements<R, const W: usize>(planes: &mut Planes<R>) -> &mut [[R; W]] {
    planes.as_chunks_mut().0
}

/// Adds byte `i` of `word` to plane `i`.
#[inline(always)]
pub(super) fn add_word<R: Register, const W: usize>(element: &mut [R; W], word: u32) {
    let word = element[0].splat_word(word);
    for (i, plane) in element.iter_mut().enumerate() {
        *plane = plane.xor(word.pick(word.splat(i as u8)));
    }
}

/// Reverses the bytes of big-endian elements. A second call restores them.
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
pub(super) fn interleave<R: Register, const N: usize>(
    mut registers: [R; N],
    passes: usize,
) -> [R; N] {
    for _ in 0..passes {
        let before = registers;
        for i in 0..N / 2 {
            (registers[2 * i], registers[2 * i + 1]) = before[i].zip(before[i + N / 2]);
        }
    }
    registers
}
