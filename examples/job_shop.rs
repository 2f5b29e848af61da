//! A flexible job shop: a fitness function, and one line of encoding.
//!
//! `cargo run --release --example job_shop -- [FILE]`, where FILE is in Brandimarte's format.

use std::time::Duration;

use metasched::prelude::*;

/// The jobs and machines; then for each job its operations, each with its choices of a machine and a time.
const SMALL: &str = "3 3 2
    2  2 1 3 2 5  2 2 4 3 2
    3  1 1 2  2 2 3 3 6  2 1 4 3 1
    2  2 2 2 3 4  2 1 3 3 3";

/// The machines that can do an operation, each with its time.
type Operation = Vec<(usize, usize)>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::env::args().nth(1).map_or(Ok(SMALL.to_owned()), std::fs::read_to_string)?;
    let jobs = read(&text).ok_or("expected a job shop in Brandimarte's format")?;
    let operations = Vec::from_iter(jobs.iter().flatten());
    let job_of = Vec::from_iter(jobs.iter().enumerate().flat_map(|(job, own)| own.iter().map(move |_| job)));
    let firsts = Vec::from_iter((0..jobs.len()).map(|job| job_of.partition_point(|&other| other < job)));
    let machines = operations.iter().flat_map(|choices| choices.iter()).map(|&(machine, _)| machine + 1).max();

    let encoding = (Assignment::with_counts(operations.iter().map(|own| own.len())), Permutation::new(job_of.len()));
    // Each item of the order stands for the next operation of its job, so that every order is valid.
    let shop = Fitness::new(encoding, |(choices, order)| {
        let (mut next, mut job_free) = (firsts.clone(), vec![0; jobs.len()]);
        let mut machine_free = vec![0; machines.unwrap_or(0)];
        for job in order.iter().map(|&item| job_of[item as usize]) {
            let (machine, time) = operations[next[job]][usize::from(choices[next[job]])];
            let end = job_free[job].max(machine_free[machine]) + time;
            (job_free[job], machine_free[machine], next[job]) = (end, end, next[job] + 1);
        }
        job_free.into_iter().max().unwrap_or(0) as f64
    });

    let outcome = Auto::default().solve(&shop, Stop::after(Duration::from_secs(1)), Seed(1));
    println!("makespan {}, from {} at the start", outcome.score.value(), outcome.start.value());
    Ok(())
}

fn read(text: &str) -> Option<Vec<Vec<Operation>>> {
    let job = |line: &str| {
        let mut words = line.split_whitespace();
        let mut next = || words.next()?.parse::<usize>().ok();
        (0..next()?)
            .map(|_| (0..next().filter(|&choices| choices > 0)?).map(|_| next().zip(next())).collect())
            .collect()
    };
    text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(job).collect()
}
