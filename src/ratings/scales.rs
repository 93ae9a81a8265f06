//! The scale of each dimension under each rubric version.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{
    census::Census,
    inference::{Rated, infer, numbers},
    range::ScoreTally,
    scale::{Reading, Scale},
};
use crate::{
    error::Result,
    ingest::{DimensionId, Id, RowId, Rows, Shape, ShapeId, VersionId, ids},
    settings::{DimensionSettings, Settings},
};

ids!(ScaleId);

/// Versions share a scale unless their settings differ.
pub struct Scales {
    scales: Vec<Scale>,
    of_version: HashMap<(DimensionId, VersionId), ScaleId>,
    of_dimension: HashMap<DimensionId, Vec<ScaleId>>,
    /// Each shape's scores, less those declared `missing`.
    tallies: Vec<ScoreTally>,
}

/// A scale before it is inferred.
struct Draft {
    dimension: DimensionId,
    declared: DimensionSettings,
    shapes: Vec<(ShapeId, u64)>,
}

impl Scales {
    pub fn new(rows: &Rows, census: &Census, settings: &Settings) -> Result<Self> {
        let mut scales = Self {
            scales: Vec::new(),
            of_version: HashMap::default(),
            of_dimension: HashMap::default(),
            tallies: Vec::new(),
        };
        let drafts = scales.draft(rows, census, settings);
        scales.tallies = tally_scores(rows, &drafts);
        for draft in &drafts {
            let rated = draft.shapes.iter().map(|&(id, count)| Rated {
                shape: &rows.vocabulary.shapes()[id.index()],
                rows: count,
                scores: scales.tallies[id.index()],
            });
            let rated: Vec<_> = rated.filter(|rated| rated.shape.has_value()).collect();
            scales.scales.push(infer(&rows.vocabulary.dimensions[draft.dimension], &draft.declared, &rated, rows)?);
        }
        Ok(scales)
    }

    fn draft(&mut self, rows: &Rows, census: &Census, settings: &Settings) -> Vec<Draft> {
        let mut drafts: Vec<Draft> = Vec::new();
        let mut serving_all = BTreeMap::<_, Vec<_>>::new();
        let mut place = |drafts: &mut Vec<Draft>, dimension, version| {
            let siblings = self.of_dimension.entry(dimension).or_default();
            let Some(version) = Option::or(version, siblings.is_empty().then_some(rows.unnamed.version)) else {
                return siblings.clone();
            };
            vec![*self.of_version.entry((dimension, version)).or_insert_with(|| {
                let declared = settings
                    .dimension(&rows.vocabulary.dimensions[dimension], Some(&rows.vocabulary.versions[version]));
                let declared = DimensionSettings { criteria: None, gate: None, ..declared };
                siblings.iter().copied().find(|scale| drafts[scale.index()].declared == declared).unwrap_or_else(|| {
                    drafts.push(Draft { dimension, declared, shapes: Vec::new() });
                    siblings.push(ScaleId::at(drafts.len() - 1));
                    ScaleId::at(drafts.len() - 1)
                })
            })]
        };
        for (id, shape, count) in census.shapes() {
            if shape.is_human_gold() && census.named_version(shape).is_none() {
                serving_all.entry(census.dimension(shape)).or_default().push((id, count.rows));
            } else if shape.is_human_gold() || shape.is_review() {
                let scale = place(&mut drafts, census.dimension(shape), Some(census.version(shape)))[0];
                drafts[scale.index()].shapes.push((id, count.rows));
            }
        }
        for (dimension, shapes) in serving_all {
            for scale in place(&mut drafts, dimension, None) {
                drafts[scale.index()].shapes.extend(&shapes);
            }
        }
        drafts
    }

    /// The scale of a dimension and version that some review or human row names.
    pub fn find(&self, dimension: DimensionId, version: VersionId) -> Option<ScaleId> {
        self.of_version.get(&(dimension, version)).copied()
    }

    /// The scales that a review or a human row is read on. Gold without a version has all of its dimension's.
    pub fn of_shape(&self, shape: &Shape, census: &Census) -> &[ScaleId] {
        let dimension = census.dimension(shape);
        if shape.is_human_gold() && census.named_version(shape).is_none() {
            return self.of_dimension.get(&dimension).map_or(&[], Vec::as_slice);
        }
        self.of_version.get(&(dimension, census.version(shape))).map_or(&[], std::slice::from_ref)
    }

    /// A row's reading on the first of its scales that takes it.
    pub fn read(&self, shape: &Shape, score: Option<f64>, census: &Census) -> Option<Reading> {
        let readings =
            self.of_shape(shape, census).iter().map(|&scale| self[scale].read(self[scale].reader(shape), score));
        readings.reduce(|best, next| if best.is_ok() { best } else { next.or(best) })
    }

    pub fn tally(&self, shape: ShapeId) -> &ScoreTally {
        &self.tallies[shape.index()]
    }
}

impl std::ops::Index<ScaleId> for Scales {
    type Output = Scale;

    #[inline]
    fn index(&self, scale: ScaleId) -> &Scale {
        &self.scales[scale.index()]
    }
}

fn tally_scores(rows: &Rows, drafts: &[Draft]) -> Vec<ScoreTally> {
    let missing: Vec<_> = drafts.iter().map(|draft| numbers(&draft.declared.missing)).collect();
    let mut missing_of_shape = vec![&[][..]; rows.vocabulary.shapes().len()];
    for (draft, missing) in drafts.iter().zip(&missing) {
        draft.shapes.iter().for_each(|(shape, _)| missing_of_shape[shape.index()] = missing);
    }
    let mut tallies = vec![ScoreTally::default(); missing_of_shape.len()];
    for row in (0..rows.columns.len()).map(RowId::at) {
        let shape = rows.columns.shape_id(row).index();
        if let Some(score) = rows.columns.score(row).filter(|score| !missing_of_shape[shape].contains(score)) {
            tallies[shape].add(score);
        }
    }
    tallies
}
