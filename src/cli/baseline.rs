//! `quis baseline`.

use clap::{Args, Subcommand};

use super::{
    failure::hold_off_interrupts,
    options::{self, StateFolder},
    reply::{self, Reply},
};
use crate::{
    error::Result,
    questions::baseline,
    render::document::{Badge, PageBlock, Section, TableCell},
    state::{CellState, Snapshot, State},
    store, words,
};

/// The run that later runs are held to
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis baseline accept --state state --reason 'first audit'\n  quis baseline show --state state"
)]
pub struct BaselineCommand {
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

impl BaselineCommand {
    pub fn run(self) -> Result<Reply> {
        let state = match self.action {
            Action::Accept { reason, by, as_of, place } => {
                let (folder, _writing) = (place.folder()?, hold_off_interrupts());
                baseline::accept(&folder, &reason, by, &as_of.unwrap_or_else(options::now))?
            }
            Action::Show { place } => store::state::read(&place.folder()?)?,
        };
        let answer = baseline::answer(&state);
        let mut page = reply::page(&answer, "baseline", state.baseline.as_ref().map(|run| contents(run, &state)));
        if state.baseline.is_none() {
            page.next_step = "After a run: `quis baseline accept --reason TEXT`.".into();
        }
        Ok(Reply::showing(&answer, &page))
    }
}

/// What the baseline holds, and the decisions before it.
fn contents(run: &Snapshot, state: &State) -> Section {
    let row = |cell: &CellState| {
        let kappa = TableCell::figure(cell.kappa.map(|[kappa, ..]| kappa), words::figure);
        [
            TableCell::badge(Badge::verdict(cell.verdict)),
            TableCell::name(&cell.name.to_string()),
            kappa,
            TableCell::count(cell.n),
        ]
    };
    let earlier = state.decisions.iter().rev().skip(1).map(|it| format!("Before that: {}", baseline::in_words(it)));
    let blocks = [
        PageBlock::table(
            ["Verdict", "Reviewer", "Kappa", "Items"],
            run.cells.iter().filter(|cell| cell.gated).map(row),
        ),
        PageBlock::text(format!(
            "It records {}, so that later changes to them show.",
            words::count(run.gold.len() as u64, "label")
        )),
        PageBlock::list(earlier),
    ];
    Section::new("baseline", "Baseline", blocks)
}
