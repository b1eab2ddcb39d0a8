//! Standard error. Messages quote wheels and file names, so each is made visible first.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};

use crate::checks::gates;
use crate::engine::Compared;
use crate::error::Error;
use crate::render::{self, count};
use crate::report::{Outcome, Problem, Report};
use crate::text::escape::visible_in_log;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default();

fn say(style: Style, label: &str, message: &str) {
    // With standard error gone, there is no one left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", visible_in_log(message));
}

/// For what each pair of a series would repeat, such as a file of the user's that doesn't parse.
fn say_once(style: Style, label: &str, message: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().is_ok_and(|mut said| said.insert(format!("{label}: {message}"))) {
        say(style, label, message);
    }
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
pub fn problems(compared: &Compared) {
    let mut said: HashSet<_> = compared.outcome.error.iter().map(|it| &it.message).collect();
    for warning in compared.reports().flat_map(|report| &report.warnings) {
        if said.insert(&warning.message) {
            problem(warning, compared);
        }
    }
    let is_added = compared.outcome.is_added() && !compared.outcome.is_first_release;
    let (style, label) = if is_added { (WARNING, "not inspected") } else { (ERROR, "error") };
    for error in compared.reports().flat_map(Report::errors) {
        if said.insert(&error.message) {
            say(style, label, &error.message);
        }
    }
    // `UseNotes` names the user's files, with a gate or without one.
    let paths: HashSet<_> =
        compared.reports().flat_map(Report::unchecked).map(|it| &it.path).collect();
    for (_, unread) in compared.gates.iter().flat_map(|gate| &gate.unread) {
        if unread.code != "user-not-read"
            && !paths.contains(&unread.path)
            && said.insert(&unread.message)
        {
            problem(unread, compared);
        }
    }
}

pub fn remarks_on_notes(compared: &Compared) {
    let report = compared.reports().find(|report| report.notes.is_some());
    for remark in report.into_iter().flat_map(render::remarks_on_notes) {
        note("note", &remark);
    }
}

/// A failed fetch is an error if a gate needed it.
pub fn problem(problem: &Problem, compared: &Compared) {
    if problem.is_failure && compared.gates.iter().any(|gate| gate.has_failed()) {
        say_once(ERROR, "error", &problem.message);
    } else {
        say_once(WARNING, "warning", &problem.message);
    }
}

/// The id is ready for --allow.
pub fn tripped(gate: &str, id: &str) {
    say_once(ERROR, &format!("failed {gate}"), &gates::allow::entry_for(id));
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
        Some(_) if outcome.is_own() => {}
        Some(problem) if outcome.is_added() => say(WARNING, "not inspected", &problem.message),
        Some(problem) => say(WARNING, "not compared", &problem.message),
        None => {}
    }
}
