//! A `Report` to bytes. Nothing here decides a verdict or touches a file.

pub mod terminal;

use crate::{
    error::{Error, ErrorCode, Result},
    report::Report,
};

/// One file of the report folder.
pub struct Rendered {
    /// Its place in the folder, with `/` between the parts.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// Every file of the report folder, `report.json` last.
pub fn folder(report: &Report) -> Result<Vec<Rendered>> {
    let bytes = serde_json::to_vec_pretty(report)
        .map_err(|cause| Error::new(ErrorCode::Internal, cause, "Report this as a bug."))?;
    Ok(vec![Rendered { path: "report.json".into(), bytes }])
}
