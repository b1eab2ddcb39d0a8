//! Visits every public name of either wheel, and finds what it is in the other.

use std::collections::BTreeMap;

use super::Role;
use super::changes::{Changes, Name, Place};
use super::lineage::Lineage;
use super::package::{Found, Object, Package};
use super::rules::{self, Subject, existence};
use crate::pair::{Pair, Side};
use crate::python::symbols::Symbol;
use crate::report::Problem;

struct Walker<'a> {
    packages: Pair<&'a Package>,
    versions: Pair<&'a str>,
    changes: Changes<'a>,
    /// Each object that both wheels have, with all of its names, so that it is compared once.
    shared: BTreeMap<Pair<Place<'a>>, (Pair<Object<'a>>, Vec<Name>)>,
}

pub fn walk<'a>(packages: Pair<&'a Package>, versions: Pair<&'a str>) -> Changes<'a> {
    let mut walker =
        Walker { packages, versions, changes: Changes::default(), shared: BTreeMap::new() };
    for side in Side::BOTH {
        walker.list_unreadable(side);
        let is_public = |module: &&String| !module.split('.').any(|part| part.starts_with('_'));
        packages[side]
            .modules
            .keys()
            .filter(is_public)
            .for_each(|module| walker.module(side, module));
    }
    for (objects, names) in std::mem::take(&mut walker.shared).into_values() {
        walker.compare(objects, &names);
    }
    walker.changes
}

impl<'a> Walker<'a> {
    fn list_unreadable(&mut self, side: Side) {
        for file in self.packages[side].modules.values().flat_map(|unit| &unit.files) {
            if let (Err(cause), false) = (&file.symbols, file.role == Role::Native) {
                self.changes.unknown.push(
                    Problem::new(
                        "unreadable-module",
                        format!("{} {cause}", rules::code(&file.path)),
                    )
                    .at(&file.path),
                );
            }
        }
    }

    /// The module that a dotted name gives in a wheel: itself, or what its parent binds to it.
    fn counterpart(&self, side: Side, module: &str) -> Found<'a> {
        let package = self.packages[side];
        match (package.modules.get_key_value(module), module.rsplit_once('.')) {
            (Some((module, _)), _) => Found::Module(module),
            (None, Some((parent, name))) => package.find(parent, name),
            (None, None) => Found::Missing,
        }
    }

    fn module(&mut self, side: Side, module: &'a str) {
        let other = match self.counterpart(side.other(), module) {
            Found::Module(other) => other,
            // Something else has its name now, so nothing can be imported from it.
            Found::Object(_) if side == Side::Old => {
                for name in self.packages.old.public_names(module) {
                    self.module_attribute(
                        side,
                        module,
                        name,
                        Pair::new(self.packages.old.find(module, name), Found::Missing),
                    );
                }
                return;
            }
            Found::Object(_) | Found::Foreign(_) => return,
            // A package's `__getattr__` can't answer an `import`. A package is reported once, whole.
            Found::Missing | Found::Unknown(_) => {
                let parent = module.rsplit_once('.').map(|(parent, _)| parent);
                if parent
                    .is_none_or(|parent| self.packages[side.other()].modules.contains_key(parent))
                {
                    self.changes.add(
                        existence::only_in(side, "module"),
                        side,
                        self.module_place(side, module),
                        &[Name::own(module)],
                    );
                }
                return;
            }
        };
        let is_deprecated = |side: Side, module| {
            self.packages[side].modules[module].parsed().any(|(module, _)| module.is_deprecated)
        };
        if side == Side::New && is_deprecated(side, module) && !is_deprecated(Side::Old, other) {
            self.changes.add(
                rules::deprecated::draft(),
                side,
                self.module_place(side, module),
                &[Name::own(module)],
            );
        }
        for name in self.packages[side].public_names(module) {
            let found = Pair::from_fn(|this| {
                self.packages[this].find(if this == side { module } else { other }, name)
            });
            self.module_attribute(side, module, name, found);
        }
    }

    fn module_place(&self, side: Side, module: &'a str) -> Place<'a> {
        let inside = self.packages[side].modules.range(module.to_owned()..);
        let file = inside.flat_map(|(_, unit)| &unit.files).next();
        Place { path: file.map_or("", |file| &file.path), line: 1, name: module }
    }

    fn module_attribute(
        &mut self,
        side: Side,
        module: &'a str,
        name: &'a str,
        found: Pair<Found<'a>>,
    ) {
        let dotted = Name::own(&format!("{module}.{name}"));
        let binding = self.packages[side].modules[module].binding(name);
        let (place, kind) = match &found[side] {
            Found::Object(object) => (Place::of(*object, name), rules::kind_of(object.symbol)),
            // A submodule is visited in its own right, and `__all__` can list what doesn't exist.
            Found::Module(target) if *target == dotted.text || binding.is_none() => return,
            Found::Missing => return,
            _ => (
                binding.map_or(Place { name, ..self.module_place(side, module) }, |binding| {
                    Place::of(binding, name)
                }),
                "name",
            ),
        };
        match (&found.old, &found.new, side) {
            (Found::Object(old), Found::Object(new), Side::Old) => {
                let objects = Pair::new(*old, *new);
                self.shared
                    .entry(objects.map(|object| Place::of(object, name)))
                    .or_insert((objects, Vec::new()))
                    .1
                    .push(dotted);
            }
            _ => self.one_sided(side, &found[side.other()], kind, place, &[dotted]),
        }
    }

    /// Reports a name that `side` has, if the other side lacks it or may lack it.
    fn one_sided(
        &mut self,
        side: Side,
        other: &Found,
        kind: &str,
        place: Place<'a>,
        names: &[Name],
    ) {
        match (other, side) {
            (Found::Missing, _) | (Found::Unknown(_), Side::New) => {
                self.changes.add(existence::only_in(side, kind), side, place, names)
            }
            (Found::Unknown(supplier), Side::Old) => self.changes.add_doubt(supplier, place, names),
            _ => {}
        }
    }

    fn compare(&mut self, objects: Pair<Object<'a>>, names: &[Name]) {
        let lineages = Pair::from_fn(|side| Lineage::of(self.packages[side], objects[side])).both();
        self.apply_rules(
            objects.map(|object| object.symbol),
            objects.new.path,
            lineages.as_ref(),
            names,
        );
        let Some(lineages) = lineages else { return };

        let within = |member: &str, is_inherited: bool| -> Vec<Name> {
            names.iter().map(|name| name.member(member, is_inherited)).collect()
        };
        if let Some(Pair { old, new }) = lineages.as_ref().map(Lineage::constructor).both() {
            self.apply_rules(
                Pair::new(&old.0, &new.0),
                new.1.object.path,
                None,
                &within("__init__", new.1.is_inherited),
            );
        }
        let members = lineages.as_ref().map(Lineage::public_members);
        for side in Side::BOTH {
            for (&name, member) in &members[side] {
                match members[side.other()].get(name) {
                    None => {
                        let (other, kind) = (
                            lineages[side.other()].other_member(name),
                            rules::kind_of(member.object.symbol),
                        );
                        self.one_sided(
                            side,
                            &other,
                            kind,
                            Place::of(member.object, name),
                            &within(name, member.is_inherited),
                        );
                    }
                    // Both sides share the symbols of an unchanged file.
                    Some(new)
                        if side == Side::Old
                            && !std::ptr::eq(member.object.symbol, new.object.symbol) =>
                    {
                        // An inherited class can derive from its own outer class, without end.
                        if member.is_inherited || new.is_inherited {
                            self.apply_rules(
                                Pair::new(member.object.symbol, new.object.symbol),
                                new.object.path,
                                None,
                                &within(name, member.is_inherited),
                            );
                        } else {
                            self.compare(
                                Pair::new(member.object, new.object),
                                &within(name, false),
                            );
                        }
                    }
                    Some(_) => {}
                }
            }
        }
    }

    fn apply_rules(
        &mut self,
        symbols: Pair<&Symbol>,
        path: &'a str,
        lineages: Option<&Pair<Lineage>>,
        names: &[Name],
    ) {
        let Some(name) = names.first().map(Name::last_part) else { return };
        let subject = Subject::new(name, symbols, lineages, self.versions);
        for draft in rules::apply(&subject) {
            self.changes.add(
                draft,
                Side::New,
                Place { path, line: symbols.new.line, name: "" },
                names,
            );
        }
    }
}
