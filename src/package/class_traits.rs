//! What a class asks of those who derive from it, and what its instances can do.
//!
//! An answer is `None` where a base that can't be read may decide it.

use std::collections::{BTreeMap, BTreeSet};

use super::mro::{Mro, is_marker_base};
use crate::python::interface::symbols::{
    Assigned, Class, Definition, Expression, RecordKind, Storage,
};

/// The standard classes whose instances can't be hashed.
const UNHASHABLE: &str =
    "Mapping MutableSequence Namespace Set SimpleNamespace bytearray deque dict list set";

/// The special names in the body of a protocol that are not its members.
const NOT_PROTOCOL_MEMBERS: &str =
    "__class_getitem__ __doc__ __init__ __module__ __new__ __slots__ __subclasshook__";

impl<'a> Mro<'a> {
    pub fn class(&self) -> &'a Class {
        self.classes[0].0
    }

    fn all(&self) -> impl Iterator<Item = &'a Class> {
        self.classes.iter().map(|&(class, _)| class)
    }

    /// The classes that are known to come before any base that can't be read.
    fn leading(&self) -> impl Iterator<Item = &'a Class> {
        let fork = self.all().position(|class| class.bases.len() > 1);
        self.all().take(match fork {
            Some(fork) if self.has_unknown_base => fork + 1,
            _ => usize::MAX,
        })
    }

    fn defines(&self, name: &str) -> bool {
        self.all().any(|class| class.members.contains_key(name))
    }

    fn has_only_marker_bases(&self) -> bool {
        !self.has_unknown_base
            && !self.is_model
            && self.standard_bases.iter().all(|base| base.ancestors().all(is_marker_base))
    }

    /// The members that a subclass must define before Python lets it be instantiated.
    pub fn abstract_members(&self) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        if !self.has_abstract_metaclass {
            return names;
        }
        // A standard base can stand anywhere in the order, so whatever it has may be supplied.
        let is_supplied = |name: &str| {
            let mut bases = self.standard_bases.iter();
            bases.any(|base| base.has(name) && base.abstract_members().all(|other| other != name))
        };
        let mut bound = BTreeSet::new();
        for (depth, class) in self.leading().enumerate() {
            let has_slots = class.record.is_some_and(|record| record.slots);
            for name in class.members.keys() {
                if (has_slots || !class.traits.unbound.contains(name))
                    && bound.insert(&**name)
                    && class.traits.abstract_members.contains(name)
                    && (depth == 0 || !is_supplied(name))
                {
                    names.insert(&**name);
                }
            }
        }
        if !self.has_unknown_base {
            for name in self.standard_bases.iter().flat_map(|base| base.abstract_members()) {
                if !bound.contains(name) && !is_supplied(name) {
                    names.insert(name);
                }
            }
        }
        names
    }

    /// Whether some class of it marks the member as abstract, even if nothing enforces that.
    pub fn marks_abstract(&self, name: &str) -> bool {
        self.all().any(|class| class.traits.abstract_members.contains(name))
    }

    /// Whether it derives from the result of a call, such as a named tuple with computed fields.
    pub fn has_computed_base(&self) -> bool {
        self.all().any(|class| class.bases.contains(&None))
    }

    /// What an object must have to match it, if it is a protocol.
    pub fn protocol_members(&self) -> Option<BTreeSet<&'a str>> {
        if !self.bases.contains(&"Protocol") {
            return None;
        }
        let mut names: BTreeSet<&str> = BTreeSet::new();
        for name in self.standard_bases.iter().flat_map(|base| base.abstract_members()) {
            names.insert(name);
        }
        for class in self.all() {
            let traits = &class.traits;
            for name in class.members.keys() {
                if !(traits.unbound.contains(name) && traits.set_by_methods.contains(name)) {
                    names.insert(name);
                }
            }
        }
        for name in NOT_PROTOCOL_MEMBERS.split(' ') {
            names.remove(name);
        }
        Some(names)
    }

    /// Whether `isinstance` takes it, if it is a protocol.
    pub fn is_runtime_checkable(&self) -> bool {
        self.all().any(|class| class.traits.is_runtime_checkable)
    }

    pub fn is_hashable(&self) -> Option<bool> {
        for class in self.leading() {
            if let Some(hash) = class.members.get("__hash__") {
                let Definition::Attribute(hash) = &hash.definition else { return Some(true) };
                let is_none = hash.value.as_ref().is_some_and(|value| &*value.text == "None")
                    || hash.annotation.as_ref().is_some_and(|a| *a.meaning == [Expression::NONE]);
                return Some(!is_none);
            }
            match class.record {
                Some(record) if record.hash || (record.eq && record.frozen) => return Some(true),
                Some(record) if record.eq => return Some(false),
                _ if !class.traits.decorators.is_empty() && class.record.is_none() => return None,
                _ if class.members.contains_key("__eq__") => return Some(false),
                _ => {}
            }
        }
        if self.has_unknown_base {
            return None;
        }
        if self.is_model {
            return Some(self.is_frozen());
        }
        let mut ancestors = self.standard_bases.iter().flat_map(|base| base.ancestors());
        Some(!ancestors.any(|name| UNHASHABLE.split(' ').any(|known| known == name)))
    }

    /// Whether a decorator gives it `<` and the like.
    pub fn has_generated_order(&self) -> bool {
        self.all().any(|class| class.record.is_some_and(|record| record.order))
    }

    /// Whether a decorator makes `==` compare its fields.
    pub fn has_generated_equality(&self) -> bool {
        self.all().any(|class| class.record.is_some_and(|record| record.eq))
    }

    /// Whether nothing but `object` can give it this special method.
    pub fn surely_lacks(&self, method: &str) -> bool {
        self.has_only_marker_bases()
            && !self.defines(method)
            && !self
                .all()
                .any(|class| !class.traits.decorators.is_empty() && class.record.is_none())
    }

    pub fn is_frozen(&self) -> bool {
        if self.is_model {
            return self.all().find_map(|class| class.traits.frozen_setting) == Some(true);
        }
        self.all().any(|class| class.record.is_some_and(|record| record.frozen))
    }

    /// Whether slots stop its instances from taking attributes that it doesn't declare.
    pub fn is_closed(&self) -> bool {
        self.has_only_marker_bases()
            && !self.defines("__dict__")
            && self.all().all(|class| {
                class.members.contains_key("__slots__")
                    || class.record.is_some_and(|record| record.slots)
            })
    }

    /// Whether a member has an annotation, and nothing in sight ever gives it a value.
    pub fn only_declares(&self, name: &str) -> bool {
        let is_bare = |class: &Class| {
            let traits = &class.traits;
            !traits.set_by_methods.contains(name)
                && (traits.unbound.contains(name) || !class.members.contains_key(name))
        };
        self.all().all(is_bare)
            && self.defines(name)
            && self.has_only_written(name)
            && !self.is_typed_dict()
            && !self.bases.contains(&"Protocol")
            && !self.defines("__getattr__")
            && self.classes.iter().all(|(_, object)| !object.path.ends_with(".pyi"))
    }

    /// Whether the class itself has the member, and not just its instances.
    pub fn binds(&self, name: &str) -> bool {
        self.classes.iter().any(|(class, object)| {
            class.members.contains_key(name)
                && !class.traits.unbound.contains(name)
                && !object.path.ends_with(".pyi")
        })
    }

    /// Whether the member is a plain variable of the class, and no slot, field or property.
    pub fn has_class_variable(&self, name: &str) -> bool {
        let binds = |class: &&Class| {
            class.members.contains_key(name) && !class.traits.unbound.contains(name)
        };
        let Some(class) = self.all().find(binds) else { return false };
        matches!(&class.members[name].definition, Definition::Attribute(it) if it.storage == Storage::Variable)
            && !class.members.contains_key("__slots__")
            && class.record.is_none()
            && !self.is_model
            && self.binds(name)
    }

    /// Whether methods set the member, and nothing can give it to the class itself.
    pub fn only_instances_have(&self, name: &str) -> bool {
        self.all().any(|class| class.traits.set_by_methods.contains(name))
            && self.all().all(|class| {
                class.traits.unbound.contains(name) || !class.members.contains_key(name)
            })
            && self.has_only_written(name)
    }

    /// Whether only the body of one of its classes can give it this member.
    pub fn has_only_written(&self, name: &str) -> bool {
        let is_plain = |class: &Class| {
            let traits = &class.traits;
            class.record.is_none()
                && traits.decorators.is_empty()
                && traits.metaclass.as_ref().is_none_or(|meta| meta.last_name() == "ABCMeta")
        };
        self.all().all(is_plain)
            && !self.has_unknown_base
            && !self.is_model
            && !self.standard_bases.iter().any(|base| base.has(name))
    }

    pub fn is_typed_dict(&self) -> bool {
        self.ancestors.contains("TypedDict")
    }

    /// How many items it unpacks to, if it is a named tuple.
    pub fn tuple_length(&self) -> Option<usize> {
        let is_tuple = |class: &&Class| {
            class.record.is_some_and(|record| record.kind == RecordKind::NamedTuple)
        };
        self.all().find(is_tuple).map(|class| class.fields.len())
    }

    pub fn is_tuple_field(&self, name: &str) -> bool {
        let member = self.class().members.get(name).map(|member| &member.definition);
        self.tuple_length().is_some()
            && matches!(member, Some(Definition::Attribute(field)) if field.storage == Storage::Variable)
    }

    /// Each key of a typed dict or field of a pydantic model, and whether it must be given.
    pub fn keys(&self) -> Option<BTreeMap<&'a str, bool>> {
        if !self.is_typed_dict() && (!self.is_model || self.defines("__init__")) {
            return None;
        }
        let mut fields = BTreeMap::new();
        for field in self.all().flat_map(|class| &class.fields) {
            if !self.is_model || !(field.name.starts_with('_') || &*field.name == "model_config") {
                fields.entry(&field.name).or_insert(&field.parameter);
            }
        }
        let keys = fields.into_values().map(|field| {
            let takes_none =
                field.annotation.as_ref().is_some_and(|a| a.meaning.contains(&Expression::NONE));
            // To pydantic, a default of `...` is none.
            let is_required = field.is_required
                || field.default.as_ref().is_some_and(|default| &*default.text == "...");
            (&*field.name, is_required && !(self.has_implicit_none && takes_none))
        });
        Some(keys.collect())
    }

    /// The members of an enum whose values are known, in order, with `auto()` worked out.
    pub fn enum_values(&self) -> Vec<(&'a str, String)> {
        let mut values = Vec::new();
        if !self.ancestors.contains("Enum") {
            return values;
        }
        let is_custom = self.has_unknown_base || self.defines("_generate_next_value_");
        let mut highest = Some(0_u64);
        for (name, assigned) in &self.class().traits.assigned {
            let number = match assigned {
                Assigned::Integer(number) => Some(*number),
                Assigned::Text(text) => {
                    values.push((&**name, format!("{text:?}")));
                    continue;
                }
                Assigned::Auto if is_custom => None,
                Assigned::Auto if self.ancestors.contains("StrEnum") => {
                    values.push((&**name, format!("{:?}", name.to_lowercase())));
                    continue;
                }
                Assigned::Auto if self.ancestors.contains("Flag") => {
                    highest.and_then(|highest| highest.checked_add(1)?.checked_next_power_of_two())
                }
                Assigned::Auto => highest.and_then(|highest| highest.checked_add(1)),
                Assigned::Other => None,
            };
            highest = highest.zip(number).map(|(highest, number)| highest.max(number));
            values.extend(number.map(|number| (&**name, number.to_string())));
        }
        values
    }
}
