//! Each audit on simulated reviewers that have its fault, and on ones that only look as if they had.

use fastrand::Rng;
use quis::{
    Report,
    report::{Audit, Verdict},
};
use serde_json::{Value, json};

use crate::support::*;

fn audit<'a>(report: &'a Report, name: &str) -> &'a Audit {
    report.audits.iter().find(|audit| audit.name == name).unwrap()
}

fn fires(evals: &[Value], gold: &[Value], code: &str) -> bool {
    finding(&assess(evals, gold, ""), code).is_some()
}

/// Gives each row the fields that `extra` makes of its position.
fn each(rows: Vec<Value>, extra: impl Fn(usize) -> Value) -> Vec<Value> {
    rows.into_iter().enumerate().flat_map(|(at, row)| with(vec![row], extra(at))).collect()
}

fn passes(count: usize, mut passes: impl FnMut(usize) -> bool) -> Vec<&'static str> {
    (0..count).map(|at| if passes(at) { "pass" } else { "fail" }).collect()
}

fn choices(count: usize, mut is_a: impl FnMut(usize) -> bool) -> Vec<&'static str> {
    (0..count).map(|at| if is_a(at) { "a" } else { "b" }).collect()
}

/// `labels`, each turned over with the given chance.
fn noisy(labels: &[&str], chance: f64, random: &mut Rng) -> Vec<&'static str> {
    passes(labels.len(), |at| (labels[at] == "pass") != (random.f64() < chance))
}

/// Both orders of 100 pairs. On the first `swayed` the reviewer takes whichever comes first.
fn swapped(swayed: usize) -> (Vec<Value>, Vec<Value>) {
    let shown = |order| {
        let said = choices(100, |at| if at < swayed { order == "ab" } else { at % 2 == 0 });
        rows(&said, json!({"order": order}))
    };
    ([shown("ab"), shown("ba")].concat(), human(&choices(100, |at| at % 2 == 0)))
}

#[test]
fn an_audit_without_its_fields_says_what_it_needs() {
    let report = assess(&judged("j", &truth(40)), &human(&truth(40)), "");
    for (name, field) in [("position", "`order`"), ("length", "`length`"), ("self_preference", "`author`")] {
        let idle = audit(&report, name);
        assert!(idle.examined == 0 && idle.needs.as_ref().unwrap().contains(field), "{idle:?}");
    }
    assert_eq!(report.trust[0].position, None);
}

#[test]
fn position_bias_is_measured_and_explains_the_failure() {
    let (evals, gold) = swapped(80);
    let report = assess(&evals, &gold, "");
    let (cell, position) = (&report.trust[0], report.trust[0].position.as_ref().unwrap());
    assert_close(position.first.value(), 0.9);
    assert_close(position.consistent.value(), 0.2);
    assert!(finding(&report, "position_bias").unwrap().message.contains("90% of 200 choices to the first"));
    assert!(cell.verdict == Verdict::Fail && cell.explanation.contains("shown first"), "{cell:?}");
    assert!(fires(&evals, &[], "position_bias"));
    assert!(!fires(&swapped(3).0, &gold, "position_bias"));
}

#[test]
fn a_better_candidate_that_always_comes_first_is_not_position_bias() {
    let best = choices(200, |at| at % 5 > 0);
    let evals = rows(&best, json!({"order": "ab"}));
    assert!(!fires(&evals, &human(&best), "position_bias") && !fires(&evals, &[], "position_bias"));
    assert!(fires(&evals, &human(&choices(200, |at| at % 5 > 2)), "position_bias"));
}

#[test]
fn copies_of_a_few_items_raise_no_finding() {
    let (evals, gold) = swapped(80);
    assert!(!fires(&each(evals, |at| json!({"group": at % 100 / 20})), &gold, "position_bias"));
}

#[test]
fn a_retired_reviewer_is_audited_but_raises_no_finding() {
    let (evals, gold) = swapped(80);
    let report = assess(&evals, &gold, "trust.retired = ['judge']");
    assert!(audit(&report, "position").results[0].measures[0].flagged);
    assert_eq!(finding(&report, "position_bias"), None);
}

#[test]
fn length_and_authorship_count_only_beyond_what_people_show() {
    let mut random = Rng::with_seed(1);
    let good = passes(1000, |at| random.f64() < if at % 2 == 0 { 0.7 } else { 0.4 });
    let fair = noisy(&good, 0.25, &mut random);
    let swayed = passes(1000, |at| if at % 5 < 3 { at % 2 == 0 } else { good[at] == "pass" });
    let length: fn(usize) -> Value = |at| json!({"length": 900 - at % 2 * 700 + at % 7});
    let author = |at: usize| json!({"author": (["J", "other"][at % 2])});
    for (code, facts) in [("length_bias", length), ("self_preference", author)] {
        assert!(fires(&each(judged("j", &swayed), facts), &human(&good), code), "{code}");
        assert!(!fires(&each(judged("j", &fair), facts), &human(&good), code), "{code}");
    }
}

#[test]
fn length_and_authorship_are_audited_on_pairs() {
    let mut random = Rng::with_seed(2);
    let best = choices(400, |at| (at % 2 == 0) == (random.f64() < 0.65));
    let fair = choices(400, |at| (best[at] == "a") == (random.f64() < 0.8));
    let swayed = choices(400, |at| if at % 5 < 3 { at % 2 == 0 } else { best[at] == "a" });
    let facts = |at: usize| {
        let (a, b) = (["j", "x"][at % 2], ["x", "j"][at % 2]);
        json!({"length_a": 300 - at % 2 * 200, "length_b": 200, "author_a": a, "author_b": b})
    };
    for code in ["length_bias", "self_preference"] {
        assert!(fires(&each(judged("j", &swayed), facts), &human(&best), code), "{code}");
        assert!(!fires(&each(judged("j", &fair), facts), &human(&best), code), "{code}");
    }
}

#[test]
fn confidence_is_held_to_agreement_with_people() {
    let sure = |confidence: f64| rows(&flipped(&truth(200), 4), json!({"confidence": confidence}));
    let report = assess(&sure(0.95), &human(&truth(200)), "");
    assert!(
        finding(&report, "overconfident").unwrap().message.contains("95% sure on average and matched people on 75%")
    );
    assert!(!fires(&sure(0.75), &human(&truth(200)), "overconfident"));
    assert!(!fires(&sure(0.5), &human(&truth(200)), "overconfident"));
}

#[test]
fn the_corrected_rate_undoes_leniency_but_not_from_targeted_gold() {
    let (evals, gold) = (judged("j", &passes(1000, |at| at % 4 != 1)), human(&truth(200)));
    let corrected = |gold: &[Value]| assess(&evals, gold, "").trust[0].corrected.clone().unwrap().interval();
    let rate = corrected(&gold).unwrap();
    assert_close(rate.value, 0.5);
    assert!(rate.low > 0.4 && rate.high < 0.6, "{rate:?}");
    assert_eq!(corrected(&gold[..6]), None);
    assert_eq!(corrected(&with(gold, json!({"sampling": "targeted"}))), None);
}

#[test]
fn a_reviewer_that_disagrees_with_itself_is_told_so() {
    let evals = [judged("j", &truth(90)), judged("j", &flipped(&truth(90), 3))].concat();
    let report = assess(&evals, &human(&truth(90)), "");
    let result = &audit(&report, "self_consistency").results[0];
    assert_close(result.measures[0].estimate.value(), 1.0 / 3.0);
    assert_close(result.measures[1].estimate.value(), 2.0 / 3.0);
    assert!(report.trust[0].explanation.contains("agree with itself"), "{:?}", report.trust[0]);
}

#[test]
fn people_who_disagree_are_named_before_the_reviewer_is_blamed() {
    let mut random = Rng::with_seed(3);
    let mut run = |people_err, reviewer_errs| {
        let person =
            |name| rows(&noisy(&truth(300), people_err, &mut random), json!({"reviewer": name, "source": "human"}));
        let gold = ["h1", "h2", "h3"].map(person).concat();
        assess(&judged("j", &noisy(&truth(300), reviewer_errs, &mut random)), &gold, "")
    };
    let (muddled, clear) = (run(0.3, 0.2), run(0.02, 0.35));
    assert!(finding(&muddled, "humans_disagree").is_some() && finding(&clear, "humans_disagree").is_none());
    assert!(muddled.trust[0].why.starts_with("People disagree"), "{:?}", muddled.trust[0]);
    assert!(clear.trust[0].verdict == Verdict::Fail && clear.trust[0].why.starts_with("It "));
    assert!(muddled.next_step.contains("People do not agree") && !clear.next_step.contains("People do not agree"));
    assert!(audit(&muddled, "human_ceiling").results[0].summary.contains("passes the Alternative"));
    assert!(audit(&clear, "human_ceiling").results[0].summary.contains("fails the Alternative"));
}

#[test]
fn an_offset_or_a_pass_mark_is_offered_and_confers_no_trust() {
    let theirs: Vec<_> = (0..210).map(|at| 1 + at % 7).collect();
    let evals = judged("j", &theirs.iter().map(|score| score + 3).collect::<Vec<_>>());
    for (setting, advice) in [("", "Taking 3 off its scores"), ("pass_mark = 6", "A pass mark of 9")] {
        let report = assess(&evals, &human(&theirs), &format!("[dimensions.overall]\nrange = [1, 10]\n{setting}"));
        let cell = &report.trust[0];
        assert!(cell.verdict == Verdict::Fail && cell.explanation.contains(advice), "{cell:?}");
        assert_close(audit(&report, "remedy").results[0].measures[1].estimate.value(), 1.0);
    }
}

#[test]
fn a_pass_mark_fitted_to_noise_is_no_remedy() {
    let mut random = Rng::with_seed(4);
    for _ in 0..10 {
        let evals = judged("j", &(0..60).map(|_| random.f64()).collect::<Vec<_>>());
        let report = assess(&evals, &human(&truth(60)), "dimensions.overall.pass_mark = 0.5");
        assert!(!audit(&report, "remedy").results[0].measures[0].flagged);
    }
}

#[test]
fn a_weak_slice_is_found_and_chance_among_many_is_not() {
    let mut random = Rng::with_seed(6);
    let said = noisy(&truth(1000), 0.15, &mut random);
    let by_topic = |said: &[&str]| {
        let evals = each(judged("j", said), |at| json!({"topic": format!("t{}", at / 20)}));
        assess(&evals, &human(&truth(1000)), "by = ['topic']")
    };
    assert_eq!(finding(&by_topic(&said), "weak_slice"), None);
    let report = by_topic(&[&flipped(&truth(20), 1), &said[20..]].concat());
    assert!(finding(&report, "weak_slice").unwrap().message.contains("0% of 20 items with topic = t0"));
}

#[test]
fn a_slice_of_scores_is_weak_by_the_size_of_its_misses() {
    // It misses every other item everywhere, by two points on the rest and by six on the slice.
    let people: Vec<_> = (0..150).map(|at| at % 4 + 1).collect();
    let miss = |at: usize| (at % 2) as i32 * if at < 30 { 6 } else { 2 };
    let said: Vec<_> = (0..150).map(|at| people[at] + miss(at)).collect();
    let evals = each(judged("j", &said), |at| json!({"topic": format!("t{}", at / 30)}));
    let report = assess(&evals, &human(&people), "by = ['topic']");
    assert!(finding(&report, "weak_slice").unwrap().message.contains("topic = t0"));
}

#[test]
fn a_few_pairs_in_both_orders_can_show_position_bias() {
    let (evals, gold) = swapped(100);
    assert!(fires(&keep(evals, |at| at % 100 < 9), &gold[..9], "position_bias"));
}

#[test]
fn an_item_that_was_labelled_in_many_rounds_counts_once_toward_an_offset() {
    let (mut evals, mut gold) = (Vec::new(), Vec::new());
    for item in 0..60 {
        let (rounds, offset) = if item < 48 { (1, 2) } else { (7, 0) };
        for round in 1..=rounds {
            evals.push(json!({"item": item, "round": round, "score": item % 7 + 1 + offset}));
            gold.push(json!({"item": item, "round": round, "score": item % 7 + 1, "source": "human"}));
        }
    }
    let report = assess(&evals, &gold, "");
    assert!(audit(&report, "remedy").results[0].summary.starts_with("Taking 2 off"), "{:?}", audit(&report, "remedy"));
}
