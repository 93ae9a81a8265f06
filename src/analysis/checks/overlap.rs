//! Whether the human labels reach the reviewers.

use std::collections::BTreeSet;

use crate::{
    analysis::{Problem, challenges::missing_labels::ZEROS},
    evidence::Evidence,
    ratings::Ratings,
    report::{Code, Trust},
    words::{likeness, list, of},
};

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let counts = evidence.queue_counts;
    let problems = [
        Problem::counted(Code::GoldUnused, counts.unserved, counts.with_gold),
        Problem::counted(Code::ContentChanged, counts.outdated, counts.with_gold),
    ];
    problems.into_iter().chain(no_overlap(evidence)).chain(dimension_unreviewed(evidence)).collect()
}

fn no_overlap(evidence: &Evidence) -> Option<Problem> {
    let (rows, votes, items) = (&evidence.rows, evidence.gold.votes(), evidence.gold.count_items(|_| true));
    if let Some([labelled, reviewed]) = evidence.near_ids().next() {
        let share = of(evidence.near_ids().len() as u64, items, "labelled item");
        let message = format!(
            "The ids of {share} match the evals only without case and leading zeros: {labelled:?} in the gold is {reviewed:?} in the evals."
        );
        let fix = format!("Write them the same way. {ZEROS}");
        return Some(Problem::described(Code::NoOverlap, message).fixed_by(fix));
    }

    let labelled = votes.first().filter(|_| !votes.iter().any(|vote| rows.is_reviewed(vote.item)))?.item;
    let [reviewed, labelled] =
        [rows.all_items().find(|&item| rows.is_reviewed(item))?, labelled].map(|item| rows.items.name(item));
    let message = format!(
        "{} that people labelled are in the evals. The evals have ids like {reviewed:?}, and the gold like {labelled:?}.",
        of(0, items, "item"),
    );
    Some(Problem::described(Code::NoOverlap, message))
}

fn dimension_unreviewed(ratings: &Ratings) -> Option<Problem> {
    let reviewed: BTreeSet<_> = ratings.cells.panels.iter().map(|panel| panel.dimension).collect();
    let labelled: BTreeSet<_> = ratings.gold.votes().iter().map(|vote| vote.dimension).collect();
    let names = |ids: &BTreeSet<_>| Vec::from_iter(ids.iter().map(|&id| &ratings.rows.vocabulary.dimensions[id]));
    let (unreviewed, unlabelled) = (names(&(&labelled - &reviewed)), names(&(&reviewed - &labelled)));
    let first = unreviewed.first().filter(|_| !reviewed.is_empty())?;
    let fix = match unlabelled.iter().max_by_key(|name| likeness(name, first)) {
        None => format!("Have a reviewer rate it. The evals have: {}.", list(names(&reviewed))),
        Some(alias) => format!(
            "Only the evals have {}. If the two sides call one dimension differently, say so, as with `aliases = [{alias:?}]` under [dimensions.{first:?}]. If not, have a reviewer rate it.",
            list(&unlabelled),
        ),
    };
    Some(Problem::listed(Code::DimensionUnreviewed, &unreviewed, labelled.len()).fixed_by(fix))
}
