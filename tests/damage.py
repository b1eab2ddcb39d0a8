"""Damage wheels, and compare whldiff's regressions with what importing them shows.

    damage.py WHLDIFF COUNT SEED WHEEL...

Each wheel gets COUNT single faults, and must need nothing that this interpreter lacks. Prints each
disagreement, and last four counts: broken, of those caught, working, of those called broken.
"""

import ast
import importlib
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

IMPORTS = (ast.Import, ast.ImportFrom)
NAMES = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


def in_child(work):
    pid = os.fork()
    if pid == 0:
        try:
            os._exit(0 if work() else 1)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def all_import(folder, modules):
    """Each module starts from an interpreter that has only its top-level package."""

    def work():
        sys.path.insert(0, str(folder))
        for root in sorted({name.split(".")[0] for name in modules}):
            importlib.import_module(root)
        return all(in_child(lambda name=name: importlib.import_module(name)) for name in modules if name not in sys.modules)

    return in_child(work)


def damage(source, rng):
    """The kind of fault and the new source, which is None for a dropped module."""
    kind = rng.choice(["module", "import", "name", "swap"])
    if kind == "module":
        return kind, None
    lines = source.splitlines(keepends=True)
    body = [it for it in ast.parse(source).body if getattr(it, "module", None) != "__future__"]
    chosen = [it for it in body if isinstance(it, NAMES if kind == "name" else IMPORTS)]
    spans = [(min(part.lineno for part in [it, *getattr(it, "decorator_list", [])]) - 1, it.end_lineno) for it in chosen]
    if len(spans) < 1 + (kind == "swap"):
        return kind, source
    if kind == "swap":
        (a, b), (c, d) = sorted(rng.sample(spans, 2))
        return f"swap {a + 1} {c + 1}", "".join(lines[:a] + lines[c:d] + lines[b:c] + lines[a:b] + lines[d:])
    start, end = rng.choice(spans)
    return f"{kind} {start + 1}", "".join(lines[:start] + lines[end:])


def is_called_broken(whldiff, wheel, folder, path, source):
    damaged = folder / wheel.name
    with zipfile.ZipFile(wheel) as old, zipfile.ZipFile(damaged, "w") as new:
        for name in old.namelist():
            if name != path or source is not None:
                new.writestr(name, source if name == path else old.read(name))
    command = [whldiff, wheel, damaged, "--no-index", "--no-config", "--sections=regressions", "--format=json"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["regressions"]
    return [it["id"] for it in found if it["severity"] == "high"]


def trials(whldiff, wheel, count, rng):
    with tempfile.TemporaryDirectory() as temporary, zipfile.ZipFile(wheel) as archive:
        site = Path(temporary, "site")
        archive.extractall(site)
        paths = sorted(it for it in archive.namelist() if it.endswith(".py") and "/test" not in it)
        names = [it.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for it in paths]
        public = [it for it in names if not any(part.startswith("_") for part in it.split("."))]
        modules = [it for it in public if all_import(site, [it])]
        while count and modules:
            path = rng.choice(paths)
            whole = archive.read(path).decode()
            kind, source = damage(whole, rng)
            if source == whole:
                continue
            file = site / path
            file.unlink()
            for cached in file.parent.glob(f"__pycache__/{file.stem}.*"):
                cached.unlink()
            if source is not None:
                file.write_text(source, encoding="utf-8")
            # A public module that is simply gone is a change of the API.
            left = [it for it in modules if source is not None or it != names[paths.index(path)]]
            works = all_import(site, left)
            for cached in file.parent.glob(f"__pycache__/{file.stem}.*"):
                cached.unlink()
            file.write_text(whole, encoding="utf-8")
            yield f"{path} {kind}", works, is_called_broken(whldiff, wheel, Path(temporary), path, source)
            count -= 1


def main():
    whldiff, count, seed, *wheels = sys.argv[1:]
    sys.dont_write_bytecode = False
    counts = [0, 0, 0, 0]
    for wheel in map(Path, wheels):
        for what, works, found in trials(whldiff, wheel, int(count), random.Random(f"{seed} {wheel.name}")):
            counts[2 * works] += 1
            counts[2 * works + 1] += bool(found)
            if works == bool(found):
                print("false alarm" if works else "missed", what, *found, flush=True)
    print(*counts)


if __name__ == "__main__":
    main()
