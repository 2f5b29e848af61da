//! A search along a line, for settings that are dear to try.

/// How often the step is halved.
const HALVINGS: i32 = 7;

/// Looks from 0 to 1 for the attempt with the least key. It ends early where `attempt` gives nothing.
pub fn minimise<K: PartialOrd, T>(mut attempt: impl FnMut(f64) -> Option<(K, T)>) -> Option<(K, T)> {
    let (mut centre, mut best) = (0.5, attempt(0.5)?);
    for step in (1..=HALVINGS).map(|halvings| libm::ldexp(1.0, -halvings)) {
        for point in [centre - step, centre + step].into_iter().filter(|point| (0.0..=1.0).contains(point)) {
            match attempt(point) {
                Some(next) if next.0 < best.0 => (centre, best) = (point, next),
                Some(_) => {}
                None => return Some(best),
            }
        }
    }
    Some(best)
}
