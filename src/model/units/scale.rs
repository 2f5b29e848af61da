//! The units of each quantity, as multiples of the standard one.

use std::borrow::Cow;

pub(super) const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// A ratio, kept as two numbers so that `3 ms` is the very same float as `0.003`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    times: f64,
    over: f64,
}

impl Scale {
    pub const ONE: Self = Self::times(1.0);
    /// Of a size.
    pub const BYTES: Self = Self::over(1e6);
    pub const MEBIBYTES: Self = Self { times: 1_048_576.0, over: 1e6 };

    pub const fn times(times: f64) -> Self {
        Self { times, over: 1.0 }
    }

    pub const fn over(over: f64) -> Self {
        Self { times: 1.0, over }
    }

    fn per(self, other: Self) -> Self {
        Self { times: self.times * other.over, over: self.over * other.times }
    }

    pub fn apply(self, number: f64) -> f64 {
        if self.times == self.over { number } else { number * self.times / self.over }
    }
}

pub(super) fn time(unit: &str) -> Option<Scale> {
    let is_lowercase = unit.bytes().all(|byte| byte.is_ascii_lowercase());
    let unit = if is_lowercase { Cow::Borrowed(unit) } else { unit.to_lowercase().into() };
    Some(match unit.trim_end_matches('.') {
        "ns" | "nanosecond" | "nanoseconds" => Scale::over(1e9),
        "us" | "µs" | "μs" | "usec" | "microsecond" | "microseconds" => Scale::over(1e6),
        "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => Scale::over(1e3),
        "s" | "sec" | "secs" | "second" | "seconds" => Scale::ONE,
        "m" | "min" | "mins" | "minute" | "minutes" => Scale::times(60.0),
        "h" | "hr" | "hrs" | "hour" | "hours" => Scale::times(3600.0),
        "d" | "day" | "days" => Scale::times(86_400.0),
        "w" | "week" | "weeks" => Scale::times(604_800.0),
        _ => return None,
    })
}

/// Splits `GiB` into the bytes or bits of its prefix, and `B`.
fn prefixed(unit: &str) -> (f64, &str) {
    const PREFIXES: [&str; 5] = ["kilo", "mega", "giga", "tera", "peta"];
    let strip =
        |prefix: &str| unit.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix));
    let (mut decimal, mut binary) = (1.0, 1.0);
    for prefix in PREFIXES {
        (decimal, binary) = (decimal * 1000.0, binary * 1024.0);
        if let Some((_, rest)) = strip(prefix).or_else(|| strip(&prefix[..1])) {
            return rest.strip_prefix(['i', 'I']).map_or((decimal, rest), |rest| (binary, rest));
        }
    }
    (1.0, unit)
}

fn data(multiple: f64, base: &str) -> Option<Scale> {
    match base.to_lowercase().as_str() {
        "byte" | "bytes" => Some(Scale { times: multiple, over: 1e6 }),
        "bit" | "bits" => Some(Scale { times: multiple, over: 8e6 }),
        _ => None,
    }
}

/// Sizes are counted in bytes, however the `B` is typed.
pub(super) fn size(unit: &str) -> Option<Scale> {
    let (multiple, base) = prefixed(unit);
    data(multiple, if matches!(base, "" | "b" | "B") { "bytes" } else { base })
}

/// Sizes as Nextflow, Slurm and HTCondor write them, where `G` and `GB` are 2^30 bytes.
pub(super) fn binary_size(unit: &str) -> Option<Scale> {
    const PREFIXES: [&str; 6] = ["", "K", "M", "G", "T", "P"];
    let prefix = unit.trim_end_matches(['B', 'b']).trim_end_matches('i');
    let power = PREFIXES.iter().position(|known| known.eq_ignore_ascii_case(prefix))?;
    Some(Scale { times: (1_u64 << (10 * power)) as f64, over: 1e6 })
}

/// Kubernetes counts thousandths of a core, and `top` hundredths.
pub(super) fn cores(unit: &str) -> Option<Scale> {
    if unit == "%" {
        return Some(Scale::over(100.0));
    }
    match unit.to_lowercase().as_str() {
        "n" | "#" | "count" | "core" | "cores" | "vcpu" | "vcpus" => Some(Scale::ONE),
        "m" | "milli" | "millicores" | "millicpu" => Some(Scale::over(1e3)),
        _ => None,
    }
}

/// In a bandwidth the case of the `B` decides, so a spelling all in one case, such as `gb/s`, is refused.
/// `mbps` is always bits.
pub(super) fn rate(unit: &str) -> Option<Scale> {
    let (amount, period) = match unit.split_once('/') {
        Some((amount, period)) => (amount.trim(), period.trim()),
        None => (unit.strip_suffix("ps")?, "s"),
    };
    let (multiple, base) = prefixed(amount);
    let base = match base {
        "B" => "bytes",
        "b" if unit.ends_with("ps") || !amount.starts_with(['m', 'g', 't']) => "bits",
        other => other,
    };
    Some(data(multiple, base)?.per(time(period)?))
}

pub(super) fn instructions(unit: &str) -> Option<Scale> {
    Some(match unit.to_lowercase().as_str() {
        "instructions" => Scale::over(1e6),
        "ki" => Scale::over(1e3),
        "mi" | "million instructions" => Scale::ONE,
        "gi" | "billion instructions" => Scale::times(1e3),
        "ti" => Scale::times(1e6),
        _ => return None,
    })
}

pub(super) fn speed(unit: &str) -> Option<Scale> {
    let unit = unit.to_lowercase();
    instructions(unit.strip_suffix("ps").or_else(|| unit.strip_suffix("/s"))?)
}

pub(super) fn money(unit: &str) -> Option<Scale> {
    const CODES: [&str; 10] = ["", "usd", "eur", "gbp", "jpy", "cny", "inr", "chf", "cad", "aud"];
    let code = unit.trim_matches(CURRENCY_SIGNS).trim();
    CODES.iter().any(|known| known.eq_ignore_ascii_case(code)).then_some(Scale::ONE)
}

pub(super) fn price(unit: &str) -> Option<Scale> {
    let unit = unit.to_lowercase().replace('_', " ");
    let last_word = Some(unit.rsplit_once(' ').unwrap_or(("", &unit))).filter(|(_, word)| price_period(word).is_some());
    let parts = unit.split_once('/').or_else(|| unit.split_once("per ")).or(last_word);
    let (currency, period) = parts.map_or((&*unit, "h"), |(currency, period)| (currency.trim(), period.trim()));
    money(currency)?;
    Some(time("h")?.per(price_period(period).or_else(|| time(period))?))
}

/// The words that can only be the period of a price. Clouds count 730 hours to a month.
fn price_period(word: &str) -> Option<Scale> {
    let hours = match word {
        "hourly" | "hour" | "hr" => 1.0,
        "daily" | "day" => 24.0,
        "weekly" | "week" => 168.0,
        "monthly" | "month" | "mo" => 730.0,
        "annually" | "yearly" | "year" => 8760.0,
        _ => return None,
    };
    Some(Scale::times(3600.0 * hours))
}

pub(super) fn power(unit: &str) -> Option<Scale> {
    match unit.to_lowercase().as_str() {
        "w" | "watt" | "watts" => Some(Scale::ONE),
        "kw" => Some(Scale::times(1e3)),
        _ => None,
    }
}

pub(super) fn count(unit: &str) -> Option<Scale> {
    match unit {
        "k" | "K" => Some(Scale::times(1e3)),
        "M" | "million" => Some(Scale::times(1e6)),
        _ => None,
    }
}
