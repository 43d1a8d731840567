//! The memories and arithmetic: Karatsuba levels with Comba units for leaves.

use super::Level;
use super::sequencer::Product;

/// A digit of any width.
pub(super) type Digit = u128;

/// The digits of both operands at one place.
pub(super) type Pair = [Digit; 2];

/// The three products of a level, in the order of a serial level's turns.
const LOW: usize = 0;
const HIGH: usize = 1;
const MIDDLE: usize = 2;

/// The carry-less product of 64 bits by 64. An integer multiplication of every fifth bit adds at
/// most 13 ones in a place, so no carry reaches the next place that counts.
fn carryless(a: u64, b: u64) -> u128 {
    const FIFTHS: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
    let part = |x: u64, offset: usize| u128::from(x & (FIFTHS as u64) << offset);
    let mut product = 0;
    for offset in 0..5 {
        let mut sum = 0;
        for i in 0..5 {
            sum ^= part(a, i).wrapping_mul(part(b, (offset + 5 - i) % 5));
        }
        product |= sum & FIFTHS << offset;
    }
    product
}

/// The low and the high digit of `a * b`.
fn digit_product(a: Digit, b: Digit, digit_bits: u32) -> [Digit; 2] {
    let low = carryless(a as u64, b as u64);
    if digit_bits <= 64 {
        return [low & ((1 << digit_bits) - 1), low >> digit_bits];
    }
    let (a_high, b_high) = ((a >> 64) as u64, (b >> 64) as u64);
    let middle = carryless(a as u64, b_high) ^ carryless(a_high, b as u64);
    [low ^ middle << 64, carryless(a_high, b_high) ^ middle >> 64]
}

/// A level with all that is below it, or a leaf.
#[derive(Clone)]
pub(super) struct Unit {
    operands: Vec<Pair>,
    inside: Inside,
}

#[derive(Clone)]
enum Inside {
    Comba { accumulator: [Digit; 2], product: Vec<Digit> },
    Parallel(Box<[Unit; 3]>),
    Serial { child: Box<Unit>, products: [Vec<Digit>; 3] },
}

impl Unit {
    /// For operands of `digits` digits, which each level must be able to halve.
    pub(super) fn new(levels: &[Level], digits: usize) -> Self {
        let inside = match levels {
            [] => Inside::Comba { accumulator: [0; 2], product: vec![0; 2 * digits] },
            [Level::Parallel, below @ ..] => {
                Inside::Parallel(Box::new([(); 3].map(|()| Self::new(below, digits / 2))))
            }
            [Level::Serial, below @ ..] => Inside::Serial {
                child: Box::new(Self::new(below, digits / 2)),
                products: [(); 3].map(|()| vec![0; digits]),
            },
        };
        Self { operands: vec![[0; 2]; digits], inside }
    }

    /// Stores the next digit of both operands. A parallel level splits them as they pass.
    pub(super) fn write(&mut self, place: usize, pair: Pair) {
        self.operands[place] = pair;
        if let Inside::Parallel(children) = &mut self.inside {
            let half = self.operands.len() / 2;
            let served: &[usize] = if place < half { &[LOW] } else { &[HIGH, MIDDLE] };
            for &which in served {
                children[which].write(place % half, split(&self.operands, which, place % half));
            }
        }
    }

    /// A digit of the finished product. A level recombines its three as they pass.
    pub(super) fn read(&self, place: usize) -> Digit {
        let half = self.operands.len() / 2;
        match &self.inside {
            Inside::Comba { product, .. } => product[place],
            Inside::Parallel(children) => {
                recombine(half, place, |which, i| children[which].read(i))
            }
            Inside::Serial { products, .. } => {
                recombine(half, place, |which, i| products[which][i])
            }
        }
    }

    /// Moves one digit into or out of every unit of a tier that is 1 or deeper.
    pub(super) fn transfer(&mut self, tier: usize, transfer: Transfer) {
        match &mut self.inside {
            Inside::Comba { .. } => unreachable!("a tier has a serial level above it"),
            Inside::Parallel(children) => {
                children.iter_mut().for_each(|child| child.transfer(tier, transfer));
            }
            Inside::Serial { child, .. } if tier > 1 => child.transfer(tier - 1, transfer),
            Inside::Serial { child, products } => match transfer {
                Transfer::Feed { turn, digit } => {
                    child.write(digit, split(&self.operands, turn, digit))
                }
                Transfer::Drain { turn, digit } => products[turn][digit] = child.read(digit),
            },
        }
    }

    /// One cycle of every leaf.
    pub(super) fn multiply(&mut self, step: Product, digit_bits: u32) {
        match &mut self.inside {
            Inside::Parallel(children) => {
                children.iter_mut().for_each(|child| child.multiply(step, digit_bits));
            }
            Inside::Serial { child, .. } => child.multiply(step, digit_bits),
            Inside::Comba { accumulator, product } => {
                let ([a, _], [_, b]) =
                    (self.operands[step.row], self.operands[step.column - step.row]);
                let before = if step.column == 0 { [0; 2] } else { *accumulator };
                let [low, high] = digit_product(a, b, digit_bits);
                let [low, high] = [before[0] ^ low, before[1] ^ high];
                *accumulator = if step.ends_column { [high, 0] } else { [low, high] };
                if step.ends_column {
                    product[step.column] = low;
                    if step.column + 2 == product.len() {
                        product[step.column + 1] = high;
                    }
                }
            }
        }
    }

    /// The accumulator of the first leaf, low digit first.
    pub(super) fn accumulator(&self) -> [Digit; 2] {
        match &self.inside {
            Inside::Comba { accumulator, .. } => *accumulator,
            Inside::Parallel(children) => children[LOW].accumulator(),
            Inside::Serial { child, .. } => child.accumulator(),
        }
    }
}

/// One digit between a serial level and its child.
#[derive(Clone, Copy)]
pub(super) enum Transfer {
    Feed { turn: usize, digit: usize },
    Drain { turn: usize, digit: usize },
}

/// A digit of the operands of one of the three products.
fn split(operands: &[Pair], which: usize, place: usize) -> Pair {
    let (low, high) = (operands[place], operands[place + operands.len() / 2]);
    match which {
        LOW => low,
        HIGH => high,
        _ => [low[0] ^ high[0], low[1] ^ high[1]],
    }
}

/// A digit of `low + (low + high + middle) x^half + high x^(2 half)`, with x a digit's weight.
fn recombine(half: usize, place: usize, part: impl Fn(usize, usize) -> Digit) -> Digit {
    let mut digit = if place < 2 * half { part(LOW, place) } else { part(HIGH, place - 2 * half) };
    if (half..3 * half).contains(&place) {
        digit ^= part(LOW, place - half) ^ part(HIGH, place - half) ^ part(MIDDLE, place - half);
    }
    digit
}
