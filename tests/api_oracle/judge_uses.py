"""Judge the uses that a JSON report says break, by importing the user beside both versions.

This runs the packages' code, so it is only for the well-known wheels that testdata pins.
"""

import argparse
import ast
import contextlib
import hashlib
import json
import sys
import tempfile
import zipfile
from pathlib import Path

from judge import ask, install


def shelved(shelf, key, fill):
    """A folder that is filled once. Installing and compiling would otherwise take most of each run."""
    folder = shelf.resolve() / hashlib.sha256(key).hexdigest()
    if not folder.exists():
        shelf.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(dir=shelf))
        fill(staging)
        # Another run may have got there first.
        with contextlib.suppress(OSError):
            staging.rename(folder)
    return str(folder)


def is_deferred(tree, line):
    """Whether importing leaves this line untried.

    The head of a `def` or `class` is tried only in part: a bad override or a missing abstract method fails later.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            if node.lineno <= line < node.body[0].lineno:
                return True
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)) or (
            isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
        ):
            if node.lineno <= line <= node.end_lineno:
                return True
    return False


def covers(path, first, last, use):
    return use["path"] == path and first <= use["line"] <= last


def is_at(failure, use):
    return covers(failure["path"], *failure["lines"], use)


def judge_failures(failures, breaks):
    """The failing lines that the report has, and those that it lacks."""
    score = {"found": {}, "missed": {}}
    for failure in failures:
        is_found = any(is_at(failure, use) for use in breaks)
        score["found" if is_found else "missed"][f"{failure['path']}:{failure['lines'][0]}"] = failure["error"]
    return score


def judge_reports(breaks, failures, worked, old, new, user):
    """Importing decides what it can. Of the rest, the interpreter can only say whether the object is gone."""
    score = {"fails": {}, "runs": {}, "gone": {}, "undecided": {}}
    for use in breaks:
        is_hidden = any(covers(*failure["statement"], use) for failure in new["all_failures"])
        states = [side["names"][use["object"]]["state"] for side in (old, new)]
        tree = ast.parse(Path(user, use["path"]).read_bytes())
        if any(is_at(failure, use) for failure in failures):
            verdict = "fails"
        elif use["path"] in worked and not is_hidden and not is_deferred(tree, use["line"]):
            verdict = "runs"
        elif states == ["present", "missing"]:
            verdict = "gone"
        else:
            verdict = "undecided"
        score[verdict][f"{use['path']}:{use['line']} {use['object']}"] = use["message"]
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["old_wheel", "new_wheel", "user_wheel", "report", "shelf"]:
        parser.add_argument(name, type=Path)
    parser.add_argument("--needs", type=str.split, default=[], help="pinned dependencies, separated by spaces")
    parser.add_argument("--setup", default="", help="Python to run before importing, such as Django's setup")
    arguments = parser.parse_args()

    breaks = [use for use in json.loads(arguments.report.read_text())["uses"] if use["effect"] == "breaks"]
    old_package, new_package, user = (
        shelved(arguments.shelf, wheel.read_bytes(), zipfile.ZipFile(wheel).extractall)
        for wheel in [arguments.old_wheel, arguments.new_wheel, arguments.user_wheel]
    )
    pins = arguments.needs
    needs = shelved(arguments.shelf, repr([sys.version, pins]).encode(), lambda folder: install(pins, folder))
    with tempfile.TemporaryDirectory() as folder:
        question = {"user": user, "dependencies": needs, "setup": arguments.setup}
        question["names"] = sorted({use["object"] for use in breaks})
        old = ask("import_user.py", question | {"package": old_package, "worked": []}, folder)
        worked = [path for path in old["files"] if path not in old["failures"]]
        new = ask("import_user.py", question | {"package": new_package, "worked": worked}, folder)

        first = [failure for path, failure in new["failures"].items() if path in worked]
        every = [failure for failure in new["all_failures"] if not failure["is_echo"]]
        result = {
            "imported": len(worked),
            "unimportable": {path: failure["error"] for path, failure in old["failures"].items()},
            "first_failures": judge_failures(first, breaks),
            "all_failures": judge_failures(every, breaks),
            "reports": judge_reports(breaks, every, worked, old, new, user),
        }
    json.dump(result, sys.stdout, indent=1)


if __name__ == "__main__":
    main()
