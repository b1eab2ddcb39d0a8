//! A module's syntax tree, built with enough stack for its depth and within a bound on memory.

use std::borrow::Cow;

use ruff_python_ast::token::Token;
use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{ExceptHandler, Expr, PythonVersion, Stmt, StmtIf, StmtImportFrom};
use ruff_python_parser::{Mode, ParseOptions, UnsupportedSyntaxError};
use ruff_text_size::{Ranged, TextSize};

use super::nesting::{self, Size};
use super::{budget, encoding, shallow};
use crate::limits;
use crate::python::dotted::ModuleName;

/// A generous bound on the stack that one level of nesting takes to walk or drop.
const STACK_PER_LEVEL: usize = 16 << 10;
/// About the most memory that a token takes, with its part of the tree.
const MEMORY_PER_TOKEN: usize = 128;

const SYNTAX_ERROR: &str = "has a Python 3 syntax error";

/// A parsed file.
pub struct ParsedModule<'a> {
    pub(in crate::python) name: &'a ModuleName,
    pub(in crate::python) text: &'a str,
    pub(in crate::python) body: &'a [Stmt],
    pub(in crate::python) tokens: &'a [Token],
    pub(in crate::python) newlines: Vec<u32>,
    /// Whether bytes that are not in its encoding were replaced.
    pub(in crate::python) is_lossy: bool,
    /// The syntax that Python 3.7, the oldest that the parser knows, doesn't have.
    pub(in crate::python) newer_syntax: &'a [UnsupportedSyntaxError],
}

/// Lends the syntax tree to `read`, or says why there is none. Other threads may be waiting for
/// the tree's memory, so `read` must not wait for another thread.
pub fn parse<T>(
    bytes: &[u8],
    name: &ModuleName,
    read: impl FnOnce(&ParsedModule) -> T,
) -> Result<T, String> {
    let mut text = encoding::decode(bytes)?;
    let is_lossy = matches!(&text, Cow::Owned(text) if text.contains(char::REPLACEMENT_CHARACTER));
    // As Python does, so that a string over several lines has one value with either line ending.
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").into();
    }
    with_stack_for(&text, || {
        let newlines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect();
        let (text, body, tokens, newer_syntax) = (&*text, &[][..], &[][..], &[][..]);
        let source = ParsedModule { name, text, body, tokens, newlines, is_lossy, newer_syntax };
        let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY37);
        match ruff_python_parser::parse(text, options) {
            Ok(parsed) => {
                let body = parsed.syntax().as_module().map_or(&[][..], |module| &module.body);
                let newer_syntax = parsed.unsupported_syntax_errors();
                Ok(read(&ParsedModule { body, tokens: parsed.tokens(), newer_syntax, ..source }))
            }
            Err(error) => Err(format!("{SYNTAX_ERROR} at line {}", source.line(&error.location))),
        }
    })?
}

/// Whether a refusal of [`parse`] is one that Python shares, and not a limit of this reader.
pub fn is_syntax_error(cause: &str) -> bool {
    cause.starts_with(SYNTAX_ERROR)
}

/// Runs `work`, which builds and walks the text's tree, unless that tree is too deep or too large.
pub(in crate::python) fn with_stack_for<T>(
    text: &str,
    work: impl FnOnce() -> T,
) -> Result<T, String> {
    use limits::{PYTHON_NESTING, PYTHON_TOKENS};
    let size = match shallow::measure(text).or_else(|| nesting::measure(text)) {
        Some(size) => size,
        // Text this short is within the limits, and the parser can name the line of its error.
        None if text.len() <= PYTHON_NESTING => Size { depth: text.len(), tokens: text.len() },
        None => return Err(format!("{SYNTAX_ERROR} in a bracket or a lambda")),
    };
    if size.depth > PYTHON_NESTING {
        return Err(format!("nests deeper than the limit of {PYTHON_NESTING} levels"));
    }
    if size.tokens > PYTHON_TOKENS {
        return Err(format!("has more than the limit of {PYTHON_TOKENS} tokens"));
    }
    let stack = (size.depth + 32) * STACK_PER_LEVEL;
    let _share = budget::reserve(stack + size.tokens * MEMORY_PER_TOKEN);
    Ok(stacker::maybe_grow(stack, 2 * stack, work))
}

impl<'a> ParsedModule<'a> {
    pub(in crate::python) fn line(&self, node: &impl Ranged) -> u32 {
        self.newlines.partition_point(|&newline| newline < node.start().into()) as u32 + 1
    }

    pub(in crate::python) fn text_of(&self, node: &impl Ranged) -> &'a str {
        &self.text[node.range()]
    }

    /// The absolute name of the module in `from ..x import y`.
    pub(in crate::python) fn module_of(&self, import: &StmtImportFrom) -> String {
        self.name.absolute(import.level, import.module.as_deref())
    }
}

/// The value of a string literal.
pub(in crate::python) fn literal_text(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

pub(in crate::python) fn is_import(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Import(_) | Stmt::ImportFrom(_))
}

/// Unrelated definitions have such bodies in common.
pub(in crate::python) fn is_placeholder(statement: &Stmt) -> bool {
    match statement {
        Stmt::Pass(_) | Stmt::Raise(_) => true,
        Stmt::Expr(statement) => statement.value.is_literal_expr(),
        Stmt::Return(statement) => statement.value.as_deref().is_none_or(Expr::is_literal_expr),
        _ => false,
    }
}

/// The test, body and start of each clause. The last is an `else`, empty if none is written.
pub(in crate::python) fn clauses(statement: &StmtIf) -> Vec<(Option<&Expr>, &[Stmt], TextSize)> {
    let mut clauses = vec![(Some(&*statement.test), &statement.body[..], statement.start())];
    let later = statement.elif_else_clauses.iter();
    clauses.extend(later.map(|it| (it.test.as_ref(), &it.body[..], it.start())));
    if clauses.last().is_some_and(|(test, ..)| test.is_some()) {
        clauses.push((None, &[], statement.end()));
    }
    clauses
}

/// The expressions directly inside another.
pub(in crate::python) fn children(expr: &Expr) -> Vec<&Expr> {
    struct Children<'a>(Vec<&'a Expr>);
    impl<'a> Visitor<'a> for Children<'a> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            self.0.push(expr);
        }
    }
    let mut children = Children(Vec::new());
    walk_expr(&mut children, expr);
    children.0
}

/// The blocks of a compound statement that run in the same scope as it.
pub(in crate::python) fn blocks(statement: &Stmt) -> impl Iterator<Item = &[Stmt]> {
    (0..).map_while(move |at| block(statement, at))
}

fn block(statement: &Stmt, at: usize) -> Option<&[Stmt]> {
    Some(match (statement, at) {
        (Stmt::If(s), 0) => &s.body,
        (Stmt::If(s), _) => &s.elif_else_clauses.get(at - 1)?.body,
        (Stmt::Try(s), 0) => &s.body,
        (Stmt::Try(s), 1) => &s.orelse,
        (Stmt::Try(s), _) if at == s.handlers.len() + 2 => &s.finalbody,
        (Stmt::Try(s), _) => {
            let ExceptHandler::ExceptHandler(handler) = s.handlers.get(at - 2)?;
            &handler.body
        }
        (Stmt::With(s), 0) => &s.body,
        (Stmt::For(s), 0) => &s.body,
        (Stmt::For(s), 1) => &s.orelse,
        (Stmt::While(s), 0) => &s.body,
        (Stmt::While(s), 1) => &s.orelse,
        (Stmt::Match(s), _) => &s.cases.get(at)?.body,
        _ => return None,
    })
}
