//! The config's JSON Schema, made from the types in `settings`.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::settings::Settings;
use super::workload_kinds;

/// The JSON Schema of a config.
pub fn schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        let settings =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let mut schema = settings.into_generator().into_root_schema_for::<Settings>().to_value();
        visit(&mut schema, &tidy);
        schema["properties"]["workload"]["allOf"] = workload_kinds::rules();
        schema
    });
    &SCHEMA
}

/// The schema of a config that may still be overridden. A group of cores takes the keys of every
/// engine and requires none, so that overrides may change its engine and its keys in any order.
pub(super) fn draft_schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        let mut schema = schema().clone();
        visit(&mut schema, &merge_variants);
        schema
    });
    &SCHEMA
}

/// Applies `change` to every schema within this one, and then to this one.
fn visit(schema: &mut Value, change: &dyn Fn(&mut Map<String, Value>)) {
    let Value::Object(node) = schema else { return };
    for (keyword, inner) in node.iter_mut() {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(keys)) => keys.values_mut().for_each(|s| visit(s, change)),
            ("anyOf" | "oneOf" | "prefixItems", Value::Array(list)) => {
                list.iter_mut().for_each(|s| visit(s, change));
            }
            ("items", inner) => visit(inner, change),
            _ => {}
        }
    }
    change(node);
}

/// Makes a derived schema plainer: an optional key may be left out but not null, and the format
/// `uint32` becomes a maximum.
fn tidy(node: &mut Map<String, Value>) {
    if let Some(Value::Array(types)) = node.get("type") {
        node["type"] = types[0].clone();
    }
    if let Some(Value::Array(names)) = node.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    if let Some(Value::Array(shapes)) = node.get_mut("anyOf") {
        shapes.retain(|shape| shape["type"] != "null");
        if let [Value::Object(only)] = &mut shapes[..] {
            let only = std::mem::take(only);
            node.shift_remove("anyOf");
            for (keyword, value) in only {
                node.entry(keyword).or_insert(value);
            }
        }
    }
    if let Some(Value::String(text)) = node.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    if node.shift_remove("format").is_some_and(|format| format == "uint32") {
        node.entry("maximum").or_insert(u32::MAX.into());
    }
}

/// Turns a `oneOf` of objects into one object with all their keys. A key keeps its range only if
/// every variant has it alike.
fn merge_variants(node: &mut Map<String, Value>) {
    let Some(Value::Array(variants)) = node.shift_remove("oneOf") else { return };
    let mut keys = Map::new();
    for (name, schema) in variants.iter().flat_map(|v| v["properties"].as_object()).flatten() {
        let merged = keys.entry(name).or_insert_with(|| schema.clone());
        if variants.iter().any(|variant| variant["properties"][name] != *schema) {
            visit(merged, &|node| {
                node.retain(|keyword, _| !matches!(keyword.as_str(), "minimum" | "maximum"));
            });
        }
        if let Some(Value::Array(names)) = merged.get_mut("enum") {
            let more = schema["enum"].as_array().into_iter().flatten();
            let more: Vec<Value> = more.filter(|name| !names.contains(name)).cloned().collect();
            names.extend(more);
        }
    }
    node.extend([("type".to_owned(), json!("object")), ("properties".to_owned(), keys.into())]);
}
