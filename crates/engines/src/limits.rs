//! The largest engines that can be built.

/// Blocks in a batch of the AES engine.
pub const AES_BLOCKS: u32 = 65_536;
/// Blocks in a batch of an ARX engine.
pub const ARX_BLOCKS: u32 = 4096;
/// Coefficients of a multiplier's operand.
pub const POLYMUL_DEGREE: u32 = 1 << 18;
/// A multiplier's Karatsuba levels.
pub const POLYMUL_LEVELS: usize = 10;
/// The width of a multiplier's own bus.
pub const POLYMUL_BUS_BITS: u32 = 4096;
