//! Lock files and requirements files. The format is told by content, since a pipe has no name.
//!
//! [`read`] gives one [`LockedPackage`] for each entry, in the file's order. `structured` reads the
//! JSON and TOML formats, and `requirements` reads pip's. Neither looks anything up: an entry only
//! records the URLs, hashes and places that the lock gives. [`differences`] says how two entries
//! differ, apart from their versions, and `graph` reads which packages require which.

mod difference;
mod file;
mod graph;
mod lines;
mod options;
mod package;
mod requirements;
mod source;
mod structured;

use std::path::{Path, PathBuf};

pub use difference::differences;
pub use file::{read_text, unreadable};
pub use package::{LockedPackage, LockedWheel};
pub use source::is_pypi;

use crate::error::{Error, Result};
use crate::pair::Pair;

pub fn read(path: &Path) -> Result<Vec<LockedPackage>> {
    Ok(read_with_text(path)?.0)
}

/// With its text too, since a pipe can be read only once.
pub fn read_with_text(path: &Path) -> Result<(Vec<LockedPackage>, String)> {
    let text = read_text(path)?;
    // A command that fails inside `<(…)` leaves an empty pipe, and every package would look new.
    if text.is_empty() && !path.is_file() && path != Path::new("/dev/null") {
        return Err(Error::input(
            format!("{} gave nothing", path.display()),
            "check the command that feeds it; for no packages, give /dev/null",
        ));
    }
    Ok((parse(path, &text)?, text))
}

/// The files that two requirements files include. None may belong to both: it would stand for its
/// own past, and no change in it would show.
pub fn included_files(locks: Pair<&Path>) -> Result<Vec<PathBuf>> {
    let of = |path: &Path| {
        // A pipe can be read only once, and may include nothing.
        let text = if file::is_named_file(path) { read_text(path)? } else { String::new() };
        match syntax_of(path, &text) {
            Syntax::Requirements => requirements::included_files(path, &text),
            Syntax::Json | Syntax::Toml => Ok(Vec::new()),
        }
    };
    let Pair { old, new } = locks.map(of).transpose()?;
    if locks.old.canonicalize().ok() != locks.new.canonicalize().ok()
        && let Some(shared) = old.iter().find(|file| new.contains(file))
    {
        let current = std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
        let shared = shared.strip_prefix(current).unwrap_or(shared).display();
        let Pair { old, new } = locks.map(Path::display);
        return Err(Error::input(
            format!("{old} and {new} both include {shared}, so no change in it would show"),
            "give each side its own copy: run `git worktree add --detach ../old REVISION`, and name the old file there",
        ));
    }
    Ok([old, new].concat())
}

enum Syntax {
    Json,
    Toml,
    Requirements,
}

fn syntax_of(path: &Path, text: &str) -> Syntax {
    let first = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    if first.starts_with('{') {
        Syntax::Json
    } else if starts_toml(first) || is_damaged_toml(path, text) {
        Syntax::Toml
    } else {
        Syntax::Requirements
    }
}

fn parse(path: &Path, text: &str) -> Result<Vec<LockedPackage>> {
    let invalid = |format: &str, cause: &str| {
        Error::input(
            format!("{} is not valid {format}: {cause}", path.display()),
            "resolve any merge conflict, or lock again",
        )
    };
    let syntax = syntax_of(path, text);
    let document = match syntax {
        Syntax::Json => {
            serde_json::from_str(text).map_err(|error| invalid("JSON", &error.to_string()))?
        }
        Syntax::Toml => toml::from_str(text).map_err(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            invalid("TOML", &format!("{} at line {line}", error.message()))
        })?,
        Syntax::Requirements => return requirements::read(path, text),
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut packages = structured::read(&document, folder).map_err(|fault| {
        Error::input(
            format!("{} {fault}", path.display()),
            "give uv.lock, poetry.lock, pdm.lock, Pipfile.lock, pylock.toml or a requirements file",
        )
    })?;
    let mark = if matches!(syntax, Syntax::Json) { lines::mark_json } else { lines::mark_toml };
    mark(&mut packages, path, text);
    Ok(packages)
}

/// Whether a file's first line is a table's header or an assignment, and so no requirement.
fn starts_toml(line: &str) -> bool {
    if line.starts_with('[') {
        return true;
    }
    let Some((key, value)) = line.split_once('=') else { return false };
    key.trim().chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && !key.starts_with('-')
        && (value.starts_with([' ', '"', '\'']) || key == "version")
}

/// Whether the file is meant as TOML, whatever became of its first line.
fn is_damaged_toml(path: &Path, text: &str) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
        || text.lines().any(|line| line.starts_with("[[") || line.starts_with("created-by = "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    fn only_package(text: &str) -> LockedPackage {
        let [package] = parse(Path::new("lock"), text).unwrap().try_into().unwrap();
        package
    }

    #[test]
    fn every_format_gives_the_same_package() {
        for text in [
            "# pip\nA_b == 1.0 \\\n  --hash=sha256:AB # why",
            "version = 1\n[[package]]\nname = 'a-b'\nversion = '1.0'\nwheels = [{url = 'https://x/a.whl', hash = 'sha256:ab'}]",
            "[[package]]\nname = 'A.b'\nversion = '1.0'\nfiles = [{file = 'a.whl', hash = 'sha256:ab'}]",
            "lock-version = '1.0'\n[[packages]]\nname = 'a-b'\nversion = '1.0'\nwheels = [{path = 'a.whl', hashes = {sha256 = 'ab'}}]",
            "[[package]]\nname = 'a-b'\nversion = '1.0'\n[metadata.files]\nA_b = [{file = 'a.whl', hash = 'sha256:ab'}]",
            "[[package]]\nname = 'a-b'\nversion = '1.0'\n[metadata.files]\n'a-b 1.0' = [{url = 'https://x/a.whl', hash = 'sha256:ab'}]",
            "[[distribution]]\nname = 'a-b'\nversion = '1.0'\nsource = 'registry+https://x'\nwheels = [{url = 'https://x/a.whl', hash = 'sha256:ab'}]",
            "[[packages]]\nname = 'a-b'\narchive = {url = 'https://x/a_b-1.0-py3-none-any.whl', hashes = {sha256 = 'ab'}}",
            "a-b @ https://x/a_b-1.0-py3-none-any.whl#sha256=ab",
            r#"{"_meta": {"sources": []}, "default": {"a-b": {"version": "==1.0", "hashes": ["sha256:ab"]}}}"#,
        ] {
            let package = only_package(text);
            assert_eq!(
                (&*package.name, package.version.as_deref()),
                ("a-b", Some("1.0")),
                "{text}"
            );
            assert_eq!(
                (package.obstacle, package.hashes),
                (None, ["sha256:ab".to_owned()].into()),
                "{text}"
            );
        }
    }

    #[test]
    fn every_format_with_a_graph_gives_the_same_edges() {
        for text in [
            "version = 1\n[[package]]\nname = 'a'\ndependencies = [{name = 'b-c'}]\n[package.optional-dependencies]\nx = [{name = 'd'}]",
            "[[package]]\nname = 'a'\n[package.dependencies]\nB_c = '>=1'\nd = {version = '*', optional = true}",
            "[[package]]\nname = 'a'\ndependencies = ['B.c[x]>=1', 'd; os_name == \"nt\"']",
            "lock-version = '1.0'\n[[packages]]\nname = 'a'\ndependencies = [{name = 'b-c'}, {name = 'd'}]",
        ] {
            let requires = only_package(text).edges.requires.unwrap();
            assert_eq!(Vec::from_iter(requires), ["b-c", "d"], "{text}");
        }
        for text in [
            "a==1  # via B_c, d",
            "a==1 \\\n  --hash=sha256:ab\n  # via\n  #   -r in.txt\n  #   b-c\n  #   d (setup.py)\n\n# The end\n#   e",
        ] {
            let required_by = only_package(text).edges.required_by.unwrap();
            assert_eq!(Vec::from_iter(required_by), ["b-c", "d"], "{text}");
        }
        for text in ["a==1 # viable", "lock-version = '1.0'\n[[packages]]\nname = 'a'"] {
            assert_eq!(only_package(text).edges, graph::Edges::default(), "{text}");
        }
    }

    #[test]
    fn what_is_no_release_says_why() {
        for (text, obstacle) in [
            ("a>=1", "not pinned to one version: a>=1"),
            ("a==1.*", "not pinned to one version: a==1.*"),
            ("-e ./a", "an editable install of ./a"),
            ("a @ https://user:secret@x/a.zip", "installed from https://x/a.zip"),
            (
                "[[package]]\nname = 'a'\nsource = {git = 'https://x/a#c0'}",
                "a git checkout of https://x/a at c0",
            ),
            (
                "[[package]]\nname = 'a'\nsdist = {url = 'https://x/a.zip'}",
                "only a source distribution",
            ),
            ("[[package]]\nname = 'a'", "locked without a version"),
        ] {
            assert_eq!(only_package(text).obstacle.as_deref(), Some(obstacle));
        }
    }

    #[test]
    fn a_line_can_hold_several_options() {
        let line = "--pre -i https://x --extra-index=https://y -f 'a -b' --no-index -fc - d\na==1";
        let places = only_package(line).places;
        assert_eq!(places.index.as_deref(), Some("https://x"));
        assert_eq!(places.extra_indexes, ["https://y"]);
        assert_eq!(places.find_links, ["a -b", "c - d"]);
        assert!(places.no_index);
    }

    #[test]
    fn an_error_blames_the_right_format_and_marks_a_cut() {
        let error = |name, text: &str| parse(Path::new(name), text).unwrap_err().to_string();
        assert!(error("pylock.toml", "lock-version '1.0'").contains("not valid TOML"));
        let nameless = "[[package]]\nname = 'a'\n[[package]]\nname = ''";
        assert!(error("uv.lock", nameless).contains("package number 2 has no name"));
        assert!(error("pipe", "<<<<<<< HEAD\n[[packages]]").contains("not valid TOML"));
        assert!(error("pipe", &"<".repeat(81)).contains("<…<"));
        assert!(!error("pipe", &"<".repeat(80)).contains('…'));
    }

    #[test]
    fn a_missing_file_differs_from_a_broken_one() {
        let lock = tempfile::NamedTempFile::new().unwrap();
        let kind = |text| parse(lock.path(), text).unwrap_err().kind();
        assert_eq!(kind("-r no-such-file"), ErrorKind::NotFound);
        assert_eq!(["{", "[a", "[project]", "<<<"].map(kind), [ErrorKind::Input; 4]);
    }
}
