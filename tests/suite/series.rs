//! Batches, histories and flat rows.

use std::process::Command;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::api_rules::package;
use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::run::{Outcome, Scene, examples, on_paths};
use crate::support::server::{Server, index_of, response};

const KINDS: [&str; 6] = ["releases", "files", "api", "dependencies", "findings", "regressions"];

/// A batch of the example wheels, a line that fails, and two wheels that are equal.
fn batch() -> Scene {
    let [old, new] = examples().map(|wheel| std::fs::read(wheel).unwrap());
    let scene = Scene::of_files([("my old.whl", old), ("new.whl", new)]);
    scene.write("pairs", "\u{feff}# note\r\n\"my old.whl\"  new.whl # why\r\n\r\ngone-1-py3-none-any.whl gone-2-py3-none-any.whl\r\nmy old.whl\tmy old.whl");
    scene
}

fn run(scene: &Scene, arguments: &[&str]) -> Outcome {
    Outcome::of(scene.command().args(["--batch", "pairs"]).args(arguments))
}

#[test]
fn a_batch_goes_on_past_a_failure() {
    assert_snapshot!(
        [&[][..], &["--format=markdown"], &["--format=csv"]]
            .map(|flags| run(&batch(), flags).transcript())
            .join("\n")
    );
}

#[test]
fn json_holds_each_pairs_own_report_without_hunks() {
    let scene = batch();
    let all = run(&scene, &["--format=json"]).json();
    let lines: Value = run(&scene, &["--format=ndjson"])
        .text()
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .collect();
    assert_eq!(all, lines);
    assert_eq!(
        all[0]["report"]["files"],
        on_paths(&examples(), &["--format=json", "--sections=files"]).json()["files"]
    );
    assert_eq!(
        (&all[0]["change"], &all[1]["report"], &all[1]["error"]["code"], &all[2]["change"]),
        (&json!("upgraded"), &Value::Null, &json!("failed"), &json!("rebuilt"))
    );
}

#[test]
fn rows_of_each_kind() {
    assert_snapshot!(
        KINDS
            .map(|kind| on_paths(&examples(), &["--format=csv", "--rows", kind]).transcript())
            .join("\n")
    );
}

#[test]
fn a_cell_is_never_a_formula() {
    let scene = Scene::new(
        &WheelBuilder::demo(),
        &WheelBuilder::demo().file("=1+1", "").file("@a,\"b\"\n", ""),
    );
    assert_snapshot!(scene.run(&["--format=csv"]).text(), @r#"
    package,old_version,new_version,error,error_code,path,status,old_path,new_path,kind,binary,additions,deletions,folded_lines,old_size,new_size,verified
    demo,1.0,1.0,,,'=1+1,added,,'=1+1,data,false,0,0,0,,0,true
    demo,1.0,1.0,,,"'@a,""b""^J",added,,"'@a,""b""^J",data,false,0,0,0,,0,true
    "#);
}

/// An index with twenty dated releases of demo.
fn history_server() -> Server {
    let source = |n: usize| {
        (0..n * n).map(|k| format!("def f{}(): return {n}\n", k + 10 * (n / 6))).collect::<String>()
    };
    let wheels: Vec<_> =
        (1..=20).map(|n| package(&source(n)).with_version(&format!("1.{n}"))).collect();
    let file = |(n, wheel): (usize, &WheelBuilder)| {
        let time = format!(
            "{}-{:02}-{:02}T00:00:00Z",
            2020 + n / 5,
            1 + n % 5 * n % 5 * 2 + n % 5 % 2,
            1 + n
        );
        json!({"filename": wheel.filename(), "url": format!("/files/{}", wheel.filename()), "hashes": {}, "upload-time": time})
    };
    let page = json!({"files": wheels.iter().enumerate().map(file).collect::<Value>()}).to_string();
    let files = index_of(&wheels);
    Server::new(move |request| {
        if request.path.starts_with("/simple/") {
            response(200, &[("Content-Type", "application/vnd.pypi.simple.v1+json")], &page)
        } else {
            files(request)
        }
    })
}

#[test]
fn a_history_fetches_each_wheel_once() {
    let (server, scene) = (history_server(), Scene::empty());
    let history = |arguments: &[&str]| {
        Outcome::of(
            scene.command().args(["--history", "Demo", "-i", &server.index()]).args(arguments),
        )
    };
    assert_eq!(
        (history(&["--rows=releases"]).text().lines().count(), server.requests().len()),
        (19, 1 + 20)
    );
    assert_snapshot!(history(&["1.4..1.7", "--fail-on=semver"]).transcript(), @r#"
    Failed the gate `semver` on 10 items.
      - `demo 1.6`: Removed `demo.f0`
      - `demo 1.6`: Removed `demo.f1`
      - `demo 1.6`: Removed `demo.f2`
      - `demo 1.6`: Removed `demo.f3`
      - `demo 1.6`: Removed `demo.f4`
      - `demo 1.6`: Removed `demo.f5`
      - `demo 1.6`: Removed `demo.f6`
      - `demo 1.6`: Removed `demo.f7`
      - and 2 more
    To accept, add this under `[tool.whldiff]` in pyproject.toml:
      allow = ["object-removed:demo.f0", "object-removed:demo.f1", "object-removed:demo.f2", "object-removed:demo.f3", "object-removed:demo.f4", "object-removed:demo.f5", "object-removed:demo.f6", "object-removed:demo.f7", "object-removed:demo.f8", "object-removed:demo.f9"]

    3 updates, 1 with breaking changes

    Package  Version    Uploaded    Changed           Notes
    demo     1.4 → 1.5  2020-03-05  3 files, +26 -17
    demo     1.5 → 1.6  2021-01-06  3 files, +37 -26  fails `semver`, 10 breaking changes
    demo     1.6 → 1.7  2021-04-07  3 files, +50 -37
    failed semver: object-removed:demo.f0
    failed semver: object-removed:demo.f1
    failed semver: object-removed:demo.f2
    failed semver: object-removed:demo.f3
    failed semver: object-removed:demo.f4
    failed semver: object-removed:demo.f5
    failed semver: object-removed:demo.f6
    failed semver: object-removed:demo.f7
    failed semver: object-removed:demo.f8
    failed semver: object-removed:demo.f9
    exit 1
    "#);
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn the_overview_page() {
    let (server, scene) = (history_server(), Scene::empty());
    Outcome::of(scene.command().args([
        "--history",
        "demo",
        "-i",
        &server.index(),
        "-o",
        "history.html",
    ]));
    scene.write("old.txt", "demo==1.5\nremoved==1\nnot-on-the-index==1\n");
    scene.write("new.txt", "demo==1.6\nadded==1\nnot-on-the-index==2\n");
    let lock = ["--lock", "old.txt", "new.txt", "-i", &server.index(), "-o", "lock.html"];
    Outcome::of(scene.command().args(lock));
    let release =
        |version, code: &str| WheelBuilder::new("demo", version).file("demo/__init__.py", code);
    let long: String = (0..300).map(|n| format!("def f{n}():\n    return {n}\n")).collect();
    let wheels =
        [("1", "def a(): ...\n"), ("2", "import demo.gone\n"), ("3", ""), ("4", ""), ("5", &long)];
    for (version, code) in wheels {
        release(version, code).write_into(&scene.path("wheels"));
    }
    scene.write("wheels/demo-3-py3-none-any.whl", "no zip");
    let on_disk = ["--no-index", "-f", "wheels", "-o"];
    Outcome::of(scene.command().args(["--history", "demo"]).args(on_disk).arg("rough.html"));
    scene.write("app.py", "import demo\n");
    scene.write("old.txt", "demo==1\nabsent==1\n");
    scene.write("new.txt", "demo==2\nabsent==2\n");
    Outcome::of(
        scene
            .command()
            .args(&lock[..3])
            .args(["--used-by", "app.py"])
            .args(on_disk)
            .arg("used.html"),
    );
    crate::browser::drive("overview", &scene.path(""));
}

#[test]
#[ignore = "downloads wheels"]
fn rows_load_with_no_options_and_add_up() {
    const SCRIPT: &str = r#"
import csv, duckdb, json, sys
def totals(rows): return [len(rows), sum(int(row.get("additions") or 0) for row in rows)]
def load(path):
    table = duckdb.sql(f"from '{path}'")
    return [dict(zip(table.columns, row)) for row in table.fetchall()]
print(json.dumps([totals(rows) for rows in (load("rows.csv"), load("rows.ndjson"), list(csv.DictReader(open("rows.csv", newline=""))))]))"#;
    let pairs = ["urllib3", "nomad", "wcwidth", "torchsde"]
        .map(corpus::pair)
        .into_iter()
        .chain([examples()])
        .collect::<Vec<_>>();
    let scene = Scene::empty();
    scene.write(
        "pairs",
        pairs
            .iter()
            .map(|[old, new]| format!("{}\t{}\n", old.display(), new.display()))
            .collect::<String>(),
    );
    let singles: Vec<Value> = pairs
        .iter()
        .map(|pair| {
            on_paths(pair, &["--format=json", "--sections=metadata,api,findings,regressions,files"])
                .json()
        })
        .collect();
    let additions: u64 =
        singles.iter().map(|report| report["summary"]["additions"].as_u64().unwrap()).sum();
    for (kind, list) in KINDS.into_iter().zip([
        "",
        "/files",
        "/api/changes",
        "/metadata/dependencies",
        "/findings",
        "/regressions",
    ]) {
        assert_eq!(run(&scene, &["--rows", kind, "-o", "rows.csv", "-o", "rows.ndjson"]).code, 0);
        let rows: usize = singles
            .iter()
            .map(|report| report.pointer(list).unwrap().as_array().map_or(1, Vec::len))
            .sum();
        let expected =
            json!([rows, if matches!(kind, "releases" | "files") { additions } else { 0 }]);
        let loaded = Outcome::of(
            Command::new(corpus::python()).args(["-c", SCRIPT]).current_dir(scene.path("")),
        )
        .json();
        assert_eq!(loaded, json!([expected, expected, expected]), "{kind}");
        crate::real_wheels::assert_valid(
            &["--rows", kind],
            &[scene.read("rows.ndjson").lines().next().unwrap().into()],
        );
    }
    crate::real_wheels::assert_valid(
        &["--lock", "--format=json"],
        &[run(&batch(), &["--format=json", "--review"]).stdout],
    );
}
