//! Whether a cell's ratings of the labelled items differ from its ratings of the rest, as they do when labels were picked.

use std::collections::BTreeMap;

use super::design::Design;
use crate::{
    evidence::{Evidence, ratings_by_day::UNDATED},
    ingest::ItemId,
    ratings::{
        Cell, DayNumber, ReviewerRating,
        cell_ratings::{by_item, join, of_item},
    },
    stats::{
        distribution::normal_quantile,
        selection::{Selection, selection_p_value},
    },
    words::{percent, whole},
};

/// The stratum of ratings that is clearest among the labelled items beyond its share of the others.
pub struct Gap {
    /// The z-score of a two-sided test that allows for the number of strata, and for groups.
    pub z: f64,
    /// A clause that gives the two shares.
    pub what: String,
}

/// The items of one day, by stratum of rating.
struct Day {
    labelled: Vec<f64>,
    others: Vec<f64>,
}

/// `is_weighed` names the labelled items whose way of picking is known and allowed for. They are on neither side.
pub fn find(evidence: &Evidence, cell: &Cell, design: &Design, is_weighed: impl Fn(ItemId) -> bool) -> Option<Gap> {
    let (current, strata) = (evidence.current(cell), design.log.len());
    let of_day = |(&day, counts): (&DayNumber, &ndarray::Array1<f64>)| {
        let others = design.clone().of_log(counts.as_slice().unwrap_or_default()).log.to_vec();
        (day, Day { labelled: vec![0.0; strata], others })
    };
    let mut days: BTreeMap<_, _> = evidence.ratings_by_day(cell).iter().map(of_day).collect();
    let mut labelled = Vec::<ReviewerRating>::new();
    for rating in join(&current.pairs, &current.ratings).flat_map(|(_, own)| own) {
        let Some(day) = days.get_mut(&evidence.day_of(rating).unwrap_or(UNDATED)) else { continue };
        day.others[design.strata[usize::from(rating.level)]] -= rating.weight();
        if !is_weighed(rating.item) {
            labelled.push(*rating);
        }
    }
    // A canary is rated again beside work that it was not picked from, so it belongs to the day of its first rating.
    // Where most of the labels are rated again, they are a test set for that later work, and are held to it.
    let first_day = |rating: &ReviewerRating| Some(of_item(evidence.repeated(cell), rating.item).first()?.day);
    let is_canary = 2 * labelled.iter().filter_map(first_day).count() < labelled.len();
    for rating in &labelled {
        let day = first_day(rating).filter(|_| is_canary).or(evidence.day_of(rating)).unwrap_or(UNDATED);
        let day = days.entry(day).or_insert_with(|| Day { labelled: vec![0.0; strata], others: vec![0.0; strata] });
        day.labelled[design.strata[usize::from(rating.level)]] += rating.weight();
    }
    let days = comparable(days.into_values().collect());

    let counted = |stratum: usize| {
        days.iter().map(move |day| {
            let [chosen, others] =
                [&day.labelled, &day.others].map(|side| side.iter().map(|&it| whole(it)).sum::<u64>());
            let chosen_with_trait = whole(day.labelled[stratum]);
            Selection {
                items: chosen + others,
                with_trait: chosen_with_trait + whole(day.others[stratum]),
                chosen,
                chosen_with_trait,
            }
        })
    };
    let tested = (0..strata).map(|stratum| (selection_p_value(counted(stratum)), stratum));
    let (p_value, stratum) = tested.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(p, _)| p * (strata as f64) < 1.0)?;

    let is_in = |item: &[ReviewerRating]| f64::from(design.strata[usize::from(item[0].level)] == stratum);
    let groups = evidence.groups.among(by_item(&labelled).map(|item| item[0].item));
    let design_effect = groups.effect_on_mean(by_item(&labelled).map(is_in), 1.0);
    let z = -normal_quantile((p_value * strata as f64 / 2.0).max(f64::MIN_POSITIVE)) / design_effect.sqrt();
    let all: Selection = counted(stratum).sum();
    let what = format!(
        "it rated {} of the labelled items {} and {} of the others",
        percent(all.chosen_share()),
        stratum_name(evidence.scale(cell), design, stratum),
        percent(all.complement().chosen_share()),
    );
    Some(Gap { z, what })
}

/// The days on which labelled items can be set against others. Each is compared within itself, so that a trend in the
/// work is no gap. Days with labelled items alone, as when a test set is run, are pooled with the unlabelled days before
/// them. Later work may differ for other reasons, and is left to `labels_outdated`.
fn comparable(days: Vec<Day>) -> Vec<Day> {
    let has_items = |side: &[f64]| side.iter().sum::<f64>() > 0.25;
    let (mut both, one_sided): (Vec<_>, Vec<_>) =
        days.into_iter().partition(|day| has_items(&day.labelled) && has_items(&day.others));
    let pooled_days = one_sided.iter().rposition(|day| has_items(&day.labelled)).map_or(0, |last| last + 1);
    both.extend(one_sided.into_iter().take(pooled_days).reduce(|mut pooled, day| {
        pooled.labelled.iter_mut().zip(day.labelled).for_each(|(sum, more)| *sum += more);
        pooled.others.iter_mut().zip(day.others).for_each(|(sum, more)| *sum += more);
        pooled
    }));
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
