//! Joins a stub with the source that it describes. Stubs lag behind, and get corrected.

use std::collections::BTreeMap;

use crate::python::symbols::{Definition, Scope, Symbol};

pub fn complete(stub: &mut Scope, source: &Scope) {
    for (name, declared) in stub {
        match (&mut declared.definition, source.get(name).map(|symbol| &symbol.definition)) {
            (Definition::Class(class), Some(Definition::Class(written))) => {
                complete(&mut class.members, &written.members);
                for (name, member) in &written.members {
                    class
                        .members
                        .entry(name.clone())
                        .or_insert_with(|| Symbol { line: declared.line, ..member.clone() });
                }
            }
            (Definition::Function(function), Some(Definition::Function(written))) => {
                let typed = std::mem::replace(&mut function.parameters, written.parameters.clone());
                // In reverse, so that the first of two parameters with one name is kept.
                let typed: BTreeMap<_, _> =
                    typed.iter().rev().map(|typed| (&typed.name, typed)).collect();
                for parameter in function
                    .parameters
                    .iter_mut()
                    .filter(|parameter| parameter.annotation.is_none())
                {
                    let same = typed.get(&parameter.name);
                    parameter.annotation = same.and_then(|typed| typed.annotation.clone());
                }
                function.is_overloaded = written.is_overloaded;
            }
            _ => {}
        }
    }
}
