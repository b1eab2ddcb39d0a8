//! Opens a source tree as a [`Snapshot`], without building it.
//!
//! Whatever holds the tree lists its entries, and [`tree`] does the rest: `identity` says which
//! project it is, `layout` says where each file would install, and `generated` what a build adds.

mod archive;
mod backends;
mod compression;
mod generated;
mod hints;
mod identity;
mod layout;
mod paths;
mod pyproject;
mod tar;
mod version;

pub use archive::{open_tar, open_zip};
pub use compression::Compression;

use super::snapshot::{self, Entry, Snapshot, Store};
use crate::limits;
use crate::packaging::normalize_name;
use crate::report::{Problem, WheelInfo};
use layout::Layout;
use pyproject::Pyproject;

/// Files that only the root of a project holds.
const PROJECT_FILES: [&str; 4] = ["PKG-INFO", "pyproject.toml", "setup.py", "setup.cfg"];

/// The snapshot of a source tree, whose entries are named from its root.
///
/// `info` gives the kind, file name and size. The tree itself gives the rest.
pub fn tree(
    mut info: WheelInfo,
    store: Box<dyn Store>,
    entries: Vec<Entry>,
    mut warnings: Vec<Problem>,
) -> Snapshot {
    let mut entries = snapshot::tidy(&*store, &info.filename, entries, &mut warnings);
    info.unpacked_size = entries.iter().map(|entry| entry.size).sum();
    let mut files = Files::new(&*store, &entries);
    if let Some(dist_info) = identity::dist_info(&files) {
        identity::name_from(
            &files.text(&format!("{dist_info}/METADATA")).unwrap_or_default(),
            &mut info,
        );
        return Snapshot::new(info, dist_info, entries, warnings, store);
    }

    let mut read_toml = |name: &str| {
        let parsed = Pyproject::parse(&files.text(name).unwrap_or_default());
        parsed.unwrap_or_else(|error| {
            let message = format!("{} has no readable {name}: {}", info.filename, error.message());
            warnings.push(Problem::new("missing-metadata", message).at(name));
            Pyproject::default()
        })
    };
    let mut pyproject = read_toml("pyproject.toml");
    pyproject.add_hatch_toml(read_toml("hatch.toml"));
    let written = files.text("PKG-INFO");
    let stated_metadata =
        if written.is_some() { None } else { identity::stated_metadata(&pyproject) };
    identity::name_from(
        written.as_deref().or(stated_metadata.as_deref()).unwrap_or_default(),
        &mut info,
    );
    files.project.clone_from(&info.name);
    let (places, generated) = {
        let layout = Layout::of(&files, &pyproject);
        let places = Vec::from_iter(files.names().map(|name| layout.place_of(name)));
        (places, generated::list(&files, &pyproject, &layout))
    };
    entries.iter_mut().zip(places).for_each(|(entry, place)| entry.place = place);
    if info.version.is_empty() {
        let files = Files { project: info.name.clone(), ..Files::new(&*store, &entries) };
        info.version = version::dynamic(&files, &pyproject).unwrap_or_default();
    }
    Snapshot {
        stated_metadata,
        generated,
        ..Snapshot::new(info, String::new(), entries, warnings, store)
    }
}

fn is_python(name: &str) -> bool {
    name.ends_with(".py") || name.ends_with(".pyi")
}

/// A tree's files, for reading the few that describe it.
struct Files<'a> {
    store: &'a dyn Store,
    entries: &'a [Entry],
    /// The names of its modules, in order.
    python: Vec<&'a str>,
    /// The project's normalised name, if it is known.
    project: String,
}

impl<'a> Files<'a> {
    fn new(store: &'a dyn Store, entries: &'a [Entry]) -> Self {
        let names = entries.iter().map(|entry| entry.name.as_str());
        let python = names.filter(|name| is_python(name)).collect();
        Self { store, entries, python, project: String::new() }
    }

    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    fn has(&self, name: &str) -> bool {
        snapshot::find(self.entries, name).is_some()
    }

    fn has_python_in(&self, folder: &str) -> bool {
        let folder = format!("{folder}/");
        let first = self.python.partition_point(|name| *name < folder.as_str());
        self.python.get(first).is_some_and(|name| name.starts_with(&folder))
    }

    fn has_folder(&self, folder: &str) -> bool {
        let folder = format!("{folder}/");
        let first = self.entries.partition_point(|entry| entry.name < folder);
        self.entries.get(first).is_some_and(|entry| entry.name.starts_with(&folder))
    }

    /// The package or the `.py` file that has this path, if there is one.
    fn module_at(&self, path: &str) -> Option<String> {
        if self.has_python_in(path) {
            return Some(path.to_owned());
        }
        Some(format!("{path}.py")).filter(|module| self.has(module))
    }

    /// The package or module in a folder that is named as the project, without `.py`.
    fn namesake(&self, folder: &str) -> Option<&'a str> {
        let paths = self.python.iter().filter_map(|name| paths::within(folder, name));
        let mut tops =
            paths.filter_map(|path| Some(path.split_once('/').or(path.rsplit_once('.'))?.0));
        tops.find(|top| self.is_namesake(top))
    }

    fn is_namesake(&self, name: &str) -> bool {
        !name.trim_end_matches("-stubs").contains('-') && normalize_name(name) == self.project
    }

    fn is_project(&self) -> bool {
        PROJECT_FILES.iter().any(|name| self.has(name))
    }

    fn text(&self, name: &str) -> Option<String> {
        let entry = snapshot::find(self.entries, name)?;
        if entry.is_link || entry.size > limits::METADATA_SIZE {
            return None;
        }
        Some(String::from_utf8_lossy(&self.store.read(entry).ok()?).into_owned())
    }
}
