//! Names as people type them.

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
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("spnbx-16", CIPHERS), Some("spnbox-16"));
        assert_eq!(nearest("serpent", CIPHERS), None);
    }
}
