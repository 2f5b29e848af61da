//! The short summaries that people read.

use crate::run::{Run, RunResult};
use crate::scenario::Solved;
use crate::schedule::{Goal, Objective, Solution};
use crate::search::StoppedBy;
use crate::text::{count, figure};

/// `solve` shows this many violations or points of a front; its JSON has them all.
const SHOWN: usize = 10;
const LINE_WIDTH: usize = 100;

/// Lines of a label and its text.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, label: &str, text: impl std::fmt::Display) {
        self.0 += &format!("{label:<11} {text}\n");
    }

    fn some(&mut self, label: &str, texts: impl ExactSizeIterator<Item = String>) {
        let more = texts.len().saturating_sub(SHOWN);
        texts.take(SHOWN).for_each(|text| self.add(label, text));
        if more > 0 {
            self.add("", format_args!("and {more} more; see --json"));
        }
    }

    fn problem(&mut self, run: &Run<'_>) {
        let size = run.input().instance().ok().map(|instance| {
            let (tasks, edges, vms) = (instance.tasks().len(), instance.workload().edges.len(), instance.vms().len());
            let edges = if edges > 0 { format!(" and {}", count(edges, "edge")) } else { String::new() };
            format!(": {}{edges} on {}", count(tasks, "task"), count(vms, "VM"))
        });
        self.add("problem", format_args!("{}{}", run.info().name, size.unwrap_or_default()));
        run.notes().iter().for_each(|note| self.add("note", note));
    }

    fn objective(&mut self, goal: &Goal, solution: &Solution) {
        let value = solution.objective.map_or("cannot be scored".to_owned(), figure);
        match &goal.objective {
            Some(Objective::Metric(name)) => self.add(name, value),
            Some(mix @ Objective::Weights(_)) => self.add("objective", format_args!("{value} ({mix})")),
            Some(Objective::Pareto(_)) => {}
            None => self.add("objective", value),
        }
        for (label, limit) in [("deadline", goal.deadline), ("budget", goal.budget)] {
            limit.into_iter().for_each(|limit| self.add(label, figure(limit)));
        }
    }

    fn metrics(&mut self, solution: &Solution) {
        let mut lines: Vec<String> = Vec::new();
        for text in solution.metrics.iter().filter_map(|(name, value)| Some(format!("{name} {}", figure((*value)?)))) {
            match lines.last_mut().filter(|line| line.len() + text.len() < LINE_WIDTH) {
                Some(line) => *line += &format!(", {text}"),
                None => lines.push(text),
            }
        }
        lines.iter().enumerate().for_each(|(index, line)| self.add(if index == 0 { "metrics" } else { "" }, line));
        solution.notes.iter().for_each(|note| self.add("note", note));
    }

    fn front(&mut self, metrics: &[String], front: &[Solution]) {
        self.add("front", count(front.len(), "schedule"));
        let shown = front.len().min(SHOWN);
        for point in (0..shown).map(|step| &front[step * (front.len() - 1) / (shown - 1).max(1)]) {
            let value = |name: &String| format!("{name} {}", point.metric(name).map_or_else(String::new, figure));
            self.add("", metrics.iter().map(value).collect::<Vec<_>>().join(", "));
        }
    }
}

pub fn solved(result: &RunResult, run: &Run<'_>) -> String {
    let (solved, mut lines) = (&result.solved, Lines::default());
    lines.problem(run);
    let ending = match solved.stopped_by {
        StoppedBy::Time => "stopped by the clock",
        StoppedBy::Evaluations => "stopped by the evaluation budget",
        StoppedBy::Target => "reached the target",
        StoppedBy::Stall => "stalled",
        StoppedBy::Bound => "proven optimal",
        StoppedBy::Unreachable => "stopped, as the bound rules out the target",
        StoppedBy::Interrupt => "interrupted",
        StoppedBy::Done => "done",
    };
    let work = format!("{} in {:.3} s", count(solved.evaluations as usize, "evaluation"), solved.seconds);
    lines.add("solver", format_args!("{}, seed {}: {work}, {ending}", result.solver, result.seed));
    lines.objective(&result.goal, &solved.solution);
    if let Some(bound) = solved.bound {
        let gap = result.gap().map(|gap| format!(", a gap of {:.3}%", 100.0 * gap));
        lines.add("bound", format_args!("{}{}", figure(bound), gap.unwrap_or_default()));
    }
    if let Some(Objective::Pareto(metrics)) = &result.goal.objective {
        lines.front(metrics, &solved.front);
        solved.solution.notes.iter().for_each(|note| lines.add("note", note));
    } else {
        if let Some(baseline) = &solved.baseline {
            let gain = result.gain().map(|gain| format!("; a gain of {:.2}% over it", 100.0 * gain));
            let standing = if baseline.feasible { gain.unwrap_or_default() } else { ", infeasible".to_owned() };
            lines.add(
                "heuristic",
                format_args!("the best is {} at {}{standing}", baseline.solver, figure(baseline.objective)),
            );
        }
        lines.metrics(&solved.solution);
    }
    if !solved.solution.is_feasible() {
        lines.add("infeasible", "no feasible schedule was found; the nearest one has these violations");
        lines.some("violation", solved.solution.violations.iter().map(ToString::to_string));
        match &solved.impossible {
            Some(proof) => lines.add("proof", format_args!("no feasible schedule exists: {proof}")),
            None => {
                lines.add("proof", "the bound does not rule one out; another solver or a longer search may find it")
            }
        }
    }
    lines.0
}

pub fn checked(RunResult { goal, solved: Solved { solution, .. }, .. }: &RunResult, run: &Run<'_>) -> String {
    let mut lines = Lines::default();
    lines.problem(run);
    lines.add("feasible", if solution.is_feasible() { "yes" } else { "no" });
    lines.objective(goal, solution);
    lines.metrics(solution);
    solution.violations.iter().for_each(|violation| lines.add("violation", violation));
    lines.0
}
