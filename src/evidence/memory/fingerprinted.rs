//! Migrates the ratings that versions 2 and 3 of the state kept as fingerprints.
//!
//! A fingerprint has 16 bits for the cell's position in its run, 32 for the item and 16 for the name of the rating. Only
//! tonight's rows can say what those hashes stand for, so this cannot be done when the state is opened.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{LoggedReviews, position};
use crate::{
    ratings::Range,
    report::CellName,
    settings::{fold, fold_label},
    state::{Memory, Review, ReviewKind, Snapshot, State},
};

/// The state's memory, with each fingerprinted rating of an item and cell that neither it nor the log has.
///
/// A fingerprint has no time, so the rating is given that of the item's first row.
pub(super) fn with_memory<'a>(state: &'a State, logged: &LoggedReviews) -> Cow<'a, Memory> {
    let (rows, mut memory) = (logged.rows, Cow::Borrowed(&*state.memory.content));
    for snapshot in state.snapshots().filter(|snapshot| !snapshot.ratings.is_empty()) {
        let memory = memory.to_mut();
        let items: HashMap<_, _> = logged.items.iter().map(|(&hash, &item)| (hash >> 32, (hash, item))).collect();
        let cells: Vec<_> = memory.kinds.iter().map(cell_name).collect();
        let known: HashSet<_> = memory.reviews.iter().map(|review| (review.item, &cells[review.kind])).collect();
        let mut meanings = HashMap::default();
        for fingerprint in &snapshot.ratings {
            let (cell, level) = ((fingerprint >> 48) as usize, fingerprint & 0xffff);
            let meaning = meanings.entry((cell, level)).or_insert_with(|| {
                let (kind, score) = rating(snapshot, &snapshot.cells.get(cell)?.name, level, logged)?;
                Some((cell_name(&kind), logged.cell_of(&kind), position(&mut memory.kinds, kind), score))
            });
            let item = items.get(&(fingerprint >> 16 & 0xffff_ffff));
            let (Some((name, key, kind, score)), Some(&(hash, item))) = (meaning, item) else { continue };
            if !known.contains(&(hash, &*name)) && !key.is_some_and(|key| logged.rated.contains_key(&(item, key))) {
                let time = rows.of_item(item).filter_map(|row| rows.columns.time(row)).min();
                memory.reviews.push(Review { item: hash, kind: *kind, time, score: *score, ..Review::default() });
            }
        }
    }
    memory
}

fn cell_name(kind: &ReviewKind) -> [String; 3] {
    let names = [(&kind.reviewer, "judge"), (&kind.dimension, "overall"), (&kind.version, "unversioned")];
    names.map(|(name, default)| fold(name.as_deref().unwrap_or(default)))
}

/// The kind of review and the score whose name has the hash `level`.
fn rating(
    snapshot: &Snapshot,
    cell: &CellName,
    level: u64,
    logged: &LoggedReviews,
) -> Option<(ReviewKind, Option<f64>)> {
    let is_named = |name: &str| xxh3_64(fold_label(name).as_bytes()) >> 48 == level;
    // Where only the gold names the dimension, the reviews that stood for it had none.
    let reviews = || logged.rows.vocabulary.row_kinds().iter().filter(|kind| kind.is_review());
    let kind = ReviewKind {
        reviewer: Some(cell.reviewer.clone()),
        dimension: reviews().any(|kind| kind.dimension.is_some()).then(|| cell.dimension.clone()),
        version: (cell.rubric_version != "unversioned").then(|| cell.rubric_version.clone()),
        ..ReviewKind::default()
    };
    let mut rubrics = snapshot.rubrics.iter();
    let rubric = rubrics.find(|it| it.dimension == cell.dimension && it.rubric_version == cell.rubric_version)?;
    if let Some([low, high, step]) = rubric.range {
        let range = Range { low, high, step };
        let score = (0..range.levels()).map(|at| range.score(at)).find(|score| is_named(&score.to_string()))?;
        return Some((kind, Some(score)));
    }
    let declared = snapshot.settings.dimension(&cell.dimension, Some(&cell.rubric_version)).labels;
    let declared = declared.iter().flatten().map(ToString::to_string);
    let used = logged.rows.vocabulary.labels.spellings().iter().map(ToString::to_string);
    let label = ["fail".into(), "pass".into()].into_iter().chain(declared).chain(used).find(|name| is_named(name))?;
    Some(match label.parse() {
        Ok(number) => (kind, Some(number)),
        Err(_) => (ReviewKind { label: Some(label), ..kind }, None),
    })
}
