//! What is declared is enforced.

use std::collections::{BTreeMap, BTreeSet};

use itertools::chain;

use crate::{
    analysis::Problem,
    evidence::Evidence,
    ingest::{OptionalField, ProvenanceRule, RowKind},
    ratings::{Ratings, Slicer},
    report::{Code, Role, Trust},
    settings::{Field, Provenance, fold},
    words::{count, list_of, number},
};

const CHOICES_SHOWN: usize = 12;

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let checks = [field_never_present, required_reviewer_missing, version_undeclared, unused_setting];
    checks.map(|check| check(evidence)).into()
}

fn is_rating(kind: &RowKind) -> bool {
    kind.is_review() || kind.is_human_gold()
}

fn field_never_present(ratings: &Ratings) -> Problem {
    let fields = &ratings.settings.fields;
    let everywhere = [Role::Evals, Role::Gold, Role::Items];
    let tables = [
        ("fields", &fields.all, &everywhere[..]),
        ("fields.evals", &fields.evals, &[Role::Evals]),
        ("fields.gold", &fields.gold, &[Role::Gold]),
        ("fields.items", &fields.items, &[Role::Items]),
    ];
    let mut absent = Vec::new();
    for (table, paths, roles) in tables {
        // An empty gold file is how every project starts.
        let rows: u64 = roles.iter().map(|&role| ratings.account.rows(role)).sum();
        let overrides = [&fields.evals, &fields.gold, &fields.items];
        for (&field, path) in paths.iter().filter(|_| rows > 0) {
            let applies =
                |role: Role| table != "fields" || overrides[role as usize].get(&field).is_none_or(|own| own == path);
            if !roles.iter().any(|&role| applies(role) && ratings.rows.ever_mapped(role, field)) {
                absent.push(format!("`{path}`, mapped as {table}.{}, is in 0 of {}", field.name(), count(rows, "row")));
            }
        }
    }
    for (role, side) in [(Role::Evals, "the evals"), (Role::Gold, "the gold")] {
        let rows = ratings.account.rows(role);
        let columns = fields.for_role(role).lists.remove(&Field::Scores).filter(|_| rows > 0).unwrap_or_default();
        // People often rate only some of the metrics, so a column that both sides list may be absent from the gold.
        let is_shared = |path: &str| role == Role::Gold && ratings.rows.ever_listed(Role::Evals, path);
        for path in columns.iter().filter(|path| !ratings.rows.ever_listed(role, path) && !is_shared(path)) {
            absent.push(format!("`{path}`, listed in fields.scores, is in 0 of {} of {side}", count(rows, "row")));
        }
    }
    Problem::listed(Code::FieldNeverPresent, absent, fields.mappings().count())
}

fn required_reviewer_missing(ratings: &Ratings) -> Problem {
    let (names, settings) = (&ratings.rows.vocabulary, &ratings.settings);
    let rated = ratings.cells.all.iter().filter(|cell| !ratings.cell_ratings(cell).ratings.is_empty());
    let is_in_use = |version: &_| ratings.cells.panels.iter().any(|panel| panel.version == *version);
    let latest = settings.rubric.versions.iter().filter_map(|name| names.versions.find(name)).rfind(is_in_use);
    let has_run = |name: &str| {
        let reviewer = names.reviewers.find(name);
        rated.clone().any(|cell| Some(cell.reviewer) == reviewer && latest.is_none_or(|it| cell.version == it))
    };
    let missing = settings.trust.required.iter().filter(|name| !has_run(name));
    let present =
        list_of(CHOICES_SHOWN, BTreeSet::from_iter(rated.clone().map(|cell| &names.reviewers[cell.reviewer])));
    Problem {
        detail: latest.map(|version| format!(" under {}", names.versions[version])).unwrap_or_default(),
        fix: format!("Run it, or correct `required` under [trust]. The reviewers with ratings are: {present}."),
        ..Problem::listed(Code::RequiredReviewerMissing, missing, settings.trust.required.len())
    }
}

fn version_undeclared(ratings: &Ratings) -> Problem {
    let (names, listed) = (&ratings.rows.vocabulary.versions, &ratings.settings.rubric.versions);
    let declared: BTreeSet<_> = listed.iter().filter_map(|name| names.find(name)).collect();
    let mut others = BTreeMap::<_, u64>::new();
    for (_, kind, count) in ratings.row_counts.row_kinds().filter(|(_, kind, _)| !listed.is_empty() && is_rating(kind))
    {
        if let Some(version) = ratings.row_counts.named_version(kind).filter(|version| !declared.contains(version)) {
            *others.entry(&names[version]).or_default() += count.rows;
        }
    }
    Problem::counted(Code::VersionUndeclared, others.values().sum(), ratings.rows.columns.len() as u64)
        .naming(others.iter().map(|(name, rows)| format!("{name}: {}", number(*rows))))
}

fn unused_setting(ratings: &Ratings) -> Problem {
    let (names, settings, row_counts) = (&ratings.rows.vocabulary, &ratings.settings, &ratings.row_counts);
    let rated = row_counts.row_kinds().map(|(_, kind, _)| kind).filter(|kind| is_rating(kind));
    let reviewers: BTreeSet<_> = ratings.cells.all.iter().map(|cell| cell.reviewer).collect();
    let dimensions: BTreeSet<_> = rated.clone().map(|kind| row_counts.dimension(kind)).collect();
    let versions: BTreeSet<_> = rated.map(|kind| row_counts.version(kind)).collect();
    let mut named = Vec::new();
    for name in &settings.trust.retired {
        let is_used = names.reviewers.find(name).is_some_and(|id| reviewers.contains(&id));
        named.push((format!("the retired reviewer {name}"), is_used));
    }
    let version_tables = settings.dimensions.values().flat_map(|table| table.versions.keys());
    for name in chain!(&settings.rubric.versions, &settings.drift.from, &settings.drift.to, version_tables) {
        named.push((format!("the version {name}"), names.versions.find(name).is_some_and(|id| versions.contains(&id))));
    }
    for name in settings.dimensions.keys() {
        let is_used = name == "*" || names.dimensions.find(name).is_some_and(|id| dimensions.contains(&id));
        named.push((format!("the dimension {name}"), is_used));
    }
    for pattern in &settings.provenance.human_sources {
        let rule = ProvenanceRule::new(&Provenance { human_sources: vec![pattern.into()], ..Provenance::default() });
        let is_used = rule.is_ok_and(|rule| names.sources.all().any(|(_, source)| rule.is_human(source)));
        named.push((format!("the human source {pattern}"), is_used || fold(pattern) == "human"));
    }
    for (index, path) in settings.by.iter().enumerate() {
        let is_period = !matches!(Slicer::named(ratings, path), Some(Slicer::Field(_)));
        let is_used = is_period || ratings.rows.columns.any(OptionalField::Slice(index));
        named.push((format!("the field {path} to slice by"), is_used));
    }
    let unused = named.iter().filter(|(_, is_used)| !is_used).map(|(what, _)| what);
    Problem::listed(Code::UnusedSetting, unused, named.len()).fixed_by(format!(
        "Correct or remove them. The rows have these reviewers: {}. Dimensions: {}. Versions: {}.",
        list_of(CHOICES_SHOWN, reviewers.iter().map(|&id| &names.reviewers[id])),
        list_of(CHOICES_SHOWN, dimensions.iter().map(|&id| &names.dimensions[id])),
        list_of(CHOICES_SHOWN, versions.iter().map(|&id| &names.versions[id])),
    ))
}
