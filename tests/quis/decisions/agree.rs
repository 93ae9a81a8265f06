use super::*;

fn people<T: Clone + Into<Value>>(ratings: &[Vec<T>]) -> Vec<Value> {
    let person = |(values, number): (&Vec<T>, u8)| with(human(values), json!({"reviewer": format!("h{number}")}));
    ratings.iter().zip(1..).flat_map(person).collect()
}

fn agree(gold: &[Value]) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("gold.jsonl", lines(gold));
    scratch.quis(&["agree", "--gold", "gold.jsonl"])
}

/// `alpha` in the krippendorff package, `fleiss_kappa` in statsmodels, and `cohen_kappa_score` in scikit-learn.
#[test]
fn the_figures_match_other_packages() {
    let found = agree(&people(&[true_scores(), moved_scores(3, 1), moved_scores(7, 2), moved_scores(4, 4)])).json;
    let section = &found["agree"][0];
    for (level, expected) in [("nominal", 0.57899477), ("ordinal", 0.616794234), ("interval", 0.616547241)] {
        assert_close(section["alpha"][level]["value"].as_f64(), expected);
    }
    assert_close(section["fleiss"]["value"].as_f64(), 0.578115845);
    assert_eq!([&section["pairs"][3]["a"], &section["pairs"][3]["b"]], ["h2", "h3"]);
    assert_close(section["pairs"][3]["kappa"]["value"].as_f64(), 0.508368201);
}

#[test]
fn the_verdict_follows_the_bounds_of_alpha_with_no_reviewer_at_all() {
    let code = |items, every| agree(&people(&[truth(items), flipped(&truth(items), every)])).code;
    assert_eq!([code(200, 25), code(200, 3), code(10, 25)], [0, 1, 3]);
    let alone = agree(&human(&truth(200)));
    assert!(alone.code == 3 && alone.stderr.contains("second person"), "{alone:?}");
}

#[test]
fn machine_and_targeted_labels_do_not_count() {
    for extra in [json!({"source": "model"}), json!({"sampling": "targeted"})] {
        let second = with(with(human(&truth(200)), json!({"reviewer": "h2"})), extra);
        assert_eq!(agree(&[human(&truth(200)), second].concat()).code, 3);
    }
}

#[test]
fn a_careless_person_is_named_with_what_to_discuss() {
    let truth = truth(200);
    let careful = [truth.clone(), flipped(&truth, 25), flipped(&truth, 23)];
    assert_eq!(agree(&people(&careful)).json["agree"][0]["outliers"], json!([]));
    let found = agree(&people(&[&careful[..], &[flipped(&truth, 2)]].concat())).json;
    let section = &found["agree"][0];
    assert_eq!(section["outliers"], json!(["h4"]));
    assert_eq!((&section["confused"][0]["a"], &section["confused"][0]["items"]), (&json!("fail"), &json!(108)));
    assert_eq!(section["discuss"][0]["ratings"], "fail (h3, h4), pass (h1, h2)");
}

#[test]
fn the_rounds_of_one_item_are_not_independent_items() {
    let in_round = |round| with(people(&[truth(4), truth(4)]), json!({"round": round}));
    let found = agree(&(1..=20).flat_map(in_round).collect::<Vec<_>>());
    let section = &found.json["agree"][0];
    assert_eq!((found.code, &section["items"], &section["pairs"][0]["n"]), (3, &json!(4), &json!(4)));
}

#[test]
fn too_few_groups_are_not_called_too_few_items() {
    let found = agree(&with(people(&[truth(200), truth(200)]), json!({"group": "one"})));
    assert!(found.json["agree"][0]["explanation"].as_str().unwrap().contains("200 items in 1 group"), "{found:?}");
}
