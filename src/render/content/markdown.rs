//! Markdown as HTML that can neither run nor fetch anything. It loses characters, so it is shown only on request.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html::push_html};

use super::markup::{Images, code, escaped, image};

pub fn to_html(text: &str, images: Images) -> String {
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let (mut safe, mut addresses) = (Vec::new(), Vec::new());
    let markup = |html: String| Event::InlineHtml(html.into());
    while let Some(event) = events.next() {
        safe.push(match event {
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => markup(escaped(&text)),
            Event::Code(text) => markup(format!("<code>{}</code>", escaped(&text))),
            // An answer's line breaks are part of what is graded.
            Event::SoftBreak => Event::HardBreak,
            Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => markup(code(&escaped(&text_within(&mut events)))),
            Event::Start(Tag::Image { dest_url, .. }) => {
                let picture = image(&dest_url, images).unwrap_or_else(|| format!(" ({})", escaped(&dest_url)));
                markup(escaped(&text_within(&mut events)) + &picture)
            }
            // A link is spelled out, so that a reader can judge it and cannot follow it by mistake.
            Event::Start(Tag::Link { dest_url, .. }) => {
                addresses.push(dest_url);
                markup("<u>".into())
            }
            Event::End(TagEnd::Link) => markup(format!("</u> ({})", escaped(&addresses.pop().unwrap_or("".into())))),
            // An item's headings would break the outline that a screen reader gives of the page.
            Event::Start(Tag::Heading { .. }) => markup("<p class=\"title\">".into()),
            Event::End(TagEnd::Heading(_)) => markup("</p>".into()),
            other => other,
        });
    }
    let mut html = String::new();
    push_html(&mut html, safe.into_iter());
    format!("<div class=\"markdown\" tabindex=\"0\">{html}</div>")
}

/// The text up to the end of the element that has just started.
fn text_within(events: &mut Parser) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => text += &part,
            _ => text.push(' '),
        }
    }
    text
}
