//! A run as its file describes it.

use std::path::Path;

use super::Constraints;
use super::result::FORMAT;
use crate::document::{Node, Value};
use crate::error::ensure;
use crate::formats::{Format, is_run_file};
use crate::model::Sharing;
use crate::scenario::Choice;
use crate::schedule::Dispatch;
use crate::search::Stop;
use crate::{Place, Result};

const KEYS: [&str; 12] = [
    "problem",
    "hardware",
    "machines",
    "sharing",
    "dispatch",
    "workload",
    "noise",
    "objective",
    "constraints",
    "solver",
    "stop",
    "seed",
];

/// A run file's keys, not yet checked against any problem. Flags and studies [override](Self::overlay) them.
#[derive(Clone, Debug, Default)]
pub struct RunFile {
    /// The problem; by default the workload decides.
    pub problem: Option<Choice>,
    /// A path or a map.
    pub hardware: Option<Node>,
    /// So many alike VMs, in place of `hardware`.
    pub machines: Option<usize>,
    /// How transfers share links, in place of what the hardware says.
    pub sharing: Option<Sharing>,
    /// How tasks will be started.
    pub dispatch: Option<Dispatch>,
    /// A path or a map.
    pub workload: Option<Node>,
    /// The workload file's format, where the file alone does not tell.
    pub format: Option<Format>,
    /// How runtimes vary.
    pub noise: Option<crate::model::Noise>,
    /// A metric, `{weights: ...}` or `{pareto: ...}`.
    pub objective: Option<Node>,
    /// The deadline, the budget and the limits on the fleet.
    pub constraints: Constraints,
    /// The solver; `auto` by default.
    pub solver: Option<Choice>,
    /// The stop rules.
    pub stop: Stop,
    /// The seed.
    pub seed: Option<u64>,
    /// The format of the result that it has [adopted](Self::adopt), whose rules `check` then follows.
    pub result_format: Option<u32>,
    /// The file itself.
    pub place: Place,
}

impl RunFile {
    /// Reads a run file, or wraps a bare workload file in one.
    pub fn read(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        let path = path.as_ref();
        let file = if is_run_file(path, format) {
            Self::from_node(Node::read(path)?)?
        } else {
            Self { workload: Some(Self::path_node(path)), ..Self::default() }
        };
        Ok(Self { format, place: Place::file(path), ..file })
    }

    /// Reads a run file's text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_node(Node::parse(text, &Place::default())?)
    }

    /// A path from outside any file, as the value of `workload` or `hardware`.
    pub fn path_node(path: &Path) -> Node {
        Value::Text(path.to_string_lossy().into_owned()).into()
    }

    pub(crate) fn from_node(mut node: Node) -> Result<Self> {
        if node.get("tasks").is_some() && KEYS.iter().all(|key| node.get(key).is_none()) {
            return Ok(Self { workload: Some(node), ..Self::default() });
        }
        if node.entries().is_empty() {
            return Err(node.place.error("expected a run file: a map with keys such as `hardware` and `workload`"));
        }
        node.check_keys(&KEYS)?;
        let shared = Self::shared_keys(&node)?;
        let mut take = |key| node.take(key).filter(|value| value.value != Value::Null);
        Ok(Self {
            hardware: take("hardware"),
            machines: take("machines").as_ref().map(Node::decode).transpose()?,
            workload: take("workload"),
            solver: take("solver").as_ref().map(Choice::from_node).transpose()?,
            ..shared
        })
    }

    /// Reads the keys that a study file has in the same form.
    pub(crate) fn shared_keys(node: &Node) -> Result<Self> {
        let get = |key| node.get(key).filter(|value| value.value != Value::Null);
        if let (Some(_), Some(machines)) = (get("hardware"), get("machines")) {
            return Err(machines.place.error("give `hardware` or `machines`, not both"));
        }
        Ok(Self {
            problem: get("problem").map(Choice::from_node).transpose()?,
            sharing: get("sharing").map(Node::decode).transpose()?,
            dispatch: get("dispatch").map(Node::decode).transpose()?,
            format: get("format").map(Node::decode).transpose()?,
            noise: get("noise").map(Node::decode).transpose()?,
            objective: get("objective").cloned(),
            constraints: get("constraints").map(Node::decode).transpose()?.unwrap_or_default(),
            stop: get("stop").map(Stop::from_node).transpose()?.unwrap_or_default(),
            seed: get("seed").map(Node::decode).transpose()?,
            ..Self::default()
        })
    }

    /// Takes on the problem, sharing, dispatch, noise, objective and constraints that a result JSON records. Where the
    /// file names the same problem, the parameters that it states stay.
    pub fn adopt(&mut self, result: &Node) -> Result<()> {
        let cause = format!("this result needs a newer metasched: this one reads format {FORMAT}");
        self.result_format = result.get("format").and_then(|format| format.decode().ok());
        let is_newer = self.result_format.is_some_and(|format| format > FORMAT);
        ensure(!is_newer, cause).map_err(|error| error.at(result.place_of("format")))?;
        let stated = result.get("sharing").map(Node::decode).transpose()?;
        self.sharing = stated.or((self.result_format == Some(1)).then_some(Sharing::None)).or(self.sharing);
        self.noise = result.get("noise").map(Node::decode).transpose()?.or(self.noise);
        let stated = result.get("dispatch").map(Node::decode).transpose()?;
        self.dispatch = stated.or(self.result_format.map(|_| Dispatch::Plan)).or(self.dispatch);
        let Some(goal) = result.get("goal") else { return Ok(()) };
        if let Some(problem) = result.get("problem").map(Choice::from_node).transpose()? {
            let mut parameters = result.get("problem_parameters").cloned().unwrap_or_default();
            let own = self.problem.take().filter(|own| own.name == problem.name);
            for (key, value) in own.iter().flat_map(|own| own.parameters.entries()) {
                parameters.set(key.text().unwrap_or_default(), value.clone());
            }
            self.problem = Some(Choice { parameters, ..problem });
        }
        self.objective = goal.get("objective").filter(|objective| objective.value != Value::Null).cloned();
        self.constraints = goal.get("constraints").cloned().unwrap_or_default().decode()?;
        Ok(())
    }

    /// Takes all that `other` states, but for its workload. A problem or solver keeps its parameters if `other` names
    /// the same one and gives none.
    pub fn overlay(&mut self, other: Self) {
        if other.hardware.is_some() || other.machines.is_some() {
            (self.hardware, self.machines) = (other.hardware, other.machines);
        }
        self.sharing = other.sharing.or(self.sharing);
        self.noise = other.noise.or(self.noise);
        self.dispatch = other.dispatch.or(self.dispatch);
        choose(&mut self.problem, other.problem);
        choose(&mut self.solver, other.solver);
        self.objective = other.objective.or(self.objective.take());
        self.constraints = other.constraints.or(std::mem::take(&mut self.constraints));
        self.stop = if other.stop == Stop::default() { self.stop } else { other.stop };
        self.seed = other.seed.or(self.seed);
    }
}

fn choose(own: &mut Option<Choice>, other: Option<Choice>) {
    let Some(other) = other else { return };
    if own.as_ref().is_none_or(|own| own.name != other.name || !other.parameters.entries().is_empty()) {
        *own = Some(other);
    }
}
