//! Is the reviewer right as often as it says that it is?

use super::{AuditDefinition, AuditOutcome, Subject};
use crate::{
    evidence::item_mean,
    ingest::OptionalField,
    ratings::RatingPair,
    report::Code,
    stats::calibration::{Forecast, brier, calibration_error, overconfidence},
    words::{count, percent},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "calibration",
    title: "Is the reviewer right as often as it says?",
    needs: "`confidence`, from 0 to 1, on 10 or more ratings of items with gold.",
    all_clear: "That shows no overconfidence that is beyond chance and large enough to matter.",
    run: |subject| Vec::from_iter(examine(subject)),
    raises: Some(Code::Overconfident),
};

const FEWEST_ITEMS: usize = 10;
const BINS: usize = 10;
/// The gap between confidence and agreement that matters.
const MATTERS: f64 = 0.1;

fn examine(subject: &Subject) -> Option<AuditOutcome> {
    let columns = subject.has(OptionalField::Confidence).then_some(&subject.evidence.rows.columns)?;
    let stated = |pair: &RatingPair| columns.optional(pair.row, OptionalField::Confidence).map(OptionalField::number);
    let forecast = |item: &[RatingPair]| {
        let weight = Some(item_mean(item, |pair| stated(pair).is_some().into())).filter(|&it| it > 0.0)?;
        let chance = item_mean(item, |pair| stated(pair).unwrap_or(0.0)) / weight;
        let outcome = item_mean(item, |pair| f64::from(stated(pair).is_some() && pair.agrees())) / weight;
        Some(Forecast { group: subject.group(item), chance, outcome })
    };
    let forecasts: Vec<_> = subject.sample.items().filter_map(forecast).collect();
    let gap = overconfidence(&forecasts).filter(|_| forecasts.len() >= FEWEST_ITEMS)?;
    let sure = forecasts.iter().map(|it| it.chance).sum::<f64>() / forecasts.len() as f64;
    let items = count(forecasts.len() as u64, "item");
    let case =
        format!("was {} sure on average and matched people on {} of {items}", percent(sure), percent(sure - gap.value));

    let mut outcome = subject.outcome(forecasts.len(), format!("It {case}."));
    outcome.measure("confidence minus agreement with people", gap.bounds(0.025).clamped(-1.0, 1.0), Some(0.0));
    let remark = "It is surer than it is right: do not rely on its `confidence`.";
    outcome.test(gap.tails(0.0)[0], gap.value / MATTERS, case, remark);
    outcome.measure("expected calibration error", calibration_error(&forecasts, BINS), Some(0.0));
    outcome.measure("Brier score", brier(&forecasts), None);
    Some(outcome)
}
