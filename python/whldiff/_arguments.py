"""Spells Python values as the command's arguments, so that no value is read as a flag."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Union

from ._errors import WhldiffError

if TYPE_CHECKING:
    Input = Union[str, os.PathLike[str]]
    Option = Union[bool, int, Input, Iterable[Union[Input, Iterable[Input]]], None]

# The module chooses these itself.
_OUTPUT_OPTIONS = ("format", "output", "rows")
# These can be on without being asked for, so False must turn them off.
_NEGATABLE = ("config", "deep", "fold")


def spell(inputs: Iterable[Input], options: Mapping[str, Option]) -> list[str]:
    arguments = [_input(value) for value in inputs]
    for name, value in options.items():
        if name != "paths":
            arguments += _flags(name, value)
    paths = _words("paths", options.get("paths"))
    return [*arguments, "--", *paths] if paths else arguments


def batch_text(batch: Option) -> bytes | None:
    """The file that a list stands for, or None if `batch` is no list.

    A string in it is a line, and a tuple is the words of one.
    """
    if isinstance(batch, (str, os.PathLike)) or not isinstance(batch, Iterable):
        return None
    lines = [_batch_line(item) for item in batch]
    if isinstance(batch, (set, frozenset)):
        lines.sort()
    return os.fsencode("\n".join(lines))


def _batch_line(item: Input | Iterable[Input]) -> str:
    if isinstance(item, str):
        return item
    words = [item] if isinstance(item, os.PathLike) or not isinstance(item, Iterable) else item
    return " ".join(_quoted(_input(word)) for word in words)


def _quoted(word: str) -> str:
    quote = "'" if '"' in word else '"'
    if any(character in word for character in (quote, "\n", "\r")):
        raise WhldiffError(f"{word!r} can't be in a batch; give that pair to rows() by itself")
    return f"{quote}{word}{quote}"


def _input(value: Input) -> str:
    word = _word("what to compare", value)
    # The command tells a path from a project's name by its slash, and pathlib drops a leading
    # "./". A "--" can't guard a dash here, since what follows it selects members.
    if isinstance(value, os.PathLike) or word.startswith("-"):
        return os.path.join(os.curdir, word)
    return word


def _flags(name: str, value: Option) -> list[str]:
    if name in _OUTPUT_OPTIONS:
        raise WhldiffError(f"{name}= is not an option here; to write files, run the command")
    flag = name.replace("_", "-")
    if value is True:
        return [f"--{flag}"]
    if value is False:
        return [f"--no-{flag}"] if name in _NEGATABLE else []
    return [f"--{flag}={word}" for word in _words(name, value)]


def _words(name: str, value: Option) -> list[str]:
    if value is None:
        return []
    if isinstance(value, int):
        return [str(value)]
    if isinstance(value, (str, os.PathLike)) or not isinstance(value, Iterable):
        return [_word(name, value)]
    words = [_word(name, item) for item in value]
    return sorted(words) if isinstance(value, (set, frozenset)) else words


def _word(name: str, value: object) -> str:
    # A float is refused, since the version 3.10 would arrive as 3.1.
    if not isinstance(value, (str, os.PathLike)):
        raise WhldiffError(f"{value!r} can't be used for {name}; give a string or a path")
    return os.fsdecode(value)
