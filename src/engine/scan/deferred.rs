//! The work for the findings that a visit leaves undone, since most releases never need it.
//!
//! The old side can only excuse what the new one shows, and a quiet module matters only as a way
//! between two others. Each is read again here if the new side turns out to call for it.

use super::facts::{Facts, Gap};
use super::load::Loader;
use super::{followed, record};
use crate::checks::findings::{self, EntryFacts, SiteKinds, Untraced};
use crate::options::Section;
use crate::ordered;
use crate::packaging::Record;
use crate::pair::Side;
use crate::python::{self, flow::Flows};
use crate::report::Problem;

/// Gives the old entries their faults, if there is a new one to excuse.
pub fn check_old_record(loader: Loader, record: &Record, facts: &mut Facts) {
    if facts.inspected.new.iter().all(|file| file.record_fault.is_none()) {
        return;
    }
    let faults = ordered::collect(&facts.inspected.old, weight, |file| {
        let content = loader.load(Side::Old, Some(file.entry), false)?.content;
        record::fault(record, Side::Old, loader.snapshots.old, file.entry, content.head())
    });
    for (file, fault) in facts.inspected.old.iter_mut().zip(faults) {
        match fault {
            Ok(fault) => file.record_fault = fault,
            Err(problem) => facts.gaps.push(Gap { section: Section::Findings, problem }),
        }
    }
}

/// Works out the gains, and then lets the graphs go.
pub fn find_gains(loader: Loader, facts: &mut Facts) {
    let new = &facts.inspected.new;
    let has_binary = new.iter().any(|file| file.is_native);
    let kinds = SiteKinds::of(new.iter().map(|file| &file.flows));
    if has_binary || kinds.has_half() || new.iter().any(|file| !file.behaviors.is_empty()) {
        let may_excuse = |untraced: &Untraced| !untraced.is_quiet;
        trace(loader, Side::Old, &mut facts.inspected.old, may_excuse, &mut facts.gaps);
    }
    // Otherwise there is nothing to follow, and no way between modules can end in a finding.
    if has_binary || kinds.may_link() || !followed::holders(facts).is_empty() {
        trace(loader, Side::New, &mut facts.inspected.new, |_| true, &mut facts.gaps);
    }
    let followed = followed::follow(loader, facts);
    let Facts { inspected, gaps, .. } = facts;
    let trace_old = |old: &mut [EntryFacts]| trace(loader, Side::Old, old, |_| true, gaps);
    let is_pure = findings::is_pure(loader.snapshots.new);
    facts.gains =
        findings::gains(&mut inspected.old, &inspected.new, &followed, is_pure, trace_old);
    for file in inspected.old.iter_mut().chain(&mut inspected.new) {
        file.flows = Flows::default();
    }
}

fn weight(file: &EntryFacts) -> u64 {
    file.entry.size
}

fn trace(
    loader: Loader,
    side: Side,
    files: &mut [EntryFacts],
    is_wanted: fn(&Untraced) -> bool,
    gaps: &mut Vec<Gap>,
) {
    if files.iter().all(|file| file.untraced.is_none()) {
        return;
    }
    let traced = ordered::collect(files, weight, |file| -> Result<_, Problem> {
        let Some(untraced) = file.untraced.as_ref().filter(|it| is_wanted(it)) else {
            return Ok(None);
        };
        let text = loader.bytes(side, Some(file.entry))?;
        let parsed = python::analyze(&text, &untraced.module, |index| {
            let flows = index.flows();
            (index.behaviors(&flows), flows)
        });
        // Only an old module can fail here, and then it excuses nothing.
        Ok(Some(parsed.unwrap_or_default()))
    });
    for (file, traced) in files.iter_mut().zip(traced) {
        match traced {
            Ok(None) => continue,
            Ok(Some(traced)) => (file.behaviors, file.flows) = traced,
            Err(problem) => gaps.push(Gap { section: Section::Findings, problem }),
        }
        file.untraced = None;
    }
}
