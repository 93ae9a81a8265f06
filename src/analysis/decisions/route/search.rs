//! Tries the candidate rules on the labelled items, and keeps the one that leaves the most to the reviewers.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;

use super::{
    candidates::{self, Candidate},
    certify::Certifier,
    member::Member,
};
use crate::{
    ingest::Id,
    ratings::Cell,
    report::{Reason, Route, RoutePoint, Verdict},
    stats::{Interval, sort_key},
    words,
};

/// Only this many of the best reviewers are tried in rules, which bounds the search however many reviewers there are.
const SHORTLIST: usize = 6;
/// A rule that leaves less than this share of the items to the reviewers is not worth having.
const LEAST_SHARE: f64 = 0.05;
/// The labelled items only estimate a rule's share, so this many of those that pass are applied to all the items.
const FINALISTS: usize = 3;

/// What is kept of a rule's check, without its sample.
struct TriedRule<'a> {
    candidate: Candidate<'a>,
    items: u64,
    kappa: Interval,
    verdict: Verdict,
}

/// The best rule that passes, or else the one that came nearest.
pub fn best_route(certifier: &Certifier, cells: &[Cell]) -> Route {
    let (members, eligible) = shortlist(certifier, cells);
    let labelled =
        members.iter().map(|it| it.sample.pairs().iter().map(|pair| pair.item)).kmerge().dedup().count() as f64;
    let fewest = certifier.evidence.settings.trust.min_human.max((LEAST_SHARE * labelled).ceil() as u64);
    let tried = candidates::all(&members, eligible).into_par_iter().filter_map(|candidate| {
        let checked = certifier.check(&candidate.0, Some(candidate.1));
        let items = Some(checked.sample.count()).filter(|&items| items >= fewest)?;
        let (kappa, verdict) = (checked.kappa().interval()?, checked.verdict);
        Some(TriedRule { candidate, items, kappa, verdict })
    });
    let mut tried: Vec<_> = tried.collect();
    tried.sort_by_key(|it| (Reverse(it.items), it.candidate.0.members.len(), -sort_key(it.kappa.value)));
    let Some(nearest) = tried.iter().min_by_key(|it| (it.verdict != Verdict::Pass, -sort_key(it.kappa.low))) else {
        let why = "No rule can be tried until people have labelled more items, with more than one rating among them";
        return certifier.without_rule(format!("{why}: quis label"));
    };

    let passing = tried.iter().filter(|it| it.verdict == Verdict::Pass);
    let check =
        |TriedRule { candidate: (rule, among), .. }: &TriedRule<'_>| certifier.check(rule, Some(*among)).route();
    let finalists = passing.map(check).filter(|route| route.verdict == Verdict::Pass);
    let finalists = finalists.take_while_inclusive(|route| route.automated < 1.0).take(FINALISTS);
    let mut route = finalists.min_by_key(|route| -sort_key(route.automated)).unwrap_or_else(|| check(nearest));
    if nearest.verdict != Verdict::Pass {
        // The search fails only if no rule could pass with more labels.
        let all_fail = tried.iter().all(|it| it.verdict == Verdict::Fail);
        let none = if all_fail { "agrees with people well enough" } else { "can be trusted on the labels so far" };
        let rules = words::count(tried.len() as u64, "rule");
        route.verdict = if all_fail { Verdict::Fail } else { Verdict::Blocked };
        route.explanation = format!("Of {rules} tried, none {none}. This one came nearest. {}", route.explanation);
    }
    // The trade-off has the rules with a higher kappa than every rule with a larger share.
    for TriedRule { candidate: (rule, _), items, kappa, .. } in &tried {
        if route.tradeoff.last().is_none_or(|last| sort_key(kappa.value) > sort_key(last.kappa)) {
            route.tradeoff.push(RoutePoint {
                rule: rule.in_words(),
                automated: *items as f64 / labelled,
                kappa: kappa.value,
            });
        }
    }
    Route { rules_tried: tried.len() as u64, ..route }
}

/// The gated cells with the highest lower bounds on kappa, and how many there were to choose from.
fn shortlist<'a>(&Certifier { evidence, trust, .. }: &Certifier<'a>, cells: &'a [Cell]) -> (Vec<Member<'a>>, usize) {
    let cells = cells.iter().map(|cell| (cell, &trust[cell.id.index()]));
    let with_labels = cells.filter(|(cell, trust)| cell.gated && trust.n >= evidence.settings.trust.min_human);
    let eligible = with_labels.filter(|(_, trust)| !trust.reasons.contains(&Reason::ScaleMismatch));
    let eligible =
        eligible.sorted_by_key(|(_, it)| Reverse(it.kappa.interval().map(|it| sort_key(it.low)))).collect_vec();
    let alike = eligible.iter().filter(|(cell, _)| evidence.scale(cell).is_like(evidence.scale(eligible[0].0)));
    (alike.take(SHORTLIST).map(|(cell, _)| Member::new(evidence, cell)).collect(), eligible.len())
}
