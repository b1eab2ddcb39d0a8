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
    pub fn of(names: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let tests = names.filter(|name| name.as_ref().contains("/test_"));
        Self {
            test_folders: tests
                .filter_map(|it| test_folder(it.as_ref()).map(str::to_owned))
                .collect(),
        }
    }

    /// `None` for a member that can't be imported or is a test.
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
            || test_folder(member).is_some_and(|folder| self.test_folders.contains(folder));
        let is_package = stem == "__init__";
        if !is_package {
            parts.push(stem);
        }
        // PEP 561 names a package of stubs after the one that it describes.
        let root = parts.first_mut()?;
        *root = root.trim_end_matches("-stubs");
        let is_identifier =
            |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_test || !parts.iter().all(is_identifier) {
            return None;
        }
        Some((ModuleName { dotted: parts.join("."), is_package }, role))
    }
}

/// The outermost folder named `test` that a member is in.
fn test_folder(member: &str) -> Option<&str> {
    Some(&member[..member.find("/test/")? + "/test/".len()])
}
