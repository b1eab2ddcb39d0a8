//! Subscripts and loops, which take a value out of another.

use ruff_python_ast::{Expr, ExprSubscript};
use ruff_text_size::Ranged;

use super::Action;
use super::reader::OperationReader;
use super::values::Value;

const MOST_JOINED: usize = 8;

impl OperationReader<'_> {
    pub fn subscript(&mut self, subscript: &ExprSubscript) -> Value {
        let (owner, slice) = (self.value(&subscript.value), &*subscript.slice);
        let key = self.value(slice);
        self.version_slice(owner, slice).unwrap_or_else(|| match owner {
            Value::Holding { .. } if slice.is_slice_expr() => owner,
            Value::Holding { item, .. } => Value::Operation(item),
            Value::Operation(owner) => {
                let key = self.argument(slice, key);
                Value::Operation(self.emit(Action::Item { owner, key }, slice.start()))
            }
            _ => Value::Unknown,
        })
    }

    /// A list or a dictionary that is written out. It holds what its items are, if calls make all.
    pub fn display<'e>(
        &mut self,
        items: impl Iterator<Item = (Option<&'e Expr>, &'e Expr)>,
        is_mapping: bool,
    ) -> Value {
        let mut held = Value::Unset;
        for (at, (key, item)) in items.enumerate() {
            key.into_iter().for_each(|key| _ = self.value(key));
            let value = self.value(item);
            held = match held {
                _ if !item.is_call_expr() => Value::Unknown,
                // The first few stand for a long list.
                Value::Operation(_) if at >= MOST_JOINED => held,
                _ => self.either(held, value),
            };
        }
        held.operation().map_or(Value::Plain, |item| Value::Holding { item, is_mapping })
    }

    /// Reads `for target in all`.
    pub fn iterate(&mut self, all: &Expr, target: &Expr) {
        let pair = target.as_tuple_expr().map(|it| &it.elts[..]);
        let call = all.as_call_expr().filter(|it| it.arguments.keywords.is_empty());
        match (call.map(|it| (self.builtin(&it.func), &*it.arguments.args)), pair) {
            (Some((Some("sorted" | "reversed" | "list" | "tuple"), [inner])), _) => {
                return self.iterate(inner, target);
            }
            (Some((Some("enumerate"), [inner])), Some([count, item])) => {
                self.assign(count, Value::Plain);
                return self.iterate(inner, item);
            }
            _ => {}
        }
        if let Some(method) = call.and_then(|it| it.func.as_attribute_expr())
            && let Expr::Name(name) = &*method.value
            && let Some(Value::Holding { item, is_mapping: true }) = self.lookup(name)
        {
            match (method.attr.as_str(), pair) {
                ("values", _) => return self.assign(target, Value::Operation(item)),
                ("items", Some([key, value])) => {
                    self.assign(key, Value::Unknown);
                    return self.assign(value, Value::Operation(item));
                }
                _ => {}
            }
        }
        let element = match self.value(all) {
            Value::Holding { item, is_mapping: false } => Value::Operation(item),
            Value::Operation(it) => Value::Operation(self.emit(Action::Element(it), all.start())),
            _ => Value::Unknown,
        };
        self.assign(target, element);
    }
}
