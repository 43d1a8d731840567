//! Binary fields GF(2^m) for m up to 32, and square matrices over them.
//!
//! An element is a `u32` whose bit `k` is the coefficient of `x^k`, so addition is `^`.
//! Nothing here runs in constant time.
//!
//! ```
//! use wbsim_gf::{Field, Matrix};
//!
//! let field = Field::new(8, 0x11b)?;
//! assert_eq!(field.mul(0x57, 0x83), 0xc1);
//!
//! let mix_columns = Matrix::circulant(field, &[2, 3, 1, 1])?;
//! assert!(mix_columns.is_mds());
//! assert_eq!(mix_columns.inverse()?.row(0), [0xe, 0xb, 0xd, 0x9]);
//! # Ok::<(), wbsim_gf::Error>(())
//! ```

#![forbid(unsafe_code)]

mod field;
mod matrix;
mod mds;

pub use field::Field;
pub use matrix::Matrix;

/// Why a field or a matrix cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The width is outside 1 to 32 bits.
    #[error("a field of {0} bits; expected 1 to 32")]
    Width(u32),
    /// The modulus does not have the field's degree.
    #[error("the modulus {modulus:#x} is not of degree {bits}; expected bit {bits} as its top bit")]
    #[non_exhaustive]
    Degree {
        /// The width of the field.
        bits: u32,
        /// The modulus given.
        modulus: u64,
    },
    /// The modulus has a factor.
    #[error("the modulus {0:#x} is reducible; expected an irreducible polynomial")]
    Reducible(u64),
    /// A value is too wide for the field.
    #[error("the entry {value:#x} does not fit a field of {bits} bits")]
    #[non_exhaustive]
    Entry {
        /// The width of the field.
        bits: u32,
        /// The value given.
        value: u32,
    },
    /// The entries do not make a matrix of the kind asked for.
    #[error("found {found} entries, expected {expected}")]
    #[non_exhaustive]
    Shape {
        /// The number of entries given.
        found: usize,
        /// What would have done.
        expected: &'static str,
    },
    /// The operands of a product differ in size or field.
    #[error("the operands differ in size or field")]
    Mismatch,
    /// The matrix has no inverse.
    #[error("the matrix is singular; expected an invertible one")]
    Singular,
}
