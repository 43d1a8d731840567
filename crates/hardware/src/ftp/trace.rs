//! The state after each layer, with the cycle and the stage that produced it.

use wbsim_cipher::Layer;

use super::datapath::FtpDatapath;
use super::program::Action;
use super::{FtpCore, Operation};
use crate::{Batch, Core, Datapath, Key, ParameterError};

/// One entry of [`FtpCore::trace`]. It has no `Debug`: such states give away the key.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerState {
    /// The cycle that computes the state, counted from the batch's start.
    pub cycle: u64,
    /// The place in [`Core::stages`] of the stage that computes it.
    pub stage: usize,
    /// The block's place in its batch.
    pub block: u32,
    /// The outer round, from 1. Decryption counts down.
    pub round: u32,
    /// What was done, or in decryption undone.
    pub layer: Layer,
    /// The block afterwards, byte 0 lowest.
    pub state: u128,
}

impl FtpCore {
    /// Runs one batch through the modelled units, and shows `watch` the state after every inner
    /// round and every layer, in the order of their cycles.
    pub fn trace(
        &self,
        key: &Key,
        batch: Batch<'_>,
        mut watch: impl FnMut(LayerState),
    ) -> Result<(), ParameterError> {
        let mut datapath = FtpDatapath::new(self);
        if !(1..=self.batch_blocks()).contains(&batch.blocks) {
            let expected = format!("1 to {}", self.batch_blocks());
            return Err(ParameterError::new("blocks", batch.blocks, expected));
        }
        let bytes = batch.blocks as usize * datapath.input_block_bytes();
        if batch.input.len() != bytes {
            let found = format!("{} bytes", batch.input.len());
            return Err(ParameterError::new("input", found, bytes.to_string()));
        }
        let decrypts = self.params.operation == Operation::Decrypt;
        datapath.replay(key, batch, |cycle, action, flight| {
            let (stage, block, round, state) =
                (flight.stage, flight.block, flight.round, flight.data);
            let mut show = |layer| watch(LayerState { cycle, stage, block, round, layer, state });
            match action {
                Action::InnerRound(n) => {
                    show(Layer::InnerRound(n));
                    if !decrypts && n == self.params.inner_rounds {
                        show(Layer::Nonlinear);
                    }
                }
                Action::AddFirstKey if decrypts => show(Layer::Nonlinear),
                Action::LastAccumulation | Action::DedicatedLayer => show(Layer::Linear),
                Action::AddConstants => show(Layer::Affine),
                _ if action.ends_aes(self.params.operation.direction()) => show(Layer::ClosingAes),
                Action::AddFirstKey
                | Action::ProductStep(_)
                | Action::AesRound(_)
                | Action::FlipBit(_) => {}
            }
        });
        Ok(())
    }
}
