//! The flags that describe the core, or the unit of it that is tested.

use wbsim_cipher::Algorithm;
use wbsim_hardware::{FtpCore, FtpParams, Handover, Multiplier, Operation};

use super::unit::{Flag, Unit, no_effect};
use crate::commands::cipher::linear::LinearArgs;
use crate::failure::{Failure, Result};
use crate::flags::one_of;
use crate::hex_text;

#[derive(clap::Args)]
#[command(next_help_heading = "The core (defaults as in a config)")]
pub(super) struct CoreArgs {
    /// The rounds of the S-box
    #[arg(long, value_name = "N")]
    inner_rounds: Option<u32>,
    /// The rounds over the block
    #[arg(long, value_name = "N")]
    outer_rounds: Option<u32>,
    /// The stages that share the inner rounds
    #[arg(long, value_name = "N")]
    nlt_units: Option<u32>,
    /// The stages that share the matrix product; 0 for a dedicated layer
    #[arg(long, value_name = "N")]
    lt_units: Option<u32>,
    /// The bits that the multiplier takes in a cycle
    #[arg(long, value_name = "K")]
    fold_bits: Option<u32>,
    /// overlapped or every-stage
    #[arg(long, value_name = "NAME", value_parser = one_of(Handover::ALL, Handover::name))]
    handover: Option<Handover>,
    /// montgomery or lsb-first
    #[arg(long, value_name = "NAME", value_parser = one_of(Multiplier::ALL, Multiplier::name))]
    multiplier: Option<Multiplier>,
    #[command(flatten)]
    linear: LinearArgs,
    /// End Yoroi with one AES-128 encryption under this key
    #[arg(long, value_name = "HEX")]
    closing_aes_key: Option<String>,
}

impl CoreArgs {
    pub(super) fn flags(&self) -> impl Iterator<Item = Flag> {
        use Unit::{Core, Lt, Nlt, Vmm};
        let flags = [
            Flag::new("--inner-rounds", self.inner_rounds.is_some(), &[Core, Nlt]),
            Flag::new("--nlt-units", self.nlt_units.is_some(), &[Core]),
            Flag::new("--lt-units", self.lt_units.is_some(), &[Core, Lt]),
            Flag::new("--handover", self.handover.is_some(), &[Core]),
        ];
        let of_whole_rounds = [
            Flag::new("--outer-rounds", self.outer_rounds.is_some(), &[Core]),
            Flag::new("--fold-bits", self.fold_bits.is_some(), &[Core, Vmm, Lt]),
            Flag::new("--multiplier", self.multiplier.is_some(), &[Core, Vmm]),
            Flag::new("--closing-aes-key", self.closing_aes_key.is_some(), &[Core]),
        ];
        let linear = self.linear.given().map(|(name, given)| {
            Flag::new(name, given, if name == "--modulus" { &[Core, Vmm, Lt] } else { &[Core, Lt] })
        });
        flags.into_iter().chain(of_whole_rounds.into_iter().chain(linear).map(Flag::not_for_tables))
    }

    /// The core, or one that has the unit in it.
    pub(super) fn build(
        &self,
        unit: Unit,
        cipher: Algorithm,
        operation: Operation,
    ) -> Result<FtpCore> {
        let mut params = FtpParams::new(cipher, operation);
        match unit {
            Unit::Nlt => params.nlt_units = 1,
            Unit::Vmm => params.lt_units = 1,
            Unit::Lt => params.lt_units = params.lt_units.min(1),
            Unit::Core | Unit::Chip => {}
        }
        params.inner_rounds = self.inner_rounds.unwrap_or(params.inner_rounds);
        params.outer_rounds = self.outer_rounds.unwrap_or(params.outer_rounds);
        params.nlt_units = self.nlt_units.unwrap_or(params.nlt_units);
        params.lt_units = self.lt_units.unwrap_or(params.lt_units);
        params.fold_bits = self.fold_bits.unwrap_or(params.fold_bits);
        params.handover = self.handover.unwrap_or(params.handover);
        params.multiplier = self.multiplier.unwrap_or(params.multiplier);
        match (unit, params.lt_units) {
            (Unit::Lt, 0) if self.fold_bits.is_some() => {
                return Err(no_effect("--fold-bits", "a dedicated layer (--lt-units 0)"));
            }
            (Unit::Lt, found @ 2..) => {
                return Err(Failure::input(format!(
                    "--lt-units: found {found}, expected 1 with --unit lt, or 0 for a dedicated layer"
                )));
            }
            _ => {}
        }

        let mut core = FtpCore::new(&params).map_err(Failure::bad_flag)?;
        let cipher = self.linear.adjust(core.cipher().clone())?;
        if self.linear.modulus.is_some() {
            core =
                core.with_modulus(cipher.matrix().field().modulus()).map_err(Failure::bad_flag)?;
        }
        if self.linear.matrix.is_some() {
            core = core.with_matrix(cipher.matrix().entries()).map_err(Failure::bad_flag)?;
        }
        if let Some(text) = &self.closing_aes_key {
            let key = hex_text::key("--closing-aes-key", text)?;
            core = core.with_closing_aes_key(&key).map_err(Failure::bad_flag)?;
        }
        Ok(core)
    }
}
