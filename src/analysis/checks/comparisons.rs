//! What the comparisons of reviewers and of versions say about the rubric.

use super::any;
use crate::{
    ratings::Ratings,
    report::{CellName, Code, DriftStatus, Finding, Report},
    stats::reaches,
    words::{figure, list, of},
};

pub fn rubric_unclear(ratings: &Ratings, report: &Report) -> Option<Finding> {
    let in_use = report
        .agreement
        .iter()
        .zip(&ratings.cells.panels)
        .filter(|(_, panel)| ratings.cells.of_panel(panel).iter().any(|cell| cell.current));
    let pairs = in_use
        .flat_map(|(panel, _)| panel.pairs.iter().map(move |pair| (panel, pair)))
        .filter(|(_, pair)| pair.n >= report.policy.min_human);
    let kappas: Vec<_> = pairs.filter_map(|(panel, pair)| Some((pair.kappa.value()?, panel, pair))).collect();
    let low = any(kappas.iter().filter(|(kappa, ..)| !reaches(*kappa, report.policy.min_kappa)))?;
    let (kappa, panel, pair) = low.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let lowest = CellName {
        reviewer: format!("{} and {}", pair.a, pair.b),
        dimension: panel.dimension.clone(),
        rubric_version: panel.rubric_version.clone(),
    };
    let message = format!(
        "Agreement is under kappa {} in {} of reviewers. The lowest is {}, for {lowest}.",
        report.policy.min_kappa,
        of(low.len() as u64, kappas.len() as u64, "pair"),
        figure(*kappa),
    );
    Some(Finding::new(
        Code::RubricUnclear,
        message,
        "Read items that they split on (`quis queue --disputed`), and put what decides those into the rubric.",
    ))
}

/// `what` happened in how many comparisons, and in which.
fn with_status(report: &Report, status: DriftStatus, what: &str) -> Option<String> {
    let cases = any(report.drift.iter().filter(|drift| drift.status == status))?;
    let name = |drift: &crate::report::Drift| CellName {
        reviewer: drift.reviewer.clone(),
        dimension: drift.dimension.clone(),
        rubric_version: format!("{} → {}", drift.from, drift.to),
    };
    let share = of(cases.len() as u64, report.drift.len() as u64, "comparison");
    Some(match &cases[..] {
        [only] => format!("{what} in {share}: {}. {}", name(only), only.explanation),
        _ => format!("{what} in {share}: {}.", list(cases.into_iter().map(name))),
    })
}

pub fn rubric_drift(_: &Ratings, report: &Report) -> Option<Finding> {
    let message =
        with_status(report, DriftStatus::Drifted, "A new rubric version moved the ratings of the same items")?;
    Some(Finding::new(
        Code::RubricDrift,
        message,
        "Do not compare ratings across these versions, and look again at any pass mark that was set under the old one.",
    ))
}

pub fn ratings_unstable(_: &Ratings, report: &Report) -> Option<Finding> {
    let message =
        with_status(report, DriftStatus::Unstable, "The same items got different ratings under a new rubric version")?;
    Some(Finding::new(
        Code::RatingsUnstable,
        message,
        "Rate some items twice under one version, to tell a noisy reviewer from a changed rubric.",
    ))
}

pub fn versions_incomparable(_: &Ratings, report: &Report) -> Option<Finding> {
    let message =
        with_status(report, DriftStatus::Incomparable, "A change of rubric cannot be told from a change in the work")?;
    Some(Finding::new(
        Code::VersionsIncomparable,
        message,
        "Rate a fixed set of items under both versions, on one scale.",
    ))
}
