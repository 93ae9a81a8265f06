//! quis evaluates the evaluators.

mod error;
mod ingest;
mod limits;
mod render;
pub mod report;
pub mod settings;
pub mod stats;

pub use error::{Error, ErrorCode, Result};
pub use report::{Report, Verdict};
pub use settings::Settings;
