//! Blocks and elements as numbers.
//!
//! A state is the block read as one little-endian number, and a word is an element read so.

#[inline]
pub(crate) fn read_word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

#[inline]
pub(crate) fn read_state(block: &[u8]) -> u128 {
    let mut bytes = [0; 16];
    bytes[..block.len()].copy_from_slice(block);
    u128::from_le_bytes(bytes)
}

#[inline]
pub(crate) fn write_state(state: u128, block: &mut [u8]) {
    block.copy_from_slice(&state.to_le_bytes()[..block.len()]);
}

#[inline]
pub(crate) fn split(state: u128, width: usize) -> impl Iterator<Item = u32> {
    let mask = u32::MAX >> (32 - 8 * width);
    (0..16 / width).map(move |index| (state >> (8 * width * index)) as u32 & mask)
}

#[inline]
pub(crate) fn join(words: impl DoubleEndedIterator<Item = u32>, width: usize) -> u128 {
    words.rfold(0, |state, word| state << (8 * width) | u128::from(word))
}
