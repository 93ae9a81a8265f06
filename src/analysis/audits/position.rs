//! Does the order in which two candidates are shown bias the choice?

use itertools::Itertools;

use super::{
    AuditDefinition, AuditOutcome, Subject,
    bias::{FEWEST_ITEMS, MATTERS_ON_CHOICES},
};
use crate::{
    evidence::item_mean,
    ingest::{Id, ItemId},
    ratings::ReviewerRating,
    report::{Code, Position},
    stats::{Estimate, Groups, Share, Statistic, excess::excess, wilson},
    words::{count, of, percent},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "position",
    title: "Does the order of two candidates sway the reviewer?",
    needs: "`order` (`ab` or `ba`) on ratings whose labels are `a`, `b` and `tie`, best with each pair in both orders.",
    all_clear: "That shows no bias that is both beyond chance and large enough to matter.",
    run: |subject| Vec::from_iter(examine(subject)),
    raises: Some(Code::PositionBias),
};

/// With this many items in both orders, those seen in one order stay out of the test.
const ENOUGH_SWAPPED: usize = 30;
/// If people lean to one place with a p-value under this, the order is not taken to be random.
const DOUBT_OF_RANDOM_ORDER: f64 = 0.2;

/// A rating of a pair that was shown in a known order.
struct Choice {
    item: ItemId,
    /// Both are positive for `a`: if it was shown first, and if it was chosen.
    side: f64,
    lean: f64,
}

fn examine(subject @ &Subject { evidence, cell, .. }: &Subject) -> Option<AuditOutcome> {
    let lean = subject.lean().filter(|_| evidence.kinds(cell).any(|kind| kind.order.is_some()))?;
    let read = |it: &ReviewerRating| Some(Choice { item: it.item, side: subject.side(it.row)?, lean: lean(it.level) });
    let choices = evidence.current(cell).ratings.iter().filter_map(read).collect_vec();
    let items = Some(choices.chunk_by(|a, b| a.item == b.item).collect_vec()).filter(|items| !items.is_empty())?;
    let swapped = items.iter().copied().filter(|item| item.len() == 2).collect_vec();

    // The two orders of one item are no more independent than the items of one group.
    let groups = Groups::new(choices.iter().map(|it| evidence.groups.of(it.item).or(Some(it.item.index() as u64))));
    let first =
        Share::of_items(&groups, choices.iter().map(|it| [it.side * it.lean > 0.0, it.lean != 0.0].map(f64::from)));
    let is_kept = |item: &&[Choice]| item[0].lean == item[1].lean;
    let groups = evidence.groups.among(swapped.iter().map(|item| item[0].item));
    let consistent = Share::of_items(&groups, swapped.iter().map(|item| [is_kept(item).into(), 1.0]));
    let has_enough = swapped.len() >= ENOUGH_SWAPPED.min(items.len().div_ceil(2));
    let effect = if has_enough { contrast(subject, &swapped) } else { in_one_order(subject, &items) };

    let place = |effect: f64| if effect < 0.0 { "second" } else { "first" };
    let over_half = first.map_or(0.0, |it| it.value - 0.5);
    let chosen = count(choices.iter().filter(|it| it.lean != 0.0).count() as u64, "choice");
    let case = format!("gave {} of {chosen} to the {} candidate", percent(0.5 + over_half.abs()), place(over_half));
    let kept = of(swapped.iter().copied().filter(is_kept).count() as u64, swapped.len() as u64, "pair");
    let ending = match consistent {
        Some(_) => &format!(", and kept its answer on {kept} when swapped."),
        None if effect.is_some() => ".",
        None => ". That candidate may be the better one: show both orders, or add gold, to tell.",
    };
    let summary = format!("It {}{ending}", first.map_or("called every pair a tie", |_| &case));

    let bounded = |share: Option<Share>, cause| share.map_or(Estimate::undefined(cause), |it| it.bounded_by(wilson));
    let first = bounded(first, "it chose neither candidate");
    let consistent = bounded(consistent, "no item was rated in both orders");
    let mut outcome = subject.outcome(items.len(), summary);
    outcome.measure("share of choices for the candidate shown first", first.clone(), Some(0.5));
    if let Some((effect, p)) = effect {
        let remark =
            format!("It favours the candidate shown {}: ask in both orders, and call a split a tie.", place(effect));
        outcome.test(p, effect.abs() / MATTERS_ON_CHOICES, case, remark);
    }
    outcome.measure("share with the same answer in both orders", consistent.clone(), Some(1.0)).n =
        swapped.len() as u64;
    Some(AuditOutcome { examined: choices.len() as u64, position: Some(Position { first, consistent }), ..outcome })
}

/// Half the difference between how `a` fares when it comes first and when it comes second, and its p-value.
fn contrast(subject: &Subject, items: &[&[Choice]]) -> Option<(f64, f64)> {
    let all = || items.iter().copied().flatten();
    let mean = |of: fn(&Choice) -> f64| all().map(of).sum::<f64>() / all().count() as f64;
    let (side, lean) = (mean(|it| it.side), mean(|it| it.lean));
    let effect = |it: &Choice| (it.side - side) * (it.lean - lean) / (1.0 - side * side);
    let of_item = |item: &&[Choice]| {
        (subject.evidence.groups.of(item[0].item), item.iter().map(effect).sum::<f64>() / item.len() as f64)
    };
    let found = Statistic::mean(items.iter().map(of_item), 0.5)?;
    Some((found.value, found.p_value()))
}

/// Items in one order cannot be compared with themselves, and the better candidate may tend to come first. Where
/// people's labels suggest that, the bias is what goes beyond them.
fn in_one_order(subject: &Subject, items: &[&[Choice]]) -> Option<(f64, f64)> {
    let labelled =
        subject.choices(|item| Some(item_mean(item, |it| subject.side(it.row).unwrap_or(0.0))).filter(|&it| it != 0.0));
    let of_people = Statistic::mean(labelled.iter().map(|it| (it.group, it.feature * it.human)), 0.5);
    let looks_random = of_people.is_none_or(|lean| lean.p_value() > DOUBT_OF_RANDOM_ORDER);
    let beyond_people =
        || excess(&labelled, false).filter(|_| labelled.len() >= FEWEST_ITEMS).map(|it| (it.least, it.p));
    let has_enough = |side| items.iter().filter(|item| item.iter().any(|it| it.side == side)).count() >= FEWEST_ITEMS;
    let can_contrast = looks_random && has_enough(1.0) && has_enough(-1.0);
    can_contrast.then(|| contrast(subject, items)).flatten().or_else(beyond_people)
}
