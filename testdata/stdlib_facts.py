"""Write the table of standard library facts: python3.11 testdata/stdlib_facts.py > src/python/stdlib.tsv

The first row lists the top-level modules. A row of two columns is a module and the names that
`import *` takes from it. Each other row is a class that packages often derive from: its name, its
ancestors' names and its members.
"""

import builtins
import importlib
import inspect
import re
import sys

# What `sys.stdlib_module_names` has in 3.10 and 3.12 to 3.15, beyond its names in 3.11.
OTHER_VERSIONS_MODULES = {"annotationlib", "binhex", "compression", "profiling"}
WHOLE_MODULES = ["collections.abc", "enum", "io", "numbers"]
# The modules that packages often import `*` from, with what their `__all__` gained in 3.12 and 3.13.
STARRED_MODULES = {
    "abc": "",
    "collections": "",
    "collections.abc": "Buffer",
    "contextlib": "",
    "dataclasses": "",
    "enum": "EnumDict",
    "functools": "",
    "typing": "NoDefault ReadOnly TypeAliasType TypeIs get_protocol_members is_protocol override",
}
CLASSES = {
    "abc": "ABC",
    "argparse": "Action ArgumentParser HelpFormatter Namespace",
    "ast": "NodeTransformer NodeVisitor",
    "collections": "ChainMap Counter OrderedDict UserDict UserList UserString defaultdict deque",
    "contextlib": "AbstractAsyncContextManager AbstractContextManager ContextDecorator",
    "datetime": "date datetime time timedelta tzinfo",
    "decimal": "Decimal",
    "html.parser": "HTMLParser",
    "http.client": "HTTPConnection HTTPException HTTPSConnection IncompleteRead",
    "http.server": "BaseHTTPRequestHandler HTTPServer",
    "json": "JSONDecodeError JSONDecoder JSONEncoder",
    "logging": "Filter Formatter Handler Logger LoggerAdapter StreamHandler",
    "pathlib": "Path",
    "threading": "Thread local",
    "types": "ModuleType SimpleNamespace",
    "typing": "Generic Protocol",
    "unittest": "TestCase",
}
# These two are functions, which stand for the classes that they make.
FACTORIES: dict[str, type] = {"typing.NamedTuple": tuple, "typing.TypedDict": dict}


def classes() -> dict[str, type]:
    found = {name: value for name, value in vars(builtins).items() if isinstance(value, type)}
    for module in [*WHOLE_MODULES, *CLASSES]:
        names = vars(importlib.import_module(module))
        wanted = CLASSES[module].split() if module in CLASSES else names["__all__"]
        found |= {f"{module}.{name}": names[name] for name in wanted if isinstance(names[name], type)}
    return {name: value for name, value in (found | FACTORIES).items() if not name.startswith("_")}


def members(cls: type) -> list[str]:
    names = set(dir(cls))
    for base in cls.__mro__:
        names |= set(vars(base))
        try:
            names |= set(re.findall(r"self\.(\w+) = ", inspect.getsource(base)))
        except (OSError, TypeError):
            continue
    return sorted(name for name in names - set(dir(object)) if not re.match("_[^_]", name))


print(*sorted(name for name in sys.stdlib_module_names | OTHER_VERSIONS_MODULES if not name.startswith("_")))
for name, later in STARRED_MODULES.items():
    bound = vars(importlib.import_module(name))
    starred = bound.get("__all__", [key for key in bound if not key.startswith("_")])
    print(name, " ".join(sorted([*starred, *later.split()])), sep="\t")
for name, cls in sorted(classes().items()):
    ancestors = dict.fromkeys([name.rpartition(".")[2], *(base.__name__ for base in cls.__mro__)])
    print(name, " ".join(ancestors), " ".join(members(cls)), sep="\t")
