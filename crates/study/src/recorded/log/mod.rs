//! A log of requests, which knows nothing of chips.
//!
//! Each format gives [`Rows`]. A [`LogReader`] turns any rows into requests for one chip.

mod capture;
mod csv;
mod json_lines;
mod requests;
mod roles;
mod rows;
mod window;

pub(super) use self::requests::LogReader;
use self::rows::Rows;
use super::recording::Recording;
use crate::input::{Content, Head, Lines};

/// The rows of a file, whose format is told by its content and not by its name.
pub(super) fn rows<'a>(
    name: &str,
    content: Content,
    recording: &'a Recording,
) -> Result<Box<dyn Rows + 'a>, String> {
    if is_capture(&content) {
        return Ok(Box::new(capture::Capture::open(name, content, recording)?));
    }
    let head = Head::new(Lines::new(name, content, recording.encoding)?)?;
    let first = head.texts().next().map(|(_, text)| text.to_owned());
    match first.as_deref().map(|text| text.replace(' ', "")) {
        None => Err(format!("{name}: the log has no requests")),
        Some(text) if text == "[" || text.starts_with("[{") => Err(format!(
            "{name}: found a JSON list, expected an object on each line; jq -c '.[]' converts it"
        )),
        Some(text) if text.starts_with('{') => {
            Ok(Box::new(json_lines::JsonLines::new(head.into_lines(), recording)))
        }
        Some(_) => Ok(Box::new(csv::Csv::open(head, recording)?)),
    }
}

pub(super) fn is_capture(content: &Content) -> bool {
    capture::Format::of(content.first_bytes()).is_some()
}
