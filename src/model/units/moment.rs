//! Points in time: seconds from the start of the run, or a date and time.

use std::str::FromStr;

use chrono::format::{Parsed, StrftimeItems, parse_and_remainder};
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::{Decimal, Scale, Seconds};
use crate::text::excerpt;
use crate::{Error, Result};

/// A release or a deadline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    /// Seconds from the start.
    After(f64),
    /// By the calendar.
    At(Timestamp),
}

/// A date and time. With a zone it is held in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timestamp {
    pub time: NaiveDateTime,
    pub zoned: bool,
}

/// Which of `03/04/2024` is the day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DateOrder {
    #[default]
    Unknown,
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// The order of the first of these dates that has a day past 12.
    pub fn shown_by<'a>(dates: impl Iterator<Item = &'a str>) -> Self {
        let proof = |text| match (date(text, &DAY_FIRST), date(text, &MONTH_FIRST)) {
            (Some(_), None) => Some(Self::DayFirst),
            (None, Some(_)) => Some(Self::MonthFirst),
            _ => None,
        };
        dates
            .filter(|text| text.bytes().take(3).any(|byte| matches!(byte, b'/' | b'-')))
            .find_map(proof)
            .unwrap_or_default()
    }
}

const ONE_READING: [&str; 9] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%d/%B/%Y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];

/// The date that `text` starts with, and the rest.
fn date<'a>(text: &'a str, layouts: &[&str]) -> Option<(NaiveDate, &'a str)> {
    // A year of two digits is the sign of a layout that does not fit.
    let is_in_full = |date: &NaiveDate| chrono::Datelike::year(date) >= 1000;
    layouts
        .iter()
        .find_map(|layout| NaiveDate::parse_and_remainder(text, layout).ok().filter(|(date, _)| is_in_full(date)))
}

/// The time of day, and the zone's seconds ahead of UTC.
fn time_of_day(text: &str) -> Option<(NaiveTime, Option<i32>)> {
    const LAYOUTS: [&str; 4] = ["%H:%M:%S%.f", "%I:%M:%S%.f %p", "%H:%M", "%I:%M %p"];
    let text = text.trim_start_matches([' ', ',', 'T', 't', '_']).replace(',', ".");
    if text.is_empty() {
        return Some((NaiveTime::MIN, None));
    }
    LAYOUTS.iter().find_map(|layout| {
        let (time, zone) = NaiveTime::parse_and_remainder(&text, layout).ok()?;
        match zone.trim() {
            "" => Some((time, None)),
            "Z" | "z" | "UTC" | "GMT" => Some((time, Some(0))),
            offset => {
                let mut parsed = Parsed::new();
                parse_and_remainder(&mut parsed, offset, StrftimeItems::new("%#z"))
                    .ok()
                    .filter(|rest| rest.is_empty())?;
                Some((time, Some(parsed.offset()?)))
            }
        }
    })
}

impl Timestamp {
    /// `None` if `text` starts with no date.
    fn parse(text: &str, order: DateOrder) -> Result<Option<Self>> {
        let either = || match (date(text, &DAY_FIRST), date(text, &MONTH_FIRST), order) {
            (Some(one), Some(other), DateOrder::Unknown) if one != other => {
                Err(Error::new(format!("the date in `{}` is ambiguous: write {} or {}", excerpt(text), one.0, other.0)))
            }
            (_, found, DateOrder::MonthFirst) | (found, _, DateOrder::DayFirst) => Ok(found),
            (one, other, DateOrder::Unknown) => Ok(one.or(other)),
        };
        let Some((date, rest)) = date(text, &ONE_READING).map_or_else(either, |found| Ok(Some(found)))? else {
            return Ok(None);
        };
        let stamp = time_of_day(rest).and_then(|(time, offset)| {
            let time = date.and_time(time).checked_sub_signed(TimeDelta::seconds(offset.unwrap_or(0).into()))?;
            Some(Self { time, zoned: offset.is_some() })
        });
        let cause = || format!("expected a time such as `09:30:00` or `09:30:00+01:00` in `{}`", excerpt(text));
        stamp.map(Some).ok_or_else(|| Error::new(cause()))
    }

    /// `2024-03-01 09:30:00.250`, as long traces have it. This is many times faster than trying layouts.
    fn parse_usual(text: &str) -> Option<Self> {
        let [_, _, _, _, b'-', _, _, b'-', _, _, b' ' | b'T', _, _, b':', _, _, b':', _, _, rest @ ..] =
            text.as_bytes()
        else {
            return None;
        };
        let number = |digits: &[u8]| {
            digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| 10 * sum + u32::from(digit - b'0')))
        };
        let nanoseconds = match rest {
            [] => 0,
            [b'.', digits @ ..] if digits.len() <= 9 => number(digits)? * 10_u32.pow(9 - digits.len() as u32),
            _ => return None,
        };
        let field = |start: usize, width: usize| number(&text.as_bytes()[start..start + width]);
        let date = NaiveDate::from_ymd_opt(field(0, 4)? as i32, field(5, 2)?, field(8, 2)?)?;
        Some(Self {
            time: date.and_hms_nano_opt(field(11, 2)?, field(14, 2)?, field(17, 2)?, nanoseconds)?,
            zoned: false,
        })
    }

    /// The time `seconds` after the start of 1970.
    pub fn unix(seconds: f64) -> Option<Self> {
        let time = DateTime::from_timestamp_micros((seconds * 1e6).round() as i64)?.naive_utc();
        Some(Self { time, zoned: true })
    }

    /// The seconds since `epoch`; negative before it.
    pub fn since(self, epoch: Self) -> Result<f64> {
        if self.zoned != epoch.zoned {
            return Err(Error::new("some timestamps have a time zone and some have none"));
        }
        let elapsed = self.time - epoch.time;
        Ok(elapsed.num_nanoseconds().map_or(elapsed.as_seconds_f64(), |nanoseconds| nanoseconds as f64 / 1e9))
    }
}

impl Moment {
    pub fn stamp(self) -> Option<Timestamp> {
        match self {
            Self::At(stamp) => Some(stamp),
            Self::After(_) => None,
        }
    }

    /// From the start, or from the start of 1970.
    pub fn seconds(self) -> f64 {
        match self {
            Self::After(seconds) => seconds,
            Self::At(stamp) => stamp.time.and_utc().timestamp_micros() as f64 / 1e6,
        }
    }

    /// The seconds since an `earlier` one of the same kind.
    pub fn since(self, earlier: Self) -> Result<f64> {
        match (self, earlier) {
            (Self::At(stamp), Self::At(earlier)) => stamp.since(earlier),
            (Self::After(seconds), Self::After(earlier)) => Ok(seconds - earlier),
            _ => Err(Error::new("one of its times is a timestamp, and the other is not")),
        }
    }

    pub fn parse(text: &str, decimal: Decimal, bare: Scale, order: DateOrder) -> Result<Self> {
        if let Some(stamp) = Timestamp::parse_usual(text) {
            return Ok(Self::At(stamp));
        }
        Seconds::MEASURE.parse(text, decimal, bare).map(Self::After).or_else(|error| {
            let neither = || Error::new(format!("{} (or a timestamp such as `2024-03-01 09:30:00`)", error.message()));
            let is_number = text.trim().parse::<f64>().is_ok();
            Timestamp::parse(text.trim(), order)?
                .map(Self::At)
                .ok_or_else(|| if is_number { error.clone() } else { neither() })
        })
    }
}

impl FromStr for Moment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Decimal::Unknown, Scale::ONE, DateOrder::Unknown)
    }
}

impl TryFrom<f64> for Moment {
    type Error = Error;

    fn try_from(seconds: f64) -> Result<Self> {
        Seconds::try_from(seconds).map(|seconds| Self::After(seconds.0))
    }
}
