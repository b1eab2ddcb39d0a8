//! uv.lock, poetry.lock, pdm.lock, pylock.toml and Pipfile.lock. They hold the same facts under
//! different keys, and no key means two things, so one reader serves them all.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::{Value, json};

use super::graph;
use super::package::{LockedPackage, LockedWheel, Places, filename_of, hashes_in, located};
use super::source::{Source, is_pypi};
use crate::packaging::{WheelName, normalize_name, sdist_version};

/// Keys that say a package comes from no index, the most telling first.
const OBSTACLES: [(&str, &str); 9] = [
    ("git", "a git checkout of"),
    ("hg", "a checkout of"),
    ("svn", "a checkout of"),
    ("bzr", "a checkout of"),
    ("vcs", "a checkout of"),
    ("editable", "an editable install of"),
    ("virtual", "the project itself, at"),
    ("directory", "the local folder"),
    ("path", "installed from"),
];

/// The error says what is wrong, in words that follow the file's name.
pub fn read(document: &Value, folder: &Path) -> Result<Vec<LockedPackage>, String> {
    if let Some(sources) = document["_meta"].get("sources") {
        let groups =
            document.as_object().into_iter().flatten().filter(|(group, _)| *group != "_meta");
        let packages = groups.filter_map(|(_, packages)| packages.as_object()).flatten();
        let entry = |(name, package): (&String, &Value)| {
            let source = list(sources)
                .find(|source| source["name"] == package["index"])
                .unwrap_or(&sources[0]);
            let mut entry = entry(name, package, source["url"].as_str(), folder);
            entry.places.index_name = source["name"].as_str().map(str::to_owned);
            entry
        };
        return Ok(packages.map(entry).collect());
    }
    let is_lock = document.get("lock-version").is_some()
        || document.get("metadata").is_some()
        || document["version"].is_number();
    let packages = ["package", "packages", "distribution"].iter().find_map(|key| document.get(key));
    let packages = match packages {
        Some(Value::Array(packages)) => packages,
        _ if is_lock => return Ok(Vec::new()),
        _ => return Err("is no lock file".to_owned()),
    };
    let listed_apart = document["metadata"]["files"].as_object().into_iter().flatten();
    let listed_apart = listed_apart.map(|(key, files)| (normalize_name(key), files)).collect();
    // Only PDM's metadata has this spelling.
    let is_pdm = document["metadata"].get("content_hash").is_some();
    let has_graph = graph::is_recorded(document, packages);
    let entry = |(package, number): (&Value, usize)| {
        let Some(name) = package["name"].as_str().filter(|name| !name.is_empty()) else {
            return Err(format!("is no lock file: its package number {number} has no name"));
        };
        let package = &in_current_layout(name, package, &listed_apart);
        let mut entry = entry(name, package, index_of(package), folder);
        entry.edges = graph::edges(package, has_graph);
        if is_poetry_index(&package["source"]) {
            entry.places.index_name = package["source"]["reference"].as_str().map(str::to_owned);
        }
        let omits_index = is_pdm || document.get("lock-version").is_some();
        if omits_index && index_of(package).is_none() {
            entry.source.take_if(|source| !source.is_direct);
        }
        Ok(entry)
    };
    packages.iter().zip(1..).map(entry).collect()
}

/// Early uv wrote a source as `kind+place`. Poetry 1.1 and early PDM listed files in
/// `[metadata.files]`, by name or by name and version.
fn in_current_layout(name: &str, package: &Value, listed_apart: &HashMap<String, &Value>) -> Value {
    let mut package = package.clone();
    if let Some((kind, place)) = package["source"].as_str().and_then(|text| text.split_once('+')) {
        let kind = if kind == "direct" { "url" } else { kind };
        package["source"] = json!({ kind: place });
    }
    let version = package["version"].as_str().unwrap_or_default();
    let keys = [format!("{name} {version}"), name.to_owned()];
    if let Some(files) = keys.iter().find_map(|key| listed_apart.get(&normalize_name(key))) {
        // Poetry puts the files of all a package's versions in one list.
        let parsed = |version: &str| version.parse::<pep440_rs::Version>().ok();
        let is_own = |file: &&Value| {
            let wheel = file["file"].as_str().and_then(WheelName::parse);
            wheel.is_none_or(|wheel| parsed(&wheel.version) == parsed(version))
        };
        package["files"] = list(files).filter(is_own).cloned().collect();
    }
    package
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
    let wheels = wheels(package, folder);
    let version = match package["version"].as_str() {
        Some(version) => Some(version.trim_start_matches('=').to_owned()),
        None => wheels.iter().find_map(|wheel| Some(WheelName::parse(&wheel.filename)?.version)),
    };
    let listed = list(&package["hashes"]).filter_map(Value::as_str).map(str::to_lowercase);
    let in_urls = direct_places(package).into_iter().flat_map(hashes_in);
    let name = normalize_name(name);
    let sdist = sdist(&name, package, folder).filter(|_| direct_source(package).is_none());
    let (obstacle, source) = match direct_source(package) {
        Some((how, source)) => (Some(format!("{how} {}", source.shown)), source),
        None if sdist.is_some() => (None, Source::indexes(index, &[])),
        None => (obstacle_in_index(package, &wheels), Source::indexes(index, &[])),
    };
    let index = index.filter(|index| !is_pypi(index));
    LockedPackage {
        name,
        version,
        obstacle: obstacle.filter(|_| wheels.iter().all(|wheel| wheel.url.is_none())),
        source: Some(source),
        wheels,
        sdist,
        hashes: files(package).flat_map(hashes).chain(listed).chain(in_urls).collect(),
        places: Places { index: index.map(|index| located(index, folder)), ..Places::default() },
        edges: graph::edges(package, false),
        is_built_from_source: false,
        line: None,
    }
}

fn files(package: &Value) -> impl Iterator<Item = &Value> {
    let listed = ["wheels", "wheel", "files"].into_iter().flat_map(|key| list(&package[key]));
    listed.chain([&package["sdist"], &package["archive"]])
}

fn place_of(file: &Value) -> Option<&str> {
    file["url"].as_str().or(file["path"].as_str())
}

/// The URLs and paths that the package is installed from, without an index.
fn direct_places(package: &Value) -> Vec<&str> {
    let source = &package["source"];
    if is_poetry_index(source) {
        return Vec::new();
    }
    let places =
        [&source["url"], &source["path"], &package["url"], &package["path"], &package["file"]];
    places.into_iter().filter_map(Value::as_str).chain(place_of(&package["archive"])).collect()
}

fn named_files(package: &Value, folder: &Path) -> impl Iterator<Item = LockedWheel> {
    // uv gives a path from the folder that it took as an index.
    let base = match package["source"]["registry"].as_str() {
        Some(registry) => folder.join(registry),
        None => folder.to_owned(),
    };
    files(package).map(move |file| {
        let named = ["name", "file", "filename"].iter().find_map(|key| file[key].as_str());
        let filename = named.or(place_of(file)).map(filename_of).unwrap_or_default();
        let url = place_of(file).map(|place| located(place, &base));
        LockedWheel { filename, url, hashes: hashes(file) }
    })
}

fn sdist(name: &str, package: &Value, folder: &Path) -> Option<LockedWheel> {
    let version = package["version"].as_str()?.parse().ok()?;
    named_files(package, folder)
        .find(|file| sdist_version(&file.filename, name).as_ref() == Some(&version))
}

fn wheels(package: &Value, folder: &Path) -> Vec<LockedWheel> {
    let mut wheels: Vec<_> =
        named_files(package, folder).filter(|file| file.filename.ends_with(".whl")).collect();
    for place in direct_places(package) {
        let Some(direct) = LockedWheel::at(&located(place, folder)) else { continue };
        match wheels.iter_mut().find(|wheel| wheel.filename == direct.filename) {
            Some(listed) => listed.url = listed.url.take().or(direct.url),
            None => wheels.push(direct),
        }
    }
    wheels
}

/// Why a package of an index can't be looked up there.
fn obstacle_in_index(package: &Value, wheels: &[LockedWheel]) -> Option<String> {
    if !wheels.is_empty() {
        return None;
    }
    if files(package).any(Value::is_object) {
        return Some("only a source distribution".to_owned());
    }
    if !package["version"].is_string() {
        return Some("locked without a version".to_owned());
    }
    None
}

fn hashes(file: &Value) -> BTreeSet<String> {
    let table = file["hashes"].as_object().into_iter().flatten();
    let table = table.filter_map(|(algorithm, hex)| Some(format!("{algorithm}:{}", hex.as_str()?)));
    let given = table.chain(file["hash"].as_str().map(str::to_owned));
    let in_url = place_of(file).into_iter().flat_map(hashes_in);
    given.map(|hash| hash.to_lowercase()).chain(in_url).collect()
}

/// How and from where a package is installed, if from no index.
fn direct_source(package: &Value) -> Option<(&'static str, Source)> {
    let holders =
        [package, &package["source"], &package["vcs"], &package["directory"], &package["archive"]];
    let subdirectory = holders.iter().find_map(|holder| holder["subdirectory"].as_str());
    checkout_or_folder(package, subdirectory).or_else(|| {
        let place = *direct_places(package).first()?;
        Some(("installed from", Source::direct(place, None, subdirectory)))
    })
}

/// With its commit, so that a checkout that moved is a change.
fn checkout_or_folder(
    package: &Value,
    subdirectory: Option<&str>,
) -> Option<(&'static str, Source)> {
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
            &source["reference"],
        ];
        let commit = commits.into_iter().find_map(Value::as_str).or(place
            .split_once('#')
            .map(|(_, commit)| commit)
            .filter(|commit| !commit.contains('=')));
        Some((*how, Source::direct(place, commit, subdirectory)))
    })
}
