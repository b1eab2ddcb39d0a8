//! The version that a module writes out, for a build backend that is told to look there.

use ruff_python_ast::{Expr, Stmt};

use super::synopsis::assignment;
use crate::python::syntax::parsed::ParsedModule;

pub enum Version {
    Written(String),
    /// `from module import name`
    Imported {
        module: String,
        name: String,
    },
}

impl ParsedModule<'_> {
    /// What the first top-level statement that binds the name gives it, unless that is computed.
    pub fn version(&self, name: &str) -> Option<Version> {
        for statement in self.body {
            if let Stmt::ImportFrom(import) = statement
                && let Some(alias) =
                    import.names.iter().find(|it| it.asname.as_ref().unwrap_or(&it.name) == name)
            {
                let module = self.name.absolute(import.level, import.module.as_deref());
                return Some(Version::Imported { module, name: alias.name.to_string() });
            }
            if let Some((_, value)) = assignment(statement).filter(|it| it.0 == name) {
                // Setuptools joins the items of a tuple with dots.
                let items =
                    value.as_tuple_expr().map_or(std::slice::from_ref(value), |it| &it.elts);
                let parts = items.iter().map(|item| match item {
                    Expr::StringLiteral(text) => Some(text.value.to_str()),
                    Expr::NumberLiteral(number) => Some(self.text_of(number)),
                    _ => None,
                });
                return Some(Version::Written(parts.collect::<Option<Vec<_>>>()?.join(".")));
            }
        }
        None
    }
}
