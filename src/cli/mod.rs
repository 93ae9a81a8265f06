//! The command line: one file a command. It is the only code that prints, exits or reads the clock.
//!
//! It is public for the binary's sake, and is not part of the stable API.

mod agree;
mod baseline;
mod compare;
mod converge;
mod demo;
mod draw;
mod drift;
mod drill;
mod estimate;
mod failure;
mod full_screen;
mod generate;
mod init;
mod label;
mod options;
mod progress;
mod queue;
mod reply;
mod route;
mod run;
mod serve;
mod trust;

use std::{panic, process::ExitCode};

use clap::{Parser, Subcommand, error::ErrorKind};
use reply::Reply;

use crate::error::{Error, ErrorCode, Result};

const AFTER_HELP: &str = "\
Examples:
  quis demo
  quis run --evals logs/ --gold gold.jsonl
  quis trust skeptic

Standard output is one JSON document with a verdict. People read standard error.
Exit codes: 0 PASS, 1 FAIL, 2 could not run, 3 BLOCKED.";

/// Evaluates the evaluators: can an AI reviewer be believed?
#[derive(Parser)]
#[command(name = "quis", version, after_help = AFTER_HELP, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Output")]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::RunCommand),
    Trust(trust::TrustCommand),
    Compare(compare::CompareCommand),
    Estimate(estimate::EstimateCommand),
    Route(route::RouteCommand),
    Agree(agree::AgreeCommand),
    Drift(drift::DriftCommand),
    Converge(converge::Converge),
    Draw(draw::DrawCommand),
    Queue(queue::QueueCommand),
    Label(label::LabelCommand),
    Serve(serve::ServeCommand),
    Baseline(baseline::Baseline),
    Drill(drill::DrillCommand),
    Demo(demo::Demo),
    Init(init::Init),
    Completions(generate::Completions),
    Man(generate::Man),
    Schema(generate::Schema),
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    failure::catch_interrupts();
    // A panic is reported below, or as a corrupt file where a library's reader raised it.
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|wanted| wanted == "0") {
        panic::set_hook(Box::new(|_| ()));
    }
    let outcome = panic::catch_unwind(dispatch).unwrap_or_else(|cause| {
        let message = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        Err(Error::new(
            ErrorCode::Internal,
            format!("quis broke: {}", message.unwrap_or("no reason given")),
            "Report this as a bug, with the input if you can and the output under RUST_BACKTRACE=1.",
        ))
    });
    let last_word = failure::hold_off_interrupts();
    let answer = outcome.unwrap_or_else(|error| failure::reply(&error));
    let code = answer.deliver();
    // The answer is out, so a late interrupt must not add another.
    std::mem::forget(last_word);
    ExitCode::from(code)
}

fn dispatch() -> Result<Reply> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if matches!(help.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            return Ok(Reply::text(help.to_string()));
        }
        Err(mistake) => return Err(usage_error(&mistake)),
    };
    if let Some(threads) = cli.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(|cause| Error::usage(cause, "Pass a smaller --threads."))?;
    }
    match cli.command {
        Command::Run(command) => command.run(),
        Command::Trust(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Estimate(command) => command.run(),
        Command::Route(command) => command.run(),
        Command::Agree(command) => command.run(),
        Command::Drift(command) => command.run(),
        Command::Converge(command) => command.run(),
        Command::Draw(command) => command.run(),
        Command::Queue(command) => command.run(),
        Command::Label(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Baseline(command) => command.run(),
        Command::Drill(command) => command.run(),
        Command::Demo(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
        Command::Schema(command) => command.run(),
    }
}

fn usage_error(mistake: &clap::Error) -> Error {
    let text = mistake.to_string();
    let message = match mistake.kind() {
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => "no command was given",
        _ => text.trim_start_matches("error: ").split("\n\nUsage:").next().unwrap_or_default(),
    };
    let message = message
        .split("\n\nFor more information")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    Error::usage(message, "See `quis --help`, or try `quis demo`.")
}
