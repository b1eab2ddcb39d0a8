//! The work for the findings that a visit leaves undone, since most releases never need it.
//!
//! The old side can only excuse what the new one shows, and a quiet module matters only as a way
//! between two others. Each is read again here if the new side turns out to call for it.

use foldhash::HashSet;

use super::facts::{Facts, Gap};
use super::load::Loader;
use super::tracing::Tracing;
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
pub fn find_gains(loader: Loader, tracing: &Tracing, facts: &mut Facts) {
    let trace = |side, files: &mut [EntryFacts], is_wanted: Wanted, gaps: &mut Vec<Gap>| {
        trace(loader, tracing, side, files, is_wanted, gaps);
    };
    let may_excuse: Wanted = &|_, untraced| !untraced.is_quiet;
    let new = &facts.inspected.new;
    let has_binary = new.iter().any(|file| file.is_native);
    let mut kinds = SiteKinds::of(new.iter().map(|file| &file.flows));
    let may_join = !tracing.defers_joins || has_binary || followed::may_link(loader, new);
    if has_binary || kinds.has_half() || new.iter().any(|file| !file.behaviors.is_empty()) {
        trace(Side::Old, &mut facts.inspected.old, may_excuse, &mut facts.gaps);
    } else if may_join {
        // Only the old module can tell which callers are new.
        let calling = new.iter().filter(|file| !file.callers.is_empty());
        let paths: HashSet<_> = calling.map(|file| file.entry.install_path()).collect();
        let is_namesake: Wanted =
            &|file, untraced| !untraced.is_quiet && paths.contains(&file.entry.install_path());
        trace(Side::Old, &mut facts.inspected.old, is_namesake, &mut facts.gaps);
    }
    if has_binary || (may_join && tracing.defers_joins) || !followed::holders(facts).is_empty() {
        trace(Side::New, &mut facts.inspected.new, &|_, _| true, &mut facts.gaps);
    }
    let followed = followed::follow(loader, facts, may_join);
    let Facts { inspected, gaps, .. } = facts;
    followed.iter().for_each(|module| kinds.add(&module.flows));
    if kinds.has_half() {
        trace(Side::Old, &mut inspected.old, may_excuse, gaps);
    }
    // Otherwise no way between modules can end in a finding.
    if kinds.may_link() {
        trace(Side::New, &mut inspected.new, &|_, _| true, gaps);
    }
    let trace_old = |old: &mut [EntryFacts]| trace(Side::Old, old, &|_, _| true, gaps);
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

type Wanted<'w> = &'w (dyn Fn(&EntryFacts, &Untraced) -> bool + Sync);

fn trace(
    loader: Loader,
    tracing: &Tracing,
    side: Side,
    files: &mut [EntryFacts],
    is_wanted: Wanted,
    gaps: &mut Vec<Gap>,
) {
    if files.iter().all(|file| file.untraced.is_none()) {
        return;
    }
    let traced = ordered::collect(files, weight, |file| -> Result<_, Problem> {
        let Some(untraced) = file.untraced.as_ref().filter(|it| is_wanted(file, it)) else {
            return Ok(None);
        };
        let text = loader.bytes(side, Some(file.entry))?;
        let parsed = python::analyze(&text, &untraced.module, |index| {
            let flows = index.flows();
            (index.behaviors(&flows), flows, tracing.callers(index))
        });
        // Only an old module can fail here, and then it excuses nothing.
        Ok(Some(parsed.unwrap_or_default()))
    });
    for (file, traced) in files.iter_mut().zip(traced) {
        match traced {
            Ok(None) => continue,
            Ok(Some(traced)) => (file.behaviors, file.flows, file.callers) = traced,
            Err(problem) => gaps.push(Gap { section: Section::Findings, problem }),
        }
        file.untraced = None;
    }
}
