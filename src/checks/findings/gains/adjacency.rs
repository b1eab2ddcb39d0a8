//! The edges of a graph, listed by the node that they leave.

#[derive(Default)]
pub struct Adjacency {
    /// For each node, where its run in `edges` ends.
    ends: Vec<usize>,
    edges: Vec<usize>,
}

impl Adjacency {
    /// `origins` has the node that each edge leaves. This is a counting sort, and so stable.
    pub fn new(node_count: usize, origins: impl Iterator<Item = usize> + Clone) -> Self {
        let mut ends = vec![0; node_count];
        for node in origins.clone() {
            ends[node] += 1;
        }
        let mut total = 0;
        for end in &mut ends {
            let count = std::mem::replace(end, total);
            total += count;
        }
        let mut edges = vec![0; total];
        for (edge, node) in origins.enumerate() {
            edges[ends[node]] = edge;
            ends[node] += 1;
        }
        Self { ends, edges }
    }

    /// The places of the edges that leave a node, in their first order.
    pub fn leaving(&self, node: usize) -> &[usize] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.edges[start..self.ends[node]]
    }
}
