//! The questions of docs/dashboards.md, asked of real histories.

use std::process::Command;

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::index_server::IndexServer;
use crate::support::run::{Outcome, Scene};
use crate::support::{corpus, docs};

const ITSDANGEROUS: [(&str, &str); 4] = [
    ("2.0.1", "5174094b9637652bdb841a3029700391451bd092ba3db90600dea710ba28e97c"),
    ("2.1.0", "29285842166554469a56d427addc0843914172343784cb909695fdbe90a3e129"),
    ("2.1.2", "2c2349112351b88699d8d4b6b075022c0808887cb7ad10069318a8b0bc88db44"),
    ("2.2.0", "c6242fc49e35958c8b15141343aa660db5fc54d4f13a1db01a3f5891b98700ef"),
];

#[test]
#[ignore = "downloads wheels"]
fn the_three_questions_are_one_query_each() {
    const ASK: &str =
        "import duckdb, sys\nfor row in duckdb.sql(sys.argv[1]).fetchall(): print(*row)";
    let mut wheels = Vec::from(corpus::pair("httpx"));
    for (version, sha256) in ITSDANGEROUS {
        wheels.push(corpus::wheel(&format!("itsdangerous=={version}"), "any", sha256));
    }
    let (server, scene) = (IndexServer::pypiserver(&wheels), Scene::empty());
    let blocks = |language| docs::blocks("dashboards.md", "Three questions for DuckDB", language);
    let written = Outcome::of(scene.shell(&blocks("sh")[0]).env("PIP_INDEX_URL", &server.url));
    assert_eq!(written.code, 0, "{}", written.stderr);
    let answer = |query: &String| {
        let mut python = Command::new(corpus::python());
        Outcome::of(python.args(["-c", ASK, query]).current_dir(scene.path(""))).transcript()
    };
    insta::assert_snapshot!(Vec::from_iter(blocks("sql").iter().map(answer)).join("\n"));
}

#[test]
fn a_row_agrees_with_the_semver_gate() {
    for (old, new, required, is_broken) in [
        ("1.2", "1.3", "major", true),
        ("1.2", "2.0", "major", false),
        ("0.27.2", "0.28.0", "minor", false),
        ("0.27.2", "0.27.3", "minor", true),
        ("0.0.2", "0.0.3", "patch", false),
        ("2.0rc1", "2.0", "major", false),
    ] {
        let release = |version, code| WheelBuilder::new("demo", version).file("demo.py", code);
        let scene = Scene::new(&release(old, "def f(): ...\n"), &release(new, ""));
        let outcome = scene.run(&["--rows=releases", "--fail-on=semver"]);
        let row = outcome.json();
        assert_eq!(row["required_bump"], required, "{old} → {new}");
        assert_eq!(row["breaks_semver"], Value::Bool(is_broken), "{old} → {new}");
        assert_eq!(outcome.code, i32::from(is_broken), "{old} → {new}");
    }
}
