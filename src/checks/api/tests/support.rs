//! Packages made from source text, with no wheel.

use std::sync::Arc;

use crate::checks::api::{compare, declarations};
use crate::package::{Layout, ModuleFile, Package, Role};
use crate::pair::Pair;
use crate::python;
use crate::report::Api;
use crate::rule::Level;

/// Source for `demo/__init__.py`. A line `#> path` starts another file of the package.
pub fn package(source: &str) -> Package {
    Package::new(modules(source))
}

pub fn modules(source: &str) -> Vec<ModuleFile> {
    let source = format!("__init__.py\n{source}");
    let files: Vec<(String, &str)> = source
        .split("\n#> ")
        .map(|file| file.split_once('\n').unwrap_or((file, "")))
        .map(|(path, text)| (format!("demo/{path}"), text))
        .collect();
    let layout = Layout::of(files.iter().map(|(path, _)| path.as_str()));
    let mut modules = Vec::new();
    for (path, text) in files {
        let Some((name, role)) = layout.module(&path) else { continue };
        let symbols = match role {
            Role::Native => Err("is native".to_owned()),
            _ => python::analyze(text.as_bytes(), &name, |index| Arc::new(index.symbols())),
        };
        modules.push(ModuleFile { path, name, role, symbols });
    }
    modules
}

pub fn api(old: &str, new: &str) -> Api {
    compare(
        Pair::new(&package(old), &package(new)),
        Pair::new("1.0", "2.0"),
        Pair::default(),
        crate::checks::api::Private::default(),
    )
}

/// Expects each change as its impact and id, and each doubt as its code.
#[track_caller]
pub fn check(table: &[(&str, &str, &str)]) {
    for (old, new, expected) in table {
        let report = api(old, new);
        let mut found = Vec::new();
        for change in &report.changes {
            let declared = declarations().find(|rule| rule.id == change.rule).unwrap();
            assert!(declared.level <= Level::Api(change.impact), "{}", change.id);
            assert!(!change.message.contains("{owners}"), "{}", change.message);
            let impact = format!("{:?}", change.impact).to_lowercase();
            found.push(format!("{impact} {}", change.id.replace("demo.", "")));
        }
        found.extend(report.unknown.iter().map(|doubt| doubt.code.to_owned()));
        assert_eq!(found.join(", "), *expected, "\n{old}\n→\n{new}");
        assert!(api(old, old).changes.is_empty(), "{old}");
    }
}
