//! What population methods share: seeding, replacement, migration and restarts.

use super::{Evaluator, Flow, Member, Patience, unless_stopped};
use crate::search::{Context, Encoding, Genome, Init, Problem, Score, Scored};

/// A population holds at most about this many genes.
const GENES: usize = 1 << 22;
/// The fewest evaluations between reviews, so that moving the evaluator costs little.
const REVIEW: u64 = 256;
/// The most moves that take a restart away from the best solution.
const RESTART_MOVES: usize = 12;
/// The evaluations per decision in one stretch of the problem's guide.
const STRETCH: f64 = 100.0;

/// As many of `wanted` genomes as are worth their memory and their copying.
pub fn affordable(wanted: usize, decisions: usize) -> usize {
    wanted.min((GENES / decisions.max(1)).max(4))
}

pub struct Population<'a, P: Problem> {
    pub members: Vec<Member<Genome<P>>>,
    pub evaluator: Evaluator<'a, P>,
    patience: Patience,
    reviewed_at: u64,
    cost_at_review: Score,
}

impl<'a, P: Problem> Population<'a, P> {
    /// The best solution and the other starts, filled up with their mutants or, where the search
    /// starts at random, with random solutions. Sorted by cost.
    ///
    /// It restarts after `patience` evaluations per decision without a lower cost.
    pub fn seed(size: usize, patience: f64, context: &mut Context<'a, P>) -> Flow<Self> {
        unless_stopped(context.take_start())?;
        let (Scored { genome: best, score }, size) =
            (context.best().clone(), affordable(size, context.encoding().decisions()));
        let mut evaluator = Evaluator::at(&best, Some(score), context);
        let starts = context.starts().iter().map(|start| &start.genome).filter(|&start| *start != best);
        let seeds: Vec<_> = [&best].into_iter().chain(starts).collect();
        let is_random = context.init() == Init::Random || context.starts().is_empty();
        let mut members = Vec::with_capacity(size);
        // Every start is tried, as the one of least cost need not have the best score.
        for index in 0..size.max(seeds.len()) {
            let mut member = Member::new(seeds[index % seeds.len()].clone());
            if index >= seeds.len() && is_random {
                member.genome = context.encoding().random(&mut context.rng);
            } else if index >= seeds.len() {
                evaluator.mutate_times(&mut member.genome, index / seeds.len(), &mut context.rng);
            }
            evaluator.assess(&mut member, context)?;
            members.push(member);
        }
        let (patience, reviewed_at) = (Patience::new(patience, context), context.evaluations());
        let mut population = Self { members, evaluator, patience, reviewed_at, cost_at_review: Score::WORST };
        population.sort();
        population.members.truncate(size);
        Ok(population)
    }

    pub fn sort(&mut self) {
        self.members.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    }

    /// The position of the member of least cost.
    pub fn leader(&self) -> usize {
        let by_cost = |one: &usize, other: &usize| self.members[*one].cost.total_cmp(&self.members[*other].cost);
        (0..self.members.len()).min_by(by_cost).unwrap_or(0)
    }

    /// Of a sorted population, keeps the best among its first `elite` members and the `children`,
    /// who must be enough to fill it. Those who lose are left in `children`, as memory to reuse.
    pub fn survive(&mut self, elite: usize, children: &mut [Member<Genome<P>>]) {
        let (members, mut living) = (&mut self.members[..], elite);
        for child in children {
            let last = living.min(members.len() - 1);
            let is_full = last < living;
            if is_full && child.cost > members[last].cost {
                continue;
            }
            // A child goes before its equals, so that the population can drift across a plateau.
            let place = members[..last].partition_point(|member| member.cost < child.cost);
            let mut equals = members[place..].iter().take_while(|member| member.cost == child.cost);
            if !(is_full && equals.any(|member| member.genome == child.genome)) {
                std::mem::swap(&mut members[last], child);
                members[place..=last].rotate_right(1);
                living += 1;
            }
        }
    }

    /// For a method with one solution: takes the `trial` unless it is worse, and then reviews.
    pub fn accept(&mut self, trial: &mut Member<Genome<P>>, context: &mut Context<'a, P>) -> Flow {
        self.survive(1, std::slice::from_mut(trial));
        self.review(context).map(drop)
    }

    /// To be called after each generation. Now and then it takes in a better solution from another
    /// island, moves the evaluator to the leader, and restarts a population that has stalled. Says
    /// whether the members were replaced or reordered; if so they are sorted.
    #[inline]
    pub fn review(&mut self, context: &mut Context<'a, P>) -> Flow<bool> {
        let is_due = context.evaluations() - self.reviewed_at >= REVIEW.max(8 * self.members.len() as u64);
        if is_due { self.review_now(context) } else { Ok(false) }
    }

    fn review_now(&mut self, context: &mut Context<'a, P>) -> Flow<bool> {
        self.patience.note(self.cost_at_review, self.members[self.leader()].cost, context.evaluations());
        let has_immigrant = context.exchange();
        let is_stalled = self.patience.is_spent(context.evaluations());
        if is_stalled {
            self.restart(context)?;
        } else if has_immigrant && let Some(last) = self.members.last_mut() {
            last.genome.clone_from(&context.best().genome);
            self.evaluator.assess(last, context)?;
        }
        let changed = self.follow_leader(context)? || is_stalled || has_immigrant;
        if changed {
            self.sort();
        }
        (self.reviewed_at, self.cost_at_review) = (context.evaluations(), self.members[self.leader()].cost);
        Ok(changed)
    }

    /// Gathers the population round a point some moves from the best solution, which the context keeps.
    fn restart(&mut self, context: &mut Context<'a, P>) -> Flow {
        let (mut centre, moves) = (context.best().genome.clone(), 2 + context.rng.below(RESTART_MOVES - 1));
        self.evaluator.mutate_times(&mut centre, moves, &mut context.rng);
        for member in &mut self.members {
            member.genome.clone_from(&centre);
            self.evaluator.mutate(&mut member.genome, &mut context.rng);
            self.evaluator.assess(member, context)?;
        }
        self.patience.renew(context.evaluations());
        Ok(())
    }

    /// Moves the evaluator to the leader and lets its guide adapt. Says whether that changed the costs.
    fn follow_leader(&mut self, context: &mut Context<'a, P>) -> Flow<bool> {
        let leader = &self.members[self.leader()];
        self.evaluator.go_to(&leader.genome, Some(leader.score), context)?;
        self.evaluator.adapt(progress(context), context.best().score);
        let (old, new) = (leader.cost, self.evaluator.cost());
        let changed = old.improves_on(&new) || new.improves_on(&old);
        if changed {
            self.members.iter_mut().try_for_each(|member| self.evaluator.assess(member, context))?;
        }
        Ok(changed)
    }
}

/// How far the current stretch has got. A budget too short for a whole one is a stretch itself.
fn progress<P: Problem>(context: &Context<'_, P>) -> f64 {
    let stretches = context.evaluations() as f64 / Patience::new(STRETCH, context).limit as f64;
    if stretches < 1.0 { stretches.max(context.progress().unwrap_or(0.0)) } else { stretches.fract() }
}
