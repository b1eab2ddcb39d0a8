//! Where the things that `--object` asks for are defined, on both sides.

use std::collections::{BTreeMap, BTreeSet};

use crate::package::{Mro, Object, Package, Resolution, Role, enclosing, split_last};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols;
use crate::python::last_part;
use crate::report::{Definition, DefinitionStatus, MOST_SUGGESTIONS};
use crate::text::wildcard;

/// Where something is defined.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub path: String,
    /// The end of its name in its module, such as `Class.method`. It is empty for the module.
    pub name: String,
    /// One of its lines, if that is known. It tells apart the classes that have one last name.
    pub line: Option<u32>,
    pub is_variable: bool,
}

/// Each thing that a name or a glob leads to on both sides, with the name that led there.
/// `changed` tells where things moved.
pub fn find(
    pattern: &str,
    packages: Pair<&Package>,
    changed: &[Definition],
) -> BTreeMap<Pair<Option<Site>>, String> {
    let mut moves = BTreeMap::new();
    for sites in changed.iter().filter(|it| it.old_object.is_some()).map(sites_of) {
        for side in Side::BOTH {
            moves.extend(sites[side].clone().map(|it| ((side, it.path, it.name), sites.clone())));
        }
    }
    let mut found = BTreeMap::new();
    let names: BTreeSet<String> = packages.into_iter().flat_map(|it| expand(pattern, it)).collect();
    for name in names {
        let sites = packages.map(|package| site(package, &name));
        let moved = |side: Side| {
            let site = sites[side].clone().filter(|_| sites[side.other()].is_none())?;
            moves.get(&(side, site.path, site.name)).cloned()
        };
        if sites != Pair::default() {
            found.insert(Side::BOTH.into_iter().find_map(moved).unwrap_or(sites), name);
        }
    }
    if found.is_empty() || pattern.contains('*') {
        let is_asked = |it: &&Definition| {
            [Some(&it.object), it.old_object.as_ref()]
                .into_iter()
                .flatten()
                .any(|name| wildcard::matches(pattern, name))
        };
        found.extend(changed.iter().filter(is_asked).map(|it| (sites_of(it), it.object.clone())));
    }
    found
}

/// The names that a glob's last part matches, in what the parts before it lead to.
fn expand(pattern: &str, package: &Package) -> Vec<String> {
    let Some((owner, last)) = pattern.rsplit_once('.').filter(|it| it.1.contains('*')) else {
        return vec![pattern.to_owned()];
    };
    let inside = members(package, owner).into_iter().filter(|name| wildcard::matches(last, name));
    inside.map(|name| format!("{owner}.{name}")).collect()
}

fn members<'a>(package: &'a Package, owner: &str) -> BTreeSet<&'a str> {
    match resolve(package, owner) {
        Some((Resolution::Module(module), _)) => package.public_names(module),
        Some((Resolution::Object(object), _)) => {
            let classes = Mro::of(package, object).into_iter().flat_map(|it| it.classes);
            classes.flat_map(|(_, class)| class.members()).map(|member| member.name).collect()
        }
        _ => BTreeSet::new(),
    }
}

/// What a dotted name leads to, with the class that defines it if it is a member.
fn resolve<'a>(package: &'a Package, dotted: &str) -> Option<(Resolution<'a>, Option<Object<'a>>)> {
    let start = enclosing(dotted).find_map(|name| package.module(name))?;
    let (mut found, mut owner) = (Resolution::Module(start.name), None);
    for name in dotted[start.name.len()..].split('.').skip(1) {
        found = match found {
            Resolution::Module(module) => package.find(module, name),
            Resolution::Object(object) => {
                let mut classes = Mro::of(package, object)?.classes.into_iter();
                let (class, member) = classes.find_map(|(_, it)| Some((it, it.member(name)?)))?;
                owner = Some(class);
                Resolution::Object(member)
            }
            _ => return None,
        };
    }
    Some((found, owner))
}

fn site(package: &Package, dotted: &str) -> Option<Site> {
    let in_module = |module: &str, name: &str| {
        let module = package.module(module)?;
        let file =
            module.source_file().or(module.files().iter().find(|it| it.role == Role::Stub))?;
        Some(Site {
            path: file.path.clone(),
            name: name.to_owned(),
            line: None,
            is_variable: !name.is_empty(),
        })
    };
    match resolve(package, dotted) {
        Some((Resolution::Module(module), _)) => in_module(module, ""),
        Some((Resolution::Object(object), owner)) => {
            let is_variable = matches!(&object.symbol.definition, symbols::Definition::Attribute(it) if it.getter.is_none());
            // Beside its stub, it is the source that runs.
            let source = package.module_by_id(object.module).source();
            let source = source
                .filter(|(module, _)| module.names.contains_key(owner.unwrap_or(object).name));
            let path = source.map_or(object.path, |(_, file)| &file.path);
            let name = owner.map_or_else(
                || object.name.to_owned(),
                |it| format!("{}.{}", it.name, object.name),
            );
            let line = (path == object.path).then_some(object.symbol.line);
            Some(Site { path: path.to_owned(), name, line, is_variable })
        }
        // What has no source here, such as an import from another project, has its statement.
        _ => {
            let (module, name) = split_last(dotted);
            let entry = package.module(module)?;
            let is_bound =
                entry.binding(name).is_some() || (name == "__all__" && entry.exports().is_some());
            in_module(module, name).filter(|_| is_bound)
        }
    }
}

fn sites_of(definition: &Definition) -> Pair<Option<Site>> {
    let site = |path: &str, dotted: &str, module: u32| Site {
        path: path.to_owned(),
        name: dotted.get(module as usize + 1..).unwrap_or_default().to_owned(),
        line: None,
        is_variable: false,
    };
    let Definition { object, old_object, path, old_path, module_lengths, change, .. } = definition;
    let old = old_path
        .as_ref()
        .map(|it| site(it, old_object.as_ref().unwrap_or(object), module_lengths.old));
    Pair::new(
        old,
        (*change != DefinitionStatus::Removed).then(|| site(path, object, module_lengths.new)),
    )
}

/// The names that come nearest to one that leads nowhere.
pub fn nearest(
    pattern: &str,
    packages: Pair<&Package>,
    changed: &[Definition],
) -> Vec<(usize, String)> {
    let mut names = BTreeSet::from_iter(changed.iter().map(|it| it.object.clone()));
    for package in packages {
        let owner = enclosing(pattern).find(|name| site(package, name).is_some());
        let owners = owner.into_iter().chain(package.top_level_names().map(String::as_str));
        for owner in owners {
            for name in members(package, owner).into_iter().map(|it| format!("{owner}.{it}")) {
                let inner = members(package, &name).into_iter().map(|it| format!("{name}.{it}"));
                names.extend(inner.collect::<Vec<_>>());
                names.insert(name);
            }
        }
        names.extend(package.modules.keys().cloned());
    }
    let distance = |name: &str| {
        let (typed, name) = (pattern.to_lowercase(), name.to_lowercase());
        let tail = name.rsplitn(typed.split('.').count() + 1, '.').last().map_or(0, str::len);
        let ending =
            name.get(tail + 1..).filter(|it| it.matches('.').count() == typed.matches('.').count());
        let of = |name: &str| strsim::damerau_levenshtein(&typed, name);
        let last = strsim::damerau_levenshtein(last_part(&typed), last_part(&name));
        2 * last + ending.map_or(usize::MAX, of).min(of(&name))
    };
    let mut names = Vec::from_iter(names.into_iter().map(|name| (distance(&name), name)));
    names.sort();
    names.truncate(MOST_SUGGESTIONS);
    names
}

impl Site {
    pub fn dotted(&self, module: &str) -> String {
        [module, &self.name].join(".").trim_end_matches('.').to_owned()
    }

    pub fn whole_module(&self) -> Self {
        Self { name: String::new(), line: None, is_variable: false, ..self.clone() }
    }
}
