//! The modules that importing a module runs in turn.

use ruff_python_ast::Stmt;

use super::semantic::{Runs, SemanticIndex};
use super::syntax::parsed::blocks;

#[derive(Default)]
pub struct Imported {
    /// Each absolute name, with whether it is always imported. `from a import b` gives `a.b`.
    pub modules: Vec<(String, bool)>,
    /// The absolute imports that stand in no other statement, as source that keeps their lines.
    pub plain_source: String,
}

impl<'a> SemanticIndex<'a> {
    pub fn imported(&self) -> Imported {
        let mut imported = Imported::default();
        self.add_imported(self.source.body, true, &mut imported.modules);
        let mut line = 1;
        for statement in self.source.body {
            let is_absolute = statement.as_import_from_stmt().is_some_and(|it| it.level == 0);
            if is_absolute || statement.is_import_stmt() {
                let (start, text) = (self.source.line(statement), self.source.text_of(statement));
                imported.plain_source += &"\n".repeat(start.saturating_sub(line) as usize);
                imported.plain_source += text;
                imported.plain_source += ";";
                line = start + text.matches('\n').count() as u32;
            }
        }
        imported
    }

    fn add_imported(&self, body: &'a [Stmt], is_run: bool, modules: &mut Vec<(String, bool)>) {
        for statement in body {
            let guard = self.guard(statement);
            let is_sure = is_run && guard.runs == Runs::Always && !guard.catches_import_errors;
            match statement {
                _ if guard.runs > Runs::Maybe => {}
                Stmt::Import(import) => {
                    modules.extend(import.names.iter().map(|it| (it.name.to_string(), is_sure)));
                }
                Stmt::ImportFrom(import) => {
                    let from = self.source.module_of(import);
                    let names = import.names.iter().map(|it| format!("{from}.{}", it.name));
                    modules.extend(names.map(|name| (name, is_sure)));
                }
                Stmt::ClassDef(class) => self.add_imported(&class.body, is_sure, modules),
                // A module's own `__getattr__` imports the parts that it loads lazily.
                Stmt::FunctionDef(function) if is_run && &function.name == "__getattr__" => {
                    self.add_imported(&function.body, false, modules);
                }
                _ => blocks(statement).for_each(|body| self.add_imported(body, is_sure, modules)),
            }
        }
    }
}
