//! The graphs of one wheel's modules, joined by their calls and shared variables.

use std::cell::OnceCell;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::adjacency::Adjacency;
use super::parameters;
use crate::limits;
use crate::python::flow::{Call, Flows, Site, SiteKind, Slot, Transfer};

pub struct Module<'a> {
    pub path: &'a str,
    /// Where it installs.
    pub place: std::borrow::Cow<'a, str>,
    pub flows: &'a Flows,
    pub is_importable: bool,
}

/// A site, and its node in the joined graph.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub module: usize,
    pub site: &'a Site,
    pub node: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Within(Transfer),
    IntoCall,
    OutOfCall,
    /// To or from a variable that outlives any call.
    Shared,
}

/// A module's place in the program, and a function's place in that module.
type FunctionId = (usize, usize);

pub struct Program<'a> {
    pub modules: Vec<Module<'a>>,
    /// The number of each module's first node.
    starts: Vec<usize>,
    /// Joined for the first search that has both a source and a sink.
    graph: OnceCell<Graph>,
}

#[derive(Default)]
struct Graph {
    node_count: usize,
    edges: Vec<(usize, usize, Edge)>,
    forwards: Adjacency,
    callees: HashMap<FunctionId, Vec<FunctionId>>,
}

/// The names that a dotted name can stand for, itself first, through imports and base classes.
pub fn spellings<'a>(name: &str, aliases: impl Fn(&str) -> Option<&'a Vec<String>>) -> Vec<String> {
    let mut all = vec![name.to_owned()];
    let mut next = 0;
    while let Some(name) = all.get(next).cloned() {
        next += 1;
        let ends = std::iter::once(name.len()).chain(name.rmatch_indices('.').map(|(at, _)| at));
        for end in ends {
            let Some(others) = aliases(&name[..end]) else { continue };
            for other in others.iter().take(limits::FLOW_SPELLINGS - all.len()) {
                // A package that imports from its own module would lead there again and again.
                if other.len() <= end || !name.starts_with(other.as_str()) {
                    all.push(format!("{other}{}", &name[end..]));
                }
            }
            break;
        }
    }
    all
}

impl Graph {
    fn new(modules: &[Module], starts: &[usize]) -> Self {
        let mut graph = Self::default();
        for (module, start) in modules.iter().zip(starts) {
            for &(from, to, transfer) in &module.flows.edges {
                graph.edges.push((
                    start + from as usize,
                    start + to as usize,
                    Edge::Within(transfer),
                ));
            }
            graph.node_count += module.flows.node_count as usize;
        }
        graph.join_modules(modules, starts);
        graph.forwards = Adjacency::new(graph.node_count, graph.edges.iter().map(|edge| edge.0));
        graph
    }

    fn join_modules(&mut self, modules: &[Module], starts: &[usize]) {
        // Tests and scripts have no name to be imported by, so theirs are looked up apart.
        let scope = |at: usize, name: &str| name.starts_with('<').then_some(at);
        let (mut functions, mut aliases) = (HashMap::default(), HashMap::default());
        let (mut returns, mut passed) = (Vec::new(), Vec::new());
        for (at, Module { flows, .. }) in modules.iter().enumerate() {
            let start = starts[at];
            for (index, function) in flows.functions.iter().enumerate().skip(1) {
                functions.insert((scope(at, &function.name), function.name.clone()), (at, index));
                returns.push(start + function.returned as usize);
            }
            aliases.extend(flows.aliases.iter().map(|(name, others)| (name.as_str(), others)));
            for call in &flows.calls {
                let result = start + call.result as usize;
                passed.extend(call.arguments.iter().map(|it| (start + it.1 as usize, result)));
            }
        }
        // A package's star imports don't supply the names of its modules.
        let none = Vec::new();
        for module in modules {
            aliases.entry(&module.flows.module).or_insert(&none);
        }
        let is_returned = self.leading_to(returns, passed);

        let mut resolved = Vec::new();
        let mut variables = HashMap::default();
        for (at, Module { flows, .. }) in modules.iter().enumerate() {
            let start = starts[at];
            let spell = |name: &str| {
                spellings(name, |name| match scope(at, name) {
                    Some(_) => flows.aliases.get(name),
                    None => aliases.get(name).copied(),
                })
            };
            for (name, &node) in &flows.shared {
                let node = start + node as usize;
                for (rank, name) in spell(name).into_iter().enumerate() {
                    let variable =
                        *variables.entry((scope(at, &name), name)).or_insert_with(|| {
                            self.node_count += 1;
                            self.node_count - 1
                        });
                    self.edges.push((variable, node, Edge::Shared));
                    // What a subclass sets doesn't reach its siblings through their base.
                    if rank == 0 {
                        self.edges.push((node, variable, Edge::Shared));
                    }
                }
            }
            let mut known = HashMap::default();
            for call in &flows.calls {
                let find = |name: String| functions.get(&(scope(at, &name), name)).copied();
                let callee = *known.entry(&call.callee).or_insert_with(|| {
                    spell(&call.callee)
                        .into_iter()
                        .find_map(|name| find(format!("{name}.__init__")).or_else(|| find(name)))
                });
                let result = start + call.result as usize;
                let Some((module, index)) = callee else {
                    for &(_, argument) in &call.arguments {
                        let argument = start + argument as usize;
                        self.edges.push((argument, result, Edge::Within(Transfer::Whole)));
                    }
                    continue;
                };
                self.callees.entry((at, call.function)).or_default().push((module, index));
                resolved.push((at, call, (module, index)));
            }
        }
        self.join_calls(modules, starts, &resolved, &is_returned);
    }

    /// `calls` has each call's module, the call, and its callee.
    fn join_calls(
        &mut self,
        modules: &[Module],
        starts: &[usize],
        calls: &[(usize, &Call, FunctionId)],
        is_returned: &[Option<Transfer>],
    ) {
        let function = |(module, index): FunctionId| &modules[module].flows.functions[index];
        let mut forwards_to: HashMap<FunctionId, Vec<FunctionId>> = HashMap::default();
        for &(at, call, callee) in calls {
            if call.arguments.iter().any(|it| matches!(it.0, Slot::Forwarded)) {
                forwards_to.entry((at, call.function)).or_default().push(callee);
            }
        }
        // The parameters that get an argument, also in the functions that `**kwargs` is passed on to.
        let reached = |call, callee: FunctionId, slot: &Slot| {
            let own = parameters::filled(function(callee), call, slot);
            let mut all = Vec::from_iter(own.into_iter().map(|node| (callee, node)));
            let mut next = 0;
            while let (Slot::Keyword(name), Some(&(holder, node))) = (slot, all.get(next)) {
                next += 1;
                if next <= limits::FLOW_SPELLINGS && parameters::is_kwargs(function(holder), node) {
                    for &to in
                        forwards_to.get(&holder).into_iter().flatten().take(limits::FLOW_SPELLINGS)
                    {
                        let nodes = parameters::by_keyword(function(to), name);
                        all.extend(nodes.into_iter().map(|node| (to, node)));
                    }
                }
            }
            all.into_iter().map(|(holder, node)| starts[holder.0] + node as usize)
        };
        let mut written = HashSet::default();
        for (module, start) in modules.iter().zip(starts) {
            written.extend(module.flows.written.iter().map(|&node| start + node as usize));
        }
        let is_content = self.leading_to(Vec::from_iter(written.iter().copied()), Vec::new());
        for &(at, call, callee) in calls {
            let (start, returned) =
                (starts[at], starts[callee.0] + function(callee).returned as usize);
            let result = start + call.result as usize;
            self.edges.push((returned, result, Edge::OutOfCall));
            let (mut file, mut contents) = (None, Vec::new());
            for (index, (slot, argument)) in call.arguments.iter().enumerate() {
                let argument = start + *argument as usize;
                for parameter in reached(call, callee, slot) {
                    self.edges.push((argument, parameter, Edge::IntoCall));
                    if let Some(transfer) = is_returned[parameter] {
                        self.edges.push((argument, result, Edge::Within(transfer)));
                    }
                    if !written.contains(&parameter) {
                        contents.extend(is_content[parameter].map(|transfer| (argument, transfer)));
                    } else if let Some(&Some(place)) = call.places.get(index) {
                        // The callee fills a file that the caller named.
                        file = Some(start + place as usize);
                        self.edges.push((parameter, start + place as usize, Edge::OutOfCall));
                    }
                }
            }
            for (content, transfer) in contents {
                self.edges.extend(file.map(|file| (content, file, Edge::Within(transfer))));
            }
        }
    }

    /// For each node, whether all of its value or an item can reach one of the ends.
    fn leading_to(&self, ends: Vec<usize>, more: Vec<(usize, usize)>) -> Vec<Option<Transfer>> {
        let mut backwards: Vec<_> = more.into_iter().map(|(from, to)| (to, from, false)).collect();
        for &(from, to, edge) in &self.edges {
            backwards.push((to, from, edge == Edge::Within(Transfer::Item)));
        }
        let adjacency = Adjacency::new(self.node_count, backwards.iter().map(|edge| edge.0));
        let mut reached = vec![None; self.node_count];
        for transfer in [Transfer::Whole, Transfer::Item] {
            let (mut seen, mut waiting) = (vec![false; self.node_count], ends.clone());
            while let Some(node) = waiting.pop() {
                if std::mem::replace(&mut seen[node], true) {
                    continue;
                }
                reached[node].get_or_insert(transfer);
                for &edge in adjacency.leaving(node) {
                    let (_, from, is_item) = backwards[edge];
                    if !is_item || transfer == Transfer::Item {
                        waiting.push(from);
                    }
                }
            }
        }
        reached
    }
}

impl<'a> Program<'a> {
    pub fn new(modules: Vec<Module<'a>>) -> Self {
        let (mut starts, mut node_count) = (Vec::new(), 0);
        for module in &modules {
            starts.push(node_count);
            node_count += module.flows.node_count as usize;
        }
        Self { modules, starts, graph: OnceCell::new() }
    }

    fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(&self.modules, &self.starts))
    }

    /// For each node, whether all of its value or an item can reach one of the ends.
    pub fn leading_to(&self, ends: Vec<usize>) -> Vec<Option<Transfer>> {
        self.graph().leading_to(ends, Vec::new())
    }

    pub fn spots(&self, kinds: &[SiteKind]) -> Vec<Spot<'a>> {
        let mut spots = Vec::new();
        for (module, Module { flows, .. }) in self.modules.iter().enumerate() {
            for site in flows.sites.iter().filter(|site| kinds.contains(&site.kind)) {
                spots.push(Spot { module, site, node: self.starts[module] + site.node as usize });
            }
        }
        spots
    }

    /// Each sink that data from a source reaches without a `barred` transfer, and its nearest source.
    pub fn links(
        &self,
        sources: &[Spot<'a>],
        sinks: &[SiteKind],
        barred: Option<Transfer>,
    ) -> Vec<(Spot<'a>, Spot<'a>)> {
        let sinks = self.spots(sinks);
        if sources.is_empty() || sinks.is_empty() {
            return Vec::new();
        }
        let graph = self.graph();
        // Data that entered a function as an argument must not come out at its other callers.
        let mut origins = vec![[None::<u32>; 2]; graph.node_count];
        let mut waiting: VecDeque<_> =
            sources.iter().zip(0..).map(|(source, at)| (source.node, false, at)).collect();
        while let Some((node, is_argument, source)) = waiting.pop_front() {
            let origin = &mut origins[node][usize::from(is_argument)];
            if origin.is_some() {
                continue;
            }
            *origin = Some(source);
            for &edge in graph.forwards.leaving(node) {
                let (_, to, edge) = graph.edges[edge];
                let is_argument = match edge {
                    Edge::Within(transfer) if Some(transfer) == barred => continue,
                    Edge::OutOfCall if is_argument => continue,
                    Edge::Within(_) => is_argument,
                    Edge::IntoCall => true,
                    Edge::OutOfCall | Edge::Shared => false,
                };
                waiting.push_back((to, is_argument, source));
            }
        }
        let mut links = Vec::new();
        for sink in sinks {
            if let Some(source) = origins[sink.node][0].or(origins[sink.node][1]) {
                links.push((sources[source as usize], sink));
            }
        }
        links
    }

    /// The functions that importing a module can run.
    pub fn run_on_import(&self) -> HashSet<FunctionId> {
        let importable = (0..self.modules.len()).filter(|&at| self.modules[at].is_importable);
        let mut waiting: Vec<FunctionId> = importable.map(|at| (at, 0)).collect();
        let mut running = HashSet::default();
        while let Some(function) = waiting.pop() {
            if running.insert(function) {
                waiting.extend(self.graph().callees.get(&function).into_iter().flatten());
            }
        }
        running
    }
}
