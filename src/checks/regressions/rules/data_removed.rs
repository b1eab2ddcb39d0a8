//! A kind of data file, told by its extension, of which the wheel has lost every one.

use std::collections::{BTreeMap, HashSet};

use super::{Evidence, Regression, Rule, Severity, data_missing};
use crate::checks::regressions::members::{DEVELOPMENT_FOLDERS, is_licence};
use crate::package::{ModuleRef, Package};
use crate::packaging::file_name;
use crate::python::interface::symbols::Definition;
use crate::report::code;
use crate::sides::snapshot::{Entry, Snapshot};

pub const RULE: Rule = Rule {
    id: "data-removed",
    severity: Severity::Medium,
    reason: "When every data file of a kind is gone, the build has usually left them out.",
    find,
};

/// Code, what it is built from, leftovers, and files that have a rule of their own.
const NOT_DATA: [&str; 30] = [
    "py", "pyc", "pyo", "pth", "typed", "c", "cc", "cpp", "cxx", "f", "f90", "rs", "pyx", "pxi",
    "in", "o", "po", "pot", "map", "md", "rst", "bak", "orig", "rej", "swp", "log", "lock", "pdb",
    "exp", "ipynb",
];
/// Only those who compile against the package need these.
const FOR_BUILDING: [&str; 5] = ["h", "hpp", "pxd", "a", "lib"];
const NATIVE: [&str; 5] = ["so", "pyd", "dll", "dylib", "exe"];
/// The starts of the names of files for a project's readers and builders.
#[rustfmt::skip]
const PROJECT_FILES: [&str; 13] = [
    "authors", "changelog", "changes", "cmakelists", "contributing", "dockerfile", "makefile",
    "meson.", "notice", "pyproject.", "readme", "requirements", "setup.",
];

fn find(evidence: &Evidence) -> Vec<Regression> {
    if evidence.is_across_kinds() {
        return Vec::new();
    }
    let snapshots = evidence.snapshots;
    let kept: HashSet<String> =
        snapshots.new.installed().filter_map(|entry| kind(snapshots.new, entry)).collect();
    let mut lost: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for entry in snapshots.old.installed() {
        if let Some(kind) = kind(snapshots.old, entry)
            && !kept.contains(&kind)
        {
            lost.entry(kind).or_default().push(entry);
        }
    }
    // A wheel for another platform has other native files.
    if snapshots.old.info.tags != snapshots.new.info.tags {
        lost.retain(|kind, _| !NATIVE.contains(&&**kind));
    }
    if lost.is_empty() {
        return Vec::new();
    }

    let packages = snapshots.map(folders_with_code);
    let added = snapshots.new.installed().filter(|it| snapshots.old.entry(&it.name).is_none());
    // A source, such as the `.po` of a `.mo`, doesn't stand in for what is built from it.
    let added = added.filter(|it| it.name.ends_with(".py") || kind(snapshots.new, it).is_some());
    let added: HashSet<String> =
        added.map(|entry| without_extensions(&entry.install_path())).collect();
    let new_paths = snapshots.new.installed().map(|entry| entry.install_path());
    let bundles: HashSet<String> =
        new_paths.filter_map(|path| versioned_folder(&path).map(str::to_owned)).collect();
    let is_typed = snapshots.new.installed().any(|entry| entry.name.ends_with("/py.typed"));
    let read: HashSet<_> =
        data_missing::new_faults(evidence).into_iter().map(|it| it.file).collect();
    // `data-missing` says more of a file that the code is seen to read.
    lost.retain(|_, entries| !entries.iter().all(|it| read.contains(&*it.install_path())));
    let mut found = Vec::new();
    for (kind, entries) in lost {
        // A file isn't missed if it took another format, left with the code that read it, belonged
        // to another version of something bundled, or was a stub whose types moved into its module.
        let is_missed = |entry: &Entry| {
            let path = entry.install_path();
            let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
            let owner = folders.find(|folder| packages.old.contains(*folder));
            let is_inlined = is_typed && has_types_inline(evidence.packages.new, &path);
            owner.is_none_or(|owner| packages.new.contains(owner))
                && !added.contains(&without_extensions(&path))
                && !is_inlined
                && !versioned_folder(&path).is_some_and(|start| bundles.contains(start))
        };
        let Some(first) = entries.iter().find(|entry| is_missed(entry)) else { continue };
        let files = match &*kind {
            "" => "files without an extension".to_owned(),
            _ => format!("{} files", code(&format!(".{kind}"))),
        };
        let (gist, message) = match entries.len() {
            1 => (
                format!("{} is gone", code(file_name(&first.name))),
                format!("This is gone, and the wheel has no other {files}"),
            ),
            count => (
                format!("all {count} {files} are gone"),
                format!("All {count} {files} are gone, this one among them"),
            ),
        };
        let is_minor = (kind == "pyi" && is_typed) || FOR_BUILDING.contains(&&*kind);
        let severity = if is_minor { Severity::Low } else { Severity::Medium };
        let regression = Regression::new(format!(".{kind}"), &first.name, gist, message);
        found.push(regression.lowered_to(severity));
    }
    found
}

/// Whether the module that a stub described has annotations itself, or no function to annotate.
fn has_types_inline(package: &Package, stub: &str) -> bool {
    let Some(stem) = stub.strip_suffix(".pyi") else { return false };
    let module = package.module(&stem.trim_end_matches("/__init__").replace('/', "."));
    let Some((source, _)) = module.and_then(ModuleRef::source) else { return false };
    let members = source.names.values().flat_map(|symbol| match &symbol.definition {
        Definition::Class(class) => Vec::from_iter(class.members.values()),
        _ => vec![symbol],
    });
    let mut functions = members
        .filter_map(
            |it| if let Definition::Function(it) = &it.definition { Some(it) } else { None },
        )
        .peekable();
    functions.peek().is_none()
        || functions.any(|it| {
            it.returns.is_some() || it.parameters.iter().any(|it| it.annotation.is_some())
        })
}

/// The extension in lower case, if the member is data that the installed package may need.
fn kind(snapshot: &Snapshot, entry: &Entry) -> Option<String> {
    if entry.name.ends_with(".py") || snapshot.within_dist_info(&entry.name).is_some() {
        return None;
    }
    let path = entry.install_path().to_ascii_lowercase();
    let (folder, name) = path.rsplit_once('/')?;
    let is_aside = |part: &str| {
        DEVELOPMENT_FOLDERS.contains(&part)
            || part.starts_with('.')
            || part.ends_with(".dist-info")
            || part.ends_with(".egg-info")
    };
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let name = if unnumbered.ends_with(".so") { unnumbered } else { name };
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_data = !NOT_DATA.contains(&extension)
        && !path.split('/').any(is_aside)
        && !folder.ends_with(".data/scripts")
        && !name.ends_with('~')
        && !is_licence(name)
        && !PROJECT_FILES.iter().any(|start| name.starts_with(start));
    is_data.then(|| extension.to_owned())
}

fn folders_with_code(snapshot: &Snapshot) -> HashSet<String> {
    let modules = snapshot.installed().filter(|entry| entry.name.ends_with(".py"));
    modules.filter_map(|entry| Some(entry.install_path().rsplit_once('/')?.0.to_owned())).collect()
}

/// The path up to the version of a folder such as `vendor/viewer-2.1`, below the top level.
fn versioned_folder(path: &str) -> Option<&str> {
    let (folder, _) = path.rsplit_once('/')?;
    let top = folder.find('/')?;
    let is_version = |it: &[u8]| matches!(it, [b'-', b'0'..=b'9', b'.' | b'0'..=b'9']);
    Some(&folder[..top + folder.as_bytes()[top..].windows(3).position(is_version)?])
}

fn without_extensions(path: &str) -> String {
    let name = file_name(path);
    let length = path.len() - name.len() + name.find('.').unwrap_or(name.len());
    path[..length].to_owned()
}
