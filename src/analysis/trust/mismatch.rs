//! Detects a reviewer that does not rate on the same scale as the people do.

use super::{explanation::Explanation, synonyms::Synonyms};
use crate::{
    analysis::bar::Bar,
    evidence::Evidence,
    ratings::{Cell, LabelMeaning, ScoreTally, is_phrase},
    report::{Exclusion, Kind, Verdict},
    words,
};

/// The mismatch and its fix, if there is one. `verdict` is what the cell would otherwise get.
pub fn find(evidence: &Evidence, cell: &Cell, verdict: Verdict) -> Option<Explanation> {
    let (scale, reviewer_ratings) = (evidence.scale(cell), &evidence.current(cell).ratings);
    let table = format!("[dimensions.{}]", evidence.rows.vocabulary.dimensions[cell.dimension]);
    let excluded = |reason| cell.row_kinds.iter().any(|&row_kind| evidence.account.of_row_kind(row_kind, reason) > 0);
    if reviewer_ratings.is_empty() && excluded(Exclusion::WrongKind) {
        return Some(match scale.kind {
            Kind::Scores => Explanation::new(
                "It gives labels where scores are needed.",
                format!("Declare `labels` or a `pass_mark` under {table}."),
            ),
            _ => Explanation::new(
                "It gives scores where labels are needed.",
                format!("Set a `pass_mark` under {table} to turn them into pass and fail."),
            ),
        });
    }
    let reader = |kind| Some(evidence.cells.placement(kind)?.reader);
    let shares_none = if scale.open_ended {
        !reviewer_ratings.is_empty()
            && !scale.gold_words.is_empty()
            && !reviewer_ratings.iter().any(|rating| scale.gold_words.contains(&rating.level))
    } else {
        reviewer_ratings.is_empty()
            && cell.row_kinds.iter().any(|&kind| reader(kind).is_some_and(|it| it.word == LabelMeaning::Unknown))
            && excluded(Exclusion::OffScale)
    };
    let mut written = evidence.kinds(cell).filter_map(|kind| kind.word);
    if shares_none && written.any(|word| is_phrase(&evidence.rows.vocabulary.labels[word])) {
        return Some(Explanation::new(
            "It answers in sentences.",
            "Set `extract` under [fields.evals] to a pattern that finds the rating in them.",
        ));
    }
    if let Some(setting) = Synonyms::of(evidence, cell).setting().filter(|_| verdict != Verdict::Pass) {
        return Some(Explanation::new(
            "It and people seem to spell pass and fail differently.",
            format!("If they do, write `{setting}` under {table}. If not, declare the `labels` there."),
        ));
    }
    if shares_none {
        let mut theirs: Vec<_> = scale.gold_words.iter().collect();
        theirs.sort();
        let theirs = words::list(theirs.into_iter().map(|&level| scale.name(level)));
        return Some(Explanation::new(
            format!("It has no label in common with people, who use {theirs}."),
            format!("Map its labels with `synonyms` under {table}."),
        ));
    }
    let mut own = ScoreTally::default();
    let with_ratings = cell.row_kinds.iter().filter(|&&kind| reader(kind).is_some_and(|it| !it.is_blank()));
    with_ratings.for_each(|&kind| own.merge(evidence.scales.tally(kind)));
    let [own_top, human_top] = own.tops_if_on_another_scale(&scale.gold_scores)?;
    let range_is_guessed = scale.range_assumed && scale.kind != Kind::Labels;
    let gives_pass_or_fail = scale.kind != Kind::Scores && own_top <= 1.0;
    (verdict != Verdict::Pass && range_is_guessed && !gives_pass_or_fail).then(|| {
        Explanation::new(
            format!("Its scores go up to {own_top}, and people's up to {human_top}."),
            format!("If they share a scale, declare its `range` under {table}."),
        )
    })
}

/// Says so if `failure` names no rating on the cell's scale, since no failure could then ever be counted.
pub fn of_failure(evidence: &Evidence, cell: &Cell, bar: &Bar) -> Option<Explanation> {
    bar.failures.as_ref().filter(|failures| bar.required.has_rates() && !failures.any())?;
    let (dimension, names) =
        (&evidence.rows.vocabulary.dimensions[cell.dimension], words::list(&evidence.scale(cell).names));
    Some(Explanation::new(
        format!("No rating is one that `failure` names under [dimensions.{dimension}]."),
        format!("Set `failure` to one of its ratings: {names}."),
    ))
}
