//! Does one reviewer agree with people better than another?

mod changed_items;

mod explanation;
mod head_to_head;
mod unlabelled;

use changed_items::{change, new_and_mended, share_mended};
use explanation::Hindrance;
use head_to_head::Contest;
use rayon::prelude::*;
use unlabelled::Closeness;

use super::{challenger, names};
use crate::{
    analysis::{
        bar::{Bar, Class, Looks},
        challenges::{missing_labels, tuning::Development},
        trust::{self, FIX_ERRORS},
    },
    evidence::{Evidence, MOST_LABELS_NEEDED, Sample, SharedItem},
    ingest::Id,
    ratings::{Cell, join},
    report::{ComparedSide, Comparison, ComparisonOutcome, ErrorKind, ItemChange, Trust, Verdict},
    stats::{Estimate, Interval, TOLERANCE, exact_share, reaches},
    words,
};

/// How many broken, fixed and differing items a run's report lists for each comparison.
const ITEMS_IN_A_REPORT: usize = 10;

/// The labels to plan for while there is no difference to go by.
const FIRST_BATCH: u64 = 50;

/// The one-sided level at which more new misses than mended ones keep a reviewer from passing.
const MORE_MISSES: f64 = 0.05;

/// What the bounds on a difference say of the second thing beside the first.
pub fn conclude(bounds: &Estimate, margin: f64) -> ComparisonOutcome {
    let Some(Interval { low, high, .. }) = bounds.interval() else { return ComparisonOutcome::Inconclusive };
    match (reaches(low, -margin), reaches(margin, high)) {
        (true, true) => ComparisonOutcome::Equivalent,
        (true, false) if low > 0.0 => ComparisonOutcome::Better,
        (true, false) => ComparisonOutcome::NoWorse,
        (false, _) if high < 0.0 => ComparisonOutcome::Worse,
        (false, _) => ComparisonOutcome::Inconclusive,
    }
}

/// The second cell against the first, as a run's report gives it. `trust` is in the order of the cells.
pub fn of_versions(evidence: &Evidence, trust: &[Trust], cells: [&Cell; 2]) -> Comparison {
    Pairing::new(evidence, trust, cells, 1).compare(ITEMS_IN_A_REPORT)
}

/// B against A on each of `dimensions` that A rated, listing up to `limit` items of each kind.
pub fn named(
    evidence: &Evidence,
    trust: &[Trust],
    [a, b]: [&str; 2],
    dimensions: &[String],
    limit: usize,
) -> Result<Vec<Comparison>, String> {
    let (mut of_a, of_b) = (names::cells_named(evidence, a)?, names::cells_named(evidence, b)?);
    let dimensions = names::dimensions_named(evidence, dimensions)?;
    of_a.retain(|cell| dimensions.contains(&cell.dimension));
    if of_a.iter().any(|first| of_b.iter().any(|second| first.id == second.id)) {
        return Err(format!("{a} and {b} are the same reviewer under the same version."));
    }
    let compare = |&first: &&Cell| match of_b.iter().find(|second| second.dimension == first.dimension) {
        Some(second) => Pairing::new(evidence, trust, [first, second], of_a.len()).compare(limit),
        None => Comparison {
            dimension: evidence.name(first).dimension,
            a: evidence.name(first).versioned(),
            b: b.into(),
            difference: Estimate::undefined(format!("{b} has not rated this dimension")),
            explanation: format!("{b} has not rated this dimension. Have it do so, or choose others with --dimension."),
            ..Comparison::default()
        },
    };
    Ok(of_a.par_iter().map(compare).collect())
}

/// Two cells, of which the second is on trial.
struct Pairing<'a> {
    evidence: &'a Evidence,
    cells: [&'a Cell; 2],
    /// The second's verdict and figures.
    trust: &'a Trust,
    samples: [Sample<'a>; 2],
    /// The second's bar. Head-to-head labels are fresh, so their tests spend none of a holdout's chance of error.
    bar: Bar,
    /// How many intervals have to hold at once: one for each dimension, and for each version tried on held-out labels.
    intervals: usize,
}

impl<'a> Pairing<'a> {
    fn new(evidence: &'a Evidence, trust: &'a [Trust], cells: [&'a Cell; 2], dimensions: usize) -> Self {
        let bar = trust::bar(evidence, cells[1]);
        let intervals = (dimensions as f64 / bar.error_share).round() as usize;
        // A point estimate is no test of a difference.
        let looks = if bar.looks == Looks::Point { Looks::One } else { bar.looks };
        let (samples, trust) = (cells.map(|cell| evidence.deciding(cell)), &trust[cells[1].id.index()]);
        Self { evidence, cells, trust, samples, bar: Bar { looks, error_share: 1.0, ..bar }, intervals }
    }

    fn compare(&self, limit: usize) -> Comparison {
        let Self { evidence, cells, samples: [first, second], bar, .. } = self;
        let margin = evidence.settings.compare.margin;
        let [a, b] = cells.map(|cell| evidence.name(cell).versioned());
        let (difference, by_labels) = self.difference(second);
        let mut comparison =
            Comparison { dimension: evidence.name(cells[1]).dimension, a, b, difference, ..Comparison::default() };
        if !second.scale().is_like(first.scale()) {
            return Comparison { explanation: explanation::of(&comparison, None, margin, false), ..comparison };
        }
        let shared = second.shared_with(first);
        let between = evidence.between(*cells);

        let contested: Vec<_> = join(&between[0], &between[1]).map(<[_; 2]>::from).collect();
        let contest = Contest::of(evidence, cells[1], &contested, bar);

        let has_labels = (shared.len() + contested.len()) as u64 >= bar.min_human;
        let closeness = has_labels.then(|| Closeness::of(evidence, *cells, bar)).flatten();
        comparison.bounds = self.narrowed(by_labels.clone(), closeness.as_ref(), contest.as_ref());
        let (outcome, hindrance) = self.outcome(&comparison.bounds, contest.as_ref(), &shared, &contested);
        let objection = match (outcome.verdict(), self.too_few_answers(shared.len())) {
            (Verdict::Fail, _) => None,
            (Verdict::Pass, None) if contest.is_none() => self.objection(&comparison.bounds),
            (_, too_few) => too_few,
        };
        let hindrance = objection.map(Hindrance::Objection).or(hindrance);
        comparison.outcome =
            if matches!(hindrance, Some(Hindrance::Objection(_))) { Default::default() } else { outcome };
        comparison.verdict = comparison.outcome.verdict();

        self.list_changed_items(&mut comparison, &contested, limit);
        if comparison.verdict == Verdict::Blocked && hindrance.is_none() {
            comparison.labels_needed_between = head_to_head::labels_needed(contest.as_ref(), bar, comparison.differing);
            comparison.labels_needed = Some(evidence.labels_to_give(labels_needed(&by_labels, shared.len(), margin)));
            let supported = comparison.bounds.interval().map(|bounds| (-bounds.low * 100.0).ceil() / 100.0);
            comparison.margin_supported = supported.filter(|&supported| supported > margin && supported < 1.0);
        }
        self.count_changes(&mut comparison, &shared, &contested);
        comparison.in_view = Development::of(evidence, second, bar).is_some();
        comparison.head_to_head = contest.map(|contest| contest.figures);
        comparison.explanation = explanation::of(&comparison, hindrance.as_ref(), margin, evidence.holdout.is_some());
        comparison
    }

    /// The kappa of `second` minus the first's: with a 95% interval, and with the bounds that decide.
    fn difference(&self, second: &Sample) -> (Estimate, Estimate) {
        match second.difference(&self.samples[0]) {
            Ok(difference) => {
                let items = second.shared_with(&self.samples[0]).len() as f64 / second.design_effect();
                let deciding = difference.estimate(self.intervals, self.bar.looks.tail(items));
                (difference.estimate(self.intervals, 0.025), deciding)
            }
            Err(cause) => (Estimate::undefined(&cause), Estimate::undefined(cause)),
        }
    }

    /// The bounds that the labels give, cut to what the log allows.
    fn narrowed(&self, by_labels: Estimate, closeness: Option<&Closeness>, contest: Option<&Contest>) -> Estimate {
        let Some(closeness) = closeness else { return by_labels };
        let least_kappa = self.bar.kappa(&self.samples[0]).interval().map_or(-1.0, |kappa| kappa.low);
        let low = -closeness.widest_gap(least_kappa, contest.map_or(0.0, |contest| contest.least_share_right));
        let high = closeness.widest_gap(least_kappa, 0.0);
        match by_labels.interval() {
            // Labels that contradict the log show that the labelled items are unlike the rest, and then they stand alone.
            Some(it) if it.high < low || it.low > high => by_labels,
            Some(it) => Estimate::new(it.value.clamp(low, high), it.low.max(low), it.high.min(high), it.level),
            None if low > -1.0 => Estimate::new(0.0, low, high, 0.9),
            None => by_labels,
        }
    }

    /// Head-to-head labels decide where there are any, unless the others show the second to be worse.
    fn outcome(
        &self,
        bounds: &Estimate,
        contest: Option<&Contest>,
        shared: &[SharedItem],
        contested: &[SharedItem],
    ) -> (ComparisonOutcome, Option<Hindrance>) {
        let Self { evidence, samples: [first, second], bar, .. } = self;
        let by_bounds = conclude(bounds, evidence.settings.compare.margin);
        let outcome = match (by_bounds, contest.map(|contest| contest.verdict(bar))) {
            (ComparisonOutcome::Worse, _) | (_, None) => by_bounds,
            (_, Some(Verdict::Pass)) => ComparisonOutcome::Better,
            (ComparisonOutcome::Equivalent, _) => by_bounds,
            (_, Some(Verdict::Fail)) => ComparisonOutcome::Worse,
            (ComparisonOutcome::Better, _) => ComparisonOutcome::NoWorse,
            _ => by_bounds,
        };
        let meets_a_bar = bar.on_class(second, Class::Failures).is_some() && bar.passes(second);
        let is_settled = outcome == ComparisonOutcome::Worse || meets_a_bar;
        let Some(failures) = bar.failures.as_ref().filter(|_| !is_settled) else { return (outcome, None) };
        let weights = second.shared_weights(first);
        let of_shared = weights.iter().map(|weights| share_mended(evidence, failures, shared, weights));
        let of_contested = share_mended(evidence, failures, contested, &vec![1.0; contested.len()]);
        let mended: Vec<_> = of_shared.chain([of_contested]).flatten().collect();
        let is_under_a_half = |method: &dyn Fn(f64, f64) -> Estimate| {
            mended.iter().any(|share| share.bounded_by(method).interval().is_some_and(|it| it.high < 0.5))
        };
        let wins_by_missing = contest.is_some_and(|contest| contest.verdict(bar) == Verdict::Pass)
            && of_contested.is_some_and(|share| !reaches(share.value, 0.5));
        if is_under_a_half(&|mended, all| bar.rate_bounds(mended, all)) {
            (ComparisonOutcome::Worse, Some(Hindrance::MoreMisses))
        } else if wins_by_missing || is_under_a_half(&|mended, all| exact_share(mended, all, [MORE_MISSES; 2])) {
            (ComparisonOutcome::Inconclusive, Some(Hindrance::MoreMisses))
        } else {
            (outcome, None)
        }
    }

    /// Says so if the second left many items unanswered. More labels would not mend that.
    fn too_few_answers(&self, shared: usize) -> Option<String> {
        let Self { evidence, cells: [_, b], samples: [first, _], trust, .. } = self;
        let unanswered = evidence.current(b).unanswered_gold.chunk_by(|a, b| a.item == b.item);
        let asked = shared + unanswered.filter(|item| first.has(item[0].item)).count();
        let required = evidence.settings.trust.min_answered;
        let answered = if asked > 0 { trust.answered.min(shared as f64 / asked as f64) } else { trust.answered };
        let [share, least] = [answered, required].map(words::percent);
        (!reaches(answered, required))
            .then(|| format!("It answered only {share} of its items, and {least} is required. {FIX_ERRORS}"))
    }

    /// Says so if the second owes its PASS to labels that it has no review for, or is no longer the reviewer that the
    /// labels are about.
    fn objection(&self, bounds: &Estimate) -> Option<String> {
        let Self { evidence, cells: [a, b], samples: [first, second], trust, .. } = self;
        let account = evidence.label_account(b);
        if account.missing.iter().any(|missing| first.has(missing.item)) {
            // Where the log narrowed the bounds, the missing labels move the narrowed ones as far as they move the value.
            let lowest = || {
                let worst = self.difference(&second.replacing(&account.stand_ins())).1.interval()?;
                Some(worst.low.max(bounds.interval()?.low + worst.value - self.difference(second).1.value()?))
            };
            if !lowest().is_some_and(|low| reaches(low, -evidence.settings.compare.margin)) {
                let objection = missing_labels::objection(evidence, &account);
                return Some(format!("Its {}. {}", objection.what, objection.way_out));
            }
        }
        let to_match = Bar { looks: Looks::One, ..Bar::new(evidence, a) }.kappa(first).interval();
        challenger::objection(evidence, b, trust, to_match.map_or(1.0, |kappa| kappa.low), false)
    }

    fn count_changes(&self, comparison: &mut Comparison, shared: &[SharedItem], contested: &[SharedItem]) {
        let Self { evidence, samples: [first, second], bar, .. } = self;
        let counted = |kind| shared.iter().filter(|item| change(second.scale(), item) == Some(kind)).count() as u64;
        comparison.n = shared.len() as u64;
        comparison.fixed = counted(ItemChange::Fixed);
        comparison.broken = counted(ItemChange::Broken);
        if let Some(failures) = &bar.failures {
            let of_kind = |kind| new_and_mended(failures, kind, [shared, contested]);
            [comparison.new_misses, comparison.mended_misses] = of_kind(ErrorKind::Miss);
            [comparison.new_false_alarms, comparison.mended_false_alarms] = of_kind(ErrorKind::FalseAlarm);
        }
        let side = |own: &Sample, other: &Sample| {
            let on_shared = own.only(|item| other.has(item[0].item));
            let [caught, false_alarms] = bar.on_kappa(0.0).rates(&on_shared);
            let counts = bar.failures.as_ref().map(|failures| failures.count(&on_shared));
            ComparedSide { caught, false_alarms, counts, cost: evidence.mean_cost(own.cell) }
        };
        comparison.sides = vec![side(first, second), side(second, first)];
    }
}

/// The interval narrows with the root of the labels, until it clears zero or the margin.
fn labels_needed(bounds: &Estimate, have: usize, margin: f64) -> u64 {
    let Some(Interval { value, low, high, .. }) = bounds.interval() else { return FIRST_BATCH };
    let distance = (value + margin).max(-value).max(TOLERANCE);
    let total = have as f64 * ((high - low) / 2.0 / distance).powi(2);
    ((total - have as f64).ceil().max(1.0) as u64).min(MOST_LABELS_NEEDED)
}
