//! How often each rule is wrong, and how many labels it takes to be right.

use quis::Verdict;

use super::{
    Size, by_scenario, each,
    looks::{Cell, RULES, schedule},
    scenario::{OTHER_POLICIES, SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table, caption, median_labels, pooled},
    world::World,
};

const FALSE_VERDICTS: f64 = 0.05;
const TRUST_IN_A_WORSE_ONE: f64 = 0.02;
const LABELS_WHEN_BALANCED: f64 = 60.0;

/// Places in `looks::RULES`.
const NIGHTLY: usize = 0;
const ONCE: usize = 1;
const POINT: usize = 2;

/// The labels at which a single look is taken.
const SINGLE_LOOKS: [usize; 4] = [5, 10, 30, 100];

/// What many runs of looks at one reviewer gave, by rule.
#[derive(Default)]
struct Outcomes {
    ever_trusted: [Rate; 3],
    ever_failed: [Rate; 3],
    /// At each of [`SINGLE_LOOKS`].
    trusted_at: [[Rate; 4]; 3],
    /// Infinite for a run in which it never was.
    labels_until_trusted: [Vec<f64>; 3],
}

/// A failed reviewer is looked at again too, which is the worst case for false trust.
fn follow(scenario: &Scenario, kappa: f64, runs: usize, last: usize) -> Outcomes {
    let (world, mut outcomes) = (World::with_kappa(scenario, kappa), Outcomes::default());
    let mut rng = seeded(scenario, &format!("looks at {kappa:.2}"));
    for _ in 0..runs {
        let (mut cell, mut source) = (Cell::new(scenario), world.items(&mut rng));
        let (mut trusted, mut failed) = ([f64::INFINITY; 3], [false; 3]);
        for labels in schedule(scenario, last) {
            cell.grow_to(labels, &mut source);
            for (rule, verdict) in cell.verdicts().into_iter().enumerate() {
                if verdict == Verdict::Pass {
                    trusted[rule] = trusted[rule].min(labels as f64);
                }
                failed[rule] |= verdict == Verdict::Fail;
                if let Some(look) = SINGLE_LOOKS.iter().position(|&it| it == labels) {
                    outcomes.trusted_at[rule][look].add(verdict == Verdict::Pass);
                }
            }
            if kappa > scenario.min_kappa && trusted.iter().all(|labels| labels.is_finite()) {
                break;
            }
        }
        for rule in 0..RULES.len() {
            outcomes.ever_trusted[rule].add(trusted[rule].is_finite());
            outcomes.ever_failed[rule].add(failed[rule]);
            outcomes.labels_until_trusted[rule].push(trusted[rule]);
        }
    }
    outcomes
}

/// The rule that allows for many looks is held to `limit`.
fn ever(rates: &[Rate; 3], limit: f64) -> [Figure; 2] {
    [rates[NIGHTLY].at_most(limit), rates[POINT].shown()]
}

fn labels(outcomes: &Outcomes, rule: usize, last: usize, most: Option<f64>) -> Figure {
    median_labels(outcomes.labels_until_trusted[rule].clone(), last, most)
}

pub fn tables(size: Size) -> Vec<Table> {
    let scenarios = [&SCENARIOS[..], &OTHER_POLICIES].concat();
    let (last, longer) = size.pick((1000, 3000), (100, 100));
    let [on_runs, under_runs, weak_runs, good_runs] = size.pick([2000, 1000, 1000, 400], [40, 15, 5, 9]);
    let found = each(&scenarios, |scenario| {
        let threshold = scenario.min_kappa;
        [
            follow(scenario, threshold, on_runs, last),
            follow(scenario, threshold - 0.1, under_runs, last.min(300)),
            follow(scenario, threshold - 0.2, weak_runs, 30),
            follow(scenario, 0.9, good_runs, longer),
            follow(scenario, threshold + 0.15, good_runs / 2, longer),
        ]
    });
    let table = |name, caption, columns: &[_], figures: &dyn Fn(usize, &[Outcomes; 5]) -> Vec<Figure>| Table {
        name,
        caption,
        columns: [&["Scenario"], columns].concat(),
        rows: by_scenario(&scenarios, found.iter().enumerate().map(|(at, found)| figures(at, found))),
    };
    let mut tables = vec![
        table(
            "false trust",
            format!("On the threshold, {} Under it, {}", caption(on_runs, 0.05), caption(under_runs, 0.02)),
            &["On it: `nightly`", "`point`", "0.1 under: `nightly`", "`point`"],
            &|_, [on, under, ..]| {
                [ever(&on.ever_trusted, FALSE_VERDICTS), ever(&under.ever_trusted, TRUST_IN_A_WORSE_ONE)].concat()
            },
        ),
        table("false failure", caption(on_runs, 0.05), &["`nightly`", "`point`"], &|_, [on, ..]| {
            ever(&on.ever_failed, FALSE_VERDICTS).into()
        }),
        table(
            "one look",
            format!("For `once`, {} For `point`, {}", caption(on_runs, 0.05), caption(weak_runs, 0.3)),
            &["`once`, on it: 30 labels", "100", "every look", "`point`, 0.2 under: 5 labels", "10", "30"],
            &|_, [on, _, weak, ..]| {
                let once = on.trusted_at[ONCE][2..].iter().map(|rate| rate.at_most(FALSE_VERDICTS));
                let point = weak.trusted_at[POINT][..3].iter().map(|rate| rate.shown());
                once.chain([on.ever_trusted[ONCE].shown()]).chain(point).collect()
            },
        ),
        table(
            "labels",
            format!("Medians of {good_runs} runs at 0.9, and of {} at 0.15 over the threshold.", good_runs / 2),
            &["True 0.9: `nightly`", "`point`", "0.15 over: `nightly`", "`point`"],
            &|at, [.., good, fair]| {
                let most = |rule| (at == 0 && rule != POINT).then_some(LABELS_WHEN_BALANCED);
                let rules = [NIGHTLY, POINT];
                [rules.map(|it| labels(good, it, longer, most(it))), rules.map(|it| labels(fair, it, longer, None))]
                    .concat()
            },
        ),
    ];
    let all = |rates: fn(&[Outcomes; 5]) -> [Rate; 3]| pooled(&found.iter().map(rates).collect::<Vec<_>>());
    let total = |figures: Vec<Figure>| Row { name: "all".into(), figures };
    let (on, under) = (all(|[on, ..]| on.ever_trusted), all(|[_, under, ..]| under.ever_trusted));
    tables[0].rows.push(total([ever(&on, FALSE_VERDICTS), ever(&under, TRUST_IN_A_WORSE_ONE)].concat()));
    tables[1].rows.push(total(ever(&all(|[on, ..]| on.ever_failed), FALSE_VERDICTS).into()));
    tables
}
