//! What pass rate or mean score would people have given each slice of the judged items?

mod span;

use foldhash::HashMap;
use itertools::Itertools;

use super::compare::conclude;
use crate::{
    analysis::{
        bar::{Bar, Looks},
        challenges::tuning::Development,
    },
    evidence::{Evidence, Sample, last_round},
    ratings::{Cell, Level, RatingPair, Ratings, ReviewerRating, Scale, Slicer, Vote, by_item, of_item},
    report::{Code, Kind, SliceDifference, SliceEstimate, Trust, Verdict},
    settings::fold,
    stats::{
        Estimate, Groups, Moments, Side,
        corrected_mean::{Labelled, MeanModel, Method, SliceSample},
    },
    words,
};

/// The fewest independent labelled items from which a figure is given.
pub const FEWEST_LABELS: u64 = 10;

/// The share of a slice that may be of a kind that no label stands for.
const MOST_UNREACHED: f64 = 0.05;

/// The chance of taking any slice's own labels to contradict error rates that do hold.
const CONTRADICTION: f64 = 0.05;

/// What an estimate may take for granted, and the period that it is for.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// The reviewer errs on every slice as it does on all its labelled items.
    pub assume_stable: bool,
    /// Only the items that were rated from this time on count.
    pub since: Option<i64>,
}

/// A name in `by`, and how it splits the items.
type Field<'a> = (&'a str, Slicer);

/// One cell's items, split by one field or not at all.
pub struct SlicedCell<'a> {
    evidence: &'a Evidence,
    cell: &'a Cell,
    field: Option<Field<'a>>,
    terms: Terms,
    /// The ratings that the slices are made of, before any is left out for its time.
    rated: &'a [ReviewerRating],
    /// In the order of their names.
    slices: Vec<Slice>,
    /// One for each way in which the labels may have been picked. An estimate covers them all.
    readings: Vec<Reading>,
    /// A clause that says why no slice can have an estimate.
    flaw: Option<String>,
}

#[derive(Default)]
struct Slice {
    /// `None` for the items that lack the field.
    key: Option<u64>,
    name: Option<String>,
    ratings: Moments,
    /// The judged items that no label stands for.
    unreached: f64,
    /// Enough of the judged items to show how they are spread.
    judged: Vec<ReviewerRating>,
    labelled: Vec<LabelledItem>,
}

#[derive(Clone, Copy)]
struct LabelledItem {
    /// Its place among the items of the cell's sample.
    position: usize,
    rating: ReviewerRating,
    figures: Labelled,
}

/// The slices under one reading of how the labels were picked.
struct Reading {
    model: MeanModel,
    /// In the order of the slices.
    samples: Vec<SliceSample>,
    /// Under `assume_stable`, all the labels that speak for the reviewer now.
    pooled: Option<SliceSample>,
}

/// Whether the cell's ratings have a mean.
pub fn has_mean(ratings: &Ratings, cell: &Cell) -> bool {
    matches!(ratings.scale(cell).kind, Kind::PassFail | Kind::Scores)
}

impl<'a> SlicedCell<'a> {
    /// The cell split by each field of `by` in turn, or whole if there is none.
    pub fn by_each_field(evidence: &'a Evidence, cell: &'a Cell, trust: &Trust, terms: Terms) -> Vec<Self> {
        let by = &evidence.settings.by;
        if by.is_empty() {
            return vec![Self::new(evidence, cell, trust, None, terms)];
        }
        let fields = by.iter().filter_map(|field| Some((field.as_str(), Slicer::named(evidence, field)?)));
        fields.map(|field| Self::new(evidence, cell, trust, Some(field), terms)).collect()
    }

    pub fn new(evidence: &'a Evidence, cell: &'a Cell, trust: &Trust, field: Option<Field<'a>>, terms: Terms) -> Self {
        // Error rates speak only for the reviewer as it is now. A slice's own labels speak for whatever rated it.
        let (sample, rated) = match terms.assume_stable {
            true => (evidence.deciding(cell), &evidence.current(cell).ratings),
            false => (evidence.ever(cell), &evidence.cell_ratings(cell).ratings),
        };
        let mut sliced =
            Self { evidence, cell, field, terms, rated, slices: Vec::new(), readings: Vec::new(), flaw: None };
        let labelled: Vec<_> =
            sample.items().enumerate().filter_map(|(at, pairs)| sliced.labelled(at, pairs)).collect();
        sliced.slices = sliced.split(&sample, &labelled);

        // A reviewer that was fitted to the labels rates those items unlike its others, so its ratings are left out.
        let is_tuned = evidence.selected(cell).has(Code::TunedOnGold)
            || Development::of(evidence, &evidence.deciding(cell), &Bar::new(evidence, cell)).is_some();
        let is_picked = sample.readings().any(|reading| reading.is_some());
        sliced.flaw = match (terms.assume_stable, trust.verdict) {
            (true, Verdict::Fail | Verdict::Blocked) => Some("--assume-stable needs a reviewer that has passed".into()),
            _ if is_tuned && (is_picked || terms.assume_stable) => {
                Some("the reviewer may have been tuned to its labels".into())
            }
            _ => sample.flaw().filter(|_| is_picked),
        };
        sliced.readings = sample.readings().map(|side| sliced.read(&sample, &labelled, side, is_tuned)).collect();
        sliced
    }

    fn key(&self, rating: &ReviewerRating) -> Option<u64> {
        self.field.and_then(|(_, slicer)| slicer.key(self.evidence, rating.item, rating.row))
    }

    /// Of a day that has left the log only the labelled items are known, and they cannot pass for all of its work.
    fn is_in_period(&self, rating: &ReviewerRating) -> bool {
        !self.evidence.days(self.cell).has_left_the_log(self.evidence.day_of(rating))
            && self.terms.since.is_none_or(|since| self.evidence.rows.columns.time(rating.row) >= Some(since))
    }

    fn items(&self) -> impl Iterator<Item = &[ReviewerRating]> {
        by_item(self.rated).filter(|item| self.is_in_period(&item[0]))
    }

    fn split(&self, sample: &Sample, labelled: &[LabelledItem]) -> Vec<Slice> {
        let (evidence, scale) = (self.evidence, sample.scale());
        let mut slices = HashMap::<Option<u64>, Slice>::default();
        // A labelled item has the rating of its pairs, which differs from the log's if a selective retry was taken out.
        let mut of_labelled = labelled.iter().peekable();
        let mut rating_of = |item: &[ReviewerRating]| {
            let own = of_labelled
                .peeking_take_while(|it| it.rating.item <= item[0].item)
                .find(|it| it.rating.item == item[0].item);
            own.map_or_else(|| value(evidence, scale, item), |it| it.figures.reviewer)
        };
        // A log keeps a slice's items together more often than not, which spares most of the look-ups.
        for (key, run) in &self.items().chunk_by(|item| self.key(&item[0])) {
            let slice = slices.entry(key).or_default();
            for item in run {
                slice.unreached += f64::from(!sample.reaches(item[0].item));
                slice.ratings.add(rating_of(item), 1.0);
            }
        }
        for rating in span::thinned(self.rated).filter(|rating| self.is_in_period(rating)) {
            slices.entry(self.key(rating)).or_default().judged.push(*rating);
        }
        for item in labelled.iter().filter(|item| self.is_in_period(&item.rating)) {
            slices.entry(self.key(&item.rating)).or_default().labelled.push(*item);
        }
        let name = |key: Option<u64>| Some(self.field?.1.name(evidence, key?));
        let mut slices: Vec<_> = slices.into_iter().map(|(key, it)| Slice { key, name: name(key), ..it }).collect();
        slices.sort_by_cached_key(|slice| (slice.key.is_none(), slice.name.as_deref().map(fold), slice.key));
        slices
    }

    fn read(&self, sample: &Sample, labelled: &[LabelledItem], side: Option<Side>, is_tuned: bool) -> Reading {
        let scale = sample.scale();
        let two_levels = scale.kind == Kind::PassFail;
        let method = match side {
            _ if self.terms.assume_stable => Method::ErrorRates,
            Some(Side::Label) => Method::ErrorRates,
            _ if is_tuned => Method::LabelsAlone,
            _ => Method::GivenRating,
        };
        // On pass/fail a method compares items only within a rating or within a label, so picking by that needs no weights.
        let is_within_strata = two_levels && (side == Some(Side::Label)) == (method == Method::ErrorRates);
        let weights = sample.item_weights(side.filter(|_| !is_within_strata));
        let weighed = |items: &[LabelledItem]| {
            items.iter().map(|it| Labelled { weight: weights[it.position], ..it.figures }).collect()
        };
        let samples = self.slices.iter().map(|it| SliceSample::new(it.ratings, weighed(&it.labelled))).collect_vec();
        let pooled = self.terms.assume_stable.then(|| SliceSample::of_labels(weighed(labelled)));
        let ends = if two_levels { [0.0, 1.0] } else { [scale.range.low, scale.range.high] };
        Reading { model: MeanModel::fit(&samples, ends, two_levels, method), samples, pooled }
    }

    pub fn slices(&self) -> usize {
        self.slices.len()
    }

    /// The one-sided level of the bounds behind a verdict on these slices.
    fn tail(&self, slices: &[usize]) -> f64 {
        let labels = |&at: &usize| self.readings[0].pooled.as_ref().unwrap_or(&self.readings[0].samples[at]).count();
        Looks::of(&self.evidence.settings).tail(slices.iter().map(labels).sum())
    }

    pub fn estimates(&self) -> Vec<SliceEstimate> {
        let estimate = |(at, slice): (usize, &Slice)| {
            let shortage = self.shortage(at);
            let under = |Reading { model, samples, pooled }: &Reading, tail| match pooled {
                Some(pooled) if !self.is_exact(at) => model.mean(&pooled.lent_to(&samples[at]), tail),
                _ => model.mean(&samples[at], tail),
            };
            let mean = |tail| match &shortage {
                Some((reason, _)) => Estimate::undefined(reason),
                None => Estimate::covering(self.readings.iter().map(|reading| under(reading, tail))),
            };
            SliceEstimate {
                cell: self.evidence.name(self.cell),
                slice: self.field.map(|(field, _)| (field.to_owned(), slice.name.clone())).into_iter().collect(),
                kind: self.evidence.scale(self.cell).kind,
                judged: words::whole(slice.ratings.count),
                labelled: slice.labelled.len() as u64,
                raw: slice.ratings.mean().unwrap_or_default(),
                estimate: mean(0.025),
                bounds: mean(self.tail(&[at])),
                assumes_stable: self.terms.assume_stable && !self.is_exact(at),
                labels_needed: shortage.as_ref().and_then(|(_, needed)| *needed),
            }
        };
        self.slices.iter().enumerate().map(estimate).collect()
    }

    fn unlabelled(&self, at: usize) -> u64 {
        words::whole(self.slices[at].ratings.count).saturating_sub(self.slices[at].labelled.len() as u64)
    }

    /// Whether every item of the slice has a label. Under a holdout the exact figure could give those labels away.
    fn is_exact(&self, at: usize) -> bool {
        self.unlabelled(at) == 0 && self.evidence.holdout.is_none()
    }

    /// Why the slice has no estimate, and about how many more labels it takes if those would do.
    fn shortage(&self, at: usize) -> Option<(String, Option<u64>)> {
        let (evidence, slice, unlabelled) = (self.evidence, &self.slices[at], self.unlabelled(at));
        if self.is_exact(at) {
            return None;
        }
        if let Some(flaw) = &self.flaw {
            return Some((flaw.clone(), None));
        }
        if let Reading { samples, pooled: Some(pooled), .. } = &self.readings[0] {
            let is_contradicted = pooled.has_error_rates_of(&samples[at]) * (samples.len() as f64) < CONTRADICTION;
            let reason =
                "its own labels show that the reviewer errs differently on it, so --assume-stable does not hold";
            return is_contradicted.then(|| (reason.into(), None));
        }
        let groups = Groups::new(slice.labelled.iter().map(|it| it.figures.group)).count();
        let independent = groups.unwrap_or(slice.labelled.len()) as u64;
        let fewest = FEWEST_LABELS.max(evidence.settings.trust.min_human);
        if independent < fewest {
            let needed = evidence.labels_to_give(fewest - independent).min(unlabelled.max(1));
            let unit = match (groups, &evidence.holdout) {
                (Some(_), _) => "labelled group",
                (None, Some(_)) => "held-out label",
                (None, None) => "label",
            };
            let have = words::count(independent, unit);
            return Some((format!("it has {have} of its own, and needs {} more", words::number(needed)), Some(needed)));
        }
        let unreached = slice.unreached / slice.ratings.count;
        if unreached > MOST_UNREACHED {
            let share = words::percent(unreached);
            let reason = format!("its labels were picked from other parts of the log than {share} of its items");
            return Some((reason, Some(evidence.labels_to_give(fewest))));
        }
        let labelled = slice.labelled.iter().map(|it| it.rating).collect_vec();
        let across_fields = self.field.is_none() && !evidence.ever(self.cell).is_weighted();
        let (reason, needed) = span::gap(evidence, [&slice.judged, &labelled], independent as f64, across_fields)?;
        Some((reason, Some(evidence.labels_to_give(needed).min(unlabelled))))
    }

    /// The slice `b` against the slice `a`, if this field has either.
    pub fn difference(&self, [a, b]: [&str; 2]) -> Option<SliceDifference> {
        let ((field, slicer), evidence, scale) = (self.field?, self.evidence, self.evidence.scale(self.cell));
        let named = |name: &str| {
            let is_named = |slice: &Slice| slice.key.is_some_and(|key| slicer.is_named(evidence, key, name));
            self.slices.iter().position(is_named).ok_or(name.to_owned())
        };
        let judged = |at: usize| {
            let own = self.items().filter(|item| self.key(&item[0]) == self.slices[at].key);
            own.map(|item| (evidence.groups.of(item[0].item), value(evidence, scale, item))).collect::<Vec<_>>()
        };
        let lacking = |name, at| self.shortage(at).map(|(reason, _)| format!("{name} has no estimate, as {reason}"));
        let undefined = |reason: String| [Estimate::undefined(&reason), Estimate::undefined(reason)];
        let [difference, bounds] = match [a, b].map(named) {
            [Err(_), Err(_)] => return None,
            [Err(absent), _] | [_, Err(absent)] => undefined(format!("it judged no item of {absent}")),
            [Ok(first), Ok(second)] if let Some(it) = lacking(a, first).or_else(|| lacking(b, second)) => undefined(it),
            [Ok(first), Ok(second)] => {
                let judged = [first, second].map(judged);
                let under = |Reading { model, samples, pooled }: &Reading, tail| match pooled {
                    Some(pooled) => model.stable_difference(pooled, [&judged[0], &judged[1]], tail),
                    None => model.difference([&samples[first], &samples[second]], [&judged[0], &judged[1]], tail),
                };
                let tails = [0.025, self.tail(&[first, second])];
                tails.map(|tail| Estimate::covering(self.readings.iter().map(|reading| under(reading, tail))))
            }
        };
        let outcome = conclude(&bounds, evidence.settings.compare.margin * scale.span());
        let (cell, field, verdict) = (evidence.name(self.cell), field.into(), outcome.verdict());
        Some(SliceDifference { cell, field, a: a.into(), b: b.into(), difference, bounds, outcome, verdict })
    }

    /// `None` if the label is on an earlier round, which says nothing of the work as it was last judged.
    fn labelled(&self, position: usize, pairs: &[RatingPair]) -> Option<LabelledItem> {
        let Self { evidence, cell, .. } = *self;
        let (scale, pairs) = (evidence.scale(cell), last_round(evidence, pairs));
        let ratings = of_item(self.rated, pairs[0].item);
        let rating = *ratings.iter().find(|rating| pairs.iter().any(|pair| pair.row == rating.row))?;
        let mean = |level: fn(&RatingPair) -> Level| {
            pairs.iter().map(|it| scale.values[usize::from(level(it))]).sum::<f64>() / pairs.len() as f64
        };
        let is_as_logged = pairs.iter().all(|pair| ratings.iter().any(|it| it.level == pair.reviewer_level));
        let reviewer = if is_as_logged { value(evidence, scale, ratings) } else { mean(|it| it.reviewer_level) };
        // The pairs have people's median. A mean score is the mean of all their scores.
        let by_votes = scale.kind == Kind::Scores && !evidence.selected(cell).has(Code::SelectiveRelabelling);
        let serves = |vote: &Vote| by_votes && evidence.could_serve(cell, rating.item, vote.row, rating.row);
        let scores: Moments = evidence.last_votes(cell, rating.item, serves).iter().map(|vote| vote.value).collect();
        let human = scores.mean().unwrap_or_else(|| mean(|it| it.human_level));
        let figures = Labelled { group: evidence.groups.of(rating.item), reviewer, human, weight: 1.0 };
        Some(LabelledItem { position, rating, figures })
    }
}

/// The reviewer's rating of an item as one number, which is the mean of its orders.
#[inline]
fn value(ratings: &Ratings, scale: &Scale, item: &[ReviewerRating]) -> f64 {
    item.iter().map(|rating| rating.weight() * ratings.value_of(scale, rating)).sum()
}
