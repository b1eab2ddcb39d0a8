//! Real sdists of several build backends, held to their wheels. Both are pinned in testdata/sources.tsv.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::corpus;
use crate::support::run::{Outcome, on_paths};

const TABLE: &str = include_str!("../../testdata/sources.tsv");

fn sdist(name: &str, version: &str, sha256: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shelf =
        std::env::var_os("WHLDIFF_CORPUS").map_or(root.join("target/corpus"), PathBuf::from);
    let path = shelf.join(format!("sdists/{name}-{version}.tar.gz"));
    let is_there = || std::fs::read(&path).is_ok_and(|bytes| corpus::sha256_hex(&bytes) == sha256);
    if !is_there() {
        std::fs::create_dir_all(shelf.join("sdists")).unwrap();
        let mut fetch = Command::new(corpus::python());
        fetch.env("PYTHONPATH", root.join("target/venv/lenient"));
        fetch.arg(root.join("tests/fetch_sdist.py")).args([name, sha256]).arg(&path);
        let fetched = Outcome::of(&mut fetch);
        assert!(is_there(), "{} is not the pinned file: {}", path.display(), fetched.stderr);
    }
    path
}

fn review(old: &Path, new: &Path) -> Value {
    let report = on_paths(&[old, new], &["--review", "--no-fold", "--format", "json"]).json();
    assert_eq!(report["complete"], true);
    report
}

fn items<'a>(report: &'a Value, pointer: &str) -> &'a [Value] {
    report.pointer(pointer).unwrap().as_array().unwrap()
}

fn ids(report: &Value, pointer: &str) -> BTreeSet<String> {
    items(report, pointer).iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect()
}

/// The Python files of an archive, as Python's own modules list them.
fn python_files(archive: &Path) -> BTreeSet<String> {
    let is_wheel = archive.extension() == Some("whl".as_ref());
    let module = if is_wheel { "zipfile" } else { "tarfile" };
    let listing =
        Outcome::of(Command::new(corpus::python()).args(["-m", module, "-l"]).arg(archive));
    let names = listing.text().lines().filter_map(|line| line.split_whitespace().next());
    let names = names.filter(|name| name.ends_with(".py") || name.ends_with(".pyi"));
    let rooted = names.map(|name| if is_wheel { name } else { name.split_once('/').unwrap().1 });
    rooted.map(|name| name.trim_start_matches("src/").to_owned()).collect()
}

/// Each row's path, counts and hunks, for the files named. A move into `src/` changes nothing in a
/// wheel, so it is no part of a row.
fn rows(report: &Value, files: &BTreeSet<String>) -> BTreeSet<String> {
    let row = |file: &Value| {
        let [path, old, new] = ["path", "old_path", "new_path"]
            .map(|key| file[key].as_str().unwrap_or_default().trim_start_matches("src/"));
        let is_only_moved = old == new && file["same_content"] == true;
        let values = ["additions", "deletions", "hunks"].map(|key| file[key].to_string());
        (files.contains(path) && !is_only_moved)
            .then(|| format!("{old} {new} {}", values.join(" ")))
    };
    items(report, "/files").iter().filter_map(row).collect()
}

#[test]
#[ignore = "downloads real releases"]
fn sdists_tell_what_their_wheels_do() {
    let mut told = String::new();
    for line in TABLE.lines().skip(1) {
        let row: Vec<&str> = line.split('\t').collect();
        let (name, target) = (row[0], row[2]);
        let sdists = [0, 1].map(|side| sdist(name, row[3 + side], row[5 + side]));
        let wheels = [0, 1].map(|side| {
            corpus::wheel(&format!("{name}=={}", row[3 + side]), target, row[7 + side])
        });

        let held = |pair: &[PathBuf; 2]| &python_files(&pair[0]) | &python_files(&pair[1]);
        let shared = &held(&sdists) & &held(&wheels);
        let (by_sdist, by_wheel) = (review(&sdists[0], &sdists[1]), review(&wheels[0], &wheels[1]));
        let expected = rows(&by_wheel, &shared);
        assert!(!expected.is_empty(), "{name}");
        assert_eq!(rows(&by_sdist, &shared), expected, "{name}");
        told += &format!("{name}: {} Python rows\n", expected.len());

        let mixed = [review(&wheels[0], &sdists[1]), review(&sdists[0], &wheels[1])];
        for report in [&by_sdist, &mixed[0], &mixed[1]] {
            assert_eq!(ids(report, "/api/changes"), ids(&by_wheel, "/api/changes"), "{name}");
            let mut surplus = &ids(report, "/regressions") - &ids(&by_wheel, "/regressions");
            // A wheel for one Python can't show that older ones were dropped.
            surplus.retain(|id| target == "any" || id != "fewer-pythons:python");
            assert_eq!(surplus, BTreeSet::new(), "{name}");
        }
        for (sdist, wheel) in sdists.iter().zip(&wheels) {
            let report = review(sdist, wheel);
            let findings = items(&report, "/findings");
            assert!(findings.iter().all(|finding| finding["severity"] != "high"), "{findings:?}");
            for id in &ids(&report, "/findings") | &ids(&report, "/regressions") {
                told += &format!("  {} against its source: {id}\n", report["new"]["version"]);
            }
        }
    }
    insta::assert_snapshot!(told);
}
