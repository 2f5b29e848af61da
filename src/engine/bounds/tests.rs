//! Bounds on catalogues, against every plan of small ones.

use std::sync::Arc;

use super::Bounds;
use crate::engine::list::{published, random_catalogue};
use crate::engine::room::Station;
use crate::engine::tables::Tables;
use crate::model::{Fleet, Hardware, Instance, Metric, Metrics, Slot, Task, Timeline, Vm, VmType, Workload, later};
use crate::schedule::{Criteria, Goal};

fn with_bounds<T>(catalogue: &Instance, goal: &Goal, read: impl Fn(&Bounds<'_>) -> T) -> T {
    let (hardware, tasks) = (catalogue.hardware(), catalogue.tasks());
    let criteria = Criteria::among(Metrics::ALL.to_vec(), "cost", goal, hardware, tasks).unwrap();
    read(&Bounds::new(&Tables::new(&Arc::new(catalogue.clone().with_fleet(goal.fleet))), &criteria))
}

/// Visits the types and slots of every order of the tasks on every choice of VMs. Transfers take no time, which
/// only lowers the optimum.
fn every_plan(
    tables: &Tables,
    vms: &[(usize, Station)],
    slots: &[Option<Slot>],
    visit: &mut dyn FnMut(&[usize], Vec<Slot>),
) {
    if let Some(slots) = slots.iter().copied().collect() {
        return visit(&Vec::from_iter(vms.iter().map(|vm| vm.0)), slots);
    }
    for task in (0..slots.len()).filter(|&task| slots[task].is_none()) {
        let inputs = tables.instance.graph().inputs(task).iter();
        let ends: Option<Vec<f64>> = inputs.map(|edge| Some(slots[edge.from as usize]?.finish + edge.lag)).collect();
        let Some(ready) = ends.map(|ends| ends.into_iter().fold(tables.tasks[task].release, later)) else { continue };
        let is_free =
            |kind: &usize| tables.instance.vms()[*kind].rented.is_some() || vms.iter().all(|vm| vm.0 != *kind);
        let open = (0..vms.len()).map(|vm| (vm, vms[vm].0));
        for (vm, kind) in open.chain(tables.allowed(task).filter(is_free).map(|kind| (vms.len(), kind))) {
            let (mut vms, mut slots, duration) = (vms.to_vec(), slots.to_vec(), tables.instance.duration(task, kind));
            if duration.is_finite() {
                vms.extend((vm == vms.len()).then(|| (kind, Station::default())));
                let mut start = later(ready, tables.boots[kind]);
                if duration > 0.0 {
                    start = later(start, vms[vm].1.start_of(tables.need(task), tables.capacity(kind)));
                    vms[vm].1.admit(tables.need(task), start, start + duration);
                }
                slots[task] = Some(Slot { vm, start, finish: start + duration });
                every_plan(tables, &vms, &slots, visit);
            }
        }
    }
}

/// The makespan, the elastic and the fixed fleet's cost, and the rented VMs of every plan.
fn outcomes(catalogue: &Instance) -> Vec<(f64, [f64; 2], usize)> {
    let (mut outcomes, hardware) = (Vec::new(), catalogue.hardware());
    let tables = Tables::new(&Arc::new(catalogue.clone()));
    every_plan(&tables, &[], &vec![None; catalogue.tasks().len()], &mut |kinds, slots| {
        let (makespan, mut costs) = (Timeline::of(slots.clone()).makespan(), [0.0; 2]);
        for (vm, &kind) in kinds.iter().enumerate() {
            let own = || slots.iter().filter(|slot| slot.vm == vm);
            let first = own().map(|slot| slot.start).fold(f64::INFINITY, f64::min) - tables.boots[kind];
            for (cost, seconds) in
                costs.iter_mut().zip([own().map(|slot| slot.finish).fold(0.0, later) - first, makespan])
            {
                *cost += hardware.vms[kind].price.unwrap() * hardware.billed(seconds) / 3600.0;
            }
        }
        outcomes.push((makespan, costs, kinds.iter().filter(|&&kind| hardware.vms[kind].rented.is_some()).count()));
    });
    outcomes
}

#[test]
fn no_bound_passes_an_optimum() {
    let (mut cases, mut close) = (0, 0);
    for seed in 0..200 {
        let catalogue = random_catalogue(seed, 4);
        let all = outcomes(&catalogue);
        for (fleet, max_vms) in
            [(Fleet::Elastic, None), (Fleet::Fixed, None), (Fleet::Fixed, Some(1 + seed as u32 % 2))]
        {
            let allowed = all.iter().filter(|plan| max_vms.is_none_or(|most| plan.2 <= most as usize));
            let mut plans = Vec::from_iter(allowed.map(|plan| (plan.0, plan.1[usize::from(fleet == Fleet::Fixed)])));
            plans.sort_by(|one, other| one.partial_cmp(other).unwrap());
            plans.dedup_by(|next, kept| next.1 >= kept.1);
            plans.push((f64::INFINITY, plans[plans.len() - 1].1));
            for (makespan, cost) in plans {
                let goal =
                    Goal { fleet, max_vms, deadline: makespan.is_finite().then_some(makespan), ..Goal::default() };
                let bound = with_bounds(&catalogue, &goal, |bounds| {
                    // An infinite one, which says that there is no schedule, would be passed over.
                    later(bounds.of(Metric::COST), bounds.energetic().unwrap().cost(|_| bounds.lenient(makespan)))
                });
                let goal = Goal { budget: Some(cost), ..goal };
                let (time, proof) =
                    with_bounds(&catalogue, &goal, |bounds| (bounds.of(Metric::MAKESPAN), bounds.proof()));
                assert!(bound <= cost + 1e-9 && time <= makespan + 1e-9, "seed {seed}, {goal:?}: {bound}, {time}");
                assert_eq!(proof, None, "seed {seed}, {goal:?}");
                (cases, close) = (cases + 1, close + usize::from(bound >= 0.8 * cost));
            }
        }
    }
    assert!(2 * close > cases, "{close} of {cases}");
}

#[test]
fn tasks_that_must_overlap_pay_for_a_vm_each() {
    let offer = |name, mips, price| VmType::new(Vm { price: Some(price), boot: 60.0, ..Vm::new(name, mips) });
    let rent = [offer("slow", 1000.0, 1.0), offer("fast", 2000.0, 3.0)].into();
    let tasks = (0..5).map(|task| Task::timed(format!("t{task}"), 600.0));
    let hardware = Hardware { rent, billing: Some(3600.0), ..Hardware::default() };
    let catalogue = Instance::new(Workload::of(tasks), hardware).unwrap();
    let by = |deadline| Goal { deadline: Some(deadline), ..Goal::default() };
    for (deadline, cost) in [(360.0, 15.0), (660.0, 5.0), (3600.0, 1.0)] {
        let bound = with_bounds(&catalogue, &by(deadline), |bounds| bounds.objective());
        assert!((bound - cost).abs() < 1e-5, "{bound} by {deadline}");
    }
    let proof = |goal: &Goal| with_bounds(&catalogue, goal, |bounds| bounds.proof());
    assert_eq!(proof(&by(300.0)).unwrap(), "no fleet can finish in less than 6 min (360 s)");
    assert!(proof(&Goal { max_vms: Some(2), ..by(660.0) }).unwrap().contains("(810 s)"));
    let fastest =
        with_bounds(&catalogue, &Goal { budget: Some(2.0), ..Goal::of("makespan") }, |bounds| bounds.objective());
    assert!((1500.0..=1860.0).contains(&fastest), "{fastest}");
}

#[test]
#[ignore = "needs the reference data"]
fn the_cost_bound_is_near_the_best_known_costs() {
    let log = |(catalogue, deadline, costs): (Instance, f64, Vec<Option<f64>>)| {
        let goal = Goal { deadline: Some(deadline), ..Goal::default() };
        let ratio = costs.into_iter().flatten().fold(f64::INFINITY, f64::min)
            / with_bounds(&catalogue, &goal, |bounds| bounds.objective());
        assert!(ratio >= 1.0 - 1e-9, "{ratio} by {deadline}");
        ratio.ln()
    };
    let logs: Vec<f64> = published().into_iter().map(log).collect();
    let ratio = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    println!("{ratio}");
    assert!(ratio < 1.4, "{ratio}");
}
