//! What pass rate or mean score would people have given each slice of the judged items?

use foldhash::HashMap;
use rayon::prelude::*;

use super::compare::conclude;
use crate::{
    analysis::{
        current::CurrentRatings,
        label_span::{self, JudgedItem},
        paired::last_round,
    },
    ratings::{
        Cell, Ratings, ReviewerRating, Scale, Slicer,
        cell_ratings::{by_item, join},
    },
    report::{Kind, SliceDifference, SliceEstimate, Trust},
    settings::fold,
    stats::{
        Estimate, Groups,
        prediction::{FEWEST_LABELS, Labelled, normalise},
        slice_means::{SliceModel, SliceSample},
    },
    words,
};

/// A run's report leaves out a field with more values than this. `quis estimate` lists them all.
const MOST_SLICES_IN_A_REPORT: usize = 100;

/// One cell's items, split by one field or not at all.
pub struct SlicedCell<'a> {
    ratings: &'a CurrentRatings,
    cell: &'a Cell,
    field: Option<(&'a str, Slicer)>,
    /// In the order of their names.
    slices: Vec<SliceItems>,
    model: SliceModel,
}

#[derive(Default)]
struct SliceItems {
    /// `None` for the items that lack the field.
    key: Option<u64>,
    name: Option<String>,
    sample: SliceSample,
    /// Enough of the judged items to show how they are spread, and all the labelled ones.
    judged: Vec<JudgedItem>,
    labelled: Vec<JudgedItem>,
}

/// Whether the cell's ratings have a mean.
pub fn has_mean(ratings: &Ratings, cell: &Cell) -> bool {
    matches!(ratings.scale(cell).kind, Kind::PassFail | Kind::Scores)
}

/// The estimates of the cells in use, for each field in which some slice has one.
pub fn for_report(ratings: &CurrentRatings, trust: &[Trust]) -> Vec<SliceEstimate> {
    let has_labels = |cell: &Cell| ratings.cell_ratings(cell).pairs.len() as f64 >= FEWEST_LABELS;
    let cells =
        ratings.cells.all.par_iter().filter(|cell| cell.is_live() && has_mean(ratings, cell) && has_labels(cell));
    let sliced = cells.flat_map_iter(|cell| SlicedCell::by_each_field(ratings, cell, trust));
    let estimates = sliced.filter(|sliced| sliced.slices.len() <= MOST_SLICES_IN_A_REPORT).map(|it| it.estimates());
    estimates.filter(|slices| slices.iter().any(|slice| slice.estimate.value().is_some())).flatten_iter().collect()
}

impl<'a> SlicedCell<'a> {
    /// The cell split by each field of `by` in turn, or whole if there is none.
    ///
    /// If `trust` shows that the cell's PASS was withheld, its ratings of the labelled items are unlike its others.
    /// The estimates then rest on people's labels alone.
    pub fn by_each_field(ratings: &'a CurrentRatings, cell: &'a Cell, trust: &[Trust]) -> Vec<Self> {
        let (by, name) = (&ratings.settings.by, ratings.name(cell));
        let uses_reviewer = !trust.iter().any(|trust| trust.withheld_by().is_some() && trust.cell == name);
        if by.is_empty() {
            return vec![Self::new(ratings, cell, None, uses_reviewer)];
        }
        let fields = by.iter().filter_map(|field| Some((field.as_str(), Slicer::named(ratings, field)?)));
        fields.map(|field| Self::new(ratings, cell, Some(field), uses_reviewer)).collect()
    }

    fn new(ratings: &'a CurrentRatings, cell: &'a Cell, field: Option<(&'a str, Slicer)>, uses_reviewer: bool) -> Self {
        let (scale, rated) = (ratings.scale(cell), &ratings.cell_ratings(cell).ratings);
        let key = |rating: &ReviewerRating| field.and_then(|(_, slicer)| slicer.key(ratings, rating.item, rating.row));
        let mut slices = HashMap::<Option<u64>, SliceItems>::default();
        // A log keeps a slice's items together more often than not, which spares most of the look-ups.
        let mut items = by_item(rated).map(|item| (key(&item[0]), item)).peekable();
        while let Some(&(key, _)) = items.peek() {
            let run = std::iter::from_fn(|| items.next_if(|(next, _)| *next == key));
            slices.entry(key).or_default().sample.judged.add_all(run.map(|(_, item)| value(ratings, scale, item)));
        }
        for rating in label_span::thinned(rated) {
            slices.entry(key(rating)).or_default().judged.push((rating.item, rating.row));
        }
        join(&ratings.cell_ratings(cell).pairs, rated, |pairs, item| {
            // A label on an earlier round says nothing of the work as it was last judged.
            let last_round = last_round(ratings, pairs);
            let is_of_last_review = last_round.iter().any(|pair| item.iter().any(|rating| rating.row == pair.row));
            if !is_of_last_review || !ratings.may_decide(item[0].item) {
                return;
            }
            let human = last_round.iter().map(|pair| ratings.value(scale, pair.gold_row, pair.human_level));
            let slice = slices.entry(key(&item[0])).or_default();
            slice.labelled.push((item[0].item, item[0].row));
            slice.sample.labelled.push(Labelled {
                group: ratings.groups.of(item[0].item),
                reviewer: value(ratings, scale, item),
                human: human.sum::<f64>() / last_round.len() as f64,
                weight: ratings.gold.weight(item[0].item, cell.dimension),
            });
        });
        slices.values_mut().for_each(|it| normalise(&mut it.sample.labelled, it.sample.judged.count()));

        let name = |key: Option<u64>| Some(field?.1.name(ratings, key?));
        let mut slices: Vec<_> =
            slices.into_iter().map(|(key, it)| SliceItems { key, name: name(key), ..it }).collect();
        slices.sort_by_cached_key(|slice| (slice.key.is_none(), slice.name.as_deref().map(fold), slice.key));
        let two_levels = scale.kind == Kind::PassFail;
        let ends = if two_levels { [0.0, 1.0] } else { [scale.range.low, scale.range.high] };
        let model = SliceModel::fit(slices.iter().map(|slice| &slice.sample), ends, two_levels, uses_reviewer);
        Self { ratings, cell, field, slices, model }
    }

    pub fn estimates(&self) -> Vec<SliceEstimate> {
        let estimate = |slice: &SliceItems| {
            let (estimate, labels_needed) = match self.shortage(slice) {
                Some((reason, needed)) => (Estimate::undefined(reason), Some(needed)),
                None => (self.model.mean(&slice.sample), None),
            };
            SliceEstimate {
                cell: self.ratings.name(self.cell),
                slice: self.field.map(|(field, _)| (field.to_owned(), slice.name.clone())).into_iter().collect(),
                kind: self.ratings.scale(self.cell).kind,
                judged: words::whole(slice.sample.judged.count()),
                labelled: slice.labelled.len() as u64,
                raw: slice.sample.judged.mean().unwrap_or_default(),
                estimate,
                labels_needed,
            }
        };
        self.slices.iter().map(estimate).collect()
    }

    /// Why the slice's labels cannot give an estimate, and about how many more it takes.
    fn shortage(&self, slice: &SliceItems) -> Option<(String, u64)> {
        let unlabelled = words::whole(slice.sample.judged.count()).saturating_sub(slice.labelled.len() as u64);
        // The exact figure of a small slice would give away its held-out labels.
        if unlabelled == 0 && self.ratings.holdout.is_none() {
            return None;
        }
        let groups = Groups::new(slice.sample.labelled.iter().map(|it| it.group)).count();
        let independent = groups.unwrap_or(slice.labelled.len());
        let fewest = (FEWEST_LABELS as u64).max(self.ratings.settings.trust.min_human);
        if (independent as u64) < fewest {
            let needed = self.ratings.labels_to_give(fewest - independent as u64).min(unlabelled.max(1));
            let have = words::count(
                independent as u64,
                match (groups, &self.ratings.holdout) {
                    (Some(_), _) => "labelled group",
                    (None, Some(_)) => "held-out label",
                    (None, None) => "label",
                },
            );
            return Some((format!("it has {have} of its own, and needs {} more", words::number(needed)), needed));
        }
        let gap = label_span::find(self.ratings, &slice.judged, &slice.labelled, independent, false)?;
        Some((gap.reason, self.ratings.labels_to_give(gap.labels_needed).min(unlabelled)))
    }

    /// The slice `b` against the slice `a`, if this field has either.
    pub fn difference(&self, [a, b]: [&str; 2]) -> Option<SliceDifference> {
        let ((field, slicer), ratings, scale) = (self.field?, self.ratings, self.ratings.scale(self.cell));
        let named = |name: &str| {
            let is_named = |slice: &&SliceItems| slice.key.is_some_and(|key| slicer.is_named(ratings, key, name));
            self.slices.iter().find(is_named).ok_or(name.to_owned())
        };
        let judged = |slice: &SliceItems| {
            let items = by_item(&ratings.cell_ratings(self.cell).ratings);
            let own = items.filter(|item| slicer.key(ratings, item[0].item, item[0].row) == slice.key);
            own.map(|item| (ratings.groups.of(item[0].item), value(ratings, scale, item))).collect::<Vec<_>>()
        };
        let lacking =
            |name, slice| self.shortage(slice).map(|(reason, _)| format!("{name} has no estimate, as {reason}"));
        let difference = match [a, b].map(named) {
            [Err(_), Err(_)] => return None,
            [Err(absent), _] | [_, Err(absent)] => Estimate::undefined(format!("it judged no item of {absent}")),
            [Ok(first), Ok(second)] => match lacking(a, first).or_else(|| lacking(b, second)) {
                Some(reason) => Estimate::undefined(reason),
                None => self.model.difference([&first.sample, &second.sample], [&judged(first), &judged(second)]),
            },
        };
        let (outcome, verdict) = conclude(&difference, ratings.settings.compare.margin * scale.span());
        let (cell, field) = (ratings.name(self.cell), field.into());
        Some(SliceDifference { cell, field, a: a.into(), b: b.into(), difference, outcome, verdict })
    }
}

/// The reviewer's rating of an item as one number, which is the mean of its orders.
#[inline]
fn value(ratings: &Ratings, scale: &Scale, item: &[ReviewerRating]) -> f64 {
    item.iter().map(|rating| rating.weight() * ratings.value_of(scale, rating)).sum()
}
