//! Puts rubric versions in order: as declared, or else by their timestamps, or else by their names.

use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};

use super::{recency::Recency, row_counts::RowCounts};
use crate::{
    ingest::{Id, ReviewerId, Rows, VersionId},
    settings::{Settings, fold},
};

/// What a reviewer's order of two versions rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OrderBasis {
    /// They are declared, or one is `unversioned`.
    Certain,
    Timestamps,
    /// The names differ only in their numbers.
    Numbers,
    /// The names give no real order.
    Alphabet,
}

/// A piece of a version's name. Names are cut into text and numbers, so that `v10` comes after `v9`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum NamePart {
    /// Each number of `1.10.2`, as its length without leading zeros and then its digits.
    Numbers(Vec<(usize, String)>),
    Text(String),
}

/// What one version is ordered by.
struct VersionKey {
    /// Its position in `rubric.versions`.
    declared: Option<usize>,
    name_parts: Vec<NamePart>,
    /// Names that differ only in their numbers share this value.
    family: usize,
}

pub struct VersionOrder {
    unversioned: VersionId,
    versions: Vec<VersionKey>,
    /// When each version was last in real use, for the reviewers that have timestamps under each of their versions.
    newest: HashMap<(ReviewerId, VersionId), Option<i64>>,
}

impl VersionOrder {
    pub fn new(rows: &Rows, row_counts: &RowCounts, recency: &Recency, settings: &Settings) -> Self {
        let declared: HashMap<_, _> =
            settings.rubric.versions.iter().enumerate().map(|(place, name)| (fold(name), place)).collect();
        let mut families = HashMap::default();
        let version = |(_, name): (_, &str)| {
            let name = fold(name);
            let (name_parts, count) = (name_parts(&name), families.len());
            let is_hash = name.len() >= 6
                && name.bytes().all(|b| b.is_ascii_hexdigit())
                && name.bytes().any(|b| b.is_ascii_alphabetic());
            let blank = |part: &NamePart| {
                if is_hash || matches!(part, NamePart::Text(_)) { part.clone() } else { NamePart::Numbers(Vec::new()) }
            };
            let family = *families.entry(name_parts.iter().map(blank).collect::<Vec<_>>()).or_insert(count);
            VersionKey { declared: declared.get(&name).copied(), name_parts, family }
        };
        let mut kinds = HashMap::<_, (Vec<_>, Option<i64>)>::default();
        for (id, kind, count) in row_counts.row_kinds().filter(|(_, kind, _)| kind.is_review() && !kind.self_review) {
            if let Some(version) = row_counts.named_version(kind) {
                let (ids, newest_row) = kinds.entry((row_counts.reviewer(kind), version)).or_default();
                ids.push(id);
                *newest_row = count.newest.max(*newest_row);
            }
        }
        // A version whose every review errored has no rating to date it, so its newest row does.
        let mut newest: HashMap<_, _> =
            kinds.into_iter().map(|(key, (ids, newest_row))| (key, recency.of(&ids).since().or(newest_row))).collect();
        let untimed: HashSet<_> =
            newest.iter().filter(|(_, time)| time.is_none()).map(|((reviewer, _), _)| *reviewer).collect();
        newest.retain(|(reviewer, _), _| !untimed.contains(reviewer));
        Self {
            unversioned: rows.unnamed.version,
            versions: rows.vocabulary.versions.all().map(version).collect(),
            newest,
        }
    }

    /// Orders two versions, and says what the order rests on. Timestamps are used only if a reviewer is given.
    pub fn compare(&self, reviewer: Option<ReviewerId>, a: VersionId, b: VersionId) -> (Ordering, OrderBasis) {
        let [one, other] = [a, b].map(|version| &self.versions[version.index()]);
        let rank = |id, version: &VersionKey| (id != self.unversioned, version.declared.unwrap_or(usize::MAX));
        let time = |version| *self.newest.get(&(reviewer?, version))?;
        match rank(a, one).cmp(&rank(b, other)) {
            Ordering::Equal => match (time(a), time(b)) {
                (Some(first), Some(second)) if first != second => (first.cmp(&second), OrderBasis::Timestamps),
                _ => (
                    one.name_parts.cmp(&other.name_parts),
                    if one.family == other.family { OrderBasis::Numbers } else { OrderBasis::Alphabet },
                ),
            },
            unequal => (unequal, OrderBasis::Certain),
        }
    }

    /// Whether `later` really came after `earlier`.
    pub fn supersedes(&self, reviewer: ReviewerId, later: VersionId, earlier: VersionId) -> bool {
        matches!(self.compare(Some(reviewer), later, earlier), (Ordering::Greater, basis) if basis != OrderBasis::Alphabet)
    }
}

fn name_parts(name: &str) -> Vec<NamePart> {
    let mut name_parts = Vec::new();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    for run in runs.map(String::from_utf8_lossy) {
        if !run.starts_with(|c: char| c.is_ascii_digit()) {
            name_parts.push(NamePart::Text(run.into()));
            continue;
        }
        let digits = run.trim_start_matches('0');
        let number = (digits.len(), digits.to_owned());
        match &mut name_parts[..] {
            [.., NamePart::Numbers(numbers), NamePart::Text(dot)] if dot == "." => {
                numbers.push(number);
                name_parts.pop();
            }
            _ => name_parts.push(NamePart::Numbers(vec![number])),
        }
    }
    name_parts
}
