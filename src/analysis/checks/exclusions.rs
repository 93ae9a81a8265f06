//! Rows that were read but do not count.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::{
    analysis::Problem,
    evidence::Evidence,
    ingest::{Id, RowId, RowKind, excerpt},
    ratings::Ratings,
    report::{Code, Exclusion, Role, Trust},
    words::{count, largest_first, number},
};

const SEE_INIT: &str = "`quis init FILE --config trial.toml --force`";

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let errors = by_reviewer(evidence, Code::ErroredReviews, Exclusion::Errored);
    // Errors that a nightly job has left behind are minor.
    let had_a_clean_night = |cell| evidence.latest_night(cell).is_some_and(|night| night.answered == night.items);
    let are_over = errors.count > 0 && evidence.cells.live().map(had_a_clean_night).min() == Some(true);
    let problems = [
        errors.minor_if(are_over),
        by_reviewer(evidence, Code::SelfReview, Exclusion::SelfReview),
        with_examples(evidence, Code::OffScale, Exclusion::OffScale),
        with_examples(evidence, Code::WrongKind, Exclusion::WrongKind),
    ];
    problems.into_iter().chain(no_ratings(evidence)).collect()
}

/// For each kind of row that `reason` excluded some of: the kind, the number of rows, and the first row.
fn excluded(ratings: &Ratings, reason: Exclusion) -> impl Iterator<Item = (&RowKind, u64, RowId)> + Clone {
    let wanted = ratings.account.excluded.iter().filter(move |((_, own), _)| *own == reason);
    wanted.map(|((kind, _), &(rows, first))| (&ratings.rows.vocabulary.row_kinds()[kind.index()], rows, first))
}

fn by_reviewer(ratings: &Ratings, code: Code, reason: Exclusion) -> Problem {
    let name = |kind: &RowKind| kind.reviewer.map_or("no name", |id| &ratings.rows.vocabulary.reviewers[id]);
    let reviews =
        excluded(ratings, reason).filter(|(kind, ..)| kind.is_review()).map(|(kind, rows, _)| (name(kind), rows));
    Problem::counted(code, reviews.clone().map(|(_, rows)| rows).sum(), ratings.account.rows(Role::Evals))
        .naming(largest_first(reviews))
}

/// The rows of both sides that `reason` excluded, with an example from each of the two commonest kinds.
fn with_examples(ratings: &Ratings, code: Code, reason: Exclusion) -> Problem {
    let (names, counts) = (&ratings.rows.vocabulary, &ratings.row_counts);
    let cases = excluded(ratings, reason).sorted_by_key(|&(_, rows, first)| (Reverse(rows), first)).collect_vec();
    let example = |&(kind, _, row): &(&RowKind, u64, RowId)| {
        let out_of = kind.out_of.map(|out_of| format!("/{out_of}")).unwrap_or_default();
        // A score is printed as `f32`, so that 0.30000000000000004 reads as 0.3.
        let score = || ratings.rows.columns.score(row).map(|score| format!("{}{out_of}", score as f32));
        let value = kind.word.map(|word| names.labels[word].to_string()).or_else(score).unwrap_or_default();
        let rater = if kind.is_review() { &names.reviewers[counts.reviewer(kind)] } else { "the gold" };
        format!("{} from {rater} on {}", excerpt(&value, 30), names.dimensions[counts.dimension(kind)])
    };
    let all = ratings.account.rows(Role::Evals) + ratings.account.rows(Role::Gold);
    Problem::counted(code, cases.iter().map(|case| case.1).sum(), all).naming(cases.iter().take(2).map(example))
}

fn no_ratings(ratings: &Ratings) -> Option<Problem> {
    let excluded = |reason| ratings.account.total_excluded(Role::Evals, reason);
    // A score on a scale of labels still counts here, since convergence can use it.
    if ratings.account.total(Role::Evals, |input| input.counted) + excluded(Exclusion::WrongKind) > 0 {
        return None;
    }
    let rows = count(ratings.account.rows(Role::Evals), "eval row");
    let name_key = format!(
        "If the rating is under another key, name it as `label` or `score` under [fields]. {SEE_INIT} shows the keys."
    );
    let check_format = format!("Check the format of the evals. {SEE_INIT} shows how a file is read.");
    let check_log = "Check that --evals names the reviewers' log, and that `human_sources` is not too wide.";
    let causes = [
        (Exclusion::NoRating, "have no value", &*name_key),
        (Exclusion::Errored, "did not run", "Fix the reviewer's errors and run it again."),
        (Exclusion::Malformed, "cannot be read", &check_format),
        (Exclusion::HumanSource, "are by people", check_log),
        (Exclusion::SelfReview, "are self-reviews", "Have someone other than the author review each item."),
        (Exclusion::OffScale, "are off the scale", "Check `range`, `labels` and `synonyms` under [dimensions]."),
    ];
    let commonest = causes.into_iter().map(|(reason, what, fix)| (excluded(reason), what, fix)).max_by_key(|it| it.0);
    let (message, fix) = match commonest {
        Some((many @ 1.., what, fix)) => (format!("None of {rows} holds a rating: {} {what}.", number(many)), fix),
        _ if ratings.has_only_items() => (
            "There are only items so far, and no reviewer's ratings.".into(),
            "Once a reviewer has rated the items, name its log with --evals.",
        ),
        _ => ("The evals hold 0 rows.".into(), "Check that the reviewers ran, and that --evals names their log."),
    };
    Some(Problem::described(Code::NoRatings, message).fixed_by(fix))
}
