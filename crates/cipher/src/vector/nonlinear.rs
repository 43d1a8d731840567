//! The keyed S-box on planes, by byte shuffles and AES instructions.

use super::columns::{self, unshift};
use super::linear;
use super::planes::{Method, Planes, add_word, elements};
use super::register::Register;
use crate::layers::Job;
use crate::sbox::{AES_FIELD, UNMIX};
use crate::{Algorithm, Direction};

/// The method that any register can run.
pub(super) struct Shuffling<'a, R> {
    job: &'a Job<'a>,
    /// The whole S-box from [`tabulate`], if elements have one byte.
    table: Planes<R>,
}

impl<'a, R: Register> Method<'a, R> for Shuffling<'a, R> {
    #[inline(always)]
    fn new<const W: usize>(job: &'a Job<'a>, zero: R) -> Self {
        let keys = job.keys_of_round(1);
        Self { job, table: if W == 1 { tabulate(job.direction, keys, zero) } else { [zero; 16] } }
    }

    #[inline(always)]
    fn nonlinear<const W: usize>(&self, round: u32, planes: &mut Planes<R>, blocks: usize) {
        let (keys, direction) = (self.job.keys_of_round(round), self.job.direction);
        match (W, direction) {
            (1, _) => look_up(&self.table, planes),
            (2, _) if self.job.params.algorithm() == Algorithm::Warx16 => {
                arx(direction, keys, elements(planes));
            }
            (2 | 3, Direction::Decrypt) => unmix_planes::<R, W>(keys, planes),
            // Enough independent registers to hide the latency of a round, and few enough to fit.
            (3, _) => columns::on_planes::<R, W, 10>(direction, keys, planes, blocks),
            _ => columns::on_planes::<R, W, 8>(direction, keys, planes, blocks),
        }
    }

    #[inline(always)]
    fn linear<const W: usize>(&self, planes: &mut Planes<R>) {
        linear::apply::<R, W>(self.job.params, self.job.direction, planes);
    }
}

/// Undoes the ShiftRows of `rounds` AES instructions. On planes, ShiftRows only reorders the
/// blocks, in the same way in every plane, and four shifts cancel.
#[inline(always)]
fn restore_order<R: Register>(direction: Direction, rounds: usize, planes: &mut Planes<R>) {
    for _ in 0..rounds % 4 {
        let indices = planes[0].table(&unshift(direction, 4));
        for plane in planes.iter_mut() {
            *plane = plane.pick(indices);
        }
    }
}

/// SPNbox-8's S-box on all 256 values, which costs no more than on one batch. An inner round is a
/// last round of AES. In each half of the table, a row of 16 is stored as its sum with the
/// row before.
#[inline(always)]
fn tabulate<R: Register>(direction: Direction, keys: &[u32], zero: R) -> Planes<R> {
    let (first, rest) = match direction {
        Direction::Encrypt => (keys[0], &keys[1..]),
        Direction::Decrypt => (keys[keys.len() - 1], &keys[..keys.len() - 1]),
    };
    let nibbles = zero.table(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    let mut table = [zero; 16];
    for (half, target) in table.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut rows = [zero; 8];
        for (i, row) in rows.iter_mut().enumerate() {
            *row = nibbles.xor(zero.splat((128 * half + 16 * i) as u8 ^ first as u8));
        }
        if direction == Direction::Encrypt {
            for &key in rest {
                for row in &mut rows {
                    *row = row.aes_last(zero.splat(key as u8));
                }
            }
        } else {
            for &key in rest.iter().rev() {
                for row in &mut rows {
                    *row = row.inverse_aes_last(zero.splat(key as u8));
                }
            }
        }
        for i in (1..8).rev() {
            rows[i] = rows[i].xor(rows[i - 1]);
        }
        *target = rows;
    }
    restore_order(direction, rest.len(), &mut table);
    table
}

/// Looks each byte up in the table, reading every row. The index falls by 16 for each row, and once
/// it is negative it picks zero. Rows are stored as differences, so those picked until then sum to
/// the byte's entry.
#[inline(always)]
fn look_up<R: Register>(table: &Planes<R>, planes: &mut Planes<R>) {
    let (zero, step) = (planes[0].splat(0), planes[0].splat(16));
    for plane in planes {
        let (mut low, mut high, mut sum) = (*plane, plane.xor(zero.splat(128)), zero);
        for i in 0..8 {
            sum = sum.xor(table[i].pick(low).xor(table[8 + i].pick(high)));
            (low, high) = (low.sub_saturating(step), high.sub_saturating(step));
        }
        *plane = sum;
    }
}

/// For each output and input byte, the coefficient's products with every low and high nibble.
const fn unmix_tables<const W: usize>() -> [[[[u8; 16]; 2]; W]; W] {
    let mut tables = [[[[0; 16]; 2]; W]; W];
    let mut n = 0;
    while n < W * W * 32 {
        let (row, column, half, nibble) = (n / 32 / W, n / 32 % W, n / 16 % 2, n % 16);
        let product = AES_FIELD.mul((nibble << (4 * half)) as u32, UNMIX[W - 1][row][column]);
        tables[row][column][half][nibble] = product as u8;
        n += 1;
    }
    tables
}

/// Decryption of 2 and 3 bytes, whose unmixing is no corner of InvMixColumns.
#[inline(always)]
fn unmix_planes<R: Register, const W: usize>(keys: &[u32], planes: &mut Planes<R>) {
    let tables = const { &unmix_tables::<W>() };
    let (zero, rounds) = (planes[0].splat(0), keys.len() - 1);
    for element in elements::<R, W>(planes) {
        add_word(element, keys[rounds]);
    }
    for &word in keys[..rounds].iter().rev() {
        let mut key = [zero; W];
        add_word(&mut key, word);
        for element in elements::<R, W>(planes) {
            let mut sums = [zero; W];
            for (column, plane) in element.iter().enumerate() {
                let [low, high] = plane.nibbles();
                for row in 0..W {
                    let [by_low, by_high] = &tables[row][column];
                    let product = zero.table(by_low).pick(low).xor(zero.table(by_high).pick(high));
                    sums[row] = sums[row].xor(product);
                }
            }
            for row in 0..W {
                element[row] = sums[row].inverse_aes_last(key[row]);
            }
        }
    }
    restore_order(Direction::Decrypt, rounds, planes);
}

/// WARX's S-box, or its inverse.
#[inline(always)]
fn arx<R: Register>(direction: Direction, keys: &[u32], state: &mut [[R; 2]]) {
    if direction == Direction::Encrypt {
        for element in state.iter_mut() {
            add_word(element, keys[0]);
        }
        for &key in &keys[1..] {
            for element in state.iter_mut() {
                let [b0, b1] = *element;
                let b1 = b1.rotate_left(1).add(b0);
                *element = [b0.rotate_left(2).xor(b1), b1];
                add_word(element, key);
            }
        }
    } else {
        for &key in keys[1..].iter().rev() {
            for element in state.iter_mut() {
                add_word(element, key);
                let [b0, b1] = *element;
                let b0 = b0.xor(b1).rotate_left(6);
                *element = [b0, b1.sub(b0).rotate_left(7)];
            }
        }
        for element in state.iter_mut() {
            add_word(element, keys[0]);
        }
    }
}
