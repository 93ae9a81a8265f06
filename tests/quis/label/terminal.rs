//! The real binary on a pseudo-terminal of 80 by 24.

use std::{
    io::{Read, Write},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::Scratch;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// The screen takes no answer for 0.7 s after a question appears.
const TIME_TO_READ: Duration = Duration::from_millis(800);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    modes_at_start: String,
    pub bytes: Vec<u8>,
    /// The screen draws one frame as it opens, and one for each key.
    frames_due: usize,
}

impl Terminal {
    /// Starts `quis label --as NAME`.
    pub fn open(project: &Scratch, name: &str, flags: &[&str]) -> Self {
        Self::of(project, &[&["label", "--as", name], flags].concat())
    }

    /// Starts quis with these arguments, for a user whose login is `sim-login`.
    pub fn of(project: &Scratch, arguments: &[&str]) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let modes_at_start = modes(&*pair.master);
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_quis"));
        command.args(arguments);
        command.env("USER", "sim-login");
        command.cwd(project.path(""));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        let parser = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        let keys = pair.master.take_writer().unwrap();
        Self { child, master: pair.master, keys, output, parser, modes_at_start, bytes: Vec::new(), frames_due: 1 }
    }

    fn receive(&mut self) -> bool {
        let Ok(bytes) = self.output.recv_timeout(PATIENCE) else { return false };
        self.parser.process(&bytes);
        self.bytes.extend(bytes);
        true
    }

    /// Waits until `text` is on the screen, and returns the screen.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> String {
        while !self.parser.screen().contents().contains(text) {
            assert!(self.receive(), "never saw {text:?} in:\n{}", self.parser.screen().contents());
        }
        self.parser.screen().contents()
    }

    /// Types as a person does, who reads the screen first and again at each `|`.
    #[track_caller]
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for burst in keys.split('|') {
            // Each frame ends by showing or hiding the cursor.
            while String::from_utf8_lossy(&self.bytes).matches("\x1b[?25").count() < self.frames_due {
                assert!(self.receive(), "the screen stayed at:\n{}", self.parser.screen().contents());
            }
            std::thread::sleep(TIME_TO_READ);
            self.keys.write_all(burst.as_bytes()).unwrap();
            self.frames_due += if burst.contains('\x1b') { 1 } else { burst.chars().count() };
        }
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let command = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self
    }

    /// Waits for the end, and returns the exit code and all that was printed.
    pub fn ends(&mut self) -> (u32, String) {
        while self.receive() {}
        (self.child.wait().unwrap().exit_code(), String::from_utf8_lossy(&self.bytes).into())
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && modes(&*self.master) == self.modes_at_start
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}

fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap().local_flags)
}
