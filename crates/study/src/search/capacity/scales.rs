//! Which loads to try. Each round has several, so that they can run side by side.

use wbsim_sim::Resource;

use crate::Report;

/// The range of `workload.load_scale`.
pub(super) const LEAST: f64 = 1e-9;
const MOST: f64 = 1e9;
/// The search ends when a load that passes and one that fails are this close.
const PRECISION: f64 = 1.01;
/// Below this share of the ceiling, requests hardly ever meet, so a lower load would do no better.
const NEARLY_IDLE: f64 = 1e-4;

/// To four digits, so that the answer can be typed again.
pub(super) fn rounded(scale: f64) -> f64 {
    format!("{:.3e}", scale.clamp(LEAST, MOST)).parse().unwrap_or(scale)
}

/// The scale at which the busiest resource of this run would be in use all the time. It is only a
/// place to start: the chip may saturate well below it.
pub(super) fn ceiling(scale: f64, report: &Report) -> f64 {
    let limits = report.summary.bottleneck.limits.iter();
    let hardware = limits.filter(|limit| limit.kind != Resource::OfferedLoad);
    let bound = hardware.map(|limit| limit.bound_gbps).fold(f64::MAX, f64::min);
    report.summary.offered_gbps.map_or(scale, |offered| scale * bound / offered)
}

/// Even steps up to just past the ceiling, which also draw the curve.
pub(super) fn ladder(ceiling: f64) -> Vec<f64> {
    (1..=11).map(|tenths| rounded(ceiling * f64::from(tenths) / 10.0)).collect()
}

/// The scales that narrow down the largest one that passes; none once it is known. `tried` rises.
pub(super) fn next(tried: &[(f64, bool)], ceiling: f64) -> Vec<f64> {
    let (from, step) = match tried.iter().rposition(|&(_, passes)| passes) {
        None if tried[0].0 <= NEARLY_IDLE * ceiling => return Vec::new(),
        None => (tried[0].0, 0.25),
        Some(last) => match (tried[last].0, tried.get(last + 1)) {
            (low, None) => (low, 2.0),
            (low, Some(&(high, _))) if high <= low * PRECISION => return Vec::new(),
            (low, Some(&(high, _))) => (low, (high / low).powf(0.25)),
        },
    };
    let scales = (1..=3).map(|steps| rounded(from * f64::powi(step, steps)));
    scales.filter(|&scale| tried.iter().all(|&(known, _)| known != scale)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest scale found, where all up to `edge` pass.
    fn search(edge: f64) -> Option<f64> {
        let (mut tried, mut scales) = (Vec::new(), ladder(1.0));
        while !scales.is_empty() {
            tried.extend(scales.iter().map(|&scale| (scale, scale <= edge)));
            tried.sort_by(|a, b| a.0.total_cmp(&b.0));
            scales = next(&tried, 1.0);
        }
        tried.iter().rfind(|tried| tried.1).map(|tried| tried.0)
    }

    #[test]
    fn an_edge_is_found_to_a_percent_however_poor_the_ceiling() {
        for edge in [0.0003, 0.07, 0.536, 1.0, 1.7, 4321.0] {
            let found = search(edge).unwrap();
            assert!(found <= edge && edge <= 1.01 * found, "{edge}: {found}");
        }
        assert_eq!((search(0.0), search(f64::MAX)), (None, Some(MOST)));
    }
}
