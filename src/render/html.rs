//! `report.html`: one file that fetches nothing.

use askama::Template;

use super::{
    document::{Page, PageBlock},
    plots, text,
};

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct HtmlTemplate<'a> {
    document: &'a Page,
    style: String,
    script: &'static str,
}

pub fn page(document: &Page) -> askama::Result<String> {
    let style = [include_str!("templates/report.css"), &plots::dark_rules()].concat();
    HtmlTemplate { document, style, script: include_str!("templates/report.js") }.render()
}
