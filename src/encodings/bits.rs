//! Choices of yes or no.

use crate::search::{Cut, Encoding, Rng};

/// A string of bits: which items to take, which VMs to keep.
#[derive(Clone, Debug)]
pub struct Bits {
    count: usize,
}

impl Bits {
    /// Strings of so many bits.
    pub fn new(count: usize) -> Self {
        Self { count }
    }
}

impl Encoding for Bits {
    type Genome = Vec<bool>;
    /// The bits to flip: one, or two that differ.
    type Move = [Option<usize>; 2];

    /// A flip or, where two bits differ, as often a swap: under a constraint, one item must leave for another to enter.
    #[inline]
    fn propose(&self, bits: &Vec<bool>, rng: &mut Rng) -> Self::Move {
        let (first, second) = (rng.below(self.count), rng.below(self.count));
        let Some(&bit) = bits.get(first) else { return [None; 2] };
        [Some(first), (bits[second] != bit && rng.chance(0.5)).then_some(second)]
    }

    #[inline]
    fn apply(&self, bits: &mut Vec<bool>, step: Self::Move) -> Self::Move {
        step.into_iter().flatten().for_each(|position| bits[position] ^= true);
        step
    }

    fn decisions(&self) -> usize {
        self.count
    }

    fn cross(&self, cut: Cut, child: &mut Vec<bool>, other: &Vec<bool>, rng: &mut Rng) {
        cut.mix(child, other, rng);
    }

    fn mutate_gene(&self, bits: &mut Vec<bool>, position: usize, _: &mut Rng) {
        bits[position] ^= true;
    }

    fn options(&self, _: usize) -> &[u32] {
        &[0, 1]
    }

    fn build(&self, mut choose: impl FnMut(usize, &[u32]) -> u32) -> Vec<bool> {
        (0..self.count).map(|position| choose(position, &[0, 1]) == 1).collect()
    }

    fn choice(&self, bits: &Vec<bool>, position: usize) -> u32 {
        bits[position].into()
    }

    fn move_to(&self, bits: &Vec<bool>, position: usize, option: u32) -> Option<Self::Move> {
        (u32::from(bits[position]) != option).then_some([Some(position), None])
    }

    fn attributes(&self, bits: &Vec<bool>, step: Self::Move, mut visit: impl FnMut(usize, u32)) {
        step.into_iter().flatten().for_each(|position| visit(position, (!bits[position]).into()));
    }

    fn is_singleton(&self) -> bool {
        self.count == 0
    }
}
