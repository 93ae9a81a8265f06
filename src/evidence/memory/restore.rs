//! Adds the remembered reviews that have left the log to tonight's rows.

use std::sync::Arc;

use foldhash::HashSet;

use super::{LoggedReviews, cell_key, fingerprinted, is_logged_review, kept_fields};
use crate::{
    ingest::{AddedRow, Order, RoundAndTime, RowKind, Rows},
    report::Role,
    settings::{Settings, fold},
    state::{Memory, Review, ReviewKind, State},
};

/// The rows with the state's reviews of the items that are labelled tonight. They are copied only if any is missing.
pub fn restore(rows: &Arc<Rows>, state: &State, settings: &Settings) -> Arc<Rows> {
    let has_fingerprints = state.snapshots().any(|snapshot| !snapshot.ratings.is_empty());
    if state.memory.content.reviews.is_empty() && !has_fingerprints {
        return rows.clone();
    }
    let logged = LoggedReviews::new(rows);
    let memory = fingerprinted::with_memory(state, &logged);
    let is_wanted = wanted_kinds(&logged, &memory, settings);
    let mut absent = logged.absent(&memory);
    absent.retain(|review| is_wanted[review.kind] && logged.items.contains_key(&review.item));
    if absent.is_empty() {
        return rows.clone();
    }

    let mut restored = Rows::clone(rows);
    let known = kept_fields(settings);
    let field = |name| known.iter().find(|(own, _)| own == name).map(|(_, field)| *field);
    let fields: Vec<_> = memory.fields.iter().map(field).collect();
    let mut row_kinds = vec![None; memory.kinds.len()];
    let added = |review: &Review| AddedRow {
        item: logged.items[&review.item],
        row_kind: *row_kinds[review.kind].get_or_insert_with(|| row_kind(&mut restored, &memory.kinds[review.kind])),
        round_and_time: RoundAndTime::new(review.round, review.time),
        score: review.score,
        fields: review.fields.iter().filter_map(|&(at, value)| Some((fields[at]?, value))).collect(),
    };
    let added: Vec<_> = absent.into_iter().map(added).collect();
    for (&hash, name) in &memory.slice_names {
        restored.slice_names.entry(hash).or_insert_with(|| name.clone());
    }
    restored.append("the state", added);
    restored.into()
}

/// For each kind, whether it may come back. A reviewer or dimension that has left the log stays gone, so that it is
/// missed, and so does a version that the settings no longer declare.
fn wanted_kinds(logged: &LoggedReviews, memory: &Memory, settings: &Settings) -> Vec<bool> {
    let (rows, declared) = (logged.rows, &settings.rubric.versions);
    let in_log = rows.vocabulary.row_kinds().iter().filter(|kind| is_logged_review(kind));
    let in_log: HashSet<_> = in_log.map(|kind| cell_key(rows, kind)).map(|key| (key.0, key.1)).collect();
    let is_declared = |version: &String| declared.is_empty() || declared.iter().any(|own| fold(own) == fold(version));
    let is_wanted = |kind: &ReviewKind| {
        let cell = logged.cell_of(&ReviewKind { version: None, ..kind.clone() });
        cell.is_some_and(|key| in_log.contains(&(key.0, key.1))) && kind.version.as_ref().is_none_or(is_declared)
    };
    memory.kinds.iter().map(is_wanted).collect()
}

fn row_kind(rows: &mut Rows, kind: &ReviewKind) -> RowKind {
    let names = &mut rows.vocabulary;
    RowKind {
        role: Role::Evals,
        reviewer: kind.reviewer.as_ref().map(|name| names.reviewers.intern(name)),
        dimension: kind.dimension.as_ref().map(|name| names.dimensions.intern(name)),
        alias: kind.alias,
        version: kind.version.as_ref().map(|name| names.versions.intern(name)),
        model: kind.model.as_ref().map(|name| names.models.intern(name)),
        word: kind.label.as_ref().map(|name| names.labels.intern(name)),
        order: kind.is_swapped.map(|is_swapped| if is_swapped { Order::Ba } else { Order::Ab }),
        out_of: kind.out_of,
        errored: kind.errored,
        has_evidence: kind.has_evidence,
        remembered: true,
        ..RowKind::default()
    }
}
