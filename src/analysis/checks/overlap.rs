//! Whether the human labels reach the reviewers, and whether more can be had.

use std::collections::BTreeSet;

use super::any;
use crate::{
    ingest::{ItemId, RowKind},
    ratings::Ratings,
    report::{Code, Finding, QueueState, Report, Severity},
    words::{count, list, of},
};

pub fn no_overlap(ratings: &Ratings, _: &Report) -> Option<Finding> {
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
    Some(Finding::new(
        Code::NoOverlap,
        message,
        "Use the same ids on both sides, or name the key that they share as `item` under [fields] or [fields.gold].",
    ))
}

pub fn dimension_unreviewed(ratings: &Ratings, _: &Report) -> Option<Finding> {
    let names = &ratings.rows.vocabulary.dimensions;
    let reviewed: BTreeSet<_> = any(&ratings.cells.panels)?.iter().map(|panel| panel.dimension).collect();
    let labelled: BTreeSet<_> = ratings.gold.votes().iter().map(|vote| vote.dimension).collect();
    let unreviewed = any(labelled.difference(&reviewed).map(|&id| &names[id]))?;
    let message = format!(
        "No reviewer rated {} that people did: {}.",
        of(unreviewed.len() as u64, labelled.len() as u64, "dimension"),
        list(&unreviewed)
    );
    let fix = format!(
        "Have a reviewer rate it, or spell it as the evals do: {}.",
        list(reviewed.iter().map(|&id| &names[id]))
    );
    Some(Finding::new(Code::DimensionUnreviewed, message, fix))
}

pub fn gold_unused(ratings: &Ratings, _: &Report) -> Option<Finding> {
    let units = Some(ratings.units).filter(|units| units.unserved > 0)?;
    let message = format!(
        "On {}, the human label is for another rubric version or round, or is the reviewer's own.",
        of(units.unserved, units.with_gold, "labelled item")
    );
    Some(Finding::new(
        Code::GoldUnused,
        message,
        "If labels for an earlier version still hold, set `carry_over = true` under [provenance]. If not, label again.",
    ))
}

pub fn content_changed(ratings: &Ratings, _: &Report) -> Option<Finding> {
    let units = Some(ratings.units).filter(|units| units.outdated > 0)?;
    let message = format!(
        "On {}, people saw other content than the reviewer did, by `content_hash`. Those labels were left out.",
        of(units.outdated, units.with_gold, "labelled item")
    );
    Some(Finding::new(Code::ContentChanged, message, "Label those items again. They are back in the queue."))
}

pub fn queue_starved(_: &Ratings, report: &Report) -> Option<Finding> {
    let queue = Some(&report.queue).filter(|queue| queue.state == QueueState::Starved)?;
    let waiting = report.trust.iter().filter(|cell| cell.gated && cell.labels_needed.is_some()).count() as u64;
    let stakes =
        if waiting > 0 { format!(" Labels are needed for {}.", count(waiting, "verdict")) } else { String::new() };
    let message = format!(
        "No human label exists for {}, and none of them has content to show a person.{stakes}",
        of(queue.unlabelled, queue.judged, "judged item")
    );
    let fix = "Log what was rated as `content`, or supply it with --items. People who can look items up can use `quis queue --ids-only`.";
    Some(Finding {
        severity: if waiting > 0 { Severity::Major } else { Severity::Minor },
        ..Finding::new(Code::QueueStarved, message, fix)
    })
}
