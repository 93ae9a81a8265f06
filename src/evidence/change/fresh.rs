//! A change in agreement with people, on new items as they come. Each item counts once.

use ndarray::{Array3, ArrayView1, ArrayView2, ArrayView3, Axis, s};

use super::{
    again,
    days::{MOST_LEVELS_WATCHED, Search},
};
use crate::{
    evidence::days::Days,
    ingest::ItemId,
    ratings::{
        Cell, DayNumber, Level, Ratings, Scale,
        cell_ratings::{by_item, of_item},
    },
    stats::change::{Count, dispersion, drops, in_counts, in_error_rate, within_strata},
};

/// An item that was rated on this many days is part of a canary. It is left out, since it need not be like the new work.
const CANARY_DAYS: usize = 3;

/// How clearly a change has to show among items with the same human rating, to be blamed on the reviewer.
const OWN_Z: f64 = 3.5;

/// The weights of a day as the start of more errors of one kind: any day's, and what a sure drop in the unlabelled
/// ratings adds. They are tuned by simulation, for the rates in docs/validity-tables.md.
const ANY_DAY: f64 = 0.01;
const DAY_OF_A_DROP: f64 = 1.5;

/// Fewer errors matter less than more, so they get this share of the weight.
const IMPROVEMENT: f64 = 0.1;

/// A pair of ratings, dated by the day of its item's last rating.
pub struct DatedPair {
    pub item: ItemId,
    pub day: DayNumber,
    pub reviewer_level: Level,
    pub human_level: Level,
    /// The pair's share of its item, and that times the item's weight.
    pub share: f64,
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
            share: pair.weight,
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

/// The day of a change.
pub fn change(ratings: &Ratings, cell: &Cell, dated: &[DatedPair], work: &Days, search: Search) -> Option<DayNumber> {
    let scale = ratings.scale(cell);
    let watched = if scale.levels() <= MOST_LEVELS_WATCHED { scale.levels() } else { 0 };
    let days = search.days(dated.iter().map(|dated| dated.day).chain(work.counts.keys().copied()));
    let categories = if scale.ordered && scale.levels() > 2 { 3 } else { 2 };

    let items = || dated.chunk_by(|a, b| a.item == b.item);
    let errors = items().map(|item| item.iter().map(|pair| pair.share * f64::from(category(pair, scale) > 0)).sum());
    let design_effect = ratings.groups.among(items().map(|item| item[0].item)).effect_on_mean(errors, 1.0);
    let mut counts = Array3::zeros((days.len(), scale.levels(), categories));
    // For each level, the unlabelled items that the reviewer gave it. They say nothing of the labelled items' luck.
    let of_level = |level: usize| -> Vec<Count> {
        days.iter().map(|day| work.counts.get(day).map_or([0.0; 2], |it| [it.levels[level], it.levels.sum()])).collect()
    };
    let mut unlabelled: Vec<_> = (0..watched).map(of_level).collect();
    for pair in dated {
        let Ok(period) = days.binary_search(&pair.day) else { continue };
        let category = category(pair, scale).min(categories - 1);
        counts[[period, usize::from(pair.human_level), category]] += pair.weight / design_effect;
        for (level, given) in unlabelled.iter_mut().enumerate() {
            let own = [pair.share * f64::from(level == usize::from(pair.reviewer_level)), pair.share];
            given[period] = [0, 1].map(|at| (given[period][at] - own[at]).max(0.0));
        }
    }
    let alarm = |periods| {
        let counts = counts.slice(s![..periods, .., ..]);
        // Where whole days are hard or easy, a day's labels are worth fewer.
        let by_day = counts.sum_axis(Axis(1));
        let counts = &counts / dispersion(by_day.rows().into_iter().map(errors_among));
        of_one_kind(counts.view(), &unlabelled, search.ln_alarm).or_else(|| overall(counts.view(), search.ln_alarm))
    };
    Some(days[search.latest_alarm(days.len(), alarm)?])
}

fn errors_among(by_category: ArrayView1<f64>) -> Count {
    [by_category.sum() - by_category[0], by_category.sum()]
}

/// The first period after a change in the errors on items with one human label. `counts` are by period, human level
/// and category.
///
/// A reviewer that starts to miss a label gives that rating less often, which its many unlabelled items show to the
/// day. So does better work, so such a drop only says which day to test, and the labels decide.
fn of_one_kind(counts: ArrayView3<f64>, unlabelled: &[Vec<Count>], ln_alarm: f64) -> Option<usize> {
    let of_level = |(counts, given): (ArrayView2<f64>, &Vec<Count>)| {
        let errors: Vec<_> = counts.rows().into_iter().map(errors_among).collect();
        let drops = drops(&given[..errors.len()]);
        let weight =
            |split: usize, rose| if rose { ANY_DAY + DAY_OF_A_DROP * drops[split] } else { ANY_DAY * IMPROVEMENT };
        in_error_rate(&errors, |split, rose| weight(split, rose) * 2.0 / unlabelled.len() as f64)
    };
    let strongest =
        counts.axis_iter(Axis(1)).zip(unlabelled).filter_map(of_level).max_by(|a, b| a.ln_e.total_cmp(&b.ln_e));
    strongest.filter(|evidence| evidence.ln_e >= ln_alarm).map(|evidence| evidence.split)
}

/// The first period after a change in agreement on all the items, which has to show within their labels too.
fn overall(counts: ArrayView3<f64>, ln_alarm: f64) -> Option<usize> {
    let evidence = in_counts(counts.sum_axis(Axis(1)).view()).filter(|evidence| evidence.ln_e >= ln_alarm)?;
    (within_strata(counts, evidence.split) >= OWN_Z).then_some(evidence.split)
}
