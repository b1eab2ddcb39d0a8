//! The values that annotations promise, and whether an argument fits one.

use super::values::{Kind, Value, World};
use crate::package::{Mro, Object, Resolution};
use crate::python::interface::symbols::{Definition, Expression, Reference, Shape, TypeAlias};
use crate::python::literal::Literal;
use crate::python::modern_name;
use crate::python::stdlib::{Collection, KnownClass};

/// A type with more members than this, after its aliases, says nothing.
const MOST_MEMBERS: usize = 64;

/// A value of a class that is not the wheel's, with what it holds.
#[derive(Clone, Copy)]
pub enum Container<'a> {
    /// It holds nothing that is known.
    Plain,
    Items(&'a Shape),
    /// With the types of its keys and values.
    Mapping(&'a [Shape]),
    /// What `items()` gives.
    Pairs(&'a [Shape]),
    Tuple(&'a [Shape]),
}

/// An argument of the user's call, with one version of the wheel.
#[derive(Clone, Copy, Default)]
pub struct Passed<'a> {
    pub literal: Option<Literal>,
    /// The class that it is an instance of.
    pub class: Option<Object<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

impl<'a> World<'a> {
    /// The members of some types, through unions, aliases and the bounds of variables.
    fn members_of(self, types: impl IntoIterator<Item = &'a Shape>) -> Option<Vec<&'a Shape>> {
        let (mut pending, mut members) = (Vec::from_iter(types), Vec::new());
        pending.reverse();
        for _ in 0..4 * MOST_MEMBERS {
            let Some(shape) = pending.pop() else { return Some(members) };
            let inner = match shape {
                Shape::Union(inner) => &inner[..],
                Shape::Variable(_, bounds) => &bounds[..],
                Shape::Named(name, _) => match self.alias(name) {
                    Some(TypeAlias::Certain(it) | TypeAlias::Possible(it)) => it.shape.as_slice(),
                    Some(TypeAlias::Variable(bounds)) => bounds,
                    None => &[],
                },
                _ => &[],
            };
            members.extend(inner.is_empty().then_some(shape));
            pending.extend(inner.iter().rev());
        }
        None
    }

    pub fn alias(self, name: &'a Reference) -> Option<&'a TypeAlias> {
        let Resolution::Object(object) = self.package.resolve(name) else { return None };
        let Definition::Attribute(variable) = &object.symbol.definition else { return None };
        variable.alias.as_deref()
    }

    /// What has one of these types. Being optional makes no difference to its members.
    pub fn typed(self, types: impl IntoIterator<Item = &'a Shape>) -> Value<'a> {
        let mut members = self.members_of(types).unwrap_or_default();
        members.retain(|it| !is_none(it));
        let kinds = Vec::from_iter(members.into_iter().map(|it| self.kind_of(it)));
        let mut classes = Vec::<Object>::new();
        for class in kinds.iter().filter_map(Kind::instance_class) {
            classes.extend(classes.iter().all(|it| it.id() != class.id()).then_some(class));
        }
        let is_closed = kinds.iter().all(|it| it.instance_class().is_some());
        match (&kinds[..], classes.len()) {
            ([only], _) => (*only).into(),
            ([first, ..], 1) if is_closed => (*first).into(),
            ([_, ..], 0) if kinds.iter().all(|it| matches!(it, Kind::Container(_))) => {
                Kind::Container(Container::Plain).into()
            }
            (_, 0) => Kind::Opaque.into(),
            _ => Value { classes, ..Kind::Union { is_closed }.into() },
        }
    }

    pub fn annotated(self, annotation: Option<&'a Expression>) -> Value<'a> {
        self.typed(annotation.and_then(|it| it.shape.as_ref()))
    }

    fn kind_of(self, shape: &'a Shape) -> Kind<'a> {
        let (name, arguments) = match shape {
            Shape::Named(name, arguments) => (name, arguments),
            Shape::Literal(..) => return Kind::Container(Container::Plain),
            _ => return Kind::Opaque,
        };
        if let Some(class) = self.package.class_at(name) {
            return Kind::Instance { class, is_exact: false };
        }
        Kind::Container(match (Collection::named(name.last_name()), &arguments[..]) {
            (Some(Collection::Items), [item, ..])
            | (Some(Collection::Tuple), [item, Shape::Ellipsis]) => Container::Items(item),
            (Some(Collection::Mapping), [_, _]) => Container::Mapping(arguments),
            (Some(Collection::Tuple), _) => Container::Tuple(arguments),
            _ if self.is_outside_class(name) => Container::Plain,
            _ => return Kind::Opaque,
        })
    }

    fn is_outside_class(self, name: &'a Reference) -> bool {
        match self.package.resolve(name) {
            Resolution::Foreign(it) => !self.owns(&it.module) && !it.module.starts_with("typing"),
            _ => name.last_name() != "object" && KnownClass::named(name.last_name()).is_some(),
        }
    }

    /// Whether a parameter with this annotation is meant for the argument.
    pub fn fit(self, annotation: Option<&'a Expression>, passed: Passed<'a>) -> Fit {
        let Some(shape) = annotation.and_then(|it| it.shape.as_ref()) else { return Fit::Yes };
        let Some(members) = self.members_of([shape]) else { return Fit::Maybe };
        let fit = |member| match passed {
            Passed { literal: Some(literal), .. } => self.literal_fit(member, literal),
            Passed { class: Some(class), .. } => self.instance_fit(member, class),
            _ => Fit::Maybe,
        };
        members.into_iter().map(fit).max().unwrap_or(Fit::Maybe)
    }

    /// Whether a type rules a text or collection out, and wants one of the wheel's classes instead.
    /// Code often takes a list for a tuple, or the value of an enum for its member.
    pub fn wants_own_object(self, annotation: &'a Expression, literal: Literal) -> bool {
        let members = self.members_of(&annotation.shape).unwrap_or_default();
        let names = members
            .iter()
            .filter_map(|it| if let Shape::Named(name, _) = it { Some(name) } else { None });
        let mut mros = names
            .clone()
            .filter_map(|it| Mro::of(self.package, self.package.class_at(it)?))
            .peekable();
        matches!(literal.class, "str" | "list")
            && mros.peek().is_some()
            && mros.all(|it| {
                !it.ancestors.iter().any(|it| matches!(*it, "Enum" | "str" | "list" | "tuple"))
            })
            && !names.into_iter().any(|it| Collection::named(it.last_name()).is_some())
            && members.iter().all(|it| self.literal_fit(it, literal) == Fit::No)
    }

    fn literal_fit(self, shape: &'a Shape, literal: Literal) -> Fit {
        let sure = |fits| if fits { Fit::Yes } else { Fit::No };
        let (name, arguments) = match shape {
            _ if is_none(shape) => return sure(literal.is_none()),
            Shape::Literal(_, class) if literal.meaning.is_none() && *class == literal.class => {
                return Fit::Maybe;
            }
            Shape::Literal(value, _) => return sure(literal.as_type() == Some(*value)),
            Shape::Named(name, arguments) => (name, arguments),
            _ => return Fit::Maybe,
        };
        let own = KnownClass::named(literal.class);
        if let Some(mro) = self.package.class_at(name).and_then(|it| Mro::of(self.package, it)) {
            let mut asked = mro.class().members.keys();
            let may_fit = (mro.is_typed_dict() && literal.class == "dict")
                || (mro.bases.contains(&"Protocol")
                    && asked.all(|it| own.is_some_and(|own| own.has(it))));
            return if may_fit { Fit::Maybe } else { Fit::No };
        }
        match modern_name(name.last_name()) {
            "Any" | "object" => Fit::Yes,
            "float" if literal.is_instance("int") => Fit::Yes,
            name if literal.is_instance(name) && arguments.is_empty() => Fit::Yes,
            name if literal.is_instance(name) => Fit::Maybe,
            // Code that declares one mostly takes the other too.
            "list" | "tuple" if matches!(literal.class, "list" | "tuple") => Fit::Maybe,
            "type" | "Callable" | "bool" | "bytes" | "dict" | "float" | "int" | "list" | "set"
            | "str" | "tuple" => Fit::No,
            name if Collection::named(name).is_some()
                && !own.is_some_and(|it| it.has("__iter__")) =>
            {
                Fit::No
            }
            _ => Fit::Maybe,
        }
    }

    fn instance_fit(self, shape: &'a Shape, class: Object<'a>) -> Fit {
        let own = Mro::of(self.package, class).unwrap_or_default();
        let Shape::Named(name, _) = shape else {
            return if is_none(shape) { Fit::No } else { Fit::Maybe };
        };
        let is_in = |mro: &Mro, class: Object| mro.classes.iter().any(|it| it.1.id() == class.id());
        match self.package.class_at(name).and_then(|it| Mro::of(self.package, it)) {
            Some(wanted) if is_in(&own, wanted.object()) => Fit::Yes,
            Some(wanted) if wanted.bases.contains(&"Protocol") || is_in(&wanted, class) => {
                Fit::Maybe
            }
            Some(_) => Fit::No,
            None if own.ancestors.contains(name.last_name()) => Fit::Yes,
            None if is_plain_type(name) && !own.has_unknown_base => Fit::No,
            None => Fit::Maybe,
        }
    }

    /// Whether one type is built in and the other a class of the wheel, so that no value has both.
    pub fn is_plain(self, annotation: Option<&'a Expression>) -> Option<bool> {
        let mut members = self.members_of([annotation?.shape.as_ref()?])?;
        members.retain(|it| !is_none(it));
        let is_plain = |shape: &&'a Shape| match shape {
            Shape::Named(name, _) if is_plain_type(name) => Some(true),
            Shape::Named(name, _) => {
                let mro = Mro::of(self.package, self.package.class_at(name)?)?;
                let is_own = !mro.has_unknown_base
                    && !mro.ancestors.iter().any(|it| PLAIN_TYPES.contains(it));
                (is_own && !mro.bases.contains(&"Protocol") && !mro.is_typed_dict())
                    .then_some(false)
            }
            _ => None,
        };
        members.iter().map(is_plain).reduce(|a, b| a.filter(|_| a == b))?
    }
}

/// The types whose values can't be called.
const PLAIN_TYPES: &[&str] = &["bool", "bytes", "dict", "float", "int", "list", "set", "str"];

fn is_plain_type(name: &Reference) -> bool {
    PLAIN_TYPES.contains(&name.last_name())
}

fn is_none(shape: &Shape) -> bool {
    matches!(shape, Shape::Members(members) if **members == [Expression::NONE])
}

/// The one name in an annotation, apart from `None` and type arguments.
pub fn only_name(annotation: &Expression) -> Option<&Reference> {
    let mut shapes = vec![annotation.shape.as_ref()?];
    let mut only = None;
    while let Some(shape) = shapes.pop() {
        match shape {
            Shape::Union(members) => shapes.extend(members),
            Shape::Named(name, _) if only.is_none() => only = Some(&**name),
            _ if is_none(shape) => {}
            _ => return None,
        }
    }
    only
}
