//! Which block is where in each cycle.
//!
//! A block has eleven clocks: it enters in clock 0, and clocks 1 to 10 are the rounds. The pipeline
//! cuts each round after the inverter. Clock 0 does not use the inverter, so it stays one cycle.

use wbsim_hardware::{Controller, StageState};

use super::{AesParams, ROUNDS};

pub(super) fn stage_names(params: &AesParams) -> &'static [&'static str] {
    if params.pipelined { &["linear", "inverter"] } else { &["round"] }
}

/// A block, and the clock that it is in.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) block: u32,
    pub(super) clock: u32,
}

pub(super) struct Sequencer {
    params: AesParams,
    blocks: u32,
    entered: u32,
    /// The block that is in the logic which feeds the data register.
    pub(super) linear: Option<Turn>,
    /// The block that is in the inverters, in the pipelined design.
    pub(super) inverter: Option<Turn>,
}

impl Sequencer {
    pub(super) fn new(params: AesParams) -> Self {
        Self { params, blocks: 0, entered: 0, linear: None, inverter: None }
    }

    fn admit(&mut self) {
        let waits = self.params.is_chained() && self.inverter.is_some();
        if self.linear.is_none() && !waits && self.entered < self.blocks {
            self.linear = Some(Turn { block: self.entered, clock: 0 });
            self.entered += 1;
        }
    }
}

impl Controller for Sequencer {
    fn start(&mut self, blocks: u32) {
        *self = Self { blocks, ..Self::new(self.params) };
        self.admit();
    }

    fn tick(&mut self) -> bool {
        let unfinished = self.linear.filter(|turn| turn.clock < ROUNDS);
        let next = unfinished.map(|turn| Turn { clock: turn.clock + 1, ..turn });
        self.linear =
            if self.params.pipelined { std::mem::replace(&mut self.inverter, next) } else { next };
        self.admit();
        self.linear.is_none() && self.inverter.is_none()
    }

    fn stage(&self, index: usize) -> Option<StageState> {
        match index {
            0 => self.linear.map(|turn| StageState::new(turn.block, turn.clock, true)),
            1 => self.inverter.map(|turn| StageState::new(turn.block, turn.clock - 1, true)),
            _ => None,
        }
    }
}
