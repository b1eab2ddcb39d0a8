//! The walk that cuts a module into logical lines, and gives each to its block.

use std::cell::OnceCell;
use std::hash::Hasher;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, ExceptHandler, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::comments::{Comments, docstring_hash};
use super::encoding::{Encoder, digest};
use super::{BLANK, Block, BlockKind, Blocks, FreeName, LogicalLine, Role};
use crate::python::semantic::{BindingKind, Runs, ScopeId, SemanticIndex};
use crate::python::syntax::parsed::{is_import, literal_text};

/// What the statements around a statement decide about it.
#[derive(Clone, Copy)]
pub struct Context {
    pub block: usize,
    pub depth: u32,
    /// The kind of the nearest scope, which in a nested function is not that of `block`.
    pub scope: BlockKind,
    /// Whether that scope is a class whose annotations may be its fields.
    pub has_fields: bool,
    pub is_overload: bool,
}

pub struct BlockReader<'a> {
    pub index: &'a SemanticIndex<'a>,
    pub blocks: Vec<Block>,
    pub by_name: HashMap<(usize, &'a str, BlockKind), usize>,
    pub syntax: Encoder<'a>,
    pub annotations: Encoder<'a>,
    pub comments: Comments<'a>,
    /// The module's own names that are read while it is imported.
    pub read_on_import: HashSet<&'a str>,
    /// The classes here that can't be models, by where their names stand.
    pub plain_classes: HashSet<TextSize>,
    pub free_names: IndexSet<FreeName, foldhash::fast::RandomState>,
    global_ids: HashMap<&'a str, u32>,
    /// Of each name read on import: whether the module binds it by anything but an import.
    is_own: HashMap<&'a str, bool>,
    /// The names that are passed to a call on import, or are the bases of a possible model.
    pub handed_over: HashSet<&'a str>,
    /// The named bases of each class, by its block.
    pub bases: HashMap<usize, Vec<&'a str>>,
    unbound: OnceCell<HashSet<&'a str>>,
    line: usize,
    /// The start and the syntax of each line that runs, in order.
    pub running: Vec<(TextSize, u64)>,
}

impl<'a> SemanticIndex<'a> {
    /// `None` if some of its bytes are no text, since a change to those would go unseen.
    pub fn blocks(&'a self) -> Option<Blocks> {
        let source = self.source;
        if source.is_lossy {
            return None;
        }
        let hash =
            |line: &[u8]| if line.trim_ascii_end().is_empty() { BLANK } else { digest(line) };
        let mut physical_lines = Vec::with_capacity(source.newlines.len() + 1);
        let mut start = 0;
        let last =
            (!source.text.ends_with('\n') && !source.text.is_empty()).then_some(source.text.len());
        for end in source.newlines.iter().map(|&at| at as usize).chain(last) {
            physical_lines.push(hash(&source.text.as_bytes()[start..end]));
            start = end + 1;
        }
        let mut reader = BlockReader {
            index: self,
            blocks: vec![Block::new("".into(), BlockKind::Module, 0)],
            by_name: HashMap::default(),
            syntax: Encoder::new(source),
            annotations: Encoder::new(source),
            comments: Comments::of(source),
            read_on_import: HashSet::default(),
            plain_classes: HashSet::default(),
            free_names: IndexSet::default(),
            global_ids: HashMap::default(),
            is_own: HashMap::default(),
            handed_over: HashSet::default(),
            bases: HashMap::default(),
            unbound: OnceCell::new(),
            line: 0,
            running: Vec::new(),
        };
        let scope = BlockKind::Module;
        let context = Context { block: 0, depth: 0, scope, has_fields: false, is_overload: false };
        reader.body(source.body, context);
        reader.comments.finish(&mut reader.blocks);
        reader.note_rebound(ScopeId::MODULE, 0);
        reader.close_blocks();
        reader.blocks[0].span = 0..physical_lines.len() as u32;
        let (globals, free_names) = (reader.globals(), Vec::from_iter(reader.free_names));
        let postpones_annotations = self.postpones_annotations;
        Some(Blocks {
            all: reader.blocks,
            physical_lines,
            free_names,
            globals,
            postpones_annotations,
        })
    }
}

impl Block {
    pub fn new(name: Box<str>, kind: BlockKind, parent: usize) -> Self {
        let (members, places, span) = Default::default();
        let (lines, reads) = (Vec::with_capacity(8), Vec::with_capacity(8));
        Self {
            name,
            kind,
            parent,
            members,
            lines,
            reads,
            places,
            span,
            is_order_sensitive: false,
            is_rebound: false,
            is_placeholder: true,
        }
    }
}

impl<'a> BlockReader<'a> {
    /// The statements of a module, a class or a function, of which the first may be a docstring.
    pub fn body(&mut self, body: &'a [Stmt], context: Context) {
        let docstring = body.first().and_then(|first| Some((first, bare_string(first)?)));
        if let Some((first, text)) = docstring {
            self.syntax.put(("docstring", docstring_hash(text)));
            self.emit(first.range(), Role::Docs, context);
        }
        self.suite(&body[usize::from(docstring.is_some())..], context);
    }

    fn suite(&mut self, suite: &'a [Stmt], context: Context) {
        fn name(statement: &Stmt) -> Option<&str> {
            Some(&statement.as_function_def_stmt()?.name)
        }
        for run in suite.chunk_by(|a, b| name(a).is_some() && name(a) == name(b)) {
            // Only the function that replaces it keeps an overload from being called.
            let is_replaced = run.len() > 1 && !self.is_overload(&run[run.len() - 1]);
            for statement in run {
                let is_overload = context.is_overload || is_replaced && self.is_overload(statement);
                self.statement(statement, Context { is_overload, ..context });
            }
        }
    }

    fn statement(&mut self, statement: &'a Stmt, context: Context) {
        let start = Some(statement.start());
        match statement {
            Stmt::FunctionDef(it) => self.function(it, context),
            Stmt::ClassDef(it) => self.class(it, context),
            Stmt::If(it) => {
                self.syntax.visit_expr(&it.test);
                self.clause("if", start, &it.body, context);
                for later in &it.elif_else_clauses {
                    self.syntax.optional(later.test.as_ref());
                    self.clause("elif", Some(later.start()), &later.body, context);
                }
            }
            Stmt::For(it) => {
                self.syntax.visit_expr(&it.target);
                self.syntax.visit_expr(&it.iter);
                self.clause(
                    if it.is_async { "async for" } else { "for" },
                    start,
                    &it.body,
                    context,
                );
                self.clause("else", None, &it.orelse, context);
            }
            Stmt::While(it) => {
                self.syntax.visit_expr(&it.test);
                self.clause("while", start, &it.body, context);
                self.clause("else", None, &it.orelse, context);
            }
            Stmt::With(it) => {
                it.items.iter().for_each(|item| self.syntax.visit_with_item(item));
                let keyword = if it.is_async { "async with" } else { "with" };
                self.clause(keyword, start, &it.body, context);
            }
            Stmt::Try(it) => {
                self.clause("try", start, &it.body, context);
                for ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    self.syntax.put((it.is_star, handler.name.as_deref()));
                    self.syntax.optional(handler.type_.as_deref());
                    self.clause("except", Some(handler.start()), &handler.body, context);
                }
                self.clause("else", None, &it.orelse, context);
                self.clause("finally", None, &it.finalbody, context);
            }
            Stmt::Match(it) => {
                self.syntax.visit_expr(&it.subject);
                self.syntax.put("match");
                let end = it.cases.first().map_or(it.end(), |first| self.colon_before(first));
                self.emit(TextRange::new(it.start(), end), Role::Code, context);
                for case in &it.cases {
                    self.syntax.visit_pattern(&case.pattern);
                    self.syntax.optional(case.guard.as_deref());
                    self.clause("case", Some(case.start()), &case.body, context.deeper());
                }
            }
            Stmt::AnnAssign(it) => self.annotated(it, context),
            _ => self.simple(statement, context),
        }
    }

    fn clause(
        &mut self,
        keyword: &str,
        start: Option<TextSize>,
        suite: &'a [Stmt],
        context: Context,
    ) {
        let Some(first) = suite.first() else { return };
        let end = self.colon_before(first);
        self.syntax.put(keyword);
        self.emit(TextRange::new(start.unwrap_or(end), end), Role::Code, context);
        self.suite(suite, context.deeper());
    }

    /// Where the header above the first statement of a suite ends.
    pub fn colon_before(&self, first: &impl Ranged) -> TextSize {
        let tokens = self.index.source.tokens;
        let before = &tokens[..tokens.partition_point(|token| token.start() < first.start())];
        before.iter().rfind(|it| it.kind() == TokenKind::Colon).map_or(first.start(), Ranged::end)
    }

    fn simple(&mut self, statement: &'a Stmt, context: Context) {
        let is_in_function = self.blocks[context.block].kind == BlockKind::Function;
        // Documentation tools take a string after an assignment as its docstring.
        if let Some(text) = bare_string(statement).filter(|_| !is_in_function) {
            self.syntax.put(docstring_hash(text));
            return self.emit(statement.range(), Role::Docs, context);
        }
        self.syntax.simple_statement(statement);
        let mut role = Role::Code;
        if is_import(statement) {
            let guard = self.index.guard(statement);
            if !is_in_function && guard.runs == Runs::Typing {
                role = Role::Typing;
            }
            self.syntax.has_call = role == Role::Code && !is_in_function;
            if let Stmt::ImportFrom(import) = statement
                && import.level > 0
            {
                let module = self.index.source.module_of(import);
                for alias in &import.names {
                    let name = format!("{module}.{}", alias.name);
                    self.read(FreeName::Imported(name.trim_end_matches(".*").into()), context);
                }
            }
        }
        self.emit(statement.range(), role, context);
    }

    /// `x: int = 1` has the syntax of `x = 1`, unless it may be a field.
    fn annotated(&mut self, statement: &'a ast::StmtAnnAssign, context: Context) {
        let ast::StmtAnnAssign { target, annotation, value, .. } = statement;
        self.syntax.put(if value.is_some() { "=" } else { ":" });
        value.iter().for_each(|value| self.syntax.visit_expr(value));
        self.syntax.visit_expr(target);
        if context.has_fields {
            self.syntax.put((":", statement.simple));
            self.syntax.visit_expr(annotation);
            return self.emit(statement.range(), Role::Code, context);
        }
        self.annotations.visit_expr(annotation);
        // Even with no value, it hides a name of the module's or a built-in from a function.
        let hides_a_name = |name: &ast::ExprName| {
            let unbound = self.unbound.get_or_init(|| self.index.outside_names().collect());
            self.index.made_by(name).and_then(|id| self.index.hidden_by(id)).is_some()
                || unbound.contains(&*name.id)
        };
        let binds = || {
            context.scope == BlockKind::Function && target.as_name_expr().is_some_and(hides_a_name)
        };
        let role = if value.is_some() || binds() { Role::Code } else { Role::Typing };
        self.emit(statement.range(), role, context);
    }

    /// Ends a logical line, whose parts the two encoders hold.
    pub fn emit(&mut self, range: TextRange, role: Role, context: Context) {
        let is_active = self.syntax.has_call || self.annotations.has_call;
        let role = match role {
            Role::Typing if is_active => Role::Code,
            Role::Signature | Role::Code if context.is_overload && !is_active => Role::Typing,
            role => role,
        };
        self.note_reads(role, context);
        if role != Role::Docs {
            self.syntax.put(context.depth);
        }
        let [first, last] = [range.start(), range.end()].map(|at| self.line_of(at));
        let line = LogicalLine {
            physical: first..last + 1,
            role,
            syntax: self.syntax.finish(),
            annotations: self.annotations.finish(),
            comments: 0,
            has_live_annotations: self.annotations.has_call,
            is_active,
        };
        if role.runs() {
            self.running.push((range.start(), line.syntax));
        }
        self.comments.push(&mut self.blocks, context.block, line, range.start());
        self.syntax.clear();
        self.annotations.clear();
    }

    /// Counted from 0. The walk only ever goes forward.
    fn line_of(&mut self, at: TextSize) -> u32 {
        let later = &self.index.source.newlines[self.line..];
        self.line += later.iter().take_while(|&&newline| newline < at.into()).count();
        self.line as u32
    }

    fn note_reads(&mut self, role: Role, context: Context) {
        let (index, kind) = (self.index, self.blocks[context.block].kind);
        let runs_on_import = kind != BlockKind::Function || role == Role::Signature;
        let mut is_sensitive = runs_on_import && self.syntax.has_call;
        if runs_on_import {
            self.handed_over.extend(&self.syntax.arguments);
            let evaluated = self.annotations.names.iter().filter(|_| !index.postpones_annotations);
            let is_own = |id| !matches!(index.get(id).kind, BindingKind::Import(_));
            for name in self.syntax.names.iter().chain(evaluated).filter(|it| it.ctx.is_load()) {
                let is_global = || index.global(&name.id).is_some_and(is_own);
                let is_own = match index.made_by(*name) {
                    Some(id) => is_own(id),
                    None => *self.is_own.entry(&name.id).or_insert_with(is_global),
                };
                if is_own && name.id != self.blocks[context.block].last_name() {
                    self.read_on_import.insert(&name.id);
                    is_sensitive = true;
                }
            }
        }
        self.blocks[context.block].is_order_sensitive |= is_sensitive;

        let mut needs_class = self.syntax.has_mangled_name;
        for at in 0..self.syntax.names.len() {
            let name = self.syntax.names[at];
            needs_class |= name.id == "super" || name.id == "__class__";
            if index.binding(name).is_none_or(|id| index.get(id).scope == ScopeId::MODULE) {
                let id = *self.global_ids.entry(&name.id).or_insert_with(|| {
                    self.free_names.insert_full(FreeName::Global(name.id.as_str().into())).0 as u32
                });
                let block = &mut self.blocks[context.block];
                block.reads.push((block.lines.len() as u32, id));
            }
        }
        if needs_class && kind == BlockKind::Function {
            self.read(FreeName::OwnClass, context);
        }
    }

    fn read(&mut self, name: FreeName, context: Context) {
        let (id, block) = (self.free_names.insert_full(name).0, &mut self.blocks[context.block]);
        block.reads.push((block.lines.len() as u32, id as u32));
    }

    /// Marks the members of a block whose names its scope also binds in another way.
    pub fn note_rebound(&mut self, scope: ScopeId, block: usize) {
        for &id in &self.index.scope(scope).definitions {
            let binding = self.index.get(id);
            for kind in [BlockKind::Function, BlockKind::Class] {
                let is_its_own = match binding.kind {
                    BindingKind::Function(_) => kind == BlockKind::Function,
                    BindingKind::Class(..) => kind == BlockKind::Class,
                    _ => matches!(binding.kind, BindingKind::Annotation(_)),
                };
                if !is_its_own && let Some(&at) = self.by_name.get(&(block, binding.name, kind)) {
                    self.blocks[at].is_rebound = true;
                }
            }
        }
    }

    /// Works out what a block takes from its members.
    fn close_blocks(&mut self) {
        for at in (1..self.blocks.len()).rev() {
            let block = &mut self.blocks[at];
            if let (Some(first), Some(last)) = (block.lines.first(), block.lines.last()) {
                block.span = first.physical.start..last.physical.end.max(block.span.end);
            }
            // Such as `dataclass(Point)` or `typer.run(main)`.
            if block.parent == 0 && self.handed_over.contains(&*block.name) {
                self.handed_over.extend(self.bases.get(&at).into_iter().flatten());
                block.lines.iter_mut().for_each(|line| line.has_live_annotations = true);
            }
            block.is_order_sensitive |=
                block.is_rebound || self.read_on_import.contains(block.last_name());
            let (parent, end, is_sensitive) =
                (block.parent, block.span.end, block.is_order_sensitive);
            let parent = &mut self.blocks[parent];
            parent.span.end = parent.span.end.max(end);
            parent.is_order_sensitive |= is_sensitive;
        }
    }
}

impl Context {
    pub fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

fn bare_string(statement: &Stmt) -> Option<&str> {
    literal_text(&statement.as_expr_stmt()?.value)
}
