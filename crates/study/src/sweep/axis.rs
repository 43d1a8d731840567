//! One varied path and its values: `PATH=a,b,c`, `PATH=1..16` or `PATH=100..800:100`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::config::{conform, shape, typed_value};
use crate::error::excerpt;
use crate::{Config, Error, limits};

/// One varied path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Axis {
    /// A path in the config.
    pub path: String,
    /// Its values, in order.
    pub values: Vec<Value>,
}

impl Axis {
    pub(super) fn parse(config: &Config, text: &str) -> Result<Self, Error> {
        let refuse = |problem: String| Error::input(format!("--vary {}: {problem}", excerpt(text)));
        let (path, list) =
            text.split_once('=').ok_or_else(|| refuse("expected PATH=VALUES".to_owned()))?;
        let (path, schema) = config.resolve(path).map_err(|error| refuse(error.to_string()))?;
        let mut values: Vec<Value> = Vec::new();
        for item in items(list) {
            if item.trim().is_empty() {
                return Err(refuse("found an empty value".to_owned()));
            }
            let is_numeric = shape(schema, "integer").or(shape(schema, "number")).is_some();
            if is_numeric && item.contains("..") {
                values.extend(range(item, limits::SWEEP_POINTS).map_err(refuse)?.map(Value::from));
            } else {
                // In the config's own spelling. One that it refuses becomes a point's error.
                let typed = typed_value(schema, item);
                let is_plain = shape(schema, "integer").is_some() || schema.get("enum").is_some();
                let value = conform(schema, &typed).ok().filter(|_| is_plain).unwrap_or(typed);
                values.push(one_spelling(value));
            }
            if values.len() as u64 > limits::SWEEP_POINTS {
                return Err(refuse(format!(
                    "more values than the limit of {}",
                    limits::SWEEP_POINTS
                )));
            }
        }
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = values.iter().find(|value| !seen.insert(*value)) {
            return Err(refuse(format!("the value {twice} is there twice")));
        }
        Ok(Self { path, values })
    }
}

/// Makes `100.0` the same value as `100`.
pub(super) fn one_spelling(value: Value) -> Value {
    match value.as_f64() {
        Some(real) if value.is_f64() && real.fract() == 0.0 && (0.0..9e15).contains(&real) => {
            (real as u64).into()
        }
        _ => value,
    }
}

/// Splits at the commas that are not inside brackets or quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0_i32, false);
    list.split(move |c: char| {
        match c {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    })
}

/// The at most `limit` numbers of `FROM..TO` or `FROM..TO:STEP`, both ends included.
pub fn range(text: &str, limit: u64) -> Result<impl Iterator<Item = u64> + use<>, String> {
    let parse = || {
        let (ends, step) = text.split_once(':').unwrap_or((text, "1"));
        let (from, to) = ends.split_once("..")?;
        let [from, to, step] =
            [from, to.trim_start_matches('='), step].map(|part| part.trim().parse::<u64>().ok());
        Some((from?, to?, step?)).filter(|&(from, to, step)| from <= to && step > 0)
    };
    let (from, to, step) = parse().ok_or_else(|| {
        format!(
            "found `{}`, expected FROM..TO or FROM..TO:STEP in whole numbers, rising",
            excerpt(text)
        )
    })?;
    let steps = (to - from) / step;
    if steps >= limit {
        return Err(format!("`{text}` has more values than the limit of {limit}"));
    }
    Ok((0..=steps).map(move |place| from + place * step))
}
