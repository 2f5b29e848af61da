//! What Pegasus profiles say that a job needs: "Task Resource Requirements Profiles" in its reference guide.

use crate::Result;
use crate::model::units::{BINARY_SIZE, Decimal, Scale};

#[derive(Clone, Copy)]
pub(super) enum Need {
    Runtime,
    Cores,
    Ram,
    Gpus,
    Nodes,
    CoresPerNode,
}

/// The keys by namespace. As in Pegasus, an execution environment's own key wins over the general one.
const KEYS: [(&str, &str, Need); 13] = [
    ("condor", "request_cpus", Need::Cores),
    ("condor", "request_memory", Need::Ram),
    ("condor", "request_gpus", Need::Gpus),
    ("globus", "count", Need::Cores),
    ("globus", "maxmemory", Need::Ram),
    ("pegasus", "runtime", Need::Runtime),
    ("pegasus", "cores", Need::Cores),
    ("pegasus", "memory", Need::Ram),
    ("pegasus", "gpus", Need::Gpus),
    ("pegasus", "nodes", Need::Nodes),
    ("pegasus", "ppn", Need::CoresPerNode),
    ("pegasus", "pmc_request_cpus", Need::Cores),
    ("pegasus", "pmc_request_memory", Need::Ram),
];

/// The values that are set, each with its position among the keys.
#[derive(Clone, Default)]
pub(super) struct Profiles(Vec<(usize, f64)>);

impl Profiles {
    /// Takes a profile, if it is one of ours. Of several values for a key, as on several sites, the largest counts.
    pub fn set(&mut self, namespace: &str, key: &str, value: &str) -> Result<()> {
        let is_key = |(space, name, _): &(&str, &str, _)| {
            space.eq_ignore_ascii_case(namespace) && name.eq_ignore_ascii_case(key)
        };
        let Some(index) = KEYS.iter().position(is_key) else { return Ok(()) };
        let amount = match KEYS[index] {
            ("condor", _, Need::Ram) => BINARY_SIZE.parse(value, Decimal::Unknown, Scale::MEBIBYTES),
            (.., Need::Ram) => BINARY_SIZE.parse(value, Decimal::Unknown, Scale::ONE),
            _ => Decimal::Unknown.parse(value),
        };
        self.0.push((index, amount?));
        Ok(())
    }

    /// A need by these `sources`, of which the first that sets a key wins.
    pub fn get(sources: &[&Self], need: Need) -> Option<f64> {
        let keys = (0..KEYS.len()).filter(|&key| KEYS[key].2 as u8 == need as u8);
        let value = |source: &Self, key| source.0.iter().filter(|set| set.0 == key).map(|set| set.1).reduce(f64::max);
        keys.flat_map(|key| sources.iter().map(move |source| (source, key)))
            .find_map(|(source, key)| value(source, key))
    }
}
