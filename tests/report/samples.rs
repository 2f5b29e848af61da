//! Made-up inputs for reports.

use metasched::model::Sense;
use metasched::report::{Report, SolverSettings, Study, StudyRun};
use metasched::search::{Score, TracePoint};
use metasched::stats::Observation;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

/// Names that would act in HTML, XML, Markdown, LaTeX or a path if they were not escaped.
pub const AWKWARD: [&str; 6] = [
    "<script>document.title='ran'</script>",
    "<img src=absent.png>&amp;\"'",
    "[a]|*b*_\\input{c} 5% $#~^",
    "../../up\u{1}\n",
    "調度 Ünïcödé",
    "a_name_with_no_break_that_goes_on_and_on_well_past_the_width_of_any_telephone_or_of_a_column_in_a_paper",
];

pub fn numbered(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{stem}-{number}")).collect()
}

pub fn report(study: &Study) -> Report {
    study.report(&study.analyse().unwrap()).unwrap()
}

/// A study in which each solver is somewhat worse and slower than the one before. The last is a heuristic.
pub fn study(instances: &[impl AsRef<str>], solvers: &[impl AsRef<str>], repeats: usize) -> Study {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut study = Study { objective: Some("makespan".into()), ..Study::new("A study", []) };
    for (place, solver) in solvers.iter().map(AsRef::as_ref).enumerate() {
        let is_search = place + 1 < solvers.len();
        for (instance, bound) in instances.iter().zip((1..).map(|size| 1000.0 * f64::from(size))) {
            let usual = 0.003 * (1.0 + place as f64) * rng.random_range(0.6..1.6);
            for _ in 0..if is_search { repeats } else { 1 } {
                let gap = if is_search { usual * rng.random_range(0.7..1.4) } else { rng.random_range(0.1..0.2) };
                let outcome = Observation::new(instance.as_ref(), solver, bound * (1.0 + gap), Sense::Min);
                let mut run =
                    StudyRun { outcome: Observation { bound: Some(bound), ..outcome }, ..StudyRun::default() };
                if is_search {
                    add_search(&mut run, bound, gap, 0.1 * (1.0 + place as f64));
                }
                study.runs.push(run);
            }
        }
        let parameters =
            if is_search { json!({"init": "random", "guide": "none", "population": 30}) } else { json!(null) };
        study.solvers.insert(solver.into(), SolverSettings { method: "ga".into(), parameters });
    }
    study.settings.push(("seed".into(), "12345".into()));
    study
}

fn add_search(run: &mut StudyRun, bound: f64, gap: f64, seconds: f64) {
    let progress = |step: i32| {
        let share = 0.5_f64.powi(step);
        TracePoint::new((1e6 * share) as u64, seconds * share, Score::new(bound * (1.0 + gap / share.powf(0.3))))
    };
    run.trace = (0..16).rev().map(progress).collect();
    run.outcome.start = Some(run.trace[0].objective);
    (run.outcome.evaluations, run.outcome.seconds) = (Some(1e6), Some(seconds));
}

/// A study with awkward text in every field, fronts of three metrics and failed runs.
pub fn awkward_study() -> Study {
    let mut study = study(&AWKWARD, &AWKWARD, 6);
    let text = AWKWARD.concat();
    for (number, run) in study.runs.iter_mut().enumerate() {
        let point = |step: i32| vec![f64::from(step), (20 + number % 7) as f64 / f64::from(step), f64::from(step % 3)];
        run.front = (1..12).map(point).collect();
        if number % 17 == 0 {
            (run.outcome.value, run.failure, run.trace) = (None, Some(text.clone()), Vec::new());
        }
    }
    study.front_metrics = AWKWARD[..3].iter().map(|&name| name.into()).collect();
    study.settings.push((text.clone(), text.clone()));
    Study {
        title: text.clone(),
        objective: Some(text.clone()),
        source: Some(text),
        control: Some(AWKWARD[1].into()),
        ..study
    }
}
