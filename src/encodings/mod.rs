//! Spaces of solutions that problems can share. A tuple of two to six encodings is one too.

mod assignment;
mod bits;
mod keys;
mod members;
mod permutation;
mod reals;
mod tuples;

pub use assignment::{Assignment, Reassign};
pub use bits::Bits;
pub use keys::Keys;
pub(crate) use members::Members;
pub use permutation::{Permutation, Rearrange};
pub use reals::Reals;
