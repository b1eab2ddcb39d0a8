//! Skims the user's files for the changed wheel's names, and for what they import of each other.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::checks::user_code::{Finder, UserFile};
use crate::package::Package;
use crate::pair::Pair;
use crate::python::ModuleName;
use crate::python::stdlib;
use crate::python::syntax::skim;
use crate::python::top_level;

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
}

pub fn skim_all<'a>(
    files: &[&'a UserFile],
    packages: Pair<&Package>,
    roots: &BTreeSet<String>,
    max_file_size: u64,
) -> Vec<Skimmed<'a>> {
    let mut shadows: HashMap<_, Arc<[String]>> = HashMap::default();
    let mut skimmed = Vec::with_capacity(files.len());
    for file in files {
        let shadowed = shadows.entry(file.neighbourhood()).or_insert_with(|| {
            roots.iter().filter(|root| file.own_module(root).is_some()).cloned().collect()
        });
        skimmed.push(Skimmed::new(file, shadowed.clone(), packages));
    }
    skimmed.par_iter_mut().for_each(|skimmed| {
        let mut visible = roots.iter().filter(|root| !skimmed.shadowed.contains(root));
        if let Some(imports) = &skimmed.file.imports {
            let is_root = |it: &skim::Import| it.level == 0 && roots.contains(&it.module);
            skimmed.names_wheel = imports.iter().any(is_root);
            return;
        }
        match skimmed.file.read(max_file_size) {
            Ok(code) => skimmed.names_wheel = visible.any(|it| skim::has_word(&code.source, it)),
            Err(cause) => skimmed.fault = Some(cause),
        }
    });
    // Most packages of a lock are named nowhere, and then no import can lead to them.
    if skimmed.iter().any(|file| file.names_wheel) {
        let finder = Finder::new(files);
        skimmed.par_iter_mut().for_each(|skimmed| {
            if let Some(imports) = &skimmed.file.imports {
                skimmed.note_imports(imports, files, &finder, packages);
            } else if let Ok(code) = skimmed.file.read(max_file_size) {
                skimmed.note_imports(&skim::imports(&code.source), files, &finder, packages);
            }
        });
    }
    skimmed
}

impl<'a> Skimmed<'a> {
    fn new(file: &'a UserFile, shadowed: Arc<[String]>, packages: Pair<&Package>) -> Self {
        let (name, imports) = (Cow::Borrowed(&file.name), Vec::new());
        let mut skimmed = Self { file, name, shadowed, names_wheel: false, imports, fault: None };
        let dotted = &file.name.dotted;
        if skimmed.means_wheel(dotted, packages) || stdlib::is_module(dotted) {
            skimmed.name.to_mut().dotted.push_str("-script");
        }
        skimmed
    }

    fn means_wheel(&self, dotted: &str, packages: Pair<&Package>) -> bool {
        !self.shadowed.iter().any(|own| own == top_level(dotted))
            && packages.into_iter().any(|package| package.has_module_file(dotted))
    }

    fn note_imports(
        &mut self,
        imports: &[skim::Import],
        files: &[&'a UserFile],
        finder: &Finder,
        packages: Pair<&Package>,
    ) {
        for import in imports {
            let Some(at) = finder.find(self.file, import.level, &import.module) else { continue };
            let name = absolute(&self.name, import);
            let is_standard = import.level == 0 && stdlib::is_module(top_level(&name));
            if !name.is_empty() && !is_standard && !self.means_wheel(&name, packages) {
                let usual = &files[at].name.dotted;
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
