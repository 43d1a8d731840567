//! GF((2^4)^2) in the paper's basis: the inverter and the merged linear maps.
//!
//! Let w = ED and a = F9 in the AES field. A register byte is in a normal basis (NB): the bits of
//! its low nibble stand for w a, .., w^4 a, and those of its high nibble for w a^16, .., w^4 a^16.
//! The inverter gives ten bits in a redundantly represented basis (RRB), whose two further bits
//! stand for a and a^16.
//!
//! Every circuit is described once and turned into a table at compile time.

/// Ten bits in two halves. Complementing a half does not change the value.
pub(super) type Rrb = u16;

const HALF: Rrb = 0b11111;

pub(super) const fn widen(byte: u8) -> Rrb {
    (byte as Rrb & 0x0f) << 1 | (byte as Rrb & 0xf0) << 2
}

pub(super) fn narrow(value: Rrb) -> u8 {
    let nibble = |half: Rrb| (if half & 1 == 1 { !half } else { half } >> 1 & 0x0f) as u8;
    nibble(value) | nibble(value >> 5) << 4
}

/// The product of two halves modulo w^5 + 1.
const fn convolve(a: Rrb, b: Rrb) -> Rrb {
    let mut product = 0;
    let mut bit = 0;
    while bit < 5 {
        product ^= (a << bit) * (b >> bit & 1);
        bit += 1;
    }
    (product ^ product >> 5) & HALF
}

const fn inverter(byte: u8) -> Rrb {
    let (low, high) = (widen(byte) & HALF, widen(byte) >> 5);
    let square = convolve(low ^ high, low ^ high);
    let norm = convolve(convolve(low, high), 0b01100) ^ convolve(square, 0b00010);
    let norm_2 = convolve(norm, norm);
    let norm_4 = convolve(norm_2, norm_2);
    let norm_14 = convolve(convolve(norm_2, norm_4), convolve(norm_4, norm_4));
    convolve(high, norm_14) | convolve(low, norm_14) << 5
}

static INVERSES: [Rrb; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = inverter(byte as u8);
        byte += 1;
    }
    table
};

/// The one inverter of both directions: NB in, RRB out.
pub(super) fn invert(byte: u8) -> Rrb {
    INVERSES[usize::from(byte)]
}

/// A GF(2)-linear map from up to ten bits to eight.
pub(super) struct Map([u8; 1024]);

impl Map {
    /// From the image of each input bit, the lowest first.
    const fn new(images: &[u8]) -> Self {
        let mut table = [0; 1024];
        let mut input = 1usize;
        while input < 1 << images.len() {
            table[input] = table[input & (input - 1)] ^ images[input.trailing_zeros() as usize];
            input += 1;
        }
        Self(table)
    }

    pub(super) fn of(&self, input: impl Into<usize>) -> u8 {
        self.0[input.into() % 1024]
    }
}

/// AES field to NB.
pub(super) static DELTA: Map = Map::new(&[0x66, 0x51, 0xf2, 0x85, 0x31, 0x19, 0x02, 0xc6]);

/// RRB to AES field.
pub(super) static DELTA_INVERSE: Map =
    Map::new(&[0xf9, 0xc7, 0x40, 0x53, 0x2d, 0x44, 0xca, 0x1d, 0x0f, 0x9c]);

/// The linear part of the S-box, RRB to NB.
pub(super) static PHI: Map =
    Map::new(&[0xff, 0xa5, 0x01, 0xf4, 0xaf, 0x5c, 0xe0, 0xcf, 0x4b, 0x38]);

/// Its inverse, NB to NB.
pub(super) static PHI_INVERSE: Map = Map::new(&[0x02, 0xa6, 0x58, 0xaf, 0x4c, 0x63, 0x4b, 0x38]);

/// [`PHI`], then MixColumns' coefficients 02, 03, 01 and 01.
pub(super) static PSI: [&Map; 4] = [
    &Map::new(&[0x7d, 0xcd, 0x63, 0x3f, 0xec, 0x0a, 0xc5, 0x07, 0x55, 0x9d]),
    &Map::new(&[0x82, 0x68, 0x62, 0xcb, 0x43, 0x56, 0x25, 0xc8, 0x1e, 0xa5]),
    &PHI,
    &PHI,
];

/// InvMixColumns' coefficients 0E, 0B, 0D and 09, then [`PHI_INVERSE`]; RRB to NB.
pub(super) static PSI_INVERSE: [&Map; 4] = [
    &Map::new(&[0xd8, 0xd4, 0x22, 0xc0, 0xee, 0x8c, 0x8d, 0x93, 0xec, 0x7e]),
    &Map::new(&[0x14, 0xcc, 0x18, 0x3a, 0xfa, 0x61, 0xed, 0x60, 0xf3, 0x1f]),
    &Map::new(&[0xf5, 0x5a, 0x09, 0x0b, 0xad, 0x3f, 0x07, 0x5b, 0x17, 0x74]),
    &Map::new(&[0x6a, 0x40, 0x95, 0xa9, 0x16, 0x8e, 0x2b, 0xcb, 0x43, 0x2d]),
];

/// The constant of the S-box, 63, in NB.
pub(super) const C: u8 = 0x2c;

/// The constant of the inverse S-box, 05, in NB.
pub(super) const C_INVERSE: u8 = 0x94;

/// The round constants 1 to 10 in NB.
pub(super) const ROUND_CONSTANTS: [u8; 10] =
    [0x66, 0x51, 0xf2, 0x85, 0x31, 0x19, 0x02, 0xc6, 0x83, 0x8b];

#[cfg(test)]
mod tests {
    use super::*;

    /// The product in the AES field, by FIPS 197.
    fn multiply(a: u8, b: u8) -> u8 {
        let double = |x: u8| (x << 1) ^ ((x >> 7) * 0x1b);
        (0..8).rev().fold(0, |product, bit| double(product) ^ (a * (b >> bit & 1)))
    }

    fn affine(x: u8) -> u8 {
        (0..5).fold(0, |sum, bits| sum ^ x.rotate_left(bits))
    }

    #[test]
    fn the_inverter_inverts_every_byte() {
        assert_eq!(DELTA_INVERSE.of(invert(0)), 0);
        for x in 1..=255 {
            assert_eq!(multiply(x, DELTA_INVERSE.of(invert(DELTA.of(x)))), 1, "{x:02x}");
        }
    }

    #[test]
    fn every_map_is_its_definition_under_either_encoding_of_a_half() {
        for value in 0..1024 {
            let x = DELTA_INVERSE.of(value);
            assert_eq!(DELTA.of(x), narrow(value));
            assert_eq!(PHI_INVERSE.of(PHI.of(value)), narrow(value));
            for (e, (u, v)) in [(2, 0x0e), (3, 0x0b), (1, 0x0d), (1, 0x09)].into_iter().enumerate()
            {
                assert_eq!(PSI[e].of(value), DELTA.of(multiply(u, affine(x))));
                assert_eq!(PSI_INVERSE[e].of(value), PHI_INVERSE.of(DELTA.of(multiply(v, x))));
            }
        }
    }
}
