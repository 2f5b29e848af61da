//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) with geometric cooling and reheats: a rise of d is
//! accepted with probability exp(-d / T), where T = T0 (T1 / T0)^progress.

mod acceptance;
mod adaptive;
mod scale;

use acceptance::Acceptance;
use adaptive::Adaptive;
use scale::{Scale, change};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::search::{Context, Cursor, Encoding, Operators, Problem, Score, Solver, Stages, Walk, in_cycles};

/// A cycle with this many moves for each decision starts at half of `hot`. A shorter one could not
/// undo the damage done at the full temperature.
const HALF_HOT_SWEEPS: f64 = 200.0;
/// The factor by which the penalty weight changes after a stage.
const PENALTY_STEP: f64 = 1.25;

/// Accepts a worse solution with a probability that falls as the budget is spent.
///
/// Temperatures are multiples of the size of a small change in the cost, which is measured, unless the
/// problem [gives its own](Cursor::temperature). A cycle that fails to get back to the best solution
/// makes the next one cooler, and one that only finds it again makes the next one hotter.
///
/// ```
/// use metasched::solvers::Annealing;
///
/// let one_long_cooling = Annealing { cycles: 1, ..Annealing::default() };
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Annealing {
    /// The first temperature, as a multiple of the instance's own scale.
    pub hot: f64,
    /// The last one.
    pub cold: f64,
    /// How many times it cools, each time from the best solution and for twice as long. A problem that
    /// is small for its budget gets more.
    pub cycles: u32,
}

impl Default for Annealing {
    fn default() -> Self {
        Self { hot: 0.3, cold: 0.003, cycles: 5 }
    }
}

impl Solver for Annealing {
    const NAME: &str = "sa";
    const ABOUT: &str = "simulated annealing";

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        let ordered = 1e-12 <= self.cold && self.cold <= self.hot && self.hot <= 1e12;
        ensure(ordered, "`cold` and `hot` must be from 1e-12 to 1e12, with `hot` no lower")?;
        ensure((1..=30).contains(&self.cycles), "`cycles` must be from 1 to 30")
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let mut cooling = Cooling::new(self);
        in_cycles(context, self.cycles, |context| cooling.cycle(context.walk(), context));
    }
}

/// Cools once, while it learns which of the encoding's neighbourhoods pay and what temperatures suit them.
pub(super) fn anneal_adaptively<P: Problem>(context: &mut Context<'_, P>) {
    let settings = Annealing::default();
    let mut cooling = Cooling::new(&settings);
    in_cycles(context, 1, |context| {
        let cursor = Adaptive::new(context.cursor(context.best().genome.clone()), context.encoding());
        cooling.cycle(Walk::new(cursor, context), context);
    });
}

/// What one cycle learns for the next.
struct Cooling<'a> {
    settings: &'a Annealing,
    scale: Scale,
    /// Multiplies `hot`.
    boost: f64,
    /// The cycles since the last that improved.
    failures: u32,
    /// What a small change in the violation weighs against one in the objective.
    penalty: f64,
}

impl<'a> Cooling<'a> {
    fn new(settings: &'a Annealing) -> Self {
        Self { settings, scale: Scale::default(), boost: 1.0, failures: 0, penalty: 1.0 }
    }

    fn cycle<P: Problem>(&mut self, mut walk: Walk<P, impl Cursor<P>>, context: &mut Context<'_, P>) {
        let (start, first) = (context.best().score, context.evaluations());
        let (problem, mut stages) = (context.problem(), Stages::default());
        walk.cursor.adapt(0.0, start);
        self.scale.measure(&mut walk, context);
        let mut settled = Score::WORST;
        'cycle: loop {
            let (progress, moves) = stages.next(context);
            let expected = (context.evaluations() - first) as f64 / progress.max(1e-9);
            walk.cursor.adapt(progress, context.best().score);
            let sweeps = expected / context.encoding().decisions().max(1) as f64;
            let acceptance = self.acceptance(&walk.cursor, progress, sweeps, context.best().score);
            let mut was_feasible = walk.cursor.cost().is_feasible();
            for _ in 0..moves {
                if !context.proceed() {
                    break 'cycle;
                }
                let step = walk.cursor.propose(problem, &mut context.rng);
                if acceptance.admits(&mut walk.cursor, step, &mut context.rng) {
                    walk.commit(step, context);
                    was_feasible |= walk.cursor.cost().is_feasible();
                }
            }
            if matches!(acceptance, Acceptance::Penalized { .. }) {
                self.adapt_penalty(walk.cursor.cost().is_feasible(), was_feasible);
            }
            if progress > 0.5 && walk.cursor.score() < settled {
                settled = walk.cursor.score();
            }
        }
        let sweeps = (context.evaluations() - first) as f64 / context.encoding().decisions().max(1) as f64;
        self.learn(start, context.best().score, settled, sweeps);
    }

    fn acceptance<P: Problem>(&self, cursor: &impl Cursor<P>, progress: f64, sweeps: f64, best: Score) -> Acceptance {
        let hot = self.settings.hot * self.boost * sweeps.max(1e-3) / (sweeps + HALF_HOT_SWEEPS);
        let fall = (self.settings.cold / hot).min((self.settings.cold / self.settings.hot).sqrt());
        let temperature = hot * libm::pow(fall, progress);
        let own = cursor.temperature().map(|own| own * self.against_defaults(progress));
        let value = own.unwrap_or(temperature * self.scale.value);
        if !best.is_feasible() && !cursor.cost().is_feasible() {
            Acceptance::Repair { violation: temperature * self.scale.violation }
        } else if self.scale.violation > 0.0 && self.scale.value > 0.0 {
            Acceptance::Penalized { value, penalty: self.penalty * self.scale.value / self.scale.violation }
        } else {
            Acceptance::Free { value }
        }
    }

    /// How many times hotter the settings are than the defaults, for which a problem's own temperatures are meant.
    fn against_defaults(&self, progress: f64) -> f64 {
        let (own, default) = (self.settings, Annealing::default());
        libm::pow(own.hot / default.hot, 1.0 - progress) * libm::pow(own.cold / default.cold, progress)
    }

    /// Keeps the walk near the edge of the feasible region, and inside it at least half of the time.
    fn adapt_penalty(&mut self, is_feasible: bool, was_feasible: bool) {
        let factor = match (is_feasible, was_feasible) {
            (true, _) => 1.0 / PENALTY_STEP,
            (false, true) => PENALTY_STEP,
            (false, false) => PENALTY_STEP * PENALTY_STEP,
        };
        self.penalty = (self.penalty * factor).clamp(1e-3, 1e12);
    }

    /// Sets the next cycle's first temperature from where this one started, the best now, and where it settled.
    fn learn(&mut self, start: Score, best: Score, settled: Score, sweeps: f64) {
        let is_back = settled < Score::WORST
            && change(start.value(), settled.value()).or(change(start.violation, settled.violation)).is_none();
        self.failures = if best < start { 0 } else { self.failures + 1 };
        self.boost = match (is_back, best < start) {
            (true, _) => (self.boost * 3.0).min(100.0),
            (false, true) => self.boost,
            // Cooler has not helped, and there is time to come down from hot.
            (false, false) if self.boost < 0.2 && sweeps > HALF_HOT_SWEEPS && self.failures >= 3 => 10.0,
            (false, false) => (self.boost / 3.0).max(1e-4),
        };
    }
}
