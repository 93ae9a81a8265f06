//! Ratings that cite nothing, in a log where others do.

use std::collections::BTreeMap;

use super::{live_cells, non_empty};
use crate::{
    analysis::Sections,
    ratings::Ratings,
    report::{Code, Finding},
    stats::wilson,
    words::{list, of},
};

/// The share of a reviewer's ratings that may go without evidence.
const TOLERATED: f64 = 0.1;

pub fn missing_evidence(ratings: &Ratings, sections: &Sections) -> Option<Finding> {
    if ratings.row_counts.count(|row_kind| row_kind.is_review() && row_kind.has_evidence) == 0 {
        return None;
    }
    let mut reviewers = BTreeMap::<_, (u64, u64)>::new();
    for (cell, _) in live_cells(ratings, sections) {
        let (reviewer_ratings, (bare, all)) = (
            &ratings.cell_ratings(cell).ratings,
            reviewers.entry(&ratings.rows.vocabulary.reviewers[cell.reviewer]).or_default(),
        );
        *bare +=
            reviewer_ratings.iter().filter(|rating| !ratings.rows.row_kind(rating.row).has_evidence).count() as u64;
        *all += reviewer_ratings.len() as u64;
    }
    let is_often =
        |bare: u64, all: u64| wilson(bare as f64, all as f64).interval().is_some_and(|share| share.low > TOLERATED);
    reviewers.retain(|_, (bare, all)| is_often(*bare, *all));
    let cases =
        non_empty(reviewers.iter().map(|(name, &(bare, all))| format!("{name} on {}", of(bare, all, "rating"))))?;
    let cells = live_cells(ratings, sections)
        .filter(|(cell, _)| reviewers.contains_key(&&ratings.rows.vocabulary.reviewers[cell.reviewer]));
    let finding = Code::MissingEvidence.finding(format!("No evidence was cited by {}.", list(cases)));
    Some(finding.about(cells.map(|(_, trust)| trust.cell.clone())))
}
