//! Cells, and the cells that each shape of row belongs to.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{
    cell::{Cell, CellId},
    recency::Recency,
    row_counts::RowCounts,
    scale::Reader,
    scales::{ScaleId, Scales},
    succession,
    versions::VersionOrder,
};
use crate::{
    ingest::{DimensionId, Id, ReviewerId, RowKind, RowKindId, Rows, VersionId},
    settings::{Settings, fold},
};

/// The cells of one dimension and version.
#[derive(Debug, Clone)]
pub struct Panel {
    pub dimension: DimensionId,
    pub version: VersionId,
    pub scale: ScaleId,
    cells: Range<usize>,
}

/// Where a shape's rows go, and how they are read.
pub struct RowPlacement {
    /// Several, for an errored or empty row that lacks a name.
    pub cells: SmallVec<[CellId; 2]>,
    pub scale: ScaleId,
    pub reader: Reader,
}

type Key = (DimensionId, VersionId, ReviewerId);
/// The names that a row has.
type Pattern = (Option<DimensionId>, Option<VersionId>, Option<ReviewerId>);

/// Sorted by dimension, version and reviewer, so that a panel's cells lie together.
pub struct Cells {
    pub all: Vec<Cell>,
    pub panels: Vec<Panel>,
    by_dimension: HashMap<DimensionId, Range<usize>>,
    placements: Vec<Option<RowPlacement>>,
}

impl Cells {
    pub fn new(
        rows: &Rows,
        row_counts: &RowCounts,
        scales: &Scales,
        order: &VersionOrder,
        recency: &Recency,
        settings: &Settings,
    ) -> Self {
        let mut placements: Vec<_> = rows.vocabulary.row_kinds().iter().map(|_| None).collect();
        let mut members = HashMap::<Key, (ScaleId, Vec<RowKindId>)>::default();
        let mut nameless = Vec::new();
        for (id, row_kind, _) in row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.is_review()) {
            let key = (row_counts.dimension(row_kind), row_counts.version(row_kind), row_counts.reviewer(row_kind));
            let Some(scale) = scales.find(key.0, key.1) else { continue };
            let reader = scales[scale].reader(row_kind);
            placements[id.index()] = Some(RowPlacement { cells: SmallVec::new(), scale, reader });
            match pattern(row_kind, row_counts) {
                _ if row_kind.self_review => {}
                names @ ((None, ..) | (_, None, _) | (.., None)) if reader.is_blank() => {
                    nameless.push((id, names, key, scale))
                }
                _ => members.entry(key).or_insert((scale, Vec::new())).1.push(id),
            }
        }
        // Those with the most names go first, since the cells that they make may take in the others.
        nameless.sort_by_key(|(_, names, ..)| {
            [names.0.is_none(), names.1.is_none(), names.2.is_none()].iter().filter(|&&lacks| lacks).count()
        });
        let mut matching = HashMap::<Pattern, Vec<Key>>::default();
        if !nameless.is_empty() {
            members.keys().for_each(|&key| index(&mut matching, key));
        }
        for (id, names, own, scale) in nameless {
            if !matching.contains_key(&names) {
                index(&mut matching, own);
            }
            matching[&names].iter().for_each(|key| members.entry(*key).or_insert((scale, Vec::new())).1.push(id));
        }

        let mut cells = Self { all: Vec::new(), panels: Vec::new(), by_dimension: HashMap::default(), placements };
        for (key, (scale, row_kinds)) in sorted(members, rows, order) {
            cells.push(key, scale, row_kinds);
        }
        succession::settle(&mut cells.all, rows, order, recency);
        cells.settle_gates(rows, settings);
        cells
    }

    fn push(&mut self, (dimension, version, reviewer): Key, scale: ScaleId, row_kinds: Vec<RowKindId>) {
        let position = self.all.len();
        match self.panels.last_mut() {
            Some(panel) if (panel.dimension, panel.version) == (dimension, version) => panel.cells.end += 1,
            _ => self.panels.push(Panel { dimension, version, scale, cells: position..position + 1 }),
        }
        self.by_dimension.entry(dimension).or_insert(position..position).end += 1;
        let (id, panel) = (CellId::at(position), self.panels.len() - 1);
        for row_kind in &row_kinds {
            self.placements[row_kind.index()].iter_mut().for_each(|placement| placement.cells.push(id));
        }
        self.all.push(Cell {
            id,
            reviewer,
            dimension,
            version,
            scale,
            panel,
            previous: None,
            current: true,
            retired: false,
            gated: false,
            row_kinds,
        });
    }

    fn settle_gates(&mut self, rows: &Rows, settings: &Settings) {
        let names = &rows.vocabulary;
        let retired: HashSet<_> =
            settings.trust.retired.iter().filter_map(|name| names.reviewers.find(&fold(name))).collect();
        for panel in &self.panels {
            let gate =
                settings.dimension(&names.dimensions[panel.dimension], Some(&names.versions[panel.version])).gate;
            for cell in &mut self.all[panel.cells.clone()] {
                cell.retired = retired.contains(&cell.reviewer);
                cell.gated = cell.current && !cell.retired && gate != Some(false);
            }
        }
    }

    /// The cells of one dimension, under every version.
    pub fn of_dimension(&self, dimension: DimensionId) -> &[Cell] {
        self.by_dimension.get(&dimension).map_or(&[], |cells| &self.all[cells.clone()])
    }

    pub fn of_panel(&self, panel: &Panel) -> &[Cell] {
        &self.all[panel.cells.clone()]
    }

    /// `None` unless the shape is a review's.
    #[inline(always)]
    pub fn placement(&self, row_kind: RowKindId) -> Option<&RowPlacement> {
        self.placements[row_kind.index()].as_ref()
    }
}

impl std::ops::Index<CellId> for Cells {
    type Output = Cell;

    #[inline]
    fn index(&self, cell: CellId) -> &Cell {
        &self.all[cell.index()]
    }
}

fn pattern(row_kind: &RowKind, row_counts: &RowCounts) -> Pattern {
    (row_kind.dimension.map(|_| row_counts.dimension(row_kind)), row_kind.version, row_kind.reviewer)
}

/// Files `key` under every pattern that matches it.
fn index(matching: &mut HashMap<Pattern, Vec<Key>>, key: Key) {
    for lacks in 0..8 {
        let names =
            ((lacks & 1 == 0).then_some(key.0), (lacks & 2 == 0).then_some(key.1), (lacks & 4 == 0).then_some(key.2));
        matching.entry(names).or_default().push(key);
    }
}

fn sorted<T>(members: HashMap<Key, T>, rows: &Rows, order: &VersionOrder) -> Vec<(Key, T)> {
    let names = &rows.vocabulary;
    let dimensions: Vec<_> = names.dimensions.all().map(|(_, name)| fold(name)).collect();
    let reviewers: Vec<_> = names.reviewers.all().map(|(_, name)| fold(name)).collect();
    let mut members: Vec<_> = members.into_iter().collect();
    members.sort_by(|(a, _), (b, _)| {
        let by_dimension = dimensions[a.0.index()].cmp(&dimensions[b.0.index()]);
        let by_version = || order.compare(None, a.1, b.1).0.then(a.1.cmp(&b.1));
        by_dimension.then_with(by_version).then_with(|| reviewers[a.2.index()].cmp(&reviewers[b.2.index()]))
    });
    members
}
