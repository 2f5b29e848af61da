//! The problem as run files, results and reports see it.

use serde_json::{Value, json};

use super::heuristics::Method;
use super::placement::renumbered;
use super::{Layer, Layered, Location, Parameters, Placement, Terms, check, generate, rows};
use crate::model::{Metric, Timeline};
use crate::scenario::{Definition, Generate, Info, Input};
use crate::schedule::{Allowance, Criteria, Row, Solution, View, ViewKind};
use crate::text::{count, figure};
use crate::{Error, Result};

/// The entities of each layer.
const LAYERS: [&str; 4] = ["unit", "thread", "VM", "host"];

impl Definition for Layered {
    const INFO: Info = Info {
        objective: "time",
        metrics: &[
            Metric::min("time", "computation, synchronisation, communication and switching, over four layers"),
            Metric::max("md", "matching degree: computation_time / time"),
            Metric::min("computation_time", "the runtime that parallel threads do not save"),
            Metric::min("sync_time", "longest - shortest entity, summed over all groups"),
            Metric::min("com_time", "the data that pass between entities"),
            Metric::min("switch_time", "the entities per core in use"),
            Metric::max("preference", "how easy the placement is to develop and deploy; at least `f0`"),
        ],
        heuristics: Method::LISTED,
        template: Some(include_str!("template.yaml")),
        ..Info::new("layered", "units in threads, threads in VMs, VMs on hosts (Chen et al.)")
    };

    type Parameters = Parameters;

    fn load(parameters: &Parameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.workload()?, input.hardware()?, *parameters, &input.goal)
    }

    fn criteria(&self) -> Option<&Criteria> {
        Some(&self.criteria)
    }

    fn solution(&self, genome: &Vec<u16>) -> Solution {
        self.describe(&self.decode(genome))
    }

    fn heuristic(&self, name: &str) -> Result<Solution> {
        let placement = Method::named(name)?.place(self, &mut None, &|| false);
        Ok(self.describe(&placement.ok_or_else(|| Error::new(format!("`{name}` cannot plan with this `com`")))?))
    }

    /// A unit that the rows leave out takes a parent's location, or else the listed ones in turn.
    fn encode(&self, rows: &[Row]) -> Result<Vec<u16>> {
        let listed = rows::read(self, rows, &mut Vec::new())?;
        let (mut placement, known) = (vec![Location::default(); self.units()], Vec::from_iter(listed.iter().flatten()));
        let mut turns = known.into_iter().cycle();
        for unit in self.order.iter().map(|&unit| unit as usize) {
            let parent = self.instance.graph().inputs(unit).iter().find_map(|flow| listed[flow.from as usize]);
            placement[unit] =
                listed[unit].or(parent).or_else(|| turns.next().copied()).map(|(at, _)| at).unwrap_or_default();
        }
        Ok(self.genome(&placement))
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        let mut violations = Vec::new();
        let listed: Option<(Placement, Vec<&Row>)> = rows::read(self, rows, &mut violations)?.into_iter().collect();
        let Some((placement, rows)) = listed else { return Ok(Solution::unscored().violating(violations)) };
        let timeline = rows::timeline(self, &placement, &rows)?.unwrap_or_else(|| self.timeline(&placement));
        let names = rows.iter().map(|row| [row.extra("thread").unwrap_or_default().into_owned(), row.vm.clone()]);
        let allowance = Allowance::six_decimals(&timeline.slots);
        Ok(self.present(placement, timeline, names.collect(), allowance).violating(violations))
    }

    fn impossible(&self) -> Option<String> {
        let (parameters, path) = (&self.parameters, self.critical_path());
        let highest = parameters.preference([1.0, 0.0, 0.0, 0.0]);
        if parameters.violation(highest) > 0.0 {
            return Some(format!("the highest preference, that of a single thread, is {}", figure(highest)));
        }
        let is_late = self.criteria.deadline().is_some_and(|deadline| deadline < path * (1.0 - 1e-9));
        is_late.then(|| format!("the critical path takes {}", figure(path)))
    }

    fn generate(request: &Generate) -> Result<Value> {
        generate::run_file(request)
    }
}

impl Layered {
    /// A placement with its timeline, its metrics, its faults and each unit's figures.
    pub fn describe(&self, placement: &[Location]) -> Solution {
        let placement = renumbered(placement);
        let names = placement.iter().map(|at| [format!("thread-{}", at.thread), format!("vm-{}", at.vm)]);
        let (names, timeline) = (names.collect(), self.timeline(&placement));
        self.present(placement, timeline, names, Allowance::EXACT)
    }

    /// `names` are those of each unit's thread and VM.
    fn present(
        &self,
        placement: Placement,
        timeline: Timeline,
        names: Vec<[String; 2]>,
        allowance: Allowance,
    ) -> Solution {
        let (instance, levels, terms) = (self.instance.clone(), self.levels.clone(), self.terms(&placement));
        let mut violations = check::verify(self, &placement, &timeline);
        if self.parameters.violation(terms.preference) > 0.0 {
            let (preference, least) = (figure(terms.preference), figure(self.parameters.f0));
            violations.push(format!("preference {preference} is below the `f0` of {least}").into());
        }
        let mut solution =
            self.criteria.describe_within(allowance, &instance, timeline, &terms.metrics()).violating(violations);
        let [units, threads, vms, hosts] = [0, 1, 2, 3].map(|layer| count(terms.layers[layer].entities, LAYERS[layer]));
        solution.notes.push(format!("{units} in {threads} in {vms} on {hosts}"));
        if self.has_listed_vms {
            solution.notes.push(
                "`layered` forms its own VMs: the speeds, links and prices of the listed ones are not used".into(),
            );
        }
        solution.details.insert("layers".to_owned(), json!(terms.layers));
        solution.views = views(&terms);
        solution.schedule = solution.schedule.annotated(move |unit, row| {
            let ([thread, vm], graph) = (&names[unit], instance.graph());
            let host = std::mem::replace(&mut row.vm, vm.clone());
            row.push("thread", thread.as_str());
            row.push("host", host);
            row.push("level", levels[unit]);
            let flows = graph.inputs(unit).iter().chain(graph.outputs(unit));
            let mut data = [0.0; 4];
            for flow in flows {
                let (from, to) = (placement[flow.from as usize], placement[flow.to as usize]);
                let apart = [from.thread != to.thread, from.vm != to.vm, from.host != to.host];
                data[apart.into_iter().filter(|&apart| apart).count()] += flow.size;
            }
            let columns = ["mb_in_thread", "mb_between_threads", "mb_between_vms", "mb_between_hosts"];
            columns.into_iter().zip(data).for_each(|(column, megabytes)| row.push(column, megabytes));
        });
        solution
    }
}

fn views(terms: &Terms) -> Vec<View> {
    let names = || LAYERS.map(|entity| format!("{entity}s")).into_iter();
    let term = |of: fn(&Layer) -> f64| terms.layers.iter().map(of).chain([0.0]);
    let columns = ViewKind::Stacked(names().chain(["computation".to_owned()]).collect());
    vec![
        View::new("Time by layer", "layer", "seconds", columns)
            .with("synchronisation", term(|layer| layer.sync_time))
            .with("communication", term(|layer| layer.com_time))
            .with("switching", term(|layer| layer.switch_time))
            .with("computation", [0.0, 0.0, 0.0, 0.0, terms.computation_time]),
        View::new("Parallelism by layer", "layer", "I", ViewKind::Bars(names().collect()))
            .with("parallelism", terms.layers.map(|layer| layer.parallelism)),
    ]
}
