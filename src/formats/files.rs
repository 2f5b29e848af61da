//! Edge sizes from the files that tasks write and read.

use indexmap::IndexSet;

use crate::model::Workload;

/// Task by task, in the workload's order, the files written and read.
#[derive(Default)]
pub(super) struct FileUses {
    names: IndexSet<Box<str>>,
    tasks: Vec<Uses>,
}

#[derive(Default)]
struct Uses {
    /// Files and their bytes, as this task states them: another may state another size.
    written: Vec<(u32, f64)>,
    read: Vec<u32>,
}

impl FileUses {
    pub fn next_task(&mut self) {
        self.tasks.push(Uses::default());
    }

    /// Records a file of the current task: as read, or with its bytes as written.
    pub fn add(&mut self, name: &str, written: Option<f64>) {
        let file = self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0) as u32;
        match (self.tasks.last_mut(), written) {
            (Some(uses), Some(bytes)) => uses.written.push((file, bytes)),
            (Some(uses), None) => uses.read.push(file),
            (None, _) => {}
        }
    }

    /// Gives each edge the size of the files that its parent writes and its child reads.
    pub fn size_edges(mut self, mut workload: Workload) -> Workload {
        for uses in &mut self.tasks {
            uses.written.sort_by_key(|&(file, _)| file);
            uses.written.dedup_by_key(|&mut (file, _)| file);
            uses.read.sort_unstable();
            uses.read.dedup();
        }
        for edge in &mut workload.edges {
            edge.size = shared_bytes(&self.tasks[edge.from as usize].written, &self.tasks[edge.to as usize].read) / 1e6;
        }
        workload
    }
}

/// Walks the shorter list, so that a wide fork or join is not quadratic.
fn shared_bytes(written: &[(u32, f64)], read: &[u32]) -> f64 {
    let add = |sum, &(_, bytes): &(u32, f64)| sum + bytes;
    if written.len() <= read.len() {
        written.iter().filter(|(file, _)| read.binary_search(file).is_ok()).fold(0.0, add)
    } else {
        let found = read.iter().filter_map(|file| written.binary_search_by_key(file, |&(file, _)| file).ok());
        found.map(|index| &written[index]).fold(0.0, add)
    }
}
