//! The value of an expression in a module's `__getattr__`, as far as it can be told.

use std::rc::Rc;

use super::calls::raised;
use super::{Exit, Frame, Interpreter};
use crate::package::{Object, Resolution};
use crate::python::GAP;
use crate::python::interface::sketch::{Routine, Table, Term};
use crate::python::interface::symbols::{Definition, Reference};

#[derive(Clone)]
pub enum Value<'a> {
    Unknown,
    None,
    /// The result of `object()` on this line.
    Sentinel(u32),
    Truth(bool),
    Text(Rc<str>),
    Table(&'a Table, Frame<'a>),
    Function(&'a Routine, Frame<'a>),
    Module(&'a str),
    /// The globals of a module.
    Namespace(&'a str),
    Found(Resolution<'a>),
    /// What `globals()` holds under a name that was made from the one asked for. It isn't `None`.
    Looked(Resolution<'a>),
}

pub type Outcome<'a> = Result<Value<'a>, Exit<'a>>;

impl Value<'_> {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn whole_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) if !text.contains(GAP) => Some(text),
            _ => None,
        }
    }

    pub fn message(&self) -> Option<String> {
        match self {
            Self::Text(text) if text.contains(char::is_alphabetic) => {
                Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::None => Some(false),
            Self::Truth(truth) => Some(*truth),
            Self::Text(_) => Some(!self.whole_text()?.is_empty()),
            Self::Table(table, _) if !table.entries.is_empty() => Some(true),
            Self::Function(..) | Self::Module(_) => Some(true),
            _ => None,
        }
    }

    /// Whether both are known to be the same.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Sentinel(a), Self::Sentinel(b)) => a == b,
            (Self::Truth(a), Self::Truth(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Table(a, _), Self::Table(b, _)) => std::ptr::eq(*a, *b),
            (Self::Function(a, _), Self::Function(b, _)) => std::ptr::eq(*a, *b),
            (Self::Module(a), Self::Module(b)) | (Self::Namespace(a), Self::Namespace(b)) => a == b,
            _ => false,
        }
    }
}

impl<'a> Interpreter<'a> {
    pub fn evaluate(&mut self, term: &'a Term, frame: &mut Frame<'a>) -> Outcome<'a> {
        self.spend(1)?;
        self.depth += 1;
        let outcome = self.value_of(term, frame);
        self.depth -= 1;
        outcome
    }

    fn value_of(&mut self, term: &'a Term, frame: &mut Frame<'a>) -> Outcome<'a> {
        Ok(match term {
            Term::Unknown => Value::Unknown,
            Term::None => Value::None,
            Term::Text(text) => {
                self.spend(text.len() / 64)?;
                Value::text(text)
            }
            Term::Table(table) => Value::Table(table, frame.clone()),
            Term::Function(routine) => Value::Function(routine, frame.clone()),
            Term::Imported(reference) => self.imported(reference),
            Term::Name(name) => match frame.locals.get(&**name) {
                Some(value) => value.clone(),
                None => self.global(frame.module, name).unwrap_or(Value::Unknown),
            },
            Term::Named(name, value) => {
                let value = self.evaluate(value, frame)?;
                Rc::make_mut(&mut frame.locals).insert(name, value.clone());
                value
            }
            Term::Joined(parts) => {
                let parts = self.evaluate_all(parts, frame)?;
                self.join(&parts)?
            }
            Term::Sum(left, right) => {
                let parts = [self.evaluate(left, frame)?, self.evaluate(right, frame)?];
                let is_text = parts.iter().any(|part| matches!(part, Value::Text(_)));
                if is_text { self.join(&parts)? } else { Value::Unknown }
            }
            Term::Attribute(owner, name) => match (self.evaluate(owner, frame)?, &**name) {
                (Value::Module(module), "__dict__") => Value::Namespace(module),
                (Value::Module(module), _) => self.member(module, name).unwrap_or(Value::Unknown),
                _ => Value::Unknown,
            },
            Term::Item(owner, key) => {
                let key = self.evaluate(key, frame)?;
                if matches!(&**owner, Term::Attribute(_, name) if &**name == "modules") {
                    return Ok(self.module_named(key.whole_text()).unwrap_or(Value::Unknown));
                }
                let owner = self.evaluate(owner, frame)?;
                match self.look_in(&owner, &key)? {
                    (Some(false), _) => return Err(raised("KeyError")),
                    (_, value) => value,
                }
            }
            Term::In(key, owner) => {
                let (key, owner) = (self.evaluate(key, frame)?, self.evaluate(owner, frame)?);
                self.look_in(&owner, &key)?.0.map_or(Value::Unknown, Value::Truth)
            }
            Term::Equals(left, right) => {
                let (left, right) = (self.evaluate(left, frame)?, self.evaluate(right, frame)?);
                self.equals(&left, &right).map_or(Value::Unknown, Value::Truth)
            }
            Term::Not(inner) => {
                self.evaluate(inner, frame)?.truth().map_or(Value::Unknown, |t| Value::Truth(!t))
            }
            Term::All(terms) => self.first_that_is(false, terms, frame)?,
            Term::Any(terms) => self.first_that_is(true, terms, frame)?,
            Term::Call(call) => self.call(call, frame)?,
        })
    }

    pub fn evaluate_all(
        &mut self,
        terms: &'a [Term],
        frame: &mut Frame<'a>,
    ) -> Result<Vec<Value<'a>>, Exit<'a>> {
        terms.iter().map(|term| self.evaluate(term, frame)).collect()
    }

    fn join(&mut self, parts: &[Value<'a>]) -> Outcome<'a> {
        let mut joined = String::new();
        for part in parts {
            let part = if let Value::Text(text) = part { text } else { GAP };
            self.spend(part.len() / 64)?;
            joined.push_str(part);
        }
        Ok(Value::text(&joined))
    }

    /// Python's `or` for true, and its `and` for false.
    fn first_that_is(
        &mut self,
        wanted: bool,
        terms: &'a [Term],
        frame: &mut Frame<'a>,
    ) -> Outcome<'a> {
        let mut last = Value::Truth(!wanted);
        let mut is_known = true;
        for term in terms {
            last = self.evaluate(term, frame)?;
            match last.truth() {
                Some(truth) if truth == wanted && is_known => return Ok(last),
                Some(truth) if truth == wanted => return Ok(Value::Truth(wanted)),
                Some(_) => {}
                None => is_known = false,
            }
        }
        Ok(if is_known || terms.len() == 1 { last } else { Value::Unknown })
    }

    fn equals(&mut self, left: &Value<'a>, right: &Value<'a>) -> Option<bool> {
        match (left, right, left.whole_text(), right.whole_text()) {
            (.., Some(left), Some(right)) => {
                if left == right {
                    self.matched = Some(Value::None);
                }
                Some(left == right)
            }
            (Value::Unknown | Value::Found(_), Value::None, ..) => None,
            (Value::Unknown, Value::Sentinel(_), ..) => None,
            (_, Value::Sentinel(_), ..) => Some(left.is(right)),
            (other, Value::None, ..) => Some(matches!(other, Value::None)),
            (.., Some(text), None) | (.., None, Some(text)) => {
                self.candidates.insert(text.to_owned());
                None
            }
            _ => None,
        }
    }

    /// Whether a table or a namespace has the key, and its value there.
    pub fn look_in(
        &mut self,
        owner: &Value<'a>,
        key: &Value<'a>,
    ) -> Result<(Option<bool>, Value<'a>), Exit<'a>> {
        match (owner, key.whole_text()) {
            (Value::Table(table, frame), Some(key)) => match table.entries.get(key) {
                Some(term) => {
                    let value = self.evaluate(term, &mut frame.clone())?;
                    self.matched = Some(value.clone());
                    return Ok((Some(true), value));
                }
                None if !table.is_partial => return Ok((Some(false), Value::Unknown)),
                None => {}
            },
            (Value::Table(table, _), None) if self.is_survey => self.survey(table),
            (Value::Namespace(module), Some(key)) => {
                let value = self.global(module, key);
                let entry = self.package.module(module).filter(|it| it.has_at_run_time(key));
                let is_none = |it: Object| matches!(&it.symbol.definition, Definition::Attribute(it) if it.value.as_ref().is_some_and(|it| &*it.text == "None"));
                if entry.is_some_and(|it| !it.binding(key).is_some_and(is_none))
                    && matches!(value, Some(Value::Unknown | Value::Found(_)))
                {
                    return Ok((Some(true), Value::Looked(self.package.find_bound(module, key))));
                }
                return Ok((Some(value.is_some()), value.unwrap_or(Value::Unknown)));
            }
            _ => {}
        }
        Ok((None, Value::Unknown))
    }

    fn survey(&mut self, table: &Table) {
        if self.surveyed.insert(std::ptr::from_ref(table).addr()) {
            self.candidates.extend(table.entries.keys().map(|key| key.to_string()));
        }
    }

    pub fn nth(&mut self, sequence: &Value<'a>, index: usize) -> Outcome<'a> {
        match sequence {
            Value::Table(table, frame) if index < table.items.len() => {
                self.evaluate(&table.items[index], &mut frame.clone())
            }
            _ => Ok(Value::Unknown),
        }
    }

    /// `None` if the module doesn't bind the name.
    pub fn global(&mut self, module: &'a str, name: &str) -> Option<Value<'a>> {
        let entry = self.package.module(module)?;
        let Some((source, file)) = entry.source() else { return Some(Value::Unknown) };
        match name {
            "__name__" => return Some(Value::text(module)),
            "__package__" if file.name.is_package => return Some(Value::text(module)),
            "__package__" => return Some(Value::text(module.rsplit_once('.')?.0)),
            _ if self.spend(1).is_err() => return Some(Value::Unknown),
            _ if !entry.has_at_run_time(name) => {
                return entry.supplier(name).map(|_| Value::Unknown);
            }
            _ => {}
        }
        if let Some(term) = source.sketch.globals.get(name) {
            let mut frame = Frame { module, locals: Rc::default() };
            return Some(self.evaluate(term, &mut frame).unwrap_or(Value::Unknown));
        }
        if let Some(symbol) = source.names.get(name)
            && let Definition::Import(target) | Definition::Alias(target) = &symbol.definition
        {
            if target.module == module && target.path == [name] {
                return self.module_named(Some(&target.dotted()));
            }
            return Some(self.imported(target));
        }
        Some(match self.package.find_bound(module, name) {
            found @ Resolution::Object(_) => Value::Found(found),
            _ => Value::Found(Resolution::Hidden),
        })
    }

    pub fn member(&mut self, module: &'a str, name: &str) -> Option<Value<'a>> {
        self.global(module, name).or_else(|| self.module_named(Some(&format!("{module}.{name}"))))
    }

    pub fn module_named(&self, name: Option<&str>) -> Option<Value<'a>> {
        Some(Value::Module(self.package.module(name?)?.name))
    }

    fn imported(&mut self, reference: &'a Reference) -> Value<'a> {
        self.depth += 1;
        let mut value = self.module_named(Some(&reference.module));
        for name in &reference.path {
            value = match value {
                Some(Value::Module(module)) => self.member(module, name),
                _ => None,
            };
        }
        self.depth -= 1;
        value.unwrap_or(Value::Unknown)
    }
}
