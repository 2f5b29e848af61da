//! What a problem is loaded from.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;

use super::files::{distinct, named_files, scalars};
use crate::document::{Node, read_text};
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
    /// The problem's parameters as written, which know the file that each path is relative to.
    parameters: Node,
    opened: Arc<Mutex<Vec<PathBuf>>>,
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
        Ok(Self {
            goal: Goal::default(),
            own_workload: None,
            parts,
            place,
            parameters: Node::default(),
            opened: Arc::default(),
        })
    }

    /// The same, to be checked by these rules.
    pub(crate) fn under(self, rules: Rules) -> Self {
        let Parts::Bound(instance) = self.parts else { return self };
        Self { parts: Parts::Bound(Arc::new(Arc::unwrap_or_clone(instance).under(rules))), ..self }
    }

    /// The same, for a problem with these parameters.
    pub(crate) fn given(self, parameters: Node) -> Self {
        Self { parameters, ..self }
    }

    /// The text of a file of the problem's own, found and tracked as by [`path`](Self::path).
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String> {
        read_text(self.path(path))
    }

    /// Where a file of the problem's own lies: relative to the file whose parameters name it, or else to the run file.
    /// It is then an input, which no output replaces and a study watches for changes.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let naming = scalars(&self.parameters).into_iter().find(|(text, _)| Path::new(text) == path.as_ref());
        let path = naming.map_or(&self.place, |(_, place)| place).resolve(path);
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.contains(&path) {
            opened.push(path.clone());
        }
        path
    }

    /// The files that the problem has asked for, and those that its full `parameters` name.
    pub(crate) fn own_files(&self, parameters: &serde_json::Value) -> Vec<PathBuf> {
        let origins = scalars(&self.parameters).into_iter().map(|(_, place)| place).chain([&self.place]);
        let named = named_files(parameters, &origins.unique_by(|place| &place.file).collect_vec());
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner).clone();
        distinct(opened.into_iter().filter(|path| path.is_file()).chain(named))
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
