//! `--dependents`: which packages of a lock count as users, and what is fetched to learn that.

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

const ON_DISK: [&str; 3] = ["--no-index", "-f", "wheels"];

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
        user("optional", "lib; extra == 'x'"),
        user("asking", "optional[x]"),
        user("dated", "lib; python_version < '3.9'"),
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

fn paths(server: &Server) -> Vec<String> {
    server.requests().into_iter().map(|request| request.path).collect()
}

#[test]
fn a_lock_with_a_graph_leads_to_no_request_for_other_packages() {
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
        let server = Server::new(index_of(&wheels()));
        assert_eq!(broken_users(&report(&lock, &["--index-url", &server.index()])), ["app"]);
        assert!(!paths(&server).iter().any(|path| path.contains("other")), "{lock}");
        assert_eq!(server.downloads(), 3, "{lock}");
    }
}

#[test]
fn served_metadata_saves_the_download_of_other_packages() {
    for is_served in [true, false] {
        let index = index_of(&wheels());
        let server = Server::new(move |request| {
            let answer = index(request);
            if request.path.starts_with("/simple/") {
                let page = String::from_utf8(answer).unwrap();
                let page = page.split_once("\r\n\r\n").unwrap().1;
                let page = page.replace("<a ", "<a data-core-metadata='true' ");
                return response(200, &[("Content-Type", "text/html")], page);
            }
            match request.path.strip_suffix("-1.0-py3-none-any.whl.metadata") {
                Some(_) if !is_served => response(200, &[], "<h1>Log in</h1>"),
                Some("/files/app") => response(200, &[], "Name: app\nRequires-Dist: lib\n"),
                Some("/files/other") => response(200, &[], "Name: other\n"),
                _ => answer,
            }
        });
        let report = report("app==1.0\nlib==@\nother==1.0\n", &["--index-url", &server.index()]);
        assert_eq!(broken_users(&report), ["app"]);
        let count = |file: &str| paths(&server).iter().filter(|path| path.ends_with(file)).count();
        assert_eq!(count("app-1.0-py3-none-any.whl"), 1);
        assert_eq!(count("other-1.0-py3-none-any.whl"), usize::from(!is_served));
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
        assert_eq!(broken_users(&report), expected, "{others} {flags:?}");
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
