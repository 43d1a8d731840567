//! Each command's result in words and tables, for the terminal and for pages.

pub mod capacity;
pub mod compare;
pub mod explain;
pub(crate) mod latency;
pub mod logs;
pub mod patterns;
pub mod run;
pub mod search;
pub mod sweep;
pub mod validate;

use serde_json::Value;
use wbsim_study::metrics::{Figure, significant};

use crate::table::{Cell, printable};

/// Text is wrapped to fit a terminal this wide.
const WIDTH: usize = 100;

/// A figure for people.
fn figure_cell(figure: Figure) -> Cell {
    match figure {
        Figure::Count(_) | Figure::Real(_) => Cell::number(figure),
        _ => Cell::text(figure),
    }
}

/// A config value without its quotes.
pub fn plain(value: &Value) -> String {
    Cell::json(value).as_str().to_owned()
}

fn rounded(number: f64) -> String {
    significant(number, 4)
}

fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A paragraph that begins with `lead`, its further lines indented to match.
pub fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.len());
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options) + "\n"
}
