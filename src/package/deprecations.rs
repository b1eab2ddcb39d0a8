//! Marks the modules, functions, properties and parameters whose deprecation shows only by following their calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::callable::{Callable, target};
use super::module::Object;
use super::mro::Mro;
use super::resolve::{Package, Resolution};
use crate::limits::CALLS_FOLLOWED;
use crate::python::interface::body_facts::{Body, Callee, Notice, Signal};
use crate::python::interface::symbols::{Definition, Deprecation, Function, Scope};
use crate::python::{GAP, is_deprecation_category};

/// A function, known by its body, which its copies share.
type Key = *const Body;

/// What is known of one function.
#[derive(Default, Clone, PartialEq)]
struct Marks {
    whole: Option<Deprecation>,
    /// Whether it is there to warn for its callers.
    is_helper: bool,
    parameters: BTreeMap<Box<str>, Deprecation>,
}

/// A function with the functions that its notices and its handovers reach.
struct Caller<'a> {
    name: &'a str,
    body: &'a Arc<Body>,
    notices: Vec<(&'a Notice, Option<&'a Function>)>,
    handovers: Vec<(Key, &'a [Box<str>])>,
}

pub fn mark(package: &mut Package) {
    let mut callers = Vec::new();
    for (module, file) in package.modules.values().flat_map(|entry| entry.parsed()) {
        collect(package, &module.names, &file.path, None, &mut callers);
        callers.extend(Caller::new(package, &file.name.dotted, &module.body, None));
    }
    // Each round carries what is known one call further.
    let mut marks: HashMap<Key, Marks> = HashMap::default();
    for _ in 0..CALLS_FOLLOWED {
        let found = callers.iter().filter_map(|it| Some((Arc::as_ptr(it.body), it.marks(&marks)?)));
        let found: HashMap<Key, Marks> = found.collect();
        if found == marks {
            break;
        }
        marks = found;
    }
    if marks.is_empty() {
        return;
    }
    for file in package.modules.values_mut().flat_map(|entry| &mut entry.files) {
        let Ok(module) = &mut file.symbols else { continue };
        if lacks_marks(&module.names, &marks) {
            apply(&mut Arc::make_mut(module).names, &marks);
        }
        if module.deprecation.is_none()
            && let Some(marks) = marks.get(&Arc::as_ptr(&module.body))
        {
            Arc::make_mut(module).deprecation.clone_from(&marks.whole);
        }
    }
}

fn key(function: &Function) -> Key {
    Arc::as_ptr(&function.body)
}

fn collect<'a>(
    package: &'a Package,
    scope: &'a Scope,
    path: &'a str,
    class: Option<&Mro<'a>>,
    callers: &mut Vec<Caller<'a>>,
) {
    for (name, symbol) in scope {
        let object = Object { symbol, path };
        if let Definition::Class(inner) = &symbol.definition {
            let mut bodies = inner.members.values().filter_map(|it| body_of(&it.definition));
            let has_calls = bodies.any(|it| !it.notices.is_empty() || !it.handovers.is_empty());
            let mro = if has_calls { Mro::of(package, object) } else { None };
            collect(package, &inner.members, path, mro.as_ref(), callers);
        }
        callers.extend(
            body_of(&symbol.definition).and_then(|body| Caller::new(package, name, body, class)),
        );
    }
}

fn body_of(definition: &Definition) -> Option<&Arc<Body>> {
    match definition {
        Definition::Function(function) => Some(&function.body),
        Definition::Attribute(property) => property.getter.as_ref(),
        _ => None,
    }
}

impl<'a> Caller<'a> {
    /// `None` if the body reaches nothing that could warn.
    fn new(
        package: &'a Package,
        name: &'a str,
        body: &'a Arc<Body>,
        class: Option<&Mro<'a>>,
    ) -> Option<Self> {
        // Calling a class runs one of its methods.
        let reach = |callee: &'a Callee, method| {
            let mut target = target(package, body, class, callee)?;
            if let Some(class) = Mro::of(package, target) {
                target = class.definitions(method).next()?;
            }
            Some(Callable::of(package, target, None)?.function)
        };
        let notices = body.notices.iter().filter_map(|notice| match &notice.signal {
            Signal::Declared | Signal::Warning => Some((notice, None)),
            Signal::Category(class) => {
                let Resolution::Object(class) = package.resolve(class) else { return None };
                let ancestors = Mro::of(package, class)?.ancestors;
                ancestors.iter().any(|it| is_deprecation_category(it)).then_some((notice, None))
            }
            Signal::Helper(callee) => Some((notice, Some(reach(callee, "__init__")?))),
            Signal::Decorator(callee) => Some((notice, Some(reach(callee, "__call__")?))),
        });
        let handovers = body.handovers.iter();
        let handovers = handovers
            .filter_map(|(callee, names)| Some((key(reach(callee, "__init__")?), &names[..])));
        let caller =
            Self { name, body, notices: notices.collect(), handovers: handovers.collect() };
        (!caller.notices.is_empty() || !caller.handovers.is_empty()).then_some(caller)
    }

    fn marks(&self, known: &HashMap<Key, Marks>) -> Option<Marks> {
        let mut marks = Marks::default();
        for &(notice, target) in &self.notices {
            let theirs = match (&notice.signal, target) {
                (Signal::Decorator(_), Some(target)) => target.body.wrapper_warning.as_ref(),
                (_, Some(target)) => known
                    .get(&key(target))
                    .filter(|it| it.is_helper)
                    .and_then(|it| it.whole.as_ref()),
                (_, None) => Some(&notice.deprecation),
            };
            let Some(theirs) = theirs else { continue };
            let advice = notice.deprecation.advice.clone().or_else(|| theirs.advice.clone());
            let deprecation = Deprecation { advice, ..notice.deprecation };
            // A wrapper that warns only at times is about the keywords that its decorator names.
            let is_decorator = matches!(notice.signal, Signal::Decorator(_));
            if notice.parameters.is_empty() || (is_decorator && !theirs.is_partial) {
                if !theirs.is_partial && marks.whole.is_none() {
                    marks.is_helper = !is_decorator
                        && !matches!(notice.signal, Signal::Declared)
                        && self.speaks_for_others(&deprecation);
                    marks.whole = Some(deprecation);
                }
                continue;
            }
            for name in &notice.parameters {
                marks.parameters.entry(name.clone()).or_insert_with(|| deprecation.clone());
            }
        }
        for (target, names) in &self.handovers {
            let Some(theirs) = known.get(target) else { continue };
            for name in *names {
                // A decorator may decide which values arrive, as that of a command does.
                if let Some(theirs) = theirs.parameters.get(name)
                    && !(theirs.is_partial && self.body.is_wrapped)
                {
                    // Line 0 stands for the parameter's own line.
                    let deprecation = Deprecation { line: 0, ..theirs.clone() };
                    marks.parameters.entry(name.clone()).or_insert(deprecation);
                }
            }
        }
        (marks.whole.is_some() || !marks.parameters.is_empty()).then_some(marks)
    }

    /// A public function with a fixed message is itself what is deprecated.
    fn speaks_for_others(&self, deprecation: &Deprecation) -> bool {
        !self.name.ends_with("__")
            && (self.name.starts_with('_')
                || self.name.split('_').any(|word| word == "warn")
                || deprecation.advice.as_ref().is_none_or(|advice| advice.contains(GAP)))
    }
}

fn lacks_marks(scope: &Scope, marks: &HashMap<Key, Marks>) -> bool {
    scope.values().any(|symbol| match &symbol.definition {
        Definition::Class(class) => lacks_marks(&class.members, marks),
        other => body_of(other)
            .and_then(|body| marks.get(&Arc::as_ptr(body)))
            .is_some_and(|marks| symbol.deprecation.is_none() || !marks.parameters.is_empty()),
    })
}

fn apply(scope: &mut Scope, marks: &HashMap<Key, Marks>) {
    for symbol in scope.values_mut() {
        match &mut symbol.definition {
            Definition::Class(class) => apply(&mut class.members, marks),
            Definition::Function(function) => {
                let Some(mut marks) = marks.get(&key(function)).cloned() else { continue };
                // The body of a stub's function is in another member.
                if let (Some(whole), Some(_)) = (&mut marks.whole, &function.source) {
                    whole.line = symbol.line;
                }
                symbol.deprecation = symbol.deprecation.take().or(marks.whole);
                for parameter in &mut function.parameters {
                    parameter.deprecation = marks.parameters.remove(&parameter.name);
                    if let Some(deprecation @ Deprecation { line: 0, .. }) =
                        &mut parameter.deprecation
                    {
                        deprecation.line = parameter.line;
                    }
                }
                function.deprecated_keywords = marks.parameters;
            }
            Definition::Attribute(property) if symbol.deprecation.is_none() => {
                let marks = property.getter.as_ref().and_then(|body| marks.get(&Arc::as_ptr(body)));
                let whole = marks.and_then(|marks| marks.whole.clone());
                symbol.deprecation = whole.map(|whole| Deprecation { line: symbol.line, ..whole });
            }
            _ => {}
        }
    }
}
