//! The cycles that pictures and waveforms show.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// A span of cycles, written `FROM..TO` with both ends included. Either end may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    first: u64,
    last: u64,
}

impl Window {
    /// Every cycle of any run.
    pub const WHOLE: Self = Self { first: 0, last: u64::MAX };

    pub(crate) fn new(first: u64, last: u64) -> Self {
        Self { first, last }
    }

    /// Its cycles, as a half-open range.
    pub fn cycles(self) -> Range<u64> {
        self.first..self.last.saturating_add(1)
    }

    /// The part of `span` that it holds, if any.
    pub fn clip(self, span: Range<u64>) -> Option<Range<u64>> {
        let part = self.first.max(span.start)..self.cycles().end.min(span.end);
        (!part.is_empty()).then_some(part)
    }
}

impl FromStr for Window {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected = || "expected FROM..TO in whole cycles, such as 1000..2000".to_owned();
        let (first, last) = text.split_once("..").ok_or_else(expected)?;
        let end = |text: &str, open: u64| match text.trim() {
            "" => Ok(open),
            number => number.parse().map_err(|_| expected()),
        };
        let (first, last) = (end(first, 0)?, end(last, u64::MAX)?);
        if first > last {
            return Err(format!("the window ends before it begins; did you mean {last}..{first}?"));
        }
        Ok(Self { first, last })
    }
}

/// A window as a user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// `FROM..TO`.
    Cycles(Window),
    /// `worst`: the cycles around the slowest request, which only a run can tell.
    Worst,
}

impl FromStr for Focus {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            word if word.eq_ignore_ascii_case("worst") => Ok(Self::Worst),
            cycles if cycles.contains("..") => cycles.parse().map(Self::Cycles),
            _ => Err("expected `worst`, or FROM..TO in whole cycles, such as 1000..2000".into()),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            u64::MAX => write!(f, "{}..", self.first),
            last => write!(f, "{}..{last}", self.first),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_are_included() {
        let cycles = |text: &str| text.parse().map(Window::cycles);
        assert_eq!(cycles("3..3"), Ok(3..4));
        assert_eq!(cycles("..9"), Ok(0..10));
        assert_eq!(cycles("7.."), Ok(7..u64::MAX));
        for bad in ["5", "9..3", "-1..4", "1.5..2", "1...4", ""] {
            assert!(cycles(bad).is_err(), "{bad}");
        }
    }
}
