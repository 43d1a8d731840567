//! The page of a sweep or a search.

use wbsim_study::optimize::Search;
use wbsim_study::sweep::Results;

use super::page::Page;
use crate::numbers::counted;
use crate::picture::{self, Chart, Choice, Picture};
use crate::text;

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
