//! Standard error. Messages quote wheels and file names, so each is made visible first.

use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::error::Error;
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

pub fn error(error: &Error) {
    say(ERROR, "error", &error.to_string());
    if let Some(hint) = error.hint() {
        say(HINT, "  hint", hint);
    }
}

/// Each once, though several reports of one pair have it.
pub fn problems(reports: &[&Report]) {
    let warnings = reports
        .iter()
        .flat_map(|report| &report.warnings)
        .map(|problem| (WARNING, "warning", problem));
    let errors =
        reports.iter().flat_map(|report| report.errors()).map(|problem| (ERROR, "error", problem));
    let mut said = std::collections::HashSet::new();
    for (style, label, problem) in
        warnings.chain(errors).filter(|(.., problem)| said.insert(&problem.message))
    {
        say(style, label, &problem.message);
    }
}

/// The id is ready for --allow.
pub fn tripped(gate: &str, id: &str) {
    say(ERROR, &format!("failed {gate}"), id);
}

pub fn outcome(outcome: &Outcome) {
    let (style, label) =
        if outcome.has_failed() { (ERROR, "error") } else { (WARNING, "not compared") };
    outcome.error.iter().for_each(|problem| say(style, label, &problem.message));
}
