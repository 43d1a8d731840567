//! The words of one line of assembly, and the faults that name it.

use super::AssemblyError;

pub(super) type Result<T> = std::result::Result<T, AssemblyError>;

/// Longer words are cut short in messages, and refused as names.
const MOST_WORD_CHARS: usize = 64;

pub(super) struct Line<'a> {
    pub(super) number: usize,
    rest: &'a str,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// A word as a message shows it. The empty word is the line's end.
pub(super) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(MOST_WORD_CHARS).flat_map(char::escape_debug).collect();
    match word.chars().nth(MOST_WORD_CHARS) {
        _ if word.is_empty() => "the end of the line".to_owned(),
        Some(_) => format!("`{shown}...`"),
        None => format!("`{shown}`"),
    }
}

/// The end of a message that suggests the name nearest to a misspelt one.
pub(super) fn suggestion<'n>(word: &str, names: impl Iterator<Item = &'n str>) -> String {
    let typed: String = word.chars().take(MOST_WORD_CHARS).collect();
    let distances = names.map(|name| (strsim::osa_distance(&typed, name), name));
    match distances.min_by_key(|&(distance, _)| distance) {
        Some((distance, name)) if 3 * distance <= typed.len() => {
            format!(". Did you mean `{name}`?")
        }
        _ => String::new(),
    }
}

impl<'a> Line<'a> {
    pub(super) fn new(number: usize, text: &'a str) -> Self {
        Self { number, rest: text.split(['#', ';']).next().unwrap_or_default() }
    }

    pub(super) fn fault(
        &self,
        found: impl Into<String>,
        expected: impl Into<String>,
    ) -> AssemblyError {
        AssemblyError { line: self.number, found: found.into(), expected: expected.into() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest.chars().all(is_separator)
    }

    /// The next word, which is empty at the line's end.
    pub(super) fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start_matches(is_separator);
        let word;
        (word, self.rest) = text.split_at(text.find(is_separator).unwrap_or(text.len()));
        word
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        match self.word() {
            "" => Ok(()),
            word => Err(self.fault(quoted(word), "the end of the line")),
        }
    }

    pub(super) fn name(&mut self) -> Result<&'a str> {
        let word = self.word();
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && word.len() <= MOST_WORD_CHARS;
        if is_name && !["rol", "ror"].iter().any(|taken| word.eq_ignore_ascii_case(taken)) {
            return Ok(word);
        }
        let advice = match word.starts_with(|c: char| c.is_ascii_digit()) {
            true => "; give a number a name with `.const`",
            false => ", such as `x0`",
        };
        Err(self.fault(quoted(word), format!("the name of a cell{advice}")))
    }

    /// The one to four numbers that end the line, none above `most`.
    pub(super) fn numbers(&mut self, most: u64, what: &str) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        while numbers.is_empty() || (numbers.len() < 4 && !self.is_done()) {
            let word = self.word();
            let digits = word.replace('_', "").to_ascii_lowercase();
            let number = match digits.strip_prefix("0x") {
                Some(hex) => u64::from_str_radix(hex, 16),
                None => digits.parse(),
            };
            let number = number.ok().filter(|&number| number <= most);
            numbers.push(number.ok_or_else(|| self.fault(quoted(word), what))?);
        }
        self.finish()?;
        Ok(numbers)
    }
}
