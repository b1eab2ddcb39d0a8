//! Which files of a lock's packages are worth judging: those that get loaded.
//!
//! Loading starts at what the user's code imports, or without a user at each project's main
//! package. It follows the imports that run when a module is imported, from one package to the next.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use regex::bytes::Regex;

use super::{Distribution, Finder, UserFile, Users};
use crate::packaging::normalize_name;
use crate::python::syntax::skim;
use crate::python::{self, stdlib, top_level};
use crate::{limits, ordered};

/// Top-level names that wheels ship beside their code, mostly by accident.
const BY_PRODUCTS: [&str; 6] = ["benchmarks", "doc", "docs", "example", "examples", "scripts"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Load {
    Never,
    /// Under a condition, or where its failure is caught.
    Maybe,
    Surely,
}

/// A file, with what it imports once that is read.
struct Module {
    file: UserFile,
    load: Load,
    imported: Option<python::Imported>,
    /// Whether the old lock had its package at another version, or not at all.
    is_new: bool,
}

/// `locked` holds the files of every package of the new lock.
///
/// A package that `is_new` never ran with the old version of anything, so no change in a call or a
/// default can be held against it. Only the imports that it surely runs are kept, as an excerpt.
pub fn loaded(
    locked: Users,
    user: Option<&Users>,
    is_new: impl Fn(&Distribution) -> bool,
    max_size: u64,
) -> Vec<UserFile> {
    let module = |file: UserFile| {
        let is_new = file.owner.as_deref().is_some_and(&is_new);
        Module { file, load: Load::Never, imported: None, is_new }
    };
    let files = locked.files.into_iter().filter(|file| !is_in_test_suite(file));
    let mut modules: Vec<Module> = files.map(module).collect();
    match user {
        Some(user) => follow(&mut modules, imports_of_user(user, max_size), max_size),
        None => load_main_packages(&mut modules, max_size),
    }
    let named = user.iter().flat_map(|user| &user.files).flat_map(|file| &file.owner);
    let named: HashSet<&str> = named.map(|owner| &*owner.name).collect();
    modules.retain(|it| !named.contains(it.project()));
    let size = |module: &&Module| module.file.size;
    let prepared = ordered::collect(&Vec::from_iter(&modules), size, |it| it.prepared(max_size));
    without_strangers(prepared.into_iter().flatten().collect())
}

impl Module {
    fn project(&self) -> &str {
        self.file.owner.as_ref().map_or("", |owner| &owner.name)
    }

    /// The file as the judge gets it, skimmed once for all the packages that change.
    fn prepared(&self, max_size: u64) -> Option<UserFile> {
        let mut file = self.file.clone();
        if self.is_new {
            let imported = self.imported.as_ref().filter(|_| self.load == Load::Surely)?;
            file.excerpt = Some(imported.plain_source.as_bytes().into());
            // An excerpt must not stand for its module, whose other names it lacks.
            file.name.dotted.push_str("-script");
        }
        file.is_neighbour = self.load == Load::Never;
        file.imports = match file.is_neighbour {
            true => Some(Arc::default()),
            false => file.read(max_size).ok().map(|code| skim::imports(&code.source).into()),
        };
        Some(file)
    }
}

/// Keeps a file that is not loaded only if a judged one names it, as inside a function. The judge
/// would otherwise take it for missing.
fn without_strangers(mut files: Vec<UserFile>) -> Vec<UserFile> {
    let finder = Finder::new(&Vec::from_iter(&files));
    let mut is_kept = Vec::from_iter(files.iter().map(|file| !file.is_neighbour));
    for file in &files {
        for import in file.imports.as_deref().unwrap_or_default() {
            if let Some(at) = finder.find(file, import.level, &import.module) {
                is_kept[at] = true;
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    files.retain(|_| is_kept.next() == Some(true));
    files
}

/// Marks the modules with these names as loaded, and all that they import.
fn follow(modules: &mut [Module], mut due: Vec<(String, Load)>, max_size: u64) {
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
    for (at, module) in modules.iter().enumerate() {
        by_name.entry(module.file.name.dotted.clone()).or_default().push(at);
    }
    while !due.is_empty() {
        let mut raised = BTreeSet::new();
        // Python finds its own module before a backport of the same name.
        for (name, load) in due.drain(..).filter(|it| !stdlib::is_module(top_level(&it.0))) {
            let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
            let packages =
                ends.take(limits::NAME_PARTS).filter_map(|end| by_name.get(&name[..end]));
            for &at in packages.flatten() {
                if modules[at].load < load {
                    modules[at].load = load;
                    raised.insert(at);
                }
            }
        }
        let unread =
            Vec::from_iter(raised.iter().copied().filter(|&at| modules[at].imported.is_none()));
        let size = |&at: &usize| modules[at].file.size;
        let read = ordered::collect(&unread, size, |&at| imported_by(&modules[at].file, max_size));
        for (at, imported) in unread.into_iter().zip(read) {
            modules[at].imported = Some(imported);
        }
        for Module { load, imported, .. } in raised.into_iter().map(|at| &modules[at]) {
            for (name, is_sure) in imported.iter().flat_map(|it| &it.modules) {
                due.push((name.clone(), if *is_sure { *load } else { Load::Maybe }));
            }
        }
    }
}

/// Nothing, if the file can't be read or parsed: it could not be imported either.
fn imported_by(file: &UserFile, max_size: u64) -> python::Imported {
    let read = |source: &[u8]| python::analyze(source, &file.name, |index| index.imported());
    file.read(max_size).and_then(|code| read(&code.source)).unwrap_or_default()
}

/// All that the user's files import, also in functions. They can name a module in two more ways:
/// as a string, such as an app in Django's settings, or as an attribute of a package.
fn imports_of_user(user: &Users, max_size: u64) -> Vec<(String, Load)> {
    static DOTTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)["']([\w.]+)["':]|(\w+(?:\.\w+)+)"#).expect("the pattern is valid")
    });
    let of_file = |file: &UserFile| {
        let source = file.read(max_size).map(|code| code.source).unwrap_or_default();
        let imports = skim::imports(&source).into_iter().filter(|import| import.level == 0);
        let imported: BTreeSet<String> = imports.map(|import| import.module).collect();
        let mut names = BTreeSet::from_iter(imported.iter().map(|it| (it.clone(), Load::Surely)));
        for found in DOTTED.captures_iter(&source) {
            let name = String::from_utf8_lossy(found.extract::<1>().1[0]);
            if found.get(1).is_some() || imported.contains(top_level(&name)) {
                names.insert((name.into_owned(), Load::Maybe));
            }
        }
        names
    };
    let found = ordered::collect(&user.files, |file| file.size, of_file);
    let mut is_own = HashMap::default();
    let mut names = BTreeSet::new();
    for (file, found) in user.files.iter().zip(found) {
        names.extend(found.into_iter().filter(|(name, _)| {
            let root = top_level(name);
            let key = (file.neighbourhood(), root.to_owned());
            !*is_own.entry(key).or_insert_with(|| file.own_module(root).is_some())
        }));
    }
    names.into_iter().collect()
}

/// A project's main package has its name. If none has, all its top-level names count.
fn load_main_packages(modules: &mut [Module], max_size: u64) {
    let root = |module: &Module| top_level(&module.file.name.dotted).to_owned();
    let is_namesake = |module: &Module| normalize_name(&root(module)) == module.project();
    let with_namesake: HashSet<String> =
        modules.iter().filter(|it| is_namesake(it)).map(|it| it.project().to_owned()).collect();
    let is_main = |module: &Module| match with_namesake.contains(module.project()) {
        _ if looks_like_test(&module.file) => false,
        true => is_namesake(module),
        false => !BY_PRODUCTS.contains(&&*root(module)),
    };
    let roots: BTreeSet<String> = modules.iter().filter(|it| is_main(it)).map(root).collect();
    follow(modules, roots.into_iter().map(|root| (root, Load::Surely)).collect(), max_size);
    for module in modules.iter_mut().filter(|module| is_main(module)) {
        module.load = module.load.max(Load::Maybe);
    }
}

fn is_in_test_suite(file: &UserFile) -> bool {
    file.path.split('/').any(|part| part == "tests" || part == "conftest.py")
}

/// Such a module counts only if it is imported, as `django.test` may be.
fn looks_like_test(file: &UserFile) -> bool {
    file.name.dotted.split('.').any(|part| {
        matches!(part, "test" | "tests") || part.starts_with("test_") || part.ends_with("_test")
    })
}
