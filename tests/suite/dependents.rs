//! `--dependents`: which packages of a lock count as users, and which of their files are judged.

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::locks::{ON_DISK, compare_on_disk, scene};
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of};

fn lib(version: &str) -> WheelBuilder {
    WheelBuilder::new("lib", version).file("lib.py", format!("def f{}(): ...\n", &version[..1]))
}

/// Each imports what version 2 of `lib` removes.
fn user(name: &str, requirement: &str) -> WheelBuilder {
    WheelBuilder::new(name, "1.0")
        .with_headers(&format!("Requires-Dist: {requirement}\n"))
        .file(&format!("{name}.py"), "\nfrom lib import f1\n")
}

fn wheels() -> Vec<WheelBuilder> {
    vec![
        lib("1.0"),
        lib("2.0"),
        user("app", "Lib (>=1)"),
        user("other", "unrelated"),
        user("capped", "lib<2"),
        user("optional", "lib<2; extra == 'x'"),
        user("asking", "optional[x]"),
        user("dated", "lib<2; python_version < '3.9'"),
    ]
}

/// The lock has `@` for the version of `lib`.
fn run(lock: &str, flags: &[&str]) -> Outcome {
    let scene = Scene::empty();
    for wheel in wheels() {
        wheel.write_into(&scene.path("wheels"));
    }
    scene.write("old", lock.replace('@', "1.0"));
    scene.write("new", lock.replace('@', "2.0"));
    Outcome::of(scene.command().args(["--lock", "old", "new", "--dependents"]).args(flags))
}

fn report(lock: &str, flags: &[&str]) -> Value {
    run(lock, &[flags, &["--format", "ndjson"]].concat()).json()["report"].take()
}

fn broken_users(report: &Value) -> Vec<&str> {
    let uses = report["uses"].as_array().unwrap_or_else(|| panic!("{report}"));
    assert!(uses.iter().all(|it| it["effect"] == "breaks" && it["line"] == 2), "{report}");
    uses.iter().map(|it| it["user"].as_str().unwrap()).collect()
}

/// Each use of `lib`, as its effect and place, when `others` stay in the lock or go from `@` 1 to 2.
fn uses(
    wheels: &[WheelBuilder],
    others: &str,
    app: &[(&str, &str)],
    flags: &[&str],
) -> Vec<String> {
    let lock = format!("lib==@.0\n{others}");
    let scene = scene(wheels, &lock.replace('@', "1"), &lock.replace('@', "2"));
    app.iter().for_each(|(name, source)| scene.write(&format!("app/{name}"), source));
    let user: &[&str] = if app.is_empty() { &[] } else { &["--used-by", "app"] };
    let rows = compare_on_disk(&scene, &[user, flags, &["--format=json"]].concat()).json();
    let row = rows.as_array().unwrap().iter().find(|row| row["package"] == "lib").unwrap();
    let place = |it: &Value| format!("{} {}:{}", it["effect"], it["path"], it["line"]);
    row["report"]["uses"].as_array().unwrap().iter().map(|it| place(it).replace('"', "")).collect()
}

const ASKED: &[&str] = &["--dependents"];
const BROKEN: &str = "from lib import f1\n";

#[test]
fn only_what_is_loaded_is_judged() {
    let init = "from . import core, tests\nfrom typing import TYPE_CHECKING\n\
        if TYPE_CHECKING:\n    from . import hints\n'import dep.extra'\n";
    let mut dep = WheelBuilder::new("dep", "1.0").file("dep/__init__.py", init);
    for name in ["core", "extra", "hints", "test_core", "tests/__init__", "../examples/demo"] {
        dep = dep.file(&format!("dep/{name}.py").replace("dep/../", ""), BROKEN);
    }
    let front = WheelBuilder::new("front", "1.0").file("front.py", "import dep\n");
    let wheels = [lib("1.0"), lib("2.0"), dep, front];
    let judged = |app: &[(&str, &str)]| {
        let uses = uses(&wheels, "dep==1.0\nfront==1.0", app, ASKED);
        uses.join(" ").replace("breaks dep/", "").replace(".py:1", "")
    };
    assert_eq!(judged(&[]), "core extra hints");
    assert_eq!(judged(&[("a.py", "import os")]), "");
    assert_eq!(judged(&[("a.py", "import front")]), "core");
    assert_eq!(judged(&[("a.py", "import front"), ("front.py", "")]), "");
    assert_eq!(judged(&[("a.py", "def f():\n    from dep import extra")]), "core extra");
    assert_eq!(judged(&[("a.py", "APPS = ['dep.extra.Config']")]), "core extra");
}

#[test]
fn an_upgraded_dependent_answers_only_for_what_it_surely_imports() {
    let lib = |version, source| WheelBuilder::new("lib", version).file("lib.py", source);
    let init = "import os; import lib\nfrom lib import (g,\n  f1)\nlib.g(1)\n\
        try:\n    from . import legacy\nexcept ImportError: pass\n";
    let dep =
        WheelBuilder::new("dep", "1").file("dep/__init__.py", init).file("dep/legacy.py", BROKEN);
    let wheels = [
        lib("1.0", "def f1(): ...\ndef g(a, b=1): ...\n"),
        lib("2.0", "def g(a, b=2): ...\n"),
        dep.with_version("2"),
        dep,
    ];
    assert_eq!(uses(&wheels, "dep==1", &[], ASKED).len(), 3);
    for app in [&[][..], &[("a.py", "import dep")]] {
        assert_eq!(uses(&wheels, "dep==@", app, ASKED), ["breaks dep/__init__.py:3"]);
    }
}

#[test]
fn the_users_own_lines_are_the_same_with_the_flag() {
    let dep = WheelBuilder::new("dep", "1.0").file("dep.py", "import lib\n");
    let wheels = [lib("1.0"), lib("2.0"), dep];
    let app = [("a.py", "from dep import lib as relayed\nrelayed.f1()\nimport lib\nlib.f1()\n")];
    for flags in [&[], ASKED] {
        assert_eq!(uses(&wheels, "dep==1.0", &app, flags), ["breaks app/a.py:4"]);
    }
}

#[test]
fn a_package_that_does_not_declare_it_is_checked_and_each_is_fetched_once() {
    let server = Server::new(index_of(&wheels()));
    let report = report("app==1.0\nlib==@\nother==1.0\n", &["--index-url", &server.index()]);
    assert_eq!(broken_users(&report), ["app", "other"]);
    assert_eq!(server.downloads(), 4);
}

#[test]
fn a_package_that_cannot_be_fetched_is_named_only_if_the_graph_leads_on() {
    let toml = |head: &str, key: &str, edge: &str| {
        let package =
            |name, version| format!("[[{key}]]\nname = '{name}'\nversion = '{version}'\n");
        let [lib, other, app] =
            [package("lib", "@"), package("other", "1.0"), package("app", "1.0")];
        format!("{head}\n{lib}{other}{app}{edge}\n")
    };
    for lock in [
        toml("version = 1", "package", "dependencies = [{name = 'lib'}]"),
        toml("", "package", "[package.dependencies]\nLib = '>=1'"),
        toml("[metadata]\ncontent_hash = 'x'", "package", "dependencies = ['lib>=1']"),
        toml("lock-version = '1.0'", "packages", "dependencies = [{name = 'lib'}]"),
        "app==1.0\n  # via -r in\nlib==@\n  # via\n  #   app\nother==1.0  # via -r in\n".to_owned(),
    ] {
        let lock = lock.replace("other", "unrelated").replace("app", "lost");
        let unread = report(&lock, &ON_DISK)["use_summary"]["unread"].to_string();
        assert!(unread.contains("lost 1.0") && !unread.contains("unrelated"), "{lock}: {unread}");
    }
}

#[test]
fn extras_and_markers_decide_who_requires_it() {
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("optional==1.0", &[], &[]),
        ("optional[x]==1.0", &[], &["optional"]),
        ("optional==1.0\nasking==1.0", &[], &["optional"]),
        ("dated==1.0", &[], &["dated"]),
        ("dated==1.0", &["--python-version", "3.12"], &[]),
    ];
    for (others, flags, expected) in cases {
        let report = report(&format!("lib==@\n{others}\n"), &[&ON_DISK, flags].concat());
        let conflicts = report["use_summary"]["conflicts"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(conflicts.iter().map(|it| &it["user"])),
            expected,
            "{others} {flags:?}"
        );
    }
}

#[test]
fn an_unmet_requirement_and_a_package_that_cannot_be_fetched_are_named() {
    let lock = "lib==@\ncapped==1.0\nlost==1.0\nloose>=1\n";
    let outcome = run(lock, &[&ON_DISK[..], &["--fail-on", "uses"]].concat());
    let text = outcome.transcript();
    for part in ["lib<2", "capped.py:2", "lost 1.0 was not checked", "loose was not checked"] {
        assert!(text.contains(part), "{part}: {text}");
    }
    assert_eq!(outcome.code, 1, "{text}");
}

#[test]
fn a_dependent_of_another_locked_version_is_no_user() {
    let scene = Scene::empty();
    for wheel in wheels() {
        wheel.write_into(&scene.path("wheels"));
    }
    scene.write("old", "lib==1.0\ncapped==1.0\napp==1.0\n");
    scene.write("new", "lib==1.0\nlib==2.0\ncapped==1.0\napp==1.0\n");
    let flags = ["--lock", "old", "new", "--dependents", "--format", "ndjson"];
    let row = Outcome::of(scene.command().args(flags).args(ON_DISK)).json();
    assert_eq!(broken_users(&row["report"]), ["app"]);
}

#[test]
fn it_needs_a_lock() {
    let outcome = Scene::new(&lib("1.0"), &lib("2.0")).run(&["--dependents"]);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("--dependents needs --lock"), "{}", outcome.stderr);
}
