//! On which kinds of item is the reviewer weak?

use itertools::Itertools;

use super::{AuditDefinition, AuditOutcome, Subject};
use crate::{
    evidence::item_error,
    ingest::OptionalField,
    ratings::RatingPair,
    report::Code,
    stats::{Statistic, Weights, distribution::beta_cdf, wilson},
    words::{count, figure, percent},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "slices",
    title: "On which kinds of item is the reviewer weak?",
    needs: "`--by FIELD`, for a field with two or more values, one of them on 5 or more independent items with gold.",
    all_clear: "Chance could explain that, or it is too small to matter.",
    run: |subject| (0..subject.evidence.settings.by.len()).filter_map(|by| examine(subject, by)).collect(),
    raises: Some(Code::WeakSlice),
};

const FEWEST_ITEMS: f64 = 5.0;
/// The shortfall from the other items that matters: in the share that match, and as a share of the range.
const MATTERS_ON_LABELS: f64 = 0.1;
const MATTERS_ON_SCORES: f64 = 0.05;
/// The miss, as a share of the range, that a slice of scores is taken to lack only by luck.
const FAR_MISS: f64 = 0.25;

fn examine(subject @ &Subject { evidence, scale, ref sample, .. }: &Subject, by: usize) -> Option<AuditOutcome> {
    let (rows, field) = (&evidence.rows, &evidence.settings.by[by]);
    let key = |it: &RatingPair| {
        [it.row, it.gold_row].into_iter().find_map(|row| rows.fact(it.item, row, OptionalField::Slice(by)))
    };
    let error = |item| (subject.group(item), item_error(scale, Weights::Linear, item));
    let errors = sample.items().map(|item| (key(&item[0]), error(item))).collect_vec();
    let all =
        Statistic::mean(errors.iter().map(|it| it.1), 1.0).filter(|_| !errors.iter().map(|it| it.0).all_equal())?;
    let (items, is_graded) = (errors.len() as f64, scale.is_graded());
    let slice = |(key, own): (Option<u64>, Vec<_>)| {
        let size = own.len() as f64;
        let part =
            Statistic::mean(own, if is_graded { FAR_MISS } else { 1.0 }).filter(|part| part.items >= FEWEST_ITEMS)?;

        let name =
            key.map_or(Some(format!("no {field}")), |key| Some(format!("{field} = {}", rows.slice_names.get(&key)?)))?;
        Some((is_worse(&part, &all, size / items), name, key, part, size))
    };
    let slices = errors.into_iter().into_group_map().into_iter().filter_map(slice);
    let slices = slices.sorted_by(|a, b| a.0.total_cmp(&b.0).then_with(|| (&a.1, a.2).cmp(&(&b.1, b.2)))).collect_vec();

    let matters = if is_graded { MATTERS_ON_SCORES } else { MATTERS_ON_LABELS };
    let mut outcome = subject.outcome(items as usize, String::new());
    for (p, name, _, part, size) in slices {
        let errors = [part.value, ((all.value * items - part.value * size) / (items - size)).max(0.0)];
        let on = count(size as u64, "item");
        let (case, agreement) = if is_graded {
            let [here, rest] = errors.map(|error| figure(error * scale.span()));
            let agreement = part.bounds(0.025).map(|error| 1.0 - error).clamped(0.0, 1.0);
            (format!("was {here} from people on {on} with {name}, against {rest} on the rest"), agreement)
        } else {
            let [here, rest] = errors.map(|error| percent(1.0 - error));
            let agreement = wilson((1.0 - part.value) * part.items, part.items);
            (format!("matched people on {here} of {on} with {name}, against {rest} of the rest"), agreement)
        };
        outcome.measure(format!("agreement on items with {name}"), agreement, Some(1.0 - all.value)).n = size as u64;
        let remark = format!("It is weak on items with {name}: give the rubric guidance for those.");
        outcome.test(p, (errors[0] - errors[1]) / matters, case, remark);
    }
    let slices = count(outcome.tests.len() as u64, "slice");
    outcome.result.summary = format!("Of {slices} by {field}, the most doubtful: it {}.", outcome.tests.first()?.case);
    Some(outcome)
}

/// The one-sided p-value against a slice, which has this `share` of all the items, being drawn from them at random.
///
/// Large errors are rare, so the tail of t is too thin. This is the binomial tail, on as many trials as give the right
/// variance: the larger of those that all the items and the slice suggest.
fn is_worse(part: &Statistic, all: &Statistic, share: f64) -> f64 {
    let dispersion = |variance: f64, mean: f64| variance / (mean * (1.0 - mean)).max(1e-12);
    let of_all = dispersion(all.variance * (all.items / part.items).max(1.0 / share), all.value);
    let trials = 1.0 / (of_all.max(dispersion(part.variance, part.value)).max(1e-9) * (1.0 - share));
    if part.value > all.value {
        beta_cdf(all.value, trials * part.value, trials * (1.0 - part.value).max(0.0) + 1.0)
    } else {
        1.0
    }
}
