//! The names of projects and extras.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_normalised_and_split() {
        assert_eq!(normalize_name("Zope._-Interface"), "zope-interface");
        assert_eq!(["a.b-1", "-a", "a b", ""].map(is_project_name), [true, false, false, false]);
        assert_eq!(split_versioned_name("my-demo-1.0-2"), ("my-demo", "1.0-2"));
        assert_eq!(split_versioned_name("demo"), ("demo", ""));
    }
}
