//! Published wheels, against git and a schema validator.

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::corpus;
use crate::support::git::{Oracle, files_of};
use crate::support::run::{Outcome, command, on_paths};

/// The hunks of each text file, by its `diff --git` line.
fn hunks_of(patch: &[u8]) -> BTreeMap<String, String> {
    let hunks =
        |(file, patch): (String, String)| Some((file, patch.split_once("\n@@ ")?.1.to_owned()));
    files_of(patch).into_iter().filter_map(hunks).collect()
}

/// Of the text files that git pairs as whldiff does: how many have git's hunks, and of how many.
fn agreement(id: &str, flags: &[&str]) -> (usize, usize) {
    let wheels = corpus::pair(id);
    let ours = hunks_of(&on_paths(&wheels, &[&["--format=patch"], flags].concat()).stdout);
    let theirs = hunks_of(&Oracle::new(&wheels).diff(&[&["-M"], flags].concat()));
    let shared: Vec<_> = ours.iter().filter(|(file, _)| theirs.contains_key(*file)).collect();
    let (same, different): (Vec<_>, Vec<_>) =
        shared.iter().partition(|(file, hunks)| theirs[*file] == **hunks);
    different
        .iter()
        .take(3)
        .for_each(|(file, _): &&(&String, &String)| print!("{id} {flags:?} differs: {file}"));
    (same.len(), shared.len())
}

fn assert_agreement(ids: &[&str], flags: &[&str], least: f64) {
    let (same, all) = ids
        .iter()
        .map(|id| agreement(id, flags))
        .fold((0, 0), |sum, pair| (sum.0 + pair.0, sum.1 + pair.1));
    println!("{flags:?}: {same} of {all} text files have git's hunks");
    assert!(same as f64 >= least * all as f64 && all > 100);
}

#[test]
#[ignore = "downloads wheels"]
fn hunks_are_gits() {
    assert_agreement(&["requests", "urllib3", "django", "numpy"], &[], 0.999);
}

#[test]
#[ignore = "downloads wheels"]
fn hunks_are_gits_across_the_corpus() {
    assert_agreement(&corpus::ids().collect::<Vec<_>>(), &[], 0.999);
}

#[test]
#[ignore = "downloads wheels"]
fn the_rows_are_exactly_the_members_that_python_finds_different() {
    for id in corpus::ids() {
        let wheels = corpus::pair(id);
        let outcome = on_paths(&wheels, &["--format=json", "--sections=files"]);
        assert_eq!(outcome.code, if id == "osqp" { 2 } else { 0 }, "{id}: {}", outcome.stderr);
        let expected = Outcome::of(
            Command::new(corpus::python()).arg("tests/differing_members.py").args(&wheels),
        )
        .json();
        let report = outcome.json();
        for side in ["old", "new"] {
            let rows = report["files"].as_array().unwrap().iter();
            let hashes = rows.filter_map(|row| {
                Some((
                    row[format!("{side}_path")].as_str()?.to_owned(),
                    row[format!("{side}_sha256")].clone(),
                ))
            });
            assert!(Some(&hashes.collect()) == expected[side].as_object(), "{id}, {side} side");
        }
    }
}

#[test]
#[ignore = "downloads wheels"]
fn flags_mean_what_they_mean_in_git() {
    let ids = ["requests", "urllib3", "django", "pip-crlf"];
    for flag in ["-w", "-b", "--ignore-cr-at-eol", "-I^ *#", "--diff-algorithm=patience"] {
        assert_agreement(&ids, &[flag], 0.999);
    }
    // Where two diffs are equally good, these can choose the other: see docs/reference/diff.md.
    assert_agreement(&ids, &["-U0"], 0.99);
    assert_agreement(&ids, &["--diff-algorithm=histogram"], 0.99);
    assert_agreement(&ids, &["--diff-algorithm=minimal"], 0.97);
}

#[test]
#[ignore = "downloads wheels"]
fn files_that_git_follows_are_followed() {
    let wheels = corpus::pair("numpy");
    let renames = |listing: &[u8]| -> Vec<String> {
        let rows = std::str::from_utf8(listing).unwrap().lines().filter(|row| row.starts_with('R'));
        rows.map(|row| row.split_once('\t').unwrap().1.to_owned()).collect()
    };
    let ours = renames(&on_paths(&wheels, &["--name-status"]).stdout);
    let theirs = renames(&Oracle::new(&wheels).diff(&["-M", "--name-status"]));
    let missed: Vec<_> = theirs.iter().filter(|rename| !ours.contains(rename)).collect();
    println!(
        "{} of git's {} renames are followed; not {missed:?}",
        theirs.len() - missed.len(),
        theirs.len()
    );
    assert!(theirs.len() - missed.len() >= 145);
}

#[test]
#[ignore = "downloads wheels"]
fn the_patch_turns_the_old_wheel_into_the_new() {
    // A member of `osqp` is damaged, so no patch can give it.
    for id in corpus::ids().filter(|&id| id != "osqp") {
        let wheels = corpus::pair(id);
        let report = on_paths(&wheels, &["--format=json", "--sections=files"]).json();
        let rows = report["files"].as_array().unwrap().iter();
        let binaries: Vec<&str> = rows
            .filter(|row| row["binary"] == true && row["same_content"] == false)
            .flat_map(|row| [&row["old_path"], &row["new_path"]])
            .filter_map(|path| path.as_str())
            .collect();
        let patch = on_paths(&wheels, &["--format=patch"]).stdout;
        let left = Oracle::new(&wheels).left_after_excluding(&patch, &binaries);
        let texts = Vec::from_iter(left.lines().filter(|path| !binaries.contains(path)));
        assert!(texts.is_empty(), "{id}: {texts:?}");
    }
}

/// Checks JSON documents against `--print-schema` with the `jsonschema` package.
pub fn assert_valid(flags: &[&str], documents: &[Vec<u8>]) {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("schema.json");
    std::fs::write(&schema, Outcome::of(command().arg("--print-schema").args(flags)).stdout)
        .unwrap();
    let validate = |document: &[u8]| {
        let instance = folder.path().join("instance.json");
        std::fs::write(&instance, document).unwrap();
        Outcome::of(
            Command::new(corpus::tool("check-jsonschema"))
                .arg("--schemafile")
                .args([&schema, &instance]),
        )
    };
    for outcome in documents.iter().map(|document| validate(document)) {
        assert_eq!(outcome.code, 0, "{:.2000}", outcome.transcript());
    }
    assert_ne!(validate(br#"{"schema_version": 1}"#).code, 0, "the schema accepts anything");
}

#[test]
#[ignore = "downloads wheels"]
fn json_fits_the_printed_schema() {
    let runs = [
        ("urllib3", "--review"),
        ("psycopg2", "-w"),
        ("osqp", "-U3"),
        ("requests", "--sections=files"),
    ];
    assert_valid(
        &[],
        &runs.map(|(id, flag)| on_paths(&corpus::pair(id), &["--format=json", flag]).stdout),
    );
}
