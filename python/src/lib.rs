//! `quis._native`: Python objects in, calls on the library, and Python objects out. It holds no rule of its own.
//!
//! `python/quis` gives it its public face, and `python/quis/_native.pyi` its types.

mod distinct;
mod error;
mod input;
mod kappa;
mod labels;
mod outcome;
mod questions;
mod stream;
mod task;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        input::Source,
        kappa::kappa,
        labels::Labels,
        outcome::Outcome,
        questions::{
            accept_baseline, agree, compare, converge, disagreements, drift, estimate, open_draw, queue, route, run,
            trust,
        },
        stream::Batch,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and ends the process as the binary does. Python's own exit would take back the handler
    /// of Ctrl-C, so that a late one could replace the exit code of an answer that is already out.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) {
        std::process::exit(py.detach(|| quis::cli::main_with(arguments)).into())
    }

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        quis::cli::hide_panics();
        Ok(())
    }
}
