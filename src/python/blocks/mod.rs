//! A module as its blocks, in the language reference's sense: itself, each class and each function.
//!
//! A [`Block`] is a list of [`LogicalLine`]s, each with hashes of its syntax, its annotations and
//! its comments. Two versions of a block run alike if those lists agree in their syntax, however
//! they are laid out. `reader` walks the statements, `headers` reads a `def` or a `class`,
//! `comments` gives each comment its owner, `encoding` turns syntax into bytes to hash, and
//! `globals` says how the module binds each of its names.

mod comments;
mod encoding;
mod globals;
mod headers;
mod reader;

use std::ops::Range;

/// What a blank line has in [`Blocks::physical_lines`].
pub const BLANK: u64 = 0;

#[derive(Clone, Default)]
pub struct Blocks {
    /// The module comes first, and each block before those inside it.
    pub all: Vec<Block>,
    /// A hash of each line of the file.
    pub physical_lines: Vec<u64>,
    /// What the blocks read from outside themselves.
    pub free_names: Vec<FreeName>,
    /// In order of name.
    pub globals: Vec<Global>,
    pub postpones_annotations: bool,
}

/// A name that the module binds.
#[derive(Clone)]
pub struct Global {
    pub name: Box<str>,
    /// A hash of the statements that bind it.
    pub statements: u64,
    /// What it is imported as, if one import is all that binds it.
    pub import: Option<Box<str>>,
    /// If one assignment that always runs is all that binds it.
    pub assignment: Option<Assignment>,
    /// A physical line of each statement that binds it.
    pub lines: Vec<u32>,
}

#[derive(Clone)]
pub struct Assignment {
    /// Whether its value is a literal that can't be changed in place.
    pub is_constant: bool,
    /// The other names in it, as places in [`Blocks::free_names`].
    pub reads: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FreeName {
    /// A name of the module's, or a built-in.
    Global(Box<str>),
    /// The absolute name of what an import statement asks for.
    Imported(Box<str>),
    /// The class around a method, which `super()` and a `__mangled` name depend on.
    OwnClass,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockKind {
    Function,
    Class,
    Module,
}

/// All the statements of one scope that define one name, such as a getter and its setter.
#[derive(Clone)]
pub struct Block {
    /// Such as `Class.method`. It is empty for the module.
    pub name: Box<str>,
    pub kind: BlockKind,
    pub parent: usize,
    pub members: Vec<usize>,
    /// Its own, without those of its members. A nested function is no member.
    pub lines: Vec<LogicalLine>,
    /// Each place in `lines` with a place in [`Blocks::free_names`], in order.
    pub reads: Vec<(u32, u32)>,
    /// One for each `def` or `class` statement.
    pub places: Vec<Place>,
    /// From its first line to its last, with its members.
    pub span: Range<u32>,
    /// Whether defining it earlier or later could change what happens.
    pub is_order_sensitive: bool,
    /// Whether another kind of statement binds its name too.
    pub is_rebound: bool,
    /// Whether its body is one that unrelated definitions have in common, such as `pass`.
    pub is_placeholder: bool,
}

/// Where a `def` or `class` statement stands in the block around it.
#[derive(Clone, Copy)]
pub struct Place {
    /// How many of that block's logical lines come before it.
    pub after: u32,
    /// How many compound statements are around it.
    pub depth: u32,
    /// Its header's place in its own block's lines.
    pub header: u32,
}

/// A simple statement, the header of a clause, a decorator, or a comment on a line of its own.
#[derive(Clone)]
pub struct LogicalLine {
    /// The lines of the file that it is on, counted from 0.
    pub physical: Range<u32>,
    pub role: Role,
    /// Of its tree and its depth, without annotations. For docs, of their text.
    pub syntax: u64,
    pub annotations: u64,
    pub comments: u64,
    /// Whether its annotations call something, or a decorator may act on them.
    pub has_live_annotations: bool,
    /// Whether it calls or imports something, and so may depend on any definition above it.
    pub is_active: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A block's own decorators and header.
    Signature,
    Code,
    /// What only type checkers act on, such as `x: int` or an `@overload`.
    Typing,
    Docs,
}

impl FreeName {
    pub fn spelling(&self) -> &str {
        match self {
            Self::Global(name) | Self::Imported(name) => name,
            Self::OwnClass => "__class__",
        }
    }
}

impl Role {
    pub fn runs(self) -> bool {
        matches!(self, Self::Signature | Self::Code)
    }
}

impl Block {
    pub fn last_name(&self) -> &str {
        super::last_part(&self.name)
    }

    /// The line of its first header, counted from 1.
    pub fn line(&self) -> u32 {
        self.headers().next().map_or(1, |header| header.start + 1)
    }

    pub fn headers(&self) -> impl Iterator<Item = Range<u32>> {
        self.places.iter().map(|place| self.lines[place.header as usize].physical.clone())
    }

    pub fn reads_of(&self, line: usize) -> impl Iterator<Item = usize> {
        let start = self.reads.partition_point(|read| (read.0 as usize) < line);
        let own = self.reads[start..].iter().take_while(move |read| read.0 as usize == line);
        own.map(|read| read.1 as usize)
    }
}

impl Blocks {
    pub fn hashes(&self, lines: &Range<u32>) -> &[u64] {
        &self.physical_lines[lines.start as usize..lines.end as usize]
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        Some(&self.globals[self.globals.binary_search_by(|it| (*it.name).cmp(name)).ok()?])
    }

    /// A block and all that are inside it.
    pub fn subtree(&self, root: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![root], 0);
        while let Some(&at) = found.get(next) {
            found.extend(&self.all[at].members);
            next += 1;
        }
        found
    }

    /// A block's logical line, with the blank lines between it and that block's next one.
    pub fn with_blanks(&self, block: &Block, at: usize) -> Range<u32> {
        let Range { start, end } = block.lines[at].physical;
        let next = block.lines.get(at + 1).map_or(end, |next| next.physical.start).max(end);
        let is_blank = self.hashes(&(end..next)).iter().all(|&hash| hash == BLANK);
        start..if is_blank { next } else { end }
    }
}
