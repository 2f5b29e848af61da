//! What a schedule rents, and what each point of a front does.

use super::time_unit;
use crate::report::answer;
use crate::report::chart::{Axis, Key, Plot, Series, Style};
use crate::report::page::{Block, Figure};
use crate::report::table::Table;
use crate::schedule::Solution;
use crate::text::{NO_FIGURE, duration, money, significant};

pub fn table(solution: &Solution) -> Option<Block> {
    let types = answer::by_cost(solution);
    let figures = |name: &str, count: usize, hours: f64, cost: f64| {
        [name.to_owned(), count.to_string(), significant(hours, 3), money(cost)]
    };
    let rows = types.iter().map(|rented| figures(&rented.vm_type, rented.count, rented.hours, rented.cost));
    let (count, hours, cost) =
        types.iter().fold((0, 0.0, 0.0), |sums, one| (sums.0 + one.count, sums.1 + one.hours, sums.2 + one.cost));
    let total = (types.len() > 1).then(|| figures("In all", count, hours, cost));
    let caption = "Hours are those billed for all VMs of a type.";
    let mut table = Table::new("fleet", caption, 1, &["Type", "VMs", "Hours", "Cost"]).with(rows.chain(total));
    let architectures = types.iter().map(|rented| rented.architecture.as_deref()).chain([None]);
    table.add_column("Architecture", "", architectures.map(|name| name.unwrap_or(NO_FIGURE).to_owned()));
    (!types.is_empty()).then_some(Block::Table(table))
}

/// The least cost by each time, with a table of the points, which are each a makespan, a cost and a solution.
pub fn front(points: &[(f64, f64, &Solution)], shown: &Solution) -> Vec<Block> {
    let mut table = match points.iter().any(|(.., solution)| !solution.fleet.is_empty()) {
        true => Table::new("front", "The fastest first.", 3, &["Finish", "Cost", "Rent"]),
        false => Table::new("front", "The fastest first.", 0, &["Finish", "Cost"]),
    };
    let columns = table.headings.len();
    let row = |&(time, cost, solution): &(f64, f64, &Solution)| [duration(time), money(cost), answer::fleet(solution)];
    table = table.with(points.iter().map(|point| row(point).into_iter().take(columns)));
    let fold =
        Block::Folded { title: "Its points".to_owned(), open: points.len() <= 40, blocks: vec![Block::Table(table)] };
    vec![Block::Figures(vec![curve(points, shown)]), fold]
}

fn curve(points: &[(f64, f64, &Solution)], shown: &Solution) -> Figure {
    /// Values that span this factor get a logarithmic axis.
    const WIDE: f64 = 20.0;
    let axis = |title: &str, [low, high]: [f64; 2]| match low > 0.0 && high > WIDE * low {
        true => Axis::logarithmic(format!("{title}, log scale"), [low / 1.15, high * 1.15]),
        false => Axis::around(title, [low, high]),
    };
    let (fastest, cheapest) = (points[0], points[points.len() - 1]);
    let (title, unit) = time_unit((fastest.0 * cheapest.0).sqrt());
    let own = shown.metric("makespan").zip(shown.metric("cost"));
    let up = axis("Cost", [cheapest.1, own.map_or(fastest.1, |(_, cost)| cost.max(fastest.1))]);
    let mut plot = Plot::plane(axis(&title, [fastest.0 / unit, cheapest.0 / unit]), &up);
    let place = |time: f64, cost: f64| [plot.x(time / unit), plot.y(&up, cost)];
    let all = Series::new("the front", Style::nth(0), points.iter().map(|&(time, cost, _)| place(time, cost)));
    let own = own.map(|(time, cost)| place(time, cost));
    let series = [all, Series::new("the schedule shown", Style::nth(1), own)];
    let steps = series[0].values.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]], pair[1]]);
    plot.svg.line(&Vec::from_iter(steps), series[0].style, 1.3);
    series.iter().for_each(|one| plot.svg.markers(one.values.iter().copied(), one.style, 1.0));
    plot.legend(Key::Marker, &series);
    Figure::new("front", "The least cost that was found for each time to finish.", plot.finish())
}
