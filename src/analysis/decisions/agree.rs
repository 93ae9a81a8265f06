//! Do the people who label agree with one another? It needs no reviewer.

use std::{cmp::Reverse, collections::BTreeMap, iter::once};

use itertools::Itertools;
use rayon::prelude::*;

use super::outliers::{self, SharedRound};
use crate::{
    analysis::bar::Looks,
    evidence::{CrossTable, Evidence},
    ingest::{DimensionId, ReviewerId, VersionId, excerpt},
    ratings::{HumanRating, Level, Scale},
    report::{Alphas, ConfusedRatings, HumanAgreement, Kind, Pair, SplitItem, Verdict},
    stats::{Coding, Estimate, Groups, Metric, Weights, fleiss_kappa, krippendorff_alpha, mid_rank_among},
    words::{self, count, figure},
};

/// Pairs are given among this many people, those who share the most items.
const MOST_PAIRED: usize = 50;
const MOST_CONFUSED: usize = 5;
const MOST_TO_DISCUSS: usize = 20;
const CHARACTERS_SHOWN: usize = 600;

/// The one-sided levels of the bounds that are shown. Alpha has a 95% interval, and kappa the bounds of one look.
const TAIL_OF_ALPHA: f64 = 0.025;
const TAIL_OF_KAPPA: f64 = 0.05;

const SETTLE: &str = "Talk through the items that they split on, and write what is settled into the rubric.";

/// The labels of one dimension under one rubric version.
struct Labelling<'a> {
    evidence: &'a Evidence,
    dimension: DimensionId,
    version: Option<VersionId>,
    scale: &'a Scale,
    /// For each named person, how many of their items someone else labelled too.
    people: BTreeMap<ReviewerId, u64>,
    rounds: Vec<SharedRound>,
}

/// One entry for each dimension and version. It is empty unless some item has two labels.
pub fn measure(evidence: &Evidence) -> Vec<HumanAgreement> {
    let votes = evidence.gold.votes();
    if !votes.windows(2).any(|two| (two[0].item, two[0].dimension) == (two[1].item, two[1].dimension)) {
        return Vec::new();
    }
    let dimensions = votes.iter().map(|vote| vote.dimension).unique();
    let dimensions =
        dimensions.sorted_by_cached_key(|&it| evidence.rows.vocabulary.dimensions.folded(it)).collect_vec();
    let of_dimension = |&dimension: &DimensionId| {
        let mut versions = Labelling::by_version(evidence, dimension);
        // A version under which nobody was compared must not hide one under which they were.
        let is_compared = versions.iter().any(|version| !version.rounds.is_empty());
        versions.retain(|version| !is_compared || !version.rounds.is_empty());
        let last = versions.len().saturating_sub(1);
        versions.iter().enumerate().map(|(at, version)| version.agreement(at == last)).collect::<Vec<_>>()
    };
    let sections: Vec<_> = dimensions.par_iter().flat_map_iter(of_dimension).collect();
    if sections.iter().all(|section| section.items == 0) { Vec::new() } else { sections }
}

impl<'a> Labelling<'a> {
    /// Oldest version first. Targeted labels are left out, since hard items would understate the agreement,
    /// and so are those from a weighted draw.
    fn by_version(evidence: &'a Evidence, dimension: DimensionId) -> Vec<Self> {
        let (rows, mut versions) = (&evidence.rows, BTreeMap::new());
        for votes in evidence.gold.votes_by_item(dimension) {
            let votes =
                votes.iter().filter(|it| it.is_uniform()).sorted_by_key(|it| (it.version, it.round)).collect_vec();
            for votes in votes.chunk_by(|a, b| (a.version, a.round) == (b.version, b.round)) {
                let first = votes[0];
                let scales = evidence.scales.of_row_kind(rows.row_kind(first.row), &evidence.row_counts);
                let Some(&scale) = scales.last() else { continue };
                let (scale, version) = (&evidence.scales[scale], first.version);
                let new = || Self { evidence, dimension, version, scale, people: BTreeMap::new(), rounds: Vec::new() };
                let labelling = versions.entry(version).or_insert_with(new);
                let mut given: Vec<_> =
                    votes.iter().filter_map(|vote| evidence.human_rating(scale, vote.row)).collect();
                for person in given.iter().filter_map(|rating| rating.person) {
                    *labelling.people.entry(person).or_default() += u64::from(given.len() > 1);
                }
                if given.len() > 1 {
                    given.sort_by_key(|rating| rating.level);
                    // The rounds of one item are no more independent than the items of one group.
                    let group = Some(evidence.groups.split_key(rows, first.item));
                    labelling.rounds.push(SharedRound { item: first.item, row: first.row, group, ratings: given });
                }
            }
        }
        let version = |labelling: &Self| labelling.version.unwrap_or(rows.unnamed.version);
        versions.into_values().sorted_by(|a, b| evidence.versions.compare(None, version(a), version(b)).0).collect()
    }

    fn agreement(&self, current: bool) -> HumanAgreement {
        let (rows, names) = (&self.evidence.rows, &self.evidence.rows.vocabulary);
        let groups = Groups::new(self.rounds.iter().map(|round| round.group));
        let alpha = self.alphas(TAIL_OF_ALPHA);
        let outliers =
            outliers::find(&self.rounds, self.scale, self.scale.weights(self.evidence.settings.trust.weights));
        let mut section = HumanAgreement {
            dimension: names.dimensions[self.dimension].to_string(),
            rubric_version: names.versions[self.version.unwrap_or(rows.unnamed.version)].to_string(),
            current,
            raters: self.people.len() as u64,
            items: self.rounds.chunk_by(|a, b| a.item == b.item).count() as u64,
            fleiss: fleiss_kappa(alpha.nominal.clone(), self.rounds.iter().map(|round| round.ratings.len()).sum()),
            alpha,
            pairs: self.pairs(),
            outliers: outliers.into_iter().map(|person| names.reviewers[person].to_string()).collect(),
            confused: self.confused(),
            discuss: self.items_to_discuss(),
            ..HumanAgreement::default()
        };
        (section.verdict, section.explanation) = self.verdict(&section, groups.count().unwrap_or(self.rounds.len()));
        section
    }

    /// Each bound is one-sided at `tail`.
    fn alphas(&self, tail: f64) -> Alphas {
        let alpha = |metric, value: &dyn Fn(&HumanRating) -> f64| {
            krippendorff_alpha(metric, tail, |visit| {
                for round in &self.rounds {
                    let coding = |(rating, rater)| Coding { rater, weight: 1.0, value: value(rating) };
                    visit(&round.ratings.iter().zip(0..).map(coding).collect::<Vec<_>>(), round.group);
                }
            })
        };
        let nominal = alpha(Metric::Nominal { categories: self.scale.levels() }, &|rating| rating.level.into());
        if self.scale.levels() <= 2 && self.scale.kind != Kind::Scores {
            // Two levels have only one distance between them.
            return Alphas { ordinal: nominal.clone(), interval: nominal.clone(), nominal };
        }
        if !self.scale.ordered {
            let unordered = Estimate::undefined("the labels have no order");
            return Alphas { nominal, ordinal: unordered.clone(), interval: unordered };
        }
        let rank = mid_rank_among(self.rounds.iter().flat_map(|round| &round.ratings).map(|it| it.value).collect());
        let ordinal = alpha(Metric::Interval, &|rating| rank(rating.value));
        Alphas { nominal, ordinal, interval: alpha(Metric::Interval, &|rating| rating.value) }
    }

    fn verdict(&self, section: &HumanAgreement, independent: usize) -> (Verdict, String) {
        let (settings, items) = (&self.evidence.settings.trust, count(section.items, "item"));
        let more = "Have a second person label more: quis label --overlap";
        if (independent as u64) < settings.min_human.max(2) {
            let groups = ((independent as u64) < section.items).then(|| count(independent as u64, "group"));
            let items = groups.map_or(items.clone(), |groups| format!("{items} in {groups}"));
            return (Verdict::Blocked, format!("Two or more people labelled only {items}. {more}"));
        }
        let bounds = self.alphas(Looks::of(&self.evidence.settings).tail(independent as f64));
        let Some(alpha) = bounds.deciding().interval() else {
            let why = format!("Everyone gave all {items} the same rating, which shows nothing. {more}");
            return (Verdict::Blocked, why);
        };
        let apart = match &section.outliers[..] {
            [] => String::new(),
            outliers => format!(" Far from the others: {}.", words::list(outliers)),
        };
        let (value, needed) = (figure(alpha.value), figure(settings.min_kappa));
        let verdict = Verdict::of_bounds(alpha, settings.min_kappa);
        let alpha = format!("alpha is {value} on {items}");
        let explanation = match verdict {
            Verdict::Pass => format!("People agree well enough to check a reviewer: {alpha}.{apart}"),
            Verdict::Fail => format!("People agree too little: {alpha}, and {needed} is needed.{apart} {SETTLE}"),
            _ => format!("Alpha is {value}, but {items} cannot show which side of {needed} it is on.{apart} {more}"),
        };
        (verdict, explanation)
    }

    fn pairs(&self) -> Vec<Pair> {
        let names = &self.evidence.rows.vocabulary.reviewers;
        let busiest = self.people.keys().sorted_by_cached_key(|&it| (Reverse(self.people[it]), names.folded(*it)));
        let people = busiest.take(MOST_PAIRED).sorted_by_cached_key(|&&it| names.folded(it)).copied().collect_vec();
        let places: BTreeMap<_, _> = people.iter().copied().zip(0usize..).collect();
        // Of an item that two people labelled in several rounds, the last counts.
        let mut shared = BTreeMap::<_, BTreeMap<_, _>>::new();
        for round in &self.rounds {
            let placed = round.ratings.iter().filter_map(|it| Some((*places.get(&it.person?)?, usize::from(it.level))));
            for (a, b) in placed.sorted().tuple_combinations().filter(|(a, b)| a.0 != b.0) {
                shared.entry([a.0, b.0]).or_default().insert(round.item, (a.1, b.1, 1.0));
            }
        }
        let pair = |(two, items): ([usize; 2], BTreeMap<_, _>)| {
            let [a, b] = two.map(|place| names[people[place]].to_string());
            let crossed = CrossTable::new(self.evidence, self.scale, items.iter().map(|(&item, &it)| (item, once(it))));
            Pair { a, b, n: items.len() as u64, kappa: crossed.kappa(TAIL_OF_KAPPA) }
        };
        shared.into_iter().map(pair).collect()
    }

    fn confused(&self) -> Vec<ConfusedRatings> {
        let splits = self.rounds.iter().flat_map(|it| it.by_level().map(|same| same[0].level).tuple_combinations());
        let confused = |(items, (lower, higher)): (usize, (Level, Level))| {
            let [a, b] = [lower, higher].map(|level| self.scale.name(level).to_string());
            ConfusedRatings { a, b, items: items as u64 }
        };
        splits.sorted().dedup_with_count().sorted_by_key(|it| Reverse(it.0)).take(MOST_CONFUSED).map(confused).collect()
    }

    /// Held-out items are left out, since the list gives away their labels.
    fn items_to_discuss(&self) -> Vec<SplitItem> {
        let (rows, weights) = (&self.evidence.rows, self.scale.weights(Weights::Linear));
        let named =
            |it| Some((SharedRound::mean_distance(it, self.scale, weights), it, self.evidence.open_name(it.item)?));
        let mut gaps: Vec<_> = self.rounds.iter().filter_map(named).filter(|(gap, ..)| *gap > 0.0).collect();
        gaps.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| b.1.ratings.len().cmp(&a.1.ratings.len())));
        let name = |it: &HumanRating| it.person.map_or("someone with no name", |it| &rows.vocabulary.reviewers[it]);
        let who_said = |same: &[HumanRating]| {
            format!("{} ({})", self.scale.name(same[0].level), words::list(same.iter().map(name)))
        };
        let split = |&(gap, round, name): &(f64, &SharedRound, &str)| SplitItem {
            item: name.into(),
            gap,
            ratings: round.by_level().map(who_said).join(", "),
            content: rows.content(round.item, round.row).map(|content| excerpt(&content, CHARACTERS_SHOWN)),
        };
        gaps.iter().take(MOST_TO_DISCUSS).map(split).collect()
    }
}
