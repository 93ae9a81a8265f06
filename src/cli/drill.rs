//! `quis drill`.

use clap::Args;

use super::{
    options::{self, Options},
    reply::{Reply, style},
};
use crate::{
    drill::{self, DrillOutcome},
    error::Result,
    render::{
        document::{Badge, Collapsible, Page, PageBlock, Section},
        terminal,
    },
    report::Verdict,
    words,
};

/// Inject faults into a copy of your data, and see whether each is caught
#[derive(Args)]
#[command(after_help = "Example:\n  quis drill --evals logs/ --gold gold.jsonl --state state")]
pub struct DrillCommand {
    #[command(flatten)]
    options: Options,
}

impl DrillCommand {
    pub fn run(self) -> Result<Reply> {
        let settings = self.options.settings()?;
        let drills = drill::run(&options::read(&settings)?)?;
        let named = |outcome| drills.iter().filter(move |drill| drill.outcome == outcome).map(|drill| drill.name);
        let [caught, missed] =
            [DrillOutcome::Caught, DrillOutcome::Missed].map(|outcome| named(outcome).count() as u64);
        let (verdict, reason) = match (caught, missed) {
            (0, 0) => (Verdict::Blocked, format!("This data allows {}.", words::of(0, drills.len() as u64, "drill"))),
            (_, 0) => (Verdict::Pass, format!("Caught {} that this data allows.", words::of(caught, caught, "fault"))),
            _ => {
                let names = words::list_of(usize::MAX, named(DrillOutcome::Missed));
                (Verdict::Fail, format!("Missed {}: {names}.", words::of(missed, caught + missed, "fault")))
            }
        };
        let entry = |drill: &drill::DrillResult| {
            let (word, tone) = match drill.outcome {
                DrillOutcome::Caught => ("caught", Verdict::Pass),
                DrillOutcome::Missed => ("MISSED", Verdict::Fail),
                DrillOutcome::NotApplicable => ("n/a", Verdict::Blocked),
            };
            let heading = drill.fault.as_ref().map_or(drill.name.into(), |fault| format!("{}: {fault}", drill.name));
            Collapsible::line(Badge::like(tone, word), &heading, [PageBlock::note(&drill.explanation)])
        };
        let page = Page::new(Badge::verdict(verdict), &reason, "", vec![Section::of_lines(drills.iter().map(entry))]);
        let answer = Reply::new(verdict, &reason).section("drills", &drills).saying(terminal::page(&page, style()));
        Ok(answer.advisory(self.options.advisory))
    }
}
