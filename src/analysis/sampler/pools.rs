//! The items of one dimension that each way of picking offers, and the order in which it offers them.

use std::cmp::Reverse;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{DimensionCells, Person};
use crate::{
    ingest::{Id, ItemId, OptionalField},
    ratings::{Cell, HumanRow, Level, Ratings, by_item, differ, has_item, is_recheck, join},
};

/// Keep the order of a head-to-head and of a recheck apart from that of the uniform queue, whose head is labelled.
const BETWEEN_SALT: u64 = 0x6265_7477;
const RECHECK_SALT: u64 = 0x7265_6368;

/// A recheck starts with the disagreements and this share of the agreements, or with a larger share that would give
/// about [`FEWEST_AGREEMENTS`].
const SHARE_OF_AGREEMENTS: f64 = 1.0 / 3.0;
const FEWEST_AGREEMENTS: f64 = 50.0;

/// Where an item comes in the order served. The lowest is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// An item in reserve is served only by a later sitting, once no other is left.
    pub is_reserve: bool,
    /// How many levels lie between the ratings of a disputed item.
    pub gap: Reverse<Level>,
    pub number: u64,
}

impl Rank {
    pub fn of(number: u64) -> Self {
        Self { is_reserve: false, gap: Reverse(0), number }
    }
}

/// The item's place in the uniform queue, where the lowest comes first.
pub fn place_in_queue(ratings: &Ratings, item: ItemId) -> u64 {
    salted_place(ratings, item, 0)
}

fn salted_place(ratings: &Ratings, item: ItemId, salt: u64) -> u64 {
    xxh3_64_with_seed(ratings.rows.items.name(item).as_bytes(), ratings.settings.queue.seed ^ salt)
}

/// The items that some cell of the dimension rated, and for which that cell has no gold.
pub fn unlabelled(ratings: &Ratings, dimension: &DimensionCells) -> Vec<ItemId> {
    let (mut items, mut is_listed) = (Vec::new(), vec![false; ratings.rows.items.len()]);
    for cell_ratings in dimension.cells.iter().map(|cell| ratings.cell_ratings(cell)) {
        let mut labelled = cell_ratings.pairs.iter().map(|pair| pair.item).peekable();
        for item in cell_ratings.ratings.iter().map(|rating| rating.item) {
            while labelled.next_if(|&earlier| earlier < item).is_some() {}
            if labelled.peek() != Some(&item) && !std::mem::replace(&mut is_listed[item.index()], true) {
                items.push(item);
            }
        }
    }
    items
}

/// Those of `items` on which two reviewers differ and no targeted label exists, widest gap first.
pub fn disputed(ratings: &Ratings, dimension: &DimensionCells, mut items: Vec<ItemId>) -> Vec<(ItemId, Rank)> {
    struct ItemRating<'a> {
        item: ItemId,
        cell: &'a Cell,
        level: Level,
        has_targeted_label: bool,
    }

    items.sort_unstable();
    let mut opinions = Vec::new();
    for cell in &dimension.cells {
        let cell_ratings = ratings.cell_ratings(cell);
        for rating in cell_ratings.ratings.iter().filter(|rating| items.binary_search(&rating.item).is_ok()) {
            let has_targeted_label = has_item(&cell_ratings.targeted, rating.item);
            opinions.push(ItemRating { item: rating.item, cell, level: rating.level, has_targeted_label });
        }
    }
    opinions.sort_unstable_by_key(|opinion| (opinion.item, opinion.cell.scale, opinion.level));
    let dispute = |opinions: &[ItemRating]| {
        let (lowest, highest) = (opinions.first()?, opinions.last()?);
        let has_two_reviewers = opinions.iter().any(|opinion| opinion.cell.reviewer != lowest.cell.reviewer);
        let is_settled = opinions.iter().all(|opinion| opinion.has_targeted_label);
        let gap = if ratings.scale(lowest.cell).ordered { highest.level - lowest.level } else { 1 };
        let rank = Rank { gap: Reverse(gap), ..Rank::of(place_in_queue(ratings, lowest.item)) };
        (has_two_reviewers && !is_settled && highest.level > lowest.level).then_some((lowest.item, rank))
    };
    let on_one_scale = opinions.chunk_by(|a, b| (a.item, a.cell.scale) == (b.item, b.cell.scale));
    let mut disputes: Vec<_> = on_one_scale.filter_map(dispute).collect();
    disputes.dedup_by_key(|(item, _)| *item);
    disputes
}

/// The labelled items that `person` has not labelled. Without a name, those that only one person has labelled.
pub fn labelled_by_others(ratings: &Ratings, of: &DimensionCells, person: Person) -> impl Iterator<Item = ItemId> {
    labelled(ratings, of).into_iter().filter(move |&item| {
        let votes = ratings.gold.on(item, of.dimension).iter();
        let mut people = votes.filter(|vote| !vote.targeted).map(|vote| vote.person);
        match person {
            Person::Unnamed => people.next().is_some_and(|first| people.all(|other| other.is_some() && other == first)),
            _ => !people.any(|who| person.is(who)),
        }
    })
}

/// The items whose labels are paired with a rating in some cell of the dimension, sorted.
fn labelled(ratings: &Ratings, dimension: &DimensionCells) -> Vec<ItemId> {
    let labelled = dimension.cells.iter().flat_map(|cell| by_item(&ratings.cell_ratings(cell).pairs));
    labelled.map(|pairs| pairs[0].item).sorted().dedup().collect()
}

/// The items on which the dimension's two cells rated the same work differently, and that have no label of any kind.
pub fn differing(ratings: &Ratings, dimension: &DimensionCells) -> Vec<(ItemId, Rank)> {
    let (rows, [a, b]) = (&ratings.rows, [0, 1].map(|side| ratings.cell_ratings(&dimension.cells[side])));
    let mut items = Vec::new();
    for (of_a, of_b) in join(&a.ratings, &b.ratings).filter(|(a, b)| differ(a, b)) {
        let item = of_a[0].item;
        let [rounds, hashes] = [
            [of_a, of_b].map(|own| rows.columns.round(own[0].row).map(|round| round as u64)),
            [of_a, of_b].map(|own| rows.fact(item, own[0].row, OptionalField::ContentHash)),
        ];
        let is_same_work = [rounds, hashes].iter().all(|&[one, other]| one.zip(other).is_none_or(|(x, y)| x == y));
        let is_labelled = [a, b].iter().all(|own| has_item(&own.pairs, item) || has_item(&own.targeted, item));
        if is_same_work && !is_labelled {
            items.push((item, Rank::of(salted_place(ratings, item, BETWEEN_SALT))));
        }
    }
    items
}

/// The labelled items that have had no second look: every disagreement, evenly mixed with a random share of the
/// agreements. The other agreements are in reserve.
///
/// The share depends only on how many items are labelled, so a person who stops and starts again gets the same mix.
pub fn to_recheck(ratings: &Ratings, dimension: &DimensionCells) -> Vec<(ItemId, Rank)> {
    let items = labelled(ratings, dimension);
    let share = (FEWEST_AGREEMENTS / items.len() as f64).clamp(SHARE_OF_AGREEMENTS, 1.0);
    let live = dimension.cells.iter().filter(|cell| cell.is_live());
    let pairs = live.flat_map(|cell| &ratings.cell_ratings(cell).pairs);
    let mut disagreements = pairs.filter(|pair| !pair.agrees()).map(|pair| pair.item).collect_vec();
    // A label that was corrected in plain view of the review was probably a disagreement, and needs the blind look most.
    let is_corrected = |rows: &&[HumanRow]| rows.len() > ratings.gold.on(rows[0].item, dimension.dimension).len();
    disagreements.extend(by_item(ratings.gold.rows(dimension.dimension)).filter(is_corrected).map(|rows| rows[0].item));
    disagreements.sort_unstable();
    let is_waiting =
        |&item: &ItemId| ratings.gold.on(item, dimension.dimension).iter().all(|it| !is_recheck(&ratings.rows, it.row));
    let ranked = |item| {
        let lot = salted_place(ratings, item, RECHECK_SALT) as f64 / u64::MAX as f64;
        let place = if disagreements.binary_search(&item).is_ok() { lot } else { lot / share };
        // The bits of positive numbers are in the order of the numbers.
        (item, Rank { is_reserve: place > 1.0, ..Rank::of(place.to_bits()) })
    };
    items.into_iter().filter(is_waiting).map(ranked).collect()
}
