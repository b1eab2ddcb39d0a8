//! A module that no longer parses.

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::reach::{Reach, Reaches, is_aside, loading};
use crate::package::{ModuleRef, Role};
use crate::pair::Side;
use crate::python::is_syntax_error;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "syntax-error",
    severity: Severity::High,
    reason: "A module that doesn't parse can't be imported, nor can any that imports it.",
    find,
};

fn find(evidence: &Evidence) -> Vec<Regression> {
    let modules = evidence.packages.new.own_modules();
    let broken: Vec<_> = modules.filter_map(|it| Some((it.name, syntax_error(it)?))).collect();
    let tags = &evidence.snapshots.new.info.tags;
    let is_for_python_2 = !tags.is_empty() && tags.iter().all(|tag| tag.get(2..3) == Some("2"));
    if broken.is_empty() || is_for_python_2 {
        return Vec::new();
    }
    let [old_reaches, reaches] = Side::BOTH.map(|side| Reaches::of(evidence, side));
    let mut found = Vec::new();
    for (name, (path, cause)) in broken {
        let reach = reaches.get(name);
        let old = evidence.packages.old.module(name);
        if old.and_then(syntax_error).is_some() && old_reaches.get(name) >= reach {
            continue;
        }
        let did_parse = old.and_then(loading).is_some();
        let severity = match reach {
            Reach::Package | Reach::Module => Severity::High,
            Reach::None if is_aside(name) => continue,
            _ if did_parse => Severity::High,
            _ => Severity::Medium,
        };
        let verb = if did_parse { "no longer parses" } else { "doesn't parse" };
        let gist = format!("{} {verb}", code(path));
        let message = format!("{cause}, so importing {} fails", code(reaches.victim(name)));
        let mut regression = Regression::new(name, path, gist, message).failing_in([name]);
        regression.line = cause.rsplit(' ').next().and_then(|line| line.parse().ok());
        found.push(regression.lowered_to(severity).stopping_import(reach == Reach::Package));
    }
    found
}

/// The member and its fault. Python takes a native module before the source beside it.
pub fn syntax_error(entry: ModuleRef<'_>) -> Option<(&str, String)> {
    let file = entry.source_file()?;
    let cause = match file.symbols.get() {
        Ok(symbols) => format!("has a misplaced statement at line {}", symbols.loading.misplaced?),
        Err(cause) if is_syntax_error(cause) => cause.to_string(),
        Err(_) => return None,
    };
    let is_compiled = entry.files().iter().any(|file| file.role == Role::Native);
    (!is_compiled).then_some((&file.path, cause))
}
