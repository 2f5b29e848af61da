//! The report and the summary of a run that rents.

use metasched::App;
use metasched::report::solve_page;
use metasched::run::RunFile;
use metasched::scenario::Choice;
use metasched::search::Stop;

use crate::solve::charts;
use crate::words;

/// One VM does it all in 18 min, if `side` runs beside `head`.
const RUN: &str = "
hardware:
  rent:
    - {name: wide, cores: 4, price: 2, boot: 1 min}
    - {name: quick, cores: 4, speed: 2, price: 9, boot: 1 min}
  billing: 1 h
workload:
  tasks:
    - {name: head.a, runtime: 10 min, cores: 3}
    - {name: side, runtime: 9 min, group: extra}
    - {name: tail_1, runtime: 7 min, cores: 4}
  edges: [{from: head.a, to: tail_1}, {from: side, to: tail_1}]
";

pub fn page(goal: &str) -> String {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(&format!("{RUN}{goal}")).unwrap()).unwrap();
    let mut result = run.solve(&Choice::named("auto"), run.job(Stop::evaluations(2000))).unwrap();
    // Only price lists give one.
    result.solved.solution.fleet[0].architecture = Some("arm64".to_owned());
    solve_page(&result, &run).unwrap()
}

#[test]
fn the_page_leads_with_the_fleet_and_the_slack() {
    let page = page("constraints: {deadline: 20 min}");
    let lead = page.split_once("<h2>").unwrap().0;
    for text in ["Rent 1 x wide.", "It costs 2.00.", "18 min, 2 min before the deadline of 20 min."] {
        assert!(lead.contains(text), "{text} in {lead}");
    }
    assert!(page.contains("<td>wide</td><td>1</td><td>1</td><td>2.00</td><td>arm64</td>"));
}

#[test]
fn the_gantt_chart_shows_leases_groups_cores_and_the_critical_path() {
    let page = page("constraints: {deadline: 20 min}");
    let (labels, gantt) = (words(charts(&page)[0]), roxmltree::Document::parse(charts(&page)[0]).unwrap());
    for label in ["wide-0", "head", "extra", "tail", "boot", "paid for", "Time (min)"] {
        assert!(labels.contains(&label.to_owned()), "{label} in {labels:?}");
    }
    let [head, side, tail] = ["head.a:", "side:", "tail_1:"].map(|tip| {
        let title = gantt.descendants().find(|node| node.text().is_some_and(|text| text.starts_with(tip)));
        title.unwrap().parent().unwrap()
    });
    let heights = [head, side, tail].map(|task| task.attribute("height").unwrap().parse::<f64>().unwrap() + 1.0);
    assert_eq!(heights.map(|height| height / heights[1]), [3.0, 1.0, 4.0]);
    assert_ne!(head.attribute("fill"), side.attribute("fill"));
    let is_outlined = |task: roxmltree::Node<'_, '_>| {
        let corner = format!("M{} {} ", task.attribute("x").unwrap(), task.attribute("y").unwrap());
        gantt.descendants().any(|node| node.attribute("d").is_some_and(|path| path.starts_with(&corner)))
    };
    assert_eq!([head, side, tail].map(is_outlined), [true, false, true]);
}

#[test]
fn a_front_lists_its_fleets() {
    let page = page("");
    assert!(page.contains("<td>9 min 30 s</td><td>9.00</td><td>1 x quick</td>"), "{page}");
    assert!(page.contains("<td>18 min</td><td>2.00</td><td>1 x wide</td>"));
    assert!(words(charts(&page)[0]).contains(&"Cost".to_owned()));
}

#[test]
#[cfg(feature = "cli")]
fn the_summary_leads_with_the_same() {
    let summary = |goal: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("run.yaml"), format!("{RUN}{goal}")).unwrap();
        let mut program = assert_cmd::Command::new(env!("CARGO_BIN_EXE_metasched"));
        let output = program.current_dir(&folder).args(["solve", "run.yaml", "--evals", "2000"]).output().unwrap();
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        summary("constraints: {deadline: 20 min, budget: 3}")[..3],
        [
            "rent 1 x wide 1 h billed 2.00",
            "cost 2.00, 1.00 under the budget of 3.00",
            "finish 18 min, 2 min before the deadline of 20 min"
        ]
    );
    assert_eq!(
        summary("")[1..4],
        ["finish cost rent", "9 min 30 s 9.00 ################ 1 x quick", "18 min 2.00 #### 1 x wide"]
    );
    assert!(
        summary("constraints: {deadline: 5 min}")[2].ends_with("no fleet can finish in less than 9 min 30 s (570 s)")
    );
}
