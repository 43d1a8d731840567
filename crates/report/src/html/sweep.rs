//! The page of a sweep or a search.

use wbsim_study::optimize::Search;
use wbsim_study::sweep::Results;

use super::page::{Page, warnings};
use crate::numbers::{counted, rounded};
use crate::picture::{self, Chart, Choice, Picture, has_fixed_load};
use crate::table::{Cell, Table};
use crate::text;

const LATENCY: &str = "latency_p99_us";
/// Of more tenants, none gets a chart of its own unless a search names it.
const TENANTS: usize = 4;

/// A sweep, or the search that judged its points.
pub fn sweep(results: &Results, search: Option<&Search>) -> String {
    let mut finding = match search {
        Some(search) => {
            let design = best_design(search, results);
            design.into_iter().chain(text::search::finding(search, results)).collect()
        }
        None => {
            Vec::from_iter(latencies(results).into_iter().chain([text::sweep::finding(results)]))
        }
    };
    finding.extend(warnings(results.warnings()));
    let is_guessed = |point: &&_| results.is_guessed(point);
    if let count @ 1.. = results.points.iter().filter(is_guessed).count() {
        finding.push(format!("The timing rests on a guess at {}.", counted(count as u64, "point")));
    }
    let paths: Vec<&str> = results.axes.iter().map(|axis| axis.path.as_str()).collect();
    let subject = if search.is_some() { "A search over" } else { "A sweep of" };
    let mut page = Page::new(&format!("{subject} {}", paths.join(", ")), &finding);

    let draw = |metric: &str, how: &dyn Fn(&Chart<'_>) -> Result<Picture, picture::Error>| {
        let choice = Choice { metric: Some(metric.to_owned()), ..Choice::default() };
        let bounds = search.map_or(&[][..], |search| &search.constraints);
        Chart::new(results, &choice).and_then(|chart| how(&chart.with_bounds(bounds))).ok()
    };
    page.pictures(search.and_then(|search| draw("throughput_gbps", &|chart| chart.search(search))));
    let charted = charted(results, search).into_iter();
    page.pictures(charted.filter_map(|metric| draw(metric, &|chart| chart.natural())));
    let cost = picture::cost(results);
    let mut costs = results.points.iter().filter_map(|point| results.figure(point, cost).number());
    if search.is_none() && costs.next().is_some_and(|first| costs.any(|other| other != first)) {
        let gain = if has_fixed_load(results) { LATENCY } else { "throughput_gbps" };
        page.pictures(draw(gain, &|chart| chart.pareto()));
    }

    if let Some(search) = search {
        let heading = if search.best().is_some() { "Pareto front" } else { "Closest" };
        page.table(heading, &text::search::table(search, results, &[]));
    }
    page.table("Points", &points(results, search));
    if results.config.is_null() {
        return page.finish("A CSV file holds neither the config nor the seed.");
    }
    page.config("Config, before it was varied", &results.config);
    let first = results.config["workload"]["seed"].as_u64().unwrap_or(1);
    page.finish(&match results.repeats {
        _ if paths.contains(&"workload.seed") => "The seed is varied.".to_owned(),
        0 | 1 => format!("Seed {first}."),
        repeats => format!("Seed {first} and the next {}.", repeats - 1),
    })
}

fn best_design(search: &Search, results: &Results) -> Option<String> {
    let design = picture::design(results, results.point(search.best()?)?);
    Some(format!("The best design: {design}{}.", text::search::reservations(search, results)))
}

/// Under a fixed load throughput hardly changes, and latency is the answer.
fn latencies(results: &Results) -> Option<String> {
    let steady = results.points.iter().filter(|point| !results.is_overloaded(point));
    let p99s = steady.filter_map(|point| Some((results.figure(point, LATENCY).number()?, point)));
    let p99s: Vec<_> = has_fixed_load(results).then(|| p99s.collect())?;
    let (least, best) = p99s.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let most = p99s.iter().map(|p99| p99.0).fold(0.0, f64::max);
    let overloaded = match results.points.iter().filter(|it| results.is_overloaded(it)).count() {
        0 => String::new(),
        count => format!(", leaving out {}", counted(count as u64, "overloaded point")),
    };
    Some(format!(
        "The p99 latency goes from {} to {} µs{overloaded}. It is lowest for {}.",
        rounded(*least, 4),
        rounded(most, 4),
        picture::design(results, best)
    ))
}

/// The metrics that get a chart, the most telling first.
fn charted<'r>(results: &'r Results, search: Option<&'r Search>) -> Vec<&'r str> {
    let bounds = search.iter().flat_map(|search| &search.constraints);
    let bounded = bounds.map(|bound| bound.objective.metric.as_str());
    let mut all: Vec<&str> =
        bounded.filter(|name| wbsim_study::metrics::is_latency(name)).collect();
    if has_fixed_load(results) {
        let names = results.metrics.iter().map(String::as_str);
        let tenants: Vec<&str> = names.filter(|name| picture::is_tenants_p99(name)).collect();
        all.extend(if (2..=TENANTS).contains(&tenants.len()) { tenants } else { vec![LATENCY] });
    }
    all.extend(["throughput_gbps", "utilization"]);
    let mut seen = std::collections::HashSet::new();
    all.retain(|name| seen.insert(*name));
    all
}

/// Every point; of a search also with the metrics that it was judged by, and the verdict.
fn points(results: &Results, search: Option<&Search>) -> Table {
    let usual = text::sweep::default_metrics(results);
    let Some(search) = search else { return text::sweep::table(results, &results.points, &usual) };
    let mut metrics: Vec<&str> = search.trade_off.iter().map(|aim| aim.metric.as_str()).collect();
    let more = usual.into_iter().filter(|name| !metrics.contains(name) && *name != "cycles");
    metrics.extend(more.collect::<Vec<_>>());
    let plain = text::sweep::table(results, &results.points, &metrics);
    let (settings, figures) = plain.header().split_at(1 + results.axes.len());
    let mut table = Table::new([settings, &["verdict".to_owned()], figures].concat());
    for (point, cells) in results.points.iter().zip(plain.rows()) {
        let verdict = match search.objections(results, point).join("; ") {
            _ if search.best() == Some(point.point) => "the best".to_owned(),
            none if none.is_empty() => "feasible".to_owned(),
            objections => objections,
        };
        let (settings, figures) = cells.split_at(settings.len());
        table.push([settings, &[Cell::text(verdict)], figures].concat());
    }
    table
}
