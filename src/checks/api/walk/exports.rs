//! Modules and names whose standing changed, though they neither came nor went.

use std::collections::BTreeSet;

use super::Walker;
use crate::checks::api::changes::{Names, Place};
use crate::checks::api::rules::{self, Difference};
use crate::package::{ModuleRef, Resolution, Warning};
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::Deprecation;
use crate::report::Location;

impl<'a> Walker<'a> {
    /// Whether a name of one side is worth reporting, should the other side lack it.
    pub(super) fn is_news(
        &self,
        side: Side,
        entries: Pair<ModuleRef>,
        name: &str,
        found: &Pair<Resolution>,
    ) -> bool {
        if matches!((found.old, found.new), (Resolution::Unknown(_), Resolution::Unknown(_))) {
            return !entries[side.other()].lists(name);
        }
        side == Side::Old
            || !(self.packages.new.is_for_own_use(entries.new.name, name)
                || self.packages.new.getattr_warning(entries.new.name, name).is_some())
    }

    /// Reports a module that now warns on import, or for all that it serves. Says whether it is
    /// the latter, which then speaks for each of the names.
    pub(super) fn note_deprecated_module(
        &mut self,
        entries: Pair<ModuleRef<'a>>,
        names: &BTreeSet<&str>,
    ) -> bool {
        let on_import = entries.map(|module| {
            let (Deprecation { line, advice, .. }, path) = module.deprecation()?;
            Some(Warning { message: advice.map(String::from), path, line })
        });
        let on_use =
            Pair::from_fn(|side| self.packages[side].blanket_warning(entries[side].name, names));
        let speaks_for_names = on_use.new.is_some();
        if on_import.old.is_none()
            && on_use.old.is_none()
            && let Some(warning) = on_import.new.or(on_use.new)
        {
            self.add(
                Difference { advice: warning.message, ..rules::deprecated::difference() },
                Side::New,
                self.module_place(Side::New, entries.new.name),
                Names::one(entries.new.name),
                vec![Location::new(Side::New, warning.path, warning.line)],
            );
        }
        speaks_for_names
    }

    /// Reports a name that is still there, but only with a warning or outside `__all__`.
    pub(super) fn note_lesser_changes(
        &mut self,
        entries: Pair<ModuleRef<'a>>,
        name: &'a str,
        found: &Pair<Resolution<'a>>,
    ) {
        let is_there = |found| !matches!(found, Resolution::Missing | Resolution::Unknown(_));
        if !is_there(found.old) || !is_there(found.new) {
            return;
        }
        let Pair { old, new } = self.packages;

        let names = || Names::one(&format!("{}.{name}", entries.old.name));
        if let Some(warning) = new.getattr_warning(entries.new.name, name) {
            if old.getattr_warning(entries.old.name, name).is_none() {
                let difference =
                    Difference { advice: warning.message, ..rules::deprecated::difference() };
                let place =
                    Place { path: warning.path, line: warning.line, name, is_method: false };
                let leads = vec![Location::new(Side::New, warning.path, warning.line)];
                self.add(difference, Side::New, place, names(), leads);
            }
        } else if entries.old.lists(name)
            && entries.new.lists_all_exports()
            && !entries.new.lists(name)
            && let Some((path, line)) = entries.old.mentions(name).last()
        {
            let leads = vec![Location::new(Side::Old, path, line)];
            let difference = rules::export_removed::difference();
            self.add(
                difference,
                Side::Old,
                Place { path, line, name, is_method: false },
                names(),
                leads,
            );
        }
    }
}
