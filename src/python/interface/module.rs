//! Turns the bindings of a module, and of the classes inside it, into symbols.

use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, ExprList, ExprTuple, Operator, Stmt};
use ruff_text_size::TextRange;

use super::expression::is_literal;
use super::namespace::{is_name, statements};
use super::reader::SymbolReader;
use super::symbols::{Attribute, Definition, Module, Presence, Reference, Scope, Storage, Symbol};
use crate::python::semantic::{Binding, BindingKind, Runs, ScopeId, SemanticIndex};

/// The functions that make a logger or a type variable.
const TOOL_MAKERS: &[&str] =
    &["getLogger", "get_logger", "getChild", "TypeVar", "ParamSpec", "TypeVarTuple"];

impl SemanticIndex<'_> {
    pub fn symbols(&self) -> Module {
        let (mut reader, body) = (SymbolReader::new(self), self.source.body);
        let stars = self.stars.iter().filter(|(_, star)| self.guard(star).runs < Runs::AsScript);
        reader.module.stars = stars.map(|(module, _)| module.clone()).collect();
        reader.definitions(ScopeId::MODULE, body);
        reader.module.deprecation =
            reader.deprecation_warning(body).or_else(|| reader.deprecating_docstring(body));
        reader.module.body = reader.top_level_calls().into();
        self.source.note_writing(body, &mut reader.module.names);
        reader.indirect_names();
        reader.note_spelled();
        reader.note_patches();
        reader.note_used_imports();
        reader.module.loading = self.loading().into();
        reader.module.file_uses = self.file_uses();
        reader.module.removed_names = self.removed_names();
        settle(&mut reader.module.names);
        reader.module
    }
}

/// Sorts a scope that has been read, and frees its spare room.
fn settle(scope: &mut Scope) {
    scope.sort_unstable_keys();
    scope.shrink_to_fit();
    for symbol in scope.values_mut() {
        match &mut symbol.definition {
            Definition::Class(class) => {
                let class = class.make_mut();
                class.bases.shrink_to_fit();
                class.fields.shrink_to_fit();
                class.traits.assigned.shrink_to_fit();
                settle(&mut class.members);
            }
            Definition::Function(function) => {
                function.parameters.shrink_to_fit();
                function.returned.shrink_to_fit();
                function.overloads.shrink_to_fit();
            }
            _ => {}
        }
    }
}

impl<'a> SymbolReader<'a> {
    /// Reads what the body of the module or of a class defines.
    pub fn definitions(&mut self, scope: ScopeId, body: &'a [Stmt]) {
        let (index, outer) = (self.index, (self.presence, self.guard.clone()));
        for binding in index.scope(scope).definitions.iter().map(|&id| index.get(id)) {
            self.guard = index.guard_of(binding).clone();
            let is_incidental = matches!(binding.kind, BindingKind::Incidental);
            self.presence = match self.guard.runs {
                Runs::AsScript | Runs::Never => continue,
                Runs::Typing => Presence::Typing,
                _ if self.guard.is_in_loop || is_incidental => Presence::Incidental,
                _ => Presence::Always,
            };
            self.definition(binding);
        }
        (self.presence, self.guard) = outer;
        for statement in statements(body).filter(|it| index.guard(it).runs < Runs::AsScript) {
            self.amend(statement);
        }
    }

    fn definition(&mut self, binding: &'a Binding<'a>) {
        let (name, node) = (binding.name, TextRange::empty(binding.start));
        match binding.kind {
            _ if name == "__all__" && self.classes.is_empty() => {}
            BindingKind::Function(function) => {
                self.sketch_function(function);
                self.function(function);
                self.note_returned(function);
                self.note_built_class(function);
                self.note_dynamic_function(function);
            }
            BindingKind::Class(class, scope) => self.class(class, scope),
            BindingKind::Import(_) => self.bind_to(binding, Definition::Import),
            BindingKind::Assignment { annotation, value } => {
                value.into_iter().for_each(|value| self.sketch_assignment(name, value));
                self.assignment(binding, annotation, value);
            }
            BindingKind::Annotation(annotation) => {
                let Module { names, unassigned, .. } = &self.module;
                let is_bound = names
                    .get(name)
                    .is_some_and(|it| !matches!(it.presence, Presence::Typing | Presence::Deleted));
                let has_value = is_bound && !unassigned.contains(name);
                self.assignment(binding, Some(annotation), None);
                if !has_value && self.classes.is_empty() {
                    self.module.unassigned.insert(name.into());
                }
            }
            BindingKind::TypeAlias(alias) => self.type_statement(alias),
            BindingKind::Incidental => {
                self.bind(name, &node, Definition::Attribute(Attribute::default()), None)
            }
            BindingKind::Deletion | BindingKind::Exception if self.presence != Presence::Typing => {
                let is_certain = self.guard.runs == Runs::Always;
                if let Some(symbol) = self.scope().get_mut(name) {
                    symbol.presence =
                        if is_certain { Presence::Deleted } else { Presence::Incidental };
                }
            }
            _ => {}
        }
    }

    /// Binds a name that stands for another, as an import or an alias.
    fn bind_to(&mut self, binding: &Binding, definition: fn(Box<Reference>) -> Definition) {
        let definition = match self.index.target(binding).and_then(|it| self.followed(it)) {
            Some(reference) => definition(reference.into()),
            None => Definition::Attribute(Attribute::default()),
        };
        self.bind(binding.name, &TextRange::empty(binding.start), definition, None);
    }

    /// Reads a statement that changes `__all__`, or adds a member to a class after its body.
    fn amend(&mut self, statement: &'a Stmt) {
        let (targets, value) = match statement {
            Stmt::Assign(it) => (&it.targets[..], Some(&*it.value)),
            Stmt::AnnAssign(it) => (std::slice::from_ref(&*it.target), it.value.as_deref()),
            Stmt::AugAssign(it) if self.is_all(&it.target) => return self.export(&it.value),
            Stmt::Expr(it) => return self.call_on_all(&it.value),
            Stmt::ImportFrom(it) => {
                if it.names.iter().any(|it| it.asname.as_ref().unwrap_or(&it.name) == "__all__") {
                    self.module.exports.get_or_insert_default().is_partial = true;
                }
                return;
            }
            _ => return,
        };
        for target in targets {
            if self.is_all(target) {
                let extends =
                    value.is_some_and(|it| any_over_expr(it, |it| is_name(it, "__all__")));
                if !extends && self.index.guard(statement).earlier_branches.is_empty() {
                    self.module.exports = None;
                }
                value.into_iter().for_each(|value| self.export(value));
            } else if let Expr::Attribute(member) = target
                && let line = self.source.line(target)
                && let Expr::Name(owner) = &*member.value
                && let Some(Symbol { definition: Definition::Class(class), .. }) =
                    self.scope().get_mut(&*owner.id)
            {
                let class = class.make_mut();
                class.traits.unbound.remove(member.attr.as_str());
                let member = class.members.entry(member.attr.as_str().into());
                member.or_insert(Symbol::variable(line, Presence::Always));
            }
        }
    }

    fn assignment(
        &mut self,
        binding: &Binding<'a>,
        annotation: Option<&Expr>,
        value: Option<&'a Expr>,
    ) {
        let (name, node) = (binding.name, &TextRange::empty(binding.start));
        if self.classes.is_empty()
            && let Some(call @ Expr::Call(_)) = value
            && TOOL_MAKERS.contains(&self.index.callee_name(call))
        {
            self.module.tools.insert(name.into());
        }
        let deprecation = value.and_then(|value| self.deprecating_wrapper(value));
        let is_itself =
            |argument: &Expr| argument.as_name_expr().is_some_and(|argument| argument.id == name);
        // `name = wrap(name)` leaves the name what it was.
        if let Some(Expr::Call(call)) = value
            && call.arguments.args.iter().any(is_itself)
            && self.scope().contains_key(name)
            && self.index.callee_name(&call.func) != "property"
        {
            if let Some(symbol) = self.scope().get_mut(name) {
                symbol.deprecation = symbol.deprecation.take().or(deprecation);
            }
            return;
        }
        if let Some(Expr::Name(other)) = value
            && let Some(class) = self.classes.last()
            && let Some(sibling) = class.members.get(&*other.id)
            && !matches!(sibling.definition, Definition::Class(_))
        {
            return self.bind(name, node, sibling.definition.clone(), None);
        }
        if let (Some(Expr::Lambda(lambda)), None, true) =
            (value, annotation, self.classes.is_empty())
        {
            let function = self.lambda(lambda);
            return self.bind(name, node, Definition::Function(function.into()), None);
        }
        if let Some(class) = value.and_then(|value| self.made_class(value)) {
            return self.bind(name, node, Definition::Class(class.into()), None);
        }
        // In a class, `x = Other` is a default value more often than a second name.
        if self.classes.is_empty() && self.index.target(binding).is_some() {
            return self.bind_to(binding, Definition::Alias);
        }
        let alias = value.and_then(|value| self.type_alias(annotation, value)).map(Box::new);
        let call = value.and_then(Expr::as_call_expr).filter(|_| self.classes.is_empty());
        let made_by = call.and_then(|call| self.reference_of(&call.func)).map(Box::new);
        let annotation = annotation.map(|annotation| self.annotation(annotation));
        let storage = value.map_or(Storage::Variable, |value| self.storage_of(value));
        let value = value.filter(|value| is_literal(value)).map(|value| self.value(value));
        let attribute = Attribute { annotation, value, storage, alias, made_by, getter: None };
        self.bind(name, node, Definition::Attribute(attribute), deprecation);
    }

    /// `x = property(get)` in a class makes what `@property` does.
    fn storage_of(&self, value: &Expr) -> Storage {
        let Expr::Call(call) = value else { return Storage::Variable };
        if self.classes.is_empty() || self.index.callee_name(value) != "property" {
            return Storage::Variable;
        }
        let is_unpacked = call.arguments.args.iter().any(Expr::is_starred_expr)
            || call.arguments.keywords.iter().any(|it| it.arg.is_none());
        let setter = call.arguments.find_argument_value("fset", 1);
        if is_unpacked || setter.is_some_and(|it| !it.is_none_literal_expr()) {
            Storage::Property
        } else {
            Storage::ReadOnlyProperty
        }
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
                self.module.exports.get_or_insert_default().names.remove(removed.value.to_str());
            }
            _ => {}
        }
    }

    fn export(&mut self, names: &Expr) {
        let is_itself = self.is_all(names);
        let exports = self.module.exports.get_or_insert_default();
        match names {
            Expr::StringLiteral(name) => {
                exports.names.insert(name.value.to_str().to_owned(), self.source.line(name));
            }
            Expr::Tuple(ExprTuple { elts, .. }) | Expr::List(ExprList { elts, .. }) => {
                for name in elts {
                    self.export(name);
                }
            }
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                self.export(&sum.left);
                self.export(&sum.right);
            }
            _ => exports.is_partial |= !is_itself,
        }
    }
}
