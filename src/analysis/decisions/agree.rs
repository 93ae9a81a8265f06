//! Do the people who label agree with one another? It needs no reviewer.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use super::outliers::{self, SharedRound};
use crate::{
    analysis::bar::Looks,
    evidence::{CrossTable, Evidence},
    ingest::{DimensionId, ReviewerId, VersionId, excerpt},
    ratings::{HumanRating, Level, Scale},
    report::{Alphas, ConfusedRatings, HumanAgreement, Kind, Pair, SplitItem, Verdict},
    settings::fold,
    stats::{Coding, Estimate, Groups, Metric, Weights, fleiss::fleiss_kappa, krippendorff_alpha, mid_rank_among},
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
    let mut dimensions: Vec<_> = votes.iter().map(|vote| vote.dimension).collect();
    dimensions.sort_unstable();
    dimensions.dedup();
    dimensions.sort_by_cached_key(|&dimension| fold(&evidence.rows.vocabulary.dimensions[dimension]));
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
            let mut votes: Vec<_> = votes.iter().filter(|vote| vote.is_uniform()).collect();
            votes.sort_by_key(|vote| (vote.version, vote.round));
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
        let mut versions: Vec<Self> = versions.into_values().collect();
        let version = |labelling: &Self| labelling.version.unwrap_or(rows.unnamed.version);
        versions.sort_by(|a, b| evidence.versions.compare(None, version(a), version(b)).0);
        versions
    }

    fn agreement(&self, current: bool) -> HumanAgreement {
        let (rows, names) = (&self.evidence.rows, &self.evidence.rows.vocabulary);
        let groups = Groups::new(self.rounds.iter().map(|round| round.group));
        let levels = |round: &SharedRound| round.ratings.iter().map(|rating| rating.level.into()).collect();
        let outliers = outliers::find(&self.rounds, self.scale, self.weights());
        let mut section = HumanAgreement {
            dimension: names.dimensions[self.dimension].to_string(),
            rubric_version: names.versions[self.version.unwrap_or(rows.unnamed.version)].to_string(),
            current,
            raters: self.people.len() as u64,
            items: self.rounds.chunk_by(|a, b| a.item == b.item).count() as u64,
            alpha: self.alphas(TAIL_OF_ALPHA),
            fleiss: fleiss_kappa(self.scale.levels(), &self.rounds.iter().map(levels).collect::<Vec<_>>(), &groups),
            pairs: self.pairs(),
            outliers: outliers.into_iter().map(|person| names.reviewers[person].to_string()).collect(),
            confused: self.confused(),
            discuss: self.items_to_discuss(),
            ..HumanAgreement::default()
        };
        (section.verdict, section.explanation) = self.verdict(&section, groups.count().unwrap_or(self.rounds.len()));
        section
    }

    fn weights(&self) -> Weights {
        self.scale.weights(self.evidence.settings.trust.weights)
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
        let rank = mid_rank_among(self.rounds.iter().flat_map(|round| &round.ratings).map(|rating| rating.value));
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
            return (
                Verdict::Blocked,
                format!("Everyone gave all {items} the same rating, which shows nothing. {more}"),
            );
        };
        let apart = match &section.outliers[..] {
            [] => String::new(),
            outliers => format!(" Far from the others: {}.", words::list(outliers)),
        };
        let (value, needed) = (figure(alpha.value), figure(settings.min_kappa));
        let verdict = Verdict::of_bounds(alpha, settings.min_kappa);
        let explanation = match verdict {
            Verdict::Pass => {
                format!("People agree well enough to check a reviewer: alpha is {value} on {items}.{apart}")
            }
            Verdict::Blocked => {
                format!("Alpha is {value}, but {items} cannot show which side of {needed} it is on.{apart} {more}")
            }
            Verdict::Fail => {
                format!("People agree too little: alpha is {value} on {items}, and {needed} is needed.{apart} {SETTLE}")
            }
        };
        (verdict, explanation)
    }

    fn pairs(&self) -> Vec<Pair> {
        let names = &self.evidence.rows.vocabulary.reviewers;
        let mut people: Vec<_> = self.people.keys().copied().collect();
        people.sort_by_cached_key(|person| (Reverse(self.people[person]), fold(&names[*person])));
        people.truncate(MOST_PAIRED);
        people.sort_by_cached_key(|&person| fold(&names[person]));
        let places: BTreeMap<_, _> = people.iter().copied().zip(0usize..).collect();

        let mut shared = BTreeMap::<_, Vec<_>>::new();
        for round in &self.rounds {
            let placed = |rating: &HumanRating| Some((*places.get(&rating.person?)?, rating.level));
            let placed: Vec<_> = round.ratings.iter().filter_map(placed).collect();
            for &(first, its_level) in &placed {
                for &(second, other_level) in placed.iter().filter(|(second, _)| *second > first) {
                    // Of an item that both labelled in several rounds, the last counts.
                    let items = shared.entry((first, second)).or_default();
                    items.pop_if(|(item, _)| *item == round.item);
                    items.push((round.item, [its_level, other_level]));
                }
            }
        }
        let pair = |((first, second), items): ((usize, usize), Vec<_>)| Pair {
            a: names[people[first]].to_string(),
            b: names[people[second]].to_string(),
            n: items.len() as u64,
            kappa: CrossTable::of_levels(self.evidence, self.scale, items.iter().copied()).kappa(TAIL_OF_KAPPA),
        };
        shared.into_iter().map(pair).collect()
    }

    fn confused(&self) -> Vec<ConfusedRatings> {
        let mut counts = BTreeMap::<[Level; 2], u64>::new();
        for round in &self.rounds {
            let levels: Vec<_> = round.by_level().map(|same| same[0].level).collect();
            for (at, &lower) in levels.iter().enumerate() {
                levels[at + 1..].iter().for_each(|&higher| *counts.entry([lower, higher]).or_default() += 1);
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|(_, items)| Reverse(*items));
        let confused = |&(levels, items): &([Level; 2], u64)| {
            let [a, b] = levels.map(|level| self.scale.name(level).to_string());
            ConfusedRatings { a, b, items }
        };
        counts.iter().take(MOST_CONFUSED).map(confused).collect()
    }

    /// Held-out items are left out, since the list gives away their labels.
    fn items_to_discuss(&self) -> Vec<SplitItem> {
        let (rows, weights) = (&self.evidence.rows, self.scale.weights(Weights::Linear));
        let named = |round| {
            Some((SharedRound::mean_distance(round, self.scale, weights), round, self.evidence.open_name(round.item)?))
        };
        let mut gaps: Vec<_> = self.rounds.iter().filter_map(named).filter(|(gap, ..)| *gap > 0.0).collect();
        gaps.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| b.1.ratings.len().cmp(&a.1.ratings.len())));
        let who_said = |same: &[HumanRating]| {
            let name = |rating: &HumanRating| {
                rating.person.map_or("someone with no name", |it| &rows.vocabulary.reviewers[it])
            };
            format!("{} ({})", self.scale.name(same[0].level), words::list(same.iter().map(name)))
        };
        let split = |&(gap, round, name): &(f64, &SharedRound, &str)| SplitItem {
            item: name.into(),
            gap,
            ratings: round.by_level().map(who_said).collect::<Vec<_>>().join(", "),
            content: rows.content(round.item, round.row).map(|content| excerpt(&content, CHARACTERS_SHOWN)),
        };
        gaps.iter().take(MOST_TO_DISCUSS).map(split).collect()
    }
}
