//! Columns that are held in the names of folders, as in `reviewer=skeptic/part-0.parquet`.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde_json::{Value, value::RawValue};

use super::Source;

/// What Hive, Spark, pyarrow and DuckDB call the folder of rows with no value.
const NO_VALUE: [&str; 3] = ["__HIVE_DEFAULT_PARTITION__", "NULL", ""];

/// Each column's name, and its JSON member.
pub struct Partition(Vec<(String, String)>);

impl Partition {
    /// Reads the unbroken run of `name=value` folders just above the file.
    pub fn of(source: &Source) -> Option<Self> {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let folders = source.path()?.parent()?.iter().rev().map_while(|folder| folder.to_str()?.split_once('='));
        let columns: Vec<_> = folders
            .map(|(name, value)| (decode(name), Value::from((!NO_VALUE.contains(&value)).then(|| decode(value)))))
            .map(|(name, value)| (name.clone(), format!("{}:{value}", Value::from(name))))
            .collect();
        (!columns.is_empty()).then_some(Self(columns))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The row with the columns that it lacks. `None` if it is not an object.
    pub fn extend(&self, row: &[u8]) -> Option<Vec<u8>> {
        let own: BTreeMap<String, &RawValue> = serde_json::from_slice(row).ok()?;
        let mut extended = row.trim_ascii_end().strip_suffix(b"}")?.to_vec();
        let lacking = self.0.iter().filter(|(name, _)| !own.keys().any(|key| key.trim().eq_ignore_ascii_case(name)));
        for (index, (_, member)) in lacking.enumerate() {
            if index + own.len() > 0 {
                extended.push(b',');
            }
            extended.extend_from_slice(member.as_bytes());
        }
        extended.push(b'}');
        Some(extended)
    }
}
