//! Taillard's flow shops, from a permutation and a fitness function alone.

use metasched::prelude::*;

use super::common::{after, data, mean, row, table, verdict};

/// The files, and their makespans in Taillard's list.
const LISTED: [(&str, f64); 5] =
    [("tfs021", 2297.0), ("tfs041", 2991.0), ("tfs051", 3850.0), ("tfs081", 6202.0), ("tfs101", 11195.0)];
const SEEDS: u64 = 3;
const TARGET: f64 = 1.4;

fn read(name: &str) -> impl Problem {
    let text = std::fs::read_to_string(data(&format!("shops/flowshop/{name}.txt")));
    let text = text.expect("METASCHED_DATA holds the reference data");
    let times_of = |line: &str| Vec::from_iter(line.split_whitespace().skip(1).step_by(2).flat_map(str::parse::<u32>));
    let jobs = Vec::from_iter(text.lines().skip(1).map(times_of).filter(|times| !times.is_empty()));
    Fitness::new(Permutation::new(jobs.len()), move |order| {
        let (mut free, mut end) = (vec![0; jobs[0].len()], 0);
        for &job in order {
            end = 0;
            for (free, time) in free.iter_mut().zip(&jobs[job as usize]) {
                end = end.max(*free) + time;
                *free = end;
            }
        }
        f64::from(end)
    })
}

pub fn run() {
    let title = format!("`auto` on flow shops from a fitness function: the mean of {SEEDS} runs of 1 s");
    table(&title, &["Instance", "Million evaluations", "Above the listed makespan", "Target", ""]);
    let gaps = LISTED.map(|(name, listed)| {
        let shop = read(name);
        let runs = Vec::from_iter((1..=SEEDS).map(|seed| Auto::default().solve(&shop, after(1.0), Seed(seed))));
        let gap = mean(&Vec::from_iter(runs.iter().map(|run| 100.0 * (run.score.value() / listed - 1.0))));
        let millions = mean(&Vec::from_iter(runs.iter().map(|run| run.evaluations as f64 / 1e6)));
        row(&[name, &format!("{millions:.2}"), &format!("{gap:.2}%"), "", ""]);
        gap
    });
    row(&["Mean", "", &format!("{:.2}%", mean(&gaps)), &format!("{TARGET}%"), &verdict(mean(&gaps) <= TARGET)]);
}
