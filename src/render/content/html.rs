//! Content as HTML, in which all of an item's own text is escaped.

use super::{
    Content, markdown,
    markup::{Images, code, escaped, image},
};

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
