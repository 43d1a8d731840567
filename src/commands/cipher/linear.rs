//! The flags that give a space-hard cipher another modulus or matrix.

use wbsim_cipher::Params;
use wbsim_study::linear_layer::{LinearLayer, MatrixChoice};
use wbsim_study::names;

use crate::failure::{Failure, Result};
use crate::{console, hex_text};

#[derive(clap::Args)]
pub(crate) struct LinearArgs {
    /// An invertible matrix, row by row, or `random` for an MDS one [default: the cipher's]
    #[arg(long, value_name = "HEX,HEX,...")]
    pub(crate) matrix: Option<String>,
    /// Which random matrix [default: 1]
    #[arg(long, value_name = "N")]
    matrix_seed: Option<u64>,
    /// An irreducible modulus of the cipher's degree, with its top bit [default: the cipher's]
    #[arg(long, value_name = "HEX")]
    pub(crate) modulus: Option<String>,
}

impl LinearArgs {
    pub(crate) fn given(&self) -> [(&'static str, bool); 3] {
        [
            ("--matrix", self.matrix.is_some()),
            ("--matrix-seed", self.matrix_seed.is_some()),
            ("--modulus", self.modulus.is_some()),
        ]
    }

    /// `params` with whatever the flags change. It warns of a matrix that is not MDS.
    pub(crate) fn adjust(&self, params: Params) -> Result<Params> {
        let matrix = |text: &str| match names::same(text, "random") {
            true => Ok(MatrixChoice::Random),
            false => hex_text::numbers("--matrix", text).map(MatrixChoice::Entries),
        };
        let modulus = |text: &str| hex_text::number("--modulus", text);
        let layer = LinearLayer {
            modulus: self.modulus.as_deref().map(modulus).transpose()?,
            matrix: self.matrix.as_deref().map(matrix).transpose()?,
            matrix_seed: self.matrix_seed,
        };
        let params = layer.apply(params).map_err(|(key, message)| {
            Failure::input(format!("--{}: {message}", key.replace('_', "-")))
        })?;
        layer.warning(&params).into_iter().for_each(console::warn);
        Ok(params)
    }
}
