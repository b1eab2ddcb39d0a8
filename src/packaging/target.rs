//! How well a wheel's tags suit a platform and a Python version.

use pep440_rs::{Version, VersionSpecifiers};

use super::platform::Platform;
use super::wheel_name::WheelName;

/// What `--platform` and `--python-version` ask for. With neither, every wheel is acceptable.
#[derive(Debug, Clone, Default)]
pub struct Target {
    pub platforms: Vec<String>,
    pub python: Option<PythonVersion>,
    /// Whether this platform's wheel comes before a pure one, as it does for an installer. A plain
    /// diff takes the pure one, which reads the same on every machine.
    pub is_for_install: bool,
    /// Whether the wheels that an installer may take instead are opened too, for their findings.
    pub reads_fallbacks: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PythonVersion {
    major: u32,
    minor: Option<u32>,
}

/// Lower is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub tier: Tier,
    python: (u32, u32),
    platform: (usize, u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Pure Python, when nothing else was asked for.
    Preferred,
    Native,
    Pure,
    /// For an older C library than the one named, which pip would not consider.
    Compatible,
    Foreign,
}

impl PythonVersion {
    /// As pip reads it: `3`, `312`, `3.12` or `3.12.1`. Tags spell versions the second way.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, rest) = text.split_once('.').or(text.split_at_checked(1))?;
        let minor = rest.split('.').next().filter(|minor| !minor.is_empty());
        Some(Self { major: major.parse().ok()?, minor: minor.map(str::parse).transpose().ok()? })
    }

    /// The version that a tag such as `cp312-abi3-win32` names.
    pub fn of_tag(tag: &str) -> Option<Self> {
        Self::parse(tag.split('-').next()?.get(2..)?)
    }

    /// Its major and minor number, if it has both.
    pub(super) fn parts(self) -> Option<[u64; 2]> {
        Some([self.major.into(), self.minor?.into()])
    }

    /// Whether some release of this version meets a `Requires-Python`. pip ignores one that it can't read.
    pub fn meets(self, required: &str) -> bool {
        let (Ok(required), Some([major, minor])) =
            (required.parse::<VersionSpecifiers>(), self.parts())
        else {
            return true;
        };
        (0..100).any(|patch| required.contains(&Version::new([major, minor, patch])))
    }

    /// Whether some build of this version can install a wheel with this tag.
    pub fn may_install(self, tag: &str) -> bool {
        let mut parts = tag.split('-');
        let (python, abi) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let Some(tagged) = python.get(2..).and_then(Self::parse) else { return false };
        let serves_later = python.starts_with("py") || abi.starts_with("abi3");
        tagged.major == self.major
            && (tagged.minor.is_none() || tagged == self || (serves_later && tagged < self))
    }

    /// The place of a python and ABI tag in the order of `packaging.tags`, for CPython.
    fn rank(self, python: &str, abi: &str) -> Option<(u32, u32)> {
        let (implementation, version) = python.split_at_checked(2)?;
        let version = Self::parse(version)?;
        if version.major != self.major {
            return None;
        }
        let age = match (version.minor, self.minor) {
            (None, _) => 1,
            (Some(minor), Some(wanted)) => 2 * wanted.checked_sub(minor)?,
            (Some(_), None) => return None,
        };
        match (implementation, abi, age) {
            ("cp", _, 0) if matches!(abi.strip_prefix(python), Some("" | "m" | "mu")) => {
                Some((0, 0))
            }
            ("cp", "abi3", 0) => Some((1, 0)),
            ("cp", "none", 0) => Some((2, 0)),
            ("cp", "abi3", _) => Some((3, age)),
            ("py", "none", _) => Some((4, age)),
            _ => None,
        }
    }
}

impl std::fmt::Display for PythonVersion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.minor {
            Some(minor) => write!(f, "{}.{minor}", self.major),
            None => write!(f, "{}", self.major),
        }
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(python) = self.python {
            write!(f, "Python {python} on ")?;
        }
        if self.platforms.is_empty() {
            f.write_str("this platform")
        } else {
            f.write_str(&self.platforms.join(" or "))
        }
    }
}

/// The place of a tag when no version was asked for. CPython with its usual ABI leads, newest first.
fn newest_first(python: &str, abi: &str) -> (u32, u32) {
    let is_usual =
        (python.starts_with("cp") || python.starts_with("py")) && !abi.ends_with(['t', 'd']);
    let version = python.get(2..).and_then(PythonVersion::parse);
    let number =
        version.map_or(0, |v| v.major.saturating_mul(1000).saturating_add(v.minor.unwrap_or(0)));
    let is_general = abi == "none" || abi.starts_with("abi3");
    (
        u32::from(!is_usual),
        u32::MAX - number.saturating_mul(2) + u32::from(is_general && number > 0),
    )
}

impl Target {
    /// The rank of the wheel's best tag, if it is acceptable at all.
    pub fn rank(&self, wheel: &WheelName) -> Option<Rank> {
        wheel.tags().iter().filter_map(|tag| self.rank_tag(tag)).min()
    }

    fn rank_tag(&self, tag: &str) -> Option<Rank> {
        let (python, rest) = tag.split_once('-')?;
        let (abi, platform) = rest.split_once('-')?;
        let python = match self.python {
            Some(wanted) => wanted.rank(python, abi)?,
            None => newest_first(python, abi),
        };
        let is_default = self.platforms.is_empty() && self.python.is_none();
        let (tier, platform) = if platform == "any" {
            (if is_default && !self.is_for_install { Tier::Preferred } else { Tier::Pure }, (0, 0))
        } else if let Some((tier, place)) = self.rank_platform(platform) {
            // Unless they are named, the interpreter is taken to be CPython 3 on glibc.
            let is_rare = (self.platforms.is_empty() && platform.starts_with("musl"))
                || (self.python.is_none() && (python.0 > 0 || tag.get(2..3) == Some("2")));
            (if is_rare && self.is_for_install { Tier::Compatible } else { tier }, place)
        } else if is_default {
            (Tier::Foreign, (0, 0))
        } else {
            return None;
        };
        Some(Rank { tier, python, platform })
    }

    /// The tier, then the index of the wanted platform that fits best and the distance from it.
    fn rank_platform(&self, offered: &str) -> Option<(Tier, (usize, u32))> {
        let is_host = self.platforms.is_empty();
        let wanted = if is_host { &host_platforms() } else { &self.platforms };
        let rank = |(index, wanted): (usize, &String)| {
            if wanted == offered {
                return Some((Tier::Native, (index, 0)));
            }
            let distance = Platform::parse(wanted)?.distance_to(&Platform::parse(offered)?)?;
            let is_legacy =
                |tag: &str| tag.starts_with("manylinux") && !tag.starts_with("manylinux_");
            let pip_agrees =
                wanted.starts_with("macosx") || (is_legacy(wanted) && is_legacy(offered));
            let tier = if is_host || pip_agrees { Tier::Native } else { Tier::Compatible };
            Some((tier, (index, distance)))
        };
        wanted.iter().enumerate().filter_map(rank).min()
    }
}

/// This system and processor, at any version: the wheel is only read, never installed.
fn host_platforms() -> Vec<String> {
    use std::env::consts::{ARCH, OS};
    match (OS, ARCH) {
        ("windows", "x86") => vec!["win32".into()],
        ("windows", "aarch64") => vec!["win_arm64".into()],
        ("windows", _) => vec!["win_amd64".into()],
        ("macos", "aarch64") => vec!["macosx_99_0_arm64".into()],
        ("macos", _) => vec![format!("macosx_99_0_{ARCH}")],
        _ => ["manylinux_9_0", "linux", "musllinux_9_0"]
            .map(|system| format!("{system}_{ARCH}"))
            .into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(platform: &str, python: &str, tag: &str) -> Option<Rank> {
        let platforms = platform.split_whitespace().map(str::to_owned).collect();
        let target =
            Target { platforms, python: PythonVersion::parse(python), ..Target::default() };
        target.rank(&WheelName::parse(&format!("a-1-{tag}.whl")).unwrap())
    }

    #[test]
    fn tiers() {
        for (platform, python, tag, expected) in [
            ("", "", "py3-none-any", Some(Tier::Preferred)),
            ("", "", "cp312-cp312-plan9", Some(Tier::Foreign)),
            ("", "3.12", "py3-none-any", Some(Tier::Pure)),
            ("", "3.12", "py2-none-any", None),
            ("win32", "", "cp312-cp312-win_amd64", None),
            ("win32", "3.12", "cp313-abi3-win32", None),
            ("macosx_14_0_arm64", "", "py3-none-macosx_10_9_universal2", Some(Tier::Native)),
            ("manylinux2014_i686", "", "py3-none-manylinux1_i686", Some(Tier::Native)),
            ("manylinux_2_28_i686", "", "py3-none-manylinux2014_i686", Some(Tier::Compatible)),
            ("manylinux2014_i686", "", "py3-none-manylinux_2_28_i686", None),
            ("manylinux2014_i686", "", "py3-none-musllinux_1_1_i686", None),
        ] {
            assert_eq!(rank(platform, python, tag).map(|rank| rank.tier), expected, "{tag}");
        }
    }

    #[test]
    fn the_most_specific_tag_is_best() {
        let tags = [
            "cp312-cp312",
            "cp312-abi3",
            "cp312-none",
            "cp38-abi3",
            "py312-none",
            "py3-none",
            "py311-none",
        ];
        let ranks = tags.map(|tag| rank("win32", "3.12", &format!("{tag}-win32")).unwrap());
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
    }
}
