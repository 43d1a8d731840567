//! What every source of a log gives, whatever its format.

use crate::error::quoted_cell;
use crate::number;
use crate::recorded::time::Picoseconds;

/// One request as it was logged. A label that the row lacks is empty.
#[derive(Default)]
pub(crate) struct Row<'r> {
    /// Its line, or whatever else its source [counts](Rows::counts). It rises from row to row.
    pub(crate) number: u64,
    pub(crate) time: Picoseconds,
    /// In the log's unit of size.
    pub(crate) size: u64,
    pub(crate) tenant: &'r str,
    pub(crate) key: &'r str,
    pub(crate) cipher: &'r str,
    pub(crate) operation: &'r str,
}

/// A stream of rows, roughly in order of time. Every error is a whole message.
pub(crate) trait Rows {
    /// `None` at the end, after which it is not called again.
    fn next(&mut self) -> Result<Option<Row<'_>>, String>;

    /// False promises that no row has a tenant.
    fn has_tenants(&self) -> bool {
        true
    }

    /// What messages call the log.
    fn name(&self) -> &str;

    /// What a row's number counts.
    fn counts(&self) -> &'static str {
        "line"
    }

    /// The message for a problem in the row of this number.
    fn locate(&self, number: u64, problem: &str) -> String {
        format!("{}, {} {number}: {problem}", self.name(), self.counts())
    }

    /// What was passed over or assumed. Called at the end.
    fn warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// The size in a cell of text.
#[inline]
pub(super) fn size(cell: &str, separator: u8) -> Result<u64, String> {
    number::whole(cell.as_bytes(), separator).map_err(|hint| {
        let found = quoted_cell(cell);
        let colon = if hint.is_empty() { "" } else { ": " };
        format!("bytes: found {found}, expected a whole number{colon}{hint}")
    })
}
