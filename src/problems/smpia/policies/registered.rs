//! Users' policies, which files can name.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{ConfiguredPolicy, Policy};
use crate::Result;
use crate::document::Node;
use crate::scenario::fields;

/// A [`Policy`] that [`App::policy`](crate::App::policy) can register.
///
/// Its fields are its parameters: each run decodes a new one from what follows its name, and records them in
/// the result. Mark the fields that hold its state with `#[serde(skip)]`.
pub trait NamedPolicy: Policy + DeserializeOwned + Serialize + 'static {
    /// Its name in files and flags.
    const NAME: &'static str;
    /// One line for `metasched list`.
    const ABOUT: &'static str;
}

/// A registered policy.
#[derive(Clone, Copy, Debug)]
pub struct PolicyInfo {
    /// Its name.
    pub name: &'static str,
    /// One line about it.
    pub about: &'static str,
    pub(super) make: fn(&Node) -> Result<ConfiguredPolicy>,
}

impl PolicyInfo {
    pub(crate) fn of<P: NamedPolicy>() -> Self {
        let make = |given: &Node| {
            let policy: P = given.decode()?;
            let parameters = fields(&policy).unwrap_or_default();
            // A misspelt parameter must not pass in silence, even if the type does not deny unknown fields.
            given.check_keys(&parameters.keys().map(String::as_str).collect::<Vec<_>>())?;
            Ok(ConfiguredPolicy { policy: Box::new(policy), parameters })
        };
        Self { name: P::NAME, about: P::ABOUT, make }
    }
}
