//! Does the reviewer give the same rating when it is asked again?

use super::{AuditDefinition, AuditOutcome, Subject, shortfall};
use crate::{
    evidence::CrossTable,
    stats::{Share, wilson},
    words::of,
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "self_consistency",
    title: "Does the reviewer agree with itself?",
    needs: "Repeats: two or more rows by one reviewer with the same item, dimension, version, `round` and `order`.",
    all_clear: "",
    run: |subject| Vec::from_iter(examine(subject)),
    raises: None,
};

fn examine(subject @ &Subject { evidence, cell, scale, .. }: &Subject) -> Option<AuditOutcome> {
    let repeats = evidence.current(cell).repeats.iter();
    let groups = evidence.groups.among(repeats.clone().map(|it| it.item));
    let same = Share::of_items(&groups, repeats.clone().map(|it| [(it.earlier == it.later).into(), 1.0]))?;
    let crossed = CrossTable::of_repeats(evidence, scale, repeats.clone());
    let changed = repeats.clone().filter(|it| it.earlier != it.later).count();
    let case = format!("changed its rating on {}", of(changed as u64, repeats.len() as u64, "item"));
    let mut outcome = subject.outcome(repeats.len(), format!("Asked again, it {case}."));
    outcome.measure("kappa with its own earlier rating", crossed.kappa(0.025), Some(1.0));
    if let Some((p, size)) = shortfall(evidence, &crossed) {
        let remark = "It does not even agree with itself: lower its temperature, or take the majority of several runs.";
        outcome.test(p, size, case, remark);
    }
    outcome.measure("share with the same rating twice", same.bounded_by(wilson), Some(1.0));
    Some(AuditOutcome { examined: 2 * outcome.examined, ..outcome })
}
