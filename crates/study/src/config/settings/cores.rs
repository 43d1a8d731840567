//! The keys of a group of cores.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use wbsim_cipher::Algorithm;
use wbsim_engines::{AesMode, ArxVariant, Level};
use wbsim_hardware::{Handover, Multiplier, Operation};
use wbsim_sim::limits::{CORES, STEP_CYCLES};

use crate::config::values::{Choice, Engine, UnitsBuilt};

/// Equal cores.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CoreGroup {
    /// How many. Default 1.
    #[schemars(range(min = 1, max = CORES))]
    pub(crate) count: Option<u32>,
    /// The kind of core. Default ftp.
    pub(crate) engine: Option<Choice<Engine>>,
    /// ftp: the cipher. Required.
    pub(crate) cipher: Option<Choice<Algorithm>>,
    /// ftp, aes: what is done with the cipher. Default encrypt.
    pub(crate) operation: Option<Choice<Operation>>,
    /// ftp: rounds of the keyed S-box. Default: the cipher's.
    pub(crate) inner_rounds: Option<u32>,
    /// ftp: times round the ring. Default: the cipher's.
    pub(crate) outer_rounds: Option<u32>,
    /// ftp: non-linear stages in the ring. Default: as in UpWB for this cipher.
    pub(crate) nlt_units: Option<u32>,
    /// ftp: linear stages in the ring; 0 is a dedicated layer. Default: as in UpWB for this cipher.
    pub(crate) lt_units: Option<u32>,
    /// ftp: bits that the multiplier does in a cycle. Default 4.
    pub(crate) fold_bits: Option<u32>,
    /// ftp: which stages take a cycle to pass a block on. Default overlapped.
    pub(crate) handover: Option<Choice<Handover>>,
    /// ftp: the design of the vector multiplier. Default montgomery.
    pub(crate) multiplier: Option<Choice<Multiplier>>,
    /// ftp: the units that the area counts. Default: in-use if the group gives nlt_units or
    /// lt_units, and otherwise published.
    pub(crate) units_built: Option<Choice<UnitsBuilt>>,
    /// ftp: further ciphers that the core can change to.
    #[schemars(length(max = 32))]
    pub(crate) also_runs: Option<Vec<Alternative>>,
    /// ftp: what a change of cipher costs. Required with also_runs.
    #[schemars(range(max = STEP_CYCLES))]
    pub(crate) switch_cycles: Option<u64>,
    /// fixed: cycles of a batch. Required.
    #[schemars(range(min = 1, max = STEP_CYCLES))]
    pub(crate) cycles: Option<u64>,
    /// fixed, aes, arx: blocks of a batch. Required for fixed; otherwise 8 by default.
    #[schemars(range(min = 1))]
    pub(crate) blocks: Option<u32>,
    /// aes: the mode of operation. Default ecb.
    pub(crate) mode: Option<Choice<AesMode>>,
    /// aes: two pipeline stages in a round. Default false.
    pub(crate) pipelined: Option<bool>,
    /// arx: the programmable element, or one of the custom engines. Default ppe.
    pub(crate) variant: Option<Choice<ArxVariant>>,
    /// arx: the size of a word. Default: the program's, or 16.
    pub(crate) word_bits: Option<u32>,
    /// arx: a file of assembly for the programmable element, relative to the config. Default: the
    /// star operation.
    pub(crate) program: Option<String>,
    /// arx: the SHA-256 that the text of the program must have.
    pub(crate) program_sha256: Option<String>,
    /// polymul: coefficients of each operand. Default 8467.
    pub(crate) degree: Option<u32>,
    /// polymul: the Karatsuba levels, outermost first. Default: one, parallel.
    pub(crate) levels: Option<Vec<Choice<Level>>>,
    /// polymul: the width of a digit. Default 64.
    pub(crate) digit_bits: Option<u32>,
    /// polymul: the width of the multiplier's own bus. Default: a digit.
    pub(crate) bus_bits: Option<u32>,
}

/// A cipher that an FTP core can change to.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alternative {
    /// The cipher.
    pub(crate) cipher: Choice<Algorithm>,
    /// Default encrypt.
    pub(crate) operation: Option<Choice<Operation>>,
    /// Default: the cipher's.
    pub(crate) inner_rounds: Option<u32>,
    /// Default: the cipher's.
    pub(crate) outer_rounds: Option<u32>,
    /// Default: as in UpWB for this cipher.
    pub(crate) nlt_units: Option<u32>,
    /// Default: as in UpWB for this cipher.
    pub(crate) lt_units: Option<u32>,
}
