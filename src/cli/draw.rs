//! `quis draw`.

use clap::{Args, Subcommand};

use super::{
    failure::hold_off_interrupts,
    options::{self, Options, StateFolder},
    reply::{self, Reply},
};
use crate::{
    error::Result,
    questions::{DrawRequest, draw_summary},
    render::{document::Page, terminal::plain},
    report::{DrawSummary, Verdict},
    store,
    words::count,
};

/// The most cells that are listed for one draw. The JSON has them all.
const MOST_CELLS: usize = 20;

/// Freeze the rated items, for a verdict whose error rate is proved
#[derive(Args)]
#[command(
    after_help = "Example:\n  quis draw open --state state\n  quis label --as ana --state state\n  quis run --state state --rule exact"
)]
pub struct DrawCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Freeze tonight's rated items as the pool. Labelling then serves the draw's items
    Open {
        /// Put items that have no content in the pool too, for people who look them up elsewhere
        #[arg(long)]
        ids_only: bool,
        /// Let no earlier label count toward the proof, because they were not drawn at random from tonight's items
        #[arg(long)]
        without_earlier_labels: bool,
        /// Open it even though the last draw has no label yet. That one still counts as an attempt
        #[arg(long)]
        abandon: bool,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// List every draw, and how each stood at its last run
    Show {
        #[command(flatten)]
        place: StateFolder,
    },
}

impl DrawCommand {
    pub fn run(self) -> Result<Reply> {
        match self.action {
            Action::Open { ids_only, without_earlier_labels, abandon, options } => {
                Ok(open(&DrawRequest { ids_only, without_earlier_labels, abandon, seed: None }, &options)?
                    .advisory(options.advisory))
            }
            Action::Show { place } => {
                Ok(show(&Vec::from_iter(store::state::read(&place.folder()?)?.draws.iter().map(draw_summary))))
            }
        }
    }
}

fn open(request: &DrawRequest, options: &Options) -> Result<Reply> {
    let data = options::read(&options.settings()?)?;
    let _writing = hold_off_interrupts();
    let answer = data.open_draw(request)?;
    let next_step = "Label its items with the same --state, then run with --rule exact.";
    let next_step = if answer.section.is_some() { next_step.into() } else { String::new() };
    Ok(Reply::showing(&answer, &Page { next_step, ..reply::page(&answer, "opened", None) }))
}

/// PASS says that there is a draw. Its verdicts are fields of it.
fn show(draws: &[DrawSummary]) -> Reply {
    if draws.is_empty() {
        let reason = "No draw has been opened.";
        let shown = format!("BLOCKED  {reason}\nNext     quis draw open\n");
        return Reply::new(Verdict::Blocked, reason).section("draws", draws).saying(shown);
    }
    let mut lines = Vec::new();
    for draw in draws {
        let [items, labels] = [count(draw.items, "item"), count(draw.most_labels, "label")];
        lines.push(format!("{}, opened at {} on {items}, allows {labels}", draw.id, draw.opened_at));
        lines.extend(draw.cells.iter().take(MOST_CELLS).map(|it| {
            let (labels, chance) = (count(it.labels, "label"), it.wealth_needed.round());
            format!("  {:<8} {}: {labels}; a wrong verdict at most 1 time in {chance}", it.verdict, it.cell)
        }));
        lines.extend(draw.cells.len().checked_sub(MOST_CELLS + 1).map(|more| format!("  and {} more", more + 1)));
    }
    Reply::new(Verdict::Pass, format!("The state has {}.", count(draws.len() as u64, "draw")))
        .section("draws", draws)
        .saying(lines.iter().map(|line| plain(line) + "\n").collect::<String>())
}
