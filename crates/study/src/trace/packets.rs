//! From the cells of a row to a packet that the chip will take.

use std::collections::HashMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::ops::RangeInclusive;

use wbsim_sim::{Chip, FunctionId, Packet, TenantId};

use super::header::{COLUMNS, Layout};
use super::rows::trim;
use crate::config::naming::find_function;
use crate::error::excerpt;
use crate::input::to_text;
use crate::{limits, number};

/// A row's cells in the order of [`COLUMNS`]; empty where it has none.
pub(super) type Row<'r> = [&'r [u8]; COLUMNS.len()];

#[inline]
pub(super) fn arrange<'r>(
    layout: &Layout,
    cells: impl Iterator<Item = &'r [u8]>,
) -> Result<Row<'r>, String> {
    let mut row: Row<'r> = [&[]; COLUMNS.len()];
    for (place, cell) in cells.enumerate() {
        match layout.columns.get(place) {
            Some(&Some(column)) => row[column] = cell,
            None if !cell.is_empty() => {
                let (cell, columns) = (excerpt(to_text(cell)), layout.columns.len());
                return Err(format!(
                    "found `{cell}` in column {}, expected only {columns} columns",
                    place + 1
                ));
            }
            _ => {}
        }
    }
    Ok(row)
}

/// The same for a line without quotes, as nearly all are, in one pass and with no copy. False for
/// any other line, and for one with more cells than the header.
#[inline(always)]
pub(super) fn arrange_plain<'r>(layout: &Layout, line: &'r [u8], row: &mut Row<'r>) -> bool {
    let mut rest = line;
    for column in &layout.columns {
        let end = rest
            .iter()
            .position(|&byte| byte == layout.separator || byte == b'"')
            .unwrap_or(rest.len());
        if let Some(column) = *column {
            row[column] = trim(&rest[..end]);
        }
        match rest.get(end) {
            None => return true,
            Some(b'"') => return false,
            Some(_) => rest = &rest[end + 1..],
        }
    }
    rest.iter().all(|&byte| byte == layout.separator)
}

pub(super) struct PacketMaker<'a> {
    chip: &'a Chip,
    last_arrival: u64,
    pub(super) tenant_names: Vec<String>,
    tenant_ids: HashMap<Vec<u8>, TenantId>,
}

impl<'a> PacketMaker<'a> {
    pub(super) fn new(chip: &'a Chip, tenant_names: &[String]) -> Self {
        let tenant_ids =
            tenant_names.iter().map(|name| name.clone().into_bytes()).zip(0..).collect();
        Self { chip, last_arrival: 0, tenant_names: tenant_names.to_vec(), tenant_ids }
    }

    #[inline(always)]
    pub(super) fn packet(&mut self, row: &Row<'_>, separator: u8) -> Result<Packet, String> {
        let [core, arrival, blocks, key, tenant, cipher, operation] = *row;
        let core = within(
            "core",
            core,
            separator,
            0..=self.chip.core_count() as u64 - 1,
            "the chip has no such core",
        )?;
        let mut packet = Packet::for_core(core as u32);
        if !arrival.is_empty() {
            let range = self.last_arrival..=wbsim_sim::limits::CYCLE;
            self.last_arrival = within(
                "arrival",
                arrival,
                separator,
                range,
                "arrivals never decrease, and time has a limit",
            )?;
        }
        packet.arrival = self.last_arrival;
        if !cipher.is_empty() || !operation.is_empty() {
            packet.function = Some(self.function(core as usize, cipher, operation)?);
        }
        if !blocks.is_empty() {
            let batch = self.chip.batch_blocks(core as usize, packet.function).unwrap_or(0);
            let blocks = within(
                "blocks",
                blocks,
                separator,
                1..=u64::from(batch),
                "a packet is one batch of its core",
            )?;
            packet.blocks = NonZeroU32::new(blocks as u32);
        }
        if !key.is_empty() {
            packet.key = Some(key_number(key));
        }
        if !tenant.is_empty() {
            packet.tenant = Some(self.tenant(tenant)?);
        }
        Ok(packet)
    }

    /// Labels are taken as written, but two that differ only in case or punctuation may be a slip.
    pub(super) fn look_alikes(&self) -> Option<String> {
        let mut seen: HashMap<String, &String> = HashMap::new();
        self.tenant_names.iter().find_map(|name| {
            let letters = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
            seen.insert(letters, name)
                .map(|other| format!("`{other}` and `{name}` count as two tenants"))
        })
    }

    fn function(&self, core: usize, cipher: &[u8], operation: &[u8]) -> Result<FunctionId, String> {
        let own =
            self.chip.designs(core).next().map(|design| design.function()).ok_or("no such core")?;
        let or_own = |cell: &[u8], own: String| {
            if cell.is_empty() { own } else { to_text(cell).into_owned() }
        };
        let function = find_function(
            self.chip,
            &or_own(cipher, own.cipher),
            &or_own(operation, own.operation),
        )?;
        let id = self
            .chip
            .function_id(function)
            .filter(|&id| self.chip.batch_blocks(core, Some(id)).is_some());
        id.ok_or_else(|| format!("core {core} does not run {function}; give it also_runs"))
    }

    fn tenant(&mut self, cell: &[u8]) -> Result<TenantId, String> {
        // Our own CSV puts an apostrophe before a name that a spreadsheet would run.
        let cell = match cell {
            [b'\'', b'=' | b'+' | b'-' | b'@', ..] => &cell[1..],
            _ => cell,
        };
        if let Some(&id) = self.tenant_ids.get(cell) {
            return Ok(id);
        }
        let name = to_text(cell).into_owned();
        if name.chars().count() > limits::NAME_CHARS {
            return Err(format!(
                "tenant: found `{}`, expected at most {} characters",
                excerpt(name),
                limits::NAME_CHARS
            ));
        }
        let id = self
            .tenant_names
            .iter()
            .position(|known| *known == name)
            .unwrap_or(self.tenant_names.len());
        if id == wbsim_sim::limits::TENANTS {
            return Err(format!("tenant: `{name}` is one more than the limit of {id} tenants"));
        }
        if id == self.tenant_names.len() {
            self.tenant_names.push(name);
        }
        self.tenant_ids.insert(cell.to_vec(), id as TenantId);
        Ok(id as TenantId)
    }
}

#[inline(always)]
fn within(
    name: &str,
    cell: &[u8],
    separator: u8,
    range: RangeInclusive<u64>,
    why: &str,
) -> Result<u64, String> {
    match number::whole(cell, separator) {
        Ok(value) if (*range.start()..=*range.end()).contains(&value) => Ok(value),
        other => Err(refusal(name, cell, range, other.err().unwrap_or(why))),
    }
}

#[cold]
fn refusal(name: &str, cell: &[u8], range: RangeInclusive<u64>, why: &str) -> String {
    let found = if cell.is_empty() {
        "nothing".to_owned()
    } else {
        format!("`{}`", excerpt(to_text(cell)))
    };
    let why = if why.is_empty() { String::new() } else { format!(": {why}") };
    format!(
        "{name}: found {found}, expected a whole number from {} to {}{why}",
        range.start(),
        range.end()
    )
}

/// Labels are hashed (FNV-1a), not kept, so that memory does not grow with their number.
fn key_number(label: &[u8]) -> NonZeroU64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    NonZeroU64::new(label.iter().fold(0xcbf2_9ce4_8422_2325, step)).unwrap_or(NonZeroU64::MIN)
}
