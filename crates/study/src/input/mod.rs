//! Reading files: one reader of text, and one of tables on top of it.
//!
//! A file's stored bytes are hashed and unpacked, decoded to lines of text, and cut into cells.
//! Nothing here knows what the cells mean.

mod cells;
mod first_release;
mod head;
mod lines;
mod stored;
mod table;
mod text;

pub(crate) use head::{Candidate, Head};
pub(crate) use lines::{Lines, is_blank, is_comment};
pub(crate) use stored::{Content, Hashed, RunningHash, unreadable};
pub use stored::{STANDARD_INPUT, is_standard_stream, open, require_file, shown};
pub(crate) use table::Table;
pub use text::read_text;
pub(crate) use text::{Encoding, read_text_within, too_large};
