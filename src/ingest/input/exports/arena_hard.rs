//! Arena-Hard's judgments: two games between a model and the baseline, one in each order.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    pairwise::{PairOutcome, order},
    value::{first, has, has_all, id_at, text_at, unpacked},
};

pub const EXPORT: Export = Export { name: "arena-hard", yields_to_settings: true, recognises, add_rows, ..BASE };

const QUESTION: &[&str] = &["uid", "question_id"];

fn recognises(judgment: &Value, _: &Value) -> bool {
    has(judgment, QUESTION) && has_all(judgment, &["model", "judge"]) && unpacked(&judgment["games"]).is_array()
}

fn add_rows(judgment: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let (question, model) = (id_at(judgment, QUESTION)?, text_at(judgment, &["model"])?);
    // Older judgments do not name the baseline.
    let item = match text_at(judgment, &["baseline"]) {
        Some(baseline) => format!("{question}/{model}/{baseline}"),
        None => format!("{question}/{model}"),
    };
    let shared = json!({
        "item": item,
        "reviewer": judgment["judge"],
        "source": "arena-hard",
        "author_a": judgment["baseline"],
        "author_b": model,
        "question": question,
        "category": judgment["category"],
    });
    // In each game `A` is whichever was shown first: the baseline, and then the model.
    for (game, swapped) in unpacked(&judgment["games"]).as_array()?.iter().zip([false, true].into_iter().cycle()) {
        let outcome = game["score"].as_str().and_then(outcome);
        let prompt = game["prompt"].as_array().and_then(|messages| messages.last());
        let shown = prompt.map_or(&game["user_prompt"], |message| &message["content"]);
        let row = json!({
            "order": order(swapped),
            "label": outcome.map(|outcome| outcome.label(swapped)),
            "is_error": outcome.is_none(),
            "content": shown.as_str().filter(|_| !swapped),
            "evidence": first(game, &["judgment.answer", "judgment"]).as_str(),
        });
        rows.add(&[&shared, &row])?;
    }
    rows.require(&shared, &json!({"reviewer": judgment["judge"]}))
}

/// Reads a score such as `A>>B`, `A<B` or `B=A`. How strong the preference is does not count.
fn outcome(score: &str) -> Option<PairOutcome> {
    match score.replace(' ', "").to_uppercase().as_str() {
        "A>B" | "A>>B" | "B<A" | "B<<A" => Some(PairOutcome::First),
        "B>A" | "B>>A" | "A<B" | "A<<B" => Some(PairOutcome::Second),
        "A=B" | "B=A" => Some(PairOutcome::Tie),
        _ => None,
    }
}
