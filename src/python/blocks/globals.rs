//! How a module binds each of its names, for telling whether moved code still means the same.

use std::collections::BTreeMap;

use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::encoding::digest;
use super::reader::BlockReader;
use super::{Assignment, Global};
use crate::python::semantic::{Binding, BindingKind, ScopeId};

impl BlockReader<'_> {
    pub(super) fn globals(&self) -> Vec<Global> {
        let mut globals = BTreeMap::<&str, Global>::new();
        for &id in &self.index.scope(ScopeId::MODULE).definitions {
            let binding = self.index.get(id);
            let is_import = matches!(binding.kind, BindingKind::Import(_));
            let import = self.index.target(binding).filter(|_| is_import).map(|it| it.as_str());
            let end = match binding.kind {
                BindingKind::Function(it) => it.end(),
                BindingKind::Class(it, _) => it.end(),
                BindingKind::Annotation(_) => continue,
                _ => binding.start,
            };
            let line = self.index.source.line(&TextRange::empty(binding.start)) - 1;
            let global = globals.entry(binding.name).or_insert_with(|| Global {
                name: binding.name.into(),
                statements: 0,
                import: import.map(Box::from),
                assignment: self.assignment(binding, line),
                lines: Vec::new(),
            });
            let hash =
                if is_import { digest(import) } else { self.syntax_between(binding.start, end) };
            global.statements = digest((global.statements, hash));
            global.import.take_if(|it| Some(&**it) != import);
            global.assignment.take_if(|_| !global.lines.is_empty());
            global.lines.push(line);
        }
        for &(id, _) in &self.index.set_by_functions {
            if let Some(assignment) =
                globals.get_mut(self.index.get(id).name).and_then(|it| it.assignment.as_mut())
            {
                assignment.is_constant = false;
            }
        }
        globals.into_values().collect()
    }

    /// Of the logical line that has `start`, and those up to `end`.
    fn syntax_between(&self, start: TextSize, end: TextSize) -> u64 {
        let [start, end] = [start, end].map(|at| self.running.partition_point(|line| line.0 <= at));
        self.running[start.saturating_sub(1)..end].iter().fold(0, |all, line| digest((all, line.1)))
    }

    fn assignment(&self, binding: &Binding, line: u32) -> Option<Assignment> {
        let BindingKind::Assignment { value: Some(value), .. } = binding.kind else { return None };
        let module = &self.blocks[0];
        let first = module.lines.partition_point(|it| it.physical.end <= line);
        let is_alone = module.lines.get(first + 1).is_none_or(|next| next.physical.start > line);
        let reads =
            module.reads_of(first).filter(|&name| self.free_names[name].spelling() != binding.name);
        let reads = reads.map(|name| name as u32).collect();
        (is_alone && !self.index.guard_of(binding).is_nested)
            .then(|| Assignment { is_constant: is_constant(value), reads })
    }
}

fn is_constant(value: &Expr) -> bool {
    match value {
        Expr::Tuple(items) => items.iter().all(is_constant),
        Expr::UnaryOp(it) => is_constant(&it.operand),
        Expr::BinOp(it) => is_constant(&it.left) && is_constant(&it.right),
        _ => value.is_literal_expr(),
    }
}
