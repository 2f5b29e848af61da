//! Each item goes to one of the bins that it is allowed.

use std::fmt;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use crate::search::{Cut, Encoding, Rng, pick_by_key};

/// Items to bins: tasks to machines, VMs to hosts. A genome lists each item's bin.
///
/// ```
/// use metasched::encodings::Assignment;
/// use metasched::search::{Encoding, Rng, Seed};
///
/// let encoding = Assignment::restricted([vec![0, 1, 2], vec![2]], vec![0, 1, 0]);
/// assert_eq!(encoding.random(&mut Rng::new(Seed(1)))[1], 2);
/// ```
#[derive(Clone, Debug)]
pub struct Assignment {
    sets: Vec<Arc<[u32]>>,
    set_of: Vec<u32>,
}

/// Sends a few different items to new bins at once: a shift, a swap, a chain.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reassign {
    // Packed, as arrays would be built in memory, and reading them back stalls a search's inner loop.
    items: u128,
    bins: u64,
    count: u32,
}

impl fmt::Debug for Reassign {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Reassign ")?;
        out.debug_map().entries(self.shifts()).finish()
    }
}

impl Reassign {
    /// The most items in one move.
    pub const MOST: usize = 4;

    /// Sends one item to a bin.
    #[inline]
    pub fn one(item: usize, bin: u16) -> Self {
        Self::default().and(item, bin)
    }

    /// Also sends another item to a bin.
    ///
    /// # Panics
    ///
    /// Past [`MOST`](Self::MOST) items.
    #[inline]
    #[must_use]
    pub fn and(self, item: usize, bin: u16) -> Self {
        let Self { items, bins, count } = self;
        assert!((count as usize) < Self::MOST, "a move holds at most four items");
        let (item, bin) = (u128::from(item as u32) << (32 * count), u64::from(bin) << (16 * count));
        Self { items: items | item, bins: bins | bin, count: count + 1 }
    }

    /// The items and their new bins.
    #[inline]
    pub fn shifts(self) -> impl ExactSizeIterator<Item = (usize, u16)> + Clone {
        let Self { items, bins, count } = self;
        (0..count).map(move |index| ((items >> (32 * index)) as u32 as usize, (bins >> (16 * index)) as u16))
    }
}

impl Assignment {
    /// The most bins.
    pub const MAX_BINS: usize = 1 << 16;

    /// Any item to any bin.
    ///
    /// # Panics
    ///
    /// With no bins, or more than [`MAX_BINS`](Self::MAX_BINS).
    pub fn new(items: usize, bins: usize) -> Self {
        Self::restricted(std::iter::once(0..bins as u32), vec![0; items])
    }

    /// Each item to one of its own number of bins, such as an operation to one of the machines that can do it.
    ///
    /// # Panics
    ///
    /// If a count is 0, or more than [`MAX_BINS`](Self::MAX_BINS).
    pub fn with_counts(counts: impl IntoIterator<Item = usize>) -> Self {
        let mut distinct = indexmap::IndexSet::new();
        let set_of = counts.into_iter().map(|count| distinct.insert_full(count).0 as u32).collect();
        Self::restricted(distinct.into_iter().map(|count| 0..count as u32), set_of)
    }

    /// Item `i` to a bin of `sets[set_of[i]]`. Items share sets, so nothing grows as items x bins.
    ///
    /// # Panics
    ///
    /// If a set is empty, is not in rising order, or reaches [`MAX_BINS`](Self::MAX_BINS).
    pub fn restricted(sets: impl IntoIterator<Item = impl IntoIterator<Item = u32>>, set_of: Vec<u32>) -> Self {
        let sets: Vec<Arc<[u32]>> = sets.into_iter().map(|set| set.into_iter().collect()).collect();
        for set in &sets {
            let in_range = set.last().is_some_and(|&last| (last as usize) < Self::MAX_BINS);
            assert!(in_range && set.is_sorted(), "a set of bins must be sorted, not empty, and below 65,536");
        }
        Self { sets, set_of }
    }

    /// Whether an item may go to a bin.
    #[inline]
    pub fn allows(&self, item: usize, bin: u16) -> bool {
        let (set, bin) = (self.options(item), u32::from(bin));
        set.get(bin as usize) == Some(&bin) || set.binary_search(&bin).is_ok()
    }

    /// Visits, in rising order, the items that two genomes put in different bins.
    #[inline]
    pub fn differences(own: &[u16], other: &[u16], mut visit: impl FnMut(usize)) {
        for (stretch, (own, other)) in own.chunks(64 * BLOCKS).zip(other.chunks(64 * BLOCKS)).enumerate() {
            let mut masks = [0; BLOCKS];
            let mut blocks = dispatch!(Level::new(), simd => mark_differences(simd, own, other, &mut masks));
            // One loop for all blocks, as a processor cannot foresee where a loop for each would end.
            while blocks != 0 {
                let block = blocks.trailing_zeros() as usize % BLOCKS;
                let mask = &mut masks[block];
                visit((stretch * BLOCKS + block) * 64 + mask.trailing_zeros() as usize);
                *mask &= *mask - 1;
                blocks ^= u32::from(*mask == 0) << block;
            }
        }
    }
}

/// Genomes are compared so many blocks of 64 items at a time.
const BLOCKS: usize = 16;

/// Sets a bit in `masks` for each item that differs, and one in the result for each mask that is not empty.
#[inline(always)]
fn mark_differences<S: Simd>(simd: S, own: &[u16], other: &[u16], masks: &mut [u64; BLOCKS]) -> u32 {
    let ((own_blocks, own_rest), (other_blocks, other_rest)) = (own.as_chunks::<64>(), other.as_chunks::<64>());
    let mut blocks = 0;
    for (block, (own, other)) in own_blocks.iter().zip(other_blocks).enumerate() {
        let low = u16x32::from_slice(simd, &own[..32]).simd_ne(u16x32::from_slice(simd, &other[..32]));
        let high = u16x32::from_slice(simd, &own[32..]).simd_ne(u16x32::from_slice(simd, &other[32..]));
        masks[block] = low.to_bitmask() | high.to_bitmask() << 32;
        blocks |= u32::from(masks[block] != 0) << block;
    }
    if let Some(mask) = masks.get_mut(own_blocks.len()) {
        *mask = own_rest.iter().zip(other_rest).enumerate().map(|(item, (a, b))| u64::from(a != b) << item).sum();
        blocks |= u32::from(*mask != 0) << own_blocks.len();
    }
    blocks
}

impl Encoding for Assignment {
    type Genome = Vec<u16>;
    type Move = Reassign;

    #[inline]
    fn decisions(&self) -> usize {
        self.set_of.len()
    }

    #[inline]
    fn options(&self, item: usize) -> &[u32] {
        &self.sets[self.set_of[item] as usize]
    }

    fn build(&self, mut choose: impl FnMut(usize, &[u32]) -> u32) -> Vec<u16> {
        (0..self.decisions()).map(|item| choose(item, self.options(item)) as u16).collect()
    }

    fn decode(&self, keys: &[f64]) -> Vec<u16> {
        match &self.sets[..] {
            [bins] => keys.iter().map(|&key| pick_by_key(key, bins) as u16).collect(),
            _ => self.build(|item, bins| pick_by_key(keys[item], bins)),
        }
    }

    #[inline]
    fn choice(&self, genome: &Vec<u16>, item: usize) -> u32 {
        genome[item].into()
    }

    #[inline]
    fn move_to(&self, genome: &Vec<u16>, item: usize, bin: u32) -> Option<Reassign> {
        (genome[item] != bin as u16).then(|| Reassign::one(item, bin as u16))
    }

    /// A shift or, where the two items may trade bins, as often a swap.
    #[inline(always)]
    fn propose(&self, genome: &Vec<u16>, rng: &mut Rng) -> Reassign {
        if genome.is_empty() {
            return Reassign::default();
        }
        let (item, draw) = (rng.below(genome.len()), rng.below(2 * genome.len()));
        if let Some(&theirs) = genome.get(draw)
            && theirs != genome[item]
            && self.allows(item, theirs)
            && self.allows(draw, genome[item])
        {
            return Reassign::one(item, theirs).and(draw, genome[item]);
        }
        // Drawn from all but the last bin, which stands in for the current one.
        let bins = self.options(item);
        let bin = bins[rng.below(bins.len() - 1)] as u16;
        Reassign::one(item, if bin == genome[item] { bins[bins.len() - 1] as u16 } else { bin })
    }

    #[inline]
    fn apply(&self, genome: &mut Vec<u16>, step: Reassign) -> Reassign {
        let mut bins = 0;
        for (index, (item, bin)) in step.shifts().enumerate() {
            bins |= u64::from(std::mem::replace(&mut genome[item], bin)) << (16 * index);
        }
        Reassign { bins, ..step }
    }

    #[inline]
    fn attributes(&self, _: &Vec<u16>, step: Reassign, mut visit: impl FnMut(usize, u32)) {
        step.shifts().for_each(|(item, bin)| visit(item, bin.into()));
    }

    fn is_singleton(&self) -> bool {
        (0..self.decisions()).all(|item| self.options(item).len() == 1)
    }

    fn cross(&self, cut: Cut, child: &mut Vec<u16>, other: &Vec<u16>, rng: &mut Rng) {
        cut.mix(child, other, rng);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Seed;

    #[test]
    fn differences_are_found_across_blocks_and_in_the_rest() {
        let mut rng = Rng::new(Seed(1));
        for (items, share) in [(0, 0.5), (63, 0.5), (64, 1.0), (1024, 0.01), (1025, 1.0), (3100, 0.02)] {
            let other: Vec<u16> = (0..items).map(|_| rng.chance(share).into()).collect();
            let mut found = Vec::new();
            Assignment::differences(&vec![0; items], &other, |item| found.push(item));
            assert_eq!(found, Vec::from_iter((0..items).filter(|&item| other[item] == 1)));
        }
    }
}
