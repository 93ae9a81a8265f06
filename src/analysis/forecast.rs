//! About how many more labels would decide a cell.

use super::bar::{Bar, Class};
use crate::{
    evidence::{MOST_LABELS_NEEDED, Sample},
    report::Verdict,
    stats::{Share, TOLERANCE, Table, Weights, fewest},
    words,
};

/// The true kappa that is planned for while the labels say too little.
pub const GOOD_KAPPA: f64 = 0.9;

/// A higher kappa is drawn toward this, so that a few perfect labels do not promise more of the same.
const USUAL_KAPPA: f64 = 0.75;

/// The strength of that pull, in items on which chance alone would disagree.
const USUAL_WEIGHT: f64 = 3.0;

/// Kappa is also drawn toward the threshold, by this many such items. It matters where one class is rare, since a few
/// of its items put kappa far from the threshold by luck alone.
const THRESHOLD_WEIGHT: f64 = 1.0;

/// A reviewer that gives one rating more often than this may be a rubber stamp, so its ratings say no more of the work.
const MOST_UNEVEN: f64 = 0.95;

/// The median distance of a normal value from its mean, in standard errors.
const MEDIAN_ERROR: f64 = 0.6745;

/// A cell is on the threshold when both bounds are this near to it, and it would take this many times its labels.
const NEAR_THRESHOLD: f64 = 0.15;
const MANY_TIMES: u64 = 5;

/// What would probably turn a sample into a PASS or a FAIL.
#[derive(Default)]
pub struct Forecast {
    /// The further labels, if they are picked as those so far were.
    pub labels: u64,
    /// Under a bar on rates, the further failures and good items among them.
    pub failures: Option<u64>,
    pub good: Option<u64>,
}

impl Forecast {
    pub fn of(bar: &Bar, sample: &Sample) -> Self {
        Self::like(bar, sample, sample, &[])
    }

    /// For `sample`, if further labels are like those of `model`. While that has none, the `counts` of the reviewer's
    /// ratings are the only sign of how uneven the classes are.
    pub fn like(bar: &Bar, sample: &Sample, model: &Sample, counts: &[f64]) -> Self {
        let commonest = |counts: &[f64]| counts.iter().copied().fold(0.0, f64::max);
        let classes = model.independent_table().row_totals().to_vec();
        let common = match model.is_empty() {
            true => (commonest(counts) / (counts.iter().sum::<f64>() + 1.0)).clamp(0.5, MOST_UNEVEN),
            false => (commonest(&classes) + 0.5) / (classes.iter().sum::<f64>() + 1.0),
        };
        let by_kappa = bar.required.min_kappa.map(|min_kappa| for_kappa(bar, min_kappa, sample, model, common));
        let [failures, good] = [Class::Failures, Class::Good].map(|class| for_rate(bar, class, sample, model));
        let parts: Vec<_> = [by_kappa, failures.map(|it| it.0), good.map(|it| it.0)].into_iter().flatten().collect();
        // One part that fails is enough for a FAIL, and a PASS needs them all.
        let failing = parts.iter().filter(|part| part.verdict == Verdict::Fail).map(|part| part.labels).min();
        let labels = failing.or(parts.iter().map(|part| part.labels).max()).unwrap_or(0);
        let decides = |(part, items): &(Part, u64)| *items > 0 && failing.is_none_or(|labels| part.labels == labels);
        let [failures, good] = [failures, good].map(|class| Some(class.filter(decides)?.1));
        let too_few = least_labels(bar, sample).saturating_sub(sample.count());
        Self { labels: labels.max(too_few).max(1), failures, good }
    }
}

/// The further labels that one part of the bar needs, and what it would then say.
#[derive(Clone, Copy)]
struct Part {
    labels: u64,
    verdict: Verdict,
}

/// The fewest further items after which `verdict` is not BLOCKED.
fn until_decided(verdict: impl Fn(u64) -> Verdict) -> Part {
    let labels = fewest(MOST_LABELS_NEEDED, |more| verdict(more) != Verdict::Blocked);
    Part { labels, verdict: verdict(labels) }
}

/// Whether an undecided cell's kappa is known to be so near the threshold that labelling more is a poor plan.
pub fn is_on_threshold(bar: &Bar, sample: &Sample) -> bool {
    let is_near = |bound: f64| bar.required.min_kappa.is_some_and(|least| (bound - least).abs() <= NEAR_THRESHOLD);
    bar.kappa(sample).interval().is_some_and(|kappa| is_near(kappa.low) && is_near(kappa.high))
        && Forecast::of(bar, sample).labels >= (MANY_TIMES * sample.count()).min(MOST_LABELS_NEEDED)
}

/// The fewest labels on which a verdict may rest.
fn least_labels(bar: &Bar, sample: &Sample) -> u64 {
    (bar.min_human as f64 * sample.design_effect() - TOLERANCE).ceil() as u64
}

/// The shares that further labels will probably have, once there are enough labels to say.
fn likely_shares(bar: &Bar, min_kappa: f64, sample: &Sample) -> Option<Table> {
    let table = sample.independent_table();
    let classes = table.row_totals().iter().filter(|&&items| items > 0.0).count();
    if classes < 2 || sample.count() < least_labels(bar, sample) {
        return None;
    }
    // The kappa of a table that was picked within strata is not that of the log, so it is not drawn toward anything.
    match sample.readings().any(|reading| reading.is_some()) {
        true => Some(table.scaled(1.0 / table.total())),
        false => likely_reviewer(&table, sample.kappa_weights(), min_kappa),
    }
}

/// `common` is the share of the commonest class, which is planned for while the labels say too little.
fn for_kappa(bar: &Bar, min_kappa: f64, sample: &Sample, model: &Sample, common: f64) -> Part {
    let (table, design_effect) = (sample.independent_table(), model.design_effect());
    let Some(likely) = likely_shares(bar, min_kappa, model) else {
        let perfect = Table::of_squares(2, [(0, 0, common), (1, 1, 1.0 - common)].into_iter());
        let planned = perfect.with_kappa(Weights::Unweighted, GOOD_KAPPA).unwrap_or(perfect);
        let uniform = sample.with([]).unweighted();
        let then = |more| planned.scaled((sample.count() + more) as f64 / design_effect);
        return until_decided(|more| bar.on_table(&uniform, &then(more)).unwrap_or_default());
    };
    // A sample that lacks some of the model's labels has a smaller table, so its items count as more like the model's.
    let so_far = if sample.levels() == model.levels() { table } else { likely.scaled(table.total()) };
    if bar.on_table(sample, &sample.independent_table()) == Some(Verdict::Pass) {
        return Part { labels: 0, verdict: Verdict::Pass };
    }
    let then = |more| so_far.plus(&likely.scaled(more as f64 / design_effect));
    until_decided(|more| bar.on_table(model, &then(more)).unwrap_or_default())
}

/// The labels that the bar on one class needs, and the items of that class among them.
fn for_rate(bar: &Bar, class: Class, sample: &Sample, model: &Sample) -> Option<(Part, u64)> {
    let (least, failures) = (bar.least_right(class)?, bar.failures.as_ref()?);
    if bar.on_class(sample, class) == Some(Verdict::Pass) {
        return Some((Part { labels: 0, verdict: Verdict::Pass }, 0));
    }
    let trials = |sample: &Sample| Share::counts(failures.right_on(class, sample, sample.first_reading()));
    let ([right, all], [model_right, model_all]) = (trials(sample), trials(model));
    // A few items are drawn toward a reviewer that errs a quarter as often as the bar allows.
    let planned = (model_right + USUAL_WEIGHT * (1.0 - (1.0 - least) / 4.0)) / (model_all + USUAL_WEIGHT);
    let then = |more: u64| bar.rate_bounds(right + planned * more as f64, all + more as f64);
    let Part { labels: trials_needed, verdict } = until_decided(|more| bar.holds(&then(more), least));

    let counts = failures.count(model);
    let labelled = if class == Class::Failures { counts.failures } else { counts.good };
    let items = trials_needed as f64 * ((labelled + 1.0) / (model_all + 1.0)).max(1.0);
    let labels = items * (counts.failures + counts.good + 1.0) / (labelled + 0.5);
    let [labels, items] = [labels, items].map(|it| words::whole(it.ceil()).min(MOST_LABELS_NEEDED));
    Some((Part { labels, verdict }, items))
}

/// The shares of a table like this one, whose kappa is as far from the threshold as the true one is at the median.
///
/// An estimate near the threshold is usually further from it in truth, by a part of its standard error.
fn likely_reviewer(table: &Table, weights: Weights, threshold: f64) -> Option<Table> {
    let kappa = table.kappa(weights)?;
    let by_chance = table.chance_disagreements(weights);
    let centre = kappa.min((by_chance * kappa + USUAL_WEIGHT * USUAL_KAPPA) / (by_chance + USUAL_WEIGHT));
    let error = table.with_kappa(weights, centre)?.kappa_deviation(weights)? / table.total().sqrt();
    let distance = ((centre - threshold).abs().powi(3) + (MEDIAN_ERROR * error).powi(3)).cbrt();
    let distance = distance * by_chance / (by_chance + THRESHOLD_WEIGHT);
    let planned = (threshold + distance.copysign(centre - threshold)).min(centre.max(threshold.midpoint(1.0)));
    table.with_kappa(weights, planned)
}
