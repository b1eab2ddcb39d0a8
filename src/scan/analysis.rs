//! Reads and parses each member once for both the API and the findings, even when both wheels hold it.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Scanner;
use super::load::{Content, load};
use crate::api::{Layout, ModuleFile, Role};
use crate::findings::{Inspection, RecordFault};
use crate::options::Section;
use crate::ordered;
use crate::packaging::{Record, hasher, spells_digest};
use crate::pair::{Pair, Side};
use crate::pairing::{Evidence, Match};
use crate::python::{self, ModuleName};
use crate::report::{FileKind, Problem};
use crate::snapshot::Entry;

/// Files that RECORD can't list: itself, and the signatures of it.
const NOT_RECORDED: [&str; 3] = ["RECORD", "RECORD.jws", "RECORD.p7s"];

#[derive(Default)]
pub struct Analysis<'a> {
    pub modules: Pair<Vec<ModuleFile>>,
    pub inspected: Pair<Vec<Inspection<'a>>>,
    pub warnings: Vec<Problem>,
    /// Of the members that could not be read.
    pub errors: Vec<Problem>,
}

struct Analyser<'s, 'a> {
    scanner: &'s Scanner<'a>,
    layouts: Pair<Layout>,
    wants_api: bool,
    /// Only if findings are wanted.
    records: Option<Pair<Record>>,
}

impl<'a> Scanner<'a> {
    /// `matches` pairs all members by path, whatever the filters.
    pub fn analyse(&self, matches: &[Match]) -> Analysis<'a> {
        let mut all = Analysis::default();
        let record = |side| Record::parse(&self.dist_info_file(side, "RECORD", &mut all.errors));
        let analyser = Analyser {
            scanner: self,
            layouts: self
                .snapshots
                .map(|snapshot| Layout::of(snapshot.entries.iter().map(|entry| &*entry.name))),
            wants_api: self.options.needs(Section::Api),
            records: self.options.needs(Section::Findings).then(|| Pair::from_fn(record)),
        };
        // Only the facts are kept, so a large member need not have a batch to itself.
        let weight = |found: &Match| {
            found
                .resolve(self.snapshots)
                .into_iter()
                .flatten()
                .map(|entry| entry.size.min(1 << 20))
                .sum()
        };
        for mut one in ordered::collect(matches, weight, |found| {
            Box::new(analyser.pair(found.resolve(self.snapshots)))
        }) {
            for side in Side::BOTH {
                all.modules[side].append(&mut one.modules[side]);
                all.inspected[side].append(&mut one.inspected[side]);
            }
            all.warnings.append(&mut one.warnings);
            all.errors.append(&mut one.errors);
        }
        all
    }
}

impl<'a> Analyser<'_, 'a> {
    fn pair(&self, entries: Pair<Option<&'a Entry>>) -> Analysis<'a> {
        let modules = Pair::from_fn(|side| {
            entries[side]
                .filter(|entry| entry.later_copies == 0)
                .and_then(|entry| self.layouts[side].module(&entry.name))
        });
        let mut found = Analysis::default();
        if self.records.is_none() && modules.as_ref().into_iter().all(Option::is_none) {
            return found;
        }
        let is_same = entries.both().is_some_and(|entries| self.scanner.equal(entries));
        let listed = |records: &Pair<Record>| {
            Side::BOTH.map(|side| {
                entries[side]
                    .and_then(|entry| records[side].hash_of(&entry.name))
                    .map(|(kind, digest)| format!("{kind}={digest}"))
            })
        };
        let inspects =
            self.records.as_ref().map(listed).is_some_and(|[old, new]| !is_same || old != new);

        for side in Side::BOTH {
            let Some(entry) = entries[side] else { continue };
            let module = modules[side].as_ref();
            let mut file = module.filter(|_| self.wants_api).map(|(name, role)| ModuleFile {
                path: entry.name.clone(),
                name: name.clone(),
                role: *role,
                symbols: Err("could not be read".to_owned()),
            });
            let shared =
                found.modules.old.first().filter(|_| is_same).map(|old| old.symbols.clone());
            let unparsed = file.as_mut().filter(|file| file.role != Role::Native);
            let unparsed = match (unparsed, shared) {
                (Some(file), Some(shared)) => {
                    file.symbols = shared;
                    None
                }
                (unparsed, _) => unparsed,
            };
            if inspects || unparsed.is_some() {
                let read = self.entry(
                    side,
                    entry,
                    module.map(|(name, _)| name),
                    unparsed,
                    inspects,
                    &mut found,
                );
                found.errors.extend(read.err());
            }
            found.modules[side].extend(file);
        }
        found
    }

    fn entry(
        &self,
        side: Side,
        entry: &'a Entry,
        name: Option<&ModuleName>,
        mut file: Option<&mut ModuleFile>,
        inspects: bool,
        found: &mut Analysis<'a>,
    ) -> Result<(), Problem> {
        let snapshot = self.scanner.snapshots[side];
        let content = load(snapshot, Some(entry), self.scanner.options, false)?.content;
        let mut inspection = inspects.then(|| Inspection::of(entry, content.head()));
        if let Some(inspection) = &mut inspection {
            inspection.record_fault = self.record_fault(side, entry, content.head())?;
            inspection.is_importable = name.is_some_and(|name| !name.dotted.ends_with("__main__"));
        }

        let is_script =
            entry.name.contains(".data/scripts/") && content.head().starts_with(b"#!python");
        if snapshot.kind_of(&entry.name) == FileKind::Python || file.is_some() || is_script {
            let unnamed = ModuleName { dotted: String::new(), is_package: false };
            let parsed = match &content {
                Content::TooLarge(problem) => return Err(problem.clone()),
                Content::Binary(_) => Err("is binary".to_owned()),
                Content::Text(text) => python::parse(text, name.unwrap_or(&unnamed), |source| {
                    file.iter_mut().for_each(|file| file.symbols = Ok(Arc::new(source.symbols())));
                    inspection
                        .iter_mut()
                        .for_each(|inspection| inspection.acts = source.behaviors());
                }),
            };
            if let Err(cause) = parsed {
                let unchecked =
                    format!("{} {cause}, so its code was not checked for findings", entry.name);
                found.warnings.extend(
                    (inspects && side == Side::New)
                        .then(|| Problem::new("not-checked", unchecked).at(&entry.name)),
                );
                file.into_iter().for_each(|file| file.symbols = Err(cause.clone()));
            }
        }
        found.inspected[side].extend(inspection);
        Ok(())
    }

    fn record_fault(
        &self,
        side: Side,
        entry: &Entry,
        held: &[u8],
    ) -> Result<Option<RecordFault>, Problem> {
        let snapshot = self.scanner.snapshots[side];
        let is_exempt = entry.later_copies > 0
            || snapshot
                .within_dist_info(&entry.name)
                .is_some_and(|file| NOT_RECORDED.contains(&file));
        let Some(records) = self.records.as_ref().filter(|_| !is_exempt) else { return Ok(None) };
        let listed = records[side]
            .hash_of(&entry.name)
            .and_then(|(algorithm, written)| Some((hasher(algorithm)?, written)));
        let Some((mut hasher, written)) = listed else { return Ok(Some(RecordFault::Unlisted)) };
        if held.len() as u64 == entry.size {
            hasher.update(held);
        } else if side == Side::Old {
            // Reading it all could only excuse a fault in the new wheel.
            return Ok(None);
        } else {
            snapshot.stream(entry, |chunk| {
                hasher.update(chunk);
                ControlFlow::Continue(())
            })?;
        }
        Ok((!spells_digest(written, &hasher.finalize())).then_some(RecordFault::WrongHash))
    }
}
