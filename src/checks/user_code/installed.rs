//! Which distribution installed each file of an environment.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Distribution, SOURCES, has_extension};
use crate::sides::disk::environment::{dist_infos, is_site_packages, named_for, record};

/// The distribution of each source file, by its path in site-packages.
pub struct Owners(HashMap<PathBuf, Arc<Distribution>>);

impl Owners {
    /// `None` if the folder is not one that distributions are installed in.
    pub fn of(folder: &Path) -> Option<Self> {
        let infos = dist_infos(folder);
        let is_project = ["pyproject.toml", ".git"].iter().any(|name| folder.join(name).exists());
        if !is_site_packages(folder) && (infos.is_empty() || is_project) {
            return None;
        }
        let mut owners = HashMap::new();
        for info in infos {
            let (name, version) = named_for(&info);
            let owner = Arc::new(Distribution { name, version });
            // Without a RECORD, its files are still checked, under no distribution's name.
            for path in record(&info).unwrap_or_default().paths() {
                if has_extension(Path::new(path), SOURCES) {
                    owners.insert(path.into(), owner.clone());
                }
            }
        }
        Some(Self(owners))
    }

    pub fn of_file(&self, path: &Path) -> Option<Arc<Distribution>> {
        self.0.get(path).cloned()
    }
}
