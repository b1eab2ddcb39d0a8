//! The definitions that `--object` asks for: where each is on both sides, and its lines alone.

use std::collections::BTreeSet;
use std::ops::Range;

use super::file::{At, File, Source};
use super::ledger::Ledger;
use super::{Definitions, finish, settle_the_rest};
use crate::checks::api::Private;
use crate::diff::text::Lines;
use crate::package::{Mro, Object, Package, Resolution, Role, enclosing};
use crate::pair::{Pair, Side};
use crate::python::blocks::{Block, Blocks};
use crate::python::interface::symbols;
use crate::python::last_part;
use crate::report::{Definition, DefinitionKind, DefinitionStatus, FileChange, MOST_SUGGESTIONS};
use crate::text::wildcard;

/// Where something is defined.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub path: String,
    /// The end of its name in its module, such as `Class.method`. It is empty for the module.
    name: String,
    /// The line that sets it, if it is a variable.
    variable: Option<u32>,
}

/// Each thing that a name or a glob leads to, on both sides. `changed` tells where things moved.
pub fn find(
    pattern: &str,
    packages: Pair<&Package>,
    changed: &[Definition],
) -> BTreeSet<Pair<Option<Site>>> {
    let mut found = BTreeSet::new();
    let names: BTreeSet<String> = packages.into_iter().flat_map(|it| expand(pattern, it)).collect();
    for name in names {
        let mut sites = packages.map(|package| site(package, &name));
        for side in Side::BOTH {
            if sites[side.other()].is_none()
                && let Some(known) = changed.iter().find(|it| is_at(it, side, sites[side].as_ref()))
            {
                sites = sites_of(known);
            }
        }
        if sites != Pair::default() {
            found.insert(sites);
        }
    }
    if found.is_empty() || pattern.contains('*') {
        let is_asked = |it: &&Definition| {
            [Some(&it.object), it.old_object.as_ref()]
                .into_iter()
                .flatten()
                .any(|name| wildcard::matches(pattern, name))
        };
        found.extend(changed.iter().filter(is_asked).map(sites_of));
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
    match resolve(package, dotted)? {
        (Resolution::Module(module), _) => {
            let module = package.module(module)?;
            let file =
                module.source_file().or(module.files().iter().find(|it| it.role == Role::Stub))?;
            Some(Site { path: file.path.clone(), name: String::new(), variable: None })
        }
        (Resolution::Object(object), owner) => {
            // Beside its stub, it is the source that runs.
            let top = owner.unwrap_or(object).name;
            let source = package.module_by_id(object.module).source();
            let source = source.filter(|(module, _)| module.names.contains_key(top));
            let is_variable = matches!(&object.symbol.definition, symbols::Definition::Attribute(it) if it.getter.is_none());
            let path = source.filter(|_| !is_variable).map_or(object.path, |(_, file)| &file.path);
            let name = owner.map_or_else(
                || object.name.to_owned(),
                |it| format!("{}.{}", it.name, object.name),
            );
            Some(Site {
                path: path.to_owned(),
                name,
                variable: is_variable.then_some(object.symbol.line),
            })
        }
        _ => None,
    }
}

fn sites_of(definition: &Definition) -> Pair<Option<Site>> {
    let site = |path: &str, dotted: &str, module: u32| Site {
        path: path.to_owned(),
        name: dotted.get(module as usize + 1..).unwrap_or_default().to_owned(),
        variable: None,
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

fn is_at(definition: &Definition, side: Side, site: Option<&Site>) -> bool {
    let path =
        if side == Side::Old { definition.old_path.as_ref() } else { Some(&definition.path) };
    site.is_some_and(|site| {
        path == Some(&site.path) && sites_of(definition)[side].as_ref() == Some(site)
    })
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
    /// Leaves only its own blocks in the module. Gives their lines, or `None` if it isn't there.
    pub fn cut_out(&self, blocks: &mut Blocks) -> Option<Range<u32>> {
        if self.name.is_empty() {
            return Some(blocks.all[0].span.clone());
        }
        let mut module = Block {
            members: Vec::new(),
            lines: Vec::new(),
            reads: Vec::new(),
            ..blocks.all[0].clone()
        };
        let is_named =
            |it: &Block| it.name.strip_suffix(&self.name).is_some_and(|outer| outer.ends_with('.'));
        let named = blocks.all.iter().position(|it| *it.name == self.name);
        let Some(root) = named.or_else(|| blocks.all.iter().position(is_named)) else {
            let line = self.variable?.checked_sub(1)?;
            let mut lines = blocks.all.iter().flat_map(|block| &block.lines);
            module.lines.push(lines.find(|it| it.physical.contains(&line))?.clone());
            let span = module.lines[0].physical.clone();
            blocks.all = vec![module];
            return Some(span);
        };
        let mut kept = blocks.subtree(root);
        kept.sort_unstable();
        let place = |old: usize| kept.binary_search(&old).map_or(0, |at| at + 1);
        let mut all = vec![module];
        for &at in &kept {
            let mut block = blocks.all[at].clone();
            block.parent = place(block.parent);
            block.members.iter_mut().for_each(|member| *member = place(*member));
            all.push(block);
        }
        blocks.all = all;
        Some(blocks.all[1].span.clone())
    }

    pub fn is_variable(&self) -> bool {
        self.variable.is_some()
    }

    pub fn dotted(&self, module: &str) -> String {
        [module, &self.name].join(".").trim_end_matches('.').to_owned()
    }
}

/// Compares two things that were cut out, whatever their names.
pub fn compare(
    row: &FileChange,
    sources: Pair<Option<Source>>,
    old_text: Lines,
    packages: Pair<&Package>,
) -> Definitions {
    let mut files = vec![File::new(row, sources, Some(old_text))];
    let counts = files[0].halves.as_ref().map(|it| it.blocks.all.len());
    let is_whole = |side: Side| {
        files[0].halves[side].blocks.all.first().is_some_and(|it| !it.members.is_empty())
    };
    let is_inner = Side::BOTH.into_iter().any(|side| counts[side] > 1 && !is_whole(side));
    let mut ledger = Ledger(&mut files);
    for block in 0..counts.old.min(counts.new).min(1 + usize::from(is_inner)) {
        let at = At { file: 0, block };
        ledger.pair(Pair::new(at, at));
    }
    settle_the_rest(&mut ledger, packages);
    let mut definitions = finish(files, packages, Private::default());
    definitions.list.retain(|it| !is_inner || it.kind != DefinitionKind::Module);
    definitions.list.iter_mut().for_each(|it| it.is_implied &= !is_inner);
    definitions
}
