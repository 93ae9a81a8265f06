//! Columns that are held in a file's path: by a template such as `runs/{reviewer}/*.jsonl`, or by the folders of a
//! partitioned table, as in `reviewer=skeptic/part-0.parquet`.

use std::path::{Component, Path};

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::settings::{Field, Settings, fold};

/// What Hive, Spark, pyarrow and DuckDB call the folder of rows with no value.
const NO_VALUE: [&str; 3] = ["__HIVE_DEFAULT_PARTITION__", "NULL", ""];

/// One column that a path gives to every row of its file.
#[derive(Debug, Clone)]
pub struct PathValue {
    pub name: String,
    /// The field that a template names. Its value then replaces the row's own.
    pub field: Option<Field>,
    pub value: Option<String>,
}

/// The columns in the unbroken run of `name=value` folders just above the file.
pub fn partition_columns(file: &Path) -> impl Iterator<Item = PathValue> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let folders = file.parent().into_iter().flat_map(|parent| parent.iter().rev());
    folders.map_while(|folder| folder.to_str()?.split_once('=')).map(move |(name, value)| PathValue {
        name: decode(name),
        field: None,
        value: (!NO_VALUE.contains(&value)).then(|| decode(value)),
    })
}

/// A glob in which each `{name}` matches like `*`, and keeps what it matched.
pub struct PathTemplate {
    pub glob: String,
    names: Vec<String>,
    matcher: Regex,
}

impl PathTemplate {
    /// `None` if the pattern has no `{name}`.
    pub fn new(pattern: &str) -> Option<Self> {
        let (mut glob, mut names) = (pattern.to_owned(), Vec::new());
        let (normalised, mut expression) = (with_slashes(Path::new(pattern)), String::from("^"));
        let mut rest = normalised.as_str();
        while let Some(next) = rest.chars().next() {
            let (piece, length) = if let Some(name) = placeholder(rest) {
                glob = glob.replace(&format!("{{{name}}}"), "?*");
                names.push(name.to_owned());
                ("([^/]+)".to_owned(), name.len() + 2)
            } else if rest.starts_with("**/") {
                ("(?:[^/]+/)*".to_owned(), 3)
            } else if rest == "**" {
                (".*".to_owned(), 2)
            } else if let Some(end) = rest.strip_prefix('[').and_then(|class| class.get(1..)?.find(']')) {
                // The glob has already checked which character stands here.
                ("[^/]".to_owned(), end + 3)
            } else {
                let piece = match next {
                    '*' => "[^/]*".to_owned(),
                    '?' => "[^/]".to_owned(),
                    _ => regex::escape(&next.to_string()),
                };
                (piece, next.len_utf8())
            };
            expression += &piece;
            rest = &rest[length..];
        }
        if names.is_empty() {
            return None;
        }
        Some(Self { glob, names, matcher: Regex::new(&(expression + "$")).ok()? })
    }

    /// The columns in a path that the glob matched.
    pub fn columns(&self, path: &Path, settings: &Settings) -> Vec<PathValue> {
        let path = with_slashes(path);
        let Some(groups) = self.matcher.captures(&path) else { return Vec::new() };
        let column = |(name, group): (&String, Option<regex::Match>)| PathValue {
            name: name.clone(),
            field: field_named(name, settings),
            value: group.map(|group| group.as_str().to_owned()),
        };
        self.names.iter().zip(groups.iter().skip(1)).map(column).collect()
    }
}

/// The field with this name, unless the settings use the name as the key of another, as in `item = ["id", "model"]`.
fn field_named(name: &str, settings: &Settings) -> Option<Field> {
    let field = Field::ALL.iter().copied().find(|field| field.name() == fold(name))?;
    let is_key = settings.fields.mappings().any(|(_, path)| fold(path) == field.name());
    (!is_key).then_some(field)
}

/// The name in the `{name}` that `text` starts with.
fn placeholder(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('{')?.split_once('}')?;
    Some(name).filter(|name| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
}

/// The path in one spelling, so that a pattern and its matches can be compared.
fn with_slashes(path: &Path) -> String {
    let parts = path.components().filter(|part| !matches!(part, Component::CurDir | Component::RootDir));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
