//! `report.html`: one file that fetches nothing.

use askama::Template;

use super::{
    document::{Block, Document},
    plots, text,
};

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    document: &'a Document,
    style: String,
    script: &'static str,
}

pub fn page(document: &Document) -> askama::Result<String> {
    let style = [include_str!("templates/report.css"), &plots::dark_rules()].concat();
    Page { document, style, script: include_str!("templates/report.js") }.render()
}
