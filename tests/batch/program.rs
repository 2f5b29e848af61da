//! Through the program.

use crate::common::{Scratch, checkout};

const HARDWARE: &str = "problem: batch\nhardware:\n  vms: [{name: a, mips: 1000, cores: 2, ram: 8 GB, price: 3600}]\nworkload:\n  tasks:\n";

fn with_tasks(tasks: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("run.yaml", tasks.iter().fold(HARDWARE.to_owned(), |file, task| format!("{file}    - {{{task}}}\n")));
    scratch
}

#[test]
fn the_example_is_solved_checked_and_resumed() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", std::fs::read(checkout("problems/batch.yaml")).unwrap());
    let first = scratch.run("solve run.yaml --evals 100000 --json --out first.json").exits(0).json();
    let (objective, bound) = (first["objective"].as_f64().unwrap(), first["bound"].as_f64().unwrap());
    assert!(bound <= objective && objective < 1.02 * bound, "{objective} against {bound}");
    assert_eq!(scratch.run("check run.yaml first.json --json").exits(0).json()["objective"], objective);
    let resumed = scratch.run("solve run.yaml --solver random --evals 1 --start first.json --json").exits(0).json();
    assert!(resumed["objective"].as_f64().unwrap() <= objective);
}

#[test]
fn what_the_model_would_ignore_is_refused() {
    for (key, cause) in
        [("release: 5", "release"), ("after: [x]", "edge"), ("cores: 2", "cores"), ("ram: 5 GB", "memory")]
    {
        let scratch = with_tasks(&["name: x, runtime: 1", &format!("name: y, runtime: 1, {key}")]);
        scratch.run("solve run.yaml").refuses(&["run.yaml:7", "`y`", cause, "workflow"]);
    }
}

#[test]
fn bad_input_is_refused_and_leaves_the_output_alone() {
    for (task, cause) in [("runtime: 1, ram: 9 GB", "VM"), ("runtime: .nan", "nan"), ("runtme: 1", "runtime")] {
        let scratch = with_tasks(&[&format!("name: x, {task}")]);
        scratch.write("out.json", "earlier").run("solve run.yaml --out out.json").refuses(&["run.yaml:6", cause]);
        assert_eq!(scratch.read("out.json"), "earlier");
    }
    Scratch::new().write("short.txt", "3 2 0\n1\n2\n3\n4\n5\n").run("solve short.txt").refuses(&["short.txt"]);
    with_tasks(&["name: x, runtime: 1"]).run("solve run.yaml --objective energy").refuses(&["run.yaml:3", "watts"]);
}

#[test]
fn a_limit_that_cannot_be_kept_is_explained() {
    let cases = [
        ("", "--deadline 9", "none can end before 10"),
        ("", "--budget 4", "none can cost less than 10"),
        (", deadline: 8", "", "`x` cannot finish before 10"),
    ];
    for (key, flags, reason) in cases {
        let ran = with_tasks(&[&format!("name: x, runtime: 10{key}")])
            .run(&format!("solve run.yaml --evals 100 {flags}"))
            .exits(1);
        assert!(format!("{}{}", ran.stdout, ran.stderr).contains(reason), "{ran:?}");
    }
}

#[test]
fn the_template_and_generated_files_are_solved() {
    let scratch = Scratch::new();
    for command in ["init batch", "generate batch --size 30 --machines 3"] {
        scratch.write("run.yaml", scratch.run(command).exits(0).stdout).run("solve run.yaml --evals 2000").exits(0);
    }
}
