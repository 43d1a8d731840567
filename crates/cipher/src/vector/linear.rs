//! The matrix product on planes, low byte first.

use wbsim_gf::Matrix;

use super::planes::{Planes, elements};
use super::register::Register;
use crate::{Algorithm, Direction, Params};

#[inline(always)]
pub(super) fn apply<R: Register, const W: usize>(
    params: &Params,
    direction: Direction,
    planes: &mut Planes<R>,
) {
    let algorithm = params.algorithm();
    match (W, direction) {
        (2, _) if algorithm.is_yoroi() => yoroi(params, direction, planes),
        // The default matrix of SPNbox-16 and WARX is its own inverse.
        (2, _) if !params.has_custom_matrix() => horner::<R, W>(Algorithm::Spnbox16, planes),
        (3, Direction::Encrypt) if !params.has_custom_matrix() => {
            horner::<R, W>(Algorithm::Spnbox24, planes)
        }
        _ => dense(params, direction, planes),
    }
}

/// For a published matrix with entries below 16, in its published field: sums the elements that each
/// bit selects, and doubles between bits.
#[inline(always)]
pub(super) fn horner<R: Register, const W: usize>(algorithm: Algorithm, planes: &mut Planes<R>) {
    let mut before = *planes;
    let inputs = &*elements::<R, W>(&mut before);
    let reduction = algorithm.field().modulus() as u8;
    for (column, output) in elements::<R, W>(planes).iter_mut().enumerate() {
        let sum = add_selected(algorithm, inputs, column, 3, [inputs[0][0].splat(0); W]);
        let sum = add_selected(algorithm, inputs, column, 2, double(sum, reduction));
        let sum = add_selected(algorithm, inputs, column, 1, double(sum, reduction));
        *output = add_selected(algorithm, inputs, column, 0, double(sum, reduction));
    }
}

/// Adds to `sum` each element whose entry in `column` has `bit` set.
#[inline(always)]
fn add_selected<R: Register, const W: usize>(
    algorithm: Algorithm,
    inputs: &[[R; W]],
    column: usize,
    bit: u32,
    mut sum: [R; W],
) -> [R; W] {
    let count = 16 / W;
    for (place, entry) in algorithm.first_row().iter().enumerate() {
        if entry >> bit & 1 == 1 {
            let circulant = (column + count - place) % count;
            let row = if algorithm.is_circulant() { circulant } else { column ^ place };
            for (total, &plane) in sum.iter_mut().zip(&inputs[row]) {
                *total = total.xor(plane);
            }
        }
    }
    sum
}

/// Multiplies by `x`. Below its top bit, each modulus fits the one byte `reduction`.
#[inline(always)]
fn double<R: Register, const W: usize>(element: [R; W], reduction: u8) -> [R; W] {
    let overflow = element[W - 1].top_bits().and(element[0].splat(reduction));
    let mut doubled = [element[0].add(element[0]).xor(overflow); W];
    for i in 1..W {
        doubled[i] = element[i].add(element[i]).sub_saturating(element[i - 1].top_bits());
    }
    doubled
}

/// Any matrix as byte shuffles: for each nibble of the input and each plane of the output, what
/// the nibble's 16 values add to that plane. Yoroi has one nibble and one plane for each element.
pub(super) struct Shuffles(Box<[[[u8; 16]; 16]; 32]>);

impl Shuffles {
    fn new(matrix: &Matrix) -> Self {
        let field = matrix.field();
        let (nibbles, width) = (field.bits() as usize / 4, field.bits().div_ceil(8) as usize);
        let mut tables = [[[0; 16]; 16]; 32];
        for (input, planes) in tables[..matrix.size() * nibbles].iter_mut().enumerate() {
            for (plane, table) in planes[..matrix.size() * width].iter_mut().enumerate() {
                let entry = matrix.get(input / nibbles, plane / width);
                for (value, byte) in (0..).zip(table) {
                    let product = field.mul(value << (4 * (input % nibbles)), entry);
                    *byte = product.to_le_bytes()[plane % width];
                }
            }
        }
        Self(Box::new(tables))
    }

    #[inline]
    pub(super) fn of(params: &Params, direction: Direction) -> &Self {
        let cache = &params.mixing().forms[direction as usize].shuffles;
        cache.get_or_init(|| Self::new(params.matrix_for(direction)))
    }

    /// Yoroi: replaces the bits under `mask`, a low nibble in each element, by their product.
    #[inline(always)]
    pub(super) fn mix_low_nibbles<R: Register, const T: usize>(&self, state: &mut [R; T], mask: R) {
        let mut nibbles = *state;
        for nibble in &mut nibbles {
            *nibble = nibble.and(mask);
        }
        let mixed: [R; T] = self.sum(&nibbles, 0);
        for i in 0..T {
            state[i] = state[i].xor(nibbles[i]).xor(mixed[i]);
        }
    }

    /// `N` planes of the product, from plane `first` on.
    #[inline(always)]
    fn sum<R: Register, const N: usize>(&self, nibbles: &[R], first: usize) -> [R; N] {
        let mut sums = [nibbles[0].splat(0); N];
        for (&nibble, tables) in nibbles.iter().zip(self.0.iter()) {
            for (sum, table) in sums.iter_mut().zip(&tables[first..first + N]) {
                *sum = sum.xor(nibble.table(table).pick(nibble));
            }
        }
        sums
    }
}

#[inline(always)]
fn dense<R: Register>(params: &Params, direction: Direction, planes: &mut Planes<R>) {
    let shuffles = Shuffles::of(params, direction);
    let mut nibbles = [[planes[0]; 2]; 16];
    for (pair, plane) in nibbles.iter_mut().zip(planes.iter()) {
        *pair = plane.nibbles();
    }
    for (index, half) in planes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        *half = shuffles.sum(nibbles.as_flattened(), 8 * index);
    }
}

#[inline(always)]
pub(super) fn yoroi<R: Register>(params: &Params, direction: Direction, planes: &mut Planes<R>) {
    let mut low_bytes = [planes[0]; 8];
    for i in 0..8 {
        low_bytes[i] = planes[2 * i];
    }
    Shuffles::of(params, direction).mix_low_nibbles(&mut low_bytes, planes[0].splat(0xf));
    for i in 0..8 {
        planes[2 * i] = low_bytes[i];
    }
}
