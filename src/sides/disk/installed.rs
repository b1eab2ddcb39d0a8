//! An installed copy as a side, with what its installer added or rewrote undone.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::environment::{dist_infos, is_dist_info, named_for, read_small, record};
use super::scheme::{Scheme, script_name};
use super::store::Listing;
use super::{is_cached_bytecode, shebang, unreadable, walk};
use crate::error::{Error, Result};
use crate::limits;
use crate::packaging::{Declarations, Record};
use crate::pair::Pair;
use crate::report::{Problem, SideKind};
use crate::sides::snapshot::Snapshot;
use crate::sides::wheel;

/// What pip and uv add to a dist-info folder.
#[rustfmt::skip]
const INSTALLERS_OWN: [&str; 6] = [
    "INSTALLER", "REQUESTED", "direct_url.json", "provenance_url.json", "uv_cache.json",
    "uv_build.json",
];

/// Whether a path is the dist-info folder of a copy, which stands for that copy.
pub fn is_named_by(path: &Path) -> bool {
    is_dist_info(path) && path.is_dir()
}

/// Installing loses a script's first line and mode, and which part of the wheel a file came
/// from. `wheel`, the other side, gives them back.
pub fn open(named: &Path, wheel: Option<&Snapshot>) -> Result<Snapshot> {
    let dist_info = named.canonicalize().map_err(|error| unreadable(named, &error))?;
    let record = checked_record(&dist_info, named)?;
    let scheme = Scheme::of(&dist_info);
    let members = wheel.map(|wheel| scheme.members(wheel)).unwrap_or_default();
    let launchers = Launchers::of(&dist_info);
    let own_folder = walk::name_in(&scheme.site, &dist_info);

    let mut listing = Listing::new(own_folder.clone());
    for path in files(&scheme, &record, &mut listing)? {
        let member = members.get(&path);
        let name = member.map_or_else(|| scheme.name_of(&path), |(name, _)| name.clone());
        let member = member.map(|(_, entry)| *entry);
        let is_installers = match name.strip_prefix(&own_folder) {
            Some(rest) => {
                INSTALLERS_OWN.contains(&rest.trim_start_matches('/')) && member.is_none()
            }
            None if is_cached_bytecode(&name) => {
                record.hash_of(&name).is_none() || member.is_none()
            }
            None => script_name(&name).is_some_and(|script| launchers.include(script)),
        };
        if is_installers {
            continue;
        }
        let packed = || {
            let member = member.filter(|member| member.size <= limits::METADATA_SIZE)?;
            wheel?.read(member).ok()
        };
        let is_script = script_name(&name).is_some();
        let restored = if is_script {
            read_small(&path).and_then(|script| shebang::restore(&script, packed().as_deref()))
        } else if path == dist_info.join("RECORD") {
            packed()
        } else {
            None
        };
        let entry = match restored {
            Some(restored) => Some(listing.hold(name, restored)?),
            None => listing.add(name, &path)?,
        };
        if let (Some(entry), Some(member)) = (entry, member)
            && (is_script || !cfg!(unix))
        {
            entry.executable = member.executable;
        }
    }

    let Listing { filename, store, entries, warnings, size } = listing;
    let mut copy = wheel::unpacked(filename, size, Box::new(store), entries, warnings)?;
    copy.info.kind = SideKind::Installed;
    Ok(copy)
}

/// Opens a copy again, now that the other side is known.
pub fn line_up(named: &Path, copy: &mut Snapshot, other: &mut Snapshot) -> Result<()> {
    if other.info.kind != SideKind::Wheel {
        return Ok(());
    }
    *copy = open(named, Some(other))?;
    if is_same_release(copy, other) {
        // Installers write these anew even where the wheel holds them.
        let launchers = Launchers::of(named);
        for side in [copy, other] {
            side.entries.retain(|entry| {
                !is_cached_bytecode(&entry.name)
                    && !script_name(&entry.name).is_some_and(|script| launchers.include(script))
            });
        }
    }
    Ok(())
}

/// A copy comes before its upgrade, but after its own release, so that edits read as they were made.
pub fn in_order(Pair { old: mut copy, new: release }: Pair<Snapshot>) -> Pair<Snapshot> {
    if !is_same_release(&copy, &release) {
        return Pair::new(copy, release);
    }
    copy.info.yanked = release.info.yanked;
    copy.info.withdrawn.clone_from(&release.info.withdrawn);
    Pair::new(release, copy)
}

fn is_same_release(copy: &Snapshot, other: &Snapshot) -> bool {
    (&copy.info.name, &copy.info.version) == (&other.info.name, &other.info.version)
}

fn checked_record(dist_info: &Path, named: &Path) -> Result<Record> {
    let refuse =
        |cause: &str, hint: &str| Err(Error::input(format!("{} {cause}", named.display()), hint));
    let origin = read_small(&dist_info.join("direct_url.json")).unwrap_or_default();
    let origin: serde_json::Value = serde_json::from_slice(&origin).unwrap_or_default();
    if origin["dir_info"]["editable"] == true {
        let folder = crate::text::redact::redact(origin["url"].as_str().unwrap_or("FOLDER"));
        let (name, version) = named_for(dist_info);
        let hint = format!("compare its source folder: `whldiff {name}=={version} {folder}`");
        return refuse("is an editable install, which holds none of its code", &hint);
    }
    if dist_info.join("METADATA").is_symlink() {
        let hint = "install it again as files, such as with uv's `--reinstall --link-mode copy`";
        return refuse("is installed as links, which are never followed", hint);
    }
    match record(dist_info) {
        Some(record) if record.paths().next().is_some() => Ok(record),
        _ => refuse("has no RECORD that lists its files", "install it again with pip or uv"),
    }
}

/// The files that RECORD lists and that are still there, and those that were put among them.
fn files(scheme: &Scheme, record: &Record, listing: &mut Listing) -> Result<BTreeSet<PathBuf>> {
    let mut recorded = BTreeSet::new();
    for row in record.paths().collect::<BTreeSet<_>>() {
        match scheme.locate(row) {
            Some(path) => drop(recorded.insert(path)),
            None => {
                let message = format!(
                    "{} lists {row}, which is outside its environment and was not read",
                    listing.filename
                );
                listing.warnings.push(Problem::new("unsafe-name", message).at(row));
            }
        }
    }

    let mut files = BTreeSet::new();
    for path in &recorded {
        // A link on the way stands for all that is behind it.
        let way = path.ancestors().take_while(|step| *step != scheme.prefix);
        let path = way.filter(|step| step.is_symlink()).last().unwrap_or(path);
        match path.symlink_metadata() {
            Ok(metadata) if !metadata.is_dir() => drop(files.insert(path.to_owned())),
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                return Err(unreadable(path, &error));
            }
            _ => {}
        }
    }
    files.extend(strays(scheme, &files)?);
    Ok(files)
}

/// Files in the copy's folders that no distribution lists.
fn strays(scheme: &Scheme, own: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut folders: BTreeSet<&Path> = own.iter().filter_map(|path| path.parent()).collect();
    folders.retain(|folder| folder.starts_with(&scheme.site) && *folder != scheme.site);
    let mut strays = Vec::new();
    for folder in &folders {
        if !folder.ancestors().skip(1).any(|above| folders.contains(above)) {
            strays.extend(walk::all(folder, |_| true)?);
        }
    }
    strays.retain(|path| {
        !own.contains(path) && !is_cached_bytecode(&walk::name_in(&scheme.site, path))
    });
    if !strays.is_empty() {
        // Distributions can share a folder.
        for record in dist_infos(&scheme.site).iter().filter_map(|other| record(other)) {
            let listed: HashSet<PathBuf> =
                record.paths().filter_map(|row| scheme.locate(row)).collect();
            strays.retain(|path| !listed.contains(path));
        }
    }
    Ok(strays)
}

/// The commands that an installer writes from entry_points.txt.
struct Launchers(Vec<String>);

impl Launchers {
    fn of(dist_info: &Path) -> Self {
        let text = read_small(&dist_info.join("entry_points.txt")).unwrap_or_default();
        let declared = Declarations::parse(b"", &text).entry_points.into_keys();
        let commands =
            declared.filter(|(group, _)| group == "console_scripts" || group == "gui_scripts");
        Self(commands.map(|(_, name)| name).collect())
    }

    fn include(&self, script: &str) -> bool {
        let endings = [".exe", "-script.py", ".pya"];
        let stem = endings.iter().find_map(|end| script.strip_suffix(end)).unwrap_or(script);
        // Installers add Python's version to these two commands, whoever declares them.
        let plain = stem.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
        let is_versioned = matches!(plain, "pip" | "easy_install");
        self.0.iter().any(|name| name == stem || (is_versioned && name == plain))
    }
}
