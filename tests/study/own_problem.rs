//! A user's problem that reads files.

use std::fs;
use std::num::NonZero;

use metasched::prelude::*;
use metasched::study::{Compared, Event, Options, Plan, StudyFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::Scratch;

/// Ways to name the file of numbers.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Numbers {
    File(String),
    Stem(String),
    Raw(String),
    Folder(String),
}

struct Split(Vec<f64>, Assignment);

impl Problem for Split {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.1
    }

    fn evaluate(&self, heaps: &Genome<Self>) -> Score {
        let signed = self.0.iter().zip(heaps).map(|(&number, &heap)| if heap == 0 { number } else { -number });
        Score::new(signed.sum::<f64>().abs())
    }
}

impl Definition for Split {
    const INFO: Info = Info::new("split", "two even heaps");
    type Parameters = Numbers;

    fn load(numbers: &Numbers, input: &Input) -> Result<Self> {
        let text = match numbers {
            Numbers::File(path) => input.read(path)?,
            Numbers::Stem(stem) => input.read(format!("{stem}.txt"))?,
            Numbers::Raw(path) => fs::read_to_string(path).unwrap(),
            Numbers::Folder(folder) => fs::read_to_string(format!("{folder}/n.txt")).unwrap(),
        };
        let numbers: Vec<f64> = text.split(' ').map(|number| number.parse().unwrap()).collect();
        let heaps = Assignment::new(numbers.len(), 2);
        Ok(Self(numbers, heaps))
    }
}

/// A study whose run file and numbers lie in a folder of their own. `DATA` in `parameters` stands for that folder.
fn study(parameters: &str) -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("runs/data")).unwrap();
    let parameters = parameters.replace("DATA", scratch.path("runs/data").to_str().unwrap());
    scratch.write("runs/a.yaml", format!("problem: {{split: {parameters}}}")).write("runs/data/n.txt", "1 2 4");
    scratch.write("study.yaml", "{instances: runs/a.yaml, solvers: [sa], runs: 2, stop: {evaluations: 200}}");
    scratch
}

fn compare(scratch: &Scratch, options: &Options<'_>) -> Result<Compared> {
    let registry = App::new().problem::<Split>().registry();
    Plan::new(&registry, StudyFile::read(scratch.path("study.yaml"))?)?.compare(scratch.path("out"), options)
}

/// The runs made, and the first one's value.
fn outcome(scratch: &Scratch) -> (usize, f64) {
    let compared = compare(scratch, &Options::default()).unwrap();
    (compared.ran, compared.findings.unwrap().study.runs[0].outcome.value.unwrap())
}

#[test]
fn a_file_is_an_input_however_it_is_read() {
    for parameters in ["{file: data/n.txt}", "{stem: data/n}", "{raw: 'DATA/n.txt'}", "{folder: 'DATA'}"] {
        let scratch = study(parameters);
        assert_eq!([outcome(&scratch), outcome(&scratch)], [(2, 1.0), (0, 1.0)], "{parameters}");
        assert_eq!(outcome(scratch.write("runs/data/n.txt", "1 2 9")), (2, 6.0), "{parameters}");

        let registry = App::new().problem::<Split>().registry();
        let run = registry.open(RunFile::read(scratch.path("runs/a.yaml"), None).unwrap()).unwrap();
        assert!(run.files().contains(&scratch.path("runs/data/n.txt")), "{parameters}");
    }
}

#[test]
fn a_path_is_relative_to_the_file_that_names_it() {
    let scratch = study("{file: data/n.txt}");
    let text = scratch.read("study.yaml").replace("runs: 2", "runs: 2, problem: {split: {file: n.txt}}");
    assert_eq!(outcome(scratch.write("study.yaml", text).write("n.txt", "1 8").write("runs/n.txt", "1 3")), (2, 7.0));
}

#[test]
fn no_run_is_kept_of_a_file_that_changed_during_the_study() {
    let scratch = study("{file: data/n.txt}");
    let listener = |event| _ = matches!(event, Event::Ran { .. }).then(|| scratch.write("runs/data/n.txt", "1 2 90"));
    let options = Options { threads: NonZero::new(1), listener: Some(&listener), ..Options::default() };
    assert!(compare(&scratch, &options).unwrap_err().to_string().contains("n.txt: it changed"));
    assert_eq!(outcome(scratch.write("runs/data/n.txt", "1 2 4")), (1, 1.0));
}
