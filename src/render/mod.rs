//! A `Report` to bytes. Nothing here decides a verdict or touches a file.

pub mod content;
pub mod document;
mod html;
mod junit;
pub mod listings;
pub mod markdown;
mod metrics;
pub mod notebook;
mod order;
mod plots;
#[cfg(feature = "columnar")]
mod tables;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod text;
mod words;

use std::fmt::Display;

use self::document::Page;
#[cfg(feature = "columnar")]
pub use self::tables::batches;
pub use self::{document::Badge, html::SERVER_STYLE, words::queue as queue_in_words};
use crate::{
    error::{Error, ErrorCode, Result},
    report::Report,
};

/// One file of the report folder.
pub struct Rendered {
    /// Its place in the folder, with `/` between the parts.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Rendered {
    fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }
}

/// Every file of the report folder, `report.json` last.
pub fn folder(report: &Report) -> Result<Vec<Rendered>> {
    folder_with_commands(report, &|advice| advice.into())
}

/// The same, where `complete` adds the user's own arguments to each command that the pages advise.
pub fn folder_with_commands(report: &Report, complete: &(dyn Fn(&str) -> String + Sync)) -> Result<Vec<Rendered>> {
    let pages = || for_people(&Page::of(report).with_commands(complete));
    #[cfg(feature = "columnar")]
    let tables = || tables::all(report);
    #[cfg(not(feature = "columnar"))]
    let tables = || Result::<Vec<Rendered>>::Ok(Vec::new());

    let (tables, (pages, feeds)) = rayon::join(tables, || rayon::join(pages, || for_scripts(report)));
    Ok(tables?.into_iter().chain(pages?).chain(feeds?).collect())
}

/// `report.html` alone.
pub fn page(report: &Report) -> Result<String> {
    html::page(&Page::of(report)).map_err(internal)
}

fn for_people(document: &Page) -> Result<Vec<Rendered>> {
    let mut files: Vec<_> = document.plots().map(|plot| Rendered::new(plot.path(), plot.standalone())).collect();
    files.push(Rendered::new("report.md", markdown::page(document)));
    files.push(Rendered::new("report.html", html::page(document).map_err(internal)?));
    Ok(files)
}

fn for_scripts(report: &Report) -> Result<[Rendered; 3]> {
    let mut json = serde_json::to_vec_pretty(report).map_err(internal)?;
    json.push(b'\n');
    Ok([
        Rendered::new("junit.xml", junit::results(report).map_err(internal)?),
        Rendered::new("metrics.prom", metrics::exposition(report)),
        Rendered::new("report.json", json),
    ])
}

fn internal(cause: impl Display) -> Error {
    Error::new(ErrorCode::Internal, format!("cannot render the report: {cause}"), "Report this as a bug.")
}
