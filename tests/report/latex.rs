//! Tables as pdfLaTeX sets them. The documents stay in `target/tmp/latex`, to be looked at.

use std::fs;
use std::path::Path;
use std::time::Duration;

use metasched::report::Study;

use crate::samples::{AWKWARD, numbered, report, study};

const USUAL: [&str; 9] = ["sa", "tabu", "simple-ga", "velocity-pso", "ant-system", "de", "gwo", "woa", "min-min"];

/// Sets every table in an `article` of each size: in a float with a caption, unless it is a `longtable`.
fn compile(name: &str, study: &Study) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("latex").join(name);
    let report = report(study);
    report.export(&folder, &[]).unwrap();
    let include = |(path, text): &(String, String)| match text.contains("longtable") {
        true => format!("\\input{{{path}}}\n\\clearpage\n"),
        false => format!("\\begin{{table}}\\centering\\caption{{A table}}\\input{{{path}}}\\end{{table}}\n"),
    };
    let tables: Vec<String> = report.files.iter().filter(|(path, _)| path.ends_with(".tex")).map(include).collect();
    assert!(tables.len() >= 5, "{tables:?}");
    for size in [10, 11, 12] {
        let head = format!("\\documentclass[{size}pt]{{article}}\\usepackage{{booktabs,longtable}}");
        let document = format!("{head}\\begin{{document}}\n{}\\end{{document}}\n", tables.concat());
        fs::write(folder.join(format!("{size}.tex")), document).unwrap();
        let mut latex = assert_cmd::Command::new("pdflatex");
        latex.current_dir(&folder).args(["-interaction=nonstopmode", "-halt-on-error", &size.to_string()]);
        // A `longtable` learns its widths in the first pass.
        for _ in 0..2 {
            latex.timeout(Duration::from_secs(180)).assert().success();
        }
        let log = String::from_utf8_lossy(&fs::read(folder.join(format!("{size}.log"))).unwrap()).into_owned();
        let faults: Vec<_> =
            log.lines().filter(|line| line.contains("Overfull") || line.contains("too large")).collect();
        assert_eq!(faults, [""; 0], "{name} at {size} pt");
    }
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn tables_of_nine_solvers_fit_an_article() {
    compile("usual", &study(&numbered("graph", 10), &USUAL, 5));
    compile("one-instance", &study(&["montage"], &USUAL, 30));
}

#[test]
#[ignore = "needs pdfLaTeX"]
fn long_names_and_large_values_fit_too() {
    let mut solvers = numbered("genetic-algorithm-with-tournament-selection population=1000", 5);
    solvers.extend(["WM".repeat(20), AWKWARD[0].into(), AWKWARD[2].into(), AWKWARD[5].into()]);
    let mut study = study(&numbered("workflows/epigenomics-chameleon-hep-1seq.json @ 16 machines", 4), &solvers, 6);
    for (number, run) in study.runs.iter_mut().enumerate() {
        let scale = |value: Option<f64>| value.map(|value| value * 1e10);
        let outcome = &mut run.outcome;
        (outcome.value, outcome.bound, outcome.start) =
            (scale(outcome.value), scale(outcome.bound), scale(outcome.start));
        if number % 17 == 0 {
            (outcome.value, run.failure) = (None, Some("it panicked: out of luck. ".repeat(20)));
        }
    }
    study.settings.push((AWKWARD[5].into(), "a long remark on the input; ".repeat(200)));
    compile("long-names", &study);
}
