//! The three base policies of Mokhtari et al.: Greedy (eq. 13), Max-Min (eq. 14) and Min-Min (eq. 15).

use super::Policy;
use crate::Result;
use crate::problems::smpia::{Flow, Window};

/// Binds every flow at admission, and never moves one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// In order of arrival, to the VM that leaves the least variance of load (eq. 13).
    Greedy,
    /// Largest first, to the least (work + load) / speed (eq. 14).
    MaxMin,
    /// Smallest first, to the least RT (eq. 15).
    MinMin,
}

impl Rule {
    /// All three.
    pub const ALL: [Self; 3] = [Self::MinMin, Self::MaxMin, Self::Greedy];

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Greedy => "greedy",
            Self::MaxMin => "max-min",
            Self::MinMin => "min-min",
        }
    }

    fn choose(self, flow: &Flow<'_>, window: &Window<'_>) -> usize {
        let cloud = window.cloud();
        match self {
            // The mean is the same wherever the work goes, so the variance grows least on the least load.
            Self::Greedy => window.best_up(flow, |vm| window.load(vm)),
            Self::MaxMin => {
                window.best_up(flow, |vm| (flow.work() + window.load(vm)) / cloud.vms()[vm].mips * flow.slowness(vm))
            }
            Self::MinMin => window.best_up(flow, |vm| cloud.estimate_under(window.load(vm), flow, vm)),
        }
    }
}

impl Policy for Rule {
    fn admit(&mut self, window: &mut Window<'_>) -> Result<()> {
        let mut order: Vec<_> = (0..window.size()).map(|index| (window.flow(index).work(), index)).collect();
        match self {
            Self::Greedy => {}
            Self::MaxMin => order.sort_by(|a, b| b.0.total_cmp(&a.0)),
            Self::MinMin => order.sort_by(|a, b| a.0.total_cmp(&b.0)),
        }
        order.into_iter().try_for_each(|(_, index)| window.bind(index, self.choose(&window.flow(index), window)))
    }
}
