//! Completes the commands that messages suggest, so that they work as typed.
//!
//! The library writes `quis label`, since it knows no command line. That is enough beside a settings file, and otherwise
//! the command needs the files and flags of the one that is running.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{LazyLock, OnceLock},
};

use clap::{Arg, ArgMatches, Command, CommandFactory, parser::ValueSource};
use regex::{Captures, Regex};

use super::Cli;
use crate::{render::terminal::plain, words::shell_word};

static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();
static INPUTS: OnceLock<Inputs> = OnceLock::new();

/// What the arguments alone do not show.
pub struct Inputs {
    /// The positional arguments that are files, and not reviewers' names.
    pub files: Vec<PathBuf>,
    pub has_state: bool,
    /// There is gold, and it is not one JSONL file that labels could be appended to.
    pub needs_label_file: bool,
}

/// A command, the reviewers that it names, and any flags. Its words may have been wrapped over several lines.
static SUGGESTION: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"(?:'[^'\n]*'|[^\s`'])+";
    let command = format!(r"trust\s+{word}|compare\s+{word}\s+{word}|(?:baseline|draw)\s+[a-z]+|[a-z]+");
    Regex::new(&format!(r"(`|:\s+|  )quis\s+({command})((?:\s+--[a-z-]+)*)")).expect("it is valid")
});

pub fn note_arguments(arguments: &[OsString]) {
    ARGUMENTS.get_or_init(|| arguments.into());
}

/// Until a command has noted its inputs, no suggestion is changed.
pub fn note_inputs(inputs: Inputs) {
    INPUTS.get_or_init(|| inputs);
}

/// The command that is running, as it can be typed again.
pub fn command_line() -> String {
    let words = ARGUMENTS.get().into_iter().flatten().skip(1).map(|word| shell_word(&word.to_string_lossy()));
    format!("quis {}", Vec::from_iter(words).join(" "))
}

/// `text`, with the inputs and the settings of the running command added to each command that takes them.
pub fn completed(text: &str) -> String {
    let Some((inputs, arguments)) = INPUTS.get().zip(ARGUMENTS.get()).filter(|_| SUGGESTION.is_match(text)) else {
        return text.into();
    };
    // A report may advise thousands of commands, and describing the command line takes a while.
    static PARSED: OnceLock<(Command, Option<ArgMatches>)> = OnceLock::new();
    let parse = || (Cli::command(), Cli::command().try_get_matches_from(arguments).ok());
    let (cli, Some(matches)) = PARSED.get_or_init(parse) else { return text.into() };
    let given = std::iter::successors(Some(matches), |outer| Some(outer.subcommand()?.1)).last().unwrap_or(matches);
    let is_a_run = matches.subcommand_name() == Some("run");
    let complete = |found: &Captures| {
        let mut words: Vec<_> = found[2].split_whitespace().map(String::from).collect();
        let outer = cli.find_subcommand(&words[0]).filter(|command| command.get_name() != "init");
        let Some(outer) = outer else { return found[0].to_owned() };
        let command = words.get(1).and_then(|name| outer.find_subcommand(name)).unwrap_or(outer);
        words.extend(
            shared_arguments(cli, command, given, &inputs.files, is_a_run).iter().map(|word| plain(&shell_word(word))),
        );
        words.extend((outer.get_name() == "draw" && !inputs.has_state).then(|| "--state state".into()));
        words.extend((outer.get_name() == "label" && inputs.needs_label_file).then(|| "--to labels.jsonl".into()));
        words.extend(found[3].split_whitespace().map(String::from));
        format!("{}quis {}", &found[1], words.join(" "))
    };
    SUGGESTION.replace_all(text, complete).into()
}

/// Those of the `given` arguments that all commands on ratings share, and that `command` takes.
fn shared_arguments(
    cli: &Command,
    command: &Command,
    given: &ArgMatches,
    files: &[PathBuf],
    is_a_run: bool,
) -> Vec<String> {
    let is_taken = |shared: &&Arg| command.get_arguments().any(|own| own.get_id() == shared.get_id());
    let mut words = Vec::new();
    // `agree` has no argument of its own.
    for shared in cli.find_subcommand("agree").into_iter().flat_map(Command::get_arguments).filter(is_taken) {
        let id = shared.get_id().as_str();
        let Some(name) = shared.get_long() else {
            words.extend(files.iter().map(|file| file.display().to_string()));
            continue;
        };
        // `--out` is a report folder for `run`, a comment for `compare`, and of no use to the other commands.
        let is_of_use = id != "out" || (command.get_name() == "run" && is_a_run);
        if id == "advisory" || !is_of_use || given.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for values in given.get_raw_occurrences(id).into_iter().flatten() {
            words.push(format!("--{name}"));
            words.extend(
                values.filter(|_| shared.get_action().takes_values()).map(|it| it.to_string_lossy().into_owned()),
            );
        }
    }
    words
}
