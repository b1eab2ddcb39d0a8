//! uv's index settings from its variables and files, layered as uv layers them.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use super::pip::path_variable;
use super::uv_file::{InsecureHost, Pyproject, Table, UvIndex, read};
use super::uv_workspace::{Project, Workspace};
use crate::error::Result;
use crate::index::urls::location;
use crate::packaging::normalize_name;

const PYPI_HOST: &str = "pypi.org";
const TEST_PYPI_HOST: &str = "test.pypi.org";

#[derive(Default)]
pub struct UvConfig {
    /// From the strongest to the weakest.
    pub indexes: Vec<UvIndex>,
    /// Every index that the settings give, even if a stronger one of its name hides it.
    pub declared: Vec<UvIndex>,
    /// For a package's normalised name, the indexes that `tool.uv.sources` pins it to, or
    /// that the project of that name publishes to.
    /// The list is empty if the settings declare none of them.
    pub pins: BTreeMap<String, Vec<UvIndex>>,
    pub find_links: Vec<String>,
    pub no_index: Option<bool>,
    pub strategy: Option<String>,
    pub keyring_provider: Option<String>,
    /// `allow-insecure-host` from the user's own settings.
    pub insecure_hosts: Vec<String>,
    /// The same from the project's files.
    pub project_insecure_hosts: Vec<String>,
}

impl UvConfig {
    pub fn load() -> Result<Self> {
        let mut config = Self::from_variables();
        let reads_files = !variable("UV_NO_CONFIG").is_some_and(|value| is_true(&value));
        let mut start = env::current_dir().unwrap_or_default();
        if reads_files && let Some(workspace) = Workspace::around(&start)? {
            config.add_pins(&workspace);
            config.add_publishing(&workspace)?;
            // uv starts at the root, if that is a project or a workspace and not only tools' settings.
            let Project { folder, name, table } = workspace.root;
            if name.is_some() || table.workspace.is_some() {
                start = folder;
            }
        }
        config.declared.extend(config.pins.values().flatten().cloned());
        if let Some(file) = path_variable("UV_CONFIG_FILE") {
            config.add(read(&file)?, file.parent().unwrap_or(&file), false);
        } else if reads_files {
            config.add_project(&start)?;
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
        for host in variable("UV_INSECURE_HOST").unwrap_or_default().split_whitespace() {
            config.insecure_hosts.extend(InsecureHost::Text(host.to_owned()).spelling());
        }
        config.declared.clone_from(&config.indexes);
        if let Some(places) = variable("UV_FIND_LINKS") {
            config.find_links.extend(places.split(',').map(|place| place.trim().to_owned()));
        }
        config
    }

    /// Adds the first folder from `start` upwards that has settings.
    fn add_project(&mut self, start: &Path) -> Result<()> {
        for folder in start.ancestors() {
            let pyproject = folder.join("pyproject.toml");
            let mut table = uv_toml(folder)?;
            if table.is_none() && pyproject.is_file() {
                table = read::<Pyproject>(&pyproject)?.tool.uv;
            }
            if let Some(table) = table {
                self.add(table, folder, true);
                break;
            }
        }
        Ok(())
    }

    /// A pin names an index of the variables, of the project or of its workspace, in that order.
    /// A list of pins counts whatever its markers.
    fn add_pins(&mut self, workspace: &Workspace) {
        let projects = workspace.current_and_root();
        let mut declared = self.indexes.clone();
        for Project { folder, table, .. } in projects.clone() {
            declared.extend(table.index.iter().map(|index| of_project(index, folder)));
        }
        let named = |name| declared.iter().find(|index| index.name.as_deref() == Some(name));
        for (package, sources) in projects.flat_map(|project| &project.table.sources) {
            let sources = sources.as_array().map_or(std::slice::from_ref(sources), Vec::as_slice);
            let names: Vec<&str> =
                sources.iter().filter_map(|source| source.get("index")?.as_str()).collect();
            if !names.is_empty() {
                let indexes = names.into_iter().filter_map(named).cloned().collect();
                self.pins.entry(normalize_name(package)).or_insert(indexes);
            }
        }
    }

    /// A project's earlier releases are where it publishes, even if that index is `explicit`.
    /// On any other index, its name may be a stranger's.
    fn add_publishing(&mut self, workspace: &Workspace) -> Result<()> {
        let of_root = publishing_indexes(&workspace.root)?;
        for project in workspace.members.iter().chain([&workspace.root]) {
            let Some(name) = &project.name else { continue };
            let mut indexes = publishing_indexes(project)?;
            if indexes.is_empty() {
                indexes.clone_from(&of_root);
            }
            // A public name is looked up as usual, which may mean a mirror.
            if !indexes.is_empty() && !indexes.iter().any(|index| is_at(index, PYPI_HOST)) {
                self.pins.entry(name.clone()).or_insert(indexes);
            }
        }
        Ok(())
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
        let hosts = if is_from_project {
            &mut self.project_insecure_hosts
        } else {
            &mut self.insecure_hosts
        };
        hosts.extend(table.allow_insecure_host.iter().filter_map(InsecureHost::spelling));
        self.no_index = self.no_index.or(table.no_index);
        self.strategy = self.strategy.take().or(table.index_strategy);
        self.keyring_provider = self.keyring_provider.take().or(table.keyring_provider);
    }
}

fn uv_toml(folder: &Path) -> Result<Option<Table>> {
    let file = folder.join("uv.toml");
    file.is_file().then(|| read(&file)).transpose()
}

fn of_project(index: &UvIndex, folder: &Path) -> UvIndex {
    UvIndex { url: located(&index.url, folder), is_from_project: true, ..index.clone() }
}

/// TestPyPI is left out, since it holds rehearsals and not releases.
fn publishing_indexes(Project { folder, table, .. }: &Project) -> Result<Vec<UvIndex>> {
    let mut indexes = Vec::new();
    for table in uv_toml(folder)?.iter().chain([table]) {
        let checked = table.check_url.clone().map(|url| UvIndex { url, ..UvIndex::default() });
        let uploaded = table.index.iter().filter(|index| index.publish_url.is_some());
        indexes.extend(uploaded.chain(&checked).map(|index| of_project(index, folder)));
    }
    indexes.retain(|index| !is_at(index, TEST_PYPI_HOST));
    Ok(indexes)
}

fn is_at(index: &UvIndex, host: &str) -> bool {
    location(&index.url).is_ok_and(|url| url.host_str() == Some(host))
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
