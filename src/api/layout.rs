//! Which members are importable modules, and which of those are only tests.

use std::collections::BTreeSet;

use crate::packaging::install_path;
use crate::python::ModuleName;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    Stub,
    Native,
}

pub struct Layout {
    /// Folders named `test` that hold tests. Others of that name, like Django's, are API.
    test_folders: BTreeSet<String>,
}

impl Layout {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let test_folder = |name: &str| {
            name.contains("/test_")
                .then(|| Some(name[..name.find("/test/")? + "/test/".len()].to_owned()))?
        };
        Self { test_folders: names.filter_map(test_folder).collect() }
    }

    /// Nothing for a member that can't be imported or is a test.
    pub fn module(&self, member: &str) -> Option<(ModuleName, Role)> {
        let path = install_path(member);
        let mut parts: Vec<&str> = path.split('/').collect();
        let (stem, suffix) = parts.pop()?.split_once('.')?;
        let role = match suffix {
            "py" => Role::Source,
            "pyi" => Role::Stub,
            _ if matches!(suffix.rsplit('.').next(), Some("so" | "pyd")) => Role::Native,
            _ => return None,
        };
        let is_test = parts.contains(&"tests")
            || parts.first() == Some(&"test")
            || stem == "conftest"
            || self.test_folders.iter().any(|folder| member.starts_with(folder));
        let is_package = stem == "__init__";
        parts.extend((!is_package).then_some(stem));
        // PEP 561 names a package of stubs after the one that it describes.
        let root = parts.first_mut()?;
        *root = root.trim_end_matches("-stubs");
        let is_identifier =
            |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
        (!is_test && parts.iter().all(is_identifier))
            .then(|| (ModuleName { dotted: parts.join("."), is_package }, role))
    }
}
