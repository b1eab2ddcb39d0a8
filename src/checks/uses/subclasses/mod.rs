//! The user's classes that derive from the changed wheel, directly or through the user's own bases.
//!
//! Each class gets an `Mro` on either side. What the new bases ask of it and the old ones
//! didn't is reported at its `class` line, and an override that `overrides` finds wanting at its
//! `def` line.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::guards::Runs;
use super::judge::{Found, Site};
use super::overrides::{Caller, Misfit, Override};
use crate::package::{Callable, DefinitionId, ModuleRef, Mro, Object, Package, Resolution};
use crate::pair::Pair;
use crate::python::interface::symbols::{Class, Definition, Presence, Symbol};
use crate::python::top_level;
use crate::report::Effect;

/// `lines` says whether a line runs with the new wheel, where the guards tell.
pub fn check(site: &Site, lines: &BTreeMap<u32, Runs>) -> Vec<Found> {
    let Some(module) = site.packages.new.module(&site.module.dotted) else { return Vec::new() };
    let Some((_, file)) = module.source() else { return Vec::new() };
    let mut checker =
        Checker { site, lines, path: &file.path, bases: OnceCell::new(), found: Vec::new() };
    checker.scope(module.bindings().collect(), false);
    let mut found = checker.found;
    // Several classes can share a mixin.
    found.sort_by(|a, b| (a.line, &a.message, a.effect).cmp(&(b.line, &b.message, b.effect)));
    found.dedup_by(|a, b| a.line == b.line && a.message == b.message);
    found
}

struct Checker<'a> {
    site: &'a Site<'a>,
    lines: &'a BTreeMap<u32, Runs>,
    /// The user's file.
    path: &'a str,
    /// Every class that one of the user's derives from.
    bases: OnceCell<BTreeSet<DefinitionId<'a>>>,
    found: Vec<Found>,
}

/// A class of the user's.
struct Subclass<'a> {
    symbol: &'a Symbol,
    class: &'a Class,
    mros: Pair<Mro<'a>>,
    /// Whether it may be defined, or have these bases, on only one side.
    is_guarded: bool,
}

impl<'a> Checker<'a> {
    fn scope(&mut self, objects: Vec<Object<'a>>, is_guarded: bool) {
        for object in objects.into_iter().filter(|it| it.symbol.presence != Presence::Typing) {
            let symbol = object.symbol;
            let Definition::Class(class) = &symbol.definition else { continue };
            let is_guarded = match self.lines.get(&symbol.line) {
                Some(Runs::No) => continue,
                Some(runs) => *runs == Runs::Maybe,
                None => is_guarded || symbol.is_conditional,
            };
            self.scope(object.members().collect(), is_guarded);
            let mros = Pair::from_fn(|side| self.site.world(side).mro(object));
            let Some(mros) = mros.both() else { continue };
            if self.wheel_classes(&mros.old).next().is_some() {
                let is_guarded = is_guarded || self.has_guarded_base(&mros.old);
                let subclass = Subclass { symbol, class, mros, is_guarded };
                self.direct_bases(&subclass);
                self.abstract_members(&subclass);
                self.overrides(&subclass);
            }
        }
    }

    /// Whether one of the user's classes names a base that an `if` or `try` chooses or defines.
    fn has_guarded_base(&self, mro: &Mro<'a>) -> bool {
        let own = mro.classes.iter().filter(|(_, object)| !self.is_in_wheel(*object));
        own.flat_map(|(class, _)| class.bases.iter().flatten()).any(|base| {
            let root = top_level(&base.module);
            let entry = self.site.packages.old.module(&base.module);
            let binding =
                entry.zip(base.path.first()).and_then(|(entry, name)| entry.binding(name));
            !self.site.roots.contains(root) && binding.is_some_and(|it| it.symbol.is_conditional)
        })
    }

    fn is_in_wheel(&self, object: Object) -> bool {
        let is_in = |package: &Package| {
            let path = package.install_path(object.path);
            self.site.roots.contains(path.split(['/', '.']).next().unwrap_or_default())
        };
        object.path != self.path && self.site.packages.into_iter().any(is_in)
    }

    fn wheel_classes(&self, mro: &Mro<'a>) -> impl Iterator<Item = (&'a Class, Object<'a>)> {
        mro.classes.iter().copied().filter(|&(_, object)| self.is_in_wheel(object))
    }

    fn report(&mut self, subclass: &Subclass, line: u32, object: String, misfit: Misfit) {
        let Misfit { effect, parameter, phrase } = misfit;
        let effect = if subclass.is_guarded { Effect::MayBreak } else { effect };
        let message = format!("`{object}` {phrase}.");
        self.found.push(Found {
            effect,
            line,
            column: 1,
            object,
            parameter,
            message,
            advice: None,
        });
    }

    fn direct_bases(&mut self, subclass: &Subclass<'a>) {
        for base in subclass.class.bases.iter().flatten() {
            let resolved = self.site.packages.map(|package| package.resolve(base));
            let Resolution::Object(old) = resolved.old else { continue };
            let Definition::Class(before) = &old.symbol.definition else { continue };
            let (effect, phrase) = match resolved.new {
                _ if !self.is_in_wheel(old) => continue,
                Resolution::Module(_) => (Effect::Breaks, NO_CLASS),
                Resolution::Object(new) => match &new.symbol.definition {
                    Definition::Class(_)
                        if is_closed_enum(self.site.packages.new, new)
                            && !is_closed_enum(self.site.packages.old, old) =>
                    {
                        (
                            Effect::Breaks,
                            "is now an enum with members, so nothing can derive from it",
                        )
                    }
                    Definition::Class(after)
                        if after.traits.is_final && !before.traits.is_final =>
                    {
                        (Effect::MayBreak, "is now final, so type checkers reject this subclass")
                    }
                    // A decorator can make a class of a function.
                    Definition::Function(it) if it.body.is_wrapped || new.symbol.is_conditional => {
                        (Effect::MayBreak, NO_CLASS)
                    }
                    Definition::Function(_) => (Effect::Breaks, NO_CLASS),
                    Definition::Attribute(it) if it.value.is_some() => (Effect::MayBreak, NO_CLASS),
                    _ => continue,
                },
                _ => continue,
            };
            let misfit = Misfit { effect, parameter: None, phrase: phrase.to_owned() };
            self.report(
                subclass,
                subclass.symbol.line,
                dotted_name(self.site.packages.old, old),
                misfit,
            );
        }
    }

    fn abstract_members(&mut self, subclass: &Subclass<'a>) {
        let Pair { old, new } = &subclass.mros;
        let missing = new.abstract_members();
        // A class that was abstract leaves the new members to its subclasses too.
        if missing.is_empty() || !old.abstract_members().is_empty() {
            return;
        }
        let traits = &subclass.class.traits;
        if new.bases.iter().any(|&base| base == "ABC" || base == "Protocol")
            || traits.metaclass.as_ref().is_some_and(|it| it.last_name() == "ABCMeta")
            || !traits.abstract_members.is_empty()
        {
            return;
        }
        // A class with subclasses may never be instantiated itself.
        let has_subclasses = self.all_bases().contains(&new.object().id());
        let is_sure = !has_subclasses && traits.decorators.is_empty() && !old.has_unknown_base;
        let effect = if is_sure { Effect::Breaks } else { Effect::MayBreak };
        for name in missing {
            let asking =
                self.wheel_classes(new).find(|(class, _)| class.members.contains_key(name));
            let Some((_, owner)) = asking.or_else(|| self.wheel_classes(new).next()) else {
                continue;
            };
            let object = format!("{}.{name}", dotted_name(self.site.packages.new, owner));
            let phrase = "is now abstract, and this class doesn't define it".to_owned();
            self.report(
                subclass,
                subclass.symbol.line,
                object,
                Misfit { effect, parameter: None, phrase },
            );
        }
    }

    fn all_bases(&self) -> &BTreeSet<DefinitionId<'a>> {
        self.bases.get_or_init(|| {
            let package = self.site.packages.new;
            let classes =
                package.own_modules().flat_map(ModuleRef::bindings).filter_map(Object::as_class);
            let bases = classes.flat_map(|class| class.bases.iter().flatten());
            bases.filter_map(|base| Some(package.class_at(base)?.id())).collect()
        })
    }

    fn overrides(&mut self, subclass: &Subclass<'a>) {
        let callers = subclass.mros.as_ref().map(|mro| self.callers(mro));
        let mut seen = BTreeSet::new();
        for (depth, &(_, owner)) in subclass.mros.old.classes.iter().enumerate() {
            if self.is_in_wheel(owner) {
                break;
            }
            // A base that derives from the wheel is checked on its own. A mixin can't be.
            let is_checked_here = depth == 0
                || Mro::of(self.site.packages.old, owner)
                    .is_some_and(|own| self.wheel_classes(&own).next().is_none());
            for method @ Object { name, symbol, .. } in owner.members() {
                let is_mangled = name.starts_with("__") && !name.ends_with("__");
                if !seen.insert(name)
                    || !is_checked_here
                    || is_mangled
                    || symbol.presence == Presence::Typing
                {
                    continue;
                }

                let Some((base, mut misfit)) = self.misfit(subclass, name, method, &callers) else {
                    continue;
                };
                let runs =
                    if owner.path == self.path { self.lines.get(&symbol.line) } else { None };
                match runs {
                    _ if !symbol.is_conditional => {}
                    Some(Runs::No) => continue,
                    Some(Runs::Yes) => {}
                    // Every method of a guarded class counts as conditional.
                    None if depth == 0 && owner.symbol.is_conditional => {}
                    _ => misfit.effect = Effect::MayBreak,
                }
                let line = if owner.path == self.path { symbol.line } else { subclass.symbol.line };
                self.report(subclass, line, format!("{base}.{name}"), misfit);
            }
        }
    }

    /// With the name of the class whose method it overrides.
    fn misfit(
        &self,
        subclass: &Subclass<'a>,
        name: &'a str,
        method: Object<'a>,
        callers: &Pair<Vec<Caller<'a>>>,
    ) -> Option<(String, Misfit)> {
        let (packages, mros) = (self.site.packages, &subclass.mros);
        let own = Callable::of(packages.new, method, Some(&mros.new))?;
        let overridden = mros.as_ref().map(|mro| {
            self.wheel_classes(mro).find_map(|(_, owner)| Some((owner, owner.member(name)?)))
        });
        let (old_owner, old) = overridden.old?;
        let old = Callable::of(packages.old, old, Some(&mros.old))?;
        if let Some((owner, new)) = overridden.new {
            let bases = Pair::new(old, Callable::of(packages.new, new, Some(&mros.new))?);
            let misfit = Override { name, own, bases, callers }.misfit()?;
            return Some((dotted_name(packages.new, owner), misfit));
        }
        let mut calls = callers.new.iter().flat_map(|caller| &caller.body.own_calls);
        // Python itself calls the special methods.
        let may_be_called = name.starts_with("__")
            || mros.new.has_unknown_base
            || mros.new.standard_bases.iter().any(|base| base.has(name))
            || calls.any(|call| &*call.name == name);
        if may_be_called {
            return None;
        }
        let phrase = "was removed, so this override may no longer be called".to_owned();
        let misfit = Misfit { effect: Effect::MayBreak, parameter: None, phrase };
        Some((dotted_name(packages.old, old_owner), misfit))
    }

    fn callers(&self, mro: &Mro<'a>) -> Vec<Caller<'a>> {
        let (mut callers, mut seen) = (Vec::new(), BTreeSet::new());
        for &(class, owner) in &mro.classes {
            let is_in_wheel = self.is_in_wheel(owner);
            for (name, symbol) in &class.members {
                let is_replaced = !seen.insert(name);
                let body = match &symbol.definition {
                    Definition::Function(function) => Some(&function.body),
                    Definition::Attribute(attribute) => attribute.getter.as_ref(),
                    _ => None,
                };
                if is_in_wheel && let Some(body) = body {
                    callers.push(Caller { body, is_replaced });
                }
            }
        }
        callers
    }
}

fn is_closed_enum(package: &Package, class: Object) -> bool {
    Mro::of(package, class)
        .is_some_and(|it| it.ancestors.contains("Enum") && !it.class().traits.assigned.is_empty())
}

const NO_CLASS: &str = "is no longer a class, so nothing can derive from it";

/// A class of the wheel, by the module that defines it.
fn dotted_name(package: &Package, class: Object) -> String {
    let module = package.module_by_id(class.module);
    let name = name_within(module.bindings(), class.id());
    name.map_or_else(|| module.name.to_owned(), |name| format!("{}.{name}", module.name))
}

fn name_within<'a>(
    mut scope: impl Iterator<Item = Object<'a>>,
    wanted: DefinitionId,
) -> Option<String> {
    scope.find_map(|object| match object.id() == wanted {
        true => Some(object.name.to_owned()),
        false => Some(format!("{}.{}", object.name, name_within(object.members(), wanted)?)),
    })
}

#[cfg(test)]
mod tests;
