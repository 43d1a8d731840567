//! What the ciphers need of a register.

/// Work that is done with registers of type `R`.
pub(in crate::vector) trait Kernel<R> {
    fn run(self, zero: R);
}

/// One, two or four lanes of 16 bytes. The methods that make a new value take `self` only as proof
/// that the processor has the instructions.
pub(in crate::vector) trait Register: Copy {
    const BYTES: usize;

    /// Whether this processor has the instructions.
    fn is_available() -> bool;
    /// Runs `kernel` with the instructions enabled. Panics if they are not available.
    fn run(kernel: impl Kernel<Self>);

    /// The first [`BYTES`](Self::BYTES) of `bytes`.
    fn load(self, bytes: &[u8]) -> Self;
    /// Overwrites the first [`BYTES`](Self::BYTES) of `bytes`.
    fn store(self, bytes: &mut [u8]);
    /// `bytes` in every 16-byte lane.
    fn table(self, bytes: &[u8; 16]) -> Self;
    /// `byte` in every position.
    fn splat(self, byte: u8) -> Self;
    /// `word` in every four positions.
    fn splat_word(self, word: u32) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    /// Byte by byte, modulo 256.
    fn add(self, other: Self) -> Self;
    /// Byte by byte, modulo 256.
    fn sub(self, other: Self) -> Self;
    /// Signed bytes, stopping at -128.
    fn sub_saturating(self, other: Self) -> Self;
    /// All ones in each byte whose top bit is set, else zero.
    fn top_bits(self) -> Self;
    /// Bits may cross into the neighbouring byte, so callers mask the result.
    fn shift_left(self, bits: i32) -> Self;
    fn shift_right(self, bits: i32) -> Self;
    /// The bytes at `indices` within each lane; zero for an index with its top bit set.
    fn pick(self, indices: Self) -> Self;
    /// Alternates the bytes of the two: the low halves of each lane, then the high halves.
    fn zip(self, other: Self) -> (Self, Self);
    /// Like `add`, `top_bits` and `zip`, but on 32-bit words.
    fn add_words(self, other: Self) -> Self;
    fn top_bits_of_words(self) -> Self;
    fn zip_words(self, other: Self) -> (Self, Self);
    /// ShiftRows, SubBytes, MixColumns, then `key`.
    fn aes_round(self, key: Self) -> Self;
    /// The same without MixColumns.
    fn aes_last(self, key: Self) -> Self;
    /// InvShiftRows, InvSubBytes, InvMixColumns, then `key`.
    fn inverse_aes_round(self, key: Self) -> Self;
    /// The same without InvMixColumns.
    fn inverse_aes_last(self, key: Self) -> Self;

    /// The low and the high four bits of each byte, as indices for [`pick`](Self::pick).
    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        let mask = self.splat(0x0f);
        [self.and(mask), self.shift_right(4).and(mask)]
    }

    /// Turns each byte left by 1 to 7 bits.
    #[inline(always)]
    fn rotate_left(self, bits: i32) -> Self {
        if bits == 1 {
            // It cannot saturate; a plain subtraction would be rewritten into more instructions.
            return self.add(self).sub_saturating(self.top_bits());
        }
        let high = self.shift_left(bits).and(self.splat(0xff << bits));
        high.xor(self.shift_right(8 - bits).and(self.splat(0xff >> (8 - bits))))
    }
}
