//! A plan as a Makefile.
//!
//! Make cannot wait for a target that may fail. So no task's recipe fails: it leaves a mark if its command succeeded.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::steps::Step;
use crate::text::shell_word;

const HEAD: &str = include_str!("head.mk");

/// A line of a recipe is one argument of a process, and so of limited length.
const PARENTS_PER_LINE: usize = 5000;

pub(super) fn makefile(steps: &[Step]) -> String {
    let mut lines = vec![HEAD.to_owned()];
    let releases = steps.iter().map(|step| step.task.release).filter(|&release| release > 0.0);
    for release in releases.map(f64::to_bits).collect::<BTreeSet<_>>().into_iter().map(f64::from_bits) {
        lines.push(format!(
            ".PHONY: release-{release}\nall: release-{release}\nrelease-{release}: ; @sleep {release}\n"
        ));
    }
    for (index, Step { task, command, vm, parents, holders, previous }) in steps.iter().enumerate() {
        let mut waits = Vec::new();
        for &(parent, lag) in parents.iter().filter(|&&(_, lag)| lag > 0.0) {
            waits.push(format!("lag-{parent}-{index}"));
            lines.push(format!(".PHONY: lag-{parent}-{index}\nlag-{parent}-{index}: task-{parent} ; @sleep {lag}"));
        }
        waits.extend(parents.iter().map(|(parent, _)| parent).chain(holders).map(|step| format!("task-{step}")));
        waits.extend(previous.map(|previous| format!("ready-{previous}")));
        waits.extend((task.release > 0.0).then(|| format!("release-{}", task.release)));
        lines.push(format!(".PHONY: ready-{index} task-{index}\nall: task-{index}"));
        lines.push(format!("ready-{index}: {}\ntask-{index}: ready-{index}", waits.join(" ")));
        for parents in parents.chunks(PARENTS_PER_LINE) {
            lines.push(format!("\t@$(call need,{index},{})", parents.iter().map(|(parent, _)| parent).join(" ")));
        }
        lines.push(format!("\t@$(run) {index} {} {} {}\n", word(&task.name), word(vm), word(command)));
    }
    lines.join("\n")
}

/// One word of a recipe, which has one line.
fn word(text: &str) -> String {
    shell_word(text).replace('$', "$$").replace('\n', r#"'"$$METASCHED_NEWLINE"'"#)
}
