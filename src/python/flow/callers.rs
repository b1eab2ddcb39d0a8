//! The functions and statements that call the wheel's own code, found without building a graph.
//!
//! One that the old module lacks may join two helpers that were harmless apart.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::python::fingerprint::fingerprint;
use crate::python::semantic::{ScopeId, SemanticIndex};
use crate::python::top_level;

/// A function, or another statement of a module or a class.
pub struct Caller {
    pub range: TextRange,
    /// Of its module, its text and what it calls.
    pub fingerprint: u64,
}

impl SemanticIndex<'_> {
    /// In the order of the source. `is_own` tells the wheel's top-level names.
    pub fn callers(&self, is_own: impl Fn(&str) -> bool) -> Vec<Caller> {
        let calls = self.calls.iter();
        let own =
            calls.filter_map(|call| Some((call.start(), self.own_root(&call.func, &is_own)?)));
        let mut calls = Vec::from_iter(own);
        calls.sort_unstable();
        let (mut all, mut waiting) = (Vec::new(), Vec::from_iter(self.source.body.iter().rev()));
        while let Some(statement) = waiting.pop() {
            let range = statement.range();
            let [first, end] =
                [range.start(), range.end()].map(|at| calls.partition_point(|it| it.0 < at));
            let body = match statement {
                _ if first == end => continue,
                Stmt::ClassDef(class) => {
                    waiting.extend(class.body.iter().rev());
                    continue;
                }
                Stmt::FunctionDef(function) => &function.body[..],
                _ => std::slice::from_ref(statement),
            };
            // Generated code often changes in its docstrings alone.
            let is_text =
                |it: &Stmt| it.as_expr_stmt().is_some_and(|it| it.value.is_literal_expr());
            let texts = body.iter().filter(|it| !is_text(it)).map(|it| self.source.text_of(it));
            let parts = texts.chain(calls[first..end].iter().map(|it| it.1));
            let fingerprint =
                parts.fold(fingerprint(self.own_name()), |all, part| fingerprint((all, part)));
            all.push(Caller { range, fingerprint });
        }
        all
    }

    /// The name that a callee starts with, if that can lead to the wheel's own code.
    fn own_root<'e>(&'e self, callee: &'e Expr, is_own: impl Fn(&str) -> bool) -> Option<&'e str> {
        let mut root = callee;
        while let Expr::Attribute(attribute) = root {
            root = &attribute.value;
        }
        let name = root.as_name_expr()?;
        let Some(binding) = self.binding(name).map(|id| self.get(id)) else {
            let is_starred = self.stars.iter().any(|star| is_own(top_level(&star.0)));
            return (is_starred || name.id == "super").then_some(&name.id);
        };
        match self.target(binding) {
            Some(target) => is_own(target.root()).then(|| target.as_str()),
            None => (binding.scope == ScopeId::MODULE || matches!(binding.name, "self" | "cls"))
                .then_some(binding.name),
        }
    }
}
