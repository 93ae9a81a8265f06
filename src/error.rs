//! Why a command could not run.

use std::{any::Any, fmt, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The result of anything that can stop a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong. Serialized in snake case, as `error.code`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The command line cannot be followed.
    Usage,
    /// A setting is unknown or has an impossible value.
    Settings,
    /// An input is missing, corrupt or not in a form that quis reads.
    UnreadableInput,
    /// An input is past one of the stated limits.
    LimitExceeded,
    /// A file could not be written.
    WriteFailed,
    /// The state folder cannot be believed.
    DamagedState,
    /// The user stopped the command.
    Interrupted,
    /// A fault in quis itself.
    Internal,
}

/// A failure that names its place and its fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Error {
    /// The kind of failure.
    pub code: ErrorCode,
    /// What went wrong, led by the file and line where there is one.
    pub message: String,
    /// What to do about it.
    pub fix: String,
    /// The file at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line at fault, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl fmt::Display, fix: impl Into<String>) -> Self {
        Self { code, message: message.to_string(), fix: fix.into(), file: None, line: None }
    }

    pub(crate) fn usage(message: impl fmt::Display, fix: impl Into<String>) -> Self {
        Self::new(ErrorCode::Usage, message, fix)
    }

    pub(crate) fn settings(message: impl fmt::Display, fix: impl Into<String>) -> Self {
        Self::new(ErrorCode::Settings, message, fix)
    }

    pub(crate) fn unreadable(message: impl fmt::Display, fix: impl Into<String>) -> Self {
        Self::new(ErrorCode::UnreadableInput, message, fix)
    }

    pub(crate) fn limit(message: impl fmt::Display, fix: impl Into<String>) -> Self {
        Self::new(ErrorCode::LimitExceeded, message, fix)
    }

    /// An `Error` that travelled inside an `io::Error` comes out as it went in.
    pub(crate) fn reading(file: impl fmt::Display, cause: io::Error) -> Self {
        let error = cause
            .downcast::<Self>()
            .unwrap_or_else(|cause| Self::unreadable(cause, "Check that the file exists, is whole and can be read."));
        error.at(file, None)
    }

    pub(crate) fn writing(file: &std::path::Path, cause: impl fmt::Display) -> Self {
        let fix = "Check that the folder can be written to and that the disk has room.";
        Self::new(ErrorCode::WriteFailed, format!("cannot write: {cause}"), fix).at(file.display(), None)
    }

    /// What a panic is reported as, once it has been caught.
    pub(crate) fn of_panic(cause: &(dyn Any + Send)) -> Self {
        let message = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        Self::new(
            ErrorCode::Internal,
            format!("quis broke: {}", message.unwrap_or("no reason given")),
            "Report this as a bug, with the input if you can and the output under RUST_BACKTRACE=1.",
        )
    }

    /// Names the place, unless a more exact one is already named.
    pub(crate) fn at(mut self, file: impl fmt::Display, line: Option<u64>) -> Self {
        if self.file.is_none() {
            self.line = line.or(self.line);
            self.message = match self.line {
                Some(line) => format!("{file}, line {line}: {}", self.message),
                None => format!("{file}: {}", self.message),
            };
            self.file = Some(file.to_string());
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
