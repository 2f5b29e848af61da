//! Families of tests: which pairs of solvers are compared, and Holm's correction (1979) for their number.

/// Holm's step-down adjustment of p-values, in the order given.
///
/// ```
/// assert_eq!(metasched::stats::holm(&[0.04, 0.01, 0.25]), [0.08, 0.03, 0.25]);
/// ```
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    holm_among(p_values, p_values.len())
}

/// Holm's adjustment in a family of `size` tests, of which those not given count as p = 1.
pub(super) fn holm_among(p_values: &[f64], size: usize) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = p_values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let (mut adjusted, mut highest) = (vec![1.0; p_values.len()], 0.0_f64);
    for (passed, (p, index)) in order.into_iter().enumerate() {
        highest = highest.max(p * (size - passed) as f64).min(1.0);
        adjusted[index] = highest;
    }
    adjusted
}

/// Which pairs are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// Every pair.
    All,
    /// A solver named in advance against each of the others.
    Control(usize),
    /// The best-ranked solver against each of the others, where every pair would be too many.
    Leader(usize),
}

impl Family {
    const MOST_SOLVERS: usize = 300;
    const MOST_PAIRS: usize = 500_000;

    /// The family for `solvers` solvers that are compared `times` times over.
    pub fn choose(control: Option<usize>, leader: usize, solvers: usize, times: usize) -> Self {
        match control {
            Some(control) => Self::Control(control),
            None if solvers <= 2 => Self::All,
            None if solvers <= Self::MOST_SOLVERS && Self::All.size(solvers) * times <= Self::MOST_PAIRS => Self::All,
            None => Self::Leader(leader),
        }
    }

    /// The pairs to test, as positions in `solvers`.
    pub fn pairs(self, solvers: &[usize]) -> Vec<[usize; 2]> {
        let count = solvers.len();
        match self {
            Self::All => (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect(),
            Self::Control(subject) | Self::Leader(subject) => {
                let position = solvers.iter().position(|&solver| solver == subject);
                position.into_iter().flat_map(|a| (0..count).filter(move |&b| b != a).map(move |b| [a, b])).collect()
            }
        }
    }

    /// The pairs that the correction must cover. A leader is picked from the data, so it pays for every pair.
    pub fn size(self, solvers: usize) -> usize {
        let others = solvers.saturating_sub(1);
        if matches!(self, Self::Control(_)) { others } else { solvers * others / 2 }
    }

    /// The number of tests to correct for, given that `tested` were made among `solvers` solvers.
    pub fn charge(self, solvers: usize, tested: usize) -> usize {
        if matches!(self, Self::Leader(_)) { self.size(solvers) } else { tested }
    }
}
