//! Which calls of one module's graph hand their data on, to another call or to their own caller.

use foldhash::{HashMap, HashSet};

use super::{Call, Flows, Node};

impl Flows {
    /// The nodes that data gets to from the starts, or comes from. It passes through every call.
    fn reach(&self, starts: impl Iterator<Item = Node>, is_backwards: bool) -> Vec<bool> {
        let passed = self.calls.iter().flat_map(|call| call.inputs().map(|it| (it, call.result)));
        let edges = self.edges.iter().map(|edge| (edge.0, edge.1)).chain(passed);
        let mut edges =
            Vec::from_iter(edges.map(|(a, b)| if is_backwards { (b, a) } else { (a, b) }));
        edges.sort_unstable();
        let (mut seen, mut waiting) =
            (vec![false; self.node_count as usize], Vec::from_iter(starts));
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut seen[node as usize], true) {
                let leaving = &edges[edges.partition_point(|edge| edge.0 < node)..];
                waiting.extend(leaving.iter().take_while(|it| it.0 == node).map(|it| it.1));
            }
        }
        seen
    }

    /// The calls whose result a function can return, or write to a file.
    pub fn returned_calls(&self) -> impl Iterator<Item = &Call> {
        let returned = self.functions.iter().map(|function| function.returned);
        let is_returned = self.reach(returned.chain(self.written.iter().copied()), true);
        self.calls.iter().filter(move |call| is_returned[call.result as usize])
    }

    /// The calls whose data another call can get, where one of the two is new.
    pub fn newly_joined(&self, is_new: impl Fn(&Call) -> bool) -> Vec<&Call> {
        let to_new =
            self.reach(self.calls.iter().filter(|it| is_new(it)).flat_map(Call::inputs), true);
        let to_any = self.reach(self.calls.iter().flat_map(Call::inputs), true);
        let used: HashSet<_> = self.edges.iter().map(|edge| edge.0).collect();
        let mut uses: HashMap<Node, usize> = HashMap::default();
        for &place in self.calls.iter().flat_map(|call| &call.places).flatten() {
            *uses.entry(place).or_default() += 1;
        }
        // Two spellings of one path are two places, with an edge between them.
        for (from, to, _) in &self.edges {
            if uses.contains_key(from) {
                uses.entry(*to).and_modify(|count| *count += 1);
            }
        }
        // As in `download(url, path); launch(path)`.
        let may_fill_a_file = |call: &Call| {
            !used.contains(&call.result) && call.places.iter().flatten().any(|it| uses[it] > 1)
        };
        let is_joined = |call: &&Call| {
            to_new[call.result as usize]
                || (is_new(call) && (to_any[call.result as usize] || may_fill_a_file(call)))
        };
        self.calls.iter().filter(is_joined).collect()
    }

    /// The calls that are given data from the results of these.
    pub fn fed_by(&self, sources: &[&Call]) -> impl Iterator<Item = &Call> {
        let filled = sources.iter().flat_map(|call| call.places.iter().flatten().copied());
        let is_fed = self.reach(sources.iter().map(|call| call.result).chain(filled), false);
        self.calls.iter().filter(move |call| call.inputs().any(|node| is_fed[node as usize]))
    }
}

impl Call {
    fn inputs(&self) -> impl Iterator<Item = Node> {
        self.arguments.iter().map(|argument| argument.1)
    }
}
