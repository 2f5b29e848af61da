//! Asks `benches/peers/genomes.py`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use super::common::python_peer;

/// What an answer depends on, besides the question.
const SOURCES: [&str; 3] =
    [include_str!("../peers/genomes.py"), include_str!("../peers/requirements.txt"), include_str!("../run")];

fn ask(question: &Value) -> Vec<u8> {
    let mut file = tempfile::tempfile().expect("a temporary file can be made");
    file.write_all(question.to_string().as_bytes()).and_then(|()| file.rewind()).expect("the question can be written");
    let output = python_peer("genomes.py").stdin(file).stderr(Stdio::inherit()).output().expect("the peer starts");
    assert!(output.status.success(), "{} failed", question["solver"]);
    output.stdout
}

fn parse(answer: &[u8]) -> Value {
    serde_json::from_slice(answer).expect("the peer answers in JSON")
}

/// The end of a run for each seed from 1. No clock is involved, so the answer is kept under `target/`.
pub fn ends(solver: &str, problem: Value, evaluations: u64, seeds: u64) -> Vec<f64> {
    let question = json!({"solver": solver, "problem": problem, "evaluations": evaluations, "seeds": seeds});
    let mut hasher = DefaultHasher::new();
    (question.to_string(), SOURCES).hash(&mut hasher);
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("peer-{:016x}.json", hasher.finish()));
    let answer = std::fs::read(&kept).unwrap_or_else(|_| {
        let answer = ask(&question);
        std::fs::write(&kept, &answer).expect("the answer can be kept");
        answer
    });
    serde_json::from_value(parse(&answer)["ends"].take()).expect("the ends are numbers")
}

/// The evaluations a second in one run.
pub fn rate(solver: &str, problem: Value, evaluations: u64) -> f64 {
    let answer = parse(&ask(&json!({"solver": solver, "problem": problem, "evaluations": evaluations, "seeds": 1})));
    evaluations as f64 / answer["seconds"].as_f64().expect("the time is a number")
}
