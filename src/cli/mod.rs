//! The command line: one file a command. It is the only code that prints, exits or reads the clock.
//!
//! It is public for the sake of the binary and the Python package, and is not part of the stable API.

mod agree;
mod baseline;
mod compare;
mod converge;
mod demo;
mod disagreements;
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
mod output;
mod progress;
mod queue;
mod reply;
mod route;
mod run;
mod serve;
mod suggestions;
mod trust;

use std::{ffi::OsString, panic, process::ExitCode};

use clap::{Parser, Subcommand, error::ErrorKind};
use reply::Reply;

use crate::error::{Error, Result};

const AFTER_HELP: &str = "\
Examples:
  quis demo
  quis run sheet.csv --human-column expert
  quis run --evals logs/ --gold gold.jsonl
  quis trust skeptic

Standard output is one JSON document with a verdict. People read standard error.
Exit codes: 0 PASS, 1 FAIL, 2 could not run, 3 BLOCKED.
For a command that only lists or writes, PASS means that it did.";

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

// The help lists them in this order, with the five that most people need first.
#[derive(Subcommand)]
enum Command {
    Run(run::RunCommand),
    Disagreements(disagreements::DisagreementsCommand),
    Compare(compare::CompareCommand),
    Label(label::LabelCommand),
    Init(init::InitCommand),
    Demo(demo::DemoCommand),
    Trust(trust::TrustCommand),
    Estimate(estimate::EstimateCommand),
    Route(route::RouteCommand),
    Agree(agree::AgreeCommand),
    Drift(drift::DriftCommand),
    Converge(converge::ConvergeCommand),
    Draw(draw::DrawCommand),
    Queue(queue::QueueCommand),
    Serve(serve::ServeCommand),
    Baseline(baseline::BaselineCommand),
    Drill(drill::DrillCommand),
    Completions(generate::Completions),
    Man(generate::Man),
    Schema(generate::Schema),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(main_with(std::env::args_os().collect()))
}

/// Runs the command that `arguments` name after the program's own name, and returns the exit code. It takes over the
/// process's signals and threads, so the caller has to exit next.
pub fn main_with(arguments: Vec<OsString>) -> u8 {
    suggestions::note_arguments(&arguments);
    failure::catch_interrupts(arguments.clone());
    hide_panics();
    let outcome = panic::catch_unwind(|| dispatch(&arguments)).unwrap_or_else(|cause| Err(Error::of_panic(&*cause)));
    let last_word = failure::hold_off_interrupts();
    let answer = outcome.unwrap_or_else(|error| failure::give_up(&error, &arguments));
    let code = answer.deliver();
    // The answer is out, so a late interrupt must not add another.
    std::mem::forget(last_word);
    code
}

/// Keeps a panic from being printed, unless RUST_BACKTRACE asks for it. It is reported as an error instead, or as a
/// corrupt file where a library's reader raised it.
pub fn hide_panics() {
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|wanted| wanted == "0") {
        panic::set_hook(Box::new(|_| ()));
    }
}

fn dispatch(arguments: &[OsString]) -> Result<Reply> {
    let cli = match Cli::try_parse_from(arguments) {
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
        Command::Disagreements(command) => command.run(),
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
