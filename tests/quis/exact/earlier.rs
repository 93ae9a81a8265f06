//! Labels from before a draw count toward its proof only if they are a uniform sample of its pool.

use super::*;

fn without_a_draw(evals: &[Value]) -> Scratch {
    Scratch::project(evals, &[], "state = 'state'")
}

/// Opens a draw, and gives the earlier labels that count.
fn counted(project: &Scratch, flags: &[&str]) -> u64 {
    assert_eq!(project.quis(&[&["draw", "open"], flags].concat()).code, 0);
    exact(project).proof.unwrap().earlier_labels
}

#[test]
fn the_first_items_of_the_queue_or_any_uniform_sample_count_unless_the_user_says_otherwise() {
    let spread: Vec<_> = (0..100).map(|step| json!({"item": format!("i{}", step * 29 + 50)})).collect();
    for (flags, expected) in [(&[][..], (100, Verdict::Pass)), (&["--without-earlier-labels"], (0, Verdict::Blocked))] {
        for from_queue in [true, false] {
            let project = without_a_draw(&reviews(ITEMS));
            label(&project, &if from_queue { queue(&project, 100) } else { spread.clone() }, rating);
            assert_eq!((counted(&project, flags), exact(&project).verdict), expected);
        }
    }
}

#[test]
fn labels_with_skips_from_a_smaller_log_or_from_one_end_of_it_do_not_count() {
    let skipping = without_a_draw(&reviews(ITEMS));
    label(
        &skipping,
        &Vec::from_iter(queue(&skipping, 500).into_iter().filter(|it| !number(it).is_multiple_of(7))),
        rating,
    );

    let grown = without_a_draw(&reviews(400));
    label(&grown, &queue(&grown, 60), rating);
    grown.write("evals.jsonl", lines(&reviews(ITEMS)));

    let at_one_end = without_a_draw(&reviews(ITEMS));
    label(&at_one_end, &Vec::from_iter((0..60).map(|item| json!({"item": format!("i{item}")}))), rating);
    assert_eq!([skipping, grown, at_one_end].map(|project| counted(&project, &[])), [0; 3]);
}

#[test]
fn labels_on_a_slice_do_not_count() {
    let mut evals = reviews(ITEMS);
    evals.iter_mut().enumerate().for_each(|(item, row)| row["area"] = json!(item % 11));
    let project = without_a_draw(&evals);
    let served = project.quis(&["queue", "--limit", "60", "--slice", "area=3"]).json["queue"]["items"].take();
    label(&project, served.as_array().unwrap(), rating);
    assert_eq!(counted(&project, &[]), 0);
}
