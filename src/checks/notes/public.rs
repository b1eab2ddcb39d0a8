//! The name that users write for each definition.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::checks::api::Private;
use crate::checks::sources::{Site, Sources};
use crate::python::{is_private, top_level};
use crate::report::Update;

/// From each top-level definition to the module that offers it, and its name there.
pub struct PublicNames<'a> {
    offered: HashMap<Site<'a>, Site<'a>>,
    private: Private<'a>,
}

impl<'a> PublicNames<'a> {
    pub fn of(sources: &'a Sources, private: Private<'a>) -> Self {
        let mut exports = Vec::new();
        for module in sources.package.modules.keys().filter(|module| !is_private(module)) {
            for name in sources.package.public_names(module) {
                exports
                    .extend(sources.home(module, name).map(|home| (home, Site { module, name })));
            }
        }
        // The shortest name wins, unless it is an alias or in another top-level package.
        exports.sort_by_key(|(home, name)| {
            let is_foreign = top_level(home.module) != top_level(name.module);
            (is_foreign, name.module.matches('.').count(), home.name != name.name, *name)
        });
        // A private class goes by the name of a public subclass or instance, such as `pkg.logger`.
        let (mut offered, mut queue) = (HashMap::default(), VecDeque::from(exports));
        while let Some((home, name)) = queue.pop_front() {
            if home.name.is_empty() || offered.contains_key(&home) {
                continue;
            }
            offered.insert(home, name);
            let classes = sources.get(home).into_iter().flat_map(|it| &it.classes);
            let classes = classes.filter_map(|class| sources.target(home, class));
            let is_class = |it: &Site| sources.get(*it).is_some_and(|it| it.signature.is_none());
            queue.extend(classes.filter(is_class).map(|class| (class, name)));
        }
        Self { offered, private }
    }

    /// A constructor, or `__call__`, goes by the name of its class.
    pub fn get(&self, site: Site<'a>) -> Option<Update> {
        let head = top_level(site.name);
        let members = &site.name[head.len()..];
        let offered = self.offered.get(&Site { name: head, ..site })?;
        let shown =
            [".__init__", ".__new__", ".__call__"].into_iter().fold(members, str::trim_end_matches);
        let (module, name) = (offered.module.to_owned(), format!("{}{shown}", offered.name));
        let is_hidden = is_private(members) || self.private.covers(&format!("{module}.{name}"));
        (!is_hidden).then_some(Update { module, name, area: None })
    }
}
