//! `quis label`: one question after another, on a full screen.

mod answer_keys;
mod screen;
mod state;
mod target;
mod terminal;
mod wrap;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::Args;
use state::ScreenState;

use super::{
    options::{self, Options},
    queue::{self, ItemFlags},
    reply::{Reply, style},
};
use crate::{
    error::Result,
    ingest,
    render::terminal::{self as text, plain},
    report::{Kind, Report},
    settings::Settings,
    store::gold::GoldFile,
    words,
};

/// Label items from the queue, on a full screen
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis label --as ana\n  quis label --as ana --dimension clarity --to gold/ana.jsonl"
)]
pub struct LabelCommand {
    /// Your name, which each label carries
    #[arg(long = "as", value_name = "NAME", value_parser = queue::name)]
    name: String,
    /// The JSONL file to append to [default: the one that gold names]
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
        let mut settings = self.selection.settings(&self.options)?;
        let (file, mut notices) = open_gold(self.to.as_deref(), &mut settings)?;
        let path = file.path.clone();

        let (mut assessment, request) = (options::assess(&settings)?, self.selection.request(Some(self.name.clone())));
        let (mut labelled, mut shown) = (0, String::new());
        if assessment.report().blocker().is_none() {
            let mut state = ScreenState::new(assessment.label(&request)?, self.name, file, assessment.labels_needed());
            state.message = notices.trim().into();
            let has_work = state.session.question().is_some();
            if has_work {
                terminal::interact(&mut state)?;
            }
            labelled = state.session.labelled();
            shown += &self.selection.shortfall(state.session.source(), has_work);
            if has_work {
                shown +=
                    &format!("Saved {} to {}.\n", words::count(labelled, "label"), plain(&path.display().to_string()));
            }
        }
        if labelled > 0 && !can_be_read_again(&settings) {
            notices += "An input was a pipe, so the figures here are from before these labels.\n";
        } else if labelled > 0 {
            let before = std::mem::replace(&mut assessment, options::assess(&settings)?);
            notices += &changed_scales(before.report(), assessment.report());
        }

        // People came for the reviewers' verdict, so they read that. The exit code is the queue's.
        let (verdict, summary) = (assessment.report().verdict, text::summary(assessment.report(), style()));
        let answer = queue::reply(&assessment.queue_with(&request, None), "");
        let answer = answer.saying_only(format!("{summary}\n{shown}{notices}"));
        let answer = answer.with("labelled", labelled).with("run_verdict", verdict);
        Ok(answer.with("gold", path.display().to_string()).advisory(self.options.advisory))
    }
}

/// Opens the file that labels go to, and adds it to the gold in `settings`. The text has what to tell the user of it.
pub fn open_gold(to: Option<&Path>, settings: &mut Settings) -> Result<(GoldFile, String)> {
    let path = target::choose(to, settings)?;
    let mut notices =
        if path.exists() { String::new() } else { format!("Started {}.\n", plain(&path.display().to_string())) };
    let file = GoldFile::open(&path)?;
    if file.torn_lines > 0 {
        notices += "The gold file ended in half a row, which is now marked as torn.\n";
    }
    // The file is read in any case, so that starting again carries on.
    if !queue::is_read_as_gold(&path, settings) {
        notices += &queue::not_gold(&path);
        settings.gold.push(path);
    }
    Ok((file, notices))
}

pub fn can_be_read_again(settings: &Settings) -> bool {
    ingest::plan(settings).is_ok_and(|plan| plan.iter().all(|planned| planned.source.can_be_read_again()))
}

/// An undeclared scale follows the gold, so a first few labels that are all 1, or all `pass`, make it pass/fail.
fn changed_scales(before: &Report, after: &Report) -> String {
    let kinds: BTreeMap<_, _> = before.trust.iter().map(|cell| (&cell.cell, cell.kind)).collect();
    let mut advice = BTreeMap::new();
    for cell in after.trust.iter().filter(|cell| cell.kind == Kind::PassFail) {
        match kinds.get(&cell.cell) {
            Some(Kind::Scores) => advice.insert(plain(&cell.cell.dimension), "range"),
            Some(Kind::Labels) => advice.insert(plain(&cell.cell.dimension), "labels"),
            _ => None,
        };
    }
    let line = |(name, setting)| {
        format!(
            "The labels so far make {name} look like pass/fail. Declare its `{setting}` under [dimensions.{name}].\n"
        )
    };
    advice.into_iter().map(line).collect()
}
