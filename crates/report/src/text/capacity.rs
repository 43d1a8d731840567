//! The largest load that a chip carries.

use std::collections::BTreeSet;

use wbsim_study::search::capacity::{Capacity, Load};

use super::{figure_cell, rounded, wrapped};
use crate::table::{Cell, Table};

/// The answer, what limits it, and how far it can be trusted.
pub fn finding(capacity: &Capacity) -> Vec<String> {
    let bounds: Vec<String> = capacity.bounds.iter().map(ToString::to_string).collect();
    let bounds = bounds.join(" and ");
    let workload = &capacity.config["workload"];
    let mut tenants = workload["tenants"].as_array().into_iter().flatten();
    let has_closed_loop = tenants.any(|tenant| tenant["queue_depth"].is_number());
    // A closed loop sends more as the others send less, so beside one the total can fall with the load.
    let load = |gbps: Option<f64>, scale: f64| match gbps {
        _ if has_closed_loop => format!("the open loops' rates times {scale} (load_scale)"),
        Some(gbps) => format!("{} Gbit/s (load_scale {scale})", rounded(gbps)),
        None => format!("load_scale {scale}"),
    };
    let mut sentences = Vec::new();
    match capacity.load_scale {
        _ if bounds.is_empty() => {}
        Some(scale) => {
            let load = load(capacity.offered_gbps, scale);
            let beyond = match &capacity.limited_by[..] {
                "overload" => "overloads it".to_owned(),
                bound => format!("misses {bound}"),
            };
            sentences.push(format!("The chip carries {load} with {bounds}. 1% more {beyond}."));
        }
        None => sentences.push(format!("No load meets {bounds}.{}", at_the_lightest(capacity))),
    }
    let it = if bounds.is_empty() { "The chip" } else { "Without the bounds, it" };
    sentences.push(match capacity.saturation_scale {
        Some(scale) => {
            let cause =
                capacity.bottleneck.map(|cause| format!("; its bottleneck is `{}`", cause.name()));
            let load = load(capacity.saturation_gbps, scale);
            format!("{it} saturates at {load}{}.", cause.unwrap_or_default())
        }
        None => format!("{it} is overloaded at every load that was tried."),
    });
    sentences.extend(capacity.too_few.iter().map(|too_few| format!("Caution: {too_few}.")));
    let recording = [("requests", "log"), ("trace", "trace")];
    if let Some((_, file)) = recording.into_iter().find(|(key, _)| workload[key].is_string()) {
        sentences.push(format!(
            "This holds for this {file} played faster or slower, with its own bursts. Rates are means \
             over the whole {file}, so its busy stretches may queue well below saturation, and a longer \
             run or a busier day needs a {file} of its own."
        ));
    }
    if has_closed_loop {
        sentences.push(
            "The closed loops stay as they are, and take what the others leave. The table's rates \
             include them."
                .into(),
        );
    }
    sentences
}

/// How the lightest load that has figures misses the bounds.
fn at_the_lightest(capacity: &Capacity) -> String {
    let describe = |lightest: &Load| {
        let missed =
            capacity.bounds.iter().filter(|bound| lightest.missed.contains(&bound.to_string()));
        let metric = missed.map(|bound| &bound.objective.metric).next()?;
        let value = lightest.figure(metric);
        value.number()?;
        let gbps = rounded(lightest.offered_gbps?);
        Some(format!(" At only {gbps} Gbit/s, {metric} is {value}."))
    };
    capacity.curve.iter().find_map(describe).unwrap_or_default()
}

/// Every load that was run, with the metrics of the bounds.
pub fn table(capacity: &Capacity) -> Table {
    let mut metrics = vec!["offered_gbps", "latency_mean_us", "latency_p99_us"];
    for bound in &capacity.bounds {
        if !metrics.contains(&bound.objective.metric.as_str()) {
            metrics.push(&bound.objective.metric);
        }
    }
    let mut table = Table::new([&["load_scale"], &metrics[..], &["note"]].concat());
    for load in &capacity.curve {
        let note = match load.missed.len() {
            _ if load.overloaded => "overloaded",
            0 if Some(load.load_scale) == capacity.load_scale => "the most",
            0 => "",
            _ => "misses",
        };
        let figures = metrics.iter().map(|metric| figure_cell(load.figure(metric)));
        let cells = std::iter::once(Cell::number(load.load_scale)).chain(figures);
        table.push(cells.chain([Cell::text(note)]));
    }
    table
}

/// Every figure of every load, with all its digits.
pub fn to_csv(capacity: &Capacity) -> String {
    let figures = capacity.curve.iter().flat_map(|load| load.figures.keys().map(String::as_str));
    let metrics: Vec<&str> =
        ["offered_gbps", "overloaded"].into_iter().chain(BTreeSet::from_iter(figures)).collect();
    let mut table = Table::new([&["load_scale"], &metrics[..], &["missed"]].concat());
    for load in &capacity.curve {
        let figures = metrics.iter().map(|metric| Cell::json(&load.figure(metric).to_json()));
        let cells = std::iter::once(Cell::number(load.load_scale)).chain(figures);
        table.push(cells.chain([Cell::text(load.missed.join(" and "))]));
    }
    table.to_csv()
}

/// For a terminal.
pub fn to_text(capacity: &Capacity) -> String {
    let text: String = finding(capacity).iter().map(|sentence| wrapped("", sentence)).collect();
    format!("{text}\n{}", table(capacity).to_text())
}
