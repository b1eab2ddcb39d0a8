//! Works out which of the user's modules pass the changed wheel on, and so which files to check.
//!
//! A module passes it on by binding a name that leads there: an import, an alias, a subclass, or
//! something that is declared as or made by one of those. Only such links are kept,
//! never the symbols.

use std::collections::BTreeSet;

use super::reading;
use super::skim::Skimmed;
use crate::python::interface::symbols::{Definition, Expression, Module, Reference, Shape};
use crate::python::top_level;

/// A name of a module, or all of them for `import *`, with one thing that it leads to.
struct Link {
    name: Option<Box<str>>,
    target: Target,
}

enum Target {
    Wheel,
    /// The user's file at this place, or one name in it.
    User(usize, Option<Box<str>>),
}

/// The names through which one module passes the wheel on.
#[derive(Default, Clone)]
struct Reexported {
    names: BTreeSet<Box<str>>,
    /// Whether an `import *` may bring it any such name.
    has_star: bool,
}

impl Reexported {
    fn any(&self) -> bool {
        self.has_star || !self.names.is_empty()
    }
}

/// For each file, whether another one imports it and may get the wheel from it.
/// `unparsed` gets the imported files of which that is unknown.
pub fn find(files: &[Skimmed], roots: &BTreeSet<String>, unparsed: &mut Vec<usize>) -> Vec<bool> {
    let mut importers = vec![Vec::new(); files.len()];
    for (at, file) in files.iter().enumerate() {
        for &(_, target) in file.imports.iter().filter(|(_, target)| *target != at) {
            importers[target].push(at);
        }
    }
    let is_imported = |at: &usize| !importers[*at].is_empty();
    unparsed.extend((0..files.len()).filter(|&at| files[at].fault.is_some()).filter(is_imported));
    let mut links: Vec<Option<Vec<Link>>> = files.iter().map(|_| None).collect();
    let mut passed = vec![Reexported::default(); files.len()];
    let mut due: BTreeSet<usize> = (0..files.len()).filter(|&at| files[at].names_wheel).collect();
    while !due.is_empty() {
        due.retain(is_imported);
        let unseen: Vec<usize> = due.iter().copied().filter(|&at| links[at].is_none()).collect();
        reading::preview(files, &unseen, |at, symbols| {
            unparsed.extend(symbols.is_none().then_some(at));
            links[at] = Some(symbols.map_or(Vec::new(), |it| links_of(it, at, files, roots)));
        });
        for at in std::mem::take(&mut due) {
            if follow(links[at].as_deref().unwrap_or_default(), at, &mut passed) {
                due.extend(importers[at].iter().chain([&at]));
            }
        }
    }
    passed.iter().map(Reexported::any).collect()
}

/// Adds the names that now lead to the wheel, and says whether there were any.
fn follow(links: &[Link], at: usize, passed: &mut [Reexported]) -> bool {
    let mut has_grown = false;
    for link in links {
        let leads_there = match &link.target {
            Target::Wheel => true,
            Target::User(file, None) => passed[*file].any(),
            Target::User(file, Some(name)) => {
                passed[*file].has_star || passed[*file].names.contains(name)
            }
        };
        if leads_there {
            has_grown |= match &link.name {
                Some(name) => passed[at].names.insert(name.clone()),
                None => !std::mem::replace(&mut passed[at].has_star, true),
            };
        }
    }
    has_grown
}

fn links_of(module: &Module, at: usize, files: &[Skimmed], roots: &BTreeSet<String>) -> Vec<Link> {
    let own = &files[at];
    let mut known: foldhash::HashMap<&str, usize> =
        own.imports.iter().map(|(name, file)| (&**name, *file)).collect();
    known.insert(&own.name.dotted, at);
    let targets_of = |dotted: &str| {
        let mut targets = Vec::new();
        let root = top_level(dotted);
        if roots.contains(root) && !own.shadowed.iter().any(|name| name == root) {
            targets.push(Target::Wheel);
        }
        // A package can bind the name of its own submodule to something else, so each level counts.
        for end in dotted.match_indices('.').map(|(end, _)| end).chain([dotted.len()]) {
            if let Some(&file) = known.get(&dotted[..end]) {
                targets.push(Target::User(file, dotted[end..].split('.').nth(1).map(Into::into)));
            }
        }
        targets
    };
    let mut links = Vec::new();
    for star in &module.stars {
        links.extend(targets_of(star).into_iter().map(|target| Link { name: None, target }));
    }
    for (name, symbol) in &module.names {
        let mut references = Vec::new();
        add_references(&symbol.definition, &mut references);
        for dotted in BTreeSet::from_iter(references.into_iter().map(Reference::dotted)) {
            let link = |target| Link { name: Some(name.clone()), target };
            links.extend(targets_of(&dotted).into_iter().map(link));
        }
    }
    links.shrink_to_fit();
    links
}

fn add_references<'a>(definition: &'a Definition, references: &mut Vec<&'a Reference>) {
    let mut declared: Option<&Expression> = None;
    match definition {
        Definition::Import(target) | Definition::Alias(target) => references.push(target),
        Definition::Function(function) => {
            declared = function.returns.as_deref();
            references.extend(&function.returned);
        }
        Definition::Attribute(attribute) => {
            declared = attribute.annotation.as_deref();
            references.extend(attribute.made_by.as_deref());
        }
        Definition::Class(class) => {
            references.extend(class.bases.iter().flatten());
            for member in class.members.values() {
                add_references(&member.definition, references);
            }
        }
    }
    let mut shapes: Vec<&Shape> = declared.iter().flat_map(|declared| &declared.shape).collect();
    while let Some(shape) = shapes.pop() {
        match shape {
            Shape::Named(name, arguments) => {
                references.push(name);
                shapes.extend(arguments);
            }
            Shape::Union(members) => shapes.extend(members),
            _ => {}
        }
    }
}
