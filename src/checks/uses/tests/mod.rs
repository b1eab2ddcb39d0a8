//! The judge, on wheels and users that are made from source text.

mod calls;
mod guards;
mod names;

use super::judge::{Found, Site, judge};
use crate::package::{ModuleFile, Package, Role, Symbols};
use crate::pair::Pair;
use crate::python::{ModuleName, analyze};

/// The source is that of `first`. A line `#> path` starts another file.
fn files<'a>(first: &'a str, source: &'a str) -> Vec<(&'a str, ModuleName, &'a str)> {
    let mut files = Vec::new();
    for (at, file) in source.split("\n#> ").enumerate() {
        let (path, text) =
            if at == 0 { (first, file) } else { file.split_once('\n').unwrap_or((file, "")) };
        let dotted = path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        files.push((path, ModuleName { dotted, is_package: path.ends_with("__init__.py") }, text));
    }
    files
}

/// What is found in `app.py`, between versions 1.0 and 2.0 of `lib`.
fn found(old: &str, new: &str, user: &str) -> Vec<Found> {
    let user = files("app.py", user);
    let packages = Pair::new(old, new).map(|source| {
        let all = files("lib/__init__.py", source).into_iter().chain(user.clone());
        let modules = all.map(|(path, name, text)| {
            let symbols = Symbols::Parsed(Symbols::parse(text.as_bytes(), &name));
            assert!(symbols.get().is_ok(), "{text}");
            ModuleFile { path: path.to_owned(), name, role: Role::Source, symbols }
        });
        Package::new(modules.collect())
    });
    let (_, module, text) = &user[0];
    let site = Site {
        packages: packages.as_ref(),
        roots: &["lib".to_owned(), "extra".to_owned()].into(),
        project: "lib",
        limits_reached: Default::default(),
        versions: Pair::new("1.0", "2.0"),
        module,
    };
    judge(&site, &analyze(text.as_bytes(), module, |index| index.operations()).unwrap()).found
}

/// Expects each finding of each user as its line, effect, object and parameter.
#[track_caller]
fn check(old: &str, new: &str, table: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (user, expected) in table {
        let lines = found(old, new, user).into_iter().map(|it| {
            let parameter = it.parameter.map(|name| format!("({name})")).unwrap_or_default();
            format!("{} {:?} {}{parameter}", it.line, it.effect, it.object)
        });
        let actual = lines.collect::<Vec<_>>().join(", ");
        if actual != *expected {
            wrong.push(format!("{user}\n  gave     {actual}\n  expected {expected}"));
        }
        assert_eq!(found(old, old, user), [], "{user}");
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n\n"));
}
