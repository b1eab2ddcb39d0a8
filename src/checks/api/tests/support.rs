//! Packages made from source text, with no wheel.

use crate::checks::api::{Private, compare, declarations};
use crate::package::{Affected, Layout, ModuleFile, Package, Role, Symbols};
use crate::pair::Pair;

use crate::report::Api;
use crate::rule::Level;

/// Source for `demo/__init__.py`. A line `#> path` starts another file of the package.
pub fn package(source: &str) -> Package {
    Package::new(files(source).into_iter().map(|(file, _)| file).collect())
}

/// Each file with its text.
fn files(source: &str) -> Vec<(ModuleFile, String)> {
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
            _ => Symbols::parse(text.as_bytes(), &name),
        };
        modules.push((
            ModuleFile { path, name, role, symbols: Symbols::Parsed(symbols) },
            text.to_owned(),
        ));
    }
    modules
}

/// Both sides as a scan leaves them, with the files that they share still unparsed.
pub fn lazy_packages(old: &str, new: &str) -> Pair<Package> {
    let (mut old, mut new) = (files(old), files(new));
    for (file, text) in old.iter_mut().filter(|(file, _)| file.role != Role::Native) {
        if let Some((other, _)) = new.iter_mut().find(|it| it.0.path == file.path && it.1 == *text)
        {
            file.symbols = Symbols::unchanged(text.as_bytes(), &file.name);
            other.symbols = file.symbols.clone();
        }
    }
    Pair::new(old, new).map(|files| Package::new(files.into_iter().map(|(file, _)| file).collect()))
}

fn compared(packages: Pair<&Package>, affected: &Affected) -> Api {
    compare(
        packages,
        affected,
        "demo",
        Pair::new("1.0", "2.0"),
        Pair::default(),
        Private::default(),
    )
}

/// Compares only the affected names, as a run does.
pub fn lazy_api(old: &str, new: &str) -> Api {
    let packages = lazy_packages(old, new);
    compared(packages.as_ref(), &Affected::between(packages.as_ref()))
}

/// Compares every name, and checks that [`lazy_api`] finds the same changes.
#[track_caller]
pub fn api(old: &str, new: &str) -> Api {
    let packages = Pair::new(old, new).map(package);
    let report = compared(packages.as_ref(), &Affected::everything(packages.as_ref()));
    let short = lazy_api(old, new);
    assert_eq!(format!("{:?}", short.changes), format!("{:?}", report.changes), "{old}\n→\n{new}");
    report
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
