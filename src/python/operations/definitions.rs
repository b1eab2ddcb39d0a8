//! Functions and classes, with `self`, its fields and `super()`.

use foldhash::HashMap;
use ruff_python_ast::name::Name;
use ruff_python_ast::{self as ast, Decorator, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::calls::name_start;
use super::reader::{OperationReader, Owner};
use super::values::Value;
use super::{Action, Argument, Call, GuardId, OperationId, Test};
use crate::python::semantic::written_name;
use crate::python::syntax::parsed::blocks;

/// A function whose body is read once the scope around it is complete.
pub struct Function<'a> {
    pub definition: &'a ast::StmtFunctionDef,
    pub guard: Option<GuardId>,
    /// The class that it is a method of.
    class: Option<usize>,
    /// The method that it is nested in.
    method: Option<(usize, Value)>,
    sets_fields: bool,
}

pub struct Class {
    /// `None` unless the module's own body defines it.
    global_name: Option<Name>,
    /// `None` for a class in a function, which the module's symbols don't have.
    operation: Option<OperationId>,
    only_base: Option<OperationId>,
    fields: HashMap<Name, Field>,
}

/// An attribute that a class annotates, or that its methods set on `self`.
#[derive(Default)]
struct Field {
    /// How many statements set it to something other than `None`.
    assignments: usize,
    declared: Option<Value>,
    assigned: Option<Value>,
}

impl Class {
    pub fn declare(&mut self, name: &Name, value: Value) {
        self.fields.entry(name.clone()).or_default().declared = Some(value);
    }

    pub fn assign(&mut self, name: &Name, value: Value) {
        if let Some(field) = self.fields.get_mut(name)
            && field.assignments == 1
            && value != Value::Unset
        {
            field.assigned = Some(value);
        }
    }
}

impl<'a> OperationReader<'a> {
    pub fn function(&mut self, definition: &'a ast::StmtFunctionDef) {
        let unless_skipped = self.decorate(&definition.decorator_list);
        for parameter in definition.parameters.iter() {
            if let Some(default) = parameter.default() {
                self.value(default);
            }
            let promised = parameter.annotation().map(|it| self.annotation(it, true));
            let value = if parameter.is_variadic() { Some(Value::Plain) } else { promised };
            self.bind(parameter.name(), value.unwrap_or(Value::Unknown));
        }
        if let Some(returns) = &definition.returns {
            self.annotation(returns, true);
        }
        let (mut class, mut sets_fields) = (None, false);
        if let Owner::Class(index) = self.owner {
            class = Some(index);
            sets_fields = self.note_fields(index, definition);
        }
        let outer = self.guard;
        self.assume_all(&unless_skipped);
        let (guard, method) = (self.lasting_guard(), self.method);
        self.guard = outer;
        self.waiting.push_back(Function { definition, guard, class, method, sets_fields });
        let value = if self.owner == Owner::Module {
            self.own_name(&definition.name)
        } else {
            Value::Plain
        };
        self.bind(&definition.name, value);
    }

    fn own_name(&mut self, name: &ast::Identifier) -> Value {
        Value::Operation(self.emit(Action::Global(name.as_str().into()), name.start()))
    }

    /// Reads decorators. Where they skip a test, this gives what holds if it runs.
    fn decorate(&mut self, decorators: &[Decorator]) -> Vec<(Test, bool)> {
        let mut unless_skipped = Vec::new();
        for decorator in decorators {
            if let Expr::Call(call) = &decorator.expression
                && let name @ ("skipif" | "skipIf" | "skipUnless") = written_name(&call.func)
                && let Some(test) = call.arguments.args.first()
            {
                self.value(&call.func);
                let condition = self.condition(test);
                let runs_if_true = name == "skipUnless";
                unless_skipped.extend(if runs_if_true {
                    condition.if_true
                } else {
                    condition.if_false
                });
            } else if let Value::Operation(callee) = self.value(&decorator.expression) {
                let call =
                    Call { callee, positional: vec![Argument::default()], ..Call::default() };
                self.emit(Action::Call(call), name_start(&decorator.expression));
            }
        }
        unless_skipped
    }

    /// Counts the fields that a method sets, and tells whether there are any.
    fn note_fields(&mut self, class: usize, method: &ast::StmtFunctionDef) -> bool {
        let Some(receiver) = self.receiver(method) else { return false };
        let mut sets_fields = false;
        for_each_target(&method.body, &mut |target, value| {
            if let Expr::Attribute(attribute) = target
                && attribute.value.as_name_expr().is_some_and(|owner| owner.id == receiver.id)
            {
                let fields = &mut self.classes[class].fields;
                let field = fields.entry(attribute.attr.id.clone()).or_default();
                field.assignments += usize::from(!value.is_some_and(Expr::is_none_literal_expr));
                sets_fields = true;
            }
        });
        sets_fields
    }

    pub fn function_body(&mut self, function: Function<'a>) {
        let definition = function.definition;
        (self.owner, self.guard, self.method) = (Owner::Function, function.guard, function.method);
        if let Some(class) = function.class
            && let Some(name) = self.receiver(definition)
        {
            let value = self.receiver_value(class, definition);
            self.bind(name, value);
            self.method = Some((class, value));
        }
        self.block(&definition.body);
    }

    /// The name of a method's `self` or `cls`.
    fn receiver<'f>(&self, method: &'f ast::StmtFunctionDef) -> Option<&'f ast::Identifier> {
        let first = method.parameters.posonlyargs.first().or(method.parameters.args.first())?;
        (!self.index.is_decorated(method, "staticmethod")).then_some(&first.parameter.name)
    }

    fn receiver_value(&mut self, class: usize, method: &ast::StmtFunctionDef) -> Value {
        let name = &method.name;
        let takes_class = self.index.is_decorated(method, "classmethod")
            || matches!(name.as_str(), "__new__" | "__init_subclass__" | "__class_getitem__");
        match self.class_operation(class) {
            Some(class) if takes_class => Value::Operation(class),
            Some(class) => Value::Operation(self.emit(Action::InstanceOf(class), name.start())),
            None => Value::Unknown,
        }
    }

    /// The operation that gives a class, unless its name may stand for another one.
    fn class_operation(&mut self, class: usize) -> Option<OperationId> {
        let Class { operation, global_name, .. } = &self.classes[class];
        let (operation, last) =
            ((*operation)?, global_name.as_ref().map(|name| self.index.global(name)));
        last.is_none_or(|id| id.is_some_and(|id| self.held_by(id) == Value::Operation(operation)))
            .then_some(operation)
    }

    pub fn class(&mut self, definition: &'a ast::StmtClassDef) {
        let unless_skipped = self.decorate(&definition.decorator_list);
        let bases: Vec<Value> = definition.bases().iter().map(|base| self.value(base)).collect();
        for keyword in definition.keywords() {
            self.value(&keyword.value);
        }
        let name = &definition.name;
        let value = match self.owner {
            Owner::Module => self.own_name(name),
            Owner::Class(outer) if self.classes[outer].operation.is_some() => {
                let owner = self.classes[outer].operation;
                let member =
                    Action::Attribute { owner, name: name.as_str().into(), receiver: None };
                Value::Operation(self.emit(member, name.start()))
            }
            _ => Value::Unknown,
        };
        self.classes.push(Class {
            global_name: (self.owner == Owner::Module).then(|| name.id.clone()),
            operation: value.operation(),
            only_base: if let [base] = bases[..] { base.operation() } else { None },
            fields: HashMap::default(),
        });
        let (outer, first_method) = (self.guard, self.waiting.len());
        self.assume_all(&unless_skipped);
        let owner = std::mem::replace(&mut self.owner, Owner::Class(self.classes.len() - 1));
        self.block(&definition.body);
        (self.guard, self.owner) = (outer, owner);
        self.bind(name, value);

        // The methods that set fields are read first, so the others know what the fields hold.
        let mut methods = Vec::from(self.waiting.split_off(first_method));
        methods.sort_by_key(|it| (it.definition.name.as_str() != "__init__", !it.sets_fields));
        self.waiting.extend(methods);
    }

    /// The value of `self.name`, if the class itself sets or annotates it.
    pub fn field(&self, owner: Value, name: &str) -> Option<Value> {
        let (class, receiver) = self.method?;
        if owner != receiver || owner == Value::Unknown {
            return None;
        }
        let field = self.classes[class].fields.get(name)?;
        Some(field.declared.or(field.assigned).unwrap_or(Value::Unknown))
    }

    pub fn implicit_super(&mut self, at: TextSize) -> Value {
        let Some((class, _)) = self.method else { return Value::Unknown };
        let action = match (self.class_operation(class), self.classes[class].only_base) {
            (Some(class), _) => Action::Super { class },
            (None, Some(base)) => Action::InstanceOf(base),
            (None, None) => return Value::Unknown,
        };
        Value::Operation(self.emit(action, at))
    }

    pub fn explicit_super(&mut self, class: &Expr) -> Value {
        let at = class.start();
        match self.value(class) {
            Value::Operation(class) => Value::Operation(self.emit(Action::Super { class }, at)),
            _ => Value::Unknown,
        }
    }
}

/// Visits what the statements of one scope assign to, with the value where it is written out.
fn for_each_target(body: &[Stmt], visit: &mut impl FnMut(&Expr, Option<&Expr>)) {
    for statement in body {
        match statement {
            Stmt::Assign(it) => {
                for target in &it.targets {
                    unpack(target, Some(&it.value), visit);
                }
            }
            Stmt::AnnAssign(it) if it.value.is_some() => visit(&it.target, it.value.as_deref()),
            Stmt::For(it) => unpack(&it.target, None, visit),
            Stmt::With(it) => {
                for target in it.items.iter().filter_map(|item| item.optional_vars.as_deref()) {
                    unpack(target, None, visit);
                }
            }
            _ => {}
        }
        for block in blocks(statement) {
            for_each_target(block, visit);
        }
    }
}

fn unpack(target: &Expr, value: Option<&Expr>, visit: &mut impl FnMut(&Expr, Option<&Expr>)) {
    match target {
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            for item in elts {
                unpack(item, None, visit);
            }
        }
        Expr::Starred(starred) => unpack(&starred.value, None, visit),
        _ => visit(target, value),
    }
}
