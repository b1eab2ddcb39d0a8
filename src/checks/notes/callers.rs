//! From private code to the public functions that rely on it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::public::PublicNames;
use crate::checks::sources::{Site, Sources};
use crate::python::last_part;
use crate::report::Update;

/// Code that more public names than this rely on is told of by their classes, or else by none.
const MOST_CALLERS: usize = 6;

/// For each definition, those whose code refers to it.
pub struct Callers<'a> {
    sources: &'a Sources<'a>,
    of: HashMap<Site<'a>, Vec<Site<'a>>>,
}

impl<'a> Callers<'a> {
    pub fn of(sources: &'a Sources<'a>) -> Self {
        // The class of `x` in `x._run()` is unknown, but often only one class has such a method.
        let mut only_methods = HashMap::<&str, Option<Site>>::default();
        for (site, _) in sources.all().filter(|(site, _)| site.class().is_some()) {
            only_methods
                .entry(last_part(site.name))
                .and_modify(|it| *it = None)
                .or_insert(Some(site));
        }
        let mut of = HashMap::<_, Vec<_>>::default();
        for (site, synopsis) in sources.all() {
            for mention in &synopsis.references.mentions {
                // A name of one word, such as `get`, is as likely a method of a built-in type.
                let method =
                    mention.1.as_deref().filter(|it| it.contains('_') && !it.ends_with("__"));
                let by_name = || *only_methods.get(method?)?;
                if let Some(target) = sources.target(site, mention).or_else(by_name) {
                    of.entry(target).or_default().push(site);
                }
            }
        }
        Self { sources, of }
    }

    /// The public definitions that are the fewest references away, each with its public name.
    pub fn nearest_public(
        &self,
        start: Site<'a>,
        names: &PublicNames<'a>,
    ) -> Vec<(Option<Site<'a>>, Update)> {
        let (mut seen, mut level) = (BTreeSet::from([start]), vec![start]);
        while !level.is_empty() {
            let mut next = Vec::new();
            for site in level {
                let callers = self.of.get(&site).into_iter().flatten();
                let callers = Vec::from_iter(callers.copied().filter(|it| *it != site));
                // A method that nothing is seen to call is reached through its class.
                let class = site.class().filter(|_| callers.is_empty());
                next.extend(callers.into_iter().chain(class).filter(|it| seen.insert(*it)));
            }
            let named = next.iter().filter(|it| !self.sources.is_data(**it));
            let mut found =
                Vec::from_iter(named.filter_map(|it| Some((Some(*it), names.get(*it)?))));
            if found.len() > MOST_CALLERS {
                for (_, update) in &mut found {
                    update.name.truncate(update.name.find('.').unwrap_or(update.name.len()));
                }
                found.sort_by(|a, b| a.1.cmp(&b.1));
                found.dedup_by(|a, b| a.1 == b.1);
            }
            match found.len() {
                0 => level = next,
                1..=MOST_CALLERS => return found,
                _ => break,
            }
        }
        Vec::new()
    }
}
