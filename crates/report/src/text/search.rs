//! What a search found.

use wbsim_study::metrics::Figure;
use wbsim_study::optimize::{Direction, Search};
use wbsim_study::sweep::{Point, Results};

use super::{plural, sweep, wrapped};
use crate::table::Table;

/// The best design, or that there is none, and what was left out.
pub fn finding(search: &Search, results: &Results) -> Vec<String> {
    let constraints: Vec<String> = search.constraints.iter().map(ToString::to_string).collect();
    let constraints = constraints.join(" and ");
    let all = plural(results.points.len() as u64, "point");
    let metric = &search.objective.metric;
    let mut sentences = Vec::new();
    if let Some(best) = search.best().and_then(|best| results.point(best)) {
        let most = if search.objective.direction == Direction::Minimize { "Least" } else { "Most" };
        let under =
            if constraints.is_empty() { String::new() } else { format!(" with {constraints}") };
        sentences.push(format!(
            "{most} {metric}{under}: {}, at {}{}.",
            results.figure(best, metric),
            sweep::settings(results, best),
            reservations(search, results)
        ));
        sentences.push(match results.total_points - results.points.len() as u64 {
            0 => format!("Feasible: {} of {all}.", search.feasible_points),
            larger => format!("Ran {all} in order of area, and left the {larger} larger ones."),
        });
        if results.is_overloaded(best) {
            sentences.push(
                "It is offered more than it can take; constrain `overloaded<1` to rule that out."
                    .to_owned(),
            );
        }
        if results.is_guessed(best) {
            sentences.push("Its timing rests on a guess.".to_owned());
        }
        let is_estimated = wbsim_study::metrics::is_estimate(metric);
        if is_estimated && results.figure(best, "extrapolated") == Figure::Flag(true) {
            sentences.push(format!(
                "Its {metric} is an estimate, extrapolated beyond the published designs."
            ));
        }
    } else {
        let asked = if constraints.is_empty() { String::new() } else { format!(": {constraints}") };
        sentences.push(format!("Nothing meets the constraints{asked}. Tried {all}."));
    }
    sentences.extend(search.too_few.iter().map(|too_few| format!("Caution: {too_few}.")));
    let is_backlog = |point: &Point| {
        results.figure(point, "overloaded") == Figure::Flag(true) && !results.is_overloaded(point)
    };
    if search.latency_matters() && results.points.iter().any(is_backlog) {
        sentences.push("All packets arrive at once, so latency only measures the length of the run. Give the workload a rate_gbps.".to_owned());
    }
    let left_out = [
        (results.points.iter().filter(|point| point.error.is_some()).count() as u64, "invalid"),
        (search.overloaded_points, "overloaded"),
        (search.too_fast_points, "with a clock too fast for the estimated critical path"),
    ];
    let left_out: Vec<String> = left_out
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, why)| format!("{count} {why}"))
        .collect();
    if !left_out.is_empty() {
        sentences.push(format!("Left out: {}.", left_out.join(", ")));
    }
    sentences
}

/// What the headline must not leave out.
pub(crate) fn reservations(search: &Search, results: &Results) -> String {
    let too_few = search.too_few.first().map(|_| "the run has too few arrivals to be sure".into());
    let all: Vec<String> = beyond_silicon(search, results).into_iter().chain(too_few).collect();
    if all.is_empty() { String::new() } else { format!("; but {}", all.join("; and ")) }
}

/// The same as warnings, for output that has no headline.
pub fn warnings(search: &Search, results: &Results) -> Vec<String> {
    let too_few = search.too_few.iter().map(ToString::to_string);
    beyond_silicon(search, results).into_iter().chain(too_few).collect()
}

fn beyond_silicon(search: &Search, results: &Results) -> Option<String> {
    let best = results.point(search.best()?)?;
    let fastest = results.beyond_silicon(best)?;
    let volts = results.figure(best, "voltage_v").number()?;
    Some(format!(
        "this design's clock needs an estimated {volts:.2} V, and the silicon stops at {fastest} MHz"
    ))
}

/// The Pareto front, best first; or the closest miss.
pub fn points<'r>(search: &'r Search, results: &'r Results) -> impl Iterator<Item = &'r Point> {
    search.pareto_front.iter().chain(&search.closest).filter_map(|&point| results.point(point))
}

/// Those points with the metrics that are traded off, and then `more`.
pub fn table(search: &Search, results: &Results, more: &[&str]) -> Table {
    let mut metrics: Vec<&str> = search.trade_off.iter().map(|aim| aim.metric.as_str()).collect();
    for metric in more {
        if !metrics.contains(metric) {
            metrics.push(metric);
        }
    }
    sweep::table(results, points(search, results), &metrics)
}

/// For a terminal.
pub fn to_text(search: &Search, results: &Results, more: &[&str]) -> String {
    let mut text: String =
        finding(search, results).iter().map(|sentence| wrapped("", sentence)).collect();
    let traded: Vec<&str> = search.trade_off.iter().map(|aim| aim.metric.as_str()).collect();
    let table = table(search, results, more);
    if !table.rows().is_empty() {
        let heading = if search.best().is_some() {
            format!("Pareto front of {}", traded.join(", "))
        } else {
            "Closest".to_owned()
        };
        text += &format!("\n{}{}", wrapped("", &format!("{heading}:")), table.to_text());
    }
    text
}
