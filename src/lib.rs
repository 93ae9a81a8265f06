//! quis evaluates the evaluators: it reads what AI reviewers said and what people said, and decides
//! whether each reviewer can be trusted.
//!
//! [`Settings`] go in and a [`Report`] comes out, by [`run`] or [`run_jsonl`]. [`stats`] has kappa and its
//! bounds on their own.
//!
//! ```
//! use quis::{Settings, Verdict};
//!
//! let rows = |extra: &str| -> String {
//!     (0..60).map(|item| format!("{{\"item\": {item}, \"label\": {}{extra}}}\n", item % 2 == 0)).collect()
//! };
//! let report = quis::run_jsonl(&Settings::default(), rows(""), rows(r#", "source": "human""#))?;
//! assert_eq!(report.verdict, Verdict::Pass);
//! assert_eq!(report.trust[0].kappa.value(), Some(1.0));
//! # Ok::<(), quis::Error>(())
//! ```

#![warn(missing_docs)]

mod analysis;
mod assessment;
#[doc(hidden)]
pub mod cli;
mod codes;
mod dataset;
mod drill;
#[doc(hidden)]
pub mod embed;
mod error;
mod evidence;
#[cfg(fuzzing)]
pub mod fuzzing;
mod ingest;
mod interrupt;
mod labelling;
mod limits;
mod manifest;
mod ordered;
mod questions;
mod ratings;
mod render;
pub mod report;
mod server;
pub mod settings;
mod shortcuts;
mod state;
pub mod stats;
mod store;
mod words;

pub use assessment::Assessment;
pub use dataset::{DataSource, Dataset, DatasetBuilder};
pub use error::{Error, ErrorCode, Result};
pub use labelling::{Choices, LabelRequest, LabelSession, Pool, Question, Ticket};
pub use questions::{Answer, CompareRequest, DisagreementsRequest, DrawRequest, EstimateRequest, Topic};
pub use report::{Report, Verdict};
pub use settings::{Config, Settings};
pub use shortcuts::{run, run_jsonl};
