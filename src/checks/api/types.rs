//! What an annotation means once the package's own aliases and type variables are followed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::limits;
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::python::interface::symbols::{Definition, Expression, Reference, Shape, TypeAlias};
use crate::python::stdlib::KnownClass;
use crate::python::{fingerprint, last_part, modern_name, top_level};

/// The members of a union, as hashes in order.
type Members = Vec<u64>;

/// The types of one package. Each annotation is expanded once.
pub struct Types<'a> {
    package: &'a Package,
    /// The next release, if this is the old one. It may have renamed a class.
    successor: Option<&'a Package>,
    /// By the address of the annotation, which is kept so that no other can take that address.
    known: RefCell<HashMap<usize, Known<'a>>>,
}

type Known<'a> = (Arc<Expression>, Option<Rc<Expanded<'a>>>);

struct Expanded<'a> {
    members: Members,
    /// The class of each member that is a literal value.
    classes: BTreeMap<u64, u64>,
    /// The aliases that it goes through.
    aliases: BTreeMap<&'a str, &'a Arc<Expression>>,
}

/// Two types that don't mean the same.
pub struct TypeChange {
    pub texts: Pair<String>,
    /// The members of the union that only each side has.
    pub only_in: Pair<Members>,
}

impl<'a> Types<'a> {
    pub fn of(packages: Pair<&'a Package>) -> Pair<Self> {
        Pair::from_fn(|side| Self {
            package: packages[side],
            successor: (side == Side::Old).then_some(packages.new),
            known: RefCell::default(),
        })
    }

    /// The text of what it stands for, if it is just a name.
    fn spelled_out(&self, annotation: &Expression) -> String {
        match &annotation.shape {
            Some(Shape::Named(reference, arguments)) if arguments.is_empty() => {
                match origin(self.package, None, reference) {
                    (_, Some((_, TypeAlias::Certain(alias) | TypeAlias::Possible(alias)))) => {
                        alias.text.to_string()
                    }
                    (name, _) => name,
                }
            }
            _ => annotation.text.to_string(),
        }
    }

    /// `None` if it is past [`limits::TYPE_PARTS`].
    fn expand(&self, annotation: &Arc<Expression>) -> Option<Rc<Expanded<'a>>> {
        let mut known = self.known.borrow_mut();
        let (_, expanded) = known.entry(Arc::as_ptr(annotation).addr()).or_insert_with(|| {
            let mut expansion = Expansion {
                package: self.package,
                successor: self.successor,
                parts: 0,
                trail: Vec::new(),
                aliases: BTreeMap::new(),
                classes: BTreeMap::new(),
            };
            let members = annotation.shape.as_ref().and_then(|shape| expansion.members(shape, 0));
            let expanded = members.map(|members| Expanded {
                members,
                classes: expansion.classes,
                aliases: expansion.aliases,
            });
            (annotation.clone(), expanded.map(Rc::new))
        });
        expanded.clone()
    }
}

/// How two annotations differ, if both sides have one. Adding an annotation changes nothing.
///
/// Where they are written alike, this is the change of an alias in them, but only one that leaves
/// members to the `watched` side alone: the old for what is taken, the new for what is given.
pub fn change(
    types: &Pair<Types>,
    annotations: Pair<&Option<Arc<Expression>>>,
    watched: Side,
) -> Option<TypeChange> {
    let annotations = annotations.map(Option::as_ref).both()?;
    if annotations.old.meaning != annotations.new.meaning {
        return between(types, annotations);
    }
    if types.old.expand(annotations.old)?.aliases.is_empty() {
        return None;
    }
    between(types, annotations)?;
    let expanded = Pair::from_fn(|side| types[side].expand(annotations[side])).both()?;
    expanded.old.aliases.iter().find_map(|(name, &old)| {
        let new = *expanded.new.aliases.get(name)?;
        let alias = between(types, Pair::new(old, new))?;
        // A class that took another's place is often its base, and every use would repeat it.
        let is_clear = alias.only_in[watched.other()].is_empty()
            || old.shape.as_ref().is_some_and(has_only_literals);
        (old.meaning != new.meaning && !alias.only_in[watched].is_empty() && is_clear)
            .then_some(alias)
    })
}

fn has_only_literals(shape: &Shape) -> bool {
    match shape {
        Shape::Members(_) | Shape::Literal(..) => true,
        Shape::Union(shapes) => shapes.iter().all(has_only_literals),
        _ => false,
    }
}

pub fn between(types: &Pair<Types>, annotations: Pair<&Arc<Expression>>) -> Option<TypeChange> {
    let expanded = Pair::from_fn(|side| types[side].expand(annotations[side])).both();
    let members = match &expanded {
        Some(expanded) => expanded.as_ref().map(|expanded| &expanded.members[..]),
        None => annotations.map(|annotation| &*annotation.meaning),
    };
    if members.old == members.new {
        return None;
    }
    let only_in = Pair::from_fn(|side| {
        let is_shared = |member: &u64| members[side.other()].binary_search(member).is_ok();
        let is_alone = |member: &u64| {
            let class = expanded.as_ref().and_then(|expanded| expanded[side].classes.get(member));
            !is_shared(member) && !class.is_some_and(is_shared)
        };
        members[side].iter().copied().filter(is_alone).collect()
    });
    let mut texts = annotations.map(|annotation| annotation.text.to_string());
    if texts.old == texts.new {
        texts = Pair::from_fn(|side| types[side].spelled_out(annotations[side]));
    }
    Some(TypeChange { texts, only_in })
}

/// The state of expanding one annotation.
struct Expansion<'a> {
    package: &'a Package,
    successor: Option<&'a Package>,
    parts: usize,
    /// The aliases being expanded, the innermost last.
    trail: Vec<Use<'a>>,
    classes: BTreeMap<u64, u64>,
    aliases: BTreeMap<&'a str, &'a Arc<Expression>>,
}

/// One use of an alias, whose type variables take its arguments in the order that they appear.
struct Use<'a> {
    alias: &'a Expression,
    arguments: Vec<Members>,
    variables: Vec<String>,
}

impl<'a> Expansion<'a> {
    fn members(&mut self, shape: &Shape, depth: usize) -> Option<Members> {
        if depth > 2 * limits::TYPE_NESTING {
            return None;
        }
        let mut members = match shape {
            Shape::Members(members) => members.to_vec(),
            Shape::Literal(value, class) => {
                self.classes.insert(*value, fingerprint(class));
                vec![*value]
            }
            Shape::Ellipsis => vec![fingerprint("...")],
            Shape::Union(shapes) => self.each(shapes, depth)?.concat(),
            Shape::List(shapes) => vec![fingerprint(self.each(shapes, depth)?)],
            Shape::Variable(name, bounds) => self.variable(name, bounds, depth)?,
            Shape::Named(reference, arguments) => {
                let arguments = self.each(arguments, depth)?;
                match origin(self.package, self.successor, reference) {
                    (name, None) => vec![generic(modern_name(&name), arguments)],
                    (name, Some((_, TypeAlias::Variable(bounds)))) => {
                        self.variable(&name, bounds, depth)?
                    }
                    (_, Some((name, TypeAlias::Certain(alias) | TypeAlias::Possible(alias)))) => {
                        self.aliases.insert(name, alias);
                        self.alias(alias, arguments, depth)?
                    }
                }
            }
        };
        self.parts += members.len().max(1);
        members.sort_unstable();
        members.dedup();
        (self.parts <= limits::TYPE_PARTS).then_some(members)
    }

    fn each(&mut self, shapes: &[Shape], depth: usize) -> Option<Vec<Members>> {
        shapes.iter().map(|shape| self.members(shape, depth + 1)).collect()
    }

    fn alias(
        &mut self,
        alias: &'a Expression,
        arguments: Vec<Members>,
        depth: usize,
    ) -> Option<Members> {
        let mut outwards = self.trail.iter().rev();
        if let Some(distance) = outwards.position(|outer| std::ptr::eq(outer.alias, alias)) {
            return Some(vec![fingerprint(("itself", distance))]);
        }
        self.trail.push(Use { alias, arguments, variables: Vec::new() });
        let members = self.members(alias.shape.as_ref()?, depth + 1);
        self.trail.pop();
        members
    }

    /// Outside an alias, a type variable is known by its bound and not by its name.
    fn variable(&mut self, name: &str, bounds: &[Shape], depth: usize) -> Option<Members> {
        let Some(Use { arguments, variables, .. }) = self.trail.last_mut() else {
            return Some(vec![fingerprint(("TypeVar", self.each(bounds, depth)?))]);
        };
        let place = variables.iter().position(|known| known == name).unwrap_or_else(|| {
            variables.push(name.to_owned());
            variables.len() - 1
        });
        Some(arguments.get(place).cloned().unwrap_or_else(|| vec![fingerprint("Any")]))
    }
}

/// The name under which a type is defined, and what it stands for if it is an alias.
fn origin<'a>(
    package: &'a Package,
    successor: Option<&Package>,
    reference: &Reference,
) -> (String, Option<(&'a str, &'a TypeAlias)>) {
    let mut dotted = reference.dotted();
    for _ in 0..limits::REFERENCE_STEPS {
        let Some((module, name)) = dotted.rsplit_once('.') else { break };
        let Some(entry) = package.module(module) else { break };
        let binding = entry.parsed().find_map(|(module, _)| module.names.get_key_value(name));
        dotted = match binding.map(|(name, symbol)| (name, &symbol.definition)) {
            Some((_, Definition::Import(target) | Definition::Alias(target))) => target.dotted(),
            Some((name, Definition::Attribute(attribute))) => {
                return (name.to_string(), attribute.alias.as_deref().map(|to| (&**name, to)));
            }
            // The package's own `bool` is not the built-in.
            Some((name, Definition::Class(_))) if KnownClass::named(name).is_some() => {
                return (format!("{}.{name}", top_level(module)), None);
            }
            Some((name, Definition::Class(_))) => {
                let later = successor.and_then(|successor| class_name(successor, module, name));
                return (later.unwrap_or_else(|| name.to_string()), None);
            }
            Some(_) => break,
            None => match entry.starred(name) {
                Some(starred) => format!("{}.{name}", starred.origin.name),
                None => break,
            },
        };
    }
    (last_part(&dotted).to_owned(), None)
}

/// The own name of the class that a module binds under `name`.
fn class_name(package: &Package, module: &str, name: &str) -> Option<String> {
    let reference = Reference { module: module.to_owned(), path: vec![name.to_owned()] };
    package.class_at(&reference)?;
    Some(origin(package, None, &reference).0)
}

/// A class with its arguments, leaving out those that say what it would mean without them.
fn generic(name: &str, mut arguments: Vec<Members>) -> u64 {
    let (any, ellipsis) = ([fingerprint("Any")], [fingerprint("...")]);
    let is_bare = match (name, &arguments[..]) {
        ("tuple", [item, rest]) => *item == any && *rest == ellipsis,
        ("tuple", _) => arguments.is_empty(),
        _ => arguments.iter().all(|argument| *argument == any || *argument == ellipsis),
    };
    if is_bare {
        return fingerprint(name);
    }
    let default: &[u64] = match name {
        "Generator" | "AsyncGenerator" => &[Expression::NONE],
        "ContextManager" | "AsyncContextManager" => &[Expression::NONE, fingerprint("bool")],
        _ => &[],
    };
    while arguments.len() > 1 && arguments.last().is_some_and(|last| last == default) {
        arguments.pop();
    }
    fingerprint((name, arguments))
}
