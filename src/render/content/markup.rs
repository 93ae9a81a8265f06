//! The pieces of HTML that hold an item's own text, which each of them escapes.

use askama::filters::{Escaper, Html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::render::text::{clip, without_controls};

/// Whether a page can load an item's images.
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

/// A block of code. In a diff, the lines that are added or removed are marked.
pub fn code(text: &str, is_diff: bool) -> String {
    let line = |line: &str| match line.as_bytes() {
        _ if !is_diff => escaped(line),
        [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] | [b'@', b'@', ..] => {
            format!("<i>{}</i>", escaped(line))
        }
        [b'+', ..] => format!("<ins>{}</ins>", escaped(line)),
        [b'-', ..] => format!("<del>{}</del>", escaped(line)),
        _ => escaped(line),
    };
    format!("<pre><code>{}</code></pre>", text.split_inclusive('\n').map(line).collect::<String>())
}

/// A local image, or else a note that names it. An address with a scheme or a root is never local.
pub fn image(path: &str, description: &str, images: Images) -> String {
    let is_local = Images::media_type(path).is_some() && !path.contains(':') && !path.starts_with(['/', '\\']);
    if images == Images::Served && is_local {
        let description = escaped(if description.is_empty() { path } else { description });
        return format!("<img src=\"image/{}\" alt=\"{description}\">", utf8_percent_encode(path, NON_ALPHANUMERIC));
    }
    let named = format!("{description} {}", clip(path, 200));
    format!("<span class=\"absent\">Image not shown: {}</span>", escaped(named.trim()))
}
