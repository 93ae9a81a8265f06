//! Simulated reviewers of known quality, put through quis. docs/validity.md describes the design.

mod agree;
mod bias;
mod challenges;
mod change;
mod channel;
mod compare;
mod coverage;
mod drift;
mod estimate;
pub mod exact;
mod forecast;
pub mod looks;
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

pub const PARTS: [(&str, Part); 12] = [
    ("verdicts", verdicts::tables),
    ("exact", exact::tables),
    ("forecast", forecast::tables),
    ("coverage", coverage::tables),
    ("drift", drift::tables),
    ("bias", bias::tables),
    ("change", change::tables),
    ("challenges", challenges::tables),
    ("compare", compare::tables),
    ("estimate", estimate::tables),
    ("route", route::tables),
    ("agree", agree::tables),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Full,
    /// Quick enough for a test without optimisation.
    #[allow(dead_code, reason = "only the test asks for it")]
    Small,
}

impl Size {
    fn pick<T>(self, full: T, small: T) -> T {
        if self == Self::Full { full } else { small }
    }
}

/// A generator that depends on its purpose alone, so that no figure depends on which others are measured.
pub fn seeded(scenario: &Scenario, purpose: &str) -> Rng {
    Rng::with_seed(xxhash_rust::xxh3::xxh3_64(format!("{}: {purpose}", scenario.name).as_bytes()))
}

/// Measures the scenarios in parallel. Each has one thread, since runs this small only lose by more.
fn each<T: Send>(scenarios: &[Scenario], measure: impl Fn(&Scenario) -> T + Sync) -> Vec<T> {
    let alone =
        |scenario| rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| measure(scenario));
    // Waiting on a plain thread keeps a worker from taking up more scenarios meanwhile.
    let wait = |scenario| std::thread::scope(|scope| scope.spawn(|| alone(scenario)).join().unwrap());
    scenarios.par_iter().with_max_len(1).map(wait).collect()
}

fn by_scenario(scenarios: &[Scenario], figures: impl IntoIterator<Item = Vec<Figure>>) -> Vec<Row> {
    scenarios.iter().zip(figures).map(|(scenario, figures)| Row { name: scenario.name.into(), figures }).collect()
}
