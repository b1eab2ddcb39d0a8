"""The installed module, as its users call it. tests/suite/from_python.rs sets the scene.

The current folder holds the example wheels as old.whl and new.whl, and broken.whl.
"""

import copy
import json
import os
import pickle
import shutil
import subprocess
import sys
import typing
import unittest
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import pandas  # type: ignore[import-untyped]

import whldiff
from whldiff import WhldiffError, WhldiffWarning, types

PAIR = ("old.whl", "new.whl")


def command(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-m", "whldiff", *arguments], capture_output=True, encoding="utf-8"
    )


def fits(value: object, hint: Any) -> bool:
    """Whether the value is of the type, with no key that the type lacks."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if typing.is_typeddict(hint):
        fields = typing.get_type_hints(hint)
        return (
            isinstance(value, dict)
            and hint.__required_keys__ <= value.keys() <= fields.keys()
            and all(fits(item, fields[key]) for key, item in value.items())
        )
    if origin is typing.Literal:
        return value in arguments
    if origin is list:
        return isinstance(value, list) and all(fits(item, arguments[0]) for item in value)
    return any(fits(value, one) for one in arguments) if origin else type(value) is hint


class Results(unittest.TestCase):
    def test_a_report_is_the_commands_review(self) -> None:
        report = whldiff.compare(*PAIR)
        self.assertEqual(report, json.loads(command(*PAIR, "--review", "--format=json").stdout))
        self.assertTrue(fits(report, types.Report))
        self.assertFalse(fits({**report, "complete": 1}, types.Report))
        self.assertEqual(pickle.loads(pickle.dumps(report)), copy.deepcopy(report))

    def test_pandas_takes_every_kind_of_row(self) -> None:
        kinds = [name for name in vars(types) if name.endswith("Row")]
        self.assertIn("ApiRow", kinds)
        Path("app.py").write_text("import tidewatch\n")
        signatures = Path(whldiff.__file__).read_text()
        for name in kinds:
            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("ignore", WhldiffWarning)
                self.assertIn(f"-> list[types.{name}]", signatures, "rows() lacks an overload")
                hint = getattr(types, name)
                rows = whldiff.rows(name.removesuffix("Row").lower(), *PAIR, used_by="app.py")
                self.assertTrue(all(fits(row, hint) for row in rows))
                if rows:
                    self.assertEqual(set(pandas.DataFrame(rows)), set(hint.__annotations__))

    def test_pandas_agrees_with_the_report(self) -> None:
        report = whldiff.compare(*PAIR)
        files = pandas.DataFrame(whldiff.rows("files", *PAIR))
        self.assertEqual(files.additions.sum(), report["summary"]["additions"])
        self.assertEqual(list(pandas.DataFrame(report["files"]).path), list(files.path))
        self.assertEqual(pandas.json_normalize(report)["new.version"][0], "1.1.0")

    def test_a_tripped_gate_is_a_result(self) -> None:
        self.assertEqual(command(*PAIR, "--fail-on=changes").returncode, 1)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            [gate] = whldiff.compare(*PAIR, fail_on="changes")["gates"]
            [row] = whldiff.rows("releases", *PAIR, fail_on=["changes"])
        self.assertTrue(gate["tripped"])
        self.assertEqual(row["tripped_gates"], "changes")

    def test_published_versions_need_no_warning(self) -> None:
        Path("links").mkdir()
        for wheel, version in zip(PAIR, ("1.0.0", "1.1.0")):
            shutil.copy(wheel, f"links/tidewatch-{version}-py3-none-any.whl")
        index: dict[str, Any] = {"no_index": True, "find_links": "links", "cache_dir": "cache"}
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            report = whldiff.compare("tidewatch", "1.0.0", "1.1.0", **index)
            [row] = whldiff.rows("releases", "tidewatch", history=True, **index)
        self.assertEqual(row["additions"], report["summary"]["additions"])

    def test_a_batch_can_be_a_list(self) -> None:
        shutil.copy("new.whl", "it's #new.whl")
        batch: list[Any] = ["old.whl new.whl", ("old.whl", Path("it's #new.whl"))]
        self.assertEqual(whldiff.rows("api", batch=batch), whldiff.rows("api", *PAIR) * 2)
        with self.assertRaisesRegex(WhldiffError, "can't be in a batch"):
            whldiff.rows("api", batch=[("old.whl", "a\nb.whl")])

    def test_an_empty_result_has_columns(self) -> None:
        frame = pandas.DataFrame(whldiff.rows("api", batch=[]), columns=whldiff.columns("api"))
        self.assertEqual((len(frame), list(frame)), (0, list(whldiff.rows("api", *PAIR)[0])))
        with self.assertRaisesRegex(WhldiffError, "releases"):
            whldiff.columns("release")

    def test_a_warning_reaches_the_caller(self) -> None:
        with self.assertWarnsRegex(WhldiffWarning, "absent.py") as caught:
            whldiff.rows("files", *PAIR, paths="absent.py")
        self.assertEqual(caught.filename, __file__)

    def test_a_notebook_gets_the_page(self) -> None:
        """tests/browser/notebook.test.js opens it."""
        report: Any = whldiff.compare(*PAIR)
        Path("notebook.html").write_text(f"<meta charset=utf-8>{report._repr_html_()}", "utf-8")
        self.assertEqual(report._repr_html_().count("<"), 2)


class Arguments(unittest.TestCase):
    def test_a_leading_dash_stays_a_value(self) -> None:
        shutil.copy("old.whl", "-old.whl")
        with self.assertWarnsRegex(WhldiffWarning, "--version"):
            report = whldiff.compare(
                "-old.whl", "new.whl", exclude=["--help", "-q"], paths=["--version", "tidewatch"]
            )
        self.assertEqual(report["old"]["version"], "1.0.0")
        self.assertEqual(report["options"]["exclude"], ["--help", "-q"])
        self.assertEqual(report["options"]["paths"], ["--version", "tidewatch"])
        with self.assertRaisesRegex(WhldiffError, r"\./--help"):
            whldiff.compare("old.whl", "--help")

    def test_a_path_object_is_never_a_projects_name(self) -> None:
        shutil.unpack_archive("new.whl", "unpacked", "zip")
        report = whldiff.compare(Path("old.whl").absolute(), Path("unpacked"), sections="files")
        self.assertEqual((report["new"]["name"], report["new"]["version"]), ("tidewatch", "1.1.0"))

    def test_zero_false_and_none(self) -> None:
        options = whldiff.compare(*PAIR, unified=0, fold=False, exclude=None, pre=False)["options"]
        self.assertEqual((options["context"], options["fold"], options["exclude"]), (0, False, []))


class Failures(unittest.TestCase):
    def test_the_message_is_the_commands_without_colour(self) -> None:
        expected = command("broken.whl", "new.whl").stderr
        with mock.patch.dict(os.environ, CLICOLOR_FORCE="1"):
            with self.assertRaises(WhldiffError) as caught:
                whldiff.compare("broken.whl", "new.whl")
        self.assertEqual(f"error: {caught.exception}\n", expected)
        self.assertIsNone(caught.exception.partial)

    def test_bad_options_raise_the_same_exception(self) -> None:
        cases: list[tuple[dict[str, Any], str]] = [
            ({"fail_no": "breaking"}, "--fail-on"),
            ({"format": "text"}, "format="),
            ({"lock": True}, "call rows"),
            ({"python_version": 3.10}, "give a string"),
            ({"exclude": "\0"}, "null"),
            ({"version": True}, "no report"),
        ]
        for options, message in cases:
            with self.subTest(options), self.assertRaisesRegex(WhldiffError, message):
                whldiff.compare(*PAIR, **options)

    def test_a_failed_pair_keeps_the_others_rows(self) -> None:
        Path("pairs.txt").write_text("old.whl new.whl\nbroken.whl new.whl\n")
        with self.assertRaisesRegex(WhldiffError, "broken.whl") as caught:
            whldiff.rows("releases", batch="pairs.txt")
        self.assertEqual([row["error_code"] for row in caught.exception.partial], [None, "failed"])


if __name__ == "__main__":
    unittest.main()
