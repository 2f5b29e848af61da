//! When each core is next free, as a heuristic hands out tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::independent::{Cores, rank};

/// Tasks placed between two looks at the clock.
const STRIDE: usize = 32;

type Heap = BinaryHeap<Reverse<(u64, usize)>>;

/// A schedule under construction. Cores of one kind share a heap, so only the first free one is looked at.
pub(super) struct Partial<'a> {
    pub cores: &'a Cores,
    pub kinds: Vec<Vec<usize>>,
    /// Kind by kind: when its first free core is free, and which core that is.
    pub fronts: Vec<(f64, usize)>,
    pub genome: &'a mut [u16],
    pub give_up: &'a dyn Fn() -> bool,
    heaps: Vec<Heap>,
    placed: usize,
}

impl<'a> Partial<'a> {
    pub fn new(cores: &'a Cores, kinds: Vec<Vec<usize>>, genome: &'a mut [u16], give_up: &'a dyn Fn() -> bool) -> Self {
        let heap = |kind: &Vec<usize>| kind.iter().map(|&core| Reverse((rank(cores.boots[core]), core))).collect();
        let heaps: Vec<Heap> = kinds.iter().map(heap).collect();
        Self { cores, kinds, fronts: heaps.iter().map(front).collect(), genome, give_up, heaps, placed: 0 }
    }

    /// The same schedule, empty, with the cores grouped in another way.
    pub fn regrouped(&mut self, kinds: Vec<Vec<usize>>) -> Partial<'_> {
        Partial::new(self.cores, kinds, self.genome, self.give_up)
    }

    /// A task's time on a core; infinite where it cannot run.
    #[inline]
    pub fn time(&self, task: usize, core: usize) -> f64 {
        if self.cores.encoding.allows(task, core as u16) { self.cores.time(task, core) } else { f64::INFINITY }
    }

    /// Among the kinds that can run a task, the least `key` of (when it is free, the task's time), and its kind.
    #[inline]
    pub fn best(&self, task: usize, key: impl Fn(f64, f64) -> f64) -> (f64, usize) {
        let mut best = (f64::INFINITY, usize::MAX, 0);
        for (kind, &(free, core)) in self.fronts.iter().enumerate() {
            let value = key(free, self.cores.time(task, core));
            if value <= best.0 && (value, core) < (best.0, best.1) && self.cores.encoding.allows(task, core as u16) {
                best = (value, core, kind);
            }
        }
        (best.0, best.2)
    }

    /// A task's earliest finish, and the kind that gives it.
    #[inline]
    pub fn earliest(&self, task: usize) -> (f64, usize) {
        self.best(task, |free, time| free + time)
    }

    /// Gives a task to the first free core of a kind. None says to give up.
    pub fn place(&mut self, task: usize, kind: usize) -> Option<()> {
        let (free, core) = self.fronts[kind];
        *self.heaps[kind].peek_mut()? = Reverse((rank(free + self.cores.time(task, core)), core));
        self.fronts[kind] = front(&self.heaps[kind]);
        self.genome[task] = core as u16;
        self.placed += 1;
        (!self.placed.is_multiple_of(STRIDE) || !(self.give_up)()).then_some(())
    }

    /// When a kind's second core is free.
    pub fn second_free(&mut self, kind: usize) -> f64 {
        let heap = &mut self.heaps[kind];
        let (first, second) = (heap.pop(), front(heap).0);
        heap.extend(first);
        second
    }
}

fn front(heap: &Heap) -> (f64, usize) {
    heap.peek().map_or((f64::INFINITY, 0), |&Reverse((bits, core))| (f64::from_bits(bits), core))
}
