//! A rule that leaves some items to the reviewers: what it asks of their ratings, and how it is said and pinned.

use std::iter::Peekable;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::{
    analysis::decisions::names,
    evidence::Evidence,
    ingest::{DimensionId, ItemId, OptionalField, Order, RowId, name_hash},
    ratings::{
        Cell, Level, Ratings, ReviewerRating, Slicer,
        cell_ratings::{OfItem, by_item, of_item},
    },
    settings::RouteRule,
    stats::reaches,
    words,
};

/// One reviewer's rating of one item. It has none where its two orders disagree.
#[derive(Clone, Copy)]
pub struct Opinion {
    pub item: ItemId,
    pub level: Level,
    /// The rows of its first and last order, which are the same row if it saw one.
    rows: [RowId; 2],
}

impl OfItem for Opinion {
    fn item(&self) -> ItemId {
        self.item
    }
}

impl Opinion {
    /// From the level and the row of each order.
    #[inline]
    pub fn of(item: ItemId, mut orders: impl Iterator<Item = (Level, RowId)>) -> Option<Self> {
        let (level, row) = orders.next()?;
        let first = Self { item, level, rows: [row; 2] };
        orders.try_fold(first, |so_far, (other, last)| (other == level).then_some(Self { rows: [row, last], ..so_far }))
    }

    /// The lower `confidence` of its orders.
    pub fn confidence(&self, ratings: &Ratings) -> Option<f64> {
        let [first, last] = self.rows.map(|row| ratings.rows.columns.optional(row, OptionalField::Confidence));
        Some(OptionalField::number(first?).min(OptionalField::number(last?)))
    }

    /// How far its score is from the pass mark.
    pub fn margin(&self, ratings: &Ratings, cell: &Cell) -> Option<f64> {
        let pass_mark = ratings.scale(cell).pass_mark?;
        let [first, last] = self.rows.map(|row| Some((ratings.rows.columns.score(row)? - pass_mark).abs()));
        Some(first?.min(last?))
    }

    pub fn slice(&self, ratings: &Ratings, field: usize) -> Option<u64> {
        Slicer::Field(field).key(ratings, self.item, self.rows[0])
    }

    fn was_repeated(&self, ratings: &Ratings, cell: &Cell) -> bool {
        let repeat = of_item(&ratings.cell_ratings(cell).repeats, self.item).first();
        repeat.is_some_and(|repeat| repeat.earlier == self.level && repeat.later == self.level)
    }
}

/// The values of one field that a rule admits.
#[derive(Clone)]
pub struct AdmittedSlices {
    /// The position of the field in `by`.
    pub field: usize,
    pub keys: Vec<u64>,
}

/// A [`RouteRule`] with its names looked up.
#[derive(Clone, Default)]
pub struct RoutingRule {
    /// The reviewers that have to agree, as positions in a list of cells that goes with the rule.
    pub members: SmallVec<[usize; 6]>,
    pub repeats_agree: bool,
    pub min_confidence: Option<f64>,
    pub min_margin: Option<f64>,
    pub slices: Vec<AdmittedSlices>,
}

impl RoutingRule {
    /// The rule and its list of cells, or a sentence that says which name is unknown.
    pub fn resolve<'a>(
        ratings: &'a Ratings,
        dimension: DimensionId,
        conditions: &RouteRule,
    ) -> Result<(Vec<&'a Cell>, Self), String> {
        let cell_named = |name: &String| names::cell_named(ratings, name, dimension);
        let cells = conditions.reviewers.iter().map(cell_named).collect::<Result<Vec<_>, _>>()?;
        if cells.iter().any(|cell| !ratings.scale(cell).is_like(ratings.scale(cells[0]))) {
            return Err("Its reviewers rate on different scales.".into());
        }
        let admitted = |(field, values): (&String, &Vec<String>)| match Slicer::named(ratings, field) {
            Some(Slicer::Field(field)) if field < ratings.settings.by.len() => {
                Ok(AdmittedSlices { field, keys: values.iter().map(|it| name_hash(it)).collect() })
            }
            _ => Err(format!("It needs the field {field}, so add that to `by`.")),
        };
        let rule = Self {
            members: (0..cells.len()).collect(),
            repeats_agree: conditions.repeats_agree,
            min_confidence: conditions.min_confidence,
            min_margin: conditions.min_margin,
            slices: conditions.slices.iter().map(admitted).collect::<Result<_, _>>()?,
        };
        Ok((cells, rule))
    }

    /// The first member's opinion of each item that the rule admits. `of_member` gives each one's opinions, by item.
    pub fn admitted<Opinions: Iterator<Item = Opinion>>(
        &self,
        ratings: &Ratings,
        cells: &[&Cell],
        of_member: impl Fn(usize) -> Opinions,
    ) -> impl Iterator<Item = Opinion> {
        let mut others =
            self.members[1..].iter().map(|&member| (cells[member], of_member(member).peekable())).collect_vec();
        of_member(self.members[0]).filter(move |first| {
            let agrees = |(cell, opinions): &mut (&Cell, Peekable<Opinions>)| {
                let own = opinions.peeking_take_while(|it| it.item <= first.item).find(|it| it.item == first.item);
                own.is_some_and(|own| own.level == first.level && self.admits(ratings, cell, &own))
            };
            self.admits(ratings, cells[self.members[0]], first) && others.iter_mut().all(agrees)
        })
    }

    #[inline]
    fn admits(&self, ratings: &Ratings, cell: &Cell, opinion: &Opinion) -> bool {
        let is_in = |it: &AdmittedSlices| opinion.slice(ratings, it.field).is_some_and(|key| it.keys.contains(&key));
        self.min_confidence.is_none_or(|least| opinion.confidence(ratings).is_some_and(|it| reaches(it, least)))
            && self.min_margin.is_none_or(|least| opinion.margin(ratings, cell).is_some_and(|it| reaches(it, least)))
            && (!self.repeats_agree || opinion.was_repeated(ratings, cell))
            && self.slices.iter().all(is_in)
    }

    /// Each judged item that the rule leaves to the reviewers, with its rating, in the order of the items.
    ///
    /// Ratings from before a reviewer changed do not count, since the labels no longer speak for them.
    pub fn apply(&self, ratings: &Evidence, cells: &[&Cell]) -> impl Iterator<Item = Opinion> {
        let opinion = |item: &[ReviewerRating]| Opinion::of(item[0].item, item.iter().map(|it| (it.level, it.row)));
        self.admitted(ratings, cells, move |member| {
            by_item(&ratings.current(cells[member]).ratings).filter_map(opinion)
        })
    }

    /// The rule as the settings spell it.
    pub fn conditions(&self, ratings: &Ratings, cells: &[&Cell]) -> RouteRule {
        let values = |admitted: &AdmittedSlices| {
            let values = admitted.keys.iter().map(|&key| Slicer::Field(admitted.field).name(ratings, key));
            (ratings.settings.by[admitted.field].clone(), values.filter(|value| !value.is_empty()).sorted().collect())
        };
        RouteRule {
            reviewers: self.members.iter().map(|&it| names::shortest(ratings, cells[it])).sorted().collect(),
            repeats_agree: self.repeats_agree,
            min_confidence: self.min_confidence,
            min_margin: self.min_margin,
            slices: self.slices.iter().map(values).collect(),
        }
    }

    /// Which items are left to the reviewers, such as `items on which x and y agree`.
    pub fn in_words(&self, ratings: &Ratings, cells: &[&Cell]) -> String {
        let conditions = self.conditions(ratings, cells);
        let mut kinds = self.members.iter().flat_map(|&member| ratings.kinds(cells[member]));
        let sees_both_orders = kinds.any(|kind| kind.order == Some(Order::Ba));
        let orders = if sees_both_orders { " in both orders" } else { "" };
        let mut clauses = Vec::from_iter(conditions.reviewers.split_last().map(|(last, others)| match others {
            [] => format!("items that {last} rates{}{orders}", if sees_both_orders { " alike" } else { "" }),
            _ => format!("items on which {} and {last} agree{orders}", others.join(", ")),
        }));
        clauses.extend(self.repeats_agree.then(|| "with the same rating when asked again".into()));
        clauses.extend(self.min_confidence.map(|least| format!("with a confidence of {least} or more")));
        clauses.extend(self.min_margin.map(|least| format!("with a score {least} or more from the pass mark")));
        for (field, values) in &conditions.slices {
            let one_of = if values.len() > 1 { "one of " } else { "" };
            clauses.push(format!("whose {field} is {one_of}{}", words::list_of(8, values)));
        }
        clauses.join(", ")
    }
}
