//! Regressions in a few words, for a verdict or a table's notes. They are sentences as in `outline`.

use std::collections::HashSet;

use super::outline::{needed_python, spans};
use super::summary::{Rank, Summary};
use crate::report::{Finding, Metadata, code};
use crate::text::cut;

/// Faults that one sentence names. The topics below it have them all.
const MOST_FAULTS: usize = 2;
/// Characters of a wheel's own text in one name.
const LONGEST_NAME: usize = 80;

/// For each severity that has any, its rank, a sentence for the verdict and a note for a table.
/// `metadata` is what is told beside them, which may already give the Python that is needed.
pub fn in_brief(summary: &Summary, metadata: Option<&Metadata>) -> Vec<(Rank, String, String)> {
    let is_python_told = metadata.and_then(needed_python).is_some();
    let mut told = Vec::new();
    for rank in [
        Rank::HighRegressions,
        Rank::UnreachedRegressions,
        Rank::MediumRegressions,
        Rank::LowRegressions,
    ] {
        let mut alike = summary.findings(rank);
        if rank == Rank::LowRegressions && is_python_told {
            alike.retain(|regression| regression.rule != "fewer-pythons");
        }
        let Some(first) = alike.first() else { continue };
        let (opening, label) = match rank {
            Rank::MediumRegressions if alike.len() == 1 => ("Regression", ""),
            Rank::MediumRegressions => ("Regressions", ""),
            Rank::LowRegressions if alike.len() == 1 => ("Minor regression", ""),
            Rank::LowRegressions => ("Minor regressions", ""),
            Rank::UnreachedRegressions => {
                ("This wheel is broken in code that you don't import", "broken elsewhere: ")
            }
            _ if first.stops_import() => ("This wheel can't be imported", "can't be imported: "),
            _ if first.rule == "already-published" => {
                ("This wheel needs a new version", "broken: ")
            }
            _ => ("This wheel fails for some users", "broken: "),
        };
        let faults = named(&alike, if rank < Rank::MediumRegressions { 1 } else { MOST_FAULTS });
        told.push((rank, format!("{opening}: {faults}."), format!("{label}{faults}")));
    }
    told
}

/// `a; b (and 3 more)`. Each rule is named once before any is named again.
fn named(regressions: &[&Finding], most: usize) -> String {
    let (mut said, mut rules) = (HashSet::new(), HashSet::new());
    let distinct = regressions.iter().filter(|regression| said.insert(regression.in_brief()));
    let (firsts, repeats): (Vec<&Finding>, Vec<&Finding>) =
        distinct.partition(|regression| rules.insert(regression.rule));
    let shown = firsts.iter().chain(&repeats).take(most);
    let shown = Vec::from_iter(shown.map(|one| shortened(one.in_brief())));
    match regressions.len() - shown.len() {
        0 => shown.join("; "),
        more => format!("{} (and {more} more)", shown.join("; ")),
    }
}

fn shortened(clause: &str) -> String {
    let shorten = |(text, is_code): (&str, bool)| {
        if is_code { code(&cut::middle(text, LONGEST_NAME)) } else { text.to_owned() }
    };
    spans(clause).map(shorten).collect()
}
