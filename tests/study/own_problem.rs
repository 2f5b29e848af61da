//! A user's problem: the files that it reads, and those that hold its solutions.

use std::fs;
use std::num::NonZero;

use metasched::Place;
use metasched::formats::parse_schedule;
use metasched::prelude::*;
use metasched::run::{Run, RunResult};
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

/// Has a part of each kind. Its score depends on every one.
struct Mixed((Permutation, Bits, Reals));

impl Problem for Mixed {
    type Encoding = (Permutation, Bits, Reals);

    fn encoding(&self) -> &Self::Encoding {
        &self.0
    }

    fn evaluate(&self, (order, bits, reals): &Genome<Self>) -> Score {
        let digits = order.iter().copied().chain(bits.iter().map(|&bit| bit.into()));
        Score::new(digits.fold(0.0, |sum, digit| 3.0 * sum + f64::from(digit)) + reals[0] - 2.0 * reals[1])
    }
}

impl Definition for Mixed {
    const INFO: Info = Info::new("mixed", "a genome of three parts");
    type Parameters = NoParameters;

    fn load(_: &NoParameters, _: &Input) -> Result<Self> {
        Ok(Self((Permutation::new(3), Bits::new(2), Reals::new(2, -1.0..=1.0))))
    }
}

fn with_mixed(work: impl FnOnce(&Run<'_>, &dyn Fn(&str) -> Solution)) {
    let registry = App::new().problem::<Mixed>().registry();
    let run = registry.open(RunFile::parse("problem: mixed").unwrap()).unwrap();
    work(&run, &|text| run.check(&parse_schedule(text, &Place::default()).unwrap().rows).unwrap().solved.solution);
}

fn as_files(result: &RunResult) -> [String; 2] {
    let mut csv = Vec::new();
    result.write_csv(&mut csv).unwrap();
    [String::from_utf8(csv).unwrap(), serde_json::to_string(result).unwrap()]
}

#[test]
fn a_solution_with_no_schedule_is_written_checked_and_started_from() {
    with_mixed(|run, check| {
        let (random, once) = (Choice::named("random"), Stop::evaluations(1));
        let result = run.solve(&random, run.job(Stop::evaluations(200))).unwrap();
        let (found, files) = (&result.solved.solution, as_files(&result));
        assert!(files[0].starts_with("decision,value\n0,") && files[0].lines().count() == 8, "{}", files[0]);
        for text in files {
            let checked = check(&text);
            assert_eq!((checked.objective, &checked.details), (found.objective, &found.details), "{text}");
            let start = parse_schedule(&text, &Place::default()).unwrap();
            let again = run.solve_from(Some(&start), &Choice::named("sa"), run.job(once)).unwrap();
            assert_eq!(again.solved.start, found.objective);
        }
    });
}

#[test]
fn values_that_are_no_genome_are_violations() {
    const VALID: &str = "decision,value\n6,0.25\n0,2\n1,0\n2,1\n3,0\n4,1\n5,-0.5\n";
    with_mixed(|_, check| {
        assert_eq!(check(VALID).objective, Some(162.0 + 9.0 + 1.0 - 0.5 - 0.5));
        for (old, new, cause) in [
            ("1,0", "1,2", "part 0: decision 1 cannot take the value 2"),
            ("4,1", "4,0.5", "part 1: decision 1 cannot take the value 0.5"),
            ("-0.5", "-1.5", "part 2: decision 0 cannot take the value -1.5"),
            ("3,0\n", "", "decision 3 is missing"),
            ("3,0", "4,0", "decision 4 is listed twice"),
            ("6,0.25\n", "", "there are 7 decisions, and values for 6"),
        ] {
            assert_eq!(check(&VALID.replace(old, new)).violations, [cause]);
        }
        let result = r#"{"schedule": [], "solution": [[2, 0, 1], [false, true], [-0.5, 0.25]]"#;
        assert_eq!(check(&format!("{result}}}")).objective, Some(171.0));
        assert!(!check(&format!(r#"{result}, "decision_values": [0, 1, 2, 0, 1, -0.5, 0.25]}}"#)).is_feasible());
    });
}
