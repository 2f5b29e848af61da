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
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("é\u{1b}[2J\n"), "é\\u{1b}[2J\\n");
    }
}
