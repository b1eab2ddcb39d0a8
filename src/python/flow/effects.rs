//! What a call does with its arguments, and what its result is made of.

use ruff_python_ast::{CmpOp, Expr, ExprCall};

use super::expressions::leading_text;
use super::tracer::{Texts, Tracer};
use super::{Call, Node, SiteKind, Slot, Transfer, texts};
use crate::python::risky_calls::{Effect, effect};
use crate::python::syntax::parsed::literal_text;
use crate::python::{last_part, stdlib, top_level};

pub fn opens_its_argument(dotted: &str) -> bool {
    matches!(dotted, "open" | "io.open" | "codecs.open" | "os.open" | "os.fdopen")
}

/// Whether a test keeps only the keys that it names, as a program does to read its own settings.
pub fn picks_by_name(test: &Expr) -> bool {
    match test {
        Expr::Call(call) => call.func.as_attribute_expr().is_some_and(|method| {
            matches!(method.attr.as_str(), "startswith" | "endswith" | "match")
        }),
        Expr::Compare(compare) => {
            !compare.left.is_string_literal_expr()
                && matches!(&*compare.ops, [CmpOp::Eq | CmpOp::In])
        }
        Expr::BoolOp(both) => both.values.iter().any(picks_by_name),
        _ => false,
    }
}

/// One call, with its parts already visited.
struct Visited<'a> {
    call: &'a ExprCall,
    callee: String,
    receiver: Option<Node>,
    arguments: Vec<(Slot, Node)>,
    texts: Texts,
}

impl Visited<'_> {
    fn position(&self, wanted: usize) -> Option<Node> {
        let mut all = self.arguments.iter();
        all.find(|(slot, _)| matches!(slot, Slot::Position(at) if *at == wanted)).map(|it| it.1)
    }

    fn keyword(&self, names: &[&str]) -> Option<Node> {
        let mut all = self.arguments.iter();
        all.find(|(slot, _)| matches!(slot, Slot::Keyword(name) if names.contains(&&**name)))
            .map(|it| it.1)
    }

    /// The words of a command that is written as a list.
    fn words(&self) -> Option<&[Expr]> {
        Some(&self.call.arguments.args.first()?.as_list_expr()?.elts)
    }
}

impl<'a> Tracer<'a> {
    pub fn call(&mut self, call: &'a ExprCall) -> Option<Node> {
        let visited = self.visit_parts(call);
        let callee = visited.callee.as_str();
        match effect(callee) {
            Some(Effect::Network) => return Some(self.request(&visited)),
            Some(Effect::Process) => return self.process(&visited),
            Some(Effect::RunsCode)
                if call.arguments.args.first().is_some_and(Expr::is_literal_expr) => {}
            Some(Effect::RunsCode) => {
                _ = self.sink(SiteKind::RunAsCode, &visited, visited.position(0))
            }
            Some(Effect::LoadsSource) => {
                self.sink(SiteKind::RunAsCode, &visited, visited.position(1));
                return self.other_call(visited);
            }
            Some(Effect::LoadsLibrary) => {
                let all = self.all_arguments(&visited);
                self.sink(SiteKind::LoadedAsLibrary, &visited, all);
            }
            Some(Effect::Decodes) => {
                let decoded = Some(self.site(SiteKind::Decoded, call, callee, visited.texts));
                let encoded = self.all_arguments(&visited);
                return self.join(decoded, encoded);
            }
            None => return self.other_call(visited),
        }
        None
    }

    fn visit_parts(&mut self, call: &'a ExprCall) -> Visited<'a> {
        let texts_before = self.texts;
        let mut callee = self.dotted(&call.func);
        // A client that is kept in an attribute is known by its class.
        if let Some((owner, method)) = callee.rsplit_once('.')
            && let Some(class) = self.flows.aliases.get(owner).and_then(|all| all.first())
            && effect(&format!("{class}.{method}")) == Some(Effect::Network)
        {
            callee = format!("{class}.{method}");
        }
        let receiver = match &*call.func {
            Expr::Attribute(method) => match method.attr.as_str() {
                "get" | "pop" | "setdefault" | "update" | "keys" | "clear" => {
                    self.item_of(&method.value)
                }
                _ => self.value(&method.value),
            },
            Expr::Name(name) => {
                let local = self.index.binding(name).filter(|&id| !self.is_shared(id));
                local.map(|id| self.variable(&name.id, Some(id)))
            }
            other => self.value(other),
        };
        let mut arguments = Vec::new();
        for (at, argument) in call.arguments.args.iter().enumerate() {
            arguments.extend(self.value(argument).map(|node| (Slot::Position(at), node)));
        }
        for keyword in &call.arguments.keywords {
            let (name, sites) = (keyword.arg.as_deref().unwrap_or("**"), self.flows.sites.len());
            let value = self.value(&keyword.value);
            if name == "env" && effect(&callee) == Some(Effect::Process) {
                // A child would have inherited the environment anyway.
                let mut added = self.flows.sites.split_off(sites);
                added.retain(|site| site.kind != SiteKind::Environment);
                self.flows.sites.append(&mut added);
            } else {
                arguments.extend(value.map(|node| (Slot::Keyword(name.to_owned()), node)));
            }
        }
        Visited { call, callee, receiver, arguments, texts: self.texts.since(texts_before) }
    }

    fn all_arguments(&mut self, visited: &Visited) -> Option<Node> {
        visited.arguments.iter().fold(None, |all, &(_, node)| self.join(all, Some(node)))
    }

    fn sink(&mut self, kind: SiteKind, visited: &Visited, value: Option<Node>) -> Node {
        let node = self.site(kind, visited.call, &visited.callee, visited.texts);
        self.connect(value, Some(node));
        node
    }

    fn request(&mut self, visited: &Visited<'a>) -> Node {
        let sent = self.sink(SiteKind::Sent, visited, None);
        for (slot, node) in &visited.arguments {
            let keyword = if let Slot::Keyword(name) = slot { name.as_str() } else { "" };
            match keyword {
                "headers" | "auth" | "cookies" => {
                    self.sink(SiteKind::SentHeader, visited, Some(*node));
                }
                "proxies" | "proxy" | "verify" | "cert" | "context" | "timeout" | "key_file"
                | "cert_file" => {}
                _ => self.connect(Some(*node), Some(sent)),
            }
        }
        let arguments = &visited.call.arguments.args;
        if let Some(mut address) = arguments.first() {
            if let Expr::Tuple(pair) = address {
                address = pair.elts.first().unwrap_or(address);
            }
            if let Some(host) = literal_text(address).filter(|text| texts::is_remote_host(text)) {
                let host =
                    self.site(SiteKind::Host, address, &host.to_lowercase(), Texts::default());
                self.connect(Some(host), Some(sent));
            }
        }
        let fetched = self.site(SiteKind::Fetched, visited.call, &visited.callee, visited.texts);
        if visited.callee.ends_with("urlretrieve")
            && let Some(path) = visited.call.arguments.find_argument_value("filename", 1)
        {
            self.write_to(path, Some(fetched));
        }
        fetched
    }

    fn process(&mut self, visited: &Visited<'a>) -> Option<Node> {
        let first = visited.call.arguments.args.first();
        let words = first.and_then(Expr::as_list_expr).map_or(&[][..], |list| &list.elts);
        // The first argument of `os.spawnv` and its like is a mode.
        let at = usize::from(visited.callee.starts_with("os.spawn"));
        let mut program = visited.keyword(&["executable"]).or(visited.position(at));
        program = program.or(visited.keyword(&["args", "cmd", "command"]));
        if self.is_interpreted(&visited.call.arguments.args) {
            program = self.all_arguments(visited);
        } else if words.len() <= 2 && self.is_interpreted(words) {
            program = self.join(program, visited.keyword(&["input", "stdin"]));
        }
        self.sink(SiteKind::RunAsProgram, visited, program);

        let start = visited.words().and_then(<[Expr]>::first).or(first);
        if !start.and_then(leading_text).is_some_and(texts::starts_downloader) {
            return None;
        }
        let fetched = self.request(visited);
        for pair in words.windows(2) {
            if matches!(literal_text(&pair[0]), Some("-o" | "-O" | "--output")) {
                self.write_to(&pair[1], Some(fetched));
            }
        }
        Some(fetched)
    }

    fn other_call(&mut self, mut visited: Visited<'a>) -> Option<Node> {
        let call = visited.call;
        let method = call.func.as_attribute_expr();
        let last = last_part(&visited.callee);
        match (last, method) {
            ("len" | "bool" | "int" | "isinstance" | "exists" | "isfile" | "hexdigest", _) => {
                return None;
            }
            ("open", _) if opens_its_argument(&visited.callee) => {
                return Some(self.sink(SiteKind::Opened, &visited, visited.position(0)));
            }
            ("open" | "read_text" | "read_bytes", Some(_)) => {
                let opened = self.sink(SiteKind::Opened, &visited, visited.receiver);
                visited.receiver = Some(opened);
            }
            ("write" | "write_bytes" | "write_text" | "writelines" | "update", Some(method)) => {
                let written = self.all_arguments(&visited);
                let is_os = visited.callee == "os.write";
                let file = call.arguments.args.first().filter(|_| is_os);
                self.write_to(file.unwrap_or(&method.value), written);
            }
            ("append" | "extend" | "add", Some(method)) => {
                let added = self.through(visited.position(0), Transfer::Trailing);
                self.write_to(&method.value, added);
            }
            ("copyfileobj", _) if call.arguments.args.len() > 1 => {
                self.write_to(&call.arguments.args[1], visited.position(0));
            }
            ("Thread" | "Process" | "Timer", _) => self.start_worker(call, &visited),
            // A request's headers hold its means of signing in.
            ("Request", _) if visited.callee.starts_with("urllib") => {
                let headers = visited.keyword(&["headers"]);
                if headers.is_some() {
                    self.sink(SiteKind::SentHeader, &visited, headers);
                    visited.arguments.retain(|&(_, node)| Some(node) != headers);
                }
            }
            _ => {}
        }
        if call.arguments.args.iter().filter_map(literal_text).any(texts::is_public_key) {
            return None;
        }
        let root = top_level(&visited.callee);
        if root.is_empty() || stdlib::is_module(root) {
            let arguments = self.all_arguments(&visited);
            let mut result = self.join(visited.receiver, arguments);
            let template = method.and_then(|method| literal_text(&method.value));
            if template.is_some_and(texts::fixes_the_program) {
                result = self.through(result, Transfer::Trailing);
            }
            return result;
        }
        let Visited { mut callee, arguments, receiver, .. } = visited;
        if !callee.contains('.') {
            callee = format!("{}.{callee}", self.flows.module);
        }
        let result = self.node();
        self.connect(receiver, Some(result));
        self.flows.calls.push(Call { callee, function: self.function, arguments, result });
        Some(result)
    }

    /// A thread's target counts as called where the thread is made.
    fn start_worker(&mut self, call: &'a ExprCall, visited: &Visited) {
        let Some(target) = call.arguments.find_argument_value("target", 1) else { return };
        let (callee, result) = (self.dotted(target), self.node());
        let count = match call.arguments.find_keyword("args").map(|keyword| &keyword.value) {
            Some(Expr::Tuple(tuple)) => tuple.elts.len(),
            _ => 1,
        };
        let mut arguments = Vec::new();
        if let Some(given) = visited.keyword(&["args"]) {
            arguments.extend((0..count).map(|at| (Slot::Position(at), given)));
        }
        self.flows.calls.push(Call { callee, function: self.function, arguments, result });
    }
}
