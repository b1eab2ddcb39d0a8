"""Write the table of what each Python added to the standard library, and removed from it.

    python3 testdata/stdlib_versions.py python3.6 python3.7 ... python3.15 > src/python/stdlib_versions.tsv

A row is a module, a minor version of Python 3, and the names that the module has had since then and
never before. `.` is the module itself, and `name[]` is a subscript of the name. With a minus sign
before the version, the row has the names that are gone since then. Each interpreter runs this file
to list what it has, so the file keeps to what the oldest of them can run.
"""

import importlib
import json
import os
import pkgutil
import subprocess
import sys
import sysconfig
import warnings
from typing import Dict, Iterator, List, Optional, Set, Tuple

# Importing these starts a program, or they are not meant to be imported.
SKIPPED = {"antigravity", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tests", "this", "turtledemo"}
# These hold hundreds of constants that depend on the build, or are the compiler's own tables.
WITHOUT_NAMES = {"encodings", "errno", "opcode", "posix", "sre_compile", "sre_constants", "sre_parse", "termios"}
# Which constants these have, and these two functions, depends on the C library of the build.
SYSTEM_MODULES = {"fcntl", "mmap", "os", "resource", "select", "signal", "socket", "time"}
SYSTEM_FUNCTIONS = {"getrandom", "prlimit"}
# Python 3.13 removed these too. They are skipped, or not every build has them.
ALSO_REMOVED_IN_13 = {"lib2to3", "msilib", "nis", "ossaudiodev", "spwd"}

# The names of each module, or `None` for a module that this build can't import.
Listing = Dict[str, Optional[List[str]]]


def modules(folders: List[str], prefix: str = "") -> Iterator[str]:
    for folder in folders:
        for _, name, is_package in pkgutil.iter_modules([folder]):
            if not name.startswith(("_", "xx")) and name not in SKIPPED:
                yield prefix + name
                if is_package and name not in WITHOUT_NAMES:
                    yield from modules([os.path.join(folder, name)], f"{prefix}{name}.")


def takes_subscript(value: object) -> bool:
    return hasattr(value, "__class_getitem__") or hasattr(type(value), "__getitem__") or value is type


def names(module: str) -> Optional[List[str]]:
    try:
        bound = vars(importlib.import_module(module))
    except Exception:
        return None
    found = ["."]
    for name, value in list(bound.items()):
        if not name.startswith("_") and module not in WITHOUT_NAMES:
            # A name that a module only imports for itself is listed apart, to keep it out of the table.
            is_offered = name in bound["__all__"] if "__all__" in bound else not isinstance(value, type(os))
            is_offered |= isinstance(value, type) and value.__module__ == module
            is_offered &= not (module in SYSTEM_MODULES and (name.isupper() or name in SYSTEM_FUNCTIONS))
            found.append(name if is_offered else f"-{name}")
            if takes_subscript(value) and (value is not type or sys.version_info >= (3, 9)):
                found.append(f"{name}[]" if is_offered and isinstance(value, type) else f"-{name}[]")
    return found


def listing() -> Listing:
    library = sysconfig.get_path("stdlib")
    found = [*modules([library, os.path.join(library, "lib-dynload")]), *sys.builtin_module_names]
    return {name: names(name) for name in [*found, "collections.abc", "os.path"] if not name.startswith(("_", "xx"))}


def served(wanted: Dict[str, List[str]]) -> Dict[str, List[str]]:
    """Those of the names that exist, though only a module's `__getattr__` may give them."""
    return {
        module: [name for name in asked if hasattr(sys.modules.get(module), name)] for module, asked in wanted.items()
    }


def ask(interpreter: str, wanted: Dict[str, List[str]]) -> Tuple[int, Listing]:
    minor, listed = json.loads(
        subprocess.check_output([interpreter, "-I", "-S", __file__], input=json.dumps(wanted).encode())
    )
    return minor, listed


def removals(listings: Dict[int, Listing], offered: Dict[str, List[str]]) -> Dict[Tuple[str, int], Set[str]]:
    """By module and version. A submodule counts as a name of its package."""
    found: Dict[Tuple[str, int], Set[str]] = {(module, 13): {"."} for module in ALSO_REMOVED_IN_13}
    for module in offered.keys() - ALSO_REMOVED_IN_13:
        has = {minor: listed[module] for minor, listed in listings.items() if module in listed}
        parent, _, last = module.rpartition(".")
        if max(has) < max(listings) and (not parent or parent in listings[max(listings)]):
            found.setdefault((parent or module, max(has) + 1), set()).add(last if parent else ".")
        if module.partition(".")[0] not in listings[max(listings)]:
            continue
        for name in offered[module]:
            # A build that can't import the module says nothing of its names.
            until = max(minor for minor, bound in has.items() if bound is None or {name, f"-{name}"} & set(bound))
            if until < max(has) and f"{module}.{name}" not in listings[max(has)]:
                found.setdefault((module, until + 1), set()).add(name)
    return found


def main(interpreters: List[str]) -> None:
    offered: Dict[str, List[str]] = {}
    for interpreter in interpreters:
        for module, has in ask(interpreter, {})[1].items():
            offered[module] = sorted({*offered.get(module, []), *filter(str.isidentifier, has or [])})
    listings = dict(ask(interpreter, offered) for interpreter in interpreters)
    oldest = min(listings)
    for module in sorted({name for listed in listings.values() for name in listed}):
        seen: Set[str] = set()
        for minor, listed in sorted(listings.items()):
            has = listed.get(module, [])
            if has is None:
                break
            added = {name for name in has if not name.startswith("-")} - seen
            # What comes with a new module or a new name needs no entry of its own.
            added = {"."} if "." in added else {name for name in added if name[:-2] not in added or name[-1] != "]"}
            if added and minor > oldest:
                print(module, minor, " ".join(sorted(added)), sep="\t")
            seen |= {name.lstrip("-") for name in has}
    for (module, minor), gone in sorted(removals(listings, offered).items()):
        print(module, -minor, " ".join(sorted(gone)), sep="\t")


if sys.argv[1:]:
    main(sys.argv[1:])
else:
    warnings.simplefilter("ignore")
    own = listing()
    for module, lazy in served(json.load(sys.stdin)).items():
        (own.get(module) or []).extend(f"-{name}" for name in lazy)
    print(json.dumps([sys.version_info.minor, own]))
