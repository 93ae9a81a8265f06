//! What is declared is enforced.

use std::collections::{BTreeMap, BTreeSet};

use super::non_empty;
use crate::{
    analysis::Sections,
    ingest::{OptionalField, ProvenanceRule},
    ratings::{Ratings, Slicer},
    report::{Code, Finding, Role},
    settings::{Field, Provenance, fold},
    words::{count, list, list_of, number, of},
};

const CHOICES_SHOWN: usize = 12;

pub fn field_never_present(ratings: &Ratings, _: &Sections) -> Option<Finding> {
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
        let rows: u64 = roles.iter().map(|&role| ratings.account.total(role, |input| input.rows)).sum();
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
        let rows = ratings.account.total(role, |input| input.rows);
        let columns = fields.for_role(role).lists.remove(&Field::Scores).filter(|_| rows > 0).unwrap_or_default();
        // People often rate only some of the metrics, so a column that both sides list may be absent from the gold.
        let is_shared = |path: &str| role == Role::Gold && ratings.rows.ever_listed(Role::Evals, path);
        for path in columns.iter().filter(|path| !ratings.rows.ever_listed(role, path) && !is_shared(path)) {
            absent.push(format!("`{path}`, listed in fields.scores, is in 0 of {} of {side}", count(rows, "row")));
        }
    }
    Some(Code::FieldNeverPresent.finding(format!("{}.", list(non_empty(absent)?))))
}

pub fn required_reviewer_missing(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (names, settings) = (&ratings.rows.vocabulary, &ratings.settings);
    let rated: BTreeSet<_> = ratings
        .cells
        .all
        .iter()
        .filter(|cell| !ratings.cell_ratings(cell).ratings.is_empty())
        .map(|cell| (cell.reviewer, cell.version))
        .collect();
    let in_use = |name: &String| {
        names.versions.find(name).filter(|&version| ratings.cells.panels.iter().any(|panel| panel.version == version))
    };
    let latest = settings.rubric.versions.iter().rev().find_map(in_use);
    let has_run = |name: &&String| {
        rated.iter().any(|&(reviewer, version)| {
            Some(reviewer) == names.reviewers.find(name) && latest.is_none_or(|latest| version == latest)
        })
    };
    let missing = non_empty(settings.trust.required.iter().filter(|name| !has_run(name)))?;
    let under = latest.map(|version| format!(" under {}", names.versions[version])).unwrap_or_default();
    let message = format!(
        "{} gave no rating{under}: {}.",
        of(missing.len() as u64, settings.trust.required.len() as u64, "required reviewer"),
        list(&missing)
    );
    let present =
        list_of(CHOICES_SHOWN, rated.iter().map(|(reviewer, _)| &names.reviewers[*reviewer]).collect::<BTreeSet<_>>());
    Some(Finding::new(
        Code::RequiredReviewerMissing,
        message,
        format!("Run it, or correct `required` under [trust]. The reviewers with ratings are: {present}."),
    ))
}

pub fn version_undeclared(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let names = &ratings.rows.vocabulary.versions;
    let declared: BTreeSet<_> =
        non_empty(&ratings.settings.rubric.versions)?.into_iter().filter_map(|name| names.find(name)).collect();
    let mut others = BTreeMap::<_, u64>::new();
    for (_, row_kind, count) in
        ratings.row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.is_review() || row_kind.is_human_gold())
    {
        if let Some(version) = ratings.row_counts.named_version(row_kind).filter(|version| !declared.contains(version))
        {
            *others.entry(&names[version]).or_default() += count.rows;
        }
    }
    let rows = of(others.values().sum(), ratings.rows.columns.len() as u64, "row");
    let others = list(non_empty(others)?.into_iter().map(|(name, rows)| format!("{name}: {}", number(rows))));
    Some(Code::VersionUndeclared.finding(format!("{rows} name a rubric version that is not declared ({others}).")))
}

pub fn unused_setting(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (names, settings, row_counts) = (&ratings.rows.vocabulary, &ratings.settings, &ratings.row_counts);
    let rated = || {
        row_counts
            .row_kinds()
            .map(|(_, row_kind, _)| row_kind)
            .filter(|row_kind| row_kind.is_review() || row_kind.is_human_gold())
    };
    let reviewers: BTreeSet<_> = ratings.cells.all.iter().map(|cell| cell.reviewer).collect();
    let dimensions: BTreeSet<_> = rated().map(|row_kind| row_counts.dimension(row_kind)).collect();
    let versions: BTreeSet<_> = rated().map(|row_kind| row_counts.version(row_kind)).collect();
    let is_version = |name: &str| names.versions.find(name).is_some_and(|id| versions.contains(&id));
    let is_source = |pattern: &str| {
        let rule = ProvenanceRule::new(&Provenance { human_sources: vec![pattern.into()], ..Provenance::default() });
        fold(pattern) == "human" || rule.is_ok_and(|rule| names.sources.all().any(|(_, source)| rule.is_human(source)))
    };

    let mut named = Vec::new();
    named.extend(settings.trust.retired.iter().map(|name| {
        (format!("the retired reviewer {name}"), names.reviewers.find(name).is_some_and(|id| reviewers.contains(&id)))
    }));
    let declared_versions = settings.rubric.versions.iter().chain(&settings.drift.from).chain(&settings.drift.to);
    let version_tables = settings.dimensions.values().flat_map(|table| table.versions.keys());
    named.extend(declared_versions.chain(version_tables).map(|name| (format!("the version {name}"), is_version(name))));
    let is_dimension =
        |name: &str| name == "*" || names.dimensions.find(name).is_some_and(|id| dimensions.contains(&id));
    named.extend(settings.dimensions.keys().map(|name| (format!("the dimension {name}"), is_dimension(name))));
    named.extend(
        settings
            .provenance
            .human_sources
            .iter()
            .map(|pattern| (format!("the human source {pattern}"), is_source(pattern))),
    );
    named.extend(settings.by.iter().enumerate().map(|(index, path)| {
        let is_period = !matches!(Slicer::named(ratings, path), Some(Slicer::Field(_)));
        let is_used = is_period || ratings.rows.columns.any(OptionalField::Slice(index));
        (format!("the field {path} to slice by"), is_used)
    }));

    let unused = non_empty(named.iter().filter(|(_, is_used)| !is_used).map(|(what, _)| what))?;
    let message = format!(
        "No row has {} in the settings: {}.",
        of(unused.len() as u64, named.len() as u64, "name"),
        list_of(CHOICES_SHOWN, &unused)
    );
    let fix = format!(
        "Correct or remove them. The rows have these reviewers: {}. Dimensions: {}. Versions: {}.",
        list_of(CHOICES_SHOWN, reviewers.iter().map(|&id| &names.reviewers[id])),
        list_of(CHOICES_SHOWN, dimensions.iter().map(|&id| &names.dimensions[id])),
        list_of(CHOICES_SHOWN, versions.iter().map(|&id| &names.versions[id])),
    );
    Some(Finding::new(Code::UnusedSetting, message, fix))
}
