"""Finds the command that was installed with this module."""

from __future__ import annotations

import os
import sysconfig
from pathlib import Path

from ._errors import WhldiffError


def find_whldiff_bin() -> str:
    """The path of the command. PATH is not searched, since it may hold another version."""
    name = "whldiff.exe" if os.name == "nt" else "whldiff"
    folders = _script_folders(Path(__file__).absolute().parent.parent)
    for folder in folders:
        if (folder / name).is_file():
            return str(folder / name)
    searched = ", ".join(dict.fromkeys(map(str, folders)))
    raise WhldiffError(f"cannot find the {name} command in {searched}; reinstall whldiff")


def _script_folders(site: Path) -> list[Path]:
    """Where an installer that put packages in `site` puts commands, the likeliest first."""
    environment = sysconfig.get_paths()
    user_schemes = [name for name in sysconfig.get_scheme_names() if name.endswith("_user")]
    folders = [
        Path(paths["scripts"])
        for paths in (environment, *map(sysconfig.get_paths, user_schemes))
        if Path(paths["platlib"]).resolve() == site.resolve()
    ]
    # --target.
    folders.append(site / "bin")
    # --prefix, or another environment whose packages this one borrows.
    if site.name in ("site-packages", "dist-packages"):
        above = site.parent.parent
        folders.append(above / "Scripts" if os.name == "nt" else above.parent / "bin")
    # An editable install leaves the module in the checkout.
    folders.append(Path(environment["scripts"]))
    return folders
