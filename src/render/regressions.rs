//! Regressions in a few words, for a verdict or a table's notes. They are sentences as in `outline`.

use std::collections::HashSet;

use super::outline::{needed_python, spans};
use crate::report::{Finding, Metadata, code};
use crate::rule::Severity;
use crate::text::cut;

/// Faults that one sentence names. The topics below it have them all.
const MOST_FAULTS: usize = 2;
/// Characters of a wheel's own text in one name.
const LONGEST_NAME: usize = 80;

#[derive(Default)]
pub struct Faults<'a> {
    pub high: Vec<&'a Finding>,
    pub medium: Vec<&'a Finding>,
    pub low: Vec<&'a Finding>,
}

impl<'a> Faults<'a> {
    /// `metadata` is what is told beside them, which may already give the Python that is needed.
    pub fn of(regressions: &'a [Finding], metadata: Option<&Metadata>) -> Self {
        let is_python_told = metadata.and_then(needed_python).is_some();
        let mut faults = Self::default();
        for regression in regressions {
            match regression.severity {
                Severity::Low if is_python_told && regression.rule == "fewer-pythons" => {}
                Severity::High => faults.high.push(regression),
                Severity::Medium => faults.medium.push(regression),
                Severity::Low => faults.low.push(regression),
            }
        }
        faults
    }

    /// What surely fails, if anything does.
    pub fn alarm(&self) -> Option<String> {
        let (first, rest) = self.high.split_first()?;
        let opening = if first.stops_import() {
            "This wheel can't be imported"
        } else if first.rule == "already-published" {
            "This wheel needs a new version"
        } else {
            "This wheel fails for some users"
        };
        let mut alarm = format!("{opening}: {}", shortened(first.in_brief()));
        if !rest.is_empty() {
            alarm += &format!(" (and {} more)", rest.len());
        }
        Some(alarm + ".")
    }

    /// The medium and low ones, each severity as a sentence.
    pub fn lesser(&self) -> [Option<String>; 2] {
        [(&self.medium, "Regression"), (&self.low, "Minor regression")].map(|(alike, noun)| {
            let plural = if alike.len() == 1 { "" } else { "s" };
            Some(format!("{noun}{plural}: {}.", named(alike, MOST_FAULTS)?))
        })
    }

    /// The high ones, for a table.
    pub fn alarm_note(&self) -> Option<String> {
        let label = if self.high.first()?.stops_import() { "can't be imported" } else { "broken" };
        Some(format!("{label}: {}", named(&self.high, 1)?))
    }

    /// The others, for a table.
    pub fn lesser_notes(&self) -> [Option<String>; 2] {
        [&self.medium, &self.low].map(|alike| named(alike, MOST_FAULTS))
    }
}

/// `a; b (and 3 more)`. Each rule is named once before any is named again.
fn named(regressions: &[&Finding], most: usize) -> Option<String> {
    let (mut said, mut rules) = (HashSet::new(), HashSet::new());
    let mut distinct = regressions.to_vec();
    distinct.retain(|regression| said.insert(regression.in_brief()));
    let (firsts, repeats): (Vec<&Finding>, Vec<&Finding>) =
        distinct.iter().partition(|regression| rules.insert(regression.rule));
    let shown = firsts.iter().chain(&repeats).take(most);
    let mut text = Vec::from_iter(shown.map(|one| shortened(one.in_brief()))).join("; ");
    if distinct.len() > most {
        text += &format!(" (and {} more)", distinct.len() - most);
    }
    if text.is_empty() { None } else { Some(text) }
}

fn shortened(clause: &str) -> String {
    let shorten = |(text, is_code): (&str, bool)| {
        if is_code { code(&cut::middle(text, LONGEST_NAME)) } else { text.to_owned() }
    };
    spans(clause).map(shorten).collect()
}
