"""What a call raises, and what it warns with."""

from __future__ import annotations

from typing import Any


class WhldiffError(Exception):
    """A failure, with the command's own message. A tripped gate is not one.

    `partial` is what the call would have returned, if only some members or pairs failed.
    It is otherwise None.
    """

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial


class WhldiffWarning(UserWarning):
    """A warning or note from a run that succeeded."""
