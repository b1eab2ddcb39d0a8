"""Holds whldiff's definitions to Python's own trees.

Usage: definitions_oracle.py OLD.whl NEW.whl REPORT.json
Prints the functions whose code differs and isn't listed, and those listed though it doesn't.
"""

import ast
import json
import sys
import warnings
import zipfile

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Plain(ast.NodeTransformer):
    """Takes out docstrings, annotations and the mark of a `u` prefix."""

    def visit_scope(self, node):
        if ast.get_docstring(node, clean=False) is not None:
            node.body = node.body[1:]
        node.returns = None
        return self.generic_visit(node)

    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = visit_scope

    def visit_arg(self, node):
        return ast.arg(node.arg)

    def visit_Constant(self, node):
        return ast.Constant(node.value)

    def visit_AnnAssign(self, node):
        return node.value and self.visit(ast.Assign([node.target], node.value))


def is_overload(function):
    return any(ast.unparse(it).split(".")[-1] == "overload" for it in function.decorator_list)


def collect(node, prefix, found):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            found.setdefault(prefix + child.name, []).append(child)
        elif isinstance(child, ast.ClassDef):
            collect(child, f"{prefix}{child.name}.", found)
        elif not isinstance(child, ast.expr):
            collect(child, prefix, found)
    return found


def functions(wheel, path):
    """Each function's `def` statements, or None if Python can't parse the file."""
    try:
        return collect(ast.parse(wheel.read(path)), "", {})
    except (SyntaxError, ValueError):
        return None


def code(statements):
    # An overload that a later definition replaces is an annotation.
    kept = [it for it in statements if not is_overload(it) or is_overload(statements[-1])]
    return [ast.dump(Plain().visit(it)) for it in kept]


def main():
    warnings.simplefilter("ignore")
    old_wheel, new_wheel = map(zipfile.ZipFile, sys.argv[1:3])
    with open(sys.argv[3], encoding="utf-8") as file:
        report = json.load(file)
    listed = {
        (it["path"], it["line"])
        for it in report["definitions"]
        if it["kind"] == "function"
        and it["change"] != "removed"
        and (it["change"] == "added" or {"code", "signature"} & set(it["aspects"]))
    }
    result = {"different": 0, "same": 0, "missed": [], "false": []}
    for row in report["files"]:
        if row["kind"] != "python" or row["shadowed"] or not (row["old_path"] and row["new_path"]):
            continue
        old, new = functions(old_wheel, row["old_path"]), functions(new_wheel, row["new_path"])
        for name in sorted(old.keys() & new.keys()) if old and new else []:
            is_listed = any((row["path"], it.lineno) in listed for it in new[name])
            differs = code(old[name]) != code(new[name])
            result["different" if differs else "same"] += 1
            if differs != is_listed:
                result["missed" if differs else "false"].append(f"{row['path']}:{name}")
    json.dump(result, sys.stdout)


main()
