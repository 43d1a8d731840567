//! `wbsim unit star`.

use wbsim_engines::{ArxCore, ArxParams, ArxVariant};

use super::{pack_words, print_result, run_block, unpack_words};
use crate::console::{self, FormatArg};
use crate::failure::{Failure, Result};
use crate::flags::one_of;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The engine
    #[arg(long, value_name = "NAME", default_value = "ppe")]
    #[arg(value_parser = one_of(ArxVariant::ALL, ArxVariant::name))]
    engine: ArxVariant,
    /// 16, 32 or 64
    #[arg(long, value_name = "W", default_value_t = ArxParams::default().word_bits)]
    word_bits: u32,
    /// The four words of the left operand, word 0 first
    #[arg(long, value_name = "HEX,HEX,HEX,HEX")]
    x: String,
    /// The four words of the right operand
    #[arg(long, value_name = "HEX,HEX,HEX,HEX")]
    y: String,
    #[command(flatten)]
    output: FormatArg,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let mut params = ArxParams::default();
        (params.variant, params.word_bits) = (self.engine, self.word_bits);
        let core = ArxCore::new(&params).map_err(Failure::bad_flag)?;
        let widths = [self.word_bits; 4];
        let input = [pack_words("--x", &self.x, &widths)?, pack_words("--y", &self.y, &widths)?];
        let result = run_block(&core, &input.concat())?;
        if let Some(warning) = core.warning() {
            console::warn(warning);
        }
        let z = unpack_words(&result.output, &widths);
        print_result(self.output.format, &[("z", z.into()), ("cycles", result.cycles.into())])
    }
}
