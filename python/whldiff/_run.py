"""Runs the command, and turns its exit code and messages into Python's terms."""

from __future__ import annotations

import os
import subprocess
import warnings
from dataclasses import dataclass

from ._binary import find_whldiff_bin
from ._errors import WhldiffError, WhldiffWarning

_COMPLETE, _GATE_TRIPPED = 0, 1
# These lines of standard error name the chosen wheels and the tripped gates, as the result does.
_ROUTINE = ("old: ", "new: ", "copy: ", "release: ", "failed ")


@dataclass
class Run:
    code: int
    messages: list[str]
    stdout: bytes

    def check(self, result: object) -> None:
        """Raises for a failure, and warns of anything else that the command said."""
        if self.code not in (_COMPLETE, _GATE_TRIPPED):
            message = "\n".join(self.messages).strip().removeprefix("error: ")
            raise WhldiffError(message or f"whldiff ended with status {self.code}", result)
        if result is None:
            raise WhldiffError("these options ask for no report; run the command for them")
        for message in self.messages:
            warnings.warn(message.removeprefix("warning: "), WhldiffWarning, stacklevel=3)


def run(arguments: list[str], stdin: bytes = b"") -> Run:
    try:
        process = subprocess.run(
            [find_whldiff_bin(), *arguments],
            input=stdin,
            capture_output=True,
            # Jupyter forces colour on for the programs that it starts.
            env={**os.environ, "NO_COLOR": "1"},
            check=False,
        )
    except (OSError, ValueError) as error:
        raise WhldiffError(f"cannot run whldiff: {error}") from error
    lines = [line.decode(errors="replace") for line in process.stderr.splitlines()]
    messages = [line for line in lines if not line.startswith(_ROUTINE)]
    return Run(process.returncode, messages, process.stdout)
