//! Takes facts from a visit for the API, the definitions and the findings, with one parse for all.

use std::sync::Arc;

use super::facts::{Facts, Gap, SideFacts};
use super::goals::Goals;
use super::load::{Content, Loader};
use super::record;
use super::tracing::Tracing;
use super::visit::Visit;
use super::{declared, deferred, modules};
use crate::checks::findings::{EntryFacts, Untraced};
use crate::checks::regressions::DEVELOPMENT_FOLDERS;
use crate::diff::pairing::lone_tree;
use crate::limits;
use crate::options::Section;
use crate::package::{Layout, ModuleFile, Role, Symbols};
use crate::packaging::Record;
use crate::pair::{Pair, Side};
use crate::python::blocks::Blocks;
use crate::python::{self, ModuleName};
use crate::report::{Check, Problem};
use crate::sides::snapshot::{Entry, Snapshot};

pub struct Inspector<'a> {
    loader: Loader<'a>,
    /// `None` if neither the API nor the findings are wanted.
    layouts: Option<Pair<Layout>>,
    wants_api: bool,
    skips_parsing: bool,
    /// Whether unchanged modules are kept as text until something asks about them.
    defers_parsing: bool,
    /// `None` if the findings aren't wanted.
    records: Option<Pair<Record>>,
    is_across_kinds: bool,
    /// `None` if what the code does isn't wanted.
    tracing: Option<Tracing>,
}

/// What is to be learned from one entry.
struct Task<'a> {
    entry: &'a Entry,
    /// Its name as a module, if it can be imported.
    module: Option<ModuleName>,
    for_api: bool,
    for_definitions: bool,
    for_findings: bool,
    /// Whether the findings need only its hash, since a tree holds the same file.
    is_only_hashed: bool,
    /// Whether it is a module that both sides share, and only its symbols are wanted.
    is_deferred: bool,
}

impl<'a> Inspector<'a> {
    /// Also reads the dist-info files, which give the first facts.
    pub fn new(loader: Loader<'a>, goals: &Goals) -> (Self, Facts<'a>) {
        let mut facts = Facts::default();
        if goals.metadata || goals.symbols || goals.findings {
            declared::read(loader, &mut facts);
        }
        let mut inspector = Self {
            loader,
            layouts: None,
            wants_api: goals.symbols,
            skips_parsing: goals.skips_parsing,
            defers_parsing: goals.symbols
                && python_size(loader.snapshots.old) <= limits::UNPARSED_SIZE,
            records: None,
            is_across_kinds: lone_tree(loader.snapshots).is_some(),
            tracing: goals.behaviors.then(|| Tracing::new(loader.snapshots)),
        };
        if goals.findings {
            inspector.records = Some(Pair::from_fn(|side| {
                let bytes = loader.bytes(side, loader.snapshots[side].dist_info_file("RECORD"));
                Record::parse(&bytes.unwrap_or_else(|problem| {
                    facts.gaps.push(Gap { section: Section::Findings, problem });
                    Vec::new()
                }))
            }));
        }
        if goals.symbols || goals.findings {
            inspector.layouts = Some(loader.snapshots.map(layout));
        }
        (inspector, facts)
    }

    pub fn inspect(&self, visit: &Visit<'a>, for_definitions: bool) -> Vec<SideFacts<'a>> {
        let mut all: Vec<SideFacts> = Vec::new();
        let Some(layouts) = &self.layouts else { return all };
        // A file that moved is another module, so it is read afresh even if its bytes are the same.
        let places =
            visit.entries.map(|it| it.map(|it| (it.installs(), it.is_link, it.install_path())));
        let is_shared = visit.same_content && visit.has_same_name() && places.old == places.new;
        let is_only_hashed = is_shared && self.is_across_kinds;
        let for_findings = self.may_hold_findings(visit, is_shared);
        let is_deferred = is_shared && self.defers_parsing && (is_only_hashed || !for_findings);

        for side in Side::BOTH {
            let Some(entry) = visit.entries[side] else { continue };
            let mut facts = SideFacts {
                side,
                visited: visit.found.entries,
                has_namesake: visit.has_same_name(),
                module: None,
                source: None,
                inspected: None,
                unchecked: Vec::new(),
                unparsed: None,
                gaps: Vec::new(),
            };
            let for_findings = for_findings && (entry.installs() || may_run_in_build(entry));
            let mut task = Task {
                entry,
                module: None,
                for_api: false,
                for_definitions: for_definitions
                    && !is_shared
                    && entry.later_copies == 0
                    && has_python_name(entry),
                for_findings,
                is_only_hashed,
                is_deferred,
            };
            if entry.later_copies == 0
                && entry.installs()
                && let Some((name, role)) = layouts[side].module(&entry.install_path())
            {
                task.module = Some(name.clone());
                if self.wants_api {
                    let symbols = match all.first().and_then(|old| old.module.as_ref()) {
                        Some(old) if is_shared => old.symbols.clone(),
                        _ => {
                            task.for_api = role != Role::Native;
                            Symbols::Parsed(Err("could not be read".to_owned()))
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
            if task.for_api && !is_shared && !self.skips_parsing && facts.gaps.is_empty() {
                let snapshot = self.loader.snapshots[side];
                facts.unparsed = facts.module.as_ref().and_then(|it| unread(it, side, snapshot));
            }
            if task.for_definitions && facts.source.is_none() {
                facts.source = Some(modules::source(entry, task.module.as_ref(), None));
            }
            if for_findings || facts.module.is_some() || facts.source.is_some() {
                all.push(facts);
            }
        }
        if let [SideFacts { module: Some(old), .. }, SideFacts { module: Some(new), .. }] =
            &mut all[..]
        {
            old.symbols.share_with(&new.symbols);
        }
        all
    }

    /// Reads again what the visits left out and the findings turn out to need.
    pub fn finish(&self, facts: &mut Facts) {
        if let Some(tracing) = &self.tracing
            && let Some(records) = &self.records
        {
            deferred::check_old_record(self.loader, &records.old, facts);
            deferred::find_gains(self.loader, tracing, facts);
        }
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
        if !task.for_api && !task.for_findings && !task.for_definitions {
            return Ok(());
        }
        let (side, entry) = (facts.side, task.entry);
        let snapshot = self.loader.snapshots[side];
        let content = &visit.lend(side)?.content;

        let mut inspected = None;
        if task.for_findings
            && let Some(records) = &self.records
        {
            // Installing from source runs setup.py, as surely as an import runs a module.
            let is_importable = (snapshot.is_tree() && entry.name == "setup.py")
                || task.module.as_ref().is_some_and(|name| !name.dotted.ends_with("__main__"));
            let record_fault = match side {
                Side::Old => None,
                Side::New => record::fault(&records.new, side, snapshot, entry, content.head())?,
            };
            inspected = Some(EntryFacts {
                is_importable,
                record_fault,
                ..EntryFacts::of(entry, if task.is_only_hashed { &[] } else { content.head() })
            });
        }

        let is_python = is_python(entry, content.head());
        if task.for_api || (is_python && !task.is_only_hashed) {
            let traced = if task.is_only_hashed {
                None
            } else {
                self.tracing.as_ref().zip(inspected.as_mut())
            };
            let module = if task.for_api { facts.module.as_mut() } else { None };
            let mut blocks = None;
            let shortfalls = match content {
                Content::TooLarge(problem) => return Err(problem.clone()),
                _ if entry.is_link => unparsed("is a link".to_owned(), module),
                Content::Binary(_) => unparsed("is binary".to_owned(), module),
                Content::Text(_) if self.skips_parsing => Vec::new(),
                Content::Text(text) => parse(text, side, task, module, traced, &mut blocks),
            };
            facts.source = blocks.map(|it| modules::source(entry, task.module.as_ref(), Some(it)));
            if task.for_findings && !task.is_only_hashed && side == Side::New {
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
    side: Side,
    task: &Task,
    mut module: Option<&mut ModuleFile>,
    mut traced: Option<(&Tracing, &mut EntryFacts)>,
    blocks: &mut Option<Blocks>,
) -> Vec<String> {
    let unnamed = ModuleName::NONE;
    let name = task.module.as_ref().unwrap_or(&unnamed);
    if task.is_deferred
        && let Some(module) = module
    {
        module.symbols = Symbols::unchanged(text, name);
        return Vec::new();
    }
    if module.is_none() {
        if let Some((_, file)) = traced.take_if(|_| side == Side::Old) {
            file.untraced = Some(Untraced { module: name.clone(), is_quiet: false });
        }
        if traced.is_none() && !task.for_definitions {
            return Vec::new();
        }
    }
    let parsed = python::analyze(text, name, |index| {
        if let Some(module) = &mut module {
            module.symbols = Symbols::Parsed(Ok(Arc::new(index.symbols())));
        }
        if task.for_definitions {
            *blocks = index.blocks();
        }
        if let Some((tracing, file)) = traced {
            tracing.trace_or_defer(index, name, side, file);
        }
    });
    parsed.map_or_else(|cause| unparsed(cause, module), |()| Vec::new())
}

/// What a changed module hides, if it has no symbols.
fn unread(module: &ModuleFile, side: Side, snapshot: &Snapshot) -> Option<Problem> {
    let cause = module.symbols.get().err()?;
    let hides: &[Check] = match (side, python::is_syntax_error(cause)) {
        // Python could not import it either, so nothing that worked came from it.
        (Side::Old, true) => return None,
        // The regressions judge a syntax error themselves.
        (Side::Old, false) | (Side::New, true) => &[Check::Api, Check::Uses],
        (Side::New, false) => &[Check::Api, Check::Uses, Check::Regressions],
    };
    let problem = Problem::new("unreadable-module", format!("{} {cause}", module.path));
    Some(problem.at(&module.path).about(snapshot.unversioned(&module.path)).hiding(hides))
}

pub fn layout(snapshot: &Snapshot) -> Layout {
    Layout::of(snapshot.installed().map(Entry::install_path))
}

fn python_size(snapshot: &Snapshot) -> u64 {
    snapshot.installed().filter(|entry| has_python_name(entry)).map(|entry| entry.size).sum()
}

pub fn has_python_name(entry: &Entry) -> bool {
    entry.name.ends_with(".py") || entry.name.ends_with(".pyi")
}

/// By its name, or as a script by its first line.
pub fn is_python(entry: &Entry, head: &[u8]) -> bool {
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let names_python =
        head.starts_with(b"#!") && memchr::memmem::find(first_line, b"python").is_some();
    has_python_name(entry) || (names_python && entry.install_path().contains(".data/scripts/"))
}

/// Of a file that doesn't install: whether it is Python, outside the tests, docs and examples.
fn may_run_in_build(entry: &Entry) -> bool {
    entry.name.ends_with(".py")
        && !entry.name.split('/').any(|it| DEVELOPMENT_FOLDERS.contains(&it))
}

fn unparsed(cause: String, module: Option<&mut ModuleFile>) -> Vec<String> {
    let shortfall = format!("{cause}, so its code was not checked for findings");
    if let Some(module) = module {
        module.symbols = Symbols::Parsed(Err(cause));
    }
    vec![shortfall]
}
