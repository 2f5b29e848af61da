//! The Gantt chart: every task where they can be told apart, and otherwise how busy each VM is over time.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use super::census::{Census, KEPT_TASKS, Task, span};
use super::{critical, time_unit};
use crate::model::Workload;
use crate::report::chart::{Anchor, Axis, INK, Key, Plot, Series, Style, TOP, shorten, text_width};
use crate::report::page::Figure;
use crate::scenario::Input;
use crate::schedule::{Schedule, Solution};
use crate::search::{SOME_TERMS, rounding};
use crate::text::{count, significant};

const WIDTH: f64 = 900.0;
/// The height that rows share, as far as their least and greatest heights allow.
const HEIGHT: f64 = 520.0;
/// The height that a label needs.
const LINE: f64 = 13.0;
const MOST_ROWS: usize = 80;
/// Past `MOST_ROWS`, only some rows have a label.
const MOST_THIN_ROWS: usize = 240;
const MOST_LANES: usize = 640;
const COLUMNS: usize = 200;
const SHADES: [(&str, &str); 5] = [
    ("to 20%", "#d3e6f3"),
    ("40%", "#a0c9e4"),
    ("60%", "#66a8d2"),
    ("80%", "#2b84bd"),
    ("100% of the row's peak", "#075a94"),
];

/// Paul Tol's light colours and a few more, on which dark text can be read. The last is for all other groups.
const FILLS: [&str; 13] = [
    "#77aadd", "#ee8866", "#44bb99", "#eedd88", "#c2a5cf", "#99ddff", "#ffaabb", "#bbcc33", "#d9a55b", "#aaaa00",
    "#a6e3c4", "#d878b0", "#9aa5b1",
];
const LEASE: [(&str, &str); 2] = [("boot", "#c4c4c4"), ("paid for", "#ececec")];

pub fn figures(solution: &Solution, census: &Census, input: &Input) -> Vec<Figure> {
    let (schedule, workload) = (&solution.schedule, input.workload().ok());
    if census.horizon <= 0.0 {
        return Vec::new();
    }
    let graph = workload.filter(|workload| !workload.edges.is_empty() && census.tasks <= KEPT_TASKS);
    let critical = graph.map(|workload| critical::path(census, workload, &solution.transfers)).unwrap_or_default();
    if let Some(whole) = task_chart(census, workload, &critical, "Each task on its VM.") {
        return vec![whole];
    }
    let ending = census.ending(schedule, input);
    let caption = format!("The end of the schedule on {} of the VMs, with the last to finish.", ending.vms.len());
    [density_chart(schedule, census)].into_iter().chain(task_chart(&ending, workload, &critical, &caption)).collect()
}

/// The time axis, and the seconds in its unit.
fn time_axis(census: &Census) -> (Axis, f64) {
    let (title, unit) = time_unit(census.horizon - census.from);
    (Axis::between(title, census.from / unit, census.horizon / unit), unit)
}

/// A VM's tasks, each with a lane for each of its cores.
struct Packed<'a> {
    lanes: usize,
    tasks: Vec<(&'a Task, Vec<usize>)>,
}

/// Deals tasks into the fewest lanes, which for one task are neighbours where they can be. None if there are too many.
fn pack(tasks: &[Task]) -> Option<Packed<'_>> {
    let by_time =
        |one: &&Task, other: &&Task| one.start.total_cmp(&other.start).then(one.finish.total_cmp(&other.finish));
    let (mut ends, mut packed) = (Vec::<f64>::new(), Vec::new());
    for task in tasks.iter().sorted_by(by_time) {
        let (cores, now) =
            ((task.cores as usize).clamp(1, MOST_LANES + 1), task.start + rounding(task.start, SOME_TERMS));
        let free = ends.iter().positions(|&end| end <= now).collect_vec();
        let together = free.windows(cores).find(|lanes| lanes[cores - 1] - lanes[0] < cores).unwrap_or(&free);
        let lanes = together.iter().copied().chain(ends.len()..).take(cores).collect_vec();
        ends.resize(Some(ends.len().max(lanes[cores - 1] + 1)).filter(|&all| all <= MOST_LANES)?, 0.0);
        lanes.iter().for_each(|&lane| ends[lane] = task.finish);
        packed.push((task, lanes));
    }
    Some(Packed { lanes: ends.len(), tasks: packed })
}

/// A name without its number or tag: `align` for `align_12`, `align.liver` and `align (liver)`.
fn stem(name: &str) -> &str {
    let name = name.split(['.', '(']).next().unwrap_or(name);
    Some(name.trim_end_matches(|letter: char| !letter.is_alphabetic()))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("task")
}

/// Each task's colour, and the legend. The groups with the most work get colours of their own.
fn colours<'a>(
    census: &'a Census,
    workload: Option<&'a Workload>,
) -> (HashMap<&'a str, &'static str>, Vec<(String, &'static str)>) {
    let tasks = census.vms.values().flat_map(|vm| &vm.tasks).sorted_by(|one, other| one.start.total_cmp(&other.start));
    let tasks = tasks.collect_vec();
    let mut groups: HashMap<&str, &str> = tasks.iter().map(|task| (task.name.as_str(), stem(&task.name))).collect();
    for task in workload.into_iter().flat_map(|workload| &workload.tasks) {
        if let Some((stated, group)) = task.group.as_deref().zip(groups.get_mut(task.name.as_str())) {
            *group = stated;
        }
    }
    let mut work: IndexMap<&str, f64> = IndexMap::new();
    for task in &tasks {
        *work.entry(groups[task.name.as_str()]).or_default() += (task.finish - task.start) * f64::from(task.cores);
    }
    let (other, all) = (FILLS.len() - 1, work.len());
    let heaviest = work.iter().sorted_by(|one, other| other.1.total_cmp(one.1)).take(other).map(|(&group, _)| group);
    let heaviest: HashSet<&str> = heaviest.collect();
    work.retain(|group, _| heaviest.contains(group));
    let names = work.keys().map(|group| shorten(group)).chain((all > other).then(|| "others".to_owned()));
    let fill = |(task, group)| (task, FILLS[work.get_index_of(group).unwrap_or(other)]);
    (groups.into_iter().map(fill).collect(), names.zip(FILLS).filter(|_| all > 1).collect())
}

fn task_chart(census: &Census, workload: Option<&Workload>, critical: &HashSet<&str>, subject: &str) -> Option<Figure> {
    // Idle VMs have a row only where there is room for all.
    let drawn = census.vms.iter().filter(|(_, vm)| vm.task_count > 0 || census.vms.len() <= MOST_ROWS).collect_vec();
    if census.tasks > KEPT_TASKS || drawn.len() > MOST_THIN_ROWS {
        return None;
    }
    let mut rows: Vec<Packed<'_>> = drawn.iter().map(|(_, vm)| pack(&vm.tasks)).collect::<Option<_>>()?;
    // So do the idle cores of a VM that is paid for.
    let cores = drawn.iter().map(|(_, vm)| vm.lease.and(vm.cores).unwrap_or(1) as usize).collect_vec();
    if cores.iter().sum::<usize>() <= MOST_LANES / 2 {
        rows.iter_mut().zip(cores).for_each(|(row, cores)| row.lanes = row.lanes.max(cores));
    }
    let all_lanes = Some(rows.iter().map(|row| row.lanes).sum::<usize>()).filter(|&lanes| lanes <= MOST_LANES)?;
    let (least, gap) = if drawn.len() <= MOST_ROWS { (LINE, 4.0) } else { (0.0, 1.0) };
    let lane_height =
        (HEIGHT / all_lanes as f64).clamp(if all_lanes > MOST_LANES / 2 { 2.0 } else { 3.0 }, 19.0).floor();
    let heights = rows.iter().map(|row| (row.lanes.max(1) as f64 * lane_height + gap).max(least)).collect_vec();
    let names: Vec<String> = drawn.iter().map(|(name, _)| shorten(name)).collect();
    let middles = heights.iter().scan(0.0, |depth, height| {
        *depth += height;
        Some(*depth - height / 2.0)
    });
    let middles = middles.collect_vec();
    let mut labels = middles.iter().copied().zip(names.iter().map(String::as_str)).collect_vec();
    labels.dedup_by(|next, kept| next.0 - kept.0 < LINE);

    let ((axis, unit), (fills, groups)) = (time_axis(census), colours(census, workload));
    let mut plot = Plot::labelled(axis, &labels, [WIDTH, heights.iter().sum()]);
    let mut outlines = Vec::new();
    for ((row, middle), (_, vm)) in rows.iter().zip(middles).zip(&drawn) {
        let top = TOP + middle - row.lanes as f64 * lane_height / 2.0;
        let block = |plot: &Plot, [from, to]: [f64; 2], first: usize, lanes: usize| {
            let (left, seam) = (plot.x(from / unit), (lane_height / 4.0).min(1.0));
            [left, top + first as f64 * lane_height, plot.x(to / unit) - left, lanes as f64 * lane_height - seam]
        };
        for (times, (_, fill)) in vm.lease.iter().flat_map(|lease| lease.windows(2)).zip(LEASE) {
            plot.svg.blocks([block(&plot, [times[0], times[1]], 0, row.lanes)], fill);
        }
        for (task, lanes) in &row.tasks {
            let tip = format!("{}: {} to {} s", task.name, significant(task.start, 6), significant(task.finish, 6));
            for run in lanes.chunk_by(|one, next| one + 1 == *next) {
                let [left, top, width, height] = block(&plot, [task.start, task.finish], run[0], run.len());
                // A seam parts neighbours, since a border would hide short tasks.
                let width = (width - 0.8).max(0.7);
                plot.svg.tipped_block([left, top, width, height], fills[task.name.as_str()], &tip);
                if height >= LINE - 2.0 && text_width(&task.name) + 2.0 <= width {
                    plot.svg.text([left + width / 2.0, top + height / 2.0], Anchor::Middle, &task.name);
                }
                if critical.contains(task.name.as_str()) {
                    let (right, bottom) = (left + width, top + height);
                    outlines.push([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]);
                }
            }
        }
    }
    outlines.iter().for_each(|corners| plot.svg.line(corners, Style::plain(INK), 1.1));

    let key = |name, colour| Series::<()>::new(name, Style::plain(colour), []);
    let leases = || drawn.iter().filter_map(|(_, vm)| vm.lease);
    let parts = LEASE.into_iter().enumerate().filter(|&(part, _)| leases().any(|lease| lease[part] < lease[part + 1]));
    let keys = groups.iter().map(|(name, fill)| (name.as_str(), *fill)).chain(parts.map(|(_, part)| part));
    plot.legend(Key::Block, &keys.map(|(name, fill)| key(name, fill)).collect_vec());
    let remarks = [
        (rows.iter().any(|row| row.lanes > 1), " A task is as thick as its cores."),
        (!outlines.is_empty(), " Outlines mark the critical path: what the last task waited for, and so on back."),
        (leases().any(|lease| lease[2] > 1.01 * census.horizon), " Some leases are paid for past the chart's end."),
    ];
    let remarks: String = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect();
    Some(Figure::new("gantt", format!("{subject} Point at a task for its name and times.{remarks}"), plot.finish()))
}

/// For each row of `per_row` VMs, the mean number of its tasks that run in each column of time.
fn occupancy(schedule: &Schedule, census: &Census, per_row: usize) -> Vec<Vec<f64>> {
    // A start adds to all later time and a finish takes from it, so a task costs the same however long it is.
    let mut changes = vec![vec![0.0; COLUMNS + 2]; census.vms.len().div_ceil(per_row)];
    schedule.for_each(|row| {
        let Some(((start, finish), vm)) = span(row).zip(census.vms.get_index_of(&row.vm)) else { return };
        for (time, sign) in [(start, 1.0), (finish, -1.0)] {
            let position = (time / census.horizon).clamp(0.0, 1.0) * COLUMNS as f64;
            changes[vm / per_row][position as usize] += sign * (1.0 - position.fract());
            changes[vm / per_row][position as usize + 1] += sign * position.fract();
        }
    });
    for row in &mut changes {
        row.truncate(COLUMNS);
        (1..COLUMNS).for_each(|column| row[column] += row[column - 1]);
    }
    changes
}

fn density_chart(schedule: &Schedule, census: &Census) -> Figure {
    let per_row = census.vms.len().div_ceil(MOST_ROWS);
    let rows = occupancy(schedule, census, per_row);
    let height = (HEIGHT / rows.len() as f64).min(30.0).floor();
    let names: Vec<String> = census.vms.keys().step_by(per_row).map(|name| shorten(name)).collect();
    let labels = names.iter().enumerate().map(|(row, name)| ((row as f64 + 0.5) * height, name.as_str()));
    let labels: Vec<(f64, &str)> = labels.step_by((LINE / height).ceil() as usize).collect();
    let mut plot = Plot::labelled(time_axis(census).0, &labels, [WIDTH, height * rows.len() as f64]);

    let mut shades = SHADES.map(|(name, color)| Series::new(name, Style::plain(color), []));
    let column_width = plot.width / COLUMNS as f64;
    for (row, running) in rows.iter().enumerate() {
        let peak = running.iter().copied().fold(1.0, f64::max);
        let shade = |mean: &f64| (mean / peak * SHADES.len() as f64 - 1e-6).ceil() as usize;
        let (mut left, top) = (plot.left, TOP + row as f64 * height);
        for run in running.chunk_by(|one, other| shade(one) == shade(other)) {
            let right = left + run.len() as f64 * column_width;
            if let Some(busy) = shade(&run[0]).checked_sub(1) {
                shades[busy].values.push([left.round(), top, right.round() - left.round(), height - 1.0]);
            }
            left = right;
        }
    }
    shades.iter().for_each(|shade| plot.svg.blocks(shade.values.iter().copied(), shade.style.color));
    plot.legend(Key::Block, &shades);
    let (tasks, each) = (count(census.tasks, "task"), count(per_row, "VM"));
    let caption = format!("Too many to draw one by one: {tasks}. Each row is {each}, shaded by its running tasks.");
    Figure::new("gantt", caption, plot.finish())
}
