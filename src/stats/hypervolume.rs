//! The size of the region that a Pareto front dominates, by the dimension sweep of Beume et al. (2009).

use crate::error::{Result, ensure};

/// The exact area (two objectives) or volume (three) between `points` and `reference`, all minimised.
///
/// Dominated points, repeats and points that are not better than the reference in every objective add nothing.
///
/// ```
/// let area = metasched::stats::hypervolume(&[[1.0, 3.0], [2.0, 1.0]], &[4.0, 4.0])?;
/// assert_eq!(area, 7.0);
/// # Ok::<(), metasched::Error>(())
/// ```
///
/// # Errors
/// Unless the reference has two or three finite coordinates, and each point as many.
pub fn hypervolume(points: &[impl AsRef<[f64]>], reference: &[f64]) -> Result<f64> {
    let size = reference.len();
    ensure(matches!(size, 2 | 3), format_args!("hypervolume needs 2 or 3 objectives, not {size}"))?;
    ensure(reference.iter().all(|limit| limit.is_finite()), "the reference point must be finite")?;
    let mut points: Vec<&[f64]> = points.iter().map(AsRef::as_ref).collect();
    ensure(points.iter().all(|point| point.len() == size), format_args!("each point must have {size} objectives"))?;
    points.retain(|point| point.iter().zip(reference).all(|(value, limit)| value.is_finite() && value < limit));

    // With three objectives, sweep along the third. With two, this order only ever appends to the staircase.
    let sweep = if size == 3 { 2 } else { 0 };
    points.sort_by(|one, other| one[sweep].total_cmp(&other[sweep]));
    let mut stairs = Staircase { corner: [reference[0], reference[1]], steps: Vec::new(), area: 0.0 };
    let mut volume = 0.0;
    for (index, point) in points.iter().enumerate() {
        stairs.add([point[0], point[1]]);
        volume += stairs.area * (points.get(index + 1).unwrap_or(&reference)[sweep] - point[sweep]);
    }
    Ok(if size == 3 { volume } else { stairs.area })
}

/// Mutually non-dominated points in the plane, by rising x, and the area that they dominate.
struct Staircase {
    corner: [f64; 2],
    steps: Vec<[f64; 2]>,
    area: f64,
}

impl Staircase {
    fn add(&mut self, [x, y]: [f64; 2]) {
        let first = self.steps.partition_point(|step| step[0] <= x);
        let (mut left, mut top) = (x, first.checked_sub(1).map_or(self.corner[1], |before| self.steps[before][1]));
        if top <= y {
            return;
        }
        let covered = self.steps[first..].iter().take_while(|step| step[1] >= y).count();
        for step in self.steps.splice(first..first + covered, [[x, y]]) {
            self.area += (step[0] - left) * (top - y);
            [left, top] = step;
        }
        let right = self.steps.get(first + 1).map_or(self.corner[0], |step| step[0]);
        self.area += (right - left) * (top - y);
    }
}
