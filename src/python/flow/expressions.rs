//! The node that holds each expression's value. `None` is a value of no interest.

use ruff_python_ast::{self as ast, Expr};

use super::tracer::{Texts, Tracer};
use super::{Node, SiteKind, Transfer, effects, texts};
use crate::python::fingerprint::fingerprint;
use crate::python::syntax::parsed::{children, literal_text};

/// A longer literal is no path, URL or command.
const LONGEST_NAME: usize = 2_000;

/// The literal that a string being built starts with.
pub fn leading_text(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::FString(text) => Some(&text.value.elements().next()?.as_literal()?.value),
        Expr::BinOp(sum) => literal_text(&sum.left),
        _ => literal_text(expr),
    }
}

impl<'a> Tracer<'a> {
    pub fn value(&mut self, expr: &'a Expr) -> Option<Node> {
        match expr {
            Expr::Name(_) | Expr::Attribute(_) if self.is_environment(expr) => {
                Some(self.site(SiteKind::Environment, expr, "os.environ", Texts::default()))
            }
            Expr::Name(_) => self.read(expr),
            Expr::Attribute(attribute) => {
                let (owner, own) = (self.value(&attribute.value), self.read(expr));
                self.join(owner, own)
            }
            Expr::Call(call) => self.call(call),
            Expr::StringLiteral(text) => self.literal(expr, text.value.to_str()),
            Expr::BytesLiteral(bytes) => {
                bytes.value.iter().for_each(|part| self.add_payload(fingerprint(part.as_slice())));
                None
            }
            Expr::Subscript(subscript) if !subscript.slice.is_slice_expr() => {
                self.value(&subscript.slice);
                let item = self.item_of(&subscript.value);
                let passed = self.picked(&subscript.value, &subscript.slice);
                self.join(item, passed)
            }
            Expr::Compare(compare) => {
                self.value(&compare.left);
                for operand in &compare.comparators {
                    self.item_of(operand);
                }
                None
            }
            Expr::If(choice) => {
                self.value(&choice.test);
                self.values([&*choice.body, &*choice.orelse])
            }
            Expr::Named(named) => self.assign(std::slice::from_ref(&named.target), &named.value),
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|all| self.defaults(all));
                let function = self.begin_function("<lambda>".to_owned(), false);
                self.within(function, |tracer| tracer.value(&lambda.body))
            }
            Expr::Yield(ast::ExprYield { value: Some(value), .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value, .. }) => {
                let value = self.value(value);
                self.give_back(value);
                None
            }
            Expr::List(ast::ExprList { elts, .. }) => self.list(elts),
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::Generator(ast::ExprGenerator { generators, .. }) => {
                self.comprehension(expr, generators)
            }
            _ => self.combination(expr),
        }
    }

    fn read(&mut self, variable: &'a Expr) -> Option<Node> {
        let node = self.place(variable)?;
        self.add_payload(self.constants.get(&node).copied().unwrap_or_default());
        Some(node)
    }

    fn add_payload(&mut self, fingerprint: u64) {
        self.texts.payload = self.texts.payload.wrapping_add(fingerprint);
    }

    pub fn values(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Option<Node> {
        let mut joined = None;
        for expr in all {
            let value = self.value(expr);
            joined = self.join(joined, value);
        }
        joined
    }

    /// Any other expression holds all of its parts.
    fn combination(&mut self, expr: &'a Expr) -> Option<Node> {
        let parts = children(expr);
        let is_public = parts.iter().copied().filter_map(literal_text).any(texts::is_public_key);
        let mut value = self.values(parts);
        if is_public {
            return None;
        }
        let extends_a_list = expr.as_bin_op_expr().is_some_and(|sum| sum.left.is_list_expr());
        if extends_a_list || leading_text(expr).is_some_and(texts::fixes_the_program) {
            value = self.through(value, Transfer::Trailing);
        }
        if let Expr::FString(text) = expr {
            for piece in text.value.elements().filter_map(|element| element.as_literal()) {
                let piece = self.literal(expr, &piece.value);
                value = self.join(value, piece);
            }
        }
        value
    }

    /// A list may be a command, whose first item says what runs.
    fn list(&mut self, items: &'a [Expr]) -> Option<Node> {
        let (first, rest) = items.split_first()?;
        let (program, mut arguments) = (self.value(first), self.values(rest));
        if !self.is_interpreted(items) {
            arguments = self.through(arguments, Transfer::Trailing);
        }
        self.join(program, arguments)
    }

    pub fn is_interpreted(&mut self, command: &'a [Expr]) -> bool {
        let Some(first) = command.first() else { return false };
        let is_interpreter = match literal_text(first) {
            Some(program) => texts::starts_interpreter(program),
            None => first.is_attribute_expr() && self.dotted(first) == "sys.executable",
        };
        is_interpreter && !command.iter().any(|word| literal_text(word) == Some("-m"))
    }

    fn comprehension(&mut self, expr: &'a Expr, loops: &'a [ast::Comprehension]) -> Option<Node> {
        for each in loops {
            self.iterate(&each.target, &each.iter, each.ifs.iter().any(effects::picks_by_name));
            self.values(&each.ifs);
        }
        // The loops' own parts come first, and were just visited.
        let visited = loops.iter().map(|each| 2 + each.ifs.len()).sum();
        self.values(children(expr).into_iter().skip(visited))
    }

    pub fn iterate(&mut self, variable: &'a Expr, items: &'a Expr, is_narrowed: bool) {
        let mut value = self.value(items);
        if is_narrowed {
            value = self.through(value, Transfer::Item);
        } else if let Expr::List(list) = items {
            // Each item of a list that is looped over is a value of its own, and no argument.
            for item in list.elts.iter().filter(|item| item.is_string_literal_expr()) {
                let path = self.place(item);
                value = self.join(value, path);
            }
        }
        self.store(variable, value);
    }

    pub fn is_environment(&mut self, expr: &'a Expr) -> bool {
        matches!(self.index.last_possible_name(expr), Some("environ" | "environb"))
            && matches!(&*self.dotted(expr), "os.environ" | "os.environb")
    }

    pub fn item_of(&mut self, container: &'a Expr) -> Option<Node> {
        if self.is_environment(container) {
            return None;
        }
        let whole = self.value(container);
        self.through(whole, Transfer::Item)
    }

    fn literal(&mut self, at: &Expr, text: &'a str) -> Option<Node> {
        let print = fingerprint(text.as_bytes());
        self.add_payload(print);
        if text.len() > LONGEST_NAME {
            return None;
        }
        self.texts.names = self.texts.names.wrapping_add(print);
        if text.contains(char::is_whitespace) {
            if texts::pipes_download_to_shell(text) {
                return Some(self.site(SiteKind::Fetched, at, text, Texts::default()));
            }
            // A path with arguments, as in `f"{folder}/tool --quiet"`.
            let is_path = text.starts_with('/') || text.starts_with("./");
            return self.path(at, text.split_whitespace().next().filter(|_| is_path)?);
        }
        if let Some(host) = texts::host_of(text) {
            return Some(self.site(SiteKind::Host, at, &host.to_lowercase(), Texts::default()));
        }
        if texts::is_credential_path(text) {
            return Some(self.site(SiteKind::CredentialPath, at, text, Texts::default()));
        }
        self.path(at, text)
    }

    /// Puts a value into a container.
    pub fn write_to(&mut self, destination: &'a Expr, value: Option<Node>) {
        let Some(place) = self.place(destination) else { return };
        self.connect(value, Some(place));
        if let Expr::Subscript(item) = destination {
            self.set_entry(place, literal_text(&item.slice), value);
        }
    }
}
