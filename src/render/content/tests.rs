use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::*;

/// What Markdown, HTML, a diff, a table or JSON would give a meaning to.
const PIECES: [&str; 40] = [
    "*",
    "**",
    "_",
    "__",
    "`",
    "```",
    "```diff",
    "~~",
    "#",
    "# ",
    ">",
    "- ",
    "+",
    "1. ",
    "|",
    "---",
    "@@ -1 +1 @@",
    "--- a/x",
    "[",
    "](",
    ")",
    "![",
    "x.png",
    "<b>",
    "&amp;",
    "&",
    "\\",
    "\"",
    "'",
    "{",
    "}",
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "2",
    "word",
    "é",
    "語",
];

fn logged_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 1..40).prop_map(|pieces| pieces.concat())
}

fn html(logged: &str) -> String {
    Content::parse(logged).to_html(Prose::AsLogged, Images::Served)
}

/// The characters on the page, as roxmltree reads them.
fn displayed(logged: &str) -> String {
    let images = regex::Regex::new("<img [^>]*>").unwrap();
    let page = format!("<page>{}</page>", images.replace_all(&html(logged), ""));
    let page = roxmltree::Document::parse(&page).unwrap();
    page.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

/// Content with `text` in each place where logs keep some.
fn holders_of(text: &str) -> Vec<Value> {
    let message = |message: Value| json!([{"role": "user", "content": "Hello"}, message]);
    let part = |part: Value| message(json!({"role": "assistant", "content": [part]}));
    vec![
        json!({"answer": text}),
        json!({text: 1}),
        json!({"contexts": [text], "meta": {"inner": text}}),
        message(json!({"role": text, "content": "Hello"})),
        message(json!({"from": "gpt", "value": text})),
        message(json!({"role": "assistant", "content": null, "refusal": text})),
        message(json!({"role": "assistant", "content": "Hello", "unheard_of": text})),
        message(json!({"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": text}}]})),
        message(json!({"role": "tool", "content": "", "error": {"message": text}})),
        message(json!({"type": "function_call_output", "call_id": "c", "output": text})),
        part(json!({"type": "text", "text": "Hello", "citations": [text]})),
        part(json!({"type": "thinking", "thinking": text})),
        part(json!({"type": "tool_result", "tool_use_id": text, "content": "Hello"})),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(26), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_displayed_keeps_every_character_that_was_logged(text in logged_text()) {
        prop_assume!(serde_json::from_str::<Value>(&text).is_err());
        prop_assert_eq!(&displayed(&text), &text);
        prop_assert_eq!(&Content::parse(&text).to_text(), &text);
        for holder in holders_of(&text) {
            let logged = holder.to_string();
            prop_assert!(displayed(&logged).contains(&text), "{logged}");
            prop_assert!(Content::parse(&logged).to_text().contains(&text), "{logged}");
        }
    }
}

#[test]
fn json_keeps_its_digits_and_its_repeated_keys() {
    assert_eq!(
        displayed(r#"{"a": 1.10, "a": 12345678901234567890123, "b": null}"#),
        "a1.10a12345678901234567890123bnull"
    );
    assert_eq!(displayed(r#"{"a": NaN}"#), r#"{"a": NaN}"#);
}

#[test]
fn an_item_s_markup_links_and_remote_images_stay_text() {
    for text in [
        "<script>x</script>",
        "a <img src=x onerror=y> b",
        "[go](javascript:x) <https://example.invalid>",
        "![\"><script>](https://example.invalid/x.png) ![](//example.invalid/x.png)",
        "![](data:image/svg+xml;base64,AAAA)",
        "```\"><script>\n</code><script>\n```",
        r#"{"<script>": [{"role": "<script>", "content": [{"image_url": "https://example.invalid/x.png"}]}]}"#,
    ] {
        for prose in [Prose::AsLogged, Prose::Markdown] {
            let html = Content::parse(text).to_html(prose, Images::Served);
            assert!(["<script", "<img", "<a"].iter().all(|tag| !html.contains(tag)), "{html}");
        }
    }
}

#[test]
fn diffs_are_coloured_and_images_are_added() {
    assert!(html("# Fix\n@@ -1 +1 @@\n-a\n+b").ends_with("<del>-a\n</del><ins>+b</ins></code></pre>"));
    assert!(html("x/my cat.png").contains("<img src=\"image/x%2Fmy%20cat%2Epng\""));
    let source = json!({"type": "base64", "media_type": "image/png", "data": "AAAA"});
    let logged = json!({"role": "user", "content": [{"type": "image", "source": source}]}).to_string();
    assert!(html(&logged).contains("<img src=\"data:image/png;base64,AAAA\"") && !displayed(&logged).contains("AAAA"));
}

#[test]
fn a_result_names_its_call_and_says_if_it_is_an_error() {
    let call = json!({"type": "tool_use", "id": "c1", "name": "weather", "input": {"city": "Oslo"}});
    let result = json!({"type": "tool_result", "tool_use_id": "c1", "content": "No such city", "is_error": true});
    let chat = json!([{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]);
    assert_eq!(
        Content::parse(&chat.to_string()).to_text(),
        "assistant:\nCalls weather (c1):\n{\"city\":\"Oslo\"}\n\nuser:\nError from weather (c1):\nNo such city\n\nis_error:\ntrue"
    );
}

#[test]
fn candidates_lose_the_names_that_would_give_their_order_away() {
    let content = Content::parse(r#"{"data": "Q", "answer_a": "one", "answer_b": "two", "step1": "x"}"#);
    let shown = content.with_candidates(true, false).unwrap().to_text();
    assert_eq!(shown, "data:\nQ\n\nstep1:\nx\n\nFirst:\ntwo\n\nSecond:\none");
    assert_eq!(Content::parse(r#"{"data": "Q", "datb": "R"}"#).with_candidates(false, false), None);
}
