//! Content as HTML, in which all of an item's own text is escaped.

use super::{
    Content, markdown,
    markup::{Images, escaped, image},
    verbatim,
};

/// How text is shown.
#[derive(Clone, Copy)]
pub enum Prose {
    AsLogged,
    /// Markdown reads `2*3*4` as emphasis, so a person has to ask for it.
    Markdown,
}

impl Content {
    /// A fragment of HTML, which item.css styles.
    pub fn to_html(&self, prose: Prose, images: Images) -> String {
        let section = |class: &str, parts: &[(String, Self)]| {
            let part_html = |(name, part): &(String, Self)| {
                let heading =
                    if name.is_empty() { String::new() } else { format!("<p class=\"heading\">{}</p>", escaped(name)) };
                let is_user = class == "conversation" && matches!(name.as_str(), "user" | "human");
                let speaker = if is_user { " user" } else { "" };
                format!("<div class=\"part{speaker}\">{heading}{}</div>", part.to_html(prose, images))
            };
            format!("<div class=\"{class}\">{}</div>", parts.iter().map(part_html).collect::<String>())
        };
        match (self, prose) {
            (Self::Fields(fields), _) => section("fields", fields),
            (Self::Conversation(messages), _) => section("conversation", messages),
            (Self::Pair(candidates), _) => section("pair", &candidates[..]),
            (Self::Code(text), _) => format!("<pre class=\"wrapped\"><code>{}</code></pre>", escaped(text)),
            // Text that is only an image's address is shown as that image, which `verbatim` does.
            (Self::Text(text), Prose::Markdown) if image(text.trim(), images).is_none() => {
                markdown::to_html(text, images)
            }
            (Self::Text(text), _) => verbatim::to_html(text, images),
        }
    }
}
