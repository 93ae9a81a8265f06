//! What the Python package needs beyond the stable API. It is public for that package's sake alone, and may change.

mod kappa;

use std::{any::Any, path::Path};

use serde_json::{Map, Value};

pub use self::kappa::{PairCounts, too_many_labels};
#[cfg(feature = "columnar")]
pub use crate::render::batches;
use crate::{
    dataset::{DataSource, DatasetBuilder},
    error::{Error, Result},
    ingest::infer::Occasion,
    interrupt,
    questions::{Answer, baseline},
    render,
    report::Report,
    settings::{Config, Settings},
    store,
};
pub use crate::{interrupt::Task, limits::LABELS, render::notebook::fragment as notebook_fragment};

/// The settings of `file`, or else the defaults, with each key of `changes` merged in turn. `slice_field` is a field
/// that has to be read besides, and `now` is the present, in ISO 8601.
pub fn config(
    file: Option<&Path>,
    changes: &[(String, serde_json::Value)],
    slice_field: Option<&str>,
    now: &str,
) -> Result<Config> {
    let mut settings = file.map_or_else(|| Ok(Settings::default()), Settings::from_file)?;
    changes.iter().try_for_each(|(key, value)| settings.change(key, value))?;
    slice_field.into_iter().for_each(|field| settings.slice_by(field));
    settings.supply_present(|| now.into());
    settings.validate()
}

/// Adds `data` of no stated kind, and the settings that the inputs need. The text says how they will be read.
pub fn infer(
    builder: DatasetBuilder,
    data: Vec<DataSource>,
    has_settings_file: bool,
) -> Result<(DatasetBuilder, String)> {
    let occasion = if has_settings_file { Occasion::WithSettings } else { Occasion::WithoutSettings };
    let (builder, lines) = builder.infer(data, occasion)?;
    Ok((builder, lines.iter().map(|line| render::terminal::plain(line) + "\n").collect()))
}

/// Writes the report folder, as `quis run` does.
pub fn save(report: &Report, folder: &Path) -> Result<()> {
    let files = render::folder(report)?;
    interrupt::checkpoint();
    store::folder::write(folder, &files, report)
}

/// Does what `quis baseline accept` does, in the state folder of `config`. `now` is the present, unless that has one.
pub fn accept_baseline(
    config: &Config,
    reason: &str,
    by: Option<String>,
    now: &str,
) -> Result<Answer<Map<String, Value>>> {
    let folder = config.state.as_ref().ok_or_else(|| Error::usage("no state folder was named", "Pass `state`."))?;
    Ok(baseline::answer(&baseline::accept(folder, reason, by, config.as_of.as_deref().unwrap_or(now))?))
}

/// The error that a caught panic is reported as.
pub fn panic_error(cause: &(dyn Any + Send)) -> Error {
    Error::of_panic(cause)
}
