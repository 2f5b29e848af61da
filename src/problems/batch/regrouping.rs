//! Iterated local search (Lourenço, Martin and Stützle, 2003) over the VMs to rent.
//!
//! A lease is saved only when all of its tasks have gone, which single moves
//! seldom bring about, so this moves whole VMs and then repairs the damage.

use std::cmp::Reverse;

use super::Batch;
use super::general::GeneralCursor;
use crate::encodings::Reassign;
use crate::engine::independent::rank;
use crate::search::{Context, Cursor, Guide, Score};

/// The cores that are tried for a task that must leave.
const DESTINATIONS: usize = 24;
/// A repair ends after this many moves in a row, and as many again for each task, have not helped.
const PATIENCE: (usize, usize) = (100, 2);
const MOST_PATIENCE: usize = 5000;
/// It tries this many times as many moves at most.
const LONGEST_REPAIR: usize = 5;

pub(super) fn search(context: &mut Context<'_, Batch>) {
    let mut cursor = GeneralCursor::new(context.problem(), context.best().genome.clone(), Guide::Problem);
    let mut trial = Trial { cursor: &mut cursor, undo: Vec::new() };
    let mut is_first = true;
    while context.is_running() {
        trial.cursor.adapt(0.7, context.best().score);
        let before = trial.cursor.score();
        if !std::mem::take(&mut is_first) {
            _ = trial.perturb(context);
        }
        _ = trial.repair(context);
        context.offer(trial.cursor.genome(), trial.cursor.score());
        if before.improves_on(&trial.cursor.score()) && context.is_running() {
            trial.undo.iter().rev().for_each(|&step| trial.cursor.commit(step));
        }
        trial.undo.clear();
    }
}

/// Moves that can be taken back. Its methods return none once the budget is spent.
struct Trial<'t, 'a> {
    cursor: &'t mut GeneralCursor<'a>,
    undo: Vec<Reassign>,
}

impl Trial<'_, '_> {
    fn commit(&mut self, step: Reassign) {
        let back = |undo: Reassign, (task, _)| undo.and(task, self.cursor.genome()[task]);
        self.undo.push(step.shifts().fold(Reassign::default(), back));
        self.cursor.commit(step);
    }

    /// Gives up a VM or its last billing interval, or hands its tasks to another VM.
    fn perturb(&mut self, context: &mut Context<'_, Batch>) -> Option<()> {
        let (cores, rng) = (&context.problem().model.cores, &mut context.rng);
        let genome = self.cursor.genome();
        let finishes = cores.finishes(genome);
        let used = Vec::from_iter((0..cores.count()).filter(|&core| finishes[core] > cores.boots[core]));
        let vm = cores.vm(*used.get(rng.below(used.len())).unwrap_or(&genome[0].into()));
        let (own, other) = (cores.of_vm(vm), cores.of_vm(rng.below(cores.instance.vms().len())));
        let mut tasks = Vec::from_iter((0..genome.len()).filter(|&task| own.contains(&genome[task].into())));
        tasks.sort_by_key(|&task| Reverse(rank(cores.time(task, own.start))));
        let (billing, kind) = (cores.instance.hardware().billing, rng.below(3));
        if let Some(interval) = billing.filter(|_| kind == 0) {
            let last = finishes[own.clone()].iter().copied().fold(0.0, f64::max);
            let (end, mut finishes) = (cores.instance.hardware().billed(last) - interval, cores.boots.clone());
            tasks.retain(|&task| {
                let (core, time) = (usize::from(genome[task]), cores.time(task, own.start));
                let fits = finishes[core] + time <= end;
                finishes[core] += if fits { time } else { 0.0 };
                !fits
            });
        }
        for (index, task) in tasks.into_iter().enumerate() {
            // One task is enough to rent the other VM, and then it competes for the rest.
            let opens_other = kind == 1 && index < other.len();
            let mut destinations = Vec::from_iter(other.clone().take(DESTINATIONS));
            if !opens_other {
                let draws = (0..DESTINATIONS.min(used.len()))
                    .map(|turn| if used.len() <= DESTINATIONS { turn } else { context.rng.below(used.len()) });
                destinations.extend(draws.map(|place| used[place]));
            }
            destinations.retain(|core| !own.contains(core) && cores.encoding.allows(task, *core as u16));
            self.relocate(task, &destinations, context)?;
        }
        Some(())
    }

    fn relocate(&mut self, task: usize, destinations: &[usize], context: &mut Context<'_, Batch>) -> Option<()> {
        let mut best = (Score::WORST, None);
        for step in destinations.iter().map(|&core| Reassign::one(task, core as u16)) {
            let cost = context.proceed().then(|| self.cursor.peek(step, best.0))?;
            if cost < best.0 {
                best = (cost, Some(step));
            }
        }
        best.1.into_iter().for_each(|step| self.commit(step));
        Some(())
    }

    fn repair(&mut self, context: &mut Context<'_, Batch>) -> Option<()> {
        let batch = context.problem();
        let patience = (PATIENCE.0 + PATIENCE.1 * batch.model.cores.tasks()).min(MOST_PATIENCE);
        let mut failures = 0;
        for _ in 0..LONGEST_REPAIR * patience {
            let step = context.proceed().then(|| self.cursor.propose(batch, &mut context.rng))?;
            let now = self.cursor.cost();
            failures += 1;
            if self.cursor.peek(step, now).improves_on(&now) {
                self.commit(step);
                failures = 0;
            } else if failures > patience {
                break;
            }
        }
        Some(())
    }
}
