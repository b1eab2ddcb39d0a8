//! Modules of a wheel's user, added to its model for a while so that their names can be followed.

use std::collections::{BTreeMap, BTreeSet};

use super::module::{ModuleEntry, ModuleFile};
use super::resolve::{Package, StarExpansion};

/// What puts a package back as it was.
pub struct Stay {
    added: BTreeSet<String>,
    hidden: BTreeMap<String, ModuleEntry>,
}

impl Package {
    pub fn top_level_names(&self) -> impl Iterator<Item = &String> {
        self.modules.keys().filter(|name| !name.contains('.'))
    }

    /// Whether a file of the wheel is this module.
    pub fn has_module_file(&self, dotted: &str) -> bool {
        self.modules.get(dotted).is_some_and(|entry| !entry.files.is_empty())
    }

    /// Adds the user_modules, and hides all that is under the top-level names which they shadow.
    pub fn admit(&mut self, user_modules: Vec<ModuleFile>, shadowed: &[String]) -> Stay {
        // The user_modules' classes are owners too.
        self.owners.take();
        let mut hidden = BTreeMap::new();
        for root in shadowed {
            // A slash sorts right after a dot.
            let [start, end] = [root, &format!("{root}/")]
                .map(|bound| self.modules.partition_point(|name, _| name < bound));
            hidden.extend(self.modules.drain(start..end));
        }
        let mut added = BTreeSet::new();
        for user_module in user_modules {
            let name = &user_module.name.dotted;
            for end in name.match_indices('.').map(|(at, _)| at).chain([name.len()]) {
                if !self.modules.contains_key(&name[..end]) {
                    self.modules.insert(name[..end].to_owned(), ModuleEntry::default());
                    added.insert(name[..end].to_owned());
                }
            }
            if added.contains(name)
                && let Some(entry) = self.modules.get_mut(name)
            {
                entry.files.push(user_module);
            }
        }
        self.modules.sort_keys();
        let mut expansion = StarExpansion::default();
        for name in &added {
            self.expand_stars(name, &mut expansion, 0);
        }
        Stay { added, hidden }
    }

    pub fn dismiss(&mut self, stay: Stay) {
        self.modules.retain(|name, _| !stay.added.contains(name));
        self.modules.extend(stay.hidden);
        self.modules.sort_keys();
    }
}
