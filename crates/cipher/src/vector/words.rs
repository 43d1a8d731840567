//! SPNbox-32 and Yoroi-32, whose elements are whole AES columns and need no planes.
//!
//! A *slice* is four registers. Register `i` holds element `i` of as many blocks as it has words.

use super::columns::{decrypt_columns, encrypt_columns};
use super::linear::Shuffles;
use super::register::{Kernel, Register};
use crate::layers::{Job, Outer};
use crate::{Algorithm, Direction, ElementOrder, Params};

type Slice<R> = [R; 4];

pub(super) struct Words<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) blocks: &'a mut [u8],
}

impl<R: Register> Kernel<R> for Words<'_> {
    #[inline(always)]
    fn run(self, zero: R) {
        // Twelve registers hide the latency of a round and leave room for its operands.
        for batch in self.blocks.chunks_mut(12 * R::BYTES) {
            if batch.len() <= 4 * R::BYTES {
                run_batch::<R, 4>(self.job, zero, batch);
            } else {
                run_batch::<R, 12>(self.job, zero, batch);
            }
        }
    }
}

#[inline(always)]
fn run_batch<R: Register, const N: usize>(job: &Job<'_>, zero: R, batch: &mut [u8]) {
    let mut padded = [[0; 64]; N];
    let padded = &mut padded.as_flattened_mut()[..N * R::BYTES];
    padded[..batch.len()].copy_from_slice(batch);
    let mut state = [zero; N];
    for (i, register) in state.iter_mut().enumerate() {
        *register = zero.load(&padded[i * R::BYTES..]);
    }
    transpose(&mut state);
    let Job { params, direction, .. } = *job;
    for (round, layer) in job.layers() {
        match (layer, direction) {
            (Outer::Nonlinear, Direction::Encrypt) => {
                state = encrypt_columns::<R, 4, N>(job.keys_of_round(round), state);
            }
            (Outer::Nonlinear, Direction::Decrypt) => {
                state = decrypt_columns(job.keys_of_round(round), state);
            }
            (Outer::Linear, _) => {
                low_byte_first(params, &mut state);
                linear(params, direction, &mut state);
                low_byte_first(params, &mut state);
            }
            (Outer::Affine, _) => {
                for (i, register) in state.iter_mut().enumerate() {
                    *register = register.xor(zero.splat_word(params.constant(4, round, i % 4)));
                }
            }
        }
    }
    transpose(&mut state);
    for (i, register) in state.into_iter().enumerate() {
        register.store(&mut padded[i * R::BYTES..]);
    }
    batch.copy_from_slice(&padded[..batch.len()]);
}

/// Turns blocks into slices, or back.
#[inline(always)]
fn transpose<R: Register>(state: &mut [R]) {
    for slice in state.as_chunks_mut().0 {
        let [a, b, c, d]: Slice<R> = *slice;
        let ((e, f), (g, h)) = (a.zip_words(c), b.zip_words(d));
        let ((a, b), (c, d)) = (e.zip_words(g), f.zip_words(h));
        *slice = [a, b, c, d];
    }
}

/// Reverses the bytes of big-endian elements. A second call restores them.
#[inline(always)]
fn low_byte_first<R: Register>(params: &Params, state: &mut [R]) {
    if params.element_order() == ElementOrder::Big {
        let reversed = state[0].table(&[3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12]);
        for register in state {
            *register = register.pick(reversed);
        }
    }
}

#[inline(always)]
fn linear<R: Register>(params: &Params, direction: Direction, state: &mut [R]) {
    if params.algorithm().is_yoroi() {
        let (shuffles, mask) = (Shuffles::of(params, direction), state[0].splat_word(0xf));
        for slice in state.as_chunks_mut::<4>().0 {
            shuffles.mix_low_nibbles(slice, mask);
        }
    } else {
        for slice in state.as_chunks_mut().0 {
            *slice = hadamard_1246(*slice);
        }
    }
}

/// SPNbox-32's matrix, which is its own inverse:
/// `Y[j] = X[j] + 2 * (X[j^1] + X[j^3]) + 4 * (X[j^2] + X[j^3])`.
#[inline(always)]
fn hadamard_1246<R: Register>([a, b, c, d]: Slice<R>) -> Slice<R> {
    let (odd, even) = (double(b.xor(d)), double(a.xor(c)));
    let (high, low) = (double(double(c.xor(d))), double(double(a.xor(b))));
    [a.xor(odd).xor(high), b.xor(even).xor(high), c.xor(odd).xor(low), d.xor(even).xor(low)]
}

#[inline(always)]
fn double<R: Register>(words: R) -> R {
    let reduction = words.splat_word(Algorithm::Spnbox32.field().modulus() as u32);
    words.add_words(words).xor(words.top_bits_of_words().and(reduction))
}
