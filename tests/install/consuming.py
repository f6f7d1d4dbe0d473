"""Builds the project in consumer/ outside the checkout, and plays with what it made."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from programs import PROGRAMS, Case, Server, run

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = PROGRAMS.parent
# Each of these flags would change the engine's results.
UNSAFE_MATH_FLAGS = "-DCMAKE_CXX_FLAGS=-O2 -march=native -ffast-math -ffp-contract=fast"

# A machine that has the dependencies of one component: the pkg-config modules that it has, and the packages it lacks.
NOT_FOR_LIBRARIES = ["CLI11", "GTest", "fmt", "nlohmann_json", "spdlog", "tomlplusplus"]
MACHINES = {
    "physics": (["libxxhash", "qhull_r"], [*NOT_FOR_LIBRARIES, "Boost", "FastFloat", "FlatBuffers", "OpenSSL"]),
    "client": (["RapidJSON", "libsodium", "libxxhash"], [*NOT_FOR_LIBRARIES, "TBB", "hwy"]),
}


def call(*command, **variables):
    """Returns the status, and both streams as one text."""
    ended = subprocess.run(
        [*map(str, command)], env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return ended.returncode, ended.stdout


def must(*command):
    status, output = call(*command)
    assert status == 0, output
    return output


class Consuming(Case):
    def setUp(self):
        super().setUp()
        self.project = shutil.copytree(Path(__file__).with_name("consumer"), self.folder / "project")
        self.built = self.folder / "built"

    def configure(self, used, *flags, machine=None):
        variables = {}
        if machine:
            modules, lacking = MACHINES[machine]
            folder = self.folder / f"{machine}-modules"
            folder.mkdir(exist_ok=True)
            variables["PKG_CONFIG_LIBDIR"] = str(folder)
            for module in modules:
                shutil.copy(must("pkg-config", "--path", module).strip(), folder)
            flags += tuple(f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in lacking)
        return call("cmake", "-GNinja", "-S", self.project, "-B", self.built, f"-DUSED={used}", *flags, **variables)

    def build(self, used, *flags, machine=None):
        status, output = self.configure(used, *flags, machine=machine)
        self.assertEqual(status, 0, output)
        must("cmake", "--build", self.built, "--parallel", os.environ.get("JOBS", os.cpu_count()))

    def serve_with(self, *command):
        log = self.folder / "server.log"
        with log.open("w") as errors:
            ports = {"TUMBLE_PORT": 0, "TUMBLE_HTTP_PORT": 0}
            return Server(self.start(command, ports, stdout=subprocess.PIPE, stderr=errors, cwd=self.folder), log)

    def assert_the_engine_is_exact(self):
        self.assertEqual(int(must(self.built / "physics")), int(must(BUILD / "tests/install/heap")))

    def assert_the_client_plays(self, server):
        self.assertRegex(must(self.built / "client", server.address), "hit .* m/s")

    def assert_rally_is_played(self, programs):
        must(Path(__file__).with_name("play_rally.sh"), programs)

    def assert_bots_play(self, bots, server, behaviour):
        ended = run(bots, server.address, "--bots=4", "--seconds=1", f"--behaviour={behaviour}", "--json")
        self.assertEqual(ended.returncode, 0, ended.stderr)
        report = json.loads(ended.stdout)
        self.assertEqual((report["connected"], report["dropped"], report["mismatches"]), (4, 0, 0))
