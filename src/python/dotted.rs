//! Dotted names: their parts, and where a relative import leads.

/// Which module a file is, since relative imports start from there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModuleName {
    pub dotted: String,
    pub is_package: bool,
}

impl ModuleName {
    /// For a file that can't be imported, such as a test or a script.
    pub const NONE: Self = Self { dotted: String::new(), is_package: false };

    /// The absolute name of the module in its `from ..x import y`.
    pub fn absolute(&self, level: u32, module: Option<&str>) -> String {
        if level == 0 {
            return module.unwrap_or_default().to_owned();
        }
        let mut parts: Vec<&str> = self.dotted.split('.').collect();
        parts.truncate((parts.len() + usize::from(self.is_package)).saturating_sub(level as usize));
        if let Some(module) = module {
            parts.push(module);
        }
        parts.join(".")
    }
}

/// `a` for `a.b.c`.
pub fn top_level(dotted: &str) -> &str {
    dotted.bytes().position(|byte| byte == b'.').map_or(dotted, |at| &dotted[..at])
}

/// `c` for `a.b.c`.
pub fn last_part(dotted: &str) -> &str {
    dotted.bytes().rposition(|byte| byte == b'.').map_or(dotted, |at| &dotted[at + 1..])
}

/// Whether a part of the name starts with an underscore, and is not one such as `__init__`.
pub fn is_private(dotted: &str) -> bool {
    dotted.split('.').any(|part| part.starts_with('_') && !part.ends_with("__"))
}
