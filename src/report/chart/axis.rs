//! An axis: its range, its scale and its ticks.

use itertools::Itertools;

use crate::text::significant;

/// Values are held within this, so that no span overflows.
const LARGEST: f64 = 1e300;

/// Maps values onto one side of a chart.
#[derive(Clone, Debug)]
pub struct Axis {
    pub title: String,
    low: f64,
    high: f64,
    /// On a logarithmic axis, what is added before the logarithm is taken: above 0 where the axis must reach 0.
    log_shift: Option<f64>,
    /// Ticks of its own, in place of round values.
    marks: Vec<(f64, String)>,
}

/// The least and the greatest finite value; 0 and 1 if there is none.
fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| value.clamp(-LARGEST, LARGEST));
    finite.minmax().into_option().unwrap_or((0.0, 1.0))
}

impl Axis {
    /// A linear axis from exactly `low` to `high`, widened if they are all but equal.
    pub fn between(title: impl Into<String>, low: f64, high: f64) -> Self {
        let size = low.abs().max(high.abs());
        let (low, high) = match high - low {
            _ if size < 1.0 / LARGEST => (0.0, 1.0),
            span if span <= 1e-11 * size => (low - 0.01 * size, high + 0.01 * size),
            _ => (low, high),
        };
        Self { title: title.into(), low, high, log_shift: None, marks: Vec::new() }
    }

    /// A linear axis with a margin around the values.
    pub fn around(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let margin = 0.04 * (high - low);
        Self::between(title, low - margin, high + margin)
    }

    /// A linear axis that takes in 0, as bars need.
    pub fn from_zero(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().chain([0.0]));
        Self::between(title, 1.03 * low, 1.03 * high)
    }

    /// A logarithmic axis over the values above 0.
    pub fn logarithmic(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().filter(|&value| value > 1.0 / LARGEST));
        let low = if low > 0.0 { low.min(high / 10.0) } else { 0.1 };
        Self { title: title.into(), low, high, log_shift: Some(0.0), marks: Vec::new() }
    }

    /// An axis for distances from a best value: logarithmic if they span orders of magnitude, yet able to show 0.
    pub fn for_gaps(title: impl Into<String>, values: &[f64]) -> Self {
        let (low, high) = extent(values.iter().copied());
        let least = extent(values.iter().copied().filter(|&value| value > 0.0)).0.max(high * 1e-5);
        if low < 0.0 || high < 30.0 * least || high < 1.0 / LARGEST {
            return Self::around(title, [low, high]);
        }
        let shift = if low < least { 10_f64.powf(least.log10().floor()) } else { 0.0 };
        let low = if shift > 0.0 { -0.2 * shift } else { low / 1.2 };
        Self {
            title: format!("{}, log scale", title.into()),
            low,
            high: high * 1.2,
            log_shift: Some(shift),
            marks: Vec::new(),
        }
    }

    /// An axis for the values of a sweep: logarithmic if they grow by factors, and then with a tick at each.
    pub fn for_sweep(title: String, values: &[f64]) -> Self {
        let (low, high) = extent(values.iter().copied());
        let sorted = values.iter().copied().sorted_by(f64::total_cmp).collect_vec();
        let steps = sorted.iter().tuple_windows().map(|(one, next)| next / one);
        if low < 1.0 / LARGEST || sorted.len() < 3 || high < 8.0 * low || extent(steps).0 < 1.8 {
            return Self::around(title, [low, high]);
        }
        let marks = sorted.into_iter().map(|value| (value, label(value, value, 4))).collect();
        Self { title: format!("{title}, log scale"), low: low / 1.1, high: high * 1.1, log_shift: Some(0.0), marks }
    }

    /// An axis with a name at each of 0, 1, 2 and so on.
    pub fn of_names(title: String, names: Vec<String>) -> Self {
        let axis = Self::between(title, -0.5, names.len() as f64 - 0.5);
        Self { marks: (0..).map(f64::from).zip(names).collect(), ..axis }
    }

    /// Where a value lies, from 0 to 1. Values beyond the axis lie at its ends.
    pub fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| self.log_shift.map_or(value, |shift| (value + shift).ln());
        let [low, high, value] = [self.low, self.high, value.max(self.low).min(self.high)].map(scaled);
        (value - low) / (high - low)
    }

    /// About `most` round values, each with its label.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if !self.marks.is_empty() {
            return self.marks.iter().step_by(self.marks.len().div_ceil(most.max(2))).cloned().collect();
        }
        self.log_shift.map_or_else(|| self.even_ticks(most), |shift| self.decade_ticks(most, shift))
    }

    fn even_ticks(&self, most: usize) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / most.max(2) as f64;
        let power = 10_f64.powf(rough.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0);
        let size = self.low.abs().max(self.high.abs());
        let digits = (size / step).log10().max(0.0) as usize + 2;
        let steps = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
        steps.map(|count| count as f64 * step).map(|value| (value, label(value, size, digits))).collect()
    }

    fn decade_ticks(&self, most: usize, shift: f64) -> Vec<(f64, String)> {
        let first = self.low.max(shift * 5.0);
        let decades = first.log10().floor() as i32..=self.high.log10().floor() as i32;
        let factors: &[f64] = if self.high / first < 10_f64.powf(most as f64 / 2.0) { &[1.0, 3.0] } else { &[1.0] };
        let round = decades.flat_map(|decade| factors.iter().map(move |factor| factor * 10_f64.powi(decade)));
        let round: Vec<f64> = round.filter(|value| (first..=self.high).contains(value)).collect();
        let kept = round.iter().copied().step_by(round.len().div_ceil(most.max(2) + 1).max(1));
        (shift > 0.0).then_some(0.0).into_iter().chain(kept).map(|value| (value, label(value, value, 2))).collect()
    }
}

/// A tick's label, in thousands, millions and so on on an axis that reaches `size`.
fn label(value: f64, size: f64, digits: usize) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(unit, _)| size >= unit && (1e4..1e15).contains(&size) && value != 0.0) {
        Some((unit, suffix)) => format!("{}{suffix}", significant(value / unit, digits)),
        None => significant(value, digits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        axis.ticks(5).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn close_ticks_get_distinct_labels() {
        assert_eq!(labels(&Axis::between("", 7_353_050.0, 7_353_650.0)), ["7.3532M", "7.3534M", "7.3536M"]);
        assert_eq!(labels(&Axis::between("", -0.31, 0.31)), ["-0.2", "0", "0.2"]);
    }

    #[test]
    fn a_logarithmic_axis_of_gaps_reaches_zero() {
        assert_eq!(labels(&Axis::for_gaps("", &[0.0, 0.02, 300.0])), ["0", "0.1", "1", "10", "100"]);
    }

    #[test]
    fn any_values_give_a_usable_axis() {
        for values in [&[][..], &[0.0], &[5.0, 5.0], &[f64::NAN], &[f64::MIN, f64::MAX], &[0.0, 5e-324], &[-3.0]] {
            let copies = || values.iter().copied();
            for axis in [Axis::around("", copies()), Axis::for_gaps("", values), Axis::logarithmic("", copies())] {
                assert!((1..=8).contains(&axis.ticks(5).len()), "{axis:?}");
                assert!(copies().all(|value| (0.0..=1.0).contains(&axis.share(value))), "{axis:?}");
            }
        }
    }
}
