//! Turns pairs of ratings into kappa and a verdict. Every assessment of a cell, real or supposed, goes through here.

use std::borrow::Cow;

use super::groups;
use crate::{
    ratings::{
        Cell, Level, RatingPair, Ratings,
        cell_ratings::{by_item, confusion},
    },
    report::{Reason, Verdict},
    settings::{Rule, TrustSettings},
    stats::{Estimate, Groups, Table, Weights, nightly_alpha, rare_share, reaches, wilson},
};

/// The trust rule, as it applies to one cell.
#[derive(Clone, Copy)]
pub struct TrustRule<'a> {
    pub settings: &'a TrustSettings,
    pub rule: Rule,
    pub weights: Weights,
    /// The part of the chance of false trust that this cell may spend. It is under 1 when versions share held-out labels.
    pub error_share: f64,
}

impl<'a> TrustRule<'a> {
    pub fn new(ratings: &'a Ratings, cell: &Cell) -> Self {
        let settings = &ratings.settings.trust;
        // The exact rule speaks only of a cell's own ratings of a draw, so any other figure is held to the default rule.
        let rule = if settings.rule == Rule::Exact { Rule::Nightly } else { settings.rule };
        Self { settings, rule, weights: ratings.scale(cell).weights(settings.weights), error_share: 1.0 }
    }

    /// Kappa with the rule's bounds. `table` has to count independent items.
    pub fn kappa(&self, table: &Table) -> Estimate {
        let nightly = nightly_alpha(table.total());
        let [below, above] = match self.rule {
            Rule::Nightly | Rule::Exact => [nightly; 2],
            Rule::Early => [table.early_alpha(self.weights, self.settings.min_kappa), nightly],
            Rule::Once | Rule::Point => [0.05; 2],
        };
        table.uneven_kappa_bounds(self.weights, below * self.error_share, above)
    }

    pub fn verdict(&self, kappa: &Estimate) -> Verdict {
        let Some(kappa) = kappa.interval() else { return Verdict::Blocked };
        let (low, high) = if self.rule == Rule::Point { (kappa.value, kappa.value) } else { (kappa.low, kappa.high) };
        match (reaches(low, self.settings.min_kappa), reaches(high, self.settings.min_kappa)) {
            (true, _) => Verdict::Pass,
            (_, false) => Verdict::Fail,
            _ => Verdict::Blocked,
        }
    }
}

/// Some of a cell's pairs, counted in a table and held to the trust rule.
pub struct PairedItems<'a> {
    pub rule: TrustRule<'a>,
    /// People in rows and the reviewer in columns, on every level of the scale.
    pub full_table: Table,
    /// The same, without the undeclared labels that neither side used.
    pub table: Table,
    pub groups: Groups,
    /// How many of the items are worth one independent item from a uniform draw.
    pub design_effect: f64,
    pub items: u64,
    pub kappa: Estimate,
    pub accuracy: Estimate,
    ordered: bool,
    /// What the heaviest item weighs, where the items weigh 1 on average.
    heaviest: f64,
}

impl<'a> PairedItems<'a> {
    /// `pairs` have to be sorted by item. Each counts by its own weight, times that of its item.
    pub fn new(ratings: &Ratings, cell: &Cell, rule: TrustRule<'a>, pairs: &[RatingPair]) -> Self {
        let (scale, groups) = (ratings.scale(cell), groups::of_pairs(ratings, pairs));
        let (pairs, heaviest) = weighed(ratings, cell, pairs);
        let (pairs, full_table) = (&*pairs, confusion(scale.levels(), &*pairs).scaled(heaviest));
        let table = scale.trimmed(&full_table);
        let design_effect =
            heaviest * groups.effect_on_kappa(&full_table, rule.weights, by_item(pairs).map(groups::parts));
        let agrees = |pair: &RatingPair| Some(pair.reviewer_level == pair.human_level);
        Self {
            items: by_item(pairs).count() as u64,
            kappa: rule.kappa(&table.scaled(1.0 / design_effect)),
            accuracy: groups::share(&groups, pairs, table.scaled(1.0 / heaviest).accuracy(), wilson, agrees),
            ordered: scale.ordered,
            heaviest,
            rule,
            full_table,
            table,
            groups,
            design_effect,
        }
    }

    /// How many categories the people used.
    pub fn human_classes(&self) -> usize {
        self.table.row_totals().iter().filter(|&&items| items > 0.0).count()
    }

    /// Of the items that people put at `level`, the share that the reviewer did too. `pairs` are those counted here.
    pub fn recall(&self, ratings: &Ratings, cell: &Cell, pairs: &[RatingPair], level: Level) -> Estimate {
        let is_found = |pair: &RatingPair| (pair.human_level == level).then_some(pair.reviewer_level == level);
        let share = self.table.scaled(1.0 / self.heaviest).recall(level.into());
        groups::share(&self.groups, &weighed(ratings, cell, pairs).0, share, rare_share, is_found)
    }

    /// What the pairs alone say, and why if that is not PASS.
    pub fn verdict(&self) -> (Verdict, Vec<Reason>) {
        self.guarded(self.rule.verdict(&self.kappa))
    }

    /// The verdict of a test of kappa, unless the pairs are too few or too alike to bear one.
    pub fn guarded(&self, by_kappa: Verdict) -> (Verdict, Vec<Reason>) {
        let settings = self.rule.settings;
        let too_few = !reaches(self.items as f64 / self.design_effect, settings.min_human as f64);
        let clearly_inaccurate =
            self.accuracy.interval().is_some_and(|accuracy| !reaches(accuracy.high, settings.min_kappa));
        match (too_few, self.human_classes() == 1) {
            (true, true) => (Verdict::Blocked, vec![Reason::TooFewHuman, Reason::OneClassGold]),
            (true, false) => (Verdict::Blocked, vec![Reason::TooFewHuman]),
            (false, true) if !self.ordered && clearly_inaccurate => (Verdict::Fail, vec![Reason::LowAccuracy]),
            (false, true) => (Verdict::Blocked, vec![Reason::OneClassGold]),
            (false, false) => match by_kappa {
                Verdict::Pass => (Verdict::Pass, Vec::new()),
                Verdict::Fail => (Verdict::Fail, vec![Reason::LowKappa]),
                Verdict::Blocked => (Verdict::Blocked, vec![Reason::Inconclusive]),
            },
        }
    }

    pub fn passes(&self) -> bool {
        self.verdict().0 == Verdict::Pass
    }
}

/// The pairs with their items' weights, scaled so that the heaviest item weighs 1, and what that item would weigh if
/// the items weighed 1 on average.
///
/// Keeping each item with its scaled weight as the chance would leave a uniform sample. The weighted figures vary less
/// than that sample's would, so bounds that count only the scaled weights are on the safe side.
pub fn weighed<'p>(ratings: &Ratings, cell: &Cell, pairs: &'p [RatingPair]) -> (Cow<'p, [RatingPair]>, f64) {
    if pairs.is_empty() || !ratings.gold.is_weighted(cell.dimension) {
        return (pairs.into(), 1.0);
    }
    let of_item = |pair: &RatingPair| ratings.gold.weight(pair.item, cell.dimension);
    let most = pairs.iter().map(of_item).fold(0.0, f64::max);
    let scaled: Vec<_> =
        pairs.iter().map(|pair| RatingPair { weight: pair.weight * of_item(pair) / most, ..*pair }).collect();
    let [before, after] = [pairs, &scaled].map(|pairs| pairs.iter().map(|pair| pair.weight).sum::<f64>());
    (scaled.into(), before / after)
}

/// Of one item's pairs, those of the last round that has gold. They weigh the same as one another.
#[inline]
pub fn last_round<'a>(ratings: &Ratings, item: &'a [RatingPair]) -> &'a [RatingPair] {
    let round = |pair: &RatingPair| ratings.rows.columns.round_and_time(pair.row).round();
    item.chunk_by(|a, b| round(a) == round(b)).next_back().unwrap_or(item)
}
