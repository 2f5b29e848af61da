//! Solvers that are other programs.

mod files;
mod process;
mod request;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(super) use request::accept;
use serde_json::{Value, json};

use self::process::Limits;
use super::case::Case;
use super::file::one_or_more;
use super::record::Record;
use crate::document::Node;
use crate::formats::parse_schedule;
use crate::model::units::Seconds;
use crate::run::Run;
use crate::scenario::Solved;
use crate::schedule::Solution;
use crate::search::{Seed, Stop};
use crate::text::count;
use crate::{Error, Place, Result};

/// A program that reads an instance as JSON on its standard input, and writes a schedule on its standard output.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program and its arguments. No shell reads them.
    pub words: Vec<String>,
    /// The seconds after which a run is killed; by default they follow from the stop rule.
    pub timeout: Option<f64>,
    /// Paths or globs of the files that make up the solver, in place of those that its arguments name.
    pub files: Option<Vec<Node>>,
    /// Where it was stated. It runs in that file's folder.
    pub place: Place,
}

impl Command {
    pub(super) fn from_node(node: &Node) -> Result<Self> {
        node.check_keys(&["command", "timeout", "files"])?;
        let words: Vec<String> =
            node.list("command").unwrap_or_default().iter().map(Node::decode).collect::<Result<_>>()?;
        if words.is_empty() || words.iter().any(|word| word.contains('\0')) {
            let cause = "expected a program and its arguments, as in `[python3, mine.py]`";
            return Err(node.place_of("command").error(cause));
        }
        let timeout = node.get("timeout").map(Node::decode).transpose()?.map(|Seconds(seconds)| seconds);
        if timeout.is_some_and(|seconds| seconds <= 0.0) {
            return Err(node.place_of("timeout").error("`timeout` must be above 0"));
        }
        let files = node.get("files").map(|files| one_or_more("files", files).map(<[_]>::to_vec)).transpose()?;
        Ok(Self { words, timeout, files, place: node.place.clone() })
    }

    pub(super) fn settings(&self) -> Value {
        let mut settings = json!({"command": self.words});
        self.timeout.inspect(|&seconds| settings["timeout"] = seconds.into());
        settings
    }

    /// One run, or why it failed.
    pub(super) fn run(
        &self,
        run: &Run<'_>,
        case: &Case<'_>,
        seed: u64,
        cancel: &AtomicBool,
    ) -> Result<Result<Record, String>> {
        let tasks = run.input().workload().map_or(1 << 20, |workload| workload.tasks.len() as u64);
        let limits = Limits { time: self.time_limit(case.stop), bytes: 64_000_000 + 1000 * tasks, cancel };
        let mut program = std::process::Command::new(self.program()?);
        program.args(&self.words[1..]).current_dir(self.folder());
        let ended = process::run(program, &request::json(run, case, seed)?, &limits).map_err(|error| {
            Error::caused_by(error).about(format_args!("cannot run `{}`", self.words[0])).at(&self.place)
        })?;
        Ok(ended.and_then(|(answer, seconds)| {
            score(&answer, seconds, seed, run, case)
                .map_err(|error| format!("its answer is no valid schedule: {error}"))
        }))
    }

    /// Generous, since a program has to start and a killed run ranks last.
    fn time_limit(&self, stop: Stop) -> Duration {
        let by_time = stop.time.map(|time| 2.0 * time.as_secs_f64() + 5.0);
        let by_evaluations = stop.evaluations.map(|count| 60.0 + count as f64 / 1000.0);
        Duration::try_from_secs_f64(self.timeout.or(by_time).or(by_evaluations).unwrap_or(3600.0))
            .unwrap_or(Duration::MAX)
    }
}

/// Nothing that the program says of its schedules is believed, except its count of evaluations.
fn score(answer: &str, seconds: f64, seed: u64, run: &Run<'_>, case: &Case<'_>) -> Result<Record> {
    let problem = run.load()?;
    let check = |text: &str| -> Result<Solution> {
        let solution = run.score(&*problem, &parse_schedule(text, &Place::default())?.rows, Seed(seed))?;
        match &solution.violations[..] {
            [] => Ok(solution),
            [only] => Err(Error::new(only)),
            [first, rest @ ..] => Err(Error::new(format!("{first}, and {}", count(rest.len(), "other violation")))),
        }
    };
    #[derive(Default, serde::Deserialize)]
    struct Extras {
        evaluations: Option<f64>,
        front: Option<Vec<Value>>,
    }
    let is_object = answer.trim_start().starts_with('{');
    let extras = if is_object { serde_json::from_str(answer).map_err(Error::caused_by)? } else { Extras::default() };
    let metrics = case.front_metrics();
    let points = extras.front.iter().flatten().filter(|_| !metrics.is_empty());
    let front = points.map(|point| check(&point.to_string())).collect::<Result<Vec<_>>>()?;
    let best = front.iter().min_by(|one, other| one.score.total_cmp(&other.score));
    let solved = Solved::direct(best.cloned().map_or_else(|| check(answer), Ok)?, seconds);
    let evaluations = extras.evaluations.map(|count| count as u64);
    Ok(Record { evaluations, ..Record::of(Solved { front, ..solved }, &metrics) })
}
