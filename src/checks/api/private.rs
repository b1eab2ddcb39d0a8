//! Dotted names that the user says are not API.

use super::changes::Changes;
use crate::package::{Mro, Package, Resolution};
use crate::pair::Pair;
use crate::text::wildcard;

#[derive(Clone, Copy, Default)]
pub struct Private<'a>(pub &'a [String]);

impl Private<'_> {
    /// A glob covers the names that it matches, and all that is inside them.
    pub fn covers(self, name: &str) -> bool {
        let matches = |name: &str| self.0.iter().any(|glob| wildcard::matches(glob, name));
        matches(name) || name.match_indices('.').any(|(dot, _)| matches(&name[..dot]))
    }

    /// The globs that cover no changed name, and no module, public name or member of either side.
    pub(super) fn unmatched(self, packages: Pair<&Package>, changes: &Changes) -> Vec<String> {
        let mut unmatched = Vec::new();
        for glob in self.0 {
            let one = Private(std::slice::from_ref(glob));
            if !changes.names().any(|name| one.covers(name))
                && !one.covers_part_of(packages.old)
                && !one.covers_part_of(packages.new)
            {
                unmatched.push(glob.clone());
            }
        }
        unmatched
    }

    fn covers_part_of(self, package: &Package) -> bool {
        // Most globs name a module, so those are tried first.
        if package.modules.keys().any(|module| self.covers(module)) {
            return true;
        }
        for module in package.modules.keys() {
            for name in package.public_names(module) {
                let dotted = format!("{module}.{name}");
                if self.covers(&dotted) {
                    return true;
                }
                if let Resolution::Object(object) = package.find(module, name)
                    && let Some(class) = Mro::of(package, object)
                    && class
                        .public_members(..)
                        .keys()
                        .any(|member| self.covers(&format!("{dotted}.{member}")))
                {
                    return true;
                }
            }
        }
        false
    }
}
