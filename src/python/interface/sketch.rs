//! The little code that decides what a module's `__getattr__` serves, as data that outlives its tree.
//!
//! A sketch keeps strings, tables, comparisons and control flow. All else is [`Term::Unknown`].

use std::collections::BTreeMap;

use super::symbols::Reference;

#[derive(Debug, Clone, Default)]
pub struct Sketch {
    /// The globals that a `__getattr__` may use: tables, strings and functions.
    pub globals: BTreeMap<Box<str>, Term>,
    /// The calls that are handed `globals()` on import, and so may put a `__getattr__` there.
    pub installers: Vec<Term>,
}

#[derive(Debug, Clone)]
pub enum Term {
    Unknown,
    None,
    Text(Box<str>),
    Name(Box<str>),
    Imported(Box<Reference>),
    /// An f-string.
    Joined(Vec<Term>),
    Table(Box<Table>),
    Function(Box<Routine>),
    Attribute(Box<Term>, Box<str>),
    Item(Box<Term>, Box<Term>),
    Call(Box<Call>),
    /// `+` or `|`.
    Sum(Box<Term>, Box<Term>),
    Equals(Box<Term>, Box<Term>),
    In(Box<Term>, Box<Term>),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    /// `name := value`
    Named(Box<str>, Box<Term>),
}

/// A dictionary, set, list or tuple.
#[derive(Debug, Clone, Default)]
pub struct Table {
    /// What `in` finds, with its value in a dictionary.
    pub entries: BTreeMap<Box<str>, Term>,
    /// The items of a list or tuple that is short enough to be unpacked.
    pub items: Vec<Term>,
    /// Whether it may have further entries.
    pub is_partial: bool,
}

#[derive(Debug, Clone)]
pub struct Routine {
    /// Each with its default.
    pub parameters: Vec<(Box<str>, Term)>,
    pub body: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub callee: Term,
    /// The last part of the name that is called.
    pub name: Box<str>,
    pub arguments: Vec<Term>,
    pub keywords: Vec<(Box<str>, Term)>,
    pub line: u32,
}

#[derive(Debug, Clone)]
pub enum Step {
    Evaluate(Term),
    Assign {
        target: Term,
        value: Term,
    },
    /// The first arm whose test holds is run.
    Choose(Vec<(Term, Vec<Step>)>),
    Try {
        body: Vec<Step>,
        handlers: Vec<Handler>,
        otherwise: Vec<Step>,
    },
    Return(Term),
    Raise {
        class: Box<str>,
        message: Term,
    },
}

#[derive(Debug, Clone)]
pub struct Handler {
    /// Empty for a bare `except`.
    pub classes: Vec<Box<str>>,
    pub body: Vec<Step>,
}
