//! The API section from end to end. The table of rules is in src/checks/api/tests.

use crate::support::builder::WheelBuilder;
use crate::support::run::json;

/// Source for `demo/__init__.py`. A line `#> path` starts another file of the package.
pub fn package(source: &str) -> WheelBuilder {
    let source = format!("__init__.py\n{source}");
    source.split("\n#> ").fold(WheelBuilder::demo(), |wheel, file| {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        wheel.file(&format!("demo/{path}"), format!("{text}\n"))
    })
}

#[test]
fn changes_and_doubts_reach_the_report() {
    let old = package("def f(a): ...\n#> m.py\ndef g(): ...");
    let new = package("def f(): ...\n#> m.py\nfrom other import *");
    let api = &json(&old, &new, &["--sections=api"])["api"];
    assert_eq!(api["changes"][0]["id"], "parameter-removed:demo.f:a");
    assert_eq!(api["changes"][0]["impact"], "breaking");
    assert_eq!(api["unknown"][0]["code"], "maybe-removed");
}

#[test]
fn deep_nesting_is_unknown_and_no_crash() {
    let shapes = [
        ("(", "1", ")"),
        ("-", "1", ""),
        ("", "a", ".b"),
        ("", "1", " + 1"),
        ("lambda a, b: ", "1", ""),
        ("1 if a else ", "1", ""),
    ];
    for (open, core, close) in shapes {
        // An alias of 900 parts is parsed, but not followed.
        let parsed: &[&str] = if close == ".b" { &["limit-reached"] } else { &[] };
        for (depth, expected) in [(900, parsed), (100_000, &["unreadable-module"])] {
            let deep = format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
            let report = json(
                &package(""),
                &package(&format!("X = {deep}\ndef f(a: {deep} = 0): ...\ndef g(a={deep}): ...")),
                &["--review", "--sections=api"],
            );
            let unknown = report["api"]["unknown"].as_array().unwrap();
            let codes: Vec<_> =
                unknown.iter().map(|problem| problem["code"].as_str().unwrap()).collect();
            assert_eq!(codes, expected, "{open}{core}{close} {depth}");
        }
    }
}
