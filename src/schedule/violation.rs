//! What is wrong with a schedule.

use std::fmt;
use std::ops::Deref;

use serde::{Serialize, Serializer};

/// Something that a schedule must keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Every task is listed once, and no other.
    Listing,
    /// A task is on a VM that may run it.
    Placement,
    /// A task runs for its duration.
    Duration,
    /// A task waits for its release.
    Release,
    /// A task waits for its VM to be up.
    Boot,
    /// A task waits for its inputs.
    Precedence,
    /// Tasks that overlap fit on their VM together.
    Capacity,
    /// A task runs where and when the executor would run it.
    Dispatch,
    /// A task's own deadline.
    TaskDeadline,
    /// The run's deadline.
    Deadline,
    /// The run's budget.
    Budget,
    /// The share of runs in which the limits must hold, when runtimes vary.
    Confidence,
    /// The most VMs of one type that may be up at once.
    TypeMax,
    /// The most rented VMs that may be up at once.
    MaxVms,
    /// The most types that may be rented.
    MaxTypes,
    /// A rule that only this problem has.
    Problem,
}

/// A broken [`Rule`]. It reads, compares and serialises as its sentence.
///
/// ```
/// use metasched::schedule::Rule;
///
/// let violation = Rule::Release.broken_by("align", "starts too soon");
/// assert_eq!(violation, "task `align` starts too soon");
/// assert_eq!((violation.rule, violation.task.as_deref()), (Rule::Release, Some("align")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// The task that breaks it, where one does.
    pub task: Option<String>,
    /// What is wrong, in words.
    pub message: String,
}

impl Rule {
    /// Whether it is a deadline or a budget: a schedule that breaks no other can be run.
    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Self::Deadline | Self::TaskDeadline | Self::Budget | Self::Confidence)
    }

    /// A violation by the schedule as a whole.
    pub fn broken(self, message: impl fmt::Display) -> Violation {
        Violation { rule: self, task: None, message: message.to_string() }
    }

    /// A violation by one task. The `fault` follows its name.
    pub fn broken_by(self, task: &str, fault: impl fmt::Display) -> Violation {
        Violation { rule: self, task: Some(task.to_owned()), message: format!("task `{task}` {fault}") }
    }
}

impl From<String> for Violation {
    fn from(message: String) -> Self {
        Self { rule: Rule::Problem, task: None, message }
    }
}

impl Deref for Violation {
    type Target = str;

    fn deref(&self) -> &str {
        &self.message
    }
}

impl PartialEq<&str> for Violation {
    fn eq(&self, other: &&str) -> bool {
        self.message == *other
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

impl Serialize for Violation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
