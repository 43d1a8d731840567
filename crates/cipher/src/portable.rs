//! The ciphers in safe Rust for any processor.

use std::convert::Infallible;
use std::sync::OnceLock;

use zeroize::Zeroizing;

use crate::layers::{Job, Outer};
use crate::mixing::LinearLayer;
use crate::state::{join, read_state, split, write_state};
use crate::{Algorithm, Direction, Layer, Params, sbox};

/// Blocks that go through the layers together, so that their look-ups in a table overlap.
const BATCH: usize = 64;

/// What this back end keeps of one key: SPNbox-8's whole S-box, by direction, made on first use.
///
/// One look-up then stands for all inner rounds. The table is as secret as the key, and is read at
/// secret addresses, as the AES S-box is in each round that it replaces.
#[derive(Clone, Default)]
pub(crate) struct Portable([OnceLock<Zeroizing<Vec<u8>>>; 2]);

impl Portable {
    /// Runs `job` on whole blocks.
    pub(crate) fn run(&self, job: &Job<'_>, blocks: &mut [u8]) {
        let algorithm = job.params.algorithm();
        if algorithm != Algorithm::Spnbox8 {
            let blocks = blocks.chunks_exact_mut(algorithm.block_bytes());
            return blocks.for_each(|block| run_block(job, block, |_, _, _| ()));
        }
        let table = self.0[job.direction as usize].get_or_init(|| tabulate(job));
        let table: &[u8; 256] = table.first_chunk().expect("the table has every value");
        let look_up = |_, states: &mut [u128]| {
            for state in states {
                let mut bytes = state.to_le_bytes();
                bytes.iter_mut().for_each(|byte| *byte = table[usize::from(*byte)]);
                *state = u128::from_le_bytes(bytes);
            }
            Ok::<(), Infallible>(())
        };
        let Ok(()) = run_by_table(job.params, job.direction, || job.layers(), blocks, look_up);
    }
}

fn tabulate(job: &Job<'_>) -> Zeroizing<Vec<u8>> {
    let values: [u32; 256] = std::array::from_fn(|value| value as u32);
    let keys = job.keys_of_round(1);
    let images = sbox::substitute(Algorithm::Spnbox8, job.direction, keys, values, |_, _| ());
    Zeroizing::new(images.iter().map(|&image| image as u8).collect())
}

/// Takes whole blocks through `layers`, a batch at a time. `look_up` is a round's nonlinear layer.
pub(crate) fn run_by_table<Layers: Iterator<Item = (u32, Outer)>, E>(
    params: &Params,
    direction: Direction,
    layers: impl Fn() -> Layers,
    blocks: &mut [u8],
    mut look_up: impl FnMut(u32, &mut [u128]) -> Result<(), E>,
) -> Result<(), E> {
    let (width, block_bytes) =
        (params.algorithm().element_bytes(), params.algorithm().block_bytes());
    for batch in blocks.chunks_mut(BATCH * block_bytes) {
        let mut states: Vec<u128> = batch.chunks(block_bytes).map(read_state).collect();
        for (round, layer) in layers() {
            match layer {
                Outer::Nonlinear => look_up(round, &mut states)?,
                Outer::Linear => {
                    let layer = LinearLayer::of(params, direction);
                    states.iter_mut().for_each(|state| *state = layer.apply(*state));
                }
                Outer::Affine => {
                    let constants = constants(params, width, round);
                    states.iter_mut().for_each(|state| *state ^= constants);
                }
            }
        }
        for (block, state) in batch.chunks_mut(block_bytes).zip(states) {
            write_state(state, block);
        }
    }
    Ok(())
}

/// Runs one block, and shows `watch` the state after every inner round and layer.
pub(crate) fn run_block(job: &Job<'_>, block: &mut [u8], watch: impl FnMut(u32, Layer, u128)) {
    let state = read_state(block);
    let state = match job.params.algorithm().element_bytes() {
        1 => run_state::<1, 16>(job, state, watch),
        2 => run_state::<2, 8>(job, state, watch),
        3 => run_state::<3, 5>(job, state, watch),
        _ => run_state::<4, 4>(job, state, watch),
    };
    write_state(state, block);
}

/// For `T` elements of `W` bytes.
fn run_state<const W: usize, const T: usize>(
    job: &Job<'_>,
    mut state: u128,
    mut watch: impl FnMut(u32, Layer, u128),
) -> u128 {
    let Job { params, direction, .. } = *job;
    for (round, layer) in job.layers() {
        let done = match layer {
            Outer::Nonlinear => {
                let mut words = [0; T];
                words.iter_mut().zip(split(state, W)).for_each(|(word, value)| *word = value);
                let keys = job.keys_of_round(round);
                let words =
                    sbox::substitute(params.algorithm(), direction, keys, words, |n, now| {
                        watch(round, Layer::InnerRound(n), join(now.into_iter(), W));
                    });
                state = join(words.into_iter(), W);
                Layer::Nonlinear
            }
            Outer::Linear => {
                state = LinearLayer::of(params, direction).apply(state);
                Layer::Linear
            }
            Outer::Affine => {
                state ^= constants(params, W, round);
                Layer::Affine
            }
        };
        watch(round, done, state);
    }
    state
}

/// What the affine layer of `round` adds to the state.
#[inline]
fn constants(params: &Params, width: usize, round: u32) -> u128 {
    join((0..16 / width).map(|index| params.constant(width, round, index)), width)
}

/// The linear layer as defined. It multiplies the bits that lie in the field: whole elements, or
/// Yoroi's low nibbles.
fn multiply(params: &Params, direction: Direction, state: u128) -> u128 {
    let (algorithm, order) = (params.algorithm(), params.element_order());
    let (width, mask) = (algorithm.element_bytes(), algorithm.field().mask());
    let elements: Vec<u32> = split(state, width).map(|word| order.convert(word, width)).collect();
    let mut mixed: Vec<u32> = elements.iter().map(|element| element & mask).collect();
    params.matrix_for(direction).apply(&mut mixed).expect("the matrix has a row for each element");
    let words =
        elements.iter().zip(mixed).map(|(old, new)| order.convert(old & !mask | new, width));
    join(words, width)
}

impl LinearLayer {
    #[inline]
    fn of(params: &Params, direction: Direction) -> &Self {
        let cache = &params.mixing().layers[direction as usize][params.element_order() as usize];
        let images = |place: usize| {
            std::array::from_fn(|value| multiply(params, direction, (value as u128) << (4 * place)))
        };
        cache.get_or_init(|| Self((0..32).map(images).collect()))
    }

    #[inline]
    fn apply(&self, state: u128) -> u128 {
        let bytes = state.to_le_bytes().into_iter().map(usize::from);
        let pairs = self.0.as_chunks().0.iter().zip(bytes);
        pairs.fold(0, |sum, ([low, high], byte)| sum ^ low[byte & 15] ^ high[byte >> 4])
    }
}
