//! What a function does, as plain data. Its calls are followed once all modules are read.

use std::collections::BTreeSet;

use super::symbols::{Deprecation, Reference};
use crate::python::literal::ArgumentTest;

#[derive(Debug, Default, PartialEq)]
pub struct Body {
    pub receiver: Receiver,
    /// What a call gives, if the definition alone says so.
    pub outcome: Option<Outcome>,
    pub returned: Vec<Returned>,
    pub yields: bool,
    /// Whether its last statement returns `self`.
    pub returns_receiver: bool,
    /// Whether it is empty, or always raises.
    pub is_placeholder: bool,
    /// Whether it has a decorator that may change how it is called.
    pub is_wrapped: bool,
    /// Those decorators, unless it is a property.
    pub wrappers: Box<[Wrapper]>,
    /// Whether it is a decorator that leaves the arguments alone.
    pub passing: Option<Passing>,
    /// Whether such a decorator may give a class members.
    pub adds_members: bool,
    /// Whether it is a `__getattr__` that asks another object.
    pub delegates: bool,
    pub refusals: Box<[Refusal]>,
    /// What gets its `**kwargs` after it has looked into them.
    pub rest_goes_to: Option<Box<Callee>>,
    /// Whether it mentions its `*args` or `**kwargs`, or always raises, and so may refuse them.
    pub may_refuse_extras: bool,
    pub forward: Option<Box<Forward>>,
    /// The names that it may look for in its `**kwargs`.
    pub keywords_read: BTreeSet<Box<str>>,
    /// Each call that is given some of its parameters under their own names.
    pub handovers: Vec<(Callee, Vec<Box<str>>)>,
    /// The calls of its own methods that unpack no arguments, which an override must take.
    pub own_calls: Vec<OwnCall>,
    pub notices: Vec<Notice>,
    /// The deprecation that a function inside it warns of, as a decorator's wrapper does.
    pub wrapper_warning: Option<Deprecation>,
}

impl Body {
    pub(in crate::python) fn shrink_to_fit(&mut self) {
        self.returned.shrink_to_fit();
        self.handovers.shrink_to_fit();
        self.own_calls.shrink_to_fit();
        self.notices.shrink_to_fit();
    }

    /// The deprecation of the whole function, if it shows without following a name.
    pub fn own_deprecation(&self) -> Option<Deprecation> {
        let found = self.notices.iter().find(|notice| {
            notice.parameters.is_empty()
                && matches!(notice.signal, Signal::Declared | Signal::Warning)
        });
        found.map(|notice| notice.deprecation.clone())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Wrapper {
    /// Of the decorator with its arguments.
    pub fingerprint: u64,
    pub callee: Option<Callee>,
    pub is_called: bool,
    /// The names among its arguments, which are those that it is about.
    pub names: Box<[Box<str>]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Decorator,
    /// Calling it gives the decorator.
    Factory,
}

/// Something for which a function only raises.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    /// A parameter or keyword, or `**` for any further one. `None` for every call.
    pub argument: Option<(Box<str>, ArgumentTest)>,
    pub advice: Option<Box<str>>,
}

/// What a method is given before its arguments.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Receiver {
    #[default]
    Nothing,
    Class,
    Instance,
}

/// What a call gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Unknown,
    /// A literal or a collection.
    Value,
    Iterator,
    Generator,
    ContextManager,
    Coroutine,
    AsyncGenerator,
    AsyncContextManager,
}

#[derive(Debug, PartialEq)]
pub enum Returned {
    Known(Outcome),
    Call(Callee),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Callee {
    Named(Reference),
    /// `self.name`
    Own(Box<str>),
    /// `super().name`, in a method of that name.
    Super(Box<str>),
    /// `Base.name(self)`
    OfClass(Reference, Box<str>),
}

/// `self.name(...)`
#[derive(Debug, PartialEq)]
pub struct OwnCall {
    pub name: Box<str>,
    pub positional: usize,
    pub keywords: Box<[Box<str>]>,
}

/// The call that gets a function's `*args` or `**kwargs`, which it uses for nothing else.
#[derive(Debug, PartialEq)]
pub struct Forward {
    pub callee: Callee,
    /// The arguments that the call spells out.
    pub positional: usize,
    pub keywords: BTreeSet<Box<str>>,
    pub args: bool,
    pub kwargs: bool,
}

/// Something that may say that a function is deprecated, or some of its parameters.
#[derive(Debug, PartialEq)]
pub struct Notice {
    pub signal: Signal,
    /// Empty for the whole function.
    pub parameters: Vec<Box<str>>,
    pub deprecation: Deprecation,
}

#[derive(Debug, PartialEq)]
pub enum Signal {
    /// A decorator or docstring says so.
    Declared,
    Warning,
    /// A warning, if this class is one of deprecation.
    Category(Reference),
    /// A call, if this function warns.
    Helper(Callee),
    /// A decorator, if its wrapper warns.
    Decorator(Callee),
}
