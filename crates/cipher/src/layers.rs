//! The layers of a cipher, and their order.

use crate::keys::RoundKeys;
use crate::{Direction, Params, YoroiOrder};

/// What a [`Step`] did, or in decryption undid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// Inner round `n` of the S-box, from 1, on every element.
    ///
    /// Encryption gives `F(b) ^ k[n]`, with `k[0]` added before round 1. Decryption counts down
    /// and gives `F^-1(b ^ k[n])`; `k[0]` is still in the state after round 1.
    InnerRound(u32),
    /// The whole S-box on every element. Its inner rounds come just before it in a trace.
    Nonlinear,
    /// The matrix.
    Linear,
    /// The round constants.
    Affine,
    /// Yoroi's optional AES-128, which counts as part of the last round.
    ClosingAes,
}

impl Layer {
    /// The name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::InnerRound(_) => "inner-round",
            Self::Nonlinear => "nonlinear",
            Self::Linear => "linear",
            Self::Affine => "affine",
            Self::ClosingAes => "closing-aes",
        }
    }
}

/// One entry of a [trace](crate::Cipher::trace). Neighbouring entries give away the round keys.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The outer round, from 1. Decryption counts down.
    pub round: u32,
    /// What was just done.
    pub layer: Layer,
    /// The block afterwards.
    pub state: Vec<u8>,
}

/// The three layers that outer rounds are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outer {
    Nonlinear,
    Linear,
    Affine,
}

/// Each layer with its round, in the order in which `direction` meets them.
#[inline]
pub(crate) fn sequence(
    params: &Params,
    direction: Direction,
) -> impl Iterator<Item = (u32, Outer)> {
    let yoroi = params.algorithm().is_yoroi();
    let round = match params.yoroi_order() {
        YoroiOrder::AffineFirst if yoroi => [Outer::Nonlinear, Outer::Affine, Outer::Linear],
        _ => [Outer::Nonlinear, Outer::Linear, Outer::Affine],
    };
    // Yoroi's last round stops after its S-boxes.
    let count = 3 * params.outer_rounds() - if yoroi { 2 } else { 0 };
    (0..count).map(move |step| {
        let place = if direction == Direction::Encrypt { step } else { count - 1 - step };
        (place / 3 + 1, round[place as usize % 3])
    })
}

/// What a back end is asked to do to each block.
pub(crate) struct Job<'a> {
    pub(crate) params: &'a Params,
    pub(crate) keys: &'a RoundKeys,
    pub(crate) direction: Direction,
    /// To make a table: one nonlinear layer with this S-box, in place of the whole cipher.
    pub(crate) only_sbox: Option<usize>,
}

impl Job<'_> {
    #[inline]
    pub(crate) fn layers(&self) -> impl Iterator<Item = (u32, Outer)> {
        let whole = self.only_sbox.is_none();
        let wanted = move |&(_, layer): &(u32, Outer)| whole || layer == Outer::Nonlinear;
        sequence(self.params, self.direction).filter(wanted).take(if whole {
            usize::MAX
        } else {
            1
        })
    }

    #[inline]
    pub(crate) fn keys_of_round(&self, round: u32) -> &[u32] {
        self.keys.of_sbox(self.only_sbox.unwrap_or(self.params.sbox_of_round(round)))
    }
}
