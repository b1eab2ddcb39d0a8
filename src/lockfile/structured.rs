//! uv.lock, poetry.lock, pdm.lock, pylock.toml and Pipfile.lock. They hold the same facts under
//! different keys, and no key means two things, so one reader serves them all.

use std::path::Path;

use serde_json::Value;

use super::package::{LockedPackage, Places, located};
use crate::packaging::normalize_name;
use crate::text::redact::redact;

/// Keys that say a package comes from no index, the most telling first.
const OBSTACLES: [(&str, &str); 6] = [
    ("git", "a git checkout of"),
    ("vcs", "a checkout of"),
    ("editable", "an editable install of"),
    ("virtual", "the project itself, at"),
    ("directory", "the local folder"),
    ("path", "installed from"),
];

/// `None` if the document is no lock file.
pub fn read(document: &Value, folder: &Path) -> Option<Vec<LockedPackage>> {
    if let Some(sources) = document["_meta"].get("sources") {
        let groups = document.as_object()?.iter().filter(|(group, _)| *group != "_meta");
        let packages = groups.filter_map(|(_, packages)| packages.as_object()).flatten();
        let entry = |(name, package): (&String, &Value)| {
            let source = list(sources)
                .find(|source| source["name"] == package["index"])
                .unwrap_or(&sources[0]);
            let mut entry = entry(name, package, source["url"].as_str(), folder);
            entry.places.index_name = source["name"].as_str().map(str::to_owned);
            entry
        };
        return Some(packages.map(entry).collect());
    }
    let is_lock = document.get("lock-version").is_some()
        || document.get("metadata").is_some()
        || document["version"].is_number();
    let packages = match document.get("package").or(document.get("packages")) {
        Some(Value::Array(packages)) => packages,
        _ if is_lock => return Some(Vec::new()),
        _ => return None,
    };
    let entry = |package: &Value| {
        let mut entry = entry(package["name"].as_str()?, package, index_of(package), folder);
        if is_poetry_index(&package["source"]) {
            entry.places.index_name = package["source"]["reference"].as_str().map(str::to_owned);
        }
        Some(entry)
    };
    packages.iter().map(entry).collect()
}

/// The index that a package of a TOML lock came from.
fn index_of(package: &Value) -> Option<&str> {
    let source = &package["source"];
    match source["registry"].as_str().or(package["index"].as_str()) {
        None if is_poetry_index(source) => source["url"].as_str(),
        index => index,
    }
}

fn is_poetry_index(source: &Value) -> bool {
    source["type"] == "legacy"
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entry(name: &str, package: &Value, index: Option<&str>, folder: &Path) -> LockedPackage {
    let wheel_urls = wheel_urls(package, folder);
    let listed = list(&package["hashes"]).filter_map(|hash| hash.as_str()?.strip_prefix("sha256:"));
    // Naming PyPI says no more than naming nothing, and must not bypass a mirror.
    let index = index.filter(|index| !index.contains("://pypi.org/"));
    LockedPackage {
        name: normalize_name(name),
        version: package["version"]
            .as_str()
            .map(|version| version.trim_start_matches('=').to_owned()),
        obstacle: if wheel_urls.is_empty() { obstacle(package) } else { None },
        is_unpinned: false,
        wheel_urls,
        sha256: files(package).filter_map(sha256).chain(listed).map(str::to_lowercase).collect(),
        places: Places { index: index.map(|index| located(index, folder)), ..Places::default() },
    }
}

fn files(package: &Value) -> impl Iterator<Item = &Value> {
    list(&package["wheels"])
        .chain(list(&package["files"]))
        .chain([&package["sdist"], &package["archive"]])
}

/// The URLs and paths that the package is installed from, without an index.
fn direct_places(package: &Value) -> Vec<&str> {
    let source = &package["source"];
    if is_poetry_index(source) {
        return Vec::new();
    }
    let places =
        [&source["url"], &source["path"], &package["url"], &package["path"], &package["file"]];
    places.into_iter().filter_map(Value::as_str).collect()
}

fn wheel_urls(package: &Value, folder: &Path) -> Vec<String> {
    // uv gives a path from the folder that it took as an index.
    let base = match package["source"]["registry"].as_str() {
        Some(registry) => folder.join(registry),
        None => folder.to_owned(),
    };
    let mut urls = Vec::new();
    for file in files(package) {
        let Some(place) = file["url"].as_str().or(file["path"].as_str()) else { continue };
        let url = located(place, &base);
        urls.push(match sha256(file) {
            Some(hash) if url.contains("://") && !url.contains('#') => {
                format!("{url}#sha256={hash}")
            }
            _ => url,
        });
    }
    urls.extend(direct_places(package).into_iter().map(|place| located(place, folder)));
    urls.retain(|url| url.split(['#', '?']).next().is_some_and(|path| path.ends_with(".whl")));
    urls
}

/// Why a package without wheel URLs can't be looked up in an index either.
fn obstacle(package: &Value) -> Option<String> {
    if let Some(checkout) = checkout_or_folder(package) {
        return Some(checkout);
    }
    if let Some(place) = direct_places(package).first() {
        return Some(format!("installed from {}", redact(place)));
    }
    let has_wheel =
        files(package).any(|file| file["file"].as_str().is_some_and(|name| name.ends_with(".whl")));
    if !has_wheel && files(package).any(Value::is_object) {
        return Some("only a source distribution".to_owned());
    }
    if !package["version"].is_string() {
        return Some("locked without a version".to_owned());
    }
    None
}

fn sha256(file: &Value) -> Option<&str> {
    file["hashes"]["sha256"]
        .as_str()
        .or(file["hash"].as_str().and_then(|hash| hash.strip_prefix("sha256:")))
}

/// Describes it with its commit, so that a checkout that moved is a change.
fn checkout_or_folder(package: &Value) -> Option<String> {
    let source = &package["source"];
    OBSTACLES.iter().find_map(|(key, how)| {
        let named = match source.get(key).or(package.get(key)) {
            Some(named) => named,
            None if source["type"] == *key => source,
            None => return None,
        };
        let place = [named, &named["url"], &named["path"], &package["path"]]
            .into_iter()
            .find_map(Value::as_str)?;
        let commits = [
            &named["commit-id"],
            &source["resolved_reference"],
            &package["revision"],
            &package["ref"],
        ];
        let commit = commits
            .into_iter()
            .find_map(Value::as_str)
            .or(place.split_once('#').map(|(_, commit)| commit));
        Some(format!(
            "{how} {}{}",
            redact(place),
            commit.map(|commit| format!(" at {commit}")).unwrap_or_default()
        ))
    })
}
