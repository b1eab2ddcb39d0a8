//! Python's packaging formats: bytes in, facts out.

mod bump;
mod declarations;
mod headers;
mod marker;
mod record;
mod requirement;
mod target;
mod wheel_name;

use std::borrow::Cow;

pub use bump::{allows_breaking, bump};
pub use declarations::Declarations;
pub use headers::Headers;
pub use marker::Marker;
pub use record::{Record, hasher, hex, spells_digest};
pub use requirement::{Requirement, specifiers_key};
pub use target::{PythonVersion, Rank, Target};
pub use wheel_name::WheelName;

pub fn is_project_name(name: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    name.starts_with(is_alphanumeric)
        && name.ends_with(is_alphanumeric)
        && name.chars().all(|c| is_alphanumeric(c) || "-_.".contains(c))
}

/// A project's name as PEP 503 compares it.
pub fn normalize_name(name: &str) -> String {
    let mut normal = String::with_capacity(name.len());
    for c in name.chars() {
        match c {
            '-' | '_' | '.' if normal.ends_with('-') => {}
            '-' | '_' | '.' => normal.push('-'),
            _ => normal.push(c.to_ascii_lowercase()),
        }
    }
    normal
}

/// The project and version in a folder name such as `demo-1.0.dist-info`, given without its suffix.
pub fn split_versioned_name(stem: &str) -> (&str, &str) {
    let starts_version =
        |&(at, _): &(usize, &str)| stem[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    match stem.match_indices('-').find(starts_version) {
        Some((at, _)) => (&stem[..at], &stem[at + 1..]),
        None => (stem, ""),
    }
}

/// Where a member lands, from the install folder: without `.` or `..`, with `/` for `\`, and with
/// the `purelib` and `platlib` of a `.data` folder at the top.
pub fn install_path(name: &str) -> Cow<'_, str> {
    let is_plain = |part: &str| !matches!(part, "" | "." | "..") && !part.ends_with(".data");
    if !name.contains('\\') && name.split('/').all(is_plain) {
        return name.into();
    }
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match (part, &parts[..]) {
            ("" | ".", _) => {}
            ("..", [.., last]) if *last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match parts[..] {
        [data, "purelib" | "platlib", ref rest @ ..] if data.ends_with(".data") => {
            rest.join("/").into()
        }
        _ => parts.join("/").into(),
    }
}

pub fn leaves_install_folder(name: &str) -> bool {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    has_drive || name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..")
}
