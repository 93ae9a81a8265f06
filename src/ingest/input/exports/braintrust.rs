//! Braintrust's spans. A scorer's ratings are on a span of its own, and so are a person's.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    content::work_in_context,
    value::{elements, first, has, has_all, id_at, members, one_label, text, text_at, unpacked},
};

pub const EXPORT: Export = Export {
    name: "braintrust",
    lists: &["events", "data"],
    yields_to_settings: true,
    rating_keys: &["scores", "classifications", "metrics"],
    needs_census: true,
    recognises,
    add_rows,
};

fn recognises(span: &Value, _: &Value) -> bool {
    has_all(span, &["span_id", "root_span_id"])
        && has(span, &["_xact_id", "span_attributes", "experiment_id", "log_id"])
}

fn add_rows(span: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let root = text_at(span, &["root_span_id"])?;
    if is_outdated(span, rows) {
        rows.pass_over("outdated or deleted versions of spans");
        return Some(());
    }
    let [attributes, scores, classifications, metadata, input] =
        ["span_attributes", "scores", "classifications", "metadata", "input"].map(|key| unpacked(&span[key]));
    if scores.is_string() || classifications.is_string() || attributes.is_string() {
        return None;
    }
    let kind = attributes["type"].as_str();
    let parent = text(&unpacked(&span["span_parents"])[0]);
    let is_rater_s = matches!(kind, Some("score" | "classifier" | "review"));
    let rated_span = if is_rater_s { parent } else { text(&span["span_id"]) };
    // With `item_id` and `id` in place of `item`, several rated spans of one trace are reported, not merged.
    let item = json!({"item_id": root, "id": rated_span, "timestamp": span["created"], "origin": span["origin"]});

    let rater = match kind {
        Some("score" | "classifier") => json!({
            "reviewer": attributes["name"],
            "source": "scorer",
            "content": work_in_context(&[("input", &input["input"]), ("reference", &input["expected"])], &input["output"]),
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
            // The output of a span that served a scorer is the reviewer's own reply.
            "content": work_in_context(&[("input", &input), ("reference", &span["expected"])], &span["output"])
                .filter(|_| attributes["purpose"] != "scorer"),
            "input": input,
            "metadata": metadata,
        }),
    };
    // A classifier's labels are on the span that it rated, so its own span matters only if it failed.
    let has_failed = kind == Some("classifier") && has(span, &["error"]);
    if has_failed || (kind == Some("score") && members(&scores).next().is_none() && classifications.is_null()) {
        return rows.add(&[&item, &rater]);
    }
    let failures = ["scorer_errors", "classifier_errors"].map(|key| &metadata[key]);
    for (scorer, cause) in failures.into_iter().flat_map(members) {
        rows.add(&[&item, &json!({"reviewer": scorer, "source": "scorer", "is_error": true, "error": cause})])?;
    }
    // An error handler may have put a 0 here for a scorer that raised, and that is no rating.
    let stands = |(name, _): &(&String, &Value)| failures.iter().all(|failed| failed.get(name).is_none());
    for (name, score) in members(&scores).filter(stands).filter(|(_, score)| kind == Some("score") || !score.is_null())
    {
        let key = ["rated", &root, name];
        if is_rater_s {
            rows.tally(&key, "");
        } else if !rows.tallied(&key).is_empty() {
            rows.pass_over("means of scores that are also on their raters' own spans");
            continue;
        }
        rows.add(&[&item, &rater, &json!({"dimension": name, "score": score})])?;
    }
    for (name, classes) in members(&classifications).filter(stands) {
        let label = one_label(elements(classes).iter().filter_map(|class| text_at(class, &["label", "id"])));
        let classifier = if is_rater_s { Value::Null } else { json!({"reviewer": name, "source": "scorer"}) };
        rows.add(&[&item, &rater, &classifier, &json!({"dimension": name, "label": label})])?;
    }
    Some(())
}

/// Later pages repeat older versions of a span. The one with the highest transaction id is the span.
fn is_outdated(span: &Value, rows: &mut RowSink) -> bool {
    let Some((id, transaction)) = id_at(span, &["id"]).zip(id_at(span, &["_xact_id"])) else { return false };
    let key = ["versions", &text_at(span, &["experiment_id", "project_id"]).unwrap_or_default(), &id];
    // The census sorts text, so the numbers are given one length.
    let version = format!("{transaction:0>20}");
    rows.tally(&key, &version);
    span["_object_delete"] == true || rows.tallied(&key).last().is_some_and(|latest| *latest > version)
}
