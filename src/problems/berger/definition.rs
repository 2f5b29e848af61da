//! The problem as run files, results and reports see it.

use serde_json::Value;

use super::expectation::cost;
use super::{Berger, Class, Parameters, Strategy, generate};
use crate::Result;
use crate::engine::independent::QueueModel;
use crate::model::{Metric, Slot, Timeline};
use crate::problems::queues::{Edits, Figures, Queue, Queued, queued_definition};
use crate::scenario::{Definition, Generate, Info, Input};
use crate::schedule::{Solution, View, ViewKind};

impl Definition for Berger {
    const INFO: Info = Info {
        objective: "qos",
        metrics: &[
            Metric::max("qos", "benefit - fairness x unfairness"),
            Metric::max("benefit", "mean benefit: 1 on time, falling with lateness"),
            Metric::min("unfairness", "mean of the justice below 0"),
        ],
        heuristics: Strategy::LISTED,
        task_keys: &["class", "expected_time", "expected_cost", "expected_bandwidth"],
        template: Some(include_str!("template.yaml")),
        ..Info::new("berger", "benefit and fairness for tasks with expectations (Sun et al.)")
    };

    type Parameters = Parameters;

    fn load(parameters: &Parameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.instance()?.clone(), *parameters, &input.goal).map_err(|error| error.at(input.place()))
    }

    queued_definition!();

    fn heuristic(&self, name: &str) -> Result<Solution> {
        Ok(self.describe(Strategy::named(name)?.schedule(self)))
    }

    fn generate(request: &Generate) -> Result<Value> {
        generate::run_file(request)
    }
}

impl Queued for Berger {
    #[inline]
    fn model(&self) -> &QueueModel {
        &self.model
    }

    #[inline]
    fn rise(&self, queues: &[Queue], edits: &Edits) -> Option<f64> {
        self.deltas.as_ref().map(|deltas| deltas.rise(self, queues, edits))
    }

    fn explain(&self, mut solution: Solution, timeline: Timeline) -> Solution {
        solution.views = self.views(&timeline);
        let (instance, expectations) = (self.instance().clone(), self.expectations().clone());
        let slack = self.parameters().slack;
        solution.schedule = solution.schedule.annotated(move |task, row| {
            let (expectation, slot) = (&expectations[task], &timeline.slots[task]);
            row.push("class", expectation.class.name());
            row.push("expected", expectation.amount);
            row.push("received", expectation.received(&instance, task, slot));
            row.push("justice", 0.0 - libm::log(expectation.shortfall(&instance, task, slot)));
            row.push("expected_time", expectation.time);
            row.push("benefit", expectation.benefit(slot.finish, slack));
            row.push("cost", cost(&instance, task, slot.vm));
            row.push("bandwidth", instance.vms()[slot.vm].bandwidth);
        });
        solution
    }

    #[inline]
    fn figures(&self, task: usize, slot: &Slot) -> Figures {
        let expectation = &self.expectations[task];
        let benefit = expectation.benefit(slot.finish, self.parameters.slack);
        let shortfall = expectation.shortfall(self.instance(), task, slot);
        let unfairness = if shortfall > 1.0 { libm::log(shortfall) } else { 0.0 };
        [benefit - self.parameters.fairness * unfairness, benefit, unfairness, 0.0]
    }
}

impl Berger {
    /// A timeline with its metrics, its faults and each task's figures.
    pub fn describe(&self, timeline: Timeline) -> Solution {
        self.present(timeline)
    }

    fn views(&self, timeline: &Timeline) -> Vec<View> {
        let mut by_class = Class::ALL.map(|class| (class, Vec::new()));
        for (task, (slot, expectation)) in timeline.slots.iter().zip(self.expectations().iter()).enumerate() {
            let justice = -libm::log(expectation.shortfall(self.instance(), task, slot));
            by_class[expectation.class as usize].1.push((justice, self.figures(task, slot)[1]));
        }
        let present = || by_class.iter().filter(|(_, tasks)| !tasks.is_empty());
        let means = |figure: fn(&(f64, f64)) -> f64| {
            present().map(move |(_, tasks)| {
                // A task that takes no time or costs nothing has infinite justice.
                let finite = || tasks.iter().map(figure).filter(|value| value.is_finite());
                finite().sum::<f64>() / finite().count() as f64
            })
        };
        let classes = ViewKind::Bars(present().map(|(class, _)| class.name().to_owned()).collect());
        vec![
            View::new("Justice by class", "class", "mean over its tasks", classes)
                .with("justice", means(|&(justice, _)| justice))
                .with("unfairness", means(|&(justice, _)| (-justice).max(0.0)))
                .with("benefit", means(|&(_, benefit)| benefit)),
        ]
    }
}
