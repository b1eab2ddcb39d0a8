//! Visits every public name of either wheel, and finds what it is in the other.

mod exports;
mod objects;
mod returned;
mod trial;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::changes::{Changes, Place, PublicName};
use super::locations;
use super::private::Private;
use super::rules::{self, Difference, ObjectKind, existence};
use super::types::Types;
use crate::package::{DYNAMIC_CODE, Object, Package, Resolution, Role};
use crate::pair::{Pair, Side};
use crate::python::interface::body_facts::Outcome;
use crate::python::interface::symbols::Limit;
use crate::report::{Location, Problem, code};
use returned::returned_classes;

struct Walker<'a> {
    packages: Pair<&'a Package>,
    versions: Pair<&'a str>,
    types: Pair<Types<'a>>,
    changes: Changes<'a>,
    /// Each object that both wheels have, with all of its names, so that it is compared once.
    shared: BTreeMap<Pair<Place<'a>>, (Pair<Object<'a>>, Vec<PublicName>)>,
    /// How many inherited members have been looked at.
    inherited_members: usize,
    /// The classes that public functions return, still to be compared, with their names.
    returned: Vec<(String, Pair<Object<'a>>)>,
    /// The inherited members that no rule found changed, by address, with what their calls gave.
    unchanged_members: HashMap<Pair<usize>, Pair<Outcome>>,
    /// Whether it only asks if anything changed, and so may stop at the first change.
    is_trial: bool,
}

pub fn walk<'a>(
    packages: Pair<&'a Package>,
    versions: Pair<&'a str>,
    private: Private,
) -> Changes<'a> {
    let mut walker = Walker::new(packages, versions);
    for side in Side::BOTH {
        walker.list_unreadable(side, private);
        for (limit, path) in &packages[side].limits_reached {
            walker.changes.add_limit(*limit, path);
        }
        for module in packages[side].modules.keys() {
            if !module.split('.').any(|part| part.starts_with('_')) {
                walker.module(side, module);
            }
        }
    }
    let mut compared = HashSet::default();
    let shared: Vec<_> = std::mem::take(&mut walker.shared).into_values().collect();
    let trials = trial::run(packages, versions, &shared);
    for ((objects, names), trial) in shared.iter().zip(trials) {
        compared.insert(Place::of(objects.old, ""));
        walker.returned.extend(returned_classes(packages, *objects));
        if !trial.is_some_and(|unchanged| walker.accept(unchanged)) {
            walker.compare(*objects, names);
        }
    }
    while let Some((name, classes)) = walker.returned.pop() {
        if compared.insert(Place::of(classes.old, "")) {
            walker.compare_returned(&name, classes);
        }
    }
    walker.changes
}

impl<'a> Walker<'a> {
    fn new(packages: Pair<&'a Package>, versions: Pair<&'a str>) -> Self {
        Self {
            packages,
            versions,
            types: Types::of(packages),
            changes: Changes::default(),
            shared: BTreeMap::new(),
            inherited_members: 0,
            returned: Vec::new(),
            unchanged_members: HashMap::default(),
            is_trial: false,
        }
    }

    fn list_unreadable(&mut self, side: Side, private: Private) {
        let public = self.packages[side].modules.iter().filter(|(name, _)| !private.covers(name));
        for file in public.flat_map(|(_, entry)| &entry.files) {
            if let Err(cause) = &file.symbols
                && file.role != Role::Native
            {
                let message = format!("{} {cause}", code(&file.path));
                let problem = Problem::new("unreadable-module", message).at(&file.path);
                let leads = vec![Location::new(side, &file.path, 0)];
                self.changes.unknown.push(Problem { leads, ..problem });
            }
        }
    }

    fn module(&mut self, side: Side, module: &'a str) {
        let other = match self.packages[side.other()].lookup_import(module) {
            Resolution::Module(other) => other,
            // Something else has its name now, so nothing can be imported from it.
            Resolution::Object(_) if side == Side::Old => {
                for name in self.packages.old.public_names(module) {
                    self.module_attribute(
                        side,
                        module,
                        name,
                        Pair::new(self.packages.old.find(module, name), Resolution::Missing),
                    );
                }
                return;
            }
            Resolution::Object(_) | Resolution::Foreign(_) | Resolution::Hidden => return,
            Resolution::TooFar => {
                let path = self.module_place(side, module).path;
                return self.changes.add_limit(Limit::ReferenceSteps, path);
            }
            // A package's `__getattr__` can't answer an `import`. A package is reported once, whole.
            Resolution::Missing | Resolution::Unknown(_) => {
                let parent = module.rsplit_once('.').map(|(parent, _)| parent);
                if parent
                    .is_none_or(|parent| self.packages[side.other()].modules.contains_key(parent))
                {
                    self.changes.add(
                        existence::only_in(side, ObjectKind::Module),
                        side,
                        self.module_place(side, module),
                        [PublicName::own(module)],
                        vec![Location::new(side, self.module_place(side, module).path, 0)],
                    );
                }
                return;
            }
        };
        let modules = Pair::from_fn(|this| if this == side { module } else { other });
        let names = self.packages[side].public_names(module);
        let is_deprecated = side == Side::Old && self.note_deprecated_module(modules, &names);
        for name in names {
            let found = Pair::from_fn(|this| self.packages[this].find(modules[this], name));
            // The old side's turn has dealt with what both define.
            if side == Side::New && found.into_iter().all(|it| matches!(it, Resolution::Object(_)))
            {
                continue;
            }
            if side == Side::Old && !is_deprecated {
                self.note_lesser_changes(modules, name, &found);
            }
            if self.is_news(side, modules, name, &found) {
                self.module_attribute(side, module, name, found);
            }
        }
    }

    fn module_place(&self, side: Side, module: &'a str) -> Place<'a> {
        let inside = self.packages[side].modules_from(module);
        let file = inside.flat_map(|(_, entry)| &entry.files).next();
        Place { path: file.map_or("", |file| &file.path), line: 1, name: module, is_method: false }
    }

    fn module_attribute(
        &mut self,
        side: Side,
        module: &'a str,
        name: &'a str,
        found: Pair<Resolution<'a>>,
    ) {
        let dotted = PublicName::own(&[module, name].join("."));
        let binding = self.packages[side].modules[module].binding(name);
        let (place, kind) = match &found[side] {
            Resolution::Object(object) => (Place::of(*object, name), ObjectKind::of(object.symbol)),
            // A submodule is visited in its own right, and `__all__` can list what doesn't exist.
            Resolution::Module(target) if *target == dotted.text || binding.is_none() => return,
            Resolution::Missing => return,
            _ => (
                binding.map_or(Place { name, ..self.module_place(side, module) }, |binding| {
                    Place::of(binding, name)
                }),
                ObjectKind::Name,
            ),
        };
        // `Name = str` leads out of the wheel, so the alias itself is what a new class replaces.
        let old = match binding {
            Some(alias)
                if side == Side::Old
                    && matches!(found.old, Resolution::Hidden)
                    && rules::kind_changed::names_a_builtin(alias.symbol)
                    && matches!(found.new, Resolution::Object(_)) =>
            {
                Resolution::Object(alias)
            }
            _ => found.old,
        };
        match (&old, &found.new, side) {
            (Resolution::TooFar, ..) | (_, Resolution::TooFar, _) => {
                self.changes.add_limit(Limit::ReferenceSteps, place.path)
            }
            (Resolution::Object(old), Resolution::Object(new), Side::Old) => {
                let objects = Pair::new(*old, *new);
                self.shared
                    .entry(objects.map(|object| Place::of(object, name)))
                    .or_insert((objects, Vec::new()))
                    .1
                    .push(dotted);
            }
            _ => {
                // The definition may have stayed, and only its import or its export changed.
                let entry = &self.packages[side].modules[module];
                let leads = || {
                    let defined = match found[side] {
                        Resolution::Object(object) => Some(locations::definition(side, object)),
                        _ => None,
                    };
                    let mentions =
                        entry.mentions(name).map(|(path, line)| Location::new(side, path, line));
                    defined.into_iter().chain(mentions).collect()
                };
                if side == Side::Old
                    && matches!(found.new, Resolution::Missing)
                    && let advice @ Some(_) = self.packages.new.refusal(module, name)
                {
                    let difference = Difference { advice, ..existence::only_in(side, kind) };
                    return self.changes.add(difference, side, place, [dotted], leads());
                }
                // Both stubs have the name, and nothing shows that the old code ever did.
                let is_unproven = side == Side::Old
                    && matches!(found.new, Resolution::Missing)
                    && self.packages.old.is_only_in_stub(module, name)
                    && self.packages.new.is_only_in_stub(module, name);
                let other = if is_unproven {
                    Resolution::Unknown(DYNAMIC_CODE)
                } else {
                    found[side.other()]
                };
                self.one_sided(side, &other, kind, place, [dotted], leads)
            }
        }
    }

    /// Reports a name that `side` has, if the other side lacks it or may lack it.
    fn one_sided(
        &mut self,
        side: Side,
        other: &Resolution,
        kind: ObjectKind,
        place: Place<'a>,
        names: impl IntoIterator<Item = PublicName>,
        leads: impl FnOnce() -> Vec<Location>,
    ) {
        match (other, side) {
            (Resolution::Missing, _) | (Resolution::Unknown(_), Side::New) => {
                self.changes.add(existence::only_in(side, kind), side, place, names, leads())
            }
            (Resolution::Unknown(supplier), Side::Old) => {
                self.changes.add_doubt(supplier, place, names, leads())
            }
            _ => {}
        }
    }
}
