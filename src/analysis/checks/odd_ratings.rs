//! Values that stand where a rating should, and may not be one: prose, a typo, or a failure's placeholder.

use std::collections::BTreeMap;

use crate::{
    analysis::Problem,
    evidence::Evidence,
    ingest::{Id, RowKind, excerpt},
    ratings::{Cell, Level, Ratings, StrayWord, confusion, is_phrase, likely_verdict},
    report::{Code, Kind, Trust},
    settings::fold,
    stats::Table,
    words::{count, of, whole},
};

/// Parts of the words that programs write in the place of a rating that they did not get.
const FAILURE_WORDS: [&str; 9] =
    ["error", "pars", "timeout", "timed out", "refus", "invalid", "unknown", "exception", "none"];

/// The significance level of the test that people's never giving a rating, which the reviewer does give, is more than
/// chance.
const SIGNIFICANCE: f64 = 0.01;

/// A placeholder for a failed call lands on good and bad work alike. So a low score is reported as one only if people
/// rated at least this share of its items highly.
const ON_GOOD_WORK: f64 = 0.25;

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    vec![prose_ratings(evidence), gold_typo(evidence), failure_as_rating(evidence)]
}

/// The word in a review or a human row, if it is stray in this way on any scale that the row is read on.
fn stray_word<'a>(ratings: &'a Ratings, row_kind: &RowKind, sought: StrayWord) -> Option<&'a str> {
    let word = row_kind.word.filter(|_| row_kind.has_value())?;
    let scales = ratings.scales.of_row_kind(row_kind, &ratings.row_counts);
    let is_stray = scales.iter().any(|&scale| ratings.scales[scale].strays.get(&word) == Some(&sought));
    is_stray.then(|| &*ratings.rows.vocabulary.labels[word])
}

fn prose_ratings(ratings: &Ratings) -> Problem {
    let (row_counts, names) = (&ratings.row_counts, &ratings.rows.vocabulary);
    let describe = |rater: &str, rated: &mut dyn Iterator<Item = (&RowKind, u64)>| {
        let (mut all, mut prose, mut example) = (0, 0, None);
        for (row_kind, rows) in rated.filter(|(row_kind, _)| row_kind.has_value()) {
            all += rows;
            // A score beside the prose is the rating.
            if let Some(word) = stray_word(ratings, row_kind, StrayWord::Prose).filter(|_| !row_kind.has_score) {
                prose += rows;
                example.get_or_insert(word);
            }
        }
        let example = excerpt(example.filter(|_| 2 * prose > all)?, 60);
        Some(format!("{} of {rater}, such as \"{example}\"", of(prose, all, "rating")))
    };
    let gated = ratings.cells.all.iter().filter(|cell| cell.gated);
    let of_cell = |cell: &Cell| {
        let mut rated = cell.row_kinds.iter().map(|&id| (&names.row_kinds()[id.index()], row_counts.of(id).rows));
        Some((ratings.name(cell), describe(&ratings.name(cell).to_string(), &mut rated)?))
    };
    let (cells, mut cases): (_, Vec<_>) = gated.clone().filter_map(of_cell).unzip();
    let gold = row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.is_human_gold());
    cases.extend(describe("the gold", &mut gold.map(|(_, row_kind, count)| (row_kind, count.rows))));
    Problem { cells, ..Problem::listed(Code::ProseRatings, cases, gated.count() + 1) }
}

fn gold_typo(ratings: &Ratings) -> Problem {
    let (row_counts, names) = (&ratings.row_counts, &ratings.rows.vocabulary);
    let mut typos = BTreeMap::<_, u64>::new();
    for (_, row_kind, rows) in row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.is_human_gold()) {
        if let Some(word) = stray_word(ratings, row_kind, StrayWord::Typo) {
            *typos.entry((&names.dimensions[row_counts.dimension(row_kind)], word)).or_default() += rows.rows;
        }
    }
    let cases = typos.iter().map(|((on, word), &n)| format!("\"{}\" on {on} ({})", excerpt(word, 30), count(n, "row")));
    Problem::counted(Code::GoldTypo, typos.values().sum(), row_counts.count(RowKind::is_human_gold)).naming(cases)
}

fn failure_as_rating(evidence: &Evidence) -> Problem {
    let (mut cases, mut fix) = (Vec::new(), None);
    for cell in evidence.cells.live().filter(|cell| evidence.scale(cell).kind != Kind::PassFail) {
        let (scale, name) = (evidence.scale(cell), evidence.name(cell));
        let table = confusion(scale.levels(), evidence.as_logged(cell).thinned().pairs());
        let (by_people, by_reviewer) = (table.row_totals(), table.column_totals());
        let unshared = (0..scale.levels()).filter(|&level| by_people[level] == 0.0 && by_reviewer[level] > 0.0);
        for level in unshared.filter(|&level| looks_like_failure(evidence, cell, &table, level)) {
            let items = of(whole(by_reviewer[level]), whole(table.total()), "labelled item");
            let written = excerpt(&scale.names[level], 60);
            let written = if scale.kind == Kind::Scores { written } else { format!("{written:?}") };
            cases.push((name.clone(), format!("gave {written} to {items}")));
            fix.get_or_insert(format!(
                "If it stands for a review that failed, set `missing = [{written}]` under [dimensions.{:?}]. It then counts as unanswered.",
                name.dimension
            ));
        }
    }
    Problem::in_cells(Code::FailureAsRating, cases, evidence.cells.live().count()).fixed_by(fix.unwrap_or_default())
}

/// Whether a level that the reviewer gives and people do not looks like a placeholder. `table` has people in rows.
fn looks_like_failure(ratings: &Ratings, cell: &Cell, table: &Table, level: usize) -> bool {
    let (scale, given) = (ratings.scale(cell), table.counts().column(level).to_owned());
    let is_beyond_chance = (1.0 - given.sum() / table.total()).powf(table.total()) < SIGNIFICANCE;
    if scale.kind == Kind::Scores {
        let on_good_work: f64 = given.iter().skip(scale.levels() / 2).sum();
        return scale.values[level] <= 0.0 && is_beyond_chance && on_good_work >= ON_GOOD_WORK * given.sum();
    }
    let word = fold(&scale.names[level]);
    let says_so = FAILURE_WORDS.iter().any(|part| word.contains(part));
    // A sentence that holds a verdict is a rating, which `extract` would read.
    let holds_verdict =
        is_phrase(&word) && word.split(|letter: char| !letter.is_alphabetic()).any(|it| ["pass", "fail"].contains(&it));
    // Another word for pass or fail is a rating too, and so is any word of a reviewer that shares none with people.
    let is_rating = holds_verdict
        || likely_verdict(&word).is_some()
        || scale.gold_words.iter().all(|&theirs| table.column_totals()[usize::from(theirs)] == 0.0);
    scale.open_ended && !scale.gold_words.contains(&(level as Level)) && (says_so || (is_beyond_chance && !is_rating))
}
