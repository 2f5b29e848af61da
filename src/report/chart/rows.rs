//! Charts with a row per name: box plots and bars.

use super::plot::COLUMN;
use super::{Anchor, Axis, Drawing, INK, Key, Plot, Series, Style, TOP, text_width};
use crate::stats::quantile;

/// Draws Tukey's box plots, with the number of failed runs beside each. Those are infinite: they count
/// in the quartiles, as they do in the ranks.
pub fn box_plot(across: Axis, mut rows: Vec<Series<f64>>) -> Drawing {
    let remark = |row: &Series<f64>| match row.values.iter().filter(|value| !value.is_finite()).count() {
        0 => String::new(),
        failed => format!("{failed} failed"),
    };
    let margin = rows.iter().map(|row| text_width(&remark(row))).fold(0.0, f64::max);
    let mut plot = Plot::rows(across, &rows.iter().map(|row| row.name).collect::<Vec<_>>(), margin);
    for (position, row) in rows.iter_mut().enumerate() {
        let y = plot.row(position);
        row.values.sort_unstable_by(f64::total_cmp);
        draw_box(&mut plot, y, &row.values, row.style.color);
        if margin > 0.0 {
            plot.svg.text([plot.left + plot.width + 8.0, y], Anchor::Start, &remark(row));
        }
    }
    plot.finish()
}

fn draw_box(plot: &mut Plot, y: f64, sorted: &[f64], color: &'static str) {
    const HALF: f64 = 5.5;
    let pen = Style::plain(color);
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| quantile(sorted, share));
    let fences = lower - 1.5 * (upper - lower)..=upper + 1.5 * (upper - lower);
    let finite = sorted.iter().copied().filter(|value| value.is_finite());
    let (inside, outside): (Vec<f64>, Vec<f64>) = finite.partition(|value| sorted.len() > 1 && fences.contains(value));
    if let (Some(&least), Some(&most)) = (inside.first(), inside.last()) {
        let [least, left, right, most] = [least.min(lower), lower, upper, most.max(upper)].map(|value| plot.x(value));
        let corners = [[left, y - HALF], [right, y - HALF], [right, y + HALF], [left, y + HALF], [left, y - HALF]];
        plot.svg.area(&corners, color, 0.3);
        for stroke in [&corners[..], &[[least, y], [left, y]], &[[right, y], [most, y]]] {
            plot.svg.line(stroke, pen, 1.1);
        }
    }
    let lone: Vec<[f64; 2]> = outside.iter().map(|&value| [plot.x(value), y]).collect();
    plot.svg.markers(lone, pen, if sorted.len() > 1 { 0.45 } else { 1.0 });
    if sorted.len() > 1 && median.is_finite() {
        plot.svg.line(&[[plot.x(median), y - HALF], [plot.x(median), y + HALF]], Style::plain(INK), 1.6);
    }
}

/// Draws a row for each category, with the series side by side or stacked. Values below 0 reach left.
pub fn bars(title: &str, categories: &[String], series: &[Series<f64>], stacked: bool) -> Drawing {
    let spans: Vec<Vec<[f64; 2]>> = (0..categories.len()).map(|category| spans(series, category, stacked)).collect();
    let (thickness, step) = if stacked || series.len() == 1 { (11.0, 0.0) } else { (8.0, 9.0) };
    let pitch =
        thickness + step * series.len().saturating_sub(1) as f64 + if categories.len() > 20 { 2.0 } else { 8.0 };
    let middles = (0..).map(|row| (f64::from(row) + 0.5) * pitch);
    let labels: Vec<(f64, &str)> = middles.zip(categories.iter().map(String::as_str)).collect();
    let across = Axis::from_zero(title, spans.iter().flatten().flatten().copied());
    let mut plot = Plot::labelled(across, &labels, [COLUMN, pitch * categories.len() as f64]);
    for (index, one) in series.iter().enumerate() {
        let top = TOP + step * (index as f64 - (series.len() - 1) as f64 / 2.0) - thickness / 2.0;
        let block = |(spans, (middle, _)): (&Vec<[f64; 2]>, &(f64, &str))| {
            let [left, right] = spans[index].map(|end| plot.x(end));
            [left, top + middle, right - left, thickness]
        };
        let blocks: Vec<[f64; 4]> = spans.iter().zip(&labels).map(block).collect();
        plot.svg.blocks(blocks, one.style.color);
    }
    plot.svg.line(&[[plot.x(0.0), TOP], [plot.x(0.0), plot.bottom()]], Style::plain(INK), 0.8);
    if series.len() > 1 {
        plot.legend(Key::Block, series);
    }
    plot.finish()
}

/// The two ends of each series' bar in one category, the lower first.
fn spans(series: &[Series<f64>], category: usize, stacked: bool) -> Vec<[f64; 2]> {
    let mut reached = [0.0; 2];
    let span = |one: &Series<f64>| {
        let value = one.values.get(category).copied().filter(|value| value.is_finite()).unwrap_or(0.0);
        let side = &mut reached[usize::from(value < 0.0)];
        let from: f64 = if stacked { *side } else { 0.0 };
        *side = from + value;
        [from.min(*side), from.max(*side)]
    };
    series.iter().map(span).collect()
}
