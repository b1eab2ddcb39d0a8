//! Lock files and requirements files. The format is told by content, since a pipe has no name.

mod requirements;
mod structured;

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LockedPackage {
    /// Normalised.
    pub name: String,
    pub version: Option<String>,
    /// What it is, if it is no published release: "a git checkout of …".
    pub obstacle: Option<String>,
    /// Whether the same words can mean another version another day.
    pub is_unpinned: bool,
    /// Its wheels' URLs, each with its hash as a fragment if the lock has one.
    pub wheel_urls: Vec<String>,
    /// Of all its files, in hex.
    pub sha256: BTreeSet<String>,
    pub places: Places,
}

/// Where the lock says to look, beyond pip's settings.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Places {
    pub index: Option<String>,
    pub extra_indexes: Vec<String>,
    pub find_links: Vec<String>,
}

pub fn read(path: &Path) -> Result<Vec<LockedPackage>> {
    let text = read_text(path)?;
    // A command that fails inside `<(…)` leaves an empty pipe, and every package would look new.
    if text.is_empty() && !path.is_file() && path != Path::new("/dev/null") {
        return Err(Error::new(
            ErrorKind::Input,
            format!("{} gave nothing", path.display()),
            "check the command that feeds it; for no packages, give /dev/null",
        ));
    }
    let invalid = |format: &str, cause: &str| {
        Error::new(
            ErrorKind::Input,
            format!("{} is not valid {format}: {cause}", path.display()),
            "resolve any merge conflict, or lock again",
        )
    };
    let first = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    let is_assignment = first.split_once('=').is_some_and(|(key, value)| {
        key.trim().chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            && !key.starts_with('-')
            && (value.starts_with([' ', '"', '\'']) || key == "version")
    });
    let document = if first.starts_with('{') {
        serde_json::from_str(&text).map_err(|error| invalid("JSON", &error.to_string()))?
    } else if first.starts_with('[') || is_assignment {
        let place = |error: &toml::de::Error| {
            text.get(..error.span().map_or(0, |span| span.start))
                .unwrap_or_default()
                .matches('\n')
                .count()
                + 1
        };
        toml::from_str(&text).map_err(|error| {
            invalid("TOML", &format!("{} at line {}", error.message(), place(&error)))
        })?
    } else {
        return requirements::read(path, &text);
    };
    structured::read(&document, path.parent().unwrap_or(Path::new(""))).ok_or_else(|| {
        Error::new(
            ErrorKind::Input,
            format!("{} is no lock file", path.display()),
            "give uv.lock, poetry.lock, pdm.lock, Pipfile.lock, pylock.toml or a requirements file",
        )
    })
}

/// A file as people save it. PowerShell's UTF-16 is known by its BOM.
pub fn read_text(path: &Path) -> Result<String> {
    let unreadable = |error| {
        Error::new(
            ErrorKind::Input,
            format!("{} cannot be read: {error}", path.display()),
            "check the path and its permissions",
        )
    };
    let bytes = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    let text = encoding_rs::UTF_8
        .decode(&bytes.map_err(unreadable)?)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if text.contains('\0') {
        return Err(Error::new(
            ErrorKind::Input,
            format!("{} is not text, or is UTF-16 without a BOM", path.display()),
            "save it as UTF-8",
        ));
    }
    Ok(text)
}

/// A URL as it stands, or a path from the lock's own folder.
fn located(place: &str, folder: &Path) -> String {
    if place.contains("://") { place.to_owned() } else { folder.join(place).display().to_string() }
}
