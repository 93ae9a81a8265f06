//! The pieces of HTML that hold an item's own text, which each of them escapes.

use std::sync::LazyLock;

use askama::filters::{Escaper, Html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;

use crate::render::text::without_controls;

/// Whether a page can load the image files that an item names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Images {
    /// An image is only named.
    Named,
    /// A local image is loaded from `image/PATH`, beside the page.
    Served,
}

impl Images {
    /// The media type of an image with this path. SVG is left out, since it can hold a script.
    pub fn media_type(path: &str) -> Option<&'static str> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "png" => Some("image/png"),
            "jpg" | "jpeg" => Some("image/jpeg"),
            "gif" => Some("image/gif"),
            "webp" => Some("image/webp"),
            _ => None,
        }
    }
}

pub fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    // Writing to a string cannot fail.
    let _ = Html.write_escaped_str(&mut html, &without_controls(&text.replace("\r\n", "\n")));
    html
}

/// Lines in a fixed width. They scroll sideways, since a break would tear a table's columns and numbers apart.
pub fn code(html: &str) -> String {
    format!("<pre tabindex=\"0\"><code>{html}</code></pre>")
}

/// A line of a diff, marked if it is added or removed. It keeps its sign.
pub fn diff_line(line: &str) -> String {
    let tag = match line.as_bytes() {
        [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] | [b'@', b'@', ..] => "i",
        [b'+', ..] => "ins",
        [b'-', ..] => "del",
        _ => return escaped(line),
    };
    format!("<{tag}>{}</{tag}>", escaped(line))
}

/// An image whose bytes are in the text.
pub static EMBEDDED_IMAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("data:image/(?:png|jpe?g|gif|webp);base64,[A-Za-z0-9+/]+=*").expect("the pattern is valid")
});

/// The image at `address`, if it is embedded or a file that is served. An address with a scheme or a root is not.
pub fn image(address: &str, images: Images) -> Option<String> {
    if EMBEDDED_IMAGE.find(address).is_some_and(|found| found.len() == address.len()) {
        return Some(format!("<img src=\"{address}\" alt=\"An embedded image\">"));
    }
    let is_local = !address.contains([':', '\n']) && !address.starts_with(['/', '\\']);
    if images == Images::Named || !is_local || Images::media_type(address).is_none() {
        return None;
    }
    let path = utf8_percent_encode(address, NON_ALPHANUMERIC);
    Some(format!("<img src=\"image/{path}\" alt=\"The image {}\">", escaped(address)))
}
