//! One run analyses once, and each of its outputs is what it would be alone.

use std::io::Write;

use crate::support::builder::WheelBuilder;
use crate::support::run::Scene;

/// With something for every stage: an opaque file, a rewrite, a rename, a break, a finding, and
/// code that can't be checked.
fn release(number: usize) -> WheelBuilder {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    writeln!(gzip, "size = {number}").unwrap();
    let name = ["", "first", "second"][number];
    let mut wheel = WheelBuilder::new("demo", &format!("1.{number}"))
        .with_record()
        .with_headers(&format!("Requires-Dist: {name}\n"))
        .file("demo/data.gz", gzip.finish().unwrap())
        .file("demo/data.json", format!("{{\"a\":1,\"b\":{number}}}"))
        .file("demo/broken.py", format!("print {number}\n"))
        .file("demo/__init__.py", format!("import os\nos.system('{name}')\ndef {name}(): ...\n"))
        .file(&format!("demo/{name}.py"), "def moved(): ...\n".repeat(9));
    for n in 0..40 {
        wheel =
            wheel.file(&format!("demo/m{n}.py"), format!("def f{n}(a, {name}): call({name})\n"));
    }
    wheel
}

#[test]
fn each_output_is_what_it_would_be_alone() {
    let scene = Scene::new(&release(1), &release(2));
    let names = ["a.json", "a.html", "a.txt", "a.md", "a.csv", "a.patch", "a.ndjson", "b.txt"];
    for flags in [&[][..], &["--exclude=m1*", "--fail-on=breaking"], &["--no-fold", "-w"]] {
        let all: Vec<&str> = names.iter().flat_map(|name| ["-o", name]).collect();
        scene.run(&[&all, flags].concat());
        for name in names {
            let together = scene.read(name);
            scene.run(&[&["-o", name], flags].concat());
            assert!(together == scene.read(name), "{name} {flags:?}");
        }
    }
}

#[test]
fn filters_and_renames_leave_the_analysis_alone() {
    let scene = Scene::new(&release(1), &release(2));
    let analysis = |flags: &[&str]| {
        let report = scene.run(&[&["--review", "--format=json"], flags].concat()).json();
        ["metadata", "api", "findings"].map(|section| report[section].clone())
    };
    let whole = analysis(&[]);
    assert_eq!(whole[2].as_array().unwrap().len(), 2);
    assert_eq!(analysis(&["--exclude=*.py"]), whole);
    assert_eq!(analysis(&["--no-renames"]), whole);
}

#[test]
fn a_review_is_the_same_at_any_thread_count() {
    let scene = Scene::new(&release(1), &release(2));
    for format in ["text", "json", "html", "markdown"] {
        let run = |jobs| scene.run(&["--review", "--format", format, "-j", jobs]).transcript();
        assert!(run("1") == run("7"), "{format}");
    }
}

#[test]
fn a_gate_that_any_output_trips_is_tripped() {
    let with = |json| WheelBuilder::demo().file("a.json", json);
    let scene = Scene::new(&with("[1,2]"), &with("[1, 2]"));
    for [first, second] in [["a.txt", "a.html"], ["a.html", "a.txt"]] {
        assert_eq!(scene.run(&["-w", "--exit-code", "-o", first, "-o", second]).code, 1);
    }
}

#[test]
fn two_kinds_of_rows_are_refused() {
    let scene = Scene::new(&release(1), &release(2));
    let outcome = scene.run(&["--rows=api", "-o", "api.csv", "--rows=files", "-o", "files.csv"]);
    insta::assert_snapshot!(outcome.transcript(), @"
    error: --rows names several kinds, but a file or standard output holds only one
      hint: write them to a folder alone, as in `-o tables/`
    exit 2
    ");
    assert!(!scene.path("api.csv").exists());
    assert_eq!(scene.run(&["--rows=files", "-o", "a.csv", "--rows=files", "-o", "b.csv"]).code, 0);
}
