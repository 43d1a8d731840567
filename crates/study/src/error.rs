//! Why a config gave no report.

use std::fmt::Display;

/// Why a config gave no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bad input. The message names the file, the line or path, the value and what was expected.
    #[error("{0}")]
    Input(String),
    /// The run itself stopped.
    #[error(transparent)]
    Simulation(#[from] wbsim_sim::Error),
}

impl Error {
    pub(crate) fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }
}

/// A user's text, cut short enough to quote in a message.
pub(crate) fn excerpt(text: impl Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// A cell as a message quotes it, or `nothing` if it is empty.
pub(crate) fn quoted_cell(cell: &str) -> String {
    if cell.is_empty() { "nothing".to_owned() } else { format!("`{}`", excerpt(cell)) }
}
