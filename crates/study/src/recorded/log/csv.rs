//! A log that is a table.

use super::roles::{self, REQUIRED, ROLES};
use super::rows::{self, Row, Rows};
use crate::input::{Candidate, Head, Table};
use crate::recorded::columns::{self, Chosen, Column, Places, Role};
use crate::recorded::recording::Recording;
use crate::recorded::time::Times;
use crate::spelling::spelled;

pub(super) struct Csv {
    table: Table<'static>,
    places: Places,
    times: Times,
}

impl Csv {
    pub(super) fn open(head: Head<'static>, recording: &Recording) -> Result<Self, String> {
        let chosen = &recording.columns;
        let (top, is_header) = top_line(&head, chosen);
        let at_top = |problem: String| head.lines().at(top.line, problem);
        let names =
            if is_header { top.cells.clone() } else { vec![String::new(); top.cells.len()] };
        let (places, warnings) = roles::assign(chosen, &names).map_err(at_top)?;
        roles::require(&ROLES, &places, chosen, &top.cells).map_err(|problem| {
            let is_trace = top.cells.iter().any(|name| name == "core" || name == "blocks");
            let hint = format!("; a trace of packets goes with {}", spelled("workload.trace"));
            at_top(if is_trace { problem + &hint } else { problem })
        })?;
        if recording.time_unit.is_none()
            && ["arrival", "done", "latency_us"]
                .iter()
                .all(|own| names.iter().any(|name| name == own))
        {
            let problem = "this is a request log of wbsim's, whose times are cycles of the chip that wrote it; \
                to run those requests again, run that run's config or report";
            return Err(at_top(problem.to_owned()));
        }
        let time_name = places[Role::Time].map_or("", |place| &names[place]);
        let unit = columns::unit_of(time_name, recording.time_unit).map_err(at_top)?;

        let mut table = if is_header { head.under(top)? } else { head.beginning_with(&top, &[])? };
        table.expect_numbers([places[Role::Bytes], places[Role::Time]].into_iter().flatten());
        table.warnings.extend(warnings);
        Ok(Self { times: Times::new(unit, table.separator()), table, places })
    }
}

/// The top line of the table, and whether it is a header or already a row. If no line has the
/// required columns, it is the likeliest header, so that the error can list its columns.
fn top_line(head: &Head<'_>, chosen: &Chosen) -> (Candidate, bool) {
    let place =
        |role: Role, cells: &[String]| roles::candidates(role, chosen, cells).first().copied();
    let numbers = |header: &[String], row: &[String]| {
        let cells = REQUIRED.into_iter().filter_map(|role| row.get(place(role, header)?));
        cells.filter(|cell| begins_like_a_number(cell)).count()
    };
    let found =
        |cells: &[String]| REQUIRED.into_iter().filter_map(|role| place(role, cells)).count();

    let by_number = |role| matches!(columns::chosen(chosen, role), Some(Column::At(_)));
    let is_row = |row: &Candidate| found(&row.cells) == 2 && numbers(&row.cells, &row.cells) > 0;
    let first_row = REQUIRED.into_iter().all(by_number).then(|| head.rows().find(is_row)).flatten();
    if let Some(row) = first_row {
        // With no name to go by, the header is the line above the first row, if it is as wide.
        let above = head.rows().take_while(|above| above.line < row.line).last();
        let fits = |above: &Candidate| {
            let is_named =
                |role| place(role, &above.cells).is_some_and(|at| !above.cells[at].is_empty());
            above.separator == row.separator && REQUIRED.into_iter().all(is_named)
        };
        return above.filter(fits).map_or((row, false), |header| (header, true));
    }

    // A title or a comment may happen to contain the names of columns. So a line that is cut at
    // spaces, or is a comment, counts as the header only if there are numbers under it.
    let is_sure = |header: &Candidate| header.separator != b' ' && !header.in_comment;
    let headers = || head.headers_above(u64::MAX).filter(|header| found(&header.cells) == 2);
    let is_borne_out = |header: &Candidate| numbers(&header.cells, &head.row_under(header)) == 2;
    let header = headers().find(is_sure).or_else(|| headers().filter(is_borne_out).last());
    let likeliest = || {
        let is_words = |cells: &[String]| !cells.iter().any(|cell| begins_like_a_number(cell));
        let rank = |line: &Candidate| {
            let is_table = line.cells.len() == head.row_under(line).len();
            (is_table, found(&line.cells), is_words(&line.cells), std::cmp::Reverse(line.line))
        };
        head.rows().max_by_key(rank).expect("the log has a line of text")
    };
    (header.unwrap_or_else(likeliest), true)
}

fn begins_like_a_number(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '.', '\'', '=', '"'])
        .starts_with(|c: char| c.is_ascii_digit())
}

impl Rows for Csv {
    fn next(&mut self) -> Result<Option<Row<'_>>, String> {
        if !self.table.advance()? {
            return Ok(None);
        }
        let table = &self.table;
        let cell = |role: Role| table.cell(self.places[role]);
        let at_row = |problem: String| table.at_row(problem);
        Ok(Some(Row {
            number: table.line(),
            time: self.times.read(cell(Role::Time)).map_err(at_row)?,
            size: rows::size(cell(Role::Bytes), table.separator()).map_err(at_row)?,
            tenant: cell(Role::Tenant),
            key: cell(Role::Key),
            cipher: cell(Role::Cipher),
            operation: cell(Role::Operation),
        }))
    }

    fn has_tenants(&self) -> bool {
        self.places[Role::Tenant].is_some()
    }

    fn name(&self) -> &str {
        self.table.lines().name()
    }

    fn warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.table.warnings)
    }
}
