//! A native library that needs a newer glibc than the manylinux tag promises (PEP 600).

use super::{Evidence, Regression, Rule, Severity};
use crate::packaging::{Platform, file_name};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "glibc-too-new",
    severity: Severity::High,
    reason: "A native library fails to load on a system whose glibc is as old as the tag allows.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    let platforms = evidence.snapshots.map(|snapshot| Platform::oldest_linux(&snapshot.info.tags));
    let Some(platform) = &platforms.new else { return Vec::new() };
    // The systems on which the old wheel already failed are no loss.
    let mut excused = None;
    if platforms.old.is_some_and(|old| old.version() <= platform.version()) {
        excused = evidence.libraries.old.iter().filter_map(|library| library.excess_glibc).max();
    }
    let mut faulty = Vec::from_iter(evidence.libraries.new.iter());
    faulty.retain(|library| library.excess_glibc > excused);
    let Some(worst) = faulty.iter().rev().max_by_key(|library| library.excess_glibc) else {
        return Vec::new();
    };
    let [needed, promised] = [worst.excess_glibc.unwrap_or_default(), platform.version()]
        .map(|(major, minor)| format!("{major}.{minor}"));
    let name = code(file_name(&worst.entry.name));
    let gist = format!("{name} needs glibc {needed}, though the tag promises {promised}");
    let mut message = format!(
        "This needs glibc {needed}, so it fails to load on older systems, where the tag lets pip install it from glibc {promised} on"
    );
    if faulty.len() > 1 {
        message += &format!("; {} native files in all need more than that", faulty.len());
    }
    vec![Regression::new("glibc", &worst.entry.name, gist, message).failing_in(evidence.roots())]
}
