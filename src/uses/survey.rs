//! Skims the user's files for the changed wheel's names, and for what they import of each other.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use crate::api::Package;
use crate::ordered;
use crate::pair::Pair;
use crate::python::{ModuleName, skim, stdlib};
use crate::users::{Finder, UserFile};

/// One of the user's files, with what its bytes suggest.
pub struct Skimmed<'a> {
    pub file: &'a UserFile,
    /// The file's own name, unless that already means another module.
    pub name: Cow<'a, ModuleName>,
    /// The wheel's top-level names that mean the user's own modules here.
    pub shadowed: Arc<[String]>,
    pub names_wheel: bool,
    /// The user's modules that it may import: its name for each, and that file's place.
    pub imports: Vec<(Box<str>, usize)>,
    /// Why it could not be read.
    pub fault: Option<String>,
}

pub fn survey<'a>(
    files: &[&'a UserFile],
    packages: Pair<&Package>,
    roots: &BTreeSet<String>,
    max_file_size: u64,
) -> Vec<Skimmed<'a>> {
    let finder = Finder::new(files);
    let mut shadows: HashMap<_, Arc<[String]>> = HashMap::default();
    for file in files {
        shadows.entry(file.neighbourhood()).or_insert_with(|| {
            roots.iter().filter(|root| file.own_module(root).is_some()).cloned().collect()
        });
    }
    let skim_file = |&file: &&'a UserFile| {
        let shadowed = &shadows[&file.neighbourhood()];
        let is_the_wheels = |dotted: &str| {
            !shadowed.iter().any(|own| own == root_of(dotted))
                && packages.into_iter().any(|package| package.has_module_file(dotted))
        };
        let mut name = Cow::Borrowed(&file.name);
        if is_the_wheels(&name.dotted) || stdlib::is_module(&name.dotted) {
            name.to_mut().dotted.push_str("-script");
        }
        let (shadowed, imports) = (shadowed.clone(), Vec::new());
        let mut skimmed =
            Skimmed { file, name, shadowed, names_wheel: false, imports, fault: None };
        let source = match file.read(max_file_size) {
            Ok(code) => code.source,
            Err(cause) => return Skimmed { fault: Some(cause), ..skimmed },
        };
        skimmed.names_wheel = roots
            .iter()
            .any(|root| !skimmed.shadowed.contains(root) && skim::has_word(&source, root));
        for import in skim::imports(&source) {
            let Some(target) = finder.find(file, import.level, &import.module) else { continue };
            let name = absolute(&skimmed.name, &import);
            let is_standard = import.level == 0 && stdlib::is_module(root_of(&name));
            if !name.is_empty() && !is_the_wheels(&name) && !is_standard {
                skimmed.imports.push((name.into(), target));
            }
        }
        skimmed.imports.shrink_to_fit();
        skimmed
    };
    ordered::collect(files, |file| file.size, skim_file)
}

fn absolute(importer: &ModuleName, import: &skim::Import) -> String {
    let module = Some(import.module.as_str()).filter(|module| !module.is_empty());
    importer.absolute(import.level as u32, module)
}

pub fn root_of(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or_default()
}
