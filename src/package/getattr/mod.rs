//! What a module's `__getattr__` does when it is asked for a name.
//!
//! Its sketch is stepped through with that name. Where a test can't be decided, each way is tried,
//! and the answer is undecided unless they agree. `values` works out the expressions.

mod calls;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::limits;
use crate::package::{ModuleRef, Package, Resolution, Symbols};
use crate::python::interface::sketch::{Handler, Step, Term};
use calls::absolute;
use values::Value;

/// How deep calls, tables and other modules' `__getattr__`s may nest.
const DEEPEST: usize = 48;

pub enum Answer<'a> {
    /// The target is `Hidden` if it can't be told what is returned.
    Served {
        target: Resolution<'a>,
        warning: Option<Warning<'a>>,
    },
    /// It raises, or there is no `__getattr__`. The advice is a message meant for this very name.
    Refused {
        advice: Option<String>,
    },
    Undecided {
        is_cut_short: bool,
    },
}

/// The names that a module's `__getattr__` spells out and serves.
#[derive(Default)]
pub struct Served {
    pub names: BTreeSet<String>,
    /// Whether listing them took more than the module's share of [`limits::GETATTR_TOTAL_STEPS`].
    pub is_cut_short: bool,
}

#[derive(Clone)]
pub struct Warning<'a> {
    pub message: Option<String>,
    pub path: &'a str,
    pub line: u32,
}

/// The variables of one call.
#[derive(Clone)]
pub struct Frame<'a> {
    pub module: &'a str,
    pub locals: Rc<BTreeMap<&'a str, Value<'a>>>,
}

/// Why a block ends early.
pub enum Exit<'a> {
    Return(Value<'a>),
    Raise { class: &'a str, message: Option<String> },
    Undecided,
}

/// The state of asking for one name.
pub struct Interpreter<'a> {
    pub package: &'a Package,
    pub steps: usize,
    pub depth: usize,
    /// The table's value or the literal that the name matched last.
    pub matched: Option<Value<'a>>,
    pub warning: Option<Warning<'a>>,
    /// The strings that something unknown was compared with.
    pub candidates: BTreeSet<String>,
    /// Whether an undecided test could have raised.
    may_have_raised: bool,
    /// Whether an undecided test could have returned.
    may_have_returned: bool,
    /// Whether no name is asked for, so as to learn the candidates.
    pub is_survey: bool,
    /// The addresses of the tables whose keys are among the candidates.
    pub surveyed: BTreeSet<usize>,
    installed: Option<Value<'a>>,
}

impl Package {
    /// What the module's `__getattr__` gives for a name that the module doesn't bind.
    pub(super) fn ask<'a>(&'a self, module: &str, name: &str) -> Answer<'a> {
        Interpreter::new(self).answer(module, name)
    }

    /// How many modules may have a `__getattr__`, told without parsing an unchanged one.
    fn getattr_count(&self) -> usize {
        let may_have_one = |module: &ModuleRef| match module.source_file().map(|file| &file.symbols)
        {
            Some(Symbols::Unchanged(source)) => source.mentions_getattr,
            _ => module.has_getattr(),
        };
        *self.getattr_count.get_or_init(|| self.own_modules().filter(may_have_one).count())
    }
}

impl<'a> ModuleRef<'a> {
    pub fn served(self) -> &'a Served {
        self.entry
            .served
            .get_or_init(|| if self.has_getattr() { self.list_served() } else { Served::default() })
    }

    fn list_served(self) -> Served {
        // Equal shares make the answer the same in whatever order the modules are asked.
        let share = limits::GETATTR_TOTAL_STEPS / self.package.getattr_count().max(1);
        let mut survey = Interpreter { is_survey: true, ..Interpreter::new(self.package) };
        survey.call_getattr(self.name, Value::Unknown);
        let mut steps = survey.steps + survey.candidates.len();
        let mut names = BTreeSet::new();
        for candidate in &survey.candidates {
            if steps > share {
                return Served { names, is_cut_short: true };
            }
            // A table that several modules share has keys such as `module:name`.
            let name = candidate.rsplit([':', '.']).next().unwrap_or_default();
            let mut interpreter = Interpreter::new(self.package);
            if !name.is_empty()
                && matches!(interpreter.answer(self.name, name), Answer::Served { .. })
            {
                names.insert(name.to_owned());
            }
            steps += interpreter.steps;
        }
        Served { names, is_cut_short: false }
    }
}

impl<'a> Interpreter<'a> {
    fn new(package: &'a Package) -> Self {
        Self {
            package,
            steps: 0,
            depth: 0,
            matched: None,
            warning: None,
            candidates: BTreeSet::new(),
            may_have_raised: false,
            may_have_returned: false,
            is_survey: false,
            surveyed: BTreeSet::new(),
            installed: None,
        }
    }

    fn answer(&mut self, module: &str, name: &str) -> Answer<'a> {
        let exit = self.call_getattr(module, Value::text(name));
        let undecided = Answer::Undecided { is_cut_short: self.steps > limits::GETATTR_STEPS };
        match exit {
            Exit::Return(_) if self.may_have_raised => undecided,
            Exit::Raise { .. } if self.may_have_returned => undecided,
            Exit::Return(value) => {
                let target = match (value, self.matched.take()) {
                    (Value::Found(target) | Value::Looked(target), _) => target,
                    (Value::Module(module), _) => Resolution::Module(module),
                    (Value::Unknown, Some(entry)) => self.named_by(&entry, module, name),
                    (_, Some(_)) => Resolution::Hidden,
                    (_, None) => return undecided,
                };
                Answer::Served { target, warning: self.warning.take() }
            }
            Exit::Raise { message, .. } if self.matched.is_some() => {
                Answer::Refused { advice: message }
            }
            Exit::Raise { .. } => Answer::Refused { advice: None },
            Exit::Undecided => undecided,
        }
    }

    /// Where a table's `module`, `module:name` or `module.name` leads, when a helper imports it.
    fn named_by(&mut self, entry: &Value<'a>, module: &str, name: &str) -> Resolution<'a> {
        let Value::Text(text) = entry else { return Resolution::Hidden };
        let dotted = absolute(&text.replace(':', "."), module);
        let (owner, name) = match dotted.rsplit_once('.') {
            Some(parts) if !self.package.has_module(&dotted) => parts,
            _ => (dotted.as_str(), name),
        };
        match self.package.find_bound(owner, name) {
            Resolution::Object(object) => Resolution::Object(object),
            _ => Resolution::Hidden,
        }
    }

    pub fn call_getattr(&mut self, module: &str, name: Value<'a>) -> Exit<'a> {
        let absent = Exit::Raise { class: "AttributeError", message: None };
        let Some(entry) = self.package.module(module).filter(|it| it.has_getattr()) else {
            return absent;
        };
        let module = entry.name;
        let mut frame = Frame { module, locals: Rc::default() };
        let matched = self.matched.take();
        let mut function = self.global(module, "__getattr__");
        for installer in entry.source().iter().flat_map(|(source, _)| &source.sketch.installers) {
            let outcome = self.evaluate(installer, &mut frame);
            match (outcome, self.installed.take()) {
                (Ok(_), Some(installed)) => function = Some(installed),
                _ => return Exit::Undecided,
            }
        }
        // What happened while the function was made says nothing of the name.
        (self.matched, self.may_have_raised) = (matched, false);
        let Some(Value::Function(routine, closure)) = function else { return Exit::Undecided };
        match self.apply(routine, closure, vec![name], Vec::new()) {
            Ok(value) => Exit::Return(value),
            Err(exit) => exit,
        }
    }

    /// Counts a piece of work, and fails past the limit.
    pub fn spend(&mut self, steps: usize) -> Result<(), Exit<'a>> {
        self.steps += steps;
        if self.steps > limits::GETATTR_STEPS || self.depth > DEEPEST {
            return Err(Exit::Undecided);
        }
        Ok(())
    }

    pub fn run(&mut self, steps: &'a [Step], frame: &mut Frame<'a>) -> Result<(), Exit<'a>> {
        self.depth += 1;
        let outcome = steps.iter().try_for_each(|step| self.step(step, frame));
        self.depth -= 1;
        outcome
    }

    fn step(&mut self, step: &'a Step, frame: &mut Frame<'a>) -> Result<(), Exit<'a>> {
        self.spend(1 + frame.locals.len() / 16)?;
        match step {
            Step::Evaluate(term) => self.evaluate(term, frame).map(drop),
            Step::Assign { target, value } => {
                let value = self.evaluate(value, frame)?;
                self.assign(target, value, frame)
            }
            Step::Return(term) => Err(Exit::Return(self.evaluate(term, frame)?)),
            Step::Raise { class, message } => {
                Err(Exit::Raise { class, message: self.evaluate(message, frame)?.message() })
            }
            Step::Choose(arms) => self.choose(arms, frame),
            Step::Try { body, handlers, otherwise } => match self.run(body, frame) {
                Ok(()) if self.is_survey => Ok(()),
                Ok(()) => self.run(otherwise, frame),
                Err(Exit::Raise { class, message }) => {
                    match handlers.iter().find(|handler| catches(handler, class)) {
                        Some(handler) => match self.run(&handler.body, frame) {
                            // A fallback doesn't say what the name is when all goes well.
                            Err(Exit::Return(_)) if self.may_have_returned => {
                                Err(Exit::Return(Value::Found(Resolution::Hidden)))
                            }
                            outcome => outcome,
                        },
                        None => Err(Exit::Raise { class, message }),
                    }
                }
                // What can't be told may also raise, so a survey reads on.
                Err(Exit::Return(Value::Unknown)) if self.is_survey => Ok(()),
                Err(exit) => Err(exit),
            },
        }
    }

    fn assign(
        &mut self,
        target: &'a Term,
        value: Value<'a>,
        frame: &mut Frame<'a>,
    ) -> Result<(), Exit<'a>> {
        match target {
            Term::Name(name) => {
                Rc::make_mut(&mut frame.locals).insert(name, value);
            }
            Term::Table(targets) => {
                for (index, target) in targets.items.iter().enumerate() {
                    let item = self.nth(&value, index)?;
                    self.assign(target, item, frame)?;
                }
            }
            Term::Item(owner, key) => match (self.evaluate(owner, frame)?, &**owner, &**key) {
                (Value::Namespace(_), _, Term::Text(key)) if &**key == "__getattr__" => {
                    self.installed = Some(value);
                }
                (Value::Table(..), Term::Name(_), _) => {
                    self.assign(owner, Value::Unknown, frame)?
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn choose(
        &mut self,
        arms: &'a [(Term, Vec<Step>)],
        frame: &mut Frame<'a>,
    ) -> Result<(), Exit<'a>> {
        let mut changed = Vec::new();
        let mut outcome = Ok(());
        for (test, body) in arms {
            match self.evaluate(test, frame)?.truth() {
                Some(false) => {}
                Some(true) => {
                    outcome = self.run(body, frame);
                    break;
                }
                None => {
                    self.spend(frame.locals.len())?;
                    let before = (self.matched.clone(), self.warning.clone());
                    let mut branch = frame.clone();
                    match self.run(body, &mut branch) {
                        Ok(()) => changed.extend(branch.changed_since(frame)),
                        Err(Exit::Raise { .. }) => self.may_have_raised |= before.0.is_none(),
                        Err(_) => self.may_have_returned = true,
                    }
                    (self.matched, self.warning) = before;
                }
            }
        }
        for name in changed {
            Rc::make_mut(&mut frame.locals).insert(name, Value::Unknown);
        }
        outcome
    }
}

impl<'a> Frame<'a> {
    fn changed_since(&self, earlier: &Self) -> Vec<&'a str> {
        let is_same =
            |name, value: &Value<'a>| earlier.locals.get(name).is_some_and(|v| v.is(value));
        let changed = self.locals.iter().filter(|(name, value)| !is_same(*name, value));
        changed.map(|(name, _)| *name).collect()
    }
}

fn catches(handler: &Handler, raised: &str) -> bool {
    handler.classes.is_empty()
        || handler.classes.iter().any(|class| match &**class {
            "Exception" | "BaseException" => true,
            "LookupError" => raised == "KeyError",
            "ImportError" => matches!(raised, "ImportError" | "ModuleNotFoundError"),
            class => class == raised,
        })
}
