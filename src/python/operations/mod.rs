//! What a module does with the names that it imports, as plain data.
//!
//! This knows no package. Each [`Operation`] gives a value that later operations can
//! refer to, so a list of them is evaluated in one pass.
//!
//! One `OperationReader` walks the statements in order, and a function's body after the scope around it.
//! Where a name could be either of two imports it is neither, since a wrong value would give a false
//! break.

mod annotations;
mod branches;
mod calls;
mod conditions;
mod containers;
mod definitions;
mod expressions;
mod library;
mod reader;
mod statements;
#[cfg(test)]
mod tests;
mod values;
mod versions;

use std::collections::BTreeSet;
use std::ops::Range;

use pep440_rs::Operator;

use super::literal::Literal;
use super::semantic::SemanticIndex;

/// An index into [`Operations::operations`].
pub type OperationId = usize;
/// An index into [`Operations::guards`].
pub type GuardId = usize;

/// An operation refers only to earlier operations, and so does the test of its guard.
#[derive(Debug, Default)]
pub struct Operations {
    pub operations: Vec<Operation>,
    pub guards: Vec<Guard>,
    /// The attributes that the module sets or asks for, on any object.
    pub expected: BTreeSet<Box<str>>,
    /// The keys of the receivers that `isinstance` is asked about.
    pub narrowed: BTreeSet<u64>,
}

#[derive(Debug)]
pub struct Operation {
    pub action: Action,
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The innermost guard around it.
    pub guard: Option<GuardId>,
}

#[derive(Debug)]
pub enum Action {
    /// `import a.b.c` or `importlib.import_module("a.b.c")`. Gives the module of this absolute name.
    Import(String),
    /// Placed at the name.
    ImportFrom {
        module: String,
        name: String,
        /// Whether it is the first name of its statement.
        is_first: bool,
    },
    ImportStar(String),
    /// A name that this module's own `def` or `class`, or a star import, may bind.
    Global(Box<str>),
    /// Reads an attribute. With no owner, the receiver's type is unknown.
    Attribute {
        owner: Option<OperationId>,
        name: Box<str>,
        receiver: Option<Receiver>,
    },
    /// A call, or the use of a decorator.
    Call(Call),
    /// `owner[key]`
    Item {
        owner: OperationId,
        key: Argument,
    },
    /// What a loop over it gives.
    Element(OperationId),
    /// The item at this place of what is unpacked.
    Part(OperationId, usize),
    /// A variable after branches that each give it a value.
    Either(OperationId, OperationId),
    /// An annotated name, or `self`.
    InstanceOf(OperationId),
    /// `super()`, whose attributes come from the bases of the class.
    Super {
        class: OperationId,
    },
    /// The target of a `with`.
    Enter(OperationId),
    Await(OperationId),
    /// A string literal that looks like `a.b.c` or `a.b:c`.
    Text(Box<str>),
}

impl Action {
    /// The operation whose value it works on.
    pub fn operand(&self) -> Option<OperationId> {
        match *self {
            Self::Attribute { owner, .. } => owner,
            Self::Call(Call { callee: it, .. })
            | Self::Item { owner: it, .. }
            | Self::Super { class: it }
            | Self::Element(it)
            | Self::Part(it, _)
            | Self::InstanceOf(it)
            | Self::Enter(it)
            | Self::Await(it) => Some(it),
            _ => None,
        }
    }
}

/// How the code spells what it reads an attribute of.
#[derive(Debug)]
pub struct Receiver {
    /// `query` for `db.query(a)[0]`.
    pub last_name: Box<str>,
    /// The same for the same variable or attribute in one function.
    pub key: u64,
}

#[derive(Debug, Default)]
pub struct Call {
    pub callee: OperationId,
    /// Without starred arguments.
    pub positional: Vec<Argument>,
    pub keywords: Vec<(Box<str>, Argument)>,
    pub has_star: bool,
    pub has_double_star: bool,
    /// Whether its result is assigned, or has an attribute read.
    pub is_result_used: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Argument {
    pub literal: Option<Literal>,
    pub operation: Option<OperationId>,
}

/// Something that decides whether an operation runs, or whether its failure matters.
#[derive(Debug)]
pub struct Guard {
    /// Always an earlier guard.
    pub outer: Option<GuardId>,
    pub test: Test,
    /// False in an `else` branch, or after an early exit.
    pub holds: bool,
}

#[derive(Debug, Clone)]
pub enum Test {
    /// In the body of a `try` or `suppress(...)`, with the last names of the exceptions. A bare
    /// `except` gives `BaseException`. A handler that raises again doesn't count.
    Catches(Vec<Box<str>>),
    /// In a handler, which runs only if one of these operations fails.
    Fallback { tried: Range<OperationId> },
    /// `hasattr`, or `getattr` with a default as a condition.
    Has { owner: OperationId, name: Box<str> },
    /// Under `TYPE_CHECKING`, or in an annotation that is never evaluated.
    TypeChecking,
    /// The version is compared as in a requirement. `VERSION[0] == 2` gives `EqualStar` and `2`.
    Version { subject: VersionOf, operator: Operator, version: String },
    /// It may be a test of a feature or a version.
    Unknown,
}

#[derive(Debug, Clone)]
pub enum VersionOf {
    /// The operation that reads the version, such as the attribute in `pkg.__version__`.
    Operation(OperationId),
    /// The name as written in `importlib.metadata.version("name")`.
    Distribution(String),
    Python,
}

impl SemanticIndex<'_> {
    pub fn operations(&self) -> Operations {
        reader::OperationReader::new(self).read()
    }
}
