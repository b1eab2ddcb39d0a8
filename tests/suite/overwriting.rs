//! `-o` replaces no file that the run reads, but does replace an earlier report.
#![cfg(unix)]

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

fn scene() -> Scene {
    let old = WheelBuilder::demo().file("demo/__init__.py", "def gone(): ...\n");
    let scene = Scene::new(&old, &old.with_version("2.0").file("demo/__init__.py", ""));
    for (name, content) in [
        ("app/main.py", "from demo import gone\n"),
        ("app/beside.py", "import demo\n"),
        ("settings", "[tool.whldiff]\nallow = ['@accepted']\n"),
        ("pyproject.toml", "[tool.whldiff]\n"),
        ("accepted", "# None yet.\n"),
        ("lock", "-r included\n"),
        ("included", "-c pins\n"),
        ("pins", "demo==1.0\n"),
        ("pairs", "old/demo-1.0-py3-none-any.whl ./tree\n./archive ./tree\n"),
        ("archive", "An sdist can have any name."),
        ("shelf/demo-1.0.tar.gz", "An sdist."),
        ("tree/pyproject.toml", "[project]\nname = 'demo'\nversion = '2.0'\n"),
        ("tree/demo/__init__.py", ""),
        ("tree/demo/data.json", "{\"schema_version\":1}\n"),
        ("tree/CHANGES.md", "## 1.0 → 2.0\n\nRename `gone`.\n"),
        ("tree/fix.patch", "diff --git a/a b/a\nindex 1..2 100644\n--- a/a\n+++ b/a\n"),
    ] {
        scene.write(name, content);
    }
    scene
}

fn run(scene: &Scene, line: &str) -> Outcome {
    Outcome::of(&mut scene.shell(&format!("whldiff --no-index {line}")))
}

#[test]
fn no_file_that_the_run_reads_is_written() {
    for (line, file) in [
        ("old/* new/* --used-by app/main.py", "app/main.py"),
        ("old/* new/* --used-by app/main.py", "app/beside.py"),
        ("old/* new/* --used-by .", "app/main.py"),
        ("old/* new/* --config settings", "settings"),
        ("old/* new/* --config settings", "accepted"),
        ("old/* new/* --allow @accepted", "accepted"),
        ("old/* new/*", "pyproject.toml"),
        ("--lock /dev/null lock", "included"),
        ("--lock lock /dev/null", "pins"),
        ("--batch pairs", "archive"),
        ("--batch - < pairs", "pairs"),
        ("--batch pairs", "tree/CHANGES.md"),
        ("demo==1.0 new/* -f shelf", "shelf/demo-1.0.tar.gz"),
        ("old/* ./tree", "tree/demo/__init__.py"),
        ("old/* ./tree", "tree/demo/data.json"),
        ("./tree new/*", "tree/fix.patch"),
    ] {
        let scene = scene();
        let before = scene.read(file);
        std::os::unix::fs::symlink(file, scene.path("link")).unwrap();
        for name in [file, "link"] {
            let outcome = run(&scene, &format!("{line} -o {name}"));
            assert!(
                outcome.stderr.contains(&format!("-o {name} would overwrite")),
                "{line} {name}"
            );
            assert_eq!((outcome.code, &scene.read(file)), (2, &before), "{line} {name}");
        }
    }
}

#[test]
fn a_file_that_the_users_code_links_to_is_not_written() {
    let scene = scene();
    std::os::unix::fs::symlink("../accepted", scene.path("app/linked.py")).unwrap();
    assert_eq!(run(&scene, "old/* new/* --used-by app -o accepted").code, 2);
    assert_eq!(scene.read("accepted"), "# None yet.\n");
}

#[test]
fn an_earlier_report_is_rewritten_wherever_it_lies() {
    let formats = ["text", "json", "html", "markdown", "ndjson", "csv", "github"];
    let formats = formats.map(|format| format!("--format {format}"));
    let of_one_pair = "--format=patch,--stat,--shortstat,--numstat,--numstat -z,--name-only,\
        --name-status,--name-status -z,--stat -p,--color,--verdict,--rows api,--used-by tree,\
        --format=markdown --sections=files,--format=markdown --sections=hunks";
    let gated = formats.iter().map(|flags| format!("{flags} --fail-on breaking --used-by app"));
    let of_any: Vec<String> = gated.chain(formats.clone()).collect();
    let pairs = of_any.iter().map(String::as_str).chain(of_one_pair.split(','));
    let lines = pairs.map(|flags| format!("old/* ./tree {flags}"));
    for line in lines.chain(of_any.iter().map(|flags| format!("--batch pairs {flags}"))) {
        let scene = scene();
        scene.write("pairs", "old/demo-1.0-py3-none-any.whl ./tree\n");
        for _ in 0..2 {
            let outcome = run(&scene, &format!("{line} -o tree/report"));
            assert!(outcome.code < 2, "{line}: {}{}", outcome.stderr, scene.read("tree/report"));
        }
    }
}

#[test]
fn a_file_that_is_not_read_is_replaced() {
    let scene = scene();
    assert_eq!(run(&scene, "old/* new/* --used-by . -o tree/CHANGES.md").code, 0);
    assert!(scene.read("tree/CHANGES.md").starts_with("## demo 1.0"));
}
