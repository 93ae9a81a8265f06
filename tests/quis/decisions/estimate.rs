use super::*;

/// People would pass 80% of the old release's 2,000 items, from March, and 50% of the new one's, from April. The reviewer
/// misses most of the new one's failures. Each release has so many labels.
fn releases(labels: [usize; 2]) -> (Vec<Value>, Vec<Value>) {
    let (mut random, mut evals, mut gold) = (Rng::with_seed(3), Vec::new(), Vec::new());
    for ((release, month, passing, missed), labels) in
        [("old", 3, 0.8, 0.1), ("new", 4, 0.5, 0.7)].into_iter().zip(labels)
    {
        for (number, is_good) in coin_flips(2000, passing, &mut random).into_iter().enumerate() {
            let (item, time) = (format!("{release}{number}"), format!("2026-0{month}-10T12:00:00Z"));
            let passes = is_good || random.f64() < missed;
            evals
                .push(json!({"item": item, "label": passes, "release": release, "timestamp": time, "content": "text"}));
            gold.extend((number < labels).then(|| json!({"item": item, "label": is_good, "source": "human"})));
        }
    }
    (evals, gold)
}

fn holds(estimate: &Value, value: f64) -> bool {
    estimate["low"].as_f64().unwrap() < value && value < estimate["high"].as_f64().unwrap()
}

/// `ppi_mean_pointestimate` in ppi_py, with the first 42 items labelled.
#[test]
fn the_estimate_of_all_the_items_matches_ppi_py() {
    let report = assess(&judged("j", &moved_scores(7, 2)), &human(&true_scores()[..42]), "");
    assert_close(report.estimates[0].estimate.value(), 2.92635401);
}

#[test]
fn each_slice_is_corrected_by_its_own_labels_and_can_gate_a_release() {
    let (evals, gold) = releases([200, 200]);
    let project = Scratch::project(&evals, &gold, "by = ['release']");
    let found = project.quis(&["estimate"]).json;
    let (new, old) = (&found["estimates"][0], &found["estimates"][1]);
    assert!(new["raw"].as_f64() > Some(0.8) && holds(&new["estimate"], 0.5) && holds(&old["estimate"], 0.8), "{found}");
    assert_eq!(["0.3", "0.5", "0.7"].map(|bar| project.quis(&["estimate", "--at-least", bar]).code), [0, 3, 1]);
    let worse = project.quis(&["estimate", "--versus", "old", "new"]);
    assert!(worse.code == 1 && holds(&worse.json["differences"][0]["difference"], -0.3), "{worse:?}");
    assert_eq!(
        [["new", "old"], ["old", "next"]].map(|[a, b]| project.quis(&["estimate", "--versus", a, b]).code),
        [0, 3]
    );

    let by_month = project.quis(&["estimate", "--by", "month"]).json;
    assert_eq!(
        (&by_month["estimates"][1]["slice"], &by_month["estimates"][1]["estimate"]),
        (&json!({"month": "2026-04"}), &new["estimate"])
    );
    assert!(by_month["findings"].as_array().unwrap().iter().all(|it| it["code"] != "unused_setting"));
}

#[test]
fn a_slice_without_labels_blocks_and_the_queue_serves_it() {
    let (evals, gold) = releases([200, 4]);
    let project = Scratch::project(&evals, &gold, "");
    let outcome = project.quis(&["estimate", "--by", "release"]);
    let new = &outcome.json["estimates"][0];
    assert!(outcome.code == 3 && new["estimate"]["value"].is_null() && new["labels_needed"] == 6, "{outcome:?}");
    assert!(outcome.stderr.contains("quis label --slice release=new"));
    let queue = project.quis(&["queue", "--slice", "release=new"]).json;
    assert!(
        queue["queue"]["items"].as_array().unwrap().iter().all(|it| it["item"].as_str().unwrap().starts_with("new"))
    );
    assert!(project.quis(&["estimate", "--by", "relaese"]).stderr.contains("No judged item has the field relaese"));
}

#[test]
fn labels_from_before_a_release_do_not_correct_all_the_items() {
    let corrected = |labels, timestamps: bool, toml| {
        let (mut evals, gold) = releases(labels);
        evals.iter_mut().filter(|_| !timestamps).for_each(|row| row["timestamp"] = Value::Null);
        assess(&evals, &gold, toml).trust[0].corrected.as_ref().unwrap().value()
    };
    assert_eq!([corrected([200, 0], true, ""), corrected([200, 0], false, "by = ['release']")], [None; 2]);
    assert!(corrected([200, 200], true, "by = ['release']").is_some_and(|share| (share - 0.65).abs() < 0.05));
    let (evals, gold) = releases([200, 0]);
    assert_eq!(Scratch::project(&evals, &gold, "").quis(&["estimate"]).code, 3);
}

#[test]
fn shared_prompts_pair_two_systems() {
    let width = |shares_prompts: bool| {
        let (mut random, mut evals, mut gold) = (Rng::with_seed(8), Vec::new(), Vec::new());
        for prompt in 0..200 {
            let difficulty = random.u8(1..9);
            for system in ["a", "b"] {
                let (item, score) = (format!("{system}{prompt}"), difficulty + random.u8(0..2));
                let group = if shares_prompts { prompt.to_string() } else { item.clone() };
                evals.push(json!({"item": item, "score": random.u8(1..10), "system": system, "group": group}));
                gold.extend((prompt < 60).then(|| json!({"item": item, "score": score, "source": "human"})));
            }
        }
        let found =
            Scratch::project(&evals, &gold, "").quis(&["estimate", "--by", "system", "--versus", "a", "b"]).json;
        let bound = |side: &str| found["differences"][0]["difference"][side].as_f64().unwrap();
        bound("high") - bound("low")
    };
    assert!(width(true) < width(false) / 2.0);
}

#[test]
fn a_reviewer_whose_pass_was_withheld_does_not_move_the_estimate() {
    let (evals, gold) = retried_until_right("j");
    let estimate = assess(&evals, &gold, "").estimates[0].estimate.interval().unwrap();
    assert!(estimate.high - estimate.low > 0.07, "{estimate:?}");
}
