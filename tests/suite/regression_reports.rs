//! How a regression reaches the verdict, the gate, the rows and a lock's table.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::run::{self, Outcome, Scene};

const ID: &str = "py-typed-removed:demo";

fn typed(name: &str) -> WheelBuilder {
    WheelBuilder::new(name, "1.0")
        .with_record()
        .with_headers("Requires-Python: >=3.9\n")
        .file(&format!("{name}/__init__.py"), "def f(): ...\n")
        .file(&format!("{name}/py.typed"), "")
}

fn untyped(name: &str) -> WheelBuilder {
    typed(name).with_version("1.1").without(&format!("{name}/py.typed"))
}

fn with_source(path: &str, source: &str) -> Scene {
    let old = typed("demo").file("demo/extra.py", "");
    Scene::new(&old, &old.with_version("1.1").file(path, source))
}

/// The verdict of each format that has one, as plain words on one line.
fn verdicts(wheels: &[PathBuf; 2]) -> [String; 3] {
    let tags = regex::Regex::new("<[^>]*>").unwrap();
    ["text", "markdown", "html"].map(|format| {
        let outcome = run::on_paths(wheels, &["--verdict", "--format", format]);
        if format != "html" {
            return plain(outcome.text().split("\n\n").nth(1).unwrap());
        }
        let card = outcome.text().split_once("aria-label=\"Summary\">").unwrap().1;
        let card = tags.replace_all(card.split_once("</section>").unwrap().0, "");
        let entities = [("&#39;", "'"), ("&#60;", "<"), ("&#62;", ">"), ("&nbsp;", " ")];
        plain(&entities.iter().fold(card.into_owned(), |text, (from, to)| text.replace(from, to)))
    })
}

fn plain(text: &str) -> String {
    Vec::from_iter(text.replace(['`', '*'], "").split_whitespace()).join(" ")
}

#[test]
fn a_lost_marker_is_a_regression_only_where_modules_lose_it() {
    let ids = |old: &WheelBuilder, new: &WheelBuilder| {
        let report = run::json(old, new, &["--sections=regressions"]);
        let all = report["regressions"].as_array().unwrap().iter();
        Vec::from_iter(all.filter(|it| it["rule"] == "py-typed-removed").map(|it| it["id"].clone()))
    };
    assert_eq!(ids(&typed("demo"), &untyped("demo")), [ID]);
    assert!(ids(&untyped("demo"), &typed("demo")).is_empty());
    assert!(ids(&typed("demo"), &untyped("demo").without("demo/__init__.py")).is_empty());
    let inner = untyped("demo").file("demo/sub/__init__.py", "").file("demo/sub/py.typed", "");
    assert!(ids(&inner, &typed("demo").file("demo/sub/__init__.py", "")).is_empty());
}

#[test]
fn json_and_rows_hold_the_same_fields() {
    let scene = Scene::new(&typed("demo"), &untyped("demo"));
    let expected = json!({
        "id": ID, "rule": "py-typed-removed", "severity": "medium", "path": "demo/py.typed", "line": null,
        "message": "This marker is gone, so type checkers ignore the annotations of `demo`",
    });
    assert_eq!(scene.run(&["--review", "--format=json"]).json()["regressions"], json!([expected]));
    assert_eq!(scene.run(&["--format=json"]).json().get("regressions"), None);
    let row = scene.run(&["--rows=regressions"]).json();
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&row[name], value, "{name}");
    }
}

#[test]
fn the_gate_starts_at_medium_and_a_release_row_names_it() {
    let scene = Scene::new(&typed("demo"), &untyped("demo"));
    for (flags, code, tripped) in [
        (&[][..], 0, Value::Null),
        (&["--fail-on=regressions"], 1, json!("regressions")),
        (&["--fail-on=changes,breaking,regressions=low"], 1, json!("changes,regressions")),
        (&["--fail-on=regressions=high"], 0, json!("")),
        (&["--fail-on=regressions", "--allow", ID], 0, json!("")),
    ] {
        let mut command = scene.command();
        let output =
            command.args(scene.wheels()).arg("--rows=releases").args(flags).output().unwrap();
        let row: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &row["tripped_gates"]), (Some(code), &tripped));
        assert_eq!(
            (&row["regressions"], &row["old_requires_python"]),
            (&json!(1), &json!(">=3.9"))
        );
    }
}

#[test]
fn the_verdict_of_every_format_opens_with_the_worst() {
    let markers = "<<<<<<< HEAD\n";
    for (scene, opening) in [
        (Scene::new(&typed("demo"), &untyped("demo")), "Regression: py.typed is gone."),
        (with_source("demo/__init__.py", markers), "This wheel can't be imported: "),
        (with_source("demo/extra.py", markers), "This wheel fails for some users: "),
    ] {
        for verdict in verdicts(&scene.wheels()) {
            assert!(verdict.starts_with(opening), "{verdict}");
        }
    }
    let sound = with_source("demo/extra.py", "x = 1\n").run(&["--sections=regressions"]);
    assert!(sound.text().contains("No regressions found."));
}

#[test]
fn the_page_links_a_regression_to_its_line_or_its_lost_file() {
    let item = |scene: Scene, id: &str| {
        let page = scene.run(&["--format=html"]);
        page.text().split("<li").find(|item| item.contains(id)).unwrap().to_owned()
    };
    let lost = item(Scene::new(&typed("demo"), &untyped("demo")), ID);
    assert!(lost.split("</li>").next().unwrap().contains("href=\"#file-"), "{lost}");
    let broken = item(with_source("demo/extra.py", "x = 1\n=======\n"), "demo/extra.py:2");
    assert!(broken.split("</li>").next().unwrap().contains("data-line=\"-R2\""), "{broken}");
}

#[test]
fn a_user_hears_of_a_broken_wheel_and_not_of_lesser_regressions() {
    let answer = |scene: Scene| {
        scene.write("app.py", "import demo\ndemo.f()\n");
        scene.run(&["--used-by", "app.py"]).text().to_owned()
    };
    let broken = answer(with_source("demo/__init__.py", "from ._gone import g\ndef f(): ...\n"));
    assert!(broken.contains("\n\nThis wheel can't be imported: "), "{broken}");
    let lesser = answer(Scene::new(&typed("demo"), &untyped("demo")));
    assert!(lesser.contains("No break in") && !lesser.contains("py.typed"), "{lesser}");
}

fn lock(scene: &Scene, flags: &[&str]) -> Outcome {
    let common = ["--lock", "old.txt", "new.txt", "--no-index", "-f", "wheels"];
    Outcome::of(scene.command().args(common).args(flags))
}

#[test]
fn a_lock_names_each_regression_and_sorts_by_it() {
    let scene = Scene::empty();
    let sound = typed("a").with_version("1.1").file("a/more.py", "_x = 1\n".repeat(9));
    let broken = typed("c").with_version("1.1").file("c/__init__.py", "=======\n");
    for wheel in [typed("a"), sound, typed("b"), untyped("b"), typed("c"), broken] {
        wheel.write_into(&scene.path("wheels"));
    }
    scene.write("old.txt", "a==1.0\nb==1.0\nc==1.0\n");
    scene.write("new.txt", "a==1.1\nb==1.1\nc==1.1\n");
    let table = lock(&scene, &[]);
    let lines = Vec::from_iter(table.text().lines());
    assert_eq!(lines[0], "3 updates, 1 broken, 1 with regressions");
    assert!(lines[3].starts_with("c ") && lines[3].contains("  can't be imported: "), "{lines:?}");
    assert!(lines[4].starts_with("b ") && lines[4].ends_with("`py.typed` is gone"), "{lines:?}");
    assert!(lock(&scene, &["--color=always"]).text().contains("\x1b[31mimported:"));
}

#[test]
#[ignore = "downloads wheels"]
fn each_broken_release_is_named_in_every_verdict_and_in_a_lock() {
    for (id, severity, words) in [
        ("bad-syntax", "high", "parse"),
        ("bad-own-import", "high", "pysubs2.formats"),
        ("bad-undeclared", "medium", "packaging"),
        ("bad-too-new", "high", "Python 3."),
        ("bad-py-typed", "medium", "py.typed is gone"),
        ("bad-data", "medium", ".mo"),
        ("bad-top-level", "medium", "tests"),
        ("bad-headers", "medium", "Requires-Dist"),
        ("bad-glibc", "low", "glibc"),
    ] {
        let wheels = corpus::pair(id);
        let report = run::on_paths(&wheels, &["--sections=regressions", "--format=json"]).json();
        assert_eq!(report["regressions"][0]["severity"], severity, "{id}");
        for verdict in verdicts(&wheels) {
            assert!(verdict.contains(words), "{id}: {verdict}");
        }
        let scene = Scene::empty();
        for (side, wheel) in ["old", "new"].into_iter().zip(&wheels) {
            let field = |name: &str| report[side][name].as_str().unwrap();
            scene.write(&format!("{side}.txt"), format!("{}=={}", field("name"), field("version")));
            scene.write(&format!("wheels/{}", field("filename")), std::fs::read(wheel).unwrap());
        }
        for format in ["--format=text", "--format=markdown"] {
            let table = lock(&scene, &[format]);
            let row = table.text().lines().find(|line| line.contains(" → ")).unwrap();
            assert!(plain(row).contains(words), "{id}: {row}");
        }
    }
}

#[test]
#[ignore = "downloads wheels"]
fn no_ordinary_release_is_called_broken() {
    let mut alarms = Vec::new();
    for id in corpus::ids().filter(|id| !id.starts_with("bad-")) {
        let flags = ["--sections=regressions", "--format=json"];
        let report = run::on_paths(&corpus::pair(id), &flags).json();
        for regression in report["regressions"].as_array().unwrap() {
            if regression["severity"] == "high" {
                alarms.push(format!("{id}: {regression}"));
            }
        }
    }
    assert!(alarms.is_empty(), "{alarms:#?}");
}
