//! A learnt weight for each (decision, option): pheromone, ranks.

use std::ops::Range;

use crate::search::{Context, Encoding, Guide, Problem, Rng, roulette};

/// The table holds about this many slots at most, whatever the problem's size.
const SLOTS: usize = 1 << 22;
/// Slots in a row for options that earn their place.
const SPARE: usize = 3;
/// Stands for every option that has no slot of its own.
const OTHERS: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Slot {
    pub option: u32,
    /// The problem's desirability, at most 1. For [`OTHERS`], that of all of them together.
    desirability: f32,
    pub weight: f32,
}

impl Slot {
    #[inline]
    fn odds(&self) -> f32 {
        self.weight * self.desirability
    }
}

/// Where a decision's slots are. It has no room until it is made.
#[derive(Clone, Copy, Default)]
struct Row {
    start: u32,
    length: u8,
    room: u8,
}

impl Row {
    #[inline]
    fn span(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

/// Rows are made on first use, from the problem's shortlist, and their width is bounded.
pub struct Choices<'a, P> {
    problem: &'a P,
    /// The power that desirability is raised to. None where the problem may not steer.
    beta: Option<f64>,
    width: usize,
    rows: Vec<Row>,
    /// In one block: freeing a million rows one by one would overrun the clock.
    slots: Vec<Slot>,
    rated: Vec<(u32, f64)>,
}

impl<'a, P: Problem> Choices<'a, P> {
    /// A table whose weights are all 1.
    pub fn new(context: &Context<'a, P>, beta: f64) -> Self {
        let decisions = context.encoding().decisions();
        Self {
            problem: context.problem(),
            beta: (context.guide() == Guide::Problem).then_some(beta),
            width: (SLOTS / decisions.max(1)).clamp(4, 64),
            rows: vec![Row::default(); decisions],
            slots: Vec::new(),
            rated: Vec::new(),
        }
    }

    pub fn has_row(&self, decision: usize) -> bool {
        self.rows[decision].room > 0
    }

    #[inline]
    pub fn row(&mut self, decision: usize) -> &mut [Slot] {
        if !self.has_row(decision) {
            self.fill(decision);
        }
        &mut self.slots[self.rows[decision].span()]
    }

    #[cold]
    fn fill(&mut self, decision: usize) {
        let (options, rated) = (self.problem.encoding().options(decision), &mut self.rated);
        let slot = |option, desirability: f64| Slot { option, desirability: desirability as f32, weight: 1.0 };
        rated.clear();
        if self.beta.is_some() {
            self.problem.shortlist(decision, rated);
        }
        rated.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        rated.truncate(self.width);
        let start = self.slots.len();
        match (rated.first(), self.beta) {
            (Some(&(_, top)), Some(beta)) => {
                let desirability = |rating: f64| libm::pow(rating / top, beta).max(1e-9);
                self.slots.extend(rated.iter().map(|&(option, rating)| slot(option, desirability(rating))));
            }
            _ if options.len() <= self.width => self.slots.extend(options.iter().map(|&option| slot(option, 1.0))),
            _ => self.slots.push(slot(OTHERS, options.len() as f64)),
        }
        let length = self.slots.len() - start;
        let room = (options.len() + 1).clamp(length, self.width + SPARE);
        self.slots.resize(start + room, slot(OTHERS, 0.0));
        self.rows[decision] = Row { start: start as u32, length: length as u8, room: room as u8 };
    }

    /// An option drawn by roulette over weight x desirability, with `barred` left out where there is another.
    #[inline]
    pub fn draw(&mut self, decision: usize, barred: Option<u32>, rng: &mut Rng) -> u32 {
        let row = self.row(decision);
        let share = |slot: &Slot| if Some(slot.option) == barred { 0.0 } else { f64::from(slot.odds()) };
        match row[roulette::spin(row.iter().map(share), rng)].option {
            OTHERS => rng.pick(self.problem.encoding().options(decision)),
            option => option,
        }
    }

    /// How many options a decision's draws are spread over.
    pub fn breadth(&mut self, decision: usize) -> f32 {
        self.row(decision).iter().map(|slot| if slot.option == OTHERS { slot.desirability } else { 1.0 }).sum()
    }

    /// An option's weight, if it has a slot.
    #[inline]
    pub fn find(&mut self, decision: usize, option: u32) -> Option<&mut f32> {
        let row = &mut self.slots[self.rows[decision].span()];
        row.iter_mut().find(|slot| slot.option == option).map(|slot| &mut slot.weight)
    }

    /// An option's weight. If it has no slot it gets one, in a full row that of the weakest option.
    pub fn admit(&mut self, decision: usize, option: u32) -> &mut f32 {
        let known = self.row(decision).iter().position(|slot| slot.option == option);
        let index = known.unwrap_or_else(|| self.append(decision, option));
        &mut self.row(decision)[index].weight
    }

    /// Gives an option the last slot of a row, and returns its position.
    fn append(&mut self, decision: usize, option: u32) -> usize {
        let place = &mut self.rows[decision];
        let row = &mut self.slots[place.span()];
        let mean_desirability = row.iter().map(|slot| slot.desirability.min(1.0)).sum::<f32>() / row.len() as f32;
        let least_weight = row.iter().map(|slot| slot.weight).fold(f32::INFINITY, f32::min);
        if place.length < place.room {
            place.length += 1;
        } else {
            // The first slot is the problem's favourite or all the others, and stays.
            let weakest = (1..row.len()).min_by(|&one, &other| row[one].odds().total_cmp(&row[other].odds()));
            row[weakest.unwrap_or(0)..].rotate_left(1);
        }
        self.slots[place.span().end - 1] = Slot { option, desirability: mean_desirability, weight: least_weight };
        usize::from(place.length) - 1
    }
}
