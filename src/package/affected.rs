//! Which modules and names can differ between two packages.
//!
//! A name is affected if its definition differs, or if that refers to an affected name: as a base,
//! an alias, a type, a callee or a helper that warns. An unchanged file is parsed only if its text
//! has such a name, and its own names may then be affected in turn.
//!
//! Names are taken without their modules, so a new `a.run` makes every `run` affected. That only
//! costs a comparison, and it follows a name through any import without resolving it.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use rayon::prelude::*;

use super::dotted::enclosing;
use super::equality::same_symbol;
use super::file::ModuleFile;
use super::references::References;
use super::{ModuleRef, Object, Package, Role};
use crate::pair::Pair;
use crate::python::interface::symbols::{Module, Reference};
use crate::python::{last_part, top_level};

/// A module needs one of these words to get a `__getattr__`, by a statement or through its globals.
const GETATTR_WORDS: [&str; 5] = ["__getattr__", "globals", "locals", "modules", "vars"];
/// Each round searches all unparsed text, so after this many it is cheaper to parse the rest.
const ROUNDS: usize = 8;

#[derive(Default)]
pub struct Affected<'a> {
    /// Those that changed, or that may hold an affected name.
    pub modules: BTreeSet<&'a str>,
    /// Those of which any name may differ.
    whole_modules: HashSet<&'a str>,
    names: HashSet<&'a str>,
    /// The only names of modules that are of interest, if not all are.
    pub asked: Option<HashSet<&'a str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node<'a> {
    Name(&'a str),
    /// Any name of this module.
    Module(&'a str),
}

/// What one module adds to the graph.
#[derive(Default)]
struct Part<'a> {
    changed: Vec<Node<'a>>,
    /// A node, and one that depends on it.
    edges: Vec<(Node<'a>, Node<'a>)>,
}

impl<'a> Affected<'a> {
    /// Call it before asking either package anything, so that it doesn't depend on what is parsed.
    pub fn between(packages: Pair<&'a Package>) -> Self {
        let all = Self::all_modules(packages);
        let roots: HashSet<&str> = all.iter().map(|name| top_level(name)).collect();
        let sides = |name: &str| packages.map(|package| package.module(name));
        let (mut unread, mut due): (Vec<&str>, Vec<&str>) =
            all.into_iter().partition(|name| sides(name).both().is_some_and(is_unchanged));
        let mut affected = Self::default();
        let mut dependents: HashMap<Node, Vec<Node>> = HashMap::default();
        let mut is_first = true;
        for round in 1.. {
            let parts: Vec<Part> =
                due.par_iter().map(|it| Part::of(it, sides(it), &roots)).collect();
            affected.modules.extend(due);
            let words = affected.spread(parts, &mut dependents);
            if words.is_empty() && !is_first {
                break;
            }
            let is_due = |name: &&str| {
                let is_inside = enclosing(name).any(|it| affected.whole_modules.contains(it));
                let search = |text: &[u8]| {
                    round > ROUNDS
                        || is_inside
                        || (is_first && has_star_import(text))
                        || has_word(text, |word| {
                            words.contains(word) || (is_first && GETATTR_WORDS.contains(&word))
                        })
                };
                let mut files = sides(name).old.into_iter().flat_map(ModuleRef::files);
                files.any(|file| file.role != Role::Native && file.symbols.may_mention(search))
            };
            (due, unread) = unread.into_par_iter().partition(is_due);
            is_first = false;
        }
        affected
    }

    /// For the tests that check the shortcuts against the full work.
    #[cfg(test)]
    pub fn everything(packages: Pair<&'a Package>) -> Self {
        let modules = Self::all_modules(packages);
        let whole_modules = modules.iter().copied().collect();
        Self { modules, whole_modules, ..Self::default() }
    }

    fn all_modules(packages: Pair<&'a Package>) -> BTreeSet<&'a str> {
        packages.into_iter().flat_map(|it| it.modules.keys()).map(String::as_str).collect()
    }

    /// Adds all that the parts show to be affected, and gives the names that are new.
    fn spread(
        &mut self,
        parts: Vec<Part<'a>>,
        dependents: &mut HashMap<Node<'a>, Vec<Node<'a>>>,
    ) -> HashSet<&'a str> {
        let mut pending = Vec::new();
        for Part { changed, edges } in parts {
            pending.extend(changed);
            for (cause, dependent) in edges {
                match self.has(cause) {
                    true => pending.push(dependent),
                    false => dependents.entry(cause).or_default().push(dependent),
                }
            }
        }
        let mut new_names = HashSet::default();
        while let Some(node) = pending.pop() {
            match node {
                Node::Name(name) if self.names.insert(name) => _ = new_names.insert(name),
                Node::Module(module) if self.whole_modules.insert(module) => {
                    new_names.insert(last_part(module));
                    pending.push(Node::Name(last_part(module)));
                }
                _ => continue,
            }
            pending.extend(dependents.remove(&node).into_iter().flatten());
        }
        new_names
    }

    fn has(&self, node: Node) -> bool {
        match node {
            Node::Name(name) => self.names.contains(name),
            Node::Module(module) => self.whole_modules.contains(module),
        }
    }

    /// Whether what this reference leads to may differ.
    pub fn reaches(&self, reference: &Reference) -> bool {
        nodes(reference).any(|node| self.has(node))
    }

    /// The public names of a module that may differ on the other side.
    pub fn public_names(&self, module: ModuleRef<'a>) -> BTreeSet<&'a str> {
        let is_whole = self.whole_modules.contains(module.name);
        let Some(asked) = &self.asked else {
            return module.public_names_among((!is_whole).then_some(&self.names));
        };
        let mut names = module.public_names_among(Some(asked));
        names.retain(|name| is_whole || self.names.contains(name));
        names
    }

    /// Whether two members of a class say the same, and depend on nothing that may differ.
    pub fn spares(&self, Pair { old, new }: Pair<Object>) -> bool {
        old.path == new.path && same_symbol(old.symbol, new.symbol) && {
            let References { named, calls_methods } = References::of(&new.symbol.definition);
            !calls_methods && !named.into_iter().any(|reference| self.reaches(reference))
        }
    }
}

impl<'a> Part<'a> {
    fn of(name: &'a str, sides: Pair<Option<ModuleRef<'a>>>, roots: &HashSet<&str>) -> Self {
        let whole = Self { changed: vec![Node::Module(name)], edges: Vec::new() };
        let Some(Pair { old, new }) = sides.both().filter(|&both| has_same_files(both)) else {
            return whole;
        };
        // A `__getattr__` computes the names that it looks up.
        if old.has_getattr() || new.has_getattr() {
            return whole;
        }
        let mut part = Self::default();
        for (old, new) in old.files().iter().zip(new.files()) {
            match (old.symbols.get(), new.symbols.get()) {
                (Ok(old), Ok(new)) if binds_alike(old, new) => part.add(Pair::new(old, new), roots),
                (Err(_), Err(_)) => {}
                _ => return whole,
            }
        }
        part.edges.extend(new.stars().map(|source| (Node::Module(source), Node::Module(name))));
        part
    }

    fn add(&mut self, Pair { old, new }: Pair<&'a Module>, roots: &HashSet<&str>) {
        let mut changed = Vec::new();
        for (name, symbol) in &new.names {
            if !old.names.get(name).is_some_and(|old| same_symbol(old, symbol)) {
                changed.push(&**name);
                continue;
            }
            let references = References::of(&symbol.definition).named.into_iter();
            let own = references.filter(|reference| roots.contains(top_level(&reference.module)));
            let causes: HashSet<Node> = own.flat_map(nodes).collect();
            self.edges.extend(causes.into_iter().map(|cause| (cause, Node::Name(name))));
        }
        changed.extend(old.names.keys().filter(|it| !new.names.contains_key(*it)).map(|it| &**it));
        for (old, new) in [
            (&old.unassigned, &new.unassigned),
            (&old.tools, &new.tools),
            (&old.used_imports, &new.used_imports),
        ] {
            changed.extend(old.symmetric_difference(new).map(|name| &**name));
        }
        if let (Some(old), Some(new)) = (&old.exports, &new.exports) {
            for (ours, theirs) in [(&old.names, &new.names), (&new.names, &old.names)] {
                changed.extend(ours.keys().filter(|it| !theirs.contains_key(*it)).map(|it| &**it));
            }
        }
        self.changed.extend(changed.into_iter().map(Node::Name));
    }
}

fn nodes(reference: &Reference) -> impl Iterator<Item = Node<'_>> {
    reference.path.iter().map(|name| Node::Name(name)).chain([Node::Module(&reference.module)])
}

fn has_same_files(Pair { old, new }: Pair<ModuleRef>) -> bool {
    let kind = |file: &ModuleFile| (file.role, file.name.is_package);
    old.files().iter().map(kind).eq(new.files().iter().map(kind))
}

fn is_unchanged(sides: Pair<ModuleRef>) -> bool {
    let mut files = sides.into_iter().flat_map(ModuleRef::files);
    has_same_files(sides) && files.all(|it| it.role == Role::Native || it.symbols.is_unchanged())
}

/// Whether both get their names in the same ways, so that these can be compared one by one.
fn binds_alike(old: &Module, new: &Module) -> bool {
    let is_partial = |module: &Module| module.exports.as_ref().map(|exports| exports.is_partial);
    (&old.stars, old.is_dynamic, is_partial(old)) == (&new.stars, new.is_dynamic, is_partial(new))
}

fn has_word(text: &[u8], is_wanted: impl Fn(&str) -> bool) -> bool {
    let words = str::from_utf8(text).unwrap_or_default();
    let mut start = 0;
    for (at, byte) in text.iter().chain(b" ").enumerate() {
        if !byte.is_ascii_alphanumeric() && *byte != b'_' {
            if at > start && words.get(start..at).is_none_or(&is_wanted) {
                return true;
            }
            start = at + 1;
        }
    }
    false
}

fn has_star_import(text: &[u8]) -> bool {
    memmem::find_iter(text, "import").any(|at| {
        let mut after = text[at + "import".len()..].iter();
        after.find(|byte| !byte.is_ascii_whitespace() && **byte != b'\\') == Some(&b'*')
    })
}
