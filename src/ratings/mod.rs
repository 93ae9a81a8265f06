//! Turns rows into ratings: it settles the scales and the cells, selects the human gold, and pairs the two sides.

mod account;
mod ambiguity;
mod asked;
mod cell;
mod cell_ratings;
mod cells;
mod consensus;
mod draws;
mod gold;
mod inference;
mod item_day;
mod item_groups;
mod label_weights;
mod loops;
mod pairing;
mod range;
mod recency;
mod recheck;
mod reviews;
mod row_counts;
mod scale;
mod scales;
mod slicing;
mod stand_in;
mod stray_words;
mod succession;
mod sweep;
mod versions;

use std::{collections::BTreeSet, sync::Arc};

use account::Account;
use ambiguity::Ambiguities;
pub use ambiguity::Ambiguity;
use asked::Questions;
pub use cell::{Cell, CellId};
pub use cell_ratings::{
    CellRatings, NoAnswer, OfItem, RatingPair, Repeat, ReviewerRating, Unanswered, by_item, confusion, differ,
    has_item, join, of_item,
};
use cells::Cells;
pub use cells::Panel;
pub use consensus::{HumanRating, HumanRatings, consensus, keep_last_per_person};
pub use draws::PlacedDraw;
pub use gold::{HumanGold, HumanRow, Vote};
use item_day::ItemDay;
use item_groups::ItemGroups;
pub use loops::Loop;
pub use range::{Range, ScoreTally};
use recency::Recency;
pub use recheck::is_recheck;
pub use reviews::ReviewBuffer;
pub use row_counts::{RowCount, RowCounts};
pub use scale::{FAIL, LabelMeaning, Level, PASS, Reading, Scale};
use scales::Scales;
pub use slicing::Slicer;
pub use stray_words::{StrayWord, is_phrase, likely_verdict};
pub use succession::FEWEST_IN_USE;
use sweep::{QueueCounts, Sweep};
pub use versions::OrderBasis;
use versions::VersionOrder;

use crate::{
    error::Result,
    ingest::{
        Id, ItemId, ModelId, RowId, RowKind, Rows,
        time::{MICROS_PER_DAY, day_of},
    },
    report::CellName,
    settings::Config,
    state::Draw,
};

/// A UTC day, counted from 1970.
pub type DayNumber = i64;

/// The rows, and all that is settled before any item is looked at: the scales, the order of versions and the cells.
pub struct Catalogue {
    pub rows: Arc<Rows>,
    pub settings: Config,
    pub row_counts: RowCounts,
    pub scales: Scales,
    pub questions: Questions,
    pub versions: VersionOrder,
    pub cells: Cells,
    /// Whether any row has content that could be shown to a labeller.
    pub has_content: bool,
}

/// All that the analyses work from. It dereferences to its [`Catalogue`].
pub struct Ratings {
    catalogue: Catalogue,
    pub account: Account,
    pub gold: HumanGold,
    /// Oldest first.
    pub draws: Vec<PlacedDraw>,
    /// One entry for each cell, in the order of the cells.
    pub by_cell: Vec<CellRatings>,
    pub groups: ItemGroups,
    pub loops: Vec<Loop>,
    pub queue_counts: QueueCounts,
    pub ambiguities: Ambiguities,
    /// One entry for each item.
    item_days: Vec<ItemDay>,
}

impl Ratings {
    pub fn new(rows: &Arc<Rows>, settings: &Config, draws: &[Draw]) -> Result<Self> {
        let draws: Vec<_> = draws.iter().map(|draw| PlacedDraw::new(draw, rows)).collect();
        let row_counts = RowCounts::new(rows);
        let (scales, recency) =
            rayon::join(|| Scales::new(rows, &row_counts, settings), || Recency::new(rows, &row_counts));
        let scales = scales?;
        let questions = Questions::new(rows, &row_counts, settings);

        let versions = VersionOrder::new(rows, &row_counts, &recency, settings);
        let cells = Cells::new(rows, &row_counts, &scales, &versions, &recency, settings);
        let has_content = row_counts.row_kinds().any(|(_, row_kind, _)| row_kind.shows_content());
        let catalogue = Catalogue {
            rows: rows.clone(),
            settings: settings.clone(),
            row_counts,
            scales,
            questions,
            versions,
            cells,
            has_content,
        };
        let pair_with_gold = || {
            let gold = HumanGold::select(rows, &catalogue.row_counts, &catalogue.scales, &draws);
            (Sweep::run(&catalogue, &gold), gold)
        };
        let ((Sweep { by_cell, item_days, loops, queue_counts, ambiguities }, gold), (account, groups)) =
            rayon::join(pair_with_gold, || (Account::new(&catalogue), ItemGroups::new(rows)));
        Ok(Self { catalogue, account, gold, draws, by_cell, groups, loops, queue_counts, ambiguities, item_days })
    }

    /// Every analysis of a cell starts here, so this is also where an interrupt stops it.
    pub fn cell_ratings(&self, cell: &Cell) -> &CellRatings {
        crate::interrupt::checkpoint();
        &self.by_cell[cell.id.index()]
    }

    /// The items that any of `cells` has rated, in the order of the log.
    pub fn rated_by<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> Vec<ItemId> {
        let mut is_rated = vec![false; self.rows.items.len()];
        for cell in cells {
            self.cell_ratings(cell).ratings.iter().for_each(|rating| is_rated[rating.item.index()] = true);
        }
        self.rows.all_items().filter(|item| is_rated[item.index()]).collect()
    }
}

impl std::ops::Deref for Ratings {
    type Target = Catalogue;

    fn deref(&self) -> &Catalogue {
        &self.catalogue
    }
}

impl Catalogue {
    pub fn scale(&self, cell: &Cell) -> &Scale {
        &self.scales[cell.scale]
    }

    /// The UTC day of a row that has a timestamp.
    #[inline]
    pub fn day(&self, row: RowId) -> Option<DayNumber> {
        self.rows.columns.time(row).map(day_of)
    }

    /// The kinds of the cell's rows.
    pub fn kinds<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = &'a RowKind> + Clone {
        cell.row_kinds.iter().map(|id| &self.rows.vocabulary.row_kinds()[id.index()])
    }

    /// The latest time that a row can honestly have, if the present is known. A day allows for a missing time zone.
    pub fn horizon(&self) -> Option<i64> {
        Some(self.settings.present()?.as_microsecond() + MICROS_PER_DAY)
    }

    /// The models that the cell's ratings name.
    pub fn models(&self, cell: &Cell) -> BTreeSet<ModelId> {
        self.kinds(cell).filter(|kind| kind.has_value()).filter_map(|kind| kind.model).collect()
    }

    pub fn name(&self, cell: &Cell) -> CellName {
        let names = &self.rows.vocabulary;
        CellName {
            reviewer: names.reviewers[cell.reviewer].to_string(),
            dimension: names.dimensions[cell.dimension].to_string(),
            rubric_version: names.versions[cell.version].to_string(),
        }
    }
}
