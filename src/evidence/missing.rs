//! What became of each label. One that has no usable review counts as a miss, unless the reviewer did not owe one.
//!
//! If nothing says why a review is missing, the reviewer's true figures lie between those with every such item right
//! and with every one wrong (Manski, 1990). A PASS that holds in the worse case needs no test of why they are missing.

use std::{cell::LazyCell, cmp::Ordering, collections::BTreeMap};

use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Evidence, Scope};
use crate::{
    ingest::{Id, ItemId, MadeBy, OptionalField, RowId, RowKind, RowKindId},
    ratings::{
        Cell, HumanRating, HumanRatings, HumanRow, Level, RatingPair, Ratings, Scale, by_item, consensus, has_item,
        keep_last_per_person, of_item,
    },
    report::{Exclusion, Kind, Role, Unused},
    settings::Rule,
    stats::Weights,
    words::loose_id,
};

/// A labelled item whose pairs cannot be taken as they are.
pub struct MissingLabel {
    pub item: ItemId,
    pub cause: Unused,
    /// What the cell said, where that is known, and otherwise the furthest rating that it uses.
    pub stand_in: SmallVec<[RatingPair; 1]>,
    pub is_known: bool,
}

/// What became of the labels on one cell's dimension.
#[derive(Default)]
pub struct LabelAccount {
    /// How many labelled items are not in the deciding sample, for each reason.
    pub unused: BTreeMap<Unused, u64>,
    /// Sorted by item.
    pub missing: Vec<MissingLabel>,
    /// Of the items with a label for the cell's version, how many it has a row for, and how many there are.
    pub covered: u64,
    pub labelled: u64,
}

impl LabelAccount {
    /// The stand-ins of all the missing labels, sorted by item.
    pub fn stand_ins(&self) -> Vec<RatingPair> {
        self.missing.iter().flat_map(|missing| missing.stand_in.iter().copied()).collect()
    }

    /// The missing labels that a new review would mend.
    pub fn unrated(&self) -> impl Iterator<Item = &MissingLabel> {
        let needs_a_review = |cause| matches!(cause, Unused::NotRated | Unused::Errored | Unused::OffScale);
        self.missing.iter().filter(move |missing| !missing.is_known && needs_a_review(missing.cause))
    }
}

impl Evidence {
    /// Accounts for every labelled item of the cell's dimension.
    pub fn label_account(&self, cell: &Cell) -> LabelAccount {
        let current = self.current(cell);
        let tracer = Tracer::new(self, cell);
        let first_item = LazyCell::new(|| {
            let labelled = by_item(&current.pairs).map(|item| self.gold.first_seen(item[0].item));
            labelled.chain([self.began(cell)]).min().flatten()
        });
        let scope = Scope::of(self, cell);

        let is_exact = self.settings.trust.rule == Rule::Exact;
        let mut account = LabelAccount::default();
        let mut paired = by_item(&current.pairs).map(|item| item[0].item).peekable();
        for rows in by_item(self.gold.rows(cell.dimension)) {
            let item = rows[0].item;
            let has_pairs = paired.next_if_eq(&item).is_some();
            let traced = if has_pairs { Err(None) } else { tracer.trace(rows) };
            let is_in_scope = scope.as_ref().is_none_or(|scope| scope.holds(self, item));
            if is_in_scope && (has_pairs || traced.as_ref().is_ok_and(|it| it.cause != Unused::SetAside)) {
                let ever = self.cell_ratings(cell);
                account.labelled += 1;
                account.covered +=
                    u64::from(has_pairs || has_item(&ever.ratings, item) || has_item(&ever.unanswered_gold, item));
            }
            let cause = match traced {
                Err(None) if !has_pairs => continue,
                Err(Some(cause)) => cause,
                _ if !is_in_scope => Unused::OutOfScope,
                _ if !self.may_decide(item) => Unused::NotHeldOut,
                Err(None) => {
                    account.missing.extend((rows.len() > 1).then(|| tracer.hidden_by_later_rows(rows)).flatten());
                    continue;
                }
                Ok(it) if it.cause == Unused::Errored && self.was_lost_to_outage(cell, item) => Unused::Outage,
                Ok(it) if it.is_known || it.cause != Unused::NotRated => account.missing.push_mut(it).cause,
                Ok(_) if self.gold.first_seen(item).is_some_and(|own| Some(own) < *first_item) => Unused::Earlier,
                Ok(_) if self.settings.trust.missing_at_random => Unused::MissingAtRandom,
                // A proof has the ratings that its draw froze, and counts a ticket that it cannot score as lost.
                Ok(_) if is_exact && self.gold.is_drawn(item, cell.dimension) => Unused::LeftTheLog,
                Ok(missing) => account.missing.push_mut(missing).cause,
            };
            *account.unused.entry(cause).or_default() += 1;
        }
        account
    }

    /// The kinds of the cell's reviews that belong to no cell: its self-reviews, and those with a person as their source.
    pub fn kinds_kept_out(&self, cell: &Cell) -> Vec<RowKindId> {
        let (counts, own) = (&self.row_counts, (cell.reviewer, cell.dimension, cell.version));
        let is_kept_out = |kind: &RowKind| {
            let is_own = || (counts.reviewer(kind), counts.dimension(kind), counts.version(kind)) == own;
            kind.role == Role::Evals && (kind.self_review || kind.made_by == MadeBy::Human) && is_own()
        };
        counts.row_kinds().filter(|(_, kind, _)| is_kept_out(kind)).map(|(id, ..)| id).collect()
    }

    /// The time of the cell's first current rating. `None` if any of them lacks one.
    pub fn began(&self, cell: &Cell) -> Option<i64> {
        self.current(cell).ratings.iter().map(|rating| self.rows.columns.time(rating.row)).min()?
    }

    /// Each labelled id that no review has, beside the reviewed id that it nearly matches.
    pub fn near_ids(&self) -> impl ExactSizeIterator<Item = [&str; 2]> {
        self.near_ids.iter().map(|(&labelled, &reviewed)| [labelled, reviewed].map(|item| self.rows.items.name(item)))
    }
}

/// For each labelled item that no review has, the reviewed one whose id is the same without case and leading zeros.
pub fn near_ids(ratings: &Ratings) -> BTreeMap<ItemId, ItemId> {
    let rows = &ratings.rows;
    let loosely = |item| loose_id(rows.items.name(item));
    let orphans = ratings.gold.votes().iter().map(|vote| vote.item).filter(|&item| !rows.is_reviewed(item));
    let orphans: foldhash::HashMap<_, _> = orphans.map(|item| (loosely(item), item)).collect();
    let near = |item| Some((*orphans.get(&loosely(item)).filter(|_| rows.is_reviewed(item))?, item));
    let searched = if orphans.is_empty() { 0 } else { rows.items.len() };
    (0..searched).into_par_iter().map(ItemId::at).filter_map(near).collect()
}

/// People's label beside a rating that no row gave.
pub fn supposed_pair(item: ItemId, label: &HumanRating, reviewer_level: Level, weight: f64) -> RatingPair {
    RatingPair { item, row: label.row, gold_row: label.row, reviewer_level, human_level: label.level, weight }
}

/// Finds out why a labelled item has no pair in one cell.
struct Tracer<'a> {
    evidence: &'a Evidence,
    cell: &'a Cell,
    scale: &'a Scale,
    /// For each level, the furthest rating that the cell uses, and of several as far the commonest.
    furthest: Vec<Level>,
    kept_out: Vec<RowKindId>,
}

impl<'a> Tracer<'a> {
    fn new(evidence: &'a Evidence, cell: &'a Cell) -> Self {
        let (scale, counts) = (evidence.scale(cell), evidence.counts_by_level(cell));
        let used: Vec<_> = (0..).zip(counts).filter(|(_, items)| *items > 0.0).collect();
        let furthest = |level: Level| {
            let rank = |&(other, items): &(Level, f64)| (scale.distance(Weights::Linear, level, other), items);
            used.iter().max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)).map_or(level, |it| it.0)
        };
        let furthest = (0..scale.levels() as Level).map(furthest).collect();
        Self { evidence, cell, scale, furthest, kept_out: evidence.kinds_kept_out(cell) }
    }

    /// The missing label. Otherwise why the item has no label for this cell, which is `None` if it was withdrawn.
    fn trace(&self, rows: &[HumanRow]) -> Result<MissingLabel, Option<Unused>> {
        let Self { evidence, cell, .. } = self;
        let (item, current) = (rows[0].item, evidence.current(cell));
        let votes = evidence.gold.on(item, cell.dimension);
        let labels = evidence.labels(cell, item, |vote| !vote.targeted && vote.person != Some(cell.reviewer));
        if labels.is_empty() {
            let has_no_answer = || rows.iter().all(|human| !evidence.rows.row_kind(human.row).retracted);
            return self.set_aside(rows).ok_or_else(|| match votes {
                [] => has_no_answer().then_some(Unused::NoAnswer),
                _ if votes.iter().any(|vote| vote.targeted) => Some(Unused::Targeted),
                _ => Some(Unused::OtherVersion),
            });
        }
        let hash = |row| evidence.rows.fact(item, row, OptionalField::ContentHash);
        let is_revised = |review: RowId| hash(labels[0].row).zip(hash(review)).is_some_and(|(one, other)| one != other);
        let is_kept_out = |row| self.kept_out.contains(&evidence.rows.columns.row_kind_id(row));
        let rated = of_item(&current.ratings, item).last();
        let (cause, known) = match (rated, of_item(&current.unanswered_gold, item).first()) {
            (Some(rating), _) if is_revised(rating.row) => {
                (Unused::ContentChanged, self.said_of_content(item, labels[0].row))
            }
            (_, Some(unanswered)) => match evidence.exclusion(unanswered.row) {
                Some(Exclusion::OffScale | Exclusion::WrongKind) => (Unused::OffScale, Vec::new()),
                _ => (Unused::Errored, Vec::new()),
            },
            _ if evidence.near_ids.contains_key(&item) => (Unused::IdDiffers, Vec::new()),
            _ if !self.kept_out.is_empty() && evidence.rows.of_item(item).any(is_kept_out) => {
                (Unused::SetAside, Vec::new())
            }
            _ => (Unused::NotRated, Vec::new()),
        };
        Ok(self.missing(item, cause, &labels, &known))
    }

    /// An item that has pairs, though a row that was set aside or a revision may have hidden a miss.
    fn hidden_by_later_rows(&self, rows: &[HumanRow]) -> Option<MissingLabel> {
        let Self { evidence, cell, .. } = self;
        let item = rows[0].item;
        let content = |row| evidence.rows.columns.optional(row, OptionalField::ContentHash);
        let first_content = || {
            let latest = content(of_item(&evidence.current(cell).ratings, item).last()?.row)?;
            let first = rows.iter().find(|human| content(human.row).is_some_and(|own| own != latest))?.row;
            let saw_it = rows.iter().map(|human| human.row).filter(|&row| content(row) == content(first));
            let serving = saw_it.filter(|&row| evidence.could_serve(cell, item, row, row));
            let mut labels: HumanRatings = serving.filter_map(|row| evidence.human_rating(self.scale, row)).collect();
            keep_last_per_person(&mut labels);
            let said = Some(self.said_of_content(item, first)).filter(|said| !said.is_empty() && !labels.is_empty())?;
            Some(self.missing(item, Unused::ContentChanged, &consensus(self.scale.kind, &labels), &said))
        };
        self.set_aside(rows).or_else(first_content)
    }

    /// The miss that stands for the human rows that hold something and do not count, unless others outvote them.
    fn set_aside(&self, rows: &[HumanRow]) -> Option<MissingLabel> {
        let Self { evidence, cell, scale, .. } = self;
        let item = rows[0].item;
        let votes = evidence.gold.on(item, cell.dimension);
        let is_set_aside = |&row: &RowId| {
            let person = evidence.rows.row_kind(row).reviewer;
            evidence.human_rating(scale, row).is_none()
                && self.carried_level(row) != Err(Exclusion::NoRating)
                && evidence.could_serve(cell, item, row, row)
                && !(person.is_some() && votes.iter().any(|vote| vote.person == person))
        };
        let set_aside: SmallVec<[_; 2]> = rows.iter().map(|human| human.row).filter(is_set_aside).collect();
        let row = *set_aside.last().filter(|_| set_aside.len() >= votes.len())?;
        let rated = of_item(&evidence.current(cell).ratings, item).last()?.level;
        let (human_level, reviewer_level) = match self.carried_level(row) {
            Ok(level) => (level, self.furthest[usize::from(level)]),
            Err(_) => (self.furthest[usize::from(rated)], rated),
        };
        let pair = RatingPair { item, row, gold_row: row, reviewer_level, human_level, weight: 1.0 };
        Some(MissingLabel { item, cause: Unused::SetAside, stand_in: [pair].into(), is_known: false })
    }

    /// The level that an excluded row would have had, leaving aside its status and any value that is declared `missing`.
    fn carried_level(&self, row: RowId) -> Result<Level, Exclusion> {
        let (rows, scale) = (&self.evidence.rows, self.scale);
        let (kind, score) = (RowKind { errored: false, ..*rows.row_kind(row) }, rows.columns.score(row));
        match (scale.read(scale.reader(&kind), score), score) {
            (Err(Exclusion::NoRating), Some(score)) if scale.kind == Kind::Scores && scale.range.holds(score) => {
                Ok(scale.range.level(score))
            }
            (reading, _) => reading,
        }
    }

    /// What the cell last said of the content that `human_row` is about, if the log still has that review.
    fn said_of_content(&self, item: ItemId, human_row: RowId) -> Vec<Level> {
        let content = |row| self.evidence.rows.columns.optional(row, OptionalField::ContentHash);
        let mut reviews = of_item(&self.evidence.current(self.cell).replaced, item).iter();
        Vec::from_iter(reviews.rfind(|review| content(review.row) == content(human_row)).map(|review| review.level))
    }

    fn missing(&self, item: ItemId, cause: Unused, labels: &[HumanRating], known: &[Level]) -> MissingLabel {
        let mut stand_in = SmallVec::new();
        for label in labels {
            let worst = [self.furthest[usize::from(label.level)]];
            let said = if known.is_empty() { &worst[..] } else { known };
            let weight = 1.0 / (labels.len() * said.len()) as f64;
            stand_in.extend(said.iter().map(|&level| supposed_pair(item, label, level, weight)));
        }
        MissingLabel { item, cause, stand_in, is_known: !known.is_empty() }
    }
}
