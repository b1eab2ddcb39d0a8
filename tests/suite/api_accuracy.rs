//! Removals and signature breaks of published wheels, judged by the interpreter.

use std::fmt;
use std::process::Command;

use serde_json::Value;

use crate::support::corpus;
use crate::support::run::{Outcome, on_paths};

/// How one kind of break fared, over all the pairs of a table.
#[derive(Default)]
struct Score {
    true_reports: usize,
    false_reports: usize,
    uncheckable_reports: usize,
    found: usize,
    missed: usize,
}

impl Score {
    fn add(&mut self, judged: &Value) {
        let number = |field: &str| judged[field].as_u64().unwrap() as usize;
        let listed = |field: &str| judged[field].as_object().unwrap().len();
        self.true_reports += number("true");
        self.false_reports += listed("false");
        self.uncheckable_reports += listed("uncheckable");
        self.found += number("found");
        self.missed += listed("missed");
    }

    fn percent_real(&self) -> f64 {
        100.0 * self.true_reports as f64 / (self.true_reports + self.false_reports) as f64
    }

    fn percent_found(&self) -> f64 {
        100.0 * self.found as f64 / (self.found + self.missed) as f64
    }

    #[track_caller]
    fn assert_at_least(&self, percent_real: f64, percent_found: f64) {
        assert!(self.percent_real() >= percent_real, "too many false alarms: {self}");
        assert!(self.percent_found() >= percent_found, "too many misses: {self}");
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} of {} reported are real ({:.1}%), and {} more can't be checked; \
             {} of {} real ones are found ({:.1}%)",
            self.true_reports,
            self.true_reports + self.false_reports,
            self.percent_real(),
            self.uncheckable_reports,
            self.found,
            self.found + self.missed,
            self.percent_found(),
        )
    }
}

#[derive(Default)]
struct Scores {
    removals: Score,
    signatures: Score,
}

/// Prints the figures, and each false alarm, miss and name that can't be checked.
fn measure(table: &str) -> Scores {
    let mut scores = Scores::default();
    let mut unimportable = 0;
    for row in table.lines().skip(1) {
        let [old, new, old_hash, new_hash, old_needs, new_needs] =
            row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let wheels = [corpus::wheel(old, "any", old_hash), corpus::wheel(new, "any", new_hash)];
        let report = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&report, on_paths(&wheels, &["--format=json", "--sections=api"]).stdout)
            .unwrap();
        let mut judge = Command::new(corpus::python());
        judge.args(["-B", "tests/api_oracle/judge.py"]).args(&wheels).arg(report.path());
        for (flag, pins) in [("--old-needs", old_needs), ("--new-needs", new_needs)] {
            if pins != "-" {
                judge.args([flag, pins]);
            }
        }
        let judged = Outcome::of(&mut judge).json();
        println!("{old}: {judged}");
        scores.removals.add(&judged["removals"]);
        scores.signatures.add(&judged["signatures"]);
        unimportable += judged["unimportable"].as_array().unwrap().len();
    }
    println!("Removals: {}", scores.removals);
    println!("Signature breaks: {}", scores.signatures);
    println!("{unimportable} public modules won't import");
    scores
}

#[test]
#[ignore = "downloads wheels, and imports them"]
fn packages_that_the_rules_were_tuned_on() {
    let scores = measure(include_str!("../../testdata/importable.tsv"));
    scores.removals.assert_at_least(98.0, 95.0);
    scores.signatures.assert_at_least(98.0, 83.6);
}

/// The floors are what was measured, and three are under the aims of 98% real and 95% found.
#[test]
#[ignore = "downloads wheels, and imports them"]
fn packages_that_were_held_out() {
    let scores = measure(include_str!("../../testdata/held-out.tsv"));
    scores.removals.assert_at_least(100.0, 90.8);
    scores.signatures.assert_at_least(75.0, 46.1);
}
