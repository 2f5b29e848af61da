//! The cost of a move, and how runs grow with the number of tasks.

use std::alloc::System;
use std::hint::black_box;

use metasched::problems::attribute::Attribute;
use metasched::problems::berger::Berger;
use metasched::problems::layered::Layered;
use metasched::run::Registry;
use metasched::scenario::{Choice, Definition};
use metasched::search::{Cursor, Guide, Rng, Score, Seed, Solver, Stop};
use metasched::solvers::Annealing;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::common::{row, table, timed, verdict};
use crate::{generated, load, open, solve};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MOVES: u32 = 1_000_000;
const EVALUATIONS: u32 = 5000;

pub fn moves(registry: &Registry) {
    let headings = ["Problem", "Full evaluation", "Move", "Ratio", "Target 20x", "Allocations in 1,000,000 moves"];
    table("The cost of a move", &headings);
    move_row::<Berger>(registry, 600, true);
    move_row::<Attribute>(registry, 600, true);
    move_row::<Layered>(registry, 105, false);
    move_row::<Layered>(registry, 600, false);
}

/// A move is proposed and priced, and made if it is no worse. A second walk makes every move.
fn move_row<P: Definition<Parameters: Default>>(registry: &Registry, tasks: usize, has_target: bool) {
    let problem: P = load(&open(registry, &generated(P::INFO.name, tasks, 101)));
    let start = Annealing::default().solve(&problem, Stop::evaluations(10_000), Seed(1)).best;
    let evaluate = || (0..EVALUATIONS).for_each(|_| _ = black_box(problem.evaluate(black_box(&start))));
    let full = timed(evaluate).1 / f64::from(EVALUATIONS);

    let (mut cursor, mut rng) = (problem.cursor(start.clone(), Guide::Problem), Rng::new(Seed(1)));
    let mut walk = |moves: u32, is_greedy: bool| {
        for _ in 0..moves {
            let (step, limit) =
                (cursor.propose(&problem, &mut rng), if is_greedy { cursor.cost() } else { Score::WORST });
            if cursor.peek(step, limit) <= limit {
                cursor.commit(step);
            }
        }
    };
    let region = Region::new(ALLOCATOR);
    let each = timed(|| walk(MOVES / 10 * 9, true)).1 / f64::from(MOVES / 10 * 9);
    walk(MOVES / 10, false);
    let allocations = region.change().allocations + region.change().reallocations;
    row(&[
        format!("{}, {tasks} tasks", P::INFO.name),
        format!("{:.1} µs", 1e6 * full),
        format!("{:.0} ns", 1e9 * each),
        format!("{:.0}x", full / each),
        if has_target { verdict(full / each >= 20.0) } else { "none".to_owned() },
        format!("{allocations}: {}", verdict(allocations == 0)),
    ]);
}

pub fn scale(registry: &Registry) {
    let headings = [
        "Problem",
        "Tasks",
        "Best heuristic",
        "Its objective",
        "Its seconds",
        "auto",
        "Its seconds",
        "Outside the clock",
    ];
    table("Scale: `auto` with 1 s", &headings);
    for problem in ["layered", "berger", "attribute"] {
        for tasks in [1000, 10_000, 100_000] {
            let run = open(registry, &generated(problem, tasks, 101));
            let heuristics = run.info().heuristics.iter().map(|(name, _)| (name, solve(&run, &Choice::named(*name))));
            let feasible = heuristics.filter(|(_, solved)| solved.solution.is_feasible());
            let (name, best) =
                feasible.min_by(|a, b| a.1.solution.score.total_cmp(&b.1.solution.score)).expect("a heuristic");
            let (auto, seconds) = timed(|| solve(&run, &Choice::named("auto")));
            let mut cells = vec![problem.to_owned(), tasks.to_string(), (*name).to_owned()];
            for solved in [&best, &auto] {
                cells.push(solved.solution.objective.map_or_else(String::new, |value| format!("{value:.4}")));
                cells.push(format!("{:.3}", solved.seconds));
            }
            cells.push(format!("{:.3}", seconds - auto.seconds));
            row(&cells);
        }
    }
}
