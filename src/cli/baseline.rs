//! `quis baseline`.

use clap::{Args, Subcommand};
use serde_json::json;

use super::{
    failure::hold_off_interrupts,
    options::{self, StateFolder},
    reply::Reply,
};
use crate::{
    error::{Error, Result},
    render::terminal::plain,
    report::Verdict,
    state::{BaselineDecision, State},
    store, words,
};

/// The run that later runs are held to
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis baseline accept --state state --reason 'first audit'\n  quis baseline show --state state"
)]
pub struct Baseline {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make the last run the baseline, and record who, when and why
    Accept {
        /// Why the baseline moves
        #[arg(long, value_name = "TEXT")]
        reason: String,
        /// Who decided [default: $GITHUB_ACTOR, else the user's login name]
        #[arg(long, value_name = "NAME")]
        by: Option<String>,
        /// The time of the decision, in ISO 8601 [default: now]
        #[arg(long, value_name = "TIME")]
        as_of: Option<String>,
        #[command(flatten)]
        place: StateFolder,
    },
    /// Print the baseline and the earlier decisions
    Show {
        #[command(flatten)]
        place: StateFolder,
    },
}

impl Baseline {
    pub fn run(self) -> Result<Reply> {
        match self.action {
            Action::Accept { reason, by, as_of, place } => accept(reason.trim(), by, as_of, place),
            Action::Show { place } => Ok(show(&store::state::read(&place.folder()?)?)),
        }
    }
}

fn accept(reason: &str, by: Option<String>, as_of: Option<String>, place: StateFolder) -> Result<Reply> {
    if reason.is_empty() {
        return Err(Error::usage("the reason is empty", "Say why the baseline moves, with --reason TEXT."));
    }
    let at = crate::settings::parse_present(&as_of.unwrap_or_else(options::now))?;
    let from_environment = ["GITHUB_ACTOR", "USER", "LOGNAME", "USERNAME"].map(|name| std::env::var(name).ok());
    let by = by.into_iter().chain(from_environment.into_iter().flatten()).find(|name| !name.trim().is_empty());
    let (by, folder) = (by.unwrap_or_else(account), place.folder()?);
    let no_run = || {
        Error::usage("no run is on record, so there is none to accept", "Run `quis run` with this --state first.")
            .at(folder.display(), None)
    };
    if !folder.exists() {
        return Err(no_run());
    }
    let _writing = hold_off_interrupts();
    store::state::update(&folder, |state| {
        state.accept(by, at, reason.into()).ok_or_else(no_run)?;
        Ok(show(state))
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

/// PASS says that there is a baseline. The verdict of its run is a field of it.
fn show(state: &State) -> Reply {
    let (Some(run), Some((decision, earlier))) = (&state.baseline, state.decisions.split_last()) else {
        let reason =
            format!("No baseline has been accepted, with {} on record.", words::count(state.runs.len() as u64, "run"));
        return Reply::new(Verdict::Blocked, &reason)
            .section("baseline", ())
            .section("decisions", &state.decisions)
            .saying(format!("BLOCKED  {reason}\nNext     After a run: quis baseline accept --reason TEXT\n"));
    };
    let sentence = |BaselineDecision { by, at, reason, run_as_of, run_verdict, .. }: &BaselineDecision| {
        format!("the run of {run_as_of} ({run_verdict}), accepted by {by} at {at}: {reason}")
    };
    let reason = format!("The baseline is {}", sentence(decision));
    let cells: Vec<_> = run.cells.iter().filter(|cell| cell.gated).collect();
    let mut lines = vec![reason.clone()];
    lines.extend(cells.iter().map(|cell| {
        let kappa = cell.kappa.map_or("no kappa".into(), |[kappa, ..]| format!("kappa {}", words::figure(kappa)));
        format!("  {:<8} {}: {kappa} on {}", cell.verdict, cell.name, words::count(cell.n, "item"))
    }));
    lines.push(format!("It holds {} in place.", words::count(run.gold.len() as u64, "human row")));
    lines.extend(earlier.iter().rev().map(|decision| format!("Before that: {}", sentence(decision))));
    let mut baseline = json!({"human_rows": run.gold.len(), "cells": cells, "settings": run.settings});
    if let (Some(fields), serde_json::Value::Object(decided)) = (baseline.as_object_mut(), json!(decision)) {
        fields.extend(decided);
    }
    Reply::new(Verdict::Pass, reason)
        .section("baseline", baseline)
        .section("decisions", &state.decisions)
        .saying(lines.iter().map(|line| plain(line) + "\n").collect::<String>())
}
