//! The state of a walk, and how it records operations and guards.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use ruff_python_ast::Expr;
use ruff_python_ast::name::Name;
use ruff_text_size::{Ranged, TextSize};

use super::conditions::Condition;
use super::definitions::{Class, Function};
use super::values::Value;
use super::{Action, Guard, GuardId, Operation, OperationId, Operations, Test, VersionOf};
use crate::python::last_part;
use crate::python::semantic::{BindingId, SemanticIndex};

/// What the statement at hand belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Module,
    /// With its index among the reader's classes.
    Class(usize),
    Function,
}

pub struct OperationReader<'a> {
    pub index: &'a SemanticIndex<'a>,
    /// The offsets of the bytes that don't start a character.
    continuation_bytes: Vec<u32>,
    operations: Vec<Operation>,
    /// For each operation, the one that starts its chain of attributes.
    roots: Vec<OperationId>,
    guards: Vec<Guard>,
    /// For each guard, what remains of it in a function that is called later, outside any `try`.
    lasting_guards: Vec<Option<GuardId>>,
    pub guard: Option<GuardId>,
    pub owner: Owner,
    /// For each binding that was reached, what it holds.
    pub values: Vec<Option<Value>>,
    /// Those bindings, in order.
    pub bound: Vec<BindingId>,
    pub conditions: Vec<Condition>,
    pub versions: Vec<VersionOf>,
    pub classes: Vec<Class>,
    /// The class whose method is being read, and that method's `self`.
    pub method: Option<(usize, Value)>,
    pub waiting: VecDeque<Function<'a>>,
    /// The attributes that this module sets itself, by the root of their owner.
    pub assigned: HashSet<(OperationId, Name)>,
    /// The attributes that it sets or that `hasattr` asks for, on any receiver.
    pub expected: BTreeSet<Box<str>>,
    pub narrowed: BTreeSet<u64>,
    /// How many bodies of functions have been begun.
    pub bodies: usize,
    /// Where the last call ends.
    pub last_call: TextSize,
    /// For each global or private name, the earliest feature test that it is read under. It is
    /// `None` if it is also read under none.
    mentions: HashMap<Name, Option<GuardId>>,
    /// The quoted annotation being read, whose nodes have no place in the file.
    pub quotation: Option<TextSize>,
    pub has_star_import: bool,
    pub postpones_annotations: bool,
    /// How often a global or imported name was read. It tells what an expression depends on.
    pub globals_read: usize,
    /// The same for versions and the results of feature tests.
    pub features_read: usize,
}

impl<'a> OperationReader<'a> {
    pub fn new(index: &'a SemanticIndex<'a>) -> Self {
        let source = index.source;
        let mut continuation_bytes = Vec::new();
        if !source.text.is_ascii() {
            let inner = (0..source.text.len()).filter(|&at| !source.text.is_char_boundary(at));
            continuation_bytes.extend(inner.map(|at| at as u32));
        }
        Self {
            index,
            continuation_bytes,
            operations: Vec::new(),
            roots: Vec::new(),
            guards: Vec::new(),
            lasting_guards: Vec::new(),
            guard: None,
            owner: Owner::Module,
            values: vec![None; index.binding_count()],
            bound: Vec::new(),
            conditions: vec![Condition::unknown()],
            versions: Vec::new(),
            classes: Vec::new(),
            method: None,
            waiting: VecDeque::new(),
            assigned: HashSet::default(),
            expected: BTreeSet::new(),
            narrowed: BTreeSet::new(),
            bodies: 0,
            last_call: TextSize::default(),
            mentions: HashMap::default(),
            quotation: None,
            has_star_import: false,
            postpones_annotations: index.postpones_annotations,
            globals_read: 0,
            features_read: 0,
        }
    }

    pub fn read(mut self) -> Operations {
        self.block(self.index.source.body);
        let mut bodies = Vec::new();
        while let Some(function) = self.waiting.pop_front() {
            let (definition, guard) = (function.definition, function.guard);
            let (operation, inner) = (self.operations.len(), self.guards.len());
            self.bodies += 1;
            self.function_body(function);
            bodies.push((
                definition,
                guard,
                operation..self.operations.len(),
                inner..self.guards.len(),
            ));
        }
        for (definition, guard, operations, inner) in bodies {
            // A test that came after the definition has the later id.
            if self.mentions.get(&definition.name.id).is_some_and(|&test| test > guard) {
                self.doubt_body(guard, operations, inner);
            }
        }
        Operations {
            operations: self.operations,
            guards: self.guards,
            expected: self.expected,
            narrowed: self.narrowed,
        }
    }

    /// Notes a read of what may be a function of this module.
    pub fn mention(&mut self, name: &Name) {
        let test = self.guard.filter(|_| self.is_in_feature_test());
        let earliest = self.mentions.entry(name.clone()).or_insert(test);
        *earliest = test.min(*earliest);
    }

    /// Puts a function that is only chosen by feature tests under an unknown test.
    fn doubt_body(
        &mut self,
        outer: Option<GuardId>,
        operations: Range<OperationId>,
        inner: Range<GuardId>,
    ) {
        let doubt = Some(self.guards.len());
        self.guards.push(Guard { outer, test: Test::Unknown, holds: true });
        let of_operations =
            self.operations[operations].iter_mut().map(|operation| &mut operation.guard);
        let of_guards = self.guards[inner].iter_mut().map(|guard| &mut guard.outer);
        for guard in of_operations.chain(of_guards).filter(|guard| **guard == outer) {
            *guard = doubt;
        }
    }

    pub fn emit(&mut self, action: Action, at: TextSize) -> OperationId {
        let id = self.operations.len();
        self.roots.push(match action {
            Action::Attribute { owner: Some(owner), .. } => self.roots[owner],
            _ => id,
        });
        let (line, column) = self.place(self.quotation.unwrap_or(at).into());
        self.operations.push(Operation { action, line, column, guard: self.guard });
        id
    }

    /// The value of either operation. It stands where the second does.
    pub fn join(&mut self, one: OperationId, other: OperationId) -> Value {
        let (id, Operation { line, column, guard, .. }) =
            (self.operations.len(), &self.operations[other]);
        let (line, column, guard) = (*line, *column, *guard);
        self.roots.push(id);
        self.operations.push(Operation { action: Action::Either(one, other), line, column, guard });
        Value::Operation(id)
    }

    /// Notes that the expression which was just read has its value used, if it is a call.
    pub fn use_result(&mut self, expr: &Expr) {
        if expr.end() == self.last_call
            && let Some(Operation { action: Action::Call(call), .. }) = self.operations.last_mut()
        {
            call.is_result_used = true;
        }
    }

    fn place(&self, offset: u32) -> (u32, u32) {
        let newlines = &self.index.source.newlines;
        let above = newlines.partition_point(|&newline| newline < offset);
        let start = above.checked_sub(1).map_or(0, |last| newlines[last] + 1);
        let characters =
            |end: u32| end - self.continuation_bytes.partition_point(|&at| at < end) as u32;
        (above as u32 + 1, characters(offset) - characters(start) + 1)
    }

    pub fn next_operation(&self) -> OperationId {
        self.operations.len()
    }

    pub fn root(&self, operation: OperationId) -> OperationId {
        self.roots[operation]
    }

    pub fn action(&self, value: Value) -> Option<&Action> {
        Some(&self.operations[value.operation()?].action)
    }

    /// `("b", "c")` for what was imported as `a.b.c`, in any way. The owner may be empty.
    pub fn last_names(&self, value: Value) -> (&str, &str) {
        let owner = match self.action(value) {
            Some(Action::ImportFrom { module, .. }) => last_part(module),
            Some(Action::Attribute { owner: Some(owner), .. }) => {
                self.last_name(Value::Operation(*owner))
            }
            _ => "",
        };
        (owner, self.last_name(value))
    }

    pub fn last_name(&self, value: Value) -> &str {
        match self.action(value) {
            Some(Action::Import(module)) => last_part(module),
            Some(Action::ImportFrom { name, .. }) => name,
            Some(Action::Attribute { name, .. } | Action::Global(name)) => name,
            _ => "",
        }
    }

    /// Puts the operations that follow under one more guard.
    pub fn assume(&mut self, test: Test, holds: bool) {
        let outer = self.guard;
        if matches!(test, Test::Unknown)
            && outer.is_some_and(|outer| matches!(self.guards[outer].test, Test::Unknown))
        {
            return;
        }
        let lasting_outer = self.lasting_guard();
        let lasting = match test {
            Test::Catches(_) => lasting_outer,
            _ => Some(self.guards.len()),
        };
        if lasting_outer != outer && lasting != lasting_outer {
            self.guards.push(Guard { outer: lasting_outer, test: test.clone(), holds });
            self.lasting_guards.push(lasting);
        }
        self.guard = Some(self.guards.len());
        self.guards.push(Guard { outer, test, holds });
        self.lasting_guards.push(lasting);
    }

    pub fn is_unguarded(&self, operation: OperationId) -> bool {
        self.operations[operation].guard.is_none()
    }

    /// Whether the innermost guard is known to test a feature or a version.
    pub fn is_in_feature_test(&self) -> bool {
        self.guard.is_some_and(|guard| {
            matches!(
                self.guards[guard].test,
                Test::Fallback { .. } | Test::Has { .. } | Test::Version { .. }
            )
        })
    }

    /// The guard of the body of a function that is defined here.
    pub fn lasting_guard(&self) -> Option<GuardId> {
        self.lasting_guards[self.guard?]
    }
}
