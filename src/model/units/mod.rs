//! Quantities as people type them: a bare number in the standard unit, or a number and a unit.
//!
//! ```
//! use metasched::model::units::{Rate, Seconds};
//!
//! assert_eq!("1 h 30 min".parse::<Seconds>()?, Seconds(5400.0));
//! assert_eq!("1 Gb/s".parse::<Rate>()?, Rate(125.0));
//! # Ok::<(), metasched::Error>(())
//! ```

mod duration;
mod moment;
mod number;
mod scale;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

pub(crate) use moment::{DateOrder, Moment, Timestamp};
pub use number::Decimal;
pub(crate) use number::split_number;
pub(crate) use scale::Scale;

use crate::text::excerpt;
use crate::{Error, Result};

/// A kind of quantity, and its units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    /// For errors: what it is, with examples.
    expected: &'static str,
    scale_of: fn(&str) -> Option<Scale>,
    /// Reads the spellings that are more than a number and a unit.
    compound: fn(&str, Decimal) -> Option<f64>,
}

impl Measure {
    /// The scale of one of its units.
    pub fn scale(&self, unit: &str) -> Option<Scale> {
        (self.scale_of)(unit)
    }

    /// The amount in the standard unit. A number with no unit of its own has the scale `bare`.
    pub fn parse(&self, text: &str, decimal: Decimal, bare: Scale) -> Result<f64> {
        let text = text.trim();
        let unsigned = text.strip_prefix(scale::CURRENCY_SIGNS).filter(|_| self.scale("$").is_some());
        let (number, unit) = split_number(unsigned.map_or(text, str::trim_start));
        let scale = if unit.is_empty() { Some(bare) } else { self.scale(unit) };
        match scale.filter(|_| !number.is_empty()) {
            Some(scale) => in_range(scale.apply(decimal.parse(number)?), text),
            None => in_range((self.compound)(text, decimal).ok_or_else(|| self.refusal(text))?, text),
        }
    }

    fn refusal(&self, text: &str) -> Error {
        Error::new(format!("expected {}, found `{}`", self.expected, excerpt(text)))
    }
}

/// A size in MB, where prefixes are powers of 1024.
pub(crate) const BINARY_SIZE: Measure =
    Measure { expected: "a size such as `4000M` or `2 GB`", scale_of: scale::binary_size, compound: |_, _| None };

pub(crate) const CORES: Measure =
    Measure { expected: "cores such as `4`, `0.5` or `500m`", scale_of: scale::cores, compound: |_, _| None };

fn in_range(amount: f64, typed: impl fmt::Display) -> Result<f64> {
    match amount {
        0.0..=f64::MAX => Ok(amount + 0.0),
        ..0.0 => Err(Error::new(format!("`{typed}` is negative"))),
        _ => Err(Error::new(format!("`{typed}` is not a finite number"))),
    }
}

/// Takes a number, or text for `T` to parse.
struct Typed<T>(&'static str, PhantomData<T>);

impl<T: FromStr<Err = Error> + TryFrom<f64, Error = Error>> de::Visitor<'_> for Typed<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        T::try_from(number).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        // Past 2^53 a float would round a count.
        if number < 1 << 53 { self.visit_f64(number as f64) } else { self.visit_str(&number.to_string()) }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }
}

/// Deserialize and JsonSchema for a type that is written as a number or as text.
macro_rules! number_or_text {
    ($name:ident, $expected:expr) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_any(Typed($expected, PhantomData))
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"description": $expected, "type": ["number", "string"], "minimum": 0})
            }
        }
    };
}

macro_rules! quantity {
    ($(#[$doc:meta])* $name:ident, $expected:literal, $scale_of:expr, $compound:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
        #[serde(transparent)]
        pub struct $name(pub f64);

        impl $name {
            pub(crate) const MEASURE: Measure = Measure { expected: $expected, scale_of: $scale_of, compound: $compound };
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Self::MEASURE.parse(text, Decimal::Unknown, Scale::ONE).map(Self)
            }
        }

        impl TryFrom<f64> for $name {
            type Error = Error;

            fn try_from(number: f64) -> Result<Self> {
                in_range(number, number).map(Self)
            }
        }

        number_or_text!($name, $expected);
    };
}

quantity!(
    /// A duration, in seconds.
    Seconds, "a duration such as `90`, `1.5 min`, `1h30m` or `01:30:00`", scale::time, duration::parse
);
quantity!(
    /// An amount of data, in MB of 10^6 bytes.
    Megabytes, "a size such as `200`, `2 GB`, `512 MiB` or `8 Gbit`", scale::size, |_, _| None
);
quantity!(
    /// A bandwidth, in MB/s. `Gb/s` counts bits and `GB/s` bytes.
    Rate, "a bandwidth such as `125`, `1 Gb/s` (bits) or `1 GB/s` (bytes)", scale::rate, |_, _| None
);
quantity!(
    /// An amount of work, in million instructions.
    Instructions, "a length such as `4000`, `4000 MI` or `4 GI`", scale::instructions, |_, _| None
);
quantity!(
    /// A core's speed, in million instructions a second.
    Mips, "a speed such as `1000`, `1000 MIPS` or `1 GIPS`", scale::speed, |_, _| None
);
quantity!(
    /// A sum of money. A currency may be named, but is never converted.
    Money, "a sum such as `3.5` or `$3.50`", scale::money, |_, _| None
);
quantity!(
    /// The price of an hour.
    Price, "a price such as `0.05`, `$0.05/h` or `0.001/min`", scale::price, |_, _| None
);
quantity!(
    /// A power draw, in watts.
    Power, "a power such as `250`, `250 W` or `0.25 kW`", scale::power, |_, _| None
);

/// A whole number, also as `1e5`, `100_000` or `100k`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Count(pub u64);

impl Count {
    pub(crate) const MEASURE: Measure =
        Measure { expected: "a whole number such as `100000` or `1e5`", scale_of: scale::count, compound: |_, _| None };
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self).or_else(|_| Self::MEASURE.parse(text, Decimal::Unknown, Scale::ONE)?.try_into())
    }
}

impl TryFrom<f64> for Count {
    type Error = Error;

    fn try_from(number: f64) -> Result<Self> {
        match in_range(number, number)? {
            whole if whole > u64::MAX as f64 => Err(Error::new(format!("`{whole:e}` is too large a count"))),
            whole if whole.fract() == 0.0 => Ok(Self(whole as u64)),
            _ => Err(Error::new(format!("`{number}` is not a whole number"))),
        }
    }
}

number_or_text!(Count, Count::MEASURE.expected);
number_or_text!(Moment, "a duration such as `90 s`, or a timestamp such as `2024-03-01 09:30:00`");
