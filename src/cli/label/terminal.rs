//! Takes over the terminal, and gives it back however the program ends.
//!
//! The screen is drawn on standard error, which leaves standard output to the JSON.

use std::{
    io::{self, BufWriter, IsTerminal},
    sync::atomic::{AtomicBool, Ordering},
};

use ratatui::{
    Terminal,
    backend::CrosstermBackend,
    crossterm::{
        cursor::Show,
        event::{self, DisableBracketedPaste, EnableBracketedPaste},
        execute,
        terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
    },
};

use super::{desk::Desk, screen};
use crate::{
    cli::failure::hold_off_interrupts,
    error::{Error, Result},
};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn require() -> Result<()> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        return Ok(());
    }
    let message = "quis label needs a terminal, so that a script cannot write human rows by accident";
    Err(Error::usage(message, "Run it in a terminal, or write a worksheet with `quis queue --csv FILE`."))
}

/// Shows the desk and passes it keys, until the person leaves.
pub fn attend(desk: &mut Desk) -> Result<()> {
    let lost =
        |cause| Error::usage(format!("the terminal failed: {cause}"), "The labels so far are saved. Start again.");
    let _taken = Taken::new().map_err(lost)?;
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(io::stderr()))).map_err(lost)?;
    while !desk.has_left {
        let drawing = hold_off_interrupts();
        terminal.draw(|frame| screen::draw(frame, desk)).map_err(lost)?;
        drop(drawing);
        let event = event::read().map_err(lost)?;
        let _writing = hold_off_interrupts();
        desk.handle(event, jiff::Timestamp::now());
    }
    Ok(())
}

/// Does nothing unless the terminal is taken. A terminal that has gone cannot be restored, so errors are ignored.
pub fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = disable_raw_mode();
        let _ = execute!(io::stderr(), LeaveAlternateScreen, Show);
        let _ = execute!(io::stderr(), DisableBracketedPaste);
    }
}

/// Restores the terminal when it is dropped, by an error or a panic too.
struct Taken;

impl Taken {
    fn new() -> io::Result<Self> {
        #[cfg(unix)]
        restore_on_signals()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        let taken = Self;
        enable_raw_mode()?;
        execute!(io::stderr(), EnterAlternateScreen)?;
        // It keeps pasted text from being taken for labels. Older Windows consoles lack it.
        let _ = execute!(io::stderr(), EnableBracketedPaste);
        Ok(taken)
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        restore();
    }
}

/// An interrupt is left to the handler that every command has.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::{
        consts::{SIGHUP, SIGQUIT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    let mut signals = Signals::new([SIGHUP, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _last_word = hold_off_interrupts();
            restore();
            let _ = emulate_default_handler(signal);
        }
    });
    Ok(())
}
