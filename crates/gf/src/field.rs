//! Arithmetic modulo an irreducible binary polynomial.

use crate::Error;

/// GF(2^m) in a polynomial basis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    bits: u32,
    modulus: u64,
}

impl Field {
    /// The field of `bits` bits under `modulus`, which includes its top bit: `0x11b` for AES.
    pub const fn new(bits: u32, modulus: u64) -> Result<Self, Error> {
        if bits < 1 || bits > 32 {
            return Err(Error::Width(bits));
        }
        if modulus >> bits != 1 {
            return Err(Error::Degree { bits, modulus });
        }
        let ring = Self { bits, modulus };
        if ring.is_irreducible() { Ok(ring) } else { Err(Error::Reducible(modulus)) }
    }

    /// The degree `m`.
    pub const fn bits(self) -> u32 {
        self.bits
    }

    /// The modulus, with its top bit.
    pub const fn modulus(self) -> u64 {
        self.modulus
    }

    /// The largest element: `m` ones.
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    /// Whether `value` is an element.
    pub(crate) const fn contains(self, value: u32) -> bool {
        value <= self.mask()
    }

    /// The product. An operand that is too wide is read as a polynomial and reduced.
    ///
    /// It takes a step for each bit of `b` up to the highest, so put a small constant second.
    #[inline]
    pub const fn mul(self, a: u32, mut b: u32) -> u32 {
        let mut power = remainder(a as u64, self.modulus);
        let mut product = 0;
        while b != 0 {
            product ^= power * (b & 1) as u64;
            power <<= 1;
            power ^= self.modulus * (power >> self.bits);
            b >>= 1;
        }
        product as u32
    }

    /// `base` to the power `exponent`.
    pub const fn pow(self, mut base: u32, mut exponent: u64) -> u32 {
        let mut result = 1;
        while exponent != 0 {
            if exponent & 1 == 1 {
                result = self.mul(result, base);
            }
            base = self.mul(base, base);
            exponent >>= 1;
        }
        result
    }

    /// The multiplicative inverse, which zero lacks.
    pub const fn inverse(self, value: u32) -> Option<u32> {
        match remainder(value as u64, self.modulus) {
            0 => None,
            _ => Some(self.pow(value, self.mask() as u64 - 1)),
        }
    }

    /// Ben-Or's test: a factor of degree `d` would also divide `x^(2^d) + x`.
    const fn is_irreducible(self) -> bool {
        const X: u32 = 2;
        let mut power = X;
        let mut degree = 1;
        while degree <= self.bits / 2 {
            power = self.mul(power, power);
            if gcd(self.modulus, (power ^ X) as u64) != 1 {
                return false;
            }
            degree += 1;
        }
        true
    }
}

#[inline]
const fn remainder(mut dividend: u64, divisor: u64) -> u64 {
    while dividend.leading_zeros() <= divisor.leading_zeros() {
        dividend ^= divisor << (divisor.leading_zeros() - dividend.leading_zeros());
    }
    dividend
}

const fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, remainder(a, b));
    }
    a
}
