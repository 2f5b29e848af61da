//! A [`Definition`] as a [`Scenario`]: each run is one heuristic or one search.

use std::time::Instant;

use serde_json::json;

use super::{Baseline, Catalogue, Choice, Definition, Info, Scenario, Solved};
use crate::Result;
use crate::error::ensure;
use crate::model::Sense;
use crate::schedule::{Criteria, Row, Solution, decisions};
use crate::search::values::numbers_in;
use crate::search::{Encoding, Genome, Outcome, Search, Settings};

pub struct Searched<P> {
    pub problem: P,
    pub info: Info,
}

impl<P: Definition> Scenario for Searched<P> {
    fn criteria(&self) -> Option<&Criteria> {
        self.problem.criteria()
    }

    fn accept(&self, solver: &Choice, catalogue: &Catalogue, settings: Settings<'_>) -> Result<()> {
        if self.info.has_heuristic(&solver.name) {
            return solver
                .parameters
                .entries()
                .first()
                .map_or(Ok(()), |_| self.problem.heuristic_with(solver).map(drop));
        }
        catalogue.configure(solver, self.info.heuristic_names())?.accept(&self.problem, settings)
    }

    fn solve(
        &self,
        solver: &Choice,
        catalogue: &Catalogue,
        mut settings: Settings<'_>,
        start: Option<&[Row]>,
    ) -> Result<Solved> {
        let (problem, sense) = (&self.problem, self.criteria().map_or(Sense::Min, Criteria::sense));
        let mut solved = if self.info.has_heuristic(&solver.name) {
            ensure(start.is_none(), format_args!("heuristic `{}` cannot use a warm start", solver.name))?;
            let clock = Instant::now();
            let solved = Solved::direct(problem.heuristic_with(solver)?, clock.elapsed().as_secs_f64());
            Solved {
                parameters: solver.parameters.decode()?,
                front: Vec::from_iter((problem.objectives() > 1).then(|| solved.solution.clone())),
                bound: Search::with(problem, settings).bound().map(|bound| sense.orient(bound)),
                ..solved
            }
        } else {
            let configured = catalogue.configure(solver, self.info.heuristic_names())?;
            settings.stop.target = settings.stop.target.map(|target| sense.orient(target));
            let outcome = configured.run(problem, settings, start.map(|rows| encode(problem, rows)).transpose()?)?;
            let mut parameters = configured.parameters().clone();
            parameters.insert("islands".to_owned(), json!(outcome.islands));
            Solved { parameters, ..present(problem, outcome, sense) }
        };
        solved.impossible = (!solved.solution.is_feasible()).then(|| problem.impossible()).flatten();
        Ok(solved)
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        if !decisions::are_in(rows) {
            return self.problem.check(rows);
        }
        let checked = encode(&self.problem, rows).map(|genome| solution(&self.problem, &genome));
        Ok(checked.unwrap_or_else(|error| Solution::unscored().violating(vec![error.message().to_owned()])))
    }
}

fn encode<P: Definition>(problem: &P, rows: &[Row]) -> Result<Genome<P>> {
    if !decisions::are_in(rows) {
        return problem.encode(rows);
    }
    let genome = problem.encoding().with_values(&decisions::values(rows)?)?;
    let own = |_| problem.solution(&genome).details.get(decisions::GENOME).map(numbers_in);
    let stated = decisions::stated_genome(rows).map(numbers_in);
    let agrees = stated.as_ref().and_then(own).is_none_or(|own| Some(own) == stated);
    ensure(agrees, "the result's `solution` is not the one that its decisions make").map(|()| genome)
}

/// A genome as users see it, with its values if it has no schedule.
fn solution<P: Definition>(problem: &P, genome: &Genome<P>) -> Solution {
    let mut solution = problem.solution(genome);
    if solution.schedule.is_absent() {
        solution.decisions = problem.encoding().values(genome);
        if problem.encoding().with_values(&solution.decisions).is_ok_and(|rebuilt| rebuilt != *genome) {
            let note = "the decisions do not hold the whole genome: for `check`, its encoding needs `values` and `with_values`";
            solution.notes.push(note.to_owned());
        }
    }
    solution
}

fn present<P: Definition>(problem: &P, outcome: Outcome<Genome<P>>, sense: Sense) -> Solved {
    let Outcome { best, front, bound, baseline, start, init, guide, evaluations, seconds, stopped_by, trace, .. } =
        outcome;
    let mut solved = Solved { evaluations, stopped_by, trace, ..Solved::direct(solution(problem, &best), seconds) };
    if problem.objectives() > 1 {
        solved
            .extend_front(front.iter().map(|point| solution(problem, &point.genome)).chain([solved.solution.clone()]));
        // The best in the first objective may be so by rounding alone, and dominated.
        solved.solution = solved.front.first().unwrap_or(&solved.solution).clone();
    }
    // Rounding may leave the bound a hair past the optimum that it proves.
    let reached = if solved.solution.is_feasible() { solved.solution.score.value() } else { f64::INFINITY };
    let trim = |bound: f64| if (bound - reached).abs() <= 1e-9 * bound.abs() { bound.min(reached) } else { bound };
    solved.bound = bound.map(|bound| sense.orient(trim(bound)));
    solved.baseline = baseline.map(|(name, score)| Baseline {
        solver: name.to_owned(),
        objective: sense.orient(score.value()),
        feasible: score.is_feasible(),
    });
    solved.start = start.is_feasible().then(|| sense.orient(start.value()));
    (solved.init, solved.guide) = (Some(init), Some(guide));
    solved.trace.iter_mut().for_each(|point| point.objective = sense.orient(point.objective));
    solved
}
