//! Joins a stub with the source that it describes. Stubs lag behind, and get corrected.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::python::symbols::{Definition, Scope, Symbol};

/// `path` is the member that holds the source.
pub fn complete(stub: &mut Scope, source: &Scope, path: &Arc<str>) {
    for (name, declared) in stub {
        let Some(symbol) = source.get(name) else { continue };
        declared.writing = symbol.writing;
        match (&mut declared.definition, &symbol.definition) {
            (Definition::Class(class), Definition::Class(written)) => {
                // Without a base, nothing but the source can give a method that the stub declares.
                if written.bases.is_empty() && !written.members.contains_key("__getattr__") {
                    class.members.retain(|name, member| {
                        written.members.contains_key(name)
                            || name.starts_with('_')
                            || !matches!(member.definition, Definition::Function(_))
                    });
                }
                // `@final` is for type checkers, but the rest is what the source does when it runs.
                let declared = std::mem::replace(&mut class.traits, written.traits.clone());
                class.traits.is_final |= declared.is_final;
                class.traits.final_members.extend(declared.final_members);
                complete(&mut class.members, &written.members, path);
                for (name, member) in &written.members {
                    class
                        .members
                        .entry(name.clone())
                        .or_insert_with(|| Symbol { path: Some(path.clone()), ..member.clone() });
                }
            }
            (Definition::Function(function), Definition::Function(written)) => {
                let typed = std::mem::replace(&mut function.parameters, written.parameters.clone());
                // In reverse, so that the first of two parameters with one name is kept.
                let typed: BTreeMap<_, _> =
                    typed.iter().rev().map(|typed| (&typed.name, typed)).collect();
                for parameter in &mut function.parameters {
                    parameter.path = Some(path.clone());
                    if parameter.annotation.is_none()
                        && let Some(typed) = typed.get(&parameter.name)
                    {
                        parameter.annotation = typed.annotation.clone();
                        parameter.stub_line = Some(typed.line);
                    }
                }
                function.source = Some((path.clone(), symbol.line));
                function.body = written.body.clone();
                function.is_overloaded = written.is_overloaded;
            }
            _ => {}
        }
    }
}
