//! White-box tables: the cipher as look-ups, with no key.

mod format;
mod mask;
mod reader;
mod writer;

pub use reader::WhiteBox;
pub use writer::TableWriter;

/// Why a table file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file does not begin as a table does.
    #[error("not a white-box table: it does not begin with `WBSIMTBL`")]
    NotATable,
    /// The format is from another release.
    #[error("the table has format version {0}, expected 1 or 2")]
    Version(u32),
    /// The header is cut, fails its checksum or describes no cipher.
    #[error("the table's header is cut short or damaged")]
    Header,
    /// The file is shorter or longer than its header says.
    #[error("the table is cut short or has grown: found {found} bytes, expected {expected}")]
    #[non_exhaustive]
    Length {
        /// The bytes in the file.
        found: u64,
        /// The bytes that the header calls for.
        expected: u64,
    },
    /// A page of entries fails its checksum.
    #[error("the table is damaged: the entries from byte {offset} on fail their checksum")]
    #[non_exhaustive]
    Checksum {
        /// Where in the file the page begins.
        offset: u64,
    },
    /// The data does not suit the cipher.
    #[error(transparent)]
    Cipher(#[from] crate::Error),
}
