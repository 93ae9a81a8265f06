//! Braintrust's spans. A scorer's ratings are on a span of its own, and so are a person's.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{first, has, has_all, members, text, text_at, unpacked},
};

pub const EXPORT: Export =
    Export { name: "braintrust", lists: &["events", "data"], yields_to_settings: true, recognises, add_rows };

fn recognises(span: &Value, _: &Value) -> bool {
    has_all(span, &["span_id", "root_span_id"])
        && has(span, &["_xact_id", "span_attributes", "experiment_id", "log_id"])
}

fn add_rows(span: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let root = text_at(span, &["root_span_id"])?;
    let [attributes, scores, metadata, input] =
        ["span_attributes", "scores", "metadata", "input"].map(|key| unpacked(&span[key]));
    if scores.is_string() || attributes.is_string() {
        return None;
    }
    let kind = attributes["type"].as_str();
    let parent = text(&unpacked(&span["span_parents"])[0]);
    let rated_span = if matches!(kind, Some("score" | "review")) { parent } else { text(&span["span_id"]) };
    // With `item_id` and `id` in place of `item`, several rated spans of one trace are reported, not merged.
    let item = json!({"item_id": root, "id": rated_span, "timestamp": span["created"], "origin": span["origin"]});

    let rater = match kind {
        Some("score") => json!({
            "reviewer": attributes["name"],
            "source": "scorer",
            "content": text(&input["output"]),
            "evidence": first(&metadata, &["rationale"]),
            "error": span["error"],
            "input": input["input"],
            "metadata": input["metadata"],
        }),
        // No real export of a review span was seen, so the user has to vouch for these.
        Some("review") => json!({"reviewer": first(&attributes, &["created_by", "user_id"]), "source": "review"}),
        // Any other span has the scores that were merged into it: from the API, or as the mean of people's.
        _ => json!({
            "reviewer": "merged-scores",
            "source": "merged-scores",
            "content": text(&span["output"]),
            "input": input,
            "metadata": metadata,
        }),
    };
    if kind == Some("score") && members(&scores).next().is_none() {
        return rows.add(&[&item, &rater]);
    }
    // An error handler may have put a 0 here for a scorer that raised, and that is no rating.
    let failures = &metadata["scorer_errors"];
    for (scorer, cause) in members(failures) {
        rows.add(&[&item, &json!({"reviewer": scorer, "source": "scorer", "is_error": true, "error": cause})])?;
    }
    members(&scores)
        .filter(|(name, score)| failures.get(name).is_none() && (kind == Some("score") || !score.is_null()))
        .try_for_each(|(name, score)| rows.add(&[&item, &rater, &json!({"dimension": name, "score": score})]))
}
