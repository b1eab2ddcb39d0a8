//! A dynamic version, read from where the build backend's settings point.

use configparser::ini::Ini;
use regex::RegexBuilder;

use super::Files;
use super::backends::setuptools::Options;
use super::paths::{clean, of_module};
use super::pyproject::Pyproject;
use crate::python::interface::version::Version;
use crate::python::{self, ModuleName};

/// What Hatch and PDM look for when they are given no pattern.
const HATCH_PATTERN: &str = r#"(?i)^(?:__version__|VERSION) *= *['"]v?(?P<version>.+?)['"]"#;
const PDM_PATTERN: &str = r#"^(?:__version__|VERSION)\s*=\s*["'](.+?)["']\s*(?:#.*)?$"#;
/// The modules of a package in which Flit looks. The first that has a version wins.
const FLIT_MODULES: [&str; 4] = ["", ".version", "._version", ".__version__"];
/// A version is followed through this many imports, which also ends a circle.
const MOST_IMPORTS: usize = 4;

/// `None` if only a build could tell, as when it comes from a git tag.
pub fn dynamic(files: &Files, pyproject: &Pyproject) -> Option<String> {
    if pyproject.get("project").is_some() {
        pyproject.strings("project.dynamic").find(|key| *key == "version")?;
    }
    let written = match pyproject.backend() {
        None | Some("setuptools") => setuptools(files, pyproject),
        Some("hatchling") => hatch(files, pyproject),
        Some("flit_core") => flit(files, pyproject),
        Some("pdm") => pdm(files, pyproject),
        _ => None,
    };
    Some(written?.trim().parse::<pep440_rs::Version>().ok()?.to_string())
}

fn setuptools(files: &Files, pyproject: &Pyproject) -> Option<String> {
    let attribute = |dotted: &str| {
        let (module, name) = dotted.trim().rsplit_once('.')?;
        in_module(files, module, name, MOST_IMPORTS)
    };
    if let Some(dotted) = pyproject.string("tool.setuptools.dynamic.version.attr") {
        return attribute(dotted);
    }
    if let Some(path) = pyproject.strings("tool.setuptools.dynamic.version.file").next() {
        return files.text(&clean(path));
    }
    if let Some(version) = Options::read(files, pyproject).get("version") {
        return version.as_str().map(str::to_owned);
    }
    let mut config = Ini::new_cs();
    config.set_multiline(true);
    config.read(files.text("setup.cfg")?).ok()?;
    let version = config.get("metadata", "version")?;
    match version.split_once(':') {
        Some(("attr", dotted)) => attribute(dotted),
        Some(("file", path)) => files.text(&clean(path)),
        _ => Some(version),
    }
}

fn hatch(files: &Files, pyproject: &Pyproject) -> Option<String> {
    let setting = |key: &str| pyproject.string(&format!("tool.hatch.version.{key}"));
    let text = files.text(&clean(setting("path")?))?;
    match setting("source").unwrap_or("regex") {
        "regex" => {
            let pattern = setting("pattern").filter(|it| !it.is_empty()).unwrap_or(HATCH_PATTERN);
            Some(search(pattern, &text)?.name("version")?.as_str().to_owned())
        }
        "code" => {
            let name = setting("expression").unwrap_or("__version__");
            in_code(files, &text, &ModuleName::NONE, name, MOST_IMPORTS)
        }
        _ => None,
    }
}

fn flit(files: &Files, pyproject: &Pyproject) -> Option<String> {
    let namesake = || files.namesake("").or_else(|| files.namesake("src"));
    let package = pyproject.string("tool.flit.module.name").or_else(namesake)?;
    let version = |end| in_module(files, &format!("{package}{end}"), "__version__", MOST_IMPORTS);
    FLIT_MODULES.into_iter().find_map(version)
}

fn pdm(files: &Files, pyproject: &Pyproject) -> Option<String> {
    let setting = |key: &str| pyproject.string(&format!("tool.pdm.version.{key}"));
    setting("source").filter(|source| *source == "file")?;
    let text = files.text(&clean(setting("path")?))?;
    Some(search(setting("pattern").unwrap_or(PDM_PATTERN), &text)?.get(1)?.as_str().to_owned())
}

fn search<'a>(pattern: &str, text: &'a str) -> Option<regex::Captures<'a>> {
    RegexBuilder::new(pattern).multi_line(true).crlf(true).build().ok()?.captures(text)
}

fn in_module(files: &Files, module: &str, name: &str, imports: usize) -> Option<String> {
    let path = of_module(module);
    let (entry, is_package) =
        [("/__init__.py", true), (".py", false)].into_iter().find_map(|it| {
            let path = format!("{path}{}", it.0);
            let mut installed = files.entries.iter().filter(|entry| entry.installs());
            Some((installed.find(|entry| entry.install_path() == path)?, it.1))
        })?;
    let module = ModuleName { dotted: module.to_owned(), is_package };
    in_code(files, &files.text(&entry.name)?, &module, name, imports)
}

fn in_code(
    files: &Files,
    code: &str,
    module: &ModuleName,
    name: &str,
    imports: usize,
) -> Option<String> {
    match python::parse(code.as_bytes(), module, |it| it.version(name)).ok()?? {
        Version::Written(version) => Some(version),
        Version::Imported { module, name } => {
            in_module(files, &module, &name, imports.checked_sub(1)?)
        }
    }
}
