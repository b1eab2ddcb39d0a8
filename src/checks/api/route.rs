//! What a public name passes through on the way to its object.

use crate::package::{ModuleRef, Mro, Object, Package, Resolution, enclosing, split_last};
use crate::python::interface::symbols::Deprecation;

/// A package, as dotted names lead through it.
pub struct Routes<'a> {
    pub package: &'a Package,
}

/// A dotted name in parts: `module`, or `module.head`, or `module.head.members`.
pub struct Route<'a> {
    pub module: &'a str,
    pub entry: ModuleRef<'a>,
    pub head: Option<&'a str>,
    /// What `head` leads to, if its definition can be seen.
    pub object: Option<Object<'a>>,
    pub members: Option<&'a str>,
}

impl<'a> Routes<'a> {
    /// `None` if the name starts with none of the package's modules.
    pub fn of(&self, dotted: &'a str) -> Option<Route<'a>> {
        let (module, entry) =
            enclosing(dotted).find_map(|module| Some((module, self.package.module(module)?)))?;
        let rest = dotted[module.len()..].strip_prefix('.');
        let (head, members) = match rest.and_then(|rest| rest.split_once('.')) {
            Some((head, members)) => (Some(head), Some(members)),
            None => (rest, None),
        };
        let object = match head.map(|head| self.package.find(module, head)) {
            Some(Resolution::Object(object)) => Some(object),
            _ => None,
        };

        Some(Route { module, entry, head, object, members })
    }

    /// The definition at the end of a route.
    pub fn end(&self, route: &Route<'a>) -> Option<Object<'a>> {
        let mut object = route.object?;
        for name in route.members.into_iter().flat_map(|members| members.split('.')) {
            object = Mro::of(self.package, object)?.public_member(name)?.object;
        }
        Some(object)
    }

    /// What says that the name itself is deprecated.
    pub fn own_deprecation(&self, route: &Route<'a>) -> Option<Deprecation> {
        let Some(head) = route.head else { return module_deprecation(route.entry) };
        let binding = if route.members.is_none() { route.entry.binding(head) } else { None };
        let mut objects = binding.into_iter().chain(self.end(route));
        objects.find_map(|object| self.package.deprecation(object))
    }

    /// The same, or else what says so of its class or of a module that it is imported through.
    pub fn deprecation(&self, route: &Route<'a>) -> Option<Deprecation> {
        let mut modules = enclosing(route.module).filter_map(|name| self.package.module(name));
        self.own_deprecation(route)
            .or_else(|| self.object_deprecation(route.object?))
            .or_else(|| modules.find_map(module_deprecation))
            .or_else(|| self.contents_deprecation(route))
    }

    /// A class also warns through its constructor, or that of a base.
    fn object_deprecation(&self, object: Object<'a>) -> Option<Deprecation> {
        self.package.deprecation(object).or_else(|| {
            let class = Mro::of(self.package, object)?;
            let constructors = class.definitions("__init__").chain(class.definitions("__new__"));
            constructors.filter_map(|it| self.package.deprecation(it)).find(|it| !it.is_partial)
        })
    }

    /// A module with no submodules is as good as deprecated if all that it offers is.
    fn contents_deprecation(&self, route: &Route<'a>) -> Option<Deprecation> {
        if route.head.is_some() {
            return None;
        }
        let mut first = None;
        for name in self.package.public_names(route.module) {
            let Resolution::Object(object) = self.package.find(route.module, name) else {
                return None;
            };
            first = first.or(Some(self.object_deprecation(object)?));
        }
        let next = self.package.modules_from(&format!("{}.", route.module)).next();
        first.filter(|_| next.is_none_or(|it| split_last(it.name).0 != route.module))
    }
}

impl Route<'_> {
    /// Whether the object was defined under another name than `head`.
    pub fn is_alias(&self) -> bool {
        self.head
            .zip(self.object)
            .is_some_and(|(head, object)| object.class.is_some() || object.name != head)
    }
}

fn module_deprecation(module: ModuleRef) -> Option<Deprecation> {
    module.deprecation().map(|(deprecation, _)| deprecation)
}
