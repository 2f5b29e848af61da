//! SMPIA (Mokhtari et al., Tables 3 and 6): a VM offers a flow to another with probability rank / sum of ranks.

use super::Policy;
use super::ranks::Ranks;
use crate::Result;
use crate::problems::smpia::{Cloud, Flow, Window};
use crate::search::Rng;
use crate::search::{Guide, Init};

/// `smpia`: lets a base policy bind flows, and decides again when one is ready or its VM is down or full.
///
/// The flow's VM draws alternatives from its own rank table by roulette. The first with a lower
/// [RT](Cloud::estimate) takes the flow and gains a rank; each one before it loses a rank, down to 1.
pub struct Migration<'a> {
    base: Box<dyn Policy + 'a>,
    probes: usize,
    ranks: Ranks,
}

impl<'a> Migration<'a> {
    /// The alternatives that are tried for one flow, by default.
    pub const PROBES: usize = 8;

    /// Migration over `base`, trying up to `probes` alternatives for each flow.
    pub fn new(base: Box<dyn Policy + 'a>, probes: usize) -> Self {
        Self { base, probes, ranks: Ranks::default() }
    }

    /// The rank of VM `other` in the table of VM `home`.
    pub fn rank(&self, home: usize, other: usize) -> u32 {
        self.ranks.rank(home, other)
    }

    /// A flow must not stay on a closed VM because the draws were unlucky, so all are asked (Table 6).
    fn best_alternative(&mut self, flow: &Flow<'_>, home: usize, cloud: &Cloud) -> usize {
        let other = cloud.best_open(flow, |vm| cloud.estimate(flow, vm));
        if cloud.is_open(other) {
            self.ranks.raise(home, other);
        }
        other
    }
}

impl Policy for Migration<'_> {
    fn admit(&mut self, window: &mut Window<'_>) -> Result<()> {
        self.base.admit(window)
    }

    fn place(&mut self, flow: &Flow<'_>, cloud: &Cloud, rng: &mut Rng) -> Option<usize> {
        let home = self.base.place(flow, cloud, rng).or(flow.vm())?;
        if !flow.allows(home) {
            // The simulation names the base's mistake.
            return Some(home);
        }
        let own = if cloud.is_open(home) { cloud.estimate(flow, home) } else { f64::INFINITY };
        let is_better = |other| cloud.is_open(other) && cloud.estimate(flow, other) < own;
        self.ranks.make_room(cloud.vms().len());
        let taker = self.ranks.probe(home, (flow.allowed_ids(), |vm| flow.allows(vm)), self.probes, rng, is_better);
        Some(taker.unwrap_or_else(|| if cloud.is_open(home) { home } else { self.best_alternative(flow, home, cloud) }))
    }

    fn sent(&mut self, flow: &Flow<'_>, vm: usize, cloud: &Cloud) {
        self.base.sent(flow, vm, cloud);
    }

    fn evaluations(&self) -> u64 {
        self.base.evaluations()
    }

    fn help(&self) -> Option<(Init, Guide)> {
        self.base.help()
    }
}
