//! The attributes of classes and instances, and the instances that annotations promise.

use super::values::{Failure, Kind, Value, World};
use crate::package::{Mro, Object, Resolution, enclosing};
use crate::python::interface::body_facts::Receiver;
use crate::python::interface::symbols::{Definition, Presence, Reference};
use crate::python::stdlib::KnownClass;
use crate::text::is_among;

/// What `object` and `type` give every class.
const UNIVERSAL: &str = "__annotations__ __bases__ __class__ __delattr__ __dict__ __dir__ __doc__
    __eq__ __format__ __ge__ __getattribute__ __getstate__ __gt__ __hash__ __init__
    __init_subclass__ __le__ __lt__ __module__ __mro__ __name__ __ne__ __new__ __qualname__
    __reduce__ __reduce_ex__ __repr__ __setattr__ __sizeof__ __str__ __subclasses__ mro";

impl<'a> World<'a> {
    pub fn attribute(self, owner: &Value<'a>, name: &str) -> Value<'a> {
        let class = match owner.kind {
            Kind::Module(module) => return self.global(module, name, Failure::Attribute),
            Kind::Class(class) | Kind::Super(class) | Kind::Instance { class, .. } => class,
            Kind::Container(container) => return container.method(name).into(),
            _ => return owner.beyond(),
        };
        let Some(mro) = self.mro(class) else { return owner.beyond() };
        let mut value = self.member(owner.kind, &mro, name);
        value.is_relayed = value.definition.is_some_and(|member| !self.defines(member));
        if let Some(class) = self.class_name(owner, &mro, name) {
            value.name = format!("{class}.{name}");
        }
        value
    }

    fn member(self, owner: Kind<'a>, mro: &Mro<'a>, name: &str) -> Value<'a> {
        let class = mro.object();
        let is_super = matches!(owner, Kind::Super(_));
        let is_bound = !matches!(owner, Kind::Class(_));
        let skipped = usize::from(is_super && mro.class().members.contains_key(name));
        let first_base = self.first_base(mro);
        let found = mro.definitions(name).nth(skipped).or_else(|| {
            // Whatever the other bases are, the first one comes next.

            let is_generated = name == "__init__" && !is_super && mro.class().record.is_some();
            first_base?.member(name).filter(|_| !is_generated)
        });
        if let Some(member) = found {
            let mut value = self.value_of(member);
            if mro.only_declares(name) || member.symbol.presence == Presence::Typing {
                // Its type still tells what it holds, if it is there.
                return if matches!(value.kind, Kind::Container(_)) {
                    value.kind
                } else {
                    Kind::Unknown
                }
                .into();
            }
            match &member.symbol.definition {
                Definition::Function(function) => {
                    let is_bound = match name {
                        "__new__" => false,
                        "__init_subclass__" | "__class_getitem__" => true,
                        _ => is_bound || function.body.receiver != Receiver::Instance,
                    };
                    value.kind = Kind::Method { function: member, class, is_bound };
                }
                // On the class, a field or a property is not yet its value, but a table is.
                Definition::Attribute(_)
                    if !is_bound && !matches!(value.kind, Kind::Container(_)) =>
                {
                    (value.kind, value.classes) = (Kind::Opaque, Vec::new());
                }
                _ => {}
            }
            return value;
        }
        if name == "__init__" {
            return match first_base {
                _ if !is_super => Kind::Initializer { class, is_bound },
                Some(class) if mro.class().bases.len() == 1 => {
                    Kind::Initializer { class, is_bound }
                }
                _ => Kind::Opaque,
            }
            .into();
        }
        let mut classes = mro.classes.iter().skip(is_super.into());
        if classes.any(|(class, _)| class.members.contains_key(name)) || is_among(UNIVERSAL, name) {
            return Kind::Opaque.into();
        }
        let mut bases = Mro::of(self.package, class).unwrap_or_default();
        bases.classes.drain(..usize::from(is_super));
        match bases.other_member(name) {
            Resolution::Missing => Kind::Failed(Failure::Attribute),
            Resolution::Unknown(_) if self.has_lost_base(mro) => Kind::Unreached,
            Resolution::Unknown(supplier) => Kind::Undecided(supplier),
            _ => Kind::Opaque,
        }
        .into()
    }

    fn first_base(self, mro: &Mro<'a>) -> Option<Object<'a>> {
        self.package.class_at(mro.class().bases.first()?.as_ref()?)
    }

    /// The bases that the user's own classes in an MRO name.
    fn users_bases(self, mro: &Mro<'a>) -> impl Iterator<Item = &'a Reference> {
        let classes = mro.classes.iter().filter(move |(_, object)| !self.defines(*object));
        classes.flat_map(|(class, _)| class.bases.iter().flatten())
    }

    /// Whether the user derives from something that the wheel lacks, which is told at its import.
    fn has_lost_base(self, mro: &Mro<'a>) -> bool {
        self.users_bases(mro).any(|base| match self.package.resolve(base) {
            Resolution::Missing => KnownClass::unqualified(base.last_name()).is_none(),
            Resolution::Foreign(reference) => self.owns(&reference.module),
            Resolution::Hidden => self.spelling(base).is_some(),
            _ => false,
        })
    }

    /// The wheel's name for a class. For one of the user's, that of the base that gives the member.
    pub fn class_name(self, owner: &Value<'a>, mro: &Mro<'a>, member: &str) -> Option<String> {
        if self.defines(mro.object()) {
            return match owner.kind {
                Kind::Class(_) if !owner.name.is_empty() => Some(owner.name.clone()),
                _ => self.shortest_name(mro.object()),
            };
        }
        let mut first = None;
        for base in self.users_bases(mro) {
            let Some(name) = self.spelling(base) else { continue };
            let base = self.package.class_at(base).and_then(|it| Mro::of(self.package, it));
            if base.is_some_and(|it| it.classes.iter().any(|it| it.0.members.contains_key(member)))
            {
                return Some(name);
            }
            first.get_or_insert(name);
        }
        first
    }

    /// The name of one of the wheel's classes, in the outermost package that offers it.
    pub fn shortest_name(self, class: Object<'a>) -> Option<String> {
        let (home, name) = (self.package.module_by_id(class.module).name, class.name);
        if class.class.is_some() {
            return None;
        }
        let offers = |module: &&str| matches!(self.package.find(module, name), Resolution::Object(it) if it.id() == class.id());
        Some(format!("{}.{name}", enclosing(home).filter(offers).last().unwrap_or(home)))
    }

    /// Whether a class that derives from this one has the member.
    pub fn has_subclass_with(self, class: Object<'a>, member: &str) -> bool {
        let owners = self.package.owners_of(member).into_iter();
        let mut mros = owners.filter_map(|owner| Mro::of(self.package, owner));
        mros.any(|subclass| subclass.classes.iter().any(|it| it.1.id() == class.id()))
    }

    /// Whether a decorator or a metaclass may give the class members, or change how it is called.
    pub fn is_made_by_code(self, class: Object<'a>) -> bool {
        let mro = Mro::of(self.package, class).unwrap_or_default();
        let may_add = |it| self.package.passing_decorator(it).is_none_or(|body| body.adds_members);
        mro.classes.iter().any(|(class, _)| {
            let metaclass = class.traits.metaclass.as_ref().map(Reference::last_name);
            (class.record.is_none() && class.traits.decorators.iter().any(may_add))
                || metaclass.is_some_and(|name| name != "ABCMeta")
        })
    }
}
