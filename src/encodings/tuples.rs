//! Several encodings side by side. A genome is a tuple of theirs, and a move changes one of them. Decisions are
//! numbered on from one part to the next.

use std::ops::RangeInclusive;

use crate::Result;
use crate::search::values::ensure_count;
use crate::search::{Cut, Encoding, Rng};

/// The part that has decision `index`, where the parts have so many decisions each, and its index in that part.
#[inline]
fn locate<const PARTS: usize>(mut index: usize, counts: [usize; PARTS]) -> (usize, usize) {
    for (part, count) in counts.into_iter().enumerate() {
        if index < count {
            return (part, index);
        }
        index -= count;
    }
    (PARTS, index)
}

macro_rules! tuple {
    ($($Part:ident $part:tt),+) => {
        impl<$($Part: Encoding),+> Encoding for ($($Part,)+) {
            type Genome = ($($Part::Genome,)+);
            type Move = ($(Option<$Part::Move>,)+);

            fn random(&self, rng: &mut Rng) -> Self::Genome {
                ($(self.$part.random(rng),)+)
            }

            /// A part gets moves in proportion to its decisions.
            #[inline]
            fn propose(&self, genome: &Self::Genome, rng: &mut Rng) -> Self::Move {
                let (part, _) = locate(rng.below(self.decisions()), [$(self.$part.decisions()),+]);
                ($((part == $part).then(|| self.$part.propose(&genome.$part, rng)),)+)
            }

            #[inline]
            fn apply(&self, genome: &mut Self::Genome, step: Self::Move) -> Self::Move {
                ($(step.$part.map(|step| self.$part.apply(&mut genome.$part, step)),)+)
            }

            fn decisions(&self) -> usize {
                0 $(+ self.$part.decisions())+
            }

            fn cross(&self, cut: Cut, child: &mut Self::Genome, other: &Self::Genome, rng: &mut Rng) {
                $(self.$part.cross(cut, &mut child.$part, &other.$part, rng);)+
            }

            fn mutate_gene(&self, genome: &mut Self::Genome, decision: usize, rng: &mut Rng) {
                match locate(decision, [$(self.$part.decisions()),+]) {
                    $(($part, own) => self.$part.mutate_gene(&mut genome.$part, own, rng),)+
                    _ => {}
                }
            }

            fn bounds(&self, decision: usize) -> Option<RangeInclusive<f64>> {
                match locate(decision, [$(self.$part.decisions()),+]) {
                    $(($part, own) => self.$part.bounds(own),)+
                    _ => None,
                }
            }

            fn decode(&self, mut vector: &[f64]) -> Self::Genome {
                let mut take = |count| vector.split_off(..count).expect("a vector has a number for each decision");
                ($(self.$part.decode(take(self.$part.decisions())),)+)
            }

            fn options(&self, decision: usize) -> &[u32] {
                match locate(decision, [$(self.$part.decisions()),+]) {
                    $(($part, own) => self.$part.options(own),)+
                    _ => &[],
                }
            }

            fn build(&self, mut choose: impl FnMut(usize, &[u32]) -> u32) -> Self::Genome {
                let counts = [$(self.$part.decisions()),+];
                let first = |part: usize| counts[..part].iter().sum::<usize>();
                ($(self.$part.build(|own, open| choose(first($part) + own, open)),)+)
            }

            fn choice(&self, genome: &Self::Genome, decision: usize) -> u32 {
                match locate(decision, [$(self.$part.decisions()),+]) {
                    $(($part, own) => self.$part.choice(&genome.$part, own),)+
                    _ => 0,
                }
            }

            fn move_to(&self, genome: &Self::Genome, decision: usize, option: u32) -> Option<Self::Move> {
                let (part, own) = locate(decision, [$(self.$part.decisions()),+]);
                Some(($(if part == $part { Some(self.$part.move_to(&genome.$part, own, option)?) } else { None },)+))
            }

            fn attributes(&self, genome: &Self::Genome, step: Self::Move, mut visit: impl FnMut(usize, u32)) {
                let counts = [$(self.$part.decisions()),+];
                $(if let Some(step) = step.$part {
                    let first: usize = counts[..$part].iter().sum();
                    self.$part.attributes(&genome.$part, step, |own, option| visit(first + own, option));
                })+
            }

            fn values(&self, genome: &Self::Genome) -> Vec<f64> {
                [$(self.$part.values(&genome.$part)),+].concat()
            }

            fn with_values(&self, mut values: &[f64]) -> Result<Self::Genome> {
                ensure_count(values, self.decisions())?;
                let mut take = |count| values.split_off(..count).unwrap_or_default();
                Ok(($({
                    let own = self.$part.with_values(take(self.$part.decisions()));
                    own.map_err(|error| error.about(format_args!("part {}", $part)))?
                },)+))
            }

            fn is_singleton(&self) -> bool {
                $(self.$part.is_singleton())&&+
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
