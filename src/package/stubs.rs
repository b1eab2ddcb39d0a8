//! Joins a stub with the source that it describes. Stubs lag behind, and get corrected.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::layout::Role;
use super::module::{ModuleEntry, ModuleFile, Object};
use super::mro::Mro;
use super::resolve::{Package, Resolution};
use crate::python::interface::symbols::{Class, Definition, Function, Reference, Scope, Symbol};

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
}

/// Completes each function that a stub spells out while its source imports it.
pub fn complete_imported(package: &mut Package) {
    let mut found = Vec::new();
    for (module, entry) in &package.modules {
        let Some((stub, _)) = entry.parsed().find(|(_, file)| file.role == Role::Stub) else {
            continue;
        };
        for (name, symbol) in &stub.names {
            if matches!(&symbol.definition, Definition::Function(it) if it.source.is_none())
                && let Some(object) = imported(package, entry, name)
                && let Definition::Function(written) = &object.symbol.definition
                && (written.source.is_some() || !object.path.ends_with(".pyi"))
            {
                let place =
                    written.source.clone().unwrap_or((object.path.into(), object.symbol.line));
                found.push((module.clone(), name.clone(), written.clone(), place));
            }
        }
    }
    for (module, name, written, (path, line)) in found {
        if let Some(entry) = package.modules.get_mut(&module)
            && let Some(ModuleFile { symbols: Ok(stub), .. }) = entry.files.first_mut()
            && let Some(symbol) = Arc::make_mut(stub).names.get_mut(&name)
            && let Definition::Function(function) = &mut symbol.definition
        {
            complete_function(function, &written, &path, line);
        }
    }
}

/// Drops each method that a stub declares, and that neither the source nor any base has.
pub fn drop_stale_methods(package: &mut Package) {
    let mut stale = Vec::new();
    for (module, entry) in &package.modules {
        let stub = entry.parsed().find(|(_, file)| file.role == Role::Stub);
        let (Some((stub, file)), Some((source, _))) = (stub, entry.source()) else { continue };
        for (name, symbol) in &stub.names {
            if let Some(Definition::Class(written)) =
                source.names.get(name).map(|it| &it.definition)
                && let Some(mro) = Mro::of(package, Object { symbol, path: &file.path })
            {
                let methods = stale_methods(&mro, written);
                if !methods.is_empty() {
                    stale.push((module.clone(), name.clone(), methods));
                }
            }
        }
    }
    for (module, name, methods) in stale {
        if let Some(entry) = package.modules.get_mut(&module)
            && let Some(ModuleFile { symbols: Ok(stub), .. }) = entry.files.first_mut()
            && let Some(symbol) = Arc::make_mut(stub).names.get_mut(&name)
            && let Definition::Class(class) = &mut symbol.definition
        {
            class.members.retain(|name, _| !methods.contains(name));
        }
    }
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
fn imported<'a>(package: &'a Package, entry: &'a ModuleEntry, name: &str) -> Option<Object<'a>> {
    let resolution = match entry.source()?.0.names.get(name).map(|symbol| &symbol.definition) {
        Some(Definition::Import(target) | Definition::Alias(target)) => package.resolve(target),
        Some(_) => return None,
        None => package.find_bound(entry.starred.get(name)?, name),
    };
    let Resolution::Object(object) = resolution else { return None };
    Some(object)
}
