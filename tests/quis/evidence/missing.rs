//! A label with no usable review counts as a miss, and a PASS has to survive that.

use quis::report::Unused;

use super::*;

const ITEMS: usize = 240;

/// A reviewer that is right on every item, apart from the third that `spoil` changes or deletes.
fn spoiled(spoil: impl Fn(Vec<Value>) -> Vec<Value>) -> Vec<Value> {
    let rows = || judged("j", &truth(ITEMS));
    [keep(rows(), |item| item % 3 > 0), spoil(keep(rows(), |item| item % 3 == 0))].concat()
}

fn gold() -> Vec<Value> {
    human(&truth(ITEMS))
}

#[test]
fn every_way_of_going_missing_withholds_a_pass_under_its_own_name() {
    let in_capitals = |rows: Vec<Value>| -> Vec<_> {
        let renamed =
            |row: Value| with(vec![row.clone()], json!({"item": row["item"].as_str().unwrap().to_uppercase()}));
        rows.into_iter().flat_map(renamed).collect()
    };
    let hashed = |rows, hash: &str| with(rows, json!({"content_hash": hash}));
    let revised_gold = [keep(gold(), |item| item % 3 > 0), hashed(keep(gold(), |item| item % 3 == 0), "old")].concat();
    let ways = [
        (spoiled(|_| Vec::new()), gold(), Unused::NotRated, "uneven_coverage"),
        (spoiled(in_capitals), gold(), Unused::IdDiffers, "no_overlap"),
        (spoiled(|rows| with(rows, json!({"status": "timeout"}))), gold(), Unused::Errored, "errored_reviews"),
        (spoiled(|rows| hashed(rows, "new")), revised_gold, Unused::ContentChanged, "content_changed"),
    ];
    for (evals, gold, cause, code) in ways {
        let report = assess(&evals, &gold, "trust.min_answered = 0.5");
        assert_eq!((reasons(&report), cell(&report).unused.counts[&cause]), (vec![code.into()], 80));
        assert_eq!(
            (cell(&report).n, cell(&report).kappa.value()),
            (160, Some(1.0)),
            "the figures are those of the pairs"
        );
    }
}

#[test]
fn stragglers_do_not_matter_and_the_items_to_rate_are_listed() {
    let report = assess(&judged("j", &truth(ITEMS))[2..], &gold(), "");
    assert_eq!((report.verdict, &cell(&report).unused.to_rate), (Verdict::Pass, &vec!["i0".to_owned(), "i1".into()]));
}

#[test]
fn on_scores_a_miss_is_the_furthest_rating_that_the_reviewer_uses() {
    let verdict =
        |every| assess(&keep(judged("j", &scores(ITEMS)), |item| item % every > 0), &human(&scores(ITEMS)), "").verdict;
    assert_eq!([verdict(5), verdict(41)], [Verdict::Blocked, Verdict::Pass]);
}

#[test]
fn a_user_may_vouch_that_a_random_part_was_rated_and_still_require_coverage() {
    let (evals, vouched) = (spoiled(|_| Vec::new()), "trust.missing_at_random = true");
    assert_eq!(assess(&evals, &gold(), vouched).verdict, Verdict::Pass);
    let with_coverage = |share| reasons(&assess(&evals, &gold(), &format!("{vouched}\ntrust.min_coverage = {share}")));
    assert_eq!([with_coverage(0.66), with_coverage(0.67)], [vec![], vec!["low_coverage"]]);
}

#[test]
fn a_label_from_before_the_reviewer_began_is_not_owed() {
    let on = |day: u32, rows| with(rows, json!({"timestamp": format!("2026-03-{day:02}T00:00:00Z")}));
    let evals = on(10, spoiled(|_| Vec::new()));
    let labelled_on =
        |day| [on(11, keep(gold(), |item| item % 3 > 0)), on(day, keep(gold(), |item| item % 3 == 0))].concat();
    let report = assess(&evals, &labelled_on(1), "");
    assert_eq!((report.verdict, cell(&report).unused.counts[&Unused::Earlier]), (Verdict::Pass, 80));
    assert_eq!(reasons(&assess(&evals, &labelled_on(12), "")), ["uneven_coverage"]);
}

#[test]
fn a_label_outside_the_declared_scope_is_not_owed_and_the_verdict_names_the_scope() {
    let own = with(spoiled(|_| Vec::new()), json!({"area": "docs"}));
    let others = with(keep(judged("other", &truth(ITEMS)), |item| item % 3 == 0), json!({"area": "code"}));
    let evals = [own, others].concat();
    assert_eq!(reasons(&assess(&evals, &gold(), "")), ["uneven_coverage"]);
    let report = assess(&evals, &gold(), "trust.scope.j = { area = 'docs' }");
    assert_eq!((cell(&report).verdict, cell(&report).scope.as_deref()), (Verdict::Pass, Some("area = docs")));
}
