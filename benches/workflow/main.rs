//! The `workflow` problem against its targets. `cargo bench --bench workflow -- PART...` runs some parts.

#[path = "../common/mod.rs"]
mod common;
mod inputs;
mod links;
mod quality;
#[path = "../common/simgrid.rs"]
mod simgrid;
mod solvers;
mod speed;

const PARTS: [(&str, fn()); 12] = [
    ("makespan", quality::makespan),
    ("optimal", quality::optimal),
    ("cost", quality::cost),
    ("unseen", quality::unseen),
    ("logs", quality::logs),
    ("solvers", solvers::compare),
    ("saga", speed::saga),
    ("growth", speed::growth),
    ("scale", speed::scale),
    ("links", links::real),
    ("flows", links::large),
    ("clock", speed::clock),
];

fn main() {
    PARTS.into_iter().filter(|(name, _)| common::wanted(name)).for_each(|(_, run)| run());
}
