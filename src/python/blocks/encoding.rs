//! Syntax as bytes that are equal only if Python builds the same tree from it.
//!
//! Ruff's `ComparableExpr` does the same, but allocates for every node. It serves the rare ones.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use ruff_python_ast::comparable::{ComparableExpr, ComparablePattern, ComparableTypeParams};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use crate::python::syntax::parsed::ParsedModule;

/// Ends the children of a node. No tag has this value.
const END: u8 = 0xFE;

/// The seed differs in each process, so that no wheel can be made to hide a change in a collision.
/// Nothing may therefore be ordered by these hashes.
pub fn digest(value: impl Hash) -> u64 {
    static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    SEED.hash_one(value)
}

/// What has been read of one logical line.
pub struct Encoder<'a> {
    source: &'a ParsedModule<'a>,
    bytes: Vec<u8>,
    pub names: Vec<&'a ast::ExprName>,
    /// Whether anything in it can run other code or bind a name.
    pub has_call: bool,
    pub has_mangled_name: bool,
    /// The names that are passed to a call as they are.
    pub arguments: Vec<&'a str>,
    /// Inside a node that was encoded whole, which is walked only for its names.
    is_muted: bool,
}

impl Hasher for Encoder<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    #[inline]
    fn write_u8(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    /// The discriminant of an enum.
    #[inline]
    fn write_isize(&mut self, tag: isize) {
        self.bytes.push(tag as u8);
    }

    fn finish(&self) -> u64 {
        if self.bytes.is_empty() { 0 } else { digest(&self.bytes) }
    }
}

impl<'a> Encoder<'a> {
    pub fn new(source: &'a ParsedModule<'a>) -> Self {
        let (bytes, names, arguments) = Default::default();
        Self {
            source,
            bytes,
            names,
            arguments,
            has_call: false,
            has_mangled_name: false,
            is_muted: false,
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.names.clear();
        self.arguments.clear();
        (self.has_call, self.has_mangled_name) = (false, false);
    }

    pub fn put(&mut self, value: impl Hash) {
        value.hash(self);
    }

    pub fn optional(&mut self, expr: Option<&'a Expr>) {
        self.put(expr.is_some());
        expr.into_iter().for_each(|expr| self.visit_expr(expr));
    }

    fn name(&mut self, name: &str) {
        self.has_mangled_name |= name.starts_with("__") && !name.ends_with("__");
        self.put(name);
    }

    fn whole(&mut self, node: impl FnOnce(&mut Self), walk: impl FnOnce(&mut Self)) {
        if !self.is_muted {
            node(self);
        }
        let (was_muted, length) = (std::mem::replace(&mut self.is_muted, true), self.bytes.len());
        walk(self);
        self.bytes.truncate(length);
        self.is_muted = was_muted;
    }

    /// The parser reads every lone surrogate as U+FFFD, so such a literal counts as it is written.
    fn surrogates(&mut self, node: &impl ruff_text_size::Ranged) {
        let text = self.source.text_of(node);
        let escapes = memchr::memchr_iter(b'\\', text.as_bytes());
        let mut escapes = escapes.map(|at| &text.as_bytes()[at + 1..]);
        if escapes.any(|it| {
            matches!(it, [b'u', b'd' | b'D', ..] | [b'U', b'0', b'0', b'0', b'0', b'd' | b'D', ..])
        }) {
            self.put(text.replace('\'', "\"").split_whitespace().collect::<Vec<_>>());
        }
    }

    /// A statement with no block inside it, other than an annotated assignment.
    pub fn simple_statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Assign(_) => self.put("="),
            _ => self.put(discriminant(statement)),
        }
        match statement {
            Stmt::Import(it) => self.put(it.is_lazy),
            Stmt::ImportFrom(it) => self.put((it.is_lazy, it.level, it.module.as_deref())),
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                names.iter().for_each(|name| self.put(name.as_str()));
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }
}

impl<'a> Visitor<'a> for Encoder<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.put(discriminant(expr));
        match expr {
            Expr::Name(name) => {
                self.names.push(name);
                return self.name(&name.id);
            }
            Expr::StringLiteral(it) => {
                self.put(it.value.to_str());
                if !it.value.to_str().is_ascii() {
                    self.surrogates(it);
                }
                return;
            }
            Expr::FString(_)
            | Expr::TString(_)
            | Expr::BytesLiteral(_)
            | Expr::NumberLiteral(_)
            | Expr::BooleanLiteral(_)
            | Expr::IpyEscapeCommand(_) => {
                let node = |it: &mut Self| {
                    it.put(ComparableExpr::from(expr));
                    it.surrogates(expr);
                };
                return self.whole(node, |it| visitor::walk_expr(it, expr));
            }
            Expr::Attribute(it) => {
                self.name(&it.attr);
                return self.visit_expr(&it.value);
            }
            Expr::Dict(it) => {
                self.put(it.items.len());
                it.items.iter().for_each(|item| self.put(item.key.is_some()));
            }
            Expr::DictComp(it) => self.put(it.key.is_some()),
            Expr::Slice(it) => self.put([&it.lower, &it.upper, &it.step].map(Option::is_some)),
            Expr::Compare(it) => self.put(it.ops.len()),
            Expr::Lambda(it) => self.put(it.parameters.is_some()),
            Expr::Call(it) => {
                let values = it
                    .arguments
                    .args
                    .iter()
                    .chain(it.arguments.keywords.iter().map(|it| &it.value));
                self.arguments.extend(values.filter_map(|it| Some(it.as_name_expr()?.id.as_str())));
                self.has_call = true;
            }
            Expr::Named(_) | Expr::Await(_) => self.has_call = true,
            Expr::Yield(_) | Expr::YieldFrom(_) => self.has_call = true,
            // Their children say all.
            Expr::BoolOp(_) | Expr::BinOp(_) | Expr::UnaryOp(_) | Expr::If(_) => {}
            Expr::Set(_) | Expr::List(_) | Expr::Tuple(_) | Expr::Starred(_) => {}
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::Generator(_) | Expr::Subscript(_) => {}
            Expr::NoneLiteral(_) | Expr::EllipsisLiteral(_) => {}
        }
        visitor::walk_expr(self, expr);
        self.put(END);
    }

    fn visit_bool_op(&mut self, operator: &'a ast::BoolOp) {
        self.put(discriminant(operator));
    }

    fn visit_operator(&mut self, operator: &'a ast::Operator) {
        self.put(discriminant(operator));
    }

    fn visit_unary_op(&mut self, operator: &'a ast::UnaryOp) {
        self.put(discriminant(operator));
    }

    fn visit_cmp_op(&mut self, operator: &'a ast::CmpOp) {
        self.put(discriminant(operator));
    }

    fn visit_comprehension(&mut self, each: &'a ast::Comprehension) {
        self.put((END - 1, each.is_async, each.ifs.len()));
        visitor::walk_comprehension(self, each);
    }

    fn visit_keyword(&mut self, keyword: &'a ast::Keyword) {
        self.put((END - 2, keyword.arg.as_deref()));
        self.visit_expr(&keyword.value);
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.put((alias.name.as_str(), alias.asname.as_deref()));
    }

    fn visit_with_item(&mut self, item: &'a ast::WithItem) {
        self.visit_expr(&item.context_expr);
        self.optional(item.optional_vars.as_deref());
    }

    /// Without their annotations.
    fn visit_parameters(&mut self, all: &'a ast::Parameters) {
        let counts = [&all.posonlyargs, &all.args, &all.kwonlyargs].map(|list| list.len() as u32);
        self.put((counts, all.vararg.is_some(), all.kwarg.is_some()));
        for parameter in all {
            self.put(parameter.name().as_str());
            self.optional(parameter.default());
        }
    }

    fn visit_type_params(&mut self, all: &'a ast::TypeParams) {
        let node = |it: &mut Self| it.put((END - 3, ComparableTypeParams::from(all)));
        self.whole(node, |it| visitor::walk_type_params(it, all));
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        let node = |it: &mut Self| {
            it.put(ComparablePattern::from(pattern));
            it.surrogates(pattern);
        };
        self.whole(node, |it| visitor::walk_pattern(it, pattern));
    }
}
