//! Holds the items that a rule leaves to the reviewers to the trust rule.

use std::{collections::BTreeMap, sync::OnceLock};

use super::{evidence::LabelledOpinions, rule::RoutingRule};
use crate::{
    analysis::{
        current::CurrentRatings,
        decisions::{challenger::Challenger, cost::mean_cost},
        forecast::{self, MOST_LABELS_NEEDED},
        paired::{PairedItems, TrustRule, weighed},
    },
    ratings::{
        Cell, CellId, FAIL, PASS, RatingPair,
        cell_ratings::{by_item, of_item},
    },
    report::{Kind, Reason, Route, Verdict},
    settings::{RouteRule, Rule, TrustSettings},
    stats::{
        Estimate, exact_share,
        grouped::{GroupedMean, totals},
        nightly_alpha,
    },
    words::{self, count, figure, percent},
};

/// What is needed to check the rules of one dimension.
pub struct Certifier<'a> {
    pub ratings: &'a CurrentRatings,
    challenger: &'a Challenger<'a>,
    /// For each cell of the dimension, the objection to its figures. It is sought only once a rule of it would pass.
    objections: BTreeMap<CellId, OnceLock<Option<String>>>,
    pub dimension: &'a str,
    /// The dimension's judged items.
    pub judged: u64,
}

/// A rule's figures on the labelled items that it admits, and what they alone say.
pub struct CheckedRule<'a> {
    pairs: Vec<RatingPair>,
    paired: PairedItems<'a>,
    accuracy: Estimate,
    pub verdict: Verdict,
    /// Kappa passes, and it is `min_accuracy` that is not met.
    lacks_accuracy: bool,
}

impl<'a> Certifier<'a> {
    /// `cells` are all those of one dimension.
    pub fn new(challenger: &'a Challenger<'a>, cells: &[Cell], judged: u64) -> Self {
        let ratings = challenger.ratings;
        let objections = cells.iter().map(|cell| (cell.id, OnceLock::new())).collect();
        Self {
            ratings,
            challenger,
            objections,
            dimension: &ratings.rows.vocabulary.dimensions[cells[0].dimension],
            judged,
        }
    }

    /// `searched` is the rule's part of the chance of false trust, if it was found by a search.
    pub fn check(&self, evidence: &LabelledOpinions, rule: &RoutingRule, searched: Option<f64>) -> CheckedRule<'a> {
        let (ratings, members) = (self.ratings, rule.members.iter().map(|&member| evidence.cells[member]));
        let first = evidence.cells[rule.members[0]];
        let mut trust_rule = TrustRule::new(ratings, first);
        // Held-out labels have been spent on each member's earlier versions too.
        let after_attempts = members.map(|cell| self.challenger.error_share(cell)).fold(1.0, f64::min);
        trust_rule.error_share = after_attempts * searched.unwrap_or(1.0);
        // A search tries many routing rules, and has to divide its error rate among them. `Point` and `Early` cannot be
        // tightened in that way, so `Once` and `Nightly` take their place.
        trust_rule.rule = match trust_rule.rule {
            Rule::Point if searched.is_some() => Rule::Once,
            Rule::Early if searched.is_some() => Rule::Nightly,
            other => other,
        };
        let pairs: Vec<_> = evidence.pairs(rule).collect();
        let paired = PairedItems::new(ratings, first, trust_rule, &pairs);
        let (by_kappa, (accuracy, by_accuracy)) =
            (paired.verdict().0, self.accuracy(&paired, &weighed(ratings, first, &pairs).0));
        let verdict = Verdict::of_all([by_kappa, by_accuracy]);
        CheckedRule {
            pairs,
            paired,
            accuracy,
            verdict,
            lacks_accuracy: by_kappa == Verdict::Pass && verdict != Verdict::Pass,
        }
    }

    /// With `min_accuracy`, the bounds on accuracy are as strict as those on kappa. `pairs` carry their items' weights.
    fn accuracy(&self, paired: &PairedItems, pairs: &[RatingPair]) -> (Estimate, Verdict) {
        let Some(least) = self.ratings.settings.route.min_accuracy else {
            return (paired.accuracy.clone(), Verdict::Pass);
        };
        let agreement = |item: &[RatingPair]| {
            let agreed = item.iter().filter(|pair| pair.reviewer_level == pair.human_level).map(|pair| pair.weight);
            (self.ratings.groups.of(item[0].item), [agreed.sum(), item.iter().map(|pair| pair.weight).sum()])
        };
        let Some(mean) = GroupedMean::of_totals(totals(by_item(pairs).map(agreement)).into_iter()) else {
            return Default::default();
        };
        let (items, rule) = (mean.effective_count(), paired.rule);
        let alpha = if matches!(rule.rule, Rule::Once | Rule::Point) { 0.05 } else { nightly_alpha(items) };
        let accuracy = exact_share(mean.mean * items, items, [alpha * rule.error_share, alpha]);
        let settings = TrustSettings { min_kappa: least, ..rule.settings.clone() };
        let verdict = TrustRule { settings: &settings, ..rule }.verdict(&accuracy);
        (accuracy, verdict)
    }

    /// Applies the rule to all the judged items, challenges its reviewers if it would pass, and says the result.
    pub fn route(&self, evidence: &LabelledOpinions, rule: &RoutingRule, checked: &CheckedRule) -> Route {
        let (ratings, cells) = (self.ratings, &evidence.cells);
        let members = || rule.members.iter().map(|&member| cells[member]);
        let automated = (rule.apply(ratings, cells).count() as f64 / self.judged.max(1) as f64).min(1.0);
        let objection = (checked.verdict == Verdict::Pass).then(|| self.objection(evidence, rule)).flatten();
        let verdict = if objection.is_some() { Verdict::Blocked } else { checked.verdict };
        let conditions = rule.conditions(ratings, cells);
        let is_pass_fail = ratings.scale(cells[0]).kind == Kind::PassFail;
        Route {
            dimension: self.dimension.into(),
            verdict,
            explanation: match objection {
                Some(objection) => format!("The rule's figures would pass, but that cannot stand. {objection}"),
                None => self.explanation(checked, automated, self.judged.saturating_sub(evidence.items() as u64)),
            },
            rule: Some(rule.in_words(ratings, cells)),
            settings: (verdict == Verdict::Pass).then(|| self.as_settings(&conditions)).flatten(),
            conditions: Some(conditions),
            judged: self.judged,
            automated,
            n: checked.paired.items,
            kappa: checked.paired.kappa.clone(),
            accuracy: checked.accuracy.clone(),
            missed_failures: is_pass_fail.then(|| self.missed_failures(evidence, &checked.pairs)),
            cost: members().map(|cell| mean_cost(ratings, cell)).sum(),
            ..Route::default()
        }
    }

    /// Says so if a challenge shows that the figures of one of the rule's reviewers were not earned.
    pub fn objection(&self, evidence: &LabelledOpinions, rule: &RoutingRule) -> Option<&str> {
        rule.members.iter().map(|&member| evidence.cells[member]).find_map(|cell| {
            let challenge = || self.challenger.objection(cell, self.ratings.settings.trust.min_kappa);
            self.objections[&cell.id].get_or_init(challenge).as_deref()
        })
    }

    fn missed_failures(&self, evidence: &LabelledOpinions, admitted: &[RatingPair]) -> Estimate {
        let is_missed = |pair: &&RatingPair| (pair.human_level, pair.reviewer_level) == (FAIL, PASS);
        let failures = evidence.failures().map(|(pair, failed)| {
            let missed: f64 = of_item(admitted, pair.item).iter().filter(is_missed).map(|pair| pair.weight).sum();
            let weight = self.ratings.gold.weight(pair.item, evidence.cells[0].dimension);
            (self.ratings.groups.of(pair.item), [weight * missed.min(failed), weight * failed])
        });
        let share = GroupedMean::of_totals(totals(failures).into_iter());
        share.map_or_else(|| Estimate::undefined("people failed no item"), |share| share.share())
    }

    fn explanation(&self, checked: &CheckedRule, automated: f64, unlabelled: u64) -> String {
        let (settings, share) = (&self.ratings.settings, percent(automated));
        let labels = count(checked.paired.items, "labelled item");
        let matched = percent(checked.accuracy.value().unwrap_or(0.0));
        let kappa = checked.paired.kappa.value().map_or("undefined".into(), figure);
        let least = percent(settings.route.min_accuracy.unwrap_or(0.0));
        match checked.verdict {
            Verdict::Pass if automated >= 1.0 => {
                format!("Every item can be left to the reviewers. They matched people on {matched} of {labels}.")
            }
            Verdict::Pass => format!(
                "{share} of the items can be left to the reviewers, who there matched people on {matched} of {labels}. The rest need a person."
            ),
            Verdict::Fail if checked.lacks_accuracy => {
                format!("It matched people on {matched} of {labels}, and {least} is needed.")
            }
            Verdict::Blocked if checked.lacks_accuracy && checked.accuracy.value() < settings.route.min_accuracy => {
                format!(
                    "It matched people on {matched} of {labels}, and {least} is needed. That may be bad luck, but more labels are unlikely to bring a PASS. Improve the reviewers, or reconsider `min_accuracy`."
                )
            }
            Verdict::Blocked if checked.lacks_accuracy => {
                format!(
                    "It matched people on {matched} of {labels}, too few to show the {least} that is needed. Label more: quis label"
                )
            }
            Verdict::Fail => {
                format!("Its kappa is {kappa} on {labels}, and {} is needed.", figure(settings.trust.min_kappa))
            }
            Verdict::Blocked if checked.paired.verdict().1.contains(&Reason::OneClassGold) => {
                format!("People gave its {labels} the same rating, which shows nothing. Label more: quis label")
            }
            Verdict::Blocked => {
                // Only the labels that fall on the rule's items count.
                let on_all_items = (forecast::labels_needed(&checked.paired) as f64 / automated).ceil() as u64;
                let more = match self.ratings.labels_to_give(on_all_items) {
                    MOST_LABELS_NEEDED.. => "No practical number of labels would decide.".into(),
                    needed if needed > unlabelled => {
                        format!(
                            "It needs about {} more labels, so more items have to be rated first.",
                            words::number(needed)
                        )
                    }
                    needed => format!("Label about {} more: quis label", words::number(needed)),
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
