//! Numbers, names and lists as people read them.

use std::borrow::Cow;

/// Stands where there is no figure.
pub(crate) const NO_FIGURE: &str = "–";

/// The start of a user's text, short and printable enough to quote in an error.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let start = text.chars().take(SHOWN).map(|letter| if letter.is_control() { ' ' } else { letter });
    start.chain(text.chars().nth(SHOWN).map(|_| '…')).collect()
}

/// A name with the characters that would act on a terminal, or that XML forbids, spelt out.
pub(crate) fn printable(name: &str) -> Cow<'_, str> {
    let acts = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !name.contains(acts) {
        return name.into();
    }
    name.chars().map(|letter| if acts(letter) { letter.escape_default().to_string() } else { letter.into() }).collect()
}

/// `1 run` or `3 runs`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text as one word of a POSIX shell.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:,+".contains(&byte));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// `a, b and c`; a long list ends with the number of the rest.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    const LISTED: usize = 20;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LISTED).collect();
    let last = match items.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// A remark as a sentence. A first word that may be a name keeps its case.
pub(crate) fn sentence(remark: &str) -> String {
    let is_word = remark.split(' ').next().is_some_and(|word| word.bytes().all(|letter| letter.is_ascii_lowercase()));
    let (first, rest) = remark.split_at(usize::from(is_word).min(remark.len()));
    format!("{}{}.", first.to_ascii_uppercase(), rest.trim_end_matches('.'))
}

/// A figure to `digits` significant digits, without trailing zeros. Whole digits are never rounded away.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    if !value.is_finite() {
        NO_FIGURE.to_owned()
    } else if value == 0.0 {
        "0".to_owned()
    } else if (1e-4..1e15).contains(&value.abs()) {
        let decimals = (digits as f64 - 1.0 - value.abs().log10().floor()).max(0.0) as usize;
        trimmed(&format!("{value:.decimals$}"))
    } else {
        let text = format!("{value:.0$e}", digits - 1);
        text.split('e').map(trimmed).collect::<Vec<_>>().join("e")
    }
}

/// A value to seven significant digits, and at least to a tenth, without trailing zeros.
pub fn figure(value: f64) -> String {
    let digits = if (1e6..1e15).contains(&value.abs()) { value.abs().log10() as usize + 2 } else { 7 };
    if value.is_finite() { significant(value, digits) } else { value.to_string() }
}

/// Seconds in their two largest units, such as `1 h 58 min`; below a minute, to three digits.
pub(crate) fn duration(seconds: f64) -> String {
    if !(59.95..1e15).contains(&seconds) {
        return format!("{} s", significant(seconds, 3));
    }
    let (large, small, each, size) = match seconds {
        ..3599.5 => ("min", "s", 60, 1.0),
        ..172_770.0 => ("h", "min", 60, 60.0),
        _ => ("d", "h", 24, 3600.0),
    };
    let units = (seconds / size).round() as u64;
    match (units / each, units % each) {
        (whole, 0) => format!("{whole} {large}"),
        (whole, rest) => format!("{whole} {large} {rest} {small}"),
    }
}

/// The same, with the seconds too unless they are all there: `1 h 54 min (6841.657 s)`.
pub(crate) fn exact_duration(seconds: f64) -> String {
    if seconds < 60.0 {
        format!("{} s", figure(seconds))
    } else {
        format!("{} ({} s)", duration(seconds), figure(seconds))
    }
}

/// An amount of money to the cent, or to three digits where that says more.
pub(crate) fn money(amount: f64) -> String {
    let digits = significant(amount, 3);
    let has_more = digits.split_once('.').is_some_and(|(_, decimals)| decimals.len() > 2) || digits.contains('e');
    if has_more && amount.abs() < 1.0 || !amount.is_finite() { digits } else { format!("{amount:.2}") }
}

/// A share of runs as a percentage. It is rounded down, so that 100% means all.
pub(crate) fn share_of_runs(share: f64) -> String {
    format!("{}%", (1000.0 * share + 1e-9).floor() / 10.0)
}

/// A share as a percentage, with three decimals so that a column of them lines up.
pub(crate) fn percent(share: Option<f64>) -> String {
    let digits = |share: f64| match 100.0 * share {
        usual if usual == 0.0 || (5e-4..1e6).contains(&usual.abs()) => format!("{usual:.3}%"),
        extreme => format!("{}%", significant(extreme, 2)),
    };
    share.filter(|share| share.is_finite()).map_or_else(|| NO_FIGURE.to_owned(), digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_significant_digits() {
        let shown =
            [7_353_100.4, 0.012_345_678, 100.0, -2.5e-7, 1.234_567_8e16, f64::NAN].map(|value| significant(value, 4));
        assert_eq!(shown, ["7353100", "0.01235", "100", "-2.5e-7", "1.235e16", NO_FIGURE]);
    }

    #[test]
    fn figures_keep_seven_digits_and_a_tenth() {
        let shown = [0.0, 80.0, 7_353_100.44, 0.123_456_789, 1.03e9, 2.5e-7, -1200.5].map(figure);
        assert_eq!(shown, ["0", "80", "7353100.4", "0.1234568", "1030000000", "2.5e-7", "-1200.5"]);
    }

    #[test]
    fn durations_have_two_units_and_money_its_cents() {
        let shown = [0.0, 4.567, 59.97, 125.0, 3599.7, 7080.0, 7195.0, 90_000.0, 776_416.0].map(duration);
        assert_eq!(shown, ["0 s", "4.57 s", "1 min", "2 min 5 s", "1 h", "1 h 58 min", "2 h", "25 h", "9 d"]);
        let shown = [0.0, 0.6, 0.4951, 0.001_234, 0.9999, 2.0449, 1234.5].map(money);
        assert_eq!(shown, ["0.00", "0.60", "0.495", "0.00123", "1.00", "2.04", "1234.50"]);
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("é\u{1b}[2J\n"), "é\\u{1b}[2J\\n");
    }
}
