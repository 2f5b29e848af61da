//! The idle time of a one-core VM.

use crate::model::later;

/// A block splits when it has more gaps than this.
const BLOCK: usize = 64;

#[derive(Clone, Copy)]
struct Gap {
    start: f64,
    end: f64,
}

/// Consecutive gaps, which a search can skip as a whole.
struct Block {
    gaps: Vec<Gap>,
    longest: f64,
    end: f64,
}

impl Block {
    fn new(gaps: Vec<Gap>, end: f64) -> Self {
        Self { longest: longest(&gaps), gaps, end }
    }

    /// The first gap that lasts until `time`.
    fn reaching(&self, time: f64) -> usize {
        self.gaps.partition_point(|gap| gap.end < time)
    }
}

fn longest(gaps: &[Gap]) -> f64 {
    gaps.iter().fold(-1.0, |longest, gap| later(longest, gap.end - gap.start))
}

pub struct Gaps {
    blocks: Vec<Block>,
    /// The VM is idle from here on.
    end: f64,
    /// Gaps shorter than this are of no use, and are forgotten.
    shortest: f64,
}

impl Gaps {
    pub fn new(boot: f64, shortest: f64) -> Self {
        Self { blocks: Vec::new(), end: boot, shortest }
    }

    pub fn open_at(&mut self, time: f64) {
        self.end = later(self.end, time);
    }

    /// The earliest start, from `ready` on, of an idle stretch of `duration`.
    #[inline]
    pub fn earliest(&self, ready: f64, duration: f64) -> f64 {
        let finish = ready + duration;
        if self.blocks.last().is_some_and(|last| last.end >= finish) {
            for block in self.blocks[self.reaching(finish)..].iter().filter(|block| block.longest >= duration) {
                let mut gaps = block.gaps[block.reaching(finish)..].iter();
                if let Some(gap) = gaps.find(|gap| gap.start + duration <= gap.end) {
                    return later(gap.start, ready);
                }
            }
        }
        later(self.end, ready)
    }

    /// Takes a stretch that [`earliest`](Self::earliest) found.
    #[inline]
    pub fn book(&mut self, start: f64, finish: f64) {
        if start < self.end {
            return self.fill(start, finish);
        }
        let gap = Gap { start: std::mem::replace(&mut self.end, finish), end: start };
        if gap.end - gap.start < self.shortest {
            return;
        }
        match self.blocks.last_mut().filter(|block| block.gaps.len() < BLOCK) {
            Some(block) => {
                block.gaps.push(gap);
                (block.longest, block.end) = (later(block.longest, gap.end - gap.start), gap.end);
            }
            None => self.blocks.push(Block::new(vec![gap], gap.end)),
        }
    }

    fn fill(&mut self, start: f64, finish: f64) {
        let index = self.reaching(finish);
        let block = &mut self.blocks[index];
        let position = block.reaching(finish);
        let gap = block.gaps[position];
        let remains = [Gap { end: start, ..gap }, Gap { start: finish, ..gap }];
        block.gaps.splice(position..=position, remains.into_iter().filter(|gap| gap.end - gap.start >= self.shortest));
        if block.gaps.len() > BLOCK {
            let second = Block::new(block.gaps.split_off(BLOCK / 2), block.end);
            self.blocks.insert(index + 1, second);
        }
        let block = &mut self.blocks[index];
        match block.gaps.last() {
            Some(last) => (block.end, block.longest) = (last.end, longest(&block.gaps)),
            None => drop(self.blocks.remove(index)),
        }
    }

    fn reaching(&self, time: f64) -> usize {
        self.blocks.partition_point(|block| block.end < time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Rng, Seed};

    #[test]
    fn finds_the_start_that_a_scan_of_all_tasks_finds() {
        let (mut gaps, mut booked, mut rng) = (Gaps::new(3.0, 0.0), Vec::<(f64, f64)>::new(), Rng::new(Seed(1)));
        for _ in 0..1500 {
            let (ready, duration) = (rng.below(6000) as f64, rng.below(9) as f64);
            let push_back =
                |start: f64, &(from, to): &(f64, f64)| if start + duration > from { start.max(to) } else { start };
            let start = booked.iter().fold(ready.max(3.0), push_back);
            assert_eq!(gaps.earliest(ready, duration), start);
            gaps.book(start, start + duration);
            booked
                .insert(booked.partition_point(|&other| other < (start, start + duration)), (start, start + duration));
        }
        assert!(gaps.blocks.len() > 10);
    }
}
