//! Joins a stub with the source that it describes. Stubs lag behind, and get corrected.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{ModuleRef, Mro, Object, Resolution};
use crate::python::interface::symbols::{
    Class, Definition, Function, Module, Reference, Scope, Symbol,
};

/// A stub gives the types, but the source says which parameters and members there are.
pub fn corrected(module: ModuleRef, stub: &Arc<Module>) -> Arc<Module> {
    let mut stub = stub.clone();
    let Some((source, file)) = module.source() else { return stub };
    let Some(uncorrected) = &module.package.uncorrected else {
        complete(&mut Arc::make_mut(&mut stub).names, &source.names, &file.path.as_str().into());
        return stub;
    };
    let module = uncorrected.module_by_id(module.id);
    let Some(completed) = module.stub() else { return stub };
    stub = completed.clone();
    for (at, object) in module.bindings().take(completed.names.len()).enumerate() {
        let written = source.names.get(object.name).map(|symbol| &symbol.definition);
        let correction = without_stale_methods(module, object, written)
            .or_else(|| completed_import(module, object));
        if let Some(definition) = correction {
            Arc::make_mut(&mut stub).names[at].definition = definition;
        }
    }
    stub
}

/// `path` is the member that holds the source.
fn complete(stub: &mut Scope, source: &Scope, path: &Arc<str>) {
    for (name, declared) in stub {
        let Some(symbol) = source.get(name) else { continue };
        declared.writing = symbol.writing;
        match (&mut declared.definition, &symbol.definition) {
            (Definition::Class(class), Definition::Class(written)) => {
                let class = class.make_mut();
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
                class.members.sort_unstable_keys();
            }
            (Definition::Function(function), Definition::Function(written)) => {
                complete_function(function, written, path, symbol.line);
            }
            (Definition::Attribute(property), Definition::Attribute(written)) => {
                property.getter.clone_from(&written.getter);
            }
            _ => {}
        }
    }
}

fn complete_function(function: &mut Function, written: &Function, path: &Arc<str>, line: u32) {
    let typed = std::mem::replace(&mut function.parameters, written.parameters.clone());
    // In reverse, so that the first of two parameters with one name is kept.
    let typed: BTreeMap<_, _> = typed.iter().rev().map(|typed| (&typed.name, typed)).collect();
    for parameter in &mut function.parameters {
        parameter.path = Some(path.clone());
        if parameter.annotation.is_none()
            && let Some(typed) = typed.get(&parameter.name)
        {
            parameter.annotation = typed.annotation.clone();
            parameter.stub_line = Some(typed.line);
        }
    }
    function.source = Some((path.clone(), line));
    function.body = written.body.clone();
    function.is_overloaded = written.is_overloaded;
    function.implementation.clone_from(&written.implementation);
}

/// A function that a stub spells out while its source imports it.
fn completed_import(module: ModuleRef, declared: Object) -> Option<Definition> {
    let Definition::Function(function) = &declared.symbol.definition else { return None };
    let object = imported(module, declared.name).filter(|_| function.source.is_none())?;
    let Definition::Function(written) = &object.symbol.definition else { return None };
    let own_place =
        (!object.path.ends_with(".pyi")).then(|| (object.path.into(), object.symbol.line));
    let (path, line) = written.source.clone().or(own_place)?;
    let mut function = function.clone();
    complete_function(&mut function, written, &path, line);
    Some(Definition::Function(function))
}

/// A class without the methods that its stub declares, and that neither the source nor a base has.
fn without_stale_methods(
    module: ModuleRef,
    declared: Object,
    written: Option<&Definition>,
) -> Option<Definition> {
    let Definition::Class(written) = written? else { return None };
    let mro = Mro::of(module.package, declared)?;
    let stale = Some(stale_methods(&mro, written)).filter(|stale| !stale.is_empty())?;
    let mut class = mro.class().clone();
    class.members.retain(|name, _| !stale.contains(name));
    Some(Definition::Class(class.into()))
}

fn stale_methods(declared: &Mro, written: &Class) -> BTreeSet<Box<str>> {
    let is_declared = |base: &Reference| declared.ancestors.contains(base.last_name());
    let inherits =
        |name: &str| declared.classes[1..].iter().any(|(base, _)| base.members.contains_key(name));
    // A base that the stub leaves out may have any method.
    if !written.bases.iter().all(|base| base.as_ref().is_some_and(is_declared))
        || written.members.contains_key("__getattr__")
        || inherits("__getattr__")
    {
        return BTreeSet::new();
    }
    let stale = declared.class().members.iter().filter(|(name, member)| {
        matches!(member.definition, Definition::Function(_))
            && !name.starts_with('_')
            && !written.members.contains_key(*name)
            && !inherits(name)
            && declared.has_only_written(name)
    });
    stale.map(|(name, _)| name.clone()).collect()
}

/// What the source of a module gets from another under this name.
fn imported<'a>(entry: ModuleRef<'a>, name: &str) -> Option<Object<'a>> {
    let package = entry.package;
    let resolution = match entry.source()?.0.names.get(name).map(|symbol| &symbol.definition) {
        Some(Definition::Import(target) | Definition::Alias(target)) => package.resolve(target),
        Some(_) => return None,
        None => package.find_bound(entry.starred(name)?.origin.name, name),
    };
    let Resolution::Object(object) = resolution else { return None };
    Some(object)
}
