//! What the comparisons of reviewers and of versions say about the rubric.

use std::collections::BTreeSet;

use super::non_empty;
use crate::{
    analysis::Sections,
    ratings::Ratings,
    report::{Agreement, CellName, Code, Drift, DriftStatus, Finding, Pair, Severity, Verdict},
    stats::reaches,
    words::{figure, list, of},
};

pub fn rubric_unclear(ratings: &Ratings, sections: &Sections, agreement: &[Agreement]) -> Option<Finding> {
    let in_use = agreement
        .iter()
        .zip(&ratings.cells.panels)
        .filter(|(_, panel)| ratings.cells.of_panel(panel).iter().any(|cell| cell.current));
    let pairs = in_use
        .flat_map(|(panel, _)| panel.pairs.iter().map(move |pair| (panel, pair)))
        .filter(|(_, pair)| pair.n >= sections.policy.min_human);
    let kappas: Vec<_> = pairs.filter_map(|(panel, pair)| Some((pair.kappa.value()?, panel, pair))).collect();
    let is_low = |agreement: f64| !reaches(agreement, sections.policy.min_kappa);
    let failing = sections.trust.iter().filter(|trust| trust.verdict == Verdict::Fail).map(|trust| &trust.cell);
    let failing: BTreeSet<_> = failing.map(|cell| [&cell.reviewer, &cell.dimension, &cell.rubric_version]).collect();
    // A reviewer that is known to be poor explains the disagreement, unless people cannot agree either.
    let points_to_rubric = |panel: &Agreement, pair: &Pair| {
        let fails = |reviewer| failing.contains(&[reviewer, &panel.dimension, &panel.rubric_version]);
        panel.human_alpha.value().is_some_and(is_low) || !(fails(&pair.a) || fails(&pair.b))
    };
    let low = non_empty(kappas.iter().filter(|(kappa, panel, pair)| is_low(*kappa) && points_to_rubric(panel, pair)))?;
    let (kappa, panel, pair) = low.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let lowest = CellName {
        reviewer: format!("{} and {}", pair.a, pair.b),
        dimension: panel.dimension.clone(),
        rubric_version: panel.rubric_version.clone(),
    };
    let message = format!(
        "Agreement is under kappa {} in {} of reviewers. The lowest is {}, for {lowest}.",
        sections.policy.min_kappa,
        of(low.len() as u64, kappas.len() as u64, "pair"),
        figure(*kappa),
    );
    Some(Code::RubricUnclear.finding(message))
}

/// Says that `what` happened in how many comparisons, and in which. It is only worth knowing if each move was toward
/// people, or has been followed by another.
fn with_status(comparisons: &[Drift], (status, code, what): (DriftStatus, Code, &str)) -> Option<Finding> {
    let cases = non_empty(comparisons.iter().filter(|drift| drift.status == status))?;
    let name = |drift: &Drift| CellName {
        reviewer: drift.reviewer.clone(),
        dimension: drift.dimension.clone(),
        rubric_version: format!("{} → {}", drift.from, drift.to),
    };
    let share = of(cases.len() as u64, comparisons.len() as u64, "comparison");
    let message = match &cases[..] {
        [only] => format!("{what} in {share}: {}. {}", name(only), only.explanation),
        _ => format!("{what} in {share}: {}.", list(cases.iter().copied().map(name))),
    };
    let is_past = |drift: &Drift| {
        comparisons
            .iter()
            .any(|next| (&next.reviewer, &next.dimension, &next.from) == (&drift.reviewer, &drift.dimension, &drift.to))
    };
    let severity = if cases.iter().all(|drift| drift.is_toward_people() || is_past(drift)) {
        Severity::Minor
    } else {
        code.severity()
    };
    let newer = cases.iter().map(|drift| CellName { rubric_version: drift.to.clone(), ..name(drift) });
    Some(Finding { severity, ..code.finding(message) }.about(newer))
}

/// The findings on ratings that moved, that changed places, or that cannot be compared.
pub fn of_versions(comparisons: &[Drift]) -> Vec<Finding> {
    let kinds = [
        (DriftStatus::Drifted, Code::RubricDrift, "A new rubric version moved the ratings of the same items"),
        (
            DriftStatus::Unstable,
            Code::RatingsUnstable,
            "The same items got different ratings under a new rubric version",
        ),
        (
            DriftStatus::Incomparable,
            Code::VersionsIncomparable,
            "A change of rubric cannot be told from a change in the work",
        ),
    ];
    kinds.into_iter().filter_map(|kind| with_status(comparisons, kind)).collect()
}
