//! The LT unit: a diagonal-major matrix product on the vector multiplier (UpWB section 4.2).

use super::Array;
use super::multiplier::Registers;

/// The multiplier and the matrix memory. The units of a core are alike and the registers travel
/// with the block, so one value serves them all.
pub(crate) struct LinearUnit {
    array: Array,
    /// Lane `j` of word `d` holds `M[(j + d) mod t][j]`, in the form that the multiplier wants.
    memory: Vec<u128>,
}

/// A product under way. The accumulator is the block's own register.
#[derive(Clone, Copy, Default)]
pub(crate) struct Product {
    /// The input, turned by one element for each diagonal.
    rotating: u128,
    multiplier: Registers,
    diagonal: usize,
}

impl LinearUnit {
    /// A unit for the matrix whose row `i` and column `j` is `entry(i, j)`.
    pub(crate) fn new(array: Array, entry: impl Fn(usize, usize) -> u32) -> Self {
        let lanes = array.lanes;
        let diagonal = |d| lanes.pack(|j| entry(((j + d) % lanes.count) as usize, j as usize));
        Self { array, memory: (0..lanes.count).map(|d| array.prepare(diagonal(d))).collect() }
    }

    /// Moves the block into the rotating register, and starts on the first diagonal. The bits
    /// outside the field, which Yoroi does not mix, stay in the accumulator.
    #[inline]
    pub(crate) fn begin(&self, accumulator: &mut u128) -> Product {
        let rotating = *accumulator & self.array.lanes.mask();
        *accumulator ^= rotating;
        Product { rotating, multiplier: self.array.load(rotating, self.memory[0]), diagonal: 0 }
    }

    /// One cycle. A finished diagonal is registered, and is added while the next one starts.
    #[inline]
    pub(crate) fn step(&self, product: &mut Product, accumulator: &mut u128) {
        if let Some(finished) = product.multiplier.result() {
            *accumulator ^= finished;
            product.rotating = self.array.lanes.rotate(product.rotating, 1);
            product.diagonal += 1;
            product.multiplier = self.array.load(product.rotating, self.memory[product.diagonal]);
        }
        self.array.step(&mut product.multiplier);
    }
}

impl Product {
    /// The last accumulation.
    #[inline]
    pub(crate) fn finish(&self, accumulator: &mut u128) {
        *accumulator ^= self.multiplier.result().expect("the stages share out every step");
    }
}
