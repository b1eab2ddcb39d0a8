//! Imports that no requirement names, judged by names alone and by the requirements' own wheels.

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::locks;
use crate::support::run::{Outcome, Scene, json};
use crate::support::server::{Server, index_of, response};

const FLAGS: [&str; 2] = ["--sections=regressions", "--format=json"];
const HIGH: &str = "high undeclared-import:wanted";
const MEDIUM: &str = "medium undeclared-import:wanted";

fn init(headers: &str, source: &str) -> WheelBuilder {
    WheelBuilder::demo().with_headers(headers).file("demo/__init__.py", source)
}

fn headers(required: &[&str]) -> String {
    let lines = required.iter().map(|it| format!("Requires-Dist: {it}\n"));
    format!("Requires-Python: >=3.9\n{}", String::from_iter(lines))
}

fn project(name: &str, version: &str, required: &[&str], file: &str) -> WheelBuilder {
    WheelBuilder::new(name, version).with_headers(&headers(required)).file(file, "")
}

/// Two releases with these requirements, of which the second starts to import `wanted`.
fn releases(required: &[&str]) -> [WheelBuilder; 2] {
    let headers = headers(required);
    [init(&headers, ""), init(&headers, "import wanted").with_version("2.0")]
}

fn listed(report: &Value) -> String {
    let all = report["regressions"].as_array().unwrap().iter();
    let all = all.map(|it| format!("{} {}", it["severity"], it["id"]).replace('"', ""));
    all.collect::<Vec<_>>().join(", ")
}

/// Without an index. The new wheel has no regression against itself.
#[track_caller]
fn found(old: &WheelBuilder, new: &WheelBuilder) -> String {
    assert_eq!(listed(&json(new, &new.with_version("2.0"), &FLAGS[..1])), "");
    listed(&json(old, new, &FLAGS[..1]))
}

fn shelf() -> Vec<WheelBuilder> {
    let for_future = WheelBuilder::new("moving", "3.0").with_headers("Requires-Python: >=4\n");
    vec![
        project("unlike", "1.0", &[], "wanted/__init__.py"),
        project("plain", "1.0", &[], "plain.py"),
        project("wanted_stubs", "1.0", &[], "wanted-stubs/__init__.pyi"),
        project("near", "1.0", &["plain", "unlike"], "near.py"),
        project("far", "1.0", &["far", "near>=1"], "far.py"),
        project("optional", "1.0", &["unlike; extra == 'more'"], "optional.py"),
        project("early", "1.0", &["unlike; python_version < '3.11'"], "early.py"),
        project("windows", "1.0", &["unlike; sys_platform == 'win32'"], "windows.py"),
        project("moving", "1.0", &["unlike"], "moving.py"),
        project("moving", "2.0", &[], "moving.py"),
        for_future.file("wanted.py", ""),
        project("pathed", "1.0", &[], "lib/wanted.py").file("pathed.pth", "# Why.\nlib\n"),
    ]
}

fn by_name(pair: [WheelBuilder; 2]) -> Value {
    let scene = locks::scene(&[&shelf()[..], &pair].concat(), "", "");
    Outcome::of(scene.command().args(["demo", "1.0", "2.0"]).args(locks::ON_DISK).args(FLAGS))
        .json()
}

#[test]
fn an_import_that_is_not_required() {
    let (other, yaml) = ("Requires-Dist: other\n", "Requires-Dist: PyYAML\n");
    let (extra, requests) = ("Requires-Dist: PyYAML; extra == 'y'\n", "Requires-Dist: requests\n");
    let vendoring = "import sys\nsys.path.append('vendor')\nimport yaml";
    let guarded = "try:\n import yaml\nexcept ImportError:\n pass";
    for (old, new, expected) in [
        (init("", ""), init("", "import yaml"), "high undeclared-import:yaml"),
        (init(yaml, "import yaml"), init("", "import yaml"), "high undeclared-import:yaml"),
        (init(yaml, "import yaml"), init(extra, "import yaml"), "high undeclared-import:yaml"),
        (init(extra, guarded), init(extra, "import yaml"), "high undeclared-import:yaml"),
        (init(other, ""), init(other, "import packaging"), "medium undeclared-import:packaging"),
        (
            init(&format!("{other}{yaml}"), "import yaml"),
            init(other, "import yaml"),
            "medium undeclared-import:yaml",
        ),
        (
            init(other, ""),
            init(&format!("{other}{extra}"), "import yaml"),
            "medium undeclared-import:yaml",
        ),
        (init(other, ""), init(other, "import yaml"), "medium undeclared-import:yaml"),
        (init("", "import host"), init("", "import host, yaml"), "medium undeclared-import:yaml"),
        (init("", ""), init(other, "import unlike"), "medium undeclared-import:unlike"),
        (init("", ""), init(yaml, "import yaml, os.path, _thread"), ""),
        (init(requests, ""), init(requests, "import urllib3"), "medium undeclared-import:urllib3"),
        (init("", ""), init("", guarded), ""),
        (init("", ""), init("", vendoring).file("demo/_vendor/yaml.py", ""), ""),
        (init("", ""), init("", "").file("demo/plugin.py", "import yaml"), ""),
    ] {
        assert_eq!(found(&old, &new), expected);
    }
}

#[test]
fn a_similar_name_or_a_narrow_marker_hides_nothing() {
    let early = "typing_extensions; python_version < '3.11'";
    let late = "typing_extensions; python_version >= '3.11'";
    for (required, source, expected) in [
        (&["typing"][..], "typing_extensions", "medium"),
        (&["typing-inspect"], "typing_extensions", "medium"),
        (&["mypy-extensions"], "typing_extensions", "medium"),
        (&[early], "typing_extensions", "high"),
        (&[early, "other"], "typing_extensions", "medium"),
        (&[early, late], "typing_extensions", ""),
        (&["typing_extensions; python_version >= '3.8'"], "typing_extensions", ""),
        (&["yamllint"], "yamllint, yaml", "medium"),
        (&["attrs"], "attr", "low"),
        (&["python-dateutil", "scikit-learn"], "dateutil, sklearn", ""),
        (&["colorama; os_name == 'nt'"], "colorama", ""),
    ] {
        let module = source.rsplit(' ').next().unwrap();
        let expected = match expected {
            "" => String::new(),
            severity => format!("{severity} undeclared-import:{module}"),
        };
        let new = init(&headers(required), &format!("import {source}"));
        for before in [required, &[]] {
            assert_eq!(found(&init(&headers(before), ""), &new), expected, "{required:?}");
        }
    }
    let with = |required| init(&headers(&[required]), "import wanted");
    let narrowed = with("wanted; python_version < '3.14'");
    let report = json(&with("wanted"), &narrowed, &FLAGS[..1]);
    assert_eq!(listed(&report), HIGH);
    assert!(report["regressions"][0]["message"].as_str().unwrap().ends_with("Python 3.14, 3.15"));
}

#[test]
fn a_public_module_that_needed_nothing_undeclared_counts_like_the_package() {
    let with = |required, source| init(&headers(required), "").file("demo/a.py", source);
    assert_eq!(found(&with(&[], ""), &with(&[], "import wanted")), HIGH);
    assert_eq!(found(&with(&["other"], ""), &with(&["other"], "import wanted")), MEDIUM);
    let plugin = found(&with(&[], "import host"), &with(&[], "import host, wanted"));
    assert_eq!(plugin, "low undeclared-import:wanted");
}

#[test]
fn the_wheels_of_the_requirements_decide() {
    for (required, expected) in [
        (&["unlike"][..], ""),
        (&["far"], ""),
        (&["pathed"], ""),
        (&["plain"], HIGH),
        (&["wanted-stubs"], HIGH),
        (&["optional"], HIGH),
        (&["optional", "optional[more]"], ""),
        (&["early"], HIGH),
        (&["early", "near; python_version >= '3.11'"], ""),
        (&["windows"], HIGH),
        (&["windows; os_name == 'nt'"], ""),
        (&["moving"], HIGH),
        (&["moving<2"], ""),
        (&["absent", "plain"], MEDIUM),
        (&["absent", "near"], ""),
        (&["plain>=9"], MEDIUM),
        (&["plain @ file:///nowhere/plain-1.0-py3-none-any.whl"], MEDIUM),
    ] {
        assert_eq!(listed(&by_name(releases(required))), expected, "{required:?}");
    }
}

#[test]
fn an_old_import_breaks_if_the_requirement_that_brought_it_is_dropped() {
    for (old, new, expected) in
        [("near", "plain", HIGH), ("far", "near", ""), ("moving", "plain", "")]
    {
        let with = |required| init(&headers(&[required]), "import wanted");
        assert_eq!(listed(&by_name([with(old), with(new).with_version("2.0")])), expected, "{old}");
    }
}

#[test]
fn a_lock_says_which_version_is_installed() {
    let wheels = [&shelf()[..], &releases(&["moving"])].concat();
    for (version, code) in [("1.0", 0), ("2.0", 1)] {
        let lock = |demo| format!("demo=={demo}\nmoving=={version}\nunlike==1.0\n");
        let scene = locks::scene(&wheels, &lock("1.0"), &lock("2.0"));
        let outcome = locks::compare_on_disk(&scene, &["--fail-on=regressions", "--jobs=1"]);
        assert_eq!(outcome.code, code, "{}", outcome.transcript());
    }
}

#[test]
fn an_index_is_asked_only_about_an_import_in_doubt_and_its_failure_is_no_pass() {
    let [old, new] = releases(&["near"]);
    let sound = init(&headers(&["near"]), "import near").with_version("3.0");
    let index = index_of(&[old.clone(), new.clone(), sound]);
    let server = Server::new(move |request| match request.path.contains("near") {
        true => response(403, &[], ""),
        false => index(request),
    });
    let (scene, url) = (Scene::new(&old, &new), server.index());
    let flags = [&FLAGS[..], &["--index-url", &url]].concat();
    assert_eq!(listed(&scene.run(&flags).json()), MEDIUM);
    assert!(server.requests().is_empty());

    let up_to =
        |version| Outcome::of(scene.command().args(["demo", "1.0", version]).args(&flags)).json();
    assert_eq!(listed(&up_to("3.0")), "");
    assert!(server.requests().iter().all(|request| request.path.contains("demo")));

    let report = up_to("2.0");
    assert_eq!(listed(&report), MEDIUM);
    let message = report["regressions"][0]["message"].as_str().unwrap();
    assert!(message.ends_with("(not sure: `near` could not be looked up)"), "{message}");
}
