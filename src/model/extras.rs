//! The keys that a problem adds to tasks and VMs.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::Place;

/// A task's or VM's own keys, each with its value and that value's place. Copies share them.
///
/// ```
/// use metasched::{Place, model::Extras};
///
/// let extras = Extras::from_iter([("licences".to_owned(), 2.into(), Place::default())]);
/// assert_eq!(extras.get("licences")?, Some(2));
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras(Option<Arc<Vec<(String, Value, Place)>>>);

impl Extras {
    pub(crate) fn entries(&self) -> &[(String, Value, Place)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl FromIterator<(String, Value, Place)> for Extras {
    fn from_iter<I: IntoIterator<Item = (String, Value, Place)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.shrink_to_fit();
        Self((!entries.is_empty()).then(|| entries.into()))
    }
}

impl Serialize for Extras {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Some(entries) = &self.0 else { return out.serialize_none() };
        out.collect_map(entries.iter().map(|(key, value, _)| (key, value)))
    }
}
