//! Visits each public name that may differ, and finds what it is on the other side.
//!
//! Walkers work on all threads. What each has seen is gathered in a fixed order, since that decides
//! what a limit cuts off.

mod exports;
mod families;
mod objects;
mod returned;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::mem::take;

use foldhash::HashSet;

use super::changes::{Changes, Names, Place, PublicName, Sighting, What};
use super::locations;
use super::private::Private;
use super::rules::{self, Difference, ObjectKind, existence};
use super::types::Types;
use crate::ordered;
use crate::package::{Affected, DYNAMIC_CODE, ModuleRef, Object, Package, Resolution, Role};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Limit, Reference};
use crate::report::{Location, Problem, code};
use families::Plan;

/// A walker takes this many objects at once, so that it meets the same types again.
const CHUNK: usize = 32;
/// About this many members are compared before what was seen is gathered.
const BATCH: u64 = 500_000;

/// An object that both sides have, with all of its names, so that it is compared once.
type Shared<'a> = (Pair<Object<'a>>, Names<'a>);

struct Walker<'a> {
    packages: Pair<&'a Package>,
    affected: &'a Affected<'a>,
    versions: Pair<&'a str>,
    types: Pair<Types<'a>>,
    /// How many inherited members come before those that it is looking at.
    inherited_members: usize,
    seen: Seen<'a>,
}

#[derive(Default)]
struct Seen<'a> {
    sightings: Vec<Sighting<'a>>,
    limits: Vec<(Limit, &'a str)>,
    problems: Vec<Problem>,
    /// The objects that a module has on both sides, each with that module and its name there.
    shared: Vec<(Pair<Object<'a>>, &'a str, &'a str)>,
    /// The classes that public functions return, still to be compared.
    returned: Vec<(&'a Reference, Pair<Object<'a>>)>,
}

#[derive(Default)]
struct Gathered<'a> {
    changes: Changes<'a>,
    shared: BTreeMap<Pair<Place<'a>>, (Pair<Object<'a>>, Vec<PublicName>)>,
    returned: Vec<(&'a Reference, Pair<Object<'a>>)>,
}

pub fn walk<'a>(
    packages: Pair<&'a Package>,
    affected: &'a Affected,
    versions: Pair<&'a str>,
    private: Private,
) -> Changes<'a> {
    let walker = |inherited_members| {
        let (types, seen) = (Types::of(packages), Seen::default());
        Walker { packages, affected, versions, types, inherited_members, seen }
    };
    let mut all = Gathered::default();
    for side in Side::BOTH {
        for file in &packages[side].too_deep {
            all.changes.add_limit(Limit::NameParts, &file.path);
        }
        let modules: Vec<_> =
            affected.modules.iter().filter_map(|it| packages[side].module(it)).collect();
        all.in_order(
            &modules,
            |_| BATCH / 1000,
            |&module| {
                let mut walker = walker(0);
                walker.note_unread(side, module, private);
                if is_public(module.name) {
                    walker.module(side, module.name);
                }
                (walker.seen, ())
            },
        );
    }

    let shared = take(&mut all.shared).into_values();
    let shared: Vec<Shared> = shared.map(|(objects, names)| (objects, names.into())).collect();
    let plan = Plan::of(packages, &shared);
    let left_to_classes = all.in_order(
        &plan.families,
        |_| BATCH / 100,
        |family| {
            let mut walker = walker(0);
            let left = walker
                .compare_family(&Vec::from_iter(family.iter().map(|&at| &shared[at])), private);
            (walker.seen, left)
        },
    );
    let planned: Vec<_> = shared.iter().zip(&plan.objects).collect();
    let chunks: Vec<_> = planned.chunks(CHUNK).collect();
    let weight = |chunk: &&[(_, &(usize, _))]| {
        (chunk[chunk.len() - 1].1.0 - chunk[0].1.0 + 20 * CHUNK) as u64
    };
    all.in_order(&chunks, weight, |chunk| {
        let mut walker = walker(0);
        for &((objects, names), &(earlier, family)) in *chunk {
            walker.inherited_members = earlier;
            walker.note_returned(*objects);
            walker.compare(*objects, names, family.map(|at| &left_to_classes[at]));
        }
        (walker.seen, ())
    });

    let mut compared: HashSet<_> = shared.iter().map(|(objects, _)| objects.old.id()).collect();
    let mut walker = walker(plan.inherited_members);
    while let Some((name, classes)) = all.returned.pop() {
        if compared.insert(classes.old.id()) {
            walker.compare_returned(&name.dotted(), classes);
            all.add(take(&mut walker.seen));
        }
    }
    all.changes
}

fn is_public(dotted: &str) -> bool {
    !dotted.split('.').any(|part| part.starts_with('_'))
}

impl<'a> Gathered<'a> {
    fn in_order<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        weight: impl Fn(&T) -> u64,
        work: impl Fn(&T) -> (Seen<'a>, R) + Sync,
    ) -> Vec<R> {
        let mut results = Vec::new();
        let Ok(()) = ordered::map(items, BATCH, weight, work, |(seen, result)| {
            self.add(seen);
            results.push(result);
            Ok::<_, Infallible>(())
        });
        results
    }

    fn add(&mut self, Seen { sightings, limits, problems, shared, returned }: Seen<'a>) {
        sightings.into_iter().for_each(|sighting| self.changes.add(sighting));
        limits.into_iter().for_each(|(limit, path)| self.changes.add_limit(limit, path));
        self.changes.unknown.extend(problems);
        for (objects, module, name) in shared {
            let known = self.shared.entry(objects.map(|object| Place::of(object, name)));
            known
                .or_insert((objects, Vec::new()))
                .1
                .push(PublicName::own(&[module, name].join(".")));
        }
        self.returned.extend(returned);
    }
}

impl<'a> Walker<'a> {
    fn add(
        &mut self,
        difference: Difference,
        side: Side,
        place: Place<'a>,
        names: Names<'a>,
        leads: Vec<Location>,
    ) {
        self.seen.sightings.push(Sighting {
            what: What::Change(side, difference),
            place,
            names,
            leads,
        });
    }

    fn add_limit(&mut self, limit: Limit, path: &'a str) {
        self.seen.limits.push((limit, path));
    }

    fn note_unread(&mut self, side: Side, module: ModuleRef<'a>, private: Private) {
        self.seen.limits.extend(module.limits_reached());
        for file in module.files().iter().filter(|file| file.role != Role::Native) {
            match file.symbols.get() {
                Err(cause) if !private.covers(module.name) => {
                    let message = format!("{} {cause}", code(&file.path));
                    let problem = Problem::new("unreadable-module", message).at(&file.path);
                    let leads = vec![Location::new(side, &file.path, 0)];
                    self.seen.problems.push(Problem { leads, ..problem });
                }
                Ok(_) if module.served().is_cut_short => {
                    self.add_limit(Limit::GetattrSteps, &file.path)
                }
                _ => {}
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
                return self.add_limit(Limit::ReferenceSteps, path);
            }
            // A package's `__getattr__` can't answer an `import`. A package is reported once, whole.
            Resolution::Missing | Resolution::Unknown(_) => {
                let parent = module.rsplit_once('.').map(|(parent, _)| parent);
                if parent.is_none_or(|parent| self.packages[side.other()].has_module(parent)) {
                    self.add(
                        existence::only_in(side, ObjectKind::Module),
                        side,
                        self.module_place(side, module),
                        Names::one(module),
                        vec![Location::new(side, self.module_place(side, module).path, 0)],
                    );
                }
                return;
            }
        };
        let modules = Pair::from_fn(|this| if this == side { module } else { other });
        let Some(entries) = Pair::from_fn(|it| self.packages[it].module(modules[it])).both() else {
            return;
        };
        let names = self.affected.public_names(entries[side]);
        let is_deprecated = side == Side::Old && self.note_deprecated_module(entries, &names);
        for name in names {
            let found = Pair::from_fn(|this| self.packages[this].find(modules[this], name));
            // The old side's turn has dealt with what both define.
            if side == Side::New && found.into_iter().all(|it| matches!(it, Resolution::Object(_)))
            {
                continue;
            }
            if side == Side::Old && !is_deprecated {
                self.note_lesser_changes(entries, name, &found);
            }
            if self.is_news(side, entries, name, &found) {
                self.module_attribute(side, module, name, found);
            }
        }
    }

    fn module_place(&self, side: Side, module: &'a str) -> Place<'a> {
        let inside = self.packages[side].modules_from(module);
        let file = inside.flat_map(ModuleRef::files).next();
        Place { path: file.map_or("", |file| &file.path), line: 1, name: module, is_method: false }
    }

    fn module_attribute(
        &mut self,
        side: Side,
        module: &'a str,
        name: &'a str,
        found: Pair<Resolution<'a>>,
    ) {
        if let (Resolution::Object(old), Resolution::Object(new), Side::Old) =
            (found.old, found.new, side)
        {
            return self.seen.shared.push((Pair::new(old, new), module, name));
        }
        let Some(entry) = self.packages[side].module(module) else { return };
        let (dotted, binding) = ([module, name].join("."), entry.binding(name));
        let (place, kind) = match &found[side] {
            Resolution::Object(object) => (Place::of(*object, name), ObjectKind::of(object.symbol)),
            // A submodule is visited in its own right, and `__all__` can list what doesn't exist.
            Resolution::Module(target) if *target == dotted || binding.is_none() => return,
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
                self.add_limit(Limit::ReferenceSteps, place.path)
            }
            (Resolution::Object(old), Resolution::Object(new), Side::Old) => {
                self.seen.shared.push((Pair::new(*old, *new), module, name));
            }
            _ => {
                // The definition may have stayed, and only its import or its export changed.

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
                    return self.add(difference, side, place, Names::one(&dotted), leads());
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
                self.one_sided(side, &other, kind, place, Names::one(&dotted), leads)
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
        names: Names<'a>,
        leads: impl FnOnce() -> Vec<Location>,
    ) {
        match (other, side) {
            (Resolution::Missing, _) | (Resolution::Unknown(_), Side::New) => {
                self.add(existence::only_in(side, kind), side, place, names, leads())
            }
            (Resolution::Unknown(supplier), Side::Old) => self.seen.sightings.push(Sighting {
                what: What::Doubt(supplier),
                place,
                names,
                leads: leads(),
            }),
            _ => {}
        }
    }
}
