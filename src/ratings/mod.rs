//! Rows to ratings: scales, cells, the human gold, and each cell's ratings beside the humans'.

mod account;
mod ambiguity;
pub mod cell_ratings;
mod cells;
mod change;
mod consensus;
mod entry;
mod gold;
mod inference;
mod loops;
mod pairing;
mod pass;
mod range;
mod row_counts;
mod scale;
mod scales;
mod stray_words;
mod versions;

use std::sync::Arc;

use account::Account;
use ambiguity::Ambiguities;
pub use ambiguity::Ambiguity;
pub use cell_ratings::{CellRatings, RatingPair, Repeat, ReviewerRating, Unanswered};
use cells::Cells;
pub use cells::{Cell, CellId, Panel};
pub use change::Change;
pub use consensus::{HumanRating, HumanRatings, consensus, one_each};
pub use gold::HumanGold;
pub use loops::Loop;
use pass::{Pass, QueueCounts};
pub use range::ScoreTally;
pub use row_counts::RowCounts;
pub use scale::{FAIL, LabelMeaning, Level, PASS, Reading, Scale};
use scales::Scales;
pub use stray_words::StrayWord;
pub use versions::OrderBasis;
use versions::VersionOrder;

use crate::{
    error::Result,
    ingest::{Id, Rows},
    report::CellName,
    settings::Config,
};

/// What the rows are about: their scales, versions and cells.
pub struct Catalogue {
    pub rows: Arc<Rows>,
    pub settings: Config,
    pub row_counts: RowCounts,
    pub scales: Scales,
    pub versions: VersionOrder,
    pub cells: Cells,
    has_content: bool,
}

/// All that the analyses work from. It dereferences to its [`Catalogue`].
pub struct Ratings {
    catalogue: Catalogue,
    pub account: Account,
    pub gold: HumanGold,
    /// Indexed like the cells.
    pub by_cell: Vec<CellRatings>,
    pub changes: change::Changes,
    pub loops: Vec<Loop>,
    pub units: QueueCounts,
    pub ambiguities: Ambiguities,
}

impl Ratings {
    pub fn new(rows: &Arc<Rows>, settings: &Config) -> Result<Self> {
        let row_counts = RowCounts::new(rows);
        let scales = Scales::new(rows, &row_counts, settings)?;
        let versions = VersionOrder::new(rows, &row_counts, settings);
        let cells = Cells::new(rows, &row_counts, &scales, &versions, settings);
        let has_content = row_counts.row_kinds().any(|(_, row_kind, _)| row_kind.shows_content());
        let catalogue = Catalogue {
            rows: rows.clone(),
            settings: settings.clone(),
            row_counts,
            scales,
            versions,
            cells,
            has_content,
        };
        let pair = || {
            let gold = HumanGold::select(rows, &catalogue.row_counts, &catalogue.scales);
            (Pass::run(&catalogue, &gold), gold)
        };
        let ((Pass { by_cell, loops, units, ambiguities }, gold), account) =
            rayon::join(pair, || Account::new(&catalogue));
        let changes = change::find(&catalogue, &by_cell);
        Ok(Self { catalogue, account, gold, by_cell, changes, loops, units, ambiguities })
    }

    pub fn cell_ratings(&self, cell: &Cell) -> &CellRatings {
        &self.by_cell[cell.id.index()]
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

    pub fn name(&self, cell: &Cell) -> CellName {
        let names = &self.rows.vocabulary;
        CellName {
            reviewer: names.reviewers[cell.reviewer].to_string(),
            dimension: names.dimensions[cell.dimension].to_string(),
            rubric_version: names.versions[cell.version].to_string(),
        }
    }
}
