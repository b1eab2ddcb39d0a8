//! Hatch selects files, adds those of `force-include`, and then renames them all by `sources`.

use foldhash::{HashMap, HashSet};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Value;

use super::Selection;
use crate::packaging::leaves_install_folder;
use crate::sides::source::Files;
use crate::sides::source::paths::{clean, holders, join, parent, within};
use crate::sides::source::pyproject::{Pyproject, pairs, strings};

/// The wheel's own settings come before those for every target.
const TABLES: [&str; 2] = ["tool.hatch.build.targets.wheel", "tool.hatch.build"];
/// The hooks that do no more than write one file, and the setting that names it.
const VERSION_HOOKS: [(&str, &str); 2] = [("vcs", "version-file"), ("version", "path")];

struct Rules<'a> {
    files: &'a Files<'a>,
    /// If there are any, `include` is not asked.
    only: HashSet<String>,
    include: Gitignore,
    exclude: Gitignore,
    artifacts: Gitignore,
    only_packages: bool,
    /// Folders, each with what replaces it at the start of a path.
    sources: HashMap<String, String>,
    forced: HashMap<String, String>,
}

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let tables = TABLES.map(|table| pyproject.get(table));
    let option = |key: &str| tables.iter().find_map(|table| (*table)?.get(key));
    let is_on = |key| option(key).and_then(Value::as_bool) == Some(true);
    let paths = |key| Vec::from_iter(strings(option(key)).map(clean));
    let forced = pairs(option("force-include")).map(|(from, to)| (clean(from), clean(to)));
    let forced: HashMap<_, _> = forced.collect();
    let (mut packages, only) = (paths("packages"), paths("only-include"));
    if packages.is_empty() && only.is_empty() && paths("include").is_empty() {
        packages.extend(default_package(files));
        if packages.is_empty() && forced.is_empty() && !is_on("bypass-selection") {
            return None;
        }
    }
    let rules = Rules {
        files,
        sources: sources(option("sources"), &packages),
        only: if only.is_empty() { packages } else { only }.into_iter().collect(),
        include: patterns(option("include"))?,
        exclude: patterns(option("exclude"))?,
        artifacts: patterns(option("artifacts"))?,
        only_packages: is_on("only-packages"),
        forced,
    };

    let mut generated = Vec::from_iter(rules.second_copies());
    // An artifact is a file that git ignores, so a checkout may lack it.
    let artifacts = paths("artifacts").into_iter().filter(|path| !files.has_folder(path));
    generated.extend(artifacts.map(|path| rules.place_if_written(&path)));
    let mut is_complete = true;
    let hooks = tables.iter().filter_map(|table| (*table)?.get("hooks")?.as_table());
    for (hook, settings) in hooks.flatten() {
        match VERSION_HOOKS.iter().find(|known| known.0 == hook) {
            Some((_, key)) => {
                generated.extend(
                    strings(settings.get(key)).map(|it| rules.place_if_written(&clean(it))),
                );
            }
            None => is_complete = false,
        }
    }
    // A forced file that the tree lacks was deleted, unless it lies outside or a hook may write it.
    for (from, to) in pairs(option("force-include")) {
        let is_absent = !files.has(&clean(from)) && !files.has_folder(&clean(from));
        if is_absent && (!is_complete || leaves_install_folder(from)) {
            generated.push(rules.rename(&clean(to)));
        }
    }
    Some(Selection { generated, ..Selection::new(is_complete, move |name| rules.place(name)) })
}

/// The package or module that is named as the project, or else the one folder that holds such a package.
fn default_package(files: &Files) -> Option<String> {
    let package_in = |root: &str| {
        let folder = join(root, files.namesake(root)?);
        files.has(&join(&folder, "__init__.py")).then_some(folder)
    };
    let module = || Some(format!("{}.py", files.namesake("")?)).filter(|it| files.has(it));
    let namespace = || {
        let packages = files.python.iter().filter_map(|name| name.strip_suffix("/__init__.py"));
        let mut tops = packages.filter_map(|package| package.split_once('/'));
        tops.find(|(_, name)| files.is_namesake(name)).map(|(top, _)| top.to_owned())
    };
    package_in("").or_else(|| package_in("src")).or_else(module).or_else(namespace)
}

fn sources(stated: Option<&Value>, packages: &[String]) -> HashMap<String, String> {
    let stated = strings(stated).map(|from| (from, "")).chain(pairs(stated));
    // Only the empty string stands for the root here. `.` matches nothing.
    let stated = stated.filter(|(from, _)| from.is_empty() || !clean(from).is_empty());
    let mut sources: HashMap<_, _> = stated.map(|(from, to)| (clean(from), clean(to))).collect();
    for package in packages {
        if !parent(package).is_empty() && !sources.contains_key(package) {
            sources.insert(parent(package).to_owned(), String::new());
        }
    }
    sources
}

fn patterns(list: Option<&Value>) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in strings(list) {
        // Braces are plain characters to git.
        builder.add_line(None, &pattern.replace('{', "[{]").replace('}', "[}]")).ok()?;
    }
    builder.build().ok()
}

fn matches(patterns: &Gitignore, name: &str) -> bool {
    let verdicts = holders(name).skip(1).map(|holder| patterns.matched(holder, holder != name));
    verdicts.filter(|verdict| !verdict.is_none()).last().is_some_and(|it| it.is_ignore())
}

impl Rules<'_> {
    fn place(&self, name: &str) -> Option<String> {
        if self.is_selected(name) { Some(self.rename(name)) } else { self.forced_place(name) }
    }

    fn is_selected(&self, name: &str) -> bool {
        // A forced file leaves its own place. A forced folder does so unless `only` names it.
        let leaves = |holder: &str| {
            self.forced.contains_key(holder)
                && (holder == name || (self.only.is_empty() && self.rename(holder) == holder))
        };
        let is_listed = holders(name).any(|holder| self.only.contains(holder));
        if holders(name).any(leaves) || !(is_listed || self.only.is_empty()) {
            return false;
        }
        let is_in_package = || self.files.has(&join(parent(name), "__init__.py"));
        self.only.contains(name)
            || matches(&self.artifacts, name)
            || ((is_listed || matches(&self.include, name))
                && !matches(&self.exclude, name)
                && (!self.only_packages || is_in_package()))
    }

    fn forced_place(&self, name: &str) -> Option<String> {
        let (from, to) = holders(name).filter_map(|it| self.forced.get_key_value(it)).last()?;
        Some(self.rename(&join(to, within(from, name)?)))
    }

    /// An artifact ships whatever is selected.
    fn place_if_written(&self, name: &str) -> String {
        self.forced_place(name).unwrap_or_else(|| self.rename(name))
    }

    /// Where `force-include` puts the modules that also ship in their own place.
    fn second_copies(&self) -> impl Iterator<Item = String> {
        let modules = self.files.python.iter();
        modules.filter_map(|name| self.forced_place(name).filter(|_| self.is_selected(name)))
    }

    /// Of the `sources` that hold a path, the outermost applies.
    fn rename(&self, path: &str) -> String {
        let moved = |from| Some(join(self.sources.get(from)?, within(from, path)?));
        holders(parent(path)).find_map(moved).unwrap_or_else(|| path.to_owned())
    }
}
