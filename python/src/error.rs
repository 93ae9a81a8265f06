//! The library's errors as Python exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;

pyo3::import_exception!(quis._errors, QuisError);

pub fn exception(error: quis::Error) -> PyErr {
    let code = serde_json::json!(error.code).as_str().map(String::from);
    QuisError::new_err((code, error.message, error.fix, error.file, error.line))
}

pub fn usage(message: impl Into<String>, fix: impl Into<String>) -> PyErr {
    QuisError::new_err(("usage", message.into(), fix.into()))
}

pub fn unreadable(message: String, fix: &'static str) -> PyErr {
    QuisError::new_err(("unreadable_input", message, fix))
}

/// Reports a panic on this thread as an ordinary exception. PyO3's own would pass through `except Exception`.
pub fn catching_panics<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| Err(exception(quis::embed::panic_error(&*cause))))
}
