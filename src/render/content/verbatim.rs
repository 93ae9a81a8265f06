//! Text as HTML that keeps every character. It only chooses a typeface, colours diffs, and adds the images.

use std::sync::LazyLock;

use regex::Regex;

use super::markup::{EMBEDDED_IMAGE, Images, code, diff_line, escaped, image};

/// An image in Markdown. Its address may have spaces, which Markdown itself does not allow.
static MARKDOWN_IMAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"!\[[^\]\n]*\]\(<?([^)>\n]+)>?\)").expect("the pattern is valid"));

/// What stands in the text for the bytes of an embedded image.
const IMAGE_MARK: &str = "[embedded image]";

#[derive(Clone, Copy, PartialEq)]
enum LineKind {
    Prose,
    /// A line of a table or of fenced code.
    Fixed,
    Diff,
}

pub fn to_html(text: &str, images: Images) -> String {
    let embedded = EMBEDDED_IMAGE.find_iter(text).map(|found| found.as_str());
    let named = with_images_named(text);
    let linked = MARKDOWN_IMAGE.captures_iter(&named).filter_map(|found| Some(found.get(1)?.as_str()));
    let addresses = embedded.chain(linked).chain([named.trim()]);
    let pictures: String = addresses.filter_map(|address| image(address, images)).collect();
    let lines = classified_lines(&named);
    let blocks: String = lines.chunk_by(|a, b| a.0 == b.0).map(block).collect();
    blocks + &pictures
}

pub fn with_images_named(text: &str) -> String {
    EMBEDDED_IMAGE.replace_all(text, IMAGE_MARK).into()
}

fn block(lines: &[(LineKind, &str)]) -> String {
    let html = |of_line: fn(&str) -> String| lines.iter().map(|(_, line)| of_line(line)).collect::<String>();
    match lines[0].0 {
        LineKind::Prose => format!("<p class=\"text\">{}</p>", html(escaped)),
        LineKind::Fixed => code(&html(escaped)),
        LineKind::Diff => code(&html(diff_line)),
    }
}

/// Each line with its kind. A wrong guess changes only how a line looks.
fn classified_lines(text: &str) -> Vec<(LineKind, &str)> {
    let mut lines = Vec::new();
    let mut is_fenced = false;
    let mut is_diff = false;
    for line in text.split_inclusive('\n') {
        let is_fence = line.trim_start().starts_with("```");
        is_fenced ^= is_fence;
        let starts_diff = ["diff --git ", "--- a/", "@@ -", "```diff"].iter().any(|start| line.starts_with(start));
        let goes_on = line.starts_with([' ', '+', '-', '@', '\\', '\n']) || line.starts_with("index ");
        is_diff = starts_diff || (is_diff && goes_on);
        let is_table = line.trim_start().starts_with('|') || line.trim().contains('\t') || line.trim().contains("   ");
        let kind = if is_diff {
            LineKind::Diff
        } else if is_fenced || is_fence || is_table {
            LineKind::Fixed
        } else {
            LineKind::Prose
        };
        lines.push((kind, line));
    }
    lines
}
