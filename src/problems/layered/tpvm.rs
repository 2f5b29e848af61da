//! TPVM (Chen et al., Algorithm 1): gathers each layer by the data that its entities exchange.

use super::{Layered, Location, Placement};
use crate::encodings::Assignment;
use crate::search::Score;

/// A sweep tries this many thresholds on either side of its centre, in each layer.
const REACH: i32 = 5;
/// The step between thresholds in each sweep. The first is centred on 0.5, the others on the best so far.
const STEPS: [f64; 3] = [0.1, 0.02, 0.004];

/// A layer's entities, in the order in which they are gathered.
struct Entities {
    /// Each flow between two of them, as (later, earlier, MB), sorted.
    flows: Vec<(u32, u32, f64)>,
    /// The MB that each exchanges with all others.
    data: Vec<f64>,
}

impl Entities {
    fn new(count: usize, flows: impl Iterator<Item = (u32, u32, f64)>) -> Self {
        let mut flows: Vec<_> =
            flows.filter(|(a, b, _)| a != b).map(|(a, b, size)| (a.max(b), a.min(b), size)).collect();
        flows.sort_by_key(|&(later, ..)| later);
        let mut data = vec![0.0; count];
        for &(later, earlier, size) in &flows {
            data[later as usize] += size;
            data[earlier as usize] += size;
        }
        Self { flows, data }
    }

    /// Each entity's group. It joins the one of its highest gathered degree if that reaches
    /// `threshold`, or if there are `most` groups already; one that is tied to none then takes its turn.
    fn gather(&self, threshold: f64, most: usize) -> Vec<u32> {
        let (mut group_of, mut exchanged, mut flows) = (Vec::<u32>::new(), Vec::<f64>::new(), &self.flows[..]);
        for (entity, data) in self.data.iter().enumerate() {
            let own;
            (own, flows) = flows.split_at(flows.iter().take_while(|flow| flow.0 as usize == entity).count());
            own.iter().for_each(|&(_, other, size)| exchanged[group_of[other as usize] as usize] += size);
            let groups = own.iter().map(|&(_, other, _)| group_of[other as usize] as usize);
            let degrees = groups.map(|group| (std::mem::take(&mut exchanged[group]) / data, group));
            let best =
                degrees.filter(|(degree, _)| *degree > 0.0).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            let group = match best {
                Some((degree, group)) if degree >= threshold || exchanged.len() == most => group,
                None if exchanged.len() == most => entity % most,
                _ => {
                    exchanged.push(0.0);
                    exchanged.len() - 1
                }
            };
            group_of.push(group as u32);
        }
        group_of
    }

    /// The distinct gatherings over a sweep round `centre`, each with the first threshold that gave it.
    fn sweep(&self, centre: f64, step: f64, most: usize) -> impl Iterator<Item = (f64, Vec<u32>)> {
        let thresholds = (-REACH..=REACH).map(move |steps| centre - f64::from(steps) * step);
        let mut last = Vec::new();
        thresholds.filter(|threshold| (-1e-9..1.0 + 1e-9).contains(threshold)).filter_map(move |threshold| {
            let group_of = self.gather(threshold, most);
            (group_of != last).then(|| {
                last.clone_from(&group_of);
                (threshold, group_of)
            })
        })
    }

    /// The groups, as the entities of the next layer.
    fn merged(&self, group_of: &[u32]) -> Self {
        let count = group_of.iter().max().map_or(0, |&last| last as usize + 1);
        Self::new(count, self.flows.iter().map(|&(a, b, size)| (group_of[a as usize], group_of[b as usize], size)))
    }
}

/// The placement of least score over the sweeps; none if `give_up` says so first.
pub(super) fn tpvm(problem: &Layered, give_up: impl Fn() -> bool) -> Option<Placement> {
    let positions = &problem.positions;
    let flows =
        problem.flows().iter().map(|flow| (positions[flow.from as usize], positions[flow.to as usize], flow.size));
    let units = Entities::new(problem.units(), flows);
    let (hosts, mut best) = (problem.hosts_by_size(), None::<(Score, [f64; 3], Placement)>);
    for step in STEPS {
        let centre = best.as_ref().map_or([0.5; 3], |best| best.1);
        for (pi, thread_of) in units.sweep(centre[0], step, Assignment::MAX_BINS) {
            let threads = units.merged(&thread_of);
            for (xi, vm_of) in threads.sweep(centre[1], step, Assignment::MAX_BINS) {
                for (zeta, host_of) in threads.merged(&vm_of).sweep(centre[2], step, hosts.len()) {
                    (!give_up()).then_some(())?;
                    let location = |thread: u32| {
                        let vm = vm_of[thread as usize];
                        Location { thread, vm, host: hosts[host_of[vm as usize] as usize] }
                    };
                    let placement: Placement = positions.iter().map(|&at| location(thread_of[at as usize])).collect();
                    let score = problem.rate(&placement);
                    if best.as_ref().is_none_or(|best| score < best.0) {
                        best = Some((score, [pi, xi, zeta], placement));
                    }
                }
            }
        }
    }
    best.map(|best| best.2)
}
