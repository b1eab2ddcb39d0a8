//! The definitions of one side that a user's code leads to, directly or through a few calls.
//!
//! The class of `x` in `x.send()` is unknown. It is taken to be any class that the user has in hand,
//! or that the code reached so far makes an instance of.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::checks::sources::{Site, Sources};
use crate::limits;
use crate::python::interface::mentions::Mention;
use crate::python::last_part;
use crate::report::{Definition, DefinitionKind, Reached, Usage};
use crate::text::is_among;

const CONSTRUCTORS: [&str; 3] = ["__new__", "__init__", "__post_init__"];

/// What Python calls on an instance without its name being written.
const IMPLICIT_METHODS: &str =
    "__new__ __post_init__ __call__ __enter__ __exit__ __aenter__ __aexit__
    __getitem__ __setitem__ __iter__ __next__ __aiter__ __anext__";

/// On a receiver of unknown class, these are most likely methods of a built-in type.
const COMMON_METHODS: &str = "add append clear close copy count decode encode endswith extend find
    format get index insert items join keys lower match pop read remove replace search setdefault
    sort split startswith strip update upper values write";

pub struct Reach<'a> {
    sources: &'a Sources<'a>,
    sites: BTreeMap<Site<'a>, Usage>,
    /// The classes that have instances, each with its lineage.
    instantiated: HashMap<Site<'a>, Vec<Site<'a>>>,
    /// By a method's name: each of those classes that has one, and where it is defined.
    methods: HashMap<&'a str, BTreeMap<Site<'a>, Site<'a>>>,
}

impl<'a> Reach<'a> {
    pub fn of(reached: &Reached, sources: &'a Sources<'a>) -> Self {
        let (sites, instantiated, methods) = Default::default();
        let mut reach = Self { sources, sites, instantiated, methods };
        sources.read_ahead(reached.definitions.iter().map(|(module, _)| &**module));
        // The user's names were resolved through stubs, and the code may be elsewhere.
        let in_source = |(module, name): &(String, String)| {
            let module = Site { module: sources.package.module(module)?.name, name: "" };
            name.split('.').try_fold(module, |owner, name| sources.member(owner, name))
        };
        let mut level =
            reach.add(reached.definitions.iter().filter_map(in_source).collect(), Usage::Directly);
        level.iter().for_each(|&site| reach.instantiate(site));
        let mut next = Vec::new();
        for class in reached.instances.iter().filter_map(in_source) {
            next.extend(
                IMPLICIT_METHODS.split_whitespace().filter_map(|it| reach.method(class, it)),
            );
        }
        for _ in 0..limits::USED_CALLS {
            next.extend(reach.callees(&level));
            level = reach.add(std::mem::take(&mut next), Usage::Indirectly);
        }
        reach
    }

    /// Gives those that are new.
    fn add(&mut self, mut sites: Vec<Site<'a>>, usage: Usage) -> Vec<Site<'a>> {
        sites.sort_unstable();
        sites.dedup();
        sites.retain(|site| !site.name.is_empty() && !self.sites.contains_key(site));
        self.sites.extend(sites.iter().map(|&site| (site, usage)));
        sites
    }

    fn instantiate(&mut self, class: Site<'a>) {
        let sources = self.sources;
        self.instantiated.entry(class).or_insert_with(|| {
            let lineage = sources.lineage(class);
            for method in lineage.iter().flat_map(|&it| sources.own_members(it)) {
                self.methods
                    .entry(last_part(method.name))
                    .or_default()
                    .entry(class)
                    .or_insert(method);
            }
            lineage
        });
    }

    fn method(&self, class: Site<'a>, name: &str) -> Option<Site<'a>> {
        self.methods.get(name)?.get(&class).copied()
    }

    fn callees(&mut self, callers: &[Site<'a>]) -> Vec<Site<'a>> {
        let sources = self.sources;
        sources.read_ahead(callers.iter().map(|it| it.module));
        let callers = Vec::from_iter(
            callers.iter().filter_map(|&it| Some((it, &sources.get(it)?.references))),
        );
        let called = Vec::from_iter(callers.iter().map(|&(caller, references)| {
            let target = |call: &Mention| match call {
                (name, None) if name == "cls" => caller.class(),
                _ => sources.target(caller, call),
            };
            Vec::from_iter(references.calls.iter().filter_map(target))
        }));
        sources.read_ahead(called.iter().flatten().map(|it| it.module));
        called.iter().flatten().for_each(|&it| self.instantiate(it));

        let mut found = BTreeSet::new();
        // Many callers share a method's name, and its candidates are listed only once.
        let (mut on_self, mut on_unknown) = (BTreeSet::new(), BTreeSet::new());
        for ((caller, references), called) in callers.into_iter().zip(called) {
            for name in CONSTRUCTORS {
                found.extend(called.iter().filter_map(|&it| self.method(it, name)));
            }
            for mention in &references.mentions {
                let target = sources.target(caller, mention);
                found.extend(target);
                let (receiver, Some(name)) = mention else { continue };
                if matches!(&**receiver, "self" | "cls") {
                    on_self.extend(caller.class().map(|class| (class, &**name)));
                } else if target.is_none() && self.is_unknown(caller, receiver) {
                    found.extend(called.iter().filter_map(|&it| self.method(it, name)));
                    if references.calls.contains(mention) && !is_among(COMMON_METHODS, name) {
                        on_unknown.insert(&**name);
                    }
                }
            }
        }
        let candidates = |name: &str| self.methods.get(name).into_iter().flatten();
        found.extend(on_unknown.into_iter().flat_map(candidates).map(|(_, method)| *method));
        for (class, name) in on_self {
            let overrides = candidates(name).filter(|it| self.instantiated[it.0].contains(&class));
            found.extend(overrides.map(|(_, method)| *method));
        }
        Vec::from_iter(found)
    }

    /// Whether it is a local value or an attribute of `self`, and so not a name such as `os.path`.
    fn is_unknown(&self, caller: Site<'a>, receiver: &str) -> bool {
        let variable = || self.sources.home(caller.module, receiver);
        receiver.is_empty()
            || receiver.starts_with("self.")
            || variable().is_some_and(|it| self.sources.is_variable(it))
    }

    pub fn modules(&self) -> impl Iterator<Item = &'a str> {
        self.sites.keys().map(|site| site.module)
    }

    /// Whether it holds a definition that the other side doesn't have in the same place.
    pub fn has_any_missing_from(&self, other: &Sources) -> bool {
        let is_shared = |site: &&Site| {
            let file = self.sources.package.module(site.module).and_then(|it| it.source_file());
            file.is_none_or(|file| file.symbols.is_unchanged())
        };
        let changed = self.sites.keys().filter(|site| !is_shared(site));
        other.read_ahead(changed.clone().map(|site| site.module));
        changed.into_iter().any(|&site| other.get(site).is_none())
    }

    /// Sets `used`. This must be the reach in the new side, and `old` the other side's sources.
    pub fn mark(&self, definitions: &mut [Definition], old: &Sources) {
        for definition in definitions.iter_mut().filter(|it| it.changes_code()) {
            let site = Site { module: definition.module(), name: definition.local_name() };
            let source = self.sources.package.module(site.module).and_then(|it| it.source_file());
            // A stub doesn't run.
            if source.is_none_or(|file| file.path != definition.path) {
                continue;
            }
            definition.used = match definition.kind {
                DefinitionKind::Module => self.of_changed_variables(site, old),
                _ => self.sites.get(&site).copied(),
            };
        }
    }

    /// Every import runs a module's own statements, so only a variable with another value counts.
    fn of_changed_variables(&self, module: Site, old: &Sources) -> Option<Usage> {
        let has_changed = |site: Site| {
            let value = |sources: &Sources| sources.get(site)?.value;
            value(old).zip(value(self.sources)).is_some_and(|(old, new)| old != new)
        };
        let inside = self.sites.iter().filter(|it| it.0.module == module.module);
        // Every release has another `__version__`.
        inside.filter(|it| !it.0.name.ends_with("__") && has_changed(*it.0)).map(|it| *it.1).min()
    }
}
