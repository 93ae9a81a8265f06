//! A change in agreement with people, on new items as they come. Each item counts once.

use ndarray::{Array3, ArrayView1, ArrayView2, ArrayView3, Axis, s};

use super::CellTimeline;
use crate::{
    evidence::item_mean,
    ratings::{DayNumber, RatingPair},
    stats::change::{Count, dispersion, drops, in_counts, in_error_rate, within_strata},
};

/// How clearly a change has to show among items with the same human rating, to be blamed on the reviewer.
const OWN_Z: f64 = 3.5;

/// The weights of a day as the start of more errors of one kind: any day's, and what a sure drop in the unlabelled
/// ratings adds. They are tuned by simulation, for the rates in docs/validity-tables.md.
const ANY_DAY: f64 = 0.01;
const DAY_OF_A_DROP: f64 = 1.5;

/// Fewer errors matter less than more, so they get this share of the weight.
const IMPROVEMENT: f64 = 0.1;

impl CellTimeline<'_> {
    /// 0 if the reviewer agrees, within a tenth of an ordered scale. Otherwise 1, or 2 if it rates higher than people.
    fn category(&self, pair: &RatingPair) -> usize {
        let is_graded = self.scale.is_graded();
        let slack = if is_graded { (self.scale.levels() - 1) / 10 } else { 0 };
        let is_error = usize::from(pair.reviewer_level.abs_diff(pair.human_level)) > slack;
        if is_error { 1 + usize::from(is_graded && pair.reviewer_level > pair.human_level) } else { 0 }
    }

    /// The day of a change.
    pub(super) fn change_on_new_items(&self, since: DayNumber) -> Option<DayNumber> {
        let Self { ratings, scale, fresh, work, ln_alarm, .. } = self;
        let days = super::days_since(since, fresh.iter().map(|it| it.0).chain(work.counts.keys().copied()));
        let errors = fresh.iter().map(|(_, item)| item_mean(item, |pair| (self.category(pair) > 0).into()));
        let design_effect =
            ratings.groups.among(fresh.iter().map(|(_, item)| item[0].item)).effect_on_mean(errors, 1.0);

        let categories = if scale.is_graded() { 3 } else { 2 };
        let mut counts = Array3::zeros((days.len(), scale.levels(), categories));
        // For each level, the unlabelled items that the reviewer gave it. They say nothing of the labelled items' luck.
        let given = |day, level: usize| work.counts.get(day).map_or([0.0; 2], |it| [it.levels[level], it.levels.sum()]);
        let of_level = |level| days.iter().map(|day| given(day, level)).collect();
        let mut unlabelled: Vec<Vec<Count>> = (0..self.levels_watched()).map(of_level).collect();
        for (day, pair) in fresh.iter().flat_map(|(day, item)| item.iter().map(move |pair| (day, pair))) {
            let Ok(period) = days.binary_search(day) else { continue };
            let weight = pair.weight * ratings.gold.weight(pair.item, self.cell.dimension);
            counts[[period, pair.human_level.into(), self.category(pair)]] += weight / design_effect;
            for (level, given) in (0..).zip(&mut unlabelled) {
                let own = [pair.weight * f64::from(level == pair.reviewer_level), pair.weight];
                given[period] = [0, 1].map(|at| (given[period][at] - own[at]).max(0.0));
            }
        }
        let alarm = |periods| {
            let counts = counts.slice(s![..periods, .., ..]);
            // Where whole days are hard or easy, a day's labels are worth fewer.
            let counts = &counts / dispersion(counts.sum_axis(Axis(1)).rows().into_iter().map(errors_among));
            of_one_kind(counts.view(), &unlabelled, *ln_alarm).or_else(|| overall(counts.view(), *ln_alarm))
        };
        Some(days[super::latest_alarm(days.len(), self.earlier_nights, alarm)?])
    }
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
