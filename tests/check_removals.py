"""Check reported API removals by importing both versions: check_removals.py OLD.whl NEW.whl REPORT.json

This runs the packages' code, so it is only for the well-known wheels that testdata pins.
"""

import ast
import functools
import importlib
import inspect
import json
import pickle
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

MISSING, UNCHECKABLE = "missing", "uncheckable"


@functools.cache
def load(module):
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        return MISSING if f"{module}.".startswith(f"{error.name}.") else UNCHECKABLE
    except Exception:
        return UNCHECKABLE


def state(name):
    """Whether a dotted name is present, missing, or in a module that won't import here."""
    root, *rest = name.split(".")
    value = load(root)
    for part in rest:
        if value is MISSING or value is UNCHECKABLE:
            break
        inside = load(f"{value.__name__}.{part}") if hasattr(value, "__path__") else MISSING
        if inside is MISSING:
            inside = inspect.getattr_static(value, part, MISSING)
        if inside is MISSING:
            try:
                inside = getattr(value, part, MISSING)
            except Exception:
                inside = UNCHECKABLE
        # Only an instance could tell whether the class's __getattr__ supplies it.
        if inside is MISSING and inspect.isclass(value) and any("__getattr__" in vars(base) for base in value.__mro__):
            inside = UNCHECKABLE
        value = inside
    return value if value is MISSING or value is UNCHECKABLE else "present"


def imported_names(module):
    """The names that imports bind, but for those that a package takes from inside itself."""
    root = module.__name__.split(".")[0]
    names = set()
    for node in ast.walk(ast.parse(Path(module.__file__).read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.asname or alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            is_inside = node.level or node.module.split(".")[0] == root
            if is_inside and hasattr(module, "__path__"):
                continue
            names |= {alias.asname or alias.name for alias in node.names}
            if node.names[0].name == "*":
                names |= set(dir(importlib.import_module("." * node.level + (node.module or ""), module.__package__)))
    return names


def public_names(folder):
    for file in sorted(Path(folder).rglob("*.py")):
        parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
        if any(part.startswith("_") or part == "tests" or not part.isidentifier() for part in parts):
            continue
        module = load(name := ".".join(parts))
        if not inspect.ismodule(module):
            continue
        yield name
        own = set(vars(module)) - imported_names(module)
        for attribute in getattr(module, "__all__", [each for each in own if not each.startswith("_")]):
            value = vars(module).get(attribute)
            yield f"{name}.{attribute}"
            if isinstance(type(value), type) and issubclass(type(value), type):
                if value.__module__.split(".")[0] == parts[0]:
                    yield from (f"{name}.{attribute}.{member}" for member in vars(value) if not member.startswith("_"))


def probe(wheel, names, survey):
    """The state of each name, and with `survey` of each public name, from a fresh interpreter."""
    request = pickle.dumps((wheel, names, survey))
    done = subprocess.run([sys.executable, __file__], input=request, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def answer_probe():
    wheel, names, survey = pickle.load(sys.stdin.buffer)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(wheel).extractall(folder)
        sys.path.insert(0, folder)
        public = sorted(set(public_names(folder))) if survey else []
        print("\n" + json.dumps({"public": public, "states": {name: state(name) for name in [*names, *public]}}))


def main(old_wheel, new_wheel, report):
    changes = json.loads(Path(report).read_text())["api"]["changes"]
    removals = [change for change in changes if change["rule"] == "object-removed"]
    reported = {name for change in removals for name in change["names"]}
    old = probe(old_wheel, sorted(reported), survey=True)
    new = probe(new_wheel, list(old["states"]), survey=False)["states"]
    before = old["states"]

    objects = [change["object"] for change in removals]
    checkable = [name for name in objects if before[name] == "present" and new[name] != UNCHECKABLE]
    gone = {name for name in old["public"] if before[name] == "present" and new[name] == MISSING}
    real = {name for name in gone if new.get(name.rpartition(".")[0]) != MISSING}
    result = {
        "reported": len(checkable),
        "false": [name for name in checkable if new[name] != MISSING],
        "uncheckable": len(objects) - len(checkable),
        "real": len(real),
        "missed": sorted(real - reported),
    }
    json.dump(result, sys.stdout)


main(*sys.argv[1:]) if sys.argv[1:] else answer_probe()
