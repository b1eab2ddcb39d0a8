//! Imports point one way, as the table in docs/architecture.md orders the modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// For each top-level module, the others that it names.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Comments and literals are matched only so that what they hold is passed over.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = [
        r"//[^\n]*",
        r"/\*.*?\*/",
        r###"b?r##".*?"##"###,
        r##"b?r#".*?"#"##,
        r#"b?r"[^"]*""#,
        r#""(?:\\.|[^"\\])*""#,
        r"'(?:\\.[^']*|[^'\\])'",
    ];
    Regex::new(&format!(r"(?s){}|(\w+|::|\S)", skipped.join("|"))).unwrap()
});

/// The top-level modules that a file names outside its test modules. `depth` is how many steps of
/// `super` lead from the file to the crate's root.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    let tokens: Vec<&str> =
        TOKEN.captures_iter(source).filter_map(|found| Some(found.get(1)?.as_str())).collect();
    let mut found = BTreeSet::new();
    collect(&tokens, depth, &mut found);
    found
}

fn collect<'a>(mut tokens: &'a [&'a str], depth: usize, found: &mut BTreeSet<String>) {
    let to_root = ["super", "::"].repeat(depth);
    loop {
        tokens = match tokens {
            [] => return,
            ["#", "[", "cfg", "(", "test", ")", "]", "mod", _, "{", rest @ ..] => {
                split_block(rest).1
            }
            ["mod", _, "{", rest @ ..] => {
                let (inside, after) = split_block(rest);
                collect(inside, depth + 1, found);
                after
            }
            ["crate", "::", rest @ ..] => path_heads(rest, found),
            _ if depth > 0 && tokens.starts_with(&to_root) => {
                path_heads(&tokens[to_root.len()..], found)
            }
            [_, rest @ ..] => rest,
        };
    }
}

/// Records the first name of a path, or of each path in a `{…}` group. Gives what follows.
fn path_heads<'a>(tokens: &'a [&'a str], found: &mut BTreeSet<String>) -> &'a [&'a str] {
    let ["{", rest @ ..] = tokens else {
        found.insert(tokens[0].to_owned());
        return &tokens[1..];
    };
    let (mut group, after) = split_block(rest);
    while !group.is_empty() {
        group = path_heads(group, found);
        loop {
            match group {
                [] => break,
                [",", rest @ ..] => {
                    group = rest;
                    break;
                }
                ["{", rest @ ..] => group = split_block(rest).1,
                [_, rest @ ..] => group = rest,
            }
        }
    }
    after
}

/// Splits the tokens after a `{` at its `}`.
fn split_block<'a>(tokens: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    let mut open = 0;
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "{" => open += 1,
            "}" if open == 0 => return (&tokens[..at], &tokens[at + 1..]),
            "}" => open -= 1,
            _ => {}
        }
    }
    panic!("a brace is never closed");
}

/// Whether the file is the body of a `#[cfg(test)] mod NAME;`.
fn is_test_module(file: &Path) -> bool {
    let name = file.file_stem().unwrap().display();
    let declared = Regex::new(&format!(r"#\[cfg\(test\)\]\s*(pub\S* )?mod {name};")).unwrap();
    let parents = [
        file.with_file_name("mod.rs"),
        file.with_file_name("lib.rs"),
        file.parent().unwrap().with_extension("rs"),
    ];
    parents.iter().flat_map(std::fs::read_to_string).any(|source| declared.is_match(&source))
}

fn graph_of_the_crate() -> Graph {
    let mut graph = Graph::new();
    for entry in walkdir::WalkDir::new("src") {
        let file = entry.unwrap().into_path();
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        if !is_rust || file.ends_with("main.rs") || is_test_module(&file) {
            continue;
        }
        let module = file.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        let depth =
            file.iter().count() - 1 - usize::from(file.ends_with("mod.rs") || module == "lib");
        let mut imported = imports(&std::fs::read_to_string(&file).unwrap(), depth);
        imported.remove(module);
        graph.entry(module.to_owned()).or_default().extend(imported);
    }
    graph
}

/// The modules that are on a cycle or lead to one: what is left when leaves are removed in turn.
fn tangled(mut graph: Graph) -> Graph {
    loop {
        let left: BTreeSet<String> = graph.keys().cloned().collect();
        graph.retain(|_, imported| {
            imported.retain(|module| left.contains(module));
            !imported.is_empty()
        });
        if graph.len() == left.len() {
            return graph;
        }
    }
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
    for (module, imports) in graph_of_the_crate() {
        let own = row_of(&module);
        for imported in imports {
            assert!(row_of(&imported) <= own, "{module} imports {imported}");
        }
    }
}

#[test]
fn no_modules_import_each_other() {
    assert_eq!(tangled(graph_of_the_crate()), Graph::new());
}

#[test]
fn a_cycle_of_any_length_is_found() {
    let tangled_in = |sources: &[(&str, &str)]| -> Vec<String> {
        let graph = sources.iter().map(|(name, source)| (name.to_string(), imports(source, 1)));
        tangled(graph.collect()).into_keys().collect()
    };
    let (a, b) = (("a", "use crate::b::B;"), ("b", "fn f() { crate::c::g() }"));
    assert!(tangled_in(&[a, b, ("c", "")]).is_empty());
    assert_eq!(tangled_in(&[a, ("b", "use super::a;"), ("c", "")]), ["a", "b"]);
    assert_eq!(tangled_in(&[a, b, ("c", "use crate::{a};")]), ["a", "b", "c"]);
}

#[test]
fn every_spelling_of_an_import_counts_but_tests_and_text_do_not() {
    let source = r#"
        use crate::{a::{x, y::{z}}, b, {c as w},};
        use super::{sibling, other};
        use super::super::d::D;
        // crate::comment
        pub(crate) fn f<'a>(_: &'a crate::e::E) { g('"', '{', "crate::text \" }"); }
        #[cfg(test)]
        mod tests { use crate::test_only; fn t() {} }
        mod inner { use super::super::sibling; use super::super::super::f; }
    "#;
    assert_eq!(Vec::from_iter(imports(source, 2)), ["a", "b", "c", "d", "e", "f"]);
}
