//! Do the labelled items stand for all the judged ones? Labels from before a release cannot correct what came after it.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::{
    ingest::{ItemId, RowId},
    ratings::{Ratings, Slicer},
    stats::share_gap::{gap_by_chance, largest_gap},
    words::percent,
};

/// The labels do not span the judged items when they fall short by more than this share of them, beyond chance.
const LARGEST_GAP: f64 = 0.2;

/// This many judged items, evenly spread, show their own spread closely enough.
const ENOUGH_ITEMS: usize = 2000;

/// An item, and the row of its review.
pub type JudgedItem = (ItemId, RowId);

/// How the labels fall short.
pub struct LabelGap {
    /// In words that can follow a colon.
    pub reason: String,
    /// About how many more labels, drawn at random, would close the gap.
    pub labels_needed: u64,
}

/// Takes `entries` at even steps, so that a long list costs no more than a short one.
pub fn thinned<T>(entries: &[T]) -> impl Iterator<Item = &T> {
    // A step with a small factor could fall in with a pattern in the log.
    let least = entries.len().div_ceil(ENOUGH_ITEMS).max(1);
    let step = (least..).find(|&step| (2..=13).all(|factor| step == factor || step % factor != 0));
    entries.iter().step_by(step.filter(|_| least > 13).unwrap_or(1))
}

/// Compares the times of the reviews and, if `across_fields`, their values in each field of `by`.
///
/// `independent` is the number of groups that the labelled items come from.
pub fn find(
    ratings: &Ratings,
    judged: &[JudgedItem],
    labelled: &[JudgedItem],
    independent: usize,
    across_fields: bool,
) -> Option<LabelGap> {
    let is_beyond = |gap: f64, categories| gap > LARGEST_GAP.max(gap_by_chance(independent as f64, categories));
    let in_fields = || {
        ratings.settings.by.iter().filter(|_| across_fields).find_map(|field| {
            let slicer = Slicer::named(ratings, field).filter(|slicer| matches!(slicer, Slicer::Field(_)))?;
            let (gap, slices, reason) = gap_in_field(ratings, slicer, field, judged, labelled)?;
            is_beyond(gap, slices).then_some((gap, reason))
        })
    };
    let (gap, reason) =
        gap_in_time(ratings, judged, labelled).filter(|(gap, _)| is_beyond(*gap, 2)).or_else(in_fields)?;
    let labels_needed = (labelled.len() as f64 * (gap / LARGEST_GAP - 1.0)).ceil().max(1.0) as u64;
    let reason = format!("its labels do not span the judged items, since {reason}");
    Some(LabelGap { reason, labels_needed })
}

fn gap_in_time(ratings: &Ratings, judged: &[JudgedItem], labelled: &[JudgedItem]) -> Option<(f64, String)> {
    let [judged, labelled] = [judged, labelled].map(|reviews| {
        let mut times: Vec<_> = reviews.iter().filter_map(|&(_, row)| ratings.rows.columns.time(row)).collect();
        times.sort_unstable();
        times
    });
    let period = |times: &[i64]| {
        let [first, last] = [0.05, 0.95].map(|share| {
            let time = Timestamp::from_microsecond(*times.get((share * times.len() as f64) as usize)?).ok()?;
            Some(time.strftime("%Y-%m-%d %H:%M").to_string())
        });
        Some(format!("{} to {}", first?, last?))
    };
    let reason =
        format!("most are on reviews from {}, and most reviews are from {}", period(&labelled)?, period(&judged)?);
    Some((largest_gap(&labelled, &judged), reason))
}

/// The total share by which slices are short of labels, the number of slices, and the shortest in words.
fn gap_in_field(
    ratings: &Ratings,
    slicer: Slicer,
    field: &str,
    judged: &[JudgedItem],
    labelled: &[JudgedItem],
) -> Option<(f64, usize, String)> {
    let mut shares = BTreeMap::<_, [f64; 2]>::new();
    for (side, reviews) in [judged, labelled].into_iter().enumerate() {
        for &(item, row) in reviews {
            shares.entry(slicer.key(ratings, item, row)).or_default()[side] += 1.0 / reviews.len() as f64;
        }
    }
    let shortfall = |[judged, labelled]: &[f64; 2]| (judged - labelled).max(0.0);
    let (key, &[of_judged, of_labelled]) = shares.iter().max_by(|a, b| shortfall(a.1).total_cmp(&shortfall(b.1)))?;
    let slice = key.map_or(format!("no {field}"), |key| format!("{field} = {}", slicer.name(ratings, key)));
    let reason = format!(
        "{} of those items have {slice}, against {} of the labelled ones",
        percent(of_judged),
        percent(of_labelled)
    );
    Some((shares.values().map(shortfall).sum(), shares.len(), reason))
}
