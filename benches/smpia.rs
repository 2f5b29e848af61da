//! The online simulation. Sections: `scale`, `outage`, `paper`, `bases` and `traces`.

mod common;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use common::{mean, row, table, timed, verdict};
use metasched::App;
use metasched::document::Node;
use metasched::run::RunFile;
use metasched::scenario::{Choice, Solution, Solved};
use metasched::search::{Seed, Stop};

const RULES: [&str; 3] = ["greedy", "max-min", "min-min"];
const PAPERS_TRANSACTIONS: usize = 201_535;
/// The generator's options for each kind of load.
const LOADS: [(&str, &str); 3] =
    [("light", "load: 0.3"), ("heavy", "load: 0.9"), ("bursty", "load: 0.7, bursts: true")];
/// With this variable set the benchmark is the program, and then states its own peak memory.
const AS_PROGRAM: &str = "METASCHED_AS_PROGRAM";

fn main() -> ExitCode {
    if std::env::var_os(AS_PROGRAM).is_some() {
        let status = App::new().run();
        common::peak_megabytes(std::process::id()).inspect(|peak| eprintln!("{peak}"));
        return status;
    }
    let sections: [(_, fn()); _] =
        [("scale", scale), ("outage", outage), ("paper", paper), ("bases", bases), ("traces", traces)];
    sections.iter().filter(|(name, _)| common::wanted(name)).for_each(|(_, section)| section());
    ExitCode::SUCCESS
}

fn generated(parameters: &str, options: &str) -> String {
    format!("problem: {{smpia: {{{parameters}}}}}\nworkload: {{generate: {{{options}}}}}")
}

fn over(base: &str) -> String {
    format!("{{smpia: {{base: {base}}}}}")
}

fn solve(file: &str, solver: &str, seed: u64) -> Solved {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(file).unwrap()).unwrap();
    let mut job = run.job(Stop::evaluations(1));
    job.seed = Seed(seed);
    let solver = Choice::from_node(&Node::parse(solver, &Default::default()).unwrap()).unwrap();
    let solved = run.solve(&solver, job).unwrap().solved;
    assert!(solved.solution.is_feasible(), "{:?}", solved.solution.violations);
    solved
}

/// One solver's runs on a generated instance. Each seed draws other arrivals.
struct Runs(Vec<Solved>);

impl Runs {
    fn of(parameters: &str, options: &str, solver: &str, seeds: u64) -> Self {
        Self(
            (1..=seeds)
                .map(|seed| solve(&generated(parameters, &format!("{options}, seed: {seed}")), solver, seed))
                .collect(),
        )
    }

    fn values(&self, metric: &str) -> Vec<f64> {
        self.0.iter().map(|solved| solved.solution.metric(metric).unwrap()).collect()
    }

    fn mean(&self, metric: &str) -> f64 {
        mean(&self.values(metric))
    }

    fn change_from(&self, base: &Self, metric: &str) -> String {
        format!("{:+.1}%", 100.0 * (self.mean(metric) / base.mean(metric) - 1.0))
    }
}

fn flows(solution: &Solution) -> f64 {
    solution.details["flows"].as_f64().unwrap()
}

fn scale() {
    let files = [PAPERS_TRANSACTIONS / 10, PAPERS_TRANSACTIONS].map(|size| generated("", &format!("size: {size}")));
    let headings = [
        "Run",
        "A tenth (s)",
        "All (s)",
        "Growth, at most 15",
        "Million flows/s, at least 1",
        "Peak MB, under 1000",
        "Targets",
    ];
    table(&format!("{PAPERS_TRANSACTIONS} transactions"), &headings);
    let flows = flows(&solve(&files[1], "greedy", 1).solution);
    let report = |label: &str, [tenth, all]: [f64; 2], peak: Option<f64>, has_targets: bool| {
        let (growth, rate) = (all / tenth, flows / all / 1e6);
        let met = verdict(growth <= 15.0 && rate >= 1.0 && peak.is_none_or(|peak| peak < 1000.0));
        let peak = peak.map_or_else(String::new, |peak| format!("{peak:.0}"));
        let figures = [tenth, all, growth, rate].map(|figure| format!("{figure:.2}"));
        row(&[&[label.to_owned()][..], &figures, &[peak, if has_targets { met } else { String::new() }]].concat());
    };
    for base in RULES {
        let seconds = files.each_ref().map(|file| timed(|| solve(file, &over(base), 1)).1);
        report(&format!("library, `smpia` over `{base}`"), seconds, None, true);
    }
    let folders = files.map(|file| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("run.yaml"), file).unwrap();
        folder
    });
    let commands = [
        ("solve run.yaml --solver smpia", true),
        ("solve run.yaml --solver smpia --json", true),
        ("solve run.yaml --solver smpia --out result.json", true),
        ("solve run.yaml --solver smpia --out rows.csv", true),
        ("solve run.yaml --solver smpia --report run.html", false),
        ("solve run.yaml --solver mct", false),
        ("solve run.yaml --solver auto", false),
        ("check run.yaml rows.csv", false),
    ];
    for (command, has_targets) in commands {
        let [(tenth, _), (all, peak)] = folders.each_ref().map(|folder| run_program(command, folder.path()));
        report(&format!("`{command}`"), [tenth, all], peak, has_targets);
    }
}

/// The program's seconds from start to exit, and its peak memory.
fn run_program(command: &str, folder: &Path) -> (f64, Option<f64>) {
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.args(command.split(' ')).env(AS_PROGRAM, "1").current_dir(folder).stdout(Stdio::null());
    let (output, seconds) = timed(|| program.output().unwrap());
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{messages}");
    (seconds, messages.lines().last().and_then(|peak| peak.parse().ok()))
}

fn outage() {
    const OUTAGE: &str = "outages: [{vm: order-north-0, from: 5 min, to: 15 min}]";
    let headings = ["VMs", "Load", "Base", "Change in flowtime", "Worst seed", "`mct`'s change", "-30% or better"];
    table("Migration with an outage", &headings);
    for (machines, load) in [(132, 0.7), (132, 0.9), (48, 0.7), (480, 0.7)] {
        let runs = |solver: &str| Runs::of(OUTAGE, &format!("machines: {machines}, load: {load}"), solver, 10);
        let mct = runs("mct");
        for base in RULES {
            let (alone, migrating) = (runs(base), runs(&over(base)));
            let ratios =
                migrating.values("flowtime").into_iter().zip(alone.values("flowtime")).map(|(new, old)| new / old);
            let worst = 100.0 * (ratios.fold(0.0, f64::max) - 1.0);
            let [change, mct] = [&migrating, &mct].map(|runs| runs.change_from(&alone, "flowtime"));
            let (base, met) = (format!("`{base}`"), verdict(worst <= -30.0));
            row(&[machines.to_string(), load.to_string(), base, change, format!("{worst:+.1}%"), mct, met]);
        }
    }
}

fn paper() {
    let headings = [
        "Load",
        "Base",
        "Base's MS (s)",
        "MS, `smpia`",
        "TET, `smpia`",
        "RU, `smpia`",
        "MS, `mct`",
        "TET, `mct`",
        "RU, `mct`",
    ];
    table("Changes from each base policy", &headings);
    let mut waits = Vec::new();
    for (load, options) in LOADS {
        let runs = |solver: &str| Runs::of("", options, solver, 50);
        let mct = runs("mct");
        let mut add_waits = |policy: String, runs: &Runs| {
            let metrics = ["max_wait_small", "p95_wait_small", "max_wait_big", "p95_wait_big", "migrations"];
            waits.push(
                [&[load.to_owned(), policy][..], &metrics.map(|metric| format!("{:.0}", runs.mean(metric)))].concat(),
            );
        };
        for base in RULES {
            let (alone, migrating) = (runs(base), runs(&over(base)));
            let changes = [&migrating, &mct].map(|runs| {
                let points = format!("{:+.1}", runs.mean("ru") - alone.mean("ru"));
                [runs.change_from(&alone, "ms"), runs.change_from(&alone, "tet"), points]
            });
            row(&[&[load.to_owned(), format!("`{base}`"), format!("{:.0}", alone.mean("ms"))], changes.as_flattened()]
                .concat());
            add_waits(format!("`{base}`"), &alone);
            add_waits(format!("`smpia` over `{base}`"), &migrating);
        }
        add_waits("`mct`".to_owned(), &mct);
    }
    table("Waits (s)", &["Load", "Policy", "Small, longest", "Small, p95", "Big, longest", "Big, p95", "Migrations"]);
    waits.iter().for_each(|cells| row(cells));
}

fn bases() {
    table("Search solvers as bases", &["Base", "MS alone (s)", "MS under `smpia` (s)", "Seconds for one run"]);
    let registry = App::new().registry();
    let searches = registry.solvers().iter().map(|solver| solver.name).filter(|&name| name != "auto");
    let runs = |solver: &str| Runs::of("window: 5", "size: 500, load: 0.7", solver, 3);
    let report = |name: &str, alone: Runs, migrating: String| {
        let seconds = mean(&alone.0.iter().map(|solved| solved.seconds).collect::<Vec<_>>());
        row(&[format!("`{name}`"), format!("{:.0}", alone.mean("ms")), migrating, format!("{seconds:.3}")]);
    };
    for base in RULES.into_iter().chain(["mct"]).chain(searches) {
        report(base, runs(base), format!("{:.0}", runs(&over(base)).mean("ms")));
    }
    report("auto", runs("auto"), String::new());
}

fn traces() {
    let cases = [
        (
            "NASA-iPSC-1993-3.1-cln.first5000.swf",
            "{name: old, count: 2, speed: 0.4, cores: 128}, {name: new, speed: 1, cores: 128}",
        ),
        (
            "cloudsimpy_jobs.first2000.csv",
            "{name: old, count: 4, speed: 0.5, cores: 2}, {name: new, count: 2, speed: 2}",
        ),
    ];
    let solvers = RULES.into_iter().flat_map(|rule| [rule.to_owned(), over(rule)]).chain(["mct".into(), "auto".into()]);
    table("Flowtime on traces (million seconds)", &["Solver", "NASA", "CloudSimPy"]);
    for solver in solvers {
        let flowtimes = cases.map(|(trace, vms)| {
            let path = common::data("traces").join(trace);
            let file =
                format!("{{problem: smpia, objective: flowtime, hardware: {{vms: [{vms}]}}, workload: {path:?}}}");
            format!("{:.3}", solve(&file, &solver, 1).solution.metric("flowtime").unwrap() / 1e6)
        });
        row(&[&[format!("`{solver}`")][..], &flowtimes].concat());
    }
}
