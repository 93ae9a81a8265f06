//! Content as HTML. Every tag is written here or in `markdown`, and all of an item's own text is escaped.

use askama::filters::{Escaper, Html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Content, markdown};
use crate::render::text::without_controls;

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

impl Content {
    /// A fragment of HTML, which item.css styles.
    pub fn to_html(&self, images: Images) -> String {
        let parts = |class: &str, parts: &[(String, Self)]| {
            let part = |(name, part): &(String, Self)| {
                let heading =
                    if name.is_empty() { String::new() } else { format!("<p class=\"heading\">{}</p>", escaped(name)) };
                let is_user = class == "conversation" && matches!(name.as_str(), "user" | "human");
                format!(
                    "<div class=\"part{}\">{heading}{}</div>",
                    if is_user { " user" } else { "" },
                    part.to_html(images)
                )
            };
            format!("<div class=\"{class}\">{}</div>", parts.iter().map(part).collect::<String>())
        };
        match self {
            Self::Fields(fields) => parts("fields", fields),
            Self::Conversation(messages) => parts("conversation", messages),
            Self::Pair(candidates) => parts("pair", &candidates[..]),
            Self::Code(text) => code(text, false),
            Self::Text(text) if is_diff(text) => code(text, true),
            Self::Text(text) if is_image_path(text.trim()) => image(text.trim(), "", images),
            Self::Text(text) => markdown::to_html(text, images),
        }
    }
}

fn is_diff(text: &str) -> bool {
    text.starts_with("diff --git ") || text.starts_with("@@ -") || (text.starts_with("--- ") && text.contains("\n@@ "))
}

fn is_image_path(text: &str) -> bool {
    Images::media_type(text).is_some() && !text.contains(char::is_whitespace)
}

pub(super) fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    // Writing to a string cannot fail.
    let _ = Html.write_escaped_str(&mut html, &without_controls(&text.replace("\r\n", "\n")));
    html
}

/// A block of code. In a diff, the lines that are added or removed are marked.
pub(super) fn code(text: &str, is_diff: bool) -> String {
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
pub(super) fn image(path: &str, description: &str, images: Images) -> String {
    let is_local = Images::media_type(path).is_some() && !path.contains(':') && !path.starts_with(['/', '\\']);
    if images == Images::Served && is_local {
        let description = escaped(if description.is_empty() { path } else { description });
        return format!("<img src=\"image/{}\" alt=\"{description}\">", utf8_percent_encode(path, NON_ALPHANUMERIC));
    }
    let named = format!("{description} {}", crate::render::text::clip(path, 200));
    format!("<span class=\"absent\">Image not shown: {}</span>", escaped(named.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(text: &str) -> String {
        Content::parse(text).to_html(Images::Served)
    }

    #[test]
    fn an_item_s_markup_links_and_remote_images_stay_text() {
        for text in [
            "<script>x</script>",
            "a <img src=x onerror=y> b",
            "[go](javascript:x) <https://example.invalid>",
            "![\"><script>](https://example.invalid/x.png) ![](//example.invalid/x.png)",
            "```\"><script>\n</code><script>\n```",
            r#"{"<script>": [{"role": "<script>", "content": [{"image_url": "https://example.invalid/x.png"}]}]}"#,
        ] {
            let html = html(text);
            assert!(["<script", "<img", "<a"].iter().all(|tag| !html.contains(tag)), "{html}");
        }
    }

    #[test]
    fn markdown_diffs_and_local_images_are_shown_as_such() {
        assert_eq!(html("**a**\nb"), "<p><strong>a</strong><br />\nb</p>\n");
        assert_eq!(
            html("@@ -1 +1 @@\n-a\n+b"),
            "<pre><code><i>@@ -1 +1 @@\n</i><del>-a\n</del><ins>+b</ins></code></pre>"
        );
        assert_eq!(html("x/y.png"), "<img src=\"image/x%2Fy%2Epng\" alt=\"x/y.png\">");
    }
}
