//! Python's packaging formats: bytes in, facts out.

mod headers;
mod wheel_name;

pub use headers::Headers;
pub use wheel_name::WheelName;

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
