//! Takes facts from a visit for the API and the findings, with one parse for both.

use std::sync::Arc;

use super::facts::{Facts, Gap, SideFacts};
use super::goals::Goals;
use super::load::{Content, Loader};
use super::record;
use super::visit::Visit;
use crate::api::{Layout, ModuleFile, Role};
use crate::findings::EntryFacts;
use crate::options::Section;
use crate::packaging::{Declarations, Headers, Record};
use crate::pair::{Pair, Side};
use crate::python::behavior::BehaviorKind;
use crate::python::{self, ModuleName};
use crate::report::{FileKind, Problem};
use crate::snapshot::Entry;

pub struct Inspector<'a> {
    loader: Loader<'a>,
    /// `None` if neither the API nor the findings are wanted.
    layouts: Option<Pair<Layout>>,
    wants_api: bool,
    /// `None` if the findings aren't wanted.
    records: Option<Pair<Record>>,
}

/// What is to be learned from one entry.
struct Task<'a> {
    entry: &'a Entry,
    /// Its name as a module, if it can be imported.
    module: Option<ModuleName>,
    for_api: bool,
    for_findings: bool,
}

impl<'a> Inspector<'a> {
    /// Also reads the dist-info files, which give the first facts.
    pub fn new(loader: Loader<'a>, goals: &Goals) -> (Self, Facts<'a>) {
        let mut gaps = Vec::new();
        let mut read = |side, file, sections: &[Section]| {
            loader.dist_info_file(side, file).unwrap_or_else(|problem| {
                gaps.extend(
                    sections.iter().map(|&section| Gap { section, problem: problem.clone() }),
                );
                Vec::new()
            })
        };
        let mut declared = Pair::default();
        if goals.metadata || goals.symbols || goals.findings {
            let sections = [Section::Metadata, Section::Findings];
            declared = Pair::from_fn(|side| {
                let metadata =
                    read(side, "METADATA", &[Section::Metadata, Section::Api, Section::Findings]);
                let entry_points = read(side, "entry_points.txt", &sections);
                let wheel_headers = Headers::parse(&read(side, "WHEEL", &[Section::Metadata]));
                Declarations { wheel_headers, ..Declarations::parse(&metadata, &entry_points) }
            });
        }
        let mut inspector = Self { loader, layouts: None, wants_api: goals.symbols, records: None };
        if goals.findings {
            let record = |side| Record::parse(&read(side, "RECORD", &[Section::Findings]));
            inspector.records = Some(Pair::from_fn(record));
        }
        if goals.symbols || goals.findings {
            inspector.layouts = Some(
                loader
                    .snapshots
                    .map(|snapshot| Layout::of(snapshot.entries.iter().map(|entry| &*entry.name))),
            );
        }
        (inspector, Facts { declared, gaps, ..Facts::default() })
    }

    pub fn inspect(&self, visit: &Visit<'a>) -> Vec<SideFacts<'a>> {
        let mut all: Vec<SideFacts> = Vec::new();
        let Some(layouts) = &self.layouts else { return all };
        // A file that moved is another module, so it is read afresh even if its bytes are the same.
        let is_shared = visit.same_content && visit.has_same_name();
        let for_findings = self.may_hold_findings(visit, is_shared);

        for side in Side::BOTH {
            let Some(entry) = visit.entries[side] else { continue };
            let mut facts = SideFacts {
                side,
                visited: visit.found.entries,
                has_namesake: visit.has_same_name(),
                module: None,
                inspected: None,
                unchecked: Vec::new(),
                gaps: Vec::new(),
            };
            let mut task = Task { entry, module: None, for_api: false, for_findings };
            if entry.later_copies == 0
                && let Some((name, role)) = layouts[side].module(&entry.name)
            {
                task.module = Some(name.clone());
                if self.wants_api {
                    let symbols = match all.first().and_then(|old| old.module.as_ref()) {
                        Some(old) if is_shared => old.symbols.clone(),
                        _ => {
                            task.for_api = role != Role::Native;
                            Err("could not be read".to_owned())
                        }
                    };
                    facts.module =
                        Some(ModuleFile { path: entry.name.clone(), name, role, symbols });
                }
            }
            if let Err(problem) = self.read(visit, &task, &mut facts) {
                let wanted = [(Section::Api, task.for_api), (Section::Findings, for_findings)];
                for (section, is_wanted) in wanted {
                    if is_wanted {
                        facts.gaps.push(Gap { section, problem: problem.clone() });
                    }
                }
            }
            if for_findings || facts.module.is_some() {
                all.push(facts);
            }
        }
        all
    }

    /// A file that both sides share holds nothing new, unless RECORD now says otherwise of it.
    fn may_hold_findings(&self, visit: &Visit, is_shared: bool) -> bool {
        let Some(records) = &self.records else { return false };
        let listed = Pair::from_fn(|side| records[side].hash_of(&visit.entries[side]?.name));
        !is_shared || listed.old != listed.new
    }

    fn read(
        &self,
        visit: &Visit,
        task: &Task<'a>,
        facts: &mut SideFacts<'a>,
    ) -> Result<(), Problem> {
        if !task.for_api && !task.for_findings {
            return Ok(());
        }
        let (side, entry) = (facts.side, task.entry);
        let snapshot = self.loader.snapshots[side];
        let content = &visit.lend(side)?.content;

        let mut inspected = None;
        if task.for_findings
            && let Some(records) = &self.records
        {
            let is_importable =
                task.module.as_ref().is_some_and(|name| !name.dotted.ends_with("__main__"));
            let record_fault =
                record::fault(&records[side], side, snapshot, entry, content.head())?;
            inspected = Some(EntryFacts {
                is_importable,
                record_fault,
                ..EntryFacts::of(entry, content.head())
            });
        }

        let is_script =
            entry.name.contains(".data/scripts/") && content.head().starts_with(b"#!python");
        if task.for_api || is_script || snapshot.kind_of(&entry.name) == FileKind::Python {
            let module = if task.for_api { facts.module.as_mut() } else { None };
            let shortfalls = match content {
                Content::TooLarge(problem) => return Err(problem.clone()),
                Content::Binary(_) => unparsed("is binary".to_owned(), module),
                Content::Text(text) => parse(text, task, module, inspected.as_mut()),
            };
            if task.for_findings && side == Side::New {
                for shortfall in shortfalls {
                    let message = format!("{} {shortfall}", entry.name);
                    let problem = Problem::new(Problem::NOT_CHECKED, message).at(&entry.name);
                    facts.unchecked.push(problem.about(snapshot.unversioned(&entry.name)));
                }
            }
        }
        facts.inspected = inspected;
        Ok(())
    }
}

/// Lends one syntax tree to each consumer that is there, and says what they could not check.
fn parse(
    text: &[u8],
    task: &Task,
    mut module: Option<&mut ModuleFile>,
    inspected: Option<&mut EntryFacts>,
) -> Vec<String> {
    let unnamed = ModuleName { dotted: String::new(), is_package: false };
    let parsed = python::parse(text, task.module.as_ref().unwrap_or(&unnamed), |tree| {
        if let Some(module) = &mut module {
            module.symbols = Ok(Arc::new(tree.symbols()));
        }
        let mut shortfalls = Vec::new();
        if let Some(inspected) = inspected {
            inspected.behaviors = tree.behaviors();
            inspected.flows = tree.flows();
            for behavior in &inspected.behaviors {
                if behavior.kind == BehaviorKind::LimitReached {
                    shortfalls.push(format!(
                        "{}, so not all of its code was checked for findings",
                        behavior.callee
                    ));
                }
            }
        }
        shortfalls
    });
    parsed.unwrap_or_else(|cause| unparsed(cause, module))
}

fn unparsed(cause: String, module: Option<&mut ModuleFile>) -> Vec<String> {
    let shortfall = format!("{cause}, so its code was not checked for findings");
    if let Some(module) = module {
        module.symbols = Err(cause);
    }
    vec![shortfall]
}
