//! Is the reviewer right as often as it says that it is?

use super::{AuditDefinition, AuditOutcome, Remark, each_cell, items};
use crate::{
    evidence::Evidence,
    ingest::OptionalField,
    ratings::{Cell, RatingPair},
    report::Code,
    stats::calibration::{Forecast, brier, calibration_error, overconfidence},
    words::{count, percent},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "calibration",
    title: "Is the reviewer right as often as it says?",
    needs: "`confidence`, from 0 to 1, on 10 or more ratings of items with gold.",
    run: |evidence, _| each_cell(evidence, |cell| examine(evidence, cell)),
    raises: Some(Code::Overconfident),
};

const FEWEST_ITEMS: usize = 10;
const BINS: usize = 10;

/// The gap between confidence and agreement that matters.
const MATTERS: f64 = 0.1;

fn examine(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    let columns = Some(&evidence.rows.columns).filter(|columns| columns.any(OptionalField::Confidence))?;
    let forecast = |item: &[RatingPair]| {
        let stated =
            |pair: &RatingPair| columns.optional(pair.row, OptionalField::Confidence).map(OptionalField::number);
        let weight = Some(items::mean(item, |pair| stated(pair).map_or(0.0, |_| 1.0))).filter(|&it| it > 0.0)?;
        Some(Forecast {
            group: evidence.groups.of(item[0].item),
            chance: items::mean(item, |pair| stated(pair).unwrap_or(0.0)) / weight,
            outcome: items::mean(item, |pair| {
                f64::from(stated(pair).is_some() && pair.reviewer_level == pair.human_level)
            }) / weight,
        })
    };
    let forecasts: Vec<_> = evidence.diagnostic(cell).items().filter_map(forecast).collect();
    let (gap, p) = overconfidence(&forecasts).filter(|_| forecasts.len() >= FEWEST_ITEMS)?;
    let mean = |of: fn(&Forecast) -> f64| forecasts.iter().map(of).sum::<f64>() / forecasts.len() as f64;
    let (sure, right) = (mean(|it| it.chance), mean(|it| it.outcome));
    let case = format!(
        "was {} sure on average and matched people on {} of {}",
        percent(sure),
        percent(right),
        count(forecasts.len() as u64, "item")
    );
    let mut outcome = AuditOutcome::new(evidence, cell, forecasts.len(), format!("It {case}."));
    outcome.measure("confidence minus agreement with people", gap, Some(0.0));
    let remark = Remark::Cause("It is surer than it is right: do not rely on its `confidence`.".into());
    outcome.test(p, (sure - right) / MATTERS, case, remark);
    outcome.measure("expected calibration error", calibration_error(&forecasts, BINS), Some(0.0));
    outcome.measure("Brier score", brier(&forecasts), None);
    Some(AuditOutcome {
        all_clear: "That shows no overconfidence that is beyond chance and large enough to matter.",
        ..outcome
    })
}
