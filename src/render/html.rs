//! `report.html`: one self-contained file. Its CSS, script and plots are inline, so it makes no network requests.

use askama::Template;

use super::{
    document::{DisagreementCard, Page, PageBlock},
    plots, text,
};

const REPORT_STYLE: &str = include_str!("templates/report.css");
const ITEM_STYLE: &str = include_str!("templates/item.css");

/// The style of the server's pages, in parts. They look like the report, and show an item as it does.
pub const SERVER_STYLE: [&str; 3] = [REPORT_STYLE, ITEM_STYLE, include_str!("templates/serve.css")];

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct HtmlTemplate<'a> {
    document: &'a Page,
    style: String,
    script: &'static str,
}

pub fn page(document: &Page) -> askama::Result<String> {
    let style = [REPORT_STYLE, ITEM_STYLE, &plots::dark_rules()].concat();
    HtmlTemplate { document, style, script: include_str!("templates/report.js") }.render()
}
