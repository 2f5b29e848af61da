//! The edges that a trace's times suggest.
//!
//! For processes P and Q, pair each task of Q with P's tasks of the same tag, or with all of P's if none has it. If
//! every such task of P had ended when its partner was submitted, the pairs are edges.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::Result;
use crate::error::ensure;
use crate::formats::builder::Builder;

/// A trace rounds long durations to the second.
const ROUNDING: f64 = 1.5;

/// With more pairs than this, those that others imply are left out.
const MOST_PAIRS: usize = 10_000;

/// Every two are compared.
const MOST_PROCESSES: usize = 2_000;

/// The completed tasks.
#[derive(Default)]
pub(super) struct Runs<'a> {
    processes: IndexSet<&'a str>,
    tags: IndexSet<&'a str>,
    runs: Vec<Run>,
}

struct Run {
    task: u32,
    process: u32,
    tag: u32,
    submit: f64,
    /// The earliest that it can have ended.
    end: f64,
}

/// Tasks of one process: a range of the sorted runs, with its first submission and its last end.
struct Batch {
    tag: u32,
    runs: Range<usize>,
    submit: f64,
    end: f64,
}

struct Process {
    all: Batch,
    /// By rising tag.
    tagged: Vec<Batch>,
}

/// What a process's edges so far imply of an earlier process.
#[derive(Clone, Copy, Default)]
struct Implied {
    /// All their pairs.
    pairs: bool,
    /// That each task of the earlier one comes before some task of this.
    covered: bool,
}

impl<'a> Runs<'a> {
    pub fn add(&mut self, task: usize, process: &'a str, tag: &'a str, (submit, end): (f64, f64)) {
        let [process, tag] = [self.processes.insert_full(process).0, self.tags.insert_full(tag).0].map(|id| id as u32);
        self.runs.push(Run { task: task as u32, process, tag, submit, end: (end - ROUNDING).max(submit) });
    }

    pub fn connect(mut self, builder: &mut Builder) -> Result<()> {
        let cause =
            format!("edges are inferred among at most {MOST_PROCESSES} processes; add `--columns '{{after: null}}'`");
        ensure(self.processes.len() <= MOST_PROCESSES, cause).map_err(|error| error.at(&builder.origin))?;
        self.runs.sort_unstable_by_key(|run| (run.process, run.tag, run.task));
        // Edges only lead forward in this order, so they form no cycle.
        let processes =
            self.batches().into_iter().sorted_by(|a, b| a.all.submit.total_cmp(&b.all.submit)).collect_vec();
        let tasks = |batch: &Batch| self.runs[batch.runs.clone()].iter().map(|run| run.task as usize);
        if let Some(pairs) = all_pairs(&processes) {
            let mut singles =
                pairs.into_iter().flat_map(|(parents, children)| tasks(parents).cartesian_product(tasks(children)));
            return singles.try_for_each(|(parent, child)| builder.connect(parent..parent + 1, child..child + 1));
        }
        for (parent, child) in needed(&processes) {
            let mut unmatched = Vec::new();
            for (partner, batch) in parent.partners(child) {
                match partner {
                    Some(partner) => builder.connect(tasks(partner), tasks(batch))?,
                    None => unmatched.extend(tasks(batch)),
                }
            }
            builder.connect(tasks(&parent.all), unmatched.into_iter())?;
        }
        Ok(())
    }

    fn batches(&self) -> Vec<Process> {
        let batch = |first: usize, runs: &[Run]| Batch {
            tag: runs[0].tag,
            runs: first..first + runs.len(),
            submit: runs.iter().map(|run| run.submit).fold(f64::INFINITY, f64::min),
            end: runs.iter().map(|run| run.end).fold(f64::NEG_INFINITY, f64::max),
        };
        let mut next = 0;
        let process = |runs: &[Run]| {
            let all = batch(next, runs);
            let tagged = runs.chunk_by(|a, b| a.tag == b.tag).map(|runs| {
                next += runs.len();
                batch(next - runs.len(), runs)
            });
            Process { all, tagged: tagged.collect() }
        };
        self.runs.chunk_by(|a, b| a.process == b.process).map(process).collect()
    }
}

impl Process {
    /// Each batch of a `child`, after this process's batch of the same tag.
    fn partners<'p>(&'p self, child: &'p Self) -> impl Iterator<Item = (Option<&'p Batch>, &'p Batch)> {
        let mut own = self.tagged.iter().peekable();
        child.tagged.iter().map(move |batch| {
            while own.next_if(|own| own.tag < batch.tag).is_some() {}
            (own.next_if(|own| own.tag == batch.tag), batch)
        })
    }

    fn precedes(&self, child: &Self) -> bool {
        self.partners(child).all(|(partner, batch)| partner.unwrap_or(&self.all).end <= batch.submit)
    }
}

/// Every batch of parents and its children, unless the pairs are too many.
fn all_pairs(processes: &[Process]) -> Option<Vec<(&Batch, &Batch)>> {
    let (mut found, mut pairs) = (Vec::new(), 0);
    for [parent, child] in processes.iter().array_combinations().filter(|[parent, child]| parent.precedes(child)) {
        for (partner, children) in parent.partners(child) {
            let parents = partner.unwrap_or(&parent.all);
            pairs += parents.runs.len() * children.runs.len();
            (pairs <= MOST_PAIRS).then(|| found.push((parents, children)))?;
        }
    }
    Some(found)
}

/// The parent and child processes whose pairs imply all others.
///
/// Through a parent M, a child is paired with what M is paired with: if M has all the child's tags, or else if M covers it.
fn needed(processes: &[Process]) -> Vec<(&Process, &Process)> {
    let (mut found, mut earlier) = (Vec::new(), Vec::<Vec<Implied>>::new());
    for (position, child) in processes.iter().enumerate() {
        let mut implied = vec![Implied::default(); position];
        for (index, parent) in processes[..position].iter().enumerate().rev() {
            if implied[index].pairs || !parent.precedes(child) {
                continue;
            }
            found.push((parent, child));
            let matched = parent.partners(child).filter(|(partner, _)| partner.is_some()).count();
            let has_all_tags = matched == child.tagged.len();
            let covered = !has_all_tags || matched == parent.tagged.len();
            implied[index] = Implied { pairs: true, covered: implied[index].covered || covered };
            for (own, above) in implied.iter_mut().zip(&earlier[index]) {
                own.pairs |= above.pairs && (has_all_tags || above.covered);
                own.covered |= above.covered && covered;
            }
        }
        earlier.push(implied);
    }
    found
}
