//! Durations in several parts: `1h30m`, `01:30:00`, Slurm's `1-02:00:00`, `2 days 00:00:05`, `PT90M`.

use itertools::Itertools;

use super::{Decimal, scale, split_number};

const DAY: f64 = 86_400.0;

pub(super) fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    if let Some(iso) = text.strip_prefix('P') {
        let (days, time) = iso.split_once('T').unwrap_or((iso, ""));
        // Before the `T` an `M` is a month, which has no fixed length.
        let sound = !days.contains('M') && iso.contains(|letter: char| letter.is_ascii_digit());
        return sound.then(|| Some(sum_of_parts(days, decimal)? + sum_of_parts(time, decimal)?))?;
    }
    if !text.contains(':') {
        return sum_of_parts(text, decimal).filter(|_| !text.is_empty());
    }
    if let Some((days, time)) = text.split_once('-') {
        return Some(f64::from(days.parse::<u32>().ok()?) * DAY + clock(time)?);
    }
    let (days, time) = text.rsplit_once(' ').unwrap_or(("", text));
    Some(sum_of_parts(days, decimal)? + clock(time)?)
}

fn sum_of_parts(mut text: &str, decimal: Decimal) -> Option<f64> {
    let mut seconds = 0.0;
    while !text.is_empty() {
        let (number, rest) = split_number(text);
        let (unit, rest) = rest.split_at(rest.find(|letter: char| !letter.is_alphabetic()).unwrap_or(rest.len()));
        seconds += scale::time(unit)?.apply(decimal.parse(number).ok().filter(|&part| part >= 0.0)?);
        text = rest.trim_start_matches([' ', ',']);
    }
    Some(seconds)
}

/// Two fields are refused: `5:30` is minutes and seconds to some programs, and hours and minutes to others.
fn clock(text: &str) -> Option<f64> {
    let [hours, minutes, seconds] = text.split(':').collect_array()?;
    let minutes = minutes.parse::<u8>().ok().filter(|&minutes| minutes < 60)?;
    let seconds = seconds
        .parse()
        .or_else(|_| seconds.replace(',', ".").parse::<f64>())
        .ok()
        .filter(|seconds| (0.0..60.0).contains(seconds))?;
    Some(f64::from(hours.parse::<u32>().ok()?) * 3600.0 + f64::from(minutes) * 60.0 + seconds)
}
