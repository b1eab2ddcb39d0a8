//! The state of one walk: the graph so far, and the variables in scope.

use foldhash::{HashMap, HashSet};
use ruff_python_ast as ast;
use ruff_python_ast::Expr;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;

use super::{Flows, Function, Node, Site, SiteKind, Step};
use crate::python::fingerprint::fingerprint;
use crate::python::resolver::{Resolver, Target};
use crate::python::scoped_map::ScopedMap;
use crate::python::syntax::parsed::ParsedModule;

pub(in crate::python) struct Tracer<'a> {
    pub source: &'a ParsedModule<'a>,
    pub resolver: Resolver<'a>,
    pub flows: Flows,
    /// The place in `flows.functions` of the code being visited.
    pub function: usize,
    /// The module, class or function whose body is being visited.
    pub owner: Target,
    pub is_in_class: bool,
    /// How many functions are around the code being visited.
    pub depth: usize,
    pub locals: ScopedMap<'a, Node>,
    pub globals: HashSet<&'a str>,
    /// What the names that a function rebinds led to outside it.
    shadowed: Vec<(&'a str, Target)>,
    /// The bodies that wait until all of the module's names are bound.
    pub waiting: Vec<(&'a ast::StmtFunctionDef, Target, Option<Target>)>,
    /// The node of each path that is written as a literal.
    pub paths: HashMap<&'a str, Node>,
    /// The path that each open file's variable was opened from.
    pub opened_from: HashMap<Node, Node>,
    /// The sum of the fingerprints of the texts visited so far.
    pub texts: u64,
}

impl ParsedModule<'_> {
    pub fn flows(&self) -> Flows {
        let module = if self.name.dotted.is_empty() { "<own>" } else { &self.name.dotted };
        let mut resolver = Resolver::new(self);
        let mut tracer = Tracer {
            source: self,
            owner: resolver.module(module),
            resolver,
            flows: Flows { module: module.to_owned(), ..Flows::default() },
            function: 0,
            is_in_class: false,
            depth: 0,
            locals: ScopedMap::new(),
            globals: HashSet::default(),
            shadowed: Vec::new(),
            waiting: Vec::new(),
            paths: HashMap::default(),
            opened_from: HashMap::default(),
            texts: 0,
        };
        tracer.begin_function(module.to_owned());
        tracer.visit_body(self.body);
        for (function, target, class) in std::mem::take(&mut tracer.waiting) {
            tracer.globals = HashSet::default();
            tracer.function_body(function, target, class);
        }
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
            self.flows.edges.push((from, to, Step::Whole));
        }
    }

    pub fn through(&mut self, from: Option<Node>, step: Step) -> Option<Node> {
        let (from, to) = (from?, self.node());
        self.flows.edges.push((from, to, step));
        Some(to)
    }

    pub fn join(&mut self, first: Option<Node>, second: Option<Node>) -> Option<Node> {
        if first.is_none() || second.is_none() {
            return first.or(second);
        }
        let both = self.through(first, Step::Whole);
        self.connect(second, both);
        both
    }

    /// `texts` is the fingerprint of the literals that tell it from others of its name.
    pub fn site(&mut self, kind: SiteKind, at: &impl Ranged, name: &str, texts: u64) -> Node {
        let node = self.node();
        self.flows.sites.push(Site {
            kind,
            node,
            function: self.function,
            line: self.source.line(at),
            name: name.to_owned(),
            fingerprint: fingerprint((kind, name, texts)),
        });
        node
    }

    pub fn shared(&mut self, dotted: String) -> Node {
        if let Some(&node) = self.flows.shared.get(&dotted) {
            return node;
        }
        let node = self.node();
        self.flows.shared.insert(dotted, node);
        node
    }

    /// The dotted name of what an expression leads to. It starts with a dot if that is unknown.
    pub fn dotted(&mut self, expr: &'a Expr) -> String {
        match self.resolver.resolve(expr) {
            Some(target) => self.resolver.spell(target),
            None => String::new(),
        }
    }

    pub fn global(&mut self, name: &str) -> Node {
        self.shared(format!("{}.{name}", self.flows.module))
    }

    pub fn begin_function(&mut self, name: String) {
        let returned = self.node();
        self.function = self.flows.functions.len();
        self.flows.functions.push(Function { name, parameters: Vec::new(), returned });
    }

    pub fn bind(&mut self, name: &'a str, target: Target) {
        if self.depth > 0 && !self.globals.contains(name) {
            let outer = self.resolver.name(name);
            self.shadowed.push((name, outer));
        }
        self.resolver.bind(name, Some(target));
    }

    /// Records that the members of `name` are those of `target`.
    pub fn alias(&mut self, name: String, target: Target) {
        let dotted = self.resolver.spell(target);
        if dotted != name {
            self.flows.aliases.entry(name).or_default().push(dotted);
        }
    }

    pub fn member(&mut self, name: &'a str) -> String {
        let target = self.resolver.attribute(self.owner, name);
        self.resolver.spell(target)
    }

    pub fn declare(&mut self, name: &'a str) -> Node {
        let node = self.node();
        self.locals.insert(name, node);
        let unknown = self.resolver.local("");
        self.bind(name, unknown);
        node
    }

    /// Visits code whose variables end with it.
    pub fn scoped<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, shadowed) = (self.locals.enter_scope(), self.shadowed.len());
        let was_in_class = std::mem::take(&mut self.is_in_class);
        self.depth += 1;
        let result = visit(self);
        self.depth -= 1;
        self.is_in_class = was_in_class;
        self.locals.leave_scope(scope);
        for (name, outer) in self.shadowed.drain(shadowed..).rev() {
            self.resolver.bind(name, Some(outer));
        }
        result
    }

    pub fn lambda(&mut self, lambda: &'a ast::ExprLambda) -> Option<Node> {
        let outer = self.function;
        self.begin_function("<lambda>".to_owned());
        let result = self.scoped(|tracer| {
            for parameter in lambda.parameters.iter().flat_map(|all| all.iter()) {
                tracer.declare(parameter.name());
            }
            tracer.value(&lambda.body)
        });
        self.function = outer;
        result
    }
}
