//! The three base policies of Mokhtari et al.: Greedy (eq. 13), Max-Min (eq. 14) and Min-Min (eq. 15).

use super::Policy;
use crate::Result;
use crate::named::named_enum;
use crate::problems::smpia::{Flow, Window};

named_enum! {
    /// Binds every flow at admission, and never moves one.
    #[non_exhaustive]
    pub enum Rule as "policy" {
        MinMin = "min-min": "binds the smallest flow first, to the least RT",
        MaxMin = "max-min": "binds the largest flow first, to the least (work + load) / speed",
        Greedy = "greedy": "binds each flow in order of arrival, to the least loaded VM",
    }
}

impl Rule {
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
