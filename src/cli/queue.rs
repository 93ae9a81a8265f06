use clap::Args;

use super::{
    answer::{Answer, style},
    options::{self, Options},
};
use crate::{error::Result, render::terminal, report::QueueState, words};

/// What a person should label next
#[derive(Args)]
pub struct Queue {
    #[command(flatten)]
    options: Options,
}

impl Queue {
    pub fn run(self) -> Result<Answer> {
        let report = options::report(&self.options.settings()?)?;
        let queue = &report.queue;
        let waiting = words::of(queue.unlabelled, queue.judged, "judged item");
        let reason = match queue.state {
            QueueState::Empty => "Nothing has been judged.".into(),
            QueueState::Done => format!("A human label is missing for {waiting}."),
            QueueState::Starved => format!("A human label is missing for {waiting}, and none has content to show."),
            QueueState::Open => {
                format!("A human label is missing for {waiting}, and {} can be served.", words::number(queue.servable))
            }
        };
        let shown = terminal::queue(queue, style());
        Ok(Answer::focused(&report, queue.state.verdict(), reason, &shown)
            .section("queue", queue)
            .advisory(self.options.advisory))
    }
}
