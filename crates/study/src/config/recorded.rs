//! From the workload's keys to a recipe for reading a log or a trace.

use std::path::Path;

use wbsim_sim::Chip;

use super::file::absolute;
use super::naming::tenant_name;
use super::problem::{Problem, only_keys};
use super::settings::{ColumnKey, ColumnSettings, TenantSettings, WorkloadSettings};
use super::tenants::share;
use super::workload_kinds as kinds;
use crate::input::{Encoding, STANDARD_INPUT};
use crate::names;
use crate::recorded::{Column, Entry, Kind, Recording, Role};

/// `None` if the keys name no file.
pub(crate) fn build(
    keys: &mut WorkloadSettings,
    chip: &Chip,
) -> Result<Option<Recording>, Problem> {
    let (kind, own, subject) = if keys.requests.is_some() || keys.requests_sha256.is_some() {
        (Kind::Log, kinds::LOG, "a workload that is a log")
    } else if keys.trace.is_some() || keys.trace_sha256.is_some() {
        (Kind::Trace, kinds::TRACE, "a workload that is a trace")
    } else {
        return Ok(None);
    };
    only_keys(keys, &[own, kinds::RECORDED, kinds::COMMON].concat(), subject)?;
    let tenants = tenants(keys, kind, chip)?;
    let (file, sha256, unnamed_encoding) = match kind {
        Kind::Log => (&mut keys.requests, &keys.requests_sha256, Encoding::Utf8),
        Kind::Trace => (&mut keys.trace, &keys.trace_sha256, Encoding::AsFirstRelease),
    };
    if let Some(file) = file.as_mut().filter(|file| *file != STANDARD_INPUT) {
        *file = absolute(Path::new(file));
    }
    let encoding = keys.encoding.as_deref().map_or(Ok(unnamed_encoding), |label| {
        let expected = "a label such as windows-1252, shift_jis or utf-16le";
        Encoding::named(label).ok_or_else(|| Problem::found("encoding", label, expected))
    })?;
    let columns = keys.columns.as_ref().map(|keys| columns(keys, kind)).transpose();
    Ok(Some(Recording {
        kind,
        file: file.as_deref().unwrap_or(STANDARD_INPUT).into(),
        sha256: sha256.clone(),
        encoding,
        columns: columns.map_err(|problem| problem.inside("columns"))?.unwrap_or_default(),
        time_unit: keys.time_unit.map(|unit| unit.0),
        size_unit_bytes: keys.size_unit_bytes.unwrap_or(1),
        load_scale: keys.load_scale.map_or(1.0, |scale| scale.0),
        tenants,
    }))
}

fn columns(keys: &ColumnSettings, kind: Kind) -> Result<Vec<(Role, Column)>, Problem> {
    let (own, subject) = match kind {
        Kind::Log => (kinds::LOG_COLUMNS, "a log"),
        Kind::Trace => (kinds::TRACE_COLUMNS, "a trace"),
    };
    only_keys(keys, &[own, kinds::COLUMNS].concat(), subject)?;
    let roles = [
        (Role::Time, &keys.time),
        (Role::Bytes, &keys.bytes),
        (Role::Tenant, &keys.tenant),
        (Role::Key, &keys.key),
        (Role::Cipher, &keys.cipher),
        (Role::Operation, &keys.operation),
        (Role::Core, &keys.core),
        (Role::Blocks, &keys.blocks),
    ];
    let column = |key: &ColumnKey| match key {
        ColumnKey::Number(number) => Column::At(number.get() as usize - 1),
        ColumnKey::Name(name) if name.trim().is_empty() => Column::Unused,
        ColumnKey::Name(name) => Column::Named(name.trim().to_owned()),
    };
    Ok(roles.into_iter().filter_map(|(role, key)| Some((role, column(key.as_ref()?)))).collect())
}

/// The tenants of `tenant_names` in that order, and then any others that `tenants` describes.
fn tenants(keys: &mut WorkloadSettings, kind: Kind, chip: &Chip) -> Result<Vec<Entry>, Problem> {
    let listed = keys.tenant_names.as_deref().unwrap_or_default();
    let mut entries: Vec<Entry> = Vec::new();
    for (place, name) in listed.iter().enumerate() {
        if listed[..place].contains(name) {
            return Err(Problem::found(format!("tenant_names.{place}"), name, "each name once"));
        }
        entries.push(Entry { name: name.clone(), ..Entry::default() });
    }
    let mut described: Vec<String> = Vec::new();
    for (place, keys) in keys.tenants.iter_mut().flatten().enumerate() {
        let inside = |problem: Problem| problem.inside(format!("tenants.{place}"));
        let entry = entry(keys, place).map_err(inside)?;
        // A trace may name its cores, and then has no use for the entry's function.
        if kind == Kind::Log {
            entry.check(chip).map_err(|message| inside(Problem::new("cipher", message)))?;
        }
        let name = names::composed(&entry.name).into_owned();
        if described.contains(&name) {
            return Err(inside(Problem::found("name", name, "each name once")));
        }
        match entries.iter_mut().find(|listed| names::composed(&listed.name) == name) {
            Some(listed) => *listed = entry,
            None => entries.push(entry),
        }
        described.push(name);
    }
    match (entries.len(), wbsim_sim::limits::TENANTS) {
        (count, most) if count > most => {
            Err(Problem::found("tenants", count, format!("at most {most} in all")))
        }
        _ => Ok(entries),
    }
}

fn entry(keys: &mut TenantSettings, place: usize) -> Result<Entry, Problem> {
    only_keys(keys, kinds::RECORDED_TENANT, "a tenant of a log or a trace")?;
    Ok(Entry {
        name: tenant_name(&mut keys.name, place)?,
        cipher: keys.cipher.clone().unwrap_or_default(),
        operation: keys.operation.map_or("", |operation| operation.0.name()).to_owned(),
        share: share(keys),
    })
}
