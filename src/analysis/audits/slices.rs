//! On which kinds of item is the reviewer weak?

use foldhash::HashMap;

use super::{AuditDefinition, AuditOutcome, Remark, each_cell, items};
use crate::{
    evidence::Evidence,
    ingest::OptionalField,
    ratings::Cell,
    report::Code,
    stats::{Weights, grouped::GroupedMean, subset::is_worse},
    words::{count, figure, percent},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "slices",
    title: "On which kinds of item is the reviewer weak?",
    needs: "`--by FIELD`, for a field with two or more values, one of them on 5 or more independent items with gold.",
    run: |evidence, _| {
        each_cell(evidence, |cell| {
            Vec::from_iter((0..evidence.settings.by.len()).flat_map(|by| examine(evidence, cell, by)))
        })
    },
    raises: Some(Code::WeakSlice),
};

const FEWEST_ITEMS: f64 = 5.0;

/// The most slices of one field that a result lists. All are tested.
const MOST_SHOWN: usize = 50;

/// The shortfall from the other items that matters: in the share that match, and as a share of the range.
const MATTERS_ON_LABELS: f64 = 0.1;
const MATTERS_ON_SCORES: f64 = 0.05;

fn examine(evidence: &Evidence, cell: &Cell, by: usize) -> Option<AuditOutcome> {
    let (rows, scale, field) = (&evidence.rows, evidence.scale(cell), &evidence.settings.by[by]);
    let graded = scale.ordered && scale.levels() > 2;

    let (mut all, mut of_value) = (Vec::new(), HashMap::<_, Vec<_>>::default());
    for item in evidence.diagnostic(cell).items() {
        let value = [item[0].row, item[0].gold_row]
            .into_iter()
            .find_map(|row| rows.fact(item[0].item, row, OptionalField::Slice(by)));
        let loss = items::mean(item, |pair| scale.distance(Weights::Linear, pair.human_level, pair.reviewer_level));
        all.push((evidence.groups.of(item[0].item), loss));
        of_value.entry(value).or_default().extend(all.last().copied());
    }
    let whole = GroupedMean::of(all).filter(|_| of_value.len() > 1)?;
    let slice = |(value, losses): (Option<u64>, Vec<_>)| {
        let part = GroupedMean::of(losses).filter(|part| part.groups >= FEWEST_ITEMS)?;
        let name = match value {
            Some(value) => format!("{field} = {}", rows.slice_names.get(&value)?),
            None => format!("no {field}"),
        };
        Some((is_worse(&part, &whole), name, part, value))
    };
    let mut slices: Vec<_> = of_value.into_iter().filter_map(slice).collect();
    slices.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| (&a.1, a.3).cmp(&(&b.1, b.3))));

    let rest = |part: &GroupedMean| (whole.mean * whole.count - part.mean * part.count) / (whole.count - part.count);
    let case = |name: &str, part: &GroupedMean| {
        let (items, rest) = (count(part.count as u64, "item"), rest(part).max(0.0));
        if graded {
            let [here, rest] = [part.mean, rest].map(|loss| figure(loss * scale.span()));
            format!("was {here} from people on {items} with {name}, against {rest} on the rest")
        } else {
            let [here, rest] = [part.mean, rest].map(|loss| percent(1.0 - loss));
            format!("matched people on {here} of {items} with {name}, against {rest} of the rest")
        }
    };
    let (_, name, part, _) = slices.first()?;
    let summary =
        format!("Of {} by {field}, the most doubtful: it {}.", count(slices.len() as u64, "slice"), case(name, part));
    let mut outcome = AuditOutcome::new(evidence, cell, whole.count as usize, summary);
    for (p, name, part, _) in slices.iter().take(MOST_SHOWN) {
        let agreement = GroupedMean { mean: 1.0 - part.mean, ..*part };
        let estimate = if graded { agreement.interval([0.0, 1.0], 0.5).clamped(0.0, 1.0) } else { agreement.share() };
        outcome.measure(format!("agreement on items with {name}"), estimate, Some(1.0 - whole.mean)).n =
            part.count as u64;
        let size = (part.mean - rest(part)) / if graded { MATTERS_ON_SCORES } else { MATTERS_ON_LABELS };
        let remark = format!("It is weak on items with {name}: give the rubric guidance for those.");
        outcome.test(*p, size, case(name, part), Remark::Cause(remark));
    }
    let all_clear = "Chance could explain that, or it is too small to matter.";
    Some(AuditOutcome { tests_not_shown: slices.len().saturating_sub(MOST_SHOWN), all_clear, ..outcome })
}
