//! Runs the drafted settings on all the files together, and mends them by what only that shows.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{draft::Draft, hints::subject};
use crate::{
    analysis::trust::synonyms::Synonyms,
    assessment::Assessment,
    dataset::Dataset,
    error::Result,
    ingest::{RowKind, excerpt},
    report::{Code, Role, Severity},
    settings::Settings,
    words::likeness,
};

const ROWS_SHOWN: usize = 3;

/// Two names of dimensions are taken for one only if they have a run of this many letters in common.
const LEAST_LIKENESS: usize = 4;

/// Perfect agreement on this many items more likely means that one side's column is a copy of the other's.
const TOO_MANY_TO_AGREE_ON: u64 = 30;

/// The findings that are about how the files are read, beside the blockers.
const ABOUT_READING: [Code; 9] = [
    Code::MalformedRows,
    Code::UnreadableField,
    Code::NoOverlap,
    Code::DimensionUnreviewed,
    Code::FailureAsRating,
    Code::GoldTypo,
    Code::OffScale,
    Code::WrongKind,
    Code::LabelsAsShown,
];

/// One row, as it would be read.
#[derive(Serialize)]
pub struct RowRead {
    pub role: Role,
    pub item: String,
    pub reviewer: Option<String>,
    pub dimension: String,
    pub rubric_version: Option<String>,
    /// `None` for a review that gave none.
    pub rating: Option<String>,
}

pub struct TrialRun(pub Assessment);

impl TrialRun {
    /// The last trial, after each mending that the one before it called for.
    pub fn mend(draft: &mut Draft, base: &Settings) -> Result<Self> {
        let mut trial = Self::run(draft, base)?;
        for step in [Self::add_aliases, Self::extend_id, Self::add_synonyms, Self::read_as_shown] {
            if step(&trial, draft) {
                trial = Self::run(draft, base)?;
            }
        }
        Ok(trial)
    }

    fn run(draft: &Draft, base: &Settings) -> Result<Self> {
        Dataset::builder(&draft.trial_settings(base)?.validate()?).build()?.assess().map(Self)
    }

    fn add_aliases(&self, draft: &mut Draft) -> bool {
        let ratings = &self.0.ratings;
        let names = |on_side: fn(&RowKind) -> bool| {
            let rated = ratings.row_counts.row_kinds().filter(|(_, kind, _)| on_side(kind) && kind.has_value());
            BTreeSet::from_iter(
                rated.map(|(_, kind, _)| &*ratings.rows.vocabulary.dimensions[ratings.row_counts.dimension(kind)]),
            )
        };
        let (reviewed, labelled) = (names(RowKind::is_review), names(RowKind::is_human_gold));
        let only_in =
            |one: &BTreeSet<&str>, other| Vec::from_iter(one.difference(other).take(100).map(|name| name.to_string()));
        let (only_reviewed, only_labelled) = (only_in(&reviewed, &labelled), only_in(&labelled, &reviewed));
        for name in &only_labelled {
            let alias =
                most_alike(name, &only_reviewed).filter(|alias| most_alike(alias, &only_labelled) == Some(name));
            draft.aliases.extend(alias.map(|alias| (name.clone(), alias.clone())));
        }
        !draft.aliases.is_empty()
    }

    fn extend_id(&self, draft: &mut Draft) -> bool {
        let rows = &self.0.ratings.rows;
        let Some(missing) = &rows.missing_id_parts else { return false };
        draft.extend_id([Role::Evals, Role::Gold].map(|role| rows.id_keys(role)), &missing.keys);
        true
    }

    fn add_synonyms(&self, draft: &mut Draft) -> bool {
        let ratings = &self.0.ratings;
        ratings.cells.all.iter().for_each(|cell| draft.synonyms.add(Synonyms::of(ratings, cell)));
        draft.synonyms.setting().is_some()
    }

    fn read_as_shown(&self, draft: &mut Draft) -> bool {
        draft.labels_as_shown = self.0.report().findings.iter().any(|finding| finding.code == Code::LabelsAsShown);
        draft.labels_as_shown
    }

    /// The first few rows of each side.
    pub fn rows(&self) -> Vec<RowRead> {
        let (ratings, rows, names) = (&self.0.ratings, &self.0.ratings.rows, &self.0.ratings.rows.vocabulary);
        let read = |(item, row)| {
            let kind = rows.row_kind(row);
            let word = kind.word.map(|word| excerpt(&names.labels[word], 40));
            RowRead {
                role: kind.role,
                item: excerpt(rows.items.name(item), 60),
                reviewer: kind.reviewer.map(|id| excerpt(&names.reviewers[id], 40)),
                dimension: excerpt(&names.dimensions[ratings.row_counts.dimension(kind)], 40),
                rubric_version: kind.version.map(|id| excerpt(&names.versions[id], 40)),
                rating: word
                    .or(rows.columns.score(row).map(|score| (score as f32).to_string()))
                    .filter(|_| kind.has_value()),
            }
        };
        let all = rows.all_items().flat_map(|item| rows.of_item(item).map(move |row| (item, row)));
        let of_side = |role| all.clone().filter(move |&(_, row)| rows.row_kind(row).role == role).take(ROWS_SHOWN);
        of_side(Role::Evals).chain(of_side(Role::Gold)).map(read).collect()
    }

    /// What may still be wrong with the reading, each with its fix.
    pub fn advice(&self) -> Vec<String> {
        let report = self.0.report();
        let findings = report
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Blocker || ABOUT_READING.contains(&finding.code));
        let perfect =
            report.trust.iter().filter(|cell| cell.n >= TOO_MANY_TO_AGREE_ON && cell.accuracy.value() == Some(1.0));
        let copies = perfect.take(ROWS_SHOWN).map(|cell| {
            format!(
                "{} equals the gold on every item. Check that one side's column is not a copy of the other's.",
                cell.cell
            )
        });
        findings.map(|finding| format!("{} {}", finding.message, finding.fix)).chain(copies).collect()
    }

    /// The lowest share of its gold items that a gated cell has a row for.
    pub fn lowest_coverage(&self) -> Option<f64> {
        self.0.report().trust.iter().filter(|cell| cell.gated).filter_map(|cell| cell.coverage).reduce(f64::min)
    }
}

/// The one of `others` whose subject is most like that of `name`, if they are alike at all.
fn most_alike<'a>(name: &str, others: &'a [String]) -> Option<&'a String> {
    let own = subject(name);
    let alike = |other: &&String| likeness(&own, &subject(other));
    // Two thirds of the shorter name have to match, or `fluency` and `consistency` would be one.
    let is_alike =
        |other: &&String| alike(other) >= LEAST_LIKENESS.max((2 * own.len().min(subject(other).len())).div_ceil(3));
    others.iter().max_by_key(alike).filter(is_alike)
}
