//! The problem as solvers see it.

use super::cursor::LayeredCursor;
use super::heuristics::Method;
use super::{Layered, halving, starts};
use crate::encodings::Assignment;
use crate::search::{Cursor, Encoding, Guide, Preparation, Problem, Recipe, Score};

/// The share of a search's time after which no heuristic is waited for.
const HEURISTICS_SHARE: f64 = 0.6;
/// The most threads or VMs on a shortlist.
const LISTED: usize = 64;

impl Problem for Layered {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.genes.encoding
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        self.rate(&self.decode(genome))
    }

    fn objectives(&self) -> usize {
        self.criteria.objectives()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        if preparation.wants_start() && preparation.guide() == Guide::Problem {
            starts::offer(self, preparation);
        }
        // No placement has a higher preference than one thread.
        preparation.start(|| Some(vec![0; self.encoding().decisions()]));
        let (clock, mut cores) = (preparation.clock(), None);
        for method in Method::ALL {
            let give_up = || clock.is_past(HEURISTICS_SHARE);
            preparation.heuristic(method.name(), || Some(self.genome(&method.place(self, &mut cores, &give_up)?)));
        }
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        LayeredCursor::new(self, start, guide)
    }

    /// Starts number their threads and VMs from 0, and have no use for more of them than there are cores.
    fn shortlist(&self, decision: usize, rated: &mut Vec<(u32, f64)>) {
        let cores = self.instance.hardware().cores();
        if decision < self.genes.of_vm(0) && cores <= LISTED as u64 {
            rated.extend((0..self.genes.slots.min(cores as usize) as u32).map(|option| (option, 1.0)));
        }
    }

    fn recipe(&self) -> Option<Recipe<Self>> {
        Some(halving::search)
    }
}
