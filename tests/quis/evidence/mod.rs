//! How each label was picked, what became of it, and which versions it serves. Every label here is simulated.

mod missing;
mod picking;
mod versions;

use quis::{Report, Verdict, report::Trust};
use serde_json::{Value, json};

use crate::support::*;

fn cell(report: &Report) -> &Trust {
    report.trust.iter().find(|cell| cell.gated && cell.cell.reviewer == "j").unwrap()
}

/// The codes that keep the cell of `j` from a PASS.
fn reasons(report: &Report) -> Vec<String> {
    cell(report).reasons.iter().map(|reason| json!(reason).as_str().unwrap().into()).collect()
}
