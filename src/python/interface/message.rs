//! The text of a message, as far as the source spells it out.

use ruff_python_ast::{Expr, FStringPart, InterpolatedStringElement, Operator};

use super::reader::SymbolReader;
use crate::python::semantic::SemanticIndex;
use crate::text::cut;

/// The bytes of a message that are kept.
const LONGEST_MESSAGE: usize = 400;
/// What stands for a part that is computed.
pub const GAP: &str = "…";

/// A message being put together.
struct Writer<'s> {
    index: &'s SemanticIndex<'s>,
    text: String,
    /// Names can stand for each other without end, so only this many more parts are read.
    parts_left: usize,
}

impl SymbolReader<'_> {
    /// On one line. `None` if it has no word of its own.
    pub fn message(&self, expr: &Expr) -> Option<Box<str>> {
        let mut writer = Writer { index: self.index, text: String::new(), parts_left: 40 };
        writer.write(expr);
        one_line(&writer.text)
    }
}

pub fn one_line(text: &str) -> Option<Box<str>> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.contains(char::is_alphabetic).then(|| cut::middle(&line, LONGEST_MESSAGE).into())
}

impl Writer<'_> {
    fn push(&mut self, text: &str) {
        let is_repeated_gap = text == GAP && self.text.ends_with(GAP);
        if !is_repeated_gap {
            self.text.push_str(&text[..text.floor_char_boundary(4 * LONGEST_MESSAGE)]);
        }
    }

    fn write(&mut self, expr: &Expr) {
        let Some(parts_left) = self.parts_left.checked_sub(1) else { return self.push(GAP) };
        self.parts_left = parts_left;
        match expr {
            Expr::StringLiteral(literal) => self.push(literal.value.to_str()),
            Expr::FString(formatted) => {
                for part in formatted.value.iter().take(parts_left) {
                    match part {
                        FStringPart::Literal(literal) => self.push(literal),
                        FStringPart::FString(inner) => {
                            for element in inner.elements.iter().take(parts_left) {
                                match element {
                                    InterpolatedStringElement::Literal(text) => self.push(text),
                                    InterpolatedStringElement::Interpolation(field) => {
                                        self.write(&field.expression)
                                    }
                                }
                            }
                        }
                    }
                }
            }
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                self.write(&sum.left);
                self.write(&sum.right);
            }
            Expr::BinOp(format) if format.op == Operator::Mod => {
                self.template(&format.left, '%', |rest| match rest.strip_prefix('(') {
                    Some(named) => Some(named.find(')')? + 3),
                    None => rest.starts_with(['s', 'r', 'd']).then_some(1),
                })
            }
            Expr::Call(call) => {
                match (call.func.as_attribute_expr(), call.arguments.args.first()) {
                    (Some(method), _) if method.attr.as_str() == "format" => {
                        self.template(&method.value, '{', |rest| Some(rest.find('}')? + 1))
                    }
                    // A warning's class, `dedent` and `gettext` all take the text first.
                    (_, Some(text @ (Expr::StringLiteral(_) | Expr::FString(_)))) => {
                        self.write(text)
                    }
                    _ => self.push(GAP),
                }
            }
            Expr::Name(name) => match self.index.value_of(name) {
                Some(value) => self.write(value),
                None => self.push(GAP),
            },
            _ => self.push(GAP),
        }
    }

    /// `field_length` measures what follows the character that opens a field.
    fn template(&mut self, template: &Expr, opener: char, field_length: fn(&str) -> Option<usize>) {
        let start = self.text.len();
        self.write(template);
        let written = self.text.split_off(start);
        let mut rest = &written[..written.floor_char_boundary(4 * LONGEST_MESSAGE)];
        while let Some((before, after)) = rest.split_once(opener) {
            self.push(before);
            let after_field = field_length(after).and_then(|length| after.get(length..));
            match after_field {
                Some(_) => self.push(GAP),
                None => self.text.push(opener),
            }
            rest = after_field.unwrap_or(after);
        }
        self.push(rest);
    }
}
