//! What a name leads to, through imports and aliases.

use foldhash::HashSet;

use super::getattr::Answer;
use super::{DYNAMIC_CODE, ModuleId, ModuleRef, Object, Package};
use crate::limits;
use crate::python::interface::symbols::{Definition, Reference};

/// What a name leads to.
#[derive(Clone, Copy)]
pub enum Resolution<'a> {
    Module(&'a str),
    Object(Object<'a>),
    /// It is defined outside the wheel's Python source, under this name.
    Foreign(&'a Reference),
    /// It is bound, but to something that can't be seen.
    Hidden,
    /// It may exist, since this can supply any name.
    Unknown(&'static str),
    /// It is more than [`limits::REFERENCE_STEPS`] away.
    TooFar,
    Missing,
}

/// Nearly every search ends within this many steps.
const SHORT_SEARCH: usize = 16;

/// The state of following one name. Names can refer to each other in circles.
#[derive(Default)]
struct Search {
    steps: usize,
    /// The names being followed, which show a circle by repeating. Only a long search keeps them.
    trail: Vec<(ModuleId, String)>,
    is_circular: bool,
    is_cut_short: bool,
    /// Whether a `__getattr__` started it, so that asking another could go round without end.
    skips_getattr: bool,
}

impl Search {
    /// Follows one name of a module, which is on the trail meanwhile.
    fn through<T>(
        &mut self,
        module: ModuleId,
        name: &str,
        follow: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let length = self.trail.len();
        if self.steps > SHORT_SEARCH {
            self.trail.push((module, name.to_owned()));
        }
        let found =
            if self.steps > SHORT_SEARCH { with_stack(|| follow(self)) } else { follow(self) };
        self.trail.truncate(length);
        found
    }

    fn run<'a>(search: impl FnOnce(&mut Self) -> Resolution<'a>) -> Resolution<'a> {
        let mut state = Self::default();
        let resolution = search(&mut state);
        // A circle has no end to find, so cutting it short loses nothing.
        if state.is_cut_short && !state.is_circular { Resolution::TooFar } else { resolution }
    }
}

impl Package {
    /// What a dotted name gives: a module, or what the module before its last dot binds to it.
    pub fn lookup(&self, dotted: &str) -> Resolution<'_> {
        match (self.as_module(dotted), dotted.rsplit_once('.')) {
            (Some(module), _) => module,
            (None, Some((parent, name))) => self.find(parent, name),
            (None, None) => Resolution::Missing,
        }
    }

    /// As [`Package::lookup`], for `import dotted`, which a `__getattr__` can't answer.
    pub fn lookup_import(&self, dotted: &str) -> Resolution<'_> {
        if let Some((parent, name)) = dotted.rsplit_once('.')
            && !self.has_module(dotted)
            && self.module(parent).is_some_and(|entry| !entry.has_at_run_time(name))
        {
            return Resolution::Missing;
        }
        self.lookup(dotted)
    }

    /// What `from module import name` gives.
    pub fn find(&self, module: &str, name: &str) -> Resolution<'_> {
        let Some(entry) = self.module(module) else { return Resolution::Missing };
        let declared = || Search::run(|search| self.attribute(entry, name, search));
        if entry.has_at_run_time(name) {
            return declared();
        }
        // A stub, an annotation or an import for type checkers says what a lazy name is.
        let is_declared = entry.binding(name).is_some();
        let otherwise = match (self.ask(module, name), entry.supplier(name)) {
            (Answer::Served { target, .. }, _) => {
                return match (is_declared, target) {
                    (true, Resolution::Hidden) => match declared() {
                        Resolution::Missing => Resolution::Hidden,
                        declared => declared,
                    },
                    (true, _) if entry.binding(name).is_some_and(|o| o.path.ends_with(".pyi")) => {
                        declared()
                    }
                    _ => self.submodule(module, name).unwrap_or(target),
                };
            }
            // Nobody writes advice for a name that is still there.
            (Answer::Refused { advice: Some(_) }, _) if !is_declared => Resolution::Missing,
            (Answer::Refused { .. }, None) => Resolution::Missing,
            (Answer::Refused { .. }, _) if entry.is_compiled_without(name) => Resolution::Missing,
            _ if is_declared => return declared(),
            (_, supplier) => Resolution::Unknown(supplier.unwrap_or(DYNAMIC_CODE)),
        };
        self.submodule(module, name).unwrap_or(otherwise)
    }

    /// What the statements that bind a name lead to, whether or not they run.
    pub fn find_bound(&self, module: &str, name: &str) -> Resolution<'_> {
        let Some(module) = self.module(module) else { return Resolution::Missing };
        let mut search = Search { skips_getattr: true, ..Search::default() };
        let resolution = self.attribute(module, name, &mut search);
        if search.is_cut_short && !search.is_circular { Resolution::TooFar } else { resolution }
    }

    /// What a name in the wheel's own code leads to.
    pub fn resolve<'a>(&'a self, reference: &'a Reference) -> Resolution<'a> {
        Search::run(|search| self.follow(reference, search))
    }

    pub fn class_at<'a>(&'a self, reference: &'a Reference) -> Option<Object<'a>> {
        let Resolution::Object(object) = self.resolve_class(reference) else { return None };
        object.as_class().and(Some(object))
    }

    /// As [`Package::resolve`], but `Name = build()` is the class that the function builds.
    pub(super) fn resolve_class<'a>(&'a self, reference: &'a Reference) -> Resolution<'a> {
        match self.resolve(reference) {
            Resolution::Object(object) => Resolution::Object(self.built(object).unwrap_or(object)),
            other => other,
        }
    }

    /// The class in a variable, if a function of the wheel builds it. It has the variable's name.
    pub fn built<'a>(&'a self, variable: Object<'a>) -> Option<Object<'a>> {
        let Definition::Attribute(attribute) = &variable.symbol.definition else { return None };
        let Resolution::Object(maker) = self.resolve(attribute.made_by.as_deref()?) else {
            return None;
        };
        let Definition::Function(function) = &maker.symbol.definition else { return None };
        Some(Object { symbol: function.builds.as_deref()?, path: maker.path, ..variable })
    }

    fn submodule(&self, module: &str, name: &str) -> Option<Resolution<'_>> {
        self.as_module(&[module, name].join("."))
    }

    fn as_module(&self, name: &str) -> Option<Resolution<'_>> {
        self.module(name).map(|module| Resolution::Module(module.name))
    }

    /// Whether a module should be in one of this wheel's own packages, and isn't.
    pub fn lacks(&self, module: &str) -> bool {
        let parent = || self.module(module.rsplit_once('.')?.0);
        !self.has_module(module)
            && parent().is_some_and(|it| it.is_package() && it.opacity().is_none())
    }

    fn attribute<'a>(
        &'a self,
        entry: ModuleRef<'a>,
        name: &str,
        search: &mut Search,
    ) -> Resolution<'a> {
        if search.steps == limits::REFERENCE_STEPS {
            search.is_cut_short = true;
            search.is_circular |= HashSet::from_iter(&search.trail).len() < search.trail.len();
            return self.submodule(entry.name, name).unwrap_or(Resolution::Hidden);
        }
        search.steps += 1;
        search.through(entry.id, name, |search| self.bound(entry, name, search))
    }

    fn bound<'a>(
        &'a self,
        entry: ModuleRef<'a>,
        name: &str,
        search: &mut Search,
    ) -> Resolution<'a> {
        let module = entry.name;
        let submodule_or = |otherwise| self.submodule(module, name).unwrap_or(otherwise);
        let binding = entry.binding(name);
        let starred = if binding.is_none() { entry.starred(name) } else { None };
        let resolution = match (binding, starred) {
            (Some(object), _) => match &object.symbol.definition {
                // `from . import name` asks for the submodule.
                Definition::Import(target) if target.module == module && target.path == [name] => {
                    Resolution::Missing
                }
                Definition::Import(target) | Definition::Alias(target) => {
                    self.follow(target, search)
                }
                _ => Resolution::Object(object),
            },
            (None, Some(starred)) => self.attribute(starred.origin, name, search),
            (None, None) => {
                let unbound = entry.supplier(name).map_or(Resolution::Missing, Resolution::Unknown);
                return submodule_or(match entry.has_getattr() {
                    false => unbound,
                    true if search.skips_getattr => Resolution::Unknown(DYNAMIC_CODE),
                    true => match self.ask(module, name) {
                        Answer::Served { target, .. } => target,
                        Answer::Refused { .. } => unbound,
                        Answer::Undecided { .. } => Resolution::Unknown(DYNAMIC_CODE),
                    },
                });
            }
        };
        if let Some(Object { symbol, .. }) = binding
            && !symbol.is_conditional
            && let Definition::Import(target) = &symbol.definition
        {
            let is_missing = matches!(resolution, Resolution::Missing) && entry.opacity().is_none();
            if is_missing || self.lacks(&target.module) {
                return submodule_or(Resolution::Missing);
            }
        }
        match resolution {
            Resolution::Missing | Resolution::Unknown(_) => submodule_or(Resolution::Hidden),
            _ => resolution,
        }
    }

    fn follow<'a>(&'a self, reference: &'a Reference, search: &mut Search) -> Resolution<'a> {
        let foreign = Resolution::Foreign(reference);
        let Some(start) = self.module(&reference.module) else { return foreign };
        let mut resolution = Resolution::Module(start.name);
        for (at, name) in reference.path.iter().enumerate() {
            resolution = match resolution {
                Resolution::Module(_) if at == 0 => self.attribute(start, name, search),
                Resolution::Module(module) => self
                    .module(module)
                    .map_or(Resolution::Missing, |it| self.attribute(it, name, search)),
                Resolution::Object(owner) => {
                    if let Some(inner) = owner.member(name).filter(|it| it.as_class().is_some()) {
                        Resolution::Object(inner)
                    } else if let Some(method) = self.bound_method(owner, name, search) {
                        Resolution::Object(method)
                    } else {
                        return foreign;
                    }
                }
                _ => return foreign,
            };
        }
        resolution
    }

    /// The method of a module's `instance = Class()`, looked for along single inheritance.
    fn bound_method<'a>(
        &'a self,
        instance: Object<'a>,
        name: &str,
        search: &mut Search,
    ) -> Option<Object<'a>> {
        let Definition::Attribute(attribute) = &instance.symbol.definition else { return None };
        let mut next = attribute.made_by.as_deref()?;
        let mut seen = HashSet::default();
        loop {
            let found = search.through(instance.module, instance.name, |it| self.follow(next, it));
            let Resolution::Object(owner) = found else { return None };
            // `class A(A)` derives from an earlier definition that wasn't kept.
            let class = owner.as_class().filter(|_| seen.insert(owner.id()))?;
            if class.members.contains_key("__new__") || class.traits.set_by_methods.contains(name) {
                return None;
            }
            if let Some(member) = owner.member(name) {
                return matches!(member.symbol.definition, Definition::Function(_))
                    .then_some(member);
            }
            let [Some(base)] = &class.bases[..] else { return None };
            next = base;
        }
    }
}

/// Runs one level of a recursion that only a limit bounds.
pub(super) fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
