//! From rows, in any format, to one chip's requests in order of time.

use std::cmp::Ordering;
use std::num::NonZeroU64;

use wbsim_sim::limits::REQUEST_BYTES;
use wbsim_sim::workload::{RUN_LENGTH, Share, Workload};
use wbsim_sim::{Chip, FunctionId, Request, TenantId};

use super::rows::{Row, Rows};
use super::window::Window;
use crate::limits;
use crate::recorded::clock::Clock;
use crate::recorded::labels::{self, Labels};
use crate::recorded::recording::Recording;
use crate::recorded::time::Picoseconds;

pub(crate) struct LogReader<'a> {
    rows: Box<dyn Rows + 'a>,
    recording: &'a Recording,
    clock: Clock,
    labels: Labels<'a>,
    window: Window<Waiting>,
    has_ended: bool,
    /// The times of the first and of the latest request that left the window.
    span: Option<(Picoseconds, Picoseconds)>,
    /// Tenants are numbered as their requests arrive, so that the order of the rows cannot show in
    /// a report. These are their names, and their numbers by their place in `labels`.
    tenant_names: Vec<String>,
    tenant_numbers: Vec<Option<TenantId>>,
    /// How many rows had no bytes, and the number of the first.
    empty_rows: Option<(u64, u64)>,
}

/// A row in the window. Rows are ordered by time, and of equals as they were written.
#[derive(PartialEq, Eq)]
struct Waiting {
    time: Picoseconds,
    number: u64,
    bytes: NonZeroU64,
    key: Option<NonZeroU64>,
    tenant: Option<TenantId>,
    function: FunctionId,
}

impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.time, self.number).cmp(&(other.time, other.number))
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Waiting {
    /// `None` for a row of no bytes.
    #[inline]
    fn new(row: &Row<'_>, unit: u64, labels: &mut Labels<'_>) -> Result<Option<Self>, String> {
        let bytes = row.size.saturating_mul(unit);
        if bytes > REQUEST_BYTES {
            let (size, most) = (row.size, REQUEST_BYTES / unit);
            return Err(format!("bytes: found {size}, expected at most {most}"));
        }
        let Some(bytes) = NonZeroU64::new(bytes) else { return Ok(None) };
        let tenant = labels.tenant(row.tenant)?;
        let function = labels.function(tenant, row.cipher, row.operation)?;
        let key = labels::key(row.key);
        Ok(Some(Self { time: row.time, number: row.number, bytes, key, tenant, function }))
    }
}

impl<'a> LogReader<'a> {
    pub(crate) fn new(rows: Box<dyn Rows + 'a>, recording: &'a Recording, chip: &'a Chip) -> Self {
        let labels = Labels::new(chip, &recording.tenants);
        Self {
            rows,
            recording,
            clock: Clock::for_picoseconds(chip.clock_mhz(), recording.load_scale),
            window: Window::new(),
            has_ended: false,
            span: None,
            tenant_names: labels.names().to_vec(),
            tenant_numbers: vec![None; wbsim_sim::limits::TENANTS],
            labels,
            empty_rows: None,
        }
    }

    /// Reads any rows that the run did not need, and gives the warnings.
    pub(crate) fn finish(&mut self) -> Result<Vec<String>, String> {
        while self.next()?.is_some() {}
        let mut warnings = self.rows.warnings();
        warnings.extend(self.empty_rows.map(|(count, first)| {
            let (rows, place) = (if count == 1 { "row" } else { "rows" }, self.rows.counts());
            format!("passed over {count} {rows} of 0 bytes, from {place} {first}")
        }));
        let entries = self.recording.tenants.iter().zip(&self.tenant_numbers);
        let absent = entries.filter(|(_, number)| number.is_none());
        warnings
            .extend(absent.map(|(entry, _)| format!("no request is of tenant `{}`", entry.name)));
        warnings.extend(self.labels.look_alikes());
        Ok(warnings)
    }

    #[inline]
    fn next(&mut self) -> Result<Option<Request>, String> {
        while !self.has_ended && self.window.len() <= limits::SORTED_ROWS {
            self.read_row()?;
        }
        let Some(row) = self.window.pop() else {
            let none =
                || format!("{}: the log has no requests of a byte or more", self.rows.name());
            return self.span.map(|_| None).ok_or_else(none);
        };
        let first = self.span.map_or(row.time, |(first, _)| first);
        self.span = Some((first, row.time));
        let arrival = self.clock.cycle(row.time.abs_diff(first));
        let arrival = arrival.map_err(|problem| self.rows.locate(row.number, &problem))?;
        let mut request = Request::new(arrival, row.bytes, row.function);
        request.key = row.key;
        request.tenant = row.tenant.map(|label| self.tenant_number(label));
        Ok(Some(request))
    }

    #[inline]
    fn read_row(&mut self) -> Result<(), String> {
        let Some(row) = self.rows.next()? else {
            self.has_ended = true;
            return Ok(());
        };
        let number = row.number;
        let waiting = Waiting::new(&row, self.recording.size_unit_bytes, &mut self.labels);
        match waiting.map_err(|problem| self.rows.locate(number, &problem))? {
            None => self.empty_rows.get_or_insert((0, number)).0 += 1,
            Some(row) if self.span.is_some_and(|(_, latest)| row.time < latest) => {
                let problem = format!(
                    "this request is out of order by more than {} rows; sort the log by time",
                    limits::SORTED_ROWS
                );
                return Err(self.rows.locate(number, &problem));
            }
            Some(row) => self.window.push(row),
        }
        Ok(())
    }

    #[inline]
    fn tenant_number(&mut self, label: TenantId) -> TenantId {
        let place = usize::from(label);
        *self.tenant_numbers[place].get_or_insert_with(|| {
            if place < self.recording.tenants.len() {
                return label;
            }
            self.tenant_names.push(self.labels.names()[place].clone());
            (self.tenant_names.len() - 1) as TenantId
        })
    }
}

impl Workload for LogReader<'_> {
    fn fill_requests(&mut self, requests: &mut Vec<Request>) -> Result<(), wbsim_sim::Error> {
        for _ in 0..RUN_LENGTH {
            let Some(request) = self.next().map_err(wbsim_sim::Error::Workload)? else { break };
            requests.push(request);
        }
        Ok(())
    }

    fn tenants(&self) -> &[String] {
        &self.tenant_names
    }

    fn has_tenants(&self) -> bool {
        self.rows.has_tenants()
    }

    fn share(&self, tenant: TenantId) -> Share {
        self.labels.share(tenant)
    }

    fn names_cores(&self) -> bool {
        false
    }
}
