//! Whole runs on labels from a weighted draw: whether the figures that weigh those labels are unbiased and cover.

use quis::{
    CompareRequest, DrawRequest, EstimateRequest, LabelRequest, Settings, Verdict, report::QueueItem, settings::Rule,
    stats::Estimate,
};
use tempfile::TempDir;

use super::super::{
    Size, by_scenario, each,
    rows::Rows,
    scenario::{SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Table, caption},
    world::{Item, World},
};

const KAPPA: f64 = 0.6;
const PEER_KAPPA: f64 = 0.8;

/// The labels at each look of the nightly rule. The estimates are taken at the last.
const LOOKS: [usize; 3] = [50, 100, 200];

/// Every other run has this many uniform labels from before its draw.
const EARLIER_LABELS: usize = 30;

/// Rows with an open draw.
pub struct DrawnRows<'a> {
    pub rows: Rows<'a>,
    pub settings: Settings,
    /// What the draw serves, in order.
    pub queue: Vec<QueueItem>,
    _state: TempDir,
}

impl<'a> DrawnRows<'a> {
    pub fn open(scenario: &Scenario, rows: Rows<'a>, seed: u64, labels: usize) -> Self {
        let (state, mut settings) = (TempDir::new().unwrap(), scenario.settings());
        (settings.state, settings.as_of) = (Some(state.path().into()), Some("2026-01-01T00:00:00Z".into()));
        let (mut draw, mut request) = (DrawRequest::default(), LabelRequest::default());
        (draw.ids_only, draw.seed, request.ids_only) = (true, Some(seed), true);
        let opened = rows.read(&settings).open_draw(&draw).unwrap();
        assert_eq!(opened.verdict, Verdict::Pass, "{}: {}", scenario.name, opened.reason);
        let queue = rows.assess(&settings).queue(&request, labels).unwrap().section.items.unwrap();
        Self { rows, settings, queue, _state: state }
    }

    /// Adds people's votes on these places of the queue.
    pub fn label(&mut self, places: std::ops::Range<usize>, items: &[Item]) {
        for served in self.queue.iter().take(places.end).skip(places.start) {
            let draw = served.draw.as_ref().map(|draw| format!(r#","sampling":"weighted","draw":"{draw}""#));
            let id: usize = served.item[1..].parse().unwrap();
            self.rows.label((id, &items[id]), &draw.unwrap_or_default());
        }
    }
}

/// How one figure stood to the truth over many runs.
#[derive(Default)]
struct Errors {
    errors: Vec<f64>,
    held: Rate,
}

impl Errors {
    fn add(&mut self, estimate: &Estimate, truth: f64) {
        if let Some(found) = estimate.interval() {
            self.errors.push(found.value - truth);
            self.held.add(found.low - 1e-9 <= truth && truth <= found.high + 1e-9);
        }
    }

    /// The mean error, held to a hundredth, and the coverage, held to two points under `level`.
    fn figure(&self, level: f64) -> [Figure; 2] {
        let runs = self.errors.len() as f64;
        let mean = self.errors.iter().sum::<f64>() / runs;
        // The added term keeps a few runs that happen to agree from claiming to be precise.
        let error = (self.errors.iter().map(|it| (it - mean).powi(2)).sum::<f64>() + 0.01).sqrt() / runs;
        let bias = Figure::new((runs > 0.0).then_some(mean), |mean| format!("{mean:+.3}"));
        [bias.within(-0.01..=0.01, error), self.held.at_least(level - 0.02)]
    }
}

fn measure(scenario: &Scenario, pool: usize, runs: usize) -> Vec<Figure> {
    let world =
        World { changed: World::with_kappa(scenario, PEER_KAPPA).reviewer, ..World::with_kappa(scenario, KAPPA) };
    let (mut rng, mut found) = (seeded(scenario, "weighted labels"), <[Errors; 4]>::default());
    let (mut versus, mut of_judge) = (CompareRequest::default(), EstimateRequest::default());
    (versus.pair, of_judge.reviewer) = (Some(["judge".into(), "peer".into()]), Some("judge".into()));
    let mut ever_trusted = Rate::default();
    for run in 0..runs {
        let items = world.sample(pool, &mut rng);
        let rows = Rows::new(scenario, &items[..run % 2 * EARLIER_LABELS]).rated("judge", "v1", &items, |it| it.said);
        let rows = rows.rated("peer", "v1", &items, |item| item.changed);
        let mut drawn = DrawnRows::open(scenario, rows, rng.u64(..), LOOKS[LOOKS.len() - 1]);
        let (mut labelled, mut is_trusted) = (0, false);
        for labels in LOOKS {
            drawn.label(std::mem::replace(&mut labelled, labels)..labels, &items);
            is_trusted |= drawn.rows.assess(&drawn.settings).trust("judge").verdict == Verdict::Pass;
        }
        ever_trusted.add(is_trusted);

        drawn.settings.trust.rule = Rule::Once;
        let assessment = drawn.rows.assess(&drawn.settings);
        let judge = &assessment.trust("judge").section[0];
        found[0].add(&judge.kappa, KAPPA);
        found[1].add(&judge.accuracy, world.accuracy());
        let by_people = world.by_people(&items);
        assessment.estimate(&of_judge).section.estimates.iter().for_each(|it| found[2].add(&it.estimate, by_people));
        assessment
            .compare(&versus)
            .section
            .pairs
            .iter()
            .for_each(|it| found[3].add(&it.difference, PEER_KAPPA - KAPPA));
    }
    let figures = found.iter().zip([0.9, 0.95, 0.95, 0.95]).flat_map(|(errors, level)| errors.figure(level));
    figures.chain([ever_trusted.at_most(0.05)]).collect()
}

pub fn table(size: Size) -> Table {
    let (pool, runs) = (2500, size.runs(150, 1));
    let scenarios = [1, 3, 5, 9].map(|at| SCENARIOS[at]);
    Table {
        name: "Other figures on a draw's labels",
        caption: format!(
            "These are whole runs with 200 drawn labels on {pool} items. The reviewer's true kappa is {KAPPA}, and `compare` \
             sets it against one of {PEER_KAPPA}. Bias is the mean error. {}",
            caption(runs, 0.95)
        ),
        columns: vec![
            "Scenario",
            "Kappa: bias",
            "held (90%)",
            "Accuracy: bias",
            "held",
            "`estimate`: bias",
            "held",
            "`compare`: bias",
            "held",
            "`nightly` ever trusts",
        ],
        rows: by_scenario(&scenarios, each(&scenarios, |scenario| measure(scenario, pool, runs))),
    }
}
