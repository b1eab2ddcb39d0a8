"""Say what dotted names lead to in one version of a package, by importing it.

judge.py starts this in a bare interpreter: probe.py REQUEST.json ANSWER.json
"""

import ast
import functools
import importlib.util
import inspect
import json
import sys
import types
import warnings
from pathlib import Path


class Missing(Exception):
    """The name leads to nothing."""


class Uncheckable(Exception):
    """Importing can't tell what the name leads to."""


NOTHING = object()


@functools.cache
def load(module):
    """The module, None if there is none, or the error that importing it raises."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        return None if f"{module}.".startswith(f"{error.name}.") else error
    except BaseException as error:
        return error


def is_a(value, kind):
    """Unlike isinstance, this doesn't wake a lazy proxy."""
    return issubclass(type(value), kind)


def submodule(name):
    module = load(name)
    if is_a(module, BaseException):
        raise Uncheckable("its module won't import")
    return module


def member(owner, name):
    value = inspect.getattr_static(owner, name, NOTHING)
    if value is NOTHING:
        try:
            value = getattr(owner, name)
        except (AttributeError, ImportError):
            pass
        except Exception as error:
            raise Uncheckable("looking it up raises an error") from error
    if value is not NOTHING:
        return value
    if is_a(owner, type) and any("__getattr__" in vars(base) for base in owner.__mro__):
        raise Uncheckable("its class has __getattr__")
    raise Missing


def resolve(name):
    """The owner of a dotted name, and its value."""
    root, *rest = name.split(".")
    owner, value = None, submodule(root)
    if value is None:
        raise Missing
    for index, part in enumerate(rest, 1):
        owner = value
        is_package = is_a(owner, types.ModuleType) and "__path__" in vars(owner)
        value = submodule(f"{owner.__name__}.{part}") if is_package else None
        # A function or class often hides the submodule that it is named after.
        hider = vars(owner).get(part) if value is not None else None
        if value is None or (callable(hider) and (index == len(rest) or not hasattr(value, rest[index]))):
            value = member(owner, part)
    return owner, value


def definer(cls, *names):
    return next((base for base in cls.__mro__ if any(name in vars(base) for name in names)), cls)


def full_name(value):
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', '')}"


def parameters(owner, name, value):
    """What a call takes, where a method is called on an instance. None if there is no signature."""
    try:
        if is_a(owner, type) and not is_a(value, type):
            takes_self = hasattr(type(value), "__get__") and not is_a(value, (staticmethod, classmethod))
            value = getattr(owner, name)
            if takes_self and not inspect.ismethod(value):
                value = types.MethodType(value, NOTHING)
        signature = inspect.signature(value)
    except Exception:
        return None
    return [[each.name, each.kind, each.default is not each.empty] for each in signature.parameters.values()]


def describe(name):
    try:
        owner, value = resolve(name)
    except Missing:
        return {"state": "missing"}
    except Uncheckable as reason:
        return {"state": "uncheckable", "reason": str(reason)}
    last = name.rpartition(".")[2]
    facts = {"state": "present", "type": "class" if is_a(value, type) else type(value).__name__}
    if is_a(owner, type):
        facts["is_inherited"] = last not in vars(owner)
        facts["member"] = f"{full_name(definer(owner, last))}.{last}"
    if callable(value) or is_a(value, classmethod):
        facts["parameters"] = parameters(owner, last, value)
        # All names of one definition share this, so that it is counted once.
        if is_a(value, type):
            facts["definition"] = full_name(definer(value, "__init__", "__new__"))
        elif is_a(value, types.FunctionType) and "<" not in value.__qualname__:
            facts["definition"] = full_name(value)
        else:
            facts["definition"] = facts.get("member", name)
    return facts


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
                source = importlib.util.resolve_name("." * node.level + (node.module or ""), module.__package__)
                names |= set(dir(load(source)))
    return names


def public_modules(folder):
    for file in sorted(Path(folder).rglob("*.py")):
        parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
        if not any(part.startswith("_") or part == "tests" or not part.isidentifier() for part in parts):
            yield ".".join(parts)


def public_members(cls, root):
    """The members that the package itself gives a class, directly or through a base."""
    for base in cls.__mro__:
        if str(base.__module__).split(".")[0] == root:
            yield from (name for name in vars(base) if not name.startswith("_") or name == "__call__")


def public_names(name, module):
    yield name
    own = set(vars(module))
    if str(getattr(module, "__file__", "")).endswith(".py"):
        own -= imported_names(module)
    unlisted = [each for each in own if not each.startswith("_") or each == "__version__"]
    for attribute in getattr(module, "__all__", unlisted):
        yield f"{name}.{attribute}"
        value = vars(module).get(attribute)
        if is_a(value, type):
            yield from (f"{name}.{attribute}.{each}" for each in public_members(value, name.split(".")[0]))


def main(request_file, answer_file):
    request = json.loads(Path(request_file).read_text())
    warnings.simplefilter("ignore")
    sys.path[:1] = [request["package"], request["dependencies"]]
    modules = {name: load(name) for name in public_modules(request["package"])}
    imported = {name: module for name, module in modules.items() if is_a(module, types.ModuleType)}
    public = sorted({each for name, module in imported.items() for each in public_names(name, module)})
    answer = {
        "public": public,
        "unimportable": sorted(modules.keys() - imported.keys()),
        "names": {name: describe(name) for name in sorted({*request["names"], *public})},
    }
    Path(answer_file).write_text(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
