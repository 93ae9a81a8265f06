//! The human gold: the one selection of rows that every figure is held to.

use std::{collections::BTreeSet, ops::Range};

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{
    PlacedDraw,
    ambiguity::{Ambiguities, Replacement},
    cell_ratings::OfItem,
    label_weights::LabelWeights,
    recheck::{self, is_recheck},
    row_counts::RowCounts,
    scales::Scales,
};
use crate::{
    ingest::{DimensionId, Id, ItemId, ReviewerId, RowId, Rows, VersionId},
    settings::Sampling,
};

/// One person's label that has been neither replaced nor retracted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vote {
    pub item: ItemId,
    pub dimension: DimensionId,
    /// The rubric version, or `None` for a label that applies to every version.
    pub version: Option<VersionId>,
    pub round: Option<i32>,
    /// Who gave the label. Each row without a name is a vote of its own.
    pub person: Option<ReviewerId>,
    /// The item was picked on purpose, or by a draw whose odds are unknown.
    pub targeted: bool,
    /// A weighted draw served the item.
    pub drawn: bool,
    pub row: RowId,
}

impl Vote {
    /// Whether the vote may enter a figure that takes the labelled items for a uniform sample.
    pub fn is_uniform(&self) -> bool {
        !self.targeted && !self.drawn
    }
}

/// A row by a person, whether it still stands or was replaced, retracted or excluded.
#[derive(Debug, Clone, Copy)]
pub struct HumanRow {
    pub item: ItemId,
    pub row: RowId,
}

impl OfItem for HumanRow {
    fn item(&self) -> ItemId {
        self.item
    }
}

/// The votes by people. [`HumanGold::select`] is the only constructor, so no machine's row can get in.
pub struct HumanGold {
    /// The votes, sorted by item, then by dimension, and then oldest first.
    votes: Vec<Vote>,
    /// The votes on item `i` start at `first_vote[i]`.
    first_vote: Vec<u32>,
    /// For each dimension, the votes on each of its items.
    votes_by_item: HashMap<DimensionId, Vec<Range<u32>>>,
    /// For each dimension, every row by a person, by item and then in the order read.
    rows: HashMap<DimensionId, Vec<HumanRow>>,
    /// For each item with a row by a person, the earliest time on any of its rows.
    first_seen: HashMap<ItemId, i64>,
    /// For each dimension. It is empty if there is no draw and no row claims one.
    weights: HashMap<DimensionId, LabelWeights>,
    pub ambiguities: Ambiguities,
}

impl HumanGold {
    /// Keeps each person's last usable label that has not been withdrawn, and nothing that is not a person's.
    pub fn select(rows: &Rows, row_counts: &RowCounts, scales: &Scales, draws: &[PlacedDraw]) -> Self {
        let of_item = |item| {
            let all: SmallVec<[_; 4]> = rows.of_item(item).filter(|&row| rows.row_kind(row).is_human_gold()).collect();
            (!all.is_empty()).then(|| {
                let usable = all.iter().copied().filter(|&row| !rows.row_kind(row).errored).collect();
                (item, standing_votes(item, usable, rows, row_counts, scales), all)
            })
        };
        let by_item: Vec<_> = (0..rows.items.len()).into_par_iter().map(ItemId::at).filter_map(of_item).collect();
        let mut gold = Self {
            votes: Vec::new(),
            first_vote: vec![0; rows.items.len() + 1],
            votes_by_item: HashMap::default(),
            rows: HashMap::default(),
            first_seen: HashMap::default(),
            weights: HashMap::default(),
            ambiguities: Ambiguities::default(),
        };
        for (item, (votes, ambiguities), all) in by_item {
            gold.add_rows(item, &all, rows, row_counts);
            let first_seen = rows.of_item(item).filter_map(|row| rows.columns.time(row)).min();
            gold.first_seen.extend(first_seen.map(|time| (item, time)));
            gold.ambiguities.append(&ambiguities);
            for of_dimension in votes.chunk_by(|a, b| a.dimension == b.dimension) {
                let start = gold.votes.len() as u32;
                gold.votes_by_item
                    .entry(of_dimension[0].dimension)
                    .or_default()
                    .push(start..start + of_dimension.len() as u32);
                gold.first_vote[of_dimension[0].item.index() + 1] += of_dimension.len() as u32;
                gold.votes.extend(of_dimension);
            }
        }
        (1..gold.first_vote.len()).for_each(|item| gold.first_vote[item] += gold.first_vote[item - 1]);
        if !draws.is_empty() || rows.vocabulary.samplings().contains(&Sampling::Weighted) {
            gold.weigh(draws, rows, row_counts);
        }
        gold
    }

    fn weigh(&mut self, draws: &[PlacedDraw], rows: &Rows, row_counts: &RowCounts) {
        let of_dimension =
            |(&dimension, own): (_, &Vec<_>)| (dimension, LabelWeights::new(dimension, own, draws, rows, row_counts));
        self.weights = self.rows.iter().map(of_dimension).collect();
        for vote in &mut self.votes {
            let weights = &self.weights[&vote.dimension];
            vote.drawn = weights.drawn.contains(&vote.item);
            vote.targeted |= weights.strays.contains(&vote.item);
        }
    }

    /// Whether a weighted draw has served any item on the dimension.
    #[inline]
    pub fn is_weighted(&self, dimension: DimensionId) -> bool {
        self.weights.get(&dimension).is_some_and(|own| !own.drawn.is_empty())
    }

    pub fn is_drawn(&self, item: ItemId, dimension: DimensionId) -> bool {
        self.weights.get(&dimension).is_some_and(|own| own.drawn.contains(&item))
    }

    /// What a labelled item weighs in a figure about all the items. It is 1 unless a weighted draw has been served.
    #[inline]
    pub fn weight(&self, item: ItemId, dimension: DimensionId) -> f64 {
        self.weights.get(&dimension).and_then(|own| own.weights.get(&item)).copied().unwrap_or(1.0)
    }

    /// How far the labels on a dimension have come in the draw at `index`.
    pub fn tickets_served(&self, dimension: DimensionId, index: usize) -> u64 {
        self.weights.get(&dimension).map_or(0, |own| own.served[index])
    }

    /// How many draws the rows name that the state lacks.
    pub fn lost_draws(&self) -> u64 {
        self.weights.values().flat_map(|own| &own.lost_draws).collect::<BTreeSet<_>>().len() as u64
    }

    /// Whether the vote claims a draw that did not serve its item, or that is unknown.
    pub fn is_stray(&self, vote: &Vote) -> bool {
        self.weights.get(&vote.dimension).is_some_and(|own| own.strays.contains(&vote.item))
    }

    /// How many items have a vote that passes `test`.
    pub fn count_items(&self, test: impl Fn(&Vote) -> bool) -> u64 {
        self.votes.chunk_by(|a, b| a.item == b.item).filter(|votes| votes.iter().any(&test)).count() as u64
    }

    fn add_rows(&mut self, item: ItemId, all: &[RowId], rows: &Rows, row_counts: &RowCounts) {
        let dimension = |row: &RowId| row_counts.dimension(rows.row_kind(*row));
        for &row in all {
            let kind = rows.row_kind(row);
            // A retraction that names no dimension withdraws the person's label on each.
            let withdraws_all = kind.retracted && kind.dimension.is_none();
            let dimensions: BTreeSet<_> =
                if withdraws_all { all.iter().map(dimension).collect() } else { BTreeSet::new() };
            for dimension in dimensions.into_iter().chain((!withdraws_all).then(|| dimension(&row))) {
                self.rows.entry(dimension).or_default().push(HumanRow { item, row });
            }
        }
    }

    /// Every row by a person on `dimension`, by item. No figure rests on these: they show how the votes came about.
    pub fn rows(&self, dimension: DimensionId) -> &[HumanRow] {
        self.rows.get(&dimension).map_or(&[], Vec::as_slice)
    }

    /// The earliest time on any row of a labelled item.
    pub fn first_seen(&self, item: ItemId) -> Option<i64> {
        self.first_seen.get(&item).copied()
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
    pub fn votes_by_item(&self, dimension: DimensionId) -> impl Iterator<Item = &[Vote]> + Clone {
        self.votes_by_item
            .get(&dimension)
            .into_iter()
            .flatten()
            .map(|of_dimension| &self.votes[of_dimension.start as usize..of_dimension.end as usize])
    }
}

/// The votes that remain of one item's human rows, once later labels and retractions have been applied.
fn standing_votes(
    item: ItemId,
    mut human_rows: Vec<RowId>,
    rows: &Rows,
    row_counts: &RowCounts,
    scales: &Scales,
) -> (Vec<Vote>, Ambiguities) {
    sort_by_time(&mut human_rows, rows);
    recheck::put_after_first_labels(&mut human_rows, rows);
    let (mut votes, mut ambiguities) = (Vec::new(), Ambiguities::default());
    let (mut later_rows, mut withdrawn) = (HashMap::default(), HashMap::default());
    let replaced = |earlier, next, standing| Replacement { item, earlier, next, standing, is_labelled: true };
    for &row in human_rows.iter().rev() {
        let (row_kind, round) = (rows.row_kind(row), rows.columns.round(row));
        let (dimension, version, person) =
            (row_counts.dimension(row_kind), row_counts.named_version(row_kind), row_kind.reviewer);
        if row_kind.retracted {
            let is_new_label = |vote: &&Vote| {
                vote.person == person
                    && (row_kind.dimension.is_none() || vote.dimension == dimension)
                    && (version.is_none() || vote.version == version)
                    && (round.is_none() || vote.round == round)
            };
            if let Some(vote) = votes.iter().find(is_new_label).filter(|_| person.is_some()) {
                ambiguities.note(rows, &replaced(row, vote.row, vote.row));
            }
            withdrawn.insert((person, row_kind.dimension.map(|_| dimension), version, round), row);
            continue;
        }
        // A retraction that lacks the dimension, the version or the round withdraws the label whichever that has.
        let retractions = [Some(dimension), None].into_iter().flat_map(|dimension| {
            [version, None]
                .into_iter()
                .flat_map(move |version| [round, None].map(|round| (person, dimension, version, round)))
        });
        let retraction = retractions.take_while(|_| !withdrawn.is_empty()).find(|key| withdrawn.contains_key(key));
        if let Some(retraction) = retraction {
            ambiguities.note(rows, &replaced(row, withdrawn[&retraction], withdrawn[&retraction]));
            // A retraction without a name withdraws only one label.
            if person.is_none() {
                withdrawn.remove(&retraction);
            }
        } else if matches!(scales.read(row_kind, rows.columns.score(row), row_counts), Some(Ok(_))) {
            let targeted = rows.vocabulary.is_targeted(row_kind);
            let key = person.map(|person| (person, dimension, version, round, targeted));
            match key.and_then(|key| later_rows.get_mut(&key)) {
                // A second look is known to be the later of the two, whatever files they are in.
                Some((_, standing)) if is_recheck(rows, *standing) && !is_recheck(rows, row) => {}
                Some((next, standing)) => {
                    ambiguities.compare(rows, item, row, *next);
                    ambiguities.note(rows, &replaced(row, std::mem::replace(next, row), *standing));
                }
                None => {
                    later_rows.extend(key.map(|key| (key, (row, row))));
                    votes.push(Vote { item, dimension, version, round, person, targeted, drawn: false, row });
                }
            }
        }
    }
    votes.reverse();
    recheck::drop_first_labels(&mut votes, &human_rows, rows, row_counts);
    votes.sort_by_key(|vote| vote.dimension);
    (votes, ambiguities)
}

/// Sorts one item's human rows, oldest first. A correction typed by hand has no time, and follows all that its person
/// wrote before it.
fn sort_by_time(human_rows: &mut [RowId], rows: &Rows) {
    let mut newest = HashMap::default();
    let mut timed: SmallVec<[_; 4]> = SmallVec::new();
    for &row in &*human_rows {
        let time = rows.columns.time(row);
        let of_person = newest.entry(rows.row_kind(row).reviewer).or_insert(time);
        *of_person = time.max(*of_person);
        timed.push((time.or(*of_person), row));
    }
    timed.sort_by_key(|(time, _)| *time);
    human_rows.iter_mut().zip(timed).for_each(|(place, (_, row))| *place = row);
}
