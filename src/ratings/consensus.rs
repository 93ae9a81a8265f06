//! Which human votes serve a cell, and what they say together.

use foldhash::HashSet;
use smallvec::SmallVec;

use super::{Catalogue, Cell, Level, Mark, Match, Scale, gold::Vote};
use crate::{
    ingest::{ReviewerId, RowId, VersionId},
    report::Kind,
};

/// A vote, read on a cell's scale.
#[derive(Debug, Clone, Copy)]
pub struct Ballot {
    pub level: Level,
    /// The raw score on a scale of scores, else the level.
    pub value: f64,
    pub row: RowId,
    pub person: Option<ReviewerId>,
    pub round: Option<i32>,
    version: Option<VersionId>,
}

pub type Ballots = SmallVec<[Ballot; 4]>;

impl Catalogue<'_> {
    /// Of one item's `votes` on the cell's dimension, those that pass `admit` and serve the cell's version.
    ///
    /// Gold for that version replaces gold carried over from an earlier one, which replaces gold without one.
    pub fn ballots(&self, cell: &Cell, votes: &[Vote], mut admit: impl FnMut(&Vote) -> bool) -> Ballots {
        let scale = &self.scales[cell.scale];
        let carries_over = |version| {
            self.settings.provenance.carry_over
                && self.scales.find(cell.dimension, version) == Some(cell.scale)
                && self.versions.supersedes(cell.reviewer, cell.version, version)
        };
        let serves = |vote: &&Vote| {
            vote.version.is_none_or(|version| version == cell.version || carries_over(version)) && admit(vote)
        };
        let read = |vote: &Vote| {
            let level = scale.read(scale.reader(self.rows.shape(vote.row)), self.rows.columns.score(vote.row)).ok()?;
            Some(Ballot {
                level,
                value: self.value(scale, vote.row, level),
                row: vote.row,
                person: vote.person,
                round: vote.round,
                version: vote.version,
            })
        };
        let mut ballots: Ballots = votes.iter().filter(serves).filter_map(read).collect();
        let nearest = ballots.iter().filter_map(|ballot| ballot.version).max_by(|a, b| {
            (*a == cell.version)
                .cmp(&(*b == cell.version))
                .then_with(|| self.versions.compare(Some(cell.reviewer), *a, *b).0)
        });
        ballots.retain(|ballot| ballot.version == nearest);
        ballots
    }

    /// A counted row's raw score on a scale of scores, else its level.
    #[inline(always)]
    pub fn value(&self, scale: &Scale, row: RowId, level: Level) -> f64 {
        let score = if scale.kind == Kind::Scores { self.rows.columns.score(row) } else { None };
        score.unwrap_or(level.into())
    }

    /// The same for a mark. It spares a far reach into the rows where the level says it all.
    #[inline(always)]
    pub fn value_of(&self, scale: &Scale, mark: &Mark) -> f64 {
        if mark.rounded { self.value(scale, mark.row, mark.level) } else { scale.values[usize::from(mark.level)] }
    }

    /// One item's matches as two numbers: the mean of the reviewer's orders, and the humans' median.
    pub fn values(&self, cell: &Cell, item: &[Match]) -> (f64, f64) {
        let scale = self.scale(cell);
        let mean = |value: &dyn Fn(&Match) -> f64| {
            // Measured from the first, equal values give exactly that value, and so stay tied in a ranking.
            let first = value(&item[0]);
            first + item[1..].iter().map(|pair| pair.weight() * (value(pair) - first)).sum::<f64>()
        };
        (
            mean(&|pair| self.value(scale, pair.row, pair.said)),
            mean(&|pair| self.value(scale, pair.gold_row, pair.truth)),
        )
    }
}

/// Keeps each person's last ballot, where ballots of several rounds have been put together.
pub fn one_each(ballots: &mut Ballots) {
    let mut seen = HashSet::default();
    ballots.reverse();
    ballots.retain(|ballot| ballot.person.is_none_or(|person| seen.insert(person)));
}

/// The most common label or the median score. Tied labels, or the two middle scores, are all returned.
pub fn consensus(kind: Kind, ballots: &[Ballot]) -> Ballots {
    let mut sorted = Ballots::from_slice(ballots);
    if sorted.len() < 2 {
        return sorted;
    }
    sorted.sort_by(|a, b| a.value.total_cmp(&b.value));
    if kind == Kind::Scores {
        let mut middle = Ballots::from_slice(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2]);
        middle.dedup_by_key(|ballot| ballot.value);
        return middle;
    }
    let camps = || sorted.chunk_by(|a, b| a.level == b.level);
    let most = camps().map(<[_]>::len).max();
    camps().filter(|camp| Some(camp.len()) == most).map(|camp| camp[0]).collect()
}
