//! How often each rule on kappa is wrong, and how many labels it takes to be right.

use quis::Verdict;

use super::{
    Size, by_scenario, each,
    looks::{Cell, RULES, schedule},
    scenario::{OTHER_POLICIES, SCENARIOS, Scenario},
    seeded,
    table::{Rate, Row, Table, caption, median_labels, pooled},
    world::World,
};

const FALSE_VERDICTS: f64 = 0.05;
const TRUST_IN_A_WORSE_ONE: f64 = 0.02;
const LABELS_WHEN_BALANCED: f64 = 35.0;

/// Places in `looks::RULES`.
const NIGHTLY: usize = 0;
const ONCE: usize = 1;
const POINT: usize = 2;

/// The labels at which a single look is taken.
const SINGLE_LOOKS: [usize; 3] = [10, 30, 100];

/// What many runs of looks at one reviewer gave, by rule.
#[derive(Default)]
struct Outcomes {
    ever_trusted: [Rate; RULES.len()],
    /// At each of [`SINGLE_LOOKS`].
    trusted_at: [[Rate; SINGLE_LOOKS.len()]; RULES.len()],
    /// The last two are under the default rule. The labels are infinite for a run that never trusts.
    ever_failed: Rate,
    labels_until_trusted: Vec<f64>,
}

/// A failed reviewer is looked at again too, which is the worst case for false trust.
fn follow(scenario: &Scenario, kappa: f64, runs: usize, last: usize) -> Outcomes {
    let (world, mut outcomes) = (World::with_kappa(scenario, kappa), Outcomes::default());
    let mut rng = seeded(scenario, &format!("looks at {kappa:.2}"));
    for _ in 0..runs {
        let (mut cell, mut source) = (Cell::new(scenario), world.items(&mut rng));
        let (mut trusted, mut failed) = ([f64::INFINITY; RULES.len()], false);
        for labels in schedule(scenario, last) {
            cell.grow_to(labels, &mut source);
            let verdicts = cell.verdicts();
            failed |= verdicts[NIGHTLY] == Verdict::Fail;
            for (rule, verdict) in verdicts.into_iter().enumerate() {
                if verdict == Verdict::Pass {
                    trusted[rule] = trusted[rule].min(labels as f64);
                }
                if let Some(look) = SINGLE_LOOKS.iter().position(|&it| it == labels) {
                    outcomes.trusted_at[rule][look].add(verdict == Verdict::Pass);
                }
            }
            if kappa > scenario.min_kappa && trusted[NIGHTLY].is_finite() {
                break;
            }
        }
        outcomes.ever_trusted.iter_mut().zip(trusted).for_each(|(rate, labels)| rate.add(labels.is_finite()));
        outcomes.ever_failed.add(failed);
        outcomes.labels_until_trusted.push(trusted[NIGHTLY]);
    }
    outcomes
}

pub fn tables(size: Size) -> Vec<Table> {
    let scenarios = [&SCENARIOS[..], &OTHER_POLICIES].concat();
    let (last, longer) = size.pick((1000, 3000), (100, 100));
    let (runs, fewer) = (size.runs(1000, 20), size.runs(200, 9));
    let found = each(&scenarios, |scenario| {
        let threshold = scenario.min_kappa;
        [
            follow(scenario, threshold, runs, last),
            follow(scenario, threshold - 0.1, runs / 2, last.min(300)),
            follow(scenario, threshold - 0.2, runs / 2, SINGLE_LOOKS[0]),
            follow(scenario, 0.9, fewer, longer),
            follow(scenario, threshold + 0.15, fewer, longer),
        ]
    });
    let by_default = found.iter().enumerate().map(|(at, [on, under, _, good, fair])| {
        vec![
            on.ever_trusted[NIGHTLY].at_most(FALSE_VERDICTS),
            on.ever_failed.at_most(FALSE_VERDICTS),
            under.ever_trusted[NIGHTLY].at_most(TRUST_IN_A_WORSE_ONE),
            median_labels(good.labels_until_trusted.clone(), longer, (at == 0).then_some(LABELS_WHEN_BALANCED)),
            median_labels(fair.labels_until_trusted.clone(), longer, None),
        ]
    });
    let of_other_rules = |[on, under, weak, ..]: &[Outcomes; 5]| {
        let [_, at_30, at_100] = on.trusted_at[ONCE];
        [at_30, at_100, on.ever_trusted[ONCE], weak.trusted_at[POINT][0], under.ever_trusted[POINT]]
    };
    let [at_30, at_100, misused, weak, under] = pooled(&Vec::from_iter(found[..3].iter().map(of_other_rules)));
    let other_rules = [
        ("`once`, on the bar, at 30 labels", at_30.at_most(FALSE_VERDICTS)),
        ("`once`, on the bar, at 100 labels", at_100.at_most(FALSE_VERDICTS)),
        ("`once`, on the bar, misused at every look", misused.shown()),
        ("`point`, 0.2 under the bar, at 10 labels", weak.shown()),
        ("`point`, 0.1 under the bar, at every look", under.shown()),
    ];
    vec![
        Table {
            name: "The bar on kappa",
            caption: format!(
                "There is a look after every 5 labels up to 300, and then whenever they have grown by a tenth, up to \
                 {last} on the bar and 300 under it. On the bar, {} Under it there are half as many. The labels until a \
                 PASS are medians of {fewer} runs.",
                caption(runs, FALSE_VERDICTS)
            ),
            columns: vec![
                "Scenario",
                "On the bar: ever PASS",
                "ever FAIL",
                "0.1 under: ever PASS",
                "Labels: true 0.9",
                "0.15 over",
            ],
            rows: by_scenario(&scenarios, by_default),
        },
        Table {
            name: "Rules for one look",
            caption: "These figures pool the runs of the first three scenarios above.".into(),
            columns: vec!["Rule and reviewer", "PASS"],
            rows: other_rules.map(|(name, figure)| Row { name: name.into(), figures: vec![figure] }).into(),
        },
    ]
}
