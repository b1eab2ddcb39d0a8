//! Follows the statements that bind names, in a module and in the classes inside it.

use std::sync::Arc;

use foldhash::HashMap;
use ruff_python_ast::{Expr, Operator, Stmt, StmtImportFrom};
use ruff_text_size::Ranged;

use super::expression::is_literal;
use super::symbols::{
    Attribute, Class, Definition, Expression, Module, Presence, Reference, Scope, Symbol,
};
use super::{ParsedModule, blocks};

pub struct Reader<'a> {
    pub source: &'a ParsedModule<'a>,
    pub module: Module,
    /// The classes being read, the innermost last.
    pub classes: Vec<Class>,
    /// Generated code repeats a few expressions very many times.
    pub annotations: HashMap<&'a str, Arc<Expression>>,
    pub values: HashMap<&'a str, Arc<Expression>>,
    presence: Presence,
    is_conditional: bool,
    /// Where the `if` or `try` began, while in one of its later branches.
    alternative_to: Option<u32>,
}

impl ParsedModule<'_> {
    pub fn symbols(&self) -> Module {
        let mut reader = Reader {
            source: self,
            module: Module::default(),
            classes: Vec::new(),
            annotations: HashMap::default(),
            values: HashMap::default(),
            presence: Presence::Always,
            alternative_to: None,
            is_conditional: false,
        };
        reader.block(self.body);
        reader.module.is_deprecated = reader.warns_of_deprecation(self.body);
        reader.module.is_dynamic |= reader.module.names.contains_key("__getattr__")
            || [
                "globals()[",
                "globals().update",
                "sys.modules[__name__] =",
                "setattr(sys.modules[",
            ]
            .iter()
            .any(|trick| self.has_code(trick));
        reader.module
    }
}

impl Reader<'_> {
    pub fn scope(&mut self) -> &mut Scope {
        self.classes.last_mut().map_or(&mut self.module.names, |class| &mut class.members)
    }

    /// Of several branches that bind a name, the first is taken: the rest are usually fallbacks.
    pub fn bind(
        &mut self,
        name: &str,
        node: &impl Ranged,
        definition: Definition,
        is_deprecated: bool,
    ) {
        let symbol = Symbol {
            line: self.source.line(node),
            definition,
            presence: self.presence,
            is_deprecated,
            is_conditional: self.is_conditional,
        };
        let (branches_start, is_conditional) = (self.alternative_to, self.is_conditional);
        let is_stand_in = |first: &Symbol| {
            is_conditional
                && matches!(
                    (&first.definition, &symbol.definition),
                    (
                        Definition::Class(_) | Definition::Function(_),
                        Definition::Alias(_) | Definition::Attribute(_)
                    )
                )
        };
        match self.scope().get_mut(name) {
            Some(first)
                if is_stand_in(first)
                    || branches_start.is_some_and(|line| first.line >= line)
                    || symbol.presence != Presence::Always =>
            {
                if symbol.presence == Presence::Always {
                    first.presence = Presence::Always;
                }
            }
            _ => drop(self.scope().insert(name.into(), symbol)),
        }
    }

    pub fn block(&mut self, body: &[Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => {
                for alias in &import.names {
                    let module = if alias.asname.is_some() {
                        &alias.name
                    } else {
                        alias.name.split('.').next().unwrap_or_default()
                    };
                    let target = Reference { module: module.to_owned(), path: Vec::new() };
                    self.bind(
                        alias.asname.as_deref().unwrap_or(module),
                        alias,
                        Definition::Import(target.into()),
                        false,
                    );
                }
            }
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(assign) => assign
                .targets
                .iter()
                .for_each(|target| self.assign(target, None, Some(&assign.value))),
            Stmt::AnnAssign(assign) => {
                self.assign(&assign.target, Some(&assign.annotation), assign.value.as_deref())
            }
            Stmt::TypeAlias(alias) => self.assign(&alias.name, None, None),
            Stmt::AugAssign(assign) if self.is_all(&assign.target) => self.export(&assign.value),
            Stmt::Expr(expression) => self.call_on_all(&expression.value),
            Stmt::Delete(delete) => {
                let presence =
                    if self.is_conditional { Presence::Incidental } else { Presence::Deleted };
                for name in delete.targets.iter().filter_map(Expr::as_name_expr) {
                    self.scope()
                        .entry(name.id.as_str().into())
                        .and_modify(|symbol| symbol.presence = presence);
                }
            }
            _ => self.branches(statement),
        }
    }

    fn branches(&mut self, statement: &Stmt) {
        let outer = (self.presence, self.alternative_to);
        let was_conditional = std::mem::replace(&mut self.is_conditional, true);
        let test = statement.as_if_stmt().map(|branch| &*branch.test);
        for (index, body) in blocks(statement).into_iter().enumerate() {
            (self.presence, self.alternative_to) = outer;
            match test {
                _ if index > 0 => {
                    self.alternative_to = outer.1.or(Some(self.source.line(statement)))
                }
                Some(test) if self.source.is_main_guard(test) => continue,
                Some(test) if self.last_name(test) == Some("TYPE_CHECKING") => {
                    self.presence = Presence::Typing
                }
                _ if statement.is_for_stmt() || statement.is_while_stmt() => {
                    self.presence = Presence::Incidental
                }
                _ => {}
            }
            self.block(body);
        }
        (self.presence, self.alternative_to) = outer;
        self.is_conditional = was_conditional;
    }

    fn import_from(&mut self, import: &StmtImportFrom) {
        let module = self.source.absolute(import.level, import.module.as_deref());
        for alias in &import.names {
            match alias.asname.as_deref().unwrap_or(&alias.name) {
                "*" => self.module.stars.push(module.clone()),
                "__all__" => self.module.exports.get_or_insert_default().is_partial = true,
                name => {
                    let target =
                        Reference { module: module.clone(), path: vec![alias.name.to_string()] };
                    self.bind(name, alias, Definition::Import(target.into()), false);
                }
            }
        }
    }

    fn assign(&mut self, target: &Expr, annotation: Option<&Expr>, value: Option<&Expr>) {
        match target {
            _ if self.is_all(target) => {
                if self.alternative_to.is_none()
                    && !value.is_some_and(|value| self.source.text_of(value).contains("__all__"))
                {
                    self.module.exports = None;
                }
                value.into_iter().for_each(|value| self.export(value));
            }
            Expr::Name(name) => {
                if let Some(definition) = self.assigned(&name.id, annotation, value) {
                    self.bind(&name.id, target, definition, false);
                }
            }
            Expr::Tuple(tuple) => {
                tuple.elts.iter().for_each(|target| self.assign(target, None, None))
            }
            Expr::List(list) => list.elts.iter().for_each(|target| self.assign(target, None, None)),
            // `Class.member = value`, after the class.
            Expr::Attribute(member) => {
                let line = self.source.line(target);
                let owner =
                    member.value.as_name_expr().and_then(|name| self.scope().get_mut(&*name.id));
                if let Some(Symbol { definition: Definition::Class(class), .. }) = owner {
                    class
                        .members
                        .entry(member.attr.as_str().into())
                        .or_insert(Symbol::variable(line, Presence::Always));
                }
            }
            _ => {}
        }
    }

    /// Nothing for `name = wrap(name)`, which leaves the name what it was.
    fn assigned(
        &mut self,
        name: &str,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
    ) -> Option<Definition> {
        let is_itself =
            |argument: &Expr| argument.as_name_expr().is_some_and(|argument| argument.id == name);
        if let Some(Expr::Call(call)) = value
            && call.arguments.args.iter().any(is_itself)
            && self.scope().contains_key(name)
            && self.callee_name(&call.func) != "property"
        {
            return None;
        }
        let sibling = value
            .and_then(Expr::as_name_expr)
            .and_then(|name| self.classes.last()?.members.get(&*name.id));
        if let Some(sibling) =
            sibling.filter(|sibling| !matches!(sibling.definition, Definition::Class(_)))
        {
            return Some(sibling.definition.clone());
        }
        // In a class, `x = Other` is a default value more often than a second name.
        if let Some(target) =
            value.and_then(|value| self.reference(value)).filter(|_| self.classes.is_empty())
        {
            return Some(Definition::Alias(target.into()));
        }
        let annotation = annotation.map(|annotation| self.annotation(annotation));
        let value = value.filter(|value| is_literal(value)).map(|value| self.value(value));
        Some(Definition::Attribute(Attribute { annotation, value, ..Attribute::default() }))
    }

    fn is_all(&self, expr: &Expr) -> bool {
        self.classes.is_empty() && expr.as_name_expr().is_some_and(|name| name.id == "__all__")
    }

    fn call_on_all(&mut self, expr: &Expr) {
        let Some((call, method)) =
            expr.as_call_expr().and_then(|call| Some((call, call.func.as_attribute_expr()?)))
        else {
            return;
        };
        match (self.is_all(&method.value), method.attr.as_str(), &call.arguments.args[..]) {
            (true, "extend" | "append", [names]) => self.export(names),
            (true, "remove", [Expr::StringLiteral(removed)]) => {
                self.module
                    .exports
                    .get_or_insert_default()
                    .names
                    .retain(|name| name != removed.value.to_str());
            }
            _ => {}
        }
    }

    fn export(&mut self, names: &Expr) {
        let is_itself = self.is_all(names);
        let exports = self.module.exports.get_or_insert_default();
        match names {
            Expr::StringLiteral(name) => exports.names.push(name.value.to_str().to_owned()),
            Expr::List(list) => list.elts.iter().for_each(|name| self.export(name)),
            Expr::Tuple(tuple) => tuple.elts.iter().for_each(|name| self.export(name)),
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                [&sum.left, &sum.right].into_iter().for_each(|names| self.export(names))
            }
            _ => exports.is_partial |= !is_itself,
        }
    }
}

impl ParsedModule<'_> {
    /// Whether the text occurs outside a comment.
    fn has_code(&self, text: &str) -> bool {
        memchr::memmem::find_iter(self.text.as_bytes(), text).any(|at| {
            !self.text[..at].rsplit('\n').next().is_some_and(|before| before.contains('#'))
        })
    }

    /// `__name__ == "__main__"`
    pub(super) fn is_main_guard(&self, test: &Expr) -> bool {
        let text = self.text_of(test);
        test.is_compare_expr()
            && ["__name__", "==", "__main__"].iter().all(|part| text.contains(part))
    }
}

impl Symbol {
    pub(super) fn variable(line: u32, presence: Presence) -> Self {
        Self {
            line,
            definition: Definition::Attribute(Attribute::default()),
            presence,
            is_deprecated: false,
            is_conditional: false,
        }
    }
}
