//! Pages as headless Chromium lays them out. They stay in `target/tmp/pages`, to be looked at.
#![cfg(unix)]

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use crate::samples::{AWKWARD, awkward_study, numbered, report, study};
use crate::solve::{everything_awkward, many_tasks, page};

/// What `inspect.html` measures at one width.
#[derive(Deserialize)]
struct Findings {
    overflow: i32,
    requests: Vec<String>,
    active: Vec<String>,
    clipped: Vec<String>,
    least_scale: f64,
    text: String,
}

fn inspect(name: &str, html: &str) -> [Findings; 2] {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pages").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("report.html"), html).unwrap();
    std::fs::write(folder.join("inspect.html"), include_str!("inspect.html")).unwrap();
    let profile = tempfile::tempdir().unwrap();
    // Chromium will not start its sandbox as root. A new folder belongs to the current user.
    let is_root = profile.path().metadata().unwrap().uid() == 0;
    let browser = assert_cmd::Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg("--dump-dom")
        .arg(folder.join("inspect.html"))
        .timeout(Duration::from_secs(180))
        .assert()
        .success();
    let page = String::from_utf8_lossy(&browser.get_output().stdout);
    let findings = page.split_once(r#"<pre id="findings">"#).and_then(|(_, rest)| rest.split_once("</pre>"));
    serde_json::from_str(findings.unwrap().0).unwrap()
}

fn check(name: &str, html: &str, expected_texts: &[&str]) {
    for findings in inspect(name, html) {
        assert_eq!(findings.overflow, 0, "{name} scrolls sideways");
        assert_eq!(findings.requests, [""; 0], "{name} fetches other files");
        assert_eq!(findings.active, [""; 0], "{name} holds a script or a link");
        assert_eq!(findings.clipped, [""; 0], "{name} cuts labels off");
        assert!(findings.least_scale > 0.7, "{name} shrinks a chart to {}", findings.least_scale);
        expected_texts.iter().for_each(|text| assert!(findings.text.contains(text), "{name} does not show {text}"));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn study_pages_fit_wide_and_narrow_windows() {
    let solvers = ["sa", "tabu", "ga", "aco", "min-min"];
    check("one-instance", &report(&study(&["montage"], &solvers, 30)).html, &["min-min"]);
    check("usual", &report(&study(&numbered("graph", 12), &solvers, 10)).html, &["graph-11"]);
    check("large", &report(&study(&numbered("graph", 300), &numbered("solver", 20), 3)).html, &["graph-299"]);
}

#[test]
#[ignore = "needs Chromium"]
fn awkward_names_are_shown_as_text() {
    let shown = [AWKWARD[0], AWKWARD[1], AWKWARD[2], AWKWARD[4], AWKWARD[5]];
    check("awkward-study", &report(&awkward_study()).html, &shown);
    check("awkward-run", &page(everything_awkward), &shown);
}

#[test]
#[ignore = "needs Chromium"]
fn run_pages_fit_wide_and_narrow_windows() {
    check("small-run", &page(|_| {}), &["slow-1"]);
    check("large-run", &page(|result| many_tasks(result, 100_000, 1000)), &["100000 tasks"]);
    check("fleet", &crate::fleet::page("constraints: {deadline: 20 min}"), &["Rent 1 x wide", "arm64"]);
    check("fleets", &crate::fleet::page(""), &["The fastest first"]);
}
