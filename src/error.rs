//! The one error type: what went wrong with which input, and the way out.
//!
//! An [`Error`] stops a comparison. What goes wrong with one member doesn't, and is a `Problem`
//! in the report instead.

use std::{fmt, io};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a comparison or its output failed.
///
/// The message names the input and the cause. It can quote a wheel's own text, so escape it
/// before it reaches a terminal or a page.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: String,
    write_failure: Option<io::ErrorKind>,
    is_absence: bool,
}

/// What sort of thing went wrong, for a caller that reacts to some errors and not to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option, argument or setting makes no sense.
    Usage,
    /// A file, project or version doesn't exist, or has no wheel for the platform asked for.
    NotFound,
    /// The release exists, but has only a source distribution, and a wheel is needed.
    SourceOnly,
    /// A file can't be read, is damaged, or is over a limit.
    Input,
    /// A file doesn't have the hash that its index or lock gives.
    HashMismatch,
    /// A server can't be reached, refuses the request, or sends what can't be used.
    Network,
    /// A report or the cache can't be written.
    Output,
}

impl Error {
    pub(crate) fn new(
        kind: ErrorKind,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            message: message.into(),
            hint: hint.into(),
            write_failure: None,
            is_absence: false,
        }
    }

    pub(crate) fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message, hint)
    }

    pub(crate) fn input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message, hint)
    }

    pub(crate) fn not_found(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message, hint)
    }

    pub(crate) fn network(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Network, message, hint)
    }

    /// Marks that every place answered, and none has the release.
    pub(crate) fn absence(self) -> Self {
        Self { is_absence: true, ..self }
    }

    pub(crate) fn is_absence(&self) -> bool {
        self.is_absence
    }

    pub(crate) fn with_message(self, message: String) -> Self {
        Self { message, ..self }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        Some(&self.hint)
    }

    /// The message and the hint, for a place that has room for only one text.
    pub(crate) fn with_hint(&self) -> String {
        format!("{}; {}", self.message, self.hint)
    }

    /// Whether a server failed or sent the wrong bytes, and not just lacks the file.
    pub(crate) fn is_failed_fetch(&self) -> bool {
        matches!(self.kind, ErrorKind::Network | ErrorKind::HashMismatch)
    }

    /// The kind of I/O error, if it was the writer that failed.
    pub fn write_failure(&self) -> Option<io::ErrorKind> {
        self.write_failure
    }

    /// Both messages, with the kind and hint of `cause`, which may be what led to this error.
    pub(crate) fn and(self, cause: Self) -> Self {
        Self { message: format!("{self}; {cause}"), is_absence: false, ..cause }
    }

    /// Renderers don't know where they write, so a writer's failure is given its name here.
    pub(crate) fn writing_to(mut self, destination: impl fmt::Display) -> Self {
        if self.write_failure.is_some() {
            self.message = format!("cannot write {destination}: {}", self.message);
        }
        self
    }

    /// Readers always name their file, so this is for writers only.
    pub(crate) fn from_writer(error: io::Error) -> Self {
        let hint = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "free some space, or write to another disk"
            }
            io::ErrorKind::NotFound => "create its folder first",
            _ => "choose a place that you can write to",
        };
        Self {
            write_failure: Some(error.kind()),
            ..Self::new(ErrorKind::Output, error.to_string(), hint)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
