//! What a tuning found.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::candidates::is_same;
use crate::Result;
use crate::document::to_yaml;
use crate::scenario::Choice;
use crate::stats::{Analysis, InstanceAnalysis, Observation, same};
use crate::text::{count, list, percent, printable};

/// The winner of a tuning. It displays as a few sentences.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The winning setting. It states only what differs from the solver's defaults, or what the study stated.
    pub solver: Choice,
    /// The setting that it had to beat.
    pub start: Choice,
    /// The number of settings that were raced.
    pub candidates: usize,
    /// The runs that the races took.
    pub runs: usize,
    /// The instances that they were raced on.
    pub raced: Vec<String>,
    /// Those that the gain was measured on. If the study has only one, that is measured again on new seeds.
    pub held_out: Vec<String>,
    /// How the winner did there.
    pub gain: Gain,
}

/// The winner against the starting setting, in runs that had no part in choosing it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Gain {
    /// By what share its median is better: the mean over the instances where both have a feasible one.
    pub share: Option<f64>,
    /// The number of those instances.
    pub instances: usize,
    /// The statistics of those runs, under the names `tuned` and `untuned`.
    pub analysis: Analysis,
}

impl Gain {
    pub(super) fn of(runs: &[Observation]) -> Result<Self> {
        let analysis = Analysis::of(runs, None)?;
        let gain = |instance: &InstanceAnalysis| {
            let [tuned, untuned] = [0, 1].map(|side| instance.solvers[side].median_cost());
            if tuned.is_finite() && same(tuned, untuned) { 0.0 } else { (untuned - tuned) / untuned.abs() }
        };
        let gains: Vec<f64> = analysis.instances.iter().map(gain).filter(|gain| gain.is_finite()).collect();
        let share = (!gains.is_empty()).then(|| gains.iter().sum::<f64>() / gains.len() as f64);
        Ok(Self { share, instances: gains.len(), analysis })
    }
}

impl Tuned {
    /// A run file's `solver` key, below comments that give the gain.
    pub fn to_yaml(&self) -> Result<String> {
        let comments: String = self.to_string().lines().map(|line| format!("# {line}\n")).collect();
        Ok(comments + &to_yaml(&json!({"solver": self.solver})))
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, start, candidates, runs, raced, held_out, gain } = self;
        let line = |choice: &Choice| printable(&json!(choice).to_string()).into_owned();
        writeln!(out, "Raced {candidates} settings in {runs} runs on {}.", count(raced.len(), "instance"))?;
        if is_same(solver, start) {
            writeln!(out, "None beat the starting setting, {}.", line(start))?;
        } else {
            writeln!(out, "The winner is {}, tuned from {}.", line(solver), line(start))?;
        }
        let place = match held_out.len() {
            0 => "new seeds, as one instance leaves none to be held out".to_owned(),
            all => {
                let names = list(held_out.iter().map(|name| printable(name).into_owned()));
                format!("{} ({names})", count(all, "held-out instance"))
            }
        };
        match gain.share {
            Some(share) => writeln!(out, "Its gain is {} on {place}.", percent(Some(share)))?,
            None => writeln!(out, "No gain could be measured on {place}: too few runs were feasible.")?,
        }
        if gain.share.is_some_and(|share| share < 0.0) && !is_same(solver, start) {
            writeln!(out, "That is a loss: keep the starting setting, or race with more runs.")?;
        }
        let unmeasured = gain.analysis.instances.len() - gain.instances;
        if unmeasured > 0 && gain.share.is_some() {
            writeln!(out, "That leaves out {unmeasured} of them, where a median is infeasible or 0.")?;
        }
        let mut verdict = gain.analysis.verdict.text.iter().filter(|_| !is_same(solver, start));
        verdict.try_for_each(|sentence| writeln!(out, "{sentence}"))
    }
}
