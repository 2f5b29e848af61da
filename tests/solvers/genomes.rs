//! Reals, bits, keys, tuples, and an encoding of three methods.

use std::sync::atomic::{AtomicU64, Ordering};

use metasched::prelude::*;

/// A whole number from 0 to 999, which moves by small steps.
struct Counter;

impl Encoding for Counter {
    type Genome = i32;
    type Move = i32;

    fn random(&self, rng: &mut Rng) -> i32 {
        rng.below(1000) as i32
    }

    fn propose(&self, count: &i32, rng: &mut Rng) -> i32 {
        (count + rng.pick(&[-10, -1, 1, 10])).clamp(0, 999)
    }

    fn apply(&self, count: &mut i32, new: i32) -> i32 {
        std::mem::replace(count, new)
    }
}

fn squares(reals: &[f64]) -> f64 {
    reals.iter().map(|x| (x - 1.0) * (x - 1.0)).sum()
}

fn zeros(bits: &[bool]) -> f64 {
    bits.iter().filter(|&&bit| !bit).count() as f64
}

fn disorder(order: &[u32]) -> f64 {
    order.iter().zip(0..).map(|(item, place)| f64::from(item.abs_diff(place))).sum()
}

fn discrete() -> impl Problem {
    let encoding = (Assignment::with_counts([3, 1, 4, 3]), (Permutation::new(6), Bits::new(6)));
    Fitness::new(encoding, |(bins, (order, bits))| f64::from(bins.iter().sum::<u16>()) + disorder(order) + zeros(bits))
}

fn mixed() -> impl Problem {
    let encoding = (Bits::new(6), Reals::within([-5.0..=5.0, 0.0..=100.0, 1.0..=1.0]), Permutation::new(5));
    Fitness::new(encoding, |(bits, reals, order)| zeros(bits) + squares(reals) + disorder(order))
}

fn own() -> impl Problem {
    Fitness::new((Counter, Bits::new(2)), |(count, bits)| f64::from(count.abs_diff(700)) + zeros(bits))
}

fn keyed() -> impl Problem {
    let keys = Keys::new(Permutation::new(6));
    Fitness::new(keys.clone(), move |vector| disorder(&keys.genome(vector)))
}

fn reached(problem: &impl Problem, solver: &impl Solver) -> Result<f64> {
    Ok(Search::new(problem, Stop::evaluations(6000)).run(solver)?.score.value())
}

#[test]
fn the_kit_passes_every_kind() -> Result<()> {
    testkit::check(&discrete())?;
    testkit::check(&mixed())?;
    testkit::check(&own())?;
    testkit::check(&keyed())?;
    testkit::check(&Fitness::new((Reals::new(0, 0.0..=1.0), Bits::new(0)), |_| 0.0))
}

#[test]
fn solvers_without_a_table_take_every_kind() -> Result<()> {
    fn solves(solver: impl Solver) -> Result<()> {
        let ends = [
            reached(&discrete(), &solver),
            reached(&mixed(), &solver),
            reached(&own(), &solver),
            reached(&keyed(), &solver),
        ];
        ends.into_iter().try_for_each(|end| ensure(end.as_ref().is_ok_and(|&end| end < 0.1), format_args!("{end:?}")))
    }
    solves(Auto::default())?;
    solves(Annealing::default())?;
    solves(Tabu::default())?;
    solves(Genetic::default())?;
    solves(Memetic::default())?;
    solves(ParticleSwarm::default())
}

#[test]
fn what_a_solver_cannot_take_is_refused_by_name() {
    let refusals = [
        ("aco", reached(&mixed(), &AntColony::default())),
        ("ga-aco", reached(&mixed(), &GeneticAnts::default())),
        ("roulette", reached(&mixed(), &Roulette::default())),
        ("ant-system", reached(&mixed(), &AntSystem::default())),
    ];
    for (name, refusal) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(
            message.contains(name) && message.contains("`(Bits, Reals, Permutation)` is not discrete"),
            "{message}"
        );
    }
    let message = reached(&own(), &GreyWolves::default()).unwrap_err().to_string();
    assert!(message.contains("`gwo`") && message.contains("`(Counter, Bits)` has no `bounds`"), "{message}");
    assert_eq!(reached(&discrete(), &AntColony::default()).unwrap(), 0.0);
    assert!(reached(&mixed(), &DifferentialEvolution::default()).unwrap() < 0.1);
}

#[test]
fn auto_follows_a_curved_valley_on_an_exact_budget() {
    let calls = AtomicU64::new(0);
    let rosenbrock = Fitness::new(Reals::new(5, -30.0..=30.0), |x| {
        calls.fetch_add(1, Ordering::Relaxed);
        x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (x[0] - 1.0).powi(2)).sum::<f64>()
    });
    let outcome = Auto::default().solve(&rosenbrock, Stop::evaluations(30_000), Seed(1));
    assert!(outcome.score.value() < 1e-8, "{:?}", outcome.score);
    assert_eq!((outcome.evaluations, calls.load(Ordering::Relaxed)), (30_000, 30_001));
}

#[test]
fn auto_learns_which_moves_suit_an_order() {
    let mut rng = Rng::new(Seed(5));
    let cities = Vec::from_iter((0..150).map(|_| (rng.unit(), rng.unit())));
    let tour = Fitness::new(Permutation::new(cities.len()), |order| {
        let stops = order.iter().map(|&city| cities[city as usize]);
        stops.clone().zip(stops.cycle().skip(1)).map(|(from, to)| (from.0 - to.0).hypot(from.1 - to.1)).sum::<f64>()
    });
    let total = |solve: &dyn Fn(Seed) -> f64| (1..4).map(|seed| solve(Seed(seed))).sum::<f64>();
    let auto = total(&|seed| Auto::default().solve(&tour, Stop::evaluations(5000), seed).score.value());
    let sa = total(&|seed| Annealing::default().solve(&tour, Stop::evaluations(5000), seed).score.value());
    assert!(auto < sa, "{auto} against {sa}");
}

#[test]
fn constraints_and_nans_do_not_lead_a_search_astray() {
    let root = Fitness::new(Reals::new(2, -9.0..=1.0), |x| x[0].sqrt() + x[1].sqrt());
    let disc =
        Fitness::new(Reals::new(2, -9.0..=9.0), |x| Score::new(x[0] + x[1]).violating((squares(x) - 2.0).max(0.0)));
    for end in [reached(&root, &Auto::default()), reached(&disc, &Auto::default())] {
        assert!(end.as_ref().unwrap().abs() < 0.01, "{end:?}");
    }
}
