//! Pricing a whole population in one call.

use std::sync::Mutex;

use metasched::ndarray::array;
use metasched::prelude::*;

/// Records the size of each batch.
struct Batched((Reals, Assignment), Mutex<Vec<usize>>);

impl Problem for Batched {
    type Encoding = (Reals, Assignment);

    fn encoding(&self) -> &Self::Encoding {
        &self.0
    }

    fn evaluate(&self, (reals, bins): &Genome<Self>) -> Score {
        Score::new(reals[0] + f64::from(bins[0]))
    }

    fn evaluate_batch(&self, genomes: &[Genome<Self>]) -> Option<Vec<Score>> {
        self.1.lock().unwrap().push(genomes.len());
        Some(genomes.iter().map(|genome| self.evaluate(genome)).collect())
    }
}

fn batched() -> Batched {
    Batched((Reals::new(1, 100.0..=300.0), Assignment::new(1, 4)), Mutex::default())
}

struct Scripted;

impl Solver for Scripted {
    const NAME: &str = "scripted";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let mut space = context.vectors();
        let by_columns = array![[150.0, 1e9, f64::NAN], [0.25, 1.0, 0.74]];
        assert_eq!(space.evaluate(by_columns.t()), [151.0, 303.0, 102.0].map(Score::new));
        let keys = array![[0.5, 0.75], [-1.0, 0.25], [0.0, 0.0]];
        assert_eq!(space.evaluate_keys(keys.view()), [Score::new(203.0), Score::new(101.0), Score::WORST]);
        assert!(!space.is_running() && space.evaluate_keys(keys.view()) == [Score::WORST; 3]);
    }
}

#[test]
fn rows_are_clipped_and_counted_and_none_is_priced_past_the_budget() {
    let problem = batched();
    let outcome = Scripted.solve(&problem, Stop::evaluations(5), Seed(1));
    assert_eq!((outcome.best, outcome.evaluations), ((vec![100.0], vec![1]), 5));
    assert_eq!(*problem.1.lock().unwrap(), [3, 2]);
    let plain = Fitness::new(problem.0.clone(), |genome| problem.evaluate(genome));
    assert_eq!(Scripted.solve(&plain, Stop::evaluations(5), Seed(1)).evaluations, 5);
}

#[test]
fn a_generation_is_one_batch() {
    let problem = batched();
    GreyWolves::default().solve(&problem, Stop::evaluations(70), Seed(1));
    SimpleGenetic::default().solve(&problem, Stop::evaluations(70), Seed(1));
    assert_eq!(*problem.1.lock().unwrap(), [30, 30, 10, 30, 29, 11]);
}
