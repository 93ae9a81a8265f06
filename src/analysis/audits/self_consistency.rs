//! Does the reviewer give the same rating when it is asked again?

use super::{AuditDefinition, AuditOutcome, Remark, each_cell, shortfall};
use crate::{
    evidence::{CrossTable, Evidence},
    ratings::Cell,
    stats::grouped::GroupedMean,
    words::{of, whole},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "self_consistency",
    title: "Does the reviewer agree with itself?",
    needs: "Repeats: two or more rows by one reviewer with the same item, dimension, version, `round` and `order`.",
    run: |evidence, _| each_cell(evidence, |cell| examine(evidence, cell)),
    raises: None,
};

fn examine(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    let repeats = &evidence.current(cell).repeats;
    let same =
        GroupedMean::of(repeats.iter().map(|it| (evidence.groups.of(it.item), f64::from(it.earlier == it.later))))?;
    let crossed = CrossTable::of_levels(
        evidence,
        evidence.scale(cell),
        repeats.iter().map(|it| (it.item, [it.earlier, it.later])),
    );

    let case =
        format!("changed its rating on {}", of(whole(same.count * (1.0 - same.mean)), whole(same.count), "item"));
    let mut outcome = AuditOutcome::new(evidence, cell, repeats.len(), format!("Asked again, it {case}."));
    outcome.measure("kappa with its own earlier rating", crossed.kappa(0.025), Some(1.0));
    if let Some((p, size)) = shortfall(evidence, |tail| crossed.kappa(tail)) {
        let remark = "It does not even agree with itself: lower its temperature, or take the majority of several runs.";
        outcome.test(p, size, case, Remark::Cause(remark.into()));
    }
    outcome.measure("share with the same rating twice", same.share(), Some(1.0));
    Some(AuditOutcome { examined: 2 * outcome.examined, all_clear: "", ..outcome })
}
