//! What a class statement says of how the class may be used and derived from.

use foldhash::HashSet;
use ruff_python_ast::{Expr, Stmt, StmtClassDef};

use super::namespace::statements;
use super::reader::SymbolReader;
use super::records::{boolean, flag};
use super::symbols::{Assigned, Class};

impl<'a> SymbolReader<'a> {
    /// Completes a class whose body has been read.
    pub fn read_traits(&self, node: &'a StmtClassDef, class: &mut Class) {
        let traits = &mut class.traits;
        for decorator in &node.decorator_list {
            match self.index.callee_name(&decorator.expression) {
                "final" => traits.is_final = true,
                "runtime_checkable" | "runtime" => traits.is_runtime_checkable = true,
                "total_ordering" | "deprecated" | "type_check_only" => {}
                "add_metaclass" => {
                    let call = decorator.expression.as_call_expr();
                    let metaclass = call.and_then(|call| call.arguments.args.first());
                    traits.metaclass = metaclass.and_then(|name| self.reference_of(name));
                }
                _ => traits.decorators.push(self.wrapper(&decorator.expression)),
            }
        }
        for base in node.bases() {
            if let Expr::Call(call) = base
                && self.index.callee_name(base) == "with_metaclass"
                && let Some(metaclass) = call.arguments.args.first()
            {
                traits.metaclass = self.reference_of(metaclass);
            }
        }
        for keyword in node.keywords() {
            match keyword.arg.as_deref() {
                Some("metaclass") => traits.metaclass = self.reference_of(&keyword.value),
                Some("frozen") => traits.frozen_setting = boolean(&keyword.value),
                _ => {}
            }
        }

        let mut bound = HashSet::default();
        for statement in statements(&node.body) {
            let (targets, value) = match statement {
                Stmt::FunctionDef(method) => {
                    bound.insert(method.name.as_str());
                    let mut decorators = method.decorator_list.iter();
                    if decorators.any(|decorator| self.makes_abstract(&decorator.expression)) {
                        traits.abstract_members.insert(method.name.as_str().into());
                    }
                    let mut decorators = method.decorator_list.iter();
                    if decorators.any(|d| self.index.callee_name(&d.expression) == "final") {
                        traits.final_members.insert(method.name.as_str().into());
                    }
                    continue;
                }
                Stmt::ClassDef(inner) => {
                    bound.insert(inner.name.as_str());
                    if inner.name.as_str() == "Config" {
                        traits.frozen_setting = frozen_by_config(inner).or(traits.frozen_setting);
                    }
                    continue;
                }
                Stmt::Assign(assign) => (&assign.targets[..], &*assign.value),
                Stmt::AnnAssign(assign) => match &assign.value {
                    Some(value) => (std::slice::from_ref(&*assign.target), &**value),
                    None => {
                        let name = assign.target.as_name_expr();
                        traits.unbound.extend(name.map(|name| name.id.as_str().into()));
                        continue;
                    }
                },
                _ => continue,
            };
            for target in targets {
                let names =
                    target.as_tuple_expr().map_or(std::slice::from_ref(target), |t| &t.elts);
                for name in names.iter().filter_map(Expr::as_name_expr) {
                    let name = name.id.as_str();
                    bound.insert(name);
                    if name == "model_config" {
                        traits.frozen_setting = frozen_by_value(value).or(traits.frozen_setting);
                    } else if value.is_call_expr() && self.makes_abstract(value) {
                        traits.abstract_members.insert(name.into());
                    } else if !node.bases().is_empty() && !name.starts_with('_') {
                        traits.assigned.push((name.into(), self.assigned(value)));
                    }
                }
            }
        }
        traits.unbound.extend(traits.set_by_methods.iter().cloned());
        traits.unbound.retain(|name| !bound.contains(&**name));
    }

    fn makes_abstract(&self, decorator: &Expr) -> bool {
        matches!(
            self.index.callee_name(decorator),
            "abstractmethod" | "abstractproperty" | "abstractclassmethod" | "abstractstaticmethod"
        )
    }

    pub fn assigned(&self, value: &Expr) -> Assigned {
        match value {
            Expr::Call(_) if self.index.callee_name(value) == "auto" => Assigned::Auto,
            Expr::StringLiteral(text) => Assigned::Text(text.value.to_str().into()),
            Expr::NumberLiteral(number) => {
                let integer = number.value.as_int().and_then(|integer| integer.as_u64());
                integer.map_or(Assigned::Other, Assigned::Integer)
            }
            _ => Assigned::Other,
        }
    }
}

/// From pydantic's `model_config`, which is a call or a dict.
fn frozen_by_value(config: &Expr) -> Option<bool> {
    let Expr::Dict(dict) = config else { return flag(Some(config), "frozen") };
    let entry = dict.items.iter().find(|entry| {
        matches!(&entry.key, Some(Expr::StringLiteral(key)) if key.value.to_str() == "frozen")
    });
    boolean(&entry?.value)
}

/// From pydantic's `class Config`.
fn frozen_by_config(config: &StmtClassDef) -> Option<bool> {
    config.body.iter().filter_map(Stmt::as_assign_stmt).find_map(|setting| {
        match setting.targets[0].as_name_expr()?.id.as_str() {
            "frozen" => boolean(&setting.value),
            "allow_mutation" => Some(!boolean(&setting.value)?),
            _ => None,
        }
    })
}
