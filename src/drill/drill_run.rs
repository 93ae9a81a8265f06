//! The user's run as it stands, and the choice of the cell that a fault is put into.

use std::sync::Arc;

use crate::{
    ingest::{Edit, LabelId, RowKind, UnpackedRow},
    ratings::{Cell, Level, Ratings, Scale},
    report::{Kind, Report, Trust, Verdict},
    settings::fold,
    state::{Snapshot, State},
};

pub struct DrillRun<'a> {
    pub ratings: &'a Ratings,
    pub report: &'a Report,
    pub state: Option<&'a State>,
    pub baseline: Option<&'a Snapshot>,
    /// The current cells with a rating. Those with most to lose are first: gated, trusted, and well labelled.
    targets: Vec<(&'a Cell, &'a Trust)>,
}

impl<'a> DrillRun<'a> {
    pub fn new(ratings: &'a Ratings, report: &'a Report, state: Option<&'a State>) -> Self {
        let trust: foldhash::HashMap<_, _> = report.trust.iter().map(|trust| (&trust.cell, trust)).collect();
        let rated =
            ratings.cells.all.iter().filter(|cell| cell.current && !ratings.cell_ratings(cell).ratings.is_empty());
        let mut targets: Vec<_> = rated.filter_map(|cell| Some((cell, *trust.get(&ratings.name(cell))?))).collect();
        targets.sort_by_key(|(cell, trust)| {
            let standing = (trust.verdict == Verdict::Pass, trust.verdict != Verdict::Fail);
            std::cmp::Reverse((cell.gated, !cell.retired, standing, trust.n))
        });
        Self { ratings, report, state, baseline: state.and_then(|state| state.baseline.as_ref()), targets }
    }

    pub fn target(&self, suits: impl Fn(&Cell, &Trust) -> bool) -> Option<&'a Cell> {
        self.targets.iter().find(|(cell, trust)| suits(cell, trust)).map(|(cell, _)| *cell)
    }

    pub fn any_target(&self) -> Result<&'a Cell, &'static str> {
        self.target(|_, _| true).ok_or("a reviewer with a rating")
    }

    pub fn reviewer(&self, cell: &Cell) -> String {
        self.ratings.name(cell).reviewer
    }

    pub fn is_retired(&self, reviewer: &str) -> bool {
        self.ratings.settings.trust.retired.iter().any(|name| fold(name) == fold(reviewer))
    }

    /// Whether a row of the original is one of the cell's ratings.
    pub fn is_rating_of(&self, cell: &Cell, unpacked: &UnpackedRow) -> bool {
        let placement = self.ratings.cells.placement(self.ratings.rows.columns.row_kind_id(unpacked.origin));
        placement.is_some_and(|placement| placement.cells.contains(&cell.id))
            && self.ratings.exclusion(unpacked.origin).is_none()
    }

    /// The rows of the cell's last ratings, each with its level.
    pub fn reviewer_ratings(&self, cell: &Cell) -> impl Iterator<Item = (UnpackedRow, Level)> + Clone {
        self.ratings
            .cell_ratings(cell)
            .ratings
            .iter()
            .map(|rating| (self.ratings.rows.unpacked(rating.item, rating.row), rating.level))
    }

    pub fn ratings_vary(&self, cell: &Cell) -> bool {
        self.ratings.cell_ratings(cell).ratings.windows(2).any(|pair| pair[0].level != pair[1].level)
    }

    pub fn most_given(&self, cell: &Cell) -> Level {
        let mut counts = vec![0u64; self.ratings.scale(cell).levels()];
        self.ratings.cell_ratings(cell).ratings.iter().for_each(|rating| counts[usize::from(rating.level)] += 1);
        (0..counts.len()).max_by_key(|&level| counts[level]).unwrap_or(0) as Level
    }
}

/// Writes any level of one scale into a row.
pub struct LevelWriter(Vec<(Option<LabelId>, Option<f64>)>);

impl LevelWriter {
    pub fn new(scale: &Scale, edit: &mut Edit) -> Self {
        let value = |(level, name): (usize, &Arc<str>)| match scale.kind {
            Kind::Scores => (None, Some(scale.range.score(level).min(scale.range.high))),
            _ => (Some(edit.vocabulary.labels.intern(name)), None),
        };
        Self(scale.names.iter().enumerate().map(value).collect())
    }

    pub fn write(&self, unpacked: UnpackedRow, level: Level) -> UnpackedRow {
        let (word, score) = self.0[usize::from(level)];
        UnpackedRow { row_kind: RowKind { word, ..unpacked.row_kind }, score, ..unpacked }
    }
}
