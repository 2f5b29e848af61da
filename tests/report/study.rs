//! The report on a study.

use metasched::model::Sense;
use metasched::report::{Report, Study};
use metasched::search::{Score, TracePoint};
use metasched::stats::Observation;

use crate::samples::{AWKWARD, awkward_study, numbered, report, study};
use crate::words;

fn file<'a>(report: &'a Report, name: &str) -> &'a str {
    report.files.iter().find(|(path, _)| path == name).map_or_else(|| panic!("no {name}"), |(_, contents)| contents)
}

fn figures(report: &Report) -> impl Iterator<Item = &(String, String)> {
    report.files.iter().filter(|(name, _)| name.ends_with(".svg"))
}

fn bare(runs: &[(&str, &str, f64)], sense: Sense) -> Study {
    Study::new("Bare", runs.iter().map(|&(instance, solver, value)| Observation::new(instance, solver, value, sense)))
}

#[test]
fn a_full_study_gets_every_figure_and_table() {
    let report = report(&study(&numbered("graph", 8), &["sa", "ga", "heft"], 5));
    for name in ["ranks", "gaps", "convergence", "008-graph-7-boxes", "008-graph-7-convergence"] {
        let svg = file(&report, &format!("figures/{name}.svg"));
        assert!(words(svg).contains(&"heft".to_owned()) && report.html.contains(svg.trim_end()), "{name}");
    }
    for name in ["summary", "tests", "medians", "gaps", "tests-by-instance", "solvers", "settings"] {
        assert!(file(&report, &format!("tables/{name}.md")).contains("| :-- |"));
        assert!(file(&report, &format!("tables/{name}.tex")).contains("\\toprule"));
    }
    let summary = file(&report, "tables/summary.md");
    assert!(summary.contains("| 0.2 | 1000000 |") && summary.contains("| random | no |"), "{summary}");
    assert!(report.html.contains("sa is best") && report.html.contains("12345"));
}

#[test]
fn gaps_are_measured_from_the_tightest_bound_in_either_sense() {
    for (sense, values, bounds) in
        [(Sense::Min, [110.0, 125.0], [90.0, 100.0]), (Sense::Max, [90.0, 75.0], [100.0, 130.0])]
    {
        let mut study = bare(&[("x", "a", values[0]), ("x", "b", values[1]), ("y", "a", 1.0), ("y", "b", 1.0)], sense);
        study.runs.iter_mut().zip(bounds).for_each(|(run, bound)| run.outcome.bound = Some(bound));
        let gaps = file(&report(&study), "tables/gaps.md").to_owned();
        assert!(gaps.contains("| x | **10.000%** | 25.000% |"), "{gaps}");
    }
}

#[test]
fn unequal_times_for_equal_evaluations_are_pointed_out() {
    let mut uneven = study(&["x"], &["sa", "tabu", "ga", "aco", "heft"], 3);
    assert!(report(&uneven).html.contains("aco needed 4 times as long as sa (0.4 s and 0.1 s a run)"));
    uneven.runs.iter_mut().filter(|run| run.outcome.solver == "sa").for_each(|run| run.outcome.evaluations = Some(9.0));
    assert_eq!(uneven.effort_note(), None);
}

#[test]
fn any_values_give_well_formed_figures() {
    for values in [[0.0; 4], [f64::NAN; 4], [f64::MAX, f64::MIN, 1e-320, 0.0], [-5.0, f64::NAN, -1.0, 2.0], [7.0; 4]] {
        for (second, sense) in [("x", Sense::Min), ("y", Sense::Max)] {
            let cells = [("x", "a"), ("x", "b"), (second, "a"), (second, "b")];
            let runs: Vec<_> = cells.into_iter().zip(values).map(|((on, solver), value)| (on, solver, value)).collect();
            let report = report(&bare(&runs, sense));
            assert!(figures(&report).filter(|(_, svg)| words(svg).contains(&"b".to_owned())).count() >= 2);
            assert!(!report.html.contains("NaN") && !report.html.contains("Settings"), "{values:?}");
        }
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let report = report(&awkward_study());
    assert!(!report.html.contains("<script") && !report.html.contains("<img") && !report.html.contains('\u{1}'));
    for (name, svg) in figures(&report) {
        assert!(words(svg).iter().any(|word| word == AWKWARD[4]), "{name}");
    }
    for (name, _) in &report.files {
        let plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        assert_eq!(name.chars().filter(|&letter| !plain(letter)).collect::<String>(), "/.");
    }
    assert!(file(&report, "tables/summary.md").contains(r"| \[a\]\|\*b\*\_\\input{c} 5% \$\#\~^ |"));
    let fronts = figures(&report).filter(|(name, _)| name.starts_with("figures/001") && name.contains("front"));
    assert_eq!(fronts.count(), 3);
    let report = crate::samples::report(&bare(&[("x", AWKWARD[2], 1.0)], Sense::Min));
    let latex = r"{[a]\textbar{}*b*\_\textbackslash{}input\{c\} 5\% \$\#\textasciitilde{}\textasciicircum{}} &";
    assert!(file(&report, "tables/summary.tex").contains(latex));
}

#[test]
fn long_names_that_differ_in_the_middle_are_told_apart() {
    let solvers = [30, 300].map(|size| format!("genetic-algorithm-with-{size}-members-and-tournament-selection"));
    let labels = words(file(&report(&study(&["x"], &solvers, 2)), "figures/ranks.svg"));
    let labels: Vec<_> = labels.iter().filter(|word| word.starts_with("genetic")).collect();
    assert!(labels[0].ends_with("#1") && labels[1].ends_with("#2"), "{labels:?}");
}

#[test]
fn a_large_study_keeps_a_small_page_and_all_its_figures() {
    let report = report(&study(&numbered("graph", 100), &numbered("solver", 12), 2));
    assert!(report.html.len() < 1_700_000, "{} bytes", report.html.len());
    assert_eq!(figures(&report).count(), 3 + 3 * 100);
    assert!(report.html.contains("of 100 instances. The SVG files cover the first 100"));
}

#[test]
fn the_analysis_of_another_study_is_refused() {
    let other = bare(&[("y", "a", 1.0)], Sense::Min).analyse().unwrap();
    assert!(bare(&[("x", "a", 1.0)], Sense::Min).report(&other).is_err());
}

#[test]
fn the_band_over_all_instances_is_the_spread_between_seeds() {
    let curves = |factor: f64| {
        let mut study = study(&["a", "b", "hard"], &["sa", "heft"], 5);
        for run in study.runs.iter_mut().filter(|run| run.outcome.instance == "hard") {
            run.outcome.bound = run.outcome.bound.map(|bound| bound / factor);
        }
        file(&report(&study), "figures/convergence.svg").to_owned()
    };
    assert_eq!(curves(10.0), curves(100.0));
}

#[test]
fn means_have_their_deviations_and_leave_out_failed_runs() {
    let runs = [("a", 2.0), ("a", 4.0), ("a", 9.0), ("b", 7.0), ("b", 9.0), ("b", f64::NAN), ("c", 6.0)];
    let report = report(&bare(&runs.map(|(solver, value)| ("x", solver, value)), Sense::Max));
    let means = file(&report, "tables/means.md");
    assert!(means.contains("| x | 8 ± 1.41 (1 failed) | **6** | 5 ± 3.61 |"), "{means}");
}

#[test]
fn convergence_is_tabulated_and_drawn_in_the_objectives_units() {
    for (sense, sign) in [(Sense::Min, 1.0), (Sense::Max, -1.0)] {
        let mut study = bare(&[100.0, 200.0, 300.0].map(|value| ("x", "=a", sign * value)), sense);
        for run in &mut study.runs {
            let last = run.outcome.value.unwrap();
            run.trace =
                [(1, 5.0 * last), (1000, last)].map(|(at, value)| TracePoint::new(at, 0.0, Score::new(value))).into();
        }
        let report = report(&study);
        let rows: Vec<&str> = file(&report, "tables/convergence.csv").lines().collect();
        let row = |at: u32, median: f64| format!("x,'=a,{at},{:?},{:?},{:?}", median, 0.75 * median, 1.25 * median);
        assert_eq!(rows[0], "instance,solver,evaluations,median,better_quartile,worse_quartile");
        assert_eq!([rows[1], rows[rows.len() - 1]], [row(1, sign * 1000.0), row(1000, sign * 200.0)]);
        assert!(words(file(&report, "figures/001-x-convergence-values.svg")).contains(&(sign * 400.0).to_string()));
    }
}

#[test]
fn curves_differ_without_their_colours() {
    let report = report(&study(&["x"], &numbered("solver", 12), 2));
    let chart = roxmltree::Document::parse(file(&report, "figures/001-x-convergence.svg")).unwrap();
    // In the legend a name follows its line and its marker.
    let look = |name: roxmltree::Node| {
        let marker = name.prev_sibling().unwrap();
        let shape = marker.attribute("d").unwrap().split_once('m').unwrap().1.to_owned();
        (shape, marker.prev_sibling().unwrap().attribute("stroke-dasharray").map(str::to_owned))
    };
    let names = chart
        .descendants()
        .filter(|node| node.is_element() && node.text().is_some_and(|text| text.starts_with("solver")));
    assert_eq!(names.map(look).collect::<std::collections::HashSet<_>>().len(), 12);
}
