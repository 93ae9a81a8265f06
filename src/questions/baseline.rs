//! Which run are later runs held to?

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Answer;
use crate::{
    error::{Error, Result},
    report::Verdict,
    settings::parse_present,
    state::{BaselineDecision, State},
    store, words,
};

/// Makes the last run in the state `folder` the baseline, and gives the state as it then is. `at` is in ISO 8601.
pub fn accept(folder: &Path, reason: &str, by: Option<String>, at: &str) -> Result<State> {
    if reason.trim().is_empty() {
        return Err(Error::usage("the reason is empty", "Say why the baseline moves, with --reason TEXT."));
    }
    let at = parse_present(at)?;
    let from_environment = ["GITHUB_ACTOR", "USER", "LOGNAME", "USERNAME"].map(|name| std::env::var(name).ok());
    let by = by.into_iter().chain(from_environment.into_iter().flatten()).find(|name| !name.trim().is_empty());
    let no_run = || {
        Error::usage("no run is on record, so there is none to accept", "Run `quis run` with this --state first.")
            .at(folder.display(), None)
    };
    if !folder.exists() {
        return Err(no_run());
    }
    store::state::update(folder, |state| {
        state.accept(by.unwrap_or_else(account), at, reason.trim().into()).ok_or_else(no_run)?;
        Ok(state.clone())
    })
}

/// Containers and cron often name no user, but the process has an owner.
fn account() -> String {
    #[cfg(unix)]
    if let Ok(own) = tempfile::tempfile().and_then(|file| file.metadata()) {
        return format!("uid {}", std::os::unix::fs::MetadataExt::uid(&own));
    }
    "an unnamed user".into()
}

pub fn in_words(BaselineDecision { by, at, reason, run_as_of, run_verdict, .. }: &BaselineDecision) -> String {
    format!("the run of {run_as_of} ({run_verdict}), accepted by {by} at {at}: {reason}")
}

/// PASS says that there is a baseline. The verdict of its run is a field of it.
pub fn answer(state: &State) -> Answer<Map<String, Value>> {
    let section =
        |baseline| Map::from_iter([("baseline".into(), baseline), ("decisions".into(), json!(state.decisions))]);
    let Some((run, decision)) = state.baseline.as_ref().zip(state.decisions.last()) else {
        let runs = words::count(state.runs.len() as u64, "run");
        let reason = format!("No baseline has been accepted, with {runs} on record.");
        return Answer::new(Verdict::Blocked, reason, section(Value::Null), Vec::new());
    };
    let cells: Vec<_> = run.cells.iter().filter(|cell| cell.gated).collect();
    let mut baseline = json!({"human_rows": run.gold.len(), "cells": cells, "settings": run.settings});
    if let (Some(fields), Value::Object(decided)) = (baseline.as_object_mut(), json!(decision)) {
        fields.extend(decided);
    }
    Answer::new(Verdict::Pass, format!("The baseline is {}", in_words(decision)), section(baseline), Vec::new())
}
