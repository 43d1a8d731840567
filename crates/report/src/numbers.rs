//! Numbers as a reader wants them.

/// With a comma after each three digits.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `count` and its noun.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// At most `decimals` decimals, without zeros at the end.
pub(crate) fn trimmed(number: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", number.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let whole = whole.parse().map_or_else(|_| whole.to_owned(), grouped);
    let sign = if number < 0.0 { "-" } else { "" };
    match fraction.trim_end_matches('0') {
        "" if whole == "0" => whole,
        "" => format!("{sign}{whole}"),
        fraction => format!("{sign}{whole}.{fraction}"),
    }
}

/// To `digits` significant digits, though a whole number of everyday size keeps all of its own.
pub(crate) fn rounded(number: f64, digits: usize) -> String {
    if number == 0.0 {
        return "0".to_owned();
    }
    if !(1e-4..1e12).contains(&number.abs()) {
        return format!("{number:.*e}", digits - 1);
    }
    let decimals = digits as f64 - 1.0 - number.abs().log10().floor();
    let (decimals, short) =
        (decimals.max(0.0) as usize, trimmed(number, decimals.max(0.0) as usize));
    let kept = short.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    // 2.5 needs no zero after it, but 2.501 does.
    if kept == decimals || short == trimmed(number, decimals + 6) {
        return short;
    }
    format!("{short}{}{}", if kept == 0 { "." } else { "" }, "0".repeat(decimals - kept))
}

/// A span that is not empty, with both ends included.
pub(crate) fn name_cycles(cycles: &std::ops::Range<u64>) -> String {
    format!("cycles {} to {}", grouped(cycles.start), grouped(cycles.end - 1))
}

/// With one decimal, or as many as keep a small share from reading as none, or a large one as all.
pub(crate) fn percent(fraction: f64) -> String {
    match fraction * 100.0 {
        small if small > 0.0 && small < 0.05 => format!("{}%", rounded(small, 1)),
        large if (99.95..99.9995).contains(&large) => format!("{}%", trimmed(large, 3)),
        percent => format!("{percent:.1}%"),
    }
}

/// The largest unit of which so many microseconds are at least two, and its microseconds.
pub(crate) fn time_unit(micros: f64) -> (&'static str, f64) {
    let units = [("s", 1e6), ("ms", 1e3), ("µs", 1.0)];
    units.into_iter().find(|unit| micros >= 2.0 * unit.1).unwrap_or(("ns", 1e-3))
}

/// Microseconds in the unit that suits them.
pub(crate) fn duration(micros: f64) -> String {
    let (name, unit) = time_unit(micros);
    format!("{} {name}", rounded(micros / unit, 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_grouped() {
        let shown =
            [0.0, 19.2301, 1234567.8, -0.012345, 1000.0, 2.5e-7, 2.5, 15.01].map(|n| rounded(n, 3));
        assert_eq!(shown, ["0", "19.2", "1,234,568", "-0.0123", "1,000", "2.50e-7", "2.5", "15.0"]);
    }
}
