//! An inferred scale drops no score that people meant.

use quis::Verdict;

use crate::support::*;

#[test]
fn people_s_rare_scores_are_on_the_scale_and_codes_for_no_answer_are_not() {
    type Scores = &'static [f64];
    let cases: [(Scores, Scores, [f64; 3], u64); 8] = [
        (&[0.0, 1.0], &[-1.0], [-1.0, 1.0, 1.0], 201),
        (&[0.0, 1.0], &[2.0], [0.0, 5.0, 1.0], 201),
        (&[0.0, 1.0, 2.0], &[-1.0, -2.0], [-2.0, 2.0, 1.0], 202),
        (&[0.1, 0.9], &[-0.4], [-1.0, 1.0, 0.1], 201),
        (&[1.0, 9.0], &[12.0], [1.0, 12.0, 1.0], 201),
        (&[0.0, 8.0], &[55.0, 70.0, 95.0, 9999.0], [0.0, 100.0, 1.0], 203),
        (&[1.0, 5.0], &[99.0, 99.0, 999.0], [1.0, 5.0, 1.0], 200),
        (&[1.0, 5.0], &[-1.0], [1.0, 5.0, 1.0], 200),
    ];
    for (usual, rare, [low, high, step], pairs) in cases {
        let scores: Vec<_> = usual.iter().cycle().take(200).chain(rare).copied().collect();
        let report = assess(&judged("bot", &scores), &human(&scores), "");
        let scale = &report.dimensions[0];
        assert_eq!((scale.range, scale.step, report.trust[0].n), (Some([low, high]), Some(step), pairs), "{rare:?}");
    }
}

/// By hand, the mean distance is 20/200 between the pairs, and 0.55 by chance.
#[test]
fn a_reviewer_s_misses_on_the_rare_score_count() {
    let truth = [&[-1; 10][..], &[0; 90], &[1; 100]].concat();
    let said = [&[1; 10][..], &[0; 90], &[1; 100]].concat();
    let by_chance = 0.05 * (0.45 + 2.0 * 0.55) + 0.45 * 0.55 + 0.5 * 0.45;
    let report = assess(&judged("bot", &said), &human(&truth), "");
    assert_close(report.trust[0].kappa.value(), 1.0 - 0.1 / by_chance);
}

#[test]
fn a_denominator_is_part_of_the_rating() {
    let stars = |out_of: &str| Vec::from_iter((0..100).map(|item| format!("{}{out_of}", item % 5 + 1)));
    for (said, truth, toml, verdict) in [
        ("/5", "/5", "", Verdict::Pass),
        (" out of 5", "", "", Verdict::Pass),
        ("", "/5", "", Verdict::Pass),
        ("/10", "/5", "", Verdict::Blocked),
        ("%", "/5", "", Verdict::Blocked),
        ("/10", "", "dimensions.overall.range = [1, 5]", Verdict::Blocked),
    ] {
        let report = assess(&judged("bot", &stars(said)), &human(&stars(truth)), toml);
        assert_eq!(report.verdict, verdict, "{said} against {truth}");
    }
    let both = [judged("a", &stars("/5")), judged("b", &stars("/10"))].concat();
    let report = assess(&both, &human(&stars("")), "");
    assert_eq!(Vec::from_iter(report.trust.iter().map(|cell| cell.n)), [100, 0]);
    assert!(finding(&report, "off_scale").unwrap().message.contains("1/10 from b"));
}

#[test]
fn a_reviewer_that_never_gives_the_top_score_fails_and_another_scale_is_quoted_as_it_is() {
    let truth = [0, 1, 2, 2, 2].repeat(20);
    let harsh = assess(&judged("bot", &[1, 0, 0, 1].repeat(25)), &human(&truth), "");
    assert_eq!(harsh.trust[0].verdict, quis::Verdict::Fail);
    let fractions = assess(&judged("bot", &[0.1, 0.4, 0.9, 0.9, 0.9].repeat(20)), &human(&truth), "");
    assert!(fractions.trust[0].explanation.contains("up to 0.9, and people's up to 2."), "{:?}", fractions.trust[0]);
}

#[test]
fn no_range_has_more_levels_than_the_limit() {
    let report = assess(&judged("j", &[0, 511]), &human(&[0, 511]), "dimensions.overall.range = [0, 511]");
    assert_eq!(report.dimensions[0].step, Some(5.0));
}
