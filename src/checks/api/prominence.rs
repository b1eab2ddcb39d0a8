//! Tells what a package offers to its users from what is merely reachable in it.
//!
//! Python can't hide a name, so this weighs what the authors did to advertise one. A change is as
//! prominent as the most prominent of its names.

use std::collections::HashSet;

use super::route::{Route, Routes};
use crate::package::{Object, enclosing, split_last};
use crate::python::interface::symbols::{Definition, Storage, Symbol};

/// Words in the name of a module that serves its own project: its tests, its build, its copies of
/// other projects, and its bridges between versions.
#[rustfmt::skip]
const BACKSTAGE_WORDS: &[&str] = &[
    "backports", "benchmarks", "compat", "distutils", "examples", "extern", "externals", "impl",
    "internal", "internals", "packages", "tests", "thirdparty", "vendor", "vendored",
];

/// Whole names of such modules.
const BACKSTAGE_NAMES: &[&str] = &["mypy", "setup", "six", "third_party"];

/// Names of a package of helpers. Users need some of them, and its `__all__` says which.
const HELPER_NAMES: &[&str] = &["helpers", "util", "utilities", "utils"];

/// Headings after which a README tells of the past, and so names internals too.
const HISTORY_HEADINGS: &[&str] =
    &["change log", "changelog", "changes", "release history", "release notes"];

/// How prominent a name is. A greater one goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    is_top_level: bool,
    is_deprecated: bool,
    is_exported: bool,
    is_in_readme: bool,
    /// Whether it is a module or directly in one, as against a member of a class.
    is_whole: bool,
}

pub struct Prominence<'a> {
    routes: &'a Routes<'a>,
    readme_names: HashSet<&'a str>,
}

impl<'a> Prominence<'a> {
    pub fn new(routes: &'a Routes<'a>, readme: &'a str) -> Self {
        Self { routes, readme_names: names_in_code(readme) }
    }

    /// `None` if the name is not offered. `is_deprecated` is for what the name itself can't tell,
    /// such as a warning about one parameter.
    pub fn rank(&self, name: &'a str, is_deprecated: bool) -> Option<Rank> {
        let route = self.routes.of(name.trim_end_matches(".__init__"))?;
        let depth = self.depth(route.module);
        let module_name = split_last(route.module).1;
        let is_in_readme = self.readme_names.contains(route.head.unwrap_or(module_name))
            && (depth == 0 || self.readme_names.contains(module_name));
        if (is_backstage(route.module, depth) && !(is_in_readme && depth > 0))
            || (!is_in_readme && self.is_borrowed(&route))
        {
            return None;
        }
        let rank = Rank {
            is_top_level: depth == 0,
            is_deprecated: is_deprecated || self.routes.own_deprecation(&route).is_some(),
            is_exported: route.head.is_some_and(|head| is_exported(&route, head)),
            is_in_readme,
            is_whole: route.members.is_none(),
        };
        // Nobody warns of a change to what has no users.
        let is_offered = rank.is_deprecated
            || match (route.head, route.members) {
                _ if !is_in_readme && self.is_unlisted_helper(&route, depth) => false,
                (Some(head), None) if is_bare_helper_constant(&route, head, depth) => is_in_readme,
                (None, _) => rank.is_advertised() || self.offers_anything(&route, depth),
                (Some(_), None) => rank.is_advertised() || is_presented(&route, depth),
                (Some(_), Some(members)) => self.offers_member(&route, members, rank, depth),
            };
        is_offered.then_some(rank)
    }

    /// How far a module is below its outermost package. A namespace, such as `zope`, is not one.
    fn depth(&self, module: &str) -> usize {
        let mut depth = 0;
        for (steps, name) in enclosing(module).enumerate() {
            if self.routes.package.has_module_file(name) {
                depth = steps;
            }
        }
        depth
    }

    /// Whether a package imports it only for its own code, from elsewhere or from private helpers.
    fn is_borrowed(&self, route: &Route) -> bool {
        let Some(head) =
            route.head.filter(|head| self.routes.package.is_for_own_use(route.module, head))
        else {
            return false;
        };
        let Some(Definition::Import(source)) =
            route.entry.binding(head).map(|it| &it.symbol.definition)
        else {
            return false;
        };
        let is_helper =
            |name: &str| HELPER_NAMES.contains(&name) || BACKSTAGE_WORDS.contains(&name);
        let is_outside = !enclosing(&source.module).any(|outer| outer == route.module);
        (is_outside && route.module.contains('.'))
            || split_last(&source.module).1.strip_prefix('_').is_some_and(is_helper)
    }

    /// Whether it is inside a package of helpers whose `__all__` passes over it and its module.
    fn is_unlisted_helper(&self, route: &Route, depth: usize) -> bool {
        let (package, module) = split_last(route.module);
        if depth < 2 || !is_for_helpers(package) {
            return false;
        }
        let Some(entry) = self.routes.package.module(package) else { return false };
        let Some(head) = route.head else { return false };
        entry.parsed().any(|(source, _)| source.exports.is_some())
            && !(entry.lists(module) || entry.lists(head) || route.entry.lists(head))
    }

    fn offers_anything(&self, module: &Route, depth: usize) -> bool {
        depth <= 1
            || self.routes.package.public_names(module.module).into_iter().any(|name| {
                let dotted = format!("{}.{name}", module.module);
                let route = self.routes.of(&dotted);
                route.is_some_and(|route| is_exported(&route, name) || is_presented(&route, depth))
            })
    }

    fn offers_member(&self, route: &Route<'a>, members: &str, class: Rank, depth: usize) -> bool {
        if !class.is_advertised() && !is_presented(route, depth) {
            return false;
        }
        let name = split_last(members).1;
        let Some(member) = self.routes.end(route) else { return class.is_advertised() };
        if member.symbol.writing.is_documented || route.object.is_some_and(|o| is_enum(o.symbol)) {
            return true;
        }
        match &member.symbol.definition {
            _ if class.is_in_readme && self.readme_names.contains(name) => true,
            Definition::Attribute(attribute) if attribute.storage == Storage::Variable => {
                let is_constant = name.starts_with(char::is_uppercase);
                let is_field = attribute.annotation.is_some();
                !is_constant && (class.is_top_level || (is_field && class.is_advertised()))
            }
            _ => class.is_advertised() || name.starts_with("__"),
        }
    }
}

impl Rank {
    fn is_advertised(self) -> bool {
        self.is_top_level || self.is_exported || self.is_in_readme
    }
}

/// Whether `__all__` lists the name, or a package re-exports it.
fn is_exported(route: &Route, name: &str) -> bool {
    let entry = route.entry;
    let mut lists = entry.parsed().filter_map(|(module, _)| module.exports.as_ref());
    if lists.any(|all| all.names.contains_key(name)) {
        return true;
    }
    let source = match entry.binding(name).map(|binding| &binding.symbol.definition) {
        Some(Definition::Import(target)) => target.dotted(),
        Some(_) => return false,
        None => match entry.starred(name) {
            Some(starred) => starred.source.name.to_owned(),
            None => return false,
        },
    };
    // What a package imports from a public module elsewhere is for its own use.
    let is_its_own = enclosing(&source).any(|outer| outer == route.module)
        || source.split('.').any(|part| part.starts_with('_'))
        || !route.module.contains('.');
    is_its_own && entry.is_package()
}

/// Whether a definition that nothing advertises is still written for users. Many packages have no
/// `__all__`, and their users import from the module that defines a thing.
fn is_presented(route: &Route, depth: usize) -> bool {
    let Some(object) = route.object.filter(|it| it.module == route.entry.id) else { return false };
    object.symbol.writing.is_documented
        || (depth <= 1 && matches!(object.symbol.definition, Definition::Class(_)))
}

fn is_for_helpers(module: &str) -> bool {
    HELPER_NAMES.contains(&split_last(module).1)
}

/// Helpers export flags such as `HAS_SNI` to the rest of their own package.
fn is_bare_helper_constant(route: &Route, name: &str, depth: usize) -> bool {
    depth > 0
        && is_for_helpers(route.module)
        && !name.contains(char::is_lowercase)
        && route.object.is_none_or(|Object { symbol, .. }| {
            matches!(symbol.definition, Definition::Attribute(_)) && !symbol.writing.is_documented
        })
}

fn is_enum(symbol: &Symbol) -> bool {
    let Definition::Class(class) = &symbol.definition else { return false };
    let mut bases = class.bases.iter().flatten();
    bases.any(|base| base.module == "enum")
}

/// The outermost package's own name says nothing: it may be a library for tests or builds.
fn is_backstage(module: &str, depth: usize) -> bool {
    if depth == 0 {
        return matches!(module, "setup" | "docs" | "examples" | "benchmarks");
    }
    let root = module.rsplit('.').nth(depth).unwrap_or_default();
    matches!(root, "docs" | "examples" | "benchmarks")
        || module.rsplit('.').take(depth).any(|part| {
            BACKSTAGE_NAMES.contains(&part)
                || part.starts_with("test_")
                || part.ends_with("_test")
                || part.split('_').any(|word| BACKSTAGE_WORDS.contains(&word))
        })
}

/// The words of a README that stand as code does: quoted, called, dotted or imported.
fn names_in_code(readme: &str) -> HashSet<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut names = HashSet::new();
    let mut lines = readme.lines().peekable();
    while let Some(line) = lines.next() {
        let is_underlined = lines.peek().is_some_and(|next| next.starts_with(['=', '-', '~']));
        let title = line.trim_matches(['#', ' ']);
        if (line.starts_with('#') || is_underlined)
            && HISTORY_HEADINGS.iter().any(|known| known.eq_ignore_ascii_case(title))
        {
            break;
        }
        let code = line.trim_start_matches([' ', '\t', '>', '|']);
        let is_import =
            code.starts_with("import ") || (code.starts_with("from ") && code.contains(" import "));
        let mut rest = line;
        while let Some(start) = rest.find(is_in_name) {
            let (before, from_name) = rest.split_at(start);
            let length = from_name.find(|c| !is_in_name(c)).unwrap_or(from_name.len());
            let (name, after) = from_name.split_at(length);
            let is_owner = after.strip_prefix('.').is_some_and(|next| next.starts_with(is_in_name));
            let is_marked = before.ends_with(['`', '.', '@']) || after.starts_with('(');
            if is_import || is_owner || is_marked {
                names.insert(name);
            }
            rest = after;
        }
    }
    names
}
