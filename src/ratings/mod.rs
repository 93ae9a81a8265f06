//! Rows to ratings: scales, cells, the human gold, and each cell's ratings beside the humans'.

mod account;
mod cells;
mod census;
mod change;
mod consensus;
mod entry;
mod gold;
mod inference;
mod loops;
mod pairing;
mod pass;
mod range;
mod rivals;
mod scale;
mod scales;
pub mod sheet;
mod versions;

use account::Account;
use cells::Cells;
pub use cells::{Cell, CellId, Panel};
pub use census::Census;
pub use change::Change;
pub use consensus::{Ballot, Ballots, consensus, one_each};
pub use gold::HumanGold;
pub use loops::Loop;
use pass::{Pass, Units};
pub use range::ScoreTally;
pub use rivals::Doubt;
use rivals::Doubts;
pub use scale::{FAIL, Level, PASS, Reading, Scale, Word};
use scales::Scales;
pub use sheet::{Ducked, Mark, Match, Repeat, Sheet};
pub use versions::Basis;
use versions::VersionOrder;

use crate::{
    error::Result,
    ingest::{Id, Rows},
    report::CellName,
    settings::Settings,
};

/// What the rows are about: their scales, versions and cells.
pub struct Catalogue<'a> {
    pub rows: &'a Rows,
    pub settings: &'a Settings,
    pub census: Census<'a>,
    pub scales: Scales,
    pub versions: VersionOrder,
    pub cells: Cells,
    has_content: bool,
}

/// All that the analyses work from. It dereferences to its [`Catalogue`].
pub struct Ratings<'a> {
    catalogue: Catalogue<'a>,
    pub account: Account,
    pub gold: HumanGold,
    /// Indexed like the cells.
    pub sheets: Vec<Sheet>,
    pub changes: change::Changes,
    pub loops: Vec<Loop>,
    pub units: Units,
    pub doubts: Doubts,
}

impl<'a> Ratings<'a> {
    pub fn new(rows: &'a Rows, settings: &'a Settings) -> Result<Self> {
        let census = Census::new(rows);
        let scales = Scales::new(rows, &census, settings)?;
        let versions = VersionOrder::new(rows, &census, settings);
        let cells = Cells::new(rows, &census, &scales, &versions, settings);
        let has_content = census.shapes().any(|(_, shape, _)| shape.shows_content());
        let catalogue = Catalogue { rows, settings, census, scales, versions, cells, has_content };
        let pair = || {
            let gold = HumanGold::select(rows, &catalogue.census, &catalogue.scales);
            (Pass::run(&catalogue, &gold), gold)
        };
        let ((Pass { sheets, loops, units, doubts }, gold), account) = rayon::join(pair, || Account::new(&catalogue));
        let changes = change::find(&catalogue, &sheets);
        Ok(Self { catalogue, account, gold, sheets, changes, loops, units, doubts })
    }

    pub fn sheet(&self, cell: &Cell) -> &Sheet {
        &self.sheets[cell.id.index()]
    }
}

impl<'a> std::ops::Deref for Ratings<'a> {
    type Target = Catalogue<'a>;

    fn deref(&self) -> &Catalogue<'a> {
        &self.catalogue
    }
}

impl Catalogue<'_> {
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
