//! The options of setuptools, gathered from its three files and spelled as in pyproject.toml.

use configparser::ini::Ini;
use toml::{Table, Value};

use crate::python::setup_arguments;
use crate::sides::source::Files;
use crate::sides::source::pyproject::Pyproject;

/// The options that say which modules ship.
const SELECTING: [&str; 3] = ["packages", "py-modules", "package-dir"];
/// With these, code of the project or of a plugin takes part in the build.
const EXTENDING: [&str; 5] = ["cmdclass", "configuration", "d2to1", "distclass", "pbr"];

#[derive(Default)]
pub struct Options {
    stated: Table,
    /// The options whose values only running setup.py would tell.
    computed: Vec<String>,
}

impl Options {
    /// Each file overrides the one before it.
    pub fn read(files: &Files, pyproject: &Pyproject) -> Self {
        let mut options = Self::default();
        if files.has("setup.cfg") {
            options.add(files.text("setup.cfg").and_then(setup_cfg));
        }
        if files.has("setup.py") {
            options.add(files.text("setup.py").and_then(|code| setup_arguments(&code)));
        }
        let table = pyproject.get("tool.setuptools").and_then(Value::as_table);
        let stated = table.into_iter().flatten().map(|(key, it)| (key.clone(), Some(it.clone())));
        options.add(Some(stated.collect()));
        options
    }

    /// `None` is a file that can't be followed, and so may set anything.
    fn add(&mut self, items: Option<Vec<(String, Option<Value>)>>) {
        let Some(items) = items else {
            self.computed.extend(SELECTING.iter().chain(&EXTENDING).map(|&key| key.to_owned()));
            return;
        };
        for (key, value) in items {
            let key = key.replace('_', "-");
            self.computed.retain(|other| *other != key);
            match value {
                Some(value) => drop(self.stated.insert(key, value)),
                None => self.computed.push(key),
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.stated.get(key)
    }

    pub fn is_computed(&self, key: &str) -> bool {
        self.computed.iter().any(|other| other == key)
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some() || self.is_computed(key)
    }

    pub fn computes_selection(&self) -> bool {
        SELECTING.iter().any(|key| self.is_computed(key))
    }

    pub fn runs_code(&self) -> bool {
        EXTENDING.iter().any(|key| self.is_set(key))
    }
}

fn setup_cfg(text: String) -> Option<Vec<(String, Option<Value>)>> {
    let mut config = Ini::new_cs();
    config.set_multiline(true);
    let sections = config.read(text).ok()?;
    let section = |name: &str| {
        let items = sections.get(name).into_iter().flatten();
        items.map(|(key, value)| (key.clone(), value.as_deref().unwrap_or_default().trim()))
    };
    let lists = |name: &str| -> Table {
        let stated = section(name).filter(|(_, text)| !text.is_empty());
        stated.map(|(key, text)| (key, Vec::from_iter(list(text)).into())).collect()
    };
    let mut items = Vec::new();
    for (key, text) in section("options") {
        let value: Value = match (&*key.replace('-', "_"), text) {
            ("packages", "find:" | "find_namespace:") => {
                let mut find = lists("options.packages.find");
                find.insert("namespaces".to_owned(), (text != "find:").into());
                Table::from_iter([("find".to_owned(), find.into())]).into()
            }
            ("package_dir", _) => {
                let pairs = list(text).filter_map(|line| line.split_once('='));
                Table::from_iter(pairs.map(|(name, it)| (name.trim().to_owned(), it.into()))).into()
            }
            ("include_package_data", _) => {
                matches!(&*text.to_lowercase(), "1" | "true" | "yes").into()
            }
            _ => Vec::from_iter(list(text)).into(),
        };
        items.push((key, Some(value)));
    }
    for key in ["package_data", "exclude_package_data"] {
        items.push((key.to_owned(), Some(lists(&format!("options.{key}")).into())));
    }
    Some(items)
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty())
}
