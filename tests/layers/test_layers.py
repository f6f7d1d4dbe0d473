"""Checks that no #include goes against the layers, and that the core folders include nothing that does I/O."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each layer is a folder. It may include itself, the layers listed here, and all that those may include.
LAYERS = {
    "protocol": [],
    "sdk/io": ["protocol"],
    "sdk/core": ["protocol"],
    "sdk/core/predict": ["sdk/core", "server/sim", "server/control"],
    "sdk/wasm": ["sdk/core/predict"],
    "sdk/windows": [],
    "sdk/cpp": ["sdk/core", "sdk/io"],
    "sdk/c": ["sdk/cpp", "sdk/core/predict"],
    # The entry header of tumble::predict, which is the client on sockets with prediction.
    "sdk/cpp/include/tumble/predict.hpp": ["sdk/cpp", "sdk/core/predict"],
    "sdk/godot": ["sdk/c"],
    "server/physics": [],
    "server/script": ["protocol"],
    "server/sim": ["server/physics", "protocol"],
    "server/control": ["server/script", "server/physics"],
    "server/assets": ["server/sim", "server/script", "sdk/io"],
    "server/rules": ["server/assets", "server/control"],
    "server/replication": ["server/sim"],
    "server/world": ["server/rules", "server/replication"],
    "server/session": ["server/world"],
    "server/storage": ["server/world"],
    "server/net": ["server/session"],
    "server/ops": ["server/session"],
    "server/app": ["server/net", "server/ops", "server/storage"],
    "server/cli": ["server/app"],
    "server/example": ["server/app"],
}

# The layers that must build where there are no sockets, such as WebAssembly.
CORE = {"protocol", "sdk/core", "sdk/core/predict", "server/physics", "server/sim"}

# All that a core layer may include besides the C++ standard library. Asio, OpenSSL and POSIX stay off this list.
PORTABLE_LIBRARIES = ("fast_float/", "flatbuffers/", "hwy/", "libqhull_r/", "rapidjson/", "sodium.h", "tl/", "xxhash.h")
EXEMPTIONS = {"server/physics/workers.cpp": ("tbb/", "sanitizer/")}

# The project's headers that are not included by their path from the root, by the start of their names.
ALIASES = {
    "tumble.h": "sdk/c",
    "tumble/client.hpp": "sdk/cpp",
    "tumble/physics.hpp": "server/physics",
    "tumble/predict.hpp": "sdk/cpp/include/tumble/predict.hpp",
    "tumble/server.hpp": "server/app",
    "tumble/wire/": "protocol",
}

LAYERED_FOLDERS = ("protocol/", "sdk/", "server/")
PROJECT_FOLDERS = (*LAYERED_FOLDERS, "client-sample/", "tests/", "tumble/")
SOURCE_SUFFIXES = {".c", ".cpp", ".h", ".hpp", ".inc", ".inl"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def layer_of(path):
    """The innermost layer that holds a path, or None."""
    return max((layer for layer in LAYERS if f"{path}/".startswith(f"{layer}/")), key=len, default=None)


def visible_from(layer):
    return {layer}.union(*(visible_from(lower) for lower in LAYERS[layer]))


def include_problem(source, header):
    """Why the file `source` may not include `header`, or None if it may."""
    layer = layer_of(source)
    if ".." in header.split("/"):
        return "include it by its path from the root"
    path = next((target for name, target in ALIASES.items() if header.startswith(name)), header)
    if path.startswith(PROJECT_FOLDERS) or path in LAYERS:
        target = layer_of(path)
        return None if target in visible_from(layer) else f"{layer} may not use {target or header}"
    is_standard = re.fullmatch(r"[a-z_]+", header) is not None
    if layer in CORE and not is_standard and not header.startswith(PORTABLE_LIBRARIES + EXEMPTIONS.get(source, ())):
        return f"{layer} may use only the C++ standard library and PORTABLE_LIBRARIES"
    return None


def file_problems(source, text):
    if layer_of(source) is None:
        return [f"{source}: its folder is not in LAYERS"]
    return [
        f"{source}:{number}: {match[1]}: {problem}"
        for number, line in enumerate(text.splitlines(), start=1)
        if (match := INCLUDE.match(line)) and (problem := include_problem(source, match[1]))
    ]


class SourceTree(unittest.TestCase):
    def test_every_include_follows_the_layers(self):
        files = [
            path for folder in LAYERED_FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in SOURCE_SUFFIXES
        ]
        self.assertIn(ROOT / "sdk/core/client.cpp", files)
        problems = []
        for path in sorted(files):
            problems += file_problems(path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8"))
        if problems:
            self.fail("\n" + "\n".join(problems))

    def test_no_layer_of_the_server_may_use_the_client(self):
        for layer in LAYERS:
            if layer.startswith("server/"):
                self.assertFalse(visible_from(layer) & {"sdk/core", "sdk/core/predict", "sdk/cpp", "sdk/c"}, layer)


class Checker(unittest.TestCase):
    def test_forbidden_includes_are_reported(self):
        for source, line in [
            ("server/physics/world.cpp", '#include "protocol/message/body.hpp"'),
            ("server/physics/world.cpp", "#include <tumble/wire/body_generated.h>"),
            ("server/physics/world.cpp", "#include <tbb/task_arena.h>"),
            ("server/sim/a.cpp", '#include "server/world/a.hpp"'),
            ("server/sim/a.cpp", '#include "../world/a.hpp"'),
            ("server/sim/a.cpp", "#include <unistd.h>"),
            ("server/net/a.cpp", '#include "server/storage/a.hpp"'),
            ("server/cli/a.cpp", "#include <tumble/client.hpp>"),
            ("server/app/a.cpp", '#include "tests/host/rig.hpp"'),
            ("server/unlisted/a.cpp", ""),
            ("sdk/core/a.cpp", '#include "sdk/core/predict/predictor.hpp"'),
            ("sdk/core/a.cpp", '#include "sdk/io/tls.hpp"'),
            ("sdk/core/predict/a.cpp", "#include <boost/asio/io_context.hpp>"),
            ("protocol/a.cpp", "#  include <openssl/ssl.h>"),
            ("protocol/a.cpp", "#include <arpa/inet.h>"),
        ]:
            with self.subTest(source=source, line=line):
                self.assertEqual(len(file_problems(source, line)), 1)

    def test_allowed_includes_are_not(self):
        for source, line in [
            ("server/cli/a.cpp", '#include "server/physics/world.hpp"'),
            ("server/physics/workers.cpp", "#include <tbb/task_arena.h>"),
            ("server/net/a.cpp", "#include <boost/asio/io_context.hpp>"),
            ("sdk/core/predict/a.cpp", '#include "server/sim/simulation.hpp"'),
            ("protocol/a.cpp", "#include <string_view>"),
            ("protocol/a.cpp", "#include <tumble/wire/body_generated.h>"),
        ]:
            with self.subTest(source=source, line=line):
                self.assertEqual(file_problems(source, line), [])
