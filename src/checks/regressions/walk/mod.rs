//! Imports a wheel's modules as Python would, without running them, and notes what fails.
//!
//! Each public module and entry point starts from a fresh interpreter. A module that is still
//! running has only the names above the import that it waits in. After a fault that nothing catches
//! the walk goes on, so that one fault doesn't hide another.

mod contents;
mod fault;
mod running;

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

pub use contents::Contents;
pub use fault::{Fault, Kind};
use running::{Context, Settled, State};

use super::evidence::Evidence;
use super::providers::Providers;
use super::reach::{Reach, entry_target, starts};
use crate::limits;
use crate::package::{ModuleId, ModuleRef, enclosing};
use crate::pair::Side;

impl Evidence<'_> {
    pub(super) fn faults(&self, side: Side) -> &[Fault] {
        self.walked.0[side].get_or_init(|| Walk::new(self, side).all())
    }
}

pub struct Walk<'e, 'a> {
    contents: Contents<'a>,
    providers: Providers,
    evidence: &'e Evidence<'a>,
    side: Side,
    /// By the ids of the modules.
    states: Vec<Option<State>>,
    /// The imports that were found whole, by their modules and places.
    settled: HashMap<(ModuleId, usize), Rc<Settled<'a>>>,
    /// The modules in `states`, in the order in which they began.
    begun: Vec<ModuleRef<'a>>,
    /// The start, and the modules that wait for the one at hand.
    chain: Vec<&'a str>,
    reach: Reach,
    steps: usize,
    /// How many faults, and imports of what may not be installed, were met so far.
    fault_count: usize,
    optional_count: usize,
    faults: BTreeMap<(String, String), Fault>,
}

impl<'e, 'a> Walk<'e, 'a> {
    pub fn new(evidence: &'e Evidence<'a>, side: Side) -> Self {
        Self {
            contents: Contents::of(evidence, side),
            providers: Providers::of(evidence.declared[side]),
            evidence,
            side,
            states: vec![None; evidence.packages[side].modules.len()],
            settled: HashMap::default(),
            begun: Vec::new(),
            chain: Vec::new(),
            reach: Reach::None,
            steps: 0,
            fault_count: 0,
            optional_count: 0,
            faults: BTreeMap::new(),
        }
    }

    /// Each fault of the whole wheel once, where it hurts most.
    pub fn all(mut self) -> Vec<Fault> {
        self.start_from(&starts(self.evidence, self.side));
        self.entry_points();
        self.faults.into_values().collect()
    }

    /// Whether importing one of these modules, one that they load, or an entry point meets a fault.
    pub fn meets_fault(mut self, suspects: impl Iterator<Item = &'a str>) -> bool {
        let mut starts = BTreeMap::from_iter(suspects.map(|name| (name, Reach::Module)));
        // A cycle can fail from one of its modules and not from another.
        let loaded = self.start_from(&starts);
        starts = loaded
            .into_iter()
            .filter(|it| !starts.contains_key(it))
            .map(|it| (it, Reach::Module))
            .collect();
        self.start_from(&starts);
        self.entry_points();
        !self.faults.is_empty()
    }

    /// Gives the modules that were loaded. In order of name a package comes before its modules, so
    /// they share the work of importing it.
    fn start_from(&mut self, starts: &BTreeMap<&'a str, Reach>) -> Vec<&'a str> {
        let (mut loaded, mut open) = (foldhash::HashSet::default(), Vec::<(&str, usize)>::new());
        for (&start, &reach) in starts {
            let outwards = Vec::from_iter(enclosing(start));
            let shared = open.iter().take_while(|it| outwards.contains(&it.0)).count();
            open.drain(shared..).take(1).for_each(|(_, begun)| self.forget_since(begun));
            for &module in outwards.iter().rev().skip(shared) {
                let before = self.begun.len();
                open.push((module, before));
                // Whoever imports a module imports its package, which may have loaded it.
                let is_inside = |it: &(&&str, &Reach)| it.0.starts_with(module);
                let inside = starts.range(module..).take_while(is_inside);
                let inside = inside.filter(|it| enclosing(it.0).any(|outer| outer == module));
                self.reach = inside.map(|it| *it.1).max().unwrap_or(reach);
                if let Some(module) = self.contents.package.module(module) {
                    _ = self.load(module, Context::default());
                }
                loaded.extend(self.begun[before..].iter().map(|it| it.id));
            }
        }
        self.forget_since(0);
        loaded.into_iter().map(|id| self.contents.package.module_by_id(id).name).collect()
    }

    fn forget_since(&mut self, begun: usize) {
        if self.steps < limits::IMPORT_STEPS {
            for module in self.begun.drain(begun.min(self.begun.len())..) {
                self.states[module.id.index()] = None;
            }
        }
    }

    fn entry_points(&mut self) {
        let package = self.contents.package;
        for ((group, name), (target, line)) in &self.evidence.declared[self.side].entry_points {
            let (module, attribute) = entry_target(target);
            let missing =
                match (self.contents.missing_module(module), package.module(module), attribute) {
                    (Some(missing), ..) => missing.to_owned(),
                    (_, Some(owner), Some(name)) if !self.contents.has(owner, name) => {
                        format!("{module}.{name}")
                    }
                    _ => continue,
                };
            let fault = Fault::of_entry_point(format!("{group}:{name}"), missing, *line);
            self.note(fault);
        }
    }
}
