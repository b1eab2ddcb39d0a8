//! Imports point one way: as the table in docs/architecture.md orders the top-level modules, and
//! with no cycle between the folders inside any folder.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A module and a sibling that it names, such as `("index/http", "index/cache")`.
type Import = (String, String);

/// Comments, literals and test modules. Each is matched whole, so that what it holds is skipped.
const SKIPPED: [&str; 8] = [
    r"\n#\[cfg\(test\)\]\nmod \w+ \{.*",
    r"//[^\n]*",
    r"/\*.*?\*/",
    r###"\bb?r##".*?"##"###,
    r##"\bb?r#".*?"#"##,
    r#"\bb?r"[^"]*""#,
    r#""(?:\\.|[^"\\])*""#,
    r"'(?:\\.[^']*|[^'\\])'",
];

fn imports(module: &str, source: &str) -> BTreeSet<Import> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let skipped = format!("(?s){}", SKIPPED.join("|"));
        [&skipped, r"((?:\w+::)+)\{([^{}]*)\}", r"\b(?:crate|super)(?:::\w+)+"]
            .map(|pattern| Regex::new(pattern).unwrap())
    });
    let [skipped, group, path] = &*PATTERNS;
    let mut code = skipped.replace_all(source, " ").into_owned();
    // `a::{b, c}` becomes `a::b,a::c`, from the inside out.
    let spell_out = |found: &Captures| -> String {
        found[2].split(',').map(|item| format!("{}{},", &found[1], item.trim())).collect()
    };
    while group.is_match(&code) {
        code = group.replace_all(&code, spell_out).into_owned();
    }
    let own: Vec<&str> = module.split('/').collect();
    let import = |found: regex::Match| {
        let mut target = own.clone();
        for part in found.as_str().split("::") {
            match part {
                "crate" => target.clear(),
                "super" => _ = target.pop(),
                _ => target.push(part),
            }
        }
        let fork = own.iter().zip(&target).position(|(a, b)| a != b)?;
        Some((own[..=fork].join("/"), target[..=fork].join("/")))
    };
    path.find_iter(&code).filter_map(import).collect()
}

fn imports_of_the_crate() -> BTreeSet<Import> {
    let mut all = BTreeSet::new();
    for entry in walkdir::WalkDir::new("src") {
        let file = entry.unwrap().into_path();
        let path = file.to_str().unwrap().replace('\\', "/");
        let Some(module) = path.trim_start_matches("src/").strip_suffix(".rs") else { continue };
        if module != "main" && !module.split('/').any(|part| part == "tests") {
            let source = std::fs::read_to_string(&file).unwrap().replace('\r', "");
            all.extend(imports(module.trim_end_matches("/mod"), &source));
        }
    }
    all
}

/// The pairs of modules that lead to each other, directly or through their siblings.
fn cycles(mut reached: BTreeSet<Import>) -> Vec<Import> {
    let modules: BTreeSet<String> = reached.iter().map(|(from, _)| from.clone()).collect();
    for via in &modules {
        let sources = reached.iter().filter(|(_, to)| to == via);
        let targets = Vec::from_iter(reached.iter().filter(|(from, _)| from == via));
        let through =
            sources.flat_map(|(a, _)| targets.iter().map(|(_, b)| (a.clone(), b.clone())));
        reached.extend(through.collect::<Vec<_>>());
    }
    let is_mutual = |(a, b): &&Import| a < b && reached.contains(&(b.clone(), a.clone()));
    reached.iter().filter(is_mutual).cloned().collect()
}

#[test]
fn a_module_imports_only_from_its_row_and_those_above() {
    let table = include_str!("../../docs/architecture.md").split("## Pipeline").next().unwrap();
    let rows: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next()).collect();
    let row_of = |module: &str| {
        let row = rows
            .iter()
            .position(|row| row.split('`').any(|name| name.trim_end_matches(".rs") == module));
        row.unwrap_or_else(|| panic!("{module} is not in the table"))
    };
    for (module, imported) in imports_of_the_crate().iter().filter(|(it, _)| !it.contains('/')) {
        assert!(row_of(imported) <= row_of(module), "{module} imports {imported}");
    }
}

#[test]
fn no_folders_import_each_other() {
    // Below the top level, the files of one folder may need each other.
    let counts = |module: &str| !module.contains('/') || Path::new("src").join(module).is_dir();
    let mut found = cycles(imports_of_the_crate());
    found.retain(|(a, b)| counts(a) && counts(b));
    assert_eq!(found, []);
}

#[test]
fn a_cycle_of_any_length_is_found_at_any_level() {
    let cycles_with = |last: &str| {
        let sources =
            [("x/a/f", "use crate::x::b::B;"), ("x/b", "fn f() { super::c::g() }"), ("x/c", last)];
        cycles(sources.iter().flat_map(|(module, source)| imports(module, source)).collect()).len()
    };
    assert_eq!(["", "use super::b;", "use crate::{x::{a}};"].map(cycles_with), [0, 1, 3]);
}

#[test]
fn every_spelling_of_an_import_counts_but_tests_and_text_do_not() {
    let source = r#"
        use crate::{a::{x, y::{z}}, b, c as w,};
        use super::{sibling, super::d::D};
        // crate::comment
        pub(crate) fn f<'a>(_: &'a crate::e::E) { g('"', '{', "crate::text \" }"); }"#;
    let source = format!("{source}\n#[cfg(test)]\nmod tests {{ use crate::test_only; }}");
    let found = imports("m/n", &source).into_iter().map(|(_, imported)| imported);
    assert_eq!(Vec::from_iter(found), ["a", "b", "c", "d", "e", "m/sibling"]);
}
