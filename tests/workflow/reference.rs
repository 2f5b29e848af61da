//! Published workflows, against figures from other programs. These need the reference data.

use std::collections::HashMap;
use std::sync::Arc;

use metasched::model::{Hardware, Instance, Sharing, Workload};
use metasched::problems::workflow::Heuristic;
use metasched::scenario::{Goal, verify};
use metasched::search::{Search, Stop};

use crate::common::{assert_close, data};
use crate::support::problem;

fn records(path: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(data(path)).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The figures are for the textbook model.
fn bind(file: &str, mut hardware: Hardware) -> Arc<Instance> {
    hardware.network.sharing = Sharing::None;
    Arc::new(Instance::new(Workload::read(data("workflows").join(file)).unwrap(), hardware).unwrap())
}

fn bound(instance: &Arc<Instance>) -> f64 {
    Search::new(&problem(instance, &Goal::default()), Stop::evaluations(1)).bound().unwrap()
}

#[test]
#[ignore = "needs the reference data"]
fn heft_is_within_half_a_percent_of_the_reference_on_every_file() {
    for (table, vms) in [("reference.csv", "eight-vms.yaml"), ("reference_slow.csv", "eight-vms-slow.yaml")] {
        for record in records(&format!("workflows/{table}")) {
            let instance = bind(&record["file"], Hardware::read(data("workflows").join(vms)).unwrap());
            let (timeline, figure) =
                (Heuristic::Heft.schedule(&instance).unwrap(), |column: &str| record[column].parse::<f64>());
            assert_eq!(verify(&instance, &timeline), [""; 0]);
            // SAGA fails on one file.
            assert_close(timeline.makespan(), figure("saga_heft").or(figure("proto_heft")).unwrap(), 0.005);
            let (plain, best) = (figure("lower_bound").unwrap(), figure("proto_best").unwrap());
            assert!((plain - 1e-3..=best + 1e-3).contains(&bound(&instance)), "{}", record["file"]);
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn no_bound_is_above_a_known_optimum() {
    for record in records("workflows/optimal/optima.csv") {
        let instance =
            bind(&format!("optimal/{}", record["file"]), Hardware::uniform(record["processors"].parse().unwrap()));
        assert!(bound(&instance) <= record["optimum"].parse().unwrap(), "{}", record["file"]);
    }
}
