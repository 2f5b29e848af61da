//! Large instances, and several threads.

use metasched::formats::Format;
use metasched::run::{Registry, RunFile};
use metasched::scenario::Choice;
use metasched::search::{Rng, Seed};
use serde_json::json;

use crate::batch::gap;
use crate::common::{mean, row};
use crate::{SOLVERS, after, generated, open, percent, solve, table_by_solver};

/// The result of `work`, and this process's peak memory during it, where Linux tells.
fn with_peak<T>(work: impl FnOnce() -> T) -> (T, String) {
    let is_reset = std::fs::write("/proc/self/clear_refs", "5").is_ok();
    let (result, status) = (work(), std::fs::read_to_string("/proc/self/status").unwrap_or_default());
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).filter(|_| is_reset);
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
    (result, kibibytes.map_or("?".into(), |size| format!("{:.0}", size * 1024.0 / 1e6)))
}

pub fn limits(registry: &Registry) {
    table_by_solver("Seconds used of 1 s, and the peak memory of the whole process in MB", &["Instance"]);
    let (folder, mut rng) = (tempfile::tempdir().expect("there is a temporary folder"), Rng::new(Seed(1)));
    let path = folder.path().join("lengths.txt");
    let lengths: String = (0..1_000_000).map(|_| format!("{}\n", 1000 + rng.below(499_000))).collect();
    std::fs::write(&path, lengths).expect("the temporary folder is writable");
    let vms: Vec<_> =
        (1..=10).map(|kind| json!({"name": format!("v{kind}"), "count": 100, "mips": 470 * kind})).collect();
    let mut file = RunFile::parse(&json!({"hardware": {"vms": vms}, "workload": path}).to_string())
        .expect("the run file is valid");
    file.format = Some(Format::Lengths);
    let measure = |name: &str, run| {
        let cells = SOLVERS.map(|solver| {
            let (solved, peak) = with_peak(|| solve(&run, &Choice::named(solver), after(1.0)));
            format!("{:.2}, {peak}", solved.seconds)
        });
        row(&[&[name.to_owned()][..], &cells].concat());
    };
    measure("batch, 1,000,000 x 1,000", registry.open(file).expect("the lengths are valid"));
    measure("workflow, 100,000 x 64", generated(registry, "workflow", "size: 100000, machines: 64"));
    measure("berger, 100,000 x 256", generated(registry, "berger", "size: 100000"));
}

pub fn threads(registry: &Registry) {
    table_by_solver("Mean above the bound on four 1024 x 32 matrices, 0.25 s", &["Threads"]);
    let text = |class| format!("workload: {{generate: {{size: 1024, machines: 32, etc: {class}, seed: 31}}}}");
    let runs = ["u_c_hihi", "u_i_hilo", "u_s_lohi", "u_s_lolo"].map(|class| open(registry, &text(class)));
    for threads in [1, 2] {
        let cells = SOLVERS.map(|solver| {
            percent(mean(&runs.each_ref().map(|run| {
                let mut job = run.job(after(0.25));
                job.threads = threads;
                gap(&run.solve(&Choice::named(solver), job).expect("the solver runs").solved)
            })))
        });
        row(&[&[threads.to_string()][..], &cells].concat());
    }
}
