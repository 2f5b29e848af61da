//! The pending events of a discrete-event simulation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Ids by a time of 0 or more. Of equal times, the first added is the first due.
#[derive(Debug, Default)]
pub struct EventQueue {
    /// From the top: the time's bits, which order as times do; the turn; the id.
    heap: BinaryHeap<Reverse<u128>>,
    turn: u32,
}

impl EventQueue {
    #[inline]
    pub fn add(&mut self, time: f64, id: u32) {
        self.turn = self.turn.wrapping_add(1);
        self.heap.push(Reverse(u128::from(time.abs().to_bits()) << 64 | u128::from(self.turn) << 32 | u128::from(id)));
    }

    /// The earliest time; infinite if there is none.
    #[inline]
    pub fn next_time(&self) -> f64 {
        self.heap.peek().map_or(f64::INFINITY, |&Reverse(entry)| f64::from_bits((entry >> 64) as u64))
    }

    #[inline]
    pub fn pop_due(&mut self, now: f64) -> Option<u32> {
        if self.next_time() <= now { self.heap.pop().map(|Reverse(entry)| entry as u32) } else { None }
    }

    /// Removes the ids that `is_cancelled` picks, and returns them in the order in which they were added.
    pub fn cancel(&mut self, is_cancelled: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut cancelled = Vec::new();
        self.heap.retain(|&Reverse(entry)| {
            let goes = is_cancelled(entry as u32);
            cancelled.extend(goes.then_some(entry as u64));
            !goes
        });
        cancelled.sort_unstable();
        cancelled.into_iter().map(|entry| entry as u32).collect()
    }
}
