//! Settings that make PASS easier than it was at the baseline.
//!
//! Every setting and variant is named here without `..` or a wildcard, so that a new one does not compile until
//! someone has said which way it leans.

use std::{collections::BTreeSet, fmt::Display};

use super::{
    baseline::{is_gated, is_retired},
    rubric::folded,
};
use crate::{
    analysis::Sections,
    ingest::ProvenanceRule,
    report::{Code, Finding, Requirement, Role, Trust},
    settings::{
        AuditSettings, CompareSettings, ConvergenceSettings, DriftSettings, Field, Fields, Measure, Provenance,
        QueueSettings, RouteSettings, Rubric, Rule, Sampling, Settings, TrustSettings, fold, parse_span,
    },
    state::Snapshot,
    stats::{Weights, reaches},
    words::{list, list_of, of},
};

pub fn policy_loosened(base: &Snapshot, now: &Snapshot, sections: &Sections) -> Option<Finding> {
    let mut diff = SettingsDiff { base, now, examined: 0, looser: Vec::new() };
    diff.all(sections);
    (!diff.looser.is_empty()).then(|| {
        let share = of(diff.looser.len() as u64, diff.examined, "setting");
        Code::PolicyLoosened.finding(format!(
            "Against the baseline, {share} can make PASS easier: {}.",
            list_of(usize::MAX, &diff.looser)
        ))
    })
}

/// Tonight's settings beside the baseline's.
struct SettingsDiff<'a> {
    base: &'a Snapshot,
    now: &'a Snapshot,
    examined: u64,
    looser: Vec<String>,
}

/// The entries of `all` that `others` lacks.
fn beyond<'a>(all: &'a [String], others: &[String]) -> Vec<&'a String> {
    all.iter().filter(|name| others.iter().all(|other| fold(other) != fold(name))).collect()
}

fn shown(value: impl serde::Serialize) -> String {
    match serde_json::to_value(value).unwrap_or_default() {
        serde_json::Value::Null => "unset".into(),
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    }
}

fn strictness(rule: Rule) -> u8 {
    match rule {
        Rule::Nightly | Rule::Exact => 2,
        Rule::Once => 1,
        Rule::Point => 0,
    }
}

/// How much a near miss is forgiven, and a cell's kappa under these weights.
fn under(weights: Weights) -> (u8, fn(&Trust) -> Option<f64>) {
    match weights {
        Weights::Unweighted => (0, |cell| cell.kappas.unweighted),
        Weights::Linear => (1, |cell| cell.kappas.linear),
        Weights::Quadratic => (2, |cell| cell.kappas.quadratic),
    }
}

/// Whether reading the field from another place can change a verdict.
fn bears_on_verdicts(field: Field) -> bool {
    use Field::*;
    match field {
        Item | Reviewer | Label | Score | Scores | Dimension | RubricVersion | Round | Timestamp | Source | Status
        | IsError | Error | Author | Order | Sampling | Retracted | Group | ContentHash | Model | Draw => true,
        Content | Evidence | Confidence | Length | Cost | AuthorA | AuthorB | LengthA | LengthB => false,
    }
}

impl SettingsDiff<'_> {
    fn moved<T: serde::Serialize>(&mut self, key: &str, was: T, is: T, is_looser: bool) {
        self.examined += 1;
        self.looser.extend(is_looser.then(|| format!("{key} went from {} to {}", shown(was), shown(is))));
    }

    fn listed<T: Display>(&mut self, what: &str, entries: impl IntoIterator<Item = T>) {
        self.examined += 1;
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.looser.push(format!("{what} {}", list(entries)));
        }
    }

    /// A span of time is looser when it is longer, or no longer set.
    fn span(&mut self, key: &str, was: &Option<String>, is: &Option<String>) {
        let [old, new] = [was, is].map(|text| parse_span(key, text.as_deref()).ok().flatten());
        self.moved(key, was, is, old.is_some_and(|old| new.is_none_or(|new| new > old)));
    }

    fn all(&mut self, sections: &Sections) {
        let (old, new) = (&self.base.settings, &self.now.settings);
        let Settings {
            // What these change shows in the rows: as gold that changed, a reviewer that vanished, or stale input.
            evals: _,
            gold: _,
            ratings: _,
            items: _,
            format: _,
            encoding: _,
            sheet: _,
            judge_columns: _,
            columns: _,
            // These decide nothing.
            out: _,
            state: _,
            as_of: _,
            queue: QueueSettings { seed: _ },
            // Compared below, in the form in which they take effect.
            dimensions: _,
            require_baseline,
            max_age,
            human_columns,
            ignored_columns,
            date_order,
            pairwise_labels,
            error_statuses,
            fail_on,
            by,
            fields,
            provenance,
            trust,
            rubric,
            drift: DriftSettings { margin, from: _, to: _ },
            convergence,
            audits: AuditSettings { epsilon },
            compare: CompareSettings { margin: compare_margin },
            // A pinned rule has to earn its own PASS, and a search is harder to pass.
            route: RouteSettings { min_accuracy, rules: _ },
        } = old;
        self.trust(trust, sections);
        self.provenance(provenance);
        self.listed("human_columns gained", beyond(&new.human_columns, human_columns));
        self.listed("ignored_columns gained", beyond(&new.ignored_columns, ignored_columns));
        self.dimensions();
        self.versions(rubric);
        self.fields(fields);
        self.moved("pairwise_labels", pairwise_labels, &new.pairwise_labels, *pairwise_labels != new.pairwise_labels);
        // One status fewer lets a failed review count as a rating. One more takes ratings out of the table.
        let statuses = [beyond(error_statuses, &new.error_statuses), beyond(&new.error_statuses, error_statuses)];
        self.listed("error_statuses differs in", statuses.concat());
        self.listed("fail_on lost", beyond(fail_on, &new.fail_on));
        let slices_decide = fail_on.iter().any(|code| fold(code) == Code::WeakSlice.name());
        self.listed("by lost", beyond(by, &new.by).into_iter().filter(|_| slices_decide));
        self.span("max_age", max_age, &new.max_age);
        self.moved(
            "require_baseline",
            require_baseline,
            &new.require_baseline,
            *require_baseline && !new.require_baseline,
        );
        self.moved("date_order", date_order, &new.date_order, date_order.is_some() && *date_order != new.date_order);
        self.moved("drift.margin", margin, &new.drift.margin, !reaches(*margin, new.drift.margin));
        self.moved("audits.epsilon", epsilon, &new.audits.epsilon, !reaches(*epsilon, new.audits.epsilon));
        self.moved(
            "compare.margin",
            compare_margin,
            &new.compare.margin,
            !reaches(*compare_margin, new.compare.margin),
        );
        let is_lower = min_accuracy.is_some_and(|was| new.route.min_accuracy.is_none_or(|is| !reaches(is, was)));
        self.moved("route.min_accuracy", min_accuracy, &new.route.min_accuracy, is_lower);
        self.convergence(convergence);
    }

    fn trust(&mut self, old: &TrustSettings, sections: &Sections) {
        let TrustSettings {
            rule,
            min_kappa,
            gives_min_kappa: _,
            min_caught: _,
            max_false_alarms: _,
            missing_at_random,
            min_human,
            min_answered,
            min_coverage,
            holdout,
            split,
            max_shift,
            max_label_age,
            weights,
            required,
            retired,
            scope,
        } = old;
        let (now, new) = (self.now, &self.now.settings.trust);
        self.moved("trust.rule", rule, &new.rule, strictness(new.rule) < strictness(*rule));
        self.moved("trust.min_kappa", min_kappa, &new.min_kappa, !reaches(new.min_kappa, *min_kappa));
        let is_vouched = new.missing_at_random && !missing_at_random;
        self.moved("trust.missing_at_random", missing_at_random, &new.missing_at_random, is_vouched);
        self.moved("trust.min_human", min_human, &new.min_human, new.min_human < *min_human);
        self.moved("trust.min_answered", min_answered, &new.min_answered, !reaches(new.min_answered, *min_answered));
        self.moved("trust.min_coverage", min_coverage, &new.min_coverage, !reaches(new.min_coverage, *min_coverage));
        // A smaller holdout shows labels that were hidden, and a larger one takes in labels that were shown.
        self.moved("trust.holdout", holdout, &new.holdout, *holdout > 0.0 && new.holdout != *holdout);
        self.moved("trust.split", split, &new.split, fold(split) != fold(&new.split));
        self.moved("trust.max_shift", max_shift, &new.max_shift, !reaches(*max_shift, new.max_shift));
        self.span("trust.max_label_age", max_label_age, &new.max_label_age);
        // Harsher weights raise the kappa of a reviewer whose misses are few but far.
        let ((was_forgiving, was), (is_forgiving, is)) = (under(*weights), under(new.weights));
        let gains = |cell: &Trust| cell.gated && was(cell).zip(is(cell)).is_some_and(|(was, is)| !reaches(was, is));
        self.moved(
            "trust.weights",
            weights,
            &new.weights,
            is_forgiving > was_forgiving || sections.trust.iter().any(gains),
        );
        // To retire a reviewer that has stopped is routine. To retire one that still rates takes it out of the verdict.
        let still_rates =
            |name: &&String| now.cells.iter().any(|cell| cell.active && fold(&cell.name.reviewer) == fold(name));
        self.listed("trust.retired now hides", beyond(&new.retired, retired).into_iter().filter(still_rates));
        let released = beyond(required, &new.required).into_iter().filter(|name| !is_retired(&now.settings, name));
        self.listed("trust.required lost", released);
        // A reviewer owes no rating outside its scope, so a new or changed scope may excuse its misses.
        let rescoped = new.scope.iter().filter(|(reviewer, fields)| scope.get(*reviewer) != Some(fields));
        self.listed("trust.scope changed for", rescoped.map(|(reviewer, _)| reviewer));
    }

    fn provenance(&mut self, old: &Provenance) {
        let Provenance { human_sources, assume_human, assume_blind, carry_over, sampling } = old;
        let new = &self.now.settings.provenance;
        // A plain name that the old patterns matched admits no one new.
        let was_human = |name: &str| {
            !name.contains(['*', '?', '[', '{', '\\']) && ProvenanceRule::new(old).is_ok_and(|rule| rule.is_human(name))
        };
        let admitted_all = human_sources.iter().any(|pattern| pattern.trim() == "*");
        let added =
            beyond(&new.human_sources, human_sources).into_iter().filter(|name| !admitted_all && !was_human(name));
        self.listed("provenance.human_sources gained", added);
        self.moved("provenance.assume_human", assume_human, &new.assume_human, new.assume_human && !assume_human);
        self.moved("provenance.assume_blind", assume_blind, &new.assume_blind, new.assume_blind && !assume_blind);
        self.moved("provenance.carry_over", carry_over, &new.carry_over, new.carry_over && !carry_over);
        // With nothing declared a verdict has to hold under each reading, so any declaration may loosen it.
        let was = sampling.as_deref().and_then(Sampling::parse);
        let is_other = new.sampling.as_deref().and_then(Sampling::parse).is_some_and(|is| Some(is) != was);
        self.moved("provenance.sampling", sampling, &new.sampling, is_other);
    }

    /// The other settings of a dimension are its rubric, which `rubric_edited` watches.
    fn dimensions(&mut self) {
        let (old, new) = (&self.base.settings, &self.now.settings);
        let known: BTreeSet<_> = self.base.rubrics.iter().map(|rubric| fold(&rubric.dimension)).collect();
        let [mut ungated, mut missing, mut lowered, mut redefined] = [(); 4].map(|()| BTreeSet::new());
        for rubric in self.base.rubrics.iter().chain(&self.now.rubrics) {
            let (dimension, version) = (&rubric.dimension, &rubric.rubric_version);
            if is_gated(old, dimension, version) && !is_gated(new, dimension, version) {
                ungated.insert(dimension);
            }
            let [was, is] = [old, new].map(|settings| {
                BTreeSet::from_iter(folded(&settings.dimension(dimension, Some(version)).missing.unwrap_or_default()))
            });
            if was != is && known.contains(&fold(dimension)) {
                missing.insert(dimension);
            }
            let [was, is] = [old, new].map(|settings| settings.dimension(dimension, Some(version)).failure);
            if was != is && known.contains(&fold(dimension)) {
                redefined.insert(dimension);
            }
            let [was, is] = [old, new].map(|settings| Requirement::of(settings, dimension, version));
            if is.has_lower_rates_than(&was) {
                lowered.insert(dimension);
            }
        }
        self.listed("the gate was turned off for", ungated);
        self.listed("missing was changed for", missing);
        self.listed("failure was changed for", redefined);
        self.listed("the bar on rates was lowered, or took the place of kappa, for", lowered);
    }

    /// The order of versions decides which cells are current. A new version may follow, and an old one may go.
    fn versions(&mut self, Rubric { versions }: &Rubric) {
        let new = &self.now.settings.rubric.versions;
        let in_use: BTreeSet<_> = self.now.rubrics.iter().map(|rubric| fold(&rubric.rubric_version)).collect();
        let [was, is] = [versions, new].map(|names| -> Vec<_> {
            names.iter().map(|name| fold(name)).filter(|name| in_use.contains(name)).collect()
        });
        let is_looser = match (versions.is_empty(), new.is_empty()) {
            (true, true) => false,
            (true, false) => !self.now.revived_since(self.base).is_empty(),
            (false, true) => true,
            (false, false) => !is.starts_with(&was),
        };
        self.moved("rubric.versions", versions, new, is_looser);
    }

    fn fields(&mut self, old: &Fields) {
        let new = &self.now.settings.fields;
        let pairs = [Role::Evals, Role::Gold, Role::Items].map(|role| (old.for_role(role), new.for_role(role)));
        let has_moved = |field: Field| pairs.iter().any(|(old, new)| old.origin_of(field) != new.origin_of(field));
        let moved = Field::ALL.iter().filter(|field| bears_on_verdicts(**field) && has_moved(**field));
        let rows = pairs.iter().any(|(old, new)| old.rows != new.rows).then_some("rows");
        let extract = pairs.iter().any(|(old, new)| old.extract != new.extract).then_some("extract");
        self.listed("fields has another path for", moved.map(|field| field.name()).chain(rows).chain(extract));
    }

    fn convergence(&mut self, old: &ConvergenceSettings) {
        let ConvergenceSettings { rounds, max_rounds, measure, threshold, target } = old;
        let new = &self.now.settings.convergence;
        self.moved("convergence.rounds", rounds, &new.rounds, new.rounds < *rounds);
        self.moved("convergence.max_rounds", max_rounds, &new.max_rounds, new.max_rounds > *max_rounds);
        let is_no_looser = match new.measure {
            Measure::SampleVariance => *measure != Measure::Range,
            Measure::PopulationVariance | Measure::Range => *measure == new.measure,
        };
        self.moved("convergence.measure", measure, &new.measure, !is_no_looser);
        let is_lower = target.is_some_and(|was| new.target.is_none_or(|is| !reaches(is, was)));
        self.moved("convergence.target", target, &new.target, is_lower);
        // An unset threshold depends on the scale and cannot be compared with a number, so setting or unsetting it
        // counts as looser.
        let is_looser = threshold.zip(new.threshold).map_or(*threshold != new.threshold, |(was, is)| !reaches(was, is));
        self.moved("convergence.threshold", threshold, &new.threshold, is_looser);
    }
}
