//! Finds the cells in the rows, and which cells each kind of row belongs to.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{
    cell::{Cell, CellId},
    recency::Recency,
    row_counts::RowCounts,
    scale::RatingReader,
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

/// The cells that one kind of review belongs to, and how its rating is read.
pub struct RowPlacement {
    /// Usually one. An errored or empty row that lacks a name counts against every cell that it could be from.
    pub cells: SmallVec<[CellId; 2]>,
    pub scale: ScaleId,
    pub reader: RatingReader,
}

type CellKey = (DimensionId, VersionId, ReviewerId);
/// The names that a row gives, with `None` for each that it lacks.
type PartialKey = (Option<DimensionId>, Option<VersionId>, Option<ReviewerId>);

/// Every cell, sorted by dimension, version and reviewer, so that a panel's cells lie together.
pub struct Cells {
    pub all: Vec<Cell>,
    pub panels: Vec<Panel>,
    by_dimension: HashMap<DimensionId, Range<usize>>,
    placements: Vec<Option<RowPlacement>>,
}

impl Cells {
    /// The cells that are in use today.
    pub fn live(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.all.iter().filter(|cell| cell.is_live())
    }

    pub fn new(
        rows: &Rows,
        row_counts: &RowCounts,
        scales: &Scales,
        order: &VersionOrder,
        recency: &Recency,
        settings: &Settings,
    ) -> Self {
        let mut placements: Vec<_> = rows.vocabulary.row_kinds().iter().map(|_| None).collect();
        let mut members = HashMap::<CellKey, (ScaleId, Vec<RowKindId>)>::default();
        let mut partly_named = Vec::new();
        for (id, row_kind, _) in row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.is_review()) {
            let key = (row_counts.dimension(row_kind), row_counts.version(row_kind), row_counts.reviewer(row_kind));
            let Some(scale) = scales.find(key.0, key.1) else { continue };
            let reader = scales[scale].reader(row_kind);
            placements[id.index()] = Some(RowPlacement { cells: SmallVec::new(), scale, reader });
            match partial_key(row_kind, row_counts) {
                _ if row_kind.self_review => {}
                names @ ((None, ..) | (_, None, _) | (.., None)) if reader.is_blank() => {
                    partly_named.push((id, names, key, scale))
                }
                _ => members.entry(key).or_insert((scale, Vec::new())).1.push(id),
            }
        }
        // Rows with more names are placed first, since a row with fewer may then belong to a cell that they made.
        partly_named.sort_by_key(|(_, names, ..)| {
            [names.0.is_none(), names.1.is_none(), names.2.is_none()].iter().filter(|&&lacks| lacks).count()
        });
        let mut matching = HashMap::<PartialKey, Vec<CellKey>>::default();
        if !partly_named.is_empty() {
            members.keys().for_each(|&key| add_to_index(&mut matching, key));
        }
        for (id, names, own, scale) in partly_named {
            if !matching.contains_key(&names) {
                add_to_index(&mut matching, own);
            }
            matching[&names].iter().for_each(|key| members.entry(*key).or_insert((scale, Vec::new())).1.push(id));
        }

        let mut cells = Self { all: Vec::new(), panels: Vec::new(), by_dimension: HashMap::default(), placements };
        for (key, (scale, row_kinds)) in sorted(members, rows, order) {
            let is_logged = row_kinds.iter().any(|id| !rows.vocabulary.row_kinds()[id.index()].remembered);
            cells.push(key, scale, row_kinds, is_logged);
        }
        succession::settle(&mut cells.all, rows, order, recency);
        cells.settle_gates(rows, settings);
        cells
    }

    fn push(
        &mut self,
        (dimension, version, reviewer): CellKey,
        scale: ScaleId,
        row_kinds: Vec<RowKindId>,
        is_logged: bool,
    ) {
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
            is_logged,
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

    /// Where rows of this kind belong. It is `None` unless they are reviews.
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

fn partial_key(row_kind: &RowKind, row_counts: &RowCounts) -> PartialKey {
    (row_kind.dimension.map(|_| row_counts.dimension(row_kind)), row_kind.version, row_kind.reviewer)
}

/// Lists `key` under each of the eight partial keys that match it.
fn add_to_index(matching: &mut HashMap<PartialKey, Vec<CellKey>>, key: CellKey) {
    for dimension in [Some(key.0), None] {
        for version in [Some(key.1), None] {
            for reviewer in [Some(key.2), None] {
                matching.entry((dimension, version, reviewer)).or_default().push(key);
            }
        }
    }
}

fn sorted<T>(members: HashMap<CellKey, T>, rows: &Rows, order: &VersionOrder) -> Vec<(CellKey, T)> {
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
