//! The deprecations of modules, functions, properties and parameters that show only by following
//! their calls.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::callable::target;
use super::{DefinitionId, ModuleRef, Mro, Object, Package};
use crate::limits;
use crate::python::interface::body_facts::{Body, Callee, Notice, Signal};
use crate::python::interface::symbols::{Definition, Deprecation, Symbol};
use crate::python::{GAP, is_deprecation_category};

/// A definition with all of its deprecations.
pub struct Marked<'a> {
    pub symbol: Cow<'a, Symbol>,
    /// Whether some of its calls were past [`limits::CALLS_FOLLOWED`].
    pub is_cut_short: bool,
}

/// What is deprecated of one function.
#[derive(Default, Clone)]
struct Marks {
    whole: Option<Deprecation>,
    /// Whether it is there to warn for its callers.
    is_helper: bool,
    parameters: BTreeMap<Box<str>, Deprecation>,
}

/// The state of following the calls from one function.
struct Search<'a> {
    package: &'a Package,
    /// What each function's own notices say. It is empty while they are being followed.
    noticed: HashMap<DefinitionId<'a>, Marks>,
    /// The parameters that have been asked about.
    asked: HashSet<(DefinitionId<'a>, &'a str)>,
    depth: usize,
    is_cut_short: bool,
}

impl Package {
    pub fn with_deprecations<'a>(&'a self, object: Object<'a>) -> Marked<'a> {
        let mut marked = Marked { symbol: Cow::Borrowed(object.symbol), is_cut_short: false };
        let Some(body) = body_of(object) else { return marked };
        if body.notices.is_empty() && body.handovers.is_empty() {
            return marked;
        }
        let mut search = Search::new(self);
        let marks = search.marks(object, None);
        if marks.whole.is_some() || !marks.parameters.is_empty() {
            apply(marked.symbol.to_mut(), marks);
        }
        Marked { is_cut_short: search.is_cut_short, ..marked }
    }

    /// What says that the object as a whole is deprecated.
    pub fn deprecation<'a>(&'a self, object: Object<'a>) -> Option<Deprecation> {
        let followed = || self.with_deprecations(object).symbol.deprecation.clone();
        object.symbol.deprecation.clone().or_else(followed)
    }
}

impl<'a> ModuleRef<'a> {
    /// What warns when it is imported, with the member that has it.
    pub fn deprecation(self) -> Option<(Deprecation, &'a str)> {
        self.parsed().find_map(|(module, file)| {
            let followed =
                || Search::new(self.package).notices(self.name, &module.body, None).whole;
            Some((module.deprecation.clone().or_else(followed)?, &*file.path))
        })
    }
}

fn body_of(object: Object<'_>) -> Option<&Body> {
    match &object.symbol.definition {
        Definition::Function(function) => Some(&function.body),
        Definition::Attribute(property) => property.getter.as_deref(),
        _ => None,
    }
}

impl<'a> Search<'a> {
    fn new(package: &'a Package) -> Self {
        let (noticed, asked) = Default::default();
        Self { package, noticed, asked, depth: 0, is_cut_short: false }
    }

    /// The function that a call runs. For a class that is `method`.
    fn reach(
        &self,
        caller: Option<Object<'a>>,
        callee: &'a Callee,
        method: &str,
    ) -> Option<Object<'a>> {
        let own_class = || Some(Object { symbol: caller?.class?, class: None, ..caller? });
        let mut target = match callee {
            Callee::Own(name) => self.package.definition(own_class()?, name, 0),
            Callee::Super(name) => self.package.definition(own_class()?, name, 1),
            Callee::Named(_) | Callee::OfClass(..) => target(self.package, None, None, callee),
        }?;
        if target.as_class().is_some() {
            target = self.package.definition(target, method, 0)?;
        }
        matches!(target.symbol.definition, Definition::Function(_)).then_some(target)
    }

    /// Its own notices, and those of the functions that it hands these parameters, or any, to.
    fn marks(&mut self, function: Object<'a>, wanted: Option<&[&'a str]>) -> Marks {
        let mut marks = self.noticed(function);
        let Some(body) = body_of(function) else { return marks };
        for (callee, names) in &body.handovers {
            let mut names: Vec<&str> = names.iter().map(|name| &**name).collect();
            names.retain(|name| wanted.is_none_or(|wanted| wanted.contains(name)));
            if names.is_empty() {
                continue;
            }
            let Some(target) = self.reach(Some(function), callee, "__init__") else { continue };
            if body_of(target).is_none_or(|it| it.notices.is_empty() && it.handovers.is_empty()) {
                continue;
            }
            names.retain(|&name| self.asked.insert((target.id(), name)));
            if names.is_empty() || !self.has_room() {
                continue;
            }
            self.depth += 1;
            let theirs = self.marks(target, Some(&names));
            self.depth -= 1;
            for name in names {
                // A decorator may decide which values arrive, as that of a command does.
                if let Some(theirs) = theirs.parameters.get(name)
                    && !(theirs.is_partial && body.is_wrapped)
                {
                    // Line 0 stands for the parameter's own line.
                    let deprecation = Deprecation { line: 0, ..theirs.clone() };
                    marks.parameters.entry(name.into()).or_insert(deprecation);
                }
            }
        }
        marks
    }

    fn has_room(&mut self) -> bool {
        let has_room = self.noticed.len().max(self.depth) <= limits::CALLS_FOLLOWED;
        self.is_cut_short |= !has_room;
        has_room
    }

    fn noticed(&mut self, function: Object<'a>) -> Marks {
        let Some(body) = body_of(function) else { return Marks::default() };
        if let Some(known) = self.noticed.get(&function.id()) {
            return known.clone();
        }
        self.noticed.insert(function.id(), Marks::default());
        let marks = self.notices(function.name, body, Some(function));
        self.noticed.insert(function.id(), marks.clone());
        marks
    }

    fn notices(&mut self, name: &str, body: &'a Body, function: Option<Object<'a>>) -> Marks {
        let mut marks = Marks::default();
        for notice in &body.notices {
            let Some(theirs) = self.warning(notice, function) else { continue };
            let advice = notice.deprecation.advice.clone().or(theirs.advice);
            let deprecation = Deprecation { advice, ..notice.deprecation.clone() };
            // A wrapper that warns only at times is about the keywords that its decorator names.
            let is_decorator = matches!(notice.signal, Signal::Decorator(_));
            if notice.parameters.is_empty() || (is_decorator && !theirs.is_partial) {
                if !theirs.is_partial && marks.whole.is_none() {
                    marks.is_helper = !is_decorator
                        && !matches!(notice.signal, Signal::Declared)
                        && speaks_for_others(name, &deprecation);
                    marks.whole = Some(deprecation);
                }
                continue;
            }
            for name in &notice.parameters {
                marks.parameters.entry(name.clone()).or_insert_with(|| deprecation.clone());
            }
        }
        marks
    }

    /// The warning that a notice comes to, if any.
    fn warning(&mut self, notice: &'a Notice, caller: Option<Object<'a>>) -> Option<Deprecation> {
        match &notice.signal {
            Signal::Declared | Signal::Warning => Some(notice.deprecation.clone()),
            Signal::Category(class) => {
                let ancestors = Mro::of(self.package, self.package.class_at(class)?)?.ancestors;
                ancestors
                    .into_iter()
                    .any(is_deprecation_category)
                    .then(|| notice.deprecation.clone())
            }
            Signal::Decorator(callee) => {
                body_of(self.reach(caller, callee, "__call__")?)?.wrapper_warning.clone()
            }
            Signal::Helper(callee) => {
                let helper = self.reach(caller, callee, "__init__")?;
                if body_of(helper)?.notices.is_empty() || !self.has_room() {
                    return None;
                }
                let Marks { whole, is_helper, .. } = self.noticed(helper);
                whole.filter(|_| is_helper)
            }
        }
    }
}

/// A public function with a fixed message is itself what is deprecated.
fn speaks_for_others(name: &str, deprecation: &Deprecation) -> bool {
    !name.ends_with("__")
        && (name.starts_with('_')
            || name.split('_').any(|word| word == "warn")
            || deprecation.advice.as_ref().is_none_or(|advice| advice.contains(GAP)))
}

fn apply(symbol: &mut Symbol, mut marks: Marks) {
    let mut has_own_line = false;
    if let Definition::Function(function) = &mut symbol.definition {
        // The body of a stub's function is in another member.
        has_own_line = function.source.is_none();
        for parameter in &mut function.parameters {
            parameter.deprecation = marks.parameters.remove(&parameter.name);
            if let Some(deprecation @ Deprecation { line: 0, .. }) = &mut parameter.deprecation {
                deprecation.line = parameter.line;
            }
        }
        function.deprecated_keywords = marks.parameters;
    }
    if let Some(whole) = marks.whole {
        let line = if has_own_line { whole.line } else { symbol.line };
        symbol.deprecation.get_or_insert(Deprecation { line, ..whole });
    }
}
