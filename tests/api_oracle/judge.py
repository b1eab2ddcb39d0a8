"""Judge the removals and signature breaks in a JSON report, by importing both versions.

This runs the packages' code, so it is only for the well-known wheels that testdata pins.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

import calls


def install(pins, folder):
    if pins:
        command = ["install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", "--target", folder]
        subprocess.run([sys.executable, "-m", "pip", *command, *pins], stdout=sys.stderr, check=True)


def ask(script, question, folder):
    """The answer of a script beside this one, from an interpreter that has only the standard library."""
    request, answer = Path(folder, "in"), Path(folder, "out")
    request.write_text(json.dumps(question))
    subprocess.run(
        [sys.executable, "-S", "-B", Path(__file__).resolve().with_name(script), request, answer],
        cwd=folder,
        env={"HOME": folder, "PYTHONHASHSEED": "0"},
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        check=True,
    )
    return json.loads(answer.read_text())


def probe(wheel, pins, names):
    """What each name leads to, in an interpreter that has only the wheel and the pinned packages."""
    with tempfile.TemporaryDirectory() as folder:
        package, dependencies = Path(folder, "package"), Path(folder, "needs")
        zipfile.ZipFile(wheel).extractall(package)
        install(pins, dependencies)
        return ask("probe.py", {"package": str(package), "dependencies": str(dependencies), "names": names}, folder)


def parent(name):
    return name.rpartition(".")[0]


def called_name(name):
    """A constructor is called by the name of its class."""
    return name.removesuffix(".__init__").removesuffix(".__new__")


def new_score():
    """The reports that are true, false and uncheckable; the real breaks that are found and missed."""
    return {"true": 0, "false": {}, "uncheckable": {}, "found": 0, "missed": {}}


def judge_removals(changes, public, old, new):
    removals = [change for change in changes if change["rule"] == "object-removed"]
    score = new_score()
    for name in (change["object"] for change in removals):
        if reason := old[name].get("reason") or new[name].get("reason"):
            score["uncheckable"][name] = reason
        elif new[name]["state"] == "present":
            score["false"][name] = "it is still there"
        elif old[name]["state"] == "present":
            score["true"] += 1
        elif parent(name) and old[parent(name)].get("type") != "module":
            score["uncheckable"][name] = "only an instance could have it"
        else:
            score["false"][name] = "it wasn't there before"

    gone = [name for name in public if old[name]["state"] == "present" and new[name]["state"] == "missing"]
    outermost = [name for name in gone if not parent(name) or new[parent(name)]["state"] != "missing"]
    # Each name counts, except that a member counts once for all the classes that inherit it.
    defined = {old[name].get("member") for name in outermost if not old[name].get("is_inherited")}
    real = defaultdict(list)
    for name in outermost:
        if not old[name].get("is_inherited"):
            real[name].append(name)
        elif old[name]["member"] not in defined:
            real[old[name]["member"]].append(name)
    reported = {name for change in removals for name in change["names"]}
    for names in real.values():
        if reported.intersection(names):
            score["found"] += 1
        else:
            score["missed"][names[0]] = ("inherited " if old[names[0]].get("is_inherited") else "") + old[names[0]]["type"]
    return score


def judge_signatures(changes, public, old, new):
    def compare(name):
        if reason := old[name].get("reason") or new[name].get("reason"):
            return "uncheckable", reason
        return calls.compare(old[name].get("parameters"), new[name].get("parameters"))

    breaks = [change for change in changes if change["impact"] == "breaking"]
    score = new_score()
    for name in sorted({called_name(change["object"]) for change in breaks if change["rule"].startswith("parameter-")}):
        verdict, reason = compare(name)
        if verdict == "broken":
            score["true"] += 1
        else:
            score["false" if verdict == "compatible" else "uncheckable"][name] = reason

    real = defaultdict(list)
    for name in public:
        if compare(name)[0] == "broken":
            real[old[name]["definition"], new[name]["definition"]].append(name)
    # A class that lost a base is reported as breaking, but that says nothing of how it is called.
    about_calls = [change for change in breaks if change["rule"].startswith(("parameter-", "kind-", "method-kind-"))]
    reported = {called_name(name) for change in about_calls for name in change["names"]}
    cautioned = {called_name(name) for change in changes if change["impact"] == "caution" for name in change["names"]}
    for names in real.values():
        name = min(names, key=len)
        if reported.intersection(names):
            score["found"] += 1
        else:
            score["missed"][name] = compare(name)[1] + (" (a caution names it)" if cautioned.intersection(names) else "")
    return score


def with_parents(names):
    return sorted({".".join(name.split(".")[: end + 1]) for name in names for end in range(name.count(".") + 1)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["old_wheel", "new_wheel", "report"]:
        parser.add_argument(name, type=Path)
    for name in ["--old-needs", "--new-needs"]:
        parser.add_argument(name, type=str.split, default=[], help="pinned dependencies, separated by spaces")
    arguments = parser.parse_args()

    changes = json.loads(arguments.report.read_text())["api"]["changes"]
    old = probe(arguments.old_wheel, arguments.old_needs, with_parents(change["object"] for change in changes))
    new = probe(arguments.new_wheel, arguments.new_needs, with_parents(old["names"]))
    facts = (changes, old["public"], old["names"], new["names"])
    result = {
        "removals": judge_removals(*facts),
        "signatures": judge_signatures(*facts),
        "unimportable": sorted({*old["unimportable"], *new["unimportable"]}),
    }
    json.dump(result, sys.stdout, indent=1)


if __name__ == "__main__":
    main()
