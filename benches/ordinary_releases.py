"""Count alarms on ordinary releases: python3 benches/ordinary_releases.py WHLDIFF

Prints each high and medium finding or regression for the pairs of testdata/ordinary.tsv, then the
totals. Wheels are downloaded once, into $WHLDIFF_CORPUS or else target/corpus.
"""

import argparse
import csv
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHELF = Path(os.environ.get("WHLDIFF_CORPUS", ROOT / "target/corpus")) / "ordinary"
PLATFORMS = ["manylinux_2_28_x86_64", "manylinux2014_x86_64"]
PIP_DOWNLOAD = [
    *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
    *("--no-deps", "--only-binary=:all:", "--python-version=3.12", "--ignore-requires-python"),
    *(f"--platform={platform}" for platform in PLATFORMS),
]
SECTIONS = ["findings", "regressions"]
PAIRS_AT_ONCE = 4


@dataclass(frozen=True)
class Alarm:
    severity: str
    rule: str
    text: str


@dataclass(frozen=True)
class Outcome:
    pair: str
    alarms: list[Alarm]
    warnings: list[str]


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def fetch(pin: str, sha256: str) -> str:
    folder = SHELF / pin
    if not any(folder.glob("*.whl")):
        output_of([*PIP_DOWNLOAD, f"--dest={folder}", pin])
    wheel = next(folder.glob("*.whl"))
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != sha256:
        sys.exit(f"{wheel} is not the pinned file. Delete it to download it again.")
    return str(wheel)


def compare(whldiff: str, row: dict[str, str]) -> Outcome:
    wheels = [fetch(row[side], row[f"{side}_sha256"]) for side in ("old", "new")]
    flags = ["--no-index", "--sections", ",".join(SECTIONS), "--format", "json"]
    report = json.loads(output_of([whldiff, *wheels, *flags]))
    alarms = []
    for section in SECTIONS:
        for result in report[section]:
            line = f":{result['line']}" if result["line"] else ""
            text = f"{result['id']}{line}: {result['message']}"
            alarms.append(Alarm(result["severity"], result["rule"], text))
    warnings = [f"{warning['code']}: {warning['message']}" for warning in report["warnings"]]
    return Outcome(f"{row['old']} {row['new']}", alarms, warnings)


def print_total(label: str, counts: list[int]) -> None:
    print(f"{label}: {sum(counts)} in {sum(count > 0 for count in counts)} of {len(counts)} pairs")


def print_totals(outcomes: list[Outcome]) -> None:
    for severity in ("high", "medium", "low"):
        rules = [[alarm.rule for alarm in outcome.alarms if alarm.severity == severity] for outcome in outcomes]
        print_total(severity, [len(of_pair) for of_pair in rules])
        for rule in sorted({rule for of_pair in rules for rule in of_pair}):
            print_total(f"  {rule}", [of_pair.count(rule) for of_pair in rules])
    print_total("warnings", [len(outcome.warnings) for outcome in outcomes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whldiff", help="the binary to run")
    parser.add_argument("--table", type=Path, default=ROOT / "testdata/ordinary.tsv", help="other pinned pairs")
    arguments = parser.parse_args()
    with arguments.table.open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))

    outcomes = []
    with ThreadPoolExecutor(PAIRS_AT_ONCE) as pool:
        for outcome in pool.map(partial(compare, arguments.whldiff), rows):
            outcomes.append(outcome)
            for alarm in outcome.alarms:
                if alarm.severity != "low":
                    print(f"{outcome.pair}: {alarm.severity} {alarm.text}")
            for warning in outcome.warnings:
                print(f"{outcome.pair}: warning {warning}")
    print_totals(outcomes)


if __name__ == "__main__":
    main()
