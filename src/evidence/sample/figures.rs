//! A sample's table, and the figures that follow from it under each reading.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Reading, Sample, item_mean};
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
    /// The largest of the items' own weights.
    largest_weight: f64,
    design_effect: f64,
}

/// The position of a level among those that a table has.
fn position(levels: &[usize], level: Level) -> usize {
    levels.partition_point(|&it| it < level.into())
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
        let square = |it: &RatingPair| {
            let weight = it.weight * self.design.weight(it.item) / largest_weight;
            (position(&levels, it.human_level), position(&levels, it.reviewer_level), weight)
        };
        let table = Table::of_squares(levels.len(), self.pairs.iter().map(square));
        // This is what the heaviest item counts as, once the table has as many items as the sample.
        let is_weighed = self.design.weights.is_some() && !self.is_empty();
        let heaviest = if is_weighed { item_mean(&self.pairs, |_| 1.0) / table.total() } else { 1.0 };
        let groups = self.ratings.groups.among(self.items().map(|item| item[0].item));
        let of_groups =
            groups.effect_on_kappa(&table, self.kappa_weights(), self.items().map(|it| it.iter().map(square)));
        Counted { table: table.scaled(heaviest), levels, groups, largest_weight, design_effect: heaviest * of_groups }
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
        let square = |it: &RatingPair| [it.human_level, it.reviewer_level].map(|level| position(self.levels(), level));
        let of_reading = |item| of_squares.as_ref().map_or(1.0, |weights| item_mean(item, |it| weights[square(it)]));
        let weights: Vec<_> = self.items().map(|item| self.design.weight(item[0].item) * of_reading(item)).collect();
        let heaviest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        weights.into_iter().map(|weight| weight / heaviest).collect()
    }

    /// A clause that says why no weights can make these labels stand for the log, if none can.
    pub fn flaw(&self) -> Option<String> {
        let Design { sides, strata, log, flaw, .. } = &self.design;
        if flaw.is_some() || sides.is_empty() {
            return flaw.clone();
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

    /// The share of successes under `reading`. `outcome` takes people's level and the reviewer's, and gives `None` where
    /// they are no trial.
    pub fn share_under(&self, reading: Reading, outcome: impl Fn(Level, Level) -> Option<bool>) -> Option<Share> {
        let counted = self.counted();
        let levels = || counted.levels.iter().map(|&level| level as Level);
        let in_trials = levels().filter(|&human| levels().any(|reviewer| outcome(human, reviewer).is_some()));
        // Picking by people's label leaves a share within one label as it is, so its bounds need no weights.
        let is_within_a_label =
            reading == Some(Side::Label) && in_trials.map(|it| self.design.strata[it as usize]).all_equal();
        if let Some(strata) = reading.filter(|_| !is_within_a_label).and_then(|_| self.strata(reading)) {
            let level = |position: usize| counted.levels[position] as Level;
            return strata.share(&self.independent_table(), |row, column| outcome(level(row), level(column)));
        }
        let totals = |item: &[RatingPair]| {
            let weight = self.design.weight(item[0].item) / counted.largest_weight;
            let outcome = |pair: &RatingPair| outcome(pair.human_level, pair.reviewer_level);
            let successes = item_mean(item, |pair| (outcome(pair) == Some(true)).into());
            [weight * successes, weight * item_mean(item, |pair| outcome(pair).is_some().into())]
        };
        Share::of_items(&counted.groups, self.items().map(totals))
    }

    /// The same share, with the bounds that `method` gives for successes and trials. They hold under every reading.
    pub fn share(
        &self,
        outcome: impl Fn(Level, Level) -> Option<bool>,
        method: impl Fn(f64, f64) -> Estimate,
    ) -> Estimate {
        let under = |reading| self.share_under(reading, &outcome).map(|it| it.bounded_by(&method));
        Estimate::covering(self.readings().map(|reading| under(reading).unwrap_or_default()))
    }

    /// The sample as one that was picked by people's label, from a log in which the reviewer would give these `counts`.
    pub fn as_picked_by_label(&self, counts: &[f64]) -> Self {
        let design = Design { sides: &[Side::Label], ..self.design.clone() }.of_log(counts);
        Self::new(self.ratings, self.cell, design, self.pairs.clone())
    }
}
