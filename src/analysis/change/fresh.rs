//! A change in agreement with people, on new items as they come. Each item counts once.

use ndarray::{Array3, ArrayView3, Axis, s};

use super::{
    again,
    days::{days_since, latest_alarm},
};
use crate::{
    ingest::ItemId,
    ratings::{Catalogue, CellRatings, DayNumber, Level, Scale, cell_ratings::by_item},
    stats::change::{in_counts, within_strata},
};

/// An item that was rated on this many days is an anchor. Anchors need not be like the day's new work.
const ANCHOR_DAYS: usize = 3;

/// How clearly a change has to show among items with the same human rating, to be laid at the reviewer's door.
const OWN_Z: f64 = 3.5;

/// The most human labels that are each watched on their own.
const MOST_LABELS_WATCHED: usize = 5;

/// A match, on the day of its item's last rating.
pub struct DatedPair {
    pub item: ItemId,
    pub day: DayNumber,
    pub reviewer_level: Level,
    pub human_level: Level,
    pub weight: f64,
}

pub fn rated(
    catalogue: &Catalogue,
    cell_ratings: &CellRatings,
    daily_ratings: &[again::DailyRating],
) -> Vec<DatedPair> {
    let mut rated = Vec::new();
    for pairs in
        by_item(&cell_ratings.pairs).filter(|pairs| again::of(daily_ratings, pairs[0].item).len() < ANCHOR_DAYS)
    {
        let Some(day) = pairs.iter().filter_map(|pair| catalogue.day(pair.row)).max() else { continue };
        rated.extend(pairs.iter().map(|pair| DatedPair {
            item: pair.item,
            day,
            reviewer_level: pair.reviewer_level,
            human_level: pair.human_level,
            weight: pair.weight(),
        }));
    }
    rated
}

/// Agrees or disagrees. Where there is an order: agrees within a tenth of the scale, is under, or is over.
fn category(rated: &DatedPair, scale: &Scale) -> usize {
    let slack = if scale.ordered { (scale.levels() - 1) / 10 } else { 0 };
    if usize::from(rated.reviewer_level.abs_diff(rated.human_level)) <= slack {
        0
    } else {
        1 + usize::from(scale.ordered && rated.reviewer_level > rated.human_level)
    }
}

/// The day of a change after `since`.
pub fn change(rated: &[DatedPair], scale: &Scale, since: DayNumber, ln_alarm: f64) -> Option<DayNumber> {
    let days = days_since(since, rated.iter().map(|rated| rated.day));
    let categories = if scale.ordered && scale.levels() > 2 { 3 } else { 2 };
    let mut counts = Array3::zeros((days.len(), scale.levels(), categories));
    for rated in rated {
        if let Ok(period) = days.binary_search(&rated.day) {
            counts[[period, usize::from(rated.human_level), category(rated, scale).min(categories - 1)]] +=
                rated.weight;
        }
    }
    let split =
        latest_alarm(days.len(), usize::MAX, |periods| alarm(counts.slice(s![..periods, .., ..]), scale, ln_alarm))?;
    Some(days[split])
}

/// The first period after a change, if `counts` by period, human level and category raise the alarm.
fn alarm(counts: ArrayView3<f64>, scale: &Scale, ln_alarm: f64) -> Option<usize> {
    let overall = in_counts(counts.sum_axis(Axis(1)).view()).filter(|evidence| evidence.ln_e >= ln_alarm);
    // A reviewer that starts to pass everything keeps its overall agreement, where most work is good.
    let by_label = counts
        .axis_iter(Axis(1))
        .take_while(|_| scale.levels() <= MOST_LABELS_WATCHED)
        .filter_map(|counts| Some((in_counts(counts)?, counts)))
        .filter(|(evidence, _)| evidence.ln_e >= ln_alarm + (scale.levels() as f64).ln())
        .map(|(evidence, counts)| (within_strata(counts.insert_axis(Axis(1)), evidence.split), evidence.split));
    let overall = overall.map(|evidence| (within_strata(counts.view(), evidence.split), evidence.split));
    let (_, split) = by_label.chain(overall).filter(|(z, _)| *z >= OWN_Z).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(split)
}
