//! `wbsim unit polymul`.

use wbsim_engines::{Level, PolymulCore, PolymulParams};
use wbsim_study::names;

use super::{print_result, run_block};
use crate::console::FormatArg;
use crate::failure::{Failure, Result};
use crate::hex_text;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The coefficients of an operand; the product is also reduced modulo x^P + 1
    #[arg(long, value_name = "P")]
    degree: u32,
    /// The Karatsuba levels, outermost first, each parallel or serial; or none
    #[arg(long, value_name = "LEVEL,...", default_value = "parallel")]
    levels: String,
    /// The width of a digit: 8, 16, 32, 64 or 128
    #[arg(long, value_name = "N", default_value_t = PolymulParams::default().digit_bits)]
    digit_bits: u32,
    /// The width of the unit's ports
    #[arg(long, value_name = "N", default_value_t = PolymulParams::default().bus_bits)]
    bus_bits: u32,
    /// Bytes, the lowest first: x^i is bit i % 8 of byte i / 8. Missing bytes are zero
    #[arg(long, value_name = "HEX")]
    a: String,
    /// The other operand
    #[arg(long, value_name = "HEX")]
    b: String,
    #[command(flatten)]
    output: FormatArg,
}

fn levels(text: &str) -> Result<Vec<Level>> {
    if text.is_empty() || names::same(text, "none") {
        return Ok(Vec::new());
    }
    let level = |name| {
        names::choose(name, Level::ALL, Level::name)
            .map_err(|expected| Failure::input(format!("--levels: found `{name}`, {expected}")))
    };
    text.split([',', '+']).map(level).collect()
}

fn operand(flag: &str, text: &str, degree: u32) -> Result<Vec<u8>> {
    let mut bytes = hex_text::bytes(flag, text)?.to_vec();
    if bytes.is_empty() {
        return Err(Failure::input(format!("{flag}: found no bytes, expected at least one")));
    }
    let top = bytes.iter().rposition(|&byte| byte != 0);
    let power = top.map_or(0, |place| 8 * place + bytes[place].ilog2() as usize);
    if power >= degree as usize {
        return Err(Failure::input(format!(
            "{flag}: found the term x^{power}, expected powers below --degree {degree}; \
             x^i is bit i % 8 of byte i / 8"
        )));
    }
    bytes.resize(degree.div_ceil(8) as usize, 0);
    Ok(bytes)
}

impl Args {
    pub(super) fn run(self) -> Result {
        let mut params = PolymulParams::default();
        (params.degree, params.levels) = (self.degree, levels(&self.levels)?);
        (params.digit_bits, params.bus_bits) = (self.digit_bits, self.bus_bits);
        let core = PolymulCore::new(&params).map_err(Failure::bad_flag)?;
        let input = [operand("--a", &self.a, self.degree)?, operand("--b", &self.b, self.degree)?];
        let result = run_block(&core, &input.concat())?;
        print_result(
            self.output.format,
            &[
                ("product", hex::encode(&result.output).into()),
                ("reduced", hex::encode(core.reduce(&result.output)).into()),
                ("cycles", result.cycles.into()),
                ("block_rams", core.block_rams().into()),
            ],
        )
    }
}
