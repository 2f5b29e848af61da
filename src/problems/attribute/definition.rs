//! The problem as run files, results and reports see it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::method::nearest_class;
use super::profile::ATTRIBUTES;
use super::{Attribute, Method, Parameters, Prefer, generate};
use crate::Result;
use crate::engine::independent::QueueModel;
use crate::model::{Metric, Slot, Timeline};
use crate::problems::queues::{Figures, Queued, queued_definition};
use crate::scenario::{Choice, Definition, Generate, Info, Input};
use crate::schedule::{Solution, View, ViewKind};
use crate::text::figure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AtaParameters {
    #[serde(default)]
    prefer: Prefer,
}

impl Definition for Attribute {
    const INFO: Info = Info {
        objective: "fit",
        metrics: &[
            Metric::max("fit", "mean Ctp: closeness, scaled by the VM's size"),
            Metric::min("satisfaction", "mean Jvalue: ln(demand / score), above 0 where VMs give too little"),
            Metric::max("closeness", "mean Csp: how near each VM is to its task's proportions"),
            Metric::min("shortfall", "mean demand left unmet"),
        ],
        heuristics: Method::LISTED,
        task_keys: &["demand", "samples"],
        vm_keys: &["scores"],
        template: Some(include_str!("template.yaml")),
        ..Info::new("attribute", "the fit of VMs to tasks' demands, within a makespan (Xie et al.)")
    };

    type Parameters = Parameters;

    fn load(parameters: &Parameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.instance()?.clone(), *parameters, &input.goal)
    }

    queued_definition!();

    fn heuristic(&self, name: &str) -> Result<Solution> {
        self.heuristic_with(&Choice::named(name))
    }

    fn heuristic_with(&self, choice: &Choice) -> Result<Solution> {
        let method = match Method::named(&choice.name)? {
            Method::Ata(_) => Method::Ata(choice.parameters.decode::<AtaParameters>()?.prefer),
            method => choice.expect_no_parameters().map(|()| method)?,
        };
        Ok(self.describe(method.schedule(self)))
    }

    fn generate(request: &Generate) -> Result<Value> {
        generate::run_file(request)
    }
}

impl Queued for Attribute {
    #[inline]
    fn model(&self) -> &QueueModel {
        &self.model
    }

    fn explain(&self, mut solution: Solution, timeline: Timeline) -> Solution {
        if let Some(reference) = self.reference() {
            let [deadline, stretch, makespan] =
                [self.deadline(), self.parameters().stretch, reference.makespan()].map(figure);
            solution
                .notes
                .push(format!("the deadline is {deadline}: `stretch` {stretch} x Min-Min's makespan of {makespan}"));
        }
        let (problem, performances) = (self.clone(), self.class_performances());
        let by_class = ATTRIBUTES.iter().zip(performances).map(|(name, mean)| ((*name).to_owned(), json!(mean)));
        solution.details.insert("deadline".to_owned(), json!(self.deadline()));
        solution.details.insert("crgp".to_owned(), by_class.collect());
        solution.views = self.views(&timeline);
        solution.schedule = solution.schedule.annotated(move |task, row| {
            let (slot, parameters) = (&timeline.slots[task], problem.parameters());
            let (demand, scores) = (problem.demands()[task].point(), problem.scores()[slot.vm]);
            row.push("class", ATTRIBUTES[demand.class()]);
            row.push("vm_class", ATTRIBUTES[scores.class()]);
            for (metric, figure) in Self::INFO.metrics.iter().zip(problem.figures(task, slot)) {
                row.push(metric.name, figure);
            }
            row.push("rgp", scores.overall(parameters.vm_weights));
            row.push("jgr", demand.overall(parameters.task_weights));
            row.push("jrc", nearest_class(demand.overall(parameters.task_weights), performances).1);
        });
        solution
    }

    #[inline]
    fn figures(&self, task: usize, slot: &Slot) -> Figures {
        let (demand, scores) = (&self.demands[task], self.scores[slot.vm]);
        let satisfaction = demand.satisfaction(scores, self.parameters.satisfaction_weights);
        let closeness = demand.closeness(scores);
        [self.sizes[slot.vm] * closeness, satisfaction, closeness, demand.shortfall(scores)]
    }
}

impl Attribute {
    /// A timeline with its metrics, its faults and each task's figures.
    pub fn describe(&self, timeline: Timeline) -> Solution {
        self.present(timeline)
    }

    fn views(&self, timeline: &Timeline) -> Vec<View> {
        let (mut sums, mut counts) = ([[0.0; 2]; 3], [[0.0; 3]; 3]);
        for (task, (slot, demand)) in timeline.slots.iter().zip(self.demands()).enumerate() {
            let (class, [fit, _, closeness, _]) = (demand.point().class(), self.figures(task, slot));
            sums[class] = [sums[class][0] + fit, sums[class][1] + closeness];
            counts[class][self.scores()[slot.vm].class()] += 1.0;
        }
        let means = |figure: usize| (0..3).map(move |class| sums[class][figure] / counts[class].iter().sum::<f64>());
        let (classes, across) = (ATTRIBUTES.map(str::to_owned).to_vec(), "the task's largest demand");
        let fit = View::new("Fit by class", across, "mean over its tasks", ViewKind::Bars(classes.clone()));
        let placed = View::new("Where each class runs", across, "tasks", ViewKind::Stacked(classes));
        let on_class =
            |view: View, vms: usize| view.with(&format!("{} VMs", ATTRIBUTES[vms]), counts.map(|row| row[vms]));
        vec![fit.with("fit", means(0)).with("closeness", means(1)), (0..3).fold(placed, on_class)]
    }
}
