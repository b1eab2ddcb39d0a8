//! A wheel whose version is already published with other code.

use super::{Evidence, Regression, Rule, Severity};
use crate::pair::Side;
use crate::report::{Problem, WheelInfo, code};

pub const RULE: Rule = Rule {
    id: "already-published",
    severity: Severity::High,
    reason: "An index refuses a second upload, and whoever has that version never gets the new code.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    let wheel = &evidence.snapshots.new.info;
    let Some(message) = message(wheel, code) else { return Vec::new() };
    let gist = format!("{} is already published with other code", code(&wheel.version));
    let path = evidence.snapshots.new.declaring_path("METADATA");
    let stated = evidence.declared.new.headers.with_lines("Version").next();
    let lead = stated.and_then(|(_, line)| evidence.declared_at(Side::New, "METADATA", line));
    vec![Regression::new(&wheel.name, &path, gist, format!("Version {message}")).shown_at(lead)]
}

/// For a report that has no regressions to say it.
pub fn reused_version_warning(wheel: &WheelInfo) -> Option<Problem> {
    let message = message(wheel, str::to_owned)?;
    Some(Problem::new(RULE.id, format!("{} {message}", wheel.name)))
}

fn message(wheel: &WheelInfo, quote: fn(&str) -> String) -> Option<String> {
    let (first, rest) = wheel.unlike_published.split_first()?;
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Some(format!(
        "{} is already published with other code, in {}{more}, so raise the version",
        quote(&wheel.version),
        quote(first)
    ))
}
