//! Self-contained pages: the finding, then pictures, tables, the config, the version and the seed.

mod page;

use serde_json::Value;
use wbsim_hardware::Core;
use wbsim_sim::Chip;
use wbsim_study::Report;
use wbsim_study::compare::Comparison;
use wbsim_study::optimize::Search;
use wbsim_study::patterns::PatternReport;
use wbsim_study::sweep::Results;
use wbsim_study::validate::Check;

use self::page::Page;
use crate::numbers::counted;
use crate::picture::{self, Chart, Choice, Picture, Run};
use crate::saved::Recorded;
use crate::table::{Cell, Table};
use crate::timeline::Timeline;
use crate::{Window, text};

/// Of a chip with more kinds of core, only the first are drawn from the inside.
const RINGS: usize = 4;

/// What is said of the seed of a config with its defaults filled in.
fn seed(config: &Value) -> String {
    match config["workload"]["seed"].as_u64() {
        Some(seed) => format!("Seed {seed}."),
        None => "No seed: the workload is not random.".to_owned(),
    }
}

/// The one fact that must not wait for the tables: a stated load is more than the chip can take.
fn overload(report: &Report) -> Option<String> {
    let fact = text::run::facts(report).into_iter().find(|fact| fact.0 == "Overloaded");
    report.summary.offered_gbps.and(fact).map(|(label, fact)| format!("{label}: {fact}."))
}

fn guesses(report: &Report) -> impl Iterator<Item = String> {
    report.caveats.iter().map(|caveat| format!("The timing rests on a guess ({caveat})."))
}

/// A run, with every picture that can be drawn of it.
pub fn run(recorded: &Recorded<Report>, window: Window) -> String {
    let (report, run) = (&recorded.report, recorded.run(window));
    let facts = text::run::facts(report);
    let mut finding = vec![text::run::finding(report)];
    finding.extend(overload(report));
    finding.extend(guesses(report));
    let warnings = report.warnings.iter().filter(|warning| !report.caveats.contains(warning));
    finding.extend(warnings.map(|warning| format!("Warning: {warning}.")));
    let mut page = Page::new(&text::run::title(report), &finding);

    page.pictures(run.timeline().ok().into_iter().chain(run.opening()));
    page.pictures([run.cycles(), run.throughput(), run.latency()].into_iter().flatten());
    match picture::rebuilt(report) {
        Ok(chip) => page.pictures(rings(&chip, !report.caveats.is_empty())),
        Err(error) => page.note(&format!("The cores are not drawn from the inside: {error}.")),
    }

    let mut figures = Table::new(["figure", "value"]);
    facts.into_iter().for_each(|(label, fact)| figures.push([Cell::text(label), Cell::text(fact)]));
    page.table("Figures of the whole run", &figures);
    page.table("Cores", &text::run::cores(report));
    page.table("Tenants", &text::run::tenants(report).unwrap_or_default());
    page.config("Config", &report.config);
    page.finish(&seed(&report.config))
}

fn rings(chip: &Chip, is_guessed: bool) -> Vec<Picture> {
    let mut kinds: Vec<&dyn Core> = Vec::new();
    for design in (0..chip.core_count()).flat_map(|core| chip.designs(core)) {
        let known = |kind: &&dyn Core| {
            kind.function() == design.function() && kind.stages() == design.stages()
        };
        if kinds.len() < RINGS && !kinds.iter().any(known) {
            kinds.push(design);
        }
    }
    kinds
        .into_iter()
        .filter_map(|core| picture::inside(core, Window::WHOLE, is_guessed).ok())
        .collect()
}

/// SiWB's workload patterns.
pub fn patterns(patterns: &[Recorded<PatternReport>], window: Window) -> String {
    let reports: Vec<PatternReport> =
        patterns.iter().map(|pattern| pattern.report.clone()).collect();
    let mut finding = vec![text::patterns::finding(&reports)];
    finding.extend(text::patterns::notes(&reports));
    let mut page = Page::new("SiWB's workload patterns", &finding);
    page.pictures(picture::patterns(patterns, window));
    page.table("Results and claims", &text::patterns::table(&reports));
    let configs = reports
        .iter()
        .map(|each| (format!("pattern-{}", each.pattern), each.report.config.clone()));
    page.config("Configs", &configs.collect());
    page.finish(&reports.first().map(|first| seed(&first.report.config)).unwrap_or_default())
}

/// A sweep, or the search that judged its points.
pub fn sweep(results: &Results, search: Option<&Search>) -> String {
    let mut finding = match search {
        Some(search) => text::search::finding(search, results),
        None => vec![text::sweep::finding(results)],
    };
    finding.extend(results.warnings().iter().map(|warning| format!("Warning: {warning}.")));
    let is_guessed = |point: &&_| results.is_guessed(point);
    if let count @ 1.. = results.points.iter().filter(is_guessed).count() {
        finding.push(format!("The timing rests on a guess at {}.", counted(count as u64, "point")));
    }
    let paths: Vec<&str> = results.axes.iter().map(|axis| axis.path.as_str()).collect();
    let mut page = Page::new(&format!("A sweep of {}", paths.join(", ")), &finding);

    let metrics = text::sweep::default_metrics(results);
    let draw = |metric: &str, how: &dyn Fn(&Chart<'_>) -> Result<Picture, picture::Error>| {
        let choice = Choice { metric: Some(metric.to_owned()), ..Choice::default() };
        Chart::new(results, &choice).and_then(|chart| how(&chart)).ok()
    };
    page.pictures(search.and_then(|search| draw("throughput_gbps", &|chart| chart.search(search))));
    let charted = ["throughput_gbps", "latency_p99_us", "utilization"]
        .into_iter()
        .filter(|name| metrics.contains(name));
    page.pictures(charted.filter_map(|metric| draw(metric, &|chart| chart.natural())));
    let cost = picture::cost(results);
    let mut costs = results.points.iter().filter_map(|point| results.figure(point, cost).number());
    if search.is_none() && costs.next().is_some_and(|first| costs.any(|other| other != first)) {
        page.pictures(draw("throughput_gbps", &|chart| chart.pareto()));
    }

    if let Some(search) = search {
        let heading = if search.best().is_some() { "Pareto front" } else { "Closest" };
        page.table(heading, &text::search::table(search, results, &[]));
    }
    page.table("Points", &text::sweep::table(results, &results.points, &metrics));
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

/// Two runs, with their timelines where there are any.
pub fn comparison(comparison: &Comparison, timelines: &[Option<Timeline>; 2]) -> String {
    let ([a, b], reports) = (&comparison.names, &comparison.reports);
    let mut finding = vec![text::compare::finding(comparison), format!("A is {a}. B is {b}.")];
    for (side, report) in ["A", "B"].iter().zip(reports) {
        let warnings = overload(report).into_iter().chain(guesses(report));
        finding.extend(warnings.map(|warning| format!("{side}: {warning}")));
    }
    let mut page = Page::new("Two runs compared", &finding);
    page.pictures([picture::comparison(comparison)]);
    let runs = [0, 1].map(|side| Run::new(&reports[side], timelines[side].as_ref(), Window::WHOLE));
    page.pictures(picture::side_by_side(&comparison.names, runs));
    page.table("What differs in the configs", &text::compare::config(comparison));
    page.table("What differs in the results", &text::compare::results(comparison));
    page.config("Config of A", &reports[0].config);
    page.config("Config of B", &reports[1].config);
    page.finish(&format!("A: {} B: {}", seed(&reports[0].config), seed(&reports[1].config)))
}

/// The model against the papers.
pub fn checks(checks: &[Check]) -> String {
    let mut page = Page::new("The model against the papers", &text::validate::findings(checks));
    page.pictures(picture::checks(checks));
    page.table("Checks", &text::validate::rows(checks));
    page.finish("")
}
