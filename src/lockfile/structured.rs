//! uv.lock, poetry.lock, pdm.lock, pylock.toml and Pipfile.lock. They hold the same facts under
//! different keys, and no key means two things, so one reader serves them all.

use std::path::Path;

use serde_json::Value;

use super::{LockedPackage, Places, located};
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

/// Nothing if the document is no lock file.
pub fn read(document: &Value, folder: &Path) -> Option<Vec<LockedPackage>> {
    if let Some(sources) = document["_meta"].get("sources") {
        let groups = document.as_object()?.iter().filter(|(group, _)| *group != "_meta");
        let packages = groups.filter_map(|(_, packages)| packages.as_object()).flatten();
        let entry = |(name, package): (&String, &Value)| {
            let source = list(sources)
                .find(|source| source["name"] == package["index"])
                .unwrap_or(&sources[0]);
            entry(name, package, source["url"].as_str(), folder)
        };
        return Some(packages.map(entry).collect());
    }
    let is_lock = document.get("lock-version").is_some()
        || document.get("metadata").is_some()
        || document["version"].is_number();
    let packages = document
        .get("package")
        .or(document.get("packages"))
        .filter(|packages| packages.is_array())
        .or(is_lock.then_some(&Value::Null))?;
    let entry = |package: &Value| {
        let source = &package["source"];
        let index = source["registry"]
            .as_str()
            .or(package["index"].as_str())
            .or(source["url"].as_str().filter(|_| source["type"] == "legacy"));
        Some(entry(package["name"].as_str()?, package, index, folder))
    };
    list(packages).map(entry).collect()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entry(name: &str, package: &Value, index: Option<&str>, folder: &Path) -> LockedPackage {
    let source = &package["source"];
    let files = || {
        list(&package["wheels"])
            .chain(list(&package["files"]))
            .chain([&package["sdist"], &package["archive"]])
    };
    let urls = files().filter_map(|file| {
        // uv gives a path from the folder that it took as an index.
        let base =
            source["registry"].as_str().map_or(folder.to_owned(), |registry| folder.join(registry));
        let url = located(file["url"].as_str().or(file["path"].as_str())?, &base);
        Some(match sha256(file).filter(|_| url.contains("://") && !url.contains('#')) {
            Some(hash) => format!("{url}#sha256={hash}"),
            None => url,
        })
    });
    let direct =
        [&source["url"], &source["path"], &package["url"], &package["path"], &package["file"]]
            .into_iter()
            .filter_map(Value::as_str);
    let direct: Vec<&str> = direct.filter(|_| source["type"] != "legacy").collect();
    let is_wheel =
        |url: &String| url.split(['#', '?']).next().is_some_and(|path| path.ends_with(".whl"));
    let wheel_urls: Vec<String> =
        urls.chain(direct.iter().map(|place| located(place, folder))).filter(is_wheel).collect();

    let has_wheel =
        files().any(|file| file["file"].as_str().is_some_and(|name| name.ends_with(".whl")));
    let only_sdist = (!has_wheel && files().any(Value::is_object))
        .then(|| "only a source distribution".to_owned());
    let version =
        package["version"].as_str().map(|version| version.trim_start_matches('=').to_owned());
    let obstacle = || {
        let unversioned = version.is_none().then(|| "locked without a version".to_owned());
        origin(package)
            .or(direct.first().map(|place| format!("installed from {}", redact(place))))
            .or(only_sdist)
            .or(unversioned)
    };
    LockedPackage {
        name: normalize_name(name),
        obstacle: if wheel_urls.is_empty() { obstacle() } else { None },
        version,
        is_unpinned: false,
        wheel_urls,
        sha256: files()
            .filter_map(sha256)
            .chain(
                list(&package["hashes"]).filter_map(|hash| hash.as_str()?.strip_prefix("sha256:")),
            )
            .map(str::to_lowercase)
            .collect(),
        // Naming PyPI says no more than naming nothing, and must not bypass a mirror.
        places: Places {
            index: index
                .filter(|index| !index.contains("://pypi.org/"))
                .map(|index| located(index, folder)),
            ..Places::default()
        },
    }
}

fn sha256(file: &Value) -> Option<&str> {
    file["hashes"]["sha256"]
        .as_str()
        .or(file["hash"].as_str().and_then(|hash| hash.strip_prefix("sha256:")))
}

/// With its commit, so that a checkout that moved is a change.
fn origin(package: &Value) -> Option<String> {
    let source = &package["source"];
    OBSTACLES.iter().find_map(|(key, how)| {
        let named =
            source.get(key).or(package.get(key)).or((source["type"] == *key).then_some(source))?;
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
