"""Import each module of a user beside one version of a package, and say where it fails.

judge_uses.py starts this in a bare interpreter: import_user.py REQUEST.json ANSWER.json
"""

import ast
import builtins
import importlib
import json
import os
import signal
import sys
import traceback
import warnings
from importlib.machinery import SourceFileLoader
from pathlib import Path

import probe

SECONDS_FOR_A_FORK = 120


def in_fork(work):
    """The result of some work, which leaves this interpreter as it was."""
    reader, writer = os.pipe()
    if child := os.fork():
        os.close(writer)
        with open(reader) as pipe:
            answer = pipe.read()
        os.waitpid(child, 0)
        return json.loads(answer)
    try:
        signal.alarm(SECONDS_FOR_A_FORK)
        with open(writer, "w") as pipe:
            json.dump(work(), pipe)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


class User:
    def __init__(self, folder, setup):
        self.folder = Path(folder)
        self.setup = setup
        self.modules = {}
        for file in sorted(self.folder.rglob("*.py")):
            path = file.relative_to(folder)
            parts = [part for part in path.with_suffix("").parts if part != "__init__"]
            # Importing `__main__` would start the program.
            if parts[-1] != "__main__" and not any("." in part for part in parts):
                self.modules[".".join(parts)] = str(path)

    def failure(self, error):
        """The innermost place in the user's files that an error came through."""
        found = {"path": None, "lines": [0, 0], "error": traceback.format_exception_only(error)[0].strip()}
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).is_relative_to(self.folder):
                found["path"] = str(Path(frame.filename).relative_to(self.folder))
                # Python places the making of a class at its whole body, which would match too much.
                is_class = frame.line.startswith("class ")
                found["lines"] = [frame.lineno, frame.lineno if is_class else frame.end_lineno]
        return found

    def import_each(self, names, package=None):
        """The failure of each file that has one.

        Python imports a package before its modules, so a fork made just then is as good as a fresh interpreter.
        """
        try:
            if package:
                importlib.import_module(package)
            else:
                exec(self.setup, {})
        except BaseException as error:
            return dict.fromkeys((self.modules[name] for name in names), self.failure(error))
        depth = package.count(".") + 2 if package else 1
        children = {}
        for name in names:
            if name != package:
                children.setdefault(".".join(name.split(".")[:depth]), []).append(name)
        failures = {}
        for child, inside in children.items():
            failures |= in_fork(lambda: self.import_each(inside, child))
        return failures

    def import_past_failures(self, paths):
        """Every failure in these files, when the statements after one still run."""
        failures = []

        def note_failure(statement):
            error = sys.exception()
            # A failed statement leaves names unbound, so later ones fail for want of them.
            module = getattr(error, "name", None)
            if isinstance(error, AttributeError):
                module = getattr(error.obj, "__name__", None)
            is_echo = isinstance(error, NameError) or (module in self.modules and bool(failures))
            failures.append(self.failure(error) | {"statement": statement, "is_echo": is_echo})

        def get_code(loader, name):
            if self.modules.get(name) not in paths:
                return usual_get_code(loader, name)
            tree = ast.parse(Path(loader.path).read_bytes())
            isolate_statements(tree, self.modules[name])
            return compile(ast.fix_missing_locations(tree), loader.path, "exec", dont_inherit=True)

        builtins.__note_failure__ = note_failure
        usual_get_code, SourceFileLoader.get_code = SourceFileLoader.get_code, get_code
        exec(self.setup, {})
        for name, path in self.modules.items():
            if path in paths:
                importlib.import_module(name)
        return failures

    def describe(self, names):
        try:
            exec(self.setup, {})
        except Exception:
            # The setup may import the user, whose failure says nothing about these names.
            pass
        return {name: probe.describe(name) for name in names}


def isolate_statements(node, path):
    """Put each statement that runs on import, and each imported name, in a `try` of its own."""
    for field in ["body", "orelse"]:
        isolated = []
        for statement in getattr(node, field, []):
            parts = [statement]
            if isinstance(statement, ast.ImportFrom):
                if statement.module == "__future__":
                    isolated.append(statement)
                    continue
                parts = [
                    ast.copy_location(ast.ImportFrom(statement.module, [alias], statement.level), alias)
                    for alias in statement.names
                ]
            elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                isolated.append(statement)
                continue
            elif isinstance(statement, (ast.If, ast.ClassDef)):
                isolate_statements(statement, path)
            for part in parts:
                first = min(each.lineno for each in [part, *getattr(part, "decorator_list", [])])
                handler = ast.parse(f"__note_failure__({[path, first, part.end_lineno]!r})").body
                handlers = [ast.ExceptHandler(None, None, handler)]
                isolated.append(ast.copy_location(ast.Try([part], handlers, [], []), part))
        setattr(node, field, isolated)


def main(request_file, answer_file):
    request = json.loads(Path(request_file).read_text())
    warnings.simplefilter("ignore")
    sys.path[:1] = [request["user"], request["package"], request["dependencies"]]
    # The forks share compiled code through the unpacked folders.
    sys.dont_write_bytecode = False
    user = User(request["user"], request["setup"])
    answer = {
        "files": list(user.modules.values()),
        "failures": in_fork(lambda: user.import_each(list(user.modules))),
        "names": in_fork(lambda: user.describe(request["names"])),
        "all_failures": [],
    }
    if answer["failures"].keys() & set(request["worked"]):
        answer["all_failures"] = in_fork(lambda: user.import_past_failures(request["worked"]))
    Path(answer_file).write_text(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
