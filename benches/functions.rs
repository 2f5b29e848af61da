//! Single functions, timed by criterion: evaluation, moves and key decoding.
//!
//! `cargo bench --bench functions -- [FILTER]`
#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use metasched::prelude::*;

const TASKS: usize = 512;
const MACHINES: usize = 16;

fn time_problem<P: Problem>(name: &str, problem: &P, criterion: &mut Criterion) {
    let (mut group, mut rng) = (criterion.benchmark_group(name), Rng::new(Seed(1)));
    let encoding = problem.encoding();
    let mut genome = encoding.random(&mut rng);
    let keys = Vec::from_iter((0..encoding.decisions()).map(|_| rng.unit()));
    let mut cursor = problem.cursor(genome.clone(), Guide::Problem);
    group.bench_function("evaluate", |bencher| bencher.iter(|| problem.evaluate(black_box(&genome))));
    group.bench_function("decode keys", |bencher| bencher.iter(|| encoding.decode(black_box(&keys))));
    group.bench_function("make a move", |bencher| {
        bencher.iter(|| {
            let step = encoding.propose(&genome, &mut rng);
            encoding.apply(&mut genome, step)
        });
    });
    group.bench_function("price a move", |bencher| {
        bencher.iter(|| {
            let step = cursor.propose(problem, &mut rng);
            cursor.peek(step, cursor.cost())
        });
    });
}

fn functions(criterion: &mut Criterion) {
    let mut rng = Rng::new(Seed(1));
    let mut row = || std::array::from_fn::<_, MACHINES, _>(|_| rng.between(1.0, 1000.0));
    let mut workload = Workload::of((0..TASKS).map(|task| Task::with_times(task.to_string(), &row()[..])));
    let hardware = Hardware::uniform(MACHINES);
    time_problem("batch", &Batch::new(&workload, &hardware).expect("the batch is valid"), criterion);
    workload.edges = (1..TASKS).map(|task| Edge::new(rng.below(task) as u32, task as u32, 10.0)).collect();
    time_problem("workflow", &Workflow::new(&workload, &hardware).expect("the tree is valid"), criterion);

    let jumps = |order: &Vec<u32>| f64::from(order.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum::<u32>());
    time_problem("permutation", &Fitness::new(Permutation::new(TASKS), jumps), criterion);
    let sphere = |x: &Vec<f64>| x.iter().map(|x| x * x).sum::<f64>();
    time_problem("reals", &Fitness::new(Reals::new(30, 0.0..=1.0), sphere), criterion);
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(400)).nresamples(2000);
    targets = functions
}
criterion_main!(benches);
