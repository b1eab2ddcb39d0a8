//! A run whose reader leaves, or that is stopped.

use std::io::Write;
use std::process::Stdio;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

/// A batch in which only the last pair breaks anything.
fn batch() -> Scene {
    let old = WheelBuilder::demo().file("demo.py", "def f(): ...\n");
    let scene = Scene::empty();
    scene.write("old.whl", old.bytes());
    scene.write("new.whl", old.with_version("2.0").file("demo.py", "").bytes());
    scene.write("pairs", "old.whl old.whl\n".repeat(3) + "old.whl new.whl\n");
    scene
}

fn without_reader(scene: &Scene, arguments: &[&str]) -> Outcome {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Outcome::of(scene.command().args(["--batch", "pairs"]).args(arguments).stdout(writer))
}

#[test]
fn gates_are_judged_after_the_reader_has_left() {
    let scene = batch();
    for format in ["ndjson", "csv", "json", "html", "text"] {
        let outcome = without_reader(&scene, &["--format", format, "--fail-on", "breaking"]);
        assert_eq!(outcome.transcript(), "failed breaking: object-removed:demo.f\nexit 1");
        assert_eq!(without_reader(&scene, &["--format", format]).transcript(), "");
    }
}

#[test]
fn files_are_finished_after_the_reader_has_left() {
    let scene = batch();
    let outcome = without_reader(&scene, &["--format=csv", "-o", "-", "-o", "all.ndjson"]);
    assert_eq!(outcome.transcript(), "");
    assert_eq!(scene.read("all.ndjson").lines().count(), 4);
}

#[test]
fn a_run_that_is_killed_leaves_nothing_beside_its_output() {
    let scene = batch();
    std::fs::create_dir(scene.path("out")).unwrap();
    let mut command = scene.command();
    command.args(["--batch", "-", "--format=ndjson", "-o", "out/all.ndjson", "-o", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // That is more than a pipe holds, so the run stalls with its file half written.
    let pairs = "old.whl new.whl\n".repeat(1000);
    child.stdin.take().unwrap().write_all(pairs.as_bytes()).unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(std::fs::read_dir(scene.path("out")).unwrap().count(), 0);
}
