//! The tower-field AES core against Ueno et al. Clocks and areas are inputs; only cycles are simulated.

use wbsim_engines::{AesCore, AesMode, AesParams, stepped_cycles};
use wbsim_hardware::ParameterError;

use super::aes_tables::{DESIGNS, Row, STATED_CLOCKS, TABLES};
use crate::check::{Check, Evidence, Status};

/// Half of the last digit of every printed figure.
const ROUNDING: f64 = 0.005;

const NOT_SIMULATED: &str =
    "Arithmetic only: this design is not modelled, so its cycles are those that the paper states.";
const MIXED_CLOCKS: &str = "The printed row takes 10 clocks for its latency, as the paper states \
    for this design, but 11 for its throughput and efficiency.";

fn cycles_per_block(mode: AesMode, pipelined: bool) -> Result<f64, ParameterError> {
    let mut params = AesParams::default();
    (params.mode, params.pipelined) = (mode, pipelined);
    Ok(stepped_cycles(&AesCore::new(&params)?, params.blocks) as f64 / f64::from(params.blocks))
}

/// Latency, throughput and efficiency.
fn derived(&[area, _, mhz, ..]: &Row, cycles: f64) -> [f64; 3] {
    let gbps = 128.0 * mhz / cycles / 1e3;
    [cycles / mhz * 1e3, gbps, gbps * 1e6 / area]
}

fn row_checks(source: &str, name: &str, row: &Row, cycles: f64) -> [Check; 3] {
    let &[_, latency, mhz, throughput, efficiency] = row;
    let printed = [
        ("latency", "ns", latency),
        ("throughput", "Gbps", throughput),
        ("efficiency", "kbps/GE", efficiency),
    ];
    std::array::from_fn(|column| {
        let (figure, unit, published) = printed[column];
        // The clock that a figure comes from is rounded too.
        let tolerance = ROUNDING * (1.0 + published / mhz);
        Check::near(
            source,
            format!("{name}: {figure}"),
            unit,
            published,
            derived(row, cycles)[column],
            tolerance,
        )
        .counting_as(Evidence::Derived)
    })
}

pub(super) fn checks() -> Result<Vec<Check>, ParameterError> {
    let cycles = cycles_per_block(AesMode::Cbc, false)?;
    let (mut own, mut others, mut gains) = (Vec::new(), Vec::new(), Vec::new());
    for (table, library, [rivals @ .., proposed]) in &TABLES {
        let name = |design: usize| format!("AES Table {table}, {library}, {}", DESIGNS[design]);
        own.extend(row_checks("Ueno et al., Tables 1 and 2", &name(4), proposed, cycles));

        let source = "Ueno et al., Tables 1 and 2, other designs";
        let mut best_rival = 0.0f64;
        for (design, (row, clocks)) in rivals.iter().zip(STATED_CLOCKS).enumerate() {
            let is_the_odd_row =
                (*table, *library, DESIGNS[design]) == (1, "NanGate 15 nm", "Lutz");
            let at_eleven = row_checks(source, "", row, 11.0);
            for (check, at_eleven) in
                row_checks(source, &name(design), row, clocks as f64).into_iter().zip(at_eleven)
            {
                let as_understood = is_the_odd_row && at_eleven.status == Status::Match;
                others.push(
                    check.with_caveat(NOT_SIMULATED).known_difference(as_understood, MIXED_CLOCKS),
                );
            }
            best_rival = best_rival.max(derived(row, clocks as f64)[2]);
        }
        gains.push((100.0 * (derived(proposed, cycles)[2] / best_rival - 1.0)).round() as i64);
    }
    Ok([own, others, vec![gain_check(&gains)], pipeline_checks(cycles)?].concat())
}

fn gain_check(percents: &[i64]) -> Check {
    let [least, most] =
        [percents.iter().min(), percents.iter().max()].map(|gain| gain.copied().unwrap_or(0));
    let (published, simulated) = ("53% to 72%", format!("{least}% to {most}%"));
    let name = "AES gain in efficiency over the best other design";
    Check::claim("Ueno et al., section 4", name, published, &*simulated, published == simulated)
        .not_reproduced(
            (least, most) == (44, 73),
            "The paper's own tables give the wider range too.",
        )
        .counting_as(Evidence::Derived)
}

fn pipeline_checks(plain_cycles: f64) -> Result<Vec<Check>, ParameterError> {
    // NanGate 45 nm, optimized for area and speed: the slower stage, and Table 2's clock.
    const STAGE_NS: f64 = 0.67;
    const PLAIN_MHZ: f64 = 813.01;
    let source = "Ueno et al., section 5";
    let gbps = |mode| cycles_per_block(mode, true).map(|cycles| 128.0 / (cycles * STAGE_NS));
    let (chained, plain) = (gbps(AesMode::Cbc)?, 128.0 * PLAIN_MHZ / plain_cycles / 1e3);
    Ok(vec![
        Check::near(
            source,
            "AES pipelined, CTR: throughput",
            "Gbps",
            17.37,
            gbps(AesMode::Ctr)?,
            ROUNDING,
        )
        .with_caveat(
            "The published figure is the authors' estimate from stage delays, not a measurement.",
        )
        .counting_as(Evidence::Derived),
        Check::claim(
            "Ueno et al., section 1",
            "AES pipelined, CBC encryption: throughput",
            "no gain from a pipeline",
            format!("{chained:.2} Gbps, against {plain:.2} without"),
            chained <= plain,
        )
        .counting_as(Evidence::Prediction),
    ])
}
