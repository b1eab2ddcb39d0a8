//! What a module always runs on import that older versions of Python 3 don't have.

use foldhash::HashSet;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Expr, ExprContext, Operator, Stmt};
use ruff_python_parser::UnsupportedSyntaxErrorKind;
use ruff_text_size::Ranged;

use super::semantic::{Runs, SemanticIndex};
use super::syntax::parsed::is_import;
use super::syntax::sure::{walk_header, walk_sure_parts};
use super::{stdlib, top_level};

#[rustfmt::skip]
const BUILTIN_TYPES: &[&str] = &[
    "bool", "bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "object",
    "set", "str", "tuple", "type",
];

#[derive(Debug)]
pub struct Novelty {
    /// The minor version of Python 3 that added it.
    pub since: u8,
    /// As it reads in a sentence.
    pub what: String,
    /// The top-level standard module, if that is what is new.
    pub module: Option<Box<str>>,
    pub line: u32,
}

pub(in crate::python) struct Novelties<'i, 'a> {
    index: &'i SemanticIndex<'a>,
    pub found: Vec<Novelty>,
    newest: u8,
    /// The attributes that the module sets, as it may to supply what an older Python lacks.
    patched: HashSet<&'a str>,
    /// The annotations that showed nothing new. Only an import can make one show more.
    spent: HashSet<&'a str>,
    is_in_annotation: bool,
    is_guarded: bool,
}

impl<'i, 'a> Novelties<'i, 'a> {
    pub fn new(index: &'i SemanticIndex<'a>) -> Self {
        let (found, newest, patched, spent, is_in_annotation, is_guarded) = Default::default();
        let mut novelties =
            Self { index, found, newest, patched, spent, is_in_annotation, is_guarded };
        for error in index.source.newer_syntax {
            if let Some((since, what)) = syntax(error.kind) {
                novelties.note(since, error, || what.to_owned());
            }
        }
        novelties
    }

    /// Reads a statement without the blocks inside it.
    pub fn statement(&mut self, statement: &'a Stmt) {
        let guard = self.index.guard(statement);
        let is_import = is_import(statement);
        let is_caught =
            if is_import { guard.catches_import_errors } else { guard.catches_other_errors };
        self.is_guarded = is_caught || guard.is_assumed || guard.runs != Runs::Always;
        if is_import {
            self.spent = HashSet::default();
        }
        match statement {
            Stmt::Import(import) => import.names.iter().for_each(|it| self.module(&it.name, it)),
            Stmt::ImportFrom(import) => {
                let Some(module) = import.module.as_deref().filter(|_| import.level == 0) else {
                    return;
                };
                self.module(module, import);
                import.names.iter().for_each(|it| self.name(&format!("{module}.{}", it.name), it));
            }
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => walk_header(self, statement),
            Stmt::Assign(_) | Stmt::AnnAssign(_) | Stmt::AugAssign(_) | Stmt::Expr(_) => {
                self.visit_stmt(statement);
            }
            _ => {}
        }
    }

    fn note(&mut self, since: u8, node: &impl Ranged, what: impl FnOnce() -> String) {
        if !self.is_guarded && since > self.newest {
            self.newest = since;
            let line = self.index.source.line(node);
            self.found.push(Novelty { since, what: what(), module: None, line });
        }
    }

    fn module(&mut self, dotted: &str, node: &impl Ranged) {
        let Some(since) = stdlib::added_in(dotted, ".") else { return };
        let what = format!("the module `{dotted}`");
        // The wheel or a backport may have a package with the name of a new one, as `compression`.
        let root = top_level(dotted);
        if stdlib::added_in(root, ".").is_none() {
            self.note(since, node, || what);
        } else if !self.is_guarded {
            let line = self.index.source.line(node);
            self.found.push(Novelty { since, what, module: Some(root.into()), line });
        }
    }

    fn name(&mut self, dotted: &str, node: &impl Ranged) {
        self.module(dotted, node);
        if let Some((module, name)) = dotted.rsplit_once('.')
            && !self.patched.contains(name)
            && let Some(since) = stdlib::added_in(module, name)
        {
            self.note(since, node, || format!("`{}`", dotted.trim_start_matches("builtins.")));
        }
    }

    /// The dotted name that an expression has in the standard library.
    fn standard_name(&self, expr: &Expr) -> Option<String> {
        if self.index.root_module(expr).is_some_and(|root| !stdlib::is_module(root)) {
            return None;
        }
        let name = self.index.resolve(expr).filter(|name| name.is_certain)?;
        if !name.is_builtin() {
            return Some(name.into_string());
        }
        // An `import *` may supply any other name.
        let is_builtin = BUILTIN_TYPES.contains(&name.root())
            || (self.index.stars.is_empty() && stdlib::added_in("builtins", name.root()).is_some());
        is_builtin.then(|| ["builtins.", name.as_str()].concat())
    }

    /// Whether it is surely a type, and one whose `|` can't have been overloaded.
    fn is_type(&self, expr: &Expr) -> bool {
        let origin = expr.as_subscript_expr().map_or(expr, |generic| &generic.value);
        match self.standard_name(origin).as_deref().and_then(|name| name.rsplit_once('.')) {
            Some(("builtins", name)) => BUILTIN_TYPES.contains(&name),
            Some(("typing" | "collections.abc" | "pathlib", name)) => name != "TYPE_CHECKING",
            _ => false,
        }
    }

    fn is_union(&self, sides: [&Expr; 2]) -> bool {
        let types = sides.iter().filter(|side| self.is_type(side)).count();
        let has_none = sides.iter().any(|side| side.is_none_literal_expr());
        has_none || types == 2 || (types == 1 && self.is_in_annotation)
    }
}

impl<'a> Visitor<'a> for Novelties<'_, 'a> {
    fn visit_annotation(&mut self, annotation: &'a Expr) {
        let text = self.index.source.text_of(annotation);
        if self.index.postpones_annotations || self.spent.contains(text) {
            return;
        }
        let found = self.found.len();
        self.is_in_annotation = true;
        self.visit_expr(annotation);
        self.is_in_annotation = false;
        if !self.is_guarded && self.found.len() == found {
            self.spent.insert(text);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Store => {}
            Expr::Attribute(member) if member.ctx == ExprContext::Store => {
                self.patched.insert(&member.attr);
            }
            Expr::Name(_) | Expr::Attribute(_) => {
                if let Some(dotted) = self.standard_name(expr) {
                    self.name(&dotted, expr);
                }
            }
            Expr::Subscript(generic) => {
                if let Some(dotted) = self.standard_name(&generic.value)
                    && let Some((module, name)) = dotted.rsplit_once('.')
                    && let Some(since) = stdlib::added_in(module, &[name, "[]"].concat())
                {
                    let dotted = dotted.trim_start_matches("builtins.");
                    self.note(since, expr, || format!("`{dotted}[...]`"));
                }
            }
            Expr::BinOp(union)
                if union.op == Operator::BitOr && self.is_union([&union.left, &union.right]) =>
            {
                self.note(10, expr, || "`X | Y` between types".to_owned());
            }
            _ => {}
        }
        walk_sure_parts(self, expr);
    }
}

/// The parser keeps its own table of versions private.
fn syntax(kind: UnsupportedSyntaxErrorKind) -> Option<(u8, &'static str)> {
    use UnsupportedSyntaxErrorKind as Kind;
    Some(match kind {
        Kind::Walrus => (8, "`:=`"),
        Kind::StarTuple(_) => (8, "a bare `*` after `return` or `yield`"),
        Kind::PositionalOnlyParameter => (8, "a positional-only parameter"),
        Kind::UnparenthesizedNamedExpr(_) => (9, "`:=` without parentheses"),
        Kind::RelaxedDecorator { .. } => (9, "an expression as a decorator"),
        Kind::ParenthesizedContextManager => (9, "`with` items in parentheses"),
        Kind::UnparenthesizedUnpackInFor => (9, "a bare `*` in a `for` statement"),
        Kind::Match => (10, "a `match` statement"),
        Kind::ExceptStar => (11, "`except*`"),
        Kind::StarExpressionInIndex | Kind::StarAnnotation => (11, "`*` in an index or annotation"),
        Kind::TypeParameterList => (12, "a list of type parameters"),
        Kind::TypeAliasStatement => (12, "a `type` statement"),
        Kind::Pep701FString(_) => (12, "the freer syntax of f-strings"),
        Kind::TypeParamDefault => (13, "a default for a type parameter"),
        Kind::UnparenthesizedExceptionTypes => (14, "`except A, B` without parentheses"),
        Kind::TemplateStrings => (14, "a template string"),
        Kind::LazyImportStatement => (15, "`lazy import`"),
        Kind::UnpackingInComprehension(_) => (15, "`*` in a comprehension"),
        Kind::ParenthesizedKeywordArgumentName => return None,
    })
}
