//! Numbers as people write them: `1e5`, `100_000`, `1,234.5`, `1.234,5`, `1 234`.

use crate::text::excerpt;
use crate::{Error, Result};

/// Marks that only ever group digits.
const GROUPING: [char; 7] = ['_', ' ', '\'', '’', '\u{a0}', '\u{2009}', '\u{202f}'];

/// What is known of a file's decimal mark. It decides only what could be read both ways, such as `1,500`.
///
/// ```
/// use metasched::model::units::Decimal;
///
/// assert_eq!(Decimal::Point.parse("1,500")?, 1500.0);
/// assert_eq!(Decimal::Comma.parse("1,500")?, 1.5);
/// assert_eq!(Decimal::Unknown.parse("1.500,25")?, 1500.25);
/// assert!(Decimal::Unknown.parse("1,500").is_err());
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decimal {
    /// Nothing: `1.500` is one and a half, and `1,500` is refused.
    #[default]
    Unknown,
    /// A point; commas group thousands.
    Point,
    /// A comma; points group thousands.
    Comma,
    /// Probably a comma: `1,500` is one and a half, and `1.500` is refused.
    LikelyComma,
}

impl Decimal {
    /// The finite number that `text` spells.
    pub fn parse(self, text: &str) -> Result<f64> {
        let plain = if matches!(self, Self::Comma | Self::LikelyComma) && text.contains('.') {
            None
        } else {
            text.parse::<f64>().ok()
        };
        let number = match plain {
            Some(number) => number,
            None => self.parse_marked(text.trim())?,
        };
        if number.is_finite() {
            // Adding zero turns -0 into 0.
            Ok(number + 0.0)
        } else {
            Err(Error::new(format!("`{}` is not a finite number", excerpt(text))))
        }
    }

    /// The mark of the first of these numbers that can be read in only one way.
    pub(crate) fn shown_by<'a>(numbers: impl Iterator<Item = &'a str>) -> Self {
        let proof = |text| match (read_with(text, '.', ','), read_with(text, ',', '.')) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        };
        numbers.filter(|text| text.contains(['.', ','])).find_map(proof).unwrap_or_default()
    }

    fn parse_marked(self, text: &str) -> Result<f64> {
        let in_doubt =
            (self == Self::Unknown && text.contains(',')) || (self == Self::LikelyComma && text.contains('.'));
        match (read_with(text, '.', ','), read_with(text, ',', '.'), self) {
            (Some(one), Some(other), _) if in_doubt && one != other => {
                let (fraction, grouped) = if one.abs() < other.abs() { (one, other) } else { (other, one) };
                Err(Error::new(format!("`{text}` is ambiguous: write {grouped}, or {fraction:.4} with four decimals")))
            }
            (_, Some(number), Self::Comma | Self::LikelyComma) | (Some(number), ..) | (None, Some(number), _) => {
                Ok(number)
            }
            (None, None, _) if text.is_empty() => Err(Error::new("a number is missing")),
            (None, None, _) => Err(Error::new(format!("`{}` is not a number", excerpt(text)))),
        }
    }
}

/// Splits `2.5e3 GB` into its number and the rest.
pub(crate) fn split_number(text: &str) -> (&str, &str) {
    let mut end = 0;
    for (index, letter) in text.char_indices() {
        let after = &text[index + letter.len_utf8()..];
        let digit_follows = |rest: &str| rest.starts_with(|next: char| next.is_ascii_digit());
        let belongs = match letter {
            '0'..='9' | '.' => true,
            '+' | '-' | '−' => index == 0 || text[..index].ends_with(['e', 'E']),
            'e' | 'E' => index > 0 && digit_follows(after.strip_prefix(['+', '-']).unwrap_or(after)),
            _ => (letter == ',' || GROUPING.contains(&letter)) && digit_follows(after),
        };
        if !belongs {
            break;
        }
        end = index + letter.len_utf8();
    }
    (&text[..end], text[end..].trim_start())
}

fn read_with(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let digits = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
    let (whole, fraction) = digits.split_at(digits.find([decimal, 'e', 'E']).unwrap_or(digits.len()));
    let groups: Vec<&str> = whole.split(|mark| mark == thousands || GROUPING.contains(&mark)).collect();
    let in_threes = match groups[..] {
        [first, .., last] => {
            // Indian grouping has twos in the middle.
            let middle = groups[1..].iter().all(|group| matches!(group.len(), 2 | 3));
            matches!(first.len(), 1..=3) && !first.starts_with('0') && middle && last.len() == 3
        }
        _ => true,
    };
    let all_digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    let sound = in_threes && all_digits && !fraction.contains(thousands);
    sound.then(|| format!("{sign}{}{}", groups.concat(), fraction.replace(decimal, ".")).parse().ok())?
}
