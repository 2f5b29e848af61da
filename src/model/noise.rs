//! How far a runtime may be from its stated value.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::document::Node;
use crate::error::ensure;
use crate::text::{excerpt, significant};
use crate::{Error, Result};

/// Past this deviation, a mean is decided by draws too rare to be met.
const WIDEST_LOGNORMAL: f64 = 10.0;

/// The distribution of a factor on a runtime. Its mean is 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "Node")]
#[non_exhaustive]
pub enum Noise {
    /// Anywhere within this share either way.
    Uniform(f64),
    /// Lognormal, with this standard deviation.
    Lognormal(f64),
}

impl Noise {
    /// Runtimes are as stated.
    pub const NONE: Self = Self::Uniform(0.0);

    /// The factor's standard deviation.
    pub fn deviation(self) -> f64 {
        match self {
            Self::Uniform(width) => width / 3.0_f64.sqrt(),
            Self::Lognormal(deviation) => deviation,
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let (value, most, kind) = match self {
            Self::Uniform(width) => (width, 1.0, "uniform"),
            Self::Lognormal(deviation) => (deviation, WIDEST_LOGNORMAL, "lognormal"),
        };
        let fault = format_args!("{kind} `noise` is a share from 0 to {most}, such as 0.3 or 30%, not {value}");
        ensure((0.0..=most).contains(&value), fault).map(|()| self)
    }

    /// Reads `0.3` or `30%`, which is uniform noise.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Self::Uniform(share(text)?).checked()
    }
}

/// Reads `0.3` or `30%`.
pub(crate) fn share(text: &str) -> Result<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let fault = |_| Error::new(format!("expected a share such as 0.3 or 30%, found `{}`", excerpt(text)));
    number.trim().parse().map(|number: f64| number / whole).map_err(fault)
}

impl TryFrom<Node> for Noise {
    type Error = Error;

    fn try_from(node: Node) -> Result<Self> {
        if let Some(text) = node.text() {
            return Self::parse(text);
        }
        let [(key, value)] = node.entries() else {
            return Err(Error::new("expected `noise` such as 30%, `{uniform: 0.3}` or `{lognormal: 0.3}`"));
        };
        let kind = match key.text().unwrap_or_default() {
            "uniform" => Self::Uniform,
            "lognormal" => Self::Lognormal,
            other => return Err(Error::unknown("kind of noise", other, ["uniform", "lognormal"])),
        };
        kind(share(value.text().unwrap_or_default())?).checked()
    }
}

impl fmt::Display for Noise {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Uniform(width) => write!(out, "uniform within {}%", significant(100.0 * width, 4)),
            Self::Lognormal(deviation) => {
                write!(out, "lognormal with a deviation of {}%", significant(100.0 * deviation, 4))
            }
        }
    }
}

impl JsonSchema for Noise {
    fn schema_name() -> Cow<'static, str> {
        "Noise".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let share = serde_json::json!({"type": ["number", "string"], "minimum": 0});
        json_schema!({
            "description": "How runtimes vary: `30%`, `{uniform: 0.3}` or `{lognormal: 0.3}`.",
            "type": ["number", "string", "object"],
            "minimum": 0,
            "maximum": 1,
            "properties": {"uniform": share, "lognormal": share},
            "additionalProperties": false,
            "minProperties": 1,
            "maxProperties": 1,
        })
    }
}
