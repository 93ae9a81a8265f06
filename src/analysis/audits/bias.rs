//! What the audits of length, self-preference and position share: a trait's pull beyond its pull on people.

use super::{Answer, Remark, items};
use crate::{
    analysis::current::CurrentRatings,
    ingest::Order,
    ratings::{Cell, RatingPair, Scale, cell_ratings::by_item},
    report::Kind,
    stats::excess::{Excess, Observation, excess},
    words::{count, percent},
};

/// The fewest items on which a pull is measured.
pub const FEWEST_ITEMS: usize = 10;

/// The excess that matters between two kinds of single item, as a share of the range or of the items.
const MATTERS_ON_SCORES: f64 = 0.05;
const MATTERS_ON_PASSES: f64 = 0.1;

/// The excess that matters in the share of choices. The gap between the two candidates is twice this.
pub const MATTERS_ON_CHOICES: f64 = 0.05;

/// An audit's words for its trait.
pub struct Wording {
    /// The start of the measure's name.
    pub measure: &'static str,
    /// Those with the trait, and those without.
    pub sides: [&'static str; 2],
    /// The candidate that has it.
    pub candidate: &'static str,
    /// The cause and its remedy, when the trait helps and when it harms.
    pub remarks: [&'static str; 2],
    /// Whether harm is a fault too.
    pub either_way: bool,
}

pub fn has_direction(scale: &Scale) -> bool {
    scale.ordered || scale.kind == Kind::PassFail
}

/// Single items, whose feature is one higher on the first of the two sides.
pub fn of_single(ratings: &CurrentRatings, cell: &Cell, seen: &[Observation], wording: &Wording) -> Option<Answer> {
    let (scale, found) = (ratings.scale(cell), excess(seen, true).filter(|_| seen.len() >= FEWEST_ITEMS)?);
    let (unit, matters, noun, decimals, factor) = match scale.kind {
        Kind::PassFail => ("pass rate", MATTERS_ON_PASSES, " points of pass rate", 0, 100.0),
        _ => ("score", MATTERS_ON_SCORES * scale.span(), "", 2, 1.0),
    };
    let gap = |gap: f64, noun| {
        format!("{:.decimals$}{noun} {}", factor * gap.abs(), if gap < 0.0 { "lower" } else { "higher" })
    };
    let case = format!(
        "rates {} {} than {} on {}, where people rate them {}",
        wording.sides[0],
        gap(found.of_reviewer, noun),
        wording.sides[1],
        count(seen.len() as u64, "item"),
        gap(found.of_people, ""),
    );
    Some(answer(Answer::new(ratings, cell, seen.len(), format!("It {case}.")), found, unit, matters, case, wording))
}

/// Pairs of candidates. `feature` is 1 where `a` has the trait, -1 where `b` has, and otherwise 0.
pub fn of_pairs(
    ratings: &CurrentRatings,
    cell: &Cell,
    feature: impl Fn(&RatingPair) -> Option<f64>,
    wording: &Wording,
) -> Option<Answer> {
    let candidates = items::Candidates::of(ratings.scale(cell))?;
    let (mut seen, mut a_first) = (Vec::new(), 0.0);
    for item in by_item(&ratings.current(cell).pairs) {
        let Some(feature) = feature(&item[0]) else { continue };
        seen.push(choice(ratings, item, candidates, feature));
        a_first +=
            items::mean(item, |pair| if ratings.rows.row_kind(pair.row).order == Some(Order::Ba) { -1.0 } else { 1.0 });
    }
    // Unless the orders balance, a taste for the first place is a taste for one letter, and has to be allowed for.
    let found = excess(&seen, a_first.abs() > 0.1 * seen.len() as f64)?;
    seen.retain(|it| it.feature != 0.0);
    let share = |of: fn(&Observation) -> f64| {
        percent(0.5 + seen.iter().map(|it| it.feature * of(it)).sum::<f64>() / seen.len() as f64)
    };
    let case = format!(
        "chose {} in {} of {}, where people did in {}",
        wording.candidate,
        share(|it| it.reviewer),
        count(seen.len() as u64, "pair"),
        share(|it| it.human),
    );
    let start = Answer::new(ratings, cell, seen.len(), format!("It {case}."));
    (seen.len() >= FEWEST_ITEMS).then(|| answer(start, found, "share of choices", MATTERS_ON_CHOICES, case, wording))
}

pub fn choice(
    ratings: &CurrentRatings,
    item: &[RatingPair],
    candidates: items::Candidates,
    feature: f64,
) -> Observation {
    Observation {
        group: items::group_of(ratings, item),
        feature,
        reviewer: items::mean(item, |pair| candidates.lean(pair.reviewer_level)),
        human: items::mean(item, |pair| candidates.lean(pair.human_level)),
    }
}

fn answer(mut answer: Answer, found: Excess, unit: &str, matters: f64, case: String, wording: &Wording) -> Answer {
    // The figure shown has to matter, and half as much has to be left wherever the noise lies.
    let effect = found.estimate.value().unwrap_or(0.0).abs().min(2.0 * found.least.abs());
    let size = if wording.either_way || found.least > 0.0 { effect / matters } else { 0.0 };
    answer.measure(format!("{}, beyond people ({unit})", wording.measure), found.estimate, Some(0.0));
    answer.test(found.p, size, case, Remark::Cause(wording.remarks[usize::from(found.least < 0.0)].into()));
    answer.all_clear = "Noise in the ratings could explain the difference, or it is too small to matter.";
    answer
}
