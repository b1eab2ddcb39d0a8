//! What a user's file is called: as a module, and in the report.

use std::path::{Component, Path, PathBuf};

use crate::python::ModuleName;

/// The name of the file at this path from where imports start. No folder above one that can't be
/// imported is part of it.
pub fn module_name(path: &Path) -> ModuleName {
    let mut parts = Vec::new();
    for folder in path.parent().into_iter().flatten() {
        match folder.to_str() {
            Some(name) if is_identifier(name) => parts.push(name),
            _ => parts.clear(),
        }
    }
    let is_importable = path.extension().is_some_and(|extension| extension == "py");
    let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let is_package = stem == "__init__" && !parts.is_empty();
    let script;
    if !is_package && is_importable && is_identifier(stem) {
        parts.push(stem);
    } else if !is_package {
        // No import can spell this name, so it hides no module.
        script = format!("{}-script", stem.replace('.', "-"));
        parts.push(&script);
    }
    ModuleName { dotted: parts.join("."), is_package }
}

pub fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The way from the current folder to a path that the user named.
pub fn from_current_folder(named: &Path) -> PathBuf {
    let current = std::env::current_dir().and_then(std::fs::canonicalize);
    let (true, Ok(current), Ok(real)) = (named.is_absolute(), current, named.canonicalize()) else {
        return named.to_owned();
    };
    let mut way = PathBuf::new();
    for folder in current.ancestors() {
        if let Ok(rest) = real.strip_prefix(folder) {
            return way.join(rest);
        }
        way.push("..");
    }
    named.to_owned()
}

/// With `/` on every system, and without `./`.
pub fn slashed(path: &Path) -> String {
    let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    plain.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_starts_below_the_last_folder_that_cannot_be_imported() {
        for (path, dotted, is_package) in [
            ("app/auth.py", "app.auth", false),
            ("app/api/__init__.py", "app.api", true),
            ("demo-1.data/scripts/run.py", "scripts.run", false),
            ("app/0001_initial.py", "app.0001_initial", false),
            ("app/click.ipynb", "app.click-script", false),
            ("a.b.py", "a-b-script", false),
        ] {
            let expected = ModuleName { dotted: dotted.to_owned(), is_package };
            assert_eq!(module_name(Path::new(path)), expected);
        }
    }
}
