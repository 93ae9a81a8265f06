//! The loop that draws the labelling screen and reads keys.

use std::{
    io::{self, BufWriter, IsTerminal},
    time::SystemTime,
};

use ratatui::{Terminal, backend::CrosstermBackend, crossterm::event};

use super::{screen, state::ScreenState};
use crate::{
    cli::{failure::hold_off_interrupts, full_screen::FullScreen},
    error::{Error, Result},
};

pub fn require() -> Result<()> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        return Ok(());
    }
    let message = "quis label needs a terminal, so that a script cannot write human rows by accident";
    Err(Error::usage(message, "Run it in a terminal, or write a worksheet with `quis queue --csv FILE`."))
}

/// Shows the screen and passes it keys, until the person leaves.
pub fn interact(state: &mut ScreenState) -> Result<()> {
    let lost =
        |cause| Error::usage(format!("the terminal failed: {cause}"), "The labels so far are saved. Start again.");
    #[cfg(unix)]
    restore_on_signals().map_err(lost)?;
    let _full_screen = FullScreen::enter().map_err(lost)?;
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(io::stderr()))).map_err(lost)?;
    while !state.has_quit {
        let drawing = hold_off_interrupts();
        terminal.draw(|frame| screen::draw(frame, state)).map_err(lost)?;
        drop(drawing);
        let event = event::read().map_err(lost)?;
        let _writing = hold_off_interrupts();
        state.handle(event, SystemTime::now());
    }
    Ok(())
}

/// Gives the terminal back when the program is killed. Ctrl-C is left to the handler that every command has.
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
            let _no_more_drawing = hold_off_interrupts();
            crate::cli::full_screen::restore();
            let _ = emulate_default_handler(signal);
        }
    });
    Ok(())
}
