"""Shows what changed between two Python wheels, by running the `whldiff` command.

Positional arguments are the command's own, and each keyword is one of its long flags:
`fail_on=["breaking"]` is `--fail-on=breaking`, and `no_index=True` is `--no-index`.
`paths` selects members, as the words after `--` do.
"""

from __future__ import annotations

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, cast, overload

from . import types
from ._arguments import batch_text, spell
from ._binary import find_whldiff_bin
from ._errors import WhldiffError, WhldiffWarning
from ._notebook import ReportWithPage
from ._run import run

if TYPE_CHECKING:
    from ._arguments import Input, Option

__all__ = [
    "WhldiffError",
    "WhldiffWarning",
    "columns",
    "compare",
    "find_whldiff_bin",
    "notes",
    "rows",
    "types",
]

_ONE_PAIR_ONLY = "compare() takes one pair; for many, call rows()"


def compare(old: Input, new: Input | None = None, *more: Input, **options: Option) -> types.Report:
    """The JSON report of one pair, which a notebook shows as its page.

    It is that of `--review`, unless `sections`, `verdict` or `source` chooses another.
    A tripped gate is under "gates". Any failure raises `WhldiffError`.
    """
    if any(options.get(name) for name in ("lock", "history", "batch", "built", "outdated")):
        raise WhldiffError(_ONE_PAIR_ONLY)
    if not any(options.get(name) for name in ("sections", "verdict", "source")):
        options.setdefault("review", True)
    arguments = spell([old, *more] if new is None else [old, new, *more], options)

    report = None
    with TemporaryDirectory(prefix="whldiff-") as folder:
        data, page = Path(folder, "report.json"), Path(folder, "report.html")
        finished = run([f"--output={data}", f"--output={page}", *arguments])
        if data.exists() and page.exists():
            fields = json.loads(data.read_bytes())
            if isinstance(fields, list):
                raise WhldiffError(_ONE_PAIR_ONLY)
            report = ReportWithPage(fields)
            report._page = page.read_bytes().decode()
    finished.check(report)
    return cast("types.Report", report)


def notes(*inputs: Input, **options: Option) -> str:
    """The Markdown of `--notes`, for one pair or, with `history`, for each release."""
    arguments = spell(inputs, options)
    with TemporaryDirectory(prefix="whldiff-") as folder:
        file = Path(folder, "notes.md")
        finished = run(["--notes", f"--output={file}", *arguments])
        text = file.read_bytes().decode() if file.exists() else None
    finished.check(text)
    return cast("str", text)


@overload
def rows(
    kind: Literal["releases"], *inputs: Input, **options: Option
) -> list[types.ReleasesRow]: ...
@overload
def rows(
    kind: Literal["files"], *inputs: Input, **options: Option
) -> list[types.FilesRow]: ...
@overload
def rows(
    kind: Literal["api"], *inputs: Input, **options: Option
) -> list[types.ApiRow]: ...
@overload
def rows(
    kind: Literal["definitions"], *inputs: Input, **options: Option
) -> list[types.DefinitionsRow]: ...
@overload
def rows(
    kind: Literal["dependencies"], *inputs: Input, **options: Option
) -> list[types.DependenciesRow]: ...
@overload
def rows(
    kind: Literal["findings"], *inputs: Input, **options: Option
) -> list[types.FindingsRow]: ...
@overload
def rows(
    kind: Literal["regressions"], *inputs: Input, **options: Option
) -> list[types.RegressionsRow]: ...
@overload
def rows(
    kind: Literal["uses"], *inputs: Input, **options: Option
) -> list[types.UsesRow]: ...
@overload
def rows(kind: str, *inputs: Input, **options: Option) -> list[Any]: ...
def rows(kind: str, *inputs: Input, **options: Option) -> list[Any]:
    """The flat rows of `--rows KIND`, for one pair or, with an option such as `lock`, many.

    `pandas.DataFrame` takes them as they are. If any pair fails, `WhldiffError` is raised,
    and its `partial` has every row. `batch` is a file, or a list of its lines.
    """
    batch = batch_text(options.get("batch"))
    arguments = spell(inputs, options if batch is None else {**options, "batch": "-"})
    table = None
    with TemporaryDirectory(prefix="whldiff-") as folder:
        data = Path(folder, "rows.ndjson")
        finished = run([f"--rows={kind}", f"--output={data}", *arguments], batch or b"")
        if data.exists():
            table = [json.loads(line) for line in data.read_bytes().splitlines()]
    finished.check(table)
    return cast("list[Any]", table)


def columns(kind: str) -> list[str]:
    """The columns of `rows(kind)` in their order, which a result with no rows can't show."""
    finished = run(["--print-schema", "--no-config", f"--rows={kind}"])
    finished.check(finished.stdout)
    return list(json.loads(finished.stdout)["required"])
