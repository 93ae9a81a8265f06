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
        let refuse = |cause: toml::de::Error| {
            let mut error = Error::settings(cause.message().trim(), FIX);
            error.line = cause.span().map(|span| text[..span.start].matches('\n').count() as u64 + 1);
            error
        };
        // The text is read into the settings directly, since only then does an error have its line.
        let mut settings: Self = toml::from_str(text).map_err(refuse)?;
        settings.trust.gives_min_kappa = gives_min_kappa(&text.parse().map_err(refuse)?);
        Ok(settings)
    }

    /// The settings as TOML. A `min_kappa` that was never given is left out, since a bar on both rates replaces it.
    fn to_table(&self) -> std::result::Result<Table, toml::ser::Error> {
        let mut table = Table::try_from(self)?;
        if let Some(Value::Table(trust)) = table.get_mut("trust").filter(|_| !self.trust.has_own_min_kappa()) {
            trust.remove("min_kappa");
        }
        Ok(table)
    }

    fn from_table(table: Table) -> std::result::Result<Self, toml::de::Error> {
        let is_given = gives_min_kappa(&table);
        let mut settings: Self = table.try_into()?;
        settings.trust.gives_min_kappa = is_given;
        Ok(settings)
    }

    /// The text that [`Settings::from_toml`] reads back as these settings.
    pub(crate) fn to_toml(&self) -> Result<String> {
        let table = self.to_table().map_err(|cause| Error::settings(cause, "Use a value that TOML can hold."))?;
        Ok(table.to_string())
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
            let mut table = self.to_table().map_err(|cause| refuse(&cause.to_string()))?;
            merge(&mut table, change);
            match Self::from_table(table) {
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
        let mut table = self.to_table().map_err(|cause| refuse(&cause.to_string()))?;
        merge(&mut table, Table::from_iter([(key.to_owned(), value)]));
        *self = Self::from_table(table).map_err(|cause| refuse(cause.message()))?;
        Ok(())
    }
}

fn gives_min_kappa(table: &Table) -> bool {
    table.get("trust").is_some_and(|trust| trust.get("min_kappa").is_some())
}

fn merge(table: &mut Table, change: Table) {
    for (key, value) in change {
        match (table.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(change)) => merge(inner, change),
            (_, value) => drop(table.insert(key, value)),
        }
    }
}
