//! What a module defines, as plain data that outlives its syntax tree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::body_facts::{Body, Wrapper};
use super::stored::StoredClass;
use crate::python::literal::ArgumentTest;

/// In the order of the names once it is read. Sort it again after adding to it.
pub type Scope = IndexMap<Box<str>, Symbol, RandomState>;

#[derive(Debug, Clone, Default)]
pub struct Module {
    pub names: Scope,
    /// What is known of `__all__`, if there is one.
    pub exports: Option<Exports>,
    /// The modules that it imports `*` from.
    pub stars: Vec<String>,
    /// Whether it sets globals whose names are computed.
    pub is_dynamic: bool,
    /// The names that have an annotation and no value. Only in a stub does that make them exist.
    pub unassigned: BTreeSet<Box<str>>,
    /// The loggers and type variables, which serve the module's own code.
    pub tools: BTreeSet<Box<str>>,
    /// The imports of an `__init__.py` that its own code uses.
    pub used_imports: BTreeSet<Box<str>>,
    pub sketch: super::sketch::Sketch,
    /// If it has dynamic code, in a class too: the names that its strings and keywords spell.
    pub spelled: Option<BTreeSet<Box<str>>>,
    pub patches: Vec<Patch>,
    pub deprecation: Option<Deprecation>,
    /// The calls of its top level that may warn.
    pub body: Arc<Body>,
    pub loading: Arc<crate::python::loading::Loading>,
    pub file_uses: Vec<crate::python::data_files::FileUse>,
    pub removed_names: Vec<crate::python::removed_names::RemovedName>,
    pub limits_reached: BTreeSet<Limit>,
}

/// An attribute that a module sets on something other than `self`.
#[derive(Debug, Clone)]
pub struct Patch {
    /// `None` if it is a function's variable.
    pub owner: Option<Reference>,
    pub name: Box<str>,
}

/// A bound in `limits` that left part of an API unread.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    CallsFollowed,
    ChangeAliases,
    ClassNesting,
    GetattrSteps,
    InheritedMembers,
    NameParts,
    OverloadParameters,
    ReferenceSteps,
    StarredNames,
}

#[derive(Debug, Clone, Default)]
pub struct Exports {
    /// Each with the line that lists it.
    pub names: BTreeMap<String, u32>,
    /// Whether some of it is computed.
    pub is_partial: bool,
}

#[derive(Debug, Clone)]
pub struct Symbol {
    pub line: u32,
    /// The member that `line` is in, if that is not where its class is.
    pub path: Option<Arc<str>>,
    pub definition: Definition,
    pub presence: Presence,
    pub deprecation: Option<Deprecation>,
    /// Whether it is bound under an `if` or `try`.
    pub is_conditional: bool,
    pub writing: Writing,
}

/// How a definition is written, as against what it does.
#[derive(Debug, Clone, Copy, Default)]
pub struct Writing {
    pub is_documented: bool,
    /// Of all that follows the name of a function or class, unless its body is a placeholder.
    pub fingerprint: Option<u64>,
}

/// Where code says that something is deprecated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Deprecation {
    pub line: u32,
    /// The package's own message, on one line, with `…` for each part that is computed.
    pub advice: Option<Box<str>>,
    /// Whether only some values of a parameter are deprecated.
    pub is_partial: bool,
    /// What such a value must meet, if that is understood.
    pub when: Option<Arc<ArgumentTest>>,
}

/// When a name exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Always,
    /// For type checkers only.
    Typing,
    /// Sometimes: a loop's variable, or an attribute that only some method sets.
    Incidental,
    /// No longer: only its aliases still lead to it.
    Deleted,
}

#[derive(Debug, Clone)]
pub enum Definition {
    Import(Box<Reference>),
    /// `name = other.name`
    Alias(Box<Reference>),
    Function(Box<Function>),
    Class(StoredClass),
    Attribute(Attribute),
}

/// A module, and attributes to follow from it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    pub module: String,
    pub path: Vec<String>,
}

impl Reference {
    pub fn last_name(&self) -> &str {
        self.path.last().unwrap_or(&self.module)
    }

    pub fn dotted(&self) -> String {
        let mut dotted = self.module.clone();
        for name in &self.path {
            dotted.push('.');
            dotted.push_str(name);
        }
        dotted
    }
}

#[derive(Debug, Clone, Default)]
pub struct Function {
    /// Without `self` or `cls`.
    pub parameters: Vec<Parameter>,
    pub returns: Option<Arc<Expression>>,
    pub returns_line: Option<u32>,
    /// The names that may be the classes of what it returns.
    pub returned: Vec<Reference>,
    /// For a function of a stub: the member and line of the source that gave its parameters.
    pub source: Option<(Arc<str>, u32)>,
    pub is_async: bool,
    /// Whether this is `@overload`s merged into one signature.
    pub is_overloaded: bool,
    pub overloads: Vec<Arc<Overload>>,
    /// What it takes when it runs, if `parameters` are merged overloads and that is known.
    pub implementation: Option<Arc<Overload>>,
    /// The class that it defines and returns.
    pub builds: Option<Box<Symbol>>,
    /// The keywords that it still takes, with a warning, though no parameter has their names.
    pub deprecated_keywords: BTreeMap<Box<str>, Deprecation>,
    pub body: Arc<Body>,
}

/// One of several signatures of a function.
#[derive(Debug, Clone)]
pub struct Overload {
    pub parameters: Box<[Parameter]>,
    pub returns: Option<Arc<Expression>>,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    /// With its stars, if it has any.
    pub name: Box<str>,
    pub line: u32,
    /// The member that `line` is in, if that is not where its function is.
    pub path: Option<Arc<str>>,
    /// Its line in the stub, if its annotation is from there.
    pub stub_line: Option<u32>,
    pub kind: ParameterKind,
    pub annotation: Option<Arc<Expression>>,
    pub default: Option<Arc<Expression>>,
    pub is_required: bool,
    pub deprecation: Option<Deprecation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParameterKind {
    PositionalOnly,
    Either,
    KeywordOnly,
    VarPositional,
    VarKeyword,
}

impl ParameterKind {
    pub fn is_positional(self) -> bool {
        matches!(self, Self::PositionalOnly | Self::Either)
    }

    pub fn is_keyword(self) -> bool {
        matches!(self, Self::KeywordOnly | Self::Either)
    }

    pub fn is_variadic(self) -> bool {
        matches!(self, Self::VarPositional | Self::VarKeyword)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Class {
    /// `None` for a base that is computed.
    pub bases: Vec<Option<Reference>>,
    pub members: Scope,
    pub record: Option<Record>,
    /// Its own fields. They count only in a record, a typed dict or a pydantic model.
    pub fields: Vec<Field>,
    pub traits: Box<Traits>,
}

/// The methods that are generated from a class's fields.
#[derive(Debug, Clone, Copy)]
pub struct Record {
    pub kind: RecordKind,
    pub init: bool,
    pub eq: bool,
    pub order: bool,
    pub frozen: bool,
    /// Whether `__hash__` is generated whatever `eq` and `frozen` are.
    pub hash: bool,
    pub slots: bool,
}

impl Record {
    pub const NAMED_TUPLE: Self = Self {
        kind: RecordKind::NamedTuple,
        init: true,
        eq: true,
        order: true,
        frozen: true,
        hash: false,
        slots: true,
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecordKind {
    Attrs,
    Dataclass,
    NamedTuple,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: Box<str>,
    /// How a caller gives it, which may be under another name.
    pub parameter: Parameter,
    pub is_in_init: bool,
}

/// What one class statement says, without what the class inherits.
#[derive(Debug, Clone, Default)]
pub struct Traits {
    pub metaclass: Option<Reference>,
    pub abstract_members: BTreeSet<Box<str>>,
    pub final_members: BTreeSet<Box<str>>,
    /// The members that have no value on the class itself.
    pub unbound: BTreeSet<Box<str>>,
    pub set_by_methods: BTreeSet<Box<str>>,
    /// Its public variables in order, which are its members if it is an enum.
    pub assigned: Vec<(Box<str>, Assigned)>,
    /// What a pydantic model's configuration says.
    pub frozen_setting: Option<bool>,
    pub is_final: bool,
    pub is_runtime_checkable: bool,
    /// Those of its decorators that may add members.
    pub decorators: Vec<Wrapper>,
}

#[derive(Debug, Clone)]
pub enum Assigned {
    Auto,
    Integer(u64),
    Text(Box<str>),
    Other,
}

#[derive(Debug, Clone, Default)]
pub struct Attribute {
    pub annotation: Option<Arc<Expression>>,
    /// Only if it is a literal.
    pub value: Option<Arc<Expression>>,
    pub storage: Storage,
    /// What reading it does, if it is a property.
    pub getter: Option<Arc<Body>>,
    /// What it stands for in an annotation.
    pub alias: Option<Box<TypeAlias>>,
    /// What a module calls to get it, which may be its class.
    pub made_by: Option<Box<Reference>>,
}

impl Attribute {
    /// The type that it is another name for, if it surely is one.
    pub fn aliased_type(&self) -> Option<&Arc<Expression>> {
        match self.alias.as_deref()? {
            TypeAlias::Certain(aliased) => Some(aliased),
            TypeAlias::Possible(_) | TypeAlias::Variable(_) => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Variable,
    ReadOnlyProperty,
    Property,
}

/// A type or a value.
#[derive(Debug)]
pub struct Expression {
    /// As the author wrote it, on one line.
    pub text: Box<str>,
    /// Hashes that ignore spelling, in order: one for each member of a union, else just one.
    pub meaning: Box<[u64]>,
    /// Only if it is a type.
    pub shape: Option<Shape>,
}

/// A type whose names are still to be followed.
#[derive(Debug, Clone)]
pub enum Shape {
    /// What has no name to follow, as in [`Expression::meaning`].
    Members(Box<[u64]>),
    /// One value of a `Literal`, with the name of its class.
    Literal(u64, &'static str),
    Ellipsis,
    /// A name with its arguments, if it has any.
    Named(Arc<Reference>, Box<[Shape]>),
    Union(Box<[Shape]>),
    List(Box<[Shape]>),
    /// The `T` of `def f[T]`, with its bound or constraints.
    Variable(Box<str>, Arc<[Shape]>),
}

#[derive(Debug, Clone)]
pub enum TypeAlias {
    Certain(Arc<Expression>),
    /// It is a type only if an annotation uses it.
    Possible(Arc<Expression>),
    /// A `TypeVar`, with its bound or constraints.
    Variable(Vec<Shape>),
}

impl Expression {
    /// What `None` has in `meaning`.
    pub const NONE: u64 = 0;
}

impl Symbol {
    pub(in crate::python) fn variable(line: u32, presence: Presence) -> Self {
        Self {
            line,
            path: None,
            definition: Definition::Attribute(Attribute::default()),
            presence,
            deprecation: None,
            is_conditional: false,
            writing: Writing::default(),
        }
    }
}
