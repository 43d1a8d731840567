//! A CSV trace, read as a stream. Every line is a packet, a blank, a comment, the header, a title
//! that is warned of, or an error.

mod header;
mod packets;
mod rows;

use std::io;
use std::path::Path;

use wbsim_sim::workload::{RUN_LENGTH, Workload};
use wbsim_sim::{Chip, Packet};

use self::header::Layout;
use self::packets::{PacketMaker, Row, arrange, arrange_plain};
use self::rows::{Cells, Lines, trim};
use crate::error::excerpt;
use crate::input::{self, to_text};
use crate::{Error, limits, number};

/// Lines of titles above a header. A file with more is taken to have no header at all.
const TITLE_LINES: usize = 100;

pub(crate) struct TraceReader<'a> {
    name: String,
    lines: Lines<'static>,
    hash: input::RunningHash,
    layout: Layout,
    cells: Cells,
    maker: PacketMaker<'a>,
    /// The first row of a trace without a header, which was read to find that out.
    first_row: Option<Vec<u8>>,
    has_packets: bool,
    warned_of_quotes: bool,
    warnings: Vec<String>,
}

impl<'a> TraceReader<'a> {
    pub(crate) fn open(
        file: &Path,
        chip: &'a Chip,
        tenant_names: &[String],
    ) -> Result<Self, Error> {
        let stored = input::Hashed::open(file)?;
        let hash = stored.digest();
        let text = input::decoded(stored);
        let mut reader = Self {
            name: input::shown(file),
            lines: Lines::new(text.map_err(|error| input::unreadable(file, &error))?),
            hash,
            layout: Layout { separator: b',', columns: Vec::new() },
            cells: Cells::default(),
            maker: PacketMaker::new(chip, tenant_names),
            first_row: None,
            has_packets: false,
            warned_of_quotes: false,
            warnings: Vec::new(),
        };
        reader.layout = reader.find_layout().map_err(Error::Input)?;
        Ok(reader)
    }

    /// Reads any rows that the run did not need, and gives the file's SHA-256 and the warnings.
    pub(crate) fn finish(mut self) -> Result<(String, Vec<String>), Error> {
        let mut unused = vec![Packet::for_core(0)];
        while !unused.is_empty() {
            unused.clear();
            self.read_run(&mut unused).map_err(Error::Input)?;
        }
        self.warnings.extend(self.maker.look_alikes());
        let name = &self.name;
        let warnings = self.warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
        Ok((self.hash.hex(), warnings))
    }

    fn at_line(&self, line: u64, problem: &str) -> String {
        format!("{}, line {line}: {problem}", self.name)
    }

    fn unreadable(name: &str, error: &io::Error) -> String {
        format!("cannot read {name}: {error}")
    }

    fn find_layout(&mut self) -> Result<Layout, String> {
        let mut titles: Vec<(u64, Vec<u8>)> = Vec::new();
        let mut commented_header = None;
        let (separator, names) = loop {
            let line = self.lines.next().map_err(|error| Self::unreadable(&self.name, &error))?;
            let Some(line) = line.map(<[u8]>::to_vec).filter(|_| titles.len() <= TITLE_LINES)
            else {
                return Err(self.no_header(&titles));
            };
            if header::comment_text(&line).is_some() {
                // A column may be called `#`.
                match header::names_in(&line)
                    .filter(|(separator, names)| *separator != b' ' && names[0] == "#")
                {
                    Some(found) => break found,
                    None => commented_header = header::names_in_comment(&line).or(commented_header),
                }
            } else if header::is_blank(&line)
                || trim(&line).to_ascii_lowercase().starts_with(b"sep=")
            {
                continue;
            } else if let Some(found) = header::names_in(&line) {
                break found;
            } else if let Some(layout) = header::from_data(&line) {
                self.first_row = Some(line);
                match commented_header {
                    Some(found) => break found,
                    None if !titles.is_empty() => return Err(self.no_header(&titles)),
                    None => {
                        let order = header::COLUMNS.join(", ");
                        self.warnings.push(format!("no header, so reading the columns as {order}"));
                        return Ok(layout);
                    }
                }
            } else {
                titles.push((self.lines.number, line));
            }
        };
        for (line, title) in titles {
            self.warnings
                .push(format!("line {line} is taken as a title: `{}`", excerpt(to_text(&title))));
        }
        let layout = header::from_names(separator, &names, &mut self.warnings);
        layout.map_err(|problem| self.at_line(self.lines.number, &problem))
    }

    fn no_header(&self, titles: &[(u64, Vec<u8>)]) -> String {
        let reasons =
            || titles.iter().map(|(line, text)| self.at_line(*line, &header::missing(text)));
        let best =
            reasons().find(|reason| reason.contains("Did you mean")).or_else(|| reasons().next());
        best.unwrap_or_else(|| format!("{}: the trace has no packets", self.name))
    }

    /// Appends a run of packets; none at the end of the file.
    fn read_run(&mut self, packets: &mut Vec<Packet>) -> Result<(), String> {
        let (separator, before) = (self.layout.separator, packets.len());
        if let Some(line) = self.first_row.take() {
            packets.extend(self.row_at_this_line(&line)?);
        }
        while packets.len() < before + RUN_LENGTH {
            let line = self.lines.next().map_err(|error| Self::unreadable(&self.name, &error))?;
            let Some(line) = line else { break };
            let mut row = Row::default();
            if separator != b' '
                && line.first().is_some_and(u8::is_ascii_alphanumeric)
                && arrange_plain(&self.layout, line, &mut row)
                && let Ok(packet) = self.maker.packet(&row, separator)
            {
                packets.push(packet);
            } else {
                let line = line.to_vec();
                packets.extend(self.row_at_this_line(&line)?);
            }
        }
        self.has_packets |= packets.len() > before;
        if self.has_packets {
            Ok(())
        } else {
            Err(format!("{}: the trace has no packets", self.name))
        }
    }

    fn row_at_this_line(&mut self, line: &[u8]) -> Result<Option<Packet>, String> {
        let number = self.lines.number;
        self.any_row(line).map_err(|problem| self.at_line(number, &problem))
    }

    /// `None` for a line that holds no packet.
    fn any_row(&mut self, line: &[u8]) -> Result<Option<Packet>, String> {
        let separator = self.layout.separator;
        let is_comment = header::comment_text(line).is_some();
        let mut closed = self.cells.split(line, separator);
        if is_comment {
            let row = arrange(&self.layout, self.cells.iter());
            let leads_with_label = self.layout.columns[0].is_none_or(|column| column > 2);
            if leads_with_label && row.is_ok_and(|row| number::whole(row[0], separator).is_ok()) {
                return Err(
                    "this could be a comment or a packet; put the `core` column first".to_owned()
                );
            }
        }
        if is_comment || header::is_blank(line) {
            return Ok(None);
        }
        while !closed {
            let more = self.lines.next().map_err(|error| error.to_string())?;
            let more = more.filter(|_| self.cells.bytes() <= limits::LINE_BYTES);
            let more = more.ok_or("a quote is opened and never closed")?;
            closed = self.cells.split_more(more, separator);
            if more.contains(&separator) && !std::mem::replace(&mut self.warned_of_quotes, true) {
                let line = self.lines.number;
                self.warnings.push(format!(
                    "line {line} looks like a row, but is inside a quoted cell of the row above"
                ));
            }
        }
        let row = arrange(&self.layout, self.cells.iter())?;
        // Files that were joined repeat their header.
        let is_name = |(cell, name): (&&[u8], &str)| {
            cell.is_empty() || crate::names::same(&to_text(cell), name)
        };
        if !row[0].is_empty() && row.iter().zip(header::COLUMNS).all(is_name) {
            return Ok(None);
        }
        self.maker.packet(&row, separator).map(Some)
    }
}

impl Workload for TraceReader<'_> {
    fn fill(&mut self, packets: &mut Vec<Packet>) -> Result<(), wbsim_sim::Error> {
        self.read_run(packets).map_err(wbsim_sim::Error::Workload)
    }

    fn tenants(&self) -> &[String] {
        &self.maker.tenant_names
    }
}
