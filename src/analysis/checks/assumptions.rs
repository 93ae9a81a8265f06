//! What quis had to assume.

use std::collections::BTreeSet;

use crate::{
    analysis::{Problem, inputs},
    evidence::Evidence,
    ratings::{Cell, OrderBasis, Ratings},
    report::{Code, Dimension, Kind, Trust},
};

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let counts = evidence.queue_counts;
    let round = Problem::counted(Code::RoundAssumed, counts.round_assumed, counts.with_gold.max(counts.round_assumed));
    vec![round, scale_assumed(evidence), version_order_assumed(evidence), reviewer_behind(evidence)]
}

fn scale_assumed(ratings: &Ratings) -> Problem {
    let looped: BTreeSet<_> = ratings.loops.iter().map(|it| ratings.cells.panels[it.panel].dimension).collect();
    let is_looped = |name: &str| ratings.rows.vocabulary.dimensions.find(name).is_some_and(|it| looped.contains(&it));
    let scales = inputs::dimensions(ratings);
    let matters = |it: &&Dimension| it.kind == Kind::Scores || it.pass_mark.is_some() || is_looped(&it.name);
    let assumed = scales.iter().filter(|it| it.assumed).filter(matters);
    let range = |it: &Dimension| {
        Some(format!("{} from {} to {} in steps of {}", it.name, it.range?[0], it.range?[1], it.step?))
    };
    Problem::listed(Code::ScaleAssumed, assumed.filter_map(range), scales.len())
}

fn version_order_assumed(ratings: &Ratings) -> Problem {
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
    Problem::listed(Code::VersionOrderAssumed, steps.iter().rev().filter_map(describe), steps.len())
}

fn reviewer_behind(ratings: &Ratings) -> Problem {
    let used: BTreeSet<_> =
        ratings.cells.all.iter().map(|cell| (cell.dimension, cell.reviewer, cell.version)).collect();
    let has_used = |one: &Cell, other: &Cell| used.contains(&(one.dimension, one.reviewer, other.version));
    // Each reviewer may number its own prompts, so two share a rubric only if both used it or it is declared.
    let is_shared = !ratings.settings.rubric.versions.is_empty();
    let case = |cell: &Cell| {
        let has_left = |other: &&Cell| {
            other.is_live()
                && other.version != cell.version
                && (is_shared || has_used(other, cell))
                && !has_used(cell, other)
                && ratings.versions.supersedes(other.reviewer, other.version, cell.version)
        };
        let latest = ratings.cells.of_dimension(cell.dimension).iter().rfind(has_left)?;
        Some((ratings.name(cell), format!("(not {})", ratings.rows.vocabulary.versions[latest.version])))
    };
    Problem::in_cells(Code::ReviewerBehind, ratings.cells.live().filter_map(case), ratings.cells.live().count())
}
