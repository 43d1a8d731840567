//! The multiplier's state machine. The children of a parallel level run in step, so one machine
//! serves them all.
//!
//! A *tier* is a unit that is loaded and emptied a digit at a time. Tier 0 is the whole multiplier.
//! Tier `t` is the child of the `t`-th serial level, and runs three times for each run of its
//! parent.

use wbsim_hardware::{Controller, StageState};

use super::PolymulParams;

/// One digit product of the Comba schedule: `a[row] * b[column - row]`.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub(super) column: usize,
    pub(super) row: usize,
    pub(super) ends_column: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Idle,
    Load { tier: usize, digit: usize },
    Multiply(Product),
    Unload { tier: usize, digit: usize },
}

pub(super) struct Sequencer {
    tier_digits: Vec<usize>,
    leaf_digits: usize,
    digit_bits: u32,
    port_bits: u32,
    pub(super) phase: Phase,
    /// For each tier, which of its parent's three products it works on.
    pub(super) turns: Vec<usize>,
    /// The bits of an unfinished digit that have crossed a narrow port.
    bits_moved: u32,
}

impl Sequencer {
    pub(super) fn new(params: &PolymulParams) -> Self {
        let tier_digits: Vec<usize> =
            params.tier_digits().into_iter().map(|n| n as usize).collect();
        Self {
            turns: vec![0; tier_digits.len()],
            tier_digits,
            leaf_digits: params.leaf_digits() as usize,
            digit_bits: params.digit_bits,
            port_bits: params.bus_bits.min(params.digit_bits),
            phase: Phase::Idle,
            bits_moved: 0,
        }
    }

    fn at_port(&self) -> bool {
        matches!(self.phase, Phase::Load { tier: 0, .. } | Phase::Unload { tier: 0, .. })
    }

    /// Whether the next cycle only moves part of a digit through a port.
    pub(super) fn waits_for_port(&self) -> bool {
        self.at_port() && self.bits_moved + self.port_bits < self.digit_bits
    }

    fn product(&self, column: usize, row: usize) -> Phase {
        let ends_column = row == column.min(self.leaf_digits - 1);
        Phase::Multiply(Product { column, row, ends_column })
    }

    fn next_phase(&mut self) -> Phase {
        let (m, last_tier) = (self.leaf_digits, self.tier_digits.len() - 1);
        match self.phase {
            Phase::Load { tier, digit } if digit + 1 < self.tier_digits[tier] => {
                Phase::Load { tier, digit: digit + 1 }
            }
            Phase::Load { tier, .. } if tier < last_tier => {
                Phase::Load { tier: tier + 1, digit: 0 }
            }
            Phase::Load { .. } => {
                // What the port's last beat held beyond the operands is not part of the product.
                self.bits_moved = 0;
                self.product(0, 0)
            }
            Phase::Multiply(Product { column, row, ends_column: false }) => {
                self.product(column, row + 1)
            }
            Phase::Multiply(Product { column, .. }) if column < 2 * m - 2 => {
                self.product(column + 1, (column + 2).saturating_sub(m))
            }
            Phase::Multiply(_) => Phase::Unload { tier: last_tier, digit: 0 },
            Phase::Unload { tier, digit } if digit + 1 < 2 * self.tier_digits[tier] => {
                Phase::Unload { tier, digit: digit + 1 }
            }
            Phase::Unload { tier: 0, .. } | Phase::Idle => Phase::Idle,
            Phase::Unload { tier, .. } => {
                self.turns[tier] = (self.turns[tier] + 1) % 3;
                match self.turns[tier] {
                    0 => Phase::Unload { tier: tier - 1, digit: 0 },
                    _ => Phase::Load { tier, digit: 0 },
                }
            }
        }
    }
}

impl Controller for Sequencer {
    fn start(&mut self, _blocks: u32) {
        self.phase = Phase::Load { tier: 0, digit: 0 };
        self.turns.fill(0);
        self.bits_moved = 0;
    }

    fn tick(&mut self) -> bool {
        let waits = self.waits_for_port();
        if self.at_port() {
            self.bits_moved = (self.bits_moved + self.port_bits) % self.digit_bits;
        }
        if !waits {
            self.phase = self.next_phase();
        }
        matches!(self.phase, Phase::Idle)
    }

    fn stage(&self, index: usize) -> Option<StageState> {
        let tiers = self.tier_digits.len();
        let (active, tier) = match self.phase {
            Phase::Idle => return None,
            Phase::Load { tier, .. } => (tier, tier),
            Phase::Multiply(_) => (tiers, tiers - 1),
            Phase::Unload { tier, .. } => (2 * tiers - tier, tier),
        };
        (index == active).then(|| {
            let pass = self.turns[..=tier].iter().fold(0, |pass, turn| 3 * pass + turn);
            StageState::new(0, pass as u32, true)
        })
    }
}
