//! What pass rate or mean score would people have given each slice of the judged items?

use foldhash::HashMap;

use super::compare::conclude;
use crate::{
    analysis::{
        bar::{Bar, Looks},
        challenges::tuning::Development,
        label_span::{self, JudgedItem},
    },
    evidence::{Evidence, Sample, last_round},
    ratings::{
        Cell, RatingPair, Ratings, ReviewerRating, Scale, Slicer,
        cell_ratings::{by_item, of_item},
        keep_last_per_person,
    },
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

/// One cell's items, split by one field or not at all.
pub struct SlicedCell<'a> {
    evidence: &'a Evidence,
    cell: &'a Cell,
    field: Option<(&'a str, Slicer)>,
    terms: Terms,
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
    judged: Vec<JudgedItem>,
    /// The labelled items, each with its position in the cell's sample.
    labelled: Vec<(JudgedItem, usize, Labelled)>,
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

    pub fn new(
        evidence: &'a Evidence,
        cell: &'a Cell,
        trust: &Trust,
        field: Option<(&'a str, Slicer)>,
        terms: Terms,
    ) -> Self {
        // Error rates speak only for the reviewer as it is now. A slice's own labels speak for whatever rated it.
        let (sample, rated) = match terms.assume_stable {
            true => (evidence.deciding(cell), &evidence.current(cell).ratings),
            false => (evidence.ever(cell), &evidence.cell_ratings(cell).ratings),
        };
        let mut sliced = Self { evidence, cell, field, terms, slices: Vec::new(), readings: Vec::new(), flaw: None };
        let labelled: Vec<_> = sample.items().map(|pairs| labelled(evidence, cell, pairs, rated)).collect();
        sliced.slices = sliced.split(&sample, rated, &labelled);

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

    fn key(&self, (item, row): JudgedItem) -> Option<u64> {
        self.field.and_then(|(_, slicer)| slicer.key(self.evidence, item, row))
    }

    /// Of a day that has left the log only the labelled items are known, and they cannot pass for all of its work.
    fn is_in_period(&self, rating: &ReviewerRating) -> bool {
        if self.evidence.days(self.cell).has_left_the_log(self.evidence.day_of(rating)) {
            return false;
        }
        self.terms.since.is_none_or(|since| self.evidence.rows.columns.time(rating.row) >= Some(since))
    }

    fn split(
        &self,
        sample: &Sample,
        rated: &[ReviewerRating],
        labelled: &[Option<(ReviewerRating, Labelled)>],
    ) -> Vec<Slice> {
        let (evidence, scale) = (self.evidence, sample.scale());
        let key = |rating: &ReviewerRating| self.key((rating.item, rating.row));
        let mut slices = HashMap::<Option<u64>, Slice>::default();
        // A labelled item has the rating of its pairs, which differs from the log's if a selective retry was taken out.
        let mut of_labelled = labelled.iter().flatten().peekable();
        let mut rating_of = |item: &[ReviewerRating]| {
            while of_labelled.next_if(|(own, _)| own.item < item[0].item).is_some() {}
            let own = of_labelled.peek().filter(|(own, _)| own.item == item[0].item);
            own.map_or_else(|| value(evidence, scale, item), |(_, it)| it.reviewer)
        };
        // A log keeps a slice's items together more often than not, which spares most of the look-ups.
        let mut items =
            by_item(rated).filter(|item| self.is_in_period(&item[0])).map(|item| (key(&item[0]), item)).peekable();
        while let Some(&(key, _)) = items.peek() {
            let Slice { ratings, unreached, .. } = slices.entry(key).or_default();
            let run = std::iter::from_fn(|| items.next_if(|(next, _)| *next == key)).map(|(_, item)| item);
            ratings.add_all(
                run.inspect(|item| *unreached += f64::from(!sample.reaches(item[0].item))).map(&mut rating_of),
            );
        }
        for rating in label_span::thinned(rated).filter(|rating| self.is_in_period(rating)) {
            slices.entry(key(rating)).or_default().judged.push((rating.item, rating.row));
        }
        for (position, entry) in labelled.iter().enumerate() {
            if let Some((rating, it)) = entry.filter(|(rating, _)| self.is_in_period(rating)) {
                slices.entry(key(&rating)).or_default().labelled.push(((rating.item, rating.row), position, it));
            }
        }
        let name = |key: Option<u64>| Some(self.field?.1.name(evidence, key?));
        let mut slices: Vec<_> = slices.into_iter().map(|(key, it)| Slice { key, name: name(key), ..it }).collect();
        slices.sort_by_cached_key(|slice| (slice.key.is_none(), slice.name.as_deref().map(fold), slice.key));
        slices
    }

    fn read(
        &self,
        sample: &Sample,
        labelled: &[Option<(ReviewerRating, Labelled)>],
        side: Option<Side>,
        is_tuned: bool,
    ) -> Reading {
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
        let weighed = |position: usize, it: Labelled| Labelled { weight: weights[position], ..it };
        let of_slice = |slice: &Slice| {
            SliceSample::new(
                slice.ratings,
                slice.labelled.iter().map(|&(_, position, it)| weighed(position, it)).collect(),
            )
        };
        let samples: Vec<_> = self.slices.iter().map(of_slice).collect();
        let pooled = self.terms.assume_stable.then(|| {
            SliceSample::of_labels(
                labelled.iter().enumerate().filter_map(|(at, it)| Some(weighed(at, it.as_ref()?.1))).collect(),
            )
        });
        let ends = if two_levels { [0.0, 1.0] } else { [scale.range.low, scale.range.high] };
        Reading { model: MeanModel::fit(samples.iter(), ends, two_levels, method), samples, pooled }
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
            let under = |Reading { model, samples, pooled }: &Reading, tail| match pooled
                .as_ref()
                .filter(|_| !self.is_exact(at))
            {
                Some(pooled) => model.mean(&pooled.lent_to(&samples[at]), tail),
                None => model.mean(&samples[at], tail),
            };
            let mean = |tail| match &shortage {
                Some((reason, _)) => Estimate::undefined(reason),
                None => Estimate::covering(self.readings.iter().map(|reading| under(reading, tail))),
            };
            SliceEstimate {
                cell: self.evidence.name(self.cell),
                slice: self.field.map(|(field, _)| (field.to_owned(), slice.name.clone())).into_iter().collect(),
                kind: self.evidence.scale(self.cell).kind,
                judged: words::whole(slice.ratings.count()),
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
        words::whole(self.slices[at].ratings.count()).saturating_sub(self.slices[at].labelled.len() as u64)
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
        let groups = Groups::new(slice.labelled.iter().map(|(.., it)| it.group)).count();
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
        let unreached = slice.unreached / slice.ratings.count();
        if unreached > MOST_UNREACHED {
            let reason = format!(
                "its labels were picked from other parts of the log than {} of its items",
                words::percent(unreached)
            );
            return Some((reason, Some(evidence.labels_to_give(fewest))));
        }
        let labelled: Vec<_> = slice.labelled.iter().map(|(item, ..)| *item).collect();
        let across_fields = self.field.is_none() && !self.evidence.ever(self.cell).is_weighted();
        let gap = label_span::find(evidence, &slice.judged, &labelled, independent as usize, across_fields)?;
        Some((gap.reason, Some(evidence.labels_to_give(gap.labels_needed).min(unlabelled))))
    }

    /// The slice `b` against the slice `a`, if this field has either.
    pub fn difference(&self, [a, b]: [&str; 2]) -> Option<SliceDifference> {
        let ((field, slicer), evidence, scale) = (self.field?, self.evidence, self.evidence.scale(self.cell));
        let named = |name: &str| {
            let is_named = |slice: &Slice| slice.key.is_some_and(|key| slicer.is_named(evidence, key, name));
            self.slices.iter().position(is_named).ok_or(name.to_owned())
        };
        let judged = |at: usize| {
            let rated =
                if self.terms.assume_stable { evidence.current(self.cell) } else { evidence.cell_ratings(self.cell) };
            let is_own = |rating: &ReviewerRating| self.key((rating.item, rating.row)) == self.slices[at].key;
            let own = by_item(&rated.ratings).filter(|item| is_own(&item[0]) && self.is_in_period(&item[0]));
            own.map(|item| (evidence.groups.of(item[0].item), value(evidence, scale, item))).collect::<Vec<_>>()
        };
        let lacking = |name, at| self.shortage(at).map(|(reason, _)| format!("{name} has no estimate, as {reason}"));
        let undefined = |reason: String| [Estimate::undefined(&reason), Estimate::undefined(reason)];
        let [difference, bounds] = match [a, b].map(named) {
            [Err(_), Err(_)] => return None,
            [Err(absent), _] | [_, Err(absent)] => undefined(format!("it judged no item of {absent}")),
            [Ok(first), Ok(second)] if let Some(reason) = lacking(a, first).or_else(|| lacking(b, second)) => {
                undefined(reason)
            }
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
}

/// One item's last rating and its label. `None` if the label is on an earlier round, which says nothing of the work as
/// it was last judged.
fn labelled(
    evidence: &Evidence,
    cell: &Cell,
    pairs: &[RatingPair],
    rated: &[ReviewerRating],
) -> Option<(ReviewerRating, Labelled)> {
    let (scale, pairs) = (evidence.scale(cell), last_round(evidence, pairs));
    let ratings = of_item(rated, pairs[0].item);
    let rating = *ratings.iter().find(|rating| pairs.iter().any(|pair| pair.row == rating.row))?;
    let mean = |of: &dyn Fn(&RatingPair) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let is_as_logged = pairs.iter().all(|pair| ratings.iter().any(|it| it.level == pair.reviewer_level));
    let reviewer = if is_as_logged {
        value(evidence, scale, ratings)
    } else {
        mean(&|it| scale.values[usize::from(it.reviewer_level)])
    };
    let mut human = mean(&|pair| f64::from(pair.human_level));
    if scale.kind == Kind::Scores {
        // The pairs have people's median. A mean score is the mean of all their scores.
        let votes = evidence.gold.on(rating.item, cell.dimension);
        let mut scores =
            evidence.human_ratings(cell, votes, |vote| evidence.could_serve(cell, rating.item, vote.row, rating.row));
        keep_last_per_person(&mut scores);
        let scores: Moments = scores.iter().map(|score| score.value).collect();
        let is_relabelled = evidence.selected(cell).has(Code::SelectiveRelabelling);
        human = scores
            .mean()
            .filter(|_| !is_relabelled)
            .unwrap_or_else(|| mean(&|it| scale.values[usize::from(it.human_level)]));
    }
    Some((rating, Labelled { group: evidence.groups.of(rating.item), reviewer, human, weight: 1.0 }))
}

/// The reviewer's rating of an item as one number, which is the mean of its orders.
#[inline]
fn value(ratings: &Ratings, scale: &Scale, item: &[ReviewerRating]) -> f64 {
    item.iter().map(|rating| rating.weight() * ratings.value_of(scale, rating)).sum()
}
