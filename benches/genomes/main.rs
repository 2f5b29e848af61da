//! The textbook solvers beside pygmo's and mealpy's, and `auto` from a fitness function alone.
//!
//! `cargo bench --bench genomes -- [textbook] [wolves] [reals] [flowshop]`

#[path = "../common/mod.rs"]
mod common;
mod flow_shop;
mod functions;
mod peers;

use common::{after, row, table, verdict};
use functions::{Function, matrix};
use metasched::prelude::*;
use metasched::stats::{holm, mann_whitney, mean_ranks, median};
use serde_json::Value;

fn main() {
    let sections = [("textbook", textbook as fn()), ("wolves", wolves), ("reals", reals), ("flowshop", flow_shop::run)];
    sections.iter().filter(|(name, _)| common::wanted(name)).for_each(|(_, section)| section());
}

/// The end of a run for each seed from 1.
fn ends(solver: &impl Solver, problem: &impl Problem, evaluations: u64, seeds: u64) -> Vec<f64> {
    (1..=seeds).map(|seed| solver.solve(problem, Stop::evaluations(evaluations), Seed(seed)).score.value()).collect()
}

fn textbook() {
    const EVALUATIONS: u64 = 3000;
    const SEEDS: u64 = 30;
    fn beside<S: Solver>(solver: S, peer: &str) -> Vec<(Vec<String>, f64)> {
        let compare = |name: &str, ours: Vec<f64>, problem: Value| {
            let theirs = peers::ends(peer, problem, EVALUATIONS, SEEDS);
            let test = mann_whitney(&theirs, &ours);
            let [ours, theirs] = [ours, theirs].map(|ends| format!("{:.4e}", median(&ends)));
            (vec![format!("`{}`", S::NAME), peer.into(), name.into(), ours, theirs, format!("{:.2}", test.a12)], test.p)
        };
        let functions = Function::all().into_iter().filter(|own| ["sphere", "rastrigin"].contains(&own.name));
        let on = |own: Function| compare(own.name, ends(&solver, &own.problem(), EVALUATIONS, SEEDS), own.for_peer());
        let (batch, for_peer) = matrix(64, 8);
        functions
            .map(on)
            .chain([compare("64 x 8 matrix", ends(&solver, &batch, EVALUATIONS, SEEDS), for_peer)])
            .collect()
    }
    // pygmo's swarm has a constant inertia.
    let (inertia, pull) = (0.7298, 1.49618);
    let swarm = VelocitySwarm { inertia, final_inertia: inertia, cognitive: pull, social: pull, ..Default::default() };
    let rows = [
        beside(DifferentialEvolution::default(), "pygmo de"),
        beside(swarm, "pygmo pso_gen"),
        beside(GreyWolves::default(), "pygmo gwo"),
        beside(Whales::default(), "mealpy OriginalWOA"),
        beside(SimpleGenetic::default(), "mealpy EliteMultiGA"),
    ];
    let (rows, p_values): (Vec<_>, Vec<_>) = rows.into_iter().flatten().unzip();
    let title = format!("Textbook solvers beside their peers: {EVALUATIONS} evaluations, {SEEDS} seeds");
    table(
        &title,
        &["Solver", "Peer", "Problem", "Our median", "The peer's", "Chance that ours is lower", "p (Holm)", ""],
    );
    for (cells, p) in rows.into_iter().zip(holm(&p_values)) {
        row(&[cells, vec![format!("{p:.3}"), if p < 0.05 { "differs" } else { "alike" }.into()]].concat());
    }
}

fn wolves() {
    table("`gwo` on a 512 x 16 matrix, evaluations a second", &["Ours", "pygmo's", "Ratio", "Target", ""]);
    let (batch, for_peer) = matrix(512, 16);
    let outcome = GreyWolves::default().solve(&batch, after(1.0), Seed(1));
    let (ours, theirs) = (outcome.evaluations as f64 / outcome.seconds, peers::rate("pygmo gwo", for_peer, 60_000));
    let figures = [format!("{ours:.0}"), format!("{theirs:.0}"), format!("{:.1}x", ours / theirs), "4x".into()];
    row(&[&figures[..], &[verdict(ours >= 4.0 * theirs)]].concat());
}

fn reals() {
    const PEERS: [&str; 3] = ["pygmo sade", "pymoo GA", "pymoo DE"];
    /// pymoo takes several seconds for each run.
    const PEERS_SEEDS: [u64; 3] = [SEEDS, 1, 1];
    const EVALUATIONS: u64 = 100_000;
    const SEEDS: u64 = 3;
    let title =
        format!("Shifted functions of 30 reals, {EVALUATIONS} evaluations: median error of {SEEDS} runs (pymoo: 1)");
    table(&title, &[&["Function", "`auto`"][..], &PEERS, &[""]].concat());
    let errors = Function::all().map(|function| {
        let run = |(peer, seeds)| peers::ends(peer, function.for_peer(), EVALUATIONS, seeds);
        let theirs = PEERS.into_iter().zip(PEERS_SEEDS).map(run);
        let all = [ends(&Auto::default(), &function.problem(), EVALUATIONS, SEEDS)].into_iter().chain(theirs);
        // As in the CEC competitions, an error below 1e-8 is none.
        let errors = Vec::from_iter(all.map(|ends| median(&ends)).map(|error| if error < 1e-8 { 0.0 } else { error }));
        row(&[
            vec![function.name.into()],
            errors.iter().map(|error| format!("{error:.2e}")).collect(),
            vec![String::new()],
        ]
        .concat());
        errors
    });
    let ranks = mean_ranks(&errors);
    let is_met = ranks[1..].iter().all(|&theirs| ranks[0] < theirs);
    row(&[vec!["Mean rank".into()], ranks.iter().map(|rank| format!("{rank:.2}")).collect(), vec![verdict(is_met)]]
        .concat());
}
