//! Edges and their sizes, from the files that tasks write and read.

use indexmap::IndexMap;

use crate::model::{Edge, Workload};

/// Task by task, in the workload's order, the files written and read.
#[derive(Default)]
pub(super) struct FileUses {
    /// Each file, and its bytes as first stated anywhere.
    files: IndexMap<Box<str>, Option<f64>>,
    tasks: Vec<Uses>,
}

#[derive(Default)]
struct Uses {
    /// Files and their bytes, as this task states them: another may state another size.
    written: Vec<(u32, Option<f64>)>,
    read: Vec<u32>,
}

impl FileUses {
    pub fn next_task(&mut self) {
        self.tasks.push(Uses::default());
    }

    /// Records a file. Its `bytes` count for a writer that states none.
    pub fn declare(&mut self, name: &str, bytes: Option<f64>) -> u32 {
        let file = self.files.get_index_of(name).unwrap_or_else(|| self.files.insert_full(name.into(), None).0);
        self.files[file] = self.files[file].or(bytes);
        file as u32
    }

    /// Records that the current task reads a file.
    pub fn reads(&mut self, name: &str, bytes: Option<f64>) {
        let file = self.declare(name, bytes);
        self.tasks.last_mut().into_iter().for_each(|uses| uses.read.push(file));
    }

    /// Records that the current task writes a file.
    pub fn writes(&mut self, name: &str, bytes: Option<f64>) {
        let file = self.declare(name, bytes);
        self.tasks.last_mut().into_iter().for_each(|uses| uses.written.push((file, bytes)));
    }

    /// An edge to each reader of a file from its writer, if it has just one.
    pub fn implied_edges(&self) -> Vec<Edge> {
        let mut writers: Vec<Option<[u32; 2]>> = vec![None; self.files.len()];
        for (task, uses) in (0..).zip(&self.tasks) {
            uses.written.iter().for_each(|&(file, _)| writers[file as usize].get_or_insert([task; 2])[1] = task);
        }
        let readings = (0..).zip(&self.tasks).flat_map(|(task, uses)| uses.read.iter().map(move |&file| (task, file)));
        let edge = |(reader, file): (u32, u32)| {
            let [first, last] = writers[file as usize]?;
            (first == last && first != reader).then(|| Edge::new(first, reader, 0.0))
        };
        readings.filter_map(edge).collect()
    }

    /// Gives each edge the size of the files that its parent writes and its child reads.
    pub fn size_edges(mut self, mut workload: Workload) -> Workload {
        let mut sizeless = 0;
        for uses in &mut self.tasks {
            uses.written.sort_by_key(|&(file, bytes)| (file, bytes.is_none()));
            uses.written.dedup_by_key(|&mut (file, _)| file);
            for (file, bytes) in &mut uses.written {
                *bytes = bytes.or(self.files[*file as usize]);
                sizeless += usize::from(bytes.is_none());
            }
            uses.read.sort_unstable();
            uses.read.dedup();
        }
        for edge in &mut workload.edges {
            edge.size = shared_bytes(&self.tasks[edge.from as usize].written, &self.tasks[edge.to as usize].read) / 1e6;
        }
        workload.notes.extend((sizeless > 0).then(|| format!("output files with no size counted as 0: {sizeless}")));
        workload
    }
}

/// Walks the shorter list, so that a wide fork or join is not quadratic.
fn shared_bytes(written: &[(u32, Option<f64>)], read: &[u32]) -> f64 {
    let add = |sum, &(_, bytes): &(u32, Option<f64>)| sum + bytes.unwrap_or(0.0);
    if written.len() <= read.len() {
        written.iter().filter(|(file, _)| read.binary_search(file).is_ok()).fold(0.0, add)
    } else {
        let found = read.iter().filter_map(|file| written.binary_search_by_key(file, |&(file, _)| file).ok());
        found.map(|index| &written[index]).fold(0.0, add)
    }
}
