//! The textbook methods do what their papers show, and get no help.

use metasched::prelude::*;
use metasched::search::Init;

use crate::problems::Dials;

fn on_sphere(solver: &impl Solver, centre: f64) -> f64 {
    let distance = |x: &Vec<f64>| x.iter().map(|x| (x - centre).powi(2)).sum::<f64>();
    solver
        .solve(&Fitness::new(Reals::new(10, -100.0..=100.0), distance), Stop::evaluations(15_000), Seed(1))
        .score
        .value()
}

#[test]
fn swarms_and_evolution_close_in_on_a_sphere() {
    assert!(on_sphere(&DifferentialEvolution::default(), 30.0) < 1e-6);
    assert!(on_sphere(&VelocitySwarm::default(), 30.0) < 1e-6);
    assert!(on_sphere(&LShade::default(), 30.0) < 1e-12);
    assert!(on_sphere(&SimpleGenetic::default(), 30.0) < 0.05 * on_sphere(&Random::default(), 30.0));
}

#[test]
fn wolves_and_whales_are_drawn_to_the_origin_as_in_their_papers() {
    for [centred, shifted] in [
        [0.0, 30.0].map(|centre| on_sphere(&GreyWolves::default(), centre)),
        [0.0, 30.0].map(|centre| on_sphere(&Whales::default(), centre)),
    ] {
        assert!(centred < 1e-40 && (1e-6..100.0).contains(&shifted), "{centred} and {shifted}");
    }
}

#[test]
fn ants_and_genes_learn_an_assignment() {
    let (dials, stop) = (Dials::new(30, 5), Stop::evaluations(6000));
    let random = Random::default().solve(&dials, stop, Seed(1)).score.value();
    assert!(AntSystem::default().solve(&dials, stop, Seed(1)).score.value() < random);
    assert!(SimpleGenetic::default().solve(&dials, stop, Seed(1)).score.value() < 0.2 * random);
}

#[test]
fn they_take_no_start_and_no_guidance_even_if_asked_to() {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse("problem: batch\nworkload: {generate: {size: 60}}").unwrap()).unwrap();
    for name in ["simple-ga", "velocity-pso", "ant-system", "de", "gwo", "woa"] {
        let choice = Choice::named(name).with("init", "heuristic").with("guide", "problem");
        let solved = run.solve(&choice, run.job(Stop::evaluations(100))).unwrap().solved;
        assert_eq!(
            (solved.init, solved.guide, solved.baseline),
            (Some(Init::Random), Some(Guide::None), None),
            "{name}"
        );
    }
}
