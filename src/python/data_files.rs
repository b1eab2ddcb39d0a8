//! What a module does with the files that are installed beside its code.
//!
//! The module's body and each function are walked once. A function that the module calls by name is
//! walked again with those arguments, so `load("a.json")` is a read of `a.json`.

use foldhash::{HashMap, HashSet};
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{ExceptHandler, Expr, ExprCall, Stmt, StmtFunctionDef};
use ruff_text_size::TextSize;

use super::data_paths::{Arguments, DataPath, Paths, Value};
use super::semantic::{Runs, SemanticIndex, written_name};
use super::stdlib::KnownClass;
use super::syntax::parsed::literal_text;

/// A function is walked for at most this many sets of arguments.
const MOST_WALKS: usize = 64;
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "open", "io.open", "codecs.open", "bz2.open", "gzip.open", "lzma.open", "tarfile.open",
    "tokenize.open", "zipfile.ZipFile", "gzip.GzipFile",
];
#[rustfmt::skip]
const LOADERS: &[&str] = &[
    "os.listdir", "os.scandir", "numpy.load", "numpy.loadtxt", "pandas.read_csv", "pandas.read_json",
];
/// After one of these, the code knows whether the file is there, or has made its folder.
#[rustfmt::skip]
const TESTS: &[&str] = &[
    "access", "exists", "is_dir", "is_file", "is_resource", "isdir", "isfile", "lexists",
    "makedirs", "mkdir", "resource_exists", "resource_isdir",
];

#[derive(Debug, Clone)]
pub struct FileUse {
    pub path: DataPath,
    pub kind: UseKind,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UseKind {
    /// A read that fails if the file is missing.
    Read { is_on_import: bool },
    /// A test of whether it exists. That covers all that is inside a folder.
    Tested,
    /// It is written, or given to code that may write it.
    Other,
}

/// False only if the text has no way to name a file of its own package.
pub fn may_use_files(text: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    ["__file__", "__path__", "pkgutil", "pkg_resources"].into_iter().any(has)
        || (has("importlib") && has("resources"))
}

impl SemanticIndex<'_> {
    pub(in crate::python) fn file_uses(&self) -> Vec<FileUse> {
        if !may_use_files(self.source.text.as_bytes()) {
            return Vec::new();
        }
        let mut reader = FileReader {
            index: self,
            walk: Walk { is_on_import: true, ..Walk::default() },
            is_handled: false,
            is_tested: false,
            pending: Vec::new(),
            walked: HashMap::default(),
            calls: HashSet::default(),
            found: Vec::new(),
        };
        for statement in self.source.body {
            (reader.is_tested, reader.walk.is_on_import) = (false, true);
            reader.visit_stmt(statement);
        }
        while let Some(walk) = reader.pending.pop() {
            let body = walk.function.map_or(&[][..], |function| &function.body);
            (reader.walk, reader.is_tested) = (walk, false);
            reader.visit_body(body);
        }
        // A function whose every call here is guarded is expected to fail at times.
        let FileReader { calls, found, .. } = reader;
        let is_excused = |at| calls.contains(&(at, true)) && !calls.contains(&(at, false));
        let kept = found.into_iter().filter(|(function, it)| {
            !matches!(it.kind, UseKind::Read { .. }) || !function.is_some_and(is_excused)
        });
        kept.map(|(_, it)| it).collect()
    }
}

/// One pass over a function's body, or the module's.
#[derive(Default)]
struct Walk<'a> {
    function: Option<&'a StmtFunctionDef>,
    arguments: Arguments,
    /// Whether an import of the module surely gets to the point that the walk is at.
    is_on_import: bool,
}

struct FileReader<'i, 'a> {
    index: &'i SemanticIndex<'a>,
    walk: Walk<'a>,
    is_handled: bool,
    /// Whether the function, or the module's statement, has tested for any file so far.
    is_tested: bool,
    pending: Vec<Walk<'a>>,
    /// The walks of each function so far, by where it starts.
    walked: HashMap<TextSize, Vec<(Arguments, bool)>>,
    /// The functions that are called, each with whether the call is guarded.
    calls: HashSet<(TextSize, bool)>,
    /// Each with the function that it is in.
    found: Vec<(Option<TextSize>, FileUse)>,
}

impl<'a> FileReader<'_, 'a> {
    fn paths(&self) -> Paths<'_, 'a> {
        Paths::new(self.index, &self.walk.arguments)
    }

    fn path(&self, expr: &Expr) -> Option<DataPath> {
        self.paths().value(expr)?.into_path()
    }

    fn schedule(&mut self, function: &'a StmtFunctionDef, arguments: Arguments, on_import: bool) {
        let walked = self.walked.entry(function.range.start()).or_default();
        let key = (arguments, on_import);
        if walked.len() < MOST_WALKS && !walked.contains(&key) {
            let (function, arguments) = (Some(function), key.0.clone());
            self.pending.push(Walk { function, arguments, is_on_import: on_import });
            walked.push(key);
        }
    }

    fn note(&mut self, path: Option<DataPath>, kind: UseKind, call: &ExprCall) {
        let function = self.walk.function.map(|it| it.range.start());
        let line = self.index.source.line(call);
        self.found.extend(path.map(|path| (function, FileUse { path, kind, line })));
    }

    fn call(&mut self, call: &'a ExprCall) {
        let is_guarded = self.is_handled || self.is_tested;
        if let Some(function) = self.paths().own_function(call) {
            self.calls.insert((function.range.start(), is_guarded));
            let runs_now = !function.is_async && !self.index.scope_of(function).yields;
            let arguments = self.paths().arguments(function, call);
            if !is_guarded {
                self.schedule(function, arguments, self.walk.is_on_import && runs_now);
            }
            return;
        }
        let callee = self.index.resolve(&call.func);
        let callee = callee.as_ref().map_or("", |it| it.as_str());
        let name = self.index.last_name(&call.func).unwrap_or_default();
        let receiver = call.func.as_attribute_expr().and_then(|it| self.path(&it.value));
        let first = call.arguments.find_argument_value("file", 0).and_then(|it| self.path(it));
        let resource = self.paths().resource(callee, call);
        if TESTS.contains(&name) {
            self.is_tested = true;
            return self.note(resource.or(receiver).or(first), UseKind::Tested, call);
        }
        if self.paths().call(call).is_some() {
            return;
        }
        let only_reads = |place| {
            let mode = call.arguments.find_argument_value("mode", place);
            mode.is_none_or(|it| literal_text(it).is_some_and(|it| it.starts_with('r')))
        };
        let read = match name {
            _ if resource.is_some() => resource,
            "read_text" | "read_bytes" | "iterdir" if receiver.is_some() => receiver.clone(),
            "open" if receiver.is_some() => receiver.clone().filter(|_| only_reads(0)),
            _ if OPENERS.contains(&callee) => first.filter(|_| only_reads(1)),
            _ => first.filter(|_| LOADERS.contains(&callee)),
        };
        if read.is_none() {
            self.note(receiver, UseKind::Other, call);
            let keywords = call.arguments.keywords.iter().map(|it| &it.value);
            for argument in call.arguments.args.iter().chain(keywords) {
                self.note(self.path(argument), UseKind::Other, call);
            }
        } else if !is_guarded {
            self.note(read, UseKind::Read { is_on_import: self.walk.is_on_import }, call);
        }
    }

    fn handled(&mut self, is_handled: bool, visit: impl FnOnce(&mut Self)) {
        let outer = self.is_handled;
        self.is_handled |= is_handled;
        visit(self);
        self.is_handled = outer;
    }

    fn perhaps(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.walk.is_on_import);
        visit(self);
        self.walk.is_on_import = outer;
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                self.visit_parameters(&function.parameters);
                self.schedule(function, Arguments::new(), false);
            }
            Stmt::Try(it) => {
                let handlers = || it.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
                let catches = handlers().flat_map(|it| self.index.caught_by(it)).any(covers_read);
                self.handled(catches, |reader| reader.visit_body(&it.body));
                // A handler's read is a fallback, as for a checkout that isn't installed.
                self.handled(true, |reader| handlers().for_each(|it| reader.visit_body(&it.body)));
                self.handled(catches, |reader| reader.visit_body(&it.orelse));
                self.visit_body(&it.finalbody);
            }
            Stmt::With(it) => {
                let mut catches = false;
                for item in &it.items {
                    let manager = &item.context_expr;
                    self.handled(catches, |reader| reader.visit_expr(manager));
                    catches |= self.index.suppressed_by(manager).into_iter().any(covers_read);
                    let target = item.optional_vars.as_deref().and_then(Expr::as_name_expr);
                    let target = target.and_then(|it| self.index.made_by(it));
                    let path = self.path(manager).map(Value::Path);
                    self.walk.arguments.extend(target.zip(path));
                }
                self.handled(catches, |reader| reader.visit_body(&it.body));
            }
            _ => walk_stmt(self, statement),
        }
    }
}

impl<'a> Visitor<'a> for FileReader<'_, 'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match self.index.guard(statement).runs {
            Runs::Always => self.statement(statement),
            Runs::Maybe => self.perhaps(|reader| reader.statement(statement)),
            _ => return,
        }
        if self.walk.function.is_some() && may_return(statement) {
            self.walk.is_on_import = false;
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                self.perhaps(|reader| reader.visit_expr(&choice.body));
                self.perhaps(|reader| reader.visit_expr(&choice.orelse));
            }
            Expr::BoolOp(_) | Expr::Lambda(_) | Expr::Generator(_) => {
                self.perhaps(|reader| walk_expr(reader, expr));
            }
            _ => walk_expr(self, expr),
        }
        if let Expr::Call(call) = expr {
            // `self.exists()` is no use of a path, but may well test for one.
            self.is_tested |= written_name(&call.func).ends_with("exists");
            self.call(call);
        }
    }
}

fn may_return(statement: &Stmt) -> bool {
    statement.is_return_stmt() || super::syntax::parsed::blocks(statement).flatten().any(may_return)
}

/// Whether catching this covers a missing file. An exception that isn't built in could stand for any.
fn covers_read(exception: &str) -> bool {
    matches!(exception, "FileNotFoundError" | "OSError" | "IOError" | "EnvironmentError")
        || matches!(exception, "Exception" | "BaseException")
        || KnownClass::named(exception).is_none()
}
