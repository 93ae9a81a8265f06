//! What one of the user's files holds, when it is read alone by its proposed mapping.

use std::{collections::BTreeSet, path::PathBuf};

use serde::Serialize;

use super::{
    columns::{Column, text},
    draft::{Draft, entries},
    hints::Hint,
    inputs::SurveyedInput,
    proposal::Proposal,
};
use crate::{
    dataset::Dataset,
    error::Result,
    ingest::{RowKind, excerpt},
    ratings::RowCounts,
    settings::{Field, Mapping, Settings},
};

/// The fields that an items file is there to give.
const FACTS: [Field; 6] = [Field::Content, Field::Author, Field::AuthorA, Field::Length, Field::LengthA, Field::Group];

#[derive(Serialize, Default)]
pub struct FileSurvey {
    pub path: PathBuf,
    /// The setting that should name it: `evals`, `gold`, `ratings` or `items`.
    pub role: &'static str,
    pub format: &'static str,
    pub rows: u64,
    pub keys: Vec<KeySurvey>,
    pub reviewers: Vec<String>,
    pub dimensions: Vec<String>,
    pub versions: Vec<String>,
    pub sources: Vec<String>,
    pub advice: Vec<String>,
    #[serde(skip)]
    pub proposal: Proposal,
    /// No rating was found, so its raters may be its columns.
    #[serde(skip)]
    pub may_be_wide: bool,
    /// The keys that a labeller may need to see.
    #[serde(skip)]
    pub content_keys: Vec<String>,
}

#[derive(Serialize)]
pub struct KeySurvey {
    pub key: String,
    pub field: Option<Field>,
    pub example: String,
}

impl FileSurvey {
    /// `base` says how files are decoded.
    pub fn of(input: &SurveyedInput, base: &Settings) -> Result<Self> {
        let mut survey =
            Self { path: input.place.clone(), role: "ratings", proposal: input.proposal.clone(), ..Self::default() };
        survey.describe_keys(input);
        let settings = Draft::of([(survey.role, &input.place, &input.proposal)]).trial_settings(base)?;
        let rows = Dataset::read(&settings.validate()?)?.rows;
        let (row_counts, vocabulary) = (RowCounts::new(&rows), &rows.vocabulary);
        let names = |name_in: &dyn Fn(&RowKind) -> Option<String>| {
            Vec::from_iter(BTreeSet::from_iter(row_counts.row_kinds().filter_map(|(_, row_kind, _)| name_in(row_kind))))
        };
        survey.format = rows.inputs.first().map_or("", |input| input.format);
        survey.rows = rows.columns.len() as u64;
        survey.reviewers = names(&|row_kind| Some(vocabulary.reviewers[row_kind.reviewer?].to_string()));
        survey.dimensions = names(&|row_kind| Some(vocabulary.dimensions[row_kind.dimension?].to_string()));
        survey.versions = names(&|row_kind| Some(vocabulary.versions[row_kind.version?].to_string()));
        survey.sources = names(&|row_kind| Some(vocabulary.sources[row_kind.source?].to_string()));
        survey.choose_role(input, [RowKind::is_human_gold, RowKind::is_review].map(|side| row_counts.count(side) > 0));
        Ok(survey)
    }

    /// Advice, if the file's mapping could not be written because another file of its role needs another.
    pub fn unmet_need(&self, draft: &Draft) -> Option<String> {
        let table = if self.role == "ratings" { "evals" } else { self.role };
        let lines = entries(&self.proposal.mapping).into_iter().map(|(key, value)| format!("`{key} = {value}`"));
        let needs = Vec::from_iter(lines).join(", ");
        (!needs.is_empty() && !draft.mappings.contains_key(table)).then(|| {
            format!(
                "{} seems to need {needs} under [fields.{table}], but that table serves another file too, which has other keys. Give the files the same keys.",
                self.path.display()
            )
        })
    }

    fn describe_keys(&mut self, input: &SurveyedInput) {
        let Proposal { mapping, gold_mapping, judge_columns, human_columns } = &input.proposal;
        let field_of = |column: &Column| {
            let mut mapped = [Some(mapping), gold_mapping.as_ref()].into_iter().flatten().flat_map(Mapping::all_paths);
            let is_rater = judge_columns.contains(&column.path) || human_columns.contains(&column.path);
            let usual = column.field.filter(|&field| column.is_at_top() && !mapping.maps(field));
            let mapped = mapped.find(|(_, path)| path.trim_end_matches("[]") == column.path).map(|(field, _)| field);
            mapped.or(is_rater.then_some(Field::Label)).or(usual)
        };
        for column in &input.columns().all {
            let field = field_of(column);
            if field == Some(Field::Content)
                || (field.is_none()
                    && Hint::CONTENT.fits(&column.path)
                    && !Hint::ID.fits(&column.path)
                    && !Hint::MEASURE.fits(&column.path))
            {
                self.content_keys.push(column.path.clone());
            }
            self.keys.push(KeySurvey {
                key: column.path.clone(),
                field,
                example: excerpt(&text(&column.values[0]), 32),
            });
        }
    }

    fn choose_role(&mut self, input: &SurveyedInput, [has_human_rows, has_reviews]: [bool; 2]) {
        let has_rating = input.has_rating();
        let has_facts = self.keys.iter().any(|key| key.field.is_some_and(|field| FACTS.contains(&field)));
        let has_spare_keys = self.keys.iter().filter(|key| key.field.is_none()).count() >= 2;
        let is_named_items =
            self.path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("item"));
        self.role = match (has_human_rows, has_reviews) {
            _ if !has_rating && (is_named_items || (has_facts && !has_spare_keys)) => "items",
            // A file of both sides would share its mapping with the evals, whose keys are not its own.
            _ if !has_rating && input.is_named_gold() && input.is_beside_reviews => "gold",
            _ if self.proposal.is_wide() || self.proposal.gold_mapping.is_some() || (!has_rating && has_spare_keys) => {
                "ratings"
            }
            // An export's first rows may be people's and the rest a judge's.
            (true, true) if input.is_export || !input.is_named_gold() => "ratings",
            _ if input.seems_gold => "gold",
            (true, _) => "gold",
            (false, _) => "evals",
        };
        self.may_be_wide = !has_rating && self.role == "ratings";
        if self.role == "gold" && has_reviews {
            self.advice.push("Some of its rows do not have the source `human`. They are not gold until you vouch for them under [provenance].".into());
        }
        if self.role != "items" && !has_rating {
            self.advice.push("No key holds a rating. Name one under [fields], or name the raters' columns as `human_columns` and `judge_columns`.".into());
        }
    }
}
