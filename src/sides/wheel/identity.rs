//! Which project, version and platform a wheel is. Its content decides, since files get renamed.

use std::str::FromStr;

use pep440_rs::Version;

use super::refusal::Refusal;
use crate::error::Result;
use crate::limits;
use crate::packaging::{Headers, WheelName, normalize_name, split_versioned_name};
use crate::report::{Problem, WheelInfo};
use crate::sides::snapshot::{Entry, Snapshot, Store, find_in, tidy};

const SUFFIX: &str = ".dist-info";

/// The snapshot of a wheel's files that are no longer in a zip.
pub fn unpacked(
    filename: String,
    size: u64,
    store: Box<dyn Store>,
    entries: Vec<Entry>,
    mut warnings: Vec<Problem>,
) -> Result<Snapshot> {
    let entries = tidy(&*store, &filename, entries, &mut warnings);
    let (info, dist_info) = identify(&*store, size, filename.clone(), &entries, &mut warnings)
        .map_err(|refusal| refusal.explain(filename.as_ref()))?;
    Ok(Snapshot::new(info, dist_info, entries, warnings, store))
}

/// The wheel's identity and the name of its own dist-info folder.
pub fn identify(
    store: &dyn Store,
    size: u64,
    filename: String,
    entries: &[Entry],
    warnings: &mut Vec<Problem>,
) -> Result<(WheelInfo, String), Refusal> {
    let claimed = WheelName::parse(&filename);
    let folder = own_dist_info(entries, claimed.as_ref(), &filename, warnings)?;

    let mut headers = |file: &str| {
        if let Some(entry) = find_in(entries, folder, file)
            && entry.size <= limits::METADATA_SIZE
            && let Ok(bytes) = store.read(entry)
        {
            return Headers::parse(&bytes);
        }
        let path = format!("{folder}/{file}");
        let message = format!("{filename} has no readable {path}");
        warnings.push(Problem::new("missing-metadata", message).at(&path));
        Headers::default()
    };
    let (metadata, wheel) = (headers("METADATA"), headers("WHEEL"));
    let (folder_name, folder_version) =
        split_versioned_name(&folder[..folder.len() - SUFFIX.len()]);
    let name = normalize_name(metadata.first("Name").unwrap_or(folder_name));
    let version = metadata.first("Version").unwrap_or(folder_version).to_owned();

    let (tags, tag_label) = match &claimed {
        Some(claimed) => (claimed.tags(), claimed.tag_label()),
        None => {
            let tags: Vec<String> = wheel.all("Tag").map(str::to_owned).collect();
            let build = wheel.first("Build").map(|build| format!("{build}-")).unwrap_or_default();
            let label = build + &WheelName::compress_tags(&tags);
            (tags, label)
        }
    };
    if claimed
        .is_some_and(|claimed| claimed.name != name || !same_release(&claimed.version, &version))
    {
        let message = format!("{filename} is {name} {version} by its METADATA");
        warnings.push(Problem::new("name-mismatch", message));
    }

    let info = WheelInfo {
        name,
        version,
        filename,
        tags,
        size,
        unpacked_size: entries.iter().map(|entry| entry.size).sum(),
        tag_label,
        ..WheelInfo::default()
    };
    Ok((info, folder.to_owned()))
}

/// Equal but for spelling or a local version, which builders often leave out of the file name.
fn same_release(a: &str, b: &str) -> bool {
    let public = |version| Version::from_str(version).map(Version::without_local).ok();
    public(a).map_or(normalize_name(a) == normalize_name(b), |a| Some(a) == public(b))
}

fn own_dist_info<'a>(
    entries: &'a [Entry],
    claimed: Option<&WheelName>,
    filename: &str,
    warnings: &mut Vec<Problem>,
) -> Result<&'a str, Refusal> {
    let roots = entries.iter().filter_map(|entry| entry.name.split_once(['/', '\\']));
    let mut folders: Vec<&str> =
        roots.clone().map(|(root, _)| root).filter(|root| root.ends_with(SUFFIX)).collect();
    folders.dedup();

    let fit = |folder: &&str| {
        let (name, version) = split_versioned_name(&folder[..folder.len() - SUFFIX.len()]);
        let named = claimed.filter(|claimed| claimed.name == normalize_name(name));
        let versioned = named.is_some_and(|claimed| same_release(&claimed.version, version));
        (named.is_some(), versioned, find_in(entries, folder, "WHEEL").is_some())
    };
    let Some(own) = folders.iter().copied().rev().max_by_key(fit) else {
        return Err(match roots.into_iter().find(|&(_, rest)| rest == "PKG-INFO") {
            Some(("EGG-INFO", _)) => Refusal::Egg,
            Some(_) => Refusal::Sdist,
            None => Refusal::NoDistInfo,
        });
    };
    if folders.len() > 1 {
        let message = format!(
            "{filename} has {} dist-info folders at its root; {own} is taken as its own",
            folders.len()
        );
        warnings.push(Problem::new("several-dist-info", message));
    }
    Ok(own)
}
