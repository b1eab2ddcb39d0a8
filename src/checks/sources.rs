//! The synopses of one side's modules, and where the names in their code lead.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::limits;
use crate::package::{ModuleFile, ModuleRef, Package, Resolution, enclosing};
use crate::pair::{Pair, Side};
use crate::python;
use crate::python::interface::mentions::Mention;
use crate::python::interface::symbols::Definition;
use crate::python::interface::synopsis::{Synopses, Synopsis};
use crate::sides::snapshot::Snapshot;

/// Where something is defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site<'a> {
    pub module: &'a str,
    /// Such as `Class.method`. It is empty for the module itself.
    pub name: &'a str,
}

impl Site<'_> {
    /// The class that it is a member of.
    pub fn class(self) -> Option<Self> {
        Some(Self { name: self.name.rsplit_once('.')?.0, ..self })
    }
}

/// It reads a file again when that is first asked about.
pub struct Sources<'a> {
    pub package: &'a Package,
    hashes_code: bool,
    by_path: HashMap<&'a str, (&'a ModuleFile, OnceLock<Option<Synopses>>)>,
    snapshots: Pair<&'a Snapshot>,
    side: Side,
    max_size: u64,
}

impl<'a> Sources<'a> {
    pub fn both(
        snapshots: Pair<&'a Snapshot>,
        packages: Pair<&'a Package>,
        max_size: u64,
    ) -> Pair<Self> {
        Pair::from_fn(|side| {
            let package = packages[side];
            let files = package.own_modules().flat_map(ModuleRef::files);
            let by_path = files.map(|file| (&*file.path, (file, OnceLock::new()))).collect();
            Self { package, hashes_code: false, by_path, snapshots, side, max_size }
        })
    }

    /// Has each synopsis get its `code`.
    pub fn hashing_code(self) -> Self {
        Self { hashes_code: true, ..self }
    }

    /// Reads these modules on all threads, ahead of questions about them.
    pub fn read_ahead<'n>(&self, modules: impl Iterator<Item = &'n str>) {
        Vec::from_iter(BTreeSet::from_iter(modules))
            .into_par_iter()
            .for_each(|it| _ = self.module(it));
    }

    /// A file that can't be read or parsed gives none. The API has already reported it.
    pub fn file(&self, path: &str) -> Option<&Synopses> {
        let (file, synopses) = self.by_path.get(path)?;
        let read = || {
            // With `--partial`, a file that both sides share was fetched only from the old one.
            let snapshot =
                self.snapshots[if file.symbols.is_unchanged() { Side::Old } else { self.side }];
            let entry = snapshot.entry(path).filter(|entry| entry.size <= self.max_size)?;
            let bytes = snapshot.store.read(entry).ok()?;
            python::parse(&bytes, &file.name, |it| it.synopses(self.hashes_code)).ok()
        };
        synopses.get_or_init(read).as_ref()
    }

    fn module(&self, name: &str) -> Option<&Synopses> {
        self.file(&self.package.module(name)?.source_file()?.path)
    }

    pub fn get(&self, site: Site) -> Option<&Synopsis> {
        self.module(site.module)?.get(site.name)
    }

    pub fn is_variable(&self, site: Site) -> bool {
        self.get(site).is_some_and(|it| it.headers.is_empty() && it.value.is_some())
    }

    /// Whether it is a variable, other than an instance of one of the package's classes.
    pub fn is_data(&self, site: Site) -> bool {
        let mut classes = self.get(site).into_iter().flat_map(|it| &it.classes);
        self.is_variable(site) && !classes.any(|class| self.target(site, class).is_some())
    }

    /// Every definition outside stubs.
    pub fn all(&self) -> impl Iterator<Item = (Site<'_>, &Synopsis)> {
        self.package.modules.keys().flat_map(|module| {
            let all = self.module(module).into_iter().flatten();
            all.map(|(name, synopsis)| (Site { module, name }, synopsis))
        })
    }

    /// Where a module's name leads when the code runs, whatever a stub declares.
    pub fn home(&self, module: &str, name: &str) -> Option<Site<'_>> {
        let mut site = self.next_home(module, name)?;
        for _ in 0..limits::SOURCE_STEPS {
            match self.next_home(site.module, site.name) {
                Some(next) if next != site && !site.name.is_empty() => site = next,
                _ => break,
            }
        }
        Some(site)
    }

    /// The same, but it stops at the next stub on the way.
    fn next_home(&self, module: &str, name: &str) -> Option<Site<'_>> {
        let site = |resolution| match resolution {
            Resolution::Module(module) => Some(Site { module, name: "" }),
            Resolution::Object(object) if object.class.is_none() => {
                let module = self.package.module_by_id(object.module).name;
                Some(Site { module, name: object.name })
            }
            _ => None,
        };
        let entry = self.package.module(module)?;
        let source = entry.source().map(|(source, _)| source);
        let bound = source.and_then(|source| source.names.get_key_value(name));
        match bound.map(|(name, symbol)| (name, &symbol.definition)) {
            Some((_, Definition::Import(it) | Definition::Alias(it))) => {
                site(self.package.resolve(it))
            }
            Some((name, _)) => Some(Site { module: entry.name, name }),
            None => {
                let declared = site(self.package.find(module, name))?;
                // What only its stub defines may come from an `import *`.
                let stars = source.filter(|_| declared.module == module).into_iter();
                let mut stars = stars.flat_map(|source| source.stars.iter().rev());
                stars.find_map(|star| site(self.package.find(star, name))).or(Some(declared))
            }
        }
    }

    /// What the code at `from` means by a name, or by an attribute of a module, a class or `self`.
    pub fn target<'s>(&'s self, from: Site<'s>, (name, attribute): &Mention) -> Option<Site<'s>> {
        let mut parts = name.split('.').chain(attribute.as_deref());
        let head = parts.next().filter(|head| !head.is_empty())?;
        let start = match (head, self.get(from).and_then(|it| it.references.imports.get(head))) {
            (_, Some(imported)) => self.absolute(imported)?,
            ("self" | "cls", _) if attribute.is_some() => from.class()?,
            ("super", _) => {
                let name = parts.next()?;
                self.lineage(from.class()?)[1..].iter().find_map(|&it| self.own_member(it, name))?
            }
            _ => self.home(from.module, head)?,
        };
        parts.try_fold(start, |owner, name| self.member(owner, name))
    }

    fn absolute(&self, dotted: &str) -> Option<Site<'_>> {
        let module = enclosing(dotted)
            .skip(usize::from(dotted.contains('.')))
            .find_map(|it| self.package.module(it))?
            .name;
        let mut names = dotted[module.len()..].split('.').skip(1);
        names.try_fold(Site { module, name: "" }, |owner, name| self.member(owner, name))
    }

    /// An attribute of a module, or of a class or its instance, which may inherit it.
    pub fn member<'s>(&'s self, owner: Site<'s>, name: &str) -> Option<Site<'s>> {
        let inherited = || self.lineage(owner).into_iter().find_map(|it| self.own_member(it, name));
        self.own_member(owner, name).or_else(inherited)
    }

    fn own_member<'s>(&'s self, owner: Site<'s>, name: &str) -> Option<Site<'s>> {
        if owner.name.is_empty() {
            return self.home(owner.module, name);
        }
        let member = format!("{}.{name}", owner.name);
        Some(Site { name: self.module(owner.module)?.get_key_value(&member)?.0, ..owner })
    }

    /// The methods and classes that a class's own body defines.
    pub fn own_members<'s>(&'s self, class: Site<'s>) -> impl Iterator<Item = Site<'s>> {
        // `/` is the character after `.`.
        let inside =
            |all: &'s Synopses| all.range(format!("{}.", class.name)..format!("{}/", class.name));
        let all = self.module(class.module).map(inside).into_iter().flatten();
        all.map(move |(name, _)| Site { name, ..class }).filter(move |it| it.class() == Some(class))
    }

    /// A class and then its ancestors in the wheel, each before its own bases. A variable is
    /// followed by the class that made it. Unlike an `Mro`, this goes by sources and not by stubs.
    pub fn lineage<'s>(&'s self, class: Site<'s>) -> Vec<Site<'s>> {
        let mut order = Vec::new();
        self.add_lineage(class, &mut Vec::new(), &mut order);
        order.reverse();
        order
    }

    fn add_lineage<'s>(
        &'s self,
        class: Site<'s>,
        seen: &mut Vec<Site<'s>>,
        order: &mut Vec<Site<'s>>,
    ) {
        if seen.contains(&class) || seen.len() > limits::SOURCE_STEPS {
            return;
        }
        seen.push(class);
        let bases =
            self.get(class).filter(|_| !class.name.is_empty()).map_or(&[][..], |it| &it.classes);
        for (name, attribute) in bases.iter().take(limits::SOURCE_STEPS).rev() {
            let mut parts = name.split('.').chain(attribute.as_deref());
            let module = Site { name: "", ..class };
            if let Some(base) = parts.try_fold(module, |owner, name| self.own_member(owner, name)) {
                self.add_lineage(base, seen, order);
            }
        }
        order.push(class);
    }
}
