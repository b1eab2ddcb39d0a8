"""Writes whldiff/types.py from the command's JSON Schemas.

Usage: python3 python/generate_types.py [--check] [COMMAND]
Without the path of a built command, it uses `cargo run`.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

HERE = Path(__file__).absolute().parent
OUTPUT = HERE / "whldiff" / "types.py"
HEADER = '''"""The shapes of reports and rows. `python3 python/generate_types.py` writes this file."""

from __future__ import annotations

from typing import Literal, TypedDict
'''
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def constants(schema: Schema) -> list[object]:
    """The only values that the schema allows, or none if it doesn't list them."""
    if "oneOf" in schema:
        choices = [constants(choice) for choice in schema["oneOf"]]
        return [value for choice in choices for value in choice] if all(choices) else []
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def annotation(schema: Schema) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).removeprefix("#/$defs/")
    if values := constants(schema):
        return f"Literal[{', '.join(map(repr, values))}]".replace("'", '"')
    if "anyOf" in schema:
        return " | ".join(map(annotation, schema["anyOf"]))
    if isinstance(schema["type"], list):
        return " | ".join(annotation({**schema, "type": one}) for one in schema["type"])
    if schema["type"] == "array":
        return f"list[{annotation(schema['items'])}]"
    return SCALARS[schema["type"]]


def definition(name: str, schema: Schema) -> str:
    if "properties" not in schema:
        return f"{name} = {annotation(schema)}\n"
    required = optional = ""
    for key, field in schema["properties"].items():
        line = f"    {key}: {annotation(field)}\n"
        if key in schema.get("required", []):
            required += line
        else:
            optional += line
    if not optional:
        return f"class {name}(TypedDict):\n{required}"
    # NotRequired would need Python 3.11.
    base = f"class _{name}(TypedDict):\n{required}"
    return f"{base}\n\nclass {name}(_{name}, total=False):\n{optional}"


def module(command: list[str]) -> str:
    def output(*flags: str) -> str:
        return subprocess.check_output([*command, *flags], encoding="utf-8")

    report = json.loads(output("--print-schema"))
    schemas = {**report["$defs"], "Report": report}
    kinds = re.search(r"--rows <KIND>.*?values: (.*?)\]", " ".join(output("--help").split()))
    assert kinds, "the help lists no kinds of row"
    for kind in kinds[1].split(", "):
        name = kind.title().replace("-", "") + "Row"
        schemas[name] = json.loads(output("--print-schema", "--rows", kind))
    return "\n\n".join([HEADER, *(definition(*named) for named in schemas.items())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the file is out of date")
    parser.add_argument("command", nargs="?")
    arguments = parser.parse_args()
    cargo = ["cargo", "run", "--quiet", f"--manifest-path={HERE.parent / 'Cargo.toml'}", "--"]
    text = module([arguments.command] if arguments.command else cargo)
    if not arguments.check:
        OUTPUT.write_bytes(text.encode())
    elif OUTPUT.read_text(encoding="utf-8") != text:
        sys.exit(f"{OUTPUT} is out of date; run python3 python/generate_types.py")


if __name__ == "__main__":
    main()
