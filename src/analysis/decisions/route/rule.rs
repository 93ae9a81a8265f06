//! A rule that leaves some items to the reviewers: what it asks of their ratings, and how it is said and pinned.

use std::iter::Peekable;

use itertools::Itertools;

use super::member::{Member, Opinion};
use crate::{
    analysis::decisions::names,
    evidence::{Evidence, Sample},
    ingest::{DimensionId, Order, name_hash},
    ratings::{Slicer, join},
    settings::RouteRule,
    stats::reaches,
    words,
};

/// A [`RouteRule`] with its names looked up.
#[derive(Clone, Default)]
pub struct RoutingRule<'a> {
    /// The reviewers that have to agree. There is at least one.
    pub members: Vec<&'a Member<'a>>,
    pub repeats_agree: bool,
    pub min_confidence: Option<f64>,
    pub min_margin: Option<f64>,
    /// The position in `by` of each field that it asks about, and the keys of the values that it admits.
    pub slices: Vec<(usize, Vec<u64>)>,
}

/// Hands the pinned rule to `then`, or gives a sentence that says which name is unknown.
pub fn with_pinned<T>(
    evidence: &Evidence,
    dimension: DimensionId,
    pinned: &RouteRule,
    then: impl FnOnce(&RoutingRule) -> T,
) -> Result<T, String> {
    let member = |name: &String| names::cell_named(evidence, name, dimension).map(|cell| Member::new(evidence, cell));
    let members: Vec<_> = pinned.reviewers.iter().map(member).try_collect()?;
    if members.iter().any(|it| !it.sample.scale().is_like(members[0].sample.scale())) {
        return Err("Its reviewers rate on different scales.".into());
    }
    let admitted = |(field, values): (&String, &Vec<String>)| match Slicer::named(evidence, field) {
        Some(Slicer::Field(at)) if at < evidence.settings.by.len() => {
            Ok((at, values.iter().map(|it| name_hash(it)).collect()))
        }
        _ => Err(format!("It needs the field {field}, so add that to `by`.")),
    };
    let RouteRule { repeats_agree, min_confidence, min_margin, .. } = *pinned;
    let slices = pinned.slices.iter().map(admitted).try_collect()?;
    Ok(then(&RoutingRule { members: members.iter().collect(), repeats_agree, min_confidence, min_margin, slices }))
}

impl<'a> RoutingRule<'a> {
    /// The first member's opinion of each item that the rule admits. `of` gives each member's opinions, by item.
    fn admitted<I: Iterator<Item = Opinion>>(&self, of: impl Fn(&'a Member) -> I) -> impl Iterator<Item = Opinion> {
        let mut others = self.members[1..].iter().map(|&member| (member, of(member).peekable())).collect_vec();
        of(self.members[0]).filter(move |first| {
            let agrees = |(member, opinions): &mut (&Member, Peekable<I>)| {
                let own = opinions.peeking_take_while(|it| it.item <= first.item).find(|it| it.item == first.item);
                own.is_some_and(|own| own.level == first.level && self.admits(member, &own))
            };
            self.admits(self.members[0], first) && others.iter_mut().all(agrees)
        })
    }

    #[inline]
    fn admits(&self, member: &Member, opinion: &Opinion) -> bool {
        self.min_confidence.is_none_or(|least| member.confidence(opinion).is_some_and(|it| reaches(it, least)))
            && self.min_margin.is_none_or(|least| member.margin(opinion).is_some_and(|it| reaches(it, least)))
            && (!self.repeats_agree || member.has_repeated(opinion))
            && self
                .slices
                .iter()
                .all(|(field, keys)| member.slice(opinion, *field).is_some_and(|it| keys.contains(&it)))
    }

    /// Each judged item that the rule leaves to the reviewers, with its rating, in the order of the items.
    pub fn apply(&self) -> impl Iterator<Item = Opinion> {
        self.admitted(|member| member.opinions())
    }

    /// The labelled items that the rule admits, weighed to those of the log. The members agree on them, so the first
    /// one's pairs speak for all.
    pub fn sample(&self) -> Sample<'a> {
        let (first, admitted) =
            (&self.members[0].sample, self.admitted(|it| it.labelled.iter().copied()).collect_vec());
        first.with(join(first.pairs(), &admitted).flat_map(|(pairs, _)| pairs).copied()).within(|| {
            let mut counts = vec![0.0; first.scale().levels()];
            self.apply().for_each(|it| counts[usize::from(it.level)] += 1.0);
            counts
        })
    }

    /// The rule as the settings spell it.
    pub fn conditions(&self) -> RouteRule {
        let (&Self { repeats_agree, min_confidence, min_margin, .. }, evidence) = (self, self.members[0].evidence);
        let values = |(field, keys): &(usize, Vec<u64>)| {
            let values = keys.iter().map(|&key| Slicer::Field(*field).name(evidence, key));
            (evidence.settings.by[*field].clone(), values.filter(|value| !value.is_empty()).sorted().collect())
        };
        let reviewers = self.members.iter().map(|it| names::shortest(evidence, it.cell)).sorted().collect();
        RouteRule {
            reviewers,
            repeats_agree,
            min_confidence,
            min_margin,
            slices: self.slices.iter().map(values).collect(),
        }
    }

    /// Which items are left to the reviewers, such as `items on which x and y agree`.
    pub fn in_words(&self) -> String {
        let conditions = self.conditions();
        let mut kinds = self.members.iter().flat_map(|it| it.evidence.kinds(it.cell));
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
