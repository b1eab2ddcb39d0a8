//! Where an installer puts each part of a wheel, and the way back.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::environment::is_site_packages;
use super::walk::name_in;
use crate::packaging::normalize_name;
use crate::sides::snapshot::{Entry, Snapshot};

pub struct Scheme {
    pub site: PathBuf,
    /// The top of the environment. Nothing outside it is read.
    pub prefix: PathBuf,
    scripts: PathBuf,
    /// The name of the `.data` folder in the copy's wheel.
    data: String,
}

impl Scheme {
    pub fn of(dist_info: &Path) -> Self {
        let site = dist_info.parent().unwrap_or(dist_info);
        let above = |steps| site.ancestors().nth(steps).unwrap_or(site);
        let is_library = |folder: &Path| ["lib", "lib64"].iter().any(|name| folder.ends_with(name));
        let (prefix, scripts) = match is_site_packages(site) {
            true if above(1).ends_with("Lib") => (above(2), "Scripts"),
            true if is_library(above(2)) => (above(3), "bin"),
            // `--target` puts everything in one folder.
            _ => (site, "bin"),
        };
        let stem = dist_info.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            site: site.to_owned(),
            prefix: prefix.to_owned(),
            scripts: prefix.join(scripts),
            data: format!("{stem}.data"),
        }
    }

    /// The place of a row of RECORD, unless it is outside the environment.
    pub fn locate(&self, row: &str) -> Option<PathBuf> {
        let mut path = self.site.clone();
        for part in Path::new(row).components() {
            match part {
                // With `--target`, pip lists files as they lay before it moved them in.
                Component::ParentDir if self.site == self.prefix => {}
                Component::ParentDir => drop(path.pop()),
                _ => path.push(part),
            }
        }
        path.starts_with(&self.prefix).then_some(path)
    }

    /// The name that a wheel would most likely give the file at this place.
    pub fn name_of(&self, path: &Path) -> String {
        let data = &self.data;
        if path.starts_with(&self.scripts) {
            return format!("{data}/scripts/{}", name_in(&self.scripts, path));
        }
        let name = name_in(&self.prefix, path);
        match name.split('/').collect::<Vec<_>>()[..] {
            ["include", "site", python, _, ref rest @ ..]
            | ["include", python, _, ref rest @ ..]
                if python.starts_with("py") && !rest.is_empty() =>
            {
                format!("{data}/headers/{}", rest.join("/"))
            }
            // With `--target`, uv leaves out the folder that names the Python.
            ["include", project, ref rest @ ..] if self.is_own(project) && !rest.is_empty() => {
                format!("{data}/headers/{}", rest.join("/"))
            }
            _ if path.starts_with(&self.site) => name_in(&self.site, path),
            _ => format!("{data}/data/{name}"),
        }
    }

    /// Whether this is a `--target` folder, and `folder` is named as the project.
    fn is_own(&self, folder: &str) -> bool {
        let project = self.data.split('-').next().unwrap_or_default();
        self.site == self.prefix && normalize_name(folder) == normalize_name(project)
    }

    /// A wheel's members by where they would land, each with its name in the copy's version.
    pub fn members<'a>(&self, wheel: &'a Snapshot) -> HashMap<PathBuf, (String, &'a Entry)> {
        let landing = |entry: &'a Entry| {
            let (place, name) = match in_data(&entry.name) {
                Some((part, rest)) => {
                    let folder = match part {
                        "purelib" | "platlib" => &self.site,
                        "scripts" => &self.scripts,
                        "data" => &self.prefix,
                        _ => return None,
                    };
                    (folder.join(rest), format!("{}/{part}/{rest}", self.data))
                }
                None => (self.site.join(&*entry.install_path()), entry.name.clone()),
            };
            Some((place, (name, entry)))
        };
        wheel.entries.iter().filter_map(landing).collect()
    }
}

/// The rest of a name in `.data/scripts`.
pub fn script_name(name: &str) -> Option<&str> {
    in_data(name).and_then(|(part, rest)| (part == "scripts").then_some(rest))
}

fn in_data(name: &str) -> Option<(&str, &str)> {
    let (root, rest) = name.split_once('/')?;
    rest.split_once('/').filter(|_| root.ends_with(".data"))
}
