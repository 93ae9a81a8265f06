//! The one reader of a cell's pairs. It knows how each label was picked, and what became of it.
//!
//! A figure asks for a [`Sample`], which carries its weights and its groups. Only an [`OpenSample`] can name an item, so a
//! held-out disagreement cannot be shown by mistake.

mod between;
pub mod change;
mod cross_table;
pub mod days;
pub mod fingerprints;

mod current;
mod health;
mod holdout;
pub mod memory;
mod missing;
mod picking;

mod sample;
mod scope;
mod selection;

use std::{borrow::Cow, collections::BTreeMap, ops::Deref, sync::Arc};

use change::{Change, DailyRating};
pub use cross_table::CrossTable;
use days::{Days, RatingsByDay};
pub use holdout::Holdout;
pub use missing::{LabelAccount, MissingLabel, supposed_pair};
use picking::Design;

use rayon::prelude::*;
pub use sample::{OpenSample, Reading, Sample, SharedItem, item_error, item_mean, last_round};
pub use scope::Scope;
pub use selection::{Predecessor, SIGNIFICANCE, Selected};

use crate::{
    ingest::{Id, ItemId, ModelId, OptionalField},
    ratings::{Cell, CellId, CellRatings, RatingPair, Ratings, by_item},
    state::State,
    stats::Moments,
};

/// The cap on a forecast of labels. A cell that needs more is practically on its bar.
pub const MOST_LABELS_NEEDED: u64 = 100_000;

/// [`Ratings`], which it dereferences to, with all that decides which of a cell's pairs a figure may use.
pub struct Evidence {
    pub all: Arc<Ratings>,
    /// What earlier runs left, if there is a state folder.
    pub state: Option<State>,
    /// The latest change of each cell that changed under the same name.
    pub changes: BTreeMap<CellId, Change>,
    /// The models that each cell no longer uses, for the cells that have any.
    former_models: BTreeMap<CellId, Vec<ModelId>>,
    pub holdout: Option<Holdout>,
    /// For each cell, its ratings of the items that it rated on two days or more.
    repeated: Vec<Vec<DailyRating>>,
    /// The current ratings of the cells that changed or have former models.
    narrowed: BTreeMap<CellId, CellRatings>,
    /// The next four have one entry for each cell, in the order of the cells.
    days: Vec<Days>,
    by_day: Vec<RatingsByDay>,
    designs: Vec<Design>,
    selected: Vec<Selected>,
    /// For each labelled item that no review has, the reviewed item whose id it nearly matches.
    near_ids: BTreeMap<ItemId, ItemId>,
}

impl Evidence {
    pub fn new(ratings: Arc<Ratings>, state: Option<State>) -> Self {
        let mut evidence = Self {
            former_models: current::former_models(&ratings),
            holdout: Holdout::new(&ratings),
            repeated: change::daily_ratings(&ratings),
            near_ids: missing::near_ids(&ratings),
            all: ratings,
            state,
            changes: BTreeMap::new(),
            narrowed: BTreeMap::new(),
            days: Vec::new(),
            by_day: Vec::new(),
            designs: Vec::new(),
            selected: Vec::new(),
        };
        // Each of the other parts is found from those before it.
        let stored = evidence.state.iter().flat_map(|state| &state.memory.content.days);
        let stored: foldhash::HashMap<_, _> = stored.map(|days| (days.cell.folded(), days)).collect();
        let count = |cell: &Cell| {
            let by_day = days::count(&evidence, cell, &evidence.cell_ratings(cell).ratings);
            (Days::new(&evidence, cell, &by_day, stored.get(&evidence.name(cell).folded()).copied()), by_day)
        };
        (evidence.days, evidence.by_day) = evidence.cells.all.par_iter().map(count).unzip();
        evidence.changes = change::find(&evidence);
        evidence.narrowed = current::narrowed(&evidence);
        for (cell, by_day) in evidence.all.cells.all.iter().zip(&mut evidence.by_day) {
            if let Some(current) = evidence.narrowed.get(&cell.id) {
                *by_day = days::count(&evidence.all, cell, &current.ratings);
            }
            evidence.days[cell.id.index()].fill_in(by_day);
        }
        evidence.designs = picking::designs(&evidence);
        evidence.selected = evidence.cells.all.par_iter().map(|cell| Selected::of(&evidence, cell)).collect();
        evidence
    }

    /// Whether the cell's reviewer, or its model, has changed under the same name.
    pub fn has_changed(&self, cell: &Cell) -> bool {
        self.narrowed.contains_key(&cell.id)
    }

    /// The cell's ratings since it last changed, by the models that it uses now. That is usually all of them.
    pub fn current(&self, cell: &Cell) -> &CellRatings {
        self.narrowed.get(&cell.id).unwrap_or_else(|| self.cell_ratings(cell))
    }

    /// The sample that the cell's verdict and figures rest on: its current pairs, with a holdout only those held out,
    /// and with any selection taken out.
    pub fn deciding<'a>(&'a self, cell: &'a Cell) -> Sample<'a> {
        self.without(cell, self.selected(cell))
    }

    fn without<'a>(&'a self, cell: &'a Cell, selected: &'a Selected) -> Sample<'a> {
        selected.deciding.as_ref().map_or_else(|| self.as_logged(cell), |pairs| self.sample(cell, pairs.into()))
    }

    /// The deciding sample with any selection left in. It only shows what a team would have expected.
    pub fn as_logged<'a>(&'a self, cell: &'a Cell) -> Sample<'a> {
        self.sample(cell, self.only_deciding(cell, &self.current(cell).pairs))
    }

    /// Like [`Self::deciding`], but whenever and by whichever model the cell rated each item. It is for figures about the work.
    pub fn ever<'a>(&'a self, cell: &'a Cell) -> Sample<'a> {
        let pairs = self.selected(cell).first_looks.as_ref().unwrap_or(&self.cell_ratings(cell).pairs);
        self.sample(cell, self.only_deciding(cell, pairs))
    }

    /// The current pairs that may be shown item by item, as they stand in the log.
    pub fn open<'a>(&'a self, cell: &'a Cell) -> OpenSample<'a> {
        self.open_among(cell, &self.current(cell).pairs)
    }

    /// Like [`Self::open`], but whenever and by whichever model the cell rated each item.
    pub fn ever_open<'a>(&'a self, cell: &'a Cell) -> OpenSample<'a> {
        self.open_among(cell, &self.cell_ratings(cell).pairs)
    }

    fn open_among<'a>(&'a self, cell: &'a Cell, pairs: &'a [RatingPair]) -> OpenSample<'a> {
        let shown = || pairs.iter().filter(|pair| self.may_show(pair.item)).copied().collect();
        OpenSample(self.sample(cell, if self.holdout.is_some() { shown() } else { pairs.into() }))
    }

    /// A uniform sample for figures that say how to mend a reviewer. It leaves out a holdout, which they would tune to.
    pub fn diagnostic<'a>(&'a self, cell: &'a Cell) -> Sample<'a> {
        if self.holdout.is_some() { self.open(cell).thinned() } else { self.deciding(cell).thinned() }
    }

    /// The pairs with labels on items that were picked on purpose. They stand for no other items.
    pub fn targeted<'a>(&'a self, cell: &'a Cell) -> Sample<'a> {
        self.sample(cell, Cow::from(&self.current(cell).targeted)).unweighted()
    }

    fn sample<'a>(&'a self, cell: &'a Cell, pairs: Cow<'a, [RatingPair]>) -> Sample<'a> {
        Sample::new(&self.all, cell, self.design(cell).clone(), pairs)
    }

    /// How the cell's labels were picked.
    pub fn design(&self, cell: &Cell) -> &Design {
        &self.designs[cell.id.index()]
    }

    /// Whether every item that the cell rated has a label, so that no log shows what they were picked from.
    pub fn has_no_log(&self, cell: &Cell) -> bool {
        self.current(cell).ratings.iter().all(|rating| self.has_label(cell, rating.item))
    }

    /// Whether a person has voted on the item, in the cell's dimension.
    pub fn has_label(&self, cell: &Cell, item: ItemId) -> bool {
        !self.gold.on(item, cell.dimension).is_empty()
    }

    fn only_deciding<'a>(&self, cell: &Cell, pairs: &'a [RatingPair]) -> Cow<'a, [RatingPair]> {
        let scope = Scope::of(self, cell);
        if self.holdout.is_none() && scope.is_none() {
            return pairs.into();
        }
        let is_in_scope = |item| scope.as_ref().is_none_or(|scope| scope.holds(self, item));
        pairs.iter().filter(|pair| self.may_decide(pair.item) && is_in_scope(pair.item)).copied().collect()
    }

    /// What was found of selection in the cell's pairs.
    pub fn selected(&self, cell: &Cell) -> &Selected {
        &self.selected[cell.id.index()]
    }

    /// Whether a label on the item may decide a verdict.
    pub fn may_decide(&self, item: ItemId) -> bool {
        self.holdout.as_ref().is_none_or(|holdout| holdout.contains(item))
    }

    /// Whether an output may say how the item was rated and labelled.
    pub fn may_show(&self, item: ItemId) -> bool {
        self.holdout.as_ref().is_none_or(|holdout| !holdout.contains(item))
    }

    /// The item's id, for an output that says how it was rated. `None` if it has a label that is held out.
    pub fn open_name(&self, item: ItemId) -> Option<&str> {
        (self.may_show(item) || !self.rows.is_labelled(item)).then(|| self.rows.items.name(item))
    }

    /// How many labels people have to give for `deciding` of them to count, since only a holdout's share does.
    pub fn labels_to_give(&self, deciding: u64) -> u64 {
        let share = self.holdout.as_ref().map_or(1.0, |holdout| holdout.share);
        ((deciding as f64 / share).ceil() as u64).min(MOST_LABELS_NEEDED)
    }

    /// The cell's current ratings, counted by day and level.
    pub fn ratings_by_day(&self, cell: &Cell) -> &RatingsByDay {
        &self.by_day[cell.id.index()]
    }

    /// All the cell's work, day by day.
    pub fn days(&self, cell: &Cell) -> &Days {
        &self.days[cell.id.index()]
    }

    /// The mean `cost` of the cell's rating of an item, both orders together.
    pub fn mean_cost(&self, cell: &Cell) -> Option<f64> {
        let columns = Some(&self.rows.columns).filter(|columns| columns.any(OptionalField::Cost))?;
        let cost_of_row = |row| columns.optional(row, OptionalField::Cost).map(OptionalField::number);
        let items = by_item(&self.current(cell).ratings);
        Moments::from_iter(items.filter_map(|item| item.iter().map(|it| cost_of_row(it.row)).sum::<Option<f64>>()))
            .mean()
    }

    /// How many of the cell's current items have each level.
    pub fn counts_by_level(&self, cell: &Cell) -> Vec<f64> {
        let none = ndarray::Array1::zeros(self.scale(cell).levels());
        self.ratings_by_day(cell).values().fold(none, |all, of_day| all + of_day).to_vec()
    }

    /// The cell's ratings of the items that it rated on two days or more, by item and then by day.
    pub fn repeated(&self, cell: &Cell) -> &[DailyRating] {
        &self.repeated[cell.id.index()]
    }
}

impl Deref for Evidence {
    type Target = Ratings;

    fn deref(&self) -> &Ratings {
        &self.all
    }
}
