//! Whether a marker can hold where a [`Target`] runs.

use pep440_rs::{Version, VersionSpecifier};

use super::marker::Marker;
use super::target::Target;

impl Marker {
    /// False only if it surely fails. A lock can be for any platform, so only what the target
    /// spells out rules a marker out.
    pub fn may_hold(&self, target: &Target, has_extra: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.may_hold(target, has_extra)),
            Self::Any(parts) => parts.iter().any(|part| part.may_hold(target, has_extra)),
            Self::Extra(name) => has_extra(name),
            Self::Test(test) => evaluate(test, target) != Some(false),
        }
    }
}

fn evaluate(test: &str, target: &Target) -> Option<bool> {
    let test: String = test.split_whitespace().collect();
    let (variable, rest) = test.split_at(test.find(['<', '>', '=', '!', '~'])?);
    let (operator, value) = rest.split_once(['"', '\''])?;
    let value = value.strip_suffix(['"', '\''])?;
    if matches!(variable, "python_version" | "python_full_version") {
        let specifier: VersionSpecifier = format!("{operator}{value}").parse().ok()?;
        let [major, minor] = target.python?.parts()?;
        let holds = |release: &[u64]| specifier.contains(&Version::new(release));
        if variable == "python_version" {
            return Some(holds(&[major, minor]));
        }
        // Any patch release may be meant: the first, the one named, or a late one.
        let named = specifier.version().release().get(2).copied().unwrap_or(0);
        return Some(
            [0, named, named.saturating_add(1)].iter().any(|&patch| holds(&[major, minor, patch])),
        );
    }
    let column =
        ["sys_platform", "platform_system", "os_name"].iter().position(|it| *it == variable)?;
    let wants_equal = match operator {
        "==" => true,
        "!=" => false,
        _ => return None,
    };
    let mut holds = None;
    for platform in &target.platforms {
        let is_equal = system_names(platform)?[column] == value;
        *holds.get_or_insert(false) |= is_equal == wants_equal;
    }
    holds
}

/// `sys_platform`, `platform_system` and `os_name` for a platform tag.
fn system_names(platform: &str) -> Option<[&'static str; 3]> {
    if platform.starts_with("win") {
        Some(["win32", "Windows", "nt"])
    } else if platform.starts_with("macosx") {
        Some(["darwin", "Darwin", "posix"])
    } else if platform.contains("linux") {
        Some(["linux", "Linux", "posix"])
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::packaging::PythonVersion;

    #[test]
    fn only_what_the_target_spells_out_rules_a_marker_out() {
        let target = Target {
            platforms: vec!["win_amd64".into()],
            python: PythonVersion::parse("3.12"),
            ..Target::default()
        };
        for (marker, expected) in [
            ("python_version < '3.9'", false),
            ("python_version >= '3.9'", true),
            ("python_full_version > '3.12.4'", true),
            ("python_full_version < '3.12'", false),
            ("sys_platform != \"win32\"", false),
            ("os_name == 'posix' or platform_system == 'Windows'", true),
            ("platform_machine == 'arm64'", true),
        ] {
            let marker = Marker::parse(marker);
            assert_eq!(marker.may_hold(&target, &|_| false), expected, "{marker:?}");
            assert!(marker.may_hold(&Target::default(), &|_| false), "{marker:?}");
        }
    }
}
