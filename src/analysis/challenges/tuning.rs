//! A version that passes on labels that were in view while it was written.
//!
//! Labels on which an earlier version did not pass are for development. Fresh labels confirm the new version, and so
//! does a holdout, or enough unlabelled items under both to show that the change carries over.

use super::{Candidate, Objection, Outcome};
use crate::{
    analysis::bar::Bar,
    evidence::{Evidence, Predecessor, Sample},
    ingest::ItemId,
    ratings::{Cell, OrderBasis},
    report::{Code, Verdict},
    stats::Selection,
    words::{count, list, of},
};

/// The unlabelled items have to be so many that, if the change carried over, about this many of them would show it.
const TELLING_CHANGES: f64 = 8.0;

pub fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { evidence, sample, bar, .. } = candidate;
    if evidence.holdout.is_some() {
        let why = "its verdict rests on held-out labels, and allows for every version tried on them";
        return Outcome::Survived(why.into());
    }
    let Some(Development { earlier, fresh, unlabelled_needed }) = Development::of(evidence, sample, bar) else {
        let why = "its labels were not in view for tuning, or unlabelled items show that its change carries over";
        return Outcome::NotApplicable(why);
    };
    let seen = of(sample.count() - fresh.count(), sample.count(), "label");
    let in_view = format!("{seen} were in view when it was written, since {} did not pass on them", list(&earlier));
    if bar.passes(&fresh) {
        let fresh = count(fresh.count(), "fresh one");
        return Outcome::Survived(format!("{in_view}, and it passes on the {fresh} alone"));
    }
    let labels = candidate.labels_needed(&fresh);
    let [new, unlabelled] = [count(labels, "new item"), count(unlabelled_needed, "unlabelled item")];
    let without_labels =
        format!("Or run it and {} on the same {unlabelled}, which needs no labels.", earlier.join(", "));
    let way_out = format!("To confirm it, have it rate about {new} and label those. {without_labels}");
    Outcome::Withheld(Objection {
        way_out,
        labels_needed: Some(labels),
        ..Objection::new(Code::TuningUnchecked, in_view)
    })
}

/// The labels of a sample that its cell may have been tuned to, with nothing to show that it was not.
pub struct Development<'a> {
    /// The predecessors that did not pass on them.
    earlier: Vec<String>,
    /// The rest of the sample.
    pub fresh: Sample<'a>,
    unlabelled_needed: u64,
}

impl<'a> Development<'a> {
    /// `None` if no label was in view. The bar says whether a predecessor passed.
    pub fn of(evidence: &Evidence, sample: &Sample<'a>, bar: &Bar) -> Option<Self> {
        let cell = sample.cell;
        if evidence.holdout.is_some() || sample.is_empty() {
            return None;
        }
        let began = std::cell::LazyCell::new(|| evidence.began(cell));
        let was_labelled_later = |item: ItemId| {
            let votes = evidence.gold.on(item, cell.dimension).iter();
            let first = votes.map(|vote| evidence.rows.columns.time(vote.row)).min().flatten();
            first.is_some_and(|labelled| began.is_some_and(|began| labelled > began))
        };
        let mut found = Self { earlier: Vec::new(), fresh: sample.only(|_| true), unlabelled_needed: 0 };
        let is_earlier = |old: &Predecessor| old.cell.is_none_or(|old| came_before(evidence, old, cell));
        for old in evidence.predecessors(cell).into_iter().filter(is_earlier) {
            let seen = sample.only(|item| old.has_rated(item[0].item));
            let is_unpassed = match old.cell {
                Some(_) => !bar.passes(&old.in_place_of(&seen)),
                // No new version was declared. Chance alone can turn undecided answers into a PASS, so only a FAIL counts.
                None => bar.judge(&old.in_place_of(sample)).verdict == Verdict::Fail,
            };
            let is_in_view = |item| old.has_rated(item) && (old.cell.is_none() || !was_labelled_later(item));
            if !is_unpassed || !seen.items().any(|item| is_in_view(item[0].item)) {
                continue;
            }
            let Some(needed) = unlabelled_needed(evidence, sample, &old) else { continue };
            found.fresh = found.fresh.only(|item| !is_in_view(item[0].item));
            found.unlabelled_needed = found.unlabelled_needed.max(needed);
            found.earlier.push(old.name);
        }
        (!found.earlier.is_empty()).then_some(found)
    }
}

/// Whether `old` is an earlier version of the cell's reviewer: by its name, or else by when each began. A version that
/// was rolled back from is not, and neither is one whose place nothing shows.
fn came_before(evidence: &Evidence, old: &Cell, cell: &Cell) -> bool {
    let (order, basis) = evidence.versions.compare(None, old.version, cell.version);
    let began_first = || evidence.began(old).is_some_and(|began| Some(began) < evidence.began(cell));
    old.reviewer == cell.reviewer && if basis == OrderBasis::Alphabet { began_first() } else { order.is_lt() }
}

/// How many unlabelled items both have to rate for tuning to show. `None` if they have, or if nothing changed.
fn unlabelled_needed(evidence: &Evidence, sample: &Sample, old: &Predecessor) -> Option<u64> {
    let on_labelled: Selection = old.changes(evidence, sample).into_iter().sum();

    let needed = ((TELLING_CHANGES / on_labelled.chosen_share()).ceil() as u64).max(Predecessor::FEWEST_UNLABELLED);
    (on_labelled.chosen_with_trait > 0 && on_labelled.complement().chosen < needed).then_some(needed)
}
