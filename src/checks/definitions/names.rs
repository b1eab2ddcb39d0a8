//! Whether the names that moved code reads still lead to the same things.

use foldhash::HashMap;

use super::file::{At, File, FileSide};
use super::matching::Matching;
use crate::limits;
use crate::package::{Package, Resolution, enclosing, split_last};
use crate::pair::{Pair, Side};
use crate::python::blocks::FreeName;
use crate::text::common_ends;

/// What each module has its own of, without a statement that binds it.
const MODULE_ATTRIBUTES: [&str; 6] =
    ["__file__", "__name__", "__package__", "__path__", "__spec__", "globals"];

pub struct Names<'a> {
    packages: Pair<&'a Package>,
    /// The new name of each block that has another.
    moved: HashMap<String, String>,
    /// The place among the files of each changed module.
    files: Pair<HashMap<String, usize>>,
    known: HashMap<(Pair<usize>, Pair<FreeName>), bool>,
}

/// What a name leads to, by its dotted name.
enum Target {
    /// A definition or a variable in the wheel's Python.
    Own(String),
    /// A module, or something whose source is not there.
    Other(String),
    /// A built-in, or what can't be told. This has the hash of the statements that bind it.
    Unresolved(Option<u64>),
}

/// The dotted name under which something that a module offers is defined.
pub fn home(package: &Package, module: &str, name: &str) -> Option<String> {
    let Resolution::Object(object) = package.find(module, name) else { return None };
    Some(package.defined_name(object))
}

impl<'a> Names<'a> {
    pub fn new(packages: Pair<&'a Package>, matching: &Matching) -> Self {
        let mut names = Self {
            packages,
            moved: Default::default(),
            files: Default::default(),
            known: Default::default(),
        };
        for (at, file) in matching.0.iter().enumerate() {
            for side in Side::BOTH {
                let half = &file.halves[side];
                if !half.is_stub() || !names.files[side].contains_key(&half.module) {
                    names.files[side].insert(half.module.clone(), at);
                }
            }
            let old = &file.halves.old;
            for ((block, partner), _) in
                old.blocks.all.iter().zip(&old.partners).zip(&old.is_done).filter(|it| !it.1)
            {
                if let &Some(new) = partner {
                    let new = matching.half(Side::New, new).dotted(matching.block(Side::New, new));
                    names.moved.insert(old.dotted(block), new);
                }
            }
        }
        names
    }

    pub fn redirects(&mut self, files: &[File], at: Pair<At>, names: Pair<&FreeName>) -> bool {
        let halves = Pair::from_fn(|side| &files[at[side].file].halves[side]);
        if *names.new == FreeName::OwnClass {
            let parent = |side: Side| halves[side].blocks.all[at[side].block].parent;
            let new = At { block: parent(Side::New), ..at.new };
            return halves.old.partners[parent(Side::Old)] != Some(new);
        }
        self.differs(files, at.map(|it| it.file), names, 0)
    }

    /// `readers` are the places of the two files, and `depth` counts the variables that led here.
    fn differs(
        &mut self,
        files: &[File],
        readers: Pair<usize>,
        names: Pair<&FreeName>,
        depth: usize,
    ) -> bool {
        let halves = Pair::from_fn(|side| &files[readers[side]].halves[side]);
        if halves.old.module == halves.new.module {
            return false;
        }
        let key = (readers, names.map(FreeName::clone));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let targets = Pair::from_fn(|side| self.target(side, halves[side], names[side]));
        let is_same = match (targets.old, targets.new) {
            (Target::Own(old), Target::Own(new)) => {
                self.became(&old, &new)
                    || self.is_same_variable(files, Pair::new(&old, &new), depth)
            }
            (Target::Other(old) | Target::Own(old), Target::Other(new) | Target::Own(new)) => {
                self.became(&old, &new) || self.moved_along(halves, Pair::new(&old, &new))
            }
            (Target::Unresolved(old), Target::Unresolved(new)) => old == new,
            _ => false,
        };
        self.known.insert(key, !is_same);
        !is_same
    }

    fn target(&self, side: Side, half: &FileSide, name: &FreeName) -> Target {
        let package = self.packages[side];
        let (resolution, import) = match name {
            FreeName::Global(name) if MODULE_ATTRIBUTES.contains(&&**name) => {
                return Target::Own(format!("{}.{name}", half.module));
            }
            FreeName::Global(name) => (
                package.find_bound(&half.module, name),
                half.blocks.global(name).and_then(|it| it.import.as_ref()),
            ),
            FreeName::Imported(dotted) => (Resolution::Missing, Some(dotted)),
            FreeName::OwnClass => (Resolution::Missing, None),
        };
        let seen = |resolution| match resolution {
            Resolution::Object(it) => Some(Target::Own(package.defined_name(it))),
            Resolution::Module(module) => Some(Target::Other(module.to_owned())),
            Resolution::Foreign(reference) => Some(Target::Other(reference.dotted())),
            _ => None,
        };
        // Tests are no part of the package, so only their own import tells.
        let imported = || {
            import
                .map(|it| seen(package.lookup(it)).unwrap_or_else(|| Target::Other(it.to_string())))
        };
        seen(resolution).or_else(imported).unwrap_or_else(|| {
            let FreeName::Global(name) = name else { return Target::Unresolved(None) };
            match half.blocks.global(name) {
                Some(_) if !package.has_module(&half.module) => {
                    Target::Own(format!("{}.{name}", half.module))
                }
                global => Target::Unresolved(global.map(|it| it.statements)),
            }
        })
    }

    /// Whether it kept its name, or moved, alone or with what is around it.
    fn became(&self, old: &str, new: &str) -> bool {
        let moved =
            enclosing(old).find_map(|outer| Some((self.moved.get(outer)?, &old[outer.len()..])));
        old == new || moved.is_some_and(|(outer, rest)| new.strip_prefix(&**outer) == Some(rest))
    }

    /// Whether one statement sets both, and it moved or is a constant. Two modules that each have
    /// their own `CACHE = {}` have two caches.
    fn is_same_variable(&mut self, files: &[File], names: Pair<&str>, depth: usize) -> bool {
        let found = Pair::from_fn(|side| {
            let (module, name) = split_last(names[side]);
            let file = *self.files[side].get(module)?;
            let global = files[file].halves[side].blocks.global(name)?;
            let other_side = files[file].halves[side.other()].blocks.global(name);
            let stays = other_side.is_some_and(|it| it.import.is_none());
            Some((file, global, global.assignment.as_ref().filter(|it| it.is_constant || !stays)?))
        });
        let Some(found) = found.both().filter(|_| depth < limits::NAME_PARTS) else { return false };
        let Pair { old, new } = Pair::from_fn(|side| {
            let names = &files[found[side].0].halves[side].blocks.free_names;
            found[side].2.reads.iter().map(move |&name| &names[name as usize])
        });
        let readers = found.map(|it| it.0);
        (&found.old.1.name, found.old.1.statements) == (&found.new.1.name, found.new.1.statements)
            && !old
                .zip(new)
                .any(|(old, new)| self.differs(files, readers, Pair::new(old, new), depth + 1))
    }

    /// Whether something that can't be compared, such as a native module, went to the same folder
    /// as the code that reads it.
    fn moved_along(&self, readers: Pair<&FileSide>, names: Pair<&str>) -> bool {
        let parts = readers.map(|it| Vec::from_iter(it.module.rsplit('.')));
        let (shared, _) = common_ends(&parts.old, &parts.new);
        let rests = Pair::from_fn(|side| {
            let folder = enclosing(&readers[side].module).nth(shared)?;
            names[side].strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('.'))
        });
        let is_left_behind =
            self.packages.new.has_module(names.old) && !self.files.new.contains_key(names.old);
        rests.both().is_some_and(|it| it.old == it.new) && !is_left_behind
    }
}
