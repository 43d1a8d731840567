//! Reads the results of a sweep back from JSON or CSV.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Axis, Point, Results};
use crate::error::excerpt;
use crate::metrics::Figure;
use crate::saved_json::check_version;
use crate::{Error, input, limits};

#[derive(Deserialize)]
struct Saved<'t> {
    sweep_id: String,
    config: Value,
    axes: Vec<Axis>,
    metrics: Vec<String>,
    #[serde(borrow)]
    points: Vec<&'t RawValue>,
}

/// The id also says how large the whole sweep is, since a CSV shard has nowhere else to.
pub(super) fn id(hash: &str, total_points: u64, repeats: u32) -> String {
    format!("s{hash}-{total_points}x{repeats}")
}

fn size_in(id: &str) -> Option<(u64, u32)> {
    let (total, repeats) = id.rsplit_once('-')?.1.split_once('x')?;
    Some((
        total.parse().ok().filter(|&total| total <= limits::SWEEP_POINTS)?,
        repeats.parse().ok()?,
    ))
}

impl Results {
    /// Reads a file that `sweep`, `merge` or `optimize` wrote, as JSON or CSV.
    pub fn from_file(path: &Path) -> Result<Self, Error> {
        Self::from_text(&input::shown(path), &input::read_text(path, limits::RESULTS_BYTES)?)
    }

    /// The same from text. `name` stands for it in messages.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Error> {
        check_version(name, text)?;
        let read =
            if text.trim_start().starts_with('{') { from_json(text) } else { from_csv(text) };
        read.and_then(checked).map_err(|problem| {
            Error::input(format!("{name}: not the whole result of a sweep: {problem}"))
        })
    }

    fn empty(id: String, config: Value, axes: Vec<Axis>, metrics: Vec<String>) -> Self {
        Self { id, total_points: 0, repeats: 1, config, axes, metrics, points: Vec::new() }
    }

    fn add(&mut self, mut cell: impl FnMut(&str) -> Option<Value>) -> Result<(), String> {
        let mut cell = |name: &str| cell(name).ok_or_else(|| format!("no `{name}`"));
        let point = cell("point")?.as_u64().ok_or("`point` is not a whole number")?;
        let values = self.axes.iter().map(|axis| cell(&axis.path)).collect::<Result<_, _>>()?;
        let figure = |name: &String| {
            let value = cell(name)?;
            Figure::from_json(&value)
                .ok_or_else(|| format!("{name}: found {}, expected a figure", excerpt(value)))
        };
        let figures = self.metrics.iter().map(figure).collect::<Result<_, _>>()?;
        let error = cell("error")?.as_str().map(str::to_owned);
        self.points.push(Point { point, values, figures, error });
        Ok(())
    }
}

fn checked(mut results: Results) -> Result<Results, String> {
    if results.id.is_empty() && results.points.is_empty() {
        return Ok(results);
    }
    (results.total_points, results.repeats) =
        size_in(&results.id).ok_or("its sweep_id is damaged")?;
    results.points.sort_by_key(|point| point.point);
    if let Some(pair) = results.points.windows(2).find(|pair| pair[0].point == pair[1].point) {
        return Err(format!("point {} is repeated", pair[0].point));
    }
    if let Some(last) = results.points.last().filter(|last| last.point >= results.total_points) {
        return Err(format!("it has point {} of a sweep of {}", last.point, results.total_points));
    }
    if results.config.is_null() {
        results.list_axis_values();
    }
    Ok(results)
}

fn from_json(text: &str) -> Result<Results, String> {
    let saved: Saved<'_> = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut results = Results::empty(saved.sweep_id, saved.config, saved.axes, saved.metrics);
    for (place, point) in saved.points.into_iter().enumerate() {
        let mut point: Map<String, Value> =
            serde_json::from_str(point.get()).map_err(|error| error.to_string())?;
        results
            .add(|name| point.swap_remove(name))
            .map_err(|problem| format!("points.{place}: {problem}"))?;
    }
    Ok(results)
}

fn from_csv(text: &str) -> Result<Results, String> {
    let separator = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .flexible(true)
        .delimiter(separator)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let header = reader.headers().map_err(|error| error.to_string())?;
    let header: Vec<String> = header.iter().map(str::to_owned).collect();
    let place = |name: &str| {
        header.iter().position(|column| column == name).ok_or(format!("no `{name}` column"))
    };
    let (point, first_metric, id) = (place("point")?, place("cycles")?, place("sweep_id")?);
    if !(point < first_metric && first_metric < id) {
        return Err("its columns have been moved".to_owned());
    }
    let axes = header[point + 1..first_metric]
        .iter()
        .map(|path| Axis { path: path.clone(), values: Vec::new() });
    let mut results = Results::empty(
        String::new(),
        Value::Null,
        axes.collect(),
        header[first_metric..id].to_vec(),
    );

    let places: std::collections::HashMap<&str, usize> =
        header.iter().map(String::as_str).zip(0..).collect();
    for (row, record) in (2..).zip(reader.records()) {
        let record = record.map_err(|error| format!("row {row}: {error}"))?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        if record.len() != header.len() {
            return Err(format!("row {row} has {} cells, expected {}", record.len(), header.len()));
        }
        if results.points.is_empty() {
            record[id].clone_into(&mut results.id);
        } else if record[id] != results.id {
            return Err(format!("row {row} is of another sweep"));
        }
        let cell = |name: &str| Some(from_cell(&record[*places.get(name)?], separator));
        results.add(cell).map_err(|problem| format!("row {row}: {problem}"))?;
    }
    Ok(results)
}

/// Undoes the writing of a value as a cell, and what a spreadsheet then does to flags and decimals.
fn from_cell(cell: &str, separator: u8) -> Value {
    if let Some(text) =
        cell.strip_prefix('\'').filter(|text| text.starts_with(['=', '+', '-', '@']))
    {
        return text.into();
    }
    match cell {
        "" => Value::Null,
        "TRUE" | "True" => true.into(),
        "FALSE" | "False" => false.into(),
        _ => serde_json::from_str(cell).unwrap_or_else(|_| {
            let decimal = cell.replace(',', ".").parse().ok().filter(|_| separator == b';');
            decimal.map_or_else(|| cell.into(), Value::Number)
        }),
    }
}
