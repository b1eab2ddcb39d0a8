//! The state of one walk: the graph so far, and the node of each variable.

use foldhash::HashMap;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::{Call, Flows, Function, Node, Site, SiteKind, Slot, Transfer};
use crate::python::fingerprint::fingerprint;
use crate::python::semantic::{BindingId, QualifiedName, ScopeId, ScopeKind, SemanticIndex};

pub struct Tracer<'a> {
    pub index: &'a SemanticIndex<'a>,
    pub flows: Flows,
    /// The place in `flows.functions` of the code being visited.
    pub function: usize,
    /// The same for the module's statements that an import doesn't run.
    pub script: Option<usize>,
    variables: HashMap<(ScopeId, &'a str), Node>,
    /// The bodies that wait for the module's constants. `None` once those are known.
    pub waiting: Option<Vec<&'a ast::StmtFunctionDef>>,
    /// The node of each path that is written as a literal.
    pub paths: HashMap<&'a str, Node>,
    /// What each variable was last set to.
    pub assigned: HashMap<Node, &'a Expr>,
    /// The known entries of each variable that holds a mapping.
    pub entries: HashMap<Node, Vec<(&'a str, Node)>>,
    pub texts: Texts,
    /// The payload of what each variable was last set to.
    pub constants: HashMap<Node, u64>,
}

/// Sums of the fingerprints of what was visited, which tell a call from others of its name.
#[derive(Clone, Copy, Default)]
pub struct Texts {
    /// Of short strings.
    pub names: u64,
    /// Of all strings and bytes, also those that variables hold.
    pub payload: u64,
}

impl Texts {
    pub fn since(self, before: Self) -> Self {
        Self {
            names: self.names.wrapping_sub(before.names),
            payload: self.payload.wrapping_sub(before.payload),
        }
    }
}

impl SemanticIndex<'_> {
    pub fn flows(&self) -> Flows {
        let flows = Flows { module: self.own_name().to_owned(), ..Flows::default() };
        let (function, script, variables, paths, assigned, entries, texts, constants) =
            Default::default();
        let (index, waiting) = (self, Some(Vec::new()));
        let mut tracer = Tracer {
            index,
            flows,
            function,
            script,
            variables,
            waiting,
            paths,
            assigned,
            entries,
            texts,
            constants,
        };
        tracer.begin_function(self.own_name().to_owned(), false);
        tracer.visit_body(self.source.body);
        for function in tracer.waiting.take().unwrap_or_default() {
            tracer.function_body(function);
        }
        tracer.join_paths();
        tracer.flows.calls.shrink_to_fit();
        tracer.flows.edges.shrink_to_fit();
        tracer.flows
    }
}

impl<'a> Tracer<'a> {
    pub fn node(&mut self) -> Node {
        self.flows.node_count += 1;
        self.flows.node_count - 1
    }

    pub fn connect(&mut self, from: Option<Node>, to: Option<Node>) {
        if let (Some(from), Some(to)) = (from, to) {
            self.flows.edges.push((from, to, Transfer::Whole));
        }
    }

    pub fn through(&mut self, from: Option<Node>, transfer: Transfer) -> Option<Node> {
        let (from, to) = (from?, self.node());
        self.flows.edges.push((from, to, transfer));
        Some(to)
    }

    pub fn join(&mut self, first: Option<Node>, second: Option<Node>) -> Option<Node> {
        if first.is_none() || second.is_none() {
            return first.or(second);
        }
        let both = self.through(first, Transfer::Whole);
        self.connect(second, both);
        both
    }

    pub fn site(&mut self, kind: SiteKind, at: &impl Ranged, name: &str, texts: Texts) -> Node {
        let node = self.node();
        self.flows.sites.push(Site {
            kind,
            node,
            function: self.function,
            line: self.index.source.line(at),
            name: name.to_owned(),
            fingerprint: fingerprint((kind, name, texts.names)),
            payload: texts.payload,
        });
        node
    }

    pub fn shared(&mut self, dotted: String) -> Node {
        let count = &mut self.flows.node_count;
        *self.flows.shared.entry(dotted).or_insert_with(|| std::mem::replace(count, *count + 1))
    }

    /// The dotted name of what an expression leads to. It starts with a dot if that is unknown.
    pub fn dotted(&self, expr: &Expr) -> String {
        self.index.resolve_possible(expr).map(QualifiedName::into_string).unwrap_or_default()
    }

    /// Whether other modules can reach what is bound.
    pub fn is_shared(&self, id: BindingId) -> bool {
        matches!(
            self.index.scope(self.index.get(id).scope).kind,
            ScopeKind::Module | ScopeKind::Class
        )
    }

    /// The node of all that a name holds in its scope. With no binding, `import *` may supply it.
    pub fn variable(&mut self, name: &'a str, id: Option<BindingId>) -> Node {
        let key = (id.map_or(ScopeId::MODULE, |id| self.index.get(id).scope), name);
        if let Some(&node) = self.variables.get(&key) {
            return node;
        }
        let node = match id {
            None => self.shared([&self.flows.module, ".", name].concat()),
            Some(id) if self.is_shared(id) => self.shared(self.index.defined(id).into_string()),
            Some(_) => self.node(),
        };
        self.variables.insert(key, node);
        node
    }

    pub fn begin_function(&mut self, name: String, is_method: bool) -> usize {
        let returned = self.node();
        self.flows.functions.push(Function { name, is_method, parameters: Vec::new(), returned });
        self.flows.functions.len() - 1
    }

    /// A call that the source doesn't write as one, such as a decorator's.
    pub fn implied_call(&mut self, callee: &Expr, arguments: Vec<(Slot, Node)>) {
        let (start, callee, result) = (callee.start(), self.dotted(callee), self.node());
        let (function, places) = (self.function, Vec::new());
        self.flows.calls.push(Call { callee, function, arguments, places, result, start });
    }

    /// Visits code that belongs to another function.
    pub fn within<T>(&mut self, function: usize, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.function, function);
        let result = visit(self);
        self.function = outer;
        result
    }

    /// Records that the members of `name` are those of `target`.
    pub fn alias(&mut self, name: String, target: &str) {
        if target != name {
            self.flows.aliases.entry(name).or_default().push(target.to_owned());
        }
    }
}
