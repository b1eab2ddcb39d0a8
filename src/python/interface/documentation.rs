//! How each definition is written: whether it has a docstring, and a fingerprint of its code.

use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use super::symbols::{Definition, Scope};
use crate::python::fingerprint::fingerprint;
use crate::python::syntax::parsed::{ParsedModule, blocks, is_placeholder};

impl ParsedModule<'_> {
    /// Completes the symbols that were read from `body`.
    pub(in crate::python) fn note_writing(&self, body: &[Stmt], scope: &mut Scope) {
        for (index, statement) in body.iter().enumerate() {
            let (name, inside) = match statement {
                Stmt::FunctionDef(function) => (&function.name, &function.body[..]),
                Stmt::ClassDef(class) => (&class.name, &class.body[..]),
                _ => {
                    // Documentation tools take a string after an assignment as its docstring.
                    if body.get(index + 1).is_some_and(is_string)
                        && let Some(name) = assigned_name(statement)
                        && let Some(symbol) = scope.get_mut(name)
                    {
                        symbol.writing.is_documented = true;
                    }
                    for block in blocks(statement) {
                        self.note_writing(block, scope);
                    }
                    continue;
                }
            };
            let Some(symbol) = scope.get_mut(name.as_str()) else { continue };
            symbol.writing.is_documented |= inside.first().is_some_and(is_string);
            if inside.first().is_some_and(is_string) || !inside.iter().all(is_placeholder) {
                let after_name = TextRange::new(name.end(), statement.end());
                symbol.writing.fingerprint = Some(fingerprint(self.text_of(&after_name)));
            }
            if statement.is_class_def_stmt()
                && let Definition::Class(class) = &mut symbol.definition
            {
                self.note_writing(inside, &mut class.make_mut().members);
            }
        }
    }
}

fn assigned_name(statement: &Stmt) -> Option<&str> {
    let target = match statement {
        Stmt::Assign(assign) => assign.targets.first()?,
        Stmt::AnnAssign(assign) => &assign.target,
        _ => return None,
    };
    Some(&target.as_name_expr()?.id)
}

fn is_string(statement: &Stmt) -> bool {
    statement.as_expr_stmt().is_some_and(|statement| statement.value.is_string_literal_expr())
}
