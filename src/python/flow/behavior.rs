//! What a module does by itself that a reviewer would want to hear of, read from its graph.

use foldhash::{HashMap, HashSet};
use ruff_python_ast::Expr;

use super::{Flows, Node, Site, SiteKind};
use crate::python::fingerprint::fingerprint;
use crate::python::risky_calls::{Effect, effect};
use crate::python::semantic::SemanticIndex;

/// Characters from which an encoded literal is worth a look.
const LARGE_LITERAL: usize = 1024;

#[derive(Debug)]
pub struct Behavior {
    pub kind: BehaviorKind,
    pub line: u32,
    /// The function that is called, or that the data came from.
    pub callee: String,
    /// Equal for the same code anywhere, however it is laid out.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BehaviorKind {
    RunsHiddenCode,
    ReachesOutAtImport,
    EncodedLiteral,
}

impl SemanticIndex<'_> {
    pub fn behaviors(&self, flows: &Flows) -> Vec<Behavior> {
        let behavior = |kind, site: &Site, line| {
            let callee = site.name.trim_start_matches('.').to_owned();
            Behavior { kind, line, fingerprint: fingerprint((&callee, site.payload)), callee }
        };
        let mut all = Vec::from_iter(self.literals.iter().filter_map(|&literal| {
            let (kind, fingerprint) = (BehaviorKind::EncodedLiteral, encoded(literal)?);
            Some(Behavior {
                kind,
                line: self.source.line(literal),
                callee: String::new(),
                fingerprint,
            })
        }));
        let hidden = flows.hidden_code().into_iter();
        all.extend(
            hidden.map(|(source, sink)| behavior(BehaviorKind::RunsHiddenCode, source, sink.line)),
        );
        let reaching = flows.reaching_out_at_import().into_iter();
        all.extend(
            reaching.map(|site| behavior(BehaviorKind::ReachesOutAtImport, site, site.line)),
        );
        all.sort_by_key(|behavior| behavior.line);
        all
    }
}

impl Flows {
    /// The place of each function that a call can name without an instance.
    fn callable(&self) -> HashMap<&str, Vec<usize>> {
        let mut places: HashMap<_, Vec<_>> = HashMap::default();
        for (at, function) in self.functions.iter().enumerate().skip(1) {
            let name = match function.name.rsplit_once('.') {
                _ if !function.is_method => &function.name,
                Some((class, "__init__" | "__new__")) => class,
                _ => continue,
            };
            places.entry(name).or_default().push(at);
        }
        places
    }

    /// Each `exec` or `eval` of decoded or downloaded data, after where that came from. Data that
    /// passes through a file or a parameter is left to the links of the whole program.
    fn hidden_code(&self) -> Vec<(&Site, &Site)> {
        let is_source = |site: &&Site| {
            matches!(site.kind, SiteKind::Fetched | SiteKind::Decoded)
                && matches!(effect(&site.name), Some(Effect::Network | Effect::Decodes))
        };
        let is_sink = |site: &&Site| {
            site.kind == SiteKind::RunAsCode && matches!(&*site.name, "exec" | "eval")
        };
        let mut waiting =
            Vec::from_iter(self.sites.iter().filter(is_source).map(|it| (it.node, it)));
        if waiting.is_empty() || !self.sites.iter().any(|site| is_sink(&site)) {
            return Vec::new();
        }
        let mut next: HashMap<Node, Vec<Node>> = HashMap::default();
        let mut link = |from, to| next.entry(from).or_default().push(to);
        self.edges.iter().for_each(|&(from, to, _)| link(from, to));
        let (mut callable, mut results) = (self.callable(), HashMap::default());
        for call in &self.calls {
            call.arguments.iter().for_each(|&(_, argument)| link(argument, call.result));
            // One node for each name keeps many definitions and many calls from multiplying.
            let count = self.node_count + results.len() as Node;
            let returned = *results.entry(&call.callee).or_insert(count);
            link(returned, call.result);
            for at in callable.remove(&*call.callee).unwrap_or_default() {
                link(self.functions[at].returned, returned);
            }
        }
        for opened in self.sites.iter().filter(|site| site.kind == SiteKind::Opened) {
            next.remove(&opened.node);
        }
        // The outermost call is named, as `zlib.decompress` is around `b64decode`.
        let mut origins = HashMap::default();
        while let Some((node, source)) = waiting.pop() {
            origins.entry(node).or_insert(source);
            waiting.extend(next.remove(&node).into_iter().flatten().map(|to| (to, source)));
        }
        let sinks = self.sites.iter().filter(is_sink);
        sinks.filter_map(|sink| Some((*origins.get(&sink.node)?, sink))).collect()
    }

    /// The process and network calls of the module's body, and of the functions that it calls.
    fn reaching_out_at_import(&self) -> Vec<&Site> {
        let mut sites = Vec::from_iter(self.sites.iter().filter(|site| match site.kind {
            SiteKind::RunAsProgram => true,
            SiteKind::Sent => effect(&site.name) == Some(Effect::Network),
            _ => false,
        }));
        if sites.is_empty() {
            return sites;
        }
        let mut callees = vec![Vec::new(); self.functions.len()];
        self.calls.iter().for_each(|call| callees[call.function].push(&*call.callee));
        let (mut callable, mut waiting, mut running) =
            (self.callable(), vec![0], HashSet::default());
        while let Some(at) = waiting.pop() {
            running.insert(at);
            waiting.extend(callees[at].iter().filter_map(|name| callable.remove(name)).flatten());
        }
        sites.retain(|site| running.contains(&site.function));
        sites
    }
}

/// The fingerprint of a large literal of base64, base85, hex or raw bytes.
pub fn encoded(literal: &Expr) -> Option<u64> {
    let bytes: Vec<u8> = match literal {
        Expr::StringLiteral(text) if text.value.len() >= LARGE_LITERAL => {
            text.value.to_str().into()
        }
        Expr::BytesLiteral(bytes) if bytes.value.len() >= LARGE_LITERAL => {
            bytes.value.bytes().collect()
        }
        _ => return None,
    };
    let packed: Vec<u8> =
        bytes.split(|&byte| byte == b'\n').flat_map(<[u8]>::trim_ascii).copied().collect();
    let mut is_used = [false; 256];
    for &byte in &packed {
        is_used[usize::from(byte)] = true;
    }
    let variety = is_used.into_iter().filter(|&used| used).count();
    let is_base64_or_hex =
        packed.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(byte))
            && variety >= 10
            && packed.iter().any(u8::is_ascii_digit);
    let is_digit = |byte: &u8| byte.is_ascii_graphic() || *byte == b'\r';
    let is_base85 = packed.iter().all(is_digit) && (84..=86).contains(&variety);
    let is_raw = literal.is_bytes_literal_expr() && variety > 200;
    (packed.len() >= LARGE_LITERAL && (is_base64_or_hex || is_base85 || is_raw))
        .then(|| fingerprint(packed))
}
