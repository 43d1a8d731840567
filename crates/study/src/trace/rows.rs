//! Splits text into rows and cells, and keeps the true line number.
//!
//! The `csv` crate miscounts lines after CRLF, blank lines and comments, and needs to know the
//! separator before the header has been found.

use std::io::{self, Read};
use std::ops::Range;

use crate::limits::LINE_BYTES;

pub(super) struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The part of the buffer that has not been handed out.
    unread: Range<usize>,
    ended: bool,
    after_carriage_return: bool,
    /// Of the line handed out last.
    pub(super) number: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: Box<dyn Read + 'a>) -> Self {
        Self {
            source,
            buffer: vec![0; 1 << 16],
            unread: 0..0,
            ended: false,
            after_carriage_return: false,
            number: 0,
        }
    }

    /// The next line, without its LF, CRLF or CR.
    #[inline(always)]
    pub(super) fn next(&mut self) -> io::Result<Option<&[u8]>> {
        loop {
            let start = self.unread.start;
            let unread = &self.buffer[self.unread.clone()];
            if self.after_carriage_return && !unread.is_empty() {
                self.after_carriage_return = false;
                self.unread.start += usize::from(unread[0] == b'\n');
                continue;
            }
            let length = match unread.iter().position(|&byte| byte == b'\n' || byte == b'\r') {
                Some(length) => {
                    self.after_carriage_return = unread[length] == b'\r';
                    self.unread.start += length + 1;
                    length
                }
                None if !self.ended => {
                    self.read_more()?;
                    continue;
                }
                None if unread.is_empty() => return Ok(None),
                None => {
                    self.unread.start = self.unread.end;
                    unread.len()
                }
            };
            self.number += 1;
            return Ok(Some(&self.buffer[start..start + length]));
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        let kept = self.unread.len();
        if kept > LINE_BYTES {
            let number = self.number + 1;
            return Err(io::Error::other(format!(
                "line {number} is longer than the limit of {LINE_BYTES} bytes"
            )));
        }
        self.buffer.copy_within(self.unread.clone(), 0);
        if kept == self.buffer.len() {
            self.buffer.resize((2 * kept).min(LINE_BYTES + 1), 0);
        }
        let read = loop {
            match self.source.read(&mut self.buffer[kept..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.unread = 0..kept + read;
        self.ended = read == 0;
        Ok(())
    }
}

/// The cells of one row, without their quotes and the spaces around them.
#[derive(Default)]
pub(super) struct Cells {
    text: Vec<u8>,
    ends: Vec<usize>,
    in_quotes: bool,
}

impl Cells {
    /// Begins a row. False if it ends inside quotes, and so goes on in the next line.
    pub(super) fn split(&mut self, line: &[u8], separator: u8) -> bool {
        self.text.clear();
        self.ends.clear();
        self.in_quotes = false;
        self.scan(line, separator)
    }

    /// Goes on with a row whose quotes were open.
    pub(super) fn split_more(&mut self, line: &[u8], separator: u8) -> bool {
        self.text.push(b'\n');
        self.scan(line, separator)
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    fn scan(&mut self, line: &[u8], separator: u8) -> bool {
        let mut bytes =
            if separator == b' ' { line.trim_ascii() } else { line }.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            let cell = &self.text[self.ends.last().copied().unwrap_or(0)..];
            match byte {
                b'"' if self.in_quotes => match bytes.next_if_eq(&b'"') {
                    Some(quote) => self.text.push(quote),
                    None => self.in_quotes = false,
                },
                b'"' if cell.iter().rev().all(u8::is_ascii_whitespace) => self.in_quotes = true,
                // Columns lined up with spaces have one separator between them, however wide.
                b' ' if separator == b' ' && !self.in_quotes && bytes.peek() == Some(&b' ') => {}
                _ if byte == separator && !self.in_quotes => self.ends.push(self.text.len()),
                _ => self.text.push(byte),
            }
        }
        if !self.in_quotes {
            self.ends.push(self.text.len());
        }
        !self.in_quotes
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| trim(&self.text[start..end]))
    }
}

/// Also drops no-break spaces, and the byte-order mark of a file that was joined to another.
#[inline(always)]
pub(super) fn trim(cell: &[u8]) -> &[u8] {
    let is_solid = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    if is_solid(cell.first()) && is_solid(cell.last()) {
        cell
    } else {
        trim_blanks(cell.trim_ascii())
    }
}

fn trim_blanks(cell: &[u8]) -> &[u8] {
    let blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
    std::str::from_utf8(cell).map_or(cell, |text| text.trim_matches(blank).as_bytes())
}
