//! Transfers that share links.

use std::sync::Arc;

use metasched::model::{Edge, Hardware, Instance, Task, Timeline, Vm, Workload};
use metasched::problems::workflow::Heuristic;
use metasched::scenario::{Definition, Goal, Row, Solution};
use metasched::search::{Encoding, Problem, Rng, Seed};

use crate::common::{Scratch, assert_close, data};
use crate::simgrid;
use crate::support::{auto, parse, problem};

/// VMs `a` to `d`, with 10 MB/s but for `more`. Task `a1` can run only on `a`, and so on. Each takes a second.
fn run_file(more: &str, tasks: &str, edges: &[(&str, &str, &str)]) -> String {
    let task = |name: &str| format!("{{name: {name}, runtime: 1, vms: [{}]}}", &name[..1]);
    let edge = |(from, to, keys): &(&str, &str, &str)| format!("{{from: {from}, to: {to}, {keys}}}");
    let vm = |name| format!("{{name: {name}, mips: 1000, bandwidth: 10, price: 3600}}");
    let run = format!(
        "hardware:\n  vms: [{}]\n  network: {{}}\nworkload: {{tasks: [{}], edges: [{}]}}\n",
        ["a", "b", "c", "d"].map(vm).join(", "),
        Vec::from_iter(tasks.split(' ').map(task)).join(", "),
        Vec::from_iter(edges.iter().map(edge)).join(", ")
    );
    match more.split_once(" => ") {
        Some((old, new)) => run.replacen(old, new, 1),
        None => run,
    }
}

/// Asserts the ends of the transfers, by the engine and by the checker's own play.
#[track_caller]
fn assert_arrivals(more: &str, tasks: &str, edges: &[(&str, &str, &str)], expected: &[f64]) {
    let problem = problem(&parse(&run_file(more, tasks, edges)), &Goal::default());
    let untimed = Vec::from_iter(tasks.split(' ').map(|task| Row::new(task, &task[..1])));
    for solution in [problem.heuristic("heft").unwrap(), problem.check(&untimed).unwrap()] {
        assert_eq!(solution.violations, [""; 0]);
        assert_eq!(solution.transfers.iter().count(), expected.len());
        solution.transfers.iter().zip(expected).for_each(|(transfer, &end)| assert_close(transfer.finish, end, 1e-12));
        assert_close(solution.objective.unwrap(), expected.iter().copied().fold(0.0, f64::max) + 1.0, 1e-12);
    }
}

const FAN_OUT: [(&str, &str, &str); 2] = [("a1", "b1", "size: 10"), ("a1", "c1", "size: 30")];

#[test]
fn transfers_halve_an_uplink_or_a_downlink_until_one_ends() {
    assert_arrivals("", "a1 b1 c1", &FAN_OUT, &[3.0, 5.0]);
    assert_arrivals("", "a1 b1 c1", &[("b1", "a1", "size: 10"), ("c1", "a1", "size: 30")], &[3.0, 5.0]);
    assert_arrivals("network: {} => network: {sharing: none}", "a1 b1 c1", &FAN_OUT, &[2.0, 4.0]);
}

#[test]
fn an_uplink_and_a_downlink_are_apart() {
    assert_arrivals("", "a1 b1 a2 b2", &[("a1", "b2", "size: 20"), ("b1", "a2", "size: 20")], &[3.0, 3.0]);
}

#[test]
fn what_one_transfer_cannot_use_goes_to_the_others() {
    // `b` takes 2 MB/s, which leaves 8 to `c`.
    let narrow = "b, mips: 1000, bandwidth: 10 => b, mips: 1000, bandwidth: 2";
    assert_arrivals(narrow, "a1 b1 c1", &FAN_OUT, &[6.0, 4.75]);
    // Three share the downlink of `d`, which leaves 20/3 of the uplink of `a` to `b`.
    let edges = [("a1", "d1"), ("a1", "b2"), ("b1", "d1"), ("c1", "d1")].map(|(from, to)| (from, to, "size: 20"));
    assert_arrivals("", "a1 b1 c1 d1 b2", &edges, &[7.0, 4.0, 7.0, 7.0]);
}

#[test]
fn a_tier_caps_each_transfer_and_its_latency_comes_first() {
    let tier = |keys| format!("network: {{}} => network: {{same_datacenter: {{{keys}}}}}");
    assert_arrivals(&tier("bandwidth: 4"), "a1 b1 c1", &FAN_OUT, &[3.5, 8.5]);
    assert_arrivals(&tier("bandwidth: 8, latency: 2"), "a1 b1 c1", &FAN_OUT, &[5.0, 7.5]);
}

#[test]
fn a_delay_takes_no_link() {
    let edges = [FAN_OUT[0], FAN_OUT[1], ("a1", "d1", "size: 500, delay: 3")];
    assert_arrivals("", "a1 b1 c1 d1", &edges, &[3.0, 5.0, 4.0]);
}

#[test]
fn a_transfer_takes_no_link_until_its_receiver_is_up() {
    // The first is alone until 1.5, and has 5 MB left.
    assert_arrivals("name: c, => name: c, boot: 1.5,", "a1 b1 c1", &FAN_OUT, &[2.5, 5.0]);
}

#[test]
fn check_holds_a_schedule_to_the_sharing_that_made_it() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", run_file("", "a1 b1 c1", &FAN_OUT));
    let solved = scratch.run("solve run.yaml --solver heft --sharing none --json").exits(0);
    assert_eq!((&solved.json()["sharing"], &solved.json()["objective"]), (&"none".into(), &5.0.into()));
    scratch.write("result.json", solved.stdout).run("check run.yaml result.json").exits(0);
    let refused = scratch.run("check run.yaml result.json --sharing fair").exits(1).stdout;
    assert!(refused.contains("`c1` starts at 4, before its input from `a1` arrives at 5"), "{refused}");
    scratch.run("solve run.yaml --sharing nnoe").refuses(&["nnoe", "none"]);
}

#[test]
fn a_lease_covers_its_slowed_transfers_and_begins_when_the_first_is_sent() {
    let problem = problem(&parse(&run_file("", "a1 b1 c1", &FAN_OUT)), &Goal::of("cost"));
    let row = |(task, start): (&str, f64)| Row { start: Some(start), ..Row::new(task, &task[..1]) };
    let checked = problem.check(&[("a1", 0.0), ("b1", 3.0), ("c1", 5.0)].map(row)).unwrap();
    assert_eq!(checked.objective, Some(5.0 + 3.0 + 5.0));
}

#[test]
fn a_vm_whose_inputs_come_early_is_launched_just_in_time_for_them() {
    let edges = [("a1", "b1", "size: 10"), ("a1", "b2", "size: 10")];
    let run = run_file("", "a1 b1 b2", &edges).replace("vms: [b]", "vms: [b], release: 100");
    let solution = auto(&problem(&parse(&run), &Goal::of("cost")), 50);
    assert_eq!(solution.violations, [""; 0]);
    // Each lease covers both transfers and its own tasks, which is the least, or `a` is left idle for a while.
    assert!((7.0..=8.0).contains(&solution.objective.unwrap()), "{:?}", solution.leases);
}

/// Far more data than the links can take, between VMs of unlike bandwidths.
fn congested(seed: u64, tasks: u32, vms: usize) -> Arc<Instance> {
    let rng = &mut Rng::new(Seed(seed));
    let vm = |index: usize| Vm { bandwidth: rng.pick(&[3.0, 10.0, 10.0, 40.0]), ..Vm::new(index.to_string(), 1000.0) };
    let mut hardware = Hardware::of((0..vms).map(vm));
    hardware.network.same_datacenter.bandwidth = rng.pick(&[2.0, f64::INFINITY, f64::INFINITY]);
    let mut workload = Workload::of((0..tasks).map(|task| Task::timed(task.to_string(), rng.between(0.1, 2.0))));
    for to in (tasks / 4..tasks).flat_map(|to| [to; 3]) {
        workload.edges.push(Edge::new(rng.below(to as usize) as u32, to, rng.between(1.0, 60.0)));
    }
    Arc::new(Instance::new(workload, hardware).unwrap())
}

fn random_solution(instance: &Arc<Instance>) -> (Timeline, Solution) {
    let problem = problem(instance, &Goal::default());
    let plan = problem.encoding().random(&mut Rng::new(Seed(1)));
    (problem.timeline(&plan), problem.solution(&plan))
}

/// The ends of transfers by progressive filling from nothing at every event, as the definition has it.
fn by_definition(instance: &Instance, timeline: &Timeline) -> Vec<f64> {
    let (hardware, slot) = (instance.hardware(), |task: u32| timeline.slots[task as usize]);
    let edges = Vec::from_iter(instance.workload().edges.iter().filter(|edge| slot(edge.from).vm != slot(edge.to).vm));
    let links = |edge: usize| [2 * slot(edges[edge].from).vm, 2 * slot(edges[edge].to).vm + 1];
    let (mut left, mut ends, mut now) =
        (Vec::from_iter(edges.iter().map(|edge| edge.size)), vec![0.0; edges.len()], 0.0);
    while now < f64::INFINITY {
        let active =
            Vec::from_iter((0..edges.len()).filter(|&edge| left[edge] > 1e-9 && slot(edges[edge].from).finish <= now));
        let (mut rising, mut rates) = (active.clone(), vec![0.0; edges.len()]);
        while !rising.is_empty() {
            let on =
                |set: &[usize], link| Vec::from_iter(set.iter().copied().filter(|&edge| links(edge).contains(&link)));
            let spare = |link: usize| {
                hardware.vms[link / 2].bandwidth - on(&active, link).iter().map(|&edge| rates[edge]).sum::<f64>()
            };
            let shares =
                Vec::from_iter((0..2 * hardware.vms.len()).map(|link| spare(link) / on(&rising, link).len() as f64));
            let cap = hardware.network.same_datacenter.bandwidth - rates[rising[0]];
            let room = |edge: usize| links(edge).map(|link| shares[link]).into_iter().fold(cap, f64::min);
            let step = rising.iter().map(|&edge| room(edge)).fold(f64::INFINITY, f64::min);
            rising.iter().for_each(|&edge| rates[edge] += step);
            rising.retain(|&edge| room(edge) > step + 1e-12);
        }
        let starts = edges.iter().map(|edge| slot(edge.from).finish).filter(|&start| start > now);
        let next =
            active.iter().map(|&edge| now + left[edge] / rates[edge]).chain(starts).fold(f64::INFINITY, f64::min);
        active.iter().for_each(|&edge| (left[edge], ends[edge]) = (left[edge] - rates[edge] * (next - now), next));
        now = next;
    }
    ends
}

#[test]
fn the_engine_and_the_checker_follow_the_definition() {
    for seed in 0..12 {
        let instance = congested(seed, 30, 2 + seed as usize % 6);
        let (timeline, solution) = random_solution(&instance);
        assert_eq!(solution.violations, [""; 0]);
        let expected = by_definition(&instance, &timeline);
        solution.transfers.iter().zip(expected).for_each(|(transfer, end)| assert_close(transfer.finish, end, 1e-9));
        let untimed = Vec::from_iter(solution.schedule.rows().iter().map(|row| Row::new(&row.task, &row.vm)));
        let played = problem(&instance, &Goal::default()).check(&untimed).unwrap();
        assert_close(played.objective.unwrap(), timeline.makespan(), 1e-9);
    }
}

#[test]
fn six_decimals_are_enough_and_a_hundredth_of_a_second_is_seen() {
    for (seed, vms) in [3, 8, 30, 8].into_iter().enumerate() {
        let instance = congested(seed as u64, 1000, vms);
        let (problem, mut rows) = (problem(&instance, &Goal::default()), random_solution(&instance).1.schedule.rows());
        for time in rows.iter_mut().flat_map(|row| [&mut row.start, &mut row.finish]).flatten() {
            *time = (*time * 1e6).round() / 1e6;
        }
        assert_eq!(problem.check(&rows).unwrap().violations, [""; 0], "seed {seed}");
        rows.iter_mut()
            .flat_map(|row| [&mut row.start, &mut row.finish])
            .flatten()
            .for_each(|time| *time *= 1.0 - 1e-9);
        let waits = (1..rows.len()).rev().find(|&row| rows[..row].iter().all(|other| other.finish < rows[row].start));
        let early = &mut rows[waits.unwrap()];
        (early.start, early.finish) = (early.start.map(|start| start - 0.01), None);
        assert!(problem.check(&rows).unwrap().violations.iter().any(|fault| fault.to_string().contains("its input")));
    }
}

#[test]
fn the_search_keeps_data_off_a_link_that_heft_floods() {
    let run = "hardware: {vms: [{name: vm, count: 6, mips: 1000, bandwidth: 10}]}
workload: {tasks: [{name: a, runtime: 1}, {name: b, count: 30, runtime: 2}], edges: [{from: a, to: b, size: 30}]}";
    let instance = parse(run);
    assert!(Heuristic::Heft.schedule(&instance).unwrap().makespan() > 75.0);
    // 11 that are sent arrive at 34 and end by 40. With one fewer, those that stay end at 41.
    let found = auto(&problem(&instance, &Goal::default()), 3000).objective.unwrap();
    assert_close(found, 40.0, 1e-9);
}

#[test]
#[ignore = "needs SimGrid and the reference data"]
fn every_task_ends_when_it_does_in_simgrid() {
    let hardware = Hardware::read(data("workflows/eight-vms-slow.yaml")).unwrap();
    let real = ["dax/CyberShake_100.xml", "dax/Montage_100.xml", "wfformat/montage-chameleon-2mass-04d-001.json"].map(
        |file| {
            Arc::new(Instance::new(Workload::read(data("workflows").join(file)).unwrap(), hardware.clone()).unwrap())
        },
    );
    let uncapped = |instance: &Arc<Instance>| instance.hardware().network.same_datacenter.bandwidth.is_infinite();
    for instance in (0..6).map(|seed| congested(seed, 200, 7)).filter(uncapped).chain(real) {
        for timeline in [Heuristic::Heft.schedule(&instance).unwrap(), random_solution(&instance).0] {
            let (finishes, _) = simgrid::play(&instance, &timeline);
            timeline.slots.iter().zip(finishes).for_each(|(slot, finish)| assert_close(slot.finish, finish, 1e-5));
        }
    }
}
