//! A change in agreement with people, on new items as they come. Each item counts once.

use ndarray::{Array3, ArrayView3, Axis, s};

use super::{
    again,
    days::{days_since, latest_alarm},
};
use crate::{
    ingest::ItemId,
    ratings::{
        Cell, DayNumber, Level, Ratings, Scale,
        cell_ratings::{by_item, of_item},
    },
    stats::change::{in_counts, within_strata},
};

/// An item that was rated on this many days is part of a canary. It is left out, since it need not be like the new work.
const CANARY_DAYS: usize = 3;

/// How clearly a change has to show among items with the same human rating, to be blamed on the reviewer.
const OWN_Z: f64 = 3.5;

/// The most human labels that are each watched on their own.
const MOST_LABELS_WATCHED: usize = 5;

/// A pair of ratings, dated by the day of its item's last rating.
pub struct DatedPair {
    pub item: ItemId,
    pub day: DayNumber,
    pub reviewer_level: Level,
    pub human_level: Level,
    pub weight: f64,
}

/// The cell's pairs that have a timestamp, less those of a canary.
pub fn dated_pairs(ratings: &Ratings, cell: &Cell, daily_ratings: &[again::DailyRating]) -> Vec<DatedPair> {
    let mut dated = Vec::new();
    for pairs in by_item(&ratings.cell_ratings(cell).pairs)
        .filter(|pairs| of_item(daily_ratings, pairs[0].item).len() < CANARY_DAYS)
    {
        let Some(day) = pairs.iter().filter_map(|pair| ratings.day(pair.row)).max() else { continue };
        dated.extend(pairs.iter().map(|pair| DatedPair {
            item: pair.item,
            day,
            reviewer_level: pair.reviewer_level,
            human_level: pair.human_level,
            weight: pair.weight * ratings.gold.weight(pair.item, cell.dimension),
        }));
    }
    dated
}

/// 0 if the reviewer agrees, within a tenth of an ordered scale. Otherwise 1, or 2 if it rates higher than people.
fn category(dated: &DatedPair, scale: &Scale) -> usize {
    let slack = if scale.ordered { (scale.levels() - 1) / 10 } else { 0 };
    if usize::from(dated.reviewer_level.abs_diff(dated.human_level)) <= slack {
        0
    } else {
        1 + usize::from(scale.ordered && dated.reviewer_level > dated.human_level)
    }
}

/// The day of a change after `since`.
pub fn change(dated: &[DatedPair], scale: &Scale, since: DayNumber, ln_alarm: f64) -> Option<DayNumber> {
    let days = days_since(since, dated.iter().map(|dated| dated.day));
    let categories = if scale.ordered && scale.levels() > 2 { 3 } else { 2 };
    let mut counts = Array3::zeros((days.len(), scale.levels(), categories));
    for dated in dated {
        if let Ok(period) = days.binary_search(&dated.day) {
            counts[[period, usize::from(dated.human_level), category(dated, scale).min(categories - 1)]] +=
                dated.weight;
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
