//! Arrow data in and out, by the PyCapsule interface.

use std::ffi::CStr;

use arrow::{
    array::{RecordBatch, RecordBatchIterator},
    error::ArrowError,
    ffi_stream::FFI_ArrowArrayStream,
};
use pyo3::{prelude::*, types::PyCapsule};

use crate::error::unreadable;

const CAPSULE_NAME: &CStr = c"arrow_array_stream";

/// Moves the stream out of the capsule that `__arrow_c_stream__` returned.
pub fn take(capsule: &Bound<'_, PyCapsule>) -> PyResult<FFI_ArrowArrayStream> {
    let pointer = capsule.pointer_checked(Some(CAPSULE_NAME))?;
    // SAFETY: the interface promises that a capsule of this name holds an `ArrowArrayStream`, which a consumer may move.
    Ok(unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) })
}

/// Reads a stream to its end on the caller's thread, since its producer may be bound to that. A producer such as a
/// query can be slow, so other threads run meanwhile, and Ctrl-C is heeded between batches.
pub fn collect<T: Send>(
    py: Python<'_>,
    name: &str,
    mut reader: impl Iterator<Item = Result<T, ArrowError>> + Send,
) -> PyResult<Vec<T>> {
    let mut batches = Vec::new();
    loop {
        let next = py.detach(|| reader.next());
        py.check_signals()?;
        let Some(batch) = next else { return Ok(batches) };
        batches.push(batch.map_err(|cause| refusal(name, &cause))?);
    }
}

pub fn refusal(name: &str, cause: &ArrowError) -> PyErr {
    let fix = "Check that it can be read to its end, and drop or cast any column of an unusual type.";
    unreadable(format!("{name}: its Arrow stream cannot be read: {cause}"), fix)
}

/// The rows of one table.
#[pyclass(frozen, module = "quis._native")]
pub struct Batch(pub RecordBatch);

#[pymethods]
impl Batch {
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    #[getter]
    fn rows(&self) -> usize {
        self.0.num_rows()
    }

    /// A new stream of the rows. The capsule releases it, unless a consumer has moved it out.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let reader = RecordBatchIterator::new([Ok(self.0.clone())], self.0.schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), CAPSULE_NAME)
    }
}
