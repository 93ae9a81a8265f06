//! The rules that a search tries, and the part of the chance of false trust that each may spend.
//!
//! Each kind of rule gets an equal part, which it shares among all the rules of that kind that might have been tried
//! (Bonferroni). Reviewers and slices are shortlisted by looking at the labels, so those that were left out count too.

use std::collections::BTreeMap;

use itertools::Itertools;
use statrs::function::factorial::binomial;

use super::{
    opinions::LabelledOpinions,
    rule::{AdmittedSlices, RoutingRule},
};
use crate::{
    evidence::item_mean,
    ingest::name_hash,
    ratings::{Slicer, cell_ratings::join},
};

/// Thresholds are tried at this many quantiles of what a reviewer states.
const THRESHOLDS: usize = 9;

/// A field with more values than this among the labelled items is not searched.
const MOST_SLICES: usize = 30;

/// A rule, and its part of the chance of false trust.
pub struct CandidateRule {
    pub rule: RoutingRule,
    pub error_share: f64,
}

/// `eligible` is the number of cells from which those of `opinions` were shortlisted.
pub fn all(opinions: &LabelledOpinions, eligible: usize) -> Vec<CandidateRule> {
    let (evidence, cells) = (opinions.evidence, &opinions.cells);
    let for_each_reviewer = |rules: &dyn Fn(usize) -> Vec<CandidateRule>| {
        let rules = (0..cells.len()).flat_map(rules);
        rules.map(|it| CandidateRule { error_share: it.error_share / eligible as f64, ..it }).collect::<Vec<_>>()
    };
    let whole = |rule| vec![CandidateRule { rule, error_share: 1.0 }];
    let mut kinds = vec![
        for_each_reviewer(&|member| whole(alone(member))),
        panels(cells.len(), eligible),
        for_each_reviewer(&|member| match evidence.cell_ratings(cells[member]).repeats.is_empty() {
            true => Vec::new(),
            false => whole(RoutingRule { repeats_agree: true, ..alone(member) }),
        }),
        for_each_reviewer(&|member| {
            let stated = opinions.opinions[member].iter().filter_map(|opinion| opinion.confidence(evidence));
            thresholds(stated.collect(), |least| RoutingRule { min_confidence: Some(least), ..alone(member) })
        }),
        for_each_reviewer(&|member| {
            let margins =
                opinions.opinions[member].iter().filter_map(|opinion| opinion.margin(evidence, cells[member]));
            thresholds(margins.collect(), |least| RoutingRule { min_margin: Some(least), ..alone(member) })
        }),
    ];
    let fields = 0..evidence.settings.by.len();
    kinds.extend(fields.map(|field| for_each_reviewer(&|member| slices(opinions, member, field))));
    kinds.retain(|rules| !rules.is_empty());
    let share = 1.0 / kinds.len() as f64;
    kinds.into_iter().flatten().map(|it| CandidateRule { error_share: it.error_share * share, ..it }).collect()
}

fn alone(member: usize) -> RoutingRule {
    RoutingRule { members: [member].into_iter().collect(), ..RoutingRule::default() }
}

/// Every set of two or more of the shortlisted reviewers. Each size of set gets an equal part.
fn panels(shortlisted: usize, eligible: usize) -> Vec<CandidateRule> {
    let panel = |set: u32| {
        let members = (0..shortlisted).filter(|member| set >> member & 1 == 1).collect();
        let error_share = 1.0 / (shortlisted - 1) as f64 / binomial(eligible as u64, set.count_ones().into());
        CandidateRule { rule: RoutingRule { members, ..RoutingRule::default() }, error_share }
    };
    (0..1 << shortlisted).filter(|set: &u32| set.count_ones() > 1).map(panel).collect()
}

/// Round thresholds at the deciles of `values`, less those that would admit everything.
fn thresholds(mut values: Vec<f64>, rule: impl Fn(f64) -> RoutingRule) -> Vec<CandidateRule> {
    values.sort_unstable_by(f64::total_cmp);
    let Some((&lowest, &highest)) = values.first().zip(values.last()) else { return Vec::new() };
    // Two digits of the range are kept, so that confidences that all lie above 0.99 are still told apart.
    let unit = 10f64.powf((1.0 - (highest - lowest).log10().floor()).clamp(0.0, 8.0));
    let rounded_down = |decile: usize| (values[decile * values.len() / (THRESHOLDS + 1)] * unit + 1e-6).floor() / unit;
    let thresholds = (1..=THRESHOLDS).map(rounded_down).filter(|&least| least > lowest).dedup().collect_vec();
    let error_share = 1.0 / thresholds.len() as f64;
    thresholds.into_iter().map(|least| CandidateRule { rule: rule(least), error_share }).collect()
}

/// The reviewer's most accurate slice, its two most accurate, and so on. Each number of slices gets an equal part.
fn slices(opinions: &LabelledOpinions, member: usize, field: usize) -> Vec<CandidateRule> {
    let (evidence, slicer) = (opinions.evidence, Slicer::Field(field));

    // For each slice, the items that the reviewer got right, and all its items.
    let mut counts = BTreeMap::<u64, [f64; 2]>::new();
    for (item, opinion) in join(opinions.samples[member].pairs(), &opinions.opinions[member]) {
        let Some(key) = opinion[0].slice(evidence, field) else { continue };
        let [right, all] = counts.entry(key).or_default();
        *right += item_mean(item, |pair| pair.agrees().into());
        *all += 1.0;
    }
    if counts.len() > MOST_SLICES {
        return Vec::new();
    }
    let values = counts.len();
    // A value that is too long to be kept whole could not be pinned.
    counts.retain(|&key, _| name_hash(&slicer.name(evidence, key)) == key);
    let mut ranked: Vec<_> = counts.into_iter().map(|(key, [right, all])| ((right + 1.0) / (all + 2.0), key)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = |size: usize| {
        let keys = ranked[..size].iter().map(|(_, key)| *key).collect();
        let error_share = 1.0 / (values - 1) as f64 / binomial(values as u64, size as u64);
        let rule = RoutingRule { slices: vec![AdmittedSlices { field, keys }], ..alone(member) };
        CandidateRule { rule, error_share }
    };
    (1..values.min(ranked.len() + 1)).map(best).collect()
}
