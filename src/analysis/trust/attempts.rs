//! Spreads the chance of false trust over all the versions that have been tried on the same held-out labels.

use std::collections::BTreeSet;

use crate::{
    analysis::bar::Bar,
    evidence::Evidence,
    ratings::{Cell, has_item},
    settings::fold,
    state::State,
};

/// The cell's bar, with the part of the chance of false trust that it may spend: all of it without a holdout.
///
/// With one, the k-th attempt gets 1/(k(k+1)), so that any number of attempts add up to no more than the whole.
pub fn bar(evidence: &Evidence, cell: &Cell) -> Bar {
    let attempts = evidence.holdout.as_ref().map(|_| attempts(evidence, cell) as f64);
    Bar {
        error_share: attempts.map_or(1.0, |attempts| 1.0 / (attempts * (attempts + 1.0))),
        ..Bar::new(evidence, cell)
    }
}

/// Counts the cell, its reviewer's other versions and the retired reviewers that were held to any of the same labels.
/// The history adds versions whose rows have since been removed, back to the baseline.
fn attempts(evidence: &Evidence, cell: &Cell) -> usize {
    let held_out = evidence.as_logged(cell);
    let shares_labels =
        |other: &&Cell| held_out.items().any(|item| has_item(&evidence.cell_ratings(other).ratings, item[0].item));
    let cells = evidence.cells.of_dimension(cell.dimension).iter();
    let candidates = cells.clone().filter(|other| other.reviewer == cell.reviewer || other.retired);
    let in_rows = candidates.filter(|other| other.id != cell.id).filter(shares_labels).count();

    let names = &evidence.rows.vocabulary;
    let own = [names.reviewers.folded(cell.reviewer), names.dimensions.folded(cell.dimension)];
    let has_rows = |version: &str| {
        let version = names.versions.find(version);
        cells.clone().any(|other| other.reviewer == cell.reviewer && Some(other.version) == version)
    };
    let recorded = evidence.state.iter().flat_map(State::runs_since_baseline).flat_map(|run| &run.cells);
    let spellings: BTreeSet<_> =
        recorded.filter(|recorded| recorded.n() > 0).map(|recorded| recorded.names()).collect();
    let of_cell = spellings.into_iter().filter(|[reviewer, dimension, _]| [fold(reviewer), fold(dimension)] == own);
    let removed: BTreeSet<_> =
        of_cell.filter(|[.., version]| !has_rows(version)).map(|[.., version]| fold(version)).collect();
    1 + in_rows + removed.len()
}
