//! `wbsim vectors`

mod files;
mod record;

use std::path::PathBuf;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;
use wbsim_cipher::Algorithm;
use wbsim_hardware::{Core, FtpCore, FtpParams, Handover, Key, Multiplier, Operation};
use wbsim_report::table::{Cell, Table};
use zeroize::Zeroizing;

use self::record::{Recording, Target};
use super::{flag_error, one_of};
use crate::commands::cipher::linear::LinearArgs;
use crate::console::{self, Format, FormatArg};
use crate::failure::{Failure, Result};
use crate::hex_text;
use crate::output::ForceArg;

pub(super) const AFTER_HELP: &str = "The files hold the key, and only their owner may read them.

Example:
  wbsim vectors --cipher spnbox-32 --layer-states --output spnbox-32-vectors";

/// The most rows of a file, and the most steps that the units take, in one set of vectors.
const MOST_ROWS: u64 = 1_000_000;
const MOST_STEPS: u64 = 100_000_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// spnbox-8, spnbox-16, spnbox-24, spnbox-32, yoroi-16, yoroi-32 or warx-16
    #[arg(long, value_name = "NAME", value_parser = one_of(Algorithm::ALL, Algorithm::name))]
    cipher: Algorithm,
    /// encrypt, decrypt or table-gen
    #[arg(long, value_name = "NAME", default_value = "encrypt",
        value_parser = one_of(Operation::ALL, Operation::name))]
    operation: Operation,
    /// The design under test: core, or nlt for one NLT unit
    #[arg(long, value_name = "NAME", default_value = "core",
        value_parser = one_of(Target::ALL, Target::name))]
    unit: Target,
    /// The 16-byte key [default: drawn from the seed]
    #[arg(long, value_name = "HEX")]
    key: Option<String>,
    /// Seeds the input blocks, and the key unless it is given [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The number of input blocks [default: two batches, or 16 blocks of a table]
    #[arg(long, value_name = "N")]
    blocks: Option<u64>,
    /// The input blocks, in place of seeded ones
    #[arg(long, value_name = "BLOCKS", conflicts_with = "blocks")]
    hex: Option<String>,
    /// Also write the state after each layer, with its cycle and stage
    #[arg(long)]
    layer_states: bool,
    /// The folder to write to, which is made if need be
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    core: CoreArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The core (defaults as in a config)")]
struct CoreArgs {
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

impl Args {
    pub(super) fn run(self) -> Result {
        self.refuse_idle_flags()?;
        let core = self.core()?;
        // The key is drawn even if it is given, so that a seed always means the same blocks.
        let mut random = ChaCha8Rng::seed_from_u64(self.seed.unwrap_or(1));
        let mut key = Zeroizing::new(Key::default());
        random.fill_bytes(&mut *key);
        if let Some(text) = &self.key {
            key = hex_text::key("--key", text)?;
        }
        let input = self.input(&core, &mut random)?;
        let recording = Recording::new(self.unit, core, &key, &input, self.layer_states)?;
        let files = files::write(&recording, &self.output, &self.force)?;

        let (blocks, cycles) = (input.len() / self.cipher.block_bytes(), recording.cycles());
        let mut table = Table::new(["file", "holds"]);
        files.iter().for_each(|(path, holds)| table.push([Cell::text(path), Cell::text(holds)]));
        match self.format.format {
            Format::Table => console::print(&format!(
                "{}\nBlocks: {blocks}. The last result is due in cycle {cycles}. \
                 The files hold the key.\n",
                table.to_text()
            )),
            Format::Csv => console::print(&table.to_csv()),
            Format::Json => {
                let files: Vec<&String> = files.iter().map(|(path, _)| path).collect();
                console::print_json(&json!({ "blocks": blocks, "cycles": cycles, "files": files }))
            }
        }
    }

    fn refuse_idle_flags(&self) -> Result {
        let (core, table) = (&self.core, self.operation == Operation::TableGen);
        let nlt = (self.unit == Target::Nlt).then_some("--unit nlt");
        let table_gen = table.then_some("--operation table-gen");
        let nothing_drawn = (self.key.is_some() && (table || self.hex.is_some()))
            .then_some("a given key and no random blocks");
        let flags = [
            ("--operation table-gen", table, nlt),
            ("--layer-states", self.layer_states, nlt),
            ("--nlt-units", core.nlt_units.is_some(), nlt),
            ("--lt-units", core.lt_units.is_some(), nlt),
            ("--handover", core.handover.is_some(), nlt),
            ("--outer-rounds", core.outer_rounds.is_some(), nlt.or(table_gen)),
            ("--fold-bits", core.fold_bits.is_some(), nlt.or(table_gen)),
            ("--multiplier", core.multiplier.is_some(), nlt.or(table_gen)),
            ("--closing-aes-key", core.closing_aes_key.is_some(), nlt.or(table_gen)),
            ("--hex", self.hex.is_some(), table_gen),
            ("--seed", self.seed.is_some(), nothing_drawn),
        ];
        let linear = core.linear.given().map(|(flag, given)| (flag, given, nlt.or(table_gen)));
        let mut flags = flags.into_iter().chain(linear);
        match flags.find_map(|(flag, given, cause)| given.then_some(flag).zip(cause)) {
            Some((flag, cause)) => {
                Err(Failure::input(format!("{flag} has no effect with {cause}; leave it out")))
            }
            None => Ok(()),
        }
    }

    fn core(&self) -> Result<FtpCore> {
        let (flags, mut params) = (&self.core, FtpParams::new(self.cipher, self.operation));
        params.inner_rounds = flags.inner_rounds.unwrap_or(params.inner_rounds);
        params.outer_rounds = flags.outer_rounds.unwrap_or(params.outer_rounds);
        params.nlt_units = match self.unit {
            Target::Core => flags.nlt_units.unwrap_or(params.nlt_units),
            Target::Nlt => 1,
        };
        params.lt_units = flags.lt_units.unwrap_or(params.lt_units);
        params.fold_bits = flags.fold_bits.unwrap_or(params.fold_bits);
        params.handover = flags.handover.unwrap_or(params.handover);
        params.multiplier = flags.multiplier.unwrap_or(params.multiplier);
        let mut core = FtpCore::new(&params).map_err(flag_error)?;
        let cipher = flags.linear.adjust(core.cipher().clone())?;
        if flags.linear.modulus.is_some() {
            core = core.with_modulus(cipher.matrix().field().modulus()).map_err(flag_error)?;
        }
        if flags.linear.matrix.is_some() {
            core = core.with_matrix(cipher.matrix().entries()).map_err(flag_error)?;
        }
        if let Some(text) = &flags.closing_aes_key {
            let key = hex_text::key("--closing-aes-key", text)?;
            core = core.with_closing_aes_key(&key).map_err(flag_error)?;
        }
        Ok(core)
    }

    fn input(&self, core: &FtpCore, random: &mut ChaCha8Rng) -> Result<Vec<u8>> {
        let (size, table) = (self.cipher.block_bytes(), self.operation == Operation::TableGen);
        if let Some(text) = &self.hex {
            let input = hex_text::bytes("--hex", text)?;
            if input.len() % size != 0 {
                let found = input.len();
                return Err(Failure::input(format!(
                    "--hex: found {found} bytes, expected whole blocks of {size}"
                )));
            }
            self.check_blocks("--hex", (input.len() / size) as u64, core)?;
            return Ok(input.to_vec());
        }
        let batch = u64::from(core.batch_blocks());
        let usual = if table { 16 } else { (2 * batch).min(self.most_blocks(core)) };
        let blocks = self.blocks.unwrap_or(usual);
        self.check_blocks("--blocks", blocks, core)?;
        let mut input = vec![0; blocks as usize * size];
        if table {
            let width = self.cipher.element_bytes();
            for (value, element) in (0u32..).zip(input.chunks_mut(width)) {
                element.copy_from_slice(&value.to_le_bytes()[..width]);
            }
        } else {
            random.fill_bytes(&mut input);
        }
        Ok(input)
    }

    fn check_blocks(&self, flag: &str, blocks: u64, core: &FtpCore) -> Result {
        match self.most_blocks(core) {
            most if (1..=most).contains(&blocks) => Ok(()),
            most => Err(Failure::input(format!(
                "{flag}: found {blocks} blocks, expected 1 to {most} with these settings"
            ))),
        }
    }

    fn most_blocks(&self, core: &FtpCore) -> u64 {
        let (params, table) = (core.params(), self.operation == Operation::TableGen);
        if self.unit == Target::Nlt {
            return MOST_ROWS / u64::from(params.inner_rounds);
        }
        let passes = if table { 1 } else { u64::from(params.outer_rounds) };
        let steps = passes * core.stages().iter().map(|stage| stage.cycles).sum::<u64>();
        let rows = if self.layer_states && !table { 3 * passes } else { 1 };
        let most = (MOST_ROWS / rows).min(MOST_STEPS / steps);
        if table { most.min(core.batch_blocks().into()) } else { most }
    }
}
