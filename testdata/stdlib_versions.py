"""Write the table of what each Python added to the standard library.

    python3 testdata/stdlib_versions.py python3.6 python3.7 ... python3.13 > src/python/stdlib_versions.tsv

A row is a module, a minor version of Python 3, and the names that the module has had since then and
never before. `.` is the module itself, and `name[]` is a subscript of the name. Each interpreter
runs this file to list what it has, so the file keeps to what the oldest of them can run.
"""

import importlib
import json
import os
import pkgutil
import subprocess
import sys
import sysconfig
import warnings
from typing import Dict, Iterator, List, Optional, Set

# Importing these starts a program, or they are not meant to be imported.
SKIPPED = {"antigravity", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tests", "this", "turtledemo"}
# These hold hundreds of constants that depend on the build, or are the compiler's own tables.
WITHOUT_NAMES = {"encodings", "errno", "opcode", "posix", "sre_compile", "sre_constants", "sre_parse", "termios"}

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
    for name, value in bound.items():
        if not name.startswith("_") and module not in WITHOUT_NAMES:
            # A name that a module only imports for itself is listed apart, to keep it out of the table.
            is_offered = name in bound["__all__"] if "__all__" in bound else not isinstance(value, type(os))
            is_offered |= isinstance(value, type) and value.__module__ == module
            found.append(name if is_offered else f"-{name}")
            if takes_subscript(value) and (value is not type or sys.version_info >= (3, 9)):
                found.append(f"{name}[]" if is_offered and isinstance(value, type) else f"-{name}[]")
    return found


def listing() -> Listing:
    library = sysconfig.get_path("stdlib")
    found = [*modules([library, os.path.join(library, "lib-dynload")]), *sys.builtin_module_names]
    return {name: names(name) for name in [*found, "collections.abc", "os.path"] if not name.startswith(("_", "xx"))}


def main(interpreters: List[str]) -> None:
    listings: Dict[int, Listing] = {}
    for interpreter in interpreters:
        minor, listed = json.loads(subprocess.check_output([interpreter, "-I", __file__]))
        listings[minor] = listed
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


if sys.argv[1:]:
    main(sys.argv[1:])
else:
    warnings.simplefilter("ignore")
    print(json.dumps([sys.version_info.minor, listing()]))
