//! What a problem is loaded from.

use std::sync::Arc;

use crate::document::Node;
use crate::model::{Hardware, Instance, Rules, Workload};
use crate::schedule::Goal;
use crate::{Error, Place, Result};

/// A run's workload, hardware and goal, read once and shared by every run on them.
#[derive(Clone, Debug)]
pub struct Input {
    /// The objective and constraints.
    pub goal: Goal,
    /// The workload as it was written, if it has the form of [`Info::workload_key`](super::Info::workload_key).
    pub own_workload: Option<Node>,
    parts: Parts,
    place: Place,
}

#[derive(Clone, Debug)]
enum Parts {
    Bound(Arc<Instance>),
    Apart(Option<Arc<Workload>>, Option<Arc<Hardware>>),
}

impl Input {
    /// Binds the workload to the hardware, if there are both tasks and VMs. Errors default to `place`.
    pub fn new(workload: Option<Workload>, hardware: Option<Hardware>, place: Place) -> Result<Self> {
        let parts = match (workload, hardware) {
            (Some(workload), Some(hardware)) if !hardware.vms.is_empty() || !hardware.rent.is_empty() => {
                Parts::Bound(Arc::new(Instance::new(workload, hardware).map_err(|error| error.at(&place))?))
            }
            (workload, hardware) => Parts::Apart(workload.map(Arc::new), hardware.map(Arc::new)),
        };
        Ok(Self { goal: Goal::default(), own_workload: None, parts, place })
    }

    /// The same, to be checked by these rules.
    pub(crate) fn under(self, rules: Rules) -> Self {
        let Parts::Bound(instance) = self.parts else { return self };
        Self { parts: Parts::Bound(Arc::new(Arc::unwrap_or_clone(instance).under(rules))), ..self }
    }

    /// The workload on its VMs.
    pub fn instance(&self) -> Result<&Arc<Instance>> {
        let Parts::Bound(instance) = &self.parts else {
            return self.workload().and(self.hardware()).and(Err(self.place.error("the hardware has no `vms`")));
        };
        Ok(instance)
    }

    /// The workload alone.
    pub fn workload(&self) -> Result<&Workload> {
        match &self.parts {
            Parts::Bound(instance) => Ok(instance.workload()),
            Parts::Apart(workload, _) => workload.as_deref().ok_or_else(|| self.lacks("`workload`")),
        }
    }

    /// The hardware alone.
    pub fn hardware(&self) -> Result<&Hardware> {
        match &self.parts {
            Parts::Bound(instance) => Ok(instance.hardware()),
            Parts::Apart(_, hardware) => hardware
                .as_deref()
                .ok_or_else(|| self.lacks("hardware: give `hardware`, --hardware FILE or --machines N")),
        }
    }

    /// The file that describes the run.
    pub fn place(&self) -> &Place {
        &self.place
    }

    fn lacks(&self, part: &str) -> Error {
        self.place.error(format!("the run has no {part}"))
    }
}
