//! The lines of published users that an upgrade is said to break, judged by the interpreter.

use std::collections::BTreeMap;
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::corpus;
use crate::support::run::{Outcome, on_paths};

const PAIRS: &str = include_str!("../../testdata/held-out-users.tsv");
const LABELS: &str = include_str!("../../testdata/held-out-uses.tsv");

/// The user of a row, and the oracle's judgement of its report.
fn judge(row: &str) -> (&str, Value) {
    let [user, old, new, _expected, user_hash, old_hash, new_hash, needs, setup] =
        row.split('\t').collect::<Vec<_>>().try_into().unwrap();
    let wheels = [corpus::wheel(old, "any", old_hash), corpus::wheel(new, "any", new_hash)];
    let user_wheel = corpus::wheel(user, "any", user_hash);
    let arguments = ["--format=json", "--used-by", user_wheel.to_str().unwrap()];
    let report = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&report, on_paths(&wheels, &arguments).stdout).unwrap();

    let mut oracle = Command::new(corpus::python());
    oracle.args(["-B", "tests/api_oracle/judge_uses.py"]);
    oracle.args(&wheels).arg(user_wheel).arg(report.path());
    oracle.arg(concat!(env!("CARGO_TARGET_TMPDIR"), "/unpacked"));
    for (flag, value) in [("--needs", needs), ("--setup", setup)] {
        if value != "-" {
            oracle.args([flag, value]);
        }
    }
    (user, Outcome::of(&mut oracle).json())
}

/// Whether reading the code showed a report to be real, if it was read.
fn label(user: &str, place: &str) -> Option<bool> {
    for row in LABELS.lines().skip(1) {
        let fields = Vec::from_iter(row.split('\t'));
        if fields[..2] == [user, place] {
            return Some(fields[2] == "yes");
        }
    }
    None
}

/// How many answers to each question were right, and how many there were.
#[derive(Default)]
struct Scores(BTreeMap<&'static str, (usize, usize)>);

impl Scores {
    fn count(&mut self, question: &'static str, is_right: bool) {
        let (right, all) = self.0.entry(question).or_default();
        *right += usize::from(is_right);
        *all += 1;
    }

    fn add(&mut self, user: &str, judged: &Value) {
        let places = |group: &str, kind: &str| judged[group][kind].as_object().unwrap().keys();
        for (group, kind, question, is_right) in [
            ("first_failures", "found", FIRST_FAILURES, true),
            ("first_failures", "missed", FIRST_FAILURES, false),
            ("all_failures", "found", ALL_FAILURES, true),
            ("all_failures", "missed", ALL_FAILURES, false),
            ("reports", "fails", ON_IMPORT, true),
            ("reports", "runs", ON_IMPORT, false),
        ] {
            for _ in places(group, kind) {
                self.count(question, is_right);
            }
        }
        // An object can be gone and its use still be guarded, so a label comes first.
        for place in places("reports", "gone") {
            self.count(GONE, label(user, place).unwrap_or(true));
        }
        for place in places("reports", "undecided") {
            let is_real = label(user, place);
            if is_real.is_none() {
                println!("{user}: {place} has no label, so it counts as a false alarm");
            }
            self.count(READ, is_real.unwrap_or(false));
        }
    }

    fn percent(&self, question: &str) -> f64 {
        let (right, all) = self.0[question];
        100.0 * right as f64 / all as f64
    }
}

const FIRST_FAILURES: &str = "Lines that stop an import, and are found";
const ALL_FAILURES: &str = "The same, with the lines that those hide";
const ON_IMPORT: &str = "Reports that importing decides, and are real";
const GONE: &str = "Other reports whose object is gone, and are real";
const READ: &str = "Reports that only reading decides, and are real";

/// The floors are what was measured. The aim is 95% for each.
#[test]
#[ignore = "downloads wheels, and imports them"]
fn users_that_were_held_out() {
    let rows = Vec::from_iter(PAIRS.lines().skip(1));
    let mut scores = Scores::default();
    for (user, judged) in rows.into_par_iter().map(judge).collect::<Vec<_>>() {
        println!("{user}: {judged}");
        assert!(judged["imported"].as_u64().unwrap() > 0, "{user} never imported");
        scores.add(user, &judged);
    }
    for (question, (right, all)) in &scores.0 {
        println!("{question}: {right} of {all} ({:.1}%)", scores.percent(question));
    }
    for (question, floor) in [
        (FIRST_FAILURES, 91.6),
        (ALL_FAILURES, 79.2),
        (ON_IMPORT, 100.0),
        (GONE, 100.0),
        (READ, 100.0),
    ] {
        assert!(scores.percent(question) >= floor, "under {floor}%: {question}");
    }
}
