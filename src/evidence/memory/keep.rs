//! Makes the memory that tonight's run leaves.

use foldhash::HashMap;

use super::{LoggedReviews, fingerprinted, is_logged_review, item_hash, kept_fields, position};
use crate::{
    evidence::Evidence,
    ingest::{ItemId, OptionalField, Order, RowId},
    ratings::{LabelMeaning, has_item},
    settings::fold,
    state::{CellDays, Memory, Review, ReviewKind, State},
};

/// Of an item that one cell rates night after night, so many of the first reviews are kept, and so many of the last.
const KEPT_AT_EACH_END: usize = 3;

/// What the state remembers, with tonight's reviews of the labelled items. Nothing is forgotten for being absent
/// tonight, since an input may be missing for one night.
pub fn keep(evidence: &Evidence, state: &State) -> Memory {
    let logged = LoggedReviews::new(&evidence.rows);
    let earlier = fingerprinted::with_memory(state, &logged);
    let mut memory = Memory {
        kinds: earlier.kinds.clone(),
        fields: earlier.fields.clone(),
        slice_names: earlier.slice_names.clone(),
        reviews: logged.absent(&earlier).into_iter().cloned().collect(),
        days: days(evidence, &earlier.days),
    };
    let mut items = Vec::from_iter(logged.items.into_values());
    items.sort_unstable();
    add_reviews(&mut memory, evidence, &items);
    thin(&mut memory);
    memory
}

fn add_reviews(memory: &mut Memory, evidence: &Evidence, items: &[ItemId]) {
    let rows = &evidence.rows;
    let in_use = kept_fields(&evidence.settings).into_iter().filter(|(_, field)| rows.columns.any(*field));
    let fields: Vec<_> = in_use.map(|(name, field)| (position(&mut memory.fields, name), field)).collect();
    // A row from a wrong clock would outrank every later review for good.
    let horizon = evidence.horizon().unwrap_or(i64::MAX);
    let mut kinds = HashMap::default();
    for &item in items {
        let is_labelled = |kind| has_item(evidence.gold.rows(evidence.row_counts.dimension(kind)), item);
        let is_kept = |&row: &RowId| {
            let (kind, time) = (rows.row_kind(row), rows.columns.time(row));
            is_logged_review(kind) && !kind.self_review && time <= Some(horizon) && is_labelled(kind)
        };
        for row in rows.of_item(item).filter(is_kept) {
            let (when, counts) = (rows.columns.round_and_time(row), evidence.exclusion(row).is_none());
            let kind = kinds.entry((rows.columns.row_kind_id(row), counts));
            let mut review = Review {
                item: item_hash(rows, item),
                kind: *kind.or_insert_with(|| position(&mut memory.kinds, review_kind(evidence, row, counts))),
                round: when.round(),
                time: when.time(),
                score: rows.columns.score(row).filter(|_| counts),
                fields: Vec::new(),
            };
            for &(at, field) in &fields {
                let Some(value) = rows.fact(item, row, field) else { continue };
                review.fields.push((at, value));
                if let (OptionalField::Slice(_), Some(name)) = (field, rows.slice_names.get(&value)) {
                    memory.slice_names.entry(value).or_insert_with(|| name.clone());
                }
            }
            memory.reviews.push(review);
        }
    }
}

fn review_kind(evidence: &Evidence, row: RowId, counts: bool) -> ReviewKind {
    let (names, kind) = (&evidence.rows.vocabulary, evidence.rows.row_kind(row));
    // On a scale of scores or of pass and fail, a row may count by its score and have any text as its label.
    let placement = evidence.cells.placement(evidence.rows.columns.row_kind_id(row));
    let is_rating = placement.is_some_and(|placement| matches!(placement.reader.word, LabelMeaning::Level(_)));
    ReviewKind {
        reviewer: kind.reviewer.map(|id| names.reviewers[id].to_string()),
        dimension: kind.dimension.map(|id| names.dimensions[id].to_string()),
        alias: kind.alias,
        version: kind.version.map(|id| names.versions[id].to_string()),
        model: kind.model.map(|id| names.models[id].to_string()),
        label: kind.word.filter(|_| counts && is_rating).map(|id| names.labels[id].to_string()),
        is_swapped: kind.order.map(|order| order == Order::Ba),
        out_of: kind.out_of,
        errored: !counts,
        has_evidence: kind.has_evidence,
    }
}

/// Sorts the reviews, and drops the middle ones of each long series, so that a canary does not fill the state.
fn thin(memory: &mut Memory) {
    let mut numbers = HashMap::default();
    let series_of = |kind: &ReviewKind| {
        let names = [&kind.reviewer, &kind.dimension, &kind.version].map(|name| name.as_deref().map(fold));
        let next = numbers.len();
        *numbers.entry((names, kind.is_swapped)).or_insert(next)
    };
    let of_kind: Vec<_> = memory.kinds.iter().map(series_of).collect();
    let series = |review: &Review| (review.item, of_kind[review.kind], review.round);
    memory.reviews.sort_by_key(|review| (series(review), review.time));
    let at_the_ends = |own: &[Review]| match own.len().checked_sub(KEPT_AT_EACH_END) {
        Some(last @ KEPT_AT_EACH_END..) => [&own[..KEPT_AT_EACH_END], &own[last..]].concat(),
        _ => own.to_vec(),
    };
    memory.reviews = memory.reviews.chunk_by(|a, b| series(a) == series(b)).flat_map(at_the_ends).collect();
}

/// The daily counts of the cells in use, and the `earlier` ones of any other.
fn days(evidence: &Evidence, earlier: &[CellDays]) -> Vec<CellDays> {
    let live = evidence.cells.live();
    let mut days: Vec<_> = live.map(|cell| evidence.days(cell).to_stored(evidence, cell)).collect();
    days.retain(|own| !own.days.is_empty());
    let tonight: foldhash::HashSet<_> = days.iter().map(|own| own.cell.folded()).collect();
    days.extend(earlier.iter().filter(|old| !tonight.contains(&old.cell.folded())).cloned());
    days
}
