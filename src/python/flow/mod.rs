//! Where a module's data can go, as a graph that outlives the syntax tree.
//!
//! A [`Node`] is a variable or a computed value. The graph knows no order of statements, and no
//! other module: calls and shared variables are kept by dotted name, for the findings to join.
//! A [`Site`] marks a node at which data of interest starts or ends.

mod behavior;
mod callers;
mod effects;
mod expressions;
mod files;
mod handovers;
mod keywords;
mod quiet;
mod statements;
mod texts;
mod tracer;

use std::collections::BTreeMap;

use ruff_text_size::TextSize;

pub use behavior::{Behavior, BehaviorKind};
pub use callers::Caller;

pub type Node = u32;

#[derive(Default)]
pub struct Flows {
    /// The dotted name that the module's own names start with.
    pub module: String,
    pub node_count: Node,
    pub edges: Vec<(Node, Node, Transfer)>,
    pub sites: Vec<Site>,
    /// The first is the module's own body, under the module's name.
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
    /// The paths and open files that it writes to.
    pub written: Vec<Node>,
    /// The variables of modules and classes that it reads or sets.
    pub shared: BTreeMap<String, Node>,
    /// Where else a name's members are: what it was imported from, or its base classes.
    pub aliases: BTreeMap<String, Vec<String>>,
}

/// How one value becomes part of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Whole,
    /// One item is picked from it, as a token is from the environment.
    Item,
    /// It follows the program's name in a command, so it doesn't choose what runs.
    Trailing,
}

pub struct Function {
    pub name: String,
    pub is_method: bool,
    /// Without `self`. The names of `*args` and `**kwargs` are `*` and `**`. After those come the
    /// keywords that the body takes out of `**kwargs`.
    pub parameters: Vec<(String, Node)>,
    pub returned: Node,
}

/// A call of something that may be in the same wheel.
pub struct Call {
    pub callee: String,
    /// The caller's place in [`Flows::functions`].
    pub function: usize,
    pub arguments: Vec<(Slot, Node)>,
    /// For each argument, the variable or path that it was made from, in case the callee writes there.
    pub places: Vec<Option<Node>>,
    pub result: Node,
    pub start: TextSize,
}

pub enum Slot {
    Position(usize),
    Keyword(String),
    /// The caller's own `**kwargs`, passed on.
    Forwarded,
    /// `**mapping`, whose keys the source doesn't give.
    AnyKeyword,
}

pub struct Site {
    pub kind: SiteKind,
    pub node: Node,
    /// The place in [`Flows::functions`] of the code that holds it.
    pub function: usize,
    pub line: u32,
    /// The function called, or the host, file or module named.
    pub name: String,
    /// Equal for the same code anywhere, however it is laid out.
    pub fingerprint: u64,
    /// The fingerprint of all the data that a call is given.
    pub payload: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SiteKind {
    Fetched,
    Decoded,
    Environment,
    CredentialPath,
    Host,
    /// Text that could be the name of a file in the wheel.
    FileName,
    /// A module that the module's own body imports.
    Import,
    /// What a request holds, other than its means of signing in.
    Sent,
    SentHeader,
    Opened,
    RunAsCode,
    RunAsProgram,
    LoadedAsLibrary,
}

impl SiteKind {
    /// Whether data of interest starts here.
    pub fn is_source(self) -> bool {
        matches!(self, Self::Fetched | Self::Decoded | Self::Environment | Self::CredentialPath)
    }

    /// Whether a module that holds one can't be quiet.
    pub fn is_notable(self) -> bool {
        self.is_half() || self == Self::Host
    }

    /// Whether it can be one half of a link. Names of things are too common to be one.
    pub fn is_half(self) -> bool {
        !matches!(self, Self::Host | Self::FileName | Self::Import | Self::Opened)
    }
}
