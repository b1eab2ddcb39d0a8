//! What a call reaches with one version of the wheel, and whether its arguments bind there.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::types::Passed;
use super::values::{Kind, Value, World};
use crate::package::{Call, Callable, Mismatch, Mro, Object, Resolution, Signature};
use crate::python::interface::body_facts::{Callee, Outcome, Refusal, Wrapper};
use crate::python::interface::symbols::{
    Definition, Deprecation, Expression, Function, Limit, Parameter, ParameterKind,
};
use crate::python::literal::ArgumentTest;

/// The user's call, with one version of the wheel.
#[derive(Clone, Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Passed<'a>>,
    pub keywords: Vec<(&'a str, Passed<'a>)>,
    pub has_star: bool,
    pub has_double_star: bool,
    pub is_awaited: bool,
}

impl<'a> Arguments<'a> {
    pub fn unknown() -> Self {
        Self { has_star: true, has_double_star: true, ..Self::default() }
    }

    pub fn without_first(&self, count: usize) -> Self {
        Self { positional: self.positional.iter().copied().skip(count).collect(), ..self.clone() }
    }

    pub fn keyword(&self, name: &str) -> Option<Passed<'a>> {
        self.keywords.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// Why it can't bind, whatever its stars hold.
    pub fn mismatches<'s>(&'s self, signature: Signature<'s>) -> BTreeSet<Mismatch<'s>> {
        let keywords = self.keywords.iter().map(|it| it.0).collect();
        let mut mismatches = signature.bind(&Call { positional: self.positional.len(), keywords });
        let is_positional =
            |name: &str| signature.0.iter().any(|it| *it.name == *name && it.kind.is_positional());
        mismatches.retain(|mismatch| {
            !matches!(mismatch, Mismatch::Missing(name) if self.has_double_star || (self.has_star && is_positional(name)))
        });
        mismatches
    }

    /// Each argument with the parameter that takes it, in the order of the call.
    pub fn placed<'p>(
        &self,
        parameters: &'p [Parameter],
    ) -> impl Iterator<Item = (&'p Parameter, Passed<'a>)> {
        let rest = |kind| parameters.iter().find(move |it| it.kind == kind);
        let places = parameters.iter().filter(|it| it.kind.is_positional());
        let places = places.chain(rest(ParameterKind::VarPositional).into_iter().cycle());
        let by_keyword = self.keywords.iter().filter_map(move |&(name, passed)| {
            let named = parameters.iter().find(|it| it.kind.is_keyword() && *it.name == *name);
            Some((named.or(rest(ParameterKind::VarKeyword))?, passed))
        });
        places.zip(self.positional.iter().copied()).chain(by_keyword)
    }
}

pub struct Target<'a> {
    pub world: World<'a>,
    /// As the wheel spells it, or as it spells what the arguments are passed on to.
    pub name: String,
    /// Where it is defined. For a generated constructor, that is its class.
    pub object: Object<'a>,
    /// With the parameters that it really takes.
    pub function: Function,
    /// Without the receiver of an unbound method.
    pub call: Arguments<'a>,
    pub outcome: Outcome,
    /// Whether its parameters are those that run, and no declaration or generated code.
    pub is_sure: bool,
    /// The decorators that may change its arguments.
    pub wrappers: Vec<Wrapper>,
    /// The call's keywords that it, or a function that it passes them to, names or reads.
    pub known_keywords: Vec<&'a str>,
    /// That of a constructor, which the name of its class doesn't show.
    pub deprecation: Option<Deprecation>,
}

impl<'a> World<'a> {
    /// `None` if its parameters can't be seen, or have nothing to do with the wheel.
    pub fn target(self, callee: &Value<'a>, call: &Arguments<'a>) -> Option<Target<'a>> {
        let (target, is_bound) = match callee.kind {
            Kind::Function(function) => {
                (self.function(function, function, None, &callee.name, call), true)
            }
            Kind::Method { function, class, is_bound } => {
                let mro = self.mro(class);
                (self.function(function, function, mro.as_ref(), &callee.name, call), is_bound)
            }
            Kind::Initializer { class, is_bound } => {
                (self.constructor(class, &callee.name, call), is_bound)
            }
            Kind::Class(class) => {
                let name = self.class_name(callee, &self.mro(class)?, "__init__")? + ".__init__";
                (self.constructor(class, &name, call), true)
            }
            Kind::Instance { .. } => {
                let method = self.attribute(callee, "__call__");
                let Kind::Method { .. } = method.kind else { return None };
                return self.target(&method, call);
            }
            _ => return None,
        };
        let skipped = usize::from(!is_bound);
        Some(Target {
            call: call.without_first(skipped),
            ..target.filter(|_| skipped <= call.positional.len())?
        })
    }

    fn constructor(
        self,
        class: Object<'a>,
        name: &str,
        call: &Arguments<'a>,
    ) -> Option<Target<'a>> {
        let mro = self.mro(class)?;
        // Calling an enum looks a member up.
        if mro.ancestors.contains("Enum") {
            return None;
        }
        let (symbol, member) = mro.constructor(true)?;
        let object = Object { symbol: &symbol, ..member.object };
        let mut target = self.function(object, member.object, Some(&mro), name, call)?;
        let is_written = matches!(member.object.symbol.definition, Definition::Function(_));
        target.is_sure &= is_written || !self.is_made_by_code(class);
        target.outcome = Outcome::Value;
        if class.symbol.deprecation.is_none() {
            target.deprecation = self.package.deprecation(object);
        }
        Some(target)
    }

    fn function(
        self,
        function: Object,
        object: Object<'a>,
        class: Option<&Mro>,
        name: &str,
        call: &Arguments<'a>,
    ) -> Option<Target<'a>> {
        let marked = self.package.with_deprecations(function);
        let callable =
            Callable::of(self.package, Object { symbol: &marked.symbol, ..function }, class)?;
        self.note_limit(Limit::CallsFollowed, marked.is_cut_short || callable.forwards_too_far());
        let Function { body, source, is_overloaded, implementation, .. } = callable.function;
        let name = match body.forward.as_ref().map(|forward| &forward.callee) {
            _ if !name.is_empty() => name.to_owned(),
            Some(Callee::Named(reference)) => self.spelling(reference)?,
            _ => return None,
        };
        let is_only_declared = object.path.ends_with(".pyi") && source.is_none();
        let mut function = callable.function.clone();
        if let Some(written) = implementation {
            let declared = std::mem::replace(&mut function.parameters, written.parameters.to_vec());
            let deprecated = declared.into_iter().filter_map(|it| Some((it.name, it.deprecation?)));
            function.deprecated_keywords.extend(deprecated);
        }
        function.parameters = callable.effective_parameters().unwrap_or(function.parameters);
        Some(Target {
            world: self,
            name,
            object,
            function,
            call: Arguments::default(),
            outcome: callable.outcome(),
            is_sure: !(is_only_declared || (*is_overloaded && implementation.is_none())),
            wrappers: callable.opaque_wrappers().cloned().collect(),
            known_keywords: call
                .keywords
                .iter()
                .map(|it| it.0)
                .filter(|it| callable.hands_on(it))
                .collect(),
            deprecation: None,
        })
    }
}

impl<'a> Target<'a> {
    pub fn binds(&self) -> bool {
        self.mismatches().is_empty()
    }

    pub fn mismatches(&self) -> BTreeSet<Mismatch<'_>> {
        let mut mismatches = self.call.mismatches(Signature(&self.function.parameters));
        // A keyword that is still taken under its old name may stand for any parameter.
        let still_takes = |name: &str| self.function.deprecated_keywords.contains_key(name);
        mismatches.retain(|mismatch| match mismatch {
            Mismatch::Missing(_) => !self.call.keywords.iter().any(|it| still_takes(it.0)),
            Mismatch::UnknownKeyword(name) => !still_takes(name),
            _ => true,
        });
        mismatches
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.function.parameters.iter().find(|parameter| &*parameter.name == name)
    }

    pub fn by_position(&self) -> impl Iterator<Item = &Parameter> {
        let places = self.function.parameters.iter().filter(|it| it.kind.is_positional());
        places.take(self.call.positional.len())
    }

    /// The argument for a parameter or keyword, if the call gives one.
    pub fn argument(&self, name: &str) -> Option<Passed<'a>> {
        let at = self.by_position().position(|parameter| &*parameter.name == name);
        at.map(|at| self.call.positional[at]).or_else(|| self.call.keyword(name))
    }

    pub fn deprecation_of(&self, name: &str) -> Option<&Deprecation> {
        let own = self.parameter(name).and_then(|parameter| parameter.deprecation.as_ref());
        own.or(self.function.deprecated_keywords.get(name))
    }

    /// Whether an argument meets a test. One of unknown value is taken to meet only the tests that
    /// it is passed for, and `None` says that it may.
    pub fn meets(&self, passed: Passed, test: &ArgumentTest) -> Option<bool> {
        match (test.is_met_by(passed.literal), passed.class) {
            (None, Some(_)) if matches!(test, ArgumentTest::InstanceOf(_)) => None,
            (None, Some(_)) => Some(test.asks_for_any_value()),
            (None, None) if *test == ArgumentTest::None => Some(false),
            (answer, _) => answer,
        }
    }

    /// What its body refuses of the call, with the argument and whether that is sure.
    pub fn refusal(&self) -> Option<(&Refusal, Option<&str>, bool)> {
        let is_spare = |name: &&str| {
            self.parameter(name).is_none() && !self.function.body.keywords_read.contains(*name)
        };
        self.function.body.refusals.iter().find_map(|refusal| {
            let Some((name, test)) = &refusal.argument else { return Some((refusal, None, true)) };
            if &**name == "**" {
                return Some((
                    refusal,
                    Some(self.call.keywords.iter().map(|it| it.0).find(is_spare)?),
                    true,
                ));
            }
            let is_met = self.meets(self.argument(name)?, test);
            is_met.unwrap_or(test.asks_for_any_value()).then_some((
                refusal,
                Some(&**name),
                is_met.is_some(),
            ))
        })
    }

    /// A literal that is passed where each signature wants an object of the wheel, with its class.
    pub fn foreign_literal(&'a self) -> Option<(&'a Parameter, &'static str)> {
        let Function { parameters, overloads, .. } = &self.function;
        let forms = overloads
            .iter()
            .map(|it| &*it.parameters)
            .filter(|it| self.call.mismatches(Signature(it)).is_empty());
        let mut forms = Vec::from_iter(forms);
        forms.extend(forms.is_empty().then_some(&**parameters));
        let first = |form: &&'a [Parameter]| {
            self.call.placed(form).find_map(|(parameter, passed)| {
                let literal = passed.literal?;
                self.world
                    .wants_own_object(parameter.annotation.as_deref()?, literal)
                    .then_some((parameter, literal.class))
            })
        };
        forms.iter().map(first).collect::<Option<Vec<_>>>()?.pop()
    }

    /// A default, or the constant that it names.
    pub fn value_of(&self, default: &Arc<Expression>) -> Arc<Expression> {
        let package = self.world.package;
        let home = package.module_by_id(self.object.module);
        let named = home.binding(&default.text).map(|_| package.find(home.name, &default.text));
        match named {
            Some(Resolution::Object(it))
                if let Definition::Attribute(constant) = &it.symbol.definition =>
            {
                constant.value.as_ref().unwrap_or(default).clone()
            }
            _ => default.clone(),
        }
    }
}
