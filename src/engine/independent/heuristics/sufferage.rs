//! Sufferage, one task a step.

use super::partial::Partial;

/// What a task would lose by missing its best core.
struct Claim {
    task: usize,
    loss: f64,
    /// The kinds of its best and second-best cores. The claim stands until one of them takes a task.
    kinds: [usize; 2],
}

pub(super) fn sufferage(partial: &mut Partial<'_>) -> Option<()> {
    let mut seconds: Vec<f64> = (0..partial.fronts.len()).map(|kind| partial.second_free(kind)).collect();
    let mut claims: Vec<Claim> = (0..partial.cores.tasks()).map(|task| claim(partial, &seconds, task)).collect();
    while !claims.is_empty() {
        let strongest =
            (0..claims.len()).fold(0, |best, next| if claims[next].loss > claims[best].loss { next } else { best });
        let Claim { task, kinds: [kind, _], .. } = claims.remove(strongest);
        partial.place(task, kind)?;
        seconds[kind] = partial.second_free(kind);
        for stale in claims.iter_mut().filter(|claim| claim.kinds[0] == kind || claim.kinds[1] == kind) {
            *stale = claim(partial, &seconds, stale.task);
        }
    }
    Some(())
}

fn claim(partial: &Partial<'_>, seconds: &[f64], task: usize) -> Claim {
    let (finish, best) = partial.earliest(task);
    let mut second = (f64::INFINITY, best);
    for (kind, &(free, core)) in partial.fronts.iter().enumerate() {
        let other = if kind == best { seconds[kind] } else { free } + partial.cores.time(task, core);
        if other < second.0 && partial.cores.encoding.allows(task, core as u16) {
            second = (other, kind);
        }
    }
    Claim { task, loss: second.0 - finish, kinds: [best, second.1] }
}
