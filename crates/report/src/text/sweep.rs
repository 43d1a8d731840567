//! The points of a sweep.

use std::io;

use serde_json::Value;
use wbsim_study::metrics::Figure;
use wbsim_study::sweep::{Point, Results};

use super::{figure_cell, plain, plural, rounded};
use crate::table::{Cell, Table};

/// What a terminal shows unless it is asked for other metrics.
pub fn default_metrics(results: &Results) -> Vec<&'static str> {
    let has = |name: &str| {
        results.points.iter().any(|point| results.figure(point, name) != Figure::Missing)
    };
    // Without a rate, latency only measures the backlog.
    let latency = has("offered_gbps").then_some("latency_p99_us");
    let names = ["cycles", "throughput_gbps", "utilization"].into_iter().chain(latency);
    names
        .chain(["area_mm2", "block_rams", "ring_units", "bottleneck"])
        .filter(|name| has(name))
        .collect()
}

/// The values that make a point, as `--set` would take them.
pub fn settings(results: &Results, point: &Point) -> String {
    let settings = results
        .axes
        .iter()
        .zip(&point.values)
        .map(|(axis, value)| format!("{}={}", axis.path, plain(value)));
    settings.collect::<Vec<String>>().join(", ")
}

/// The range of throughput, and where it is highest.
pub fn finding(results: &Results) -> String {
    let rate = |point: &'_ Point| results.figure(point, "throughput_gbps").number();
    let rates = || results.points.iter().filter_map(|point| Some((rate(point)?, point)));
    let points = plural(results.points.len() as u64, "point");
    match (
        rates().map(|(gbps, _)| gbps).reduce(f64::min),
        rates().min_by(|a, b| b.0.total_cmp(&a.0)),
    ) {
        (Some(least), Some((most, best))) => format!(
            "Over {points}, throughput goes from {} to {} Gbit/s; it is highest at {}.",
            rounded(least),
            rounded(most),
            settings(results, best)
        ),
        _ => format!("None of the {points} is valid."),
    }
}

/// Some metrics of some points, for people. An interval stands beside its mean.
pub fn table<'p>(
    results: &Results,
    points: impl IntoIterator<Item = &'p Point>,
    metrics: &[&str],
) -> Table {
    let points: Vec<&Point> = points.into_iter().collect();
    let note = |point: &Point| match &point.error {
        Some(error) => error.clone(),
        None if results.is_too_fast(point) => "clock too fast".to_owned(),
        None if results.is_overloaded(point) => "overloaded".to_owned(),
        None if results.is_guessed(point) => "guessed timing".to_owned(),
        None if metrics.iter().any(|name| results.too_few(point, name).is_some()) => {
            "too few arrivals".to_owned()
        }
        None => String::new(),
    };
    let has_notes = points.iter().any(|point| !note(point).is_empty());
    let names = results.axes.iter().map(|axis| axis.path.as_str()).chain(metrics.iter().copied());
    let mut table =
        Table::new(std::iter::once("point").chain(names).chain(has_notes.then_some("note")));
    for point in points {
        let figure = |name: &&str| {
            let (figure, interval) = (results.figure(point, name), results.interval(name));
            match interval
                .and_then(|place| point.figures[place].number())
                .filter(|&width| width > 0.0)
            {
                Some(width) => {
                    let mean = figure.to_string();
                    let decimals = mean.split_once('.').map_or(0, |(_, decimals)| decimals.len());
                    Cell::Number(format!("{mean} \u{b1} {width:.decimals$}"))
                }
                None => figure_cell(figure),
            }
        };
        let cells = point.values.iter().map(Cell::json).chain(metrics.iter().map(figure));
        let note = has_notes.then(|| Cell::text(note(point)));
        table.push(std::iter::once(Cell::number(point.point)).chain(cells).chain(note));
    }
    table
}

/// Every column of these points, a row at a time.
pub fn write_csv<'p>(
    results: &Results,
    points: impl IntoIterator<Item = &'p Point>,
    writer: &mut dyn io::Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(writer);
    // The error's own kind must survive, since a closed pipe is no failure.
    let unwrapped = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    writer
        .write_record(results.columns().into_iter().map(|name| Cell::text(name).csv_field()))
        .map_err(unwrapped)?;
    // Numbers, which nearly all cells are, go through one buffer: this part of a sweep has one thread.
    let mut digits = Vec::new();
    for point in points {
        for value in results.row(point) {
            digits.clear();
            match value {
                Value::Number(number) => serde_json::to_writer(&mut digits, &number)?,
                Value::Null => {}
                other => digits.extend(Cell::json(&other).csv_field().bytes()),
            }
            writer.write_field(&digits).map_err(unwrapped)?;
        }
        writer.write_record(None::<&[u8]>).map_err(unwrapped)?;
    }
    writer.flush()
}
