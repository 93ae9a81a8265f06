//! A reviewer and the humans that do not rate on one scale.

use crate::{
    ratings::{Cell, Ratings, ScoreTally, Word},
    report::{Exclusion, Kind, Verdict},
    words,
};

/// The mismatch and its fix, if there is one. `verdict` is what the cell would otherwise get.
pub fn find(ratings: &Ratings, cell: &Cell, verdict: Verdict) -> Option<String> {
    let (scale, marks) = (ratings.scale(cell), &ratings.standing_sheet(cell).marks);
    let table = format!("[dimensions.{}]", ratings.rows.vocabulary.dimensions[cell.dimension]);
    let excluded = |reason| cell.shapes.iter().any(|&shape| ratings.account.of_shape(shape, reason) > 0);
    if marks.is_empty() && excluded(Exclusion::WrongKind) {
        return Some(match scale.kind {
            Kind::Scores => {
                format!("It gives labels where scores are needed. Declare `labels` or a `pass_mark` under {table}.")
            }
            _ => format!(
                "It gives scores where labels are needed. Set a `pass_mark` under {table} to turn them into pass and fail."
            ),
        });
    }
    let words = || cell.shapes.iter().filter_map(|&shape| ratings.cells.route(shape)).map(|route| route.reader.word);
    let shares_none = if scale.open_ended {
        !marks.is_empty()
            && !scale.gold_words.is_empty()
            && !marks.iter().any(|mark| scale.gold_words.contains(&mark.level))
    } else {
        marks.is_empty() && words().any(|word| word == Word::Unknown) && excluded(Exclusion::OffScale)
    };
    if shares_none {
        let mut theirs: Vec<_> = scale.gold_words.iter().collect();
        theirs.sort();
        let theirs = words::list(theirs.into_iter().map(|&level| scale.name(level)));
        return Some(format!(
            "It has no label in common with people, who use {theirs}. Map its labels with `synonyms` under {table}."
        ));
    }
    let mut own = ScoreTally::default();
    cell.shapes
        .iter()
        .filter(|&&shape| ratings.cells.route(shape).is_some_and(|route| !route.reader.is_blank()))
        .for_each(|&shape| own.merge(ratings.scales.tally(shape)));
    let ([_, own_top], [_, human_top]) = (own.ends()?, scale.gold_scores.ends()?);
    (verdict != Verdict::Pass && scale.range_assumed && scale.kind != Kind::Labels && own_top != human_top && (scale.kind == Kind::Scores || own_top != 1.0)).then(|| {
        format!("Its scores look as if they go up to {own_top}, and people's up to {human_top}. If they share a scale, declare its `range` under {table}.")
    })
}
