//! The constant multipliers of the inverse MixColumns, in XOR gates.

use wbsim_hardware::{ParameterError, XorNetwork, XorSearch};

use crate::check::{Check, Evidence};

const SOURCE: &str = "UpWB section 4.3 and SiWB section IV-C";
const DEPTH: usize = 3;

/// The constant, then its XORs: direct, by UpWB's backward search, and by SiWB's search.
const PUBLISHED: [(u8, u64, u64, u64); 2] = [(0x68, 26, 18, 14), (0xd1, 29, 19, 17)];

const OPEN_CHOICES: &str = "UpWB does not say how its search breaks ties. This one finds a smaller \
    network of the same depth.";
const SMALLER: &str = "Annealing finds a network of the same depth with one XOR less.";

pub(super) fn checks() -> Result<Vec<Check>, ParameterError> {
    let mut checks = Vec::new();
    for (constant, direct, backward, best) in PUBLISHED {
        let name = |what: &str| format!("0x{constant:02x}: {what}");
        let searched = |what: &str,
                        search: XorSearch,
                        published: u64,
                        reason: &str|
         -> Result<_, ParameterError> {
            let network = XorNetwork::new(constant, 0x11b, search)?;
            let xors = network.xors() as u64;
            let check = Check::exact(SOURCE, name(what), "XORs", published, xors);
            Ok((
                check.known_difference(
                    xors < published && network.depth() as usize == DEPTH,
                    reason,
                ),
                network,
            ))
        };
        let (by_backward, _) =
            searched("backward search", XorSearch::Backward, backward, OPEN_CHOICES)?;
        let (by_annealing, network) = searched("best search", XorSearch::Anneal, best, SMALLER)?;
        checks.extend([
            Check::exact(SOURCE, name("direct"), "XORs", direct, network.direct_xors() as u64),
            by_backward,
            by_annealing,
            Check::exact(SOURCE, name("depth"), "gates", DEPTH as u64, network.depth() as u64),
        ]);
    }
    Ok(checks.into_iter().map(|check| check.counting_as(Evidence::Prediction)).collect())
}
