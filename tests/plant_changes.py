"""Plants one small change of code in each module of a folder, and marks the statement that has it.

Usage: plant_changes.py plant SEED FOLDER        edits the modules, and prints where each plant is
       plant_changes.py find FOLDER < PLANTS     prints the lines of each once it is reformatted
"""

import ast
import json
import random
import sys
from pathlib import Path


def edits(statement):
    """Each way to change one expression of a simple statement: its node, and a new text for it."""
    for node in ast.walk(statement):
        if isinstance(node, ast.JoinedStr):
            return
    for node in ast.walk(statement):
        if isinstance(node, ast.Constant) and type(node.value) in (int, bool):
            yield node, lambda text: f"{text} + 1"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node, lambda text, node=node: repr(node.value + " ")
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node, lambda text: f"({text},)"
            yield node, lambda text: f"(not {text})"


def statements(tree):
    return [it for it in ast.walk(tree) if isinstance(it, (ast.Assign, ast.Return, ast.Raise))]


def plant(path, chance):
    source = path.read_bytes()
    tree = ast.parse(source)
    choices = [(at, *edit) for at, it in enumerate(statements(tree)) for edit in edits(it)]
    if not choices:
        return None
    at, node, change = chance.choice(choices)
    lines = source.splitlines(keepends=True)
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
    path.write_bytes(source[:start] + change(source[start:end].decode()).encode() + source[end:])
    return at


def main():
    folder = Path(sys.argv[-1])
    if sys.argv[1] == "plant":
        chance = random.Random(sys.argv[2])
        plants = {it.name: plant(it, chance) for it in sorted(folder.glob("*.py"))}
        json.dump({name: at for name, at in plants.items() if at is not None}, sys.stdout)
        return
    found = {}
    for name, at in json.load(sys.stdin).items():
        statement = statements(ast.parse((folder / name).read_bytes()))[at]
        found[name] = [statement.lineno, statement.end_lineno]
    json.dump(found, sys.stdout)


main()
