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
    assert!(outcome.stderr.contains("quis label --by release --slice release=new"));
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

#[test]
fn a_mean_score_is_the_mean_of_all_the_peoples_scores() {
    let by = |name: &str, scores: [i32; 2]| with(human(&scores.repeat(20)), json!({"reviewer": name}));
    let gold = [by("h1", [1, 5]), by("h2", [2, 5]), by("h3", [5, 3])].concat();
    assert_close(assess(&judged("j", &[2, 5].repeat(20)), &gold, "").estimates[0].estimate.value(), 3.5);
}

#[test]
fn a_reviewer_that_never_erred_leaves_some_doubt_about_the_unlabelled_items() {
    let (evals, gold) = two_by_two([200, 0, 0, 800], [10, 0, 0, 40]);
    let found = assess(&evals, &gold, "").estimates[0].estimate.interval().unwrap();
    assert!(found.low < 0.79 && found.high > 0.81, "{found:?}");
}

#[test]
fn the_verdict_allows_for_asking_again_and_the_interval_does_not() {
    let (evals, gold) = two_by_two([540, 60, 140, 1260], [27, 3, 7, 63]);
    let project = Scratch::project(&evals, &gold, "");
    let found = project.quis(&["estimate"]).json["estimates"][0].clone();
    let [printed, deciding] = ["estimate", "bounds"].map(|key| found[key]["low"].as_f64().unwrap());
    let between = printed.midpoint(deciding).to_string();
    let code = |rule| project.quis(&["estimate", "--at-least", &between, "--rule", rule]).code;
    assert_eq!((deciding < printed, code("nightly"), code("once")), (true, 3, 0));
}

/// Two weeks of 1,000 items, of which 70% and then 80% are good. The reviewer is right on 19 in 20 and, in the second
/// week, passes every failure if it `slips`.
fn two_weeks(labels: [usize; 2], slips: bool) -> Scratch {
    let (mut evals, mut gold) = (Vec::new(), Vec::new());
    for (week, number) in [0, 1].into_iter().flat_map(|week| (0..1000).map(move |number| (week, number))) {
        let (item, is_good) = (format!("{week}-{number}"), number % 10 < 7 + week);
        let passes = (is_good != (number / 10 % 20 == 3)) || (slips && week == 1);
        let time = format!("2026-03-{:02}T12:00:00Z", 3 + 7 * week);
        evals.push(json!({"item": item, "label": passes, "timestamp": time}));
        gold.extend((number < labels[week]).then(|| json!({"item": item, "label": is_good, "source": "human"})));
    }
    Scratch::project(&evals, &gold, "by = ['week']\ntrust.max_shift = 1")
}

#[test]
fn assume_stable_lends_the_error_rates_to_a_slice_unless_its_labels_contradict_them() {
    let second_week =
        |project: &Scratch, flags: &[&str]| project.quis(&[&["estimate"], flags].concat()).json["estimates"][1].clone();
    let unlabelled = two_weeks([600, 0], false);
    assert!(second_week(&unlabelled, &[])["estimate"]["value"].is_null());
    let lent = second_week(&unlabelled, &["--assume-stable"]);
    assert!(lent["assumes_stable"] == true && holds(&lent["estimate"], 0.8), "{lent}");
    let contradicted = second_week(&two_weeks([900, 40], true), &["--assume-stable"]);
    assert!(contradicted["estimate"]["value"].is_null(), "{contradicted}");
}

#[test]
fn since_limits_the_period() {
    let found = two_weeks([100, 100], false).quis(&["estimate", "--since", "2026-03-09"]).json;
    assert_eq!((found["estimates"].as_array().unwrap().len(), &found["estimates"][0]["judged"]), (1, &json!(1000)));
}
