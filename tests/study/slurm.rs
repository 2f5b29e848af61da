//! Studies on a real Slurm.
#![cfg(unix)]

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::Scratch;
use crate::support::{COMPARE, repeatable, study, wait_until};

fn slurm(program: &str, arguments: &[&str]) -> String {
    String::from_utf8(Command::new(program).args(arguments).output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs Slurm"]
fn an_array_makes_the_runs_and_a_last_job_gathers_them() {
    let (scratch, out) = (study("solvers: [random, sa, min-min]"), "it's 100%a $(touch hit) `touch hit`");
    let arguments = ["--out", out, "--", "--time=7", "--comment", "two words"];
    let said = scratch.run_with("compare study.yaml --slurm 3 --throttle 2 --threads 2", arguments).exits(0).stdout;
    let ids: Vec<&str> = said.split(' ').filter(|word| word.parse::<u32>().is_ok()).collect();
    let (array, gathering) = (ids[0], ids[2]);
    wait_until(|| slurm("squeue", &["--noheader", "--jobs", gathering]).is_empty());
    for job in [array, gathering] {
        let facts = slurm("scontrol", &["show", "job", job]);
        for fact in ["JobState=COMPLETED", "TimeLimit=00:07:00", "Comment=two words", "CPUs/Task=2"] {
            assert!(facts.contains(fact), "{fact}: {facts}");
        }
    }
    assert!(scratch.read(&format!("{out}/slurm/shard-{array}-2.log")).contains("Made 4 runs"));
    assert!(scratch.read(&format!("{out}/slurm/gather-{gathering}.log")).contains("Made 0 runs and reused 14"));
    scratch.run(COMPARE).exits(0);
    assert_eq!(repeatable(&scratch, out), repeatable(&scratch, "out"));
    assert!(!scratch.path("hit").exists());

    scratch.run(&format!("{COMPARE} --slurm 2 -- --partition=absent")).refuses(&["sbatch gave no job", "partition"]);
    let large = study("solvers: [sa]");
    large.write("study.yaml", large.read("study.yaml").replace("runs: 3", "runs: 600"));
    large.run(&format!("{COMPARE} --slurm 1200")).refuses(&["1200 jobs", "MaxArraySize"]);
}

/// Submits to an `sbatch` that writes down its arguments, and answers as the cluster `east`. Gives all that was said.
fn submit(scratch: &Scratch, flags: &str) -> String {
    scratch.write("sbatch", "#!/bin/sh\necho \"$*\" >> calls\necho '71;east'\n");
    std::fs::set_permissions(scratch.path("sbatch"), Permissions::from_mode(0o755)).unwrap();
    let output = scratch.command(&format!("{COMPARE} {flags}")).env("PATH", scratch.path("")).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn the_array_has_no_idle_jobs_and_is_gathered_on_its_own_cluster() {
    let scratch = study("solvers: [sa]");
    let said = submit(&scratch, "--slurm 50 --throttle 2 -- --clusters=east,west --use-min-nodes -Jaa");
    assert!(said.contains("array 71 of 6 jobs"), "{said}");
    let calls = scratch.read("calls");
    let (array, gathering) = calls.split_once('\n').unwrap();
    assert!(array.contains("--array=0-5%2 "), "{array}");
    assert!(gathering.contains("--dependency=afterany:71 --clusters=east "), "{gathering}");
    assert!(scratch.read("out/slurm/shard.sh").contains("/6\""));
}

#[test]
fn options_that_would_break_the_array_are_refused() {
    let scratch = study("solvers: [sa]");
    for option in ["--array=1-5", "-a1", "--wra=x", "-Q", "-vQ", "--quiet", "--qui", "--test-only", "--help", "-V"] {
        let said = submit(&scratch, &format!("--slurm 2 -- {option}"));
        assert!(said.contains(&format!("`{option}` cannot be passed")), "{said}");
    }
    assert!(!scratch.path("calls").exists());
    scratch.run(&format!("{COMPARE} -- --time=5")).refuses(&["--slurm"]);
}

#[test]
fn a_job_of_someone_elses_array_is_no_shard() {
    let scratch = study("solvers: [sa]");
    scratch.command(COMPARE).envs([("SLURM_ARRAY_TASK_ID", "1"), ("SLURM_ARRAY_TASK_COUNT", "2")]).output().unwrap();
    assert_eq!(repeatable(&scratch, "out").len(), 6);
}
