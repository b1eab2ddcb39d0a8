"""The workload for a profile-guided build, which `maturin build --pgo -i python3` runs.

It holds no package that the benchmark measures, so that the benchmark stays fair.
"""

import csv
import subprocess

from ordinary_releases import ROOT, fetch

# Code that never runs is built for size, and only dateutil has a gzip file to open.
PAIRS = ["dateutil", "httpx", "marshmallow", "pip-crlf", "requests", "setuptools", "swagger", "urllib3"]
# The plain report is run more often, since each run of it counts for so little.
RUNS: list[list[str]] = [[]] * 8 + [["--review"]] + [["--format=json"], ["--format=html"], ["--format=markdown"]]


def main() -> None:
    with (ROOT / "testdata/corpus.tsv").open(encoding="utf-8") as table:
        rows = {row["id"]: row for row in csv.DictReader(table, delimiter="\t")}
    for pair in PAIRS:
        wheels = [fetch(rows[pair][side], rows[pair][f"{side}_sha256"]) for side in ("old", "new")]
        for flags in RUNS:
            command = ["whldiff", *wheels, "--no-index", "--no-config", *flags]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
