//! The way back from a member's name to the classes that define it.

use foldhash::HashMap;

use super::Package;
use super::file::ModuleFile;
use super::module::{ModuleId, ModuleRef};
use super::object::Object;
use crate::python::syntax::skim;

/// For each name of a member, the modules with a top-level class that defines it. Modules that both
/// sides share are left out, so that making the index parses nothing.
pub type MemberIndex = HashMap<Box<str>, Vec<ModuleId>>;

impl Package {
    /// The top-level classes whose own bodies define a member, in order of module.
    pub fn owners_of(&self, member: &str) -> Vec<Object<'_>> {
        let mut owners = self.changed_owners_of(member);
        let mentions =
            |file: &ModuleFile| file.symbols.may_mention(|text| skim::has_word(text, member));
        for module in self.wheel().unwrap_or(self).own_modules() {
            if is_unchanged(module) && module.files().iter().any(mentions) && self.shows(module) {
                owners.extend(owners_in(module, member));
            }
        }
        owners.sort_by_key(|owner| self.module_by_id(owner.module).name);
        owners
    }

    /// Those of them that are not in a module that both sides share.
    pub fn changed_owners_of(&self, member: &str) -> Vec<Object<'_>> {
        let packages = self.wheel().into_iter().chain([self]);
        let ids = packages.filter_map(|it| it.member_index().get(member)).flatten();
        let modules = ids.map(|&id| self.module_by_id(id)).filter(|&module| self.shows(module));
        modules.flat_map(|module| owners_in(module, member)).collect()
    }

    /// Whether its name means this module, and not one that hides it.
    fn shows(&self, module: ModuleRef) -> bool {
        self.module(module.name).is_some_and(|found| found.id == module.id)
    }

    fn member_index(&self) -> &MemberIndex {
        self.member_index.get_or_init(|| {
            let mut index = MemberIndex::default();
            for module in self.own_modules().filter(|&module| !is_unchanged(module)) {
                for member in module.bindings().flat_map(Object::members) {
                    let modules = index.entry(member.name.into()).or_default();
                    if modules.last() != Some(&module.id) {
                        modules.push(module.id);
                    }
                }
            }
            index
        })
    }
}

fn is_unchanged(module: ModuleRef) -> bool {
    module.files().iter().all(|file| file.symbols.is_unchanged())
}

fn owners_in<'a>(module: ModuleRef<'a>, member: &str) -> impl Iterator<Item = Object<'a>> {
    module.bindings().filter(move |class| class.member(member).is_some())
}
