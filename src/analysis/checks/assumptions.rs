//! What quis had to assume.

use std::collections::BTreeSet;

use super::non_empty;
use crate::{
    analysis::Sections,
    ratings::{Cell, OrderBasis, Ratings},
    report::{Code, Finding, Kind},
    words::{list, of},
};

pub fn scale_assumed(_: &Ratings, sections: &Sections) -> Option<Finding> {
    let looped: BTreeSet<_> = sections.convergence.windows.iter().map(|window| &*window.dimension).collect();
    let matters = |kind, name: &str| kind == Kind::Scores || looped.contains(name);
    let assumed = sections
        .dimensions
        .iter()
        .filter(|scale| scale.assumed && (matters(scale.kind, &scale.name) || scale.pass_mark.is_some()));
    let ranges = non_empty(assumed.filter_map(|scale| {
        Some(format!("{} from {} to {} in steps of {}", scale.name, scale.range?[0], scale.range?[1], scale.step?))
    }))?;
    let message = format!(
        "The range of {} was inferred from the scores: {}.",
        of(ranges.len() as u64, sections.dimensions.len() as u64, "dimension"),
        list(&ranges)
    );
    Some(Code::ScaleAssumed.finding(message))
}

pub fn version_order_assumed(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let names = &ratings.rows.vocabulary.versions;
    let step = |cell: &Cell| {
        let before = ratings.cells[cell.previous?].version;
        Some((ratings.versions.compare(Some(cell.reviewer), before, cell.version).1, before, cell.version))
    };
    let steps: BTreeSet<_> = ratings.cells.all.iter().filter_map(step).collect();
    let describe = |&(basis, before, after): &(OrderBasis, _, _)| {
        let how = match basis {
            OrderBasis::Certain => return None,
            OrderBasis::Timestamps => "by their newest timestamps",
            OrderBasis::Numbers => "by the numbers in their names",
            OrderBasis::Alphabet => "by the alphabet, so both count as current",
        };
        Some(format!("{} before {}, {how}", names[before], names[after]))
    };
    let assumed = non_empty(steps.iter().rev().filter_map(describe))?;
    let message = format!(
        "The order of {} of rubric version was inferred: {}.",
        of(assumed.len() as u64, steps.len() as u64, "change"),
        list(&assumed)
    );
    Some(Code::VersionOrderAssumed.finding(message))
}

pub fn round_assumed(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let counts = Some(ratings.queue_counts).filter(|counts| counts.round_assumed > 0)?;
    let message = format!(
        "On {}, the human label names no round and was paired with the last of several.",
        of(counts.round_assumed, counts.with_gold.max(counts.round_assumed), "labelled item")
    );
    Some(Code::RoundAssumed.finding(message))
}

pub fn reviewer_behind(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let live: Vec<_> = ratings.cells.all.iter().filter(|cell| cell.is_live()).collect();
    let is_ahead =
        |ahead: &Cell, behind: &Cell| ratings.versions.supersedes(ahead.reviewer, ahead.version, behind.version);
    let mut behind = Vec::new();
    for cells in live.chunk_by(|a, b| a.dimension == b.dimension) {
        let all = ratings.cells.of_dimension(cells[0].dimension);
        let has_used: BTreeSet<_> = all.iter().map(|cell| (cell.reviewer, cell.version)).collect();
        // Each reviewer may number its own prompts, so two share a rubric only if both used it or it is declared.
        let is_shared = !ratings.settings.rubric.versions.is_empty();
        for cell in cells {
            let has_left = |other: &&&Cell| {
                other.version != cell.version
                    && (is_shared || has_used.contains(&(other.reviewer, cell.version)))
                    && !has_used.contains(&(cell.reviewer, other.version))
                    && is_ahead(other, cell)
            };
            let latest = cells.iter().rfind(has_left).map(|other| &ratings.rows.vocabulary.versions[other.version]);
            behind.extend(latest.map(|latest| (ratings.name(cell), latest)));
        }
    }
    let behind = non_empty(behind)?;
    let message = format!(
        "{} rest on a rubric version that other reviewers have left: {}.",
        of(behind.len() as u64, live.len() as u64, "current check"),
        list(behind.iter().map(|(name, latest)| format!("{name}, not {latest}")))
    );
    Some(Code::ReviewerBehind.finding(message).about(behind.into_iter().map(|(name, _)| name)))
}
