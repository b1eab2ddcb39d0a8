//! A class together with all that it inherits.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

use foldhash::HashMap;

use super::resolve::with_stack;
use super::{DefinitionId, Object, Package, Resolution};
use crate::limits;
use crate::python::interface::symbols::{
    Class, Definition, Field, Function, Parameter, ParameterKind, Presence, RecordKind, Reference,
    Symbol,
};
use crate::python::stdlib::KnownClass;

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

/// What pydantic's `BaseModel` gives every model, in either major version.
const MODEL_MEMBERS: &str =
    "Config __iter__ construct copy dict from_orm json model_computed_fields
    model_config model_construct model_copy model_dump model_dump_json model_extra model_fields
    model_fields_set model_json_schema model_parametrized_name model_post_init model_rebuild
    model_validate model_validate_json model_validate_strings parse_file parse_obj parse_raw schema
    schema_json update_forward_refs validate";

#[derive(Default)]
pub struct Mro<'a> {
    /// The class itself, then its bases in the wheel, the nearest first.
    pub classes: Vec<(&'a Class, Object<'a>)>,
    pub standard_bases: Vec<KnownClass>,
    /// Whether `ABCMeta` makes it, so that abstract members are enforced.
    pub has_abstract_metaclass: bool,
    /// Whether it derives from pydantic's `BaseModel`.
    pub is_model: bool,
    /// Whether a field that takes `None` needs no default, as in `pydantic.v1`.
    pub has_implicit_none: bool,
    /// The last part of the name of each direct base.
    pub bases: Vec<&'a str>,
    /// The same for every ancestor.
    pub ancestors: BTreeSet<&'a str>,
    /// Whether some ancestor's source is not to be had.
    pub has_unknown_base: bool,
    /// Whether it has more ancestors than [`limits::REFERENCE_STEPS`], or one is that far away.
    pub is_cut_short: bool,
}

/// The state of visiting a class's ancestors.
#[derive(Default)]
struct Traversal<'a> {
    /// Whether each class that was met is done with, or is still below the one being visited.
    is_done: HashMap<DefinitionId<'a>, bool>,
}

#[derive(Clone, Copy)]
pub struct ClassMember<'a> {
    pub object: Object<'a>,
    /// The class that defines it.
    pub class: &'a Class,
    pub is_inherited: bool,
}

impl<'a> Mro<'a> {
    /// `None` if the object is no class.
    pub fn of(package: &'a Package, object: Object<'a>) -> Option<Self> {
        let Definition::Class(class) = &object.symbol.definition else { return None };
        let bases = class.bases.iter().flatten().map(Reference::last_name).collect();
        let mut mro = Self { bases, ..Self::default() };
        mro.visit(package, class, object, &mut Traversal::default());
        mro.classes.reverse();
        Some(mro)
    }

    /// Lists a class after its bases, taken from the right and each once. Reversed, that is Python's
    /// order for all but odd diamonds.
    fn visit(
        &mut self,
        package: &'a Package,
        class: &'a Class,
        object: Object<'a>,
        traversal: &mut Traversal<'a>,
    ) {
        traversal.is_done.insert(object.id(), false);
        if let Some(metaclass) = &class.traits.metaclass {
            self.has_abstract_metaclass |= is_abstract_metaclass(package, metaclass);
        }
        for base in class.bases.iter().rev() {
            let Some(base) = base else {
                self.has_unknown_base = true;
                continue;
            };
            if traversal.is_done.len() > limits::REFERENCE_STEPS {
                self.has_unknown_base = true;
                self.is_cut_short = true;
                break;
            }

            self.ancestors.insert(base.last_name());
            let known = match package.resolve_class(base) {
                Resolution::Object(
                    parent @ Object {
                        symbol: Symbol { definition: Definition::Class(class), .. },
                        ..
                    },
                ) if traversal.is_done.get(&parent.id()) != Some(&false) => {
                    if !traversal.is_done.contains_key(&parent.id()) {
                        with_stack(|| self.visit(package, class, parent, traversal));
                    }
                    continue;
                }
                Resolution::Foreign(reference) if is_base_model(reference) => {
                    self.is_model = true;
                    self.has_abstract_metaclass = true;
                    self.has_implicit_none |= reference.dotted().starts_with("pydantic.v1.");
                    continue;
                }
                Resolution::Foreign(reference) => KnownClass::named(&reference.dotted()),
                Resolution::TooFar => {
                    self.is_cut_short = true;
                    None
                }
                Resolution::Missing | Resolution::Unknown(_) => {
                    KnownClass::unqualified(base.last_name())
                }
                // This includes `class A(A)`, whose base is an earlier definition that wasn't kept.
                _ => None,
            };
            match known {
                Some(known) => {
                    self.ancestors.extend(known.ancestors().map(|name| -> &'a str { name }));
                    self.has_abstract_metaclass |= known.is_abstract_base();
                    self.standard_bases.push(known);
                }
                None => self.has_unknown_base = true,
            }
        }
        traversal.is_done.insert(object.id(), true);
        self.classes.push((class, object));
    }

    /// The class itself.
    pub fn object(&self) -> Object<'a> {
        self.classes[0].1
    }

    /// How many members its bases in the wheel define, with the parameters of their constructors.
    pub fn inherited_count(&self) -> usize {
        let mut count = 0;
        for &(class, object) in &self.classes[1..] {
            count += class.members.len() + class.fields.len();
            if let Some(Symbol { definition: Definition::Function(function), .. }) =
                written_constructor(object).map(|it| it.symbol)
            {
                count += function.parameters.len();
            }
        }
        count
    }

    /// The public members of its classes at these depths. The class itself is at depth 0.
    pub fn public_members(
        &self,
        depths: impl RangeBounds<usize>,
    ) -> BTreeMap<&'a str, ClassMember<'a>> {
        let mut members = BTreeMap::new();
        for (depth, &(class, owner)) in self.classes.iter().enumerate() {
            for object in owner.members().take_while(|_| depths.contains(&depth)).filter(is_public)
            {
                let member = ClassMember { object, class, is_inherited: depth > 0 };
                members.entry(object.name).or_insert(member);
            }
        }
        members
    }

    pub fn public_member(&self, name: &str) -> Option<ClassMember<'a>> {
        self.classes.iter().enumerate().find_map(|(depth, &(class, owner))| {
            let object = owner.member(name).filter(is_public)?;
            Some(ClassMember { object, class, is_inherited: depth > 0 })
        })
    }

    /// Each definition of a member, the nearest first, for as long as their order is sure.
    pub fn definitions(&self, name: &str) -> impl Iterator<Item = Object<'a>> {
        let has_outside_base = self.has_unknown_base
            || !self.standard_bases.iter().all(|base| base.ancestors().all(is_marker_base));
        let mut is_sure = true;
        let classes = self.classes.iter().take_while(move |(class, _)| {
            let is_generated =
                name == "__init__" && class.record.is_some() && !class.members.contains_key(name);
            let is_next_sure = !has_outside_base || class.bases.len() < 2;
            std::mem::replace(&mut is_sure, is_next_sure) && !is_generated
        });
        classes.filter_map(move |(_, owner)| owner.member(name))
    }

    /// What a name that is no public member is instead.
    pub fn other_member(&self, name: &str) -> Resolution<'a> {
        let defines =
            |name: &str| self.classes.iter().any(|(class, _)| class.members.contains_key(name));
        // The keys of a typed dict have nothing to do with the methods of `dict`.
        let is_standard =
            !self.is_typed_dict() && self.standard_bases.iter().any(|base| base.has(name));
        let is_generated = (matches!(name, "__lt__" | "__gt__") && self.has_generated_order())
            || (self.is_model && MODEL_MEMBERS.split_whitespace().any(|known| known == name));
        if defines(name) || is_standard || is_generated {
            Resolution::Hidden
        } else if self.has_unknown_base {
            Resolution::Unknown("a base class whose source is not in the wheel")
        } else if defines("__getattr__") && !name.starts_with("__") {
            Resolution::Unknown("the class's `__getattr__`")
        } else {
            Resolution::Missing
        }
    }

    /// Its `__init__`, whether written, inherited or generated, with where it is from.
    pub fn constructor(&self, with_inherited: bool) -> Option<(Cow<'a, Symbol>, ClassMember<'a>)> {
        let generated = |parameters, class: Object| {
            Cow::Owned(Symbol {
                definition: Definition::Function(
                    Function { parameters, ..Function::default() }.into(),
                ),
                deprecation: None,
                path: None,
                ..*class.symbol
            })
        };
        for (depth, &(class, object)) in self.classes.iter().enumerate() {
            // A base that can't be read may come first, with an `__init__` of its own.
            if depth > 0 && self.has_unknown_base && self.classes[0].0.bases.len() > 1 {
                return None;
            }
            let (symbol, object) = match written_constructor(object) {
                Some(written) => (Cow::Borrowed(written.symbol), written),
                None if !with_inherited && self.classes.len() > 1 => return None,
                None if class.record.is_some_and(|record| record.init) => {
                    (generated(self.fields(depth), object), object)
                }
                None => continue,
            };
            return Some((symbol, ClassMember { object, class, is_inherited: depth > 0 }));
        }
        let takes_nothing = !self.has_unknown_base
            && !self.is_model
            && self.standard_bases.iter().all(|base| base.ancestors().all(is_marker_base));
        if !takes_nothing {
            return None;
        }
        let &(class, object) = self.classes.first()?;
        Some((generated(Vec::new(), object), ClassMember { object, class, is_inherited: false }))
    }

    /// A field that a subclass declares again keeps its place, except in attrs.
    fn fields(&self, depth: usize) -> Vec<Parameter> {
        let mut places: BTreeMap<_, (usize, &Field, &str)> = BTreeMap::new();
        let mut count = 0;
        for (class, owner) in self.classes[depth..].iter().rev() {
            let Some(record) = class.record else { continue };
            for field in &class.fields {
                count += 1;
                let place = match places.get(&field.name) {
                    Some(&(place, ..)) if record.kind != RecordKind::Attrs => place,
                    _ => count,
                };
                places.insert(&field.name, (place, field, owner.path));
            }
        }
        let mut places: Vec<_> = places.into_values().collect();
        places.sort_by_key(|&(place, ..)| place);
        let mut fields = Vec::new();
        for (_, field, path) in places {
            if field.is_in_init {
                fields.push(Parameter { path: Some(path.into()), ..field.parameter.clone() });
            }
        }
        fields.sort_by_key(|field| field.kind == ParameterKind::KeywordOnly);
        fields
    }
}

impl Package {
    /// The definition of a member that comes first in a class's MRO, after `skipped` of them.
    ///
    /// Most classes have one base and few ancestors, so the whole order is seldom worked out.
    pub(super) fn definition<'a>(
        &'a self,
        class: Object<'a>,
        name: &str,
        skipped: usize,
    ) -> Option<Object<'a>> {
        const NEAR: usize = 8;
        let (mut owner, mut left) = (class, skipped);
        for _ in 0..NEAR {
            let defined = owner.as_class()?;
            match owner.member(name) {
                Some(member) if left == 0 => return Some(member),
                Some(_) => left -= 1,
                None if defined.record.is_some() => break,
                None => {}
            }
            match &defined.bases[..] {
                [] => return None,
                [Some(base)] => owner = self.class_at(base).filter(|it| it.id() != owner.id())?,
                _ => break,
            }
        }
        Mro::of(self, class)?.definitions(name).nth(skipped)
    }
}

fn is_base_model(base: &Reference) -> bool {
    base.module.split('.').next() == Some("pydantic")
        && matches!(base.last_name(), "BaseModel" | "GenericModel")
}

/// Whether it is `ABCMeta`, or a class of the wheel that derives from it directly.
fn is_abstract_metaclass(package: &Package, metaclass: &Reference) -> bool {
    if let Resolution::Object(object) = package.resolve(metaclass)
        && let Definition::Class(class) = &object.symbol.definition
    {
        return class.bases.iter().flatten().any(|base| base.last_name() == "ABCMeta");
    }
    metaclass.last_name() == "ABCMeta"
}

fn written_constructor(class: Object) -> Option<Object> {
    class.member("__init__").or_else(|| class.member("__new__"))
}

fn is_public(member: &Object) -> bool {
    member.symbol.presence == Presence::Always
        && (!member.name.starts_with('_') || PROTOCOL_METHODS.contains(&member.name))
}

/// A base that gives a class no behaviour.
pub fn is_marker_base(name: &str) -> bool {
    matches!(name, "object" | "Generic" | "Protocol" | "ABC")
}
