"""The releases whose promises are kept here, and what their tests share."""

import functools
import json
import os
import subprocess
from pathlib import Path

from programs import PATIENCE, Case, environment, run

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
SCHEMAS = SOURCE / "protocol" / "schema"
C_HEADER = SOURCE / "sdk" / "c" / "include" / "tumble.h"
FLATC = os.environ["TUMBLE_FLATC"]
NODE_MODULES = os.environ.get("TUMBLE_NODE_MODULES")  # Unset if the TypeScript client was not built.


class Release:
    def __init__(self, name):
        self.name = name
        self.samples = HERE / name / "samples"  # Written as a user would.
        self.frozen = HERE / name / "frozen"  # Written by freeze.py.
        self.programs = Path(os.environ["TUMBLE_SAMPLES"]) / name
        self.scene = self.samples / "scene.json"
        self.schemas = self.frozen / "schema"

    def read(self, name):
        return json.loads((self.frozen / name).read_text())


def each_release(test):
    @functools.wraps(test)
    def run_all(case):
        names = sorted(folder.name for folder in HERE.glob("[0-9]*"))
        case.assertTrue(names)
        for name in names:
            with case.subTest(release=name):
                test(case, Release(name))

    return run_all


def output_of(*command, variables=None, **options):
    """Runs a program that must succeed, and returns its standard output."""
    ended = subprocess.run(
        [*map(str, command)],
        env=environment(variables or {}),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )
    assert ended.returncode == 0, f"{command} ended with {ended.returncode}:\n{ended.stdout}{ended.stderr}"
    return ended.stdout


def play_bot(server, script):
    """Runs one bot by a script, until the world's rules have set the value "bot" to "done"."""
    flags = "--bots=1", "--until=bot=done", f"--seconds={PATIENCE // 2}", f"--patience={PATIENCE // 2}", "--json"
    return run("tumble-bots", server.address, "--script", script, *flags)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def differences(old, new, path=""):
    """Where `new` no longer has what `old` had. It may have more keys, and numbers may differ by a float's rounding."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [line for key in old for line in differences(old[key], new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [line for i in range(len(old)) for line in differences(old[i], new[i], f"{path}[{i}]")]
    rounded = isinstance(old, float) and isinstance(new, int | float) and abs(old - new) <= 1e-5 * max(1, abs(old))
    return [] if rounded or old == new else [f"{path} was {old!r}, and is {new!r}"]


def key_paths(value, path=""):
    """The path and type of every value in a JSON document, such as "bodies.name number"."""
    if isinstance(value, dict):
        return {line for key, item in value.items() for line in key_paths(item, f"{path}.{key}".lstrip("."))}
    if isinstance(value, list):
        return {f"{path} list"} | {line for item in value for line in key_paths(item, path) if line.split()[0] != path}
    kinds = {bool: "boolean", int: "number", float: "number", str: "text"}
    return {f"{path} {kinds.get(type(value), 'null')}"}


class CompatCase(Case):
    maxDiff = None

    def serve_scene(self, scene, *flags, **variables):
        """Returns once the scene's commands have run, so that every client finds the same world."""
        server = self.serve("--scene", scene, "--scenes", Path(scene).parent, *flags, **variables)
        self.until(lambda: server.metric("ticks_total") >= 10)
        return server

    def assert_kept(self, old, new):
        self.assertTrue(old)
        if old - new:
            self.fail("these were promised, and are gone or changed:\n" + "\n".join(sorted(old - new)))

    def assert_same(self, old, new):
        self.assertEqual(differences(old, new), [])

    def assert_no_error_logged(self, server):
        self.assertEqual([line for line in server.log().splitlines() if " error " in line], [])
