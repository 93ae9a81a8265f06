//! Runs the library's work while other Python threads go on, and stops it on Ctrl-C.

use std::time::Duration;

use pyo3::prelude::*;
use quis::embed::Task;

use crate::error::exception;

/// Python runs a signal's handler only when its main thread asks, so the wait is broken this often.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// On Ctrl-C the work is stopped before the exception is raised, so that nothing is written afterwards. A second
/// Ctrl-C gives up on work that waits for a pipe or a lock, which then stops as soon as it wakes.
pub fn run<T: Send + 'static>(py: Python<'_>, work: impl FnOnce() -> quis::Result<T> + Send + 'static) -> PyResult<T> {
    let mut task = Task::start(work).map_err(exception)?;
    match wait(py, &mut task) {
        Ok(outcome) => outcome.map_err(exception),
        Err(signal) => {
            task.interrupt();
            drop(wait(py, &mut task)?);
            Err(signal)
        }
    }
}

/// The task's outcome, or the exception that a signal's handler raised first.
fn wait<T: Send + 'static>(py: Python<'_>, task: &mut Task<T>) -> PyResult<quis::Result<T>> {
    loop {
        if let Some(outcome) = py.detach(|| task.wait(SIGNAL_INTERVAL)) {
            return Ok(outcome);
        }
        py.check_signals()?;
    }
}
