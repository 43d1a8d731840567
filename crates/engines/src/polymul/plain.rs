//! Multiplication by shifting and adding, without digits, levels or a carry-less multiplier.

use crate::little_endian;

/// The first `degree` coefficients in 64-bit words.
fn words(degree: usize, bytes: &[u8]) -> Vec<u64> {
    let mut words: Vec<u64> = bytes.chunks(8).map(|word| little_endian(word) as u64).collect();
    if let Some(top) = words.get_mut(degree / 64) {
        *top &= (1 << (degree % 64)) - 1;
    }
    words
}

/// The product of two polynomials of `degree` coefficients, with zero bytes after it.
pub(super) fn multiply(degree: usize, a: &[u8], b: &[u8]) -> Vec<u8> {
    let (a, mut shifted) = (words(degree, a), words(degree, b));
    shifted.push(0);
    let mut product = vec![0u64; a.len() + shifted.len()];
    for bit in 0..64 {
        for (place, _) in a.iter().enumerate().filter(|&(_, word)| word >> bit & 1 == 1) {
            for (sum, word) in product[place..].iter_mut().zip(&shifted) {
                *sum ^= word;
            }
        }
        let mut carry = 0;
        for word in &mut shifted {
            (*word, carry) = (*word << 1 | carry, *word >> 63);
        }
    }
    product.into_iter().flat_map(u64::to_le_bytes).collect()
}

/// The remainder modulo x^degree + 1.
pub(super) fn reduce(degree: usize, polynomial: &[u8]) -> Vec<u8> {
    let mut reduced = vec![0; degree.div_ceil(8)];
    for power in 0..8 * polynomial.len() {
        let (coefficient, folded) = (polynomial[power / 8] >> (power % 8) & 1, power % degree);
        reduced[folded / 8] ^= coefficient << (folded % 8);
    }
    reduced
}
