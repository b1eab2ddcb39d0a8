//! Who runs each module of a wheel, by following the imports that are not guarded.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::evidence::Evidence;
use super::providers::{Providers, named_after};
use crate::package::{ModuleFile, ModuleRef, Package, enclosing};
use crate::packaging::normalize_name;
use crate::pair::{Pair, Side};
use crate::python::loading::{Import, Loading, Step};
use crate::python::{stdlib, top_level};
use crate::report::Finding;

/// The names of folders and modules that users don't import, though they could.
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "benchmarks", "build", "data", "demos", "doc", "docs", "example", "examples", "extern",
    "externals", "fixtures", "resources", "samples", "scripts", "setup", "skeleton", "template",
    "templates", "test", "test_data", "testdata", "third_party", "vendor", "vendored",
];

/// A later one hurts more people.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Nothing is known to import it.
    None,
    /// A public module that only this wheel has runs it.
    NewModule,
    /// An entry point runs it, or a public module that both wheels have.
    Module,
    /// Importing the wheel's main package runs it.
    Package,
}

pub struct Reaches<'a> {
    package: &'a Package,
    /// With the module whose import starts it.
    modules: HashMap<&'a str, (Reach, &'a str)>,
}

impl<'a> Reaches<'a> {
    pub fn of(evidence: &Evidence<'a>, side: Side) -> Self {
        let package = evidence.packages[side];
        let mut reaches = Self { package, modules: HashMap::default() };
        let mut starts = Vec::from_iter(starts(evidence, side));
        starts.sort_by_key(|it| std::cmp::Reverse(it.1));
        for (module, reach) in starts.into_iter().filter(|it| it.1 > Reach::None) {
            reaches.follow(module, reach);
        }
        reaches
    }

    fn follow(&mut self, start: &'a str, reach: Reach) {
        let mut pending = vec![start];
        while let Some(name) = pending.pop() {
            if self.modules.contains_key(name) {
                continue;
            }
            self.modules.insert(name, (reach, start));
            pending.extend(name.rsplit_once('.').map(|(parent, _)| parent));
            let Some((loading, _)) = self.package.module(name).and_then(loading) else {
                continue;
            };
            for import in needed(loading) {
                pending.extend(imported_modules(self.package, import));
            }
        }
    }

    pub fn get(&self, module: &str) -> Reach {
        self.modules.get(module).map_or(Reach::None, |&(reach, _)| reach)
    }

    /// A module that can't be imported if this one can't.
    pub fn victim<'b>(&'b self, module: &'b str) -> &'b str {
        self.modules.get(module).map_or(module, |&(_, start)| start)
    }

    /// Whether importing the main package may change what other imports find.
    pub fn redirects_imports(&self) -> bool {
        let mut sources = sources(self.package);
        sources.any(|(name, it, _)| it.redirects_imports && self.get(name) == Reach::Package)
    }
}

/// Marks each regression whose failing modules stay unloaded when a user imports these dotted
/// names. A name that is no module loads the modules above it.
pub fn mark_unreached<'a>(
    regressions: &mut [Finding],
    package: &'a Package,
    imported: impl Iterator<Item = &'a String>,
) {
    let gists = regressions.iter_mut().filter_map(|regression| regression.gist.as_mut());
    let gists = Vec::from_iter(gists.filter(|gist| !gist.failing_modules.is_empty()));
    // Following imports parses modules, which most wheels give no cause for.
    if gists.is_empty() {
        return;
    }
    let mut reaches = Reaches { package, modules: HashMap::default() };
    imported.for_each(|module| reaches.follow(module, Reach::Module));
    for gist in gists {
        gist.is_unreached = gist.failing_modules.iter().all(|it| reaches.get(it) == Reach::None);
    }
}

/// Each module that has parsed source.
pub fn sources(package: &Package) -> impl Iterator<Item = (&str, &Loading, &ModuleFile)> {
    package.own_modules().filter_map(source)
}

pub fn source(module: ModuleRef<'_>) -> Option<(&str, &Loading, &ModuleFile)> {
    loading(module).map(|(loading, file)| (module.name, loading, file))
}

pub fn loading(module: ModuleRef<'_>) -> Option<(&Loading, &ModuleFile)> {
    module.source().map(|(source, file)| (&*source.loading, file))
}

pub fn needed(loading: &Loading) -> impl Iterator<Item = &Import> {
    loading.imports.iter().filter(|import| !import.is_guarded)
}

/// Whether a module imports a project that only those who ask for it have.
pub fn needs_extra(evidence: &Evidence, providers: &Providers, module: &str) -> bool {
    let Pair { old, new: package } = evidence.packages;
    let Some((script, _)) = package.module(module).and_then(loading) else { return false };
    let is_extra = |root: &str| {
        let is_outside =
            !root.starts_with('_') && !stdlib::is_module(root) && !package.has_module(root);
        is_outside
            && !old.has_module(root)
            && !providers.supplies(root)
            && (providers.required.is_empty() || named_after(&providers.optional, root).is_some())
    };
    let mut steps = script.steps.iter();
    steps.any(
        |it| matches!(it, Step::Import(at) if is_extra(top_level(&script.imports[*at].module))),
    )
}

/// The modules that some other module imports only under a guard.
pub fn guarded_modules(package: &Package) -> HashSet<&str> {
    let imports = sources(package).flat_map(|(_, loading, _)| &loading.imports);
    imports.filter(|it| it.is_guarded).flat_map(|it| imported_modules(package, it)).collect()
}

pub fn imported_modules<'a>(
    package: &'a Package,
    import: &Import,
) -> impl Iterator<Item = &'a str> + use<'a> {
    package.imported_modules(import).into_iter().map(|it| it.name)
}

/// The modules that a user may import first, each with whom its failure hurts.
pub fn starts<'a>(evidence: &Evidence<'a>, side: Side) -> BTreeMap<&'a str, Reach> {
    let package = evidence.packages[side];
    let reach_of =
        |name: &str| match Side::BOTH.iter().all(|&it| evidence.packages[it].has_module(name)) {
            _ if !is_public(name) => Reach::None,
            true => Reach::Module,
            false => Reach::NewModule,
        };
    let names = package.modules.keys().filter(|name| !is_aside(name));
    let mut starts = BTreeMap::from_iter(names.map(|name| (&**name, reach_of(name))));
    let targets = evidence.declared[side].entry_points.values();
    let targets = targets.filter_map(|(target, _)| package.module(entry_target(target).0));
    starts.extend(targets.map(|module| (module.name, Reach::Module)));
    starts.extend(
        main_package(package, &evidence.snapshots[side].info.name).map(|it| (it, Reach::Package)),
    );
    starts
}

/// The module of `module:name.attribute[extra]`, and the name.
pub fn entry_target(target: &str) -> (&str, Option<&str>) {
    let mut parts = target.split('[').next().unwrap_or_default().split(':');
    (parts.next().unwrap_or_default(), parts.next().map(top_level))
}

/// The names above a dotted name, the nearest first.
pub fn ancestors(module: &str) -> impl Iterator<Item = &str> {
    enclosing(module).skip(1)
}

/// Whether it is a template, an example, a test or vendored code.
pub fn is_aside(module: &str) -> bool {
    let is_test = |part: &str| part.starts_with("test_") || part.ends_with("_test");
    module.split('.').any(|part| ASIDE.contains(&part.trim_start_matches('_')) || is_test(part))
}

fn is_public(module: &str) -> bool {
    !is_aside(module) && !module.split('.').any(|part| part.starts_with('_') && part != "__main__")
}

/// The outermost module that has the project's name, or else the only public one.
pub fn main_package<'a>(package: &'a Package, project: &str) -> Option<&'a str> {
    let has_code = |name: &str| package.module(name).is_some_and(ModuleRef::has_code);
    let project = normalize_name(project);
    let names = package.modules.keys().map(String::as_str);
    let outermost: Vec<_> =
        names.filter(|name| has_code(name) && !ancestors(name).any(has_code)).collect();
    if let Some(&named) = outermost.iter().find(|name| normalize_name(name) == project) {
        return Some(named);
    }
    let public: Vec<_> = outermost.into_iter().filter(|name| is_public(name)).collect();
    if public.len() == 1 { Some(public[0]) } else { None }
}
