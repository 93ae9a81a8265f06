//! Settings from TOML, and from `KEY=VALUE` assignments.

use std::path::Path;

use toml::{Table, Value};

use super::Settings;
use crate::error::{Error, Result};

const FIX: &str = "Correct the setting. docs/settings.md lists them all.";

impl Settings {
    /// Reads settings from TOML text. Paths stay as they are written.
    ///
    /// ```
    /// let settings = quis::Settings::from_toml("[trust]\nmin_kappa = 0.7")?;
    /// assert_eq!(settings.trust.min_kappa, 0.7);
    /// assert!(quis::Settings::from_toml("[trust]\nmin_kapa = 0.7").is_err());
    /// # Ok::<(), quis::Error>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Self> {
        toml::from_str(text).map_err(|cause| {
            let mut error = Error::settings(cause.message().trim(), FIX);
            error.line = cause.span().map(|span| text[..span.start].matches('\n').count() as u64 + 1);
            error
        })
    }

    /// Reads a settings file. Its paths are relative to it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| Error::reading(path.display(), cause))?;
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        if garbled {
            return Err(Error::settings("the file is not UTF-8", "Save it as UTF-8.").at(path.display(), None));
        }
        let mut settings = Self::from_toml(&text).map_err(|error| error.at(path.display(), None))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let inputs = [&mut settings.evals, &mut settings.gold, &mut settings.ratings, &mut settings.items];
        for place in inputs.into_iter().flatten().chain([&mut settings.out]).chain(&mut settings.state) {
            if place != Path::new("-") {
                *place = folder.join(&place);
            }
        }
        Ok(settings)
    }

    /// Applies one `KEY=VALUE`. The value is TOML, or else plain text.
    pub(crate) fn assign(&mut self, assignment: &str) -> Result<()> {
        let refuse = |cause: &str| Error::settings(format!("{assignment}: {}", cause.trim()), FIX);
        let (key, value) = assignment.split_once('=').ok_or_else(|| refuse("expected KEY=VALUE"))?;
        let key = key.replace(".*.", ".\"*\".");
        let text = Value::from(value.trim()).to_string();
        let mut first_refusal = None;
        for value in [value, &text, &format!("[{text}]")] {
            let Ok(change) = format!("{key} = {value}").parse::<Table>() else { continue };
            let mut table = Table::try_from(&*self).map_err(|cause| refuse(&cause.to_string()))?;
            merge(&mut table, change);
            match table.try_into() {
                Ok(changed) => {
                    *self = changed;
                    return Ok(());
                }
                Err(cause) => first_refusal = first_refusal.or(Some(refuse(cause.message()))),
            }
        }
        Err(first_refusal.unwrap_or_else(|| refuse("the key is not a dotted name")))
    }

    /// Sets one top-level key. A table is merged into the one that is there.
    pub(crate) fn change(&mut self, key: &str, value: &serde_json::Value) -> Result<()> {
        let refuse = |cause: &str| Error::settings(format!("{key} = {value}: {}", cause.trim()), FIX);
        let value = Value::try_from(value).map_err(|cause| refuse(&cause.to_string()))?;
        let mut table = Table::try_from(&*self).map_err(|cause| refuse(&cause.to_string()))?;
        merge(&mut table, Table::from_iter([(key.to_owned(), value)]));
        *self = table.try_into().map_err(|cause: toml::de::Error| refuse(cause.message()))?;
        Ok(())
    }
}

fn merge(table: &mut Table, change: Table) {
    for (key, value) in change {
        match (table.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(change)) => merge(inner, change),
            (_, value) => drop(table.insert(key, value)),
        }
    }
}
