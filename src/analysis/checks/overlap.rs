//! Whether the human labels reach the reviewers, and whether more can be had.

use std::collections::BTreeSet;

use super::non_empty;
use crate::{
    analysis::{Sections, challenges::missing_labels::ZEROS},
    evidence::Evidence,
    ingest::{ItemId, RowKind},
    ratings::Ratings,
    report::{Code, Finding, QueueState, Severity},
    words::{count, likeness, list, of},
};

pub fn no_overlap(ratings: &Evidence, _: &Sections) -> Option<Finding> {
    if let Some([labelled, reviewed]) = ratings.near_ids().next() {
        let share = of(ratings.near_ids().len() as u64, ratings.gold.count_items(|_| true), "labelled item");
        let message = format!(
            "The ids of {share} match the evals only without case and leading zeros: {labelled:?} in the gold is {reviewed:?} in the evals."
        );
        return Some(Finding::new(Code::NoOverlap, message, format!("Write them the same way. {ZEROS}")));
    }
    let rows = &ratings.rows;
    let has = |item: ItemId, side: fn(&RowKind) -> bool| rows.of_item(item).any(|row| side(rows.row_kind(row)));
    let labelled = ratings.gold.votes().first()?.item;
    if ratings.gold.votes().chunk_by(|a, b| a.item == b.item).any(|votes| has(votes[0].item, RowKind::is_review)) {
        return None;
    }
    let judged = rows.all_items().find(|&item| has(item, RowKind::is_review))?;
    let gold_items = ratings.gold.votes().chunk_by(|a, b| a.item == b.item).count() as u64;
    let message = format!(
        "{} that people labelled are in the evals. The evals have ids like {:?}, and the gold like {:?}.",
        of(0, gold_items, "item"),
        rows.items.name(judged),
        rows.items.name(labelled),
    );
    Some(Code::NoOverlap.finding(message))
}

pub fn dimension_unreviewed(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let names = &ratings.rows.vocabulary.dimensions;
    let reviewed: BTreeSet<_> = non_empty(&ratings.cells.panels)?.iter().map(|panel| panel.dimension).collect();
    let labelled: BTreeSet<_> = ratings.gold.votes().iter().map(|vote| vote.dimension).collect();
    let unreviewed = non_empty(labelled.difference(&reviewed).map(|&id| &names[id]))?;
    let message = format!(
        "No reviewer rated {} that people did: {}.",
        of(unreviewed.len() as u64, labelled.len() as u64, "dimension"),
        list(&unreviewed)
    );
    let fix = match Vec::from_iter(reviewed.difference(&labelled).map(|&id| &names[id]))[..] {
        [] => format!("Have a reviewer rate it. The evals have: {}.", list(reviewed.iter().map(|&id| &names[id]))),
        ref unlabelled => {
            let alias = unlabelled.iter().max_by_key(|name| likeness(name, unreviewed[0])).unwrap_or(&unlabelled[0]);
            format!(
                "Only the evals have {}. If the two sides call one dimension differently, say so, as with `aliases = [{alias:?}]` under [dimensions.{:?}]. If not, have a reviewer rate it.",
                list(unlabelled),
                unreviewed[0]
            )
        }
    };
    Some(Finding::new(Code::DimensionUnreviewed, message, fix))
}

pub fn gold_unused(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let counts = Some(ratings.queue_counts).filter(|counts| counts.unserved > 0)?;
    let message = format!(
        "On {}, the human label is for another rubric version or round, or is the reviewer's own.",
        of(counts.unserved, counts.with_gold, "labelled item")
    );
    Some(Code::GoldUnused.finding(message))
}

pub fn content_changed(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let counts = Some(ratings.queue_counts).filter(|counts| counts.outdated > 0)?;
    let message = format!(
        "On {}, people saw other content than the reviewer did, by `content_hash`. Those labels were left out.",
        of(counts.outdated, counts.with_gold, "labelled item")
    );
    Some(Code::ContentChanged.finding(message))
}

pub fn queue_starved(_: &Ratings, sections: &Sections) -> Option<Finding> {
    let queue = Some(&sections.queue).filter(|queue| queue.state == QueueState::Starved)?;
    let waiting = sections.trust.iter().filter(|cell| cell.gated && cell.labels_needed.is_some()).count() as u64;
    let stakes =
        if waiting > 0 { format!(" Labels are needed for {}.", count(waiting, "verdict")) } else { String::new() };
    let message = format!(
        "No human label exists for {}, and none of them has content to show a person.{stakes}",
        of(queue.unlabelled, queue.judged, "judged item")
    );
    Some(Finding {
        severity: if waiting > 0 { Severity::Major } else { Severity::Minor },
        ..Code::QueueStarved.finding(message)
    })
}
