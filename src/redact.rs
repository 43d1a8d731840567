//! Keeps keys out of error messages. The flags that take a key never repeat their value. But a key
//! typed in the wrong place is taken for a file, a preset or a stray argument, and would be quoted.

use std::path::Path;

const HIDDEN: &str = "<hidden>";
const HINT: &str = "What looks like a key is not shown. Give a key as --key HEX, in quotes if it has \
    spaces; --key-file and --table take the name of a file.";
const KEY_FLAGS: [&str; 3] = ["--key", "--round-keys", "--closing-aes-key"];
/// Hex digits of the shortest key, which is Pi-Cipher's of 96 bits.
const KEY_DIGITS: usize = 24;

/// `message` with a hint in place of the command line's keys, if it repeats any.
pub(crate) fn redacted(message: &str) -> Option<String> {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let mut shown = message.to_owned();
    for key in arguments.iter().map(|argument| value(argument)).filter(|text| is_like_a_key(text)) {
        shown = shown.replace(key, HIDDEN);
    }
    for piece in pieces_of_keys(&arguments) {
        // A piece may be as short as `00`, so it is hidden only where clap quotes it.
        shown = shown.replace(&format!("'{piece}'"), &format!("'{HIDDEN}'"));
    }
    (shown != message).then(|| format!("{}\n{HINT}", shown.trim_end()))
}

/// The `VALUE` of `--flag=VALUE`, or else the whole argument.
fn value(argument: &str) -> &str {
    argument.split_once('=').filter(|_| argument.starts_with("--")).map_or(argument, |pair| pair.1)
}

/// Long and mostly hex, since a key with a slip in it is still a secret; and no file or setting.
fn is_like_a_key(text: &str) -> bool {
    let digits = text.chars().filter(char::is_ascii_hexdigit).count();
    let others = text.chars().filter(|c| c.is_alphanumeric()).count() - digits;
    let is_name = text.contains(['.', '/', '\\', '=']) || Path::new(text).exists();
    digits >= KEY_DIGITS && others <= digits / 3 && !is_name
}

/// The words of a key that has spaces and no quotes: hex words in a row that follow a key's flag, or
/// that make a key together.
fn pieces_of_keys(arguments: &[String]) -> impl Iterator<Item = &String> {
    let is_hex = |word: &str| word.chars().all(|c| c.is_ascii_hexdigit() || "xX:,_".contains(c));
    arguments.chunk_by(move |_, next| is_hex(next)).flat_map(|words| {
        let (flag, pieces) = (words[0].split('=').next().unwrap_or_default(), &words[1..]);
        if KEY_FLAGS.contains(&flag) || is_like_a_key(&pieces.concat()) { pieces } else { &[] }
    })
}
