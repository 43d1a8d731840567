//! The ciphers as they are defined, in safe Rust for any processor.
//!
//! A state is a word for each element, with the element's first byte lowest.

use crate::keys::RoundKeys;
use crate::layers::{Outer, sequence};
use crate::{Direction, Layer, Params, sbox};

#[inline]
pub(crate) fn read_word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

#[inline]
pub(crate) fn write_words(words: &[u32], width: usize, bytes: &mut [u8]) {
    for (element, word) in bytes.chunks_exact_mut(width).zip(words) {
        element.iter_mut().zip(word.to_le_bytes()).for_each(|(target, byte)| *target = byte);
    }
}

/// Runs one block, and shows `watch` the state after every inner round and layer.
pub(crate) fn run_block(
    params: &Params,
    keys: &RoundKeys,
    direction: Direction,
    block: &mut [u8],
    mut watch: impl FnMut(u32, Layer, &[u32]),
) {
    let algorithm = params.algorithm();
    let width = algorithm.element_bytes();
    let mut words = [0; 16];
    let state = &mut words[..algorithm.elements()];
    state.iter_mut().zip(block.chunks_exact(width)).for_each(|(word, b)| *word = read_word(b));
    for (round, layer) in sequence(params, direction) {
        let done = match layer {
            Outer::Nonlinear => {
                let keys = keys.of_sbox(params.sbox_of_round(round));
                let inner = |n, state: &[u32]| watch(round, Layer::InnerRound(n), state);
                sbox::substitute(algorithm, direction, keys, state, inner);
                Layer::Nonlinear
            }
            Outer::Linear => {
                linear(params, direction, state);
                Layer::Linear
            }
            Outer::Affine => {
                affine(params, round, state);
                Layer::Affine
            }
        };
        watch(round, done, state);
    }
    write_words(state, width, block);
}

/// Multiplies the bits that lie in the field: whole elements, or Yoroi's low nibbles.
pub(crate) fn linear(params: &Params, direction: Direction, state: &mut [u32]) {
    let (algorithm, order) = (params.algorithm(), params.element_order());
    let (width, mask) = (algorithm.element_bytes(), algorithm.field().mask());
    let mut mixed = [0; 16];
    for (part, &word) in mixed.iter_mut().zip(&*state) {
        *part = order.convert(word, width) & mask;
    }
    let product = params.matrix_for(direction).apply(&mut mixed[..state.len()]);
    product.expect("the matrix has a row for each element");
    for (word, part) in state.iter_mut().zip(mixed) {
        *word = order.convert(order.convert(*word, width) & !mask | part, width);
    }
}

pub(crate) fn affine(params: &Params, round: u32, state: &mut [u32]) {
    let width = params.algorithm().element_bytes();
    for (index, word) in state.iter_mut().enumerate() {
        *word ^= params.element_order().convert(params.constant(round, index), width);
    }
}
