//! Charts of two quantities: curves with a band of spread, and clouds of points.

use itertools::Itertools;

use super::{Axis, Drawing, Key, Plot, Series};

/// A line, a cloud of points, or the outline of a band.
pub type Points<'a> = Series<'a, [f64; 2]>;

fn place(plot: &Plot, up: &Axis, points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let known = points.iter().filter(|[x, y]| !x.is_nan() && !y.is_nan());
    known.map(|&[x, y]| [plot.x(x), plot.y(up, y)]).collect()
}

/// Draws curves over their bands, the first one on top.
pub fn curves(across: Axis, up: &Axis, curves: &[Points], bands: &[Points]) -> Drawing {
    let mut plot = Plot::plane(across, up);
    let opacity = if curves.len() > 8 { 0.09 } else { 0.17 };
    for band in bands.iter().rev() {
        plot.svg.area(&place(&plot, up, &band.values), band.style.color, opacity);
    }
    for (index, curve) in curves.iter().enumerate().rev() {
        draw_line(&mut plot, up, curve);
        if curves.len() > 1 {
            mark_along(&mut plot, up, curve, (index as f64 + 0.5) / curves.len() as f64);
        }
    }
    if curves.len() > 1 {
        plot.legend(Key::Line, curves);
    }
    plot.finish()
}

/// Draws lines with a marker at each point, the first one on top.
pub fn lines(across: Axis, up: &Axis, lines: &[Points]) -> Drawing {
    let mut plot = Plot::plane(across, up);
    for line in lines.iter().rev() {
        draw_line(&mut plot, up, line);
        plot.svg.markers(place(&plot, up, &line.values), line.style, 1.0);
    }
    plot.legend(Key::Line, lines);
    plot.finish()
}

/// A few markers on a curve, shifted by a share of their spacing so that those of other curves do not hide them.
fn mark_along(plot: &mut Plot, up: &Axis, curve: &Points, shift: f64) {
    const MARKS: u32 = 4;
    let stretches = curve.values.split(|point| point[1].is_nan()).map(|stretch| place(plot, up, stretch)).collect_vec();
    let on_curve = |mark: u32| {
        let x = plot.left + plot.width * (f64::from(mark) + shift) / f64::from(MARKS);
        let mut legs = stretches.iter().flat_map(|points| points.iter().tuple_windows());
        let (from, to) = legs.find(|(from, to)| from[0] <= x && x < to[0])?;
        Some([x, from[1] + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0])])
    };
    let marks = (0..MARKS).filter_map(on_curve).collect_vec();
    plot.svg.markers(marks, curve.style, 1.0);
}

/// NaN leaves a gap in a line, and a point between two gaps is a marker.
fn draw_line(plot: &mut Plot, up: &Axis, curve: &Points) {
    // Gaps between points that lie closer than pixels cannot be seen.
    let shows_gaps = curve.values.len() as f64 <= plot.width;
    let mut lone = Vec::new();
    for stretch in curve.values.split(|point| shows_gaps && point[1].is_nan()) {
        match &place(plot, up, stretch)[..] {
            [] => {}
            [point] => lone.push(*point),
            points => plot.svg.line(&thinned(points), curve.style, 1.6),
        }
    }
    plot.svg.markers(lone, curve.style, 1.0);
}

/// The same line with at most four points in each column of pixels: the first, the extremes and the last.
fn thinned(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let keep = |column: &[[f64; 2]]| {
        let (top, bottom) = column.iter().map(|point| point[1]).position_minmax().into_option().unwrap_or_default();
        [0, top.min(bottom), top.max(bottom), column.len() - 1].map(|index| column[index])
    };
    points.chunk_by(|one, other| one[0].floor() == other[0].floor()).flat_map(keep).collect()
}

/// Draws clouds of points, the first one on top.
pub fn scatter(titles: [&str; 2], clouds: &[Points]) -> Drawing {
    let values = |side: usize| clouds.iter().flat_map(|cloud| &cloud.values).map(move |point| point[side]);
    let [across, up] = [0, 1].map(|side| Axis::around(titles[side], values(side)));
    let mut plot = Plot::plane(across, &up);
    for cloud in clouds.iter().rev() {
        plot.svg.markers(place(&plot, &up, &cloud.values), cloud.style, 0.8);
    }
    plot.legend(Key::Marker, clouds);
    plot.finish()
}
