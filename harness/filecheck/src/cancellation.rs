//! Lets the caller stop a long match.

use std::cell::Cell;

/// The amount of work between two polls: about a millisecond's.
const POLL_INTERVAL: usize = 1 << 20;

pub struct Cancellation<'a> {
    is_requested: &'a dyn Fn() -> bool,
    work_since_poll: Cell<usize>,
    is_cancelled: Cell<bool>,
}

impl<'a> Cancellation<'a> {
    pub fn new(is_requested: &'a dyn Fn() -> bool) -> Self {
        Cancellation { is_requested, work_since_poll: Cell::new(0), is_cancelled: Cell::new(false) }
    }

    /// Accounts for `work` steps, and returns whether the match is cancelled.
    pub fn poll(&self, work: usize) -> bool {
        self.work_since_poll.update(|done| done + work);
        if self.work_since_poll.get() >= POLL_INTERVAL {
            self.work_since_poll.set(0);
            self.is_cancelled.update(|is_cancelled| is_cancelled || (self.is_requested)());
        }
        self.is_cancelled.get()
    }
}
