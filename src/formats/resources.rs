//! The `resources` of a VM, a type or a task.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::ensure;
use crate::model::Resources;
use crate::{Error, Result};

/// Amounts by name, such as `{gpu: 2, licence: 1}`.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "IndexMap<String, f64>")]
pub(super) struct ResourcesSpec(#[schemars(with = "IndexMap<String, f64>")] pub Resources);

impl TryFrom<IndexMap<String, f64>> for ResourcesSpec {
    type Error = Error;

    fn try_from(amounts: IndexMap<String, f64>) -> Result<Self> {
        for (name, &amount) in &amounts {
            ensure(
                amount == 0.0 || (0.001..=Resources::MOST).contains(&amount),
                format_args!("the amount of `{name}` must be 0, or from 0.001 to {}", Resources::MOST),
            )?;
        }
        Ok(Self(Resources::of(amounts)))
    }
}
