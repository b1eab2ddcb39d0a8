//! Parses each Python member once, even when both wheels hold it.

use std::sync::Arc;

use super::Scanner;
use super::load::{Content, load};
use crate::api::{Layout, ModuleFile, Package, Role};
use crate::options::Options;
use crate::ordered;
use crate::pairing::{Evidence, Match};
use crate::python::symbols::Module;
use crate::python::{self, ModuleName};
use crate::report::{Pair, Problem, Side};
use crate::wheel::Member;

#[derive(Default)]
pub struct PythonFacts {
    pub packages: Pair<Package>,
    /// Of the members that could not be read.
    pub errors: Vec<Problem>,
}

#[derive(Default)]
struct Scanned {
    modules: Pair<Option<ModuleFile>>,
    errors: Vec<Problem>,
}

impl Scanner<'_> {
    /// `matches` pairs all members by path, whatever the filters.
    pub fn python(&self, matches: &[Match]) -> PythonFacts {
        let layouts =
            self.wheels.map(|wheel| Layout::of(wheel.members.iter().map(|member| &*member.name)));
        let options = Options { hashes: false, ..self.options.clone() };
        // A syntax tree is several times the size of its source.
        let weight = |found: &Match| {
            found
                .resolve(self.wheels)
                .into_iter()
                .flatten()
                .map(|member| member.size.min(1 << 20))
                .sum()
        };
        let scanned = ordered::collect(matches, weight, |found| {
            self.modules(found.resolve(self.wheels), &layouts, &options)
        });

        let (mut files, mut errors) = (Pair::<Vec<ModuleFile>>::default(), Vec::new());
        for mut scanned in scanned {
            Side::BOTH
                .into_iter()
                .for_each(|side| files[side].extend(scanned.modules[side].take()));
            errors.extend(scanned.errors);
        }
        let (old, new) = rayon::join(|| Package::new(files.old), || Package::new(files.new));
        PythonFacts { packages: Pair::new(old, new), errors }
    }

    fn modules(
        &self,
        members: Pair<Option<&Member>>,
        layouts: &Pair<Layout>,
        options: &Options,
    ) -> Scanned {
        let mut scanned = Scanned::default();
        for side in Side::BOTH {
            let Some(member) = members[side].filter(|member| member.later_copies == 0) else {
                continue;
            };
            let Some((name, role)) = layouts[side].module(&member.name) else { continue };
            let symbols = match &scanned.modules.old {
                _ if role == Role::Native => Err("is native".to_owned()),
                Some(old) if members.both().is_some_and(|members| self.equal(members)) => {
                    old.symbols.clone()
                }
                _ => self.symbols(side, member, &name, options, &mut scanned.errors),
            };
            scanned.modules[side] =
                Some(ModuleFile { path: member.name.clone(), name, role, symbols });
        }
        scanned
    }

    fn symbols(
        &self,
        side: Side,
        member: &Member,
        name: &ModuleName,
        options: &Options,
        errors: &mut Vec<Problem>,
    ) -> Result<Arc<Module>, String> {
        match load(self.wheels[side], member, options).map(|loaded| loaded.content) {
            Ok(Content::Text(bytes)) => {
                python::parse(&bytes, name, |source| Arc::new(source.symbols()))
            }
            Ok(Content::Binary) => Err("is binary".to_owned()),
            Ok(Content::TooLarge(problem)) | Err(problem) => {
                errors.push(problem);
                Err("could not be read".to_owned())
            }
        }
    }
}
