//! The Gantt chart: every task where they can be told apart, and otherwise how busy each VM is over time.

use itertools::Itertools;

use super::census::{Census, KEPT_TASKS, Task, span};
use crate::report::chart::{Anchor, Axis, Key, Plot, Series, Style, TOP, shorten, text_width};
use crate::report::page::Figure;
use crate::schedule::Schedule;
use crate::search::{SOME_TERMS, rounding};
use crate::text::{count, significant};

const WIDTH: f64 = 900.0;
/// The height that rows share, as far as their least and greatest heights allow.
const HEIGHT: f64 = 520.0;
/// The height that a label needs.
const LINE: f64 = 13.0;
const MOST_ROWS: usize = 80;
const MOST_LANES: usize = 240;
const COLUMNS: usize = 200;
const SHADES: [(&str, &str); 5] = [
    ("to 20%", "#d3e6f3"),
    ("40%", "#a0c9e4"),
    ("60%", "#66a8d2"),
    ("80%", "#2b84bd"),
    ("100% of the row's peak", "#075a94"),
];

pub fn figures(schedule: &Schedule, census: &Census) -> Vec<Figure> {
    if census.horizon <= 0.0 {
        return Vec::new();
    } else if let Some(whole) = task_chart(census, "Each task on its VM.") {
        return vec![whole];
    }
    let ending = census.ending(schedule);
    let caption = format!("The end of the schedule on {} of the VMs, with the last to finish.", ending.vms.len());
    [density_chart(schedule, census)].into_iter().chain(task_chart(&ending, &caption)).collect()
}

fn time_axis(census: &Census) -> Axis {
    Axis::between("Time (s)", census.from, census.horizon)
}

/// Deals a VM's tasks into the fewest lanes in which none overlap.
fn lanes(tasks: &[Task]) -> Vec<Vec<&Task>> {
    let by_time =
        |one: &&Task, other: &&Task| one.start.total_cmp(&other.start).then(one.finish.total_cmp(&other.finish));
    let mut lanes: Vec<Vec<&Task>> = Vec::new();
    for task in tasks.iter().sorted_by(by_time) {
        let is_free = |last: &&Task| last.finish <= task.start + rounding(task.start, SOME_TERMS);
        match lanes.iter_mut().find(|lane| lane.last().is_some_and(is_free)) {
            Some(lane) => lane.push(task),
            None => lanes.push(vec![task]),
        }
    }
    lanes
}

fn task_chart(census: &Census, subject: &str) -> Option<Figure> {
    const GAP: f64 = 4.0;
    // Idle VMs have a row only where there is room for all.
    let drawn = census.vms.iter().filter(|(_, vm)| vm.task_count > 0 || census.vms.len() <= MOST_ROWS).collect_vec();
    if census.tasks > KEPT_TASKS || drawn.len() > MOST_ROWS {
        return None;
    }
    let rows: Vec<Vec<Vec<&Task>>> = drawn.iter().map(|(_, vm)| lanes(&vm.tasks)).collect();
    let all_lanes = Some(rows.iter().map(Vec::len).sum::<usize>()).filter(|&lanes| lanes <= MOST_LANES)?;
    let lane_height = (HEIGHT / all_lanes as f64).clamp(3.0, 19.0).floor();
    let heights = rows.iter().map(|lanes| (lanes.len().max(1) as f64 * lane_height + GAP).max(LINE)).collect_vec();
    let names: Vec<String> = drawn.iter().map(|(name, _)| shorten(name)).collect();
    let middles = heights.iter().scan(0.0, |depth, height| {
        *depth += height;
        Some(*depth - height / 2.0)
    });
    let labels: Vec<(f64, &str)> = middles.zip(names.iter().map(String::as_str)).collect();

    let mut plot = Plot::labelled(time_axis(census), &labels, [WIDTH, heights.iter().sum()]);
    for (row, (lanes, (middle, _))) in rows.iter().zip(&labels).enumerate() {
        let top = TOP + middle - lanes.len() as f64 * lane_height / 2.0;
        for (number, lane) in lanes.iter().enumerate() {
            draw_lane(&mut plot, lane, [top + number as f64 * lane_height, lane_height - 1.0], row);
        }
    }
    let stacking =
        if rows.iter().any(|lanes| lanes.len() > 1) { " Tasks that share a VM's cores are stacked." } else { "" };
    Some(Figure::new("gantt", format!("{subject} Point at a task for its name and times.{stacking}"), plot.finish()))
}

fn draw_lane(plot: &mut Plot, lane: &[&Task], [top, height]: [f64; 2], row: usize) {
    // Neighbours alternate in shade and VMs in hue, since a border would hide short tasks.
    const FILLS: [[&str; 2]; 2] = [["#7db8dc", "#b5d7ec"], ["#7fcbb3", "#b6e2d4"]];
    for (number, task) in lane.iter().enumerate() {
        let (left, width) = (plot.x(task.start), (plot.x(task.finish) - plot.x(task.start)).max(0.7));
        let tip = format!("{}: {} to {} s", task.name, significant(task.start, 6), significant(task.finish, 6));
        plot.svg.tipped_block([left, top, width, height], FILLS[row % 2][number % 2], &tip);
        if height >= LINE - 2.0 && text_width(&task.name) + 2.0 <= width {
            plot.svg.text([left + width / 2.0, top + height / 2.0], Anchor::Middle, &task.name);
        }
    }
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
    let mut plot = Plot::labelled(time_axis(census), &labels, [WIDTH, height * rows.len() as f64]);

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
