//! A part of the report as HTML for a notebook's cell. It has no script, and its style reaches nothing around it.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{
    document::{PARAGRAPH, Page, PageBlock, Section},
    internal,
    plots::Plot,
    text,
};
use crate::{error::Result, report::Report};

#[derive(Template)]
#[template(path = "notebook.html", whitespace = "minimize")]
struct NotebookTemplate<'a> {
    document: &'a Page,
    headline: &'a str,
    shown: Vec<&'a Section>,
    folded: Vec<&'a Section>,
    style: &'static str,
}

/// The verdict, then the sections with the ids in `shown`, then those in `folded`, which a reader has to open.
/// `question` names what the verdict is about, if that is not the run.
pub fn fragment(report: &Report, question: Option<&str>, shown: &[&str], folded: &[&str]) -> Result<String> {
    let mut document = Page::for_notebook(report);
    if question.is_some() {
        document.reason = text::clip(&report.reason, PARAGRAPH);
    }
    let document = &document;
    let sections = |ids: &[&str]| document.sections.iter().filter(|section| ids.contains(&section.id)).collect();
    let headline = &question.map_or_else(|| format!("{} {}", document.question, document.answer), String::from);
    let style = include_str!("templates/notebook.css");
    NotebookTemplate { document, headline, shown: sections(shown), folded: sections(folded), style }
        .render()
        .map_err(internal)
}

/// Notebooks that are not trusted strip inline SVG, but show it as an image.
fn image_address(plot: &Plot) -> String {
    format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(plot.standalone()))
}
