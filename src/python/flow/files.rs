//! Which file an expression names, so that what is written under one spelling of a path can be
//! read or run under another.

use ruff_python_ast::{Expr, InterpolatedStringElement};

use super::tracer::{Texts, Tracer};
use super::{Node, SiteKind, effects, texts};
use crate::limits;
use crate::packaging::file_name;
use crate::python::stdlib;
use crate::python::syntax::parsed::literal_text;

/// `./tool` is `tool`, and so is the `/tool` that follows a folder's variable.
fn normalized(path: &str) -> String {
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

/// Text such as `.py` ends the names of many files.
fn is_extension(text: &str) -> bool {
    text.starts_with('.') && !text.contains(['/', '\\'])
}

impl<'a> Tracer<'a> {
    /// The node of a path that is written as a literal.
    pub fn path(&mut self, at: &Expr, text: &'a str) -> Option<Node> {
        if matches!(file_name(text), "" | ".") {
            return None;
        }
        if let Some(&node) = self.paths.get(text) {
            return Some(node);
        }
        let node = self.site(SiteKind::FileName, at, file_name(text), Texts::default());
        self.paths.insert(text, node);
        Some(node)
    }

    /// Joins each path to those that are its end, as `tool` is of `/tmp/tool`: code can add the rest.
    pub fn join_paths(&mut self) {
        let long = self.paths.iter().filter(|(text, _)| text.contains(['/', '\\']));
        let mut long = Vec::from_iter(long.map(|(text, &node)| (node, normalized(text))));
        long.sort();
        let known: foldhash::HashMap<_, _> = long.iter().map(|it| (&*it.1, it.0)).collect();
        for (node, path) in &long {
            let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).take(limits::NAME_PARTS);
            for end in starts.chain([0]).map(|at| &path[at..]) {
                let others = [self.paths.get(end).copied(), known.get(end).copied()];
                for other in others.into_iter().filter(|it| *it != Some(*node)) {
                    self.connect(Some(*node), other);
                    self.connect(other, Some(*node));
                }
            }
        }
    }

    /// The files that a shell runs for a command such as `cd x && ./tool --quiet`.
    pub fn programs_in(&mut self, command: &'a Expr) -> Option<Node> {
        let text = literal_text(command).filter(|text| text.contains(' '))?;
        let mut all = None;
        for stage in text.split([';', '&', '|', '\n']) {
            let mut words = stage.split_whitespace().filter(|word| !word.starts_with('-'));
            let word = words.nth(texts::starts_interpreter(stage).into());
            let program = word.and_then(|word| self.path(command, word));
            all = self.join(all, program);
        }
        all
    }

    /// The variable or file that an expression stands for.
    pub fn place(&mut self, expr: &'a Expr) -> Option<Node> {
        match expr {
            Expr::Name(name) => Some(self.variable(&name.id, self.index.binding(name))),
            Expr::Attribute(_) => {
                let name = self.index.resolve_possible(expr)?;
                let is_own = !name.root().is_empty() && !stdlib::is_module(name.root());
                is_own.then(|| self.shared(name.into_string()))
            }
            Expr::StringLiteral(text) => self.paths.get(text.value.to_str()).copied(),
            Expr::FString(text) => match text.value.elements().last()? {
                InterpolatedStringElement::Interpolation(last) => self.place(&last.expression),
                InterpolatedStringElement::Literal(last) if is_extension(&last.value) => None,
                InterpolatedStringElement::Literal(last) => self.paths.get(&*last.value).copied(),
            },
            Expr::Subscript(item) => self.place(&item.value),
            Expr::BinOp(sum)
                if sum.op.is_add() && literal_text(&sum.right).is_some_and(is_extension) =>
            {
                None
            }
            Expr::BinOp(path) => self.place(&path.right),
            Expr::Call(call) => {
                let receiver = call.func.as_attribute_expr().map(|method| &*method.value);
                match self.index.last_name(&call.func)? {
                    "join" | "joinpath" | "Path" | "PurePath" | "str" | "fspath" | "expanduser"
                    | "expandvars" | "abspath" | "realpath" | "normpath" | "resolve"
                    | "absolute" | "as_posix" => {
                        self.place(call.arguments.args.last().or(receiver)?)
                    }
                    "open" | "fdopen" => {
                        let is_method = !effects::opens_its_argument(&self.dotted(&call.func));
                        let argument = call.arguments.find_argument_value("file", 0);
                        self.place(receiver.filter(|_| is_method).or(argument)?)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The place of a path or an open file, and then the places that it was made from.
    pub fn origins(&mut self, file: &'a Expr) -> Vec<Node> {
        let (mut all, mut next) = (Vec::new(), Some(file));
        while let Some(place) = next.and_then(|expr| self.place(expr)) {
            if all.contains(&place) || all.len() == limits::FLOW_SPELLINGS {
                break;
            }
            all.push(place);
            next = self.assigned.get(&place).copied().filter(|it| !it.is_subscript_expr());
        }
        all
    }

    pub fn write_file(&mut self, file: &'a Expr, content: Option<Node>) {
        for place in self.origins(file) {
            self.connect(content, Some(place));
            self.flows.written.push(place);
        }
    }
}
