//! What people read on standard error.

use crate::report::{Convergence, Drift, Finding, Queue, Report, Trust};

/// What the terminal can show.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub colour: bool,
    pub width: usize,
}

/// Users' text with its control characters made visible.
pub fn plain(text: &str) -> String {
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

/// The verdicts, the top findings and the next step.
pub fn summary(report: &Report, _style: Style) -> String {
    format!("{} {}\n", report.verdict, plain(&report.reason))
}

pub fn trust(cells: &[&Trust], _min_kappa: f64, _style: Style) -> String {
    cells.iter().map(|cell| plain(&format!("{} {}", cell.verdict, cell.cell)) + "\n").collect()
}

pub fn drift(comparisons: &[Drift], _style: Style) -> String {
    comparisons.iter().map(|drift| plain(&drift.explanation) + "\n").collect()
}

pub fn convergence(section: &Convergence, _style: Style) -> String {
    format!("{} of {} loops have converged\n", section.converged, section.loops)
}

pub fn queue(section: &Queue, _style: Style) -> String {
    format!("{} of {} have a human label\n", section.human_labelled, section.judged)
}

pub fn findings(findings: &[&Finding], _style: Style) -> String {
    findings.iter().map(|finding| plain(&finding.message) + "\n").collect()
}
