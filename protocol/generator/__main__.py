"""Rewrites the files that are generated from the schemas. They are committed, so that building needs no Python."""

import argparse
import subprocess
import sys
from pathlib import Path

from . import cpp, csharp_abi, csharp_messages, json_schema, lua, reference
from .c_header import read_header
from .model import Schema, SchemaError
from .reader import read_schema

ROOT = Path(__file__).resolve().parents[2]


def clang_format(path: str, text: str) -> str:
    command = ["clang-format-19", f"--style=file:{ROOT / '.clang-format'}", f"--assume-filename={path}"]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def generate(schema: Schema) -> dict[str, str]:
    """The text of every generated file, by its path in the project."""
    files = {path: clang_format(path, text) for path, text in cpp.generate(schema).items()}
    files["server/schema/scene.schema.json"] = json_schema.generate(schema)
    files["server/schema/tumble.d.lua"] = lua.generate(schema)
    files["docs/reference.md"] = reference.generate(schema)
    files |= csharp_messages.generate(schema)
    files |= csharp_abi.generate(read_header((ROOT / csharp_abi.SOURCE).read_text(encoding="utf-8")))
    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    parser.add_argument("--root", type=Path, default=ROOT, help="the project's folder")
    options = parser.parse_args()
    try:
        files = generate(read_schema(options.root / "protocol/schema"))
    except (SchemaError, OSError, subprocess.CalledProcessError) as error:
        print(f"generate: {error}", file=sys.stderr)
        return 1

    stale = False
    for path, text in files.items():
        file = options.root / path
        # An unchanged file keeps its time stamp, so that it causes no rebuild.
        if file.is_file() and file.read_text(encoding="utf-8") == text:
            continue
        if options.check:
            stale = True
            print(f"{path} is out of date: run ./dev generate", file=sys.stderr)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
            print(f"wrote {path}")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
