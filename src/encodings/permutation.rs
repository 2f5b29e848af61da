//! Items in an order.

use crate::search::{Cut, Encoding, Rng};

// A crossover borrows the genes' top bits as marks, so that it needs no memory of its own.
/// At index `i`: position `i` is to be filled again.
const VACANT: u32 = 1 << 31;
/// At index `i`: item `i` is to be placed again.
const LOOSE: u32 = 1 << 30;
const ITEM: u32 = LOOSE - 1;

const KINDS: [fn(usize, usize) -> Rearrange; 3] = [Rearrange::Swap, Rearrange::Insert, Rearrange::Reverse];
/// A neighbourhood's moves reach over the whole order, or over one of these fractions of it.
const REACHES: [usize; 3] = [1, 4, 12];

/// The orders of the items `0..n`: tours, job sequences. A genome lists the items, first to last.
/// Each position is a decision, and the items are its options.
///
/// ```
/// use metasched::encodings::{Permutation, Rearrange};
/// use metasched::search::Encoding;
///
/// let mut tour = vec![0, 1, 2, 3, 4];
/// Permutation::new(5).apply(&mut tour, Rearrange::Reverse(1, 3));
/// assert_eq!(tour, [0, 3, 2, 1, 4]);
/// ```
#[derive(Clone, Debug)]
pub struct Permutation {
    items: Vec<u32>,
}

/// A change of order, between two positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rearrange {
    /// The two items trade places.
    Swap(usize, usize),
    /// The item at the first position moves to the second, and those between close up.
    Insert(usize, usize),
    /// The stretch between the two, ends included, is turned round.
    Reverse(usize, usize),
}

impl Permutation {
    /// The orders of so many items.
    ///
    /// # Panics
    ///
    /// With 2^30 items or more.
    pub fn new(items: usize) -> Self {
        assert!(items <= ITEM as usize, "a permutation holds fewer than 2^30 items");
        Self { items: (0..items as u32).collect() }
    }
}

impl Encoding for Permutation {
    type Genome = Vec<u32>;
    type Move = Rearrange;

    fn decisions(&self) -> usize {
        self.items.len()
    }

    fn options(&self, _position: usize) -> &[u32] {
        &self.items
    }

    fn build(&self, mut choose: impl FnMut(usize, &[u32]) -> u32) -> Vec<u32> {
        let (mut order, mut position_of) = (self.items.clone(), self.items.clone());
        for position in 0..order.len() {
            let from = position_of[choose(position, &order[position..]) as usize];
            position_of[order[position] as usize] = from;
            order.swap(position, from as usize);
        }
        order
    }

    /// Random keys (Bean, 1994): each item has a key, and the items go in the order of their keys.
    fn decode(&self, keys: &[f64]) -> Vec<u32> {
        let mut order = self.items.clone();
        order.sort_by(|&one, &other| keys[one as usize].total_cmp(&keys[other as usize]));
        order
    }

    #[inline]
    fn choice(&self, order: &Vec<u32>, position: usize) -> u32 {
        order[position]
    }

    fn move_to(&self, order: &Vec<u32>, position: usize, item: u32) -> Option<Rearrange> {
        if order[position] == item {
            return None;
        }
        order.iter().position(|&other| other == item).map(|from| Rearrange::Swap(position, from))
    }

    /// A swap, an insertion or a reversal, equally often.
    #[inline]
    fn propose(&self, order: &Vec<u32>, rng: &mut Rng) -> Rearrange {
        if order.len() < 2 {
            return Rearrange::Swap(0, 0);
        }
        let first = rng.below(order.len());
        let second = (first + 1 + rng.below(order.len() - 1)) % order.len();
        rng.pick(&KINDS)(first, second)
    }

    fn neighbourhoods(&self) -> usize {
        KINDS.len() * REACHES.len()
    }

    /// Each kind of move, at each of a few distances.
    #[inline]
    fn propose_in(&self, neighbourhood: usize, order: &Vec<u32>, rng: &mut Rng) -> Rearrange {
        if order.len() < 2 {
            return Rearrange::Swap(0, 0);
        }
        let (first, reach) = (rng.below(order.len()), (order.len() / REACHES[neighbourhood / KINDS.len()]).max(2));
        let (least, most) = (first.saturating_sub(reach), (first + reach).min(order.len() - 1));
        let second = least + rng.below(most - least);
        KINDS[neighbourhood % KINDS.len()](first, second + usize::from(second >= first))
    }

    #[inline]
    fn apply(&self, order: &mut Vec<u32>, step: Rearrange) -> Rearrange {
        match step {
            _ if order.is_empty() => {}
            Rearrange::Swap(first, second) => order.swap(first, second),
            Rearrange::Reverse(first, second) => order[first.min(second)..=first.max(second)].reverse(),
            Rearrange::Insert(from, to) => {
                match from < to {
                    true => order[from..=to].rotate_left(1),
                    false => order[to..=from].rotate_right(1),
                }
                return Rearrange::Insert(to, from);
            }
        }
        step
    }

    fn attributes(&self, order: &Vec<u32>, step: Rearrange, mut visit: impl FnMut(usize, u32)) {
        match step {
            _ if order.is_empty() => {}
            Rearrange::Insert(from, to) => visit(to, order[from]),
            Rearrange::Swap(first, second) | Rearrange::Reverse(first, second) => {
                visit(first, order[second]);
                visit(second, order[first]);
            }
        }
    }

    fn is_singleton(&self) -> bool {
        self.items.len() < 2
    }

    /// An order crossover: the items at the positions that the cut picks are put in the other
    /// parent's order, and the rest stay where they are.
    fn cross(&self, cut: Cut, child: &mut Vec<u32>, other: &Vec<u32>, rng: &mut Rng) {
        let stretch = cut.stretch(child.len(), rng);
        for position in stretch.clone().filter(|_| cut != Cut::Uniform || rng.chance(0.5)) {
            let item = child[position] & ITEM;
            child[position] |= VACANT;
            child[item as usize] |= LOOSE;
        }
        let mut position = stretch.start;
        for &item in other {
            if child[item as usize] & LOOSE != 0 {
                while child[position] & VACANT == 0 {
                    position += 1;
                }
                child[position] = child[position] & LOOSE | item;
            }
        }
        child.iter_mut().for_each(|gene| *gene &= ITEM);
    }
}
