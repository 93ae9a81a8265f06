//! The state folder. One rename of `history.jsonl` commits a change, after all that it names is on the disk.

mod files;

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::Path,
};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::files::{DRAW, GOLD, MEMORY, RATINGS, damaged, digest, sync, write_durably};
use crate::{
    error::{Error, ErrorCode, Result},
    interrupt,
    state::{Alarm, BaselineDecision, Draw, InFile, Memory, Run, Snapshot, State},
};

const HISTORY: &str = "history.jsonl";
const FORMAT: &str = "quis-state";
/// Version 2 added the latest `as_of` and fingerprints of ratings, version 3 the draws, and version 4 the memory and the
/// alarms. `evidence::memory` migrates the fingerprints, so a run that has them keeps them.
const VERSION: u32 = 4;

/// The first line of the history.
#[derive(Serialize, Deserialize)]
struct HistoryHeader {
    format: String,
    version: u32,
    /// The digest of all the lines after this header.
    #[serde(default)]
    digest: String,
}

/// Each other line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum HistoryLine<R = Run, D = BaselineDecision, S = Box<Snapshot>> {
    Run(R),
    Decision(D),
    Baseline(StoredSnapshot<S>),
    Last(StoredSnapshot<S>),
    LatestAsOf(Timestamp),
    Draw(Box<Draw>),
    Memory(InFile<Memory>),
    Alarm(Alarm),
}

/// A snapshot, with the digests that name its files of fingerprints.
#[derive(Serialize, Deserialize)]
struct StoredSnapshot<S> {
    gold: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ratings: Option<String>,
    run: S,
}

/// Reads the state, and changes nothing. A folder that no run has written to holds an empty one.
pub fn read(folder: &Path) -> Result<State> {
    let _lock = match lock(folder, false, File::lock_shared) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        other => Some(other.map_err(|cause| Error::reading(folder.display(), cause))?),
    };
    Ok(load(folder)?.unwrap_or_default())
}

/// Reads the state, lets `change` work on it, and writes it, while every other run waits.
pub fn update<T>(folder: &Path, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
    let _lock = lock(folder, true, File::lock).map_err(|cause| Error::writing(folder, format!("no lock: {cause}")))?;
    let stored = load(folder)?;
    let is_new = stored.is_none();
    let mut state = stored.unwrap_or_default();
    let outcome = change(&mut state)?;
    interrupt::checkpoint();
    if is_new {
        // Write an empty history first. Then a file of fingerprints with no history beside it always means that the
        // history was lost, and never that a first run was interrupted.
        save(folder, &mut State::default())?;
        sync(&folder.join(".."))?;
    }
    save(folder, &mut state)?;
    Ok(outcome)
}

/// Locks the folder itself, or a file in it where the system cannot. A process that dies lets go.
fn lock(folder: &Path, create: bool, take: fn(&File) -> io::Result<()>) -> io::Result<File> {
    let locked = |file: File| take(&file).map(|()| file);
    let file = || File::options().read(true).append(create).create(create).open(folder.join(".lock"));
    File::open(folder).and_then(locked).or_else(|_| file().and_then(locked))
}

fn load(folder: &Path) -> Result<Option<State>> {
    let path = folder.join(HISTORY);
    let mut bytes = match fs::read(&path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(Error::reading(path.display(), cause)),
        Err(_) if files::all_in(folder).next().is_none() && !path.is_symlink() => return Ok(None),
        Err(_) => return Err(damaged(&path, None, "the history is gone")),
    };
    // A checkout may change the line ends. JSON escapes every other carriage return.
    bytes.retain(|&byte| byte != b'\r');
    let (header, body) = bytes.split_at(memchr::memchr(b'\n', &bytes).map_or(0, |end| end + 1));
    let header = serde_json::from_slice::<HistoryHeader>(header).ok().filter(|header| header.format == FORMAT);
    let header = header.ok_or_else(|| damaged(&path, Some(1), "this is not the header of a history"))?;
    if !(1..=VERSION).contains(&header.version) {
        let message = format!("the state has version {}, and this quis reads up to version {VERSION}", header.version);
        return Err(Error::new(ErrorCode::DamagedState, message, "Upgrade quis.").at(path.display(), None));
    }
    if header.digest != digest(body) {
        return Err(damaged(&path, None, "it does not match its digest, so it was cut short or edited"));
    }
    let lines: Vec<_> = body.split_inclusive(|&byte| byte == b'\n').collect();
    let parsed: Vec<serde_json::Result<HistoryLine>> =
        lines.par_iter().map(|line| serde_json::from_slice(line)).collect();
    let mut state = State::default();
    for (line, number) in parsed.into_iter().zip(2..) {
        let unknown = |cause| {
            Error::new(ErrorCode::DamagedState, format!("a later quis wrote this state: {cause}"), "Upgrade quis.")
        };
        match line.map_err(|cause| unknown(cause).at(path.display(), Some(number)))? {
            HistoryLine::Run(run) => state.runs.push(run),
            HistoryLine::Decision(decision) => state.decisions.push(decision),
            HistoryLine::Baseline(stored) => state.baseline = Some(load_snapshot(folder, stored)?),
            HistoryLine::Last(stored) => state.last = Some(load_snapshot(folder, stored)?),
            HistoryLine::LatestAsOf(time) => state.latest_as_of = Some(time),
            HistoryLine::Draw(draw) => state.draws.push(*draw),
            HistoryLine::Memory(mut memory) => {
                MEMORY.load_part(folder, &mut memory)?;
                state.memory = memory;
            }
            HistoryLine::Alarm(alarm) => state.alarms.push(alarm),
        }
    }
    state.draws.par_iter_mut().try_for_each(|draw| {
        DRAW.load_part(folder, &mut draw.pool)?;
        draw.ratings.iter_mut().try_for_each(|ratings| DRAW.load_part(folder, ratings))
    })?;
    if header.version == 1 {
        // Version 1 kept no order of arrival, so only the last run is known to have come after the baseline was accepted.
        let is_since = |run: &&Run| match (&state.baseline, &state.last) {
            (Some(baseline), Some(last)) => run.id == last.id && last.id != baseline.id,
            _ => true,
        };
        state.latest_as_of = state.runs.iter().filter(is_since).map(|run| run.as_of).max();
    }
    if header.version < 4 {
        // These versions wrote out `min_kappa` whether or not the user had given it.
        state.baseline.iter_mut().chain(&mut state.last).for_each(|run| run.settings.trust.gives_min_kappa = false);
    }
    state.refresh_settings_digest();
    Ok(Some(state))
}

fn load_snapshot(folder: &Path, stored: StoredSnapshot<Box<Snapshot>>) -> Result<Snapshot> {
    let ratings = stored.ratings.map_or(Ok(Vec::new()), |digest| RATINGS.load_fingerprints(folder, &digest))?;
    Ok(Snapshot { gold: GOLD.load_fingerprints(folder, &stored.gold)?, ratings, ..*stored.run })
}

fn save<'a>(folder: &Path, state: &'a mut State) -> Result<()> {
    let (path, mut in_use) = (folder.join(HISTORY), Vec::new());
    for draw in &mut state.draws {
        in_use.push(DRAW.save_part(folder, &mut draw.pool)?);
        in_use.extend(draw.ratings.as_mut().map(|ratings| DRAW.save_part(folder, ratings)).transpose()?);
    }
    let has_memory = *state.memory.content != Memory::default();
    in_use.extend(has_memory.then(|| MEMORY.save_part(folder, &mut state.memory)).transpose()?);
    let mut lines: Vec<HistoryLine<&Run, &BaselineDecision, &Snapshot>> =
        state.runs.iter().map(HistoryLine::Run).collect();
    lines.extend(state.decisions.iter().map(HistoryLine::Decision));
    let mut store = |run: &'a Snapshot| -> Result<_> {
        let gold = GOLD.save_fingerprints(folder, &run.gold)?;
        let ratings = (!run.ratings.is_empty()).then(|| RATINGS.save_fingerprints(folder, &run.ratings)).transpose()?;
        in_use.push(GOLD.path(folder, &gold));
        in_use.extend(ratings.iter().map(|ratings| RATINGS.path(folder, ratings)));
        Ok(StoredSnapshot { gold, ratings, run })
    };
    lines.extend(state.baseline.as_ref().map(&mut store).transpose()?.map(HistoryLine::Baseline));
    lines.extend(state.last.as_ref().map(&mut store).transpose()?.map(HistoryLine::Last));
    lines.extend(state.latest_as_of.map(HistoryLine::LatestAsOf));
    lines.extend(state.draws.iter().map(|draw| HistoryLine::Draw(draw.clone().into())));
    lines.extend(has_memory.then(|| HistoryLine::Memory(state.memory.clone())));
    lines.extend(state.alarms.iter().cloned().map(HistoryLine::Alarm));
    let body = lines.par_iter().map(json_line).collect::<serde_json::Result<Vec<_>>>();
    let body = body.map_err(|cause| Error::writing(&path, cause))?.concat();
    let header = json_line(&HistoryHeader { format: FORMAT.into(), version: VERSION, digest: digest(&body) });
    write_durably(folder, &path, &[&header.map_err(|cause| Error::writing(&path, cause))?, &body])?;
    // A file that stays behind does no harm, and the next run tries again.
    files::all_in(folder).filter(|file| !in_use.contains(file)).for_each(|file| drop(fs::remove_file(file)));
    Ok(())
}

fn json_line(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}
