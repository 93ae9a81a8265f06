//! `quis label`: one question after another, on a full screen.

mod answer_keys;
mod name;
mod screen;
pub mod session;
mod state;
mod target;
mod terminal;

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use clap::Args;
use session::{follow_in_background, open_gold, start_session};
use state::ScreenState;

use super::{
    options::Options,
    queue::{self, ItemFlags},
    reply::{Reply, style},
};
use crate::{
    error::Result,
    labelling::team::TeamRequest,
    render::{
        document::Page,
        terminal::{self as text, plain},
    },
    server::live::changed_scale,
    words,
};

/// Label items on a full screen, without seeing what reviewers said
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis label --as ana\n  quis label --as ana --dimension clarity --to gold/ana.jsonl"
)]
pub struct LabelCommand {
    /// Your name, which each label carries [default: your login, or for a recheck the name on the first labels]
    #[arg(long = "as", value_name = "NAME", value_parser = queue::name)]
    name: Option<String>,
    /// The JSONL file to append to [default: the one that gold names, or gold.jsonl]
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    #[command(flatten)]
    selection: ItemFlags,
    #[command(flatten)]
    options: Options,
}

impl LabelCommand {
    pub fn run(self) -> Result<Reply> {
        terminal::require()?;
        let settings = self.selection.settings(&self.options)?;
        let (gold, mut notices) = open_gold(self.to.as_deref(), &settings)?;
        let name = self.name.map_or_else(|| name::default(&settings, self.selection.request(None).recheck), Ok)?;
        let request = self.selection.request(Some(name.clone()));
        let advisory = self.options.advisory;
        let selection = Arc::new(self.selection);
        let (session, before) = start_session(selection.clone(), self.options, &gold, &TeamRequest::alone(&request))?;
        let session = Arc::new(session);

        let mut labelled = 0;
        let mut shown = String::new();
        if session.inspect().1.is_none() {
            let mut state = ScreenState::new(&session, name, &gold, &before)?;
            state.message = notices.trim().into();
            let has_work = state.screen.is_some();
            // Someone who has nothing left to label may have come to change a label.
            let is_opened = has_work || state.has_history();
            if is_opened {
                follow_in_background(&session, |_| ());
                terminal::interact(&mut state)?;
            }
            labelled = state.progress.labelled();
            shown += &selection.shortfall(session.inspect().0.team.source(), has_work);
            if is_opened {
                let file = plain(&gold.display().to_string());
                shown += &format!("Saved {} to {file}.\n", words::count(labelled, "label"));
            }
        }
        if labelled > 0 && session.has_pipe() {
            notices += "An input was a pipe, so the figures here are from before these labels.\n";
        }
        let after = session.standing(SystemTime::now()).assessment?;
        if let Some(warning) = changed_scale(&before, &after) {
            notices += &format!("Note that {}. {}\n", plain(&warning.message), plain(&warning.fix));
        }

        // People came for the reviewers' verdict, so they read that. The exit code is the queue's.
        let summary = text::page(&Page::summary(after.report()), style());
        let answer = queue::reply(&after.queue_with(&request, None), "");
        let answer = answer.saying_only(format!("{summary}\n{shown}{notices}"));
        let answer = answer.with("labelled", labelled).with("run_verdict", after.report().verdict);
        Ok(answer.with("gold", gold.display().to_string()).advisory(advisory))
    }
}
