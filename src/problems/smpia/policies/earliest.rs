//! Minimum completion time (Maheswaran et al., 1999): the VM with the least max(free, inputs there) + duration.

use super::Policy;
use crate::engine::room::Station;
use crate::problems::smpia::{Cloud, Flow};
use crate::search::Rng;

/// `mct`: sends each ready flow to the open VM that would finish it first, counting cores, memory, boot
/// times and transfers.
#[derive(Clone, Debug, Default)]
pub struct EarliestFinish {
    /// Each VM as it will stand when the last flow that was sent to it starts.
    forecasts: Vec<Station>,
}

impl EarliestFinish {
    /// When a VM could start a flow whose inputs were there.
    #[inline]
    fn free_at(&self, flow: &Flow<'_>, vm: usize, cloud: &Cloud) -> f64 {
        let machine = &cloud.vms()[vm];
        let forecast = self.forecasts.get(vm).filter(|_| !cloud.is_idle(vm));
        forecast.map_or(machine.boot, |forecast| forecast.start_of(flow.task(), machine)).max(cloud.now())
    }
}

impl Policy for EarliestFinish {
    fn place(&mut self, flow: &Flow<'_>, cloud: &Cloud, _: &mut Rng) -> Option<usize> {
        let mut earliest = f64::INFINITY;
        Some(cloud.best_open(flow, |vm| {
            let (free, duration) = (self.free_at(flow, vm, cloud), flow.duration(vm));
            // Transfers are dear to work out, and cannot help a VM that has lost without them.
            let finish = duration + if free + duration < earliest { free.max(flow.ready_on(vm)) } else { free };
            earliest = earliest.min(finish);
            finish
        }))
    }

    fn sent(&mut self, flow: &Flow<'_>, vm: usize, cloud: &Cloud) {
        let start = self.free_at(flow, vm, cloud).max(flow.ready_on(vm));
        self.forecasts.resize_with(cloud.vms().len(), Station::default);
        let forecast = &mut self.forecasts[vm];
        if cloud.is_idle(vm) {
            forecast.reset(&cloud.vms()[vm]);
        }
        forecast.admit(flow.task(), start, start + flow.duration(vm));
    }
}
