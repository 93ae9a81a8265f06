//! The validity study, small. The true figures come from the study's own arithmetic.

#[path = "../../examples/validity/study/mod.rs"]
mod study;

use quis::{Verdict, stats::betting::Claim};
use study::{
    PARTS, Size,
    exact::{pool::Pool, whole_runs::DrawnRows},
    looks::{Cell, RULES, whole_run},
    rates::chances_by_trial,
    rows::Rows,
    scenario::{OTHER_POLICIES, SCENARIOS},
    seeded,
    table::{EMPTY_PAGE, Rate, Row, Table},
    world::World,
};

use crate::support::{assert_close, assess, flipped, human, judged, repository, truth};

#[test]
fn a_small_study_keeps_every_promise_and_the_page_has_each_table() {
    let page = std::fs::read_to_string(repository().join("docs/validity-tables.md")).unwrap();
    for table in PARTS.iter().flat_map(|(_, part)| part(Size::Small)) {
        assert_eq!(table.broken_promises(), [""; 0]);
        assert!(page.contains(&format!("## {}\n", table.name)), "the page lacks {}", table.name);
        for row in &table.rows {
            assert!(page.contains(&format!("| {} |", row.name)), "the page lacks {}", row.name);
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
fn a_table_takes_the_place_of_its_own_and_of_no_other() {
    let table =
        |name, caption: &str| Table { name, caption: caption.into(), columns: vec!["a", "b"], rows: Vec::new() };
    let page = |first| table("Two", "kept").written_into(&table("One", first).written_into(EMPTY_PAGE));
    assert_eq!(table("One", "new").written_into(&page("old")), page("new"));
    assert!(page("new").contains("new") && page("new").contains("kept"));
}

/// By hand: of the eight runs of three fair tosses, HHT, HHH, HTH and THH have two heads by the third.
#[test]
fn the_chance_of_reaching_a_boundary_is_summed_exactly() {
    assert_eq!(chances_by_trial(&[2, 2, 2], 0.5), [0.0, 0.25, 0.5]);
}

#[test]
fn the_quick_looks_give_the_verdicts_of_whole_runs() {
    let (mut seen, mut rules_differed) = (Vec::new(), [false; 2]);
    for scenario in SCENARIOS.iter().chain(&OTHER_POLICIES) {
        for (kappa, looks) in [(0.2, [5, 25, 60]), (0.9, [20, 35, 70])] {
            let world = World::with_kappa(scenario, kappa);
            let mut rng = seeded(scenario, "both ways");
            let (mut cell, mut source) = (Cell::new(scenario), world.items(&mut rng));
            for labels in looks {
                cell.grow_to(labels, &mut source);
                let (whole, quick) = (RULES.map(|rule| whole_run(scenario, &cell.items, rule)), cell.verdicts());
                assert_eq!(whole.each_ref().map(|it| it.verdict), quick, "{}, {labels} labels", scenario.name);
                let bounds = [whole[1].kappa.clone(), cell.independent_table().kappa_bounds(whole[1].weights, 0.05)];
                let [low, quick_low] = bounds.map(|it| it.interval().map_or(0.0, |it| it.low));
                assert!((low - quick_low).abs() < 1e-6, "{}: {low} is not {quick_low}", scenario.name);
                (0..2).for_each(|rule| rules_differed[rule] |= quick[rule] != quick[rule + 1]);
                seen.extend(quick);
            }
        }
    }
    assert!([Verdict::Pass, Verdict::Fail, Verdict::Blocked].iter().all(|verdict| seen.contains(verdict)));
    assert_eq!(rules_differed, [true; 2]);
}

#[test]
fn the_quick_draws_give_the_wealth_of_whole_runs() {
    for name in ["80% pass", "1–5", "two humans, each 4% wrong", "pairs in both orders"] {
        let scenario = SCENARIOS.iter().find(|scenario| scenario.name == name).unwrap();
        let world = World::with_kappa(scenario, 0.85);
        let items = world.sample(1500, &mut seeded(scenario, "draws both ways"));
        let rows = Rows::new(scenario, &[]).rated("judge", "v1", &items, |item| item.said);
        let mut drawn = DrawnRows::open(scenario, rows.rated("peer", "v1", &items, |item| item.peer), 7, 40);
        drawn.label(0..9, &items);
        drawn.label(10..40, &items);
        let whole = drawn.rows.run(&drawn.settings).trust.remove(0).proof.unwrap();

        // A draw sorts its pool by id.
        let mut ids = Vec::from_iter(0..items.len());
        ids.sort_by_key(ToString::to_string);
        let pool = Pool::new(&world, &Vec::from_iter(ids.iter().map(|&id| items[id].clone())), 2);
        let is_skipped = |position: usize| format!("i{}", ids[position]) == drawn.queue[9].item;
        let quick = pool.draw(7, drawn.queue[39].ticket.unwrap() as usize, is_skipped);
        assert_close(whole.log_wealth_over, quick.log_wealth(Claim::Over, 0.6));
        assert_close(whole.log_wealth_under, quick.log_wealth(Claim::Under, 0.6));
    }
}

/// By a NumPy and SciPy version of the bound, 18 of 18 is 2.10 standard errors over 0.6, and 17 of 17 is 2.00.
#[test]
fn the_default_rule_trusts_eighteen_of_eighteen() {
    let verdict = |items| assess(&judged("j", &truth(items)), &human(&truth(items)), "").verdict;
    assert_eq!([verdict(17), verdict(18)], [Verdict::Blocked, Verdict::Pass]);
}

#[test]
fn labels_needed_allows_for_luck() {
    let needed = |said: &[&str]| assess(&judged("j", said), &human(&truth(said.len())), "").trust[0].labels_needed;
    // A reviewer that never erred would pass on 28.
    assert!(needed(&truth(6)).unwrap() > 40);
    // Kappa is 0.6 exactly, but the true one is unlikely to be.
    assert!((500..10_000).contains(&needed(&flipped(&truth(50), 5)).unwrap()));
}
