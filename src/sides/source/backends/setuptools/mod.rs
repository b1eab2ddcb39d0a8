//! setuptools ships the modules of each package that is listed or found, and single modules.

mod data;
mod options;

use foldhash::{HashMap, HashSet};
use toml::Value;

pub use options::Options;

use super::Selection;
use crate::limits;
use crate::sides::source::paths::{clean, globs, holders, join, of_module, parent, within};
use crate::sides::source::pyproject::{Pyproject, pairs, strings};
use crate::sides::source::{Files, is_python};
use data::Data;

/// What automatic discovery passes over at the root of a tree, beside names that start with `_`.
const RESERVED_FOLDERS: &str = "benchmark benchmarks bin build changelog ci debian dist doc docs \
    documentation env example examples exercise exercises fabfile htmlcov manpages news \
    newsfragments python requirements scripts site_scons tasks test tests tools unit_test \
    unit_tests util utils venv";
const RESERVED_MODULES: &str = "SConstruct Sconstruct benchmark benchmarks build conanfile \
    conftest dodo example examples exercise exercises fabfile manage noxfile pavement sconstruct \
    setup tasks test tests toxfile";

pub fn select<'a>(files: &'a Files<'a>, pyproject: &'a Pyproject) -> Option<Selection<'a>> {
    let options = Options::read(files, pyproject);
    if options.computes_selection() {
        return None;
    }
    let is_buildable = ["setup.py", "setup.cfg"].iter().any(|name| files.has(name))
        || ["project", "tool.setuptools"].iter().any(|table| pyproject.get(table).is_some());
    let homes = pairs(options.get("package-dir")).map(|(name, it)| (of_module(name), clean(it)));
    let mut found = Found { homes: homes.collect(), ..Found::default() };
    if options.is_set("packages") || options.is_set("py-modules") {
        found.packages.extend(strings(options.get("packages")).map(of_module));
        found.modules.extend(strings(options.get("py-modules")).map(of_module));
        if let Some(find) = options.get("packages").and_then(|packages| packages.get("find")) {
            found.find(files, find)?;
        }
    } else if options.runs_code() || options.is_set("ext-modules") || !is_buildable {
        return None;
    } else {
        found.discover(files)?;
    }

    // From a folder or a file of the tree to where it installs.
    let packages = found.packages.iter().map(|package| (found.home(package), package.clone()));
    let packages: HashMap<String, String> = packages.collect();
    let mut modules = HashMap::default();
    for module in &found.modules {
        let package = parent(module);
        let init = (!package.is_empty()).then(|| join(package, "__init__.py"));
        modules.extend(
            init.into_iter().chain([format!("{module}.py")]).map(|it| (found.home(&it), it)),
        );
    }
    let data = Data::read(files, pyproject, &options)?;
    // A folder that is two packages has only one of its places here. One that is missing may be
    // made by setup.py.
    let is_complete = !options.runs_code()
        && packages.len() == found.packages.len()
        && packages.keys().all(|folder| folder.is_empty() || files.has_folder(folder));
    Some(Selection::new(is_complete, move |name| {
        let place = |folder: &str| {
            let (package, path) = (packages.get(folder)?, within(folder, name)?);
            let is_own = folder == parent(name) && name != "setup.py";
            let ships =
                is_own || !is_python(name) || data.ships(&package.replace('/', "."), path, name);
            ships.then(|| join(package, path))
        };
        modules.get(name).cloned().or_else(|| holders(name).filter_map(place).last())
    }))
}

/// Packages and modules, as install paths without `.py`.
#[derive(Default)]
struct Found {
    packages: HashSet<String>,
    modules: Vec<String>,
    /// `package-dir`: the folders that packages come from.
    homes: HashMap<String, String>,
}

impl Found {
    /// Where an install path lies in the tree.
    fn home(&self, path: &str) -> String {
        let moved = |package| Some(join(self.homes.get(package)?, within(package, path)?));
        holders(path).filter_map(moved).last().unwrap_or_else(|| path.to_owned())
    }

    /// `packages.find`.
    fn find(&mut self, files: &Files, find: &Value) -> Option<()> {
        let mut roots: Vec<_> = strings(find.get("where")).map(clean).collect();
        roots.truncate(limits::IMPORT_ROOTS);
        roots.resize(roots.len().max(1), String::new());
        let included = globs(strings(find.get("include")))?;
        let excluded = globs(strings(find.get("exclude")))?;
        let takes_namespaces = find.get("namespaces").and_then(Value::as_bool).unwrap_or(true);
        for root in &roots {
            if let [only] = &roots[..] {
                self.homes.entry(String::new()).or_insert_with(|| only.clone());
            }
            for package in packages_in(files, root) {
                let dotted = package.replace('/', ".");
                let has_init = |it| files.has(&join(&join(root, it), "__init__.py"));
                if (takes_namespaces || holders(package).skip(1).all(has_init))
                    && (included.is_empty() || included.is_match(&dotted))
                    && !excluded.is_match(&dotted)
                {
                    if roots.len() > 1 {
                        self.homes.entry(package.to_owned()).or_insert_with(|| join(root, package));
                    }
                    self.packages.insert(package.to_owned());
                }
            }
        }
        Some(())
    }

    /// What setuptools takes when it is told nothing. `None` if it finds nothing, or would refuse.
    fn discover(&mut self, files: &Files) -> Option<()> {
        let modules_in = |root: &str| -> Vec<String> {
            let names = files.python.iter().filter_map(|it| within(root, it)?.strip_suffix(".py"));
            names.filter(|name| is_identifier(name)).map(str::to_owned).collect()
        };
        let named = self.homes.iter().filter(|(package, _)| !package.is_empty());
        for (package, folder) in named.take(limits::IMPORT_ROOTS) {
            self.packages.insert(package.clone());
            self.packages.extend(packages_in(files, folder).iter().map(|it| join(package, it)));
        }
        if !self.packages.is_empty() {
            return Some(());
        }
        let root = self.homes.get("").map_or("src", String::as_str).to_owned();
        if files.has_folder(&root) {
            self.packages.extend(packages_in(files, &root).into_iter().map(str::to_owned));
            self.modules = modules_in(&root);
            let has_python = files.has_python_in(&root);
            self.homes.insert(String::new(), root);
            return has_python.then_some(());
        }

        let is_free = |reserved: &str, name: &str| {
            !name.starts_with('_') && !reserved.split(' ').any(|word| word == name)
        };
        let packages = packages_in(files, "").into_iter().filter(|package| {
            let mut parts = package.split('/');
            let top = parts.next().unwrap_or_default().trim_end_matches("-stubs");
            is_free(RESERVED_FOLDERS, top) && is_identifier(top) && parts.all(is_identifier)
        });
        self.packages.extend(packages.map(str::to_owned));
        if self.packages.is_empty() {
            self.modules = modules_in("");
            self.modules.retain(|name| is_free(RESERVED_MODULES, name));
        }
        let tops = self.packages.iter().filter(|it| !it.contains('/') && files.has_python_in(it));
        (tops.count() + self.modules.len() == 1).then_some(())
    }
}

/// Every folder under the root that could be a namespace package.
fn packages_in<'a>(files: &Files<'a>, root: &str) -> HashSet<&'a str> {
    let paths = files.names().filter_map(|name| within(root, name));
    let folders = paths.flat_map(|path| holders(parent(path)));
    folders.filter(|folder| !folder.is_empty() && !folder.contains('.')).collect()
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
