//! What one of the user's files seems to hold.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    dataset::Dataset,
    error::Result,
    ingest::{self, RowKind, survey},
    ratings::RowCounts,
    report::{Code, Dimension},
    settings::{Field, Settings},
};

/// Words in a file's name which suggest that it is meant as gold. They never make a row human.
const GOLD_NAMES: [&str; 4] = ["gold", "human", "truth", "annotat"];

#[derive(Serialize)]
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
    pub mappings: BTreeMap<Field, String>,
    #[serde(skip)]
    pub scales: Vec<Dimension>,
    /// It has no key for a rating, so its raters may be its columns.
    #[serde(skip)]
    pub may_be_wide: bool,
}

#[derive(Serialize)]
pub struct KeySurvey {
    pub key: String,
    pub field: Option<Field>,
    pub example: String,
}

impl FileSurvey {
    pub fn at(place: &Path) -> Result<Self> {
        let mut settings = Settings { ratings: vec![place.into()], ..Settings::default() };
        let plan = ingest::plan(&settings)?;
        let seen = plan.first().map_or(Ok(Vec::new()), |first| survey::keys(&first.source, &settings))?;
        settings.fields.all = mappings(&seen);
        let is_read =
            |key: &survey::KeySeen| !key.is_nested() || settings.fields.all.values().any(|path| *path == key.path);
        let keys: Vec<_> = seen
            .iter()
            .map(|key| KeySurvey {
                key: key.path.clone(),
                field: key.field.filter(|_| is_read(key)),
                example: key.example.clone(),
            })
            .collect();
        let has = |wanted: &[Field]| keys.iter().any(|key| key.field.is_some_and(|field| wanted.contains(&field)));

        let data = Dataset::read_planned(&plan, &settings.clone().validate()?, &|_| ())?;
        let (report, rows) = (data.assess()?.into_report(), data.rows);
        let row_counts = RowCounts::new(&rows);
        let names = |of_row_kind: &dyn Fn(&RowKind) -> Option<String>| {
            Vec::from_iter(
                row_counts
                    .row_kinds()
                    .filter_map(|(_, row_kind, _)| of_row_kind(row_kind))
                    .collect::<std::collections::BTreeSet<_>>(),
            )
        };
        let has_rating = has(&[Field::Label, Field::Score, Field::Scores]);
        let has_facts =
            has(&[Field::Content, Field::Author, Field::AuthorA, Field::Length, Field::LengthA, Field::Group]);
        let may_be_wide = !has_rating && keys.iter().filter(|key| key.field.is_none()).count() >= 2;
        let file_name = place.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_reviews = row_counts.count(RowKind::is_review) > 0;
        let role = match (row_counts.count(RowKind::is_human_gold) > 0, has_reviews) {
            _ if !has_rating && has_facts && (!may_be_wide || file_name.contains("item")) => "items",
            _ if may_be_wide => "ratings",
            _ if GOLD_NAMES.iter().any(|word| file_name.contains(word)) => "gold",
            (true, true) => "ratings",
            (true, false) => "gold",
            (false, _) => "evals",
        };

        let is_about_reading = |code| {
            matches!(code, Code::MalformedInput | Code::MalformedRows | Code::AmbiguousField | Code::UnreadableField)
        };
        let mut advice: Vec<_> = report
            .findings
            .iter()
            .filter(|finding| is_about_reading(finding.code))
            .map(|finding| format!("{} {}", finding.message, finding.fix))
            .collect();
        if role == "gold" && has_reviews {
            advice.push("Some of its rows do not have the source `human`. They are not gold until you vouch for them under [provenance].".into());
        }
        if role != "items" && !has_rating {
            advice.push("No key holds a rating. Name one under [fields], or name the raters' columns as `human_columns` and `judge_columns`.".into());
        }
        let vocabulary = &rows.vocabulary;
        Ok(Self {
            path: place.into(),
            role,
            format: rows.inputs.first().map_or("", |input| input.format),
            rows: report.inputs.iter().map(|input| input.rows).sum(),
            reviewers: names(&|row_kind| Some(vocabulary.reviewers[row_kind.reviewer?].to_string())),
            dimensions: names(&|row_kind| Some(vocabulary.dimensions[row_kind.dimension?].to_string())),
            versions: names(&|row_kind| Some(vocabulary.versions[row_kind.version?].to_string())),
            sources: names(&|row_kind| Some(vocabulary.sources[row_kind.source?].to_string())),
            keys,
            advice,
            mappings: settings.fields.all.clone(),
            scales: report.dimensions.into_iter().filter(|_| has_rating).collect(),
            may_be_wide: may_be_wide && role == "ratings",
        })
    }
}

/// A nested key is mapped when it is the only one for its field. A source never is, since that could vouch for it.
fn mappings(seen: &[survey::KeySeen]) -> BTreeMap<Field, String> {
    let sole_nested = |&field: &Field| {
        let mut keys = seen.iter().filter(|key| key.field == Some(field));
        let key = keys.next().filter(|key| key.is_nested() && field != Field::Source && keys.next().is_none())?;
        Some((field, key.path.clone()))
    };
    Field::ALL.iter().filter_map(sole_nested).collect()
}
