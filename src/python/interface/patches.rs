//! The names that a module may give to other objects, or that its dynamic code may supply.

use foldhash::HashSet;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::deprecation::words;
use super::namespace::statements;
use super::reader::SymbolReader;
use super::symbols::Patch;
use crate::python::semantic::{ScopeId, written_name};
use crate::python::syntax::parsed::children;

impl<'a> SymbolReader<'a> {
    /// Notes each `Owner.name = …` and `setattr(owner, "name", …)`, other than on a receiver.
    pub fn note_patches(&mut self) {
        let on_import = self.index.scope(ScopeId::MODULE).stores.end;
        let stored = self.index.stores.iter().enumerate().filter_map(|(at, it)| {
            let target = it.as_attribute_expr()?;
            Some((&*target.value, target.attr.as_str(), at < on_import))
        });
        let set = self.index.calls.iter().filter_map(|call| match &*call.arguments.args {
            [owner, Expr::StringLiteral(name), _] if written_name(&call.func) == "setattr" => {
                Some((owner, name.value.to_str(), true))
            }
            _ => None,
        });
        let mut seen = HashSet::default();
        for (owner, name, is_set) in stored.chain(set) {
            if written_name(owner) == "self" {
                continue;
            }
            let owner = self.reference_of(owner);
            // Of what is stored on a variable, only a private name is a mark on another's object.
            if (owner.is_some() || is_set || name.starts_with('_'))
                && seen.insert((owner.clone(), name))
            {
                self.module.patches.push(Patch { owner, name: name.into() });
            }
        }
    }

    /// Notes a function that a decorator may make a method, or that answers for missing names.
    pub fn note_dynamic_function(&mut self, node: &'a StmtFunctionDef) {
        let takes_self = node.parameters.iter().next().is_some_and(|it| it.name() == "self");
        if self.classes.is_empty() && takes_self && !node.decorator_list.is_empty() {
            self.module.patches.push(Patch { owner: None, name: node.name.as_str().into() });
        }
        if node.name.as_str() == "__getattr__" {
            self.spell(&self.index.literals[self.index.scope_of(node).literals.clone()]);
        }
    }

    /// Completes the names that dynamic code could supply, once it is known that there is some.
    pub fn note_spelled(&mut self) {
        let index = self.index;
        if self.module.is_dynamic || !self.module.sketch.installers.is_empty() {
            self.spell(&index.literals);
        } else if self.module.spelled.is_none() && !self.module.names.contains_key("__getattr__") {
            return;
        }
        // The tables of the module and of its classes.
        let mut pending = Vec::from_iter(statements(self.source.body));
        while let Some(statement) = pending.pop() {
            let mut parts = match statement {
                Stmt::ClassDef(class) => {
                    pending.extend(statements(&class.body));
                    continue;
                }
                Stmt::Assign(it) => Vec::from_iter(it.targets.iter().chain([&*it.value])),
                Stmt::AnnAssign(it) => Vec::from_iter(it.value.as_deref()),
                Stmt::Expr(it) if it.value.is_call_expr() => vec![&*it.value],
                Stmt::For(it) => vec![&*it.iter],
                _ => continue,
            };
            while let Some(part) = parts.pop() {
                parts.extend(children(part));
                self.spell(&[part]);
                let keywords =
                    part.as_call_expr().into_iter().flat_map(|it| &it.arguments.keywords);
                let names = keywords.filter_map(|it| it.arg.as_deref().map(Box::from));
                self.module.spelled.get_or_insert_default().extend(names);
            }
        }
    }

    fn spell(&mut self, literals: &[&Expr]) {
        let formatted = literals
            .iter()
            .filter_map(|it| it.as_f_string_expr())
            .flat_map(|it| it.value.elements());
        let texts = literals
            .iter()
            .filter_map(|it| Some(it.as_string_literal_expr()?.value.to_str()))
            .chain(formatted.filter_map(|it| Some(&*it.as_literal()?.value)));
        // A list of names has no sentences.
        let lists =
            texts.filter(|it| !it.contains(". ") && !it.ends_with('.') && !it.contains(['(', '`']));
        self.module.spelled.get_or_insert_default().extend(lists.flat_map(words).map(Box::from));
    }
}
