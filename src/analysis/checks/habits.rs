//! Checks for reviewers that rate higher than people (lenient), lower (harsh), or give nearly everything one high
//! rating (a rubber stamp).

use super::{live_cells, non_empty};
use crate::{
    analysis::{Sections, bar::Failures},
    evidence::{Evidence, groups},
    ratings::{Cell, Level, PASS},
    report::{Code, Finding, Kind},
    stats::{Moments, reaches, significance::t_test_p_value, wilson},
    words::{count, list, of, percent, whole},
};

/// A reviewer can be a rubber stamp only if it gives the same rating to at least this share of the labelled items.
const SAME_RATING_SHARE: f64 = 0.9;

/// The smallest mean gap between reviewer and people that is reported: a share of the scale's range, or of the items on
/// pass/fail.
const SMALLEST_GAP: f64 = 0.1;

/// The significance level of the test for a gap, divided among the cells (Bonferroni).
const SIGNIFICANCE: f64 = 0.01;

/// Whether a higher rating is better work. It is not where `failure` names the top of the scale.
fn rises_with_quality(evidence: &Evidence, cell: &Cell) -> bool {
    let scale = evidence.scale(cell);
    let is_reversed = || Failures::of(evidence, cell).is_some_and(|failures| failures.has(scale.levels() as Level - 1));
    (scale.ordered || scale.kind == Kind::PassFail) && !is_reversed()
}

/// Describes the cell if it gives one high rating to nearly everything, including most of what people rated lower.
fn describe_rubber_stamp(evidence: &Evidence, cell: &Cell) -> Option<String> {
    let scale = Some(evidence.scale(cell)).filter(|_| rises_with_quality(evidence, cell))?;
    let sample = evidence.diagnostic(cell);
    let table = Some(sample.table()).filter(|table| table.levels() == scale.levels())?;
    let given = table.column_totals();
    let level =
        (scale.levels() / 2..scale.levels()).find(|&level| reaches(given[level] / table.total(), SAME_RATING_SHARE))?;
    let (stamped, lower) =
        (table.counts().column(level).iter().take(level).sum(), table.row_totals().iter().take(level).sum());
    let (gave, people_did) = match scale.kind {
        Kind::PassFail if level == usize::from(PASS) => ("passed".into(), "failed"),
        _ => (format!("gave {} to", scale.names[level]), "rated lower"),
    };
    let share = sample.share(|human| usize::from(human) < level, |_, said| usize::from(said) == level, wilson);
    (share.interval()?.low > 0.5).then(|| {
        format!("{} {gave} {} that people {people_did}", evidence.name(cell), of(whole(stamped), whole(lower), "item"))
    })
}

pub fn rubber_stamp(evidence: &Evidence, sections: &Sections) -> Option<Finding> {
    let case = |(cell, _)| Some((evidence.name(cell), describe_rubber_stamp(evidence, cell)?));
    let (cells, cases): (Vec<_>, Vec<_>) =
        non_empty(live_cells(evidence, sections).filter_map(case))?.into_iter().unzip();
    Some(Code::RubberStamp.finding(format!("{}.", list(cases))).about(cells))
}

/// The finding on the cells that rate higher than people (`sign` is 1) or lower (-1), largest gap first.
fn leaning(evidence: &Evidence, sections: &Sections, sign: f64) -> Option<Finding> {
    let cells: Vec<_> = live_cells(evidence, sections)
        .filter(|(_, trust)| trust.n > 0)
        .map(|(cell, _)| cell)
        .filter(|cell| rises_with_quality(evidence, cell))
        .collect();
    let lean = |cell: &&Cell| {
        let scale = evidence.scale(cell);
        let sample = evidence.diagnostic(cell);
        let item_gaps = sample
            .items()
            .map(|item| evidence.values(cell, item))
            .map(|(reviewer_value, human_value)| sign * (reviewer_value - human_value));
        let gaps: Moments = item_gaps.clone().collect();
        let independent_gaps = || {
            gaps.scaled(
                1.0 / groups::of(evidence, sample.items().map(|item| item[0].item)).effect_on_mean(item_gaps, 0.0),
            )
        };
        let gap = gaps.mean().filter(|gap| {
            reaches(gap / scale.span(), SMALLEST_GAP)
                && t_test_p_value(&independent_gaps()) * cells.len() as f64 <= SIGNIFICANCE
        })?;
        let by = if scale.kind == Kind::PassFail { format!("{} of", percent(gap)) } else { format!("{gap:.1} on") };
        let is_stamp = sign > 0.0 && describe_rubber_stamp(evidence, cell).is_some();
        (!is_stamp).then(|| {
            (gap / scale.span(), evidence.name(cell), format!("by {by} {}", count(whole(gaps.count()), "item")))
        })
    };
    let mut cases = non_empty(cells.iter().filter_map(lean))?;
    cases.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (code, manner) = if sign > 0.0 { (Code::Lenient, "more generous") } else { (Code::Harsh, "stricter") };
    let message = format!(
        "The reviewer is {manner} than people in {}: {}.",
        of(cases.len() as u64, cells.len() as u64, "check"),
        list(cases.iter().map(|(_, name, gap)| format!("{name} {gap}")))
    );
    Some(code.finding(message).about(cases.into_iter().map(|(_, name, _)| name)))
}

pub fn lenient(evidence: &Evidence, sections: &Sections) -> Option<Finding> {
    leaning(evidence, sections, 1.0)
}

pub fn harsh(evidence: &Evidence, sections: &Sections) -> Option<Finding> {
    leaning(evidence, sections, -1.0)
}
