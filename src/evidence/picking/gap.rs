//! Whether a cell's ratings of the labelled items differ from its ratings of the rest, as they do when labels were picked.

use std::collections::BTreeMap;

use ndarray::Array2;

use super::design::Design;
use crate::{
    evidence::{Evidence, days::UNDATED},
    ingest::ItemId,
    ratings::{Cell, DayNumber, ReviewerRating, by_item, join, of_item},
    stats::{Selection, distribution::normal_quantile, selection_p_value},
    words::{percent, whole},
};

/// The stratum of ratings that is clearest among the labelled items beyond its share of the others.
pub struct Gap {
    /// The z-score of a two-sided test that allows for the number of strata, and for groups.
    pub z: f64,
    /// A clause that gives the two shares.
    pub what: String,
}

/// The items of one day: a row for the labelled ones and a row for the others, and a column for each stratum of rating.
type Day = Array2<f64>;
const LABELLED: usize = 0;
const OTHERS: usize = 1;

/// `is_weighed` names the labelled items whose way of picking is known and allowed for. They are on neither side.
pub fn find(evidence: &Evidence, cell: &Cell, design: &Design, is_weighed: impl Fn(ItemId) -> bool) -> Option<Gap> {
    let (current, strata) = (evidence.current(cell), design.log.len());
    let mut days = BTreeMap::<DayNumber, Day>::new();
    let mut add = |day: Option<DayNumber>, side: usize, level: usize, items: f64| {
        days.entry(day.unwrap_or(UNDATED)).or_insert_with(|| Day::zeros((2, strata)))[[side, design.strata[level]]] +=
            items;
    };
    for (&day, counts) in evidence.ratings_by_day(cell) {
        counts.indexed_iter().for_each(|(level, &items)| add(Some(day), OTHERS, level, items));
    }
    let mut labelled = Vec::<ReviewerRating>::new();
    for rating in join(&current.pairs, &current.ratings).flat_map(|(_, own)| own) {
        add(evidence.day_of(rating), OTHERS, rating.level.into(), -rating.weight());
        if !is_weighed(rating.item) {
            labelled.push(*rating);
        }
    }
    // A canary is rated again beside work that it was not picked from, so it belongs to the day of its first rating.
    // Where most of the labels are rated again, they are a test set for that later work, and are held to it.
    let first_day = |rating: &ReviewerRating| Some(of_item(evidence.repeated(cell), rating.item).first()?.day);
    let is_canary = 2 * labelled.iter().filter_map(first_day).count() < labelled.len();
    for rating in &labelled {
        let day = first_day(rating).filter(|_| is_canary).or(evidence.day_of(rating));
        add(day, LABELLED, rating.level.into(), rating.weight());
    }
    let days = comparable(days.into_values().collect());

    let counted = |stratum: usize| {
        let side = move |day: &Day, side: usize| {
            [whole(day[[side, stratum]]), day.row(side).iter().map(|&it| whole(it)).sum()]
        };
        days.iter().map(move |day| Selection::of(side(day, LABELLED), side(day, OTHERS)))
    };
    let tested = (0..strata).map(|stratum| (selection_p_value(counted(stratum)), stratum));
    let (p_value, stratum) = tested.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(p, _)| p * (strata as f64) < 1.0)?;

    let is_in = |item: &[ReviewerRating]| f64::from(design.strata[usize::from(item[0].level)] == stratum);
    let groups = evidence.groups.among(by_item(&labelled).map(|item| item[0].item));
    let design_effect = groups.effect_on_mean(by_item(&labelled).map(is_in), 1.0);
    let z = -normal_quantile((p_value * strata as f64 / 2.0).max(f64::MIN_POSITIVE)) / design_effect.sqrt();
    let all: Selection = counted(stratum).sum();
    let [labelled, others] = [all, all.complement()].map(|side| percent(side.chosen_share()));
    let rating = stratum_name(evidence.scale(cell), design, stratum);
    Some(Gap { z, what: format!("it rated {labelled} of the labelled items {rating} and {others} of the others") })
}

/// The days on which labelled items can be set against others. Each is compared within itself, so that a trend in the
/// work is no gap. Days with labelled items alone, as when a test set is run, are pooled with the unlabelled days before
/// them. Later work may differ for other reasons, and is left to `labels_outdated`.
fn comparable(days: Vec<Day>) -> Vec<Day> {
    let has_items = |day: &Day, side: usize| day.row(side).sum() > 0.25;
    let (mut both, one_sided): (Vec<_>, Vec<_>) =
        days.into_iter().partition(|it| has_items(it, LABELLED) && has_items(it, OTHERS));
    let pooled_days = one_sided.iter().rposition(|day| has_items(day, LABELLED)).map_or(0, |last| last + 1);
    both.extend(one_sided.into_iter().take(pooled_days).reduce(|pooled, day| pooled + day));
    both
}

/// A stratum's one rating, or its first and last.
pub fn stratum_name(scale: &crate::ratings::Scale, design: &Design, stratum: usize) -> String {
    let mut names = scale.names.iter().zip(&*design.strata).filter(|(_, own)| **own == stratum).map(|(name, _)| name);
    match (names.next(), names.next_back()) {
        (Some(first), Some(last)) => format!("{first} to {last}"),
        (only, _) => only.map_or(String::new(), ToString::to_string),
    }
}
