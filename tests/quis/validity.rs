//! The validity study, small. The true figures come from the study's own arithmetic.

#[path = "../../examples/validity/study/mod.rs"]
mod study;

use quis::Verdict;
use study::{
    PARTS, Size,
    looks::{Cell, RULES, whole_run},
    scenario::{OTHER_POLICIES, SCENARIOS},
    seeded,
    table::{Rate, Row, Table},
    world::World,
};

use crate::support::{assess, flipped, human, judged, repository, truth};

#[test]
fn a_small_study_keeps_every_promise_and_the_page_has_each_table() {
    let page = std::fs::read_to_string(repository().join("docs/validity.md")).unwrap();
    for table in PARTS.iter().flat_map(|(_, part)| part(Size::Small)) {
        assert_eq!(table.broken_promises(), [""; 0]);
        table.written_into(&page).unwrap();
        for row in &table.rows {
            assert!(page.contains(&format!("| {} |", row.name)), "docs/validity.md lacks {}", row.name);
        }
    }
}

#[test]
fn a_promise_is_broken_beyond_chance_only() {
    let broken = |times| {
        let rows = vec![Row { name: "row".into(), figures: vec![Rate { times, runs: 1000 }.at_most(0.05)] }];
        Table { name: "table", caption: String::new(), columns: vec!["", "rate"], rows }.broken_promises()
    };
    assert_eq!((broken(55), broken(90)), (vec![], vec!["table, row, rate: 9.0%".to_string()]));
}

#[test]
fn the_quick_looks_give_the_verdicts_of_whole_runs() {
    let (mut seen, mut rules_differed) = (Vec::new(), [false; 3]);
    for scenario in SCENARIOS.iter().chain(&OTHER_POLICIES) {
        for (kappa, looks) in [(0.2, [5, 25, 60]), (0.9, [20, 35, 70])] {
            let world = World::with_kappa(scenario, kappa);
            let mut rng = seeded(scenario, "both ways");
            let (mut cell, mut source) = (Cell::new(scenario), world.items(&mut rng));
            for labels in looks {
                cell.grow_to(labels, &mut source);
                let (whole, quick) = (RULES.map(|rule| whole_run(scenario, &cell.items, rule)), cell.verdicts());
                assert_eq!(whole.each_ref().map(|it| it.verdict), quick, "{}, {labels} labels", scenario.name);
                let bounds = [whole[2].kappa.clone(), cell.independent_table().kappa_bounds(whole[2].weights, 0.05)];
                let [low, quick_low] = bounds.map(|it| it.interval().map_or(0.0, |it| it.low));
                assert!((low - quick_low).abs() < 1e-6, "{}: {low} is not {quick_low}", scenario.name);
                (0..3).for_each(|rule| rules_differed[rule] |= quick[rule] != quick[rule + 1]);
                seen.extend(quick);
            }
        }
    }
    assert!([Verdict::Pass, Verdict::Fail, Verdict::Blocked].iter().all(|verdict| seen.contains(verdict)));
    assert_eq!(rules_differed, [true; 3]);
}

/// By a NumPy and SciPy version of the bound, 18 of 18 is 2.10 standard errors over 0.6, and 17 of 17 is 2.00.
#[test]
fn the_early_rule_trusts_eighteen_of_eighteen() {
    let under = |rule, items| {
        assess(&judged("j", &truth(items)), &human(&truth(items)), &format!("trust.rule = '{rule}'")).verdict
    };
    assert_eq!([under("early", 17), under("early", 18)], [Verdict::Blocked, Verdict::Pass]);
    assert_eq!(under("nightly", 18), Verdict::Blocked);
}

#[test]
fn labels_needed_allows_for_luck() {
    let needed = |said: &[&str]| assess(&judged("j", said), &human(&truth(said.len())), "").trust[0].labels_needed;
    // A reviewer that never erred would pass on 28.
    assert!(needed(&truth(6)).unwrap() > 40);
    // Kappa is 0.6 exactly, but the true one is unlikely to be.
    assert!((500..10_000).contains(&needed(&flipped(&truth(50), 5)).unwrap()));
}
