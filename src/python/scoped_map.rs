//! A map whose changes are undone when the scope that made them ends.

use foldhash::HashMap;

/// Leaving a scope costs as much as the changes made in it, however large the map is.
pub struct ScopedMap<'a, V> {
    values: HashMap<&'a str, V>,
    /// Each change, with the value that it replaced.
    changes: Vec<(&'a str, Option<V>)>,
}

pub struct ScopeStart(usize);

impl<'a, V> ScopedMap<'a, V> {
    pub fn new() -> Self {
        Self { values: HashMap::default(), changes: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        self.values.get(name)
    }

    pub fn insert(&mut self, name: &'a str, value: V) {
        self.changes.push((name, self.values.insert(name, value)));
    }

    pub fn remove(&mut self, name: &'a str) {
        if let Some(value) = self.values.remove(name) {
            self.changes.push((name, Some(value)));
        }
    }

    pub fn enter_scope(&self) -> ScopeStart {
        ScopeStart(self.changes.len())
    }

    pub fn leave_scope(&mut self, start: ScopeStart) {
        for (name, replaced) in self.changes.drain(start.0..).rev() {
            match replaced {
                Some(value) => self.values.insert(name, value),
                None => self.values.remove(name),
            };
        }
    }
}
