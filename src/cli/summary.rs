//! The short summaries that people read.

use crate::report::answer;
use crate::report::simulation;
use crate::run::{Run, RunResult, Simulated};
use crate::scenario::Solved;
use crate::schedule::{Goal, Objective, Simulation, Solution};
use crate::search::StoppedBy;
use crate::text::{count, duration, figure, money, printable, significant};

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
            let (tasks, edges, types) =
                (instance.tasks().len(), instance.workload().edges.len(), instance.hardware().rent.len());
            let vms = match (instance.vms().len() - types, count(types, "type")) {
                (vms, _) if types == 0 => count(vms, "VM"),
                (0, types) => format!("{types} for rent"),
                (vms, types) => format!("{} and {types} for rent", count(vms, "VM")),
            };
            let edges = if edges > 0 { format!(" and {}", count(edges, "edge")) } else { String::new() };
            format!(": {}{edges} on {vms}", count(tasks, "task"))
        });
        self.add("problem", format_args!("{}{}", run.info().name, size.unwrap_or_default()));
        run.notes().iter().for_each(|note| self.add("note", note));
    }

    /// Lines under one label.
    fn all(&mut self, label: &str, texts: impl IntoIterator<Item = String>) {
        texts.into_iter().enumerate().for_each(|(index, text)| self.add(if index == 0 { label } else { "" }, text));
    }

    /// What to rent, what it costs and when it finishes.
    fn fleet(&mut self, goal: &Goal, solution: &Solution) {
        let rows = answer::by_cost(solution).into_iter().map(|rented| {
            let architecture = rented.architecture.as_deref().map(|name| format!(" ({})", printable(name)));
            let hours = format!("{} h billed", significant(rented.hours, 3));
            [answer::vms(rented) + &architecture.unwrap_or_default(), hours, money(rented.cost)]
        });
        let nothing = (solution.fleet.is_empty() && solution.objective.is_some()).then(|| answer::fleet(solution));
        self.all("rent", aligned(&Vec::from_iter(rows), [false, true, true]).chain(nothing));
        self.all("cost", answer::cost(goal, solution));
        self.all("finish", answer::finish(goal, solution));
    }

    /// Some points of a front, each with a bar for its cost.
    fn fleets(&mut self, points: &[(f64, f64, &Solution)]) {
        const BAR: f64 = 16.0;
        let row = |&(time, cost, solution): &(f64, f64, &Solution)| {
            let bar = "#".repeat((BAR * cost / points[0].1).min(BAR).round() as usize);
            [duration(time), money(cost), bar, answer::fleet(solution)]
        };
        let rows = [["finish", "cost", "", "rent"].map(str::to_owned)].into_iter().chain(spread(points).map(row));
        let more =
            if points.len() > SHOWN { format!(", of which these are {SHOWN}; see --json") } else { String::new() };
        self.add("front", format_args!("{}{more}", count(points.len(), "schedule")));
        self.all("", aligned(&Vec::from_iter(rows), [true, true, false, false]));
    }

    fn infeasible(&mut self, solved: &Solved) {
        if solved.solution.is_feasible() {
            return;
        }
        self.add("infeasible", "no feasible schedule was found; the nearest one has these violations");
        self.some("violation", solved.solution.violations.iter().map(ToString::to_string));
        match &solved.impossible {
            Some(proof) => self.add("proof", format_args!("no feasible schedule exists: {proof}")),
            None => self.add("proof", "the bound does not rule one out; another solver or a longer search may find it"),
        }
    }

    /// With `rents`, the cost, the finish and their limits have been given already.
    fn objective(&mut self, goal: &Goal, solution: &Solution, rents: bool) {
        let value = solution.objective.map_or("cannot be scored".to_owned(), figure);
        match &goal.objective {
            Some(Objective::Metric(name)) if answer::leads_with(name, rents) && solution.objective.is_some() => {}
            Some(Objective::Metric(name)) => self.add(name, value),
            Some(mix @ Objective::Weights(_)) => self.add("objective", format_args!("{value} ({mix})")),
            Some(Objective::Pareto(_)) => {}
            None => self.add("objective", value),
        }
        for (label, limit) in [("deadline", goal.deadline), ("budget", goal.budget)] {
            self.all(label, limit.filter(|_| !rents).map(figure));
        }
    }

    fn simulation(&mut self, goal: &Goal, runs: &Simulation) {
        self.add("noise", simulation::noise(goal));
        simulation::findings(runs, goal).into_iter().for_each(|(label, text)| self.add(label, text));
    }

    fn metrics(&mut self, solution: &Solution) {
        let mut lines: Vec<String> = Vec::new();
        for text in solution.metrics.iter().filter_map(|(name, value)| Some(format!("{name} {}", figure((*value)?)))) {
            match lines.last_mut().filter(|line| line.len() + text.len() < LINE_WIDTH) {
                Some(line) => *line += &format!(", {text}"),
                None => lines.push(text),
            }
        }
        self.all("metrics", lines);
        solution.notes.iter().for_each(|note| self.add("note", note));
    }

    fn front(&mut self, metrics: &[String], front: &[Solution]) {
        self.add("front", count(front.len(), "schedule"));
        for point in spread(front) {
            let value = |name: &String| format!("{name} {}", point.metric(name).map_or_else(String::new, figure));
            self.add("", metrics.iter().map(value).collect::<Vec<_>>().join(", "));
        }
    }
}

/// As many items as are shown, evenly from the first to the last.
fn spread<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let shown = items.len().min(SHOWN);
    (0..shown).map(move |step| &items[step * (items.len() - 1) / (shown - 1).max(1)])
}

/// Rows as lines whose columns line up, on the left or the right.
fn aligned<const N: usize>(rows: &[[String; N]], on_right: [bool; N]) -> impl Iterator<Item = String> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().map(move |row| {
        let cell = |((text, width), right)| if right { format!("{text:>width$}") } else { format!("{text:<width$}") };
        row.iter().zip(widths).zip(on_right).map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    })
}

pub fn solved(result: &RunResult, run: &Run<'_>) -> String {
    let (solved, mut lines) = (&result.solved, Lines::default());
    let (goal, rents) = (&result.goal, answer::rents(run));
    let (name, fleets) = match &goal.objective {
        Some(Objective::Metric(name)) if rents => (name.as_str(), None),
        Some(Objective::Pareto(metrics)) if rents => ("", answer::cost_against_time(metrics, &solved.front)),
        _ => ("", None),
    };
    let shown = |value| answer::measured(name, value);
    if rents {
        lines.infeasible(solved);
        match &fleets {
            Some(points) => lines.fleets(points),
            None => lines.fleet(goal, &solved.solution),
        }
    }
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
    lines.objective(goal, &solved.solution, rents && fleets.is_none());
    solved.solution.simulation.iter().filter(|_| solved.front.is_empty()).for_each(|runs| lines.simulation(goal, runs));
    if let Some(bound) = solved.bound.filter(|_| !rents || solved.impossible.is_none()) {
        let gap = result.gap().map(|gap| format!(", a gap of {:.3}%", 100.0 * gap));
        lines.add("bound", format_args!("{}{}", shown(bound), gap.unwrap_or_default()));
    }
    if let Some(Objective::Pareto(metrics)) = &result.goal.objective {
        if fleets.is_none() {
            lines.front(metrics, &solved.front);
        }
        solved.solution.notes.iter().for_each(|note| lines.add("note", note));
    } else {
        if let Some(baseline) = &solved.baseline {
            let gain = result.gain().map(|gain| format!("; a gain of {:.2}% over it", 100.0 * gain));
            let standing = if baseline.feasible { gain.unwrap_or_default() } else { ", infeasible".to_owned() };
            lines.add(
                "heuristic",
                format_args!("the best is {} at {}{standing}", baseline.solver, shown(baseline.objective)),
            );
        } else if let Some((start, gain)) = solved.start.zip(result.gain_over_start()) {
            lines.add("start", format_args!("{}; a gain of {:.2}% over it", figure(start), 100.0 * gain));
        }
        super::gain::over_fcfs(result, run).into_iter().for_each(|gain| lines.add("fcfs", gain));
        lines.metrics(&solved.solution);
    }
    if !rents {
        lines.infeasible(solved);
    }
    lines.0
}

pub fn checked(RunResult { goal, solved: Solved { solution, .. }, .. }: &RunResult, run: &Run<'_>) -> String {
    let mut lines = Lines::default();
    lines.problem(run);
    lines.add("feasible", if solution.is_feasible() { "yes" } else { "no" });
    let rents = answer::rents(run);
    if rents {
        lines.fleet(goal, solution);
    }
    lines.objective(goal, solution, rents);
    lines.metrics(solution);
    solution.violations.iter().for_each(|violation| lines.add("violation", violation));
    lines.0
}

pub fn simulated(Simulated { simulation, seed, notes, .. }: &Simulated, run: &Run<'_>) -> String {
    let mut lines = Lines::default();
    lines.problem(run);
    lines.add("runs", format_args!("{}, seed {}", simulation.runs, seed.0));
    lines.simulation(&run.input().goal, simulation);
    notes.iter().for_each(|note| lines.add("note", note));
    lines.0
}
