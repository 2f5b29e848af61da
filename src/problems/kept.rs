//! What a problem works out once, for all of its searches.

use std::sync::OnceLock;

/// A value that the clock cut short stands in only until a search has the time to finish one.
#[derive(Debug)]
pub struct Kept<T> {
    whole: OnceLock<T>,
    partial: OnceLock<T>,
}

impl<T> Kept<T> {
    pub fn new() -> Self {
        Self { whole: OnceLock::new(), partial: OnceLock::new() }
    }

    /// The value for a search that is being prepared. `was_cut_short` is asked after `make`.
    pub fn prepare(&self, make: impl FnOnce() -> T, was_cut_short: impl FnOnce() -> bool) -> &T {
        self.whole.get().unwrap_or_else(|| {
            let value = make();
            if was_cut_short() { &self.partial } else { &self.whole }.get_or_init(|| value)
        })
    }

    /// The best value there is, or else a whole one from `make`.
    #[inline]
    pub fn get(&self, make: impl FnOnce() -> T) -> &T {
        self.whole.get().or_else(|| self.partial.get()).unwrap_or_else(|| self.whole.get_or_init(make))
    }
}
