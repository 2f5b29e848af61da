//! When to launch each VM of a plan, where the goal pays for leases.
//!
//! One backward pass launches each VM as late as it can be without releasing another later. That is quick, and often
//! the best. But a cheap lease may have to end later so that a dear one can begin later, which takes a [`Program`].
//!
//! On shared links both take each transfer to last as long as it did, and what they propose is played to see.

mod differences;
mod program;
mod sequence;

use program::{Incumbent, Program};
use sequence::Sequence;

use super::billing::{Tally, Usage};
use super::player::Player;
use super::tables::{Direction, Tables};
use crate::model::{Metric, Metrics, Slot, earlier, later};
use crate::schedule::{Criteria, Plan};
use crate::search::Score;

/// The shortest leases are worked out where that looks at no more arcs than this.
const SURVEYED_ARCS: usize = 1 << 20;

pub struct Launcher<'a> {
    program: Program<'a>,
    best: Best<'a>,
    /// The metrics of the tasks as they were played, before any launch was moved.
    prompt: Metrics,
    shortest: Tally,
    minds_flowtime: bool,
}

/// The best launches so far, and the buffers in which others are tried.
struct Best<'a> {
    criteria: &'a Criteria,
    tally: Tally,
    metrics: Metrics,
    score: Score,
    trial: Tally,
    player: Player<'a>,
    sequence: Sequence,
    latest_starts: Vec<f64>,
    /// On contended links, the slots that the best launches give.
    slots: Vec<Slot>,
    /// For each VM, the megabytes that wait for it to be up, and the least of those transfers.
    backlogs: Vec<[f64; 2]>,
}

impl<'a> Launcher<'a> {
    pub fn new(tables: &'a Tables, criteria: &'a Criteria) -> Self {
        let tally = Tally::new(tables.vms.len());
        let best = Best {
            criteria,
            tally: tally.clone(),
            metrics: Metrics::default(),
            score: Score::WORST,
            trial: tally.clone(),
            player: Player::new(tables),
            sequence: Sequence::default(),
            latest_starts: vec![0.0; tables.tasks.len()],
            slots: Vec::new(),
            backlogs: Vec::new(),
        };
        let (program, minds_flowtime) = (Program::new(tables, criteria), criteria.uses(Metric::FLOWTIME));
        Self { program, best, prompt: Metrics::default(), shortest: tally, minds_flowtime }
    }

    /// The metrics that the goal uses, with the launches last chosen.
    pub fn metrics(&self) -> Metrics {
        self.best.metrics
    }

    /// Each VM's use, with those launches.
    pub fn usage(&self) -> &[Usage] {
        &self.best.tally.usage
    }

    /// Those launches.
    pub fn launches(&self) -> Vec<f64> {
        let vms = self.usage().iter().zip(&self.best.player.tables.boots);
        vms.map(|(usage, boot)| if usage.is_used() { later(usage.first - boot, 0.0) } else { 0.0 }).collect()
    }

    /// The slots that they give, where those are known without another play.
    pub fn slots(&self) -> Option<&[Slot]> {
        self.best.player.tables.contended.then_some(&self.best.slots)
    }

    /// Chooses launches by the backward pass.
    pub fn postpone(&mut self, plan: &Plan, played: &Player<'_>) {
        let best = &mut self.best;
        best.score = Score::WORST;
        if played.tables.contended {
            best.slots.clone_from(&played.slots);
        }
        if played.tables.instance.is_fixed() {
            best.trial.count(played.tables, &played.slots);
            best.trial.hold_throughout(played.tables);
            best.judge();
            return;
        }
        best.sequence.trace(played.tables, plan, &played.slots);
        best.trial.count_played(played);
        let must_replay = self.minds_flowtime || played.tables.contended;
        if must_replay {
            best.trial.launch_in_time(played);
            best.judge();
            self.prompt = best.metrics;
            best.trial.clone_from(&best.tally);
        }
        best.launch_late(plan, played);
        if must_replay {
            best.player.up.iter_mut().zip(&best.trial.usage).for_each(|(up, usage)| *up = usage.first);
            if !played.tables.contended || best.allow_for_backlogs(played) {
                best.replay(plan);
            }
        } else {
            best.judge();
            self.prompt = best.metrics;
        }
    }

    /// Improves on [`postpone`](Self::postpone) until `goes_on` says no to the arcs looked at so far. It does nothing
    /// once a bound on the metrics and the usage `is_hopeless`.
    pub fn optimise(
        &mut self,
        plan: &Plan,
        played: &Player<'_>,
        is_hopeless: impl Fn(&Metrics, &[Usage]) -> bool,
        goes_on: &dyn Fn(usize) -> bool,
    ) {
        let Self { program, best, prompt, shortest, .. } = self;
        let (tables, criteria, score) = (played.tables, best.criteria, best.score);
        if tables.instance.is_fixed() {
            return;
        }
        let is_futile = |shortest: &Tally| {
            let Metrics { cost, energy, .. } = shortest.metrics(tables.instance.hardware());
            let bound = Metrics { cost, energy, ..*prompt };
            !tables.contended && is_hopeless(&bound, &shortest.usage) || !gains(criteria.score(&bound, &[]), score)
        };
        shortest.clone_from(&best.tally);
        for (usage, vm) in shortest.usage.iter_mut().zip(&tables.vms).filter(|(usage, _)| usage.is_used()) {
            usage.first = usage.last - usage.busy / f64::from(vm.cores);
        }
        if criteria.violation(&Metrics { cost: 0.0, ..*prompt }) > 0.0 || is_futile(shortest) {
            return;
        }
        program.state(plan, played, &best.sequence, best.metrics, &best.tally.usage);
        if program.size() <= SURVEYED_ARCS {
            program.shortest_leases(&mut shortest.usage);
        }
        if !is_futile(shortest) {
            program.solve(&shortest.usage, &mut (best, plan), goes_on);
        }
    }
}

/// Whether a bound is lower than a score by more than rounding, in any objective.
fn gains(bound: Score, score: Score) -> bool {
    let rotated = |mut score: Score, turns| {
        score.objectives.rotate_left(turns);
        score
    };
    (0..Score::MAX_OBJECTIVES).any(|turns| rotated(bound, turns).improves_on(&rotated(score, turns)))
}

impl Best<'_> {
    /// Moves each task as late as it can go without ending a lease later or adding tardiness.
    fn launch_late(&mut self, plan: &Plan, played: &Player<'_>) {
        let (tables, usage, latest) = (played.as_played(), &mut self.trial.usage, &mut self.latest_starts);
        usage.iter_mut().for_each(|usage| usage.first = f64::INFINITY);
        for task in plan.order.iter().rev().map(|&task| task as usize) {
            let Slot { vm, start, finish } = played.slots[task];
            let start_of = |other: u32| latest.get(other as usize).copied().unwrap_or(f64::INFINITY);
            let (release, due) = (usage[vm].last, later(tables.tasks[task].deadline, finish));
            let mut end = earlier(earlier(release, due), start_of(self.sequence.heir[task]));
            for edge in tables.children(task) {
                let (to, needed) = (played.slots[edge.task()].vm, latest[edge.task()]);
                let is_transfer = edge.is_transfer(vm, to);
                let sent = if is_transfer { earlier(needed, release) } else { needed } - tables.transfer(edge, vm, to);
                usage[to].first = earlier(usage[to].first, if is_transfer { sent } else { needed });
                end = earlier(end, sent);
            }
            for &(child, lag) in tables.lags(task, Direction::Backward) {
                end = earlier(end, latest[child] - lag);
            }
            // Rounding must not move a task before its earliest start.
            latest[task] = later(earlier(start + (end - finish), start_of(self.sequence.next[task])), start);
            usage[vm].first = earlier(usage[vm].first, latest[task]);
        }
        usage.iter_mut().zip(&played.up).for_each(|(usage, &up)| usage.first = later(usage.first, up));
    }

    /// Transfers that wait for a VM all begin when it is up, and slow each other, so it must be up that much sooner.
    /// Says whether any VM is still up later than in the best launches.
    fn allow_for_backlogs(&mut self, Player { tables, slots, .. }: &Player<'_>) -> bool {
        self.backlogs.clear();
        self.backlogs.resize(tables.vms.len(), [0.0, f64::INFINITY]);
        for (task, &Slot { vm, .. }) in slots.iter().enumerate() {
            for (edge, parent) in tables.edges(task, Direction::Forward).zip(tables.parents(task)) {
                let (parent, load, [all, least]) = (&slots[parent.task()], tables.load(edge), &mut self.backlogs[vm]);
                if parent.vm != vm && load > 0.0 && parent.finish < self.player.up[vm] {
                    (*all, *least) = (*all + load, earlier(*least, load));
                }
            }
        }
        let mut is_later = false;
        for (vm, usage) in self.tally.usage.iter().enumerate().filter(|(_, usage)| usage.is_used()) {
            let ([all, least], up) = (self.backlogs[vm], &mut self.player.up[vm]);
            *up = later(*up - later(all - least, 0.0) / tables.instance.vms()[vm].bandwidth, usage.first);
            is_later |= *up > usage.first * (1.0 + 1e-9);
        }
        is_later
    }

    /// Tries the player's launches.
    fn replay(&mut self, plan: &Plan) {
        self.player.play(plan);
        self.trial.count_played(&self.player);
        self.trial.launch_in_time(&self.player);
        if self.judge() && self.player.tables.contended {
            self.slots.clone_from(&self.player.slots);
        }
    }

    /// Keeps the trial if it is the best, and says whether it is.
    fn judge(&mut self) -> bool {
        let metrics = self.trial.metrics(self.player.tables.instance.hardware());
        let score = self.criteria.score(&metrics, &[]);
        let is_best = score < self.score;
        if is_best {
            (self.metrics, self.score) = (metrics, score);
            std::mem::swap(&mut self.tally, &mut self.trial);
        }
        is_best
    }
}

impl Incumbent for (&mut Best<'_>, &Plan) {
    fn score(&self) -> Score {
        self.0.score
    }

    fn offer(&mut self, up: impl Iterator<Item = (usize, f64)>) {
        let player = &mut self.0.player;
        up.for_each(|(vm, time)| player.up[vm] = later(time, player.tables.boots[vm]));
        self.0.replay(self.1);
    }
}

impl Tally {
    /// Counts tasks in these slots, and nothing else.
    pub fn count(&mut self, tables: &Tables, slots: &[Slot]) {
        self.usage.fill(Usage::IDLE);
        (self.flowtime, self.tardiness) = (0.0, 0.0);
        slots
            .iter()
            .zip(&tables.tasks)
            .for_each(|(slot, task)| self.add(slot, task.cores, task.release, task.deadline));
    }

    /// Has every VM in use launched at 0 and released at the end, as in a fixed fleet.
    pub fn hold_throughout(&mut self, tables: &Tables) {
        let end = self.usage.iter().map(|usage| usage.last).fold(0.0, later);
        let used = self.usage.iter_mut().zip(&tables.boots).filter(|(usage, _)| usage.is_used());
        used.for_each(|(usage, &boot)| (usage.first, usage.last) = (boot, end));
    }

    /// Counts what was played, with each VM kept until its last transfer has ended.
    pub fn count_played(&mut self, played: &Player<'_>) {
        let (tables, Player { slots, up, .. }) = (played.as_played(), played);
        self.count(tables, slots);
        tables.transfers(slots, |parent, child, seconds| {
            let release = &mut self.usage[parent.vm].last;
            *release = later(*release, later(parent.finish, up[child.vm]) + seconds);
        });
    }

    /// Has each VM up as late as it can be without moving a task or a release, or on contended links a transfer.
    fn launch_in_time(&mut self, Player { tables, slots, up, .. }: &Player<'_>) {
        tables.transfers(slots, |parent, child, seconds| {
            let needed = match tables.contended {
                true => later(parent.finish, up[child.vm]),
                false => later(child.start.min(self.usage[parent.vm].last) - seconds, tables.boots[child.vm]),
            };
            self.usage[child.vm].first = self.usage[child.vm].first.min(needed);
        });
    }
}
