//! A progress bar on a terminal, and none in a log.

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{
    ingest::{PlannedInput, Progress},
    words,
};

pub struct Bar {
    bar: ProgressBar,
    /// The bytes in the files before each input.
    starts: Vec<u64>,
}

impl Bar {
    pub fn new(plan: &[PlannedInput]) -> Self {
        if !std::io::stderr().is_terminal() {
            return Self { bar: ProgressBar::hidden(), starts: Vec::new() };
        }
        let (mut starts, mut total) = (Vec::new(), 0);
        for planned in plan {
            starts.push(total);
            total += planned.source.identity().metadata().map_or(0, |file| file.len());
        }
        let style = ProgressStyle::with_template("reading {wide_bar} {elapsed} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::new(total.max(1)).with_style(style).with_finish(ProgressFinish::AndClear), starts }
    }

    pub fn show(&self, progress: Progress) {
        if let Some(start) = self.starts.get(progress.input) {
            self.bar.set_position(start + progress.bytes.unwrap_or(0));
            self.bar.set_message(words::count(progress.rows as u64, "row"));
        }
    }
}
