//! Keeps keys out of error messages. A key that was typed in the wrong place is taken for a file, a
//! preset or a stray argument, and whoever refuses it would repeat it.

use std::path::Path;

const HIDDEN: &str = "<hidden>";
const HINT: &str = "What looks like a key is not shown. Give a key as --key HEX, in quotes if it has \
    spaces; --key-file and --table take the name of a file.";
/// Hex digits that make a key: with a letter among them, and without, when they may be a number.
const LEAST_DIGITS: [usize; 2] = [16, 32];
/// A message may quote only a part of an argument; so many digits of a key are too many.
const TELLING_DIGITS: usize = 8;

/// `message` with a hint in place of the command line's keys, if it repeats any.
pub(crate) fn redacted(message: &str) -> Option<String> {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let hidden = secrets(&arguments).into_iter().fold(message.to_owned(), hide);
    (hidden != message).then(|| format!("{}\n{HINT}", hidden.trim_end()))
}

/// The hex digits of a word that has little else: a key with a slip in it is still a secret.
fn digits(word: &str) -> Option<String> {
    let bare = word.replace("0x", "").replace("0X", "");
    let (digits, others): (String, String) =
        bare.chars().filter(|&c| !is_separator(c)).partition(char::is_ascii_hexdigit);
    let is_name = others.contains(['.', '/', '\\', '=']) || Path::new(word).exists();
    let slips = (digits.len() + 5) / 8;
    (!digits.is_empty() && !is_name && others.chars().count() <= slips).then_some(digits)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ":,_-".contains(c)
}

fn is_long(words: &[&str]) -> bool {
    let digits: String = words.iter().filter_map(|word| digits(word)).collect();
    digits.len() >= LEAST_DIGITS[usize::from(digits.bytes().all(|digit| digit.is_ascii_digit()))]
}

/// An argument's flag or setting, if it has one that a key may be stuck to, and its value.
fn split(argument: &str) -> (&str, &str) {
    let is_flag = argument.starts_with('-');
    match argument.split_once('=') {
        Some((name, value)) if name.contains("key") => (name, value),
        Some((_, value)) if is_flag && value.contains('=') => split(value),
        Some(parts) if is_flag => parts,
        None if is_flag => {
            let of_hex = |c: char| c.is_ascii_hexdigit() || is_separator(c) || "xX".contains(c);
            let name = argument.trim_end_matches(of_hex);
            let stuck = argument[name.len()..].trim_start_matches('-');
            // With a slip in it, a key begins before the last letter that is no hex digit.
            let whole = argument.trim_start_matches('-').trim_start_matches("key");
            let value = [whole, stuck].into_iter().find(|value| is_long(&[value])).unwrap_or("");
            argument.split_at(argument.len() - value.len())
        }
        _ => ("", argument),
    }
}

/// The parts of a command line that look like a key, or like the pieces of one.
fn secrets(arguments: &[String]) -> Vec<&str> {
    let parts: Vec<(&str, &str)> = arguments.iter().map(|argument| split(argument)).collect();
    let goes_on = |a: &(&str, &str), b: &(&str, &str)| {
        b.0.is_empty() && digits(b.1).is_some() && (a.1.is_empty() || digits(a.1).is_some())
    };
    let mut secrets = Vec::new();
    for group in parts.chunk_by(goes_on) {
        let words: Vec<&str> =
            group.iter().map(|part| part.1).filter(|word| digits(word).is_some()).collect();
        if is_long(&words) {
            secrets.extend(words);
        } else if group[0].0.contains("key") {
            // The flag's own value is never repeated, and a short one could be any number.
            secrets.extend(words.iter().skip(1));
        }
    }
    secrets
}

fn hide(message: String, secret: &str) -> String {
    let secret = secret.to_ascii_lowercase();
    let (mut shown, mut rest) = (String::new(), message.as_str());
    while let Some(first) = rest.chars().next() {
        let run = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
        // The end of a checksum may happen to be a part of a key.
        let run = if shown.ends_with(|c: char| c.is_ascii_hexdigit()) { 0 } else { run };
        let is_whole =
            rest.get(..secret.len()).is_some_and(|own| own.eq_ignore_ascii_case(&secret));
        let is_apart = || {
            !shown.ends_with(char::is_alphanumeric)
                && !rest[secret.len()..].starts_with(char::is_alphanumeric)
        };
        let (length, is_secret) = if is_whole && (secret.len() >= TELLING_DIGITS || is_apart()) {
            (secret.len(), true)
        } else if run >= TELLING_DIGITS && secret.contains(&rest[..run].to_ascii_lowercase()) {
            (run, true)
        } else {
            (first.len_utf8(), false)
        };
        shown += if is_secret { HIDDEN } else { &rest[..length] };
        rest = &rest[length..];
    }
    shown
}
