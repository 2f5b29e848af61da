//! Guidance for a problem that has none. Neighbourhoods are chosen by probability matching (Goldberg, 1990), on how
//! far their moves take the walk. The temperature is steered to a falling rate of acceptance (Lam and Delosme, 1988).

use super::scale::change;
use crate::search::{Cursor, Encoding, Genome, Move, Problem, Rng, Score, between, roulette};

/// The share of uphill moves to accept, at first and at last.
const ACCEPTANCE: [f64; 2] = [0.1, 0.004];
/// A run of this many moves for each decision accepts half as many. A short one could not undo their damage.
const HALF_SWEEPS: f64 = 2000.0;
/// The last share of the budget, in which none is.
const QUENCH: f64 = 0.03;
/// The temperature changes when this many uphill moves have passed, or should have.
const EVIDENCE: f64 = 16.0;
/// The odds of the neighbourhoods change after this many moves, and what they were based on fades by this factor.
const REVIEW: u64 = 512;
const FADING: f64 = 0.98;
/// The share of moves that are spread evenly, so that no neighbourhood is forgotten.
const EVEN: f64 = 0.1;

#[derive(Clone, Copy)]
struct Neighbourhood {
    odds: f64,
    tried: f64,
    /// The sum of the changes, up or down, of the moves that were made.
    travelled: f64,
}

/// Wraps a cursor, to propose its moves and give its temperatures.
pub(super) struct Adaptive<C> {
    inner: C,
    decisions: f64,
    neighbourhoods: Vec<Neighbourhood>,
    /// That of the last move proposed.
    last: usize,
    moves: u64,
    progress: f64,
    temperature: Option<f64>,
    target: f64,
    /// Since the temperature last changed: the uphill moves, and the sum of their chances.
    uphill: f64,
    passed: f64,
}

impl<C> Adaptive<C> {
    pub fn new(inner: C, encoding: &impl Encoding) -> Self {
        Self {
            inner,
            decisions: encoding.decisions().max(1) as f64,
            neighbourhoods: vec![Neighbourhood { odds: 1.0, tried: 1.0, travelled: 0.0 }; encoding.neighbourhoods()],
            last: 0,
            moves: 0,
            progress: 0.0,
            temperature: None,
            target: ACCEPTANCE[0],
            uphill: 0.0,
            passed: 0.0,
        }
    }

    fn review(&mut self) {
        let total: f64 = self.neighbourhoods.iter().map(|own| own.travelled / own.tried).sum();
        let even = EVEN / self.neighbourhoods.len() as f64;
        for own in &mut self.neighbourhoods {
            own.odds = even + if total.is_normal() { (1.0 - EVEN) * own.travelled / own.tried / total } else { 0.0 };
            (own.tried, own.travelled) = (FADING * own.tried, FADING * own.travelled);
        }
    }

    fn note_rise(&mut self, rise: f64) {
        let temperature = self.temperature.get_or_insert(0.1 * rise);
        self.uphill += 1.0;
        if rise < 20.0 * *temperature {
            self.passed += libm::exp(-rise / *temperature);
        }
        let wanted = self.uphill * self.target;
        if self.passed.max(wanted) >= EVIDENCE {
            *temperature *= libm::pow((wanted / self.passed).clamp(0.1, 10.0), 0.15);
            (self.uphill, self.passed) = (0.0, 0.0);
        }
    }
}

impl<P: Problem, C: Cursor<P>> Cursor<P> for Adaptive<C> {
    fn genome(&self) -> &Genome<P> {
        self.inner.genome()
    }

    fn score(&self) -> Score {
        self.inner.score()
    }

    fn propose(&mut self, problem: &P, rng: &mut Rng) -> Move<P> {
        self.moves += 1;
        if self.moves.is_multiple_of(REVIEW) {
            self.review();
        }
        self.last = roulette::spin(self.neighbourhoods.iter().map(|own| own.odds), rng);
        self.neighbourhoods[self.last].tried += 1.0;
        problem.encoding().propose_in(self.last, self.inner.genome(), rng)
    }

    fn peek(&mut self, step: Move<P>, limit: Score) -> Score {
        let (now, next) = (self.inner.score(), self.inner.peek(step, limit));
        if next.value() > now.value()
            && next.violation <= now.violation
            && let Some(rise) = change(now.value(), next.value())
        {
            self.note_rise(rise);
        }
        next
    }

    fn commit(&mut self, step: Move<P>) {
        let before = self.inner.score();
        self.inner.commit(step);
        let after = self.inner.score();
        let level =
            |score: Score| if before.is_feasible() || after.is_feasible() { score.value() } else { score.violation };
        self.neighbourhoods[self.last].travelled += change(level(before), level(after)).unwrap_or(0.0);
    }

    fn adapt(&mut self, progress: f64, _: Score) {
        let sweeps = (self.moves + 1) as f64 / progress.max(1e-9) / self.decisions;
        let target = between(ACCEPTANCE[0], ACCEPTANCE[1], progress) * sweeps / (sweeps + HALF_SWEEPS);
        (self.progress, self.target) = (progress, target);
    }

    fn temperature(&self) -> Option<f64> {
        Some(self.temperature.filter(|_| self.progress < 1.0 - QUENCH).unwrap_or(0.0))
    }
}
