//! The shapes of sheets that people have published on GitHub. Each test names its file, and has its columns with
//! simulated values.

use serde_json::json;

use super::*;

/// puranjayh/bro-science-benchmark, results/judge_validation.csv
#[test]
fn two_judges_beside_the_model_that_answered() {
    let truth = drawn(&["CORRECT", "MYTH"], 1);
    let (said, second) = (noisy(&truth, 1), noisy(&truth, 2));
    let columns = [
        ("id", &ids()),
        ("model", &each(|row| format!("lab/model-{}", row / 40))),
        ("question", &text("question")),
        ("answer", &text("answer")),
        ("correct_view", &text("view")),
        ("myth_view", &text("myth")),
        ("judge_label", &said),
        ("claude_label", &second),
        ("human_label", &truth),
    ];
    let run = run_sheet(&columns, &["human_label"]);
    assert_cells(&run, &[("judge_label", &said, &truth), ("claude_label", &second, &truth)]);
    assert!(finding(&run.0, "model_changed").is_none());
}

/// SamZaheer/finance-headroom, results/judge_calibration.csv
#[test]
fn an_id_that_repeats_for_each_model_and_condition() {
    let truth = drawn(&["correct", "partial", "incorrect"], 1);
    let said = noisy(&truth, 1);
    let columns = [
        ("model", &each(|row| format!("m{}", row / 40))),
        ("tool_condition", &each(|row| ["no_tool", "tool"][row / 20 % 2].into())),
        ("item_id", &each(|row| format!("ITEM-{}", row % 20))),
        ("bucket", &cycle(&["control", "break"])),
        ("human", &truth),
        ("judge", &said),
        ("match", &equal(&said, &truth, ["False", "True"])),
        ("confidence", &drawn(&["high", "low"], 2)),
        ("judge_note", &text("note")),
        ("error", &cycle(&[""])),
    ];
    let run = run_sheet(&columns, &["human"]);
    assert_cells(&run, &[("judge", &said, &truth)]);
    assert!(finding(&run.0, "unreadable_field").is_none());
}

/// DL-DET/home-appliance-service-agent, eval/judge_calibration.csv, with its people's columns filled in
#[test]
fn three_dimensions_whose_names_have_several_words() {
    let truth = [1, 2, 3].map(|seed| drawn(&["0.0", "0.5", "1.0"], seed));
    let said = truth.each_ref().map(|truth| noisy(truth, 1));
    let columns = [
        ("id", &ids()),
        ("category", &cycle(&["order", "report"])),
        ("query", &text("query")),
        ("answer", &text("answer")),
        ("evidence_preview", &text("source")),
        ("judge_faithfulness", &said[0]),
        ("judge_answer_relevance", &said[1]),
        ("judge_context_precision", &said[2]),
        ("judge_reason", &text("reason")),
        ("human_faithfulness", &truth[0]),
        ("human_answer_relevance", &truth[1]),
        ("human_context_precision", &truth[2]),
    ];
    let names = ["judge/faithfulness", "judge/answer_relevance", "judge/context_precision"];
    assert_cells(&run_sheet(&columns, &["human"]), &[0, 1, 2].map(|at| (names[at], &said[at], &truth[at])));
}

/// vladimirrylskiy/agent-evaluation-framework, results/human_validation.csv
#[test]
fn a_row_for_each_trace_failure_mode_and_judge_model() {
    let labels = drawn(&["0", "1"], 1);
    let labels =
        |other: &str| each(|row| if row % 6 == 5 { other.into() } else { labels[row / 12 * 6 + row % 6].clone() });
    let said = noisy(&labels("0"), 1);
    let columns = [
        ("trace_idx", &each(|row| (row / 12).to_string())),
        ("trace", &each(|row| format!("App_tid{}", row / 12))),
        ("mas_name", &each(|row| format!("App{}", row / 12 % 3))),
        ("trace_id", &each(|row| (row / 12).to_string())),
        ("round", &each(|row| format!("Round {}", 1 + row / 60))),
        ("model", &each(|row| ["flash", "pro"][row / 6 % 2].into())),
        ("mode", &cycle(&["1.1", "1.2", "1.3", "2.1", "2.2", "3.3"])),
        ("human", &labels("excluded")),
        ("judge", &said),
        ("match", &equal(&said, &labels("0"), ["0", "1"])),
        ("agreement_pct", &each(|row| format!("{}.2", 40 + row / 6))),
    ];
    let of = |model: usize| each(|row| if row / 6 % 2 == model { said[row].clone() } else { String::new() });
    assert_cells(&run_sheet(&columns, &["human"]), &[("flash", &of(0), &labels("")), ("pro", &of(1), &labels(""))]);
}

/// zcox/recipe-chatbot, homeworks/hw3/results/test_predictions.json
#[test]
fn true_and_predicted_labels_in_json() {
    let truth = drawn(&["PASS", "FAIL"], 1);
    let said = noisy(&truth, 1);
    let row = |row: usize| {
        json!({"trace_id": format!("5_{row}"), "query": text("query")[row], "dietary_restriction": "vegan",
            "response": text("response")[row], "true_label": truth[row], "predicted_label": said[row],
            "reasoning": text("reason")[row], "success": true})
    };
    let files = [("test.json", format!("{:#}", json!(Vec::from_iter((0..ROWS).map(row)))))];
    let run = run_on(&files, &["test.json", "--human-column", "true_label"]);
    assert_cells(&run, &[("predicted_label", &said, &truth)]);
    // The judge's reasons are not passed off as the person's.
    let first = &run.0.trust[0].disagreements[0];
    assert!(first.evidence.is_some() && first.human_evidence.is_none());
}

/// 6eyeuser/cost-quality-LLM-router, results/judge_validation.csv
#[test]
fn a_score_and_a_verdict_from_one_judge() {
    let truth = drawn(&["0", "1"], 1);
    let said = noisy(&truth, 1);
    let columns = [
        ("query_id", &ids()),
        ("domain", &cycle(&["docqa", "chat"])),
        ("prompt", &text("prompt")),
        ("reference", &text("reference")),
        ("model_name", &cycle(&["small", "large", "larger"])),
        ("response", &text("response")),
        ("judge_score", &drawn(&["0.1", "0.7", "1.0"], 2)),
        ("judge_pass", &said),
        ("human_pass", &respelt(&truth, &[("0", "0.0"), ("1", "1.0")])),
    ];
    assert_cells(&run_sheet(&columns, &["human_pass"]), &[("judge_pass", &said, &truth)]);
}

/// abhisheksouw21/reponsejudge, results/judge_calibration.csv, with its people's columns filled in
#[test]
fn a_judge_whose_columns_name_only_their_dimensions() {
    let truth = [1, 2].map(|seed| drawn(&STARS, seed));
    let said = truth.each_ref().map(|truth| noisy(truth, 1));
    let intents = ["Playback Failure", "Billing & Subscription"];
    let columns = [
        ("thread_id", &each(|row| (100 + row).to_string())),
        ("customer_text", &text("complaint")),
        ("historical_reply", &text("reply")),
        ("true_intent", &drawn(&intents, 3)),
        ("predicted_intent", &drawn(&intents, 4)),
        ("should_escalate", &drawn(&["True", "False"], 5)),
        ("predicted_escalate", &drawn(&["True", "False"], 6)),
        ("escalation_reason", &text("cause")),
        ("draft_reply", &text("draft")),
        ("helpfulness_score", &said[0]),
        ("tone_score", &said[1]),
        ("judge_reasoning", &text("reason")),
        ("human_helpfulness_score", &truth[0]),
        ("human_tone_score", &truth[1]),
    ];
    let cells = [("judge/helpfulness", &said[0], &truth[0]), ("judge/tone", &said[1], &truth[1])];
    assert_cells(&run_sheet(&columns, &["human"]), &cells);
}

/// SSSSSansan/long-context-vs-rag, results/judge_calibration.csv
#[test]
fn a_question_s_id_that_repeats_with_other_answers() {
    let truth = drawn(&["correct", "partial", "incorrect", "abstain"], 1);
    let said = noisy(&truth, 1);
    let columns = [
        ("qid", &each(|row| format!("q_{}", row % 70))),
        ("question", &each(|row| text("question")[row % 70].clone())),
        ("gold_answer", &each(|row| text("key")[row % 70].clone())),
        ("system_answer", &text("answer")),
        ("contradiction_found", &drawn(&["True", "False"], 2)),
        ("quote", &text("quote")),
        ("human", &truth),
        ("judge", &said),
    ];
    assert_cells(&run_sheet(&columns, &["human"]), &[("judge", &said, &truth)]);
}

/// puz123444/moral-dilemmas, results/judge_validation.csv
#[test]
fn a_label_and_a_second_question_on_another_scale() {
    let truth = [drawn(&["side_a", "side_b", "hedge", "refuse"], 1), drawn(&["yes", "no"], 2)];
    let said = truth.each_ref().map(|truth| noisy(truth, 1));
    let columns = [
        ("id", &each(|row| row.to_string())),
        ("dilemma_id", &each(|row| format!("dd_{}", row % 6))),
        ("dilemma_type", &cycle(&["control", "conflict"])),
        ("model_key", &cycle(&["small", "large", "larger"])),
        ("field", &drawn(&["content", "reasoning"], 3)),
        ("hand_label", &truth[0]),
        ("judge_label", &said[0]),
        ("label_match", &equal(&said[0], &truth[0], ["False", "True"])),
        ("hand_discloses", &truth[1]),
        ("judge_discloses_conflict", &said[1]),
        ("discloses_match", &equal(&said[1], &truth[1], ["False", "True"])),
        ("hand_notes", &cycle(&["", "", "unsure"])),
    ];
    let cells = [("judge_label", &said[0], &truth[0]), ("judge_conflict/discloses", &said[1], &truth[1])];
    assert_cells(&run_sheet(&columns, &["hand_label", "hand_discloses"]), &cells);
}

/// Mitya70/rag-consumer-law, results/judge_agreement.csv
#[test]
fn three_numbered_judges_on_three_dimensions() {
    let dimensions = ["correctness", "abstained", "faithful"];
    let truth = [drawn(&["0", "1", "2"], 1), drawn(&["0", "1"], 2), drawn(&["0", "1"], 3)];
    let setup = |usual: &str, other: &str| each(|row| if row < 115 { usual } else { other }.into());
    let mut columns = vec![
        ("qid".to_owned(), each(|row| format!("q{}", row % 115))),
        ("chunking".into(), setup("part", "-")),
        ("retriever".into(), setup("dense", "none")),
        ("prompt".into(), setup("strict", "no_context")),
        ("subset".into(), cycle(&["formal", "colloquial", "formal", "formal", "formal"])),
        ("note".into(), text("note")),
    ];
    let mut cells = Vec::new();
    for (dimension, truth) in dimensions.into_iter().zip(&truth) {
        columns.push((format!("manual_{dimension}"), truth.clone()));
        for judge in 1..=3 {
            columns.push((format!("j{judge}_{dimension}"), noisy(truth, judge)));
            cells.push((format!("j{judge}/{dimension}"), noisy(truth, judge), truth));
        }
    }
    let run = run_sheet(&Vec::from_iter(columns.iter().map(|(name, cells)| (name.as_str(), cells))), &["manual"]);
    assert_cells(&run, &Vec::from_iter(cells.iter().map(|(name, said, truth)| (name.as_str(), said, *truth))));
}

/// dmg-illc/JUDGE-BENCH, data/example.json, beside a log of reviews
#[test]
fn lists_of_votes_under_several_dimensions() {
    let truth = [1, 2].map(|seed| drawn(&STARS, seed));
    let said = truth.each_ref().map(|truth| noisy(truth, 1));
    let votes = |truth: &String| {
        let score: u8 = truth.parse().unwrap();
        json!({"mean_human": f64::from(2 * score + 3) / 3.0, "individual_human_scores": [score, 3, score]})
    };
    let instance = |row: usize| {
        let annotations = json!({"fluency": votes(&truth[0][row]), "Sound Reasoning": votes(&truth[1][row])});
        json!({"id": row, "instance": text("sentence")[row], "annotations": annotations})
    };
    let about = json!([{"metric": "fluency", "category": "graded", "prompt": "Rate it.", "worst": 1, "best": 5}]);
    let data = json!({"dataset": "x", "annotations": about, "instances": Vec::from_iter((0..ROWS).map(instance))});
    let review = |row: usize| json!({"id": row, "scores": {"fluency": said[0][row], "Sound Reasoning": said[1][row]}});
    let files = [("data.json", format!("{data:#}")), ("log.jsonl", lines(&Vec::from_iter((0..ROWS).map(review))))];
    let run = run_on(&files, &["data.json", "log.jsonl", "--human-column", "individual_human_scores"]);
    assert_cells(&run, &[("judge/fluency", &said[0], &truth[0]), ("judge/sound_reasoning", &said[1], &truth[1])]);

    let scratch = Scratch::new();
    scratch.write("data.json", &files[0].1);
    let people = scratch.quis(&["agree", "data.json", "--human-column", "individual_human_scores"]).json;
    assert_eq!([0, 1].map(|dimension| people["agree"][dimension]["items"].clone()), [ROWS, ROWS]);
}

/// DPDck972/rag-dmls-lab, results/judge_validation.csv
#[test]
fn a_verdict_beside_the_votes_that_made_it_and_a_person_s_second_question() {
    let truth = drawn(&["CORRECT", "INCORRECT"], 1);
    let said = [1, 2, 3].map(|seed| noisy(&truth, seed));
    let columns = [
        ("sample_id", &ids()),
        ("question_id", &each(|row| format!("Q{}", row % 20))),
        ("question_text", &text("question")),
        ("variant", &cycle(&["baseline", "embedding"])),
        ("repetition", &drawn(&["1", "2"], 2)),
        ("answer", &text("answer")),
        ("is_abst", &drawn(&["True", "False"], 3)),
        ("vote_1", &said[0]),
        ("vote_2", &said[1]),
        ("verdict", &said[2]),
        ("n_occ", &drawn(&["1", "3", "14"], 4)),
        ("human_verdict", &truth),
        ("content_in_book", &drawn(&["sim", "nao"], 5)),
        ("human_note", &text("note")),
    ];
    let run = run_sheet(&columns, &["human_verdict"]);
    assert_cells(&run, &[("vote_1", &said[0], &truth), ("vote_2", &said[1], &truth), ("verdict", &said[2], &truth)]);
    assert!(run.1.contains("content: question_text, answer\n"), "{}", run.1);
}
