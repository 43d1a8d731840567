//! The 128-bit bus, cut into lanes that are all worked on at once.

use wbsim_cipher::Algorithm;

/// Equal lanes from bit 0 up, each with a value of `bits` bits at its low end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes {
    /// The distance between lanes, in bits.
    pub(crate) pitch: u32,
    pub(crate) count: u32,
    pub(crate) bits: u32,
    /// The lowest bit of every lane.
    pub(crate) ones: u128,
}

impl Lanes {
    /// As many lanes of `pitch` bits as the bus holds.
    pub(crate) const fn new(pitch: u32, bits: u32) -> Self {
        let count = 128 / pitch;
        let ones = (u128::MAX >> (128 - count * pitch)) / ((1 << pitch) - 1);
        Self { pitch, count, bits, ones }
    }

    /// A lane for each element of the cipher's block.
    pub(crate) const fn of_elements(algorithm: Algorithm) -> Self {
        let bits = 8 * algorithm.element_bytes() as u32;
        Self::new(bits, bits)
    }

    /// Fills each lane whose lowest bit is set in `flags`; no other bit may be set.
    #[inline]
    pub(crate) const fn fill(self, flags: u128) -> u128 {
        (flags << self.bits).wrapping_sub(flags)
    }

    /// The bits that hold values.
    #[inline]
    pub(crate) const fn mask(self) -> u128 {
        self.fill(self.ones)
    }

    /// `value`, less the bits that do not fit, in every lane.
    #[inline]
    pub(crate) const fn repeat(self, value: u64) -> u128 {
        self.ones * (value & ((1 << self.bits) - 1)) as u128
    }

    /// The bus whose lane `j` holds `value(j)`, less the bits that do not fit.
    pub(crate) fn pack(self, value: impl Fn(u32) -> u32) -> u128 {
        let lane = |j: u32| (u128::from(value(j)) & self.fill(1)) << (j * self.pitch);
        (0..self.count).fold(0, |bus, j| bus | lane(j))
    }

    pub(crate) fn get(self, bus: u128, lane: u32) -> u32 {
        ((bus >> (lane * self.pitch)) & self.fill(1)) as u32
    }

    /// Lane `j` takes the value of lane `j + by`, for `0 < by < count`.
    #[inline]
    pub(crate) const fn rotate(self, bus: u128, by: u32) -> u128 {
        (bus >> (by * self.pitch) | bus << ((self.count - by) * self.pitch)) & self.mask()
    }

    /// Every lane times x, where `modulus` is the modulus repeated, without its top bit.
    #[inline]
    pub(crate) const fn times_x(self, bus: u128, modulus: u128) -> u128 {
        let carries = (bus >> (self.bits - 1)) & self.ones;
        ((bus ^ (carries << (self.bits - 1))) << 1) ^ (modulus & self.fill(carries))
    }
}
