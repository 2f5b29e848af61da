//! The problem as run files see it.

use serde_json::Value;

use super::dispatch::Policy;
use super::provisioning::Provisioning;
use super::{Heuristic, Plan, Workflow, generate};
use crate::engine::bounds::Bounds;
use crate::engine::list::{Placing, Scheduler};
use crate::engine::tables::Direction;
use crate::model::{Sharing, Timeline, VmId};
use crate::scenario::{Definition, Generate, Info, Input, NoParameters};
use crate::schedule::{Criteria, Replay, Row, Solution, View, ViewKind, replay};
use crate::{Error, Result};

/// The points of the chart of busy cores.
const CHART_POINTS: usize = 120;

const HEURISTICS: [(&str, &str); Heuristic::ALL.len() + Provisioning::ALL.len() + Policy::ALL.len()] = {
    let mut all = [("", ""); _];
    let (listing, others) = all.split_at_mut(Heuristic::ALL.len());
    let (provisioning, executors) = others.split_at_mut(Provisioning::ALL.len());
    executors.copy_from_slice(Policy::LISTED);
    listing.copy_from_slice(&Heuristic::LISTED);
    provisioning.copy_from_slice(Provisioning::LISTED);
    all
};

impl Definition for Workflow {
    const INFO: Info = Info {
        heuristics: &HEURISTICS,
        rents: true,
        noise: true,
        resources: true,
        dispatches: true,
        template: Some(include_str!("template.yaml")),
        ..Info::new("workflow", "task graphs, release times, and tasks that share a VM's cores and RAM")
    };

    type Parameters = NoParameters;

    fn load(_: &NoParameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.instance()?.clone(), &input.goal)
    }

    fn criteria(&self) -> Option<&Criteria> {
        Some(&self.criteria)
    }

    fn solution(&self, plan: &Plan) -> Solution {
        if self.has_executor() {
            return self.executed(plan);
        }
        if self.risk.is_some() {
            return self.present(self.as_launched(plan));
        }
        self.present(self.timeline(&self.retimed(plan, &|| false)))
    }

    fn heuristic(&self, name: &str) -> Result<Solution> {
        if self.has_executor() || Policy::named(name).is_ok() {
            return self.executed_heuristic(name);
        }
        if let Some(schedule) = self.batch_heuristic {
            return Ok(self.present(schedule(self.instance(), name)?));
        }
        if let Ok(heuristic) = Provisioning::named(name) {
            let mut leased = heuristic
                .run(self, &|_, _| true, &|| false)
                .ok_or_else(|| Self::INFO.cannot("find VMs for the tasks"))?;
            leased.timeline.slots.iter_mut().for_each(|slot| slot.vm = leased.vms[slot.vm]);
            return Ok(self.present(self.timeline(&self.plan(&leased.timeline))));
        }
        Ok(self.present_listed(Heuristic::named(name)?.schedule(self.instance())?))
    }

    /// Tasks that the rows leave out, or put on a VM that is gone, go where they finish first.
    fn encode(&self, rows: &[Row]) -> Result<Plan> {
        if self.has_executor() {
            return self.encode_priorities(rows);
        }
        let (tables, Replay { slots: given, timeline, .. }) = (&*self.tables, replay(self.instance(), rows)?);
        let times =
            |task: usize| given[task].map(|slot| [slot.start, slot.finish].map(|time| time.max(0.0).abs().to_bits()));
        let order = tables.instance.graph().order_by(times);
        if let Some(timeline) = timeline {
            let plan = Plan::new(order, timeline.slots.iter().map(|slot| slot.vm as VmId).collect());
            return Ok(self.launched(plan, &timeline.launched(self.instance()).launches));
        }
        let bias = |task: usize, vm, _| if given[task].is_none_or(|slot| slot.vm == vm) { 0.0 } else { f64::INFINITY };
        let timeline = Scheduler::new(tables, Direction::Forward, Placing::Insert, &|| false).run(&order, bias);
        timeline.map(|timeline| self.plan(&timeline)).ok_or_else(|| Error::new("the schedule cannot be completed"))
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        if self.has_executor() {
            return self.criteria.check_executed(self.instance(), rows);
        }
        Ok(self.criteria.check(self.instance(), replay(self.instance(), rows)?, |_| Vec::new()))
    }

    fn impossible(&self) -> Option<String> {
        Bounds::new(&self.tables, &self.criteria).proof()
    }

    fn generate(request: &Generate) -> Result<Value> {
        generate::run_file(request)
    }
}

impl Workflow {
    pub(super) fn present(&self, mut timeline: Timeline) -> Solution {
        // A launch that is just in time without noise would delay tasks with it.
        if self.risk.is_some() && !self.needs.leases {
            timeline.launches = vec![0.0; self.tables.vms.len()];
        }
        let views = Vec::from_iter(self.busy_cores(&timeline));
        Solution { views, ..self.criteria.planned(self.instance(), timeline) }
    }

    /// The same for a list schedule. On shared links its starts alone would have each VM up from when its first input
    /// is sent, so a goal that pays for leases chooses the launches.
    pub(super) fn present_listed(&self, timeline: Timeline) -> Solution {
        let (hardware, edges) = (self.instance().hardware(), &self.instance().workload().edges);
        let is_early = hardware.network.sharing == Sharing::Fair && edges.iter().any(|edge| edge.size > 0.0);
        self.present(if is_early && self.needs.leases { self.timeline(&self.plan(&timeline)) } else { timeline })
    }

    /// Shows where the graph, and where the hardware, holds the schedule back.
    pub(super) fn busy_cores(&self, timeline: &Timeline) -> Option<View> {
        let width = Some(timeline.makespan() / CHART_POINTS as f64).filter(|width| width.is_normal())?;
        let mut busy = [0.0; CHART_POINTS];
        for (slot, task) in timeline.slots.iter().zip(&self.tables.tasks) {
            let (from, to) = (slot.start / width, slot.finish / width);
            for (point, busy) in busy.iter_mut().enumerate().take(to.ceil() as usize).skip(from as usize) {
                *busy += (to.min(point as f64 + 1.0) - from.max(point as f64)) * f64::from(task.cores);
            }
        }
        let times = (0..CHART_POINTS).map(|point| (point as f64 + 0.5) * width).collect();
        let all = [self.instance().hardware().cores() as f64; CHART_POINTS];
        Some(View::new("Cores in use", "seconds", "cores", ViewKind::Lines(times)).with("busy", busy).with("all", all))
    }
}
