//! The human gold: the one selection of rows that every figure is held to.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{census::Census, rivals::Doubts, scales::Scales};
use crate::ingest::{DimensionId, Id, ItemId, ReviewerId, RowId, Rows, VersionId};

/// One person's standing label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vote {
    pub item: ItemId,
    pub dimension: DimensionId,
    /// `None` serves every version.
    pub version: Option<VersionId>,
    pub round: Option<i32>,
    /// `None` for an unnamed row, each of which is a vote of its own.
    pub person: Option<ReviewerId>,
    pub targeted: bool,
    pub row: RowId,
}

pub struct HumanGold {
    /// By item, then dimension, then age.
    votes: Vec<Vote>,
    /// The votes on item `i` start at `first_vote[i]`.
    first_vote: Vec<u32>,
    /// For each dimension, the votes on each of its items.
    units: HashMap<DimensionId, Vec<Range<u32>>>,
    pub doubts: Doubts,
}

impl HumanGold {
    /// Keeps each person's last usable label that has not been withdrawn, and nothing that is not a person's.
    pub fn select(rows: &Rows, census: &Census, scales: &Scales) -> Self {
        let is_human = |row: &RowId| rows.shape(*row).is_human_gold() && !rows.shape(*row).errored;
        let of_item = |item| {
            let own: Vec<_> = rows.of_item(item).filter(is_human).collect();
            (!own.is_empty()).then(|| standing_votes(item, own, rows, census, scales))
        };
        let by_item: Vec<_> = (0..rows.items.len()).into_par_iter().map(ItemId::at).filter_map(of_item).collect();
        let mut gold = Self {
            votes: Vec::new(),
            first_vote: vec![0; rows.items.len() + 1],
            units: HashMap::default(),
            doubts: Doubts::default(),
        };
        for (votes, doubts) in by_item {
            gold.doubts.append(&doubts);
            for unit in votes.chunk_by(|a, b| a.dimension == b.dimension) {
                let start = gold.votes.len() as u32;
                gold.units.entry(unit[0].dimension).or_default().push(start..start + unit.len() as u32);
                gold.first_vote[unit[0].item.index() + 1] += unit.len() as u32;
                gold.votes.extend(unit);
            }
        }
        (1..gold.first_vote.len()).for_each(|item| gold.first_vote[item] += gold.first_vote[item - 1]);
        gold
    }

    pub fn votes(&self) -> &[Vote] {
        &self.votes
    }

    /// The votes on one item and dimension.
    #[inline]
    pub fn on(&self, item: ItemId, dimension: DimensionId) -> &[Vote] {
        let votes = &self.votes[self.first_vote[item.index()] as usize..self.first_vote[item.index() + 1] as usize];
        &votes[votes.partition_point(|vote| vote.dimension < dimension)
            ..votes.partition_point(|vote| vote.dimension <= dimension)]
    }

    /// The votes on each item that has any on `dimension`, by item.
    pub fn units(&self, dimension: DimensionId) -> impl Iterator<Item = &[Vote]> + Clone {
        self.units.get(&dimension).into_iter().flatten().map(|unit| &self.votes[unit.start as usize..unit.end as usize])
    }
}

fn standing_votes(
    item: ItemId,
    mut own: Vec<RowId>,
    rows: &Rows,
    census: &Census,
    scales: &Scales,
) -> (Vec<Vote>, Doubts) {
    // A correction typed by hand has no timestamp, and still has to come after the label that it corrects.
    if own.iter().all(|&row| rows.columns.moment(row).time().is_some()) {
        own.sort_by_key(|&row| rows.columns.moment(row).time());
    }
    let (mut votes, mut doubts) = (Vec::new(), Doubts::default());
    let (mut later_rows, mut withdrawn) = (HashMap::default(), HashSet::default());
    for &row in own.iter().rev() {
        let (shape, round) = (rows.shape(row), rows.columns.moment(row).round());
        let (dimension, version, person) = (census.dimension(shape), census.named_version(shape), shape.reviewer);
        if shape.retracted {
            withdrawn.insert((person, shape.dimension.map(|_| dimension), version, round));
            continue;
        }
        // A name that a retraction lacks matches any.
        let patterns = (0..8).map(|lacks| {
            (
                person,
                Some(dimension).filter(|_| lacks & 1 == 0),
                version.filter(|_| lacks & 2 == 0),
                round.filter(|_| lacks & 4 == 0),
            )
        });
        if let Some(pattern) =
            patterns.take_while(|_| !withdrawn.is_empty()).find(|pattern| withdrawn.contains(pattern))
        {
            if person.is_none() {
                withdrawn.remove(&pattern);
            }
        } else if matches!(scales.read(shape, rows.columns.score(row), census), Some(Ok(_))) {
            match person.and_then(|person| later_rows.insert((person, dimension, version, round, shape.targeted), row))
            {
                Some(later) => doubts.compare(rows, item, row, later),
                None => votes.push(Vote { item, dimension, version, round, person, targeted: shape.targeted, row }),
            }
        }
    }
    votes.reverse();
    votes.sort_by_key(|vote| vote.dimension);
    (votes, doubts)
}
