//! The headings that each task key goes by.

use crate::document::Node;
use crate::model::units::{CORES, Instructions, Measure, Megabytes, Seconds};

/// Spellings with `|` between them.
pub(super) fn each(headings: &str) -> Vec<&str> {
    headings.split('|').filter(|heading| !heading.is_empty()).collect()
}

pub(super) const NAME: &str = "name|task|task name|task id|id|job|job name|job id|job number|cloudlet|cloudlet id\
                               |task number|activity|label";

/// Each task key, and then the other headings that it goes by.
pub(super) const KEYS: [&str; 15] = [
    "length|task length|job length|cloudlet length|mi|instructions|million instructions",
    "runtime|duration|execution time|exec time|processing time|running time|elapsed|elapsed time|wall time|real time\
     |burst time|service time|task duration|seconds",
    "times",
    "cores|cpus|cpu|ncpus|num cpus|alloc cpus|vcpus|cpu cores|num cores|core count|processors|procs|nprocs|pes|threads",
    "ram|memory|mem",
    "release|release time|release date|submit|submit time|submitted|submitted at|submission time|arrival|arrival time\
     |ready time|earliest start|timestamp",
    "deadline|due|due date|due time",
    "vms|allowed vms",
    "after|depends on|depends|dependencies|deps|parents|parent|predecessors",
    "before|successors|successor|children|child|downstream|downstream task ids|downstream tasks|dependents",
    "count",
    "noise",
    "group|task group|job group",
    "command|cmd|command line",
    "gpu|gpus|num gpu|num gpus|ngpus|gpu count",
];

/// Headings for a key that has no column under its usual ones.
pub(super) const SECOND_CHOICES: [&str; 3] = [
    "cores|cpu request|cpus requested|cores requested|requested cpus|requested cores|req cpus|num procs|num processors",
    "ram|memory request|memory requested|memory required|requested memory|req mem|mem req",
    "after|prerequisites|prerequisite|upstream|upstream task ids|upstream tasks|predecessor|dependency|blocked by",
];

/// Headings for a table that has no runtime, and records when each task ran.
pub(super) const SPAN: [&str; 3] = [
    "start|start time|start date|started|started at|begin|begin time|scheduled time",
    "end|end time|end date|ended|ended at|finish|finish time|finished|finished at|complete|completed at\
     |completion time|stop|stop time|deletion time",
    "release|creation time|created at",
];

/// The quantity of a key's column, whose unit may end its heading.
pub(super) fn measure_of(key: &str) -> Option<Measure> {
    match key {
        "length" => Some(Instructions::MEASURE),
        "runtime" | "release" | "deadline" | "start" | "end" => Some(Seconds::MEASURE),
        "ram" => Some(Megabytes::MEASURE),
        "cores" => Some(CORES),
        _ => None,
    }
}

/// The position, from 1, that a value of `columns` gives in place of a heading.
pub(super) fn position(choice: &Node) -> Option<usize> {
    let crate::document::Value::Plain(text) = &choice.get("column").unwrap_or(choice).value else { return None };
    text.parse().ok()
}

/// Every heading that a task table is known by, with those that `mapping` names.
pub(in crate::formats) fn known_headings<'a>(mapping: &'a Node, task_keys: &[&'a str]) -> Vec<&'a str> {
    let choices = || mapping.entries().iter().map(|(_, choice)| choice);
    let named = choices().filter(|choice| position(choice).is_none());
    let named = Vec::from_iter(named.filter_map(|choice| choice.get("column").unwrap_or(choice).text()));
    // By positions alone the file may have no header, and a task that is named `job` must not pass for one.
    if named.is_empty() && choices().any(|choice| position(choice).is_some()) {
        return named;
    }
    let own = [NAME].into_iter().chain(KEYS).chain(SPAN).flat_map(each);
    own.chain(task_keys.iter().copied()).chain(named).collect()
}
