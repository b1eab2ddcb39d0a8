//! The file that an expression names, if it starts from `__file__` or from a package's resources.

use std::cell::Cell;
use std::collections::BTreeMap;

use ruff_python_ast::{self as ast, Expr, ExprCall, Operator, Stmt, StmtFunctionDef};

use super::semantic::{BindingId, BindingKind, SemanticIndex, number};

/// Variables can stand for each other. One expression is followed through this many parts.
const MOST_PARTS: usize = 64;
/// No system opens a longer path.
const LONGEST_PATH: usize = 4096;
/// Stands for the name of a module's own file.
pub const OWN_FILE: &str = "__file__";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DataPath {
    /// The dotted name of a package, or of a module that stands for the folder that it is in.
    pub anchor: String,
    /// From that folder, with any `.` and `..` left in.
    pub relative: String,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Value {
    Text(String),
    Path(DataPath),
}

/// What is known of parameters, and of the targets of `with`.
pub(super) type Arguments = BTreeMap<BindingId, Value>;

impl Value {
    fn folder(anchor: &str) -> Self {
        Self::Path(DataPath { anchor: anchor.to_owned(), relative: ".".to_owned() })
    }

    pub fn into_path(self) -> Option<DataPath> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    /// As `+` does. The name of the anchor's folder isn't known, so nothing can lengthen it.
    fn plus(mut self, end: &str) -> Option<Self> {
        let text = match &mut self {
            Self::Path(it) if it.relative.ends_with('.') && !end.starts_with('/') => return None,
            Self::Path(DataPath { relative: text, .. }) | Self::Text(text) => text,
        };
        *text += end;
        (text.len() <= LONGEST_PATH).then_some(self)
    }

    /// As `os.path.join` does, which starts again at an absolute path.
    fn join(self, next: Self) -> Option<Self> {
        match next {
            Self::Text(name) if !name.starts_with('/') => self.plus("/")?.plus(&name),
            _ => Some(next),
        }
    }

    fn parent(self) -> Option<Self> {
        Self::Path(self.into_path()?).plus("/..")
    }
}

pub(super) struct Paths<'i, 'a> {
    index: &'i SemanticIndex<'a>,
    arguments: &'i Arguments,
    parts_left: Cell<usize>,
}

impl<'i, 'a> Paths<'i, 'a> {
    pub fn new(index: &'i SemanticIndex<'a>, arguments: &'i Arguments) -> Self {
        Self { index, arguments, parts_left: MOST_PARTS.into() }
    }

    pub fn value(&self, expr: &Expr) -> Option<Value> {
        self.parts_left.set(self.parts_left.get().checked_sub(1)?);
        match expr {
            Expr::StringLiteral(it) => Value::Text(String::new()).plus(it.value.to_str()),
            Expr::FString(it) => self.formatted(it),
            Expr::Name(name) => self.variable(name),
            Expr::Call(call) => self.call(call),
            Expr::BinOp(it) if it.op == Operator::Div => {
                self.value(&it.left)?.join(self.value(&it.right)?)
            }
            Expr::BinOp(it) if it.op == Operator::Add => {
                self.value(&it.left)?.plus(&self.text(&it.right)?)
            }
            Expr::Attribute(it) => match it.attr.as_str() {
                "parent" => self.value(&it.value)?.parent(),
                "__file__" => Value::folder(&self.module(&it.value)?).plus("/")?.plus(OWN_FILE),
                "sep" if self.index.root_module(expr) == Some("os") => {
                    Some(Value::Text("/".into()))
                }
                "pardir" => Some(Value::Text("..".into())),
                _ => None,
            },
            Expr::Subscript(it) => self.item(&it.value, number(&it.slice)?),
            _ => None,
        }
    }

    fn text(&self, expr: &Expr) -> Option<String> {
        if let Value::Text(text) = self.value(expr)? { Some(text) } else { None }
    }

    fn variable(&self, name: &ast::ExprName) -> Option<Value> {
        let own = self.index.source.name;
        let Some(id) = self.index.binding(name) else {
            return match name.id.as_str() {
                "__file__" => Value::folder(&own.dotted).plus("/")?.plus(OWN_FILE),
                "__name__" => Some(Value::Text(own.dotted.clone())),
                "__package__" => Some(Value::Text(own.absolute(1, None))),
                _ => None,
            };
        };
        let mut set_by_functions = self.index.set_by_functions.iter();
        match self.index.get(id).kind {
            _ if set_by_functions.any(|&(it, _)| self.index.get(it).name == name.id) => None,
            BindingKind::Assignment { value, .. } => self.value(value?),
            _ => self.arguments.get(&id).cloned(),
        }
    }

    fn formatted(&self, string: &ast::ExprFString) -> Option<Value> {
        let [ast::FStringPart::FString(string)] = string.value.as_slice() else { return None };
        let mut parts = string.elements.iter().map(|element| match element {
            ast::InterpolatedStringElement::Literal(it) => Some(Value::Text(it.value.to_string())),
            ast::InterpolatedStringElement::Interpolation(it) => {
                let is_plain = it.format_spec.is_none() && it.conversion.is_none();
                self.value(&it.expression).filter(|_| is_plain)
            }
        });
        let first = parts.next()??;
        parts.try_fold(first, |whole, part| match part? {
            Value::Text(text) => whole.plus(&text),
            Value::Path(_) => None,
        })
    }

    /// `path.parents[1]`, `os.path.split(path)[0]` or `__path__[0]`.
    fn item(&self, owner: &Expr, place: u32) -> Option<Value> {
        match owner {
            Expr::Attribute(it) if &it.attr == "parents" => {
                (0..=place).try_fold(self.value(&it.value)?, |path, _| path.parent())
            }
            _ if place > 0 => None,
            Expr::Attribute(it) if &it.attr == "__path__" => {
                Some(Value::folder(&self.module(&it.value)?))
            }
            Expr::Name(it) if it.id == "__path__" && self.index.binding(it).is_none() => {
                Some(Value::folder(self.index.own_name()))
            }
            Expr::Call(it) if self.index.resolve(&it.func)?.as_str() == "os.path.split" => {
                self.value(it.arguments.args.first()?)?.parent()
            }
            _ => None,
        }
    }

    /// The dotted name of what an import bound.
    fn module(&self, expr: &Expr) -> Option<String> {
        let mut first = expr;
        while let Expr::Attribute(it) = first {
            first = &it.value;
        }
        let binding = self.index.get(self.index.binding(first.as_name_expr()?)?);
        let is_import = matches!(binding.kind, BindingKind::Import(_));
        Some(self.index.resolve(expr).filter(|_| is_import)?.into_string())
    }

    fn joined(&self, start: Value, rest: &[Expr]) -> Option<Value> {
        rest.iter().try_fold(start, |path, part| path.join(self.value(part)?))
    }

    /// What a call gives, if it only works out a path.
    pub fn call(&self, call: &ExprCall) -> Option<Value> {
        let arguments = &*call.arguments.args;
        let first = || self.value(arguments.first()?);
        if let Some(function) = self.own_function(call) {
            return self.returned(function, call);
        }
        if let Expr::Attribute(method) = &*call.func {
            let receiver = || self.value(&method.value);
            match method.attr.as_str() {
                "absolute" | "as_posix" | "resolve" => return receiver(),
                "joinpath" => return self.joined(receiver()?, arguments),
                "with_name" => return receiver()?.parent()?.join(first()?),
                _ => {}
            }
        }
        let callee = self.index.resolve(&call.func)?;
        match callee.as_str().replace("importlib_resources", "importlib.resources").as_str() {
            "os.path.join" | "pathlib.Path" | "pathlib.PurePath" => {
                self.joined(first()?, &arguments[1..])
            }
            "os.path.dirname" => match first()? {
                Value::Path(path) if path.relative.ends_with('/') => Some(Value::Path(path)),
                path => path.parent(),
            },
            "os.path.abspath" | "os.path.normpath" | "os.path.realpath" | "os.fspath" | "str" => {
                first()
            }
            "importlib.resources.as_file" => first(),
            "importlib.resources.files" if call.arguments.is_empty() => {
                Some(Value::folder(self.index.own_name()))
            }
            "importlib.resources.files"
            | "importlib.resources.path"
            | "pkg_resources.resource_filename" => self.in_package(arguments),
            _ => None,
        }
    }

    /// The file that a call such as `pkgutil.get_data(package, name)` reads or asks about.
    pub fn resource(&self, callee: &str, call: &ExprCall) -> Option<DataPath> {
        let arguments = &*call.arguments.args;
        let arguments = match callee.rsplit_once('.')? {
            ("pkgutil", "get_data") => arguments,
            ("pkg_resources", name) if name.starts_with("resource_") => arguments,
            ("importlib.resources" | "importlib_resources", name) => match name {
                // A third argument is the encoding, unless a keyword gives that.
                "open_text" | "read_text" if call.arguments.find_keyword("encoding").is_none() => {
                    arguments.get(..2)?
                }
                "is_resource" | "open_binary" | "open_text" | "read_binary" | "read_text" => {
                    arguments
                }
                _ => return None,
            },
            _ => return None,
        };
        self.in_package(arguments)?.into_path()
    }

    /// A package, by its name or as a module, and then names inside it.
    fn in_package(&self, arguments: &[Expr]) -> Option<Value> {
        let (package, names) = arguments.split_first()?;
        let package = self.text(package).or_else(|| self.module(package))?;
        names
            .iter()
            .try_fold(Value::folder(&package), |path, name| path.plus("/")?.plus(&self.text(name)?))
    }

    /// The module's function that a call runs, unless a decorator may have changed what it does.
    pub fn own_function(&self, call: &ExprCall) -> Option<&'a StmtFunctionDef> {
        let binding = self.index.get(self.index.binding(call.func.as_name_expr()?)?);
        let BindingKind::Function(function) = binding.kind else { return None };
        let mut names =
            function.decorator_list.iter().map(|it| self.index.callee_name(&it.expression));
        names.all(|name| matches!(name, "cache" | "lru_cache")).then_some(function)
    }

    pub fn arguments(&self, function: &StmtFunctionDef, call: &ExprCall) -> Arguments {
        let is_unpacked = call.arguments.args.iter().any(Expr::is_starred_expr)
            || call.arguments.keywords.iter().any(|it| it.arg.is_none());
        let all = &function.parameters;
        let positional = all.posonlyargs.iter().chain(&all.args).zip(0..);
        let parameters = positional.chain(all.kwonlyargs.iter().map(|it| (it, usize::MAX)));
        let known =
            parameters.take(MOST_PARTS).filter(|_| !is_unpacked).filter_map(|(it, place)| {
                let given = call.arguments.find_argument_value(it.name(), place).or(it.default())?;
                Some((self.index.made_by(it.name())?, self.value(given)?))
            });
        known.collect()
    }

    /// What a function gives that only assigns and then returns.
    fn returned(&self, function: &StmtFunctionDef, call: &ExprCall) -> Option<Value> {
        let (Stmt::Return(last), before) = function.body.split_last()? else { return None };
        let is_plain = |it: &Stmt| match it {
            Stmt::Expr(it) => it.value.is_string_literal_expr(),
            _ => it.is_assign_stmt() || it.is_ann_assign_stmt(),
        };
        if before.len() > MOST_PARTS || !before.iter().all(is_plain) {
            return None;
        }
        let arguments = self.arguments(function, call);
        let inner = Paths { arguments: &arguments, parts_left: self.parts_left.clone(), ..*self };
        let value = inner.value(last.value.as_deref()?);
        self.parts_left.set(inner.parts_left.get());
        value
    }
}
