//! What an operation gives with one version of the wheel, and how modules and their names are found.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::targets::Arguments;
use super::types::Container;
use crate::checks::api::advice::advising_part;
use crate::limits;
use crate::package::{ModuleRef, Mro, Object, Package, Resolution, enclosing, split_last};
use crate::python::interface::symbols::{
    Attribute, Definition, Deprecation, Limit, Reference, Shape,
};
use crate::python::{stdlib, top_level};
use crate::text::is_among;

/// What Python gives every module.
const MODULE_ATTRIBUTES: &str =
    "__class__ __dict__ __doc__ __file__ __loader__ __name__ __package__ __path__ __spec__";

/// One version of the wheel, with the user's modules added.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub package: &'a Package,
    pub roots: &'a BTreeSet<String>,
    pub limits_reached: &'a RefCell<BTreeSet<Limit>>,
}

#[derive(Clone, Default)]
pub struct Value<'a> {
    pub kind: Kind<'a>,
    /// As the wheel spells it. It is empty for what is not the wheel's.
    pub name: String,
    pub definition: Option<Object<'a>>,
    pub is_deprecated: bool,
    /// From its deprecation, or from the message that refuses it.
    pub advice: Option<String>,
    /// Whether a statement of the user binds it, which is then the one to blame.
    pub is_relayed: bool,
    /// The wheel's classes in a union.
    pub classes: Vec<Object<'a>>,
}

#[derive(Clone, Copy, Default)]
pub enum Kind<'a> {
    Module(&'a str),
    Class(Object<'a>),
    /// Unless it is exact, it may be an instance of a subclass.
    Instance {
        class: Object<'a>,
        is_exact: bool,
    },
    /// What `super()` gives in this class.
    Super(Object<'a>),
    Function(Object<'a>),
    /// The first argument of an unbound one is its receiver.
    Method {
        function: Object<'a>,
        class: Object<'a>,
        is_bound: bool,
    },
    /// The `__init__` that a class is given without writing one.
    Initializer {
        class: Object<'a>,
        is_bound: bool,
    },
    /// Awaiting it gives an instance of this class.
    Awaitable(Object<'a>),
    /// Entering it gives an instance of this class.
    Manager(Object<'a>),
    /// An instance of one of [`Value::classes`], or unless it is closed, of some other class.
    Union {
        is_closed: bool,
    },
    Container(Container<'a>),
    /// A method of a container that gives this other one.
    View(Container<'a>),
    /// A method of a container that gives one item.
    Getter(&'a Shape),
    /// It exists, and its type is unknown.
    Opaque,
    /// It has nothing to do with the wheel.
    Foreign,
    /// Nothing is known of it, not even that it exists.
    #[default]
    Unknown,
    /// It is not in sight, but this may supply it.
    Undecided(&'static str),
    Failed(Failure),
    /// It comes from an operation that failed.
    Unreached,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Module,
    Import,
    Attribute,
    Name,
    Call,
}

impl<'a> Kind<'a> {
    pub fn instance_class(&self) -> Option<Object<'a>> {
        let Self::Instance { class, .. } = self else { return None };
        Some(*class)
    }

    /// The class in which its attributes are looked up.
    pub fn class(self) -> Option<Object<'a>> {
        match self {
            Self::Class(class) | Self::Super(class) | Self::Instance { class, .. } => Some(class),
            _ => None,
        }
    }
}

impl<'a> Value<'a> {
    pub fn named(kind: Kind<'a>, name: String) -> Self {
        Self { kind, name, ..Self::default() }
    }

    /// Whether it was seen to exist.
    pub fn exists(&self) -> bool {
        match self.kind {
            Kind::Unknown | Kind::Undecided(_) | Kind::Failed(_) | Kind::Unreached => false,
            Kind::Foreign => !self.name.is_empty(),
            _ => true,
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.kind, Kind::Failed(_) | Kind::Unreached)
    }

    /// What comes of using it in a way that can't be followed.
    pub fn beyond(&self) -> Self {
        Self::from(match self.kind {
            Kind::Failed(_) | Kind::Unreached => Kind::Unreached,
            Kind::Foreign | Kind::Container(Container::Plain) => Kind::Foreign,
            _ => Kind::Unknown,
        })
    }

    pub fn note(&mut self, deprecation: Option<&Deprecation>) {
        if let Some(deprecation) = deprecation {
            self.note_warning(deprecation.advice.as_deref());
        }
    }

    fn note_warning(&mut self, message: Option<&str>) {
        self.is_deprecated = true;
        self.advice = self.advice.take().or_else(|| advising_part(message?));
    }
}

impl<'a> From<Kind<'a>> for Value<'a> {
    fn from(kind: Kind<'a>) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl<'a> World<'a> {
    pub fn note_limit(self, limit: Limit, is_reached: bool) {
        self.limits_reached.borrow_mut().extend(is_reached.then_some(limit));
    }

    /// `None` if the object is no class.
    pub fn mro(self, class: Object<'a>) -> Option<Mro<'a>> {
        Mro::of(self.package, class)
            .inspect(|mro| self.note_limit(Limit::ReferenceSteps, mro.is_cut_short))
    }

    fn note_limits_of(self, module: ModuleRef) {
        if self.owns(module.name) {
            self.limits_reached
                .borrow_mut()
                .extend(module.limits_reached().map(|(limit, _)| limit));
        }
    }

    /// Whether a dotted name is under one of the wheel's top-level names.
    pub fn owns(self, dotted: &str) -> bool {
        self.roots.contains(top_level(dotted))
    }

    /// Whether the wheel defines it, and not the user.
    pub fn defines(self, object: Object) -> bool {
        let path = self.package.install_path(object.path);
        self.owns(path.split('/').next().unwrap_or_default().trim_end_matches("-stubs"))
    }

    /// `import dotted`. A failure is named after the outermost module that is missing.
    pub fn import(self, dotted: &str) -> Value<'a> {
        let module = self.package.module(dotted);
        if !self.owns(dotted) {
            return module.map_or(Kind::Foreign, |module| Kind::Module(module.name)).into();
        }
        if let Some(module) = module {
            let mut value = Value::named(Kind::Module(module.name), dotted.to_owned());
            self.note_module(&mut value, dotted);
            return value;
        }
        self.note_limit(Limit::NameParts, dotted.split('.').count() > limits::NAME_PARTS);
        let ends = dotted.match_indices('.').map(|(end, _)| end);
        let mut outer = ends.map(|end| &dotted[..end]);
        let missing = outer.find(|name| !self.package.has_module(name)).unwrap_or(dotted);
        let parent = self.package.module(split_last(missing).0);
        let is_in_package = parent.is_none_or(|it| it.files().iter().all(|it| it.name.is_package));
        let kind = match self.package.lookup_import(missing) {
            Resolution::Missing => Kind::Failed(Failure::Module),
            Resolution::Object(_) if is_in_package => Kind::Failed(Failure::Module),
            _ => Kind::Undecided("an entry in `sys.modules`"),
        };
        Value::named(kind, missing.to_owned())
    }

    /// Importing a module runs those around it too.
    fn note_module(self, value: &mut Value, module: &str) {
        for entry in enclosing(module).filter_map(|name| self.package.module(name)) {
            value.note(entry.deprecation().as_ref().map(|(deprecation, _)| deprecation));
        }
    }

    /// `from module import name`
    pub fn import_from(self, module: &str, name: &str) -> Value<'a> {
        let owner = self.import(module);
        let Kind::Module(module) = owner.kind else { return owner };
        let mut value = self.global(module, name, Failure::Import);
        value.is_deprecated |= owner.is_deprecated;
        value.advice = value.advice.or(owner.advice);
        value
    }

    /// A name in a module. `failure` is what comes of its absence.
    pub fn global(self, module: &str, name: &str, failure: Failure) -> Value<'a> {
        let Some(entry) = self.package.module(module) else { return Kind::Unknown.into() };
        if is_among(MODULE_ATTRIBUTES, name) {
            return Kind::Foreign.into();
        }
        let is_builtin = || stdlib::is_builtin(name);
        let is_users = !self.owns(module);
        let is_relayed = is_users && entry.binding(name).is_some();
        let has_stars = || entry.stars().next().is_some();
        let found = self.package.find(module, name);
        self.note_limits_of(entry);
        self.note_limit(Limit::ReferenceSteps, matches!(found, Resolution::TooFar));
        self.note_limit(Limit::GetattrSteps, self.package.is_past_getattr_limit(module, name));
        let mut value = match found {
            Resolution::Module(found) => {
                let mut value = Value::from(Kind::Module(found));
                if self.owns(found) {
                    self.note_module(&mut value, found);
                }
                value
            }
            Resolution::Object(object) => self.value_of(object),
            Resolution::Foreign(reference) if !self.owns(&reference.module) => Kind::Foreign.into(),
            Resolution::Foreign(_) | Resolution::Hidden => Kind::Opaque.into(),
            Resolution::TooFar => Kind::Undecided("a chain of imports too long to follow").into(),
            _ if is_relayed => Kind::Unreached.into(),
            // Only some of the user's modules are in the package.
            _ if is_users && !has_stars() => return Kind::Foreign.into(),
            _ if failure == Failure::Name && is_builtin() => return Kind::Foreign.into(),
            Resolution::Unknown(supplier) => Kind::Undecided(supplier).into(),
            Resolution::Missing => {
                let advice = self.package.refusal(module, name);
                let advice = advice.as_deref().and_then(advising_part);
                Value { advice, ..Kind::Failed(failure).into() }
            }
        };
        value.note(entry.binding(name).and_then(|bound| bound.symbol.deprecation.as_ref()));
        if let Some(warning) = self.package.getattr_warning(module, name) {
            value.note_warning(warning.message.as_deref());
        }
        let reference = Reference { module: module.to_owned(), path: vec![name.to_owned()] };
        let name = self.spelling(&reference).unwrap_or_default();
        Value { name, is_relayed, ..value }
    }

    pub fn value_of(self, object: Object<'a>) -> Value<'a> {
        let value =
            match &object.symbol.definition {
                Definition::Class(_) => Kind::Class(object).into(),
                Definition::Function(_) => Kind::Function(object).into(),
                Definition::Attribute(Attribute {
                    annotation: None, made_by: Some(maker), ..
                }) if !object.symbol.is_conditional => self.made(object, maker).into(),
                Definition::Attribute(variable) => self.annotated(variable.annotation.as_deref()),
                Definition::Import(_) | Definition::Alias(_) => Kind::Opaque.into(),
            };
        let mut value = Value { definition: Some(object), ..value };
        self.note_limits_of(self.package.module_by_id(object.module));
        value.note(self.package.deprecation(object).as_ref());
        value
    }

    /// What a module's variable holds, which a call made.
    fn made(self, variable: Object<'a>, maker: &'a Reference) -> Kind<'a> {
        match (self.package.built(variable), self.package.class_at(maker)) {
            (Some(class), _) => Kind::Class(class),
            (_, Some(class)) => self.result(&Kind::Class(class).into(), &Arguments::unknown()).kind,
            _ => Kind::Opaque,
        }
    }

    /// The wheel's name for what a reference reaches through the user's imports and aliases.
    pub fn spelling(self, reference: &Reference) -> Option<String> {
        let Reference { mut module, mut path } = reference.clone();
        for _ in 0..limits::REFERENCE_STEPS {
            if self.owns(&module) {
                return Some(Reference { module, path }.dotted());
            }
            let entry = self.package.module(&module)?;
            let name = path.first()?;
            match entry.binding(name).map(|bound| &bound.symbol.definition) {
                Some(Definition::Import(target) | Definition::Alias(target)) => {
                    module.clone_from(&target.module);
                    path.splice(..1, target.path.iter().cloned());
                }
                Some(_) => return None,
                None => match entry.starred(name) {
                    Some(starred) => starred.source.name.clone_into(&mut module),
                    None => module = format!("{module}.{}", path.remove(0)),
                },
            }
        }
        None
    }

    /// What a string such as `a.b.c` or `a.b:c` names.
    pub fn text(self, text: &str) -> Value<'a> {
        let mut parts = text.split(['.', ':']);
        let mut value = self.import(parts.next().unwrap_or_default());
        for part in parts {
            if matches!(value.kind, Kind::Failed(_)) {
                break;
            }
            // A package may bind the name of its submodule to something else.
            let submodule = match value.kind {
                Kind::Module(module) => self.import(&format!("{module}.{part}")),
                _ => Value::default(),
            };
            value = match submodule.kind {
                Kind::Module(_) => submodule,
                _ => self.attribute(&value, part),
            };
        }
        value
    }
}
