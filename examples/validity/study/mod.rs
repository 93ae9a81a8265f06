//! Simulated reviewers of known quality, put through quis. docs/validity.md describes the design.

mod bias;
mod challenges;
mod change;
mod channel;
mod coverage;
mod drift;
mod estimate;
pub mod exact;
mod forecast;
mod gates;
mod head_to_head;
pub mod looks;
mod missing;
mod months;
mod picking;
mod ranking;
pub mod rates;
mod route;
pub mod rows;
pub mod scenario;
pub mod table;
mod verdicts;
pub mod world;

use fastrand::Rng;
use rayon::prelude::*;
use scenario::Scenario;
use table::{Figure, Row, Table};

type Part = fn(Size) -> Vec<Table>;

pub const PARTS: [(&str, Part); 17] = [
    ("verdicts", verdicts::tables),
    ("rates", rates::tables),
    ("picking", picking::tables),
    ("missing", missing::tables),
    ("challenges", challenges::tables),
    ("gates", gates::tables),
    ("head_to_head", head_to_head::tables),
    ("ranking", ranking::tables),
    ("estimate", estimate::tables),
    ("route", route::tables),
    ("exact", exact::tables),
    ("forecast", forecast::tables),
    ("coverage", coverage::tables),
    ("drift", drift::tables),
    ("bias", bias::tables),
    ("change", change::tables),
    ("months", months::tables),
];

#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "the test asks for one size, and the example for the other")]
pub enum Size {
    /// Every count of runs is multiplied by this.
    Full(f64),
    /// Quick enough for a test without optimisation.
    Small,
}

impl Size {
    fn pick<T>(self, full: T, small: T) -> T {
        if self == Self::Small { small } else { full }
    }

    fn runs(self, full: usize, small: usize) -> usize {
        if let Self::Full(times) = self { small.max((full as f64 * times) as usize) } else { small }
    }
}

/// A generator that depends on its purpose alone, so that no figure depends on which others are measured.
pub fn seeded(scenario: &Scenario, purpose: &str) -> Rng {
    Rng::with_seed(xxhash_rust::xxh3::xxh3_64(format!("{}: {purpose}", scenario.name).as_bytes()))
}

/// Measures the cases in parallel. Each has one thread, since runs this small only lose by more.
fn each<Case: Sync, T: Send>(cases: &[Case], measure: impl Fn(&Case) -> T + Sync) -> Vec<T> {
    let alone = |case| rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| measure(case));
    // Waiting on a plain thread keeps a worker from taking up more cases meanwhile.
    let wait = |case| std::thread::scope(|scope| scope.spawn(|| alone(case)).join().unwrap());
    cases.par_iter().with_max_len(1).map(wait).collect()
}

fn by_scenario(scenarios: &[Scenario], figures: impl IntoIterator<Item = Vec<Figure>>) -> Vec<Row> {
    scenarios.iter().zip(figures).map(|(scenario, figures)| Row { name: scenario.name.into(), figures }).collect()
}
