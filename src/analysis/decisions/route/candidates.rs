//! The rules that a search tries, and the part of the chance of false trust that each may spend.
//!
//! Each kind of rule gets an equal part, which it shares among all the rules of that kind that might have been tried
//! (Bonferroni). Reviewers and slices are shortlisted by looking at the labels, so those that were left out count too.

use itertools::Itertools;
use statrs::function::factorial::binomial;

use super::{member::Member, rule::RoutingRule};
use crate::{
    evidence::item_mean,
    ingest::name_hash,
    ratings::{Slicer, join},
    stats::sort_key,
};

/// Thresholds are tried at this many quantiles of what a reviewer states.
const THRESHOLDS: usize = 9;
/// A field with more values than this among the labelled items is not searched.
const MOST_SLICES: usize = 30;

/// A rule, and among how many its chance of false trust is divided.
pub type Candidate<'a> = (RoutingRule<'a>, f64);

/// `eligible` is the number of cells from which the `members` were shortlisted.
pub fn all<'a>(members: &'a [Member], eligible: usize) -> Vec<Candidate<'a>> {
    let for_each_member = |rules: &dyn Fn(RoutingRule<'a>, &Member) -> Vec<Candidate<'a>>| {
        let rules =
            members.iter().flat_map(|it| rules(RoutingRule { members: vec![it], ..RoutingRule::default() }, it));
        rules.map(|(rule, among)| (rule, among * eligible as f64)).collect_vec()
    };
    // Each size of panel gets an equal part.
    let panels = members.iter().powerset().filter(|panel| panel.len() > 1).map(|panel| {
        let among = (members.len() - 1) as f64 * binomial(eligible as u64, panel.len() as u64);
        (RoutingRule { members: panel, ..RoutingRule::default() }, among)
    });
    let mut kinds = vec![
        for_each_member(&|alone, _| vec![(alone, 1.0)]),
        panels.collect(),
        for_each_member(&|alone, member| {
            let has_repeats = !member.evidence.cell_ratings(member.cell).repeats.is_empty();
            Vec::from_iter(has_repeats.then_some((RoutingRule { repeats_agree: true, ..alone }, 1.0)))
        }),
        for_each_member(&|alone, member| {
            let stated = member.labelled.iter().filter_map(|it| member.confidence(it));
            thresholds(stated.collect(), |least| RoutingRule { min_confidence: Some(least), ..alone.clone() })
        }),
        for_each_member(&|alone, member| {
            let margins = member.labelled.iter().filter_map(|it| member.margin(it));
            thresholds(margins.collect(), |least| RoutingRule { min_margin: Some(least), ..alone.clone() })
        }),
    ];
    let fields = members.first().map_or(0, |member| member.evidence.settings.by.len());
    kinds.extend((0..fields).map(|field| for_each_member(&|alone, _| slices(&alone, field))));
    let in_use = kinds.iter().filter(|rules| !rules.is_empty()).count() as f64;
    kinds.into_iter().flatten().map(|(rule, among)| (rule, among * in_use)).collect()
}

/// Round thresholds at the deciles of `values`, less those that would admit everything.
fn thresholds<'a>(mut values: Vec<f64>, rule: impl Fn(f64) -> RoutingRule<'a>) -> Vec<Candidate<'a>> {
    values.sort_unstable_by(f64::total_cmp);
    let Some((&lowest, &highest)) = values.first().zip(values.last()) else { return Vec::new() };
    // Two digits of the range are kept, so that confidences that all lie above 0.99 are still told apart.
    let unit = 10f64.powf((1.0 - (highest - lowest).log10().floor()).clamp(0.0, 8.0));
    let rounded_down = |decile: usize| (values[decile * values.len() / (THRESHOLDS + 1)] * unit + 1e-6).floor() / unit;
    let thresholds = (1..=THRESHOLDS).map(rounded_down).filter(|&least| least > lowest).dedup().collect_vec();
    thresholds.iter().map(|&least| (rule(least), thresholds.len() as f64)).collect()
}

/// The reviewer's most accurate slice, its two most accurate, and so on. Each number of slices gets an equal part.
fn slices<'a>(alone: &RoutingRule<'a>, field: usize) -> Vec<Candidate<'a>> {
    let member = alone.members[0];
    let items = join(member.sample.pairs(), &member.labelled);
    let agreed =
        items.filter_map(|(item, it)| Some((member.slice(&it[0], field)?, item_mean(item, |it| it.agrees().into()))));
    let by_slice = agreed.into_group_map();
    let values = Some(by_slice.len()).filter(|&values| values <= MOST_SLICES).unwrap_or(0);
    let accuracy = |key: &u64| (by_slice[key].iter().sum::<f64>() + 1.0) / (by_slice[key].len() + 2) as f64;
    // A value that is too long to be kept whole could not be pinned.
    let keys =
        by_slice.keys().copied().filter(|&key| name_hash(&Slicer::Field(field).name(member.evidence, key)) == key);
    let ranked = keys.sorted_by_key(|key| (-sort_key(accuracy(key)), *key)).collect_vec();
    let best = |size: usize| {
        let rule = RoutingRule { slices: vec![(field, ranked[..size].to_vec())], ..alone.clone() };
        (rule, (values - 1) as f64 * binomial(values as u64, size as u64))
    };
    (1..values.min(ranked.len() + 1)).map(best).collect()
}
