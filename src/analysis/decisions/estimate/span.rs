//! Do the labelled items stand for all the judged ones? Labels from before a release cannot correct what came after it.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::{
    analysis::clock,
    ratings::{Ratings, ReviewerRating, Slicer},
    stats::sort_key,
    words::percent,
};

/// The labels do not span the judged items when they fall short by more than this share of them, beyond chance.
const LARGEST_GAP: f64 = 0.2;
/// The chance of calling a random sample uneven.
const FALSE_ALARMS: f64 = 0.001;
/// This many judged items, evenly spread, show their own spread closely enough.
const ENOUGH_ITEMS: usize = 2000;

/// Takes `entries` at even steps, so that a long list costs no more than a short one.
pub fn thinned<T>(entries: &[T]) -> impl Iterator<Item = &T> {
    // A step with a small factor could fall in with a pattern in the log.
    let least = entries.len().div_ceil(ENOUGH_ITEMS).max(1);
    let step = (least..).find(|&step| (2..=13).all(|factor| step == factor || step % factor != 0));
    entries.iter().step_by(step.filter(|_| least > 13).unwrap_or(1))
}

/// Compares the judged items and the labelled ones by the times of their reviews and, if `across_fields`, by each field
/// of `by`. It gives a clause on how the labels fall short, and about how many more at random would mend that.
///
/// `independent` is the number of groups that the labelled items come from.
pub fn gap(
    ratings: &Ratings,
    sides: [&[ReviewerRating]; 2],
    independent: f64,
    across_fields: bool,
) -> Option<(String, u64)> {
    let shortfall = |sides: [&[ReviewerRating]; 2],
                     part_of: &dyn Fn(&ReviewerRating) -> Option<u64>,
                     name: &dyn Fn(Option<u64>) -> String| {
        let mut shares = BTreeMap::<_, [f64; 2]>::new();
        for (side, reviews) in sides.into_iter().enumerate() {
            reviews.iter().for_each(|it| shares.entry(part_of(it)).or_default()[side] += 1.0 / reviews.len() as f64);
        }
        let short = |[judged, labelled]: &[f64; 2]| (judged - labelled).max(0.0);
        let gap: f64 = shares.values().map(short).sum();
        // A random sample all but never falls short by more (Bretagnolle, Huber and Carol).
        let by_chance = ((shares.len() as f64 * 2f64.ln() - FALSE_ALARMS.ln()) / (2.0 * independent)).sqrt();
        let (&shortest, shares) = shares.iter().max_by(|a, b| short(a.1).total_cmp(&short(b.1)))?;
        let [judged, labelled] = shares.map(percent);
        let how = format!("{judged} of those items {}, against {labelled} of the labelled ones", name(shortest));
        let needed = (sides[1].len() as f64 * (gap / LARGEST_GAP - 1.0)).ceil() as u64;
        (gap > LARGEST_GAP.max(by_chance))
            .then(|| (format!("its labels do not span the judged items, since {how}"), needed))
    };

    let time = |it: &ReviewerRating| ratings.rows.columns.time(it.row);
    let dated =
        sides.map(|reviews| reviews.iter().copied().filter(|it| time(it).is_some()).sorted_by_key(time).collect_vec());
    // Time is cut in two where the sides' shares so far differ most, as in the Kolmogorov-Smirnov test.
    let up_to =
        |side: &[ReviewerRating], cut| side.partition_point(|it| time(it) <= Some(cut)) as f64 / side.len() as f64;
    let apart = |&cut: &i64| sort_key((up_to(&dated[0], cut) - up_to(&dated[1], cut)).abs());
    let in_time =
        dated.iter().flatten().filter_map(time).max_by_key(apart).filter(|_| !dated[1].is_empty()).and_then(|cut| {
            let name = |is_later| {
                format!("were rated {} {}", if is_later == Some(1) { "after" } else { "by" }, clock::instant(cut))
            };
            shortfall([&dated[0], &dated[1]], &|it| Some((time(it) > Some(cut)).into()), &name)
        });
    let in_field = |field: &String| {
        let slicer =
            Slicer::named(ratings, field).filter(|slicer| across_fields && matches!(slicer, Slicer::Field(_)))?;
        let name = |key: Option<u64>| {
            key.map_or(format!("have no {field}"), |key| format!("have {field} = {}", slicer.name(ratings, key)))
        };
        shortfall(sides, &|it| slicer.key(ratings, it.item, it.row), &name)
    };
    in_time.or_else(|| ratings.settings.by.iter().find_map(in_field))
}
