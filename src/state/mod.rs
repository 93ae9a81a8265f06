//! What is remembered from run to run. These types are the stored format, so add to them only fields with defaults.

mod draw;
mod memory;

use std::collections::BTreeMap;

pub use draw::{DRAWS_WITH_RATINGS, Draw, DrawCell, DrawPool, FrozenRatings, InFile, PoolRating, RatedWork};
use jiff::Timestamp;
pub use memory::{Alarm, CellDays, Memory, Review, ReviewKind, StoredDay};
use serde::{Deserialize, Serialize};

use crate::{
    report::{CellName, Decision, Kind, Trust, Verdict},
    settings::{Settings, fold},
    stats::Weights,
};

/// All that a state folder holds.
#[derive(Debug, Clone, Default)]
pub struct State {
    /// By their present, and then in the order first recorded.
    pub runs: Vec<Run>,
    /// Oldest first. The last made the baseline.
    pub decisions: Vec<BaselineDecision>,
    pub baseline: Option<Snapshot>,
    /// The run that was made most recently, which `baseline accept` would take.
    pub last: Option<Snapshot>,
    /// The latest `as_of` of any run that was made since the baseline was accepted.
    pub latest_as_of: Option<Timestamp>,
    /// Oldest first. None is ever removed.
    pub draws: Vec<Draw>,
    pub memory: InFile<Memory>,
    /// Oldest first.
    pub alarms: Vec<Alarm>,
    /// The baseline that the last report names, if the folder has none. It is not stored.
    pub lost_baseline: Option<Decision>,
}

/// One entry of the history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// A digest of the inputs, the settings and the present.
    pub id: String,
    pub as_of: Timestamp,
    pub verdict: Verdict,
    /// A digest of the settings, paths and the present aside.
    pub settings: String,
    pub human_rows: u64,
    /// The codes of the blocker and major findings. They are text, so that any release can read another's.
    pub findings: Vec<String>,
    pub cells: Vec<CellFigures>,
}

/// A gated cell in one run: its names, verdict and n, then kappa and its bounds. It is a list because it is most of the file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CellFigures(pub String, pub String, pub String, pub Verdict, pub u64, pub Option<[f64; 3]>);

impl CellFigures {
    pub fn names(&self) -> [&str; 3] {
        [&self.0, &self.1, &self.2]
    }

    pub fn cell(&self) -> CellName {
        CellName { reviewer: self.0.clone(), dimension: self.1.clone(), rubric_version: self.2.clone() }
    }

    pub fn verdict(&self) -> Verdict {
        self.3
    }

    pub fn n(&self) -> u64 {
        self.4
    }

    pub fn kappa(&self) -> Option<[f64; 3]> {
        self.5
    }
}

/// A run, in enough detail to be a baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub id: String,
    pub as_of: Timestamp,
    pub verdict: Verdict,
    #[serde(with = "as_toml")]
    pub settings: Settings,
    pub cells: Vec<CellState>,
    pub rubrics: Vec<RubricState>,
    /// Sorted. They are stored in a file of their own.
    #[serde(skip)]
    pub gold: Vec<Fingerprint>,
    /// In a run that version 2 or 3 recorded, the gated cells' ratings of the labelled items.
    #[serde(skip)]
    pub ratings: Vec<Fingerprint>,
}

/// A human row or a reviewer's rating, hashed. For a human row, the first 32 bits stand for its item.
pub type Fingerprint = u64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CellState {
    #[serde(flatten)]
    pub name: CellName,
    pub current: bool,
    pub gated: bool,
    /// It has a rating, and has not fallen silent for longer than `max_age`.
    pub active: bool,
    pub verdict: Verdict,
    pub n: u64,
    /// The value, then the bounds.
    pub kappa: Option<[f64; 3]>,
    pub weights: Weights,
    pub models: Vec<String>,
}

/// The wording and the scale of one dimension under one version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RubricState {
    pub dimension: String,
    pub rubric_version: String,
    pub kind: Kind,
    /// Lowest, highest and step, on a scale of scores.
    pub range: Option<[f64; 3]>,
}

/// A recorded decision to move the baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BaselineDecision {
    pub by: String,
    pub at: Timestamp,
    pub reason: String,
    pub run_id: String,
    pub run_as_of: Timestamp,
    pub run_verdict: Verdict,
}

impl State {
    /// Where `run` goes in `runs`: in the place of its earlier entry, or after all that are no later.
    pub fn place_of(&self, id: &str, as_of: Timestamp) -> std::ops::Range<usize> {
        let after = self.runs.partition_point(|run| run.as_of <= as_of);
        self.runs.iter().position(|run| run.id == id).map_or(after..after, |at| at..at + 1)
    }

    /// The last run and then the baseline, as far as there are any.
    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.last.iter().chain(&self.baseline)
    }

    /// Whether any recorded run trusted the cell.
    pub fn has_passed(&self, name: &CellName) -> bool {
        let name = name.folded();
        let mut cells = self.runs.iter().rev().flat_map(|run| &run.cells);
        cells.any(|cell| cell.verdict() == Verdict::Pass && cell.names().map(fold) == name)
    }

    /// The runs that are dated after the baseline's, or all of them if there is none.
    pub fn runs_since_baseline(&self) -> &[Run] {
        let since = self.baseline.as_ref().map(|baseline| baseline.as_of);
        &self.runs[self.runs.partition_point(|run| Some(run.as_of) <= since)..]
    }

    /// Brings the last run's digest of its settings up to date. A release that adds a setting changes the digest, which
    /// must not read as a change that the user made.
    pub fn refresh_settings_digest(&mut self) {
        let Some(last) = &self.last else { return };
        let Some(stored) = self.runs.iter().find(|run| run.id == last.id).map(|run| run.settings.clone()) else {
            return;
        };
        let current = settings_digest(&last.settings);
        self.runs.iter_mut().filter(|run| run.settings == stored).for_each(|run| run.settings.clone_from(&current));
    }

    pub fn record(&mut self, run: Run, snapshot: Snapshot) {
        self.latest_as_of = self.latest_as_of.max(Some(run.as_of));
        self.runs.splice(self.place_of(&run.id, run.as_of), [run]);
        self.last = Some(snapshot);
    }

    /// Notes how the last draw stands for each of its cells.
    pub fn note_proofs(&mut self, cells: &[Trust], min_kappa: f64) {
        let Some(draw) = self.draws.last_mut() else { return };
        for trust in cells {
            let Some(proof) = trust.latest_proof().filter(|proof| proof.draw == draw.id) else { continue };
            let own = DrawCell {
                name: trust.cell.clone(),
                is_frozen: draw.has_frozen(&trust.cell),
                verdict: proof.verdict,
                min_kappa,
                labels: proof.labels + proof.earlier_labels,
                wealth_needed: proof.wealth_needed,
            };
            match draw.cells.iter_mut().find(|cell| cell.name.is_same(&own.name)) {
                Some(cell) => *cell = own,
                None => draw.cells.push(own),
            }
        }
    }

    /// Records an alarm, or what has become of one that is on record.
    pub fn note_alarm(&mut self, alarm: Alarm) {
        match self.alarms.iter_mut().rfind(|own| own.cell.is_same(&alarm.cell) && own.day >= alarm.day) {
            Some(own) => own.is_cleared |= own.day == alarm.day && alarm.is_cleared,
            None => self.alarms.push(alarm),
        }
    }

    pub fn add_draw(&mut self, draw: Draw) {
        self.draws.push(draw);
        self.draws.iter_mut().rev().skip(DRAWS_WITH_RATINGS).for_each(|old| old.ratings = None);
    }

    /// Makes the last run the baseline. `None` if there has been no run.
    pub fn accept(&mut self, by: String, at: Timestamp, reason: String) -> Option<&BaselineDecision> {
        let run = self.baseline.insert(self.last.clone()?);
        let (run_id, run_as_of, run_verdict) = (run.id.clone(), run.as_of, run.verdict);
        self.latest_as_of = None;
        self.alarms.iter_mut().for_each(|alarm| alarm.is_cleared = true);
        self.decisions.push(BaselineDecision { by, at, reason, run_id, run_as_of, run_verdict });
        self.decisions.last()
    }
}

/// The digest under [`Run::settings`].
pub fn settings_digest(settings: &Settings) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(settings.to_toml().unwrap_or_default().as_bytes()))
}

/// A reviewer and a dimension, in the form in which names are compared.
pub type ReviewerDimension = (String, String);

impl CellState {
    pub fn reviewer_dimension(&self) -> ReviewerDimension {
        (fold(&self.name.reviewer), fold(&self.name.dimension))
    }

    pub fn has_version_of(&self, other: &Self) -> bool {
        fold(&self.name.rubric_version) == fold(&other.name.rubric_version)
    }

    pub fn shares_a_model(&self, other: &Self) -> bool {
        self.models.iter().any(|model| other.models.iter().any(|theirs| fold(theirs) == fold(model)))
    }
}

impl Snapshot {
    pub fn current_versions(&self) -> BTreeMap<ReviewerDimension, Vec<&CellState>> {
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        self.cells
            .iter()
            .filter(|cell| cell.current)
            .for_each(|cell| lines.entry(cell.reviewer_dimension()).or_default().push(cell));
        lines
    }

    /// The cells that were superseded in `earlier` and are current here.
    pub fn revived_since<'a>(&'a self, earlier: &Self) -> Vec<&'a CellState> {
        let key = |cell: &CellState| (cell.reviewer_dimension(), fold(&cell.name.rubric_version));
        let superseded: foldhash::HashSet<_> = earlier.cells.iter().filter(|cell| !cell.current).map(key).collect();
        self.cells.iter().filter(|cell| cell.current && superseded.contains(&key(cell))).collect()
    }
}

/// Settings are kept as they are written, since JSON has no place for TOML's `nan`.
mod as_toml {
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    use crate::settings::Settings;

    pub fn serialize<S: Serializer>(settings: &Settings, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&settings.to_toml().map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Settings, D::Error> {
        Settings::from_toml(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
