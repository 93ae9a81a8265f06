//! Does the reviewer give the same rating when it is asked again?

use super::{AuditDefinition, AuditOutcome, Remark, each_cell, shortfall};
use crate::{
    evidence::Evidence,
    ratings::{Cell, Repeat, cell_ratings::join},
    stats::{Groups, Table, grouped::GroupedMean},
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
    let (scale, cell_ratings) = (evidence.scale(cell), evidence.current(cell));
    let repeats = Some(&cell_ratings.repeats).filter(|repeats| !repeats.is_empty())?;
    let mut groups = Vec::new();
    if evidence.groups.any() {
        join(repeats, &cell_ratings.ratings, |_, reviewer_ratings| {
            groups.push(evidence.groups.of(reviewer_ratings[0].item))
        });
    }
    let is_same = |repeat: &Repeat| f64::from(repeat.earlier == repeat.later);
    let same =
        GroupedMean::of(repeats.iter().enumerate().map(|(at, it)| (groups.get(at).copied().flatten(), is_same(it))))?;
    let weight = 1.0 / Groups::new(groups.into_iter()).effect_on_mean(repeats.iter().map(is_same), 1.0);
    let mut table = Table::new(scale.levels());
    repeats.iter().for_each(|repeat| table.add(repeat.earlier.into(), repeat.later.into(), weight));
    let table = scale.trimmed(&table);

    let case =
        format!("changed its rating on {}", of(whole(same.count * (1.0 - same.mean)), whole(same.count), "item"));
    let mut outcome = AuditOutcome::new(evidence, cell, repeats.len(), format!("Asked again, it {case}."));
    let kappa = table.kappa_bounds(scale.weights(evidence.settings.trust.weights), 0.025);
    outcome.measure("kappa with its own earlier rating", kappa, Some(1.0));
    if let Some((p, size)) = shortfall(evidence, cell, &table) {
        let remark = "It does not even agree with itself: lower its temperature, or take the majority of several runs.";
        outcome.test(p, size, case, Remark::Cause(remark.into()));
    }
    outcome.measure("share with the same rating twice", same.share(), Some(1.0));
    Some(AuditOutcome { examined: 2 * outcome.examined, all_clear: "", ..outcome })
}
