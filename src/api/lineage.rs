//! A class together with all that it inherits.

use std::collections::{BTreeMap, BTreeSet};

use super::package::{Found, Object, Package};
use crate::limits;
use crate::python::stdlib::KnownClass;
use crate::python::symbols::{
    Class, Definition, Function, Parameter, ParameterKind, Presence, Symbol,
};

/// The special methods that make a class do something that `object` doesn't.
const PROTOCOL_METHODS: &[&str] = &[
    "__add__",
    "__sub__",
    "__mul__",
    "__truediv__",
    "__and__",
    "__or__",
    "__lt__",
    "__gt__",
    "__int__",
    "__float__",
    "__call__",
    "__iter__",
    "__next__",
    "__len__",
    "__contains__",
    "__getitem__",
    "__setitem__",
    "__delitem__",
    "__enter__",
    "__exit__",
    "__aenter__",
    "__aexit__",
    "__aiter__",
    "__anext__",
    "__await__",
    "__fspath__",
];

#[derive(Default)]
pub struct Lineage<'a> {
    /// The class itself, then its bases in the wheel, the nearest first.
    classes: Vec<(&'a Class, Object<'a>)>,
    standard_bases: Vec<KnownClass>,
    /// The last part of the name of each direct base.
    pub bases: Vec<String>,
    /// The same for every ancestor.
    pub ancestors: BTreeSet<String>,
    /// Whether some ancestor's source is not to be had.
    pub has_unknown_base: bool,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub object: Object<'a>,
    pub is_inherited: bool,
}

impl<'a> Lineage<'a> {
    /// Nothing if the object is no class.
    pub fn of(package: &'a Package, object: Object<'a>) -> Option<Self> {
        let Definition::Class(class) = &object.symbol.definition else { return None };
        let bases = class.bases.iter().flatten().map(|base| base.last_name().to_owned()).collect();
        let mut lineage = Self { bases, ..Self::default() };
        lineage.visit(package, class, object, &mut { limits::REFERENCE_STEPS });
        Some(lineage)
    }

    /// Depth first, keeping each class's last place, which is Python's order for all but odd diamonds.
    fn visit(
        &mut self,
        package: &'a Package,
        class: &'a Class,
        object: Object<'a>,
        steps: &mut usize,
    ) {
        self.classes.retain(|&(seen, _)| !std::ptr::eq(seen, class));
        self.classes.push((class, object));
        for base in &class.bases {
            let Some(base) = base.as_ref().filter(|_| *steps > 0) else {
                self.has_unknown_base = true;
                continue;
            };
            *steps -= 1;
            self.ancestors.insert(base.last_name().to_owned());
            let known = match package.resolve(base) {
                Found::Object(
                    parent @ Object {
                        symbol: Symbol { definition: Definition::Class(class), .. },
                        ..
                    },
                ) => {
                    self.visit(package, class, parent, steps);
                    continue;
                }
                Found::Foreign(dotted) => KnownClass::named(&dotted),
                Found::Missing | Found::Unknown(_) => KnownClass::named(base.last_name()),
                _ => None,
            };
            self.has_unknown_base |= known.is_none();
            self.ancestors
                .extend(known.iter().flat_map(|known| known.ancestors()).map(str::to_owned));
            self.standard_bases.extend(known);
        }
    }

    pub fn public_members(&self) -> BTreeMap<&'a str, Member<'a>> {
        let mut members = BTreeMap::new();
        for (depth, (class, Object { path, .. })) in self.classes.iter().enumerate() {
            for (name, symbol) in &class.members {
                if symbol.presence == Presence::Always
                    && (!name.starts_with('_') || PROTOCOL_METHODS.contains(&&**name))
                {
                    members.entry(&**name).or_insert(Member {
                        object: Object { symbol, path },
                        is_inherited: depth > 0,
                    });
                }
            }
        }
        members
    }

    /// What a name that is no public member is instead.
    pub fn other_member(&self, name: &str) -> Found<'a> {
        let defines =
            |name: &str| self.classes.iter().any(|(class, _)| class.members.contains_key(name));
        if defines(name) || self.standard_bases.iter().any(|base| base.has(name)) {
            Found::Foreign(name.to_owned())
        } else if self.has_unknown_base {
            Found::Unknown("a base class whose source is not in the wheel")
        } else if defines("__getattr__") && !name.starts_with("__") {
            Found::Unknown("the class's `__getattr__`")
        } else {
            Found::Missing
        }
    }

    /// Its `__init__`, whether written, inherited or generated, with the class that it is from.
    pub fn constructor(&self) -> Option<(Symbol, Member<'a>)> {
        let generated = |parameters, class: Object| Symbol {
            definition: Definition::Function(Function { parameters, ..Function::default() }.into()),
            is_deprecated: false,
            ..*class.symbol
        };
        for (depth, &(class, object)) in self.classes.iter().enumerate() {
            // A base that can't be read may come first, with an `__init__` of its own.
            if depth > 0 && self.has_unknown_base && self.classes[0].0.bases.len() > 1 {
                return None;
            }
            let symbol = match class.members.get("__init__").or(class.members.get("__new__")) {
                Some(written) => written.clone(),
                None if class.fields.is_some() => generated(self.fields(depth), object),
                None => continue,
            };
            return Some((symbol, Member { object, is_inherited: depth > 0 }));
        }
        let takes_nothing = !self.has_unknown_base
            && self.standard_bases.iter().all(|base| base.ancestors().all(is_marker_base));
        let &(_, object) = self.classes.first().filter(|_| takes_nothing)?;
        Some((generated(Vec::new(), object), Member { object, is_inherited: false }))
    }

    /// A field that a subclass declares again keeps its place.
    fn fields(&self, depth: usize) -> Vec<Parameter> {
        let mut fields: Vec<Parameter> = Vec::new();
        let mut places = BTreeMap::new();
        for field in
            self.classes[depth..].iter().rev().flat_map(|(class, _)| class.fields.iter().flatten())
        {
            match *places.entry(&field.name).or_insert(fields.len()) {
                place if place < fields.len() => fields[place] = field.clone(),
                _ => fields.push(field.clone()),
            }
        }
        fields.sort_by_key(|field| field.kind == ParameterKind::KeywordOnly);
        fields
    }
}

/// A base that gives a class no behaviour.
pub fn is_marker_base(name: &str) -> bool {
    matches!(name, "object" | "Generic" | "Protocol" | "ABC")
}
