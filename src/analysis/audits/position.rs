//! Does the order in which two candidates are shown bias the choice?

use super::{
    AuditDefinition, AuditOutcome, Remark,
    bias::{self, FEWEST_ITEMS, MATTERS_ON_CHOICES},
    each_cell,
    items::{self, Candidates},
};
use crate::{
    evidence::Evidence,
    ingest::{Order, RowId},
    ratings::{Cell, RatingPair, ReviewerRating, cell_ratings::by_item},
    report::{Code, Position},
    stats::{
        Estimate,
        excess::excess,
        grouped::{GroupedMean, signs_are_even, totals},
    },
    words::{count, of, percent, whole},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "position",
    title: "Does the order of two candidates sway the reviewer?",
    needs: "`order` (`ab` or `ba`) on ratings whose labels are `a`, `b` and `tie`, best with each pair in both orders.",
    run: |evidence, _| each_cell(evidence, |cell| examine(evidence, cell)),
    raises: Some(Code::PositionBias),
};

/// With this many items in both orders, those seen in one order stay out of the test.
const ENOUGH_SWAPPED: f64 = 30.0;

/// If people lean to one place with a p-value under this, the order is not taken to be random.
const DOUBT_OF_RANDOM_ORDER: f64 = 0.2;

/// The bias toward the first place, as a share of the ratings, and its p-value.
type PositionEffect = (f64, f64);

fn examine(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    evidence.kinds(cell).find(|kind| kind.order.is_some())?;
    let candidates = Candidates::of(evidence.scale(cell))?;
    let (mut items, mut reviewer_ratings) = (0, 0);
    let tally = |item: &[ReviewerRating]| {
        let (mut first, mut choices, mut ordered) = (0.0, 0.0, 0);
        for rating in item {
            let Some(side) = side(evidence, rating.row) else { continue };
            let effect = side * candidates.lean(rating.level);
            (first, choices, ordered) =
                (first + f64::from(effect > 0.0), choices + f64::from(effect != 0.0), ordered + 1);
        }
        (items, reviewer_ratings) = (items + usize::from(ordered > 0), reviewer_ratings + ordered);
        let swapped = f64::from(ordered == 2);
        let same = swapped * f64::from(item[0].level == item[item.len() - 1].level);
        let figures = [first, choices, same, swapped, swapped * (first - choices / 2.0)];
        (evidence.groups.of(item[0].item), figures)
    };
    let groups = totals(by_item(&evidence.current(cell).ratings).map(tally));
    let first = GroupedMean::of_totals(groups.iter().map(|&[first, choices, ..]| [first, choices]));
    let consistent = GroupedMean::of_totals(groups.iter().map(|&[_, _, same, swapped, _]| [same, swapped]));
    let (choices, swapped) = (first.map_or(0.0, |it| it.count), consistent.map_or(0.0, |it| it.count));
    let effect = if swapped >= ENOUGH_SWAPPED.min(items as f64 / 2.0) {
        let effects = groups.iter().map(|[.., effect]| *effect);
        Some((effects.clone().sum::<f64>() / (2.0 * swapped), signs_are_even(effects)))
    } else {
        effect_in_one_order(evidence, cell, candidates)
    };

    let share = first.map_or(0.5, |it| it.mean);
    let (place, its_share) = if share < 0.5 { ("second", 1.0 - share) } else { ("first", share) };
    let case = format!("gave {} of {} to the {place} candidate", percent(its_share), count(whole(choices), "choice"));
    let mut summary = if first.is_some() { format!("It {case}") } else { "It called every pair a tie".into() };
    summary += &match consistent {
        Some(it) => {
            format!(", and kept its answer on {} when swapped.", of(whole(it.mean * swapped), whole(swapped), "pair"))
        }
        None if effect.is_some() => ".".into(),
        None => ". That candidate may be the better one: show both orders, or add gold, to tell.".into(),
    };
    let position = Position {
        first: first.map_or_else(|| Estimate::undefined("it chose neither candidate"), |it| it.share()),
        consistent: consistent.map_or_else(|| Estimate::undefined("no item was rated in both orders"), |it| it.share()),
    };
    let mut outcome = AuditOutcome {
        examined: reviewer_ratings,
        ..AuditOutcome::new(evidence, cell, Some(items).filter(|&n| n > 0)?, summary)
    };
    outcome.measure("share of choices for the candidate shown first", position.first.clone(), Some(0.5));
    if let Some((effect, p)) = effect {
        let favoured = if effect < 0.0 { "second" } else { "first" };
        let remark = format!("It favours the candidate shown {favoured}: ask in both orders, and call a split a tie.");
        outcome.test(p, effect.abs() / MATTERS_ON_CHOICES, case, Remark::Cause(remark));
    }
    outcome.measure("share with the same answer in both orders", position.consistent.clone(), Some(1.0)).n =
        whole(swapped);
    Some(AuditOutcome { position: Some(position), ..outcome })
}

/// 1 if `a` was shown first, and -1 if `b` was.
#[inline]
fn side(evidence: &Evidence, row: RowId) -> Option<f64> {
    evidence.rows.row_kind(row).order.map(|order| if order == Order::Ab { 1.0 } else { -1.0 })
}

/// The bias where each pair was shown in one order only.
///
/// Such items cannot be compared with themselves, and the better candidate may tend to come first.
fn effect_in_one_order(evidence: &Evidence, cell: &Cell, candidates: Candidates) -> Option<PositionEffect> {
    let observe = |item: &[RatingPair]| {
        let first = items::mean(item, |pair| side(evidence, pair.row).unwrap_or(0.0));
        (first != 0.0).then(|| bias::choice(evidence, item, candidates, first))
    };
    let observations: Vec<_> = evidence.diagnostic(cell).items().filter_map(observe).collect();
    let of_people = totals(observations.iter().map(|it| (it.group, [it.feature * it.human])));
    let looks_random = signs_are_even(of_people.into_iter().map(|[effect]| effect)) > DOUBT_OF_RANDOM_ORDER;
    let beyond_people =
        || excess(&observations, false).filter(|_| observations.len() >= FEWEST_ITEMS).map(|it| (it.least, it.p));
    looks_random.then(|| effect_in_random_order(evidence, cell, candidates)).flatten().or_else(beyond_people)
}

/// Half the difference between how `a` fares when it comes first and when it comes second.
fn effect_in_random_order(evidence: &Evidence, cell: &Cell, candidates: Candidates) -> Option<PositionEffect> {
    let read = |rating: &ReviewerRating| Some((*rating, side(evidence, rating.row)?, candidates.lean(rating.level)));
    let reviewer_ratings: Vec<_> = evidence.current(cell).ratings.iter().filter_map(read).collect();
    let (all, a_first) = (reviewer_ratings.len(), reviewer_ratings.iter().filter(|(_, side, _)| *side > 0.0).count());
    if a_first.min(all - a_first) < FEWEST_ITEMS {
        return None;
    }
    let usual_side = (2 * a_first) as f64 / all as f64 - 1.0;
    let usual_lean = reviewer_ratings.iter().map(|(.., lean)| lean).sum::<f64>() / all as f64;
    let of_item = |item: &[(ReviewerRating, f64, f64)]| {
        let effect: f64 = item.iter().map(|(_, side, lean)| (side - usual_side) * (lean - usual_lean)).sum();
        (evidence.groups.of(item[0].0.item), [effect])
    };
    let effects = totals(reviewer_ratings.chunk_by(|a, b| a.0.item == b.0.item).map(of_item)).into_flattened();
    Some((effects.iter().sum::<f64>() / (all as f64 * (1.0 - usual_side * usual_side)), signs_are_even(effects)))
}
