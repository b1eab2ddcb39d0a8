//! The files that building a source tree would add to it.

use foldhash::HashSet;

use crate::packaging::file_name;

#[derive(Debug, Default)]
pub struct Generated {
    /// Install paths of files and folders.
    pub paths: HashSet<String>,
    /// Names of files whose folder isn't known.
    pub file_names: HashSet<String>,
}

impl Generated {
    pub fn holds(&self, install_path: &str) -> bool {
        let folders = install_path.match_indices('/').map(|(end, _)| &install_path[..end]);
        let mut holders = folders.take(crate::limits::NAME_PARTS).chain([install_path]);
        holders.any(|it| self.paths.contains(it))
            || self.file_names.contains(file_name(install_path))
    }
}
