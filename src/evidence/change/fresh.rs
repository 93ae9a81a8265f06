//! A change in agreement with people, on new items as they come. Each item counts once.

use super::CellTimeline;
use crate::{
    evidence::item_mean,
    ratings::{DayNumber, RatingPair},
    stats::change::{Count, dispersion, drops, in_error_rates},
};

/// The weights of a day as the start of more errors of one kind: any day's, and what a sure drop in the unlabelled
/// ratings adds. They are tuned by simulation, for the rates in docs/validity-tables.md.
const ANY_DAY: f64 = 0.01;
const DAY_OF_A_DROP: f64 = 1.5;
/// Fewer errors matter less than more, so they get this share of the weight.
const IMPROVEMENT: f64 = 0.1;

impl CellTimeline<'_> {
    /// Whether the reviewer differs from people, by over a tenth of an ordered scale.
    fn is_error(&self, pair: &RatingPair) -> bool {
        let slack = if self.scale.ordered { (self.scale.levels() - 1) / 10 } else { 0 };
        usize::from(pair.reviewer_level.abs_diff(pair.human_level)) > slack
    }

    /// The day of a change in the errors on items with one human label, or with each. Comparing like labels with like
    /// keeps a change in the mix of the work from looking like one in the reviewer.
    ///
    /// A reviewer that starts to miss a label gives that rating less often, which its many unlabelled items show to the
    /// day. So does better work, so such a drop only says which day to test, and the labels decide.
    pub(super) fn change_on_new_items(&self, since: DayNumber) -> Option<DayNumber> {
        let days = super::days_since(since, self.fresh.iter().map(|it| it.0).chain(self.work.counts.keys().copied()));
        let groups = self.ratings.groups.among(self.fresh.iter().map(|(_, item)| item[0].item));
        let of_item = |item: &[RatingPair]| item_mean(item, |pair| self.is_error(pair).into());
        let design_effect = groups.effect_on_mean(self.fresh.iter().map(|(_, item)| of_item(item)), 1.0);

        // For each band, the errors on the items that people put in it, and the unlabelled items that the reviewer did.
        let mut errors = vec![vec![[0.0; 2]; days.len()]; self.bands()];
        let mut given = errors.clone();
        let mut add_given = |period: usize, level, items: f64| {
            given[self.band(level)][period][0] += items;
            given.iter_mut().for_each(|given| given[period][1] += items);
        };
        for (period, work) in days.iter().enumerate().filter_map(|(at, day)| Some((at, self.work.counts.get(day)?))) {
            (0..).zip(&work.levels).for_each(|(level, &items)| add_given(period, level, items));
        }
        for (day, pair) in self.fresh.iter().flat_map(|(day, item)| item.iter().map(move |pair| (day, pair))) {
            let Ok(period) = days.binary_search(day) else { continue };
            let weight = pair.weight * self.ratings.gold.weight(pair.item, self.cell.dimension) / design_effect;
            let [wrong, all] = &mut errors[self.band(pair.human_level)][period];
            *wrong += weight * f64::from(self.is_error(pair));
            *all += weight;
            add_given(period, pair.reviewer_level, -pair.weight);
        }
        given.iter_mut().flatten().for_each(|count| *count = count.map(|items| items.max(0.0)));

        let alarm = |periods: usize| {
            // Where whole days are hard or easy, a day's labels are worth fewer.
            let of_day = |period: usize| [0, 1].map(|at| errors.iter().map(|errors| errors[period][at]).sum());
            let dispersion = dispersion((0..periods).map(of_day));
            let scaled = |errors: &Vec<Count>| errors[..periods].iter().map(|it| it.map(|n| n / dispersion)).collect();
            let errors: Vec<Vec<_>> = errors.iter().map(scaled).collect();
            let weight = |drop: f64, rose| if rose { ANY_DAY + DAY_OF_A_DROP * drop } else { ANY_DAY * IMPROVEMENT };
            let in_one = errors.chunks(1).zip(&given).map(|(errors, given)| {
                let drops = drops(&given[..periods]);
                in_error_rates(errors, |split, rose| weight(drops[split], rose) * 2.0 / self.bands() as f64)
            });
            let found = in_one.chain([in_error_rates(&errors, |_, rose| weight(0.0, rose))]).flatten();
            found.filter(|it| it.ln_e >= self.ln_alarm).max_by(|a, b| a.ln_e.total_cmp(&b.ln_e))
        };
        Some(days[super::latest_alarm(days.len(), self.earlier_nights, alarm)?.split])
    }
}
