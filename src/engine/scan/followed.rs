//! Reads the unchanged modules that new code calls, so that the findings can follow its data.
//!
//! New code is a starting point if it gained one half of a link, or hands a helper's download,
//! decoded data or secret to another call. Most releases have little of either, so this is cheaper
//! than tracing every unchanged module while the scan has its tree.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::facts::Facts;
use super::inspect::layout;
use super::load::{Content, Loader};
use crate::checks::findings::{EntryFacts, Followed, SiteKinds, spellings};
use crate::package::Role;
use crate::pair::Side;
use crate::python::flow::{Call, Flows, SiteKind};
use crate::python::{self, ModuleName};
use crate::report::Problem;
use crate::sides::snapshot::Entry;
use crate::{limits, ordered};

/// What each function calls, and what each name was imported from.
#[derive(Default)]
struct Leads {
    callees: HashMap<String, Vec<String>>,
    /// The callees whose result each function can return.
    returned: HashMap<String, Vec<String>>,
    /// The functions in which data of interest starts.
    sources: HashSet<String>,
    aliases: HashMap<String, Vec<String>>,
}

impl Leads {
    fn learn(&mut self, flows: &Flows) {
        let name = |at: usize| flows.functions[at].name.trim_end_matches(".__init__").to_owned();
        for call in &flows.calls {
            self.callees.entry(name(call.function)).or_default().push(call.callee.clone());
        }
        for call in flows.returned_calls() {
            self.returned.entry(name(call.function)).or_default().push(call.callee.clone());
        }
        let sources = flows.sites.iter().filter(|site| site.kind.is_source());
        self.sources.extend(sources.map(|site| name(site.function)));
        self.aliases.extend(flows.aliases.clone());
        self.aliases.entry(flows.module.clone()).or_default();
    }
}

/// The functions that hold a new half of a link.
pub fn holders<'f>(facts: &'f Facts) -> HashSet<&'f String> {
    let mut old = HashSet::default();
    for flows in facts.inspected.old.iter().map(|file| &file.flows) {
        let halves = flows.sites.iter().filter(|site| site.kind.is_half());
        old.extend(halves.map(|site| (site.fingerprint, &flows.functions[site.function].name)));
    }
    let binaries = facts.inspected.new.iter().filter(|file| file.is_native);
    let binaries: HashSet<_> = binaries.map(|file| file.entry.base_name()).collect();
    let mut holders = HashSet::default();
    for flows in facts.inspected.new.iter().map(|file| &file.flows) {
        for site in &flows.sites {
            let is_binary = site.kind == SiteKind::FileName && binaries.contains(&*site.name);
            let function = &flows.functions[site.function].name;
            if is_binary || (site.kind.is_half() && !old.contains(&(site.fingerprint, function))) {
                holders.insert(function);
            }
        }
    }
    holders
}

/// The names that the holders call.
fn starting_points(facts: &Facts) -> VecDeque<(String, usize)> {
    let holders = holders(facts);
    let mut names = VecDeque::new();
    for flows in facts.inspected.new.iter().map(|file| &file.flows) {
        // A caller can pass what such a function returns to another module.
        let mut functions = HashSet::default();
        for call in &flows.calls {
            if holders.contains(&call.callee)
                || holders.contains(&flows.functions[call.function].name)
            {
                functions.insert(call.function);
            }
        }
        let calls = flows.calls.iter().filter(|call| functions.contains(&call.function));
        names.extend(calls.map(|call| (call.callee.clone(), 1)));
    }
    names
}

/// Each module's calls whose data another call gets, where one of the two is in new code.
fn joins<'f>(facts: &'f Facts) -> Vec<(&'f Flows, Vec<&'f Call>)> {
    let old = facts.inspected.old.iter().flat_map(|file| &file.callers);
    let old: HashSet<_> = old.map(|caller| caller.fingerprint).collect();
    let mut joins = Vec::new();
    for EntryFacts { flows, callers, .. } in &facts.inspected.new {
        let new = Vec::from_iter(callers.iter().filter(|it| !old.contains(&it.fingerprint)));
        let is_new = |call: &Call| {
            let at = new.partition_point(|caller| caller.range.end() <= call.start);
            new.get(at).is_some_and(|caller| caller.range.contains(call.start))
        };
        if !new.is_empty() {
            joins.push((flows, flows.newly_joined(is_new)));
        }
    }
    joins.retain(|(_, calls)| !calls.is_empty());
    joins
}

/// Whether the whole new wheel, its unchanged modules included, has both ends of some link.
pub fn may_link<'r>(loader: Loader<'r>, files: &'r [EntryFacts<'r>]) -> bool {
    let mut kinds = SiteKinds::of(files.iter().map(|file| &file.flows));
    if !kinds.may_link() {
        let Reader { unread, changed, .. } = Reader::new(loader, files);
        let rest = Vec::from_iter(unread.values().filter(|it| !changed.contains_key(&*it.0.name)));
        let traced =
            ordered::collect(&rest, |it| it.0.size, |(entry, name)| trace(loader, entry, name));
        traced.iter().flatten().for_each(|flows| kinds.add(flows));
    }
    kinds.may_link()
}

pub fn follow(loader: Loader, facts: &mut Facts, may_join: bool) -> Vec<Followed> {
    let (mut waiting, joins) =
        (starting_points(facts), if may_join { joins(facts) } else { Vec::new() });
    if waiting.is_empty() && joins.is_empty() {
        return Vec::new();
    }
    let mut reader = Reader::new(loader, &facts.inspected.new);
    let mut gives_data = HashMap::default();
    for (flows, mut calls) in joins {
        calls.retain(|call| {
            *gives_data.entry(&call.callee).or_insert_with(|| reader.gives_data(&call.callee))
        });
        if !calls.is_empty() {
            let ends = calls.iter().copied().chain(flows.fed_by(&calls));
            waiting.extend(ends.map(|call| (call.callee.clone(), 1)));
        }
    }
    if waiting.is_empty() {
        reader.followed.clear();
    }
    let mut seen = HashSet::default();
    while let Some((name, depth)) = waiting.pop_front() {
        if seen.insert(name.clone()) {
            let names = reader.resolve(&name);
            if depth < limits::FLOW_DEPTH {
                let callees = names.iter().filter_map(|name| reader.leads.callees.remove(name));
                waiting.extend(callees.flatten().map(|callee| (callee, depth + 1)));
            }
        }
    }
    let Reader { followed, left_out, .. } = reader;
    if let Some(path) = left_out {
        let message = format!(
            "New code calls more unchanged modules than the limit of {} (FLOW_MODULES), so its data was not followed into {path}",
            limits::FLOW_MODULES,
        );
        facts.unchecked.push(Problem::new(Problem::NOT_CHECKED, message).at(&path));
    }
    followed
}

/// Learns the leads of each module when a name first leads into it.
struct Reader<'r> {
    loader: Loader<'r>,
    unread: HashMap<String, (&'r Entry, ModuleName)>,
    changed: HashMap<&'r str, &'r EntryFacts<'r>>,
    leads: Leads,
    followed: Vec<Followed>,
    /// The first module past the limit.
    left_out: Option<String>,
}

impl<'r> Reader<'r> {
    fn new(loader: Loader<'r>, files: &'r [EntryFacts<'r>]) -> Self {
        let layout = layout(loader.snapshots.new);
        let mut unread = HashMap::default();
        for entry in loader.snapshots.new.installed().filter(|entry| entry.later_copies == 0) {
            if let Some((name, Role::Source)) = layout.module(&entry.install_path()) {
                unread.insert(name.dotted.clone(), (entry, name));
            }
        }
        let mut leads = Leads::default();
        // No import leads to a test or a script.
        let unnamed = files.iter().filter(|file| file.flows.module.starts_with('<'));
        unnamed.for_each(|file| leads.learn(&file.flows));
        let parsed = files.iter().filter(|it| it.untraced.is_some() || !it.flows.module.is_empty());
        let changed = parsed.map(|file| (file.entry.name.as_str(), file)).collect();
        Self { loader, unread, changed, leads, followed: Vec::new(), left_out: None }
    }

    /// All that a name can stand for. Each module that is read can tell where else it leads.
    fn resolve(&mut self, name: &str) -> Vec<String> {
        loop {
            let names = spellings(name, |name| self.leads.aliases.get(name));
            let mut owners =
                names.iter().flat_map(|name| name.match_indices('.').map(|(end, _)| &name[..end]));
            match owners.find_map(|owner| self.unread.remove(owner)) {
                Some((entry, module)) => self.read(entry, &module),
                None => return names,
            }
        }
    }

    fn read(&mut self, entry: &Entry, module: &ModuleName) {
        let changed = self.changed.get(entry.name.as_str());
        if let Some(file) = changed.filter(|file| file.untraced.is_none()) {
            self.leads.learn(&file.flows);
        } else if changed.is_none() && self.followed.len() == limits::FLOW_MODULES {
            self.left_out.get_or_insert_with(|| entry.name.clone());
        } else if let Some(flows) = trace(self.loader, entry, module) {
            self.leads.learn(&flows);
            if changed.is_none() {
                self.followed.push(Followed { path: entry.name.clone(), flows });
            }
        }
    }

    /// Whether a function is a source of data, or returns the result of one.
    fn gives_data(&mut self, function: &str) -> bool {
        let mut waiting = VecDeque::from([(function.to_owned(), 1)]);
        let mut seen = HashSet::default();
        while let Some((name, depth)) = waiting.pop_front() {
            if depth > limits::FLOW_DEPTH || !seen.insert(name.clone()) {
                continue;
            }
            for name in self.resolve(&name) {
                if self.leads.sources.contains(&name) {
                    return true;
                }
                let callees = self.leads.returned.get(&name).into_iter().flatten();
                waiting.extend(callees.map(|callee| (callee.clone(), depth + 1)));
            }
        }
        false
    }
}

/// A module that can't be parsed can't be called either.
fn trace(loader: Loader, entry: &Entry, name: &ModuleName) -> Option<Flows> {
    let loaded = loader.load(Side::New, Some(entry), false).ok()?;
    let Content::Text(text) = &loaded.content else { return None };
    python::analyze(text, name, |index| index.flows()).ok()
}
