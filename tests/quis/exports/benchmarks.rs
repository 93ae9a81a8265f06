//! MT-Bench and Arena-Hard, whose items are named by several fields and whose pairs come in either order.

use super::*;

#[test]
fn mt_bench_pairs_meet_their_votes_whichever_model_each_names_first() {
    let report = report(fixture("mt-bench.jsonl"), &[]);
    assert_paired_with_one_failure(&report, "mt-bench", "mock-judge");
    assert_eq!(cell(&report, "mock-judge")["position"]["consistent"]["value"], 1.0);
}

#[test]
fn an_mt_bench_vote_is_a_person_s_only_under_one_of_its_names_for_people() {
    for (name, human) in [("author_12", 4), ("expert-model", 0), ("gpt4_pair", 0)] {
        assert_eq!(report(edited("mt-bench.jsonl", "expert_0", name), &[])["gold"]["human"], human, "{name}");
    }
}

#[test]
fn an_mt_bench_score_of_minus_one_is_a_failed_review() {
    let judgment = |(n, score): (usize, i32)| {
        let judge = ["mock-judge", ["single-v1", "single-v1-multi-turn"][n % 2]];
        format!("{}\n", json!({"question_id": n / 2, "model": "m", "turn": n % 2 + 1, "judge": judge, "score": score}))
    };
    let export: String = [9, 9, 2, 2, -1].into_iter().enumerate().map(judgment).collect();
    let gold = "item,source,score\n0/m/1,human,9\n0/m/2,human,2\n1/m/1,human,2\n1/m/2,human,2\n";
    assert_paired_with_one_failure(&report_with_gold(export, gold, &[]), "mt-bench", "mock-judge");
}

#[test]
fn arena_hard_s_second_game_is_mapped_back_to_the_models() {
    let gold = GOLD.replace(",human,", "/mock-y/mock-x,human,").replace("pass", "a").replace("fail", "b");
    let report = report_with_gold(fixture("arena-hard.jsonl"), &gold, &[]);
    assert_paired_with_one_failure(&report, "arena-hard", "mock-judge");
    assert_eq!(cell(&report, "mock-judge")["position"]["consistent"]["value"], 1.0);
}
