//! The scale of each dimension under each rubric version.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{
    inference::{RowsOfKind, infer, numbers},
    range::{ABSURD, ScoreTally},
    row_counts::RowCounts,
    scale::{Reading, Scale},
};
use crate::{
    error::Result,
    ingest::{DimensionId, Id, RowKind, RowKindId, Rows, VersionId, ids},
    settings::{Asked, DimensionSettings, Settings},
};

ids!(ScaleId);

/// Versions share a scale unless their settings differ.
pub struct Scales {
    scales: Vec<Scale>,
    of_version: HashMap<(DimensionId, VersionId), ScaleId>,
    of_dimension: HashMap<DimensionId, Vec<ScaleId>>,
    /// The scores of each kind of row, less those declared `missing`.
    tallies: Vec<ScoreTally>,
}

/// A scale before it is inferred.
struct UndecidedScale {
    dimension: DimensionId,
    declared: DimensionSettings,
    row_kinds: Vec<(RowKindId, u64)>,
}

impl Scales {
    pub fn new(rows: &Rows, row_counts: &RowCounts, settings: &Settings) -> Result<Self> {
        let mut scales = Self {
            scales: Vec::new(),
            of_version: HashMap::default(),
            of_dimension: HashMap::default(),
            tallies: Vec::new(),
        };
        let undecided = scales.group_by_settings(rows, row_counts, settings);
        let human_scores;
        (scales.tallies, human_scores) = tally_scores(rows, &undecided);
        for pending in &undecided {
            let rated = pending.row_kinds.iter().map(|&(id, count)| RowsOfKind {
                row_kind: &rows.vocabulary.row_kinds()[id.index()],
                rows: count,
                scores: scales.tallies[id.index()],
                human_scores: &human_scores[id.index()],
            });
            let rated: Vec<_> = rated.filter(|rated| rated.row_kind.has_value()).collect();
            scales.scales.push(infer(&rows.vocabulary.dimensions[pending.dimension], &pending.declared, &rated, rows)?);
        }
        Ok(scales)
    }

    /// Gives each dimension one scale for each different way in which its versions are declared.
    fn group_by_settings(&mut self, rows: &Rows, row_counts: &RowCounts, settings: &Settings) -> Vec<UndecidedScale> {
        let mut undecided: Vec<UndecidedScale> = Vec::new();
        let mut serving_all = BTreeMap::<_, Vec<_>>::new();
        // Rows with a version are read on that version's scale, and gold without one on every scale of its dimension.
        let mut scales_for = |undecided: &mut Vec<UndecidedScale>, dimension, version| {
            let of_dimension = self.of_dimension.entry(dimension).or_default();
            let Some(version) = Option::or(version, of_dimension.is_empty().then_some(rows.unnamed.version)) else {
                return of_dimension.clone();
            };
            vec![*self.of_version.entry((dimension, version)).or_insert_with(|| {
                let declared = settings
                    .dimension(&rows.vocabulary.dimensions[dimension], Some(&rows.vocabulary.versions[version]));
                let declared = DimensionSettings { criteria: None, gate: None, ..declared };
                of_dimension.iter().copied().find(|scale| undecided[scale.index()].declared == declared).unwrap_or_else(
                    || {
                        undecided.push(UndecidedScale { dimension, declared, row_kinds: Vec::new() });
                        of_dimension.push(ScaleId::at(undecided.len() - 1));
                        ScaleId::at(undecided.len() - 1)
                    },
                )
            })]
        };
        for (id, row_kind, count) in row_counts.row_kinds() {
            if row_kind.is_human_gold() && row_counts.named_version(row_kind).is_none() {
                serving_all.entry(row_counts.dimension(row_kind)).or_default().push((id, count.rows));
            } else if row_kind.is_human_gold() || row_kind.is_review() {
                let scale =
                    scales_for(&mut undecided, row_counts.dimension(row_kind), Some(row_counts.version(row_kind)))[0];
                undecided[scale.index()].row_kinds.push((id, count.rows));
            }
        }
        for (dimension, row_kinds) in serving_all {
            let general = Asked::of(&settings.dimension(&rows.vocabulary.dimensions[dimension], None));
            for scale in scales_for(&mut undecided, dimension, None) {
                let scale = &mut undecided[scale.index()];
                let declared = Asked::of(&scale.declared);
                // An answer that quis asked for on another scale says nothing of this one.
                let is_on_it = |(id, _): &&(RowKindId, u64)| {
                    let asked = rows.vocabulary.row_kinds()[id.index()].asked;
                    asked.is_none_or(|asked| asked.or(general).has_scale_of(declared))
                };
                scale.row_kinds.extend(row_kinds.iter().filter(is_on_it));
            }
        }
        undecided
    }

    /// The scale of a dimension and version that some review or human row names.
    pub fn find(&self, dimension: DimensionId, version: VersionId) -> Option<ScaleId> {
        self.of_version.get(&(dimension, version)).copied()
    }

    /// The scales that a review or a human row is read on. Gold without a version has all of its dimension's.
    pub fn of_row_kind(&self, row_kind: &RowKind, row_counts: &RowCounts) -> &[ScaleId] {
        let dimension = row_counts.dimension(row_kind);
        if row_kind.is_human_gold() && row_counts.named_version(row_kind).is_none() {
            return self.of_dimension.get(&dimension).map_or(&[], Vec::as_slice);
        }
        self.of_version.get(&(dimension, row_counts.version(row_kind))).map_or(&[], std::slice::from_ref)
    }

    /// A row's reading on the first of its scales that takes it.
    pub fn read(&self, row_kind: &RowKind, score: Option<f64>, row_counts: &RowCounts) -> Option<Reading> {
        let readings = self
            .of_row_kind(row_kind, row_counts)
            .iter()
            .map(|&scale| self[scale].read(self[scale].reader(row_kind), score));
        readings.reduce(|best, next| if best.is_ok() { best } else { next.or(best) })
    }

    pub fn tally(&self, row_kind: RowKindId) -> &ScoreTally {
        &self.tallies[row_kind.index()]
    }
}

impl std::ops::Index<ScaleId> for Scales {
    type Output = Scale;

    #[inline]
    fn index(&self, scale: ScaleId) -> &Scale {
        &self.scales[scale.index()]
    }
}

/// For each kind of row, the tally of its scores, and the scores themselves if it is human gold.
fn tally_scores(rows: &Rows, undecided: &[UndecidedScale]) -> (Vec<ScoreTally>, Vec<Vec<f64>>) {
    let missing: Vec<_> = undecided.iter().map(|pending| numbers(&pending.declared.missing)).collect();
    let mut missing_of_row_kind = vec![&[][..]; rows.vocabulary.row_kinds().len()];
    for (pending, missing) in undecided.iter().zip(&missing) {
        pending.row_kinds.iter().for_each(|(row_kind, _)| missing_of_row_kind[row_kind.index()] = missing);
    }

    let is_human: Vec<_> = rows.vocabulary.row_kinds().iter().map(RowKind::is_human_gold).collect();
    let add = |(tally, human_scores): &mut (ScoreTally, Vec<f64>), kind: RowKindId, row| {
        if let Some(score) = rows.columns.score(row).filter(|score| !missing_of_row_kind[kind.index()].contains(score))
        {
            tally.add(score);
            if is_human[kind.index()] && score.abs() < ABSURD {
                human_scores.push(score);
            }
        }
    };
    let by_kind = rows.fold_by_kind(add, |(tally, human_scores), (later, later_scores)| {
        tally.merge(&later);
        human_scores.extend(later_scores);
    });
    by_kind.into_iter().unzip()
}
