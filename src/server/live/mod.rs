//! Labelling that follows its files. `quis label` and `quis serve` are both thin callers of it.
//!
//! When an input, the settings or the state changes, everything is read again and a new session takes over from the old
//! one. If that fails, labelling stops until the files change again.

mod desk;
mod inputs;
mod mark;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};

pub use self::desk::Desk;
use self::{
    inputs::Inputs,
    mark::{Change, FileMark},
};
use crate::{
    assessment::Assessment,
    dataset::Dataset,
    error::{Error, Result},
    labelling::team::{TeamRequest, TeamSession},
    report::Kind,
    settings::Settings,
};

/// A verdict can depend on the present, so a report is not given out for longer than this.
const FRESH_FOR: Duration = Duration::from_secs(60);

/// Makes the settings anew. It fails if labels could no longer be appended to the gold file.
pub type ReadSettings = Box<dyn Fn() -> Result<Settings> + Send + Sync>;

pub struct LiveSession {
    read_settings: ReadSettings,
    gold: PathBuf,
    /// It is held while the inputs are read, during which people go on labelling at the desk.
    reading: Mutex<Reading>,
    desk: Mutex<Desk>,
}

/// The last attempt to read the inputs.
struct Reading {
    inputs: Result<Inputs>,
    gold: FileMark,
    standing: Standing,
    served: LastReading,
}

/// The last reading that people were asked from.
struct LastReading {
    settings: Settings,
    assessment: Arc<Assessment>,
}

/// What the inputs said when they were last read.
#[derive(Clone)]
pub struct Standing {
    pub assessment: Result<Arc<Assessment>>,
    pub time: SystemTime,
}

impl LiveSession {
    /// Reads the inputs for the first time, with `assess`. Returns the session and that assessment.
    pub fn start(
        read_settings: ReadSettings,
        gold: &Path,
        request: &TeamRequest,
        assess: impl FnOnce(&Settings) -> Result<Assessment>,
        now: SystemTime,
    ) -> Result<(Self, Arc<Assessment>)> {
        let settings = read_settings()?;
        let inputs = Inputs::of(&settings, gold)?;
        // Marks are set before the reading, so that a change during it is noticed.
        let marks = inputs.marks();
        let gold_mark = FileMark::at_end_of(gold);
        let assessment = Arc::new(assess(&settings)?);
        let team = TeamSession::new(assessment.question_source(&request.items)?, request)?;
        let desk = Desk { team, gold: gold_mark.clone(), inputs: marks, is_behind: false, stop: blocker(&assessment) };
        let reading = Reading {
            served: LastReading { settings: inputs.settings.clone(), assessment: assessment.clone() },
            inputs: Ok(inputs),
            gold: gold_mark,
            standing: Standing { assessment: Ok(assessment.clone()), time: now },
        };
        Ok((Self { read_settings, gold: gold.into(), reading: reading.into(), desk: desk.into() }, assessment))
    }

    /// Whether an input is a pipe, which cannot be read again.
    pub fn has_pipe(&self) -> bool {
        locked(&self.reading).inputs.as_ref().is_ok_and(|inputs| inputs.has_pipe)
    }

    /// The desk, or why labelling has stopped. It waits for a new reading only if the last one can no longer be served.
    pub fn desk(&self, now: SystemTime) -> Result<MutexGuard<'_, Desk>> {
        let mut desk = locked(&self.desk);
        if desk.catch_up() == Change::Replaced || desk.stop.is_some() {
            drop(desk);
            self.follow(now);
            desk = locked(&self.desk);
        }
        desk.stop.clone().map_or(Ok(desk), Err)
    }

    /// The desk as it is, even if labelling has stopped, and why it has.
    pub fn inspect(&self) -> (MutexGuard<'_, Desk>, Option<Error>) {
        let desk = locked(&self.desk);
        let stop = desk.stop.clone();
        (desk, stop)
    }

    /// Reads the inputs again if they have changed, other than by labels that were appended.
    pub fn follow(&self, now: SystemTime) {
        self.update(&mut locked(&self.reading), false, now);
    }

    /// The assessment of the inputs as they are now, with every label so far. With a pipe it is the first one.
    pub fn standing(&self, now: SystemTime) -> Standing {
        let mut reading = locked(&self.reading);
        let is_old = now.duration_since(reading.standing.time).is_ok_and(|age| age > FRESH_FOR);
        let is_outdated = is_old || reading.standing.assessment.is_err() || reading.gold.change() != Change::None;
        self.update(&mut reading, is_outdated, now);
        reading.standing.clone()
    }

    fn update(&self, reading: &mut Reading, is_outdated: bool, now: SystemTime) {
        let change = locked(&self.desk).catch_up();
        if reading.inputs.as_ref().is_ok_and(|inputs| inputs.has_pipe) {
            if change == Change::Replaced {
                locked(&self.desk).stop =
                    Some(Error::usage("an input has changed, and another is a pipe", "Start again."));
            }
            return;
        }
        let settings = (self.read_settings)();
        let inputs = settings.clone().and_then(|settings| Inputs::of(&settings, &self.gold));
        if !is_outdated && change == Change::None && inputs == reading.inputs {
            return;
        }
        let marks = inputs.as_ref().map(Inputs::marks).unwrap_or_default();
        reading.gold = FileMark::at_end_of(&self.gold);
        let assessment = settings.and_then(|settings| Dataset::read(&settings.validate()?)?.assess()).map(Arc::new);
        let team = match (&inputs, &assessment) {
            (Ok(inputs), Ok(assessment)) => self.new_team(&mut reading.served, &inputs.settings, assessment),
            (_, Err(error)) | (Err(error), _) => Err(error.clone()),
        };
        reading.inputs = inputs;
        reading.standing = Standing { assessment, time: now };

        let mut desk = locked(&self.desk);
        let replaced = team.and_then(|mut team| {
            team.take_over(&desk.team)?;
            Ok(std::mem::replace(&mut desk.team, team))
        });
        desk.stop = replaced.as_ref().err().cloned();
        desk.gold = reading.gold.clone();
        desk.inputs = marks;
        desk.is_behind = false;
        desk.catch_up();
        // Freeing the old rows takes a while, for which nobody should wait.
        drop(desk);
        drop(replaced);
    }

    fn new_team(
        &self,
        served: &mut LastReading,
        settings: &Settings,
        assessment: &Arc<Assessment>,
    ) -> Result<TeamSession> {
        let changed = changed_scale(&served.assessment, assessment).filter(|_| served.settings == *settings);
        if let Some(stop) = blocker(assessment).or(changed) {
            return Err(stop);
        }
        let request = locked(&self.desk).team.request().clone();
        let team = TeamSession::new(assessment.question_source(&request.items)?, &request)?;
        *served = LastReading { settings: settings.clone(), assessment: assessment.clone() };
        Ok(team)
    }
}

fn blocker(assessment: &Assessment) -> Option<Error> {
    assessment.labelling_blocker().map(|finding| Error::unreadable(&finding.message, &finding.fix))
}

/// An undeclared scale follows the gold, so a first few labels that are all 1, or all `pass`, make it pass/fail.
pub fn changed_scale(before: &Assessment, after: &Assessment) -> Option<Error> {
    let kinds: BTreeMap<_, _> = before.analysis.trust.iter().map(|cell| (&cell.cell, cell.kind)).collect();
    after.analysis.trust.iter().filter(|cell| cell.kind == Kind::PassFail).find_map(|cell| {
        let setting = match kinds.get(&cell.cell)? {
            Kind::Scores => "range",
            Kind::Labels => "labels",
            _ => return None,
        };
        let name = &cell.cell.dimension;
        let message = format!("the labels so far make {name} look like pass/fail");
        Some(Error::settings(message, format!("Declare its `{setting}` under [dimensions.{name}].")))
    })
}

/// A request that panicked has saved all of its rows or none, so the others can go on.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
