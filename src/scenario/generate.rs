//! A request for a generated instance.

use serde::de::DeserializeOwned;

use crate::Result;
use crate::document::Node;
use crate::error::ensure;
use crate::model::MAX_VMS;
use crate::model::units::Count;
use crate::search::{Rng, Seed};

/// The largest `size`.
const MAX_SIZE: usize = 2_000_000;

/// What `metasched generate` or `workload: {generate: {...}}` asks for.
#[derive(Clone, Debug, Default)]
pub struct Generate {
    /// The number of tasks; the problem has a default.
    pub size: Option<usize>,
    /// The number of machines; the problem has a default.
    pub machines: Option<usize>,
    /// The seed.
    pub seed: Seed,
    /// The generator's own options.
    pub options: Node,
}

impl Generate {
    /// Reads `size`, `machines` and `seed` from a map. Its other keys are the generator's options.
    pub fn from_node(node: &Node) -> Result<Self> {
        let mut options = node.clone();
        let mut count =
            |key| options.take(key).map(|value| value.decode().map(|Count(count)| count as usize)).transpose();
        let (size, machines) = (count("size")?, count("machines")?);
        let seed = options.take("seed").map_or(Ok(Seed::default()), |seed| seed.decode().map(Seed))?;
        Ok(Self { size, machines, seed, options })
    }

    /// Refuses a size or a number of machines that is 0 or past the limits.
    pub fn validate(&self) -> Result<()> {
        let within = |count: Option<usize>, most| count.is_none_or(|count| (1..=most).contains(&count));
        ensure(within(self.size, MAX_SIZE), format_args!("the size must be from 1 to {MAX_SIZE}"))?;
        ensure(within(self.machines, MAX_VMS), format_args!("the machines must number from 1 to {MAX_VMS}"))
    }

    /// The generator's options, decoded.
    pub fn options<T: DeserializeOwned>(&self) -> Result<T> {
        self.options.decode()
    }

    /// The random stream to draw from.
    pub fn rng(&self) -> Rng {
        Rng::new(self.seed)
    }
}
