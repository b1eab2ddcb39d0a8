//! Runs the steps of one module, and those of the modules that it imports.

use super::{Fault, Kind, Walk};
use crate::checks::regressions::reach::loading;
use crate::limits;
use crate::package::{ModuleRef, Resolution, enclosing};
use crate::python::loading::{Loading, Read, Step, Try};
use crate::python::{stdlib, top_level};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// With how far it has got.
    Running(u32),
    Done,
}

/// What the statements that led here make of a failure.
#[derive(Clone, Copy, Default)]
pub struct Context {
    catches_import_errors: bool,
    catches_all: bool,
    /// Whether only `ModuleNotFoundError` is caught, which a missing name doesn't raise.
    spares_names: bool,
    /// Whether a test that can't be decided led here.
    is_doubtful: bool,
}

/// What an import comes to once its module has run, so that later starts need not look names up.
#[derive(Default)]
pub struct Settled<'a> {
    /// The module, after the packages around it.
    path: Vec<ModuleRef<'a>>,
    submodules: Vec<ModuleRef<'a>>,
    /// Whether it is of a module that a user may lack.
    is_optional: bool,
}

/// An error on its way to a handler.
pub struct Raised;

impl<'a> Walk<'_, 'a> {
    fn state(&self, module: ModuleRef) -> Option<State> {
        self.states[module.id.index()]
    }

    /// Runs one module, whose package is there already.
    pub(super) fn load(&mut self, module: ModuleRef<'a>, context: Context) -> Result<(), Raised> {
        if self.state(module).is_some() {
            return Ok(());
        }
        self.begun.push(module);
        self.states[module.id.index()] = Some(State::Running(0));
        self.chain.push(module.name);
        let outcome = match loading(module) {
            Some((script, _)) => stacker::maybe_grow(256 << 10, 4 << 20, || {
                self.run(module, script, &script.steps, context)
            }),
            None => Ok(()),
        };
        self.chain.pop();
        let is_kept = outcome.is_ok() || self.steps >= limits::IMPORT_STEPS;
        self.states[module.id.index()] = is_kept.then_some(State::Done);
        outcome
    }

    fn run(
        &mut self,
        module: ModuleRef<'a>,
        script: &'a Loading,
        steps: &'a [Step],
        context: Context,
    ) -> Result<(), Raised> {
        for step in steps {
            self.steps += 1;
            match step {
                Step::Import(at) => self.import(module, script, *at, context)?,
                Step::MayImport { at, is_caught } => {
                    let (begun, faults) = (self.begun.len(), self.fault_count);
                    let catches_import_errors = context.catches_import_errors || *is_caught;
                    let inner = Context { is_doubtful: true, catches_import_errors, ..context };
                    _ = self.import(module, script, *at, inner);
                    // A later import that is sure must meet the same fault.
                    if self.fault_count > faults {
                        self.forget_since(begun);
                    }
                }
                Step::Read(read) => self.read(read, context)?,
                Step::Try(attempt) => self.attempt(module, script, attempt, context)?,
            }
        }
        Ok(())
    }

    fn attempt(
        &mut self,
        module: ModuleRef<'a>,
        script: &'a Loading,
        attempt: &'a Try,
        context: Context,
    ) -> Result<(), Raised> {
        let catches_all = context.catches_all || attempt.catches_all;
        let spares_names =
            attempt.spares_names && (context.spares_names || !context.catches_import_errors);
        let optional = self.optional_count;
        let outcome = self.run(
            module,
            script,
            &attempt.body,
            Context { catches_import_errors: true, catches_all, spares_names, ..context },
        );
        let may_fail = std::mem::replace(&mut self.optional_count, optional) > optional;
        if outcome.is_ok() {
            let is_doubtful = context.is_doubtful || may_fail;
            self.run(module, script, &attempt.otherwise, Context { is_doubtful, ..context })?;
        }
        if outcome.is_err() || may_fail {
            self.run(module, script, &attempt.fallback, context)?;
        }
        Ok(())
    }

    fn import(
        &mut self,
        importer: ModuleRef<'a>,
        script: &'a Loading,
        at: usize,
        context: Context,
    ) -> Result<(), Raised> {
        let import = &script.imports[at];
        self.states[importer.id.index()] = Some(State::Running(import.position));
        if let Some(settled) = self.settled.get(&(importer.id, at)).cloned() {
            self.optional_count += usize::from(settled.is_optional);
            settled.path.iter().try_for_each(|&module| self.load(module, context))?;
            if settled.path.last().is_none_or(|&last| self.state(last) == Some(State::Done)) {
                return settled
                    .submodules
                    .iter()
                    .try_for_each(|&module| self.load(module, context));
            }
        }
        let (package, name, root) =
            (self.contents.package, &*import.module, top_level(&import.module));
        if let Some(missing) =
            self.contents.missing_module(name).filter(|_| !script.redirects_imports)
        {
            return self.fail(Kind::Module, missing, import.line, true, context);
        }
        let mut settled = Settled::default();
        if stdlib::is_module(root) {
            settled.is_optional =
                stdlib::added_in(root, ".").is_some() || stdlib::removed_in(root).is_some();
        } else if package.has_module(root) {
            settled.path.extend(enclosing(name).filter_map(|it| package.module(it)));
            settled.path.reverse();
        } else {
            settled.is_optional = !self.providers.supplies(root);
        }
        self.optional_count += usize::from(settled.is_optional);
        settled.path.iter().try_for_each(|&module| self.load(module, context))?;
        let mut is_settled = true;
        if let Some(&module) = settled.path.last().filter(|it| it.name == name) {
            is_settled = self.state(module) == Some(State::Done);
            for taken in self.contents.taken_names(import, module) {
                self.steps += 1;
                if self.is_bound(module, taken) {
                    continue;
                }
                let dotted = format!("{name}.{taken}");
                if let Some(inner) = package.module(&dotted) {
                    settled.submodules.push(inner);
                    self.load(inner, context)?;
                } else if !self.contents.importable.contains(&dotted) {
                    is_settled = false;
                    self.fail(self.why_absent(module, taken), &dotted, import.line, true, context)?;
                }
            }
        }
        self.settled.extend(is_settled.then(|| ((importer.id, at), settled.into())));
        Ok(())
    }

    fn read(&mut self, read: &'a Read, context: Context) -> Result<(), Raised> {
        let package = self.contents.package;
        let mut owner = package.module(&read.module);
        for (at, part) in read.path.iter().enumerate() {
            let Some(module) = owner.filter(|it| self.state(*it).is_some()) else { break };

            // The reader's own module is checked by the rule for undefined names.
            if at >= read.taken
                && self.chain.last() != Some(&module.name)
                && !self.is_bound(module, part)
            {
                let dotted = format!("{}.{part}", module.name);
                let kind = match package.module(&dotted).and_then(|it| self.state(it)) {
                    Some(State::Done) => None,
                    Some(State::Running(_)) => Some(Kind::Circular),
                    None if package.has_module(&dotted) => Some(Kind::NotLoaded),
                    None if self.contents.importable.contains(&dotted) => None,
                    None => Some(self.why_absent(module, part)),
                };
                if let Some(kind) = kind {
                    return self.fail(kind, &dotted, read.line, false, context);
                }
            }
            if at + 1 == read.path.len() {
                break;
            }
            let Resolution::Module(next) = package.find(module.name, part) else { break };
            owner = package.module(next);
        }
        Ok(())
    }

    /// Whether the module has the name by now, other than as a submodule.
    fn is_bound(&self, module: ModuleRef<'a>, name: &str) -> bool {
        match self.state(module) {
            Some(State::Running(position)) => self.contents.binds_before(module, name, position),
            _ => self.contents.binds(module, name),
        }
    }

    fn why_absent(&self, module: ModuleRef<'a>, name: &str) -> Kind {
        let is_later = self.state(module) != Some(State::Done) && self.contents.binds(module, name);
        if is_later && self.chain.last() != Some(&module.name) {
            Kind::Circular
        } else {
            Kind::Name
        }
    }

    pub(super) fn note(&mut self, fault: Fault) {
        let key = (fault.target.clone(), fault.importer.clone());
        if self.faults.get(&key).is_none_or(|known| known.weight() < fault.weight()) {
            self.faults.insert(key, fault);
        }
    }

    fn fail(
        &mut self,
        kind: Kind,
        target: &str,
        line: u32,
        is_import: bool,
        context: Context,
    ) -> Result<(), Raised> {
        self.fault_count += 1;
        let is_absent_module = kind == Kind::Module;
        if context.catches_all
            || (is_import
                && context.catches_import_errors
                && (is_absent_module || !context.spares_names))
        {
            return Err(Raised);
        }
        let fault = Fault::new(kind, target, line, &self.chain, self.reach, !context.is_doubtful);
        self.note(Fault { is_import, ..fault });
        Ok(())
    }
}
