//! Finds a trace's separator and columns, past any titles and comments.

use super::rows::{Cells, trim};
use crate::error::excerpt;
use crate::input::to_text;
use crate::names;

/// In the order that a trace without a header has them.
pub(super) const COLUMNS: [&str; 7] =
    ["core", "arrival", "blocks", "key", "tenant", "cipher", "operation"];
/// The rest of a packet log, which is a trace too.
const LOGGED: [&str; 6] = ["packet", "accept", "start", "finish", "retired", "delivered"];
const SEPARATORS: [u8; 5] = *b",;\t| ";

pub(super) struct Layout {
    pub(super) separator: u8,
    /// For each cell of a row, its place in [`COLUMNS`], or `None` if it is ignored.
    pub(super) columns: Vec<Option<usize>>,
}

pub(super) fn comment_text(line: &[u8]) -> Option<&[u8]> {
    let line = trim(line);
    let text = [&b"#"[..], b"\"#", b"//"].into_iter().find_map(|mark| line.strip_prefix(mark))?;
    (!begins_with_error_cell(line)).then_some(text)
}

/// A spreadsheet writes `#DIV/0!`, `#N/A` or `#NAME?` for a failed formula, in any language, and
/// `###` for a number too wide for its column. Such a row is a broken packet, not a comment.
fn begins_with_error_cell(line: &[u8]) -> bool {
    let mut cells =
        line.split(|byte| SEPARATORS[..4].contains(byte)).map(|cell| to_text(trim(cell)));
    let first = cells.next().unwrap_or_default();
    let Some(code) = first.trim_matches('"').strip_prefix('#') else { return false };
    let is_capitals =
        !code.contains(' ') && code.contains(char::is_uppercase) && code == code.to_uppercase();
    let has_number = cells.any(|cell| cell.trim_matches('"').parse::<f64>().is_ok());
    let is_failure =
        is_capitals && (has_number || code.ends_with(['!', '?']) || code.contains('/'));
    is_failure || (has_number && !code.is_empty() && code.chars().all(|c| c == '#'))
}

pub(super) fn is_blank(line: &[u8]) -> bool {
    // 0x1a ends a file of DOS.
    trim(line).iter().all(|byte| SEPARATORS.contains(byte) || b"\"\x1a".contains(byte))
}

fn cells(line: &[u8], separator: u8) -> Vec<String> {
    let mut cells = Cells::default();
    cells.split(line, separator);
    cells.iter().map(|cell| to_text(cell).into_owned()).collect()
}

fn column(name: &str) -> Option<usize> {
    COLUMNS.iter().position(|known| names::same(known, name))
}

/// The separator and the names, if the line is a header.
pub(super) fn names_in(line: &[u8]) -> Option<(u8, Vec<String>)> {
    SEPARATORS.into_iter().find_map(|separator| {
        let names = cells(line, separator);
        // With spaces between cells, any title that has the word "core" in it would pass.
        let plausible = separator != b' ' || names.iter().all(|name| column(name).is_some());
        (plausible && names.iter().any(|name| column(name) == Some(0)))
            .then_some((separator, names))
    })
}

/// A header that a tool such as NumPy wrote as a comment.
pub(super) fn names_in_comment(line: &[u8]) -> Option<(u8, Vec<String>)> {
    names_in(comment_text(line)?)
        .filter(|(_, names)| names.iter().all(|name| column(name).is_some()))
}

pub(super) fn from_names(
    separator: u8,
    names: &[String],
    warnings: &mut Vec<String>,
) -> Result<Layout, String> {
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let mut columns: Vec<Option<usize>> = Vec::new();
    let mut ignored = Vec::new();
    for (place, name) in names[..named].iter().enumerate() {
        let known = column(name);
        if known.is_some() && columns.contains(&known) {
            return Err(format!("the column `{name}` is there twice"));
        }
        if known.is_none() && !LOGGED.contains(&name.as_str()) {
            ignored.push(match names::nearest(name, COLUMNS) {
                _ if name.is_empty() => format!("column {}, which has no name", place + 1),
                Some(near) => format!("`{}` (did you mean `{near}`?)", excerpt(name)),
                None => format!("`{}`", excerpt(name)),
            });
        }
        columns.push(known);
    }
    if !ignored.is_empty() {
        ignored.truncate(20);
        warnings.push(format!(
            "ignoring {}; a trace has the columns {}",
            ignored.join(", "),
            COLUMNS.join(", ")
        ));
    }
    Ok(Layout { separator, columns })
}

/// The layout of a trace that begins with this row of data, if it is one.
pub(super) fn from_data(line: &[u8]) -> Option<Layout> {
    let separator =
        SEPARATORS.into_iter().rev().skip(1).chain([b' ']).find(|mark| trim(line).contains(mark));
    let separator = separator.unwrap_or(b',');
    let cells = cells(line, separator);
    let is_number = |cell: &String| crate::number::whole(cell.as_bytes(), separator).is_ok();
    let is_data = is_number(cells.first()?)
        && cells.iter().take(3).all(|cell| cell.is_empty() || is_number(cell));
    is_data.then(|| Layout { separator, columns: (0..COLUMNS.len()).map(Some).collect() })
}

/// Why a line is no header.
pub(super) fn missing(line: &[u8]) -> String {
    let mut names = SEPARATORS[..4].iter().flat_map(|&separator| cells(line, separator));
    let near = names.find(|name| names::nearest(name, COLUMNS) == Some("core"));
    let hint = near
        .map(|name| format!(". Did you mean `core` for `{}`?", excerpt(name)))
        .unwrap_or_default();
    format!("found `{}`, expected a header with a `core` column{hint}", excerpt(to_text(line)))
}
