//! Standard error. Messages quote wheels and file names, so each is made visible first.

use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::engine::Compared;
use crate::error::Error;
use crate::gates;
use crate::render::count;
use crate::report::{Outcome, Report};
use crate::text::escape::visible;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default();

fn say(style: Style, label: &str, message: &str) {
    // With standard error gone, there is no one left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", visible(message));
}

pub fn note(label: &str, message: &str) {
    say(HINT, label, message);
}

pub fn warning(message: &str) {
    say(WARNING, "warning", message);
}

pub fn error(error: &Error) {
    say(ERROR, "error", &error.to_string());
    if let Some(hint) = error.hint() {
        say(HINT, "  hint", hint);
    }
}

/// Each once, though several reports of one pair have it.
pub fn problems(reports: &[&Report]) {
    let mut said = std::collections::HashSet::new();
    for warning in reports.iter().flat_map(|report| &report.warnings) {
        if said.insert(&warning.message) {
            say(WARNING, "warning", &warning.message);
        }
    }
    let is_of_added =
        reports.iter().any(|report| report.is_of_added() && !report.new.is_first_release);
    let (style, label) = if is_of_added { (WARNING, "not inspected") } else { (ERROR, "error") };
    for error in reports.iter().flat_map(|report| report.errors()) {
        if said.insert(&error.message) {
            say(style, label, &error.message);
        }
    }
}

/// The id is ready for --allow.
pub fn tripped(gate: &str, id: &str) {
    say(ERROR, &format!("failed {gate}"), id);
}

/// A gate that passes must say what it could not judge.
pub fn unjudged(compared: &Compared) {
    let undecided = compared.reports().next().map_or(0, gates::passed_unjudged);
    if undecided > 0 {
        let message = format!(
            "the gate passed without judging {} in {}; --fail-on undecided lists and trips on them",
            count(undecided as u64, "undecided item"),
            compared.outcome.package
        );
        note("note", &message);
    }
}

pub fn outcome(outcome: &Outcome) {
    match &outcome.error {
        Some(problem) if outcome.has_failed() => say(ERROR, "error", &problem.message),
        Some(problem) if outcome.is_added() => say(WARNING, "not inspected", &problem.message),
        Some(problem) => say(WARNING, "not compared", &problem.message),
        None => {}
    }
}
