//! Each link of a page's summary leads to the line that holds the thing.

use regex::Regex;

use crate::api_rules::package;
use crate::browser::drive;
use crate::support::builder::WheelBuilder;
use crate::support::git;
use crate::support::run::{Scene, on_paths};

/// Each link as its text, the base name of its file, and the sign and text of its line.
fn links(old: &WheelBuilder, new: &WheelBuilder) -> Vec<String> {
    links_in(&Scene::new(old, new), "--sections=metadata,api,findings,regressions,files,hunks")
}

fn links_in(scene: &Scene, sections: &str) -> Vec<String> {
    let page = scene.run(&["--format=html", "--no-fold", sections]);
    let report: serde_json::Value =
        serde_json::from_str(scene.run(&["--format=json"]).text()).unwrap();
    let files = &report["files"];
    let members = scene.wheels().map(|wheel| git::unpack(&wheel));
    let pattern = r##"href="#file-(\d+)" data-line="-([LR])(\d+)">(?:<code>)?([^<]*)"##;
    let describe = |link: regex::Captures| {
        let (side, key, sign) =
            if &link[2] == "L" { (0, "old_path", '-') } else { (1, "new_path", '+') };
        let index = |group: usize| link[group].parse::<usize>().unwrap() - 1;
        let path = files[index(1)][key].as_str().unwrap();
        let line = str::from_utf8(&members[side][path].1).unwrap().lines().nth(index(3)).unwrap();
        let (text, name) = (link[4].replace("&nbsp;", " "), path.rsplit('/').next().unwrap());
        format!("{text}: {name} {sign}{}", line.trim())
    };
    Regex::new(pattern).unwrap().captures_iter(page.text()).map(describe).collect()
}

#[test]
fn an_api_change_leads_to_the_line_that_changed() {
    let stub = "\n#> __init__.pyi\ndef f(a: int = ...) -> int: ...\nclass C: ...";
    let stubbed = |source: &str| format!("{source}{stub}");
    let fields = |more: &str| {
        format!(
            "from dataclasses import dataclass\nfrom ._b import B as _B\n@dataclass\nclass C(_B): ...\n#> _b.py\nfrom dataclasses import dataclass\n@dataclass\nclass B:\n _a: int{more}"
        )
    };
    let cases: [(&str, &str, &[&str]); 15] = [
        (
            "from ext import deprecated\ndef f(): ...",
            "from ext import deprecated\n@deprecated\ndef f(): ...",
            &["see diff: __init__.py +@deprecated"],
        ),
        (
            "from warnings import warn\ndef f():\n 'Doc'",
            "from warnings import warn\ndef f():\n 'Doc'\n warn('', FutureWarning)",
            &["see diff: __init__.py +warn('', FutureWarning)"],
        ),
        (
            "'Doc'\nfrom warnings import warn",
            "'Doc'\nfrom warnings import warn\nwarn('', FutureWarning)",
            &["see diff: __init__.py +warn('', FutureWarning)"],
        ),
        (
            "def a(): ...\ndef b(): ...",
            "",
            &[
                "demo.a: __init__.py -def a(): ...",
                "demo.b: __init__.py -def b(): ...",
                "see diff: __init__.py -def a(): ...",
            ],
        ),
        ("def f(\n a,\n b,\n): ...", "def f(\n a,\n): ...", &["see diff: __init__.py -b,"]),
        (
            "def f(\n) -> int: ...",
            "def f(\n) -> str: ...",
            &["see diff: __init__.py +) -> str: ..."],
        ),
        (
            "def f(a): ...\ndef g(a): ...",
            "def f(): ...\ndef g(): ...",
            &[
                "a: __init__.py -def f(a): ...",
                "demo.f: __init__.py -def f(a): ...",
                "demo.g: __init__.py -def g(a): ...",
                "see diff: __init__.py -def f(a): ...",
            ],
        ),
        (
            &stubbed("\n\ndef f(a=1): ..."),
            &stubbed("\n\ndef f(a=2): ..."),
            &["see diff: __init__.py +def f(a=2): ..."],
        ),
        (
            &stubbed("def f(a=1): ..."),
            &stubbed("def f(a=1): ...").replace("a: int", "a: str"),
            &["see diff: __init__.pyi +def f(a: str = ...) -> int: ..."],
        ),
        (
            &stubbed("class C:\n def m(self): ..."),
            &stubbed("class C: ..."),
            &["see diff: __init__.py -def m(self): ..."],
        ),
        (
            &stubbed("class C:\n def __init__(self, a=1): ..."),
            &stubbed("class C:\n def __init__(self, a=2): ..."),
            &["see diff: __init__.py +def __init__(self, a=2): ..."],
        ),
        (
            "from ._m import f\n#> _m.py\ndef f(): ...",
            "\n#> _m.py\ndef f(): ...\n# Private.",
            &["see diff: __init__.py -from ._m import f"],
        ),
        (
            "class _B:\n def m(self): ...\nclass C: ...",
            "class _B:\n def m(self): ...\nclass C(_B): ...",
            &["see diff: __init__.py +class C(_B): ..."],
        ),
        (&fields(""), &fields("\n _b: int"), &["see diff: _b.py +_b: int"]),
        (
            "a = 1\nb = 2",
            "from ctypes import *",
            &["a: __init__.py -a = 1", "b: __init__.py -b = 2", "see diff: __init__.py -a = 1"],
        ),
    ];
    for (old, new, expected) in cases {
        assert_eq!(links(&package(old), &package(new)), expected, "{old}\n→\n{new}");
    }
}

#[test]
fn what_a_wheel_declares_leads_to_its_line() {
    let old = package("def main(): ...").with_headers(
        "License: a\n  b\nRequires-Dist: gone\nRequires-Dist: kept>1\nClassifier: A\n",
    );
    let new = package("def main(): ...")
        .with_headers("License: a\n  b\nRequires-Dist: kept>2\nRequires-Dist: fresh\nProvides-Extra: y\nProvides-Extra: x\nClassifier: B\n")
        .file("{info}/entry_points.txt", "# Commands\n[console_scripts]\nrun = demo:main\n")
        .with_tag("py2-none-any");
    let expected = [
        "see diff: METADATA +Requires-Dist: fresh",
        "see diff: METADATA -Requires-Dist: gone",
        "see diff: METADATA +Requires-Dist: kept>2",
        "py3-none-any: WHEEL -Tag: py3-none-any",
        "py2-none-any: WHEEL +Tag: py2-none-any",
        "see diff: WHEEL +Tag: py2-none-any",
        "see diff: entry_points.txt +run = demo:main",
        "see diff: WHEEL +Tag: py2-none-any",
        "see diff: METADATA +Requires-Dist: fresh",
        "see diff: entry_points.txt +run = demo:main",
        "x: METADATA +Provides-Extra: x",
        "y: METADATA +Provides-Extra: y",
        "see diff: METADATA +Provides-Extra: x",
        "B: METADATA +Classifier: B",
        "A: METADATA -Classifier: A",
        "see diff: METADATA +Classifier: B",
    ];
    assert_eq!(links(&old, &new), expected);
}

#[test]
fn a_regression_leads_to_the_line_that_was_lost() {
    let old = package("")
        .with_headers("Provides-Extra: fast\nRequires-Dist: a; extra == 'fast'\nRequires-Dist: b; extra == 'loose'\n")
        .file("{info}/entry_points.txt", "[console_scripts]\nrun = demo:a\n[plugins]\nold = demo:b\n");
    let scene = Scene::new(&old, &package("").with_tag("cp312-cp312-win_amd64"));
    let mut found = links_in(&scene, "--sections=regressions,hunks");
    found.sort();
    let expected = [
        "see diff: METADATA -Provides-Extra: fast",
        "see diff: METADATA -Requires-Dist: b; extra == 'loose'",
        "see diff: WHEEL +Tag: cp312-cp312-win_amd64",
        "see diff: WHEEL +Tag: cp312-cp312-win_amd64",
        "see diff: entry_points.txt -old = demo:b",
        "see diff: entry_points.txt -run = demo:a",
    ];
    assert_eq!(found, expected);
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn finding_the_way_from_a_long_summary() {
    let wheel = |word: &str, gone: usize, quote: char| {
        let lines = |count: usize, line: &dyn Fn(usize) -> String| -> String {
            (0..count).map(|n| line(n) + "\n").collect()
        };
        let folds = |n| match n % 20 {
            0 => format!("print(x{gone}_{n})"),
            _ => format!("print({quote}{n}{quote})"),
        };
        // Each change is its own, so that no rewrite folds it.
        let work = |n| format!("def f{n}():\n    return {word}{n}({word}{n})");
        // The code reads made-up names, which would be reported as undefined.
        let open = |code: String| code + "globals().update(vars())\n";
        let wheel = package(&lines(gone, &|n| format!("def gone{n}(): ...")))
            .file("demo/work.py", open(lines(60, &work)))
            .file("demo/folds.py", open(lines(41, &folds)))
            .file("demo/prose.py", lines(200, &|n| format!("# {word:.3}_{n}")))
            .file("demo/notes.txt", lines(200, &|n| format!("{word:.3}{n}")))
            .file("demo/a b/c.py", open(lines(5, &|n| format!("print({word:.2}{n})"))));
        (0..80).fold(wheel, |wheel, n| {
            wheel.file(&format!("demo/many/m{n}/part.py"), open(format!("print({word:.1}{n})\n")))
        })
    };
    let scene = Scene::new(&wheel("once", 30, '\''), &wheel("twice", 0, '"'));
    scene.write("long.html", on_paths(&scene.wheels(), &["--format=html"]).stdout);
    drive("summary", &scene.path(""));
}
