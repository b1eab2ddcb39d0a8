//! Where each package stands in a lock. That is the line of its version, which an update changes.

use std::path::Path;

use toml::de::DeTable;

use super::file::is_named_file;
use super::package::LockedPackage;
use crate::packaging::normalize_name;

/// `None` for a pipe, whose name means nothing to a reader.
pub fn line_of(path: &Path, number: usize) -> Option<(String, u32)> {
    is_named_file(path).then(|| (path.display().to_string(), number as u32))
}

/// The packages are in the order of the document's array.
pub fn mark_toml(packages: &mut [LockedPackage], path: &Path, text: &str) {
    let Ok(document) = DeTable::parse(text) else { return };
    let keys = ["package", "packages", "distribution"];
    let entries = keys.iter().find_map(|&key| document.get_ref().get(key)?.get_ref().as_array());
    let Some(entries) = entries else { return };
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    for (package, entry) in packages.iter_mut().zip(entries.iter()) {
        let start = entry.get_ref().get("version").unwrap_or(entry).span().start;
        package.line = line_of(path, newlines.partition_point(|&newline| newline < start) + 1);
    }
}

/// Pipenv writes one key to a line. In any other layout, no line is found.
pub fn mark_json(packages: &mut [LockedPackage], path: &Path, text: &str) {
    let mut name = String::new();
    for (line, number) in text.lines().zip(1..) {
        let Some((key, value)) = line.split_once(':') else { continue };
        let (key, value) = (key.trim().trim_matches('"'), value.trim().trim_matches([',', '"']));
        if value == "{" {
            name = normalize_name(key);
        } else if key == "version" {
            let version = Some(value.trim_start_matches('='));
            for package in packages.iter_mut().filter(|package| package.name == name) {
                if package.line.is_none() && package.version.as_deref() == version {
                    package.line = line_of(path, number);
                }
            }
        }
    }
}
