//! The matrix product. Multiplying by a constant is linear over the bits, in any field, so each
//! byte of the input adds its image under a bit matrix to each byte of the output.

use wbsim_gf::Matrix;

use super::bits::part_of_product;
use crate::vector::planes::{Planes, elements};
use crate::vector::register::Register;
use crate::vector::register::avx512_gfni::Zmm;
use crate::{Algorithm, Direction, Params};

/// Any matrix over a field of whole bytes, by input plane and then by output plane.
pub(in crate::vector) struct BitMatrices(Box<[[u64; 16]; 16]>);

impl BitMatrices {
    fn new(matrix: &Matrix) -> Self {
        let (field, mut parts) = (matrix.field(), [[0; 16]; 16]);
        let width = field.bits() as usize / 8;
        let planes = matrix.size() * width;
        for (input, outputs) in parts[..planes].iter_mut().enumerate() {
            for (output, part) in outputs[..planes].iter_mut().enumerate() {
                let entry = matrix.get(input / width, output / width);
                *part = part_of_product(field, entry, input % width, output % width);
            }
        }
        Self(Box::new(parts))
    }

    #[inline]
    pub(super) fn of(params: &Params, direction: Direction) -> &Self {
        let cache = &params.mixing().forms[direction as usize].bit_matrices;
        cache.get_or_init(|| Self::new(params.matrix_for(direction)))
    }

    #[inline(always)]
    pub(super) fn apply(&self, planes: &mut Planes<Zmm>) {
        let mut sums = [planes[0].splat(0); 16];
        for (plane, parts) in planes.iter().zip(self.0.iter()) {
            for (sum, &part) in sums.iter_mut().zip(parts) {
                *sum = sum.xor(plane.map(part));
            }
        }
        *planes = sums;
    }
}

/// The published matrix of SPNbox-8, or of SPNbox-16 and WARX. Each is its own inverse.
///
/// Read an index as a set of bits. A Hadamard matrix gives `Y[j] = sum of X[i] * H[i ^ j]`. Once
/// each of `X`, `H` and `Y` is summed over supersets, only the subsets `i` of `j` remain in that
/// sum. This leaves 81 products of 256, or 27 of 64.
#[inline(always)]
pub(super) fn hadamard<const W: usize>(planes: &mut Planes<Zmm>) {
    let mut before = *planes;
    let (inputs, outputs) = (elements::<Zmm, W>(&mut before), elements::<Zmm, W>(planes));
    sum_supersets(inputs);
    // A loop would not be unrolled, and would then test every index at run time.
    macro_rules! convolve_each {
        ($($j:literal)*) => { $(if $j < 16 / W { outputs[$j] = convolve(inputs, $j); })* };
    }
    convolve_each!(15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0);
    sum_supersets(outputs);
}

/// Replaces each element by the sum of those whose indices contain its own. Doing so twice restores
/// them.
#[inline(always)]
fn sum_supersets<const W: usize>(elements: &mut [[Zmm; W]]) {
    fold_in(elements, 1);
    fold_in(elements, 2);
    fold_in(elements, 4);
    fold_in(elements, 8);
}

/// Adds each element whose index has `bit` to the one whose index lacks it.
#[inline(always)]
fn fold_in<const W: usize>(elements: &mut [[Zmm; W]], bit: usize) {
    for i in 0..16 / W {
        if i & bit != 0 {
            let superset = elements[i];
            for (plane, other) in elements[i ^ bit].iter_mut().zip(superset) {
                *plane = plane.xor(other);
            }
        }
    }
}

#[inline(always)]
fn convolve<const W: usize>(inputs: &[[Zmm; W]], j: usize) -> [Zmm; W] {
    let factors = const { &summed_row::<W>() };
    let mut sums = [inputs[0][0].splat(0); W];
    for i in 0..16 / W {
        if i & j == i {
            for (plane, parts) in inputs[i].iter().zip(&factors[i ^ j]) {
                for (sum, &part) in sums.iter_mut().zip(parts) {
                    *sum = sum.xor(plane.map(part));
                }
            }
        }
    }
    sums
}

/// The matrix's first row, summed over supersets: by entry, input byte and output byte. It is
/// zero for the widths that have no such matrix.
const fn summed_row<const W: usize>() -> [[[u64; W]; W]; 16] {
    let algorithm = if W == 1 { Algorithm::Spnbox8 } else { Algorithm::Spnbox16 };
    let (row, mut factors, mut n) = (algorithm.first_row(), [[[0; W]; W]; 16], 0);
    while W <= 2 && n < row.len() * W * W {
        let (subset, input, output) = (n / W / W, n / W % W, n % W);
        let (mut sum, mut i) = (0, 0);
        while i < row.len() {
            sum ^= if i & subset == subset { row[i] } else { 0 };
            i += 1;
        }
        factors[subset][input][output] = part_of_product(algorithm.field(), sum, input, output);
        n += 1;
    }
    factors
}
