//! The earliest of some times that often change, as a tournament tree.

pub struct Earliest {
    /// The root is at 1, and the second half holds the times.
    tree: Vec<f64>,
}

impl Earliest {
    /// So many times, all infinite.
    pub fn new(times: usize) -> Self {
        Self { tree: vec![f64::INFINITY; 2 * times.next_power_of_two()] }
    }

    pub fn reset(&mut self) {
        self.tree.fill(f64::INFINITY);
    }

    #[inline]
    pub fn time(&self) -> f64 {
        self.tree[1]
    }

    /// Whose time that is.
    #[inline]
    pub fn index(&self) -> usize {
        let (mut node, leaves) = (1, self.tree.len() / 2);
        while node < leaves {
            node = 2 * node + usize::from(self.tree[2 * node + 1] < self.tree[2 * node]);
        }
        node - leaves
    }

    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        self.tree[self.tree.len() / 2 + index]
    }

    #[inline]
    pub fn set(&mut self, index: usize, mut time: f64) {
        let mut node = self.tree.len() / 2 + index;
        while node > 0 && self.tree[node] != time {
            self.tree[node] = time;
            time = crate::model::earlier(time, self.tree[node ^ 1]);
            node /= 2;
        }
    }
}
