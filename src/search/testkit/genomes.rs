//! Holds an encoding to its contract.

use std::ops::RangeInclusive;

use crate::error::ensure;
use crate::search::{Cut, Encoding, Problem, Rng, all_bounds};
use crate::{Error, Result};

const SAMPLES: usize = 32;

fn allows(encoding: &impl Encoding, decision: usize, option: u32) -> bool {
    decision < encoding.decisions() && encoding.options(decision).binary_search(&option).is_ok()
}

/// A random decision with one of its options, if it has any.
pub(super) fn any_choice(encoding: &impl Encoding, rng: &mut Rng) -> Option<(usize, u32)> {
    let decision = rng.below(encoding.decisions());
    let options = if decision < encoding.decisions() { encoding.options(decision) } else { &[] };
    (!options.is_empty()).then(|| (decision, rng.pick(options)))
}

pub(super) fn check_encoding<E: Encoding>(encoding: &E, rng: &mut Rng) -> Result<()> {
    for decision in 0..encoding.decisions() {
        let options = encoding.options(decision);
        let is_rising = options.is_sorted_by(|one, next| one < next);
        ensure(is_rising, format_args!("the options of decision {decision} are not in rising order"))?;
    }
    let genome = if encoding.is_discrete() { check_build(encoding, rng)? } else { encoding.random(rng) };
    check_variations(encoding, &genome, rng)?;
    for (decision, option) in (0..SAMPLES).filter_map(|_| any_choice(encoding, rng)) {
        let Some(step) = encoding.move_to(&genome, decision, option) else { continue };
        let about = |error: Error| error.about(format_args!("`move_to({decision}, {option})` gives {step:?}"));
        let (moved, _) = check_move(encoding, &genome, step).map_err(about)?;
        ensure(encoding.choice(&genome, decision) != option, "the decision has that option already").map_err(about)?;
        ensure(encoding.choice(&moved, decision) == option, "it does not make that choice").map_err(about)?;
    }
    Ok(())
}

/// Checks the genomes that come of `propose_in` and `decode`.
fn check_variations<E: Encoding>(encoding: &E, genome: &E::Genome, rng: &mut Rng) -> Result<()> {
    for neighbourhood in (0..encoding.neighbourhoods()).filter(|_| encoding.neighbourhoods() > 1) {
        let step = encoding.propose_in(neighbourhood, genome, rng);
        check_move(encoding, genome, step).map_err(|error| error.about(format_args!("`propose_in` gives {step:?}")))?;
    }
    let Ok(bounds) = all_bounds(encoding) else { return Ok(()) };
    for (decision, range) in bounds.iter().enumerate() {
        let is_sound = !range.is_empty() && (range.end() - range.start()).is_finite();
        ensure(is_sound, format_args!("the bounds of decision {decision} are {range:?}"))?;
    }
    for (name, place) in [("lower bounds", Some(0.0)), ("upper bounds", Some(1.0)), ("a random vector", None)] {
        let at = |range: &RangeInclusive<f64>| {
            let place = place.unwrap_or_else(|| rng.unit());
            (1.0 - place) * range.start() + place * range.end()
        };
        let decoded = encoding.decode(&Vec::from_iter(bounds.iter().map(at)));
        check_valid(encoding, &decoded).map_err(|error| error.about(format_args!("`decode` of {name}")))?;
    }
    Ok(())
}

fn check_build<E: Encoding>(encoding: &E, rng: &mut Rng) -> Result<E::Genome> {
    let (mut made, mut stray) = (Vec::new(), None);
    let genome = encoding.build(|decision, open| {
        stray = stray.or(open.iter().find(|&&option| !allows(encoding, decision, option)).map(|_| decision));
        let option = rng.pick(open);
        made.push((decision, option));
        option
    });
    if let Some(decision) = stray {
        return Err(Error::new(format!("`build` offers decision {decision} something that is not among its options")));
    }
    for (decision, option) in made {
        let kept = encoding.choice(&genome, decision);
        ensure(kept == option, format_args!("`build` chose {option} for decision {decision}, but `choice` is {kept}"))?;
    }
    Ok(genome)
}

/// A discrete genome is valid if `build` could have made its choices.
pub(super) fn check_valid<E: Encoding>(encoding: &E, genome: &E::Genome) -> Result<()> {
    if !encoding.is_discrete() {
        return Ok(());
    }
    let mut closed = None;
    encoding.build(|decision, open| {
        let option = encoding.choice(genome, decision);
        if open.contains(&option) {
            return option;
        }
        closed.get_or_insert((decision, option));
        open[0]
    });
    closed.map_or(Ok(()), |(decision, option)| {
        Err(Error::new(format!("decision {decision} has option {option}, which `build` would not leave open to it")))
    })
}

/// Returns the genome after the move, and the inverse.
pub(super) fn check_move<E: Encoding>(encoding: &E, before: &E::Genome, step: E::Move) -> Result<(E::Genome, E::Move)> {
    let mut are_allowed = true;
    encoding.attributes(before, step, |decision, option| are_allowed &= allows(encoding, decision, option));
    ensure(
        are_allowed || !encoding.is_discrete(),
        "`attributes` visits something that is not a decision with one of its options",
    )?;
    let mut after = before.clone();
    let undo = encoding.apply(&mut after, step);
    check_valid(encoding, &after)?;
    let mut back = after.clone();
    encoding.apply(&mut back, undo);
    ensure(back == *before, format_args!("its inverse, {undo:?}, does not restore the genome"))?;
    Ok((after, undo))
}

/// Returns a child from each cut.
pub(super) fn check_crossovers<E: Encoding>(
    encoding: &E,
    parent: &E::Genome,
    other: &E::Genome,
    rng: &mut Rng,
) -> Result<Vec<E::Genome>> {
    let cross = |cut| {
        let mut child = parent.clone();
        encoding.cross(cut, &mut child, other, rng);
        check_valid(encoding, &child).map_err(|error| error.about(format_args!("a child of crossover {cut:?}")))?;
        Ok(child)
    };
    [Cut::OnePoint, Cut::TwoPoint, Cut::Uniform].into_iter().map(cross).collect()
}

pub(super) fn check_shortlists<P: Problem>(problem: &P) -> Result<()> {
    let mut rated = Vec::new();
    for decision in 0..problem.encoding().decisions() {
        problem.shortlist(decision, &mut rated);
        for (option, rating) in rated.drain(..) {
            ensure(
                allows(problem.encoding(), decision, option) && rating > 0.0 && rating.is_finite(),
                format_args!(
                    "the shortlist of decision {decision} rates option {option} at {rating}; \
                     it may hold only that decision's options, with finite ratings above 0"
                ),
            )?;
        }
    }
    Ok(())
}
