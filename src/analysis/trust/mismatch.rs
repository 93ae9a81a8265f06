//! Detects a reviewer that does not rate on the same scale as the people do.

use itertools::Itertools;

use super::explanation::Explanation;
use crate::{
    analysis::bar::Bar,
    evidence::Evidence,
    ratings::{Cell, LabelMeaning, ScoreTally, is_phrase, likely_verdict},
    report::{Exclusion, Kind, Verdict},
    settings::fold_label,
    words,
};

/// The mismatch and its fix, if there is one. `verdict` is what the cell would otherwise get.
pub fn find(evidence: &Evidence, cell: &Cell, verdict: Verdict) -> Option<Explanation> {
    let (scale, reviewer_ratings) = (evidence.scale(cell), &evidence.current(cell).ratings);
    let table = format!("[dimensions.{}]", evidence.rows.vocabulary.dimensions[cell.dimension]);
    let said = |why: &str, fix: String| Some(Explanation::new(why, fix));
    let excluded = |reason| cell.row_kinds.iter().any(|&row_kind| evidence.account.of_row_kind(row_kind, reason) > 0);
    if reviewer_ratings.is_empty() && excluded(Exclusion::WrongKind) && scale.kind == Kind::Scores {
        return said(
            "It gives labels where scores are needed.",
            format!("Declare `labels` or a `pass_mark` under {table}."),
        );
    } else if reviewer_ratings.is_empty() && excluded(Exclusion::WrongKind) {
        let fix = format!("Set a `pass_mark` under {table} to turn them into pass and fail.");
        return said("It gives scores where labels are needed.", fix);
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
        let fix = "Set `extract` under [fields.evals] to a pattern that finds the rating in them.";
        return said("It answers in sentences.", fix.into());
    }
    if let Some(setting) = synonyms(evidence, cell).filter(|_| verdict != Verdict::Pass) {
        let fix = format!("If they do, write `{setting}` under {table}. If not, declare the `labels` there.");
        return said("It and people seem to spell pass and fail differently.", fix);
    }
    if shares_none {
        let theirs = words::list(scale.gold_words.iter().sorted().map(|&level| scale.name(level)));
        let why = format!("It has no label in common with people, who use {theirs}.");
        return said(&why, format!("Map its labels with `synonyms` under {table}."));
    }
    let mut own = ScoreTally::default();
    let with_ratings = cell.row_kinds.iter().filter(|&&kind| reader(kind).is_some_and(|it| !it.is_blank()));
    with_ratings.for_each(|&kind| own.merge(evidence.scales.tally(kind)));
    let [own_top, human_top] = own.tops_if_on_another_scale(&scale.gold_scores)?;
    let range_is_guessed = scale.range_assumed && scale.kind != Kind::Labels;
    let gives_pass_or_fail = scale.kind != Kind::Scores && own_top <= 1.0;
    let why = format!("Its scores go up to {own_top}, and people's up to {human_top}.");
    let is_mismatch = verdict != Verdict::Pass && range_is_guessed && !gives_pass_or_fail;
    said(&why, format!("If they share a scale, declare its `range` under {table}.")).filter(|_| is_mismatch)
}

/// The setting that would read the cell's other words for pass and fail as those. It is offered if only one side uses
/// one of them, and the scale has `pass` or `fail` or no other kind of word.
fn synonyms(evidence: &Evidence, cell: &Cell) -> Option<String> {
    let scale = Some(evidence.scale(cell)).filter(|scale| scale.open_ended && !scale.gold_words.is_empty())?;
    let is_verdict = |word: &str| matches!(fold_label(word).as_str(), "pass" | "fail");
    // With three such words and no more, `ok` may be a step between `good` and `bad`.
    let are_two_pairs = scale.names.len() > 3 && scale.names.iter().all(|name| likely_verdict(name).is_some());
    let has_verdicts = are_two_pairs || scale.names.iter().any(|name| is_verdict(name));
    let others = (0..).zip(&scale.names).filter(|(_, name)| has_verdicts && !is_verdict(name));
    let others = others.filter_map(|(level, name)| Some((likely_verdict(name)?, name, level))).sorted().collect_vec();
    let counts = evidence.counts_by_level(cell);
    others.iter().find(|(.., level)| (counts[usize::from(*level)] > 0.0) != scale.gold_words.contains(level))?;
    let mut entries = others
        .chunk_by(|a, b| a.0 == b.0)
        .map(|it| format!("{} = {:?}", it[0].0, it.iter().map(|it| it.1).collect_vec()));
    Some(format!("synonyms = {{ {} }}", entries.join(", ")))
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
