//! An import of the wheel's own module or name that leads nowhere.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Evidence, Regression, Rule, Severity};
use crate::checks::regressions::providers::Providers;
use crate::checks::regressions::reach::{
    Reach, Reaches, ancestors, is_aside, loading, needed, source,
};
use crate::limits;
use crate::package::{ModuleRef, Package, Resolution};
use crate::packaging::{has_module_extension, normalize_name};
use crate::pair::Side;
use crate::python::interface::symbols::Definition;
use crate::python::is_version_module;
use crate::python::loading::Import;
use crate::python::{stdlib, top_level};
use crate::report::code;
use crate::sides::snapshot::{Entry, Snapshot};

pub const RULE: Rule = Rule {
    id: "broken-import",
    severity: Severity::High,
    reason: "A module that imports what its own wheel lacks can't be imported.",
    find,
};

/// The names that a module has without a symbol for them.
#[rustfmt::skip]
const MODULE_ATTRIBUTES: &[&str] = &[
    "__all__", "__annotations__", "__builtins__", "__cached__", "__dict__", "__doc__", "__file__",
    "__loader__", "__name__", "__package__", "__path__", "__spec__",
];

struct Fault<'a> {
    importer: &'a str,
    path: &'a str,
    line: u32,
    /// The dotted name that leads nowhere.
    target: String,
}

/// Whether one of these modules has a fault, or the wheel lost something that
/// any module may import.
pub fn may_find<'a>(
    evidence: &Evidence<'a>,
    suspects: impl Iterator<Item = ModuleRef<'a>>,
) -> bool {
    let new = Wheel::of(evidence, Side::New, suspects);
    let lost = &importable(evidence.snapshots.old) - &new.importable;
    // No import can name a folder such as `demo-1.0.dist-info`.
    lost.iter().any(|name| !name.contains('-')) || !new.faults().is_empty()
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    let faults_of =
        |side: Side| Wheel::of(evidence, side, evidence.packages[side].own_modules()).faults();
    let faults = faults_of(Side::New);
    if faults.is_empty() {
        return Vec::new();
    }
    let [old_reaches, reaches] = Side::BOTH.map(|side| Reaches::of(evidence, side));
    let mut excused: HashMap<String, Reach> = HashMap::default();
    let mut were_broken = HashSet::default();
    for fault in faults_of(Side::Old) {
        let reach = excused.entry(fault.target).or_insert(Reach::None);
        *reach = old_reaches.get(fault.importer).max(*reach);
        were_broken.insert(fault.importer);
    }
    // One result for each target, at the importer that hurts most.
    let mut worst: BTreeMap<&str, (Reach, &Fault)> = BTreeMap::new();
    let mut importers: HashMap<&str, Vec<&str>> = HashMap::default();
    for fault in &faults {
        importers.entry(&fault.target).or_default().push(fault.importer);
        let reach = reaches.get(fault.importer);
        let known = worst.entry(&fault.target).or_insert((reach, fault));
        if reach > known.0 {
            *known = (reach, fault);
        }
    }

    let providers = evidence.declared.map(Providers::of);
    let requires_more = providers.new.requires_more_than(&providers.old);
    let is_redirected = reaches.redirects_imports();
    let new = evidence.snapshots.new;
    let compiles = new.entries.iter().any(Entry::is_compiler_input);
    let mut found = Vec::new();
    for (target, (reach, fault)) in worst {
        if excused.get(target).is_some_and(|&old| old >= reach)
            || (reach == Reach::None && is_aside(fault.importer))
        {
            continue;
        }
        // The projects of one family can install into the same package.
        let root = top_level(target);
        let family = normalize_name(root);
        let may_be_required = match evidence.packages.new.module(root) {
            Some(_) => {
                providers.new.required.iter().any(|it| normalize_name(&it.name).contains(&family))
            }
            None if providers.new.supplies(root) => continue,
            None => requires_more,
        };
        let is_module =
            !ancestors(target).take(1).any(|it| is_plain_module(evidence.packages.new, it));
        // A tree is lent the modules that its build makes.
        let is_built =
            new.is_tree() && evidence.packages.new.module(target).is_some_and(ModuleRef::has_code);
        if is_built || new.generated.holds(&format!("{}.py", target.replace('.', "/"))) {
            continue;
        }
        let was_source =
            evidence.packages.old.module(target).and_then(ModuleRef::source_file).is_some();
        if is_module && new.is_tree() && !was_source && (compiles || is_version_module(target)) {
            continue;
        }
        let doubt = if is_module && new.is_tree() && !was_source {
            Some("the build makes it")
        } else if is_module && may_be_required {
            Some("a requirement installs it")
        } else if is_module && is_redirected {
            Some("the package's own changes to the import system supply it")
        } else {
            None
        };
        let severity = match (reach, doubt) {
            (Reach::Package, Some(_)) => Severity::Medium,
            _ if were_broken.contains(fault.importer) => Severity::Low,
            (Reach::Package | Reach::Module, None) => Severity::High,
            (_, None) => Severity::Medium,
            (_, Some(_)) => Severity::Low,
        };
        let (name, victim) = (code(target), code(reaches.victim(fault.importer)));
        let unless = doubt.map(|doubt| format!(", unless {doubt}")).unwrap_or_default();
        let gist = format!("{} imports {name}, which the wheel lacks", code(fault.path));
        let message =
            format!("imports {name}, which the wheel lacks, so importing {victim} fails{unless}");
        let regression = Regression::new(target, fault.path, gist, message)
            .at(fault.line)
            .failing_in(&importers[target]);
        let stops_import = reach == Reach::Package && severity == Severity::High;
        found.push(regression.lowered_to(severity).stopping_import(stops_import));
    }
    found
}

fn is_plain_module(package: &Package, name: &str) -> bool {
    package.module(name).and_then(ModuleRef::source_file).is_some_and(|file| !file.name.is_package)
}

struct Wheel<'a> {
    package: &'a Package,
    old_package: &'a Package,
    /// The modules whose imports are checked.
    importers: Vec<ModuleRef<'a>>,
    /// All that can be imported, with the tests, bytecode and folders that the API leaves out.
    importable: HashSet<String>,
    /// One module may give another any of these names.
    set_attributes: HashSet<&'a str>,
}

fn importable(snapshot: &Snapshot) -> HashSet<String> {
    let mut importable = HashSet::default();
    for entry in snapshot.installed() {
        let path = entry.install_path();
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
        let folder = folder.replace('/', ".");
        if has_module_extension(file) {
            let module = format!("{folder}.{}", top_level(file));
            importable.insert(module.trim_start_matches('.').to_owned());
        }
        for name in [&*folder].into_iter().chain(ancestors(&folder)).take(limits::NAME_PARTS) {
            if !importable.contains(name) {
                importable.insert(name.to_owned());
            }
        }
    }
    importable
}

impl<'a> Wheel<'a> {
    fn of(
        evidence: &Evidence<'a>,
        side: Side,
        importers: impl Iterator<Item = ModuleRef<'a>>,
    ) -> Self {
        let importable = importable(evidence.snapshots[side]);
        let package = evidence.packages[side];
        let importers: Vec<_> = importers.collect();
        let set = importers
            .iter()
            .copied()
            .filter_map(source)
            .flat_map(|(_, loading, _)| &loading.set_attributes);
        let set_attributes = set.map(|name| &**name).collect();
        Self { package, old_package: evidence.packages.old, importers, importable, set_attributes }
    }

    fn faults(&self) -> Vec<Fault<'a>> {
        let mut faults = Vec::new();
        // Many modules can take `*` from one, whose names are looked at once.
        let mut starred: HashMap<&str, Vec<String>> = HashMap::default();
        for (importer, loading, file) in self.importers.iter().copied().filter_map(source) {
            for import in needed(loading) {
                let targets = match self.missing_module(&import.module) {
                    Some(_) if loading.redirects_imports => continue,
                    Some(module) => vec![module.to_owned()],
                    None if import.is_star => {
                        let known = starred.entry(&import.module);
                        known
                            .or_insert_with(|| self.missing_names(import))
                            .iter()
                            .take(1)
                            .cloned()
                            .collect()
                    }
                    None => self.missing_names(import),
                };
                let (path, line) = (&*file.path, import.line);
                faults.extend(targets.into_iter().map(|target| Fault {
                    importer,
                    path,
                    line,
                    target,
                }));
            }
        }
        faults
    }

    /// The outermost part of a module's name that should be in this wheel, and isn't.
    fn missing_module<'m>(&self, module: &'m str) -> Option<&'m str> {
        let root = top_level(module);
        if self.importable.contains(module) || stdlib::is_module(root) {
            return None;
        }
        let ends = module.match_indices('.').map(|(end, _)| end).chain([module.len()]);
        let mut names = ends.map(|end| &module[..end]);
        let missing = names.find(|name| !self.importable.contains(*name))?;
        let was_here = self.old_package.module(missing).is_some_and(ModuleRef::has_code);
        // Other projects can add to a folder that has no `__init__.py` at or above it.
        let mut above = ancestors(missing).filter_map(|name| self.package.module(name));
        let is_own = was_here || above.any(|entry| entry.source_file().is_some());
        (is_own && !self.may_gain_modules(missing)).then_some(missing)
    }

    /// Whether something above the module can supply it without a file.
    fn may_gain_modules(&self, module: &str) -> bool {
        ancestors(module).filter_map(|name| self.package.module(name)).any(|entry| {
            let is_unread = entry.files().iter().any(|file| file.symbols.get().is_err());
            is_unread || loading(entry).is_some_and(|(loading, _)| loading.redirects_imports)
        })
    }

    fn missing_names(&self, import: &Import) -> Vec<String> {
        let module = &*import.module;
        let Some(entry) = self.package.module(module) else { return Vec::new() };
        let Some((loading, _)) = loading(entry) else { return Vec::new() };
        if loading.redirects_imports || stdlib::is_module(top_level(module)) {
            return Vec::new();
        }
        let mut missing = Vec::new();
        for name in taken_names(import, entry) {
            // `from . import name` in a package binds the very name that it asks for.
            let is_own_import = entry.binding(name).is_some_and(|object| {
                matches!(&object.symbol.definition, Definition::Import(target)
                    if target.module == module && target.path == [name])
            });
            if (entry.has_at_run_time(name) && !is_own_import)
                || loading.loose_names.contains(name)
                || self.set_attributes.contains(name)
                || MODULE_ATTRIBUTES.contains(&name)
            {
                continue;
            }
            let target = format!("{module}.{name}");
            let is_missing = matches!(self.package.find(module, name), Resolution::Missing);
            let may_be_served =
                is_own_import && (entry.has_getattr() || entry.starred(name).is_some());
            let has_file = self.importable.contains(&target);
            if is_missing && !may_be_served && !has_file && !self.may_be_starred(entry, name) {
                missing.push(target);
            }
        }
        missing
    }

    /// Whether an `import *` may bring the name. Code can add to `__all__` unseen, so it is ignored.
    fn may_be_starred(&self, entry: ModuleRef, name: &str) -> bool {
        let mut pending: Vec<&String> = stars(entry).collect();
        let mut seen = HashSet::default();
        while let Some(module) = pending.pop() {
            if !seen.insert(module) {
                continue;
            }
            let Some(source) = self.package.module(module) else { continue };
            let is_open = source.supplier(name).is_some() || source.has_getattr();
            let is_bound = source.has_at_run_time(name)
                || loading(source).is_some_and(|(it, _)| it.loose_names.contains(name));
            if is_open || is_bound {
                return true;
            }
            pending.extend(stars(source));
        }
        false
    }
}

fn stars(entry: ModuleRef<'_>) -> impl Iterator<Item = &String> {
    entry.source().into_iter().flat_map(|(source, _)| &source.stars)
}

/// An `import *` fails on a name that `__all__` lists and nothing binds.
fn taken_names<'a>(import: &'a Import, entry: ModuleRef<'a>) -> Vec<&'a str> {
    if !import.is_star {
        return import.names.iter().map(|name| &**name).collect();
    }
    let exports = entry.source().and_then(|(source, _)| source.exports.as_ref());
    match exports {
        Some(exports) if !exports.is_partial => {
            let listed = exports.names.keys().map(String::as_str);
            listed.filter(|name| entry.binding(name).is_none()).collect()
        }
        _ => Vec::new(),
    }
}
