//! Renting, on one core: against the published methods, on price lists, for fronts, and at scale.

mod common;

use std::fmt::Write;
use std::path::Path;

use common::{after, data, mean, row, table, timed, verdict, wanted};
use metasched::prelude::*;
use metasched::scenario::Solved;
use serde_json::{Value, json};

fn solve(file: &Value, solver: &str, seconds: f64) -> Solved {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(&file.to_string()).unwrap()).unwrap();
    run.solve(&Choice::named(solver), run.job(after(seconds))).unwrap().solved
}

/// The cost of a plan that keeps its limits.
fn cost(solved: &Solved) -> f64 {
    solved.solution.metric("cost").filter(|_| solved.solution.is_feasible()).unwrap_or(f64::INFINITY)
}

fn by_deadline(workload: &Path, hardware: &Value, deadline: f64) -> Value {
    json!({"problem": "workflow", "workload": workload, "hardware": hardware, "constraints": {"deadline": deadline}})
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    mean(&Vec::from_iter(ratios.iter().map(|ratio| ratio.ln()))).exp()
}

fn percent(ratio: f64) -> String {
    format!("{:+.1}%", 100.0 * (ratio - 1.0))
}

fn published() {
    table(
        "Cost by a deadline on nine types, 1 s",
        &["Graph", "Factor", "auto", "Against the best of five", "Against 0.1.0", "Over the bound"],
    );
    let mut ratios = [const { Vec::new() }; 3];
    for record in csv::Reader::from_path(data("cloud/rental.csv")).unwrap().records().map(Result::unwrap) {
        let number = |column: usize| record[column].parse().unwrap_or(f64::INFINITY);
        let graph = data(&format!("workflows/dax/{}.xml", &record[0]));
        let solved = solve(&by_deadline(&graph, &json!(data("cloud/nine-types.yaml")), number(2)), "auto", 1.0);
        let references = [(3..8).map(number).fold(f64::INFINITY, f64::min), number(8), solved.bound.unwrap()];
        let [five, released, bound] = references.map(|reference| cost(&solved) / reference);
        row(&[
            &record[0],
            &record[1],
            &format!("{:.3}", cost(&solved)),
            &percent(five),
            &percent(released),
            &format!("{bound:.2}"),
        ]);
        ratios.iter_mut().zip([five, released, bound]).for_each(|(all, ratio)| all.push(ratio));
    }
    let (dearer, [five, released, bound]) = (
        ratios[0].iter().filter(|&&ratio| ratio > 1.0 + 1e-9).count(),
        ratios.each_ref().map(|all| geometric_mean(all)),
    );
    row(&["Geometric mean", "", "", &percent(five), &percent(released), &format!("{bound:.2}")]);
    row(&[
        "Target",
        "",
        "",
        &format!("dearer on {dearer}: {}", verdict(dearer == 0)),
        &verdict(released <= 0.97),
        &verdict(bound <= 1.4),
    ]);
}

/// Graphs and prices that nothing was tuned on. A deadline is a multiple of HEFT's makespan on any number of VMs.
fn untuned() {
    table(
        "Other graphs and prices, 1 s",
        &["Graph", "Deadline", "auto", "Against ic-pcp and prolis", "Over the bound"],
    );
    let types = [(1.0, 1, 0.031), (1.0, 4, 0.118), (1.6, 2, 0.12), (1.6, 8, 0.5), (2.3, 1, 0.11), (2.3, 16, 1.65)];
    let rent = types.iter().zip('a'..).map(|(&(speed, cores, price), name)| {
        json!({"name": name, "speed": speed, "cores": cores, "price": price, "boot": 20, "bandwidth": 125})
    });
    let hardware = json!({"rent": Vec::from_iter(rent), "billing": {"interval": 1, "minimum": 60}, "network": {"sharing": "none"}});
    let graphs = [
        "1000genome-chameleon-8ch-250k",
        "atacseq-dirt02",
        "montage-chameleon-2mass-04d",
        "soykb-chameleon-10fastq-10ch",
        "srasearch-chameleon-20a",
    ];
    for graph in graphs {
        let path = data(&format!("workflows/wfformat/{graph}-001.json"));
        let fastest = json!({"workload": path, "hardware": hardware, "objective": "makespan"});
        let fastest = solve(&fastest, "heft", 1.0).solution.objective.unwrap();
        for times in [1.3, 4.0] {
            let file = by_deadline(&path, &hardware, times * fastest);
            let (solved, baseline) =
                (solve(&file, "auto", 1.0), cost(&solve(&file, "ic-pcp", 1.0)).min(cost(&solve(&file, "prolis", 1.0))));
            let (cost, bound) = (cost(&solved), solved.bound.unwrap());
            row(&[
                graph,
                &format!("{times} x"),
                &format!("{cost:.4}"),
                &percent(cost / baseline),
                &format!("{:.2}", cost / bound),
            ]);
        }
    }
}

fn price_list() {
    table("slamseq by 2 h on EC2's prices, 1 s", &["Types", "Cost", "All types against it"]);
    let on = |pattern: &str| {
        let hardware = json!({"rent": {"file": data("cloud/ec2-prices.csv"), "match": pattern}});
        cost(&solve(&by_deadline(&data("cloud/slamseq.csv"), &hardware, 7200.0), "auto", 1.0))
    };
    let (all, mut best) = (on("*"), f64::INFINITY);
    // The families with the lowest prices for a core; the others are 20% dearer or more.
    for family in ["a1.*", "c6g.*", "c7g.*", "c6a.*", "c5a.*", "m6g.*", "c6gd.*", "c8g.*"] {
        let own = on(family);
        row(&[family, &format!("{own:.3}"), &percent(all / own)]);
        best = best.min(own);
    }
    row(&["all", &format!("{all:.3}"), &verdict(all <= 1.01 * best)]);
}

fn fronts() {
    table(
        "A front in 3 s, against a run of 1 s for each of four of its deadlines",
        &["Graph", "Points", "The front's cost", "Target"],
    );
    let (nine, prices) =
        (json!(data("cloud/nine-types.yaml")), json!({"rent": {"file": data("cloud/ec2-prices.csv")}}));
    let cases = [
        ("cloud/slamseq.csv", &prices),
        ("workflows/dax/Montage_25.xml", &nine),
        ("workflows/dax/Inspiral_100.xml", &nine),
        ("workflows/dax/CyberShake_100.xml", &nine),
    ];
    for (graph, hardware) in cases {
        let front = solve(&json!({"workload": data(graph), "hardware": hardware}), "auto", 3.0).front;
        let points =
            Vec::from_iter(front.iter().map(|point| ["makespan", "cost"].map(|name| point.metric(name).unwrap())));
        let (first, last) = (points[0][0], points[points.len() - 1][0]);
        let ratios = [0.1, 0.3, 0.6, 0.9].map(|place| {
            let deadline = first * (last / first).powf(place);
            let on_front =
                points.iter().filter(|point| point[0] <= deadline).map(|point| point[1]).fold(f64::INFINITY, f64::min);
            on_front / cost(&solve(&by_deadline(&data(graph), hardware, deadline), "auto", 1.0))
        });
        row(&[
            graph,
            &points.len().to_string(),
            &ratios.map(percent).join(", "),
            &verdict(ratios.iter().all(|&ratio| ratio <= 1.03)),
        ]);
    }
}

/// 100,000 tasks in layers, on a list of 1,000 types: 100 families of 10 sizes.
fn scale() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Rng::new(Seed(90210)));
    let (mut tasks, mut prices) = ("name,runtime,cores,ram,after\n".to_owned(), "name,cores,ram,price\n".to_owned());
    for task in 0..100_000 {
        let parent = if task < 5000 { String::new() } else { format!("t{}", task / 5000 * 5000 - 1 - rng.below(5000)) };
        let cores = rng.pick(&[1, 1, 1, 2]);
        writeln!(
            tasks,
            "t{task},{:.1},{cores},{},{parent}",
            10.0 + 100.0 * rng.exponential(),
            cores * 500 * (1 + rng.below(6))
        )
        .unwrap();
    }
    for family in 0..100 {
        let (memory, rate) = (rng.pick(&[2, 4, 8]), rng.between(0.03, 0.08));
        for cores in [2, 4, 8, 12, 16, 24, 32, 48, 64, 96] {
            let price = f64::from(cores) * (rate + 0.002 * f64::from(memory));
            writeln!(prices, "f{family}.c{cores},{cores},{} GiB,{price:.4}", cores * memory).unwrap();
        }
    }
    let [workload, list] = [("tasks.csv", tasks), ("prices.csv", prices)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let on = |pattern: &str| {
        solve(&by_deadline(&workload, &json!({"rent": {"file": list, "match": pattern}}), 4.0 * 3600.0), "auto", 1.0)
    };
    let (all, seconds) = timed(|| on("*"));
    let megabytes = common::peak_megabytes(std::process::id()).unwrap_or(f64::NAN);
    let family = all
        .solution
        .fleet
        .iter()
        .max_by(|one, other| one.cost.total_cmp(&other.cost))
        .unwrap()
        .vm_type
        .split('.')
        .next()
        .unwrap();
    let single =
        [2, 8, 32, 96].map(|cores| cost(&on(&format!("{family}.c{cores}")))).into_iter().fold(f64::INFINITY, f64::min);
    table(
        "100,000 tasks on 1,000 types, --time 1",
        &["Seconds", "MB", "Cost", "Over the bound", "Against the best single type", "Target"],
    );
    let (cost, is_met) = (cost(&all), seconds < 5.0 && megabytes < 1000.0 && cost(&all) <= single);
    let bound = all.bound.map_or("none in time".to_owned(), |bound| format!("{:.3}", cost / bound));
    row(&[
        format!("{seconds:.1}"),
        format!("{megabytes:.0}"),
        format!("{cost:.2}"),
        bound,
        format!("{:+.2}%", 100.0 * (cost / single - 1.0)),
        verdict(is_met),
    ]);
}

fn main() {
    let sections: [(&str, fn()); 5] =
        [("scale", scale), ("published", published), ("untuned", untuned), ("prices", price_list), ("fronts", fronts)];
    sections.into_iter().filter(|(name, _)| wanted(name)).for_each(|(_, section)| section());
}
