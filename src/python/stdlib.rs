//! Facts about the standard library, from the table that testdata/stdlib_facts.py writes.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

const TABLE: &str = include_str!("stdlib.tsv");

/// A class that packages often derive from.
#[derive(Clone, Copy)]
pub struct KnownClass {
    /// Its own name and its bases' names.
    ancestors: &'static str,
    members: &'static str,
}

static CLASSES: LazyLock<HashMap<&str, KnownClass>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let [name, ancestors, members] = line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        Some((name, KnownClass { ancestors, members }))
    };
    TABLE.lines().filter_map(row).collect()
});

impl KnownClass {
    /// By its dotted name, or its bare name for a built-in.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace("typing_extensions.", "typing.");
        let alias = name.strip_prefix("typing.").map(|name| format!("collections.abc.{name}"));
        CLASSES
            .get(name.trim_start_matches("builtins."))
            .or_else(|| CLASSES.get(alias?.as_str()))
            .copied()
    }

    /// By a name that is a built-in, or that `import *` gave.
    pub fn unqualified(name: &str) -> Option<Self> {
        let modules = ["", "typing.", "abc.", "enum."];
        modules.iter().find_map(|module| Self::named(&format!("{module}{name}")))
    }

    /// Whether its metaclass is `ABCMeta`, or derives from it.
    pub fn is_abstract_base(self) -> bool {
        self.abstract_members().next().is_some()
            || self.ancestors().any(|name| matches!(name, "ABC" | "Protocol" | "Number" | "Sized"))
    }

    /// As the documentation of `collections.abc` and `contextlib` lists them.
    pub fn abstract_members(self) -> impl Iterator<Item = &'static str> {
        let names = match self.ancestors().next().unwrap_or_default() {
            "AbstractAsyncContextManager" => "__aexit__",
            "AbstractContextManager" => "__exit__",
            "AsyncIterable" => "__aiter__",
            "AsyncIterator" => "__anext__",
            "Awaitable" => "__await__",
            "Callable" => "__call__",
            "Collection" | "Set" => "__contains__ __iter__ __len__",
            "Container" => "__contains__",
            "Hashable" => "__hash__",
            "Iterable" => "__iter__",
            "Iterator" => "__next__",
            "Mapping" => "__getitem__ __iter__ __len__",
            "MutableMapping" => "__delitem__ __getitem__ __iter__ __len__ __setitem__",
            "MutableSequence" => "__delitem__ __getitem__ __len__ __setitem__ insert",
            "MutableSet" => "__contains__ __iter__ __len__ add discard",
            "Reversible" => "__iter__ __reversed__",
            "Sequence" => "__getitem__ __len__",
            "Sized" => "__len__",
            _ => "",
        };
        names.split_whitespace()
    }

    pub fn ancestors(self) -> impl Iterator<Item = &'static str> {
        self.ancestors.split(' ')
    }

    pub fn has(self, member: &str) -> bool {
        self.members.split(' ').any(|known| known == member)
    }
}

/// From this minor version on, Python evaluates an annotation only on demand.
pub const LAZY_ANNOTATIONS: u8 = 14;

/// Whether any Python 3 has the name without an import.
pub fn is_builtin(name: &str) -> bool {
    const FUNCTIONS: &str = "Ellipsis NotImplemented __import__ abs aiter all anext any ascii bin
        breakpoint callable chr compile copyright credits delattr dir divmod eval exec exit format
        getattr globals hasattr hash help hex id input isinstance issubclass iter len license locals
        max min next oct open ord pow print quit repr round setattr sorted sum vars";
    static NAMES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| FUNCTIONS.split_whitespace().chain(CLASSES.keys().copied()).collect());
    NAMES.contains(name) || added_in("builtins", name).is_some()
}

/// What the arguments of a generic collection in an annotation are.
#[derive(Clone, Copy)]
pub enum Collection {
    /// The first is the type of its items.
    Items,
    Mapping,
    Tuple,
}

impl Collection {
    pub fn named(name: &str) -> Option<Self> {
        match super::modern_name(name) {
            "list" | "set" | "frozenset" | "deque" | "Sequence" | "MutableSequence"
            | "Collection" | "Iterable" | "Iterator" | "Generator" | "AsyncIterable"
            | "AsyncIterator" | "AsyncGenerator" => Some(Self::Items),
            "dict" | "defaultdict" | "OrderedDict" | "Mapping" | "MutableMapping" => {
                Some(Self::Mapping)
            }
            "tuple" => Some(Self::Tuple),
            _ => None,
        }
    }
}

pub fn is_module(name: &str) -> bool {
    static MODULES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| TABLE.lines().take(1).flat_map(|names| names.split(' ')).collect());
    MODULES.contains(name)
}

/// The names that `import *` takes from a module, with spaces between them, if they are known.
pub fn starred_names(module: &str) -> Option<&'static str> {
    static MODULES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let rows = TABLE.lines().filter_map(|line| line.split_once('\t'));
        rows.filter(|(_, names)| !names.contains('\t')).collect()
    });
    MODULES.get(module).copied()
}

/// A minor version of Python 3, by a module and a name in it. The name `.` is the module itself.
type Versions = HashMap<(&'static str, &'static str), u8>;

static REMOVED: LazyLock<Versions> = LazyLock::new(|| versions(true));

/// The additions or the removals of the table that testdata/stdlib_versions.py writes.
fn versions(wants_removals: bool) -> Versions {
    let mut versions = HashMap::default();
    for line in include_str!("stdlib_versions.tsv").lines() {
        if let [module, minor, names] = line.split('\t').collect::<Vec<_>>()[..]
            && minor.starts_with('-') == wants_removals
            && let Ok(minor) = minor.trim_start_matches('-').parse()
        {
            versions.extend(names.split(' ').map(|name| ((module, name), minor)));
        }
    }
    versions
}

/// The minor version of Python 3 that added a name to a module, if that was after 3.6. The name `.`
/// is the module itself, and `name[]` is a subscript.
pub fn added_in(module: &str, name: &str) -> Option<u8> {
    static ADDED: LazyLock<Versions> = LazyLock::new(|| versions(false));
    ADDED.get(&(module, name)).copied()
}

/// The minor version of Python 3 that removed a top-level module for which [`is_module`] holds.
pub fn removed_in(module: &str) -> Option<u8> {
    name_removed_in(module, ".").filter(|_| is_module(module))
}

/// The minor version of Python 3 that removed a name or a submodule from a module that it kept.
pub fn name_removed_in(module: &str, name: &str) -> Option<u8> {
    REMOVED.get(&(module, name)).copied()
}

/// Whether any module lost this name. Asking costs less than working out a name's module.
pub fn may_be_removed(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| REMOVED.keys().map(|&(_, name)| name).collect());
    NAMES.contains(name)
}
