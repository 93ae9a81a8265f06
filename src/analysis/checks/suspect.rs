//! Rows that only claim to be human.

use std::collections::BTreeSet;

use itertools::Itertools;
use rayon::prelude::*;

use crate::{
    analysis::Problem,
    evidence::{Evidence, fingerprints::item_hash},
    ingest::{ItemId, ReviewerId, RowId},
    ratings::{Ratings, Vote},
    report::{Code, Trust},
    words::{count, list, number, of},
};

/// A run of items, each labelled within `gap` microseconds of the last.
struct Pace {
    gap: i64,
    items: usize,
}

/// This pace is faster than anyone can see an item and react.
const ONE_PERSON: Pace = Pace { gap: 100_000, items: 50 };
/// This pace catches a script that changes its name from row to row, since no crowd can keep it up.
const A_CROWD: Pace = Pace { gap: 10_000, items: 100 };
/// If more items than this share one timestamp, they were imported together and their time says nothing.
const MOST_AT_ONCE: usize = 50;

/// The rows' `evidence` texts are on disk, so only this many labels, picked by a hash of their items,
/// are compared, each with so many reviews.
const LABELS_COMPARED: usize = 400;
const REVIEWS_COMPARED: usize = 32;
const FEWEST_COPIES: usize = 10;
/// Shorter evidence is not compared, since anyone may write "ok".
const SHORTEST_EVIDENCE: usize = 8;

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let problem = |sentence| Problem::described(Code::SuspectGold, sentence);
    // A script may have imported real labels quickly, and the user can vouch for that. Nothing explains a copy.
    let bursts = bursts(evidence).map(|it| problem(it).minor_if(evidence.settings.provenance.assume_human));
    bursts.into_iter().chain(copies(evidence).map(problem)).collect()
}

fn bursts(ratings: &Ratings) -> Option<String> {
    let (votes, rows) = (ratings.gold.votes(), &ratings.rows);
    let timed =
        |vote: &Vote| Some(TimedLabel { person: vote.person, time: rows.columns.time(vote.row)?, item: vote.item });
    let mut labels: Vec<_> = votes.iter().filter_map(timed).collect();
    labels.par_sort_unstable();
    let describe = |who: &str, labels: &[TimedLabel], pace| {
        let (items, micros) = longest_run(labels, pace)?;
        let all = labels.iter().map(|label| label.item).collect::<BTreeSet<_>>().len().max(items);
        let gap = micros as f64 / 1000.0 / (items - 1) as f64;
        let share = of(items as u64, all as u64, "item");
        Some(format!("{who} labelled {share} in one run, {gap:.1} ms apart on average"))
    };
    let name = |person: Option<ReviewerId>| person.map_or("someone with no name", |id| &rows.vocabulary.reviewers[id]);
    let people = labels.chunk_by(|a, b| a.person == b.person);
    let mut cases: Vec<_> = people.clone().filter_map(|own| describe(name(own[0].person), own, &ONE_PERSON)).collect();
    let crowd = people.count() as u64;
    if cases.is_empty() && crowd > 1 {
        labels.par_sort_unstable_by_key(|label| (label.time, label.item));
        cases.extend(describe(&format!("{} between them", count(crowd, "name")), &labels, &A_CROWD));
    }
    (!cases.is_empty()).then(|| format!("Faster than people work: {}.", list(cases)))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TimedLabel {
    person: Option<ReviewerId>,
    time: i64,
    item: ItemId,
}

/// The items and the microseconds of the longest run at `pace`, among labels sorted by time.
fn longest_run(labels: &[TimedLabel], pace: &Pace) -> Option<(usize, i64)> {
    let instants = labels.chunk_by(|a, b| a.time == b.time);
    let not_imported = instants.filter(|instant| instant.chunk_by(|a, b| a.item == b.item).count() <= MOST_AT_ONCE);
    let mut steps: Vec<_> = not_imported.flatten().map(|label| (label.time, label.item)).collect();
    // Count consecutive labels on one item once, since a labelling form saves all of an item's dimensions together.
    steps.dedup_by_key(|(_, item)| *item);
    let runs = steps.chunk_by(|a, b| b.0.saturating_sub(a.0) <= pace.gap).filter(|run| run.len() >= pace.items);
    // An import in a few batches has many items, and few timestamps.
    let spread_out = runs.filter(|run| run.chunk_by(|a, b| a.0 == b.0).count() >= pace.items / 2);
    spread_out.map(|run| (run.len(), run[run.len() - 1].0 - run[0].0)).max()
}

fn copies(ratings: &Ratings) -> Option<String> {
    let (rows, row_counts) = (&ratings.rows, &ratings.row_counts);
    let mut explained: Vec<_> =
        ratings.gold.votes().iter().filter(|vote| rows.row_kind(vote.row).has_evidence).collect();
    explained.sort_by_cached_key(|vote| item_hash(rows, vote.item));
    let compared = &explained[..explained.len().min(LABELS_COMPARED)];
    let rating =
        |row: RowId| (row_counts.dimension(rows.row_kind(row)), rows.row_kind(row).word, rows.columns.score(row));
    let originals = compared.par_iter().filter_map(|vote| {
        let text_of = |row| Some(rows.texts(vote.item, row).evidence?.trim().to_owned());
        let text = text_of(vote.row).filter(|text| text.chars().count() >= SHORTEST_EVIDENCE)?;
        let alike = rows.of_item(vote.item).filter(|&row| {
            rows.row_kind(row).is_review() && rows.row_kind(row).has_evidence && rating(row) == rating(vote.row)
        });
        let copied = alike.take(REVIEWS_COMPARED).filter(|&row| text_of(row).as_ref() == Some(&text));
        Some((copied.map(|row| row_counts.reviewer(rows.row_kind(row))).collect::<BTreeSet<_>>(), text))
    });
    let originals: Vec<_> = originals.collect();
    let by_reviewer =
        originals.iter().flat_map(|(ids, text)| ids.iter().map(move |&id| (&rows.vocabulary.reviewers[id], text)));
    // People and reviewers may share a few stock phrases, but not many, and not nearly every time.
    let is_copy = |texts: &Vec<&String>| {
        texts.iter().collect::<BTreeSet<_>>().len() >= FEWEST_COPIES
            || (texts.len() >= FEWEST_COPIES && texts.len() * 10 >= compared.len() * 9)
    };
    let copied = by_reviewer.into_group_map().into_iter().filter(|(_, texts)| is_copy(texts));
    let (copies, reviewer) = copied.map(|(reviewer, texts)| (texts.len() as u64, reviewer)).max()?;
    let among =
        (compared.len() < explained.len()).then(|| format!(" (sampled from {})", number(explained.len() as u64)));
    let labels =
        format!("{} with evidence{}", of(copies, compared.len() as u64, "human label"), among.unwrap_or_default());
    Some(format!("{labels} have the rating of {reviewer} and its evidence, word for word."))
}
