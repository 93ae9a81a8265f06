//! People's pass rate, as a mix of two shares that the labels give. The mix is matched by one Beta distribution.

use super::{Labelled, SliceSample};
use crate::stats::{
    Estimate, Share, TOLERANCE, bisect,
    distribution::{beta_quantile, beta_shapes},
};

/// The pseudo-items that each bound adds to a share: toward that bound, and away from it. Jeffreys' prior has a half
/// each, and then covers too little where one outcome is rare.
const TOWARD: f64 = 0.65;
const AWAY: f64 = 0.35;

/// The passes in one stratum. `part` gives the share of an item that is in it, and `outcome` the share that passed.
fn passes(slice: &SliceSample, part: impl Fn(&Labelled) -> f64, outcome: fn(&Labelled) -> f64) -> Option<Share> {
    // The heaviest item counts as one. Kish's effective size would be too large where the errors are on heavy items.
    let heaviest = slice.labelled.iter().filter(|it| part(it) > 0.0).map(|it| it.weight).fold(TOLERANCE, f64::max);
    let counts = |it: &Labelled| [outcome(it), 1.0].map(|count| count * part(it) * it.weight / heaviest);
    Share::of_items(&slice.groups(), slice.labelled.iter().map(counts))
}

/// The mean and the variance of the share of passes among `unknown` more items, for the bound on one side.
fn predicted(stratum: Option<Share>, is_upper: bool, unknown: f64) -> [f64; 2] {
    let [passed, items] = Share::counts(stratum);
    // An outcome that was never seen may not exist, so the bound on the other side does not count on it.
    let away = |seen: f64| if seen > TOLERANCE { seen + AWAY } else { seen };
    let [a, b] =
        if is_upper { [passed + TOWARD, away(items - passed)] } else { [away(passed), items - passed + TOWARD] };
    let mean = a / (a + b);
    [mean, mean * (1.0 - mean) / (a + b + 1.0) * (1.0 + (a + b) / unknown.max(1.0))]
}

/// A bound on the share of passes among `unknown` items, of which `mix` are from the second stratum.
fn mixed_bound(strata: [Option<Share>; 2], mix: f64, unknown: f64, is_upper: bool, tail: f64) -> f64 {
    let (mut mean, mut variance) = (0.0, 0.0);
    for (stratum, share) in strata.into_iter().zip([1.0 - mix, mix]) {
        let [own_mean, own_variance] = predicted(stratum, is_upper, share * unknown);
        mean += share * own_mean;
        variance += share * share * own_variance;
    }
    // The share moves in whole items. Without a continuity correction, no bound would reach "all of them pass".
    let half_an_item = 0.5 / unknown.max(1.0);
    match beta_shapes(mean, variance) {
        Some([a, b]) if is_upper => beta_quantile(1.0 - tail, a, b) + half_an_item,
        Some([a, b]) => beta_quantile(tail, a, b) - half_an_item,
        None => f64::from(is_upper),
    }
}

/// The slice's items without a label, as independent ones.
fn unknown_items(slice: &SliceSample) -> f64 {
    let group_size = slice.count() / slice.groups().count().map_or(slice.count(), |groups| groups as f64);
    slice.unlabelled_share * slice.judged.count / group_size
}

/// Weighs the labels of each rating to its share of the slice. `unlabelled` is the share of the items taken as unknown.
pub fn post_stratified(slice: &SliceSample, uses_reviewer: bool, unlabelled: f64, tail: f64) -> Estimate {
    let rating = |it: &Labelled| if uses_reviewer { it.reviewer } else { 1.0 };
    let strata = [passes(slice, |it| 1.0 - rating(it), |it| it.human), passes(slice, rating, |it| it.human)];
    let rated_pass = slice.judged.mean().filter(|_| uses_reviewer).unwrap_or(1.0);
    let [failed, passed] = strata.map(|stratum| stratum.map_or(slice.mean(|it| it.human), |it| it.value));
    let with_mix = |mix: f64| (1.0 - mix) * failed + mix * passed;

    let of_labelled = slice.labelled.iter().map(rating).sum::<f64>() / slice.count();
    let mix = ((rated_pass - (1.0 - unlabelled) * of_labelled) / unlabelled).clamp(0.0, 1.0);
    // When every item is taken as unknown, the figure is about the system and not about so many of its items.
    let unknown = if unlabelled < 1.0 { unknown_items(slice) } else { f64::MAX };
    let [low, high] = [false, true].map(|is_upper| mixed_bound(strata, mix, unknown, is_upper, tail) - with_mix(mix));
    let value = with_mix(rated_pass);
    Estimate::new(value, value + unlabelled * low.min(0.0), value + unlabelled * high.max(0.0), 1.0 - 2.0 * tail)
}

/// The pass rate at which the reviewer's two error rates would give its share of passes in the slice.
///
/// The bounds are the rates at which that share is only just within chance, as in Fieller's method.
pub fn from_error_rates(slice: &SliceSample, tail: f64) -> Estimate {
    let rating = |it: &Labelled| it.reviewer;
    let strata = [passes(slice, |it| 1.0 - it.human, rating), passes(slice, |it| it.human, rating)];
    let (rated_pass, unknown) = (slice.judged.mean().unwrap_or(0.0), unknown_items(slice));
    let [of_failures, of_good] = strata.map(|stratum| stratum.map_or(0.0, |it| it.value));
    let value = (rated_pass - of_failures) / (of_good - of_failures);
    // More good work means more passes, so the highest rate is the one whose fewest passes are those seen.
    let is_past = |rate, is_upper: bool| mixed_bound(strata, rate, unknown, !is_upper, tail) >= rated_pass;
    let [low, high] = [0, 1].map(|side| bisect(1.0, 1e-6, |rate| is_past(rate, side == 1))[side]);
    if high - low < 1e-5 {
        return Estimate::undefined(Estimate::RULED_OUT);
    }
    Estimate::new(value.clamp(low, high), low, high, 1.0 - 2.0 * tail)
}
