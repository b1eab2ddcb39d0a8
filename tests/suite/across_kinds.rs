//! Source trees against wheels and against each other, above whatever stores them.

use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

const PYPROJECT: &str = "[project]\nname = 'demo'\nversion = '1.0'\n\
    [project.scripts]\ndemo = 'demo:run'\n";
const CODE: &str = "def run():\n    return 1\n";
const WHEEL: &str = "demo-1.0-py3-none-any.whl";

fn write_tree(scene: &Scene, root: &str, files: &[(&str, &str)]) {
    let usual = [
        ("pyproject.toml", PYPROJECT),
        ("src/demo/__init__.py", CODE),
        ("tests/test_demo.py", "def test_run(): pass\n"),
        ("README.md", "Demo\n"),
    ];
    for (name, text) in usual.iter().chain(files) {
        scene.write(&format!("{root}/{name}"), text);
    }
}

fn wheel() -> WheelBuilder {
    let entry_points = "[console_scripts]\ndemo = demo:run\n";
    let wheel = WheelBuilder::demo().with_record().file("demo/__init__.py", CODE);
    wheel.file("demo-1.0.dist-info/entry_points.txt", entry_points)
}

fn scene(files: &[(&str, &str)], wheel: &WheelBuilder) -> Scene {
    let scene = Scene::empty();
    write_tree(&scene, "tree", files);
    scene.write(WHEEL, wheel.bytes());
    scene
}

fn run(scene: &Scene, arguments: &[&str]) -> Outcome {
    Outcome::of(scene.command().args(arguments))
}

fn review(scene: &Scene, old: &str, new: &str) -> Value {
    run(scene, &[old, new, "--review", "--format", "json"]).json()
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn a_faithful_wheel_has_nothing_to_report_in_either_order() {
    let scene = scene(&[], &wheel());
    for (old, new) in [("./tree", WHEEL), (WHEEL, "./tree")] {
        let report = review(&scene, old, new);
        for list in ["/files", "/findings", "/regressions", "/api/changes", "/warnings"] {
            assert_eq!(report.pointer(list), Some(&json!([])), "{list} of {old}");
        }
        for list in ["fields", "dependencies", "entry_points"] {
            assert_eq!(report["metadata"][list], json!([]), "{list} of {old}");
        }
        assert_eq!(report["summary"]["left_out"]["source_files"], 3);
    }
}

#[test]
fn every_format_counts_what_has_no_row() {
    let scene = scene(&[], &wheel());
    for format in ["text", "markdown", "html", "patch", "csv"] {
        let said = run(&scene, &["./tree", WHEEL, "--format", format]).transcript();
        assert!(said.contains("Not compared: 3 source files"), "{format}: {said}");
    }
    assert!(run(&scene, &["./tree", WHEEL, "--numstat"]).stderr.contains("3 source files"));
}

#[test]
fn changed_and_added_python_is_found_whatever_the_filters() {
    let wheel = wheel()
        .file("demo/__init__.py", CODE.replace('1', "2"))
        .file("demo/added.py", "x = 1\n")
        .file("demo/crlf.py", "y = 1\r\n")
        .file("demo/_version.py", "version = '1.0'\n")
        .file("demo/version.py", "version = '1.0'\nprint(version)\n")
        .file("demo-1.0.dist-info/hidden.py", "z = 1\n");
    let scene = scene(&[("src/demo/crlf.py", "y = 1\n")], &wheel);
    for (old, new) in [("./tree", WHEEL), (WHEEL, "./tree")] {
        let arguments = [old, new, "--review", "--format", "json", "--exclude", "*.py"];
        let report = run(&scene, &arguments).json();
        let expected = [
            "differs-from-source:demo/__init__.py",
            "not-in-source:dist-info/hidden.py",
            "not-in-source:demo/added.py",
            "not-in-source:demo/version.py",
        ];
        assert_eq!(column(&report["findings"], "id"), expected, "{old}");
        assert_eq!(report["findings"][0]["line"], 2);
    }
    insta::assert_snapshot!(run(&scene, &["./tree", WHEEL, "--review"]).transcript());
}

#[test]
fn another_version_is_no_source_and_what_a_build_makes_is_not_missed() {
    let code = "from ._fast import go\nfrom ._version import version\n";
    let wheel = wheel()
        .with_tag("cp312-cp312-win_amd64")
        .file("demo/__init__.py", code)
        .file("demo/_fast.cp312-win_amd64.pyd", b"MZ\0")
        .file("demo/_version.py", "version = '1.0'\n")
        .file("demo/de.mo", b"\0");
    let pyproject = PYPROJECT.replace("1.0", "1.1")
        + "[tool.setuptools_scm]\nversion_file = 'src/demo/_version.py'\n";
    let code = format!("{code}NEW = 1\n");
    let files = [
        ("pyproject.toml", &*pyproject),
        ("src/demo/__init__.py", &code),
        ("src/demo/_fast.c", ""),
    ];
    let report = review(&scene(&files, &wheel), WHEEL, "./tree");
    assert_eq!(report["findings"], json!([]));
    assert_eq!(report["regressions"], json!([]));
    assert_eq!(column(&report["api"]["changes"], "impact"), ["added"]);
}

#[test]
fn between_trees_tests_are_no_api_and_setup_is_read_for_findings() {
    let scene = scene(&[("setup.py", "def helper(): pass\n")], &wheel());
    let setup = "import base64\nexec(base64.b64decode('eA=='))\n";
    let files = [("setup.py", setup), ("tests/test_demo.py", setup), ("src/demo/__init__.py", "")];
    write_tree(&scene, "next", &files);
    let report = review(&scene, "./tree", "./next");
    assert_eq!(column(&report["api"]["changes"], "object"), ["demo.run"]);
    assert_eq!(column(&report["findings"], "id"), ["exec-hidden-code:setup.py"]);
    assert_eq!(column(&report["files"], "path").len(), 3);
}

#[test]
fn uses_are_checked_against_a_src_layout() {
    let class = |parameter| format!("class Job:\n    def run(self, {parameter}): pass\n");
    let scene = scene(&[("src/demo/__init__.py", &class("fast"))], &wheel());
    write_tree(&scene, "next", &[("src/demo/__init__.py", &class("quick"))]);
    scene.write("app.py", "import demo\ndemo.Job().run(fast=1)\n");
    let report =
        run(&scene, &["./tree", "./next", "--used-by", "app.py", "--format", "json"]).json();
    assert_eq!(column(&report["uses"], "effect"), ["breaks"]);
}

#[test]
fn what_only_a_build_can_tell_is_said_and_not_compared() {
    let wheel = wheel().with_headers("Requires-Dist: idna\n");
    let scene = scene(&[("pyproject.toml", "[build-system]\n")], &wheel);
    let report = review(&scene, WHEEL, "./tree");
    assert_eq!(report["metadata"]["dependencies"], json!([]));
    assert_eq!(report["regressions"], json!([]));
    let gated = run(&scene, &[WHEEL, "./tree", "--review", "--fail-on", "undecided"]);
    insta::assert_snapshot!(gated.transcript());
}

#[cfg(unix)]
#[test]
fn git_applies_a_patch_of_links() {
    let scene = scene(&[("to_link", "a\nb\n")], &wheel());
    write_tree(&scene, "next", &[("to_file", "c\n")]);
    let links = [
        ("tree/to_file", "x"),
        ("tree/moved", "x"),
        ("next/moved", "y"),
        ("next/to_link", "z"),
        ("next/added", "README.md"),
    ];
    for (name, target) in links {
        std::os::unix::fs::symlink(target, scene.path(name)).unwrap();
    }
    let text = run(&scene, &["./tree", "./next"]).transcript();
    assert!(text.contains("moved +1 -1 (link)") && text.contains("(file → link)"), "{text}");
    scene.write("links.patch", run(&scene, &["./tree", "./next", "--format", "patch"]).stdout);
    let mut git = std::process::Command::new("git");
    let applied =
        Outcome::of(git.current_dir(scene.path("tree")).args(["apply", "../links.patch"]));
    assert_eq!(applied.code, 0, "{}", applied.stderr);
    assert_eq!(run(&scene, &["./tree", "./next", "--name-only"]).transcript(), "");
}

#[test]
fn bytecode_and_startup_files_are_held_to_the_source_in_either_order() {
    let wheel = wheel()
        .file("demo/__pycache__/__init__.cpython-312.pyc", b"\xcb\r\r\n\x01\0\0\0")
        .file("demo/weights.pth", b"\0")
        .file("added.pth", "import demo\n")
        .file("changed.pth", "import demo; demo.run()\n")
        .file("same.pth", "import demo\r\n");
    let scene = scene(&[("changed.pth", "import demo\n"), ("same.pth", "import demo\n")], &wheel);
    for (old, new) in [("./tree", WHEEL), (WHEEL, "./tree")] {
        let report = review(&scene, old, new);
        let mut ids = column(&report["findings"], "id");
        ids.retain(|id| id.contains("-source:"));
        let expected = [
            "differs-from-source:changed.pth",
            "not-in-source:added.pth",
            "not-in-source:demo/__pycache__/__init__.cpython-312.pyc",
        ];
        assert_eq!(ids, expected, "{old}");
    }
}

#[test]
fn poetry_states_entry_points_in_its_own_table() {
    let pyproject = "build-system.build-backend = 'poetry.core.masonry.api'\n\
        [tool.poetry]\nname = 'demo'\nversion = '1.0'\n\
        scripts.demo = 'demo:run'\nplugins.pytest11.extra = 'demo'\n";
    let report = review(&scene(&[("pyproject.toml", pyproject)], &wheel()), WHEEL, "./tree");
    assert_eq!(column(&report["metadata"]["entry_points"], "name"), ["extra"]);
    assert!(!report["warnings"].to_string().contains("entry points"));
}
