//! Holds the items that a rule leaves to the reviewers to the trust rule.

use std::{collections::BTreeMap, sync::OnceLock};

use super::{opinions::LabelledOpinions, rule::RoutingRule};
use crate::{
    analysis::{
        bar::{Bar, Looks, SampleVerdict, accuracy},
        challenges::missing_labels,
        decisions::{challenger, cost::mean_cost},
        forecast::Forecast,
        trust,
    },
    evidence::{Evidence, LabelAccount, Sample},
    ingest::Id,
    ratings::{Cell, CellId, RatingPair, cell_ratings::of_item},
    report::{ErrorKind, Reason, Route, Trust, Verdict},
    settings::RouteRule,
    stats::{Estimate, wilson},
    words::{self, count, figure, percent},
};

const UNLIKELY: &str = "That may be bad luck, but more labels are unlikely to bring a PASS. Improve the reviewers, or reconsider `min_accuracy`.";

/// What is needed to check the rules of one dimension.
pub struct Certifier<'a> {
    pub evidence: &'a Evidence,
    /// In the order of all the cells.
    pub trust: &'a [Trust],
    /// For each cell of the dimension, what became of its labels and any objection to its figures. They are sought only
    /// once a rule of it would pass.
    doubts: BTreeMap<CellId, OnceLock<(LabelAccount, Option<String>)>>,
    pub dimension: &'a str,
    /// The dimension's judged items.
    pub judged: u64,
}

/// A rule's figures on the labelled items that it admits, and what they alone say.
pub struct CheckedRule<'a> {
    sample: Sample<'a>,
    bar: Bar,
    by_bar: SampleVerdict,
    accuracy: Estimate,
    pub verdict: Verdict,
}

impl<'a> Certifier<'a> {
    /// `cells` are all those of one dimension.
    pub fn new(evidence: &'a Evidence, trust: &'a [Trust], cells: &[Cell], judged: u64) -> Self {
        let doubts = cells.iter().map(|cell| (cell.id, OnceLock::new())).collect();
        Self { evidence, trust, doubts, dimension: &evidence.rows.vocabulary.dimensions[cells[0].dimension], judged }
    }

    /// `searched` is the rule's part of the chance of false trust, if it was found by a search.
    pub fn check(&self, opinions: &LabelledOpinions<'a>, rule: &RoutingRule, searched: Option<f64>) -> CheckedRule<'a> {
        let bars: Vec<_> =
            rule.members.iter().map(|&member| trust::bar(self.evidence, opinions.cells[member])).collect();
        // Held-out labels have been spent on each member's earlier versions too.
        let error_share = bars.iter().map(|bar| bar.error_share).fold(1.0, f64::min) * searched.unwrap_or(1.0);
        // A search has to divide its error rate among its rules, and a point estimate has none to divide.
        let looks = if searched.is_some() && bars[0].looks == Looks::Point { Looks::One } else { bars[0].looks };
        let bar = Bar { error_share, looks, ..bars[0].clone() };
        let sample = opinions.weighed_sample(rule);
        let by_bar = bar.judge(&sample);
        // With `min_accuracy`, the bounds on accuracy are as strict as those on a rate.
        let (accuracy, by_accuracy) = match self.evidence.settings.route.min_accuracy {
            None => (accuracy(&sample), Verdict::Pass),
            Some(least) => {
                let accuracy =
                    sample.share(|human, said| Some(human == said), |right, all| bar.rate_bounds(right, all));
                let verdict = bar.holds(&accuracy, least);
                (accuracy, verdict)
            }
        };
        CheckedRule { verdict: Verdict::of_all([by_bar.verdict, by_accuracy]), sample, bar, by_bar, accuracy }
    }

    /// Applies the rule to all the judged items, challenges its reviewers if it would pass, and says the result.
    pub fn route(&self, opinions: &LabelledOpinions, rule: &RoutingRule, checked: &CheckedRule) -> Route {
        let (evidence, cells) = (self.evidence, &opinions.cells);
        let automated = (rule.apply(evidence, cells).count() as f64 / self.judged.max(1) as f64).min(1.0);
        let objection = (checked.verdict == Verdict::Pass).then(|| self.objection(opinions, rule, checked)).flatten();
        let verdict = if objection.is_some() { Verdict::Blocked } else { checked.verdict };
        let conditions = rule.conditions(evidence, cells);
        Route {
            dimension: self.dimension.into(),
            verdict,
            explanation: match objection {
                Some(objection) => format!("The rule's figures would pass, but that cannot stand. {objection}"),
                None => self.explanation(checked, automated, self.judged.saturating_sub(opinions.items as u64)),
            },
            rule: Some(rule.in_words(evidence, cells)),
            settings: (verdict == Verdict::Pass).then(|| self.as_settings(&conditions)).flatten(),
            conditions: Some(conditions),
            judged: self.judged,
            automated,
            n: checked.sample.count(),
            kappa: checked.bar.kappa(&checked.sample),
            accuracy: checked.accuracy.clone(),
            missed_failures: missed_failures(&opinions.samples[rule.members[0]], checked),
            cost: rule.members.iter().map(|&member| mean_cost(evidence, cells[member])).sum(),
            ..Route::default()
        }
    }

    /// Says so if the figures of one of the rule's reviewers were not earned, or if the rule's rest on missing labels.
    pub fn objection(&self, opinions: &LabelledOpinions, rule: &RoutingRule, checked: &CheckedRule) -> Option<String> {
        let evidence = self.evidence;
        rule.members.iter().map(|&member| opinions.cells[member]).find_map(|cell| {
            let (account, objection) = self.doubts[&cell.id].get_or_init(|| {
                let (trust, needed) = (&self.trust[cell.id.index()], evidence.settings.trust.min_kappa);
                (evidence.label_account(cell), challenger::objection(evidence, cell, trust, needed, true))
            });
            // A rule of several reviewers sends an item to a person unless all have rated it, so a gap in one of them
            // hides a miss only where the others missed too.
            let others = rule.members.iter().map(|&it| &opinions.samples[it]).filter(|it| it.cell.id != cell.id);
            let would_agree = |pair: &RatingPair| {
                others
                    .clone()
                    .flat_map(|it| of_item(it.pairs(), pair.item))
                    .all(|it| it.reviewer_level == pair.reviewer_level)
            };
            let stand_ins: Vec<_> = account.stand_ins().into_iter().filter(would_agree).collect();
            let rests_on_gaps = !stand_ins.is_empty() && !checked.bar.passes(&checked.sample.replacing(&stand_ins));
            objection.clone().or_else(|| {
                let objection = rests_on_gaps.then(|| missing_labels::objection(evidence, account))?;
                Some(format!("For {}, {}. {}", evidence.name(cell), objection.what, objection.way_out))
            })
        })
    }

    fn explanation(&self, checked: &CheckedRule, automated: f64, unlabelled: u64) -> String {
        let (settings, share) = (&self.evidence.settings, percent(automated));
        let labels = count(checked.sample.count(), "labelled item");
        let matched = percent(checked.accuracy.value().unwrap_or(0.0));
        let kappa = checked.bar.kappa(&checked.sample).value().map_or("undefined".into(), figure);
        let least = percent(settings.route.min_accuracy.unwrap_or(0.0));
        let short = format!("It matched people on {matched} of {labels}, and {least} is needed.");
        let rates = checked.bar.failures.as_ref().filter(|_| checked.by_bar.reasons != [Reason::LowKappa]);
        // Where the bar is met and the rule does not pass, it is `min_accuracy` that is not.
        match (checked.by_bar.verdict, checked.verdict) {
            (_, Verdict::Pass) if automated >= 1.0 => {
                format!("Every item can be left to the reviewers. They matched people on {matched} of {labels}.")
            }
            (_, Verdict::Pass) => format!(
                "{share} of the items can be left to the reviewers, who there matched people on {matched} of {labels}. The rest need a person."
            ),
            (Verdict::Pass | Verdict::Blocked, Verdict::Fail) => short,
            (Verdict::Pass, _) if checked.accuracy.value() < settings.route.min_accuracy => {
                format!("{short} {UNLIKELY}")
            }
            (Verdict::Pass, _) => format!("{short} They are too few to show it. Label more: quis label"),
            (Verdict::Fail, _) => match rates {
                Some(failures) => format!("It {}, which is short of the bar.", failures.count(&checked.sample)),
                None => {
                    format!("Its kappa is {kappa} on {labels}, and {} is needed.", figure(settings.trust.min_kappa))
                }
            },
            _ if checked.by_bar.reasons.contains(&Reason::OneClassGold) => {
                format!("People gave its {labels} the same rating, which shows nothing. Label more: quis label")
            }
            _ => {
                // Only the labels that fall on the rule's items count.
                let on_all_items =
                    (Forecast::of(&checked.bar, &checked.sample).labels as f64 / automated).ceil() as u64;
                let needed = self.evidence.labels_to_give(on_all_items);
                let more = match words::number(needed) {
                    _ if !trust::is_within_reach(needed, checked.sample.count()) => trust::OUT_OF_REACH.into(),
                    more if needed > unlabelled => {
                        format!("It needs about {more} more labels, so more items have to be rated first.")
                    }
                    more => format!("Label about {more} more: quis label"),
                };
                format!(
                    "It would leave {share} of the items to the reviewers, at a kappa of {kappa} on {labels}. {more}"
                )
            }
        }
    }

    /// The rule as a table of `quis.toml`.
    fn as_settings(&self, conditions: &RouteRule) -> Option<String> {
        let rules = BTreeMap::from([(self.dimension, conditions)]);
        toml::to_string(&BTreeMap::from([("route", BTreeMap::from([("rules", rules)]))])).ok()
    }
}

/// Of all the failures in `whole`, the share that the rule passes. One that it sends to a person is not missed.
fn missed_failures(whole: &Sample, checked: &CheckedRule) -> Option<Estimate> {
    let failures = checked.bar.failures.as_ref()?;
    let is_missed = |pair: &RatingPair| checked.sample.has(pair.item) && failures.error(pair) == Some(ErrorKind::Miss);
    let as_routed =
        |&it: &RatingPair| if is_missed(&it) { it } else { RatingPair { reviewer_level: it.human_level, ..it } };
    let routed = whole.thinned();
    let routed = routed.with(routed.pairs().iter().map(as_routed));
    Some(routed.share(|human, said| failures.has(human).then_some(!failures.has(said)), wilson))
}
