//! The calls in a module's `__getattr__`: to the wheel's own functions, and to a few of Python's.

use std::rc::Rc;

use super::values::{Outcome, Value};
use super::{Exit, Frame, Interpreter, Warning};
use crate::python::interface::sketch::{Call, Routine, Term};

impl<'a> Interpreter<'a> {
    pub fn call(&mut self, call: &'a Call, frame: &mut Frame<'a>) -> Outcome<'a> {
        let arguments = self.evaluate_all(&call.arguments, frame)?;
        let mut keywords = Vec::new();
        for (name, value) in &call.keywords {
            keywords.push((&**name, self.evaluate(value, frame)?));
        }
        let (owner, callee) = match &call.callee {
            Term::Attribute(owner, name) => match self.evaluate(owner, frame)? {
                Value::Module(module) => (Value::Unknown, self.member(module, name)),
                owner => (owner, None),
            },
            callee => (Value::Unknown, Some(self.evaluate(callee, frame)?)),
        };
        if let Some(Value::Function(routine, closure)) = callee {
            return self.apply(routine, closure, arguments, keywords);
        }
        let keyword = |wanted| keywords.iter().find(|(name, _)| *name == wanted).map(|(_, v)| v);
        Ok(match (&*call.name, &owner, &arguments[..]) {
            ("object", _, []) => Value::Sentinel(call.line),
            ("globals", _, []) => Value::Namespace(frame.module),
            ("keys" | "copy", _, []) => owner,
            ("set" | "frozenset" | "tuple" | "list" | "dict" | "MappingProxyType", _, [table]) => {
                table.clone()
            }
            ("get", _, [key, default @ ..]) => match self.look_in(&owner, key)? {
                (Some(false), _) => default.first().cloned().unwrap_or(Value::None),
                (_, value) => value,
            },
            ("startswith" | "endswith", _, [part]) => match (owner.whole_text(), part.whole_text())
            {
                (Some(text), Some(part)) if &*call.name == "endswith" => {
                    Value::Truth(text.ends_with(part))
                }
                (Some(text), Some(part)) => Value::Truth(text.starts_with(part)),
                _ => Value::Unknown,
            },
            ("import_module", _, [name, rest @ ..]) => {
                let anchor = rest.first().or(keyword("package")).and_then(Value::whole_text);
                let Some(name) = name.whole_text() else { return Ok(Value::Unknown) };
                let name = absolute(name, anchor.unwrap_or(frame.module));
                match self.module_named(Some(&name)) {
                    Some(module) => module,
                    None if self.package.lacks(&name) => return Err(raised("ModuleNotFoundError")),
                    None => Value::Unknown,
                }
            }
            ("getattr", _, [Value::Module(module), name, default @ ..]) => {
                match (self.attribute_of(module, name), default) {
                    (Err(Exit::Raise { .. }), [default]) => default.clone(),
                    (outcome, _) => outcome?,
                }
            }
            ("hasattr", _, [Value::Module(module), name]) => {
                match self.attribute_of(module, name) {
                    Err(Exit::Raise { .. }) => Value::Truth(false),
                    Ok(Value::Unknown) | Err(_) => Value::Unknown,
                    Ok(_) => Value::Truth(true),
                }
            }
            (name, ..) if is_warning(name) => {
                let message = arguments.first().or(keyword("message")).and_then(Value::message);
                let source = self.package.module(frame.module).and_then(|module| module.source());
                self.warning = source.map(|(_, file)| Warning {
                    message: message.filter(|message| message.contains(' ')),
                    path: &file.path,
                    line: call.line,
                });
                Value::Unknown
            }
            _ => Value::Unknown,
        })
    }

    fn attribute_of(&mut self, module: &'a str, name: &Value<'a>) -> Outcome<'a> {
        let Some(text) = name.whole_text() else { return Ok(Value::Unknown) };
        if self.matched.is_none()
            && self.package.module(module).is_some_and(|it| it.has_at_run_time(text))
        {
            self.matched = Some(Value::None);
        }
        match self.member(module, text) {
            Some(Value::Function(..) | Value::Table(..) | Value::Text(_)) => {
                Ok(Value::Found(self.package.find_bound(module, text)))
            }
            Some(value) => Ok(value),
            None => match self.call_getattr(module, name.clone()) {
                Exit::Return(value) => Ok(value),
                exit => Err(exit),
            },
        }
    }

    pub fn apply(
        &mut self,
        routine: &'a Routine,
        mut frame: Frame<'a>,
        arguments: Vec<Value<'a>>,
        keywords: Vec<(&'a str, Value<'a>)>,
    ) -> Outcome<'a> {
        let mut arguments = arguments.into_iter();
        for (name, default) in &routine.parameters {
            let value = match arguments.next() {
                Some(value) => value,
                None => self.evaluate(default, &mut frame)?,
            };
            Rc::make_mut(&mut frame.locals).insert(name, value);
        }
        Rc::make_mut(&mut frame.locals).extend(keywords);
        match self.run(&routine.body, &mut frame) {
            Ok(()) => Ok(Value::None),
            Err(Exit::Return(value)) => Ok(value),
            Err(exit) => Err(exit),
        }
    }
}

pub fn raised(class: &str) -> Exit<'_> {
    Exit::Raise { class, message: None }
}

/// Whether a function of this name gives a warning, as `warn` and `_deprecated` do.
fn is_warning(function: &str) -> bool {
    let mut words = function.split('_');
    words
        .any(|word| matches!(word, "warn" | "warning" | "deprecate" | "deprecated" | "deprecation"))
}

/// The module that `import_module(name, package)` imports.
pub fn absolute(name: &str, package: &str) -> String {
    let rest = name.trim_start_matches('.');
    match name.len() - rest.len() {
        0 => name.to_owned(),
        level => {
            let base = package.rsplitn(level, '.').last().unwrap_or_default();
            if rest.is_empty() { base.to_owned() } else { format!("{base}.{rest}") }
        }
    }
}
