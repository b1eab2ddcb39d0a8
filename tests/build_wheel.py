"""Builds the project in the folder named, with its own backend, into the folder above it."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import tomllib


def build(project: Path) -> None:
    os.chdir(project)
    backend = tomllib.loads(Path("pyproject.toml").read_text())["build-system"][
        "build-backend"
    ]
    if backend == "uv_build":
        # uv has this backend built in.
        uv = Path(sys.executable).with_name("uv")
        options = [
            "--offline",
            "--no-cache",
            "--python",
            sys.executable,
            "--out-dir",
            "..",
        ]
        subprocess.run([uv, "build", "--wheel", *options], check=True)
    else:
        importlib.import_module(backend).build_wheel(str(project.parent))


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
