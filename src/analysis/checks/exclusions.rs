//! Rows that were read but do not count.

use std::collections::BTreeMap;

use super::non_empty;
use crate::{
    analysis::Sections,
    evidence::Evidence,
    ingest::{Id, RowId, RowKind, excerpt},
    ratings::Ratings,
    report::{Code, Exclusion, Finding, Role, Severity},
    words::{count, list, number, of},
};

fn eval_rows(ratings: &Ratings) -> u64 {
    ratings.account.total(Role::Evals, |input| input.rows)
}

/// For each row kind and each of `reasons` that excluded some of its rows: the kind, the number of rows, and the first
/// row.
fn excluded<'a>(ratings: &'a Ratings, reasons: &'a [Exclusion]) -> impl Iterator<Item = (&'a RowKind, u64, RowId)> {
    let wanted = ratings.account.excluded.iter().filter(|((_, reason), _)| reasons.contains(reason));
    wanted.map(|((row_kind, _), (rows, first))| (&ratings.rows.vocabulary.row_kinds()[row_kind.index()], *rows, *first))
}

/// How many reviews were excluded for `reason`, and a list in words of the count for each reviewer, largest first.
fn by_reviewer(ratings: &Ratings, reason: Exclusion) -> Option<(u64, String)> {
    let mut reviewers = BTreeMap::<_, u64>::new();
    for (row_kind, rows, _) in excluded(ratings, &[reason]).filter(|(row_kind, ..)| row_kind.is_review()) {
        *reviewers
            .entry(row_kind.reviewer.map_or("no name", |id| &ratings.rows.vocabulary.reviewers[id]))
            .or_default() += rows;
    }
    let mut reviewers = non_empty(reviewers)?;
    reviewers.sort_by_key(|(_, rows)| std::cmp::Reverse(*rows));
    Some((
        reviewers.iter().map(|(_, rows)| rows).sum(),
        list(reviewers.iter().map(|(name, rows)| format!("{name}: {}", number(*rows)))),
    ))
}

pub fn no_ratings(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let excluded = |reason| ratings.account.total_excluded(Role::Evals, reason);
    // A rating of the wrong kind (a score on a scale of labels) still counts here, since the convergence analysis can
    // use it.
    if ratings.account.total(Role::Evals, |input| input.counted) + excluded(Exclusion::WrongKind) > 0 {
        return None;
    }
    let causes = [
        (
            Exclusion::NoRating,
            "have no value",
            "If the rating is under another key, name it as `label` or `score` under [fields]. `quis init FILE --config trial.toml --force` shows the keys.",
        ),
        (Exclusion::Errored, "did not run", "Fix the reviewer's errors and run it again."),
        (
            Exclusion::Malformed,
            "cannot be read",
            "Check the format of the evals. `quis init FILE --config trial.toml --force` shows how a file is read.",
        ),
        (
            Exclusion::HumanSource,
            "are by people",
            "Check that --evals names the reviewers' log, and that `human_sources` is not too wide.",
        ),
        (Exclusion::SelfReview, "are self-reviews", "Have someone other than the author review each item."),
        (Exclusion::OffScale, "are off the scale", "Check `range`, `labels` and `synonyms` under [dimensions]."),
    ];
    let (message, fix) =
        match causes.iter().filter(|(reason, ..)| excluded(*reason) > 0).max_by_key(|(reason, ..)| excluded(*reason)) {
            Some((reason, what, fix)) => (
                format!(
                    "None of {} holds a rating: {} {what}.",
                    count(eval_rows(ratings), "eval row"),
                    number(excluded(*reason))
                ),
                *fix,
            ),
            None if ratings.has_only_items() => (
                "There are only items so far, and no reviewer's ratings.".into(),
                "Once a reviewer has rated the items, name its log with --evals.",
            ),
            None => {
                ("The evals hold 0 rows.".into(), "Check that the reviewers ran, and that --evals names their log.")
            }
        };
    Some(Finding::new(Code::NoRatings, message, fix))
}

/// Errors that a nightly job has left behind are minor.
pub fn errored_reviews(ratings: &Evidence, _: &Sections) -> Option<Finding> {
    let (rows, whose) = by_reviewer(ratings, Exclusion::Errored)?;
    let message = format!(
        "{} errored or did not finish ({whose}). Whatever value they carry was left out.",
        of(rows, eval_rows(ratings), "review")
    );
    let mut live = ratings.cells.all.iter().filter(|cell| cell.is_live()).peekable();
    let is_over = live.peek().is_some()
        && live.all(|cell| ratings.latest_night(cell).is_some_and(|night| night.answered == night.items));
    let severity = if is_over { Severity::Minor } else { Severity::Major };
    Some(Finding { severity, ..Code::ErroredReviews.finding(message) })
}

pub fn self_review(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (rows, whose) = by_reviewer(ratings, Exclusion::SelfReview)?;
    let message = format!(
        "In {} the reviewer is the item's author ({whose}). They were left out.",
        of(rows, eval_rows(ratings), "review")
    );
    Some(Code::SelfReview.finding(message))
}

pub fn off_scale(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (share, examples) = left_out(ratings, &[Exclusion::OffScale])?;
    Some(Code::OffScale.finding(format!("{share} are off their scale and were left out, such as {examples}.")))
}

pub fn wrong_kind(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (share, examples) = left_out(ratings, &[Exclusion::WrongKind])?;
    Some(Code::WrongKind.finding(format!(
        "{share} are words among scores, or scores among labels, such as {examples}. They say nothing of trust."
    )))
}

/// Two phrases about the eval and gold rows excluded for one of `reasons`: "3 of 90 ratings", and an example from each
/// of the two commonest row kinds.
fn left_out(ratings: &Ratings, reasons: &[Exclusion]) -> Option<(String, String)> {
    let names = &ratings.rows.vocabulary;
    let mut cases = non_empty(excluded(ratings, reasons))?;
    cases.sort_by_key(|&(_, rows, first)| (std::cmp::Reverse(rows), first));
    let example = |&(row_kind, _, row): &(&RowKind, u64, RowId)| {
        // Printed as `f32`, so that 0.30000000000000004 reads as 0.3.
        let out_of = row_kind.out_of.map(|out_of| format!("/{out_of}")).unwrap_or_default();
        let score = || ratings.rows.columns.score(row).map(|score| format!("{}{out_of}", score as f32));
        let value = row_kind.word.map(|word| names.labels[word].to_string()).or_else(score).unwrap_or_default();
        let rater =
            if row_kind.is_review() { &names.reviewers[ratings.row_counts.reviewer(row_kind)] } else { "the gold" };
        format!("{} from {rater} on {}", excerpt(&value, 30), names.dimensions[ratings.row_counts.dimension(row_kind)])
    };
    let all = eval_rows(ratings) + ratings.account.total(Role::Gold, |input| input.rows);
    let examples: Vec<_> = cases.iter().take(2).map(example).collect();
    Some((of(cases.iter().map(|case| case.1).sum(), all, "rating"), examples.join(" and ")))
}
