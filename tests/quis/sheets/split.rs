//! The user's own split into train, dev and test.

use serde_json::json;

use super::*;

fn split() -> Cells {
    each(|row| ["train", "Dev", "test", "TEST"][row / 30].into())
}

fn only_test(cells: &Cells) -> Cells {
    each(|row| if row >= 60 { cells[row].clone() } else { String::new() })
}

#[test]
fn the_test_rows_decide_and_no_output_names_their_disagreements() {
    let (said, truth) = verdicts();
    let run = run_sheet(&[("id", &ids()), ("split", &split()), ("judge", &said), ("human", &truth)], &["human"]);
    assert_cells(&run, &[("judge", &only_test(&said), &truth)]);
    let mut shown =
        Vec::from_iter(run.0.trust[0].disagreements.iter().map(|it| it.item[1..].parse::<usize>().unwrap()));
    shown.sort_unstable();
    assert_eq!(shown, Vec::from_iter((0..60).filter(|&row| said[row] != truth[row])));
    assert!(run.1.contains("the test rows in split decide"), "{}", run.1);
}

#[test]
fn the_field_may_have_another_name_or_be_turned_off_and_one_side_alone_holds_nothing_out() {
    let (said, truth) = verdicts();
    for (name, values, setting, deciding) in [
        ("part", split(), "trust.split=part", only_test(&said)),
        ("split", split(), "trust.split=''", said.clone()),
        ("split", cycle(&["test"]), "trust.holdout=0", said.clone()),
        ("split", cycle(&["train", "dev"]), "trust.holdout=0", said.clone()),
        ("split", cycle(&["easy", "test"]), "trust.holdout=0", said.clone()),
    ] {
        let files = [("s.csv", csv(&[("id", &ids()), (name, &values), ("judge", &said), ("human", &truth)]))];
        let run = run_on(&files, &["s.csv", "--human-column", "human", "--set", setting]);
        assert_cells(&run, &[("judge", &deciding, &truth)]);
    }
}

#[test]
fn ids_may_start_again_in_each_split() {
    let (said, truth) = verdicts();
    let (numbers, split) = (each(|row| (row % 60).to_string()), each(|row| ["dev", "test"][row / 60].into()));
    let run = run_sheet(&[("id", &numbers), ("split", &split), ("judge", &said), ("human", &truth)], &["human"]);
    assert_cells(&run, &[("judge", &only_test(&said), &truth)]);
}

#[test]
fn beside_a_split_a_label_decides_only_if_it_is_of_a_test_item_or_quis_collected_it() {
    let mut gold = human(&truth(100));
    for (row, label) in gold.iter_mut().enumerate() {
        match row {
            0..20 => label["split"] = json!("dev"),
            20..50 => label["split"] = json!("test"),
            50..90 => {}
            _ => label["quis_format"] = json!(3),
        }
    }
    let mut evals = judged("bot", &truth(200));
    // The reviewer was tuned on this item, whatever its label says.
    evals[20]["split"] = json!("train");
    assert_eq!(assess(&evals, &gold, "").trust[0].n, 29 + 10);
}
