//! A function, class or variable, with where it is defined.

use std::collections::VecDeque;

use super::module::ModuleId;
use crate::python::interface::symbols::{Class, Definition, Symbol};

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub symbol: &'a Symbol,
    /// The name that its own statement binds.
    pub name: &'a str,
    pub module: ModuleId,
    /// The member of the wheel that it is in.
    pub path: &'a str,
    /// The class whose body defines it.
    pub class: Option<&'a Symbol>,
}

/// Within one package, two names mean one object if they lead to equal ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId<'a> {
    line: u32,
    name: &'a str,
    path: &'a str,
}

impl<'a> Object<'a> {
    pub fn id(self) -> DefinitionId<'a> {
        DefinitionId { line: self.symbol.line, name: self.name, path: self.path }
    }

    pub fn as_class(self) -> Option<&'a Class> {
        let Definition::Class(class) = &self.symbol.definition else { return None };
        Some(class)
    }

    /// Its name inside its module, such as `Class.method`. `top` is what that module binds.
    pub fn local_name(self, top: impl Iterator<Item = Self>) -> Option<String> {
        let Some(class) = self.class else { return Some(self.name.to_owned()) };
        let mut due = VecDeque::from([(String::new(), Vec::from_iter(top))]);
        while let Some((prefix, scope)) = due.pop_front() {
            if let Some(found) = scope.iter().find(|it| std::ptr::eq(it.symbol, class)) {
                return Some(format!("{prefix}{}.{}", found.name, self.name));
            }
            let classes = scope.into_iter().filter(|it| it.as_class().is_some());
            due.extend(classes.map(|it| (format!("{prefix}{}.", it.name), it.members().collect())));
        }
        None
    }

    /// What the body of this class binds to a name.
    pub fn member(self, name: &str) -> Option<Self> {
        Some(self.inner(self.as_class()?.members.get_key_value(name)?))
    }

    pub fn members(self) -> impl Iterator<Item = Self> {
        self.as_class().into_iter().flat_map(|class| &class.members).map(move |it| self.inner(it))
    }

    /// A stub may have taken the member from its source, which is another file.
    #[expect(clippy::borrowed_box, reason = "it is an entry of a scope")]
    fn inner(self, (name, symbol): (&'a Box<str>, &'a Symbol)) -> Self {
        let path = symbol.path.as_deref().unwrap_or(self.path);
        Self { symbol, name, path, class: Some(self.symbol), ..self }
    }
}
