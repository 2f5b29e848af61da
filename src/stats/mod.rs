//! Statistics for comparing solvers: from runs to tests and a verdict in plain words.
//!
//! [`Analysis::of`] does the whole job. Each test is also a function on plain numbers.

mod analysis;
mod family;
mod friedman;
mod groups;
mod help;
mod hypervolume;
mod instance;
mod notes;
mod observation;
mod results;
mod sample;
mod study;
mod terminal;
mod two_sample;
mod verdict;
mod wilcoxon;

pub use analysis::{Analysis, Pair, Standing};
pub use family::holm;
pub use friedman::{ChiSquare, FisherRatio, Friedman, critical_difference, friedman, mean_ranks};
pub(crate) use groups::cliques;
pub use hypervolume::hypervolume;
pub use instance::{Cell, InstanceAnalysis, InstancePair};
pub use observation::Observation;
pub use results::{ReadOptions, Results};
pub(crate) use sample::{mean, same};
pub use sample::{median, quantile};
pub use study::{SolverSettings, Study, StudyRun, Swept};
pub(crate) use terminal::p_value;
pub use two_sample::{Comparison, Method, mann_whitney, sign_test};
pub use verdict::{Basis, Verdict};
pub use wilcoxon::{Wilcoxon, wilcoxon};

/// The significance level of every verdict and interval.
pub const ALPHA: f64 = 0.05;
