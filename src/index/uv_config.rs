//! uv's index settings from its variables and files, layered as uv layers them.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use super::pip_config::path_variable;
use super::uv_file::{Pyproject, Table, UvIndex, read};
use crate::error::Result;
use crate::packaging::normalize_name;

#[derive(Default)]
pub struct UvConfig {
    /// From the strongest to the weakest.
    pub indexes: Vec<UvIndex>,
    /// Every index that the settings give, even if a stronger one of its name hides it.
    pub declared: Vec<UvIndex>,
    /// For a package's normalised name, the indexes that `tool.uv.sources` pins it to.
    /// The list is empty if the settings declare none of them.
    pub pins: BTreeMap<String, Vec<UvIndex>>,
    pub find_links: Vec<String>,
    pub no_index: Option<bool>,
    pub strategy: Option<String>,
    pub keyring_provider: Option<String>,
}

impl UvConfig {
    pub fn load() -> Result<Self> {
        let mut config = Self::from_variables();
        let reads_files = !variable("UV_NO_CONFIG").is_some_and(|value| is_true(&value));
        if reads_files {
            config.add_pins(&projects()?);
        }
        if let Some(file) = path_variable("UV_CONFIG_FILE") {
            config.add(read(&file)?, file.parent().unwrap_or(&file), false);
        } else if reads_files {
            config.add_project()?;
            for folder in own_folders() {
                config.add(read(&folder.join("uv.toml"))?, &folder, false);
            }
        }
        Ok(config)
    }

    fn from_variables() -> Self {
        let mut config = Self {
            strategy: variable("UV_INDEX_STRATEGY"),
            keyring_provider: variable("UV_KEYRING_PROVIDER"),
            ..Self::default()
        };
        for (name, default) in [
            ("UV_DEFAULT_INDEX", true),
            ("UV_INDEX", false),
            ("UV_EXTRA_INDEX_URL", false),
            ("UV_INDEX_URL", true),
        ] {
            let value = variable(name).unwrap_or_default();
            let texts =
                if default { vec![value.trim()] } else { value.split_whitespace().collect() };
            for text in texts.into_iter().filter(|text| !text.is_empty()) {
                let (name, url) = match text.split_once('=') {
                    Some((name, url)) if !name.contains([':', '/']) => (Some(name.into()), url),
                    _ => (None, text),
                };
                let url = url.to_owned();
                config.indexes.push(UvIndex { name, url, default, ..UvIndex::default() });
            }
        }
        config.declared.clone_from(&config.indexes);
        if let Some(places) = variable("UV_FIND_LINKS") {
            config.find_links.extend(places.split(',').map(|place| place.trim().to_owned()));
        }
        config
    }

    /// Adds the nearest folder that has settings, and then the workspace around it, if any.
    fn add_project(&mut self) -> Result<()> {
        let mut is_nearest = true;
        for folder in env::current_dir().unwrap_or_default().ancestors() {
            let (own_file, pyproject) = (folder.join("uv.toml"), folder.join("pyproject.toml"));
            let mut table = None;
            if pyproject.is_file() {
                table = read::<Pyproject>(&pyproject)?.tool.uv;
            }
            let is_workspace = table.as_ref().is_some_and(|table| table.workspace.is_some());
            if !is_nearest && !is_workspace {
                continue;
            }
            if own_file.is_file() {
                table = Some(read(&own_file)?);
            }
            if let Some(table) = table {
                self.add(table, folder, true);
                is_nearest = false;
            }
            if is_workspace {
                break;
            }
        }
        Ok(())
    }

    /// A pin names an index of the variables, of the project or of its workspace, in that order.
    /// A list of pins counts whatever its markers.
    fn add_pins(&mut self, projects: &[(PathBuf, Table)]) {
        let mut declared = self.indexes.clone();
        for (folder, table) in projects {
            declared.extend(table.index.iter().map(|index| UvIndex {
                url: located(&index.url, folder),
                is_from_project: true,
                ..index.clone()
            }));
        }
        let named = |name| declared.iter().find(|index| index.name.as_deref() == Some(name));
        for (package, sources) in projects.iter().flat_map(|(_, table)| &table.sources) {
            let sources = sources.as_array().map_or(std::slice::from_ref(sources), Vec::as_slice);
            let names: Vec<&str> =
                sources.iter().filter_map(|source| source.get("index")?.as_str()).collect();
            if !names.is_empty() {
                let indexes = names.into_iter().filter_map(named).cloned().collect();
                self.pins.entry(normalize_name(package)).or_insert(indexes);
            }
        }
        self.declared.extend(self.pins.values().flatten().cloned());
    }

    /// Adds settings that are weaker than those so far. Their paths start at `folder`.
    fn add(&mut self, table: Table, folder: &Path, is_from_project: bool) {
        if let Some(pip) = table.pip {
            self.add(*pip, folder, is_from_project);
        }
        let unnamed = |url, default| UvIndex { url, default, ..UvIndex::default() };
        let mut indexes = table.index;
        indexes.extend(table.extra_index_url.into_iter().map(|url| unnamed(url, false)));
        indexes.extend(table.index_url.map(|url| unnamed(url, true)));
        for index in indexes {
            let index = UvIndex { url: located(&index.url, folder), is_from_project, ..index };
            if index.name.is_none() || self.indexes.iter().all(|known| known.name != index.name) {
                self.indexes.push(index.clone());
            }
            self.declared.push(index);
        }
        self.find_links.extend(table.find_links.iter().map(|place| located(place, folder)));
        self.no_index = self.no_index.or(table.no_index);
        self.strategy = self.strategy.take().or(table.index_strategy);
        self.keyring_provider = self.keyring_provider.take().or(table.keyring_provider);
    }
}

/// The nearest `[tool.uv]` and its workspace's, each with its folder. No uv.toml hides their pins.
fn projects() -> Result<Vec<(PathBuf, Table)>> {
    let mut projects = Vec::new();
    for folder in env::current_dir().unwrap_or_default().ancestors() {
        let file = folder.join("pyproject.toml");
        if !file.is_file() {
            continue;
        }
        let Some(table) = read::<Pyproject>(&file)?.tool.uv else { continue };
        let is_workspace = table.workspace.is_some();
        if projects.is_empty() || is_workspace {
            projects.push((folder.to_owned(), table));
        }
        if is_workspace {
            break;
        }
    }
    Ok(projects)
}

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A URL as it stands, or a path from the folder of the file that gave it.
fn located(place: &str, folder: &Path) -> String {
    if place.contains("://") { place.to_owned() } else { folder.join(place).display().to_string() }
}

fn is_true(value: &str) -> bool {
    matches!(value.to_lowercase().as_str(), "y" | "yes" | "t" | "true" | "on" | "1")
}

/// The user's folder and then the system's, where they hold a uv.toml.
fn own_folders() -> Vec<PathBuf> {
    let (user, system): (_, Vec<PathBuf>) = if cfg!(windows) {
        (path_variable("APPDATA"), path_variable("PROGRAMDATA").into_iter().collect())
    } else {
        let usual = env::home_dir().map(|home| home.join(".config"));
        let folders = path_variable("XDG_CONFIG_DIRS").unwrap_or("/etc/xdg".into());
        let system = env::split_paths(&folders).chain(["/etc".into()]).collect();
        (path_variable("XDG_CONFIG_HOME").or(usual), system)
    };
    let with_file =
        |parent: PathBuf| Some(parent.join("uv")).filter(|folder| folder.join("uv.toml").is_file());
    user.and_then(with_file).into_iter().chain(system.into_iter().find_map(with_file)).collect()
}
