//! The multiplier against Zoni, Galimberti and Fornaciari. The text of their section IV-C gives
//! only the two ends of the times on each device, and does not say at which degrees.

use wbsim_engines::{Level, PolymulCore, PolymulParams, stepped_cycles};
use wbsim_hardware::{Core, ParameterError};

use crate::check::{Check, Evidence};

const CLOCK_NS: f64 = 7.0;

/// The paper's Table 1: LEDAcrypt's public-key cryptosystem.
const DEGREES: [u32; 9] = [8467, 9643, 14717, 15013, 17827, 22853, 24533, 28477, 37619];

/// The least and greatest degree of LEDAcrypt's key encapsulation, reference code 2.0.
const KEM_DEGREES: [u32; 2] = [7547, 36877];

/// The deepest design in the paper's Fig. 8.
const MOST_LEVELS: u32 = 5;

struct Device {
    name: &'static str,
    /// From the paper's Table 2.
    block_rams: u64,
    /// What the paper's search chose at every degree.
    parallel_levels: usize,
    /// Shortest and longest.
    microseconds: [f64; 2],
    /// Not published: the differences that the reasons below explain. These are the model's cycles
    /// at the ends of Table 1, and its choices once serial levels may compete.
    understood: ([u64; 2], &'static str),
}

const DEVICES: [Device; 2] = [
    Device {
        name: "Artix-7 12",
        block_rams: 20,
        parallel_levels: 1,
        microseconds: [27.0, 597.0],
        understood: ([4891, 88_200], "serial+parallel or parallel"),
    },
    Device {
        name: "Artix-7 200",
        block_rams: 365,
        parallel_levels: 3,
        microseconds: [4.0, 50.0],
        understood: (
            [697, 7252],
            "parallel+parallel+parallel or parallel+parallel+parallel+serial",
        ),
    },
];

const OTHER_DEGREES: &str = "On the Artix-7 12 the digit products alone take longer than published \
    at Table 1's degrees (31.4 and 605 us). All four times fit LEDAcrypt's KEM degrees instead.";
const INFERRED: &str = "An inference, not a prediction: these degrees and the transfer time were \
    chosen after Table 1's degrees failed to fit. The authors have not confirmed them.";
const ESTIMATED: &str = "Block RAMs are an estimate, and logic is not counted.";
const SERIAL_FITS: &str = "By the estimate a faster design with a serial level fits. The estimate \
    probably counts a fifth too few block RAMs and counts no logic, and no published time checks a \
    serial level.";

fn multiplier(degree: u32, levels: &[Level]) -> Result<PolymulCore, ParameterError> {
    let mut params = PolymulParams::default();
    (params.degree, params.levels) = (degree, levels.to_vec());
    PolymulCore::new(&params)
}

fn label(levels: &[Level]) -> String {
    levels.iter().map(|level| level.name()).collect::<Vec<_>>().join("+")
}

/// Every list of levels, the shortest first.
fn all_designs() -> Vec<Vec<Level>> {
    let design =
        |depth, choices: usize| (0..depth).map(|level| Level::ALL[choices >> level & 1]).collect();
    (0..=MOST_LEVELS)
        .flat_map(|depth| (0..1 << depth).map(move |choices| design(depth, choices)))
        .collect()
}

impl Device {
    fn levels(&self) -> Vec<Level> {
        vec![Level::Parallel; self.parallel_levels]
    }

    fn time(&self, end: usize, degree: u32, origin: &str) -> Result<(Check, u64), ParameterError> {
        let cycles = stepped_cycles(&multiplier(degree, &self.levels())?, 1);
        let source = format!("Zoni et al., section IV-C, times ({origin})");
        let name = format!(
            "polymul {}: {} time, p = {degree} ({origin})",
            self.name,
            ["shortest", "longest"][end]
        );
        let simulated = cycles as f64 * CLOCK_NS / 1e3;
        Ok((Check::near(&source, name, "us", self.microseconds[end], simulated, 0.5), cycles))
    }

    /// The fastest of `designs` that fits, at each degree of Table 1; each winner is named once.
    fn choice(&self, among: &str, designs: &[Vec<Level>]) -> Result<Check, ParameterError> {
        let mut winners = Vec::new();
        for degree in DEGREES {
            let mut fitting = Vec::new();
            for levels in designs {
                let core = multiplier(degree, levels)?;
                if core.block_rams() <= self.block_rams {
                    fitting.push((core.cost(1).run_cycles, levels));
                }
            }
            let fastest = fitting.into_iter().min_by_key(|&(cycles, _)| cycles);
            winners.extend(
                fastest.map(|(_, levels)| label(levels)).filter(|winner| !winners.contains(winner)),
            );
        }
        let name = format!("polymul {}: best of {among}", self.name);
        let (published, simulated) = (label(&self.levels()), winners.join(" or "));
        let holds = published == simulated;
        Ok(Check::claim("Zoni et al., section IV-C, designs", name, published, simulated, holds)
            .with_caveat(ESTIMATED)
            .counting_as(Evidence::Prediction))
    }
}

pub(super) fn checks() -> Result<Vec<Check>, ParameterError> {
    let designs = all_designs();
    let mut parallel = designs.clone();
    parallel.retain(|levels| !levels.contains(&Level::Serial));

    let mut checks = Vec::new();
    for device in &DEVICES {
        let (understood_cycles, understood_choice) = device.understood;
        for (end, degree) in [DEGREES[0], DEGREES[8]].into_iter().enumerate() {
            let (check, cycles) = device.time(end, degree, "Table 1")?;
            checks.push(
                check
                    .not_reproduced(cycles == understood_cycles[end], OTHER_DEGREES)
                    .counting_as(Evidence::Prediction),
            );
            let (check, _) = device.time(end, KEM_DEGREES[end], "KEM")?;
            checks.push(check.with_caveat(INFERRED).counting_as(Evidence::Calibration));
        }
        checks.push(device.choice("the all-parallel designs", &parallel)?);
        let check = device.choice("all designs", &designs)?;
        let as_understood = check.simulated == understood_choice;
        checks.push(check.known_difference(as_understood, SERIAL_FITS));
    }
    Ok(checks)
}
