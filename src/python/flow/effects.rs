//! What a call does with its arguments, and what its result is made of.

use ruff_python_ast::{CmpOp, Expr, ExprCall};
use ruff_text_size::Ranged;

use super::expressions::leading_text;
use super::keywords::{argument, keywords};
use super::tracer::{Texts, Tracer};
use super::{Call, Node, SiteKind, Slot, Transfer, texts};
use crate::python::risky_calls::{Effect, effect};
use crate::python::syntax::parsed::literal_text;
use crate::python::{last_part, stdlib, top_level};

pub fn opens_its_argument(dotted: &str) -> bool {
    matches!(dotted, "open" | "io.open" | "codecs.open" | "os.open" | "os.fdopen")
}

fn copies_a_file(dotted: &str) -> bool {
    last_part(dotted) == "copyfileobj"
        || matches!(dotted, "os.rename" | "os.replace" | "shutil.move")
        || matches!(dotted, "shutil.copy" | "shutil.copy2" | "shutil.copyfile")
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
    /// How each argument is written, where it is written in the call.
    written: Vec<Option<&'a Expr>>,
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
                let code = self.given(&visited, 0, &["path_name", "code"]);
                self.sink(SiteKind::RunAsCode, &visited, code);
            }
            Some(Effect::LoadsSource) => {
                let path = self.given(&visited, 1, &["location", "path"]);
                self.sink(SiteKind::RunAsCode, &visited, path);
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
                    let item = self.item_of(&method.value);
                    let key = call.arguments.args.first();
                    let passed = key.and_then(|key| self.picked(&method.value, key));
                    self.join(item, passed)
                }
                _ => self.value(&method.value),
            },
            Expr::Name(name) => {
                let local = self.index.binding(name).filter(|&id| !self.is_shared(id));
                local.map(|id| self.variable(&name.id, Some(id)))
            }
            other => self.value(other),
        };
        let (mut arguments, mut written) = (Vec::new(), Vec::new());
        for (at, argument) in call.arguments.args.iter().enumerate() {
            arguments.extend(self.value(argument).map(|node| (Slot::Position(at), node)));
            written.resize(arguments.len(), Some(argument));
        }
        for (name, argument) in keywords(call) {
            let sites = self.flows.sites.len();
            let value = self.value(argument);
            if name == Some("env") && effect(&callee) == Some(Effect::Process) {
                // A child would have inherited the environment anyway.
                let mut added = self.flows.sites.split_off(sites);
                added.retain(|site| site.kind != SiteKind::Environment);
                self.flows.sites.append(&mut added);
            } else if let Some(name) = name {
                arguments.extend(value.map(|node| (Slot::Keyword(name.to_owned()), node)));
                written.resize(arguments.len(), Some(argument));
            } else if let Some(mapping) = value {
                arguments.extend(self.spread(argument, mapping));
                written.resize(arguments.len(), None);
            }
        }
        Visited {
            call,
            callee,
            receiver,
            arguments,
            written,
            texts: self.texts.since(texts_before),
        }
    }

    /// What a library's parameter gets: by position, under one of its names, or through `**`.
    fn given(&mut self, visited: &Visited, position: usize, names: &[&str]) -> Option<Node> {
        if position < visited.call.arguments.args.len() {
            return visited.position(position);
        }
        let is_named =
            keywords(visited.call).iter().any(|it| it.0.is_some_and(|it| names.contains(&it)));
        let mut all = None;
        for (slot, node) in &visited.arguments {
            match slot {
                Slot::Keyword(name) if names.contains(&&**name) => {
                    all = self.join(all, Some(*node))
                }
                Slot::AnyKeyword if !is_named => all = self.join(all, Some(*node)),
                Slot::Forwarded if !is_named => {
                    for name in names {
                        let passed = self.passed_as(*node, name);
                        all = self.join(all, passed);
                    }
                }
                _ => {}
            }
        }
        all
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
            && let Some(path) = argument(visited.call, "filename", 1)
        {
            self.write_file(path, Some(fetched));
        }
        fetched
    }

    fn process(&mut self, visited: &Visited<'a>) -> Option<Node> {
        let first = argument(visited.call, "args", 0);
        let words = first.and_then(Expr::as_list_expr).map_or(&[][..], |list| &list.elts);
        // The first argument of `os.spawnv` and its like is a mode.
        let at = usize::from(visited.callee.starts_with("os.spawn"));
        let mut program = visited.keyword(&["executable"]);
        program = program.or_else(|| self.given(visited, at, &["args", "cmd", "command"]));
        if self.is_interpreted(&visited.call.arguments.args) {
            program = self.all_arguments(visited);
        } else if words.len() <= 2 && self.is_interpreted(words) {
            program = self.join(program, visited.keyword(&["input", "stdin"]));
        }
        let named = first.and_then(|command| self.programs_in(command));
        program = self.join(program, named);
        self.sink(SiteKind::RunAsProgram, visited, program);

        let start = words.first().or(first);
        if !start.and_then(leading_text).is_some_and(texts::starts_downloader) {
            return None;
        }
        let fetched = self.request(visited);
        for pair in words.windows(2) {
            if matches!(literal_text(&pair[0]), Some("-o" | "-O" | "--output")) {
                self.write_file(&pair[1], Some(fetched));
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
                let path = self.given(&visited, 0, &["file"]);
                return Some(self.sink(SiteKind::Opened, &visited, path));
            }
            ("open" | "read_text" | "read_bytes", Some(_)) => {
                let opened = self.sink(SiteKind::Opened, &visited, visited.receiver);
                visited.receiver = Some(opened);
            }
            ("write" | "write_bytes" | "write_text" | "writelines", Some(method)) => {
                let written = self.all_arguments(&visited);
                let is_os = visited.callee == "os.write";
                let file = call.arguments.args.first().filter(|_| is_os);
                self.write_file(file.unwrap_or(&method.value), written);
            }
            ("update", Some(method)) => {
                let added = self.all_arguments(&visited);
                self.write_to(&method.value, added);
                if let Some(mapping) = self.place(&method.value) {
                    for keyword in call.arguments.keywords.iter().filter_map(|it| it.arg.as_deref())
                    {
                        self.set_entry(mapping, Some(keyword), visited.keyword(&[keyword]));
                    }
                }
            }
            ("append" | "extend" | "add", Some(method)) => {
                let added = self.through(visited.position(0), Transfer::Trailing);
                self.write_to(&method.value, added);
            }
            _ if copies_a_file(&visited.callee) && call.arguments.args.len() > 1 => {
                self.write_file(&call.arguments.args[1], visited.position(0));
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
        let Visited { mut callee, arguments, written, receiver, .. } = visited;
        if !callee.contains('.') {
            callee = format!("{}.{callee}", self.flows.module);
        }
        let result = self.node();
        self.connect(receiver, Some(result));
        let places = written.into_iter().map(|it| self.origins(it?).pop()).collect();
        let (function, start) = (self.function, call.start());
        self.flows.calls.push(Call { callee, function, arguments, places, result, start });
        Some(result)
    }

    /// A thread's target counts as called where the thread is made.
    fn start_worker(&mut self, call: &'a ExprCall, visited: &Visited) {
        let Some(target) = call.arguments.find_argument_value("target", 1) else { return };
        let count = match call.arguments.find_keyword("args").map(|keyword| &keyword.value) {
            Some(Expr::Tuple(tuple)) => tuple.elts.len(),
            _ => 1,
        };
        let mut arguments = Vec::new();
        if let Some(given) = visited.keyword(&["args"]) {
            arguments.extend((0..count).map(|at| (Slot::Position(at), given)));
        }
        arguments.extend(visited.keyword(&["kwargs"]).map(|given| (Slot::AnyKeyword, given)));
        self.implied_call(target, arguments);
    }
}
