//! A sample's table, and the figures that follow from it under each reading.

use std::borrow::Cow;

use super::{Reading, Sample};
use crate::{
    evidence::picking::{Design, MOST_UNREACHED, stratum_name},
    ratings::{Level, RatingPair},
    stats::{Estimate, Groups, Share, Side, Strata, Table},
    words::percent,
};

/// A sample's pairs, counted.
pub struct Counted {
    /// The levels that the table has. It leaves out the undeclared labels that neither side used.
    levels: Vec<usize>,
    /// People in rows and the reviewer in columns, by the items' own weights. Its total is the number of items.
    table: Table,
    groups: Groups,
    /// The largest of the items' own weights, and what that item counts as in the table.
    largest_weight: f64,
    heaviest: f64,
    design_effect: f64,
}

impl Counted {
    fn square(&self, pair: &RatingPair) -> [usize; 2] {
        [pair.human_level, pair.reviewer_level].map(|level| self.levels.partition_point(|&it| it < level.into()))
    }
}

impl Sample<'_> {
    fn counted(&self) -> &Counted {
        self.counted.get_or_init(|| self.count_pairs())
    }

    /// Keeping each item with a chance in proportion to its weight would leave a uniform sample. The weighted figures
    /// vary less than that sample's would, so bounds that count only as many items are on the safe side.
    fn count_pairs(&self) -> Counted {
        let scale = self.scale();
        let mut is_kept = vec![!scale.open_ended; scale.levels()];
        for level in self.pairs.iter().flat_map(|pair| [pair.human_level, pair.reviewer_level]) {
            is_kept[usize::from(level)] = true;
        }
        let levels: Vec<_> = (0..scale.levels()).filter(|&level| is_kept[level]).collect();
        let largest_weight = self.items().map(|item| self.design.weight(item[0].item)).fold(0.0, f64::max);
        let mut counted = Counted {
            table: Table::new(levels.len()),
            levels,
            groups: self.ratings.groups.among(self.items().map(|item| item[0].item)),
            largest_weight,
            heaviest: 1.0,
            design_effect: 1.0,
        };
        let part = |counted: &Counted, pair: &RatingPair| {
            let [row, column] = counted.square(pair);
            (row, column, pair.weight * self.design.weight(pair.item) / largest_weight)
        };
        for pair in self.pairs.iter() {
            let (row, column, weight) = part(&counted, pair);
            counted.table.add(row, column, weight);
        }
        if self.design.weights.is_some() && !self.is_empty() {
            counted.heaviest = self.pairs.iter().map(|pair| pair.weight).sum::<f64>() / counted.table.total();
            counted.table = counted.table.scaled(counted.heaviest);
        }
        let parts = self.items().map(|item| item.iter().map(|pair| part(&counted, pair)));
        let of_groups = counted.groups.effect_on_kappa(&counted.table, self.kappa_weights(), parts);
        Counted { design_effect: counted.heaviest * of_groups, ..counted }
    }

    /// The levels of the scale that its tables have.
    pub fn levels(&self) -> &[usize] {
        &self.counted().levels
    }

    /// The number of groups, if any two items share one.
    pub fn groups(&self) -> Option<usize> {
        self.counted().groups.count()
    }

    /// How many of the items are worth one independent item, before any reading.
    pub fn design_effect(&self) -> f64 {
        self.counted().design_effect
    }

    /// The table on as many independent items as it is worth, before any reading.
    pub fn independent_table(&self) -> Table {
        self.counted().table.scaled(1.0 / self.design_effect())
    }

    fn strata(&self, reading: Reading) -> Option<Strata> {
        let Counted { levels, table, design_effect, .. } = self.counted();
        let bins: Vec<_> = levels.iter().map(|&level| self.design.strata[level]).collect();
        let log: Vec<_> = self.design.log.iter().map(|ratings| ratings / design_effect).collect();
        Strata::new(table, reading?, &bins, &log)
    }

    /// The table as the log would have it under `reading`. Its total is the number of items.
    pub fn table_under(&self, reading: Reading) -> Cow<'_, Table> {
        let table = &self.counted().table;
        self.strata(reading).map_or(Cow::Borrowed(table), |strata| Cow::Owned(strata.weigh(table)))
    }

    /// The table under the first reading.
    pub fn table(&self) -> Cow<'_, Table> {
        self.table_under(self.first_reading())
    }

    /// What each item weighs under `reading`, where the heaviest weighs 1.
    pub fn item_weights(&self, reading: Reading) -> Vec<f64> {
        let of_squares = reading.and_then(|_| Some(self.strata(reading)?.weights(&self.counted().table)));
        let of_item = |item: &[RatingPair]| {
            let of_reading = of_squares.as_ref().map_or(1.0, |weights| {
                item.iter().map(|pair| pair.weight * weights[self.counted().square(pair)]).sum::<f64>()
            });
            self.design.weight(item[0].item) * of_reading
        };
        let weights: Vec<_> = self.items().map(of_item).collect();
        let heaviest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        weights.into_iter().map(|weight| weight / heaviest).collect()
    }

    /// A clause that says why no weights can make these labels stand for the log, if none can.
    pub fn flaw(&self) -> Option<String> {
        let Design { sides, strata, log, flaw, .. } = &self.design;
        if flaw.is_some() || sides.is_empty() {
            return flaw.as_deref().map(String::from);
        }
        let mut unreached = log.to_vec();
        self.pairs.iter().for_each(|pair| unreached[strata[usize::from(pair.reviewer_level)]] = 0.0);
        let share = unreached.iter().sum::<f64>() / log.iter().sum::<f64>();
        let largest = (0..log.len()).max_by(|&a, &b| unreached[a].total_cmp(&unreached[b]))?;
        (share > MOST_UNREACHED).then(|| {
            let rating = stratum_name(self.scale(), &self.design, largest);
            format!("{} of its ratings are of a kind that no labelled item has, such as {rating}", percent(share))
        })
    }

    /// The kappa that `table` of independent items would have if they were picked as these were. Each bound is
    /// one-sided at its one of `tails`.
    pub fn kappa_of(&self, table: &Table, reading: Reading, tails: [f64; 2]) -> Estimate {
        match self.strata(reading) {
            Some(strata) => strata.kappa(table, self.kappa_weights(), tails),
            None => table.uneven_kappa_bounds(self.kappa_weights(), tails),
        }
    }

    /// Its kappa, with bounds that hold under every reading.
    pub fn kappa(&self, tails: [f64; 2]) -> Estimate {
        let table = self.independent_table();
        Estimate::covering(self.readings().map(|reading| self.kappa_of(&table, reading, tails)))
    }

    /// The share of successes under `reading`, among the items whose label by people passes `is_trial`.
    ///
    /// `is_success` takes people's level and the reviewer's.
    pub fn share_under(
        &self,
        reading: Reading,
        is_trial: impl Fn(Level) -> bool,
        is_success: impl Fn(Level, Level) -> bool,
    ) -> Option<Share> {
        let counted = self.counted();
        let outcome = |human, reviewer| is_trial(human).then(|| is_success(human, reviewer));
        let trial_strata = counted.levels.iter().filter(|&&it| is_trial(it as Level)).map(|&it| self.design.strata[it]);
        // Picking by people's label leaves a share within one label as it is, so its bounds need no weights.
        let is_within_a_label = reading == Some(Side::Label) && trial_strata.clone().min() == trial_strata.max();
        if let Some(strata) = self.strata(reading).filter(|_| !is_within_a_label) {
            let level = |position: usize| counted.levels[position] as Level;
            return strata.share(&self.independent_table(), |row, column| outcome(level(row), level(column)));
        }
        let totals = |item: &[RatingPair]| {
            let weight = self.design.weight(item[0].item) / counted.largest_weight;
            let trials =
                item.iter().filter_map(|it| Some((weight * it.weight, outcome(it.human_level, it.reviewer_level)?)));
            trials.fold([0.0; 2], |[hits, all], (weight, is_hit)| [hits + weight * f64::from(is_hit), all + weight])
        };
        let [successes, trials] = self.items().map(totals).fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
        let value = Share::of(successes, trials)?.value;
        let influences = self.items().map(totals).map(|[successes, trials]| (trials, successes - value * trials));
        let design_effect = counted.groups.design_effect(influences, value.max(1.0 - value));
        Share::of(successes / design_effect, trials / design_effect)
    }

    /// The same share, with the bounds that `method` gives for successes and trials. They hold under every reading.
    pub fn share(
        &self,
        is_trial: impl Fn(Level) -> bool,
        is_success: impl Fn(Level, Level) -> bool,
        method: impl Fn(f64, f64) -> Estimate,
    ) -> Estimate {
        let under = |reading| self.share_under(reading, &is_trial, &is_success).map(|it| it.bounded_by(&method));
        Estimate::covering(self.readings().map(|reading| under(reading).unwrap_or_default()))
    }

    /// The sample as one that was picked by people's label, from a log in which the reviewer would give these `counts`.
    pub fn as_picked_by_label(&self, counts: &[f64]) -> Self {
        let design = Design { sides: &[Side::Label], ..self.design.clone() }.of_log(counts);
        Self::new(self.ratings, self.cell, design, self.pairs.clone())
    }
}
