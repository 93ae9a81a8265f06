//! Takes over the terminal for a full-screen view, and gives it back however the program ends.
//!
//! The view is drawn on standard error, which leaves standard output to the JSON.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering},
};

use ratatui::crossterm::{
    cursor::Show,
    event::{DisableBracketedPaste, EnableBracketedPaste},
    execute,
    terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Restores the terminal when it is dropped, by an error or a panic too.
pub struct FullScreen(());

impl FullScreen {
    pub fn enter() -> io::Result<Self> {
        IS_TAKEN.store(true, Ordering::SeqCst);
        let guard = Self(());
        enable_raw_mode()?;
        execute!(io::stderr(), EnterAlternateScreen)?;
        // Bracketed paste keeps pasted text from being taken for labels. Older Windows consoles lack it.
        let _ = execute!(io::stderr(), EnableBracketedPaste);
        Ok(guard)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

/// Does nothing unless the terminal is taken. A terminal that has gone cannot be restored, so errors are ignored.
pub fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = disable_raw_mode();
        let _ = execute!(io::stderr(), LeaveAlternateScreen, Show);
        let _ = execute!(io::stderr(), DisableBracketedPaste);
    }
}
