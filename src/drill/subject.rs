//! The user's run as it stands, and the choice of where to strike.

use std::sync::Arc;

use crate::{
    ingest::{Draft, Edit, LabelId, Shape},
    ratings::{Cell, Level, Ratings, Scale},
    report::{Kind, Report, Trust, Verdict},
    settings::fold,
    state::Snapshot,
};

pub struct Subject<'a> {
    pub ratings: &'a Ratings<'a>,
    pub report: &'a Report,
    pub baseline: Option<&'a Snapshot>,
    /// The current cells with a rating. Those with most to lose are first: gated, trusted, and well labelled.
    targets: Vec<(&'a Cell, &'a Trust)>,
}

impl<'a> Subject<'a> {
    pub fn new(ratings: &'a Ratings<'a>, report: &'a Report, baseline: Option<&'a Snapshot>) -> Self {
        let trust: foldhash::HashMap<_, _> = report.trust.iter().map(|trust| (&trust.cell, trust)).collect();
        let rated = ratings.cells.all.iter().filter(|cell| cell.current && !ratings.sheet(cell).marks.is_empty());
        let mut targets: Vec<_> = rated.filter_map(|cell| Some((cell, *trust.get(&ratings.name(cell))?))).collect();
        targets.sort_by_key(|(cell, trust)| {
            let standing = (trust.verdict == Verdict::Pass, trust.verdict != Verdict::Fail);
            std::cmp::Reverse((cell.gated, !cell.retired, standing, trust.n))
        });
        Self { ratings, report, baseline, targets }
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
    pub fn is_rating_of(&self, cell: &Cell, draft: &Draft) -> bool {
        let route = self.ratings.cells.route(self.ratings.rows.columns.shape_id(draft.origin));
        route.is_some_and(|route| route.cells.contains(&cell.id)) && self.ratings.exclusion(draft.origin).is_none()
    }

    /// The cell's standing ratings, each with its level.
    pub fn marks(&self, cell: &Cell) -> impl Iterator<Item = (Draft, Level)> + Clone {
        self.ratings.sheet(cell).marks.iter().map(|mark| (self.ratings.rows.draft(mark.item, mark.row), mark.level))
    }

    pub fn ratings_vary(&self, cell: &Cell) -> bool {
        self.ratings.sheet(cell).marks.windows(2).any(|pair| pair[0].level != pair[1].level)
    }

    pub fn most_given(&self, cell: &Cell) -> Level {
        let mut counts = vec![0u64; self.ratings.scale(cell).levels()];
        self.ratings.sheet(cell).marks.iter().for_each(|mark| counts[usize::from(mark.level)] += 1);
        (0..counts.len()).max_by_key(|&level| counts[level]).unwrap_or(0) as Level
    }
}

/// Writes any level of one scale into a row.
pub struct Pen(Vec<(Option<LabelId>, Option<f64>)>);

impl Pen {
    pub fn new(scale: &Scale, edit: &mut Edit) -> Self {
        let value = |(level, name): (usize, &Arc<str>)| match scale.kind {
            Kind::Scores => (None, Some(scale.range.score(level).min(scale.range.high))),
            _ => (Some(edit.vocabulary.labels.intern(name)), None),
        };
        Self(scale.names.iter().enumerate().map(value).collect())
    }

    pub fn write(&self, draft: Draft, level: Level) -> Draft {
        let (word, score) = self.0[usize::from(level)];
        Draft { shape: Shape { word, ..draft.shape }, score, ..draft }
    }
}
