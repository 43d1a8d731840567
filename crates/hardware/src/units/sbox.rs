//! The combined S-box and inverse S-box of SiWB section IV-B: one inverter in the tower field
//! GF(((2^2)^2)^2), between a top and a bottom linear map for each direction.
//!
//! | Field | Root | Normal basis |
//! |---|---|---|
//! | GF(2^2) | `W` of `x^2 + x + 1` | `W`, `W^2` |
//! | GF(2^4) | `Z` of `x^2 + x + W^2` | `Z^2`, `Z^8` |
//! | GF(2^8) | `Y` of `x^2 + x + WZ` | `Y`, `Y^16` |
//!
//! The coefficient of the first basis element is the high half of a value. The circuit is
//! evaluated on all 256 inputs at compile time, and the units read the result.

pub(super) static FORWARD: [u8; 256] = tabulate(false);
pub(super) static INVERSE: [u8; 256] = tabulate(true);

/// `W` in GF(2^2).
const W: u8 = 0b10;
/// `WZ` in GF(2^4): `W^2 Z^2 + Z^8`.
const WZ: u8 = 0b01_11;

const fn multiply_2(a: u8, b: u8) -> u8 {
    let shared = (a >> 1 ^ a) & (b >> 1 ^ b) & 1;
    (a & b) ^ (shared * 0b11)
}

/// Also the inverse, in GF(2^2).
const fn square_2(a: u8) -> u8 {
    a >> 1 | (a & 1) << 1
}

const fn multiply_4(a: u8, b: u8) -> u8 {
    let (a0, a1, b0, b1) = (a >> 2, a & 3, b >> 2, b & 3);
    // The basis elements sum to 1, and their product is W.
    let shared = multiply_2(W, multiply_2(a0 ^ a1, b0 ^ b1));
    (multiply_2(a0, b0) ^ shared) << 2 | (multiply_2(a1, b1) ^ shared)
}

const fn invert_4(a: u8) -> u8 {
    let (a0, a1) = (a >> 2, a & 3);
    let inverse_norm = square_2(multiply_2(W, square_2(a0 ^ a1)) ^ multiply_2(a0, a1));
    multiply_2(inverse_norm, a1) << 2 | multiply_2(inverse_norm, a0)
}

/// The names are the paper's.
const fn invert_8(a: u8) -> u8 {
    let (a0, a1) = (a >> 4, a & 15);
    let t1 = a0 ^ a1;
    let t2 = multiply_4(WZ, multiply_4(t1, t1));
    let t3 = multiply_4(a0, a1);
    let t5 = invert_4(t2 ^ t3);
    multiply_4(t5, a1) << 4 | multiply_4(t5, a0)
}

/// A linear map, as the images of bits 0 to 7.
type Map = [u8; 8];

const fn apply(map: &Map, x: u8) -> u8 {
    let (mut y, mut bit) = (0, 0);
    while bit < 8 {
        y ^= map[bit] * (x >> bit & 1);
        bit += 1;
    }
    y
}

const fn inverted(map: &Map) -> Map {
    let (mut inverse, mut x) = ([0; 8], u8::MAX);
    while x > 0 {
        let y = apply(map, x);
        if y.is_power_of_two() {
            inverse[y.trailing_zeros() as usize] = x;
        }
        x -= 1;
    }
    inverse
}

/// The tower's basis as AES bytes, for `W = bd`, `Z = 5c` and `Y = ff`. Bit 7 stands for
/// `W Z^2 Y`, and bit 0 for `W^2 Z^8 Y^16`.
const FROM_TOWER: Map = [0x90, 0x86, 0x9a, 0x72, 0x21, 0xd6, 0x97, 0x9f];
const TO_TOWER: Map = inverted(&FROM_TOWER);
/// The affine map of FIPS 197, without its constant.
const AFFINE: Map = [0x1f, 0x3e, 0x7c, 0xf8, 0xf1, 0xe3, 0xc7, 0x8f];
const UNAFFINE: Map = inverted(&AFFINE);

const fn combined_sbox(x: u8, inverse: bool) -> u8 {
    let top = apply(&TO_TOWER, if inverse { apply(&UNAFFINE, x ^ 0x63) } else { x });
    let bottom = apply(&FROM_TOWER, invert_8(top));
    if inverse { bottom } else { apply(&AFFINE, bottom) ^ 0x63 }
}

const fn tabulate(inverse: bool) -> [u8; 256] {
    let (mut table, mut x) = ([0; 256], 0);
    while x < 256 {
        table[x] = combined_sbox(x as u8, inverse);
        x += 1;
    }
    table
}
