//! What must hold for each solver.

use metasched::search::{Context, Encoding, Guide, Problem, Search, Seed, Settings, Solver, Stop, StoppedBy};
use metasched::solvers::*;

use crate::problems::{Dials, Tour};

fn solves_a_tour(solver: &impl Solver) {
    let tour = Tour::new(24);
    let stop = Stop { target: Some(tour.shortest() + 1e-9), ..Stop::evaluations(200_000) };
    for seed in 0..3 {
        let outcome = solver.solve(&tour, stop, Seed(seed));
        assert_eq!(outcome.stopped_by, StoppedBy::Target, "seed {seed} ended at {}", outcome.score.value());
    }
}

fn solves_an_assignment_unguided(solver: &impl Solver) {
    let (dials, stop) = (Dials::new(20, 5), Stop { target: Some(0.0), ..Stop::evaluations(50_000) });
    assert_eq!(Search::new(&dials, stop).guide(Guide::None).run(solver).unwrap().best, dials.optimum(20));
}

/// More options than a table of choices has room for.
fn solves_wide_decisions(solver: &impl Solver) {
    let outcome = solver.solve(&Dials::new(6, 300), Stop { target: Some(3.0), ..Stop::evaluations(50_000) }, Seed(1));
    assert_eq!(outcome.stopped_by, StoppedBy::Target, "it ended at {}", outcome.score.value());
}

fn spends_exactly_its_budget(solver: &impl Solver) {
    for (budget, islands) in [(1, 1), (2, 1), (17, 1), (300, 1), (1501, 1), (20_000, 1), (3, 3), (5000, 3)] {
        let dials = Dials::new(10, 4);
        let settings = Settings { stop: Stop::evaluations(budget), islands: Some(islands), ..Settings::default() };
        let outcome = Search::with(&dials, settings).run(solver).unwrap();
        assert_eq!((outcome.evaluations, outcome.stopped_by), (budget, StoppedBy::Evaluations));
        // The answer is evaluated once more, as a check.
        assert_eq!(dials.evaluated.into_inner(), budget + 1);
    }
}

/// Runs a solver as a stage on another problem. A search of its own would end at once on an only genome.
struct Staged<'a, S, Q>(&'a S, &'a Q);

impl<S: Solver, Q: Problem> Solver for Staged<'_, S, Q> {
    const NAME: &'static str = "staged";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let start = self.1.encoding().random(&mut context.rng);
        context.stage(self.1, start, |context| self.0.search(context));
    }
}

fn survives_degenerate_encodings(solver: &impl Solver) {
    let outer = Dials::new(2, 2);
    for guide in [Guide::Problem, Guide::None] {
        let search = |budget| Search::new(&outer, Stop::evaluations(budget)).guide(guide);
        for (items, bins) in [(0, 1), (1, 1), (1, 3), (5, 1)] {
            let dials = Dials::new(items, bins);
            let outcome = Search::new(&dials, Stop::evaluations(2500)).guide(guide).run(solver).unwrap();
            assert_eq!(outcome.best, dials.optimum(items));
            assert_eq!(search(2500).run(&Staged(solver, &dials)).unwrap().evaluations, 2500);
        }
        for cities in 0..3 {
            let tour = Tour::new(cities);
            assert_eq!(Search::new(&tour, Stop::evaluations(300)).guide(guide).run(solver).unwrap().best.len(), cities);
            assert_eq!(search(300).run(&Staged(solver, &tour)).unwrap().evaluations, 300);
        }
    }
}

fn keeps_a_warm_start(solver: &impl Solver) {
    let dials = Dials::new(40, 9);
    let outcome = Search::new(&dials, Stop::evaluations(100)).start(dials.optimum(40)).run(solver).unwrap();
    assert_eq!(outcome.best, dials.optimum(40));
}

fn repeats_on_any_thread_count(solver: &impl Solver) {
    let tour = Tour::new(30);
    let run = |threads, seed| {
        let settings =
            Settings { stop: Stop::evaluations(2000), seed, threads, islands: Some(3), ..Settings::default() };
        Search::with(&tour, settings).run(solver).unwrap().best
    };
    assert_eq!(run(1, Seed(5)), run(2, Seed(5)));
    assert_ne!(run(1, Seed(5)), run(1, Seed(6)));
}

macro_rules! for_each_solver {
    ($tests:tt, $($module:ident: $solver:ty),*) => {$(
        mod $module {
            use super::*;

            for_each_solver!(@ $solver: $tests);
            for_each_solver!(@ $solver:
                [spends_exactly_its_budget, survives_degenerate_encodings, keeps_a_warm_start, repeats_on_any_thread_count]);
        }
    )*};
    (@ $solver:ty: [$($test:ident),*]) => {$(
        #[test]
        fn $test() {
            super::$test(&<$solver>::default());
        }
    )*};
}

for_each_solver!(
    [], simple_ga: SimpleGenetic, velocity_pso: VelocitySwarm, ant_system: AntSystem, de: DifferentialEvolution,
    gwo: GreyWolves, woa: Whales, l_shade: LShade
);

for_each_solver!(
    [solves_a_tour, solves_an_assignment_unguided, solves_wide_decisions],
    auto: Auto, ga: Genetic, aco: AntColony, sa: Annealing, tabu: Tabu, roulette: Roulette, pso: ParticleSwarm,
    vns: VariableNeighbourhood, ais: ClonalSelection, memetic: Memetic, ga_aco: GeneticAnts, nsga2: Nsga2
);

#[test]
fn parameters_out_of_range_are_refused_by_name() {
    fn refusal(solver: impl Solver) -> String {
        Search::new(&Tour::new(5), Stop::evaluations(10)).run(&solver).unwrap_err().to_string()
    }
    let ants = AntColony { evaporation: f64::NAN, ..Default::default() };
    let cases = [
        (refusal(Genetic { population: 1, ..Default::default() }), "`population` must be from 2 to 10000, not 1"),
        (refusal(Genetic { population: 4, elite: Some(5), ..Default::default() }), "`elite` must be from 0 to 4"),
        (refusal(Genetic { mutation_rate: 1.5, ..Default::default() }), "`mutation_rate` must be from 0 to 1"),
        (refusal(Genetic { selection: "rulette".into(), ..Default::default() }), "did you mean `roulette`?"),
        (refusal(GeneticAnts { aco: ants, ..Default::default() }), "`aco`: `evaporation` must be from 0 to 1, not NaN"),
        (refusal(Roulette { probes: 0, ..Default::default() }), "`probes`"),
        (refusal(ParticleSwarm { particles: usize::MAX, ..Default::default() }), "`particles`"),
        (refusal(VariableNeighbourhood { neighbourhoods: 0, ..Default::default() }), "`neighbourhoods`"),
        (refusal(ClonalSelection { population: 3, replaced: 3, ..Default::default() }), "`replaced`"),
        (refusal(Memetic { descent: -1.0, ..Default::default() }), "`descent`"),
        (refusal(Nsga2 { archive: 0, ..Default::default() }), "`archive`"),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}
