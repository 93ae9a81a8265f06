//! MT-Bench's three kinds of record: a judge's score, a judge's pair of games, and a vote between two models.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    pairwise::{PairOutcome, order},
    value::{has_all, id_at, number, text, text_at, unpacked},
};

pub const EXPORT: Export = Export { name: "mt-bench", yields_to_settings: true, recognises, add_rows, ..BASE };

fn recognises(record: &Value, _: &Value) -> bool {
    let names_prompt = unpacked(&record["judge"]).is_array();
    has_all(record, &["question_id", "judge"])
        && ((names_prompt && has_all(record, &["model", "score"]))
            || has_all(record, &["model_1", "model_2", "g1_winner"])
            || has_all(record, &["model_a", "model_b", "winner", "turn"]))
}

fn add_rows(record: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let question = id_at(record, &["question_id"])?;
    let turn = id_at(record, &["turn"]).unwrap_or_else(|| "1".into());
    // A model is named in a list, beside a prompt that follows the turn and the category and so is no version.
    let judge = unpacked(&record["judge"]);
    let (reviewer, source) = match &*judge {
        Value::Array(model_and_prompt) => (text(model_and_prompt.first()?)?, "mt-bench"),
        Value::String(name) if is_annotator(name) => (name.clone(), "human"),
        other => (text(other)?, "vote"),
    };
    let shared = json!({
        "reviewer": reviewer,
        "source": source,
        "timestamp": record["tstamp"],
        "question": question,
        "turn": turn,
    });
    if let Some(model) = text_at(record, &["model"]) {
        let row = json!({
            "item": format!("{question}/{model}/{turn}"),
            "author": model,
            "score": record["score"],
            "is_error": is_unscored(&record["score"]),
            "content": record["user_prompt"],
            "evidence": record["judgment"],
        });
        return rows.add(&[&shared, &row]);
    }

    // Records name the two models in either order, so candidate `a` is the one whose name sorts first.
    let (first, second) = (text_at(record, &["model_1", "model_a"])?, text_at(record, &["model_2", "model_b"])?);
    let swapped = first > second;
    let (a, b) = if swapped { (second, first) } else { (first, second) };
    let pair = json!({"item": format!("{question}/{a}/{b}/{turn}"), "author_a": a, "author_b": b});
    if record.get("winner").is_some() {
        return rows.add(&[&shared, &pair, &choice(&record["winner"], swapped)]);
    }
    if has_all(record, &["m1_score", "m2_score"]) {
        // The judge scored each answer alone, so it saw no order. A winner is named even if one score is missing.
        let failed =
            json!({"is_error": (is_unscored(&record["m1_score"]) || is_unscored(&record["m2_score"])).then_some(true)});
        return rows.add(&[&shared, &pair, &choice(&record["g1_winner"], swapped), &failed]);
    }
    // The second game shows the models the other way round, but its winner is already mapped back to the model.
    for (game, shown_swapped) in [("g1", swapped), ("g2", !swapped)] {
        let field = |name: &str| &record[format!("{game}_{name}")];
        let details = json!({
            "order": order(shown_swapped),
            "content": (!shown_swapped).then(|| field("user_prompt")),
            "evidence": field("judgment"),
        });
        rows.add(&[&shared, &pair, &details, &choice(field("winner"), swapped)])?;
    }
    Some(())
}

/// Whether the name is one that MT-Bench gives a person, such as `expert_12` or `author_0`.
fn is_annotator(name: &str) -> bool {
    let rest = name.strip_prefix("expert").or_else(|| name.strip_prefix("author"));
    rest.is_some_and(|rest| !rest.contains(char::is_alphabetic))
}

/// A reply with no score in it is saved as -1.
fn is_unscored(score: &Value) -> bool {
    number(score) == Some(-1.0)
}

/// The label for a winner, or an error. With `swapped`, the record names candidate `b` first.
fn choice(winner: &Value, swapped: bool) -> Value {
    let outcome = match winner.as_str().unwrap_or_default() {
        "model_1" | "model_a" => PairOutcome::First,
        "model_2" | "model_b" => PairOutcome::Second,
        other if other.contains("tie") => PairOutcome::Tie,
        _ => return json!({"is_error": true}),
    };
    json!({"label": outcome.label(swapped)})
}
