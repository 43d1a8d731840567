//! A user's own modulus and matrix, as configs and flags give them.

use wbsim_cipher::Params;

/// The seed of a random matrix, if none is given.
const DEFAULT_SEED: u64 = 1;

/// A matrix in place of the published one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MatrixChoice {
    /// A random MDS matrix.
    Random,
    /// These entries, row by row.
    Entries(Vec<u64>),
}

/// What a user changes in a cipher's linear layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinearLayer {
    /// The modulus of the field, with its top bit.
    pub modulus: Option<u64>,
    /// The matrix of encryption.
    pub matrix: Option<MatrixChoice>,
    /// Which random matrix.
    pub matrix_seed: Option<u64>,
}

/// The key at fault, and what is wrong with it.
pub type Refusal = (&'static str, String);

impl LinearLayer {
    /// Whether the user gave a modulus or a matrix.
    pub fn is_given(&self) -> bool {
        self.modulus.is_some() || self.matrix.is_some()
    }

    /// `params` with this modulus and matrix.
    pub fn apply(&self, mut params: Params) -> Result<Params, Refusal> {
        if let Some(seed) = self.matrix_seed
            && self.matrix != Some(MatrixChoice::Random)
        {
            let message = format!("found {seed}, expected it only where the matrix is `random`");
            return Err(("matrix_seed", message));
        }
        if let Some(modulus) = self.modulus {
            params =
                params.with_modulus(modulus).map_err(|error| ("modulus", error.to_string()))?;
        }
        match &self.matrix {
            None => Ok(params),
            Some(MatrixChoice::Random) => {
                Ok(params.with_random_matrix(self.matrix_seed.unwrap_or(DEFAULT_SEED)))
            }
            Some(MatrixChoice::Entries(entries)) => {
                let bits = params.matrix().field().bits();
                let narrow = |&entry: &u64| {
                    let wide =
                        || format!("the entry {entry:#x} does not fit a field of {bits} bits");
                    u32::try_from(entry).map_err(|_| ("matrix", wide()))
                };
                let entries: Vec<u32> = entries.iter().map(narrow).collect::<Result<_, _>>()?;
                params.with_matrix(&entries).map_err(|error| ("matrix", error.to_string()))
            }
        }
    }

    /// What to tell a user whose choice, once applied, is not known to be MDS.
    pub fn warning(&self, applied: &Params) -> Option<String> {
        let matrix = self.is_given().then(|| applied.matrix())?;
        let verdict = match matrix.is_mds_if_known() {
            Some(true) => return None,
            Some(false) => "is not MDS, so it spreads differences less than the best can",
            None => "may not be MDS: it has too many minors to check",
        };
        Some(format!("the matrix, modulo {:#x}, {verdict}", matrix.field().modulus()))
    }
}
