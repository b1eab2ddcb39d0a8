"""Downloads the sdist with a given hash from pip's index: fetch_sdist.py NAME SHA256 FILE.

`pip download` would run the sdist's build code to learn its metadata. This uses only the parts of pip
that find and fetch a file, so pip's settings apply and nothing is unpacked or run.
"""

import importlib
import sys
from pathlib import Path


def main(name: str, sha256: str, destination: str) -> None:
    # pip has no public API. tests/run pins the version that this is used with.
    command = importlib.import_module("pip._internal.commands").create_command("download")
    options, _ = command.parse_args([])
    with command._build_session(options) as session:
        finder = command._build_package_finder(options, session, ignore_requires_python=True)
        for candidate in finder.find_all_candidates(name):
            if candidate.link.hash == sha256:
                response = session.get(
                    candidate.link.url_without_fragment,
                    headers={"Accept-Encoding": "identity"},
                    stream=True,
                )
                response.raise_for_status()
                Path(destination).write_bytes(response.raw.read(decode_content=False))
                return
    sys.exit(f"the index has no file of {name} with the hash {sha256}")


if __name__ == "__main__":
    main(*sys.argv[1:])
