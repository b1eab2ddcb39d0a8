//! Each link of a page's summary leads to the line that holds the thing.

use regex::Regex;

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::git;
use crate::support::run::{Scene, json};

/// Each link as its text, the base name of its file, and the sign and text of its line.
fn links(old: &WheelBuilder, new: &WheelBuilder) -> Vec<String> {
    let scene = Scene::new(old, new);
    let page = scene.run(&[
        "--format=html",
        "--no-fold",
        "--sections=metadata,api,findings,regressions,files,hunks",
    ]);
    let files = &json(old, new, &[])["files"];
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
        ("def f(): ...", "@deprecated\ndef f(): ...", &["see diff: __init__.py +@deprecated"]),
        (
            "def f():\n 'Doc'",
            "def f():\n 'Doc'\n warn('', FutureWarning)",
            &["see diff: __init__.py +warn('', FutureWarning)"],
        ),
        (
            "'Doc'",
            "'Doc'\nwarn('', FutureWarning)",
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
    let old = package("").with_headers(
        "License: a\n  b\nRequires-Dist: gone\nRequires-Dist: kept>1\nClassifier: A\n",
    );
    let new = package("")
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
