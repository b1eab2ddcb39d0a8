//! The one error type: what went wrong with which input, and the way out.

use std::{fmt, io};

use crate::report::{Outcome, Problem};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a comparison or its output failed.
///
/// The message names the input and the cause. It can quote a wheel's own text, so escape it
/// before it reaches a terminal or a page.
#[derive(Debug, Clone)]
pub struct Error {
    message: String,
    hint: Option<String>,
    write_failure: Option<io::ErrorKind>,
    /// Whether nothing is at fault: the release has no wheel to compare.
    is_sdist_only: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            hint: Some(hint.into()),
            write_failure: None,
            is_sdist_only: false,
        }
    }

    /// For the row of one pair among many.
    pub(crate) fn as_problem(&self) -> Problem {
        let code = if self.is_sdist_only { Outcome::NOT_COMPARED } else { "failed" };
        Problem::new(
            code,
            [Some(&*self.message), self.hint()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; "),
        )
    }

    pub(crate) fn sdist_only(self) -> Self {
        Self { is_sdist_only: true, ..self }
    }

    /// This error, which the other may have caused.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { message: format!("{self}; {other}"), ..other }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The kind of I/O error, if it was the writer that failed.
    pub fn write_failure(&self) -> Option<io::ErrorKind> {
        self.write_failure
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
        Self { write_failure: Some(error.kind()), ..Self::new(error.to_string(), hint) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
