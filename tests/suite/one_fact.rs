//! Each change to the API is told once, truly, and under the name that users write.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::run::{examples, json, on_paths};

fn changes(report: &Value) -> impl Iterator<Item = &Value> {
    report["api"]["changes"].as_array().unwrap().iter()
}

fn ids(old: &WheelBuilder, new: &WheelBuilder) -> Vec<String> {
    let report = json(old, new, &["--sections=api"]);
    assert_eq!(report["api"]["unknown"], Value::Array(Vec::new()));
    changes(&report).map(|change| change["id"].as_str().unwrap().replace("demo.", "")).collect()
}

/// Every name of every change under this rule.
fn names(report: &Value, rule: &str) -> BTreeSet<String> {
    let names = changes(report)
        .filter(|it| it["rule"] == rule)
        .flat_map(|it| it["names"].as_array().unwrap());
    names.map(|name| name.as_str().unwrap().to_owned()).collect()
}

#[test]
fn reversing_a_pair_swaps_additions_and_removals() {
    let sources = [
        "",
        "from .m import f\n#> m.py\ndef f(): ...\ndef g(): ...",
        "from .sub import C\n#> sub/__init__.py\nfrom .m import C\n#> sub/m.py\nclass C:\n def a(self): ...",
        "from ._m import f\n#> _m.py\ndef f(): ...",
        "class C:\n def b(self): ...\n#> m.py\nX = 1",
    ];
    for (old, new) in sources.iter().flat_map(|old| sources.map(|new| (old, new))) {
        let [there, back] = [(*old, new), (new, *old)]
            .map(|it| json(&package(it.0), &package(it.1), &["--sections=api"]));
        assert_eq!(
            names(&there, "object-added"),
            names(&back, "object-removed"),
            "{old}\n→\n{new}"
        );
    }
}

#[test]
#[ignore = "downloads wheels"]
fn reversing_a_real_pair_swaps_its_modules() {
    for [old, new] in ["urllib3", "semver", "websockets", "pydantic"]
        .map(corpus::pair)
        .into_iter()
        .chain([examples()])
    {
        let [there, back] = [[&old, &new], [&new, &old]]
            .map(|it| on_paths(&it, &["--format=json", "--sections=api"]).json());
        let modules = |report, rule, side: &str| {
            let modules = changes(report).filter(|it| it["rule"] == rule && it[side] == "module");
            BTreeSet::from_iter(modules.map(|it| it["object"].to_string()))
        };
        assert_eq!(
            modules(&there, "object-added", "new"),
            modules(&back, "object-removed", "old"),
            "{old:?}"
        );
    }
}

#[test]
fn a_parameter_that_another_replaced_is_only_deprecated() {
    let new = |default| {
        package(&format!(
            "import warnings\ndef f(to={default}, b=0, a=None):\n if a is not None:\n  warnings.warn('Use to.', DeprecationWarning)"
        ))
    };
    let old = package("def f(a=1, b=0): ...");
    assert_eq!(ids(&old, &new(1)), ["deprecated:f:a", "parameter-added:f:to"]);
    assert!(ids(&old, &new(2)).contains(&"parameter-moved:f".to_owned()));
}

#[test]
fn a_removal_gives_the_new_name_of_what_was_renamed() {
    let old = package("def f(input: int): ...\ndef g(a):\n return a + 1");
    let report = json(
        &old,
        &package("def f(data: bytes): ...\ndef h(a):\n return a + 1"),
        &["--sections=api"],
    );
    let renames =
        changes(&report).filter_map(|it| Some((it["id"].as_str()?, it["renamed_to"].as_str()?)));
    let expected =
        [("object-removed:demo.g", "demo.h"), ("parameter-removed:demo.f:input", "data")];
    assert_eq!(BTreeSet::from_iter(renames), expected.into());
}

#[test]
fn a_name_that_getattr_finds_under_a_prefix_is_deprecated() {
    let new = "import warnings\n_OLD_A = 1\nclass E:\n B = 2\n_OLD_B = E.B\ndef __getattr__(name):\n \
        if (value := globals().get(f'_OLD_{name}')) is None:\n  raise AttributeError(name)\n \
        warnings.warn('Use E.', DeprecationWarning)\n return value";
    let found = ids(&package("A = 1\nB = 2\nC = 3\nclass E:\n B = 2"), &package(new));
    assert_eq!(found, ["object-removed:C", "deprecated:A", "deprecated:B"]);
}

#[test]
fn the_projects_own_package_gives_the_name_and_a_borrowed_helper_is_not_prominent() {
    let wheel = |parameter| {
        let source = format!(
            "def f({parameter}): ...\n#> gen/__init__.py\nfrom .._compat import g\ndef h(): g(1)\n#> _compat.py\ndef g({parameter}): ..."
        );
        package(&source).file("dem/__init__.py", "from demo import f\n")
    };
    let report = json(&wheel("a"), &wheel(""), &["--sections=api"]);
    let found =
        changes(&report).map(|it| (it["object"].as_str().unwrap(), it["prominent"] == true));
    assert_eq!(Vec::from_iter(found), [("demo.f", true), ("demo.gen.g", false)]);
}

#[test]
fn stubs_are_missed_unless_their_types_moved_inline() {
    let old =
        package("def f(a): ...\n#> __init__.pyi\ndef f(a: int): ...").file("demo/py.typed", "");
    for (source, count) in [("def f(a: int): ...", 0), ("def f(a): ...", 1)] {
        let report =
            json(&old, &package(source).file("demo/py.typed", ""), &["--sections=regressions"]);
        assert_eq!(report["regressions"].as_array().unwrap().len(), count, "{source}");
    }
}

#[test]
fn another_spelling_of_a_class_is_no_change() {
    let between = |old: &str, new: &str| ids(&package(old), &package(new));
    let read_only = "class C:\n @property\n def x(self): return 1";
    let made = "class C:\n def __new__(cls):\n  it = object.__new__(cls)\n  it.x = 1\n  return it";
    for (one, other) in [
        ("class C(tuple): ...", "from typing import Tuple\nclass C(Tuple[int, str]): ..."),
        ("class C(dict): ...", "import typing as t\nclass C(t.Dict[int, str]): ..."),
        (
            "from collections import deque as _d\nclass C(_d): ...",
            "from typing import Deque\nclass C(Deque[int]): ...",
        ),
        (read_only, "class C:\n x = property(lambda self: 1)"),
        (read_only, "class C:\n x = property(lambda self: 1, None, doc='x')"),
        (made, &format!("{made}\n x: int")),
    ] {
        assert_eq!([between(one, other), between(other, one)].concat(), [""; 0], "{other}");
    }
    let writable = "class C:\n x = property(len, fset=print)";
    assert_eq!(between(writable, "class C:\n x = property(len)"), ["setter-removed:C.x"]);
    let listed = "from typing import List\nclass C(List[int]): ...";
    assert!(between("class C(tuple): ...", listed).iter().any(|it| it.starts_with("base-removed")));
}
