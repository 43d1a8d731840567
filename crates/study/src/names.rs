//! Names as people type them, and as they are safely written down.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Lower case without separators, so that `SPNbox-16`, `spnbox_16` and `spnbox16` are one name.
fn folded(name: &str) -> impl Iterator<Item = char> + '_ {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// Whether two names differ only in case and separators.
pub fn same(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// The name that `text` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic, and nothing this long is a slip of the hand.
    let typed: String = folded(text).take(100).collect();
    let mut best: Option<(f64, &str)> = None;
    for name in names {
        let known: String = folded(name).collect();
        let edits = strsim::normalized_damerau_levenshtein(&typed, &known);
        let shape = strsim::jaro_winkler(&typed, &known);
        if (edits >= 0.6 || shape >= 0.85) && best.is_none_or(|(score, _)| edits + shape > score) {
            best = Some((edits + shape, name));
        }
    }
    best.map(|(_, name)| name)
}

/// The end of an error message: the valid names, and the nearest to `text`.
pub fn expected_one_of<S: AsRef<str>>(text: &str, names: &[S]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let list = names.join(", ");
    match nearest(text, names) {
        Some(name) => format!("expected one of {list}. Did you mean `{name}`?"),
        None => format!("expected one of {list}"),
    }
}

/// The choice that `text` names, or a message that lists the choices and suggests the nearest.
pub fn choose<'a, T: Copy>(text: &str, choices: &[T], name: fn(T) -> &'a str) -> Result<T, String> {
    choices.iter().copied().find(|&choice| same(text, name(choice))).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&choice| name(choice)).collect();
        expected_one_of(text, &names)
    })
}

/// The one Unicode form (NFC) of text that can be encoded in several, such as `é`.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Whether a character could rewrite a terminal's screen, or turn the text around it backwards.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Zero-width spaces are escaped too, because reading a cell trims them away.
fn is_escaped_in_cell(c: char) -> bool {
    is_unprintable(c) || matches!(c, '\u{200b}' | '\u{feff}')
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// Text as a cell of CSV that is safe to open and to print. An apostrophe goes before what a
/// spreadsheet would run, and an unprintable character is written like `\u{1b}`.
pub fn to_cell(text: &str) -> String {
    let mut cell = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if is_escaped_in_cell(c) || escape_at(&text[at..]).is_some() {
            cell.extend(c.escape_unicode());
        } else {
            cell.push(c);
        }
    }
    if is_formula(&cell) { format!("'{cell}") } else { cell }
}

/// Undoes [`to_cell`].
pub fn from_cell(cell: &str) -> String {
    let mut rest = cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell);
    let mut text = String::with_capacity(rest.len());
    while let Some(first) = rest.chars().next() {
        let (c, after) = escape_at(rest).unwrap_or((first, &rest[first.len_utf8()..]));
        text.push(c);
        rest = after;
    }
    text
}

/// The character of an escape that begins `text`, and what follows the escape.
fn escape_at(text: &str) -> Option<(char, &str)> {
    let inside = text.strip_prefix("\\u{")?;
    let end = inside.bytes().take(5).position(|byte| byte == b'}')?;
    let c = char::from_u32(u32::from_str_radix(&inside[..end], 16).ok()?)?;
    (c == '\\' || is_escaped_in_cell(c)).then(|| (c, &inside[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CIPHERS: [&str; 3] = ["spnbox-8", "spnbox-16", "warx-16"];

    #[test]
    fn case_and_separators_do_not_matter() {
        for typed in ["SPNbox-16", "spnbox16", "spnbox_16", " SPNBOX 16"] {
            assert_eq!(choose(typed, &CIPHERS, |name| name), Ok("spnbox-16"));
        }
    }

    #[test]
    fn a_cell_is_harmless_and_gives_its_text_back() {
        let cases = [
            ("=q", "'=q"),
            ("'=q", "''=q"),
            ("'tis", "'tis"),
            ("a\u{1b}[2J\u{202e}", r"a\u{1b}[2J\u{202e}"),
            (r"a\u{1b}", r"a\u{5c}u{1b}"),
            (r"c:\users\u{41}", r"c:\users\u{41}"),
        ];
        for (text, cell) in cases {
            assert_eq!((to_cell(text), from_cell(cell)), (cell.to_owned(), text.to_owned()));
        }
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("spnbx-16", CIPHERS), Some("spnbox-16"));
        assert_eq!(nearest("serpent", CIPHERS), None);
    }
}
