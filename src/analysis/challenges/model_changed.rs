//! A model that would inherit a PASS from another model under the same reviewer's name.
//!
//! A model that has been replaced is already left out of the figures. This looks at models that are in use side by side,
//! and at logs that have no timestamps to tell which came last.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Candidate, ChallengeResult, Objection, Outcome};
use crate::{
    evidence::SIGNIFICANCE,
    ingest::RowId,
    ratings::{DayNumber, ReviewerRating},
    report::Code,
    stats::selection::{Selection, selection_p_value},
    words::{count, list, of},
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
    let former = evidence.former_models.get(&cell.id).map_or(&[][..], Vec::as_slice);
    let unlabelled = evidence.cell_ratings(cell).ratings.iter().filter(|rating| {
        let is_former = evidence.rows.row_kind(rating.row).model.is_some_and(|model| former.contains(&model));
        !is_former && evidence.gold.on(rating.item, cell.dimension).is_empty()
    });
    let objection = untested_model(candidate, all.map(dated).collect())
        .or_else(|| untested_model(candidate, unlabelled.map(dated).collect()));
    objection.map_or_else(
        || Outcome::Survived("each model in use has its share of the labels, or passes on its own".into()),
        Outcome::Withheld,
    )
}

/// Objects to a model that gave many of the newest of the `recent` ratings and few of the labelled ones, unless it passes on those.
fn untested_model(candidate: &Candidate, mut recent: Vec<(Option<DayNumber>, RowId)>) -> Option<Objection> {
    let Candidate { evidence, sample, bar, .. } = candidate;
    let rows = &evidence.rows;
    let newest = RECENT_RATINGS.min(recent.len()).checked_sub(1)?;
    let (_, &mut (first_day, _), _) = recent.select_nth_unstable_by_key(newest, |(day, _)| Reverse(*day));
    recent.retain(|(day, _)| *day >= first_day);
    let mut ratings_by_model = BTreeMap::<_, u64>::new();
    recent
        .iter()
        .filter_map(|(_, row)| rows.row_kind(*row).model)
        .for_each(|model| *ratings_by_model.entry(model).or_default() += 1);

    let (recent, labelled) = (recent.len() as u64, sample.count());
    for (model, rated) in
        ratings_by_model.into_iter().filter(|(_, rated)| *rated as f64 >= SHARE_IN_USE * recent as f64)
    {
        let own = sample.only(|item| rows.row_kind(item[item.len() - 1].row).model == Some(model));
        let counts = Selection {
            items: recent + labelled,
            with_trait: rated + own.count(),
            chosen: recent,
            chosen_with_trait: rated,
        };
        let has_under_half_its_share = 2 * own.count() * recent < rated * labelled;
        if !has_under_half_its_share || selection_p_value([counts]) > SIGNIFICANCE {
            continue;
        }
        if !bar.passes(&own) {
            let what = format!(
                "the model {} gave {} and only {}, and does not pass on those alone",
                rows.vocabulary.models[model],
                of(rated, recent, "recent rating"),
                of(own.count(), labelled, "labelled one"),
            );
            return Some(Objection::new(Code::ModelChanged, what).needing(candidate.labels_needed(bar, &own)));
        }
    }
    None
}

/// For a cell that cannot be decided: the PASS that it would have had on the ratings of models that it no longer uses.
pub fn inherited_pass(candidate: &Candidate) -> Option<ChallengeResult> {
    let former = candidate.evidence.former_models.get(&candidate.cell.id)?;
    candidate.bar.passes(&candidate.evidence.ever(candidate.cell)).then(|| {
        let names = list(former.iter().map(|&model| &candidate.evidence.rows.vocabulary.models[model]));
        let what =
            format!("it no longer uses {names}, and has {} since", count(candidate.sample.count(), "labelled item"));
        let way_out = "Label items that the new model rated, or run it on the items that are labelled already.".into();
        let outcome = Outcome::Withheld(Objection { way_out, ..Objection::new(Code::ModelChanged, what) });
        ChallengeResult { name: Code::ModelChanged.name(), outcome }
    })
}
