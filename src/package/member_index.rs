//! The way back from a member's name to the classes that define it.

use std::collections::BTreeMap;

use super::resolve::Package;
use crate::python::interface::symbols::{Definition, Reference};

/// The top-level classes that define each name.
pub type Owners = BTreeMap<Box<str>, Vec<Reference>>;

impl Package {
    /// The top-level classes whose own bodies define a member.
    pub fn owners_of(&self, member: &str) -> &[Reference] {
        self.owners.get_or_init(|| self.list_owners()).get(member).map_or(&[], Vec::as_slice)
    }

    fn list_owners(&self) -> Owners {
        let mut owners = Owners::new();
        for (module, file) in self.modules.values().flat_map(|entry| entry.parsed()) {
            for (name, symbol) in &module.names {
                let Definition::Class(class) = &symbol.definition else { continue };
                let owner =
                    Reference { module: file.name.dotted.clone(), path: vec![name.to_string()] };
                for member in class.members.keys() {
                    owners.entry(member.clone()).or_default().push(owner.clone());
                }
            }
        }
        owners
    }
}
