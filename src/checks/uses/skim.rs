//! Picks the user's files that may have to do with the changed wheel, and says what they import.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use crate::checks::user_code::{Reading, Survey, UserFile};
use crate::package::Package;
use crate::pair::Pair;
use crate::python::syntax::skim;
use crate::python::{ModuleName, stdlib, top_level};

/// One of the user's files, with what its bytes suggest.
pub struct Skimmed<'a> {
    pub file: &'a UserFile,
    /// The file's own name, unless that already means another module.
    pub name: Cow<'a, ModuleName>,
    /// The wheel's top-level names that mean the user's own modules here.
    pub shadowed: Arc<[String]>,
    pub names_wheel: bool,
    /// The user's modules that it may import: its name for each, and that file's place.
    pub imports: Vec<(Cow<'a, str>, usize)>,
    /// Why it could not be read.
    pub fault: Option<String>,
    survey: Survey<'a>,
    /// Its place among all of the survey's files.
    surveyed: usize,
}

/// `places` are those of the survey's files that count as users.
pub fn skim_all<'a>(
    survey: Survey<'a>,
    places: &[usize],
    packages: Pair<&Package>,
    roots: &BTreeSet<String>,
) -> Vec<Skimmed<'a>> {
    let mut shadows: HashMap<_, Arc<[String]>> = HashMap::default();
    let (mut naming, mut unread, mut first_shadowed) = (Vec::new(), Vec::new(), Vec::new());
    let mut hidden = BTreeSet::new();
    for &at in places {
        let file = &survey.files[at];
        let shadowed = shadows.entry(file.neighbourhood()).or_insert_with(|| {
            roots.iter().filter(|root| file.own_module(root).is_some()).cloned().collect()
        });
        if !shadowed.is_empty() && !file.is_neighbour && hidden.insert(shadowed.clone()) {
            first_shadowed.push(at);
        }
        if survey.fault(at).is_some() {
            unread.push(at);
        } else if roots.iter().any(|root| !shadowed.contains(root) && survey.names(at, root)) {
            naming.push(at);
        }
    }
    // Most packages of a lock are named nowhere, and then no import can lead to them.
    let mut chosen = match naming.is_empty() {
        true => BTreeSet::from_iter(unread),
        false => survey.around([&naming[..], &unread].concat()),
    };
    chosen.extend(first_shadowed);
    let chosen = Vec::from_iter(chosen.into_iter().filter(|at| places.binary_search(at).is_ok()));
    let skim = |&at: &usize| {
        let shadowed = shadows[&survey.files[at].neighbourhood()].clone();
        let mut skimmed = Skimmed::new(survey, at, shadowed, packages);
        skimmed.names_wheel = naming.binary_search(&at).is_ok();
        if !naming.is_empty() {
            skimmed.note_imports(&chosen, packages);
        }
        skimmed
    };
    chosen.iter().map(skim).collect()
}

impl<'a> Skimmed<'a> {
    fn new(
        survey: Survey<'a>,
        surveyed: usize,
        shadowed: Arc<[String]>,
        packages: Pair<&Package>,
    ) -> Self {
        let (file, fault) = (&survey.files[surveyed], survey.fault(surveyed).cloned());
        let (name, imports) = (Cow::Borrowed(&file.name), Vec::new());
        let mut skimmed =
            Self { file, name, shadowed, names_wheel: false, imports, fault, survey, surveyed };
        let dotted = &file.name.dotted;
        if skimmed.means_wheel(dotted, packages) || stdlib::is_module(dotted) {
            skimmed.name.to_mut().dotted.push_str("-script");
        }
        skimmed
    }

    pub fn parse(&self) -> Reading {
        self.survey.parse(self.surveyed, &self.name)
    }

    fn means_wheel(&self, dotted: &str, packages: Pair<&Package>) -> bool {
        !self.shadowed.iter().any(|own| own == top_level(dotted))
            && packages.into_iter().any(|package| package.has_module_file(dotted))
    }

    fn note_imports(&mut self, chosen: &[usize], packages: Pair<&Package>) {
        for (import, target) in self.survey.imports(self.surveyed) {
            let Ok(at) = chosen.binary_search(target) else { continue };
            let name = absolute(&self.name, import);
            let is_standard = import.level == 0 && stdlib::is_module(top_level(&name));
            if !name.is_empty() && !is_standard && !self.means_wheel(&name, packages) {
                let usual = &self.survey.files[*target].name.dotted;
                self.imports.push((if name == *usual { usual.into() } else { name.into() }, at));
            }
        }
        self.imports.shrink_to_fit();
    }
}

fn absolute(importer: &ModuleName, import: &skim::Import) -> String {
    let module = Some(import.module.as_str()).filter(|module| !module.is_empty());
    importer.absolute(import.level as u32, module)
}
