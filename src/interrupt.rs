//! Work that can be interrupted, for a front end that cannot end its process as the command line does.

use std::{
    cell::OnceCell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use crate::error::{Error, ErrorCode, Result};

/// The stack of a main thread on Linux, so that what the command line can read cannot overflow a task's stack.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Whether the task that owns this thread has been interrupted. Any other thread has no flag.
    static IS_INTERRUPTED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// What an interrupted task unwinds with.
struct Interrupted;

/// Work on threads of its own, so that interrupting it leaves other work alone.
pub struct Task<T> {
    is_interrupted: Arc<AtomicBool>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`. A panic in it becomes an error.
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let (is_interrupted, (sender, outcome)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let flag = is_interrupted.clone();
        let pool = rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .start_handler(move |_| IS_INTERRUPTED.with(|own| drop(own.set(flag.clone()))))
            .build()
            .map_err(|cause| Error::limit(format!("no threads: {cause}"), "Set RAYON_NUM_THREADS to fewer."))?;
        pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| {
                Err(if cause.is::<Interrupted>() {
                    Error::new(ErrorCode::Interrupted, "stopped by an interrupt", "Run it again.")
                } else {
                    Error::of_panic(&*cause)
                })
            });
            // The task may have been dropped, and then nobody wants its outcome.
            drop(sender.send(outcome));
        });
        Ok(Self { is_interrupted, outcome })
    }

    /// The outcome, if the work ends within `timeout`. It is given once.
    pub fn wait(&mut self, timeout: Duration) -> Option<Result<T>> {
        self.outcome.recv_timeout(timeout).ok()
    }

    /// Makes the work stop at its next checkpoint.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::Relaxed);
    }
}

/// Unwinds if this thread's task has been interrupted, which spares every analysis from returning a `Result`.
/// Call it between pieces of long work and before writing, but never between two writes that belong together.
pub fn checkpoint() {
    if IS_INTERRUPTED.with(|own| own.get().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(Interrupted));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupt_reaches_every_thread_of_its_task_and_no_other_task() {
        let start = || {
            let (go, signal) = mpsc::channel();
            let task = Task::start(move || {
                signal.recv().unwrap();
                Ok(rayon::broadcast(|_| catch_unwind(checkpoint).is_err()))
            });
            (task.unwrap(), go)
        };
        let tasks = [start(), start()];
        tasks[0].0.interrupt();
        for ((mut task, go), is_interrupted) in tasks.into_iter().zip([true, false]) {
            go.send(()).unwrap();
            let stopped = task.wait(Duration::MAX).unwrap().unwrap();
            assert!(!stopped.is_empty() && stopped.iter().all(|&it| it == is_interrupted));
        }
    }

    #[test]
    fn a_panic_becomes_an_error() {
        let mut task = Task::<()>::start(|| panic!("out of order")).unwrap();
        let error = task.wait(Duration::MAX).unwrap().unwrap_err();
        assert_eq!((error.code, error.message.as_str()), (ErrorCode::Internal, "quis broke: out of order"));
    }
}
