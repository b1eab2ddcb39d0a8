//! `def` and `class` statements, and whether Python may act on their annotations.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::reader::{BlockReader, Context};
use super::{Block, BlockKind, Place, Role};
use crate::python::semantic::{BindingKind, written_name};
use crate::python::stdlib::{self, KnownClass};
use crate::python::syntax::parsed::is_placeholder;
use crate::text::is_among;

/// The standard bases and decorators that act on a class's annotations.
const FIELD_MAKERS: [&str; 4] = ["NamedTuple", "TypedDict", "dataclass", "runtime_checkable"];
/// The built-in decorators and bases that the table of standard classes leaves out.
const BUILTINS: &str = "classmethod object property staticmethod";

impl<'a> BlockReader<'a> {
    pub(super) fn function(&mut self, function: &'a ast::StmtFunctionDef, outer: Context) {
        let (context, role) = self.open(&function.name, BlockKind::Function, outer);
        self.decorators(&function.decorator_list, role, context);
        self.syntax.put(("def", function.is_async));
        function.type_params.iter().for_each(|it| self.syntax.visit_type_params(it));
        self.syntax.visit_parameters(&function.parameters);
        for (at, parameter) in function.parameters.iter().enumerate() {
            if let Some(annotation) = parameter.annotation() {
                self.annotations.put(at as u32);
                self.annotations.visit_expr(annotation);
            }
        }
        function.returns.iter().for_each(|it| self.annotations.visit_expr(it));
        // A router, a validator or `singledispatch` reads the annotations of what it decorates.
        self.annotations.has_call |= !function.decorator_list.iter().all(|it| self.is_inert(it));
        self.header(&function.name, &function.body, role, [outer, context]);
        let inner = Context { scope: BlockKind::Function, has_fields: false, ..context.deeper() };
        self.body(&function.body, inner);
    }

    pub(super) fn class(&mut self, class: &'a ast::StmtClassDef, outer: Context) {
        let (context, role) = self.open(&class.name, BlockKind::Class, outer);
        self.decorators(&class.decorator_list, role, context);
        self.syntax.put("class");
        class.type_params.iter().for_each(|it| self.syntax.visit_type_params(it));
        class.arguments.iter().for_each(|it| self.syntax.visit_arguments(it));
        self.header(&class.name, &class.body, role, [outer, context]);

        let is_record = |it: &ast::Decorator| self.makes_fields(&it.expression);
        let is_plain = class.decorator_list.iter().all(|it| self.is_inert(it) && !is_record(it))
            && class.keywords().iter().all(|it| self.is_standard(&it.value))
            && class.bases().iter().all(|base| self.is_plain_base(base));
        if is_plain {
            self.plain_classes.insert(class.name.start());
        }
        let bases = class.bases().iter().filter_map(|it| Some(it.as_name_expr()?.id.as_str()));
        if is_plain {
            self.bases.entry(context.block).or_default().extend(bases);
        } else {
            self.handed_over.extend(bases);
        }
        // A base can register its subclasses, and an enum numbers its members, in order.
        self.blocks[context.block].is_order_sensitive |=
            role == Role::Signature && (!is_plain || outer.scope == BlockKind::Class);
        let inner = Context { scope: BlockKind::Class, has_fields: !is_plain, ..context.deeper() };
        self.body(&class.body, inner);
        let binding = self.index.made_by(&class.name).map(|id| self.index.get(id).kind);
        if let (Role::Signature, Some(BindingKind::Class(_, scope))) = (role, binding) {
            self.note_rebound(scope, context.block);
        }
    }

    /// Gives the context and the role of the header. Inside a function, it is that one's code.
    fn open(&mut self, name: &'a str, kind: BlockKind, outer: Context) -> (Context, Role) {
        let (parent, next) = (&self.blocks[outer.block], self.blocks.len());
        if parent.kind == BlockKind::Function || parent.name.len() > crate::limits::BLOCK_NAME {
            return (outer, Role::Code);
        }
        let block = *self.by_name.entry((outer.block, name, kind)).or_insert(next);
        if block == next {
            let dot = if parent.name.is_empty() { "" } else { "." };
            let name = [&parent.name, dot, name].concat().into();
            self.blocks.push(Block::new(name, kind, outer.block));
            self.blocks[outer.block].members.push(block);
        }
        (Context { block, depth: 0, ..outer }, Role::Signature)
    }

    fn decorators(&mut self, all: &'a [ast::Decorator], role: Role, context: Context) {
        for decorator in all {
            self.syntax.put("@");
            self.syntax.visit_expr(&decorator.expression);
            self.syntax.has_call |= !self.is_inert(decorator);
            self.emit(decorator.range(), role, context);
        }
    }

    /// A block's own name is left out, so that a renamed one has the same signature.
    fn header(&mut self, name: &ast::Identifier, body: &[Stmt], role: Role, at: [Context; 2]) {
        let [outer, context] = at;
        if role == Role::Code {
            self.syntax.put(name.as_str());
        }
        let end = body.first().map_or(name.end(), |first| self.colon_before(first));
        self.emit(TextRange::new(name.start(), end), role, context);
        if role == Role::Signature && !context.is_overload {
            let after = self.blocks[outer.block].lines.len() as u32;
            let block = &mut self.blocks[context.block];
            let depth = outer.depth - u32::from(outer.scope == BlockKind::Class);
            block.places.push(Place { after, depth, header: block.lines.len() as u32 - 1 });
            block.is_placeholder &= body.iter().all(is_placeholder);
        }
    }

    pub(super) fn is_overload(&self, statement: &Stmt) -> bool {
        statement.as_function_def_stmt().is_some_and(|function| {
            self.index.is_decorated(function, "overload")
                && function.decorator_list.iter().all(|it| self.is_inert(it))
        })
    }

    /// Whether a decorator is known to register nothing, and to ignore a function's annotations.
    fn is_inert(&self, decorator: &ast::Decorator) -> bool {
        let expr = &decorator.expression;
        let callee = expr.as_call_expr().map_or(expr, |call| &call.func);
        match written_name(callee) {
            "setter" | "getter" | "deleter" => expr.is_attribute_expr(),
            "register" => false,
            _ => self.is_standard(callee),
        }
    }

    fn is_standard(&self, expr: &Expr) -> bool {
        self.index.resolve(expr).is_some_and(|name| match name.is_builtin() {
            true => is_among(BUILTINS, name.as_str()) || KnownClass::named(name.as_str()).is_some(),
            false => stdlib::is_module(name.root()) || name.root() == "typing_extensions",
        })
    }

    fn is_plain_base(&self, base: &Expr) -> bool {
        let base = base.as_subscript_expr().map_or(base, |generic| &generic.value);
        let binding = base.as_name_expr().and_then(|name| self.index.binding(name));
        match binding.map(|id| self.index.get(id).kind) {
            Some(BindingKind::Class(class, _)) => self.plain_classes.contains(&class.name.start()),
            _ => self.is_standard(base) && !self.makes_fields(base),
        }
    }

    fn makes_fields(&self, expr: &Expr) -> bool {
        FIELD_MAKERS.contains(&self.index.callee_name(expr))
    }
}
