//! Reads the unchanged modules that new code calls, so that the findings can follow its data.
//!
//! Only a function that gained one half of a link is a starting point. Most releases have few, so
//! this is cheaper than tracing every unchanged module while the scan has its tree.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::facts::Facts;
use super::inspect::layout;
use super::load::{Content, Loader};
use crate::checks::findings::{Followed, spellings};
use crate::limits;
use crate::package::Role;
use crate::pair::Side;
use crate::python::flow::{Flows, SiteKind};
use crate::python::{self, ModuleName};
use crate::report::Problem;
use crate::sides::snapshot::Entry;

/// What each function calls, and what each name was imported from.
#[derive(Default)]
struct Leads {
    callees: HashMap<String, Vec<String>>,
    aliases: HashMap<String, Vec<String>>,
}

impl Leads {
    fn learn(&mut self, flows: &Flows) {
        for call in &flows.calls {
            let caller = flows.functions[call.function].name.trim_end_matches(".__init__");
            self.callees.entry(caller.to_owned()).or_default().push(call.callee.clone());
        }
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

pub fn follow(loader: Loader, facts: &mut Facts) -> Vec<Followed> {
    let mut followed = Vec::new();
    let mut waiting = starting_points(facts);
    if waiting.is_empty() {
        return followed;
    }
    let layout = layout(loader.snapshots.new);
    let mut unread = HashMap::default();
    for entry in loader.snapshots.new.installed().filter(|entry| entry.later_copies == 0) {
        if let Some((name, Role::Source)) = layout.module(&entry.install_path()) {
            unread.insert(name.dotted.clone(), (entry, name));
        }
    }
    let mut leads = Leads::default();
    for file in &facts.inspected.new {
        unread.remove(&file.flows.module);
        leads.learn(&file.flows);
    }
    let mut seen = HashSet::default();
    while let Some((name, depth)) = waiting.pop_front() {
        if !seen.insert(name.clone()) {
            continue;
        }
        // Each module that is read can tell where else the name leads.
        loop {
            let names = spellings(&name, |name| leads.aliases.get(name));
            let mut owners =
                names.iter().flat_map(|name| name.match_indices('.').map(|(end, _)| &name[..end]));
            let Some((entry, module)) = owners.find_map(|owner| unread.remove(owner)) else {
                if depth < limits::FLOW_DEPTH {
                    let callees = names.iter().filter_map(|name| leads.callees.remove(name));
                    waiting.extend(callees.flatten().map(|callee| (callee, depth + 1)));
                }
                break;
            };
            if followed.len() == limits::FLOW_MODULES {
                let message = format!(
                    "New code calls more unchanged modules than the limit of {} (FLOW_MODULES), so its data was not followed into {}",
                    limits::FLOW_MODULES,
                    entry.name
                );
                facts.unchecked.push(Problem::new(Problem::NOT_CHECKED, message).at(&entry.name));
                return followed;
            }
            if let Some(flows) = trace(loader, entry, &module) {
                leads.learn(&flows);
                followed.push(Followed { path: entry.name.clone(), flows });
            }
        }
    }
    followed
}

/// A module that can't be parsed can't be called either.
fn trace(loader: Loader, entry: &Entry, name: &ModuleName) -> Option<Flows> {
    let loaded = loader.load(Side::New, Some(entry), false).ok()?;
    let Content::Text(text) = &loaded.content else { return None };
    python::analyze(text, name, |index| index.flows()).ok()
}
