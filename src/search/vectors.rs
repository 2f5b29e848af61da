//! Any problem as a box of real vectors.

use ndarray::{Array2, ArrayView2};

use super::{Context, Encoding, Genome, KEY, Problem, Rng, Score, Seed, all_bounds};

/// A search's [`Context`] for a solver of real vectors. It is not generic, so such a solver is compiled once.
///
/// A vector has a number for each decision: a real itself, or the [key](KEY) of a discrete choice. A population is a
/// matrix with a row for each vector.
pub struct Vectors<'c> {
    /// This island's random stream.
    pub rng: Rng,
    low: Vec<f64>,
    high: Vec<f64>,
    /// The row that is being decoded.
    clipped: Vec<f64>,
    search: Box<dyn Decoding + 'c>,
}

/// The part that knows the problem.
trait Decoding {
    fn push(&mut self, vector: &[f64]);
    /// Prices the genomes pushed since the last call.
    fn evaluate(&mut self) -> Vec<Score>;
    fn goes_on(&mut self) -> bool;
    fn remaining(&self) -> u64;
    fn progress(&self) -> Option<f64>;
}

struct Decoder<'c, 'a, P: Problem> {
    context: &'c mut Context<'a, P>,
    genomes: Vec<Genome<P>>,
}

impl<P: Problem> Decoding for Decoder<'_, '_, P> {
    fn push(&mut self, vector: &[f64]) {
        self.genomes.push(self.context.encoding().decode(vector));
    }

    fn evaluate(&mut self) -> Vec<Score> {
        let scores = self.context.evaluate_all(&self.genomes);
        self.genomes.clear();
        scores
    }

    fn goes_on(&mut self) -> bool {
        self.context.goes_on()
    }

    fn remaining(&self) -> u64 {
        self.context.remaining()
    }

    fn progress(&self) -> Option<f64> {
        self.context.progress()
    }
}

impl<'c> Vectors<'c> {
    pub(super) fn new<P: Problem>(context: &'c mut Context<'_, P>) -> Self {
        let bounds = all_bounds(context.encoding()).unwrap_or_else(|error| panic!("{error}"));
        let (low, high): (Vec<_>, Vec<_>) = bounds.into_iter().map(|range| range.into_inner()).unzip();
        let rng = Rng::new(Seed(context.rng.bits()));
        Self { rng, clipped: low.clone(), low, high, search: Box::new(Decoder { context, genomes: Vec::new() }) }
    }

    /// The length of a vector.
    pub fn dimension(&self) -> usize {
        self.low.len()
    }

    /// The least value of each number.
    pub fn low(&self) -> &[f64] {
        &self.low
    }

    /// The greatest.
    pub fn high(&self) -> &[f64] {
        &self.high
    }

    /// A uniform value for one number of a vector.
    #[inline]
    pub fn draw(&mut self, index: usize) -> f64 {
        self.rng.between(self.low[index], self.high[index])
    }

    /// A population that is uniform within the bounds.
    pub fn random(&mut self, rows: usize) -> Array2<f64> {
        Array2::from_shape_fn((rows, self.dimension()), |(_, index)| self.draw(index))
    }

    /// Moves each number that is out of bounds to the nearer bound.
    pub fn clip(&self, population: &mut Array2<f64>) {
        for row in population.rows_mut() {
            let row = ndarray::Zip::from(row).and(&self.low).and(&self.high);
            row.for_each(|value, &low, &high| *value = clip(*value, low, high));
        }
    }

    /// Counts, prices and offers each row, as if clipped to the bounds. Rows past the end of the search are not
    /// counted, and get [`Score::WORST`].
    ///
    /// # Panics
    ///
    /// If the rows are not of the [`dimension`](Self::dimension).
    pub fn evaluate(&mut self, population: ArrayView2<'_, f64>) -> Vec<Score> {
        self.evaluate_as(population, clip)
    }

    /// The same for rows of keys alone: a real is then given by its place between its bounds, from 0 to 1.
    pub fn evaluate_keys(&mut self, keys: ArrayView2<'_, f64>) -> Vec<Score> {
        let scale = |key, low, high| if (low..=high) == KEY { key } else { low + key * (high - low) };
        self.evaluate_as(keys, |key, low, high| clip(scale(key, low, high), low, high))
    }

    fn evaluate_as(&mut self, population: ArrayView2<'_, f64>, convert: impl Fn(f64, f64, f64) -> f64) -> Vec<Score> {
        assert_eq!(population.ncols(), self.dimension(), "a row must have a number for each decision");
        for row in population.rows() {
            let row = ndarray::Zip::from(&mut self.clipped).and(row).and(&self.low).and(&self.high);
            row.for_each(|clipped, &value, &low, &high| *clipped = convert(value, low, high));
            self.search.push(&self.clipped);
        }
        self.search.evaluate()
    }

    /// Whether the search may go on. It counts nothing.
    pub fn is_running(&mut self) -> bool {
        self.search.goes_on()
    }

    /// As [`Context::remaining`].
    pub fn remaining(&self) -> u64 {
        self.search.remaining()
    }

    /// As [`Context::progress`].
    pub fn progress(&self) -> Option<f64> {
        self.search.progress()
    }
}

/// Unlike `f64::clamp`, it gives a NaN a value.
#[inline]
fn clip(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}
