//! Headings, matched whatever their case, spaces, punctuation or unit.

use itertools::Itertools;

use crate::model::units::{Measure, Scale, Seconds};
use crate::{Error, Result};

/// Lower-case letters and digits only: `Submit Time` and `submit_time` are the same.
pub(in crate::formats) fn normal(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A test for whether a heading is one of these `names`, perhaps with a unit of time.
pub(in crate::formats) fn among(names: &[&str]) -> impl Fn(&str) -> bool {
    let mut names: Vec<String> = names.iter().map(|name| normal(name)).collect();
    names.sort_unstable();
    move |heading| {
        let base = normal(split_brackets(heading).0);
        let nearest = names[..names.partition_point(|name| *name <= base)].iter().rev();
        let first = base.chars().next();
        let fits = |name: &String| base.starts_with(name) && is_named(heading, name, Some(Seconds::MEASURE));
        nearest.take_while(|name| name.chars().next() == first).any(fits)
    }
}

/// Splits `Run time (ms)` into its name and what stands in brackets.
pub(in crate::formats) fn split_brackets(heading: &str) -> (&str, Option<&str>) {
    match heading.strip_suffix([')', ']']).and_then(|open| open.rsplit_once(['(', '['])) {
        Some((name, unit)) if !name.trim().is_empty() => (name, Some(unit.trim())),
        _ => (heading, None),
    }
}

/// Whether `heading` is `name`. With a `measure` it may be plural, or end in a unit, as `runtime_ms` does.
pub(in crate::formats) fn is_named(heading: &str, name: &str, measure: Option<Measure>) -> bool {
    let base = normal(split_brackets(heading).0);
    match (base.strip_prefix(&normal(name)), measure) {
        (Some(""), _) | (Some("s"), Some(_)) => true,
        (Some(rest), Some(measure)) => last_word_unit(heading, measure).is_some_and(|unit| {
            let unit = normal(unit);
            rest == unit || rest.strip_prefix("in") == Some(&unit)
        }),
        _ => false,
    }
}

/// The unit that a heading gives its bare numbers: in brackets, or as its last word.
pub(super) fn scale(heading: &str, measure: Measure) -> Result<Option<Scale>> {
    match split_brackets(heading).1 {
        // A pattern such as `hh:mm:ss` describes cells that speak for themselves.
        Some(pattern) if pattern.contains(':') => Ok(None),
        Some(unit) => match measure.scale(unit.strip_prefix("in ").unwrap_or(unit)) {
            None => Err(Error::new(format!("`{unit}` in the heading is not a unit of this quantity"))),
            known => Ok(known),
        },
        None => Ok(last_word_unit(heading, measure).and_then(|unit| measure.scale(unit))),
    }
}

/// The words of `ReqMem` or `peak_rss (GB)`.
pub(in crate::formats) fn words(heading: &str) -> impl Iterator<Item = &str> {
    let starts = word_starts(heading).chain([heading.len()]);
    let words = [0].into_iter().chain(starts).tuple_windows().map(|(start, end)| &heading[start..end]);
    words.map(|word| word.trim_end_matches(|letter: char| !letter.is_alphanumeric()))
}

/// Where each word but the first starts.
fn word_starts(heading: &str) -> impl Iterator<Item = usize> {
    let ends_word =
        |letter: char, next: char| !letter.is_alphanumeric() || (letter.is_lowercase() && next.is_uppercase());
    let pairs = heading.chars().zip(heading.char_indices().skip(1));
    pairs.filter(move |&(letter, (_, next))| ends_word(letter, next)).map(|(_, (index, _))| index)
}

fn last_word_unit(heading: &str, measure: Measure) -> Option<&str> {
    const LONGEST_UNIT: usize = 30;
    let mut tails = word_starts(heading).map(|index| &heading[index..]);
    tails.find(|tail| tail.len() <= LONGEST_UNIT && measure.scale(tail).is_some())
}
