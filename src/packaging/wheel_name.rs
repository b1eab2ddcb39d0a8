//! Wheel file names: `name-version(-build)?-python-abi-platform.whl`.

use super::names::normalize_name;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WheelName {
    /// The project's normalised name.
    pub name: String,
    pub version: String,
    pub build: Option<String>,
    /// The python, ABI and platform parts, each a set joined by dots.
    tag_sets: [String; 3],
}

impl WheelName {
    pub fn parse(filename: &str) -> Option<Self> {
        let stem = filename.strip_suffix(".whl")?;
        if !stem.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.+!".contains(&b)) {
            return None;
        }
        let parts: Vec<&str> = stem.split('-').collect();
        let (head, &[python, abi, platform]) = parts.split_last_chunk()?;
        let (name, version, build) = match *head {
            [name, version] => (name, version, None),
            [name, version, build] => (name, version, Some(build)),
            _ => return None,
        };
        let is_build_tag = |build: &str| build.starts_with(|c: char| c.is_ascii_digit());
        if parts.contains(&"") || !build.is_none_or(is_build_tag) {
            return None;
        }
        Some(Self {
            name: normalize_name(name),
            version: version.to_owned(),
            build: build.map(str::to_owned),
            tag_sets: [python, abi, platform].map(str::to_owned),
        })
    }

    /// Every tag that the name stands for: `py2.py3-none-any` is two.
    pub fn tags(&self) -> Vec<String> {
        let [pythons, abis, platforms] = &self.tag_sets;
        let mut tags = Vec::new();
        for python in pythons.split('.') {
            for abi in abis.split('.') {
                for platform in platforms.split('.') {
                    tags.push(format!("{python}-{abi}-{platform}"));
                }
            }
        }
        tags
    }

    /// All that follows the version, without `.whl`.
    pub fn tag_label(&self) -> String {
        let parts: Vec<&str> =
            self.build.iter().chain(&self.tag_sets).map(String::as_str).collect();
        parts.join("-")
    }

    /// The reverse of [`WheelName::tags`].
    pub fn compress_tags(tags: &[String]) -> String {
        let set = |position| {
            let mut values = Vec::new();
            for value in tags.iter().filter_map(|tag| tag.split('-').nth(position)) {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
            if values.is_empty() { "unknown".to_owned() } else { values.join(".") }
        };
        [0, 1, 2].map(set).join("-")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_its_parts() {
        let wheel = WheelName::parse("My_Demo-1!2.0+cpu-3a-py2.py3-none-any.whl").unwrap();
        assert_eq!((&*wheel.name, &*wheel.version), ("my-demo", "1!2.0+cpu"));
        assert_eq!(wheel.tag_label(), "3a-py2.py3-none-any");
        assert_eq!(wheel.tags(), ["py2-none-any", "py3-none-any"]);
        assert_eq!(WheelName::compress_tags(&wheel.tags()), "py2.py3-none-any");
        assert_eq!(WheelName::compress_tags(&[]), "unknown-unknown-unknown");
    }

    #[test]
    fn other_names_are_refused() {
        for name in [
            "a-1.tar.gz",
            "a-py3-none-any.whl",
            "a--py3-none-any.whl",
            "a-1-b-py3-none-any.whl",
            "../a-1-py3-none-any.whl",
        ] {
            assert_eq!(WheelName::parse(name), None, "{name}");
        }
    }
}
