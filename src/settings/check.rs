//! Refuses settings that cannot mean anything.

use std::collections::BTreeSet;

use encoding_rs::Encoding;

use super::{DimensionSettings, Field, Mapping, Settings, extract_pattern, fold, fold_label};
use crate::{
    error::{Error, Result},
    limits,
};

fn require(holds: bool, key: &str, value: impl std::fmt::Debug, expected: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::settings(format!("{key} is {value:?}, but has to be {expected}"), format!("Change {key}.")))
}

/// No number of labels can show a rate of exactly 0 or 1.
fn check_rates(table: &str, min_caught: Option<f64>, max_false_alarms: Option<f64>) -> Result<()> {
    for (key, rate) in [("min_caught", min_caught), ("max_false_alarms", max_false_alarms)] {
        let Some(rate) = rate else { continue };
        require(rate > 0.0 && rate < 1.0, &format!("{table}.{key}"), rate, "a share above 0 and under 1, such as 0.9")?;
    }
    Ok(())
}

fn distinct(names: impl IntoIterator<Item = String>) -> bool {
    let mut seen = BTreeSet::new();
    names.into_iter().all(|name| seen.insert(name))
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let (trust, loops) = (&self.trust, &self.convergence);
        let is_share = |value: f64| (0.0..=1.0).contains(&value);
        require(is_share(trust.min_kappa), "trust.min_kappa", trust.min_kappa, "from 0 to 1")?;
        check_rates("trust", trust.min_caught, trust.max_false_alarms)?;
        require(is_share(trust.min_answered), "trust.min_answered", trust.min_answered, "from 0 to 1")?;
        require(is_share(trust.min_coverage), "trust.min_coverage", trust.min_coverage, "from 0 to 1")?;
        require(is_share(trust.holdout), "trust.holdout", trust.holdout, "from 0 to 1")?;
        require(
            trust.max_shift > 0.0 && trust.max_shift <= 1.0,
            "trust.max_shift",
            trust.max_shift,
            "above 0 and at most 1",
        )?;
        require(trust.min_human >= 1, "trust.min_human", trust.min_human, "at least 1")?;
        require(is_share(self.drift.margin), "drift.margin", self.drift.margin, "from 0 to 1")?;
        require(is_share(self.audits.epsilon), "audits.epsilon", self.audits.epsilon, "from 0 to 1")?;
        let both = trust.required.iter().find(|name| trust.retired.iter().any(|other| fold(other) == fold(name)));
        require(both.is_none(), "trust.retired", &trust.retired, "free of required reviewers")?;
        let (from, to) = (self.drift.from.as_deref(), self.drift.to.as_deref());
        let two_versions = from.is_some() == to.is_some() && (from.is_none() || from.map(fold) != to.map(fold));
        require(two_versions, "drift.to", to.unwrap_or_default(), "given with drift.from, and differ from it")?;
        require(loops.rounds >= 2, "convergence.rounds", loops.rounds, "at least 2")?;
        require(
            loops.max_rounds >= loops.rounds,
            "convergence.max_rounds",
            loops.max_rounds,
            "at least convergence.rounds",
        )?;
        if let Some(threshold) = loops.threshold {
            require(threshold > 0.0 && threshold.is_finite(), "convergence.threshold", threshold, "above 0")?;
        }
        if let Some(target) = loops.target {
            require(target.is_finite(), "convergence.target", target, "a score")?;
        }
        let versions = &self.rubric.versions;
        require(distinct(versions.iter().map(|name| fold(name))), "rubric.versions", versions, "free of repeats")?;
        let fields = self.with_scope_fields().by;
        let expected = format!("at most {} fields, with those of trust.scope", limits::SLICE_FIELDS);
        require(fields.len() <= limits::SLICE_FIELDS, "by", &fields, &expected)?;
        self.check_scopes()?;
        self.text_encoding()?;
        self.fields.tables().into_iter().try_for_each(|(table, mapping)| mapping.check(table))?;
        self.check_columns()?;
        self.check_decisions()?;
        self.check_aliases()?;
        self.check_dimensions()
    }

    /// The encoding that `encoding` names.
    pub(crate) fn text_encoding(&self) -> Result<Option<&'static Encoding>> {
        let Some(name) = &self.encoding else { return Ok(None) };
        // Python writes `latin-1` and `shift-jis`, where the web's labels are `latin1` and `shift_jis`.
        let spellings = [name.clone(), name.replace('_', "-"), name.replace(['_', '-'], "")];
        let found = spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        require(found.is_some(), "encoding", name, "an encoding, such as windows-1252, shift_jis, gbk or utf-16le")?;
        Ok(found)
    }

    fn check_scopes(&self) -> Result<()> {
        let scopes = &self.trust.scope;
        let is_distinct = distinct(scopes.keys().map(|name| fold(name)));
        require(is_distinct, "trust.scope", scopes.keys(), "free of names that differ only in case")?;
        for (reviewer, fields) in scopes {
            for (field, values) in fields {
                let names = values.names();
                let is_usable = !names.is_empty() && names.iter().all(|name| !name.is_empty());
                require(is_usable, &format!("trust.scope.{reviewer}.{field}"), &names, "one or more values")?;
            }
        }
        Ok(())
    }

    fn check_aliases(&self) -> Result<()> {
        let mut taken: BTreeSet<_> = self.dimensions.keys().map(|name| fold(name)).collect();
        for (name, table) in &self.dimensions {
            let key = format!("dimensions.{name}.aliases");
            require(name != "*" || table.aliases.is_empty(), &key, &table.aliases, "under one dimension's name")?;
            let own: BTreeSet<_> = table.aliases.iter().map(|alias| fold(alias)).collect();
            let is_free = own.into_iter().filter(|alias| *alias != fold(name)).all(|alias| taken.insert(alias));
            require(is_free, &key, &table.aliases, "free of the names and aliases of other dimensions")?;
            for (version, table) in &table.versions {
                let key = format!("dimensions.{name}.versions.{version}.aliases");
                require(table.aliases.is_empty(), &key, &table.aliases, "set for the whole dimension")?;
            }
        }
        Ok(())
    }

    fn check_decisions(&self) -> Result<()> {
        let (margin, route) = (self.compare.margin, &self.route);
        require((0.0..=1.0).contains(&margin), "compare.margin", margin, "from 0 to 1")?;
        if let Some(share) = route.min_accuracy {
            require((0.0..=1.0).contains(&share), "route.min_accuracy", share, "from 0 to 1")?;
        }
        let is_distinct = distinct(route.rules.keys().map(|name| fold(name)));
        require(is_distinct, "route.rules", route.rules.keys(), "free of names that differ only in case")?;
        for (dimension, rule) in &route.rules {
            let key = |name| format!("route.rules.{dimension}.{name}");
            require(!rule.reviewers.is_empty(), &key("reviewers"), &rule.reviewers, "one or more reviewers")?;
            for (name, least) in [("min_confidence", rule.min_confidence), ("min_margin", rule.min_margin)] {
                require(least.is_none_or(f64::is_finite), &key(name), least.unwrap_or_default(), "a number")?;
            }
        }
        Ok(())
    }

    fn check_dimensions(&self) -> Result<()> {
        let names: Vec<_> = self.dimensions.keys().collect();
        require(
            distinct(names.iter().map(|name| fold(name))),
            "dimensions",
            &names,
            "free of names that differ only in case",
        )?;
        for (name, table) in &self.dimensions {
            let key = format!("dimensions.{name}");
            table.check_alone(&key)?;
            check_rates(&key, table.min_caught, table.max_false_alarms)?;
            self.dimension(name, None).check_scale(&key)?;
            for (version, table) in &table.versions {
                let key = format!("{key}.versions.{version}");
                require(table.versions.is_empty(), &format!("{key}.versions"), table.versions.keys(), "left out")?;
                table.check_alone(&key)?;
                check_rates(&key, table.min_caught, table.max_false_alarms)?;
                self.dimension(name, Some(version)).check_scale(&key)?;
            }
        }
        Ok(())
    }
}

impl Mapping {
    fn check(&self, table: &str) -> Result<()> {
        let key = |field: Field| format!("{table}.{}", field.name());
        for (field, path) in self.all_paths() {
            require(!path.trim().is_empty(), &key(field), path, "a key or a dotted path")?;
            let takes_votes = matches!(field, Field::Label | Field::Score);
            require(takes_votes || !path.ends_with("[]"), &key(field), path, "one value, with no [] at its end")?;
        }
        for (&field, paths) in &self.lists {
            let takes_list = matches!(field, Field::Item | Field::Scores | Field::Content);
            require(takes_list, &key(field), paths, "one path, since only `item`, `scores` and `content` take a list")?;
            let is_usable = !paths.is_empty() && distinct(paths.iter().map(|path| fold(path)));
            require(is_usable, &key(field), paths, "one or more different paths")?;
        }
        for (&field, value) in &self.constants {
            let varies = matches!(field, Field::Item | Field::Label | Field::Score | Field::Scores);
            require(!varies, &key(field), value, "a path, since it differs from row to row")?;
            require(!value.trim().is_empty(), &key(field), value, "a value that is not empty")?;
        }
        if let Some(rows) = &self.rows {
            let lists: Vec<_> = rows.split_terminator("[]").collect();
            let is_named = |list: &&str| !list.trim_matches(['.', ' ']).is_empty() && !list.contains(['[', ']']);
            let is_usable = (1..=limits::NESTING / 2).contains(&lists.len()) && lists.iter().all(is_named);
            require(is_usable, &format!("{table}.rows"), rows, "a path through lists, such as samples[].reviews[]")?;
        }
        self.extract.as_deref().map(extract_pattern).transpose().map(drop)
    }
}

impl DimensionSettings {
    fn check_alone(&self, key: &str) -> Result<()> {
        let numeric = self.range.is_some() || self.step.is_some() || self.pass_mark.is_some();
        let labels: Vec<_> = self.labels.iter().flatten().map(ToString::to_string).collect();
        require(
            self.labels.is_none() || !numeric,
            &format!("{key}.labels"),
            labels,
            "left out beside range, step or pass_mark",
        )
    }

    fn check_scale(&self, key: &str) -> Result<()> {
        let [low, high] = self.range.unwrap_or([f64::MIN, f64::MAX]);
        if let Some(range) = self.range {
            require(
                low < high && (high - low).is_finite(),
                &format!("{key}.range"),
                range,
                "two numbers, the lower first",
            )?;
        }
        if let Some(mark) = self.pass_mark {
            require(
                low < mark && mark <= high,
                &format!("{key}.pass_mark"),
                mark,
                "inside the range, above its floor",
            )?;
        }
        if let Some(step) = self.step {
            let key = format!("{key}.step");
            require(step > 0.0 && step.is_finite() && step <= high - low, &key, step, "above 0 and within the range")?;
            let fits = self.range.is_none() || (high - low) / step < limits::SCORE_LEVELS as f64;
            require(fits, &key, step, &format!("large enough to give at most {} levels", limits::SCORE_LEVELS))?;
        }
        let ordered = self.ordered == Some(true);
        require(!ordered || self.labels.is_some(), &format!("{key}.ordered"), ordered, "given with labels")?;
        let Some(labels) = &self.labels else { return Ok(()) };
        let labels: Vec<_> = labels.iter().map(|label| fold_label(&label.to_string())).collect();
        let usable = (2..=limits::LABELS).contains(&labels.len()) && distinct(labels.clone());
        require(usable, &format!("{key}.labels"), &labels, &format!("2 to {} different labels", limits::LABELS))?;
        for label in self.synonyms.iter().flat_map(|synonyms| synonyms.keys()) {
            require(
                labels.contains(&fold_label(label)),
                &format!("a key of {key}.synonyms"),
                label,
                "one of the labels",
            )?;
        }
        Ok(())
    }
}
