//! Parallel work whose results are used in order, so that nothing depends on the thread count.

use std::{collections::BTreeMap, sync::Mutex};

use rayon::prelude::*;

use crate::interrupt;

/// Runs `work` on each job in parallel and hands the results to `merge` in the jobs' order.
/// The error returned is that of the earliest job to fail.
pub fn for_each<J: Send, T: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> T + Sync,
    merge: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let line = Mutex::new(MergeQueue { next: 0, waiting: BTreeMap::new(), merge, outcome: Ok(()) });
    jobs.enumerate().par_bridge().try_for_each(|(turn, job)| {
        interrupt::checkpoint();
        let done = work(job);
        line.lock().ok()?.join(turn, done)
    });
    line.into_inner().expect("a panic in a merge has already been passed on").outcome
}

struct MergeQueue<T, M, E> {
    next: usize,
    waiting: BTreeMap<usize, T>,
    merge: M,
    outcome: Result<(), E>,
}

impl<T, M: FnMut(T) -> Result<(), E>, E> MergeQueue<T, M, E> {
    /// `None` once a merge has failed, which stops the jobs.
    fn join(&mut self, turn: usize, done: T) -> Option<()> {
        self.waiting.insert(turn, done);
        while self.outcome.is_ok()
            && let Some(done) = self.waiting.remove(&self.next)
        {
            self.outcome = (self.merge)(done);
            self.next += 1;
        }
        self.outcome.as_ref().ok().copied()
    }
}
