//! A command that cannot finish still answers in JSON, and leaves no earlier PASS standing.

use std::{
    ffi::OsString,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use signal_hook::consts::SIGINT;

use super::{options::DEFAULT_CONFIG, reply::Reply};
use crate::{
    error::{Error, ErrorCode},
    render::{self, Rendered, terminal::plain},
    report::{Report, Verdict},
    settings::Settings,
    store,
};

const COULD_NOT_RUN: u8 = 2;
/// What shells give a program that Ctrl-C stopped.
const INTERRUPTED: u8 = 130;

static EARLY_EXIT_CODE: OnceLock<u8> = OnceLock::new();
static BUSY: Mutex<()> = Mutex::new(());

/// While the result lives, Ctrl-C waits. Hold it while writing files.
pub fn hold_off_interrupts() -> MutexGuard<'static, ()> {
    BUSY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prints the answer of a command that then runs until it is stopped. Ctrl-C is its normal end, and adds no other.
pub fn deliver_early(answer: Reply) {
    let _printing = hold_off_interrupts();
    EARLY_EXIT_CODE.get_or_init(|| answer.deliver());
}

pub fn catch_interrupts(arguments: Vec<OsString>) {
    // Without a handler Ctrl-C still stops the program, so failing to set one is no reason not to run.
    let Ok(wait) = wait_for_interrupt() else { return };
    std::thread::spawn(move || {
        wait();
        let _last_word = hold_off_interrupts();
        if let Some(&code) = EARLY_EXIT_CODE.get() {
            std::process::exit(code.into());
        }
        super::full_screen::restore();
        let error = Error::new(ErrorCode::Interrupted, "stopped by an interrupt", "Run the command again.");
        std::process::exit(give_up(&error, &arguments).exiting(INTERRUPTED).deliver().into());
    });
}

/// Takes over Ctrl-C. The result returns once that has been pressed.
#[cfg(unix)]
fn wait_for_interrupt() -> io::Result<impl FnOnce()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT])?;
    Ok(move || _ = signals.forever().next())
}

/// Only Unix can wait for a signal, so elsewhere a flag is watched.
#[cfg(not(unix))]
fn wait_for_interrupt() -> io::Result<impl FnOnce()> {
    use std::sync::{Arc, atomic};

    let is_pressed = Arc::new(atomic::AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, is_pressed.clone())?;
    Ok(move || {
        while !is_pressed.load(atomic::Ordering::Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    })
}

/// The reply of a command that could not finish. If it is a `run`, its last report is withdrawn first.
pub fn give_up(error: &Error, arguments: &[OsString]) -> Reply {
    if let Some(folder) = report_folder(arguments) {
        withdraw_report(&folder, error);
    }
    reply(error)
}

pub fn reply(error: &Error) -> Reply {
    let for_people = format!("error: {}\n       {}\n", plain(&error.message), plain(&error.fix));
    Reply::new(Verdict::Blocked, "The command could not run.")
        .with("error", error)
        .saying(for_people)
        .exiting(COULD_NOT_RUN)
}

/// Puts a BLOCKED report that holds `error` in the place of the one in `folder`, if there is one.
pub fn withdraw_report(folder: &Path, error: &Error) {
    let report = Report { earlier_baseline: store::folder::named_baseline(folder), ..Report::of_error(error) };
    store::folder::withdraw(folder, || notice(&report).unwrap_or_default());
}

/// The report folder that says only that the run failed.
fn notice(report: &Report) -> Option<Vec<Rendered>> {
    // After an interrupt the usual threads may all be waiting for input, and after a panic rendering may be at fault.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
    catch_unwind(AssertUnwindSafe(|| pool.install(|| render::folder(report)))).ok()?.ok()
}

/// The folder that a `run` was meant to write. The arguments or the settings may be the very thing at
/// fault, so this picks out what it needs instead of parsing them.
fn report_folder(arguments: &[OsString]) -> Option<PathBuf> {
    let arguments: Vec<_> = arguments.iter().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    arguments.iter().find(|argument| argument.starts_with(char::is_alphabetic)).filter(|command| *command == "run")?;
    let values = |flag: &'static str| {
        let value = |(at, argument): (usize, &String)| match argument.strip_prefix(flag)? {
            "" => arguments.get(at + 1).cloned(),
            rest => rest.strip_prefix('=').map(String::from),
        };
        arguments.iter().enumerate().rev().filter_map(value).collect::<Vec<_>>()
    };
    let assigned = || {
        values("--set").iter().find_map(|pair| Some(pair.strip_prefix("out=")?.trim_matches(['"', '\'']).to_owned()))
    };
    if let Some(folder) = values("--out").into_iter().next().or_else(assigned) {
        return Some(folder.into());
    }
    let config = PathBuf::from(values("--config").first().map_or(DEFAULT_CONFIG, String::as_str));
    let text = std::fs::read_to_string(&config).unwrap_or_default();
    let declared = text
        .lines()
        .filter(|line| line.trim_start().starts_with("out"))
        .find_map(|line| Settings::from_toml(line).ok());
    Some(config.parent().unwrap_or(Path::new("")).join(declared.unwrap_or_default().out))
}
