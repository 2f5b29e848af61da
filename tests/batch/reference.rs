//! The published benchmarks.

use metasched::prelude::*;

use crate::common::{assert_close, data, reference};

fn problem(name: &str) -> Batch {
    let (folder, machines) = if name.starts_with('u') { ("braun", 16) } else { ("nesmachnow", 32) };
    Batch::new(&Workload::read(data(&format!("etc/{folder}/{name}"))).unwrap(), &Hardware::uniform(machines)).unwrap()
}

#[test]
#[ignore = "needs the reference data"]
fn heuristics_and_bounds_equal_the_reference() {
    let headings = ["olb", "met", "mct", "minmin", "maxmin", "sufferage", "lp_bound"];
    let rows = reference("etc/reference.csv", &headings);
    assert_eq!(rows.len(), 24);
    for (name, figures) in rows {
        let problem = problem(&name);
        let stated = |heading: &str| figures[headings.iter().position(|&other| other == heading).unwrap()];
        for name in ["olb", "met", "mct", "min-min", "max-min", "sufferage"] {
            assert_close(problem.heuristic(name).unwrap().objective.unwrap(), stated(&name.replace('-', "")), 1e-7);
        }
        let bound = Search::new(&problem, Stop::evaluations(1)).bound().unwrap();
        assert!(bound <= stated("lp_bound") + 1e-4);
        assert_close(bound, stated("lp_bound"), 2e-5);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn published_solutions_have_their_stated_makespans() {
    let files = Vec::from_iter(std::fs::read_dir(data("etc/solutions")).unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(files.len(), 36);
    for file in files {
        // Such as `u_c_hihi.0_MS_7358942,8`.
        let parts = Vec::from_iter(file.file_stem().unwrap().to_str().unwrap().split('_'));
        let stated: f64 = parts[parts.len() - 1].replace(',', ".").parse().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let rows = Vec::from_iter(text.split_whitespace().enumerate().map(|(task, vm)| Row::new(task.to_string(), vm)));
        let checked = problem(&parts[..3].join("_")).check(&rows).unwrap();
        assert!(checked.is_feasible() && (checked.objective.unwrap() - stated).abs() <= 0.06, "{file:?}");
    }
}
