//! The config's JSON Schema, and the walk that holds a config to it.
//!
//! Serde could refuse the same values, but not with their path, their range and the nearest name.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::problem::Problem;
use super::settings::Settings;
use crate::error::excerpt;
use crate::names;

/// The JSON Schema of a config.
pub fn schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        let settings =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let mut schema = settings.into_generator().into_root_schema_for::<Settings>().to_value();
        tidy(&mut schema);
        schema
    });
    &SCHEMA
}

/// An optional key is left out, not null; and a Rust type's width becomes a plain maximum.
fn tidy(schema: &mut Value) {
    let Value::Object(node) = schema else { return };
    if let Some(Value::Array(types)) = node.get("type") {
        node["type"] = types[0].clone();
    }
    if let Some(Value::Array(names)) = node.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    if let Some(Value::String(text)) = node.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    if node.shift_remove("format").is_some_and(|format| format == "uint32") {
        node.entry("maximum").or_insert(u32::MAX.into());
    }
    node.get_mut("items").into_iter().for_each(tidy);
    if let Some(Value::Object(keys)) = node.get_mut("properties") {
        keys.values_mut().for_each(tidy);
    }
}

/// The key that `typed` stands for in an object of this schema, and that key's schema.
pub(super) fn key<'s>(schema: &'s Value, typed: &str) -> Result<(&'s str, &'s Value), Problem> {
    let Some(keys) = schema["properties"].as_object() else {
        return Err(Problem::new(
            "",
            format!("is a single value, with no `{}` in it", excerpt(typed)),
        ));
    };
    let known =
        keys.get_key_value(typed).or_else(|| keys.iter().find(|(key, _)| names::same(key, typed)));
    known.map(|(key, schema)| (key.as_str(), schema)).ok_or_else(|| {
        let names: Vec<&String> = keys.keys().collect();
        let mut message = format!("unknown key; {}", names::expected_one_of(typed, &names));
        let has_it = |(_, section): &(&String, &Value)| {
            section.get("items").unwrap_or(section)["properties"].get(typed).is_some()
        };
        let homes: Vec<String> =
            keys.iter().filter(has_it).map(|(section, _)| format!("`{section}`")).collect();
        if !homes.is_empty() {
            message = format!("unknown key here; it belongs in {}", homes.join(" or "));
        }
        Problem::new(excerpt(typed), message)
    })
}

/// Checks a value, and gives it in the one spelling that serde will take.
pub(crate) fn conform(schema: &Value, value: &Value) -> Result<Value, Problem> {
    let refuse = |expected: &str| Problem::found("", value, expected);
    match (schema["type"].as_str().unwrap_or_default(), value) {
        ("object", Value::Object(members)) => object(schema, members),
        ("object", _) => Err(refuse("an object in { }")),
        ("array", Value::Array(items)) => list(schema, items),
        // So that a list can be typed after --set or --vary.
        ("array", Value::String(text)) if schema["items"]["type"] != "object" => {
            let items = text.split(['+', ',']).map(str::trim).filter(|_| text != "none");
            list(schema, &items.map(Value::from).collect::<Vec<Value>>())
        }
        ("array", Value::Number(_)) if schema["items"]["type"] == "integer" => {
            list(schema, std::slice::from_ref(value))
        }
        ("array", _) => Err(refuse("a list in [ ]")),
        ("boolean", Value::Bool(_)) => Ok(value.clone()),
        ("boolean", Value::String(text)) => {
            text.trim().to_lowercase().parse().map(Value::Bool).map_err(|_| refuse("true or false"))
        }
        ("boolean", _) => Err(refuse("true or false")),
        ("integer" | "number", _) => number(schema, value),
        _ => text(schema, value),
    }
}

fn object(schema: &Value, members: &Map<String, Value>) -> Result<Value, Problem> {
    let mut checked = Map::new();
    for (typed, member) in members {
        let (name, schema) = key(schema, typed)?;
        if member.is_null() {
            continue;
        }
        let member = conform(schema, member).map_err(|problem| problem.inside(typed))?;
        if checked.insert(name.to_owned(), member).is_some() {
            return Err(Problem::new(typed, format!("repeated key: `{name}` is given twice")));
        }
    }
    let mut required =
        schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|&name| !checked.contains_key(name)) {
        Some(name) => Err(Problem::new(name, "this key is required")),
        None => Ok(checked.into()),
    }
}

fn list(schema: &Value, items: &[Value]) -> Result<Value, Problem> {
    let least = schema["minItems"].as_u64().unwrap_or(0);
    let most = schema["maxItems"].as_u64().unwrap_or(u64::MAX);
    if !(least..=most).contains(&(items.len() as u64)) {
        return Err(Problem::found(
            "",
            format!("{} items", items.len()),
            format!("{least} to {most}"),
        ));
    }
    let item = |(place, item): (usize, &Value)| {
        conform(&schema["items"], item).map_err(|p| p.inside(place))
    };
    items.iter().enumerate().map(item).collect()
}

fn number(schema: &Value, value: &Value) -> Result<Value, Problem> {
    let number: Option<serde_json::Number> = match value {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) if schema["type"] == "integer" => {
            crate::number::whole(text.trim().as_bytes(), b';').ok().map(Into::into)
        }
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    };
    let (least, most) = (&schema["minimum"], &schema["maximum"]);
    if schema["type"] == "number" {
        let (least, most) = (least.as_f64().unwrap_or(f64::MIN), most.as_f64().unwrap_or(f64::MAX));
        let real =
            number.and_then(|number| number.as_f64()).filter(|real| (least..=most).contains(real));
        return real
            .map(Value::from)
            .ok_or_else(|| Problem::found("", value, format!("a number from {least} to {most}")));
    }
    // Past 2^53 a number written with a point or an exponent has lost digits.
    let exact =
        |real: f64| (real.fract() == 0.0 && (0.0..=9e15).contains(&real)).then_some(real as u64);
    let whole = number.and_then(|number| number.as_u64().or_else(|| exact(number.as_f64()?)));
    let (least, most) = (least.as_u64().unwrap_or(0), most.as_u64().unwrap_or(u64::MAX));
    whole.filter(|whole| (least..=most).contains(whole)).map(Value::from).ok_or_else(|| {
        let range = match whole {
            _ if most != u64::from(u32::MAX) && most != u64::MAX => {
                format!("from {least} to {most}")
            }
            Some(whole) if whole > most => format!("of at most {most}"),
            _ => format!("of at least {least}"),
        };
        Problem::found("", value, format!("a whole number {range}"))
    })
}

fn text(schema: &Value, value: &Value) -> Result<Value, Problem> {
    let Some(choices) = schema["enum"].as_array() else {
        return if value.is_string() {
            Ok(value.clone())
        } else {
            Err(Problem::found("", value, "text in quotes"))
        };
    };
    let typed = value.as_str().unwrap_or_default();
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    names::choose(typed, &choices, |name| name)
        .map(Value::from)
        .map_err(|expected| Problem::new("", format!("found {}, {expected}", excerpt(value))))
}
