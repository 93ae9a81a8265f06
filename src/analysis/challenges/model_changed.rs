//! A model that would inherit a PASS from another model under the same reviewer's name.
//!
//! A model that has been replaced is already left out of the figures. This looks at models that are in use side by side,
//! and at logs that have no timestamps to tell which came last.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Candidate, ChallengeResult, Objection, Outcome};
use crate::{
    evidence::SIGNIFICANCE,
    ingest::RowId,
    ratings::{DayNumber, ReviewerRating},
    report::Code,
    stats::{Selection, selection_p_value},
    words::{count, of},
};

/// How many of the newest ratings show which models are in use.
const RECENT_RATINGS: usize = 200;

/// A model with a smaller share of the recent ratings is a fallback, which the pooled figures cover.
const SHARE_IN_USE: f64 = 0.2;

pub fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { evidence, cell, .. } = candidate;
    // Without a reviewer's name, `model` may be the system under test.
    if evidence.models(cell).len() < 2 || cell.reviewer == evidence.rows.unnamed.reviewer {
        return Outcome::NotApplicable("its rows do not name two models for one reviewer");
    }
    let dated = |rating: &ReviewerRating| (evidence.day_of(rating), rating.row);
    let all = evidence.current(cell).ratings.iter();
    // An old model that was run again on the labelled items, for comparison, must not hide the one that does the work.
    let is_unlabelled =
        |it: &&ReviewerRating| !evidence.is_by_former_model(cell, it.row) && !evidence.has_label(cell, it.item);
    let unlabelled = evidence.cell_ratings(cell).ratings.iter().filter(is_unlabelled);
    let objection = untested_model(candidate, all.map(dated).collect());
    let objection = objection.or_else(|| untested_model(candidate, unlabelled.map(dated).collect()));
    objection.unwrap_or(Outcome::Survived("each model in use has its share of the labels, or passes on its own".into()))
}

/// Objects to a model that gave many of the newest of the `recent` ratings and few of the labelled ones, unless it passes on those.
fn untested_model(candidate: &Candidate, mut recent: Vec<(Option<DayNumber>, RowId)>) -> Option<Outcome> {
    let Candidate { evidence, sample, .. } = candidate;
    let rows = &evidence.rows;
    let newest = RECENT_RATINGS.min(recent.len()).checked_sub(1)?;
    let (_, &mut (first_day, _), _) = recent.select_nth_unstable_by_key(newest, |(day, _)| Reverse(*day));
    recent.retain(|(day, _)| *day >= first_day);
    let by_model = recent.iter().filter_map(|(_, row)| rows.row_kind(*row).model).sorted().dedup_with_count();
    let (recent, labelled) = (recent.len() as u64, sample.count());
    let retest = |(rated, model): (u64, _)| {
        let own = sample.only(|item| rows.row_kind(item[item.len() - 1].row).model == Some(model));
        let has_under_half_its_share = 2 * own.count() * recent < rated * labelled;
        let is_clear = selection_p_value([Selection::of([rated, recent], [own.count(), labelled])]) <= SIGNIFICANCE;
        let [new, old] = [of(rated, recent, "recent rating"), of(own.count(), labelled, "labelled one")];
        let what = format!("the model {} gave {new} and only {old}", rows.vocabulary.models[model]);
        let objection = Objection::new(Code::ModelChanged, what);
        (has_under_half_its_share && is_clear).then(|| candidate.retest(&own, "those alone", objection))
    };
    let in_use =
        by_model.map(|(rated, model)| (rated as u64, model)).filter(|it| it.0 as f64 >= SHARE_IN_USE * recent as f64);
    in_use.filter_map(retest).find(|outcome| matches!(outcome, Outcome::Withheld(_)))
}

/// For a cell that cannot be decided: the PASS that it would have had on the ratings of models that it no longer uses.
pub fn inherited_pass(candidate: &Candidate) -> Option<ChallengeResult> {
    let names = candidate.evidence.former_model_names(candidate.cell)?;
    candidate.bar.passes(&candidate.evidence.ever(candidate.cell)).then(|| {
        let what =
            format!("it no longer uses {names}, and has {} since", count(candidate.sample.count(), "labelled item"));
        let way_out = "Label items that the new model rated, or run it on the items that are labelled already.";
        (Code::ModelChanged.name(), Outcome::Withheld(Objection::new(Code::ModelChanged, what).fixed_by(way_out)))
    })
}
