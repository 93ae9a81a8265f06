//! Tries the candidate rules on the labelled items, and keeps the one that leaves the most to the reviewers.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{
    candidates::{self, CandidateRule},
    certify::Certifier,
    opinions::LabelledOpinions,
};
use crate::{
    evidence::Evidence,
    ingest::Id,
    ratings::Cell,
    report::{Reason, Route, RoutePoint, Trust, Verdict},
    stats::{distribution::normal_quantile, reaches, sort_key},
    words,
};

/// Only this many of the best reviewers are tried in rules, which bounds the search however many reviewers there are.
const SHORTLIST: usize = 6;

/// A rule that leaves less than this share of the items to the reviewers is not worth having.
const LEAST_SHARE: f64 = 0.05;

/// The labelled items only estimate a rule's share, so this many of those that pass are applied to all the items.
const FINALISTS: usize = 3;
const NOTHING_TO_TRY: &str =
    "No rule can be tried until people have labelled more items, with more than one rating among them: quis label";

/// A candidate, with figures that are quick to get and take the items as independent.
struct TriedRule {
    candidate: CandidateRule,
    items: f64,
    kappa: f64,
    /// How many standard errors kappa is above the threshold.
    lead: f64,
}

impl TriedRule {
    fn new(opinions: &LabelledOpinions, candidate: CandidateRule) -> Option<Self> {
        let (settings, sample) = (&opinions.evidence.settings.trust, opinions.sample(&candidate.rule));
        let (table, weights) = (sample.table(), sample.kappa_weights());
        let items = table.total();
        if !reaches(items, (settings.min_human as f64).max(LEAST_SHARE * opinions.items as f64)) {
            return None;
        }
        let kappa = table.kappa(weights)?;
        // One more item that moves kappa is allowed for, so that perfect agreement still has an error.
        let error = (table.kappa_deviation(weights)?.powi(2) * items + 1.0).sqrt() / items;
        Some(Self { candidate, items, kappa, lead: (kappa - settings.min_kappa) / error })
    }

    /// `lead` less the one-sided critical z for this candidate's share of the 5% error rate. Higher is likelier to
    /// pass.
    fn promise(&self) -> f64 {
        self.lead + normal_quantile(0.05 * self.candidate.error_share)
    }
}

/// The best rule that passes, or else the one that came nearest.
pub fn best_route(certifier: &Certifier, cells: &[Cell]) -> Route {
    let Certifier { evidence, trust, .. } = *certifier;
    let (shortlist, eligible) = shortlist(evidence, cells, trust);
    let nothing_to_try = || Route {
        dimension: certifier.dimension.into(),
        explanation: NOTHING_TO_TRY.into(),
        judged: certifier.judged,
        ..Route::default()
    };
    if shortlist.is_empty() {
        return nothing_to_try();
    }
    let opinions = LabelledOpinions::new(evidence, shortlist);
    let candidates = candidates::all(&opinions, eligible);
    let mut tried: Vec<_> = candidates.into_par_iter().filter_map(|it| TriedRule::new(&opinions, it)).collect();
    tried.sort_by_key(|it| (Reverse(sort_key(it.items)), it.candidate.rule.members.len(), Reverse(sort_key(it.kappa))));
    let Some(nearest) = tried.iter().min_by_key(|it| Reverse(sort_key(it.promise()))) else { return nothing_to_try() };

    let check = |it: &TriedRule| certifier.check(&opinions, &it.candidate.rule, Some(it.candidate.error_share));
    // The bounds are stricter than the quick figures, so a rule that is well short by those is not checked in full.
    // Those figures are of kappa, so they rule nothing out under a bar that has only rates.
    let has_kappa = trust[opinions.cells[0].id.index()].required.min_kappa.is_some();
    let hopeful = tried.iter().filter(|it| !has_kappa || it.promise() > -0.5).map(|it| (it, check(it)));
    let (mut finalists, mut withheld) = (Vec::new(), None);
    for (it, checked) in hopeful.filter(|(_, checked)| checked.verdict == Verdict::Pass) {
        let route = || certifier.route(&opinions, &it.candidate.rule, &checked);
        if certifier.objection(&opinions, &it.candidate.rule, &checked).is_some() {
            withheld.get_or_insert_with(route);
        } else if finalists.push_mut(route()).automated >= 1.0 || finalists.len() == FINALISTS {
            break;
        }
    }
    let best = finalists.into_iter().min_by_key(|route| Reverse(sort_key(route.automated)));
    let route = best.or(withheld).unwrap_or_else(|| {
        let route = certifier.route(&opinions, &nearest.candidate.rule, &check(nearest));
        // The search fails only if no rule could pass with more labels.
        let may_pass = |it: &TriedRule| (!has_kappa || it.lead > -4.0) && check(it).verdict != Verdict::Fail;
        let verdict = if tried.iter().any(may_pass) { Verdict::Blocked } else { Verdict::Fail };
        let rules = words::count(tried.len() as u64, "rule");
        let lead = match verdict {
            Verdict::Fail => format!("Of {rules} tried, none agrees with people well enough."),
            _ => format!("Of {rules} tried, none can be trusted on the labels so far."),
        };
        Route { verdict, explanation: format!("{lead} This one came nearest. {}", route.explanation), ..route }
    });
    Route { rules_tried: tried.len() as u64, tradeoff: tradeoff(&opinions, &tried), ..route }
}

/// The gated cells with the highest lower bounds on kappa, and how many there were to choose from.
fn shortlist<'a>(evidence: &Evidence, cells: &'a [Cell], trust: &[Trust]) -> (Vec<&'a Cell>, usize) {
    let figures = |cell: &Cell| &trust[cell.id.index()];
    let is_eligible = |cell: &&Cell| {
        let Trust { n, reasons, .. } = figures(cell);
        cell.gated && *n >= evidence.settings.trust.min_human && !reasons.contains(&Reason::ScaleMismatch)
    };
    let mut cells: Vec<_> = cells.iter().filter(is_eligible).collect();
    let eligible = cells.len();
    cells.sort_by_key(|cell| Reverse(figures(cell).kappa.interval().map(|kappa| sort_key(kappa.low))));
    if let Some(&best) = cells.first() {
        cells.retain(|cell| cell.scale == best.scale || evidence.scale(cell).is_like(evidence.scale(best)));
    }
    cells.truncate(SHORTLIST);
    (cells, eligible)
}

/// The rules that have a higher kappa than every rule with a larger share. `tried` has the largest share first.
fn tradeoff(opinions: &LabelledOpinions, tried: &[TriedRule]) -> Vec<RoutePoint> {
    let mut points = Vec::<RoutePoint>::new();
    for it in tried {
        if points.last().is_none_or(|last| sort_key(it.kappa) > sort_key(last.kappa)) {
            let rule = it.candidate.rule.in_words(opinions.evidence, &opinions.cells);
            points.push(RoutePoint { rule, automated: it.items / opinions.items as f64, kappa: it.kappa });
        }
    }
    points
}
