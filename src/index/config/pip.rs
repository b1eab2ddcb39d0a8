//! pip's settings from its files and variables, layered as pip layers them.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use configparser::ini::Ini;

use crate::error::{Error, Result};

/// A later section wins, whichever file it is in.
const SECTIONS: [&str; 3] = ["global", "install", "download"];
const FILE_NAME: &str = if cfg!(windows) { "pip.ini" } else { "pip.conf" };

pub struct PipConfig {
    values: HashMap<String, String>,
}

impl PipConfig {
    pub fn load() -> Result<Self> {
        let files = files()
            .iter()
            .filter(|file| file.exists())
            .map(|file| read(file))
            .collect::<Result<Vec<_>>>()?;
        let mut layers = Vec::new();
        for section in SECTIONS {
            let entries = files.iter().filter_map(|file| file.get_map_ref().get(section)).flatten();
            layers.extend(entries.filter_map(|(key, value)| Some((key.clone(), value.clone()?))));
        }
        layers.extend(env::vars_os().filter_map(|(name, value)| {
            Some((name.to_str()?.strip_prefix("PIP_")?.to_owned(), value.into_string().ok()?))
        }));
        Ok(Self::from_layers(layers))
    }

    /// Of two values for one option the later wins, unless it is blank.
    pub fn from_layers(layers: Vec<(String, String)>) -> Self {
        let set = layers.into_iter().filter(|(_, value)| !value.trim().is_empty());
        Self { values: set.map(|(key, value)| (option_name(&key), value)).collect() }
    }

    pub fn get(&self, option: &str) -> Option<&str> {
        self.values.get(option).map(|value| value.trim())
    }

    pub fn list(&self, option: &str) -> impl Iterator<Item = &str> {
        self.get(option).unwrap_or_default().split_whitespace()
    }

    pub fn parsed<T>(
        &self,
        option: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let invalid = |value| {
            let variable = format!("PIP_{}", option.replace('-', "_").to_uppercase());
            Error::usage(
                format!("pip's setting {option} is {value}, which is not {expected}"),
                format!("correct it in {variable} or {FILE_NAME}"),
            )
        };
        self.get(option).map(|value| parse(value).ok_or_else(|| invalid(value))).transpose()
    }

    pub fn is_on(&self, option: &str) -> Result<bool> {
        let truth = |value: &str| match value.to_lowercase().as_str() {
            "y" | "yes" | "t" | "true" | "on" | "1" => Some(true),
            "n" | "no" | "f" | "false" | "off" | "0" => Some(false),
            _ => None,
        };
        Ok(self.parsed(option, "true or false", truth)?.unwrap_or(false))
    }
}

/// An empty variable counts as unset.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn option_name(key: &str) -> String {
    key.to_lowercase().replace('_', "-").trim_start_matches("--").to_owned()
}

fn read(file: &Path) -> Result<Ini> {
    let unreadable = |cause: String| {
        Error::input(
            format!("cannot read pip's settings in {}: {cause}", file.display()),
            "correct the file; `pip config debug` reads it too",
        )
    };
    let bytes = std::fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    let mut ini = Ini::new();
    ini.set_multiline(true);
    // Python's configparser has none, and a URL can hold # or ;.
    ini.set_inline_comment_symbols(Some(&[]));
    ini.read(encoding_rs::UTF_8.decode(&bytes).0.into_owned()).map_err(unreadable)?;
    Ok(ini)
}

/// From the weakest to the strongest: the system's, the user's, the environment's, the named one.
fn files() -> Vec<PathBuf> {
    let named = path_variable("PIP_CONFIG_FILE");
    if named.as_deref() == Some(Path::new(if cfg!(windows) { "nul" } else { "/dev/null" })) {
        return Vec::new();
    }
    let home = env::home_dir().unwrap_or_default();
    let config_home = path_variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config")).join("pip");
    let (system, user): (Vec<PathBuf>, _) = if cfg!(windows) {
        let under = |name| path_variable(name).unwrap_or_default().join("pip");
        (vec![under("PROGRAMDATA")], [home.join("pip"), under("APPDATA")])
    } else if cfg!(target_os = "macos") {
        let support =
            Some(home.join("Library/Application Support/pip")).filter(|folder| folder.is_dir());
        (
            vec!["/Library/Application Support/pip".into()],
            [home.join(".pip"), support.unwrap_or(config_home)],
        )
    } else {
        let folders = path_variable("XDG_CONFIG_DIRS").unwrap_or("/etc/xdg".into());
        let folders = env::split_paths(&folders).map(|folder| folder.join("pip"));
        (folders.chain(["/etc".into()]).collect(), [home.join(".pip"), config_home])
    };
    let mut folders = system;
    // pip skips the user's files when the named one exists.
    if !named.as_deref().is_some_and(Path::exists) {
        folders.extend(user);
    }
    if let Some(site) = path_variable("VIRTUAL_ENV").or(path_variable("CONDA_PREFIX")) {
        folders.push(site);
    }
    let mut files: Vec<PathBuf> = folders.iter().map(|folder| folder.join(FILE_NAME)).collect();
    if let Some(named) = named {
        files.push(named);
    }
    files
}
