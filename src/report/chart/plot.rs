//! The frame of a chart: axes, grid, row labels and legend.

use super::svg::{FONT, Svg, text_width};
use super::{Anchor, Axis, Drawing, FAINT, INK, Series, Style};

/// The height of a labelled row.
const ROW: f64 = 19.0;
/// The width of a chart that fills one column of a paper.
pub const COLUMN: f64 = 430.0;
/// The top edge of the area in which data are drawn.
pub const TOP: f64 = 8.0;
/// The room on the right for half of the last tick's label.
const RIGHT: f64 = 22.0;
/// The room below the area for ticks and the axis's title.
const BELOW: f64 = 40.0;

/// How a legend shows a series.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    Line,
    Marker,
    Block,
}

/// A chart in the making.
#[derive(Debug)]
pub struct Plot {
    pub svg: Svg,
    /// The left edge of the area in which data are drawn.
    pub left: f64,
    /// That area's width.
    pub width: f64,
    height: f64,
    across: Axis,
    /// The size of the whole drawing so far.
    extent: [f64; 2],
}

impl Plot {
    fn new(across: Axis, left: f64, width: f64, height: f64) -> Self {
        let extent = [left + width + RIGHT, TOP + height + BELOW];
        let mut plot = Self { svg: Svg::default(), left, width, height, across, extent };
        let bottom = plot.bottom();
        let mut ticks = plot.across.ticks((width / 45.0) as usize);
        let widest = ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        if (widest + FONT) * ticks.len() as f64 > width {
            ticks = plot.across.ticks((width / (widest + FONT)) as usize);
        }
        for (value, label) in ticks {
            let x = plot.x(value);
            plot.svg.line(&[[x, TOP], [x, bottom]], Style::plain(FAINT), 1.0);
            plot.svg.line(&[[x, bottom], [x, bottom + 4.0]], Style::plain(INK), 0.8);
            plot.extent[0] = plot.extent[0].max(x + text_width(&label) / 2.0);
            plot.svg.text([x, bottom + 13.0], Anchor::Middle, &label);
        }
        plot.svg.line(&[[left, bottom], [left + width, bottom]], Style::plain(INK), 0.8);
        let title = &plot.across.title;
        let middle = (left + width / 2.0).max(text_width(title) / 2.0);
        plot.extent[0] = plot.extent[0].max(middle + text_width(title) / 2.0);
        plot.svg.text([middle, bottom + 30.0], Anchor::Middle, title);
        plot
    }

    /// A chart of two quantities.
    pub fn plane(across: Axis, up: &Axis) -> Self {
        const HEIGHT: f64 = 215.0;
        let ticks = up.ticks(6);
        let left = 28.0 + ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        let mut plot = Self::new(across, left, COLUMN - left - RIGHT, HEIGHT);
        for (value, label) in ticks {
            let y = plot.y(up, value);
            plot.svg.line(&[[left, y], [left + plot.width, y]], Style::plain(FAINT), 1.0);
            plot.svg.line(&[[left - 4.0, y], [left, y]], Style::plain(INK), 0.8);
            plot.svg.text([left - 7.0, y], Anchor::End, &label);
        }
        let corner = [[left, TOP], [left, plot.bottom()], [left + plot.width, plot.bottom()]];
        plot.svg.line(&corner, Style::plain(INK), 0.8);
        let half = text_width(&up.title) / 2.0;
        let middle = (TOP + HEIGHT / 2.0).max(half);
        plot.extent[1] = plot.extent[1].max(middle + half);
        plot.svg.upright_text([9.0, middle], &up.title);
        plot
    }

    /// A chart with a labelled row for each of `labels`, leaving `margin` free on the right.
    pub fn rows(across: Axis, labels: &[&str], margin: f64) -> Self {
        let placed: Vec<(f64, &str)> =
            (0..).map(|row| (f64::from(row) + 0.5) * ROW).zip(labels.iter().copied()).collect();
        let mut plot = Self::labelled(across, &placed, [COLUMN - margin, labels.len() as f64 * ROW]);
        plot.extent[0] += margin;
        plot
    }

    /// A chart of about this width and height, with labels at given depths below its top.
    pub fn labelled(across: Axis, labels: &[(f64, &str)], [width, height]: [f64; 2]) -> Self {
        const LEAST_WIDTH: f64 = 210.0;
        let left = 14.0 + labels.iter().map(|(_, label)| text_width(label)).fold(FONT, f64::max);
        let mut plot = Self::new(across, left, (width - left - RIGHT).max(LEAST_WIDTH), height);
        for (depth, label) in labels {
            plot.svg.text([left - 9.0, TOP + depth], Anchor::End, label);
        }
        plot
    }

    /// The horizontal position of a value.
    pub fn x(&self, value: f64) -> f64 {
        self.left + self.width * self.across.share(value)
    }

    /// The vertical position of a value.
    pub fn y(&self, up: &Axis, value: f64) -> f64 {
        self.bottom() - self.height * up.share(value)
    }

    /// The middle of a labelled row.
    pub fn row(&self, row: usize) -> f64 {
        TOP + (row as f64 + 0.5) * ROW
    }

    /// The bottom edge of the area.
    pub fn bottom(&self) -> f64 {
        TOP + self.height
    }

    /// Adds a legend below the chart, on as many lines as it needs.
    pub fn legend<T>(&mut self, key: Key, entries: &[Series<T>]) {
        const LINE: f64 = 16.0;
        let sample = if matches!(key, Key::Line) { 38.0 } else { 20.0 };
        let mut x = f64::INFINITY;
        for &Series { name, style, .. } in entries {
            let width = sample + text_width(name) + 16.0;
            if x + width > self.extent[0] {
                (x, self.extent[1]) = (12.0, self.extent[1] + LINE);
            }
            let y = self.extent[1] - LINE / 2.0;
            match key {
                Key::Line => {
                    self.svg.line(&[[x, y], [x + sample, y]], style, 1.6);
                    self.svg.markers([[x + sample / 2.0, y]], style, 1.0);
                }
                Key::Block => self.svg.blocks([[x + sample - 10.0, y - 5.0, 10.0, 10.0]], style.color),
                Key::Marker => self.svg.markers([[x + sample - 5.0, y]], style, 1.0),
            }
            self.svg.text([x + sample + 4.0, y], Anchor::Start, name);
            x += width;
        }
    }

    /// The finished chart.
    pub fn finish(self) -> Drawing {
        self.svg.finish(self.extent[0], self.extent[1] + 2.0)
    }
}
