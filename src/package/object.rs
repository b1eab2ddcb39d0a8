//! A function, class or variable, with where it is defined.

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
