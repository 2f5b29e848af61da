//! The built-in operators, and users' own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use metasched::encodings::{Assignment, Permutation};
use metasched::search::{Rng, Score, Search, Seed, Solver, Stop};
use metasched::solvers::{Genetic, Memetic, Nsga2, operators};

use crate::problems::{Dials, Tour};

#[test]
fn a_generational_ga_works_with_every_selection_and_crossover() {
    let (dials, stop) = (Dials::new(16, 3), Stop { target: Some(0.0), ..Stop::evaluations(20_000) });
    for selection in ["tournament", "roulette", "rank"] {
        for crossover in ["one-point", "two-point", "uniform"] {
            let (selection, crossover) = (selection.into(), crossover.into());
            let solver = Genetic { selection, crossover, elite: Some(2), mutation_rate: 0.3, ..Genetic::default() };
            assert_eq!(solver.solve(&dials, stop, Seed(1)).best, dials.optimum(16), "{solver:?}");
        }
    }
}

#[test]
fn crossover_alone_makes_progress() {
    let solver = Genetic { population: 100, mutation_rate: 0.0, crossover: "uniform".into(), ..Genetic::default() };
    let score = |budget| solver.solve(&Dials::new(40, 2), Stop::evaluations(budget), Seed(1)).score.value();
    assert!(score(100) >= 10.0 && score(3000) <= 1.0);
}

#[test]
fn the_elite_alone_outlives_worse_children() {
    // Every child is the worst solution there is, so any better member is a survivor.
    let survivors = |elite| {
        let count = Arc::new(AtomicUsize::new(0));
        let seen = count.clone();
        let spy = move |costs: &[Score], parents: &mut [usize], _: &mut Rng| {
            assert!(costs.is_sorted());
            seen.store(costs.iter().filter(|cost| cost.value() < 30.0).count(), Ordering::Relaxed);
            parents.fill(0);
        };
        let spoil = |_: &Assignment, genome: &mut Vec<u16>, _: &mut Rng| {
            genome.iter_mut().zip(1..).for_each(|(gene, item)| *gene = item % 2);
        };
        let solver = Genetic { selection: "spy".into(), mutation: "spoil".into(), elite, ..Genetic::default() };
        let dials = Dials::new(30, 2);
        let search = Search::new(&dials, Stop::evaluations(200)).operator("spy", operators::selection(spy));
        search.operator("spoil", operators::mutation(spoil)).run(&solver).unwrap();
        count.load(Ordering::Relaxed)
    };
    assert_eq!([Some(0), Some(3), None].map(survivors), [0, 3, Genetic::default().population]);
}

/// A crossover that cheats, so that its use shows in the result.
#[expect(clippy::ptr_arg, reason = "an operator takes the genome itself")]
fn oracle(_: &Assignment, child: &mut Vec<u16>, _: &Vec<u16>, _: &mut Rng) {
    child.iter_mut().zip(0..).for_each(|(gene, item)| *gene = item % 50);
}

#[test]
fn a_registered_crossover_is_used_by_name() {
    fn best(solver: &impl Solver) -> f64 {
        let dials = Dials::new(50, 50);
        let search = Search::new(&dials, Stop::evaluations(3000)).operator("oracle", operators::crossover(oracle));
        search.run(solver).unwrap().score.value()
    }
    assert!(best(&Genetic::default()) > 5.0);
    assert_eq!(best(&Genetic { crossover: "oracle".into(), ..Genetic::default() }), 0.0);
    assert_eq!(best(&Nsga2 { crossover: "oracle".into(), ..Nsga2::default() }), 0.0);
    assert!(best(&Memetic { crossover: "oracle".into(), descent: 0.1, ..Memetic::default() }) <= 1.0);
}

#[test]
fn an_operator_for_another_encoding_or_role_is_refused() {
    let refusal = |solver: Genetic| {
        let reverse = |_: &Permutation, order: &mut Vec<u32>, _: &mut Rng| order.reverse();
        let tour = Tour::new(5);
        let search = Search::new(&tour, Stop::evaluations(10)).operator("oracle", operators::crossover(oracle));
        search.operator("reverse", operators::mutation(reverse)).run(&solver).unwrap_err().to_string()
    };
    for name in ["oracle", "reverse"] {
        let expected = format!("solver `ga`: operator `{name}` is not a crossover for this problem's encoding");
        assert_eq!(refusal(Genetic { crossover: name.into(), ..Genetic::default() }), expected);
    }
    assert!(refusal(Genetic { mutation: "revers".into(), ..Genetic::default() }).contains("did you mean `reverse`?"));
}
