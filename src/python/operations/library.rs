//! The functions of the standard library that import, name or call something for their caller.

use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;

use super::calls::name_start;
use super::expressions::is_dotted;
use super::reader::OperationReader;
use super::values::Value;
use super::{Action, Call};
use crate::python::ModuleName;
use crate::python::syntax::parsed::literal_text;

impl OperationReader<'_> {
    /// Reads the arguments and gives the result, if the callee is such a function.
    pub fn library_call(&mut self, call: &ExprCall, callee: Value) -> Option<Value> {
        let (arguments, keywords) = (&*call.arguments.args, &*call.arguments.keywords);
        let function = match self.builtin(&call.func) {
            Some(name) => ("builtins", name),
            None => self.last_names(callee),
        };
        match (function, arguments) {
            (("importlib", "import_module"), [name, package @ ..]) => {
                let package = package.first().or(keywords.first().map(|it| &it.value));
                let module = absolute(literal_text(name)?, package.and_then(literal_text))?;
                Some(Value::Operation(self.emit(Action::Import(module), name.start())))
            }
            (("builtins", "__import__"), [name]) if keywords.is_empty() => {
                let module = absolute(literal_text(name)?, None)?;
                self.emit(Action::Import(module), name.start());
                Some(Value::Unknown)
            }
            (("typing", "cast"), [class, subject]) => {
                self.value(subject);
                // An argument is evaluated even where annotations are not.
                let postpones = std::mem::take(&mut self.postpones_annotations);
                let value = self.annotation(class, true);
                self.postpones_annotations = postpones;
                Some(value)
            }
            (("patch", "object"), [owner, Expr::StringLiteral(name), rest @ ..])
                if call.arguments.find_keyword("create").is_none() =>
            {
                let owner = self.value(owner);
                self.attribute(owner, None, &name.value.to_str().into(), name.start());
                self.arguments(rest, keywords);
                Some(Value::Unknown)
            }
            (("functools", "partial"), [function, rest @ ..]) => {
                let callee = self.value(function).operation();
                let given = self.arguments(rest, keywords).0;
                if let Some(callee) = callee {
                    // The later call may add anything.
                    let call = Call { callee, has_star: true, has_double_star: true, ..given };
                    self.emit(Action::Call(call), name_start(function));
                }
                Some(Value::Unknown)
            }
            // Code asks for a signature to learn what this version takes.
            (("inspect", "signature" | "getfullargspec" | "getargspec"), _) => {
                self.arguments(arguments, keywords);
                Some(Value::FEATURE)
            }
            _ => None,
        }
    }
}

/// The module that `import_module(name, package)` imports.
fn absolute(name: &str, package: Option<&str>) -> Option<String> {
    let rest = name.trim_start_matches('.');
    let module = match name.len() - rest.len() {
        0 => name.into(),
        level => ModuleName { dotted: package?.into(), is_package: true }
            .absolute(level as u32, Some(rest).filter(|it| !it.is_empty())),
    };
    is_dotted(&module).then_some(module)
}
