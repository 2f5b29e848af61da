//! Any search solver as a base policy.

use std::sync::atomic::Ordering;

use super::{Policy, Rule};
use crate::Result;
use crate::problems::smpia::{Binding, Window};
use crate::scenario::Configured;
use crate::search::{Guide, Init, Seed, Settings, Stop};

const EVALUATIONS_PER_FLOW: u64 = 50;
/// Some solvers read every gene in each evaluation, so a huge window must get fewer of them.
const MOST_GENES: u64 = 100_000_000;

/// Binds each window as a search finds best.
pub struct Searching {
    pub solver: Configured<Binding>,
    /// The cancel flag and the operators.
    pub settings: Settings<'static>,
    pub window_evaluations: Option<u64>,
    pub evaluations: u64,
    pub help: Option<(Init, Guide)>,
}

impl Policy for Searching {
    fn admit(&mut self, window: &mut Window<'_>) -> Result<()> {
        if self.settings.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Rule::MinMin.admit(window);
        }
        let flows = window.size() as u64;
        let by_size = (EVALUATIONS_PER_FLOW * flows).min(MOST_GENES / flows).max(EVALUATIONS_PER_FLOW);
        let stop = Stop::evaluations(self.window_evaluations.unwrap_or(by_size));
        let settings = Settings { stop, seed: Seed(window.rng().bits()), ..self.settings.clone() };
        let binding = Binding::of(window)?;
        let outcome = self.solver.run(&binding, settings, None)?;
        self.evaluations += outcome.evaluations;
        if outcome.evaluations > 0 {
            let (init, guide) = self.help.get_or_insert((Init::Random, Guide::None));
            *init = if outcome.init == Init::Heuristic { outcome.init } else { *init };
            *guide = if outcome.guide == Guide::Problem { outcome.guide } else { *guide };
        }
        outcome.best.iter().enumerate().try_for_each(|(index, &bin)| window.bind(index, binding.vm(bin)))
    }

    fn evaluations(&self) -> u64 {
        self.evaluations
    }

    fn help(&self) -> Option<(Init, Guide)> {
        self.help
    }
}
