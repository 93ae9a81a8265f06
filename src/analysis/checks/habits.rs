//! Reviewers that lean one way.

use super::{any, live_cells};
use crate::{
    analysis::{Sections, current::CurrentRatings, groups},
    ratings::{
        Cell, PASS,
        cell_ratings::{by_item, confusion},
    },
    report::{Code, Finding, Kind},
    stats::{Moments, reaches, significance::mean_is_zero, wilson},
    words::{count, list, of, percent, whole},
};

/// The share of items that a rubber stamp gives its one rating.
const STAMPED: f64 = 0.9;

/// The lean that matters, as a share of the range or of the items.
const LEAN: f64 = 0.1;

/// The chance of a lean by chance, shared among all the cells.
const SIGNIFICANCE: f64 = 0.01;

/// Describes the cell if it gives one high rating to nearly everything, including most of what people rated lower.
fn describe_rubber_stamp(ratings: &CurrentRatings, cell: &Cell) -> Option<String> {
    let scale = Some(ratings.scale(cell)).filter(|scale| scale.ordered || scale.kind == Kind::PassFail)?;
    let pairs = &ratings.current(cell).pairs;
    let table = confusion(scale.levels(), pairs);
    let given = table.column_totals();
    let level = (scale.levels() / 2..scale.levels()).find(|&level| reaches(given[level] / table.total(), STAMPED))?;
    let (stamped, lower) =
        (table.counts().column(level).iter().take(level).sum(), table.row_totals().iter().take(level).sum());
    let (gave, theirs) = match scale.kind {
        Kind::PassFail if level == usize::from(PASS) => ("passed".into(), "failed"),
        _ => (format!("gave {} to", scale.names[level]), "rated lower"),
    };
    let share = groups::share(&groups::of_pairs(ratings, pairs), pairs, wilson(stamped, lower), wilson, |pair| {
        (usize::from(pair.human_level) < level).then_some(usize::from(pair.reviewer_level) == level)
    });
    (share.interval()?.low > 0.5).then(|| {
        format!("{} {gave} {} that people {theirs}", ratings.name(cell), of(whole(stamped), whole(lower), "item"))
    })
}

pub fn rubber_stamp(ratings: &CurrentRatings, sections: &Sections) -> Option<Finding> {
    let cases = any(live_cells(ratings, sections).filter_map(|(cell, _)| describe_rubber_stamp(ratings, cell)))?;
    Some(Code::RubberStamp.finding(format!("{}.", list(cases))))
}

/// The cells that lean in the direction of `sign`, the furthest first.
fn leaning(ratings: &CurrentRatings, sections: &Sections, sign: f64) -> Option<String> {
    let has_direction = |cell: &&Cell| ratings.scale(cell).ordered || ratings.scale(cell).kind == Kind::PassFail;
    let cells: Vec<_> = live_cells(ratings, sections)
        .filter(|(_, trust)| trust.n > 0)
        .map(|(cell, _)| cell)
        .filter(has_direction)
        .collect();
    let lean = |cell: &&Cell| {
        let scale = ratings.scale(cell);
        let pairs = &ratings.current(cell).pairs;
        let item_gaps = by_item(pairs)
            .map(|item| ratings.values(cell, item))
            .map(|(reviewer_level, human_level)| sign * (reviewer_level - human_level));
        let gaps: Moments = item_gaps.clone().collect();
        let independent_gaps = || gaps.scaled(1.0 / groups::of_pairs(ratings, pairs).effect_on_mean(item_gaps, 0.0));
        let gap = gaps.mean().filter(|gap| {
            reaches(gap / scale.span(), LEAN) && mean_is_zero(&independent_gaps()) * cells.len() as f64 <= SIGNIFICANCE
        })?;
        let by = if scale.kind == Kind::PassFail { format!("{} of", percent(gap)) } else { format!("{gap:.1} on") };
        let is_stamp = sign > 0.0 && describe_rubber_stamp(ratings, cell).is_some();
        (!is_stamp).then(|| {
            (gap / scale.span(), format!("{} by {by} {}", ratings.name(cell), count(whole(gaps.count()), "item")))
        })
    };
    let mut cases = any(cells.iter().filter_map(lean))?;
    cases.sort_by(|a, b| b.0.total_cmp(&a.0));
    Some(format!(
        "in {}: {}.",
        of(cases.len() as u64, cells.len() as u64, "check"),
        list(cases.iter().map(|(_, case)| case))
    ))
}

pub fn lenient(ratings: &CurrentRatings, sections: &Sections) -> Option<Finding> {
    let message = format!("The reviewer is more generous than people {}", leaning(ratings, sections, 1.0)?);
    Some(Code::Lenient.finding(message))
}

pub fn harsh(ratings: &CurrentRatings, sections: &Sections) -> Option<Finding> {
    let message = format!("The reviewer is stricter than people {}", leaning(ratings, sections, -1.0)?);
    Some(Code::Harsh.finding(message))
}
