//! What a lock or an index knows: added packages, yanks, provenance and a release's other wheels.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

const FORMS: [&str; 2] = ["text/html", "application/vnd.pypi.simple.v1+json"];

fn demo(version: &str) -> WheelBuilder {
    WheelBuilder::new("demo", version).with_record().file("demo.py", "def f(): ...\n")
}

/// Each wheel comes with further keys of its listing, whose values are text.
fn index(form: &'static str, status: &str, listed: &[(WheelBuilder, Value)]) -> Server {
    let mut html = format!("<meta name='pypi:project-status' content='{status}'>");
    let mut files = Vec::new();
    for (wheel, keys) in listed {
        let (name, hash) = (wheel.filename(), sha256_hex(&wheel.bytes()));
        let mut file =
            json!({"filename": name, "url": format!("/files/{name}"), "hashes": {"sha256": hash}});
        html += &format!("<a href='/files/{name}#sha256={hash}'");
        for (key, value) in keys.as_object().unwrap() {
            html += &format!(" data-{key}='{}'", value.as_str().unwrap());
            file[key] = value.clone();
        }
        html += "></a>";
        files.push(file);
    }
    let json = json!({"project-status": {"status": status}, "files": files});
    let page = if form == "text/html" { html } else { json.to_string() };
    let wheels = index_of(&Vec::from_iter(listed.iter().map(|(wheel, _)| wheel.clone())));
    Server::new(move |request| match request.path.as_str() {
        "/simple/demo/" if request.head.to_lowercase().contains("if-none-match") => {
            response(304, &[], "")
        }
        "/simple/demo/" => response(200, &[("Content-Type", form), ("ETag", "\"1\"")], &page),
        _ => wheels(request),
    })
}

fn run(scene: &Scene, server: &Server, arguments: &str) -> Outcome {
    let mut command = scene.command();
    command.env("PIP_INDEX_URL", server.index()).args(["--cache-dir", "cache"]);
    Outcome::of(command.args(arguments.split(' ')))
}

fn lock(server: &Server, old: &str, new: &str, flags: &str) -> Outcome {
    let scene = Scene::empty();
    scene.write("old", old);
    scene.write("new", new);
    run(&scene, server, format!("--lock old new {flags}").trim_end())
}

fn ids(section: &Value) -> Vec<&str> {
    section.as_array().unwrap().iter().map(|one| one["id"].as_str().unwrap()).collect()
}

#[test]
fn an_added_package_is_inspected_and_stays_added() {
    let hooked = demo("1").file("demo.pth", "import os\n");
    let server = index(FORMS[0], "active", &[(hooked, json!({}))]);
    let added = |flags| lock(&server, "", "demo==1", flags);
    assert_snapshot!(added("--verdict --fail-on=findings,new-dependency,undecided").transcript(), @r#"
    Failed the gates `findings` and `new-dependency` on 2 items.
      - `demo 1`: `demo.pth:1`: Python runs this line at every start, even if the package is never imported
      - `demo 1`: The lock adds this package
    To accept, add this under `[tool.whldiff]` in pyproject.toml:
      allow = ["demo/startup-hook:demo.pth", "dependency-added:demo"]

    1 update, 1 with high findings

    Package  Version  Changed  Notes
    demo     1                 fails `findings` and `new-dependency`, added, 1 high finding

    == demo 1__py3-none-any.whl, added

    Read the findings before you install. Findings: 1 high.

    High-risk findings
      - `demo.pth:1`: Python runs this line at every start, even if the package is never imported
        (`demo/startup-hook:demo.pth`)
    failed findings: demo/startup-hook:demo.pth
    failed new-dependency: dependency-added:demo
    exit 1
    "#);

    let pair = &added("--review --format=json").json()[0];
    assert_eq!((&pair["change"], &pair["old_version"]), (&json!("added"), &Value::Null));
    assert_eq!(ids(&pair["report"]["findings"]), ["startup-hook:demo.pth"]);
    let row = added("--rows=releases").json();
    let cells = ["change", "old_size", "api_added", "additions", "high_findings"];
    assert_eq!(json!(cells.map(|name| &row[name])), json!(["added", null, null, null, 1]));
    assert_eq!(added("--rows=files --fail-on=findings").text(), "");
    assert_eq!(added("-q --fail-on=changes,findings --allow=startup-hook:demo.pth").code, 1);
    assert!(added("--format=markdown").text().contains("demo 1, added"));
    assert!(added("--format=html").text().contains("1 high finding"));

    let downloads = server.downloads();
    assert_eq!(added("--format=json").json()[0]["report"], Value::Null);
    assert_eq!(server.downloads(), downloads);
}

#[test]
fn what_is_only_news_in_an_update_is_quiet_for_an_added_package() {
    let ordinary = demo("1")
        .with_headers("Requires-Dist: other\n")
        .file("tests/__init__.py", "")
        .file("run.py", "import subprocess\ndef run(words): subprocess.run(words)\n")
        .executable("demo-1.data/scripts/tool", "#!/bin/sh\n");
    let server = index(FORMS[0], "active", &[(ordinary, json!({}))]);
    let gates = "--fail-on=findings=low,regressions=low,breaking,undecided";
    assert_snapshot!(lock(&server, "", "demo==1", gates).transcript(), @"
    Passed the gates `findings`, `regressions`, `breaking` and `undecided`.

    1 update

    Package  Version  Changed  Notes
    demo     1                 added
    ");
}

#[test]
fn an_added_package_that_cannot_be_fetched_fails() {
    let server = index(FORMS[0], "active", &[(demo("1"), json!({}))]);
    let wrong_hash = format!("demo==1 --hash=sha256:{}", "0".repeat(64));
    for (new, cause) in [("demo==2", "has no version 2"), (&wrong_hash, "a hash that the lock")] {
        let outcome = lock(&server, "", new, "--fail-on=findings");
        let table = outcome.text();
        assert!(table.contains("added, failed") && table.contains(cause), "{table}");
        assert_eq!(outcome.code, 2);
    }
}

#[test]
fn a_yank_stands_in_every_format_and_trips_its_gate() {
    for form in FORMS {
        let listed = [(demo("1"), json!({})), (demo("2"), json!({"yanked": "it `eats` data"}))];
        let server = index(form, "active", &listed);
        let pair = |flags: &str| run(&Scene::empty(), &server, &format!("demo {flags}"));
        for format in ["text", "markdown", "html"] {
            let flags = format!("--verdict --format={format}");
            let row = lock(&server, "demo==1", "demo==2", &format!("--format={format}"));
            for outcome in [pair(&format!("1 2 {flags}")), row] {
                let said = outcome.text();
                assert!(said.contains("yanked: ") && said.contains("eats"), "{said}");
            }
        }
        let withdrawn = json!({"status": "yanked", "reason": "it `eats` data"});
        assert_eq!(pair("1 2 --format=json").json()["new"]["withdrawn"], withdrawn);
        for old in ["demo==1", ""] {
            let outcome = lock(&server, old, "demo==2", "--format=json --fail-on=yanked");
            assert_eq!((outcome.code, &outcome.json()[0]["withdrawn"]), (1, &withdrawn));
        }
        assert_eq!(pair("1 2 --fail-on=yanked").code, 1);
        assert_eq!(pair("1 2 --fail-on=yanked --allow=yanked:demo").code, 0);
        assert_eq!(pair("2 1 --fail-on=yanked").code, 0);
    }
}

fn uv_lock(server: &Server, registry: &str, version: &str) -> String {
    let (name, hash) = (demo(version).filename(), sha256_hex(&demo(version).bytes()));
    format!(
        "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\n\
         source = {{ registry = '{registry}' }}\n\
         wheels = [{{ url = '{}/files/{name}', hash = 'sha256:{hash}' }}]\n",
        server.url
    )
}

#[test]
fn a_lock_with_its_own_urls_asks_its_index_or_says_that_it_could_not() {
    let listed = [(demo("1"), json!({})), (demo("2"), json!({"yanked": "broken"}))];
    let server = index(FORMS[1], "active", &listed);
    let empty = Server::new(|_| response(404, &[], ""));
    let with_registry = |registry: &Server| {
        let [old, new] = ["1", "2"].map(|version| uv_lock(&server, &registry.index(), version));
        lock(&empty, &old, &new, "--fail-on=yanked").transcript()
    };
    assert_snapshot!(with_registry(&server), @r#"
    Failed the gate `yanked` on 1 item.
      - `demo 2`: The release is yanked: `broken`
    To accept, add this under `[tool.whldiff]` in pyproject.toml:
      allow = ["yanked:demo"]

    1 update, 1 yanked or quarantined

    Package  Version  Changed         Notes
    demo     1 → 2    4 files, +5 -5  fails `yanked`, yanked: `broken`
    warning: demo-2-py3-none-any.whl is yanked: broken
    failed yanked: yanked:demo
    exit 1
    "#);
    assert_snapshot!(with_registry(&empty), @r#"
    Failed the gate `yanked` on 1 item.
      - `demo 2`: Not read: `demo was not checked for a yank: no index that could be asked lists its new release`
    To accept, add this under `[tool.whldiff]` in pyproject.toml:
      allow = ["unchecked:demo"]

    1 update

    Package  Version  Changed         Notes
    demo     1 → 2    4 files, +5 -5  fails `yanked`
    warning: demo was not checked for a yank: no index that could be asked lists its new release
    failed yanked: unchecked:demo
    exit 1
    "#);

    let files = Scene::new(&demo("1"), &demo("2")).run(&["--fail-on=yanked", "--format=json"]);
    assert_eq!((files.code, &files.json()["gates"][0]["ids"]), (1, &json!(["unchecked:demo"])));
}

#[test]
fn a_quarantine_trips_the_gate_though_the_index_lists_no_files() {
    let files = Server::new(index_of(&[demo("1"), demo("2")]));
    let server = index(FORMS[0], "quarantined", &[]);
    let [old, new] = ["1", "2"].map(|version| uv_lock(&files, &server.index(), version));
    for (old, new) in [(&*old, &*new), ("", "demo==2")] {
        let outcome = lock(&server, old, new, "--fail-on=yanked");
        assert_eq!(outcome.code, 1, "{}", outcome.transcript());
        assert!(outcome.stderr.contains("failed yanked: quarantined:demo"), "{}", outcome.stderr);
    }
}

#[test]
fn only_provenance_that_was_there_can_be_lost() {
    let (with, without) = (json!({"provenance": "/provenance"}), json!({}));
    for form in FORMS {
        let listed = [("1", &with), ("2", &with), ("3", &without), ("4", &without)];
        let server = index(form, "active", &listed.map(|(it, keys)| (demo(it), keys.clone())));
        let scene = Scene::empty();
        let findings = |versions: &str| {
            let arguments = format!("demo {versions} --sections=findings --format=json");
            ids(&run(&scene, &server, &arguments).json()["findings"]).join(" ")
        };
        assert_eq!(
            ["1 2", "2 3", "3 4", "3 2"].map(findings),
            ["", "provenance-lost:demo", "", ""]
        );
    }
}

#[test]
fn a_lost_wheel_is_a_regression_and_a_respelled_one_is_not() {
    const KEPT: &str = "cp312-cp312-manylinux2014_x86_64";
    for (old, new, expected) in [
        ("cp312-cp312-win32", "cp312-cp312-win_amd64", "wheel-lost:win32"),
        ("cp310-cp310-win32 cp311-cp311-win32", "cp311-cp311-win32", "wheel-lost:python-3.10"),
        ("cp38-cp38-win32", "", ""),
        ("cp312-cp312-manylinux2014_aarch64", "cp312-cp312-manylinux_2_28_aarch64", ""),
        ("cp312-cp312-musllinux_1_1_x86_64", "", "wheel-lost:musllinux_x86_64"),
        ("cp312-cp312-macosx_10_9_x86_64", "cp312-cp312-macosx_11_0_universal2", ""),
        (
            "cp312-cp312-macosx_11_0_universal2",
            "cp312-cp312-macosx_11_0_arm64",
            "wheel-lost:macosx_x86_64",
        ),
        ("cp37-abi3-win32 cp311-cp311-win32", "cp39-abi3-win32", ""),
        ("cp313-cp313t-win32", "cp39-abi3-win32", "wheel-lost:python-3.13t"),
        ("pp39-pypy39_pp73-win32", "pp311-pypy311_pp73-win32", ""),
        ("cp312-cp312-win32", "py3-none-any", ""),
    ] {
        let mut listed = Vec::new();
        for (version, tags) in [("1", old), ("2", new)] {
            let wheel = demo(version).with_headers("Requires-Python: >=3.9\n");
            for tag in tags.split_whitespace().chain([KEPT]) {
                listed.push((wheel.with_tag(tag), json!({})));
            }
        }
        let server = index(FORMS[0], "active", &listed);
        let flags = "--sections=regressions --format=json";
        let by_name = run(&Scene::empty(), &server, &format!("demo {flags}")).json();
        // A lock that pins one wheel of each release hides none of the others.
        let [pinned_old, pinned_new] = ["1", "2"].map(|version| {
            let name = demo(version).with_tag(KEPT).filename();
            let (wheel, _) = listed.iter().find(|(wheel, _)| wheel.filename() == name).unwrap();
            format!("demo=={version} --hash=sha256:{}", sha256_hex(&wheel.bytes()))
        });
        let locked = lock(&server, &pinned_old, &pinned_new, flags).json();
        for report in [&by_name, &locked[0]["report"]] {
            assert_eq!(ids(&report["regressions"]).join(" "), expected, "{old} to {new}");
        }
    }
}
