//! Holds the items that a rule leaves to the reviewers to the trust rule.

use std::collections::BTreeMap;

use super::rule::RoutingRule;
use crate::{
    analysis::{
        bar::{Bar, Looks, SampleVerdict, accuracy},
        challenges::missing_labels,
        decisions::challenger,
        forecast::Forecast,
        trust,
    },
    evidence::{Evidence, Sample},
    ingest::Id,
    ratings::{RatingPair, of_item},
    report::{ErrorKind, Reason, Route, Trust, Verdict},
    stats::{Estimate, wilson},
    words::{self, count, figure, percent},
};

const UNLIKELY: &str = "That may be bad luck, but more labels are unlikely to bring a PASS. Improve the reviewers, or reconsider `min_accuracy`.";

/// What is needed to check the rules of one dimension.
pub struct Certifier<'a> {
    pub evidence: &'a Evidence,
    /// In the order of all the cells.
    pub trust: &'a [Trust],
    pub dimension: &'a str,
    /// The dimension's judged items.
    pub judged: u64,
}

/// A rule's figures on the labelled items that it admits, and what they alone say.
pub struct CheckedRule<'a> {
    certifier: &'a Certifier<'a>,
    rule: &'a RoutingRule<'a>,
    pub sample: Sample<'a>,
    bar: Bar,
    by_bar: SampleVerdict,
    accuracy: Estimate,
    pub verdict: Verdict,
}

impl Certifier<'_> {
    /// A rule that a search found shares the chance of false trust `among` so many.
    pub fn check<'a>(&'a self, rule: &'a RoutingRule, among: Option<f64>) -> CheckedRule<'a> {
        let bars: Vec<_> = rule.members.iter().map(|member| trust::bar(self.evidence, member.cell)).collect();
        // Held-out labels have been spent on each member's earlier versions too.
        let error_share = bars.iter().map(|bar| bar.error_share).fold(1.0, f64::min) / among.unwrap_or(1.0);
        // A search has to divide its error rate among its rules, and a point estimate has none to divide.
        let looks = if among.is_some() && bars[0].looks == Looks::Point { Looks::One } else { bars[0].looks };
        let (bar, sample) = (Bar { error_share, looks, ..bars[0].clone() }, rule.sample());
        // With `min_accuracy`, the bounds on accuracy are as strict as those on a rate.
        let least = self.evidence.settings.route.min_accuracy;
        let strictly = |_| sample.share(|human, said| Some(human == said), |right, all| bar.rate_bounds(right, all));
        let (accuracy, by_bar) = (least.map_or_else(|| accuracy(&sample), strictly), bar.judge(&sample));
        let verdict =
            Verdict::of_all(least.map(|least| bar.holds(&accuracy, least)).into_iter().chain([by_bar.verdict]));
        CheckedRule { certifier: self, rule, sample, bar, by_bar, accuracy, verdict }
    }

    /// A route that is BLOCKED, and leaves nothing to the reviewers.
    pub fn without_rule(&self, explanation: String) -> Route {
        Route { dimension: self.dimension.into(), judged: self.judged, explanation, ..Route::default() }
    }
}

impl CheckedRule<'_> {
    pub fn kappa(&self) -> Estimate {
        self.bar.kappa(&self.sample)
    }

    /// Applies the rule to all the judged items, challenges its reviewers if it would pass, and says the result.
    pub fn route(&self) -> Route {
        let Self { certifier, rule, .. } = self;
        let automated = (rule.apply().count() as f64 / certifier.judged.max(1) as f64).min(1.0);
        let (verdict, explanation) = match (self.verdict == Verdict::Pass).then(|| self.objection()).flatten() {
            Some(it) => (Verdict::Blocked, format!("The rule's figures would pass, but that cannot stand. {it}")),
            None => (self.verdict, self.explanation(automated)),
        };
        let conditions = rule.conditions();
        let rules = BTreeMap::from([("rules", BTreeMap::from([(certifier.dimension, &conditions)]))]);
        Route {
            verdict,
            rule: Some(rule.in_words()),
            settings: toml::to_string(&BTreeMap::from([("route", rules)])).ok().filter(|_| verdict == Verdict::Pass),
            conditions: Some(conditions),
            automated,
            n: self.sample.count(),
            kappa: self.kappa(),
            accuracy: self.accuracy.clone(),
            missed_failures: self.missed_failures(),
            cost: rule.members.iter().map(|member| certifier.evidence.mean_cost(member.cell)).sum(),
            ..certifier.without_rule(explanation)
        }
    }

    /// Says so if the figures of one of the rule's reviewers were not earned, or if the rule's rest on missing labels.
    fn objection(&self) -> Option<String> {
        let Certifier { evidence, trust, .. } = self.certifier;
        self.rule.members.iter().find_map(|member| {
            let (cell, trust) = (member.cell, &trust[member.cell.id.index()]);
            let challenged = || challenger::objection(evidence, cell, trust, evidence.settings.trust.min_kappa, true);
            let (account, objection) = member.doubts.get_or_init(|| (evidence.label_account(cell), challenged()));
            // A rule of several reviewers sends an item to a person unless all have rated it, so a gap in one of them
            // hides a miss only where the others missed too.
            let others = self.rule.members.iter().filter(|it| it.cell.id != cell.id);
            let of_others = |item| others.clone().flat_map(move |it| of_item(it.sample.pairs(), item));
            let mut stand_ins = account.stand_ins();
            stand_ins.retain(|pair| of_others(pair.item).all(|it| it.reviewer_level == pair.reviewer_level));
            let rests_on_gaps = !stand_ins.is_empty() && !self.bar.passes(&self.sample.replacing(&stand_ins));
            let of_gaps = rests_on_gaps.then(|| missing_labels::objection(evidence, account));
            objection.clone().or(of_gaps.map(|it| format!("For {}, {}. {}", trust.cell, it.what, it.way_out)))
        })
    }

    fn explanation(&self, automated: f64) -> String {
        let Certifier { evidence, judged, .. } = self.certifier;
        let (settings, share) = (&evidence.settings, percent(automated));
        let labels = count(self.sample.count(), "labelled item");
        let matched = percent(self.accuracy.value().unwrap_or(0.0));
        let kappa = self.kappa().value().map_or("undefined".into(), figure);
        let least = percent(settings.route.min_accuracy.unwrap_or(0.0));
        let short = format!("It matched people on {matched} of {labels}, and {least} is needed.");
        let rates = self.bar.failures.as_ref().filter(|_| self.by_bar.reasons != [Reason::LowKappa]);
        // Where the bar is met and the rule does not pass, it is `min_accuracy` that is not.
        match (self.by_bar.verdict, self.verdict) {
            (_, Verdict::Pass) if automated >= 1.0 => {
                format!("Every item can be left to the reviewers. They matched people on {matched} of {labels}.")
            }
            (_, Verdict::Pass) => format!(
                "{share} of the items can be left to the reviewers, who there matched people on {matched} of {labels}. The rest need a person."
            ),
            (Verdict::Pass | Verdict::Blocked, Verdict::Fail) => short,
            (Verdict::Pass, _) if self.accuracy.value() < settings.route.min_accuracy => {
                format!("{short} {UNLIKELY}")
            }
            (Verdict::Pass, _) => format!(
                "It matched people on {matched} of {labels}, too few to show the {least} that is needed. Label more: quis label"
            ),
            (Verdict::Fail, _) => match rates {
                Some(failures) => format!("It {}, which is short of the bar.", failures.count(&self.sample)),
                None => {
                    format!("Its kappa is {kappa} on {labels}, and {} is needed.", figure(settings.trust.min_kappa))
                }
            },
            _ if self.by_bar.reasons.contains(&Reason::OneClassGold) => {
                format!("People gave its {labels} the same rating, which shows nothing. Label more: quis label")
            }
            _ => {
                // Only the labels that fall on the rule's items count.
                let on_all_items = (Forecast::of(&self.bar, &self.sample).labels as f64 / automated).ceil() as u64;
                let needed = evidence.labels_to_give(on_all_items);
                let more = match words::number(needed) {
                    _ if !trust::is_within_reach(needed, self.sample.count()) => trust::OUT_OF_REACH.into(),
                    more if needed + self.rule.members[0].sample.count() > *judged => {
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

    /// Of all the labelled failures, the share that the rule passes. One that it sends to a person is not missed.
    fn missed_failures(&self) -> Option<Estimate> {
        let (failures, whole) = (self.bar.failures.as_ref()?, self.rule.members[0].sample.thinned());
        let is_missed = |pair: &RatingPair| self.sample.has(pair.item) && failures.error(pair) == Some(ErrorKind::Miss);
        let as_routed =
            |&it: &RatingPair| if is_missed(&it) { it } else { RatingPair { reviewer_level: it.human_level, ..it } };
        let routed = whole.with(whole.pairs().iter().map(as_routed));
        Some(routed.share(|human, said| failures.has(human).then_some(!failures.has(said)), wilson))
    }
}
